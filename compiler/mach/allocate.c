/* Register allocation, in one walk over the blocks (after Hack, "Register allocation for programs
 * in SSA form").
 *
 * A definition takes the free registers that spare a copy, or else the lowest. If the free ones
 * are too scattered, a few temps move out of the way; failing that, the whole file is packed anew,
 * which always works once the demand is within the limit. The first edge to reach a block decides
 * where its live temps and its phis are, and every other edge gets copies to match. */
#include "compiler/mach/affinity.h"
#include "compiler/mach/registers.h"

#define NO_EDGE UINT32_MAX

/* Where a block expects the temps that are live into it, in the order of `live_in`. */
struct block_entry {
    uint16_t *regs;
    bool is_decided[MACH_GRAPH_COUNT];
};

struct allocator {
    struct mach_program *program;
    struct mach_affinity *affinities;
    struct block_entry *entries;

    struct registers regs;
    struct register_set wanted; /* the homes of groups that have members to come */
    struct register_set dying;  /* free, but read by the instruction at hand */

    /* The parallel copy that is being put together. */
    struct mach_operand copy_defs[MACH_MAX_REGISTERS];
    struct mach_operand copy_sources[MACH_MAX_REGISTERS];
    uint32_t copy_count;
};

static const struct register_set no_registers;

static inline const struct mach_temp *shape_of(const struct allocator *a, uint32_t temp)
{
    return &a->program->temps.at[temp];
}

/* ---- Copies ---- */

static void add_copy(struct allocator *a, unsigned to, struct mach_operand source)
{
    if (source.kind == MACH_UNDEFINED || (source.kind == MACH_REGISTER && source.reg == to))
        return;

    a->copy_defs[a->copy_count] = mach_register(to, source.words);
    a->copy_sources[a->copy_count] = source;
    a->copy_count++;
}

static void insert_copies(struct allocator *a, struct mach_list *list, uint32_t index)
{
    if (!a->copy_count)
        return;

    struct mach_instr *copy =
        mach_instr_create(a->program, MACH_COPY, a->copy_count, a->copy_count);
    memcpy(mach_defs(copy), a->copy_defs, a->copy_count * sizeof(struct mach_operand));
    memcpy(mach_sources(copy), a->copy_sources, a->copy_count * sizeof(struct mach_operand));
    mach_insert(a->program, list, index, &copy, 1);
    a->copy_count = 0;
}

static struct mach_operand current_place(const struct allocator *a, uint32_t temp)
{
    return mach_register(a->regs.reg_of[temp], shape_of(a, temp)->words);
}

/* ---- Choosing a register ---- */

static inline bool is_free(const struct allocator *a, uint32_t temp, unsigned reg,
                           const struct register_set *avoid)
{
    const struct mach_temp *shape = shape_of(a, temp);
    return registers_allow(&a->regs, shape, reg) &&
           !register_set_meets(&a->regs.taken, reg, shape->footprint) &&
           !register_set_meets(avoid, reg, shape->footprint);
}

/* Tells a temp's group where the temp went. Other members have to meet a phi wherever it is. */
static inline void settle(struct allocator *a, uint32_t temp, bool is_phi)
{
    const struct mach_affinity *member = &a->affinities[temp];
    struct mach_affinity *group = &a->affinities[member->leader];
    const struct mach_temp *shape = shape_of(a, member->leader);

    group->unplaced -= group->unplaced > 0;
    if (group->home != MACH_NO_REGISTER)
        register_set_remove(&a->wanted, group->home, shape->footprint);
    if (!group->unplaced)
        return;

    unsigned home = a->regs.reg_of[temp] - member->offset;
    if ((is_phi || group->home == MACH_NO_REGISTER) && home < MACH_MAX_REGISTERS &&
        registers_allow(&a->regs, shape, home))
        group->home = home;
    if (group->home != MACH_NO_REGISTER)
        register_set_add(&a->wanted, group->home, shape->footprint);
}

static inline unsigned home_of(const struct allocator *a, uint32_t temp)
{
    const struct mach_affinity *member = &a->affinities[temp];
    unsigned home = a->affinities[member->leader].home;
    return home == MACH_NO_REGISTER ? home : home + member->offset;
}

