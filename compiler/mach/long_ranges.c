/* Bounds how many temps are live from one block to the next, before anything lists them.
 *
 * Liveness, and every pass that reads it, takes time for each temp that is live into each block.
 * Where far more are live than any GPU has registers, those that are used least for their length
 * are stored at their definition here, and each block that needs one loads it into a temp of its
 * own. That leaves the spiller a choice among more than fit, and keeps the work in proportion to
 * the program.
 *
 * A temp is taken to live through all the blocks from its definition to its last use, and to the
 * end of each loop that uses it and does not define it. */
#include "compiler/mach/internal.h"

/* Words of one file. The second limit is for COMPILER_FEW_REGISTERS, so that tests come here. */
#define MAX_LIVE_WORDS 320
#define FEW_LIVE_WORDS 32

/* Where more are stored than stay, more registers would save little, and only this share stays. */
#define CROWDED_SHARE 3

/* So few blocks cannot make the lists long, whatever is live. */
#define FEW_BLOCKS 32

/* A use counts eight times for each loop around it. */
#define WEIGHT_BITS_PER_LOOP 3
#define MAX_WEIGHED_LOOPS 4

struct range {
    uint32_t first; /* indices of blocks */
    uint32_t last;
    uint64_t weight; /* of its uses in other blocks */

    /* Once it is chosen: the temp that owns its slot, and its latest stand-in. */
    bool is_stored;
    uint32_t owner;
    uint32_t loaded_in;
    uint32_t loaded_as;
};

struct splitter {
    struct mach_program *program;
    struct range *ranges;
    uint32_t range_count;
    ARRAY(uint32_t) by_start; /* all temps, in the order of their definitions */
    ARRAY(const struct mach_block *) open_loops;
};

/* Calls `visit` for each temp that a block hands to the phis of its successors in one graph. */
static void visit_phi_sources(struct splitter *s, const struct mach_block *block,
                              enum mach_graph graph, struct mach_list *code,
                              void (*visit)(struct splitter *s, const struct mach_block *block,
                                            struct mach_operand *source, struct mach_list *code))
{
    for (uint32_t e = 0; e < block->successors[graph].count; e++) {
        const struct mach_block *to = block->successors[graph].at[e];

        for (uint32_t i = 0, phi_count = mach_phi_count(to); i < phi_count; i++) {
            const struct mach_instr *phi = to->instrs.at[i];
            if (mach_graph_of(s->program, mach_defs(phi)->value) == graph)
                visit(s, block, &mach_sources(phi)[block->phi_source[graph]], code);
        }
    }
}

/* ---- Measuring ---- */

/* The last block of the outermost open loop that begins after `first`, or else this block. */
static uint32_t end_of_need(const struct splitter *s, const struct mach_block *block,
                            uint32_t first)
{
    uint32_t low = 0;
    for (uint32_t high = s->open_loops.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (s->open_loops.at[middle]->index > first)
            high = middle;
        else
            low = middle + 1;
    }
    return low < s->open_loops.count ? s->open_loops.at[low]->loop_end - 1 : block->index;
}

static void note_use(struct splitter *s, const struct mach_block *block,
                     struct mach_operand *source, MAYBE_UNUSED struct mach_list *code)
{
    if (source->kind != MACH_TEMP || s->ranges[source->value].first == block->index)
        return;

    struct range *range = &s->ranges[source->value];
    uint32_t last = end_of_need(s, block, range->first);
    range->last = MAX(range->last, last);
    range->weight += 1U << WEIGHT_BITS_PER_LOOP * MIN(block->loop_depth, MAX_WEIGHED_LOOPS);
}

