/* The instructions of graphics stages: attributes, fragments and derivatives. */
#include "compiler/nv/graphics/ir.h"
#include "compiler/nv/select/selection.h"
#include "hw/nv/sph.h"

/* SHFL's last source, for groups of four lanes. */
#define WITHIN_QUADS 0x1c03

/* FSWZADD's operations, for the first lane to the last, on the other lane's value and its own. */
#define QUAD_OPERATIONS(a, b, c, d) ((a) << 6 | (b) << 4 | (c) << 2 | (d))
#define OTHER_MINUS_OWN 1
#define OWN_MINUS_OTHER 2

static struct nv_input optional_gpr(struct nv_selection *s, ir_value value)
{
    return value ? nv_plain(nv_gprs(s, value)) : (struct nv_input){0};
}

static struct mach_operand emit_with_result(struct nv_selection *s, struct nv_template instr,
                                            unsigned words)
{
    instr.dst[NV_DST] = mach_new_temp(s->walk.mach, NV_GPRS, words);
    nv_emit(s, &instr);
    return instr.dst[NV_DST];
}

/* ---- Attributes ---- */

/* An ALD or AST of `words` words, from those of an IR instruction on, without its data. */
static struct nv_template attribute_access(struct nv_selection *s, const struct ir_instr *instr,
                                           unsigned words)
{
    static const uint8_t types[] = {NV_TYPE_U32, NV_TYPE_U64, NV_TYPE_B96, NV_TYPE_B128};
    struct nv_ir_fields fields = nv_ir_fields(instr);
    struct nv_template access = {
        .op = instr->op == IR_NV_STORE_OUTPUT ? NV_AST : NV_ALD,
        .guard = s->guard,
        .offset = fields.offset,
        .modifiers = {.type = types[words - 1], .mode = fields.mode},
    };

    s->has_partial_values |= s->guard.value.kind != MACH_UNDEFINED;
    access.src[NV_SRC_VERTEX] = optional_gpr(s, instr->src[NV_ATTRIBUTE_VERTEX]);
    return access;
}

/* Whether the next instruction that is not pure stores the next word, and one AST can do both. */
static bool store_continues(const struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_ir_fields fields = nv_ir_fields(instr);
    unsigned first_B = fields.offset - 4 * (s->stored_count - 1);
    unsigned room_B =
        first_B % NV_ATTRIBUTE_VECTOR_B ? 1U << lowest_bit(first_B) : NV_ATTRIBUTE_VECTOR_B;
    uint32_t at = s->walk.at + 1;

    while (at < s->walk.shader->instrs.count && ir_has(nv_def(s, at), IR_IS_PURE))
        at++;
    if (at == s->walk.shader->instrs.count || 4 * s->stored_count == room_B)
        return false;

    const struct ir_instr *next = nv_def(s, at);
    return next->op == instr->op && nv_ir_fields(next).offset == fields.offset + 4 &&
           nv_ir_fields(next).mode == fields.mode &&
           next->src[NV_ATTRIBUTE_VERTEX] == instr->src[NV_ATTRIBUTE_VERTEX];
}

static void select_store(struct nv_selection *s, const struct ir_instr *instr)
{
    s->stored[s->stored_count++] = nv_value(s, instr->src[NV_ATTRIBUTE_DATA]).value;
    if (store_continues(s, instr))
        return;

    unsigned count = s->stored_count;
    struct nv_template store = attribute_access(s, instr, count);
    store.offset -= 4 * ((int32_t)count - 1);
    store.src[NV_SRC_DATA] =
        nv_plain(count > 1 ? mach_emit_collect(&s->walk, NV_GPRS, s->stored, count)
                           : nv_to_gpr(s, s->stored[0]));

    nv_emit(s, &store);
    s->stored_count = 0;
}

static void select_map_vertex(struct nv_selection *s, ir_value place)
{
    const struct ir_instr *sum = nv_def(s, place);
    struct nv_template read = {.op = NV_ISBERD, .modifiers.type = NV_TYPE_U8};

    if (s->program->sm >= 86 && sum->op == IR_IADD && ir_is_constant(&s->walk.ir, sum->src[1]) &&
        nv_def(s, sum->src[1])->constant < COMPILER_MAX_PATCH_VERTICES) {
        read.offset = (int32_t)nv_def(s, sum->src[1])->constant;
        place = sum->src[0];
    }

    read.src[0] = optional_gpr(s, place);
    nv_define(s, s->walk.at, emit_with_result(s, read, 1));
}

