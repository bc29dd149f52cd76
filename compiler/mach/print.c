/* The machine IR as text, for reading only. */
#include "compiler/mach/passes.h"

#include <inttypes.h>

static const char *const op_names[] = {
    [MACH_INPUT - MACH_FIRST_OP] = "input",
    [MACH_PHI - MACH_FIRST_OP] = "phi",
    [MACH_COPY - MACH_FIRST_OP] = "copy",
    [MACH_COLLECT - MACH_FIRST_OP] = "collect",
    [MACH_SPLIT - MACH_FIRST_OP] = "split",
    [MACH_LOGICAL_START - MACH_FIRST_OP] = "logical_start",
    [MACH_LOGICAL_END - MACH_FIRST_OP] = "logical_end",
    [MACH_SPILL - MACH_FIRST_OP] = "spill",
    [MACH_RELOAD - MACH_FIRST_OP] = "reload",
};

static void print_register(const struct mach_target *target, struct mach_operand operand,
                           FILE *stream)
{
    const struct mach_file *file = &target->files[0];
    for (unsigned i = 1; i < target->file_count; i++) {
        if (operand.reg >= target->files[i].first)
            file = &target->files[i];
    }

    unsigned first = operand.reg - file->first;
    if (operand.words > 1)
        fprintf(stream, "%s[%u:%u]", file->prefix, first, first + operand.words - 1);
    else
        fprintf(stream, "%s%u", file->prefix, first);
}

static void print_temp(const struct mach_program *program, struct mach_operand temp, FILE *stream)
{
    fprintf(stream, "%%%u:", temp.value);
    if (program->is_allocated && temp.reg != MACH_NO_REGISTER)
        print_register(program->target, temp, stream);
    else
        fprintf(stream, "%u%s", temp.words,
                program->target->files[mach_file_of(program, temp)].prefix);

    fputs(temp.flags & MACH_LAST_USE ? "!" : "", stream);
    fputs(temp.flags & MACH_TIED ? " tied" : "", stream);
    fputs(temp.flags & MACH_EARLY ? " early" : "", stream);
}

static void print_operands(const struct mach_program *program, const struct mach_operand *operands,
                           uint32_t count, FILE *stream)
{
    for (uint32_t i = 0; i < count; i++) {
        fputs(i ? ", " : " ", stream);

        if (operands[i].kind == MACH_TEMP)
            print_temp(program, operands[i], stream);
        else if (operands[i].kind == MACH_CONSTANT)
            fprintf(stream, "0x%" PRIx64, mach_constant_bits(program, operands[i]));
        else if (operands[i].kind == MACH_BANK)
            fprintf(stream, "c[%u][0x%x]", operands[i].reg, operands[i].value);
        else if (operands[i].kind == MACH_REGISTER)
            print_register(program->target, operands[i], stream);
        else
            fputs("-", stream);
    }
}

static void print_instr(const struct mach_program *program, const struct mach_instr *instr,
                        FILE *stream)
{
    fputs("   ", stream);
    print_operands(program, mach_defs(instr), instr->def_count, stream);
    fputs(instr->def_count ? " = " : " ", stream);

    if (instr->op >= MACH_FIRST_OP)
        fputs(op_names[instr->op - MACH_FIRST_OP], stream);
    else
        program->target->print_op(instr, stream);

    print_operands(program, mach_sources(instr), instr->source_count, stream);
    fputs("\n", stream);
}

static void print_edges(const char *label, const struct mach_edges *edges, FILE *stream)
{
    if (edges->count)
        fprintf(stream, "  %s", label);
    for (uint32_t i = 0; i < edges->count; i++)
        fprintf(stream, " %u", edges->at[i]->index);
}

void mach_print(const struct mach_program *program, FILE *stream)
{
    for (uint32_t b = 0; b < program->blocks.count; b++) {
        const struct mach_block *block = program->blocks.at[b];

        fprintf(stream, "block %u:  depth %u", block->index, block->loop_depth);
        if (!program->is_lowered) {
            print_edges("logically from", &block->predecessors[MACH_LOGICAL], stream);
            print_edges("from", &block->predecessors[MACH_LINEAR], stream);
        }
        print_edges("to", &block->successors[MACH_LINEAR], stream);
        fputs("\n", stream);

        for (uint32_t i = 0; i < block->instrs.count; i++)
            print_instr(program, block->instrs.at[i], stream);
    }
}