static void measure_block(struct splitter *s, const struct mach_block *block)
{
    while (s->open_loops.count && ARRAY_LAST(&s->open_loops)->loop_end <= block->index)
        s->open_loops.count--;
    if (block->loop_end)
        *ARRAY_ADD(s->program->arena, &s->open_loops) = block;

    for (uint32_t i = 0; i < block->instrs.count; i++) {
        const struct mach_instr *instr = block->instrs.at[i];
        for (uint32_t o = 0; instr->op != MACH_PHI && o < instr->source_count; o++)
            note_use(s, block, &mach_sources(instr)[o], NULL);

        for (uint32_t d = 0; d < instr->def_count; d++) {
            if (mach_defs(instr)[d].kind == MACH_TEMP) {
                s->ranges[mach_defs(instr)[d].value].first = block->index;
                *ARRAY_ADD(s->program->arena, &s->by_start) = mach_defs(instr)[d].value;
            }
        }
    }

    for (unsigned graph = 0; graph < MACH_GRAPH_COUNT; graph++)
        visit_phi_sources(s, block, graph, NULL, note_use);
}

/* ---- Choosing ---- */

/* The temps of one file that may be live out of the block at hand. Some have ended. */
struct live_set {
    uint32_t temps[MAX_LIVE_WORDS + 1];
    uint32_t count;
    uint32_t words;
};

/* Those that have ended come first. */
static uint32_t find_least_needed(const struct splitter *s, const struct live_set *live,
                                  uint32_t block)
{
    uint32_t least = 0;
    double least_density = 0;

    for (uint32_t i = 0; i < live->count; i++) {
        const struct range *range = &s->ranges[live->temps[i]];
        if (range->last <= block)
            return i;

        double density = (double)range->weight / (range->last - block);
        if (i == 0 || density < least_density) {
            least = i;
            least_density = density;
        }
    }
    return least;
}

/* Returns how many words it adds to those that are stored. */
static uint32_t choose_ranges(struct splitter *s, unsigned file, uint32_t limit)
{
    struct mach_program *program = s->program;
    struct live_set live;
    uint32_t stored_words = 0;
    live.count = live.words = 0;

    for (uint32_t i = 0; i < s->by_start.count; i++) {
        uint32_t temp = s->by_start.at[i];
        uint32_t block = s->ranges[temp].first;
        if (s->ranges[temp].last <= block || s->ranges[temp].is_stored ||
            program->temps.at[temp].file != file)
            continue;

        live.temps[live.count++] = temp;
        live.words += program->temps.at[temp].footprint;

        while (live.words > limit) {
            uint32_t *place = &live.temps[find_least_needed(s, &live, block)];
            if (s->ranges[*place].last > block) {
                s->ranges[*place].is_stored = true;
                stored_words += program->temps.at[*place].footprint;
            }
            live.words -= program->temps.at[*place].footprint;
            *place = live.temps[--live.count];
        }
    }
    return stored_words;
}

/* The most words of a file that are in memory from one block to the next. */
static uint32_t count_stored_words(const struct splitter *s, unsigned file)
{
    struct mach_program *program = s->program;
    uint32_t *ending = ARENA_NEW(program->arena, uint32_t, program->blocks.count);
    uint32_t block = 0;
    uint32_t words = 0;
    uint32_t most = 0;

    for (uint32_t i = 0; i < s->by_start.count; i++) {
        const struct range *range = &s->ranges[s->by_start.at[i]];
        const struct mach_temp *temp = &program->temps.at[s->by_start.at[i]];
        if (!range->is_stored || temp->file != file)
            continue;

        while (block < range->first)
            words -= ending[++block];
        words += temp->footprint;
        ending[range->last] += temp->footprint;
        most = MAX(most, words);
    }
    return most;
}

/* ---- Stores and loads ---- */

static struct range *stored_range(const struct splitter *s, struct mach_operand operand)
{
    bool has_range = operand.kind == MACH_TEMP && operand.value < s->range_count;
    return has_range && s->ranges[operand.value].is_stored ? &s->ranges[operand.value] : NULL;
}

static uint32_t new_temp_like(struct mach_program *program, struct mach_operand temp)
{
    return mach_new_temp(program, mach_file_of(program, temp), temp.words).value;
}

/* The slot has an owner of its own, so that the spiller remains free to give the temp another. */
static void store_defs(struct splitter *s, const struct mach_instr *instr, enum mach_graph graph,
                       struct mach_list *code)
{
    struct mach_program *program = s->program;