/* A place for a definition with no particular wish, or MACH_NO_REGISTER. */
static unsigned find_any(const struct allocator *a, struct mach_operand def,
                         const struct register_set *avoid)
{
    const struct mach_affinity *member = &a->affinities[def.value];
    const struct mach_temp *shape = shape_of(a, def.value);
    const struct mach_temp *group_shape = shape_of(a, member->leader);
    const struct mach_file *file = &a->program->target->files[shape->file];

    if (member->is_favoured && group_shape->words == shape->words &&
        is_free(a, def.value, file->favoured, avoid))
        return file->favoured;

    /* The first part of a vector leaves room for the others. */
    if (group_shape->words > shape->words && home_of(a, def.value) == MACH_NO_REGISTER) {
        unsigned home = registers_find(&a->regs, group_shape, avoid, &a->wanted);
        if (home != MACH_NO_REGISTER)
            return home + member->offset;
    }

    unsigned reg = registers_find(&a->regs, shape, avoid, &a->wanted);
    return reg != MACH_NO_REGISTER ? reg : registers_find(&a->regs, shape, avoid, &no_registers);
}

/* The free place that leaves the most words of a collect where they are. */
static unsigned place_of_parts(const struct allocator *a, const struct mach_instr *collect)
{
    const struct mach_operand *sources = mach_sources(collect);
    unsigned best = MACH_NO_REGISTER;
    unsigned best_words = 0;
    unsigned offset = 0;

    for (uint32_t s = 0; s < collect->source_count; offset += sources[s++].words) {
        unsigned reg = sources[s].reg - offset;
        if (!(sources[s].flags & MACH_DIES) || sources[s].reg < offset || reg == best ||
            !is_free(a, mach_defs(collect)->value, reg, &no_registers))
            continue;

        unsigned words = 0;
        unsigned place = sources[s].reg;
        for (uint32_t other = s; other < collect->source_count; place += sources[other++].words) {
            if (sources[other].kind == MACH_TEMP && sources[other].reg == place)
                words += sources[other].words;
        }

        if (words > best_words) {
            best = reg;
            best_words = words;
        }
    }
    return best;
}

/* Where a definition of a move would make the move free, or MACH_NO_REGISTER. */
static unsigned place_of_source(const struct allocator *a, const struct mach_instr *instr,
                                uint32_t def_index)
{
    if (instr->op == MACH_COLLECT)
        return place_of_parts(a, instr);
    if (instr->op == MACH_COPY && mach_sources(instr)[def_index].kind == MACH_TEMP)
        return mach_sources(instr)[def_index].reg;
    if (instr->op != MACH_SPLIT || mach_sources(instr)->kind != MACH_TEMP)
        return MACH_NO_REGISTER;

    unsigned reg = mach_sources(instr)->reg;
    for (uint32_t d = 0; d < def_index; d++)
        reg += mach_defs(instr)[d].words;
    return reg;
}

static unsigned choose(const struct allocator *a, const struct mach_instr *instr,
                       uint32_t def_index, const struct register_set *avoid)
{
    struct mach_operand def = mach_defs(instr)[def_index];

    if (instr->op >= MACH_FIRST_OP) {
        unsigned reg = instr->op == MACH_INPUT ? def.reg : place_of_source(a, instr, def_index);
        if (reg != MACH_NO_REGISTER && is_free(a, def.value, reg, avoid))
            return reg;
    }

    unsigned home = home_of(a, def.value);
    if (home != MACH_NO_REGISTER && is_free(a, def.value, home, avoid))
        return home;

    for (uint32_t s = 0; def_index == 0 && s < instr->source_count; s++) {
        struct mach_operand source = mach_sources(instr)[s];
        if ((source.flags & MACH_REUSE) && (source.flags & MACH_DIES) &&
            is_free(a, def.value, source.reg, avoid))
            return source.reg;
    }

    return find_any(a, def, avoid);
}

/* ---- Instructions ---- */

static bool is_early(const struct mach_instr *instr, uint32_t def_index,
                     const struct mach_operand *tied)
{
    if (def_index == 0 && tied)
        return !(tied->flags & MACH_DIES);
    return mach_defs(instr)[def_index].flags & MACH_EARLY;
}

