/* Shares the spill area among the temps of a file.
 *
 * A slot is busy from its first access to its last in program order, and to the end of each loop
 * that begins after the first and holds another. One that is read before it is written belongs to a
 * phi that starts undefined, and is busy all through the loops around. Temps of one size take over
 * each other's slots. */
#include "compiler/mach/internal.h"

#include <stdlib.h>

struct lifetime {
    uint32_t first; /* positions count from 1, so that 0 is none */
    uint32_t last;
    uint32_t first_block;
    uint32_t slot;
};

struct event {
    uint32_t position;
    uint32_t temp;
};

struct slot_finder {
    struct mach_program *program;
    unsigned file;
    struct lifetime *lifetimes;
    ARRAY(struct event) starts;

    uint32_t *block_starts; /* positions; one more than there are blocks */
    ARRAY(const struct mach_block *) open_loops;
};

struct mach_instr *mach_make_spill(struct mach_program *program, uint32_t temp, uint32_t owner)
{
    struct mach_instr *store = mach_instr_create(program, MACH_SPILL, 0, 2);

    mach_sources(store)[0] = mach_temp_operand(program, temp);
    mach_sources(store)[1] = mach_constant(owner);
    return store;
}

struct mach_instr *mach_make_reload(struct mach_program *program, uint32_t temp, uint32_t owner)
{
    struct mach_instr *load = mach_instr_create(program, MACH_RELOAD, 1, 1);

    mach_defs(load)[0] = mach_temp_operand(program, temp);
    mach_sources(load)[0] = mach_constant(owner);
    return load;
}

static struct mach_operand *slot_operand(const struct slot_finder *f,
                                         const struct mach_instr *instr)
{
    if ((instr->op != MACH_SPILL && instr->op != MACH_RELOAD) ||
        mach_file_of(f->program, instr->operands[0]) != f->file)
        return NULL;
    return &mach_sources(instr)[instr->source_count - 1];
}

static void note_access(struct slot_finder *f, const struct mach_block *block, uint32_t temp,
                        uint32_t position, bool is_reload)
{
    struct lifetime *lifetime = &f->lifetimes[temp];
    if (!lifetime->first && is_reload && f->open_loops.count) {
        const struct mach_block *header = f->open_loops.at[0];
        *lifetime = (struct lifetime){.first = f->block_starts[header->index]};
        *ARRAY_ADD(f->program->arena, &f->starts) = (struct event){lifetime->first, temp};
    } else if (!lifetime->first) {
        *lifetime = (struct lifetime){.first = position, .first_block = block->index};
        *ARRAY_ADD(f->program->arena, &f->starts) = (struct event){position, temp};
    }
    lifetime->last = MAX(lifetime->last, position);

    for (uint32_t i = 0; i < f->open_loops.count; i++) {
        const struct mach_block *header = f->open_loops.at[i];
        if (header->index > lifetime->first_block) {
            lifetime->last = MAX(lifetime->last, f->block_starts[header->loop_end]);
            break;
        }
    }
}

static void find_lifetimes(struct slot_finder *f)
{
    const struct mach_program *program = f->program;

    f->block_starts[0] = 1;
    for (uint32_t b = 0; b < program->blocks.count; b++)
        f->block_starts[b + 1] = f->block_starts[b] + program->blocks.at[b]->instrs.count;

    for (uint32_t b = 0; b < program->blocks.count; b++) {
        const struct mach_block *block = program->blocks.at[b];
        while (f->open_loops.count && ARRAY_LAST(&f->open_loops)->loop_end <= b)
            f->open_loops.count--;
        if (block->loop_end)
            *ARRAY_ADD(program->arena, &f->open_loops) = block;

        for (uint32_t i = 0; i < block->instrs.count; i++) {
            const struct mach_operand *owner = slot_operand(f, block->instrs.at[i]);
            if (owner)
                note_access(f, block, owner->value, f->block_starts[b] + i,
                            block->instrs.at[i]->op == MACH_RELOAD);
        }
    }
}

static int compare_events(const void *left, const void *right)
{
    const struct event *a = left;
    const struct event *b = right;

    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return (a->temp > b->temp) - (a->temp < b->temp);
}

static void choose_slots(struct slot_finder *f)
{
    struct mach_program *program = f->program;
    ARRAY(uint32_t) free_slots[MACH_MAX_WORDS + 1] = {0};

    struct event *ends = ARENA_RAW(program->arena, struct event, f->starts.count);
    for (uint32_t i = 0; i < f->starts.count; i++)
        ends[i] = (struct event){f->lifetimes[f->starts.at[i].temp].last, f->starts.at[i].temp};
    qsort(ends, f->starts.count, sizeof(*ends), compare_events);
    if (f->starts.count)
        qsort(f->starts.at, f->starts.count, sizeof(*f->starts.at), compare_events);

    for (uint32_t i = 0; i < f->starts.count; i++) {
        struct event start = f->starts.at[i];
        for (; ends->position < start.position; ends++)
            *ARRAY_ADD(program->arena, &free_slots[program->temps.at[ends->temp].words]) =
                f->lifetimes[ends->temp].slot;

        const struct mach_temp *shape = &program->temps.at[start.temp];
        unsigned words = shape->words;
        if (free_slots[words].count) {
            f->lifetimes[start.temp].slot = free_slots[words].at[--free_slots[words].count];
        } else {
            uint32_t slot = align_up(program->spill_words[f->file], shape->alignment);
            f->lifetimes[start.temp].slot = slot;
            program->spill_words[f->file] = slot + shape->footprint;
        }
    }
}

void mach_assign_slots(struct mach_program *program, unsigned file)
{
    struct arena_mark mark = arena_mark(program->arena);
    struct slot_finder f = {
        .program = program,
        .file = file,
        .lifetimes = ARENA_NEW(program->arena, struct lifetime, program->temps.count),
        .block_starts = ARENA_RAW(program->arena, uint32_t, program->blocks.count + 1),
    };
    find_lifetimes(&f);
    choose_slots(&f);
    program->files_to_spill &= ~(1U << file);

    for (uint32_t b = 0; b < program->blocks.count; b++) {
        const struct mach_list *instrs = &program->blocks.at[b]->instrs;
        for (uint32_t i = 0; i < instrs->count; i++) {
            struct mach_operand *owner = slot_operand(&f, instrs->at[i]);
            if (owner)
                *owner = mach_constant(f.lifetimes[owner->value].slot);
        }
    }
    arena_rewind(program->arena, mark);
}
