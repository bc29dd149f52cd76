/* Emitting instructions, and numbering their values. */
#include "compiler/ir/builder_state.h"
#include "compiler/ir/fold.h"
#include "compiler/limits.h"

#define FIRST_TABLE_SIZE 256
#define FIRST_INSTRUCTIONS 512

static void clear_table(struct ir_builder_state *state, uint32_t size)
{
    state->numbered.count = 0;
    ARRAY_RESERVE(state->arena, &state->numbered, size);
    state->numbered.count = size;
    memset(state->numbered.at, 0, size * sizeof(ir_value));
}

static struct ir_builder *create_builder(struct ir_shader *shader)
{
    struct arena *arena = &shader->compile->arena;
    struct ir_builder *b = ARENA_NEW(arena, struct ir_builder, 1);
    b->shader = shader;
    b->state = ARENA_NEW(arena, struct ir_builder_state, 1);
    b->state->arena = arena;
    return b;
}

/* Empties a table but for its entry 0, which is zeroed. */
#define RESET_TABLE(state, table) \
    ((state)->table.count = 0,    \
     memset(ARRAY_ADD((state)->arena, &(state)->table), 0, sizeof(*(state)->table.at)))

struct ir_builder *ir_builder_begin(struct ir_shader *shader)
{
    if (!shader->builder)
        shader->builder = create_builder(shader);

    struct ir_builder *b = shader->builder;
    b->instrs.count = 0;
    b->ranges.count = 0;
    b->reachable = true;
    b->float_flags = 0;
    b->lower = NULL;

    struct ir_builder_state *state = b->state;
    state->placements.count = 0;
    state->operands.count = 0;
    state->constants.count = 0;
    state->frames.count = 0;
    state->open_loops.count = 0;
    state->trail.count = 0;
    RESET_TABLE(state, regions);
    RESET_TABLE(state, constructs);
    RESET_TABLE(state, edges);
    RESET_TABLE(state, variables);
    RESET_TABLE(state, carried);
    RESET_TABLE(state, headers);
    state->regions.at[0].last = UINT32_MAX;
    state->region = 0;

    clear_table(state, MAX(FIRST_TABLE_SIZE, 2u << highest_bit(shader->instrs.count)));
    state->numbered_count = 0;
    state->last_control = 0;
    memset(state->last_write, 0, sizeof(state->last_write));

    builder_append(b, &(struct ir_instr){.op = IR_NOP}, (struct ir_range){0});
    return b;
}

/* The three tables that have an entry for each instruction grow together. */
static void grow_instructions(struct ir_builder *b)
{
    struct ir_builder_state *state = b->state;
    if (b->instrs.count >= LIMIT_INSTRUCTIONS) {
        compile_fail(b->shader->compile, "the shader grows to more than %u instructions",
                     LIMIT_INSTRUCTIONS);
    }

    uint32_t needed = MAX(b->instrs.count * 2, FIRST_INSTRUCTIONS);
    ARRAY_RESERVE(state->arena, &b->instrs, needed);
    ARRAY_RESERVE(state->arena, &b->ranges, needed);
    ARRAY_RESERVE(state->arena, &state->placements, needed);
}

inline ir_value builder_append(struct ir_builder *b, const struct ir_instr *instr,
                               struct ir_range range)
{
    if (UNLIKELY(b->instrs.count == b->instrs.capacity))
        grow_instructions(b);

    struct ir_builder_state *state = b->state;
    b->ranges.at[b->ranges.count++] = range;
    state->placements.at[state->placements.count++] =
        (struct placement){.region = state->region, .origin = b->shader->compile->origin};
    b->instrs.at[b->instrs.count] = *instr;
    return b->instrs.count++;
}

/* The slot of the table that holds an equal instruction, or the empty one where it belongs. */
static inline ir_value *find_in_table(const struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value *table = b->state->numbered.at;
    uint32_t mask = b->state->numbered.count - 1;
    uint32_t slot = ir_hash(instr) & mask;
    while (table[slot] && !ir_is_equal(ir_def(b, table[slot]), instr))
        slot = (slot + 1) & mask;
    return &table[slot];
}

static void grow_table(struct ir_builder *b)
{
    struct ir_builder_state *state = b->state;
    const ir_value *old = state->numbered.at;
    uint32_t old_size = state->numbered.count;

    state->numbered.capacity = 0;
    clear_table(state, old_size * 4);
    for (uint32_t i = 0; i < old_size; i++) {
        if (old[i])
            *find_in_table(b, ir_def(b, old[i])) = old[i];
    }
}

/* The caller is to fill the slot if it is empty. */
static inline ir_value *take_table_slot(struct ir_builder *b, const struct ir_instr *instr)
{
    struct ir_builder_state *state = b->state;
    if (UNLIKELY(state->numbered_count > state->numbered.count / 2))
        grow_table(b);

    ir_value *slot = find_in_table(b, instr);
    state->numbered_count += !*slot;
    return slot;
}