/* The last resort, which places all the instruction's definitions of one file. What lives through
 * the instruction goes to the bottom. The dying sources, and then the definitions that replace
 * them, go to the top. */
static void repack(struct allocator *a, const struct mach_instr *instr, unsigned file,
                   const struct mach_operand *tied)
{
    struct registers *r = &a->regs;
    const struct mach_file *description = &a->program->target->files[file];
    uint32_t through[MACH_MAX_REGISTERS];
    uint32_t passing[MACH_MAX_REGISTERS];
    uint32_t through_count = registers_list(r, file, through);
    uint32_t passing_count = 0;

    for (uint32_t i = 0; i < through_count; i++) {
        registers_note_move(r, through[i]);
        registers_release(r, through[i]);
    }
    uint32_t live_count = through_count;

    bool reuses_tied =
        tied && mach_is_temp_of(a->program, *tied, file) && (tied->flags & MACH_DIES);
    for (uint32_t s = 0; s < instr->source_count; s++) {
        struct mach_operand source = mach_sources(instr)[s];
        if (!mach_is_temp_of(a->program, source, file) || !(source.flags & MACH_LAST_USE) ||
            source.reg >= description->first + r->limits[file])
            continue;

        registers_note_move(r, source.value);
        if (reuses_tied && source.value == tied->value)
            through[through_count++] = source.value;
        else
            passing[passing_count++] = source.value;
    }
    registers_pack(r, passing, passing_count, REGISTERS_FROM_TOP);

    /* They are free again at once, but the registers that they pass through count as used. */
    for (uint32_t i = 0; i < passing_count; i++) {
        registers_take(r, passing[i], r->reg_of[passing[i]]);
        registers_release(r, passing[i]);
    }

    passing_count = 0;
    for (uint32_t d = reuses_tied; d < instr->def_count; d++) {
        struct mach_operand def = mach_defs(instr)[d];
        if (mach_is_temp_of(a->program, def, file) && is_early(instr, d, tied))
            through[through_count++] = def.value;
        else if (mach_is_temp_of(a->program, def, file))
            passing[passing_count++] = def.value;
    }
    registers_pack(r, passing, passing_count, REGISTERS_FROM_TOP);
    registers_pack(r, through, through_count, REGISTERS_FROM_BOTTOM);

    if (reuses_tied)
        r->reg_of[mach_defs(instr)->value] = r->reg_of[tied->value];
    for (uint32_t i = 0; i < live_count; i++)
        registers_take(r, through[i], r->reg_of[through[i]]);
    for (uint32_t d = 0; d < instr->def_count; d++) {
        struct mach_operand def = mach_defs(instr)[d];
        if (mach_is_temp_of(a->program, def, file))
            registers_take(r, def.value, r->reg_of[def.value]);
    }
}

/* Moves temps to make room for a definition. Returns false if it had to place all the definitions
 * of the file. */
static bool place_with_moves(struct allocator *a, const struct mach_instr *instr,
                             uint32_t def_index, const struct mach_operand *tied)
{
    const struct mach_operand *defs = mach_defs(instr);
    const struct mach_temp *shape = shape_of(a, defs[def_index].value);

    struct register_set pinned = is_early(instr, def_index, tied) ? a->dying : no_registers;
    for (uint32_t d = 0; d < def_index; d++) {
        if (mach_is_temp_of(a->program, defs[d], shape->file))
            register_set_add(&pinned, a->regs.reg_of[defs[d].value],
                             shape_of(a, defs[d].value)->footprint);
    }

    unsigned reg = registers_make_room(&a->regs, shape, &pinned, &a->dying);
    if (reg != MACH_NO_REGISTER) {
        registers_take(&a->regs, defs[def_index].value, reg);
        return true;
    }

    for (uint32_t d = 0; d < def_index; d++) {
        if (mach_is_temp_of(a->program, defs[d], shape->file))
            registers_release(&a->regs, defs[d].value);
    }
    repack(a, instr, shape->file, tied);
    return false;
}

