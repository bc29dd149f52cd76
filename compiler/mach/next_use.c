#include "compiler/mach/next_use.h"

#include "compiler/mach/internal.h"

/* The second sweep carries distances round back edges. More would only refine them in nests. */
#define SWEEP_COUNT 2

static bool is_of_file(const struct next_uses *uses, struct mach_operand operand)
{
    return mach_is_temp_of(uses->program, operand, uses->file);
}

/* Calls for each temp that is live on an edge: first to forget its old position, then to set it. */
static void note_use(struct next_uses *uses, uint32_t temp, uint64_t position, bool forget)
{
    uses->of_temp[temp] = forget ? NEXT_USE_NEVER : MIN(uses->of_temp[temp], position);
}

static void note_live_out(struct next_uses *uses, const struct mach_block *block, bool forget)
{
    enum mach_graph graph = uses->program->target->files[uses->file].graph;

    for (uint32_t e = 0; e < block->successors[graph].count; e++) {
        const struct mach_block *to = block->successors[graph].at[e];
        uint64_t start = block->instrs.count;
        if (to->loop_depth < block->loop_depth)
            start += NEXT_USE_AFTER_LOOP;

        for (uint32_t i = 0; i < to->live_in.count; i++)
            note_use(uses, to->live_in.at[i], start + uses->on_entry[to->index][i], forget);

        uint32_t phi_count = mach_phi_count(to);
        uint32_t edge = block->phi_source[graph];
        for (uint32_t i = 0; i < phi_count; i++) {
            const struct mach_instr *phi = to->instrs.at[i];
            if (is_of_file(uses, *mach_defs(phi)) && mach_sources(phi)[edge].kind == MACH_TEMP)
                note_use(uses, mach_sources(phi)[edge].value, block->instrs.count, forget);
        }
    }
}

void next_uses_measure(struct next_uses *uses, const struct mach_block *block)
{
    struct arena *arena = uses->program->arena;
    uses->following.count = 0;
    note_live_out(uses, block, true);
    note_live_out(uses, block, false);

    for (uint32_t i = block->instrs.count; i-- > 0 && block->instrs.at[i]->op != MACH_PHI;) {
        const struct mach_instr *instr = block->instrs.at[i];

        for (uint32_t o = instr->def_count + instr->source_count; o-- > 0;) {
            struct mach_operand operand = instr->operands[o];
            if (is_of_file(uses, operand))
                *ARRAY_ADD(arena, &uses->following) = uses->of_temp[operand.value];
        }

        for (uint32_t s = 0; s < instr->source_count; s++) {
            if (is_of_file(uses, mach_sources(instr)[s]))
                uses->of_temp[mach_sources(instr)[s].value] = i;
        }
    }
}

void next_uses_init(struct next_uses *uses, const struct mach_program *program, unsigned file)
{
    *uses = (struct next_uses){
        .program = program,
        .file = file,
        .on_entry = ARENA_RAW(program->arena, uint32_t *, program->blocks.count),
        .of_temp = ARENA_NEW(program->arena, uint32_t, program->temps.count),
    };

    for (uint32_t b = 0; b < program->blocks.count; b++) {
        uint32_t count = program->blocks.at[b]->live_in.count;
        uses->on_entry[b] = ARENA_RAW(program->arena, uint32_t, count);
        for (uint32_t i = 0; i < count; i++)
            uses->on_entry[b][i] = NEXT_USE_NEVER;
    }

    for (unsigned sweep = 0; sweep < SWEEP_COUNT; sweep++) {
        for (uint32_t b = program->blocks.count; b-- > 0;) {
            const struct mach_block *block = program->blocks.at[b];
            next_uses_measure(uses, block);
            for (uint32_t i = 0; i < block->live_in.count; i++)
                uses->on_entry[b][i] = uses->of_temp[block->live_in.at[i]];
        }
    }
}
