/* The inside of the evaluator: evaluate.c runs control flow and arithmetic, evaluate_memory.c the
 * accesses. */
#ifndef COMPILER_IR_EVALUATOR_H
#define COMPILER_IR_EVALUATOR_H

#include "compiler/ir/evaluate.h"

#define EVALUATOR_MAX_LANES 64

/* What an undefined value, and memory that nothing has written, hold. */
#define EVALUATOR_POISON UINT64_C(0xa5a5a5a5a5a5a5a5)

struct subgroup {
    uint32_t id;
    uint32_t at; /* the next instruction */
    uint64_t active;
    uint64_t *arrived;                 /* for each construct, the lanes that wait at its end */
    uint64_t *second_side;             /* for each if, the lanes that wait at its else */
    uint64_t *components;              /* of all values, for each lane in turn */
    uint8_t *own[EVALUATOR_MAX_LANES]; /* each lane's scratch, then its private variables */
};

struct evaluator {
    const struct ir_shader *shader;
    const struct ir_launch *launch;

    uint32_t *first_component; /* for each value */
    uint32_t component_count;
    uint32_t *variable_offset_B;
    uint32_t own_B;
    uint64_t *phi_values;

    uint32_t workgroup_id[3];
    uint8_t *shared;
    uint64_t steps;
};

static inline uint64_t *evaluator_value(const struct evaluator *e, const struct subgroup *subgroup,
                                        unsigned lane, ir_value value)
{
    return &subgroup->components[(size_t)lane * e->component_count + e->first_component[value]];
}

/* These run the subgroup's next instruction in one lane. */
void evaluator_access(const struct evaluator *e, const struct subgroup *subgroup, unsigned lane);
void evaluator_buffer(const struct evaluator *e, const struct subgroup *subgroup, unsigned lane);

#endif
