/* Writes programs for the macro engine, one operation to an instruction.
 *
 * Registers are variables: each is given out once for a macro, which may have 24. */
#ifndef ICD_NV_MACRO_BUILDER_H
#define ICD_NV_MACRO_BUILDER_H

#include "hw/nv/mme.h"
#include "util/macros.h"

struct macro_builder {
    uint32_t *words;
    uint32_t instruction_count; /* of all macros so far */
    unsigned register_count;
};

/* A register, a number of 15 bits, or the next parameter. An operation takes one parameter at most.
 */
struct macro_value {
    uint8_t source; /* enum mme_register */
    uint16_t number;
};

struct macro_wide {
    struct macro_value high;
    struct macro_value low;
};

#define MACRO_NUMBER(bits) ((struct macro_value){MME_IMM, (bits)})
#define MACRO_ZERO ((struct macro_value){MME_ZERO, 0})

/* The call's next word, or the next that macro_fetch has read. */
#define MACRO_PARAMETER ((struct macro_value){MME_LOAD_0, 0})

/* Returns the macro's position in the instruction RAM. */
uint32_t macro_begin(struct macro_builder *m);
void macro_end(struct macro_builder *m);

/* These put their result in new registers. */
struct macro_value macro_compute(struct macro_builder *m, enum mme_operation operation,
                                 struct macro_value x, struct macro_value y);
struct macro_value macro_take(struct macro_builder *m);
struct macro_wide macro_take_address(struct macro_builder *m);
struct macro_value macro_recall(struct macro_builder *m, uint32_t method); /* its last value */
struct macro_wide macro_multiply(struct macro_builder *m, struct macro_value x,
                                 struct macro_value y);

/* These change registers. */
void macro_assign(struct macro_builder *m, struct macro_value to, enum mme_operation operation,
                  struct macro_value x, struct macro_value y);
void macro_add_wide(struct macro_builder *m, struct macro_wide to, struct macro_wide addend);

/* Sends a value to a method, and then to those that follow it. */
void macro_send(struct macro_builder *m, uint32_t method, struct macro_value value);
void macro_send_next(struct macro_builder *m, struct macro_value value);

/* The same for the method `offset` words beyond that. */
void macro_send_at(struct macro_builder *m, uint32_t method, struct macro_value offset,
                   struct macro_value value);

/* Makes words in memory the next parameters. All of the call's own must have been taken. */
void macro_fetch(struct macro_builder *m, struct macro_wide address, unsigned word_count);

/* The code up to macro_end_if runs if `x comparison y` is as `is_true` says, and that up to
 * macro_end_while as long as it is. A comparison is one of the branches; x is no number. */
uint32_t macro_test(struct macro_builder *m, bool is_true, struct macro_value x,
                    enum mme_operation comparison, struct macro_value y);
void macro_end_if(struct macro_builder *m, uint32_t test);
void macro_end_while(struct macro_builder *m, uint32_t test);

#endif