    for (uint32_t d = 0; d < instr->def_count; d++) {
        struct mach_operand def = mach_defs(instr)[d];
        struct range *range = stored_range(s, def);
        if (!range || mach_graph_of(program, def.value) != graph)
            continue;

        range->owner = new_temp_like(program, def);
        range->loaded_in = range->first;
        range->loaded_as = def.value;
        program->spilled_temps[mach_file_of(program, def)]++;

        struct mach_instr *store = mach_make_spill(program, def.value, range->owner);
        store->writes = MACH_SCRATCH_MEMORY;
        mach_append(program, code, store);
    }
}

static void load_source(struct splitter *s, const struct mach_block *block,
                        struct mach_operand *source, struct mach_list *code)
{
    struct range *range = stored_range(s, *source);
    if (!range || range->first == block->index)
        return;

    if (range->loaded_in != block->index) {
        range->loaded_in = block->index;
        range->loaded_as = new_temp_like(s->program, *source);
        mach_append(s->program, code, mach_make_reload(s->program, range->loaded_as, range->owner));
    }
    source->value = range->loaded_as;
}

static void rewrite_block(struct splitter *s, struct mach_block *block)
{
    const struct mach_list old = block->instrs;
    uint32_t starts[MACH_GRAPH_COUNT];
    uint32_t ends[MACH_GRAPH_COUNT];
    for (unsigned graph = 0; graph < MACH_GRAPH_COUNT; graph++) {
        starts[graph] = mach_first_insertion(block, graph);
        ends[graph] = mach_last_insertion(block, graph);
    }

    struct mach_list code = {0};
    ARRAY_RESERVE(s->program->arena, &code, old.count);

    for (uint32_t i = 0; i <= old.count; i++) {
        for (unsigned graph = 0; graph < MACH_GRAPH_COUNT; graph++) {
            uint32_t unstored = i > starts[graph] ? i - 1 : 0;
            for (; i >= starts[graph] && unstored < i; unstored++)
                store_defs(s, old.at[unstored], graph, &code);
            if (i == ends[graph])
                visit_phi_sources(s, block, graph, &code, load_source);
        }
        if (i == old.count)
            break;

        for (uint32_t o = 0; old.at[i]->op != MACH_PHI && o < old.at[i]->source_count; o++)
            load_source(s, block, &mach_sources(old.at[i])[o], &code);
        mach_append(s->program, &code, old.at[i]);
    }
    block->instrs = code;
}

void mach_store_long_ranges(struct mach_program *program)
{
    bool few = compile_has_debug(program->compile, COMPILER_FEW_REGISTERS);
    if (!few && (program->blocks.count <= FEW_BLOCKS || program->temps.count <= MAX_LIVE_WORDS))
        return;

    struct arena_mark mark = arena_mark(program->arena);
    struct splitter s = {
        .program = program,
        .ranges = ARENA_NEW(program->arena, struct range, program->temps.count),
        .range_count = program->temps.count,
    };
    ARRAY_RESERVE(program->arena, &s.by_start, s.range_count);

    for (uint32_t b = 0; b < program->blocks.count; b++)
        measure_block(&s, program->blocks.at[b]);

    uint32_t limit = few ? FEW_LIVE_WORDS : MAX_LIVE_WORDS;
    for (unsigned file = 0; file < program->target->file_count; file++) {
        uint32_t stored_words = choose_ranges(&s, file, limit);
        if (stored_words > limit)
            choose_ranges(&s, file, limit / CROWDED_SHARE);
        if (stored_words) {
            program->files_to_spill |= 1U << file;
            program->stored_words[file] = count_stored_words(&s, file);
        }
    }

    if (!program->files_to_spill) {
        arena_rewind(program->arena, mark);
        return;
    }

    for (uint32_t b = 0; b < program->blocks.count; b++)
        rewrite_block(&s, program->blocks.at[b]);
    mach_count_uses(program);
}