static void place_defs(struct allocator *a, const struct mach_instr *instr,
                       const struct mach_operand *tied)
{
    unsigned repacked_files = 0;

    for (uint32_t d = 0; d < instr->def_count; d++) {
        struct mach_operand def = mach_defs(instr)[d];
        if (def.kind != MACH_TEMP || (repacked_files >> shape_of(a, def.value)->file & 1))
            continue;

        unsigned reg;
        if (d == 0 && tied && (tied->flags & MACH_DIES))
            reg = tied->reg;
        else
            reg = choose(a, instr, d, is_early(instr, d, tied) ? &a->dying : &no_registers);

        if (reg != MACH_NO_REGISTER)
            registers_take(&a->regs, def.value, reg);
        else if (!place_with_moves(a, instr, d, tied))
            repacked_files |= 1U << shape_of(a, def.value)->file;
    }
}

/* Adds the copies for the temps that have moved, and lets the sources follow them. */
static void copy_moved_temps(struct allocator *a, struct mach_instr *instr)
{
    for (uint32_t i = 0; i < a->regs.move_count; i++) {
        struct register_move move = a->regs.moves[i];
        add_copy(a, a->regs.reg_of[move.temp],
                 mach_register(move.from, shape_of(a, move.temp)->words));
    }
    a->regs.move_count = 0;

    for (uint32_t s = 0; s < instr->source_count; s++) {
        struct mach_operand *source = &mach_sources(instr)[s];
        if (source->kind == MACH_TEMP && !(source->flags & MACH_TIED))
            source->reg = a->regs.reg_of[source->value];
    }
}

/* Gives the sources their registers and frees those that die. Returns the tied one, if any. */
static inline struct mach_operand *read_sources(struct allocator *a, struct mach_instr *instr)
{
    struct mach_operand *tied = NULL;
    a->dying = no_registers;

    for (uint32_t s = 0; s < instr->source_count; s++) {
        struct mach_operand *source = &mach_sources(instr)[s];
        if (source->kind != MACH_TEMP)
            continue;

        source->reg = a->regs.reg_of[source->value];
        if (source->flags & MACH_TIED)
            tied = source;
        if (source->flags & MACH_LAST_USE) {
            registers_release(&a->regs, source->value);
            register_set_add(&a->dying, source->reg, shape_of(a, source->value)->footprint);
        }
    }
    return tied;
}

static void allocate_instr(struct allocator *a, struct mach_instr *instr, struct mach_list *output)
{
    struct mach_operand *tied = read_sources(a, instr);
    place_defs(a, instr, tied);

    for (uint32_t d = 0; d < instr->def_count; d++) {
        struct mach_operand *def = &mach_defs(instr)[d];
        if (def->kind != MACH_TEMP)
            continue;

        def->reg = a->regs.reg_of[def->value];
        settle(a, def->value, false);
        if (def->flags & MACH_LAST_USE)
            registers_release(&a->regs, def->value);
    }

    if (a->regs.move_count)
        copy_moved_temps(a, instr);
    if (tied) {
        if (!(tied->flags & MACH_DIES))
            add_copy(a, mach_defs(instr)->reg, mach_register(tied->reg, tied->words));
        tied->reg = mach_defs(instr)->reg;
    }

    insert_copies(a, output, output->count);
    mach_append(a->program, output, instr);
}

/* ---- Blocks and edges ---- */

static bool is_phi_of(const struct allocator *a, const struct mach_instr *phi,
                      enum mach_graph graph)
{
    return mach_graph_of(a->program, mach_defs(phi)->value) == graph;
}

/* Like repack, for a phi that finds no room among the temps that enter its block. */
static void repack_for_phi(struct allocator *a, uint32_t phi)
{
    uint32_t temps[MACH_MAX_REGISTERS];
    uint32_t count = registers_list(&a->regs, shape_of(a, phi)->file, temps);

    for (uint32_t i = 0; i < count; i++)
        registers_release(&a->regs, temps[i]);
    temps[count++] = phi;

    registers_pack(&a->regs, temps, count, REGISTERS_FROM_BOTTOM);
    for (uint32_t i = 0; i < count; i++)
        registers_take(&a->regs, temps[i], a->regs.reg_of[temps[i]]);
}

static void place_anywhere(struct allocator *a, struct mach_operand def)
{
    unsigned reg = find_any(a, def, &no_registers);
    if (reg == MACH_NO_REGISTER)
        reg = registers_make_room(&a->regs, shape_of(a, def.value), &no_registers, &no_registers);

    if (reg == MACH_NO_REGISTER)
        repack_for_phi(a, def.value);
    else
        registers_take(&a->regs, def.value, reg);
}