static void select_out(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_ir_fields fields = nv_ir_fields(instr);
    struct nv_template out = {
        .op = NV_OUT,
        .src = {optional_gpr(s, instr->src[0]), nv_number(fields.mode)},
        .modifiers.function = fields.function,
    };

    if (fields.function == NV_OUTPUT_FINAL)
        nv_emit(s, &out);
    else
        nv_define(s, s->walk.at, emit_with_result(s, out, 1));
}

/* ---- Fragments ---- */

/* Each target that is written has four registers. The sample mask's and the depth's follow. */
static unsigned output_register(const struct ir_interface *outputs, const struct ir_instr *store)
{
    unsigned reg = 0;

    for (unsigned slot = 0; slot < MIN(store->io.slot, COMPILER_MAX_COLOUR_TARGETS); slot++)
        reg += outputs->components[slot] ? 4 : 0;

    return reg + store->io.component + (store->io.slot == IR_SLOT_DEPTH);
}

static void select_pixel_output(struct nv_selection *s, const struct ir_instr *instr)
{
    unsigned reg = output_register(&s->walk.shader->outputs, instr);

    while (s->program->output_gprs <= reg)
        s->pixel_outputs[s->program->output_gprs++] = mach_undefined(1);
    s->pixel_outputs[reg] = nv_value(s, instr->src[IR_IO_DATA]).value;
}

static void select_derivative(struct nv_selection *s, const struct ir_instr *instr)
{
    bool is_vertical = instr->op == IR_DDY || instr->op == IR_DDY_FINE;
    struct nv_input own = nv_plain(nv_gprs(s, instr->src[0]));
    struct nv_template exchange = {
        .op = NV_SHFL,
        .src = {own, nv_number(is_vertical ? 2 : 1), nv_number(WITHIN_QUADS)},
        .modifiers.function = NV_SHUFFLE_BFLY,
    };
    struct nv_template subtract = {
        .op = NV_FSWZADD,
        .src = {nv_plain(emit_with_result(s, exchange, 1)), own},
        .modifiers.flags = nv_flush_flag(s, 32),
    };

    subtract.modifiers.lut =
        is_vertical
            ? QUAD_OPERATIONS(OTHER_MINUS_OWN, OTHER_MINUS_OWN, OWN_MINUS_OTHER, OWN_MINUS_OTHER)
            : QUAD_OPERATIONS(OTHER_MINUS_OWN, OWN_MINUS_OTHER, OTHER_MINUS_OWN, OWN_MINUS_OTHER);
    nv_define(s, s->walk.at, emit_with_result(s, subtract, 1));
}

/* An instruction with at most one source, and a word for a result. */
static void select_simple(struct nv_selection *s, const struct ir_instr *instr, enum nv_op op)
{
    struct nv_ir_fields fields = nv_ir_fields(instr);
    struct nv_template simple = {
        .op = op,
        .src = {optional_gpr(s, instr->src[0])},
        .offset = fields.offset,
        .modifiers = {.function = fields.function, .mode = fields.mode},
    };
    nv_define(s, s->walk.at, emit_with_result(s, simple, 1));
}

bool nv_select_stage(struct nv_selection *s, const struct ir_instr *instr)
{
    static const uint8_t simple_ops[IR_OP_COUNT] = {
        [IR_NV_INTERPOLATE] = NV_IPA,
        [IR_NV_PIXEL] = NV_PIXLD,
        [IR_NV_SPECIAL] = NV_S2R,
    };
    unsigned words = instr->components;

    if (simple_ops[instr->op])
        select_simple(s, instr, simple_ops[instr->op]);
    else if (instr->op == IR_NV_INPUTS || instr->op == IR_NV_LOAD_OUTPUT)
        nv_define(s, s->walk.at, emit_with_result(s, attribute_access(s, instr, words), words));
    else if (instr->op == IR_NV_MAP_VERTEX)
        select_map_vertex(s, instr->src[0]);
    else if (instr->op == IR_NV_STORE_OUTPUT)
        select_store(s, instr);
    else if (instr->op == IR_NV_OUT)
        select_out(s, instr);
    else if (instr->op == IR_STORE_OUTPUT)
        select_pixel_output(s, instr);
    else if (instr->op >= IR_DDX && instr->op <= IR_DDY_FINE)
        select_derivative(s, instr);
    else if (instr->op == IR_DEMOTE)
        nv_select_demotion(s, instr);
    else if (instr->op == IR_IS_HELPER)
        nv_define_boolean(s, s->walk.at, nv_is_helper(s));
    else
        return false;

    return true;
}
