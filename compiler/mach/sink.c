/* Lowers the register demand of a block by computing values just before their first use.
 *
 * Walking backwards, each instruction that is free to move is attached to the first of the
 * instructions that stay and need it, if its results take no fewer registers than the sources that
 * it would keep alive. That is a guess, so a block that does not gain gets its old order back. */
#include "compiler/mach/internal.h"

#define NO_INSTR UINT32_MAX

/* Where the uses of a temp that the walk has seen end up, as indices of the old order. */
struct uses {
    uint32_t block; /* one more than the index of the block that these are about */
    uint32_t first;
    uint32_t last; /* NO_INSTR if it outlives the block */
};

struct sinker {
    struct mach_program *program;
    unsigned file;
    struct uses *uses;

    uint32_t block;
    uint32_t next_fence;
    uint32_t next_write[8]; /* of each bit of enum mach_state */

    /* For each instruction, the list of those that go right before it, which ends in itself. */
    uint32_t *first_attached;
    uint32_t *next_attached;
};

static uint32_t words_in_file(const struct sinker *s, struct mach_operand operand)
{
    const struct mach_temp *shape = &s->program->temps.at[operand.value];
    return shape->file == s->file ? shape->footprint : 0;
}

static uint32_t latest_place(const struct sinker *s, const struct mach_instr *instr)
{
    uint32_t place = s->next_fence;

    for (uint64_t reads = instr->reads; reads;) {
        unsigned bit = take_lowest_bit(&reads);
        place = MIN(place, s->next_write[bit]);
    }

    for (uint32_t d = 0; d < instr->def_count; d++) {
        struct mach_operand def = mach_defs(instr)[d];
        if (def.kind == MACH_TEMP && s->uses[def.value].block == s->block)
            place = MIN(place, s->uses[def.value].first);
    }
    return place;
}

static bool gains_by_sinking(const struct sinker *s, const struct mach_instr *instr, uint32_t place)
{
    uint32_t defined = 0;
    uint32_t kept_alive = 0;

    for (uint32_t i = 0; i < instr->def_count + instr->source_count; i++) {
        struct mach_operand operand = instr->operands[i];
        if (operand.kind != MACH_TEMP)
            continue;

        const struct uses *uses = &s->uses[operand.value];
        if (i < instr->def_count)
            defined += operand.flags & MACH_LAST_USE ? 0 : words_in_file(s, operand);
        else if (uses->block == s->block ? uses->last < place : (operand.flags & MACH_LAST_USE))
            kept_alive += words_in_file(s, operand);
    }
    return defined && defined >= kept_alive;
}

static void note_uses(struct sinker *s, const struct mach_instr *instr, uint32_t place)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        struct mach_operand source = mach_sources(instr)[i];
        if (source.kind != MACH_TEMP)
            continue;

        struct uses *uses = &s->uses[source.value];
        if (uses->block != s->block)
            *uses = (struct uses){s->block, place, source.flags & MACH_DIES ? place : NO_INSTR};
        uses->first = MIN(uses->first, place);
        uses->last = MAX(uses->last, place);
    }
}

static void place_instr(struct sinker *s, const struct mach_instr *instr, uint32_t index)
{
    bool is_fence = (instr->flags & MACH_IS_FIXED) || (instr->writes & MACH_ACTIVE_LANES) ||
                    instr->op == MACH_PHI;
    uint32_t place = index;

    if (!is_fence && !instr->writes && index < s->next_fence) {
        uint32_t latest = latest_place(s, instr);
        if (gains_by_sinking(s, instr, latest))
            place = latest;
    }

    s->first_attached[index] = NO_INSTR;
    s->next_attached[index] = s->first_attached[place];
    s->first_attached[place] = index;
    note_uses(s, instr, place);

    if (is_fence)
        s->next_fence = index;
    for (uint64_t writes = instr->writes; writes;)
        s->next_write[take_lowest_bit(&writes)] = index;
}

static struct mach_list sink_block(struct sinker *s, const struct mach_block *block)
{
    const struct mach_list *instrs = &block->instrs;
    struct arena *arena = s->program->arena;

    s->block = block->index + 1;
    s->first_attached = ARENA_RAW(arena, uint32_t, instrs->count + 1);
    s->next_attached = ARENA_RAW(arena, uint32_t, instrs->count);
    s->first_attached[instrs->count] = NO_INSTR;
    s->next_fence = instrs->count;
    for (unsigned bit = 0; bit < ARRAY_LENGTH(s->next_write); bit++)
        s->next_write[bit] = instrs->count;

    for (uint32_t i = instrs->count; i-- > 0;)
        place_instr(s, instrs->at[i], i);

    struct mach_list sunk = {0};
    ARRAY_RESERVE(arena, &sunk, instrs->count);
    for (uint32_t place = 0; place <= instrs->count; place++) {
        for (uint32_t i = s->first_attached[place]; i != NO_INSTR; i = s->next_attached[i])
            sunk.at[sunk.count++] = instrs->at[i];
    }
    return sunk;
}

struct old_order {
    struct mach_block *block;
    struct mach_list instrs;
    uint32_t demand[MACH_MAX_FILES];
};

static bool has_gained(const struct old_order *old, unsigned file, const uint32_t *goals)
{
    const uint32_t *demand = old->block->demand;

    for (unsigned other = 0; other < MACH_MAX_FILES; other++) {
        if (demand[other] > MAX(old->demand[other], goals[other]))
            return false;
    }
    return demand[file] < old->demand[file];
}

void mach_sink(struct mach_program *program, unsigned file, const uint32_t *goals)
{
    if (program->demand[file] <= goals[file])
        return;

    struct sinker s = {
        .program = program,
        .file = file,
        .uses = ARENA_NEW(program->arena, struct uses, program->temps.count),
    };
    ARRAY(struct old_order) old_orders = {0};

    for (uint32_t b = 0; b < program->blocks.count; b++) {
        struct mach_block *block = program->blocks.at[b];
        if (block->demand[file] <= goals[file])
            continue;

        struct old_order *old = ARRAY_ADD(program->arena, &old_orders);
        *old = (struct old_order){.block = block, .instrs = block->instrs};
        memcpy(old->demand, block->demand, sizeof(old->demand));
        block->instrs = sink_block(&s, block);
        block->is_reordered = true;
    }
    mach_update_demand(program);

    for (uint32_t i = 0; i < old_orders.count; i++) {
        const struct old_order *old = &old_orders.at[i];
        if (!has_gained(old, file, goals)) {
            old->block->instrs = old->instrs;
            old->block->is_reordered = true;
        }
    }
    mach_update_demand(program);
}
