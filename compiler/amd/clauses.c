/* s_clause keeps other waves from putting their accesses between those of a run of loads, which are
 * likely to share cache lines. */
#include "compiler/amd/passes.h"

/* For two loads the gain is not worth another instruction. */
#define MIN_CLAUSE_LENGTH 3
#define MAX_CLAUSE_LENGTH 63

static bool is_vector_load(const struct mach_instr *instr)
{
    return instr->latency == MACH_LATENCY_MEMORY && amd_op_has(instr->op, AMD_OP_LOAD);
}

static uint32_t run_length(const struct mach_list *instrs, uint32_t first)
{
    uint32_t end = first;
    while (
        end < instrs->count && end - first < MAX_CLAUSE_LENGTH && is_vector_load(instrs->at[end]) &&
        amd_op_infos[instrs->at[end]->op].encoding == amd_op_infos[instrs->at[first]->op].encoding)
        end++;
    return end - first;
}

static void form_clauses(struct amd_program *program, struct mach_list *instrs)
{
    struct mach_list output = {0};
    struct amd_builder b = {program, &output};
    uint32_t copied = 0;

    for (uint32_t i = 0; i < instrs->count;) {
        uint32_t length = run_length(instrs, i);

        if (length >= MIN_CLAUSE_LENGTH) {
            while (copied < i)
                mach_append(&program->mach, &output, instrs->at[copied++]);
            amd_fields(amd_build(&b, AMD_S_CLAUSE, AMD_NO_OPERANDS, AMD_NO_OPERANDS))->immediate =
                length - 1;
        }
        i += MAX(length, 1);
    }

    if (!output.count)
        return;
    while (copied < instrs->count)
        mach_append(&program->mach, &output, instrs->at[copied++]);
    *instrs = output;
}

void amd_form_clauses(struct amd_program *program)
{
    for (uint32_t b = 0; b < program->mach.blocks.count; b++)
        form_clauses(program, &program->mach.blocks.at[b]->instrs);
}
