/* A part of a vector that lives on gets registers of its own, and so a copy. If the part is used up
 * soon, and the vector stays where it is until then, its uses can read the vector instead. */
#include "compiler/mach/internal.h"

#define MAX_DISTANCE 24

static bool overwrites(const struct mach_instr *instr, struct mach_operand place, unsigned flags)
{
    for (uint32_t d = 0; d < instr->def_count; d++) {
        struct mach_operand def = mach_defs(instr)[d];
        if ((def.flags & flags) == flags && mach_overlap(def, place))
            return true;
    }
    return false;
}

/* The index of the last use of `copy`, if all up to there can read `original` instead; or zero. */
static uint32_t find_last_use(const struct mach_list *instrs, uint32_t index,
                              struct mach_operand copy, struct mach_operand original)
{
    uint32_t end = MIN(instrs->count, index + MAX_DISTANCE);

    for (uint32_t i = index + 1; i < end; i++) {
        const struct mach_instr *instr = instrs->at[i];
        bool dies = false;

        for (uint32_t s = 0; s < instr->source_count; s++) {
            struct mach_operand source = mach_sources(instr)[s];
            if (!mach_overlap(source, copy))
                continue;

            /* A move would only make the copy later. */
            if (instr->op >= MACH_FIRST_OP || (source.flags & MACH_TIED))
                return 0;
            dies |= (source.flags & MACH_DIES) != 0;
        }

        if (overwrites(instr, original, dies ? MACH_EARLY : 0))
            return 0;
        if (dies)
            return i;
    }
    return 0;
}

static void forward_part(const struct mach_list *instrs, uint32_t index, struct mach_operand *part,
                         struct mach_operand original)
{
    if ((part->flags & MACH_LAST_USE) || overwrites(instrs->at[index], original, 0))
        return;

    uint32_t last_use = find_last_use(instrs, index, *part, original);
    for (uint32_t i = index + 1; i <= last_use; i++) {
        struct mach_operand *sources = mach_sources(instrs->at[i]);
        for (uint32_t s = 0; s < instrs->at[i]->source_count; s++) {
            if (mach_overlap(sources[s], *part))
                sources[s] = original;
        }
    }

    if (last_use)
        *part = mach_undefined(part->words);
}

static void forward_parts(const struct mach_program *program, const struct mach_list *instrs,
                          uint32_t index)
{
    const struct mach_instr *split = instrs->at[index];
    struct mach_operand whole = mach_sources(split)[0];
    unsigned reg = whole.reg;

    for (uint32_t d = 0; whole.kind == MACH_TEMP && d < split->def_count; d++) {
        struct mach_operand *part = &mach_defs(split)[d];
        struct mach_operand original = mach_register(reg, part->words);
        reg += part->words;

        if (part->kind == MACH_TEMP && part->reg != original.reg &&
            mach_file_of(program, *part) == mach_file_of(program, whole) &&
            original.reg % program->temps.at[part->value].alignment == 0)
            forward_part(instrs, index, part, original);
    }
}

void mach_forward_parts(struct mach_program *program)
{
    for (uint32_t b = 0; b < program->blocks.count; b++) {
        const struct mach_list *instrs = &program->blocks.at[b]->instrs;
        for (uint32_t i = 0; i < instrs->count; i++) {
            if (instrs->at[i]->op == MACH_SPLIT)
                forward_parts(program, instrs, i);
        }
    }
}