/* Those that can stay where their source on this edge is choose first. */
static void place_phis(struct allocator *a, const struct mach_block *block, enum mach_graph graph,
                       uint32_t edge)
{
    enum {
        AT_SOURCE,
        AT_HOME,
        ANYWHERE,
        ROUND_COUNT
    };
    uint32_t phi_count = mach_phi_count(block);

    for (unsigned round = 0; round < ROUND_COUNT; round++) {
        for (uint32_t i = 0; i < phi_count; i++) {
            const struct mach_instr *phi = block->instrs.at[i];
            struct mach_operand *def = mach_defs(phi);
            if (!is_phi_of(a, phi, graph) || (round > 0 && def->reg != MACH_NO_REGISTER))
                continue;

            unsigned reg = round == AT_HOME ? home_of(a, def->value) : MACH_NO_REGISTER;
            if (round == AT_SOURCE && edge != NO_EDGE && mach_sources(phi)[edge].kind == MACH_TEMP)
                reg = mach_sources(phi)[edge].reg;

            def->reg = MACH_NO_REGISTER;
            if (reg != MACH_NO_REGISTER && is_free(a, def->value, reg, &no_registers))
                registers_take(&a->regs, def->value, reg);
            else if (round == ANYWHERE)
                place_anywhere(a, *def);
            else
                continue;
            def->reg = a->regs.reg_of[def->value];
        }
    }
}

/* Settles where a block's temps of one graph enter it. They stay where they are, if they come along
 * an edge and the phis find room. The picture of the registers is lost, but for `reg_of`. */
static void decide_entry(struct allocator *a, const struct mach_block *block, enum mach_graph graph,
                         uint32_t edge)
{
    struct block_entry *entry = &a->entries[block->index];
    uint32_t phi_count = mach_phi_count(block);
    bool has_edge = edge != NO_EDGE;

    a->regs.taken = no_registers;
    for (uint32_t i = 0; (phi_count || !has_edge) && i < block->live_in.count; i++) {
        uint32_t temp = block->live_in.at[i];
        if (mach_graph_of(a->program, temp) != graph)
            continue;

        entry->regs[i] = a->regs.reg_of[temp];
        if (has_edge)
            registers_take(&a->regs, temp, a->regs.reg_of[temp]);
        else
            place_anywhere(a, mach_temp_operand(a->program, temp));
    }
    place_phis(a, block, graph, edge);
    a->regs.move_count = 0;

    for (uint32_t i = 0; i < phi_count; i++) {
        struct mach_operand *def = mach_defs(block->instrs.at[i]);
        if (is_phi_of(a, block->instrs.at[i], graph)) {
            def->reg = a->regs.reg_of[def->value];
            settle(a, def->value, true);
        }
    }

    for (uint32_t i = 0; i < block->live_in.count; i++) {
        uint32_t temp = block->live_in.at[i];
        if (mach_graph_of(a->program, temp) != graph)
            continue;

        unsigned decided = a->regs.reg_of[temp];
        if (phi_count && has_edge)
            a->regs.reg_of[temp] = entry->regs[i];
        entry->regs[i] = decided;
    }
    entry->is_decided[graph] = true;
}

static void follow_edge(struct allocator *a, struct mach_block *from, const struct mach_block *to,
                        enum mach_graph graph)
{
    const struct block_entry *entry = &a->entries[to->index];
    uint32_t phi_count = mach_phi_count(to);
    uint32_t edge = from->phi_source[graph];

    for (uint32_t i = 0; i < phi_count; i++) {
        struct mach_operand *source = &mach_sources(to->instrs.at[i])[edge];
        if (is_phi_of(a, to->instrs.at[i], graph) && source->kind == MACH_TEMP)
            source->reg = a->regs.reg_of[source->value];
    }

    if (!entry->is_decided[graph])
        decide_entry(a, to, graph, edge);

    for (uint32_t i = 0; i < to->live_in.count; i++) {
        uint32_t temp = to->live_in.at[i];
        if (a->regs.reg_of[temp] != entry->regs[i] && mach_graph_of(a->program, temp) == graph)
            add_copy(a, entry->regs[i], current_place(a, temp));
    }