/* Equal instructions have the same latest source. Most values are that to one instruction only,
 * which they name themselves, so that most instructions need no hash and no table. */
static inline ir_value *take_slot(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value latest = MAX(MAX(instr->src[0], instr->src[1]), MAX(instr->src[2], instr->src[3]));
    ir_value *slot = &b->state->placements.at[latest].first_user;
    return !*slot || ir_is_equal(ir_def(b, *slot), instr) ? slot : take_table_slot(b, instr);
}

static inline ir_value append_numbered(struct ir_builder *b, const struct ir_instr *instr,
                                       struct ir_range range, ir_value *slot)
{
    *slot = b->instrs.count;
    return builder_append(b, instr, range);
}

/* Constants and undefined values are in scope everywhere. */
static inline ir_value emit_everywhere(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value *slot = take_table_slot(b, instr);
    if (*slot)
        return *slot;

    ir_value value = append_numbered(b, instr, builder_find_range(b, instr), slot);
    b->state->placements.at[value].region = 0;
    *ARRAY_ADD(b->state->arena, &b->state->constants) = value;
    return value;
}

/* Buffers and addresses may name the same memory, as may variables and scratch. */
static enum ir_space alias_class(enum ir_space space)
{
    if (space == IR_SPACE_BUFFER)
        return IR_SPACE_GLOBAL;
    return space == IR_SPACE_SCRATCH ? IR_SPACE_PRIVATE : space;
}

void builder_forget_memory(struct ir_builder *b, uint32_t at)
{
    b->state->last_write[IR_SPACE_GLOBAL] = at;
    b->state->last_write[IR_SPACE_SHARED] = at;
    b->state->last_write[IR_SPACE_PRIVATE] = at;
}

static ir_value emit_effect(struct ir_builder *b, const struct ir_instr *instr)
{
    uint32_t *last_write = b->state->last_write;
    ir_value value = builder_append(b, instr, builder_find_range(b, instr));

    if (instr->op == IR_BARRIER) {
        last_write[IR_SPACE_GLOBAL] = value;
        last_write[IR_SPACE_SHARED] = value;
    } else if (ir_has(instr, IR_READS_MEMORY | IR_WRITES_MEMORY)) {
        last_write[alias_class(instr->space)] = value;
    }
    return value;
}

/* The value that the latest write stored, if it went to exactly the bytes that a load reads. */
static ir_value stored_value(const struct ir_builder *b, const struct ir_instr *load)
{
    ir_value at = b->state->last_write[alias_class(load->space)];
    const struct ir_instr *store = ir_def(b, at);
    if (store->op != IR_STORE || store->flags & (IR_COHERENT | IR_VOLATILE))
        return IR_NONE;

    /* A store beyond a buffer's end, or to no buffer, is dropped, and the load must not show it. */
    if (store->src[IR_GUARD] || load->src[IR_GUARD])
        return IR_NONE;
    if (load->space == IR_SPACE_BUFFER && compile_may_miss_buffers(b->shader->compile))
        return IR_NONE;

    const struct ir_instr *data = ir_def(b, store->src[IR_DATA]);
    bool same_place = store->space == load->space && store->variable == load->variable &&
                      store->src[IR_BASE] == load->src[IR_BASE] &&
                      store->src[IR_OFFSET] == load->src[IR_OFFSET] &&
                      store->offset_B == load->offset_B;
    bool same_type = data->bits == load->bits && data->components == load->components;
    return same_place && same_type && builder_in_scope(b, at) ? store->src[IR_DATA] : IR_NONE;
}

/* Whether an equal, earlier instruction gives what this one would. */
static bool still_holds(const struct ir_builder *b, const struct ir_instr *instr, ir_value earlier)
{
    if (ir_has(instr, IR_IS_CONVERGENT) && earlier < b->state->last_control)
        return false;
    if (ir_has(instr, IR_READS_MEMORY) && !(instr->flags & IR_REORDERABLE) &&
        earlier < b->state->last_write[alias_class(instr->space)])
        return false;
    return builder_in_scope(b, earlier);
}

static ir_value undefined_like(struct ir_builder *b, const struct ir_instr *instr)
{
    struct ir_instr undefined = {
        .op = IR_UNDEF, .bits = instr->bits, .components = instr->components};
    return instr->bits ? emit_everywhere(b, &undefined) : IR_NONE;
}

/* An integer whose range leaves it one value, which can only be zero. */
static bool is_always_zero(const struct ir_instr *instr, struct ir_range range)
{
    return range.max == 0 || range.low_zeros >= instr->bits ||
           (range.max != UINT32_MAX && range.low_zeros > highest_bit(range.max));
}