    for (uint32_t i = 0; i < phi_count; i++) {
        const struct mach_instr *phi = to->instrs.at[i];
        if (!is_phi_of(a, phi, graph))
            continue;

        struct mach_operand source = mach_sources(phi)[edge];
        add_copy(a, mach_defs(phi)->reg,
                 source.kind == MACH_TEMP ? mach_register(source.reg, source.words) : source);
    }

    if (a->copy_count)
        insert_copies(a, &from->instrs, mach_last_insertion(from, graph));
}

static void enter_block(struct allocator *a, const struct mach_block *block, uint32_t phi_count)
{
    const struct block_entry *entry = &a->entries[block->index];

    /* Only the entry, and code that no lane reaches, have no earlier predecessor. */
    for (unsigned graph = 0; graph < MACH_GRAPH_COUNT; graph++) {
        if (!entry->is_decided[graph])
            decide_entry(a, block, graph, NO_EDGE);
    }

    a->regs.taken = no_registers;
    for (uint32_t i = 0; i < block->live_in.count; i++)
        registers_take(&a->regs, block->live_in.at[i], entry->regs[i]);

    for (uint32_t i = 0; i < phi_count; i++) {
        const struct mach_operand *def = mach_defs(block->instrs.at[i]);
        if (!(def->flags & MACH_LAST_USE))
            registers_take(&a->regs, def->value, def->reg);
    }
}

static void allocate_block(struct allocator *a, struct mach_block *block)
{
    enum {
        ROOM_FOR_COPIES = 2
    };
    uint32_t phi_count = mach_phi_count(block);
    enter_block(a, block, phi_count);

    struct mach_list output = {0};
    if (block->instrs.count)
        ARRAY_RESERVE(a->program->arena, &output, block->instrs.count + ROOM_FOR_COPIES);

    mach_insert(a->program, &output, 0, block->instrs.at, phi_count);
    for (uint32_t i = phi_count; i < block->instrs.count; i++)
        allocate_instr(a, block->instrs.at[i], &output);
    block->instrs = output;

    for (unsigned graph = 0; graph < MACH_GRAPH_COUNT; graph++) {
        for (uint32_t i = 0; i < block->successors[graph].count; i++)
            follow_edge(a, block, block->successors[graph].at[i], graph);
    }
}

static void count_used_registers(struct allocator *a)
{
    struct mach_program *program = a->program;

    for (unsigned file = 0; file < program->target->file_count; file++) {
        const uint32_t *holders = &a->regs.holders[program->target->files[file].first];

        program->used[file] = a->regs.limits[file];
        while (program->used[file] && holders[program->used[file] - 1] == MACH_NO_TEMP)
            program->used[file]--;
    }
}

void mach_allocate(struct mach_program *program, const uint32_t *limits)
{
    struct allocator *a = ARENA_RAW(program->arena, struct allocator, 1);
    a->program = program;
    a->affinities = mach_find_affinities(program);
    a->entries = ARENA_NEW(program->arena, struct block_entry, program->blocks.count);
    a->wanted = no_registers;
    a->copy_count = 0;

    for (uint32_t temp = 0; temp < program->temps.count; temp++) {
        if (a->affinities[temp].leader == temp && a->affinities[temp].home != MACH_NO_REGISTER)
            register_set_add(&a->wanted, a->affinities[temp].home, shape_of(a, temp)->footprint);
    }

    a->regs.program = program;
    a->regs.limits = limits;
    a->regs.reg_of = ARENA_NEW(program->arena, uint16_t, program->temps.count);
    a->regs.move_count = 0;
    for (unsigned reg = 0; reg < MACH_MAX_REGISTERS; reg++)
        a->regs.holders[reg] = MACH_NO_TEMP;

    for (uint32_t b = 0; b < program->blocks.count; b++)
        a->entries[b].regs =
            ARENA_NEW(program->arena, uint16_t, program->blocks.at[b]->live_in.count);
    for (uint32_t b = 0; b < program->blocks.count; b++)
        allocate_block(a, program->blocks.at[b]);

    count_used_registers(a);
    program->is_allocated = true;
}