ir_value builder_emit(struct ir_builder *b, struct ir_instr *instr)
{
    if (instr->op == IR_CONST || instr->op == IR_UNDEF)
        return emit_everywhere(b, instr);
    if (UNLIKELY(!b->reachable))
        return undefined_like(b, instr);

    ir_value value = builder_simplify(b, instr);
    if (value)
        return value;

    bool is_effect = builder_is_effect(instr);
    if (instr->op == IR_LOAD && !is_effect) {
        value = stored_value(b, instr);
        if (value)
            return value;
    }

    if (b->lower) {
        uint32_t rules_tried = b->state->rules_tried;
        b->state->rules_tried = 0;
        value = b->lower(b, instr);
        b->state->rules_tried = rules_tried;
        if (value)
            return value == IR_REPLACED ? IR_NONE : value;
    }
    if (is_effect)
        return emit_effect(b, instr);

    ir_value *slot = take_slot(b, instr);
    if (*slot && still_holds(b, instr, *slot))
        return *slot;

    struct ir_range range = builder_find_range(b, instr);
    if (is_always_zero(instr, range))
        return ir_const(b, instr->bits, 0);
    return append_numbered(b, instr, range, slot);
}

ir_value ir_emit_in_place(struct ir_builder *b, struct ir_instr *instr)
{
    ir_complete_type(b->instrs.at, instr);
    return builder_emit(b, instr);
}

ir_value ir_const(struct ir_builder *b, unsigned bits, uint64_t value)
{
    const struct ir_instr instr = {
        .op = IR_CONST, .bits = bits, .components = 1, .constant = value & low_bits(bits)};
    return emit_everywhere(b, &instr);
}

ir_value ir_float(struct ir_builder *b, unsigned bits, double value)
{
    return ir_const(b, bits, ir_float_constant(bits, value));
}

ir_value ir_undef(struct ir_builder *b, unsigned bits)
{
    return emit_everywhere(b, &(struct ir_instr){.op = IR_UNDEF, .bits = bits, .components = 1});
}

static uint16_t flags_for(const struct ir_builder *b, enum ir_op op)
{
    return ir_ops[op].properties & IR_IS_FLOAT ? b->float_flags : 0;
}

ir_value ir_op1(struct ir_builder *b, enum ir_op op, ir_value x)
{
    return ir_op3(b, op, x, IR_NONE, IR_NONE);
}

ir_value ir_op2(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y)
{
    return ir_op3(b, op, x, y, IR_NONE);
}

ir_value ir_op3(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y, ir_value z)
{
    return ir_emit(b, (struct ir_instr){.op = op, .flags = flags_for(b, op), .src = {x, y, z}});
}

ir_value ir_op_const(struct ir_builder *b, enum ir_op op, ir_value x, uint64_t constant)
{
    return ir_op2(b, op, x, ir_const(b, ir_takes_count(op) ? 32 : ir_bits(b, x), constant));
}

ir_value ir_convert(struct ir_builder *b, enum ir_op op, unsigned bits, ir_value x)
{
    bool resizes_integer = op == IR_ZEXT || op == IR_SEXT || op == IR_TRUNC;
    if ((resizes_integer || op == IR_F2F) && bits == ir_bits(b, x))
        return x;
    if (resizes_integer && bits < ir_bits(b, x))
        op = IR_TRUNC;

    struct ir_instr instr = {.op = op, .flags = flags_for(b, op), .bits = bits, .src = {x}};
    return ir_emit(b, instr);
}

ir_value ir_pack(struct ir_builder *b, ir_value low, ir_value high)
{
    struct ir_instr instr = {.op = IR_PACK, .bits = ir_bits(b, low) * 2, .src = {low, high}};
    return ir_emit(b, instr);
}

ir_value ir_low(struct ir_builder *b, ir_value x)
{
    return ir_convert(b, IR_TRUNC, ir_bits(b, x) / 2, x);
}

ir_value ir_high(struct ir_builder *b, ir_value x)
{
    return ir_convert(b, IR_HIGH, ir_bits(b, x) / 2, x);
}

ir_value ir_vector(struct ir_builder *b, const ir_value *components, unsigned count)
{
    struct ir_instr instr = {
        .op = IR_VECTOR, .bits = ir_bits(b, components[0]), .components = count};
    memcpy(instr.src, components, count * sizeof(*components));
    return count == 1 ? components[0] : ir_emit(b, instr);
}

ir_value ir_extract(struct ir_builder *b, ir_value vector, unsigned index)
{
    struct ir_instr instr = {.op = IR_EXTRACT, .bits = ir_bits(b, vector), .src = {vector}};
    instr.index = index;
    return ir_emit(b, instr);
}

ir_value ir_list(struct ir_builder *b, const ir_value *items, unsigned count)
{
    if (!count)
        return IR_NONE;

    unsigned here = MIN(count, IR_LIST_REST);
    struct ir_instr link = {.op = IR_LIST};
    memcpy(link.src, items, here * sizeof(*items));
    link.src[IR_LIST_REST] = ir_list(b, items + here, count - here);
    return ir_emit(b, link);
}

ir_value ir_system(struct ir_builder *b, enum ir_system_value value)
{
    return ir_emit(b, (struct ir_instr){.op = IR_SYSTEM, .index = value});
}

ir_value ir_ballot(struct ir_builder *b, ir_value condition)
{
    return ir_convert(b, IR_BALLOT, b->shader->subgroup_size, condition);
}
