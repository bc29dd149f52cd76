/* Checks the invariants that ir.h states, and that each opcode has sources of the right widths. */
#include "compiler/ir/validate.h"

#include "compiler/ir/image.h"
#include "compiler/ir/text.h"

struct validator {
    const struct ir_shader *shader;
    const char *pass;
    uint32_t *visible_until; /* for each value, the last index at which it may be used */
    uint32_t *breaks_seen;   /* for each construct */
    uint32_t construct;
};

static bool is_width(unsigned bits)
{
    return bits >= 8 && bits <= 64 && is_power_of_two(bits);
}

static bool is_scalar(const struct ir_instr *value, unsigned bits)
{
    return value->components == 1 && value->bits == bits;
}

static const char *check_conversion(const struct ir_instr *instr, unsigned from)
{
    unsigned to = instr->bits;
    bool fits = is_width(from) && is_width(to);

    switch (instr->op) {
    case IR_ZEXT:
    case IR_SEXT:
        fits &= to > from;
        break;
    case IR_TRUNC:
        fits &= to < from;
        break;
    case IR_PACK:
        fits &= to == from * 2;
        break;
    case IR_HIGH:
        fits &= to * 2 == from;
        break;
    case IR_U2F:
    case IR_I2F:
        fits &= to >= 16;
        break;
    case IR_F2U:
    case IR_F2I:
        fits &= from >= 16;
        break;
    case IR_F2F:
        fits &= from >= 16 && to >= 16 && from != to;
        break;
    default:
        fits &= from >= 32 && to == 16;
        break;
    }
    return fits ? NULL : "it cannot convert between these widths";
}

static bool takes_width(enum ir_op op, unsigned bits)
{
    switch (op) {
    case IR_SELECT:
        return bits == 1;
    case IR_IAND:
    case IR_IOR:
    case IR_IXOR:
    case IR_INOT:
    case IR_IEQ:
    case IR_INE:
        return true;
    case IR_UDOT4:
    case IR_SDOT4:
    case IR_SUDOT4:
    case IR_UBFE:
    case IR_IBFE:
    case IR_FADD_PAIR:
    case IR_FMUL_PAIR:
    case IR_FFMA_PAIR:
        return bits == 32;
    case IR_FEXP2:
    case IR_FLOG2:
    case IR_FSIN_TURNS:
    case IR_FCOS_TURNS:
        return bits == 16 || bits == 32;
    default:
        return bits >= (ir_ops[op].properties & IR_IS_FLOAT ? 16 : 8);
    }
}

static const char *check_arithmetic(const struct ir_instr *instr,
                                    const struct ir_instr *const src[IR_MAX_SOURCES])
{
    const struct ir_op_info *info = &ir_ops[instr->op];
    unsigned others = src[instr->op == IR_SELECT]->bits;
    for (unsigned i = 0; i < info->source_count; i++) {
        unsigned bits = i == 0 ? src[0]->bits : ir_takes_count(instr->op) ? 32 : others;
        if (!is_scalar(src[i], bits))
            return "a source is missing, a vector or of the wrong width";
    }

    if (info->result == IR_RESULT_GIVEN)
        return check_conversion(instr, src[0]->bits);
    return takes_width(instr->op, src[0]->bits) ? NULL : "it does not take this width";
}

static const char *check_access(const struct ir_shader *shader, const struct ir_instr *instr,
                                const struct ir_instr *const src[IR_MAX_SOURCES])
{
    const struct ir_instr *base = src[IR_BASE];
    bool base_fits = instr->space == IR_SPACE_BUFFER   ? base->bits == 32 && base->components == 4
                     : instr->space == IR_SPACE_GLOBAL ? is_scalar(base, 64)
                                                       : !instr->src[IR_BASE];
    if (!base_fits)
        return "its base does not suit its space";
    if (instr->src[IR_OFFSET] && !is_scalar(src[IR_OFFSET], 32))
        return "its offset does not have 32 bits";
    if (!is_power_of_two(instr->align_B))
        return "its alignment is not a power of two";
    if (!is_width(instr->op == IR_LOAD ? instr->bits : src[IR_DATA]->bits))
        return "it moves no value, or a boolean";

    bool is_own = instr->space == IR_SPACE_PRIVATE || instr->space == IR_SPACE_SCRATCH;
    bool is_read_only = instr->space == IR_SPACE_ROOT || instr->space == IR_SPACE_DATA;
    if ((instr->op != IR_LOAD && is_read_only) || (instr->op == IR_ATOMIC && is_own))
        return "its space does not allow it";
    if (instr->space == IR_SPACE_PRIVATE && instr->variable >= shader->variables.count)
        return "there is no such variable";

    if (instr->op == IR_ATOMIC) {
        bool compares = instr->atomic == IR_ATOMIC_COMPARE_SWAP;
        if (instr->bits < 32 || !is_scalar(src[IR_DATA], instr->bits) ||
            (compares ? !is_scalar(src[IR_COMPARE], instr->bits) : instr->src[IR_COMPARE]))
            return "its values do not suit the operation";
    } else if (instr->src[IR_GUARD] && !is_scalar(src[IR_GUARD], 1)) {
        return "its guard is not a boolean";
    }
    return NULL;
}

static bool has_word_items(const struct ir_instr *values, ir_value list, unsigned count)
{
    for (; list; list = values[list].src[IR_LIST_REST]) {
        for (unsigned i = 0; i < IR_LIST_REST && values[list].src[i]; i++, count--) {
            if (!count || !is_scalar(&values[values[list].src[i]], 32))
                return false;
        }
        if (values[list].op != IR_LIST)
            return false;
    }
    return !count;
}

static const char *check_image(const struct ir_instr *values, const struct ir_instr *instr,
                               const struct ir_instr *const src[IR_MAX_SOURCES])
{
    bool samples = (instr->op >= IR_SAMPLE && instr->op <= IR_GATHER) || instr->op == IR_QUERY_LOD;
    if (src[IR_IMAGE_DESCRIPTOR]->bits != 32 || src[IR_IMAGE_SAMPLER]->bits != (samples ? 32 : 0))
        return "its descriptors do not suit it";
    if (!has_word_items(values, instr->src[IR_IMAGE_OPERANDS], count_bits(instr->image.operands)))
        return "its list does not have a word for each operand";

    unsigned coordinates =
        instr->op > IR_QUERY_LOD ? 0 : ir_coordinate_count(instr->image.dimension);
    bool has_layer = instr->image.is_array && instr->op < IR_QUERY_LOD;
    if ((instr->image.operands & low_bits(IR_OPERAND_COMPARE)) !=
        (low_bits(coordinates) | (unsigned)has_layer << IR_OPERAND_LAYER))
        return "its coordinates do not suit its image";

    unsigned data_words = instr->op == IR_IMAGE_STORE ? 4 : instr->op == IR_IMAGE_ATOMIC;
    if (src[IR_IMAGE_DATA]->components != data_words ||
        (data_words && src[IR_IMAGE_DATA]->bits != 32))
        return "its data does not suit it";
    if (instr->op != IR_IMAGE_STORE && (instr->bits != 32 || instr->components > 4))
        return "its result is not one to four words";
    return NULL;
}

static const char *check_io(const struct ir_instr *instr,
                            const struct ir_instr *const src[IR_MAX_SOURCES])
{
    if (instr->io.slot >= IR_SLOT_COUNT || instr->io.component >= 4)
        return "there is no such slot or component";

    for (unsigned i = 0; i < ir_ops[instr->op].source_count; i++) {
        bool is_needed = i == IR_IO_DATA || instr->op == IR_INTERPOLATE_AT;
        if ((is_needed || instr->src[i]) && !is_scalar(src[i], 32))
            return "a source is missing or not a word";
    }
    return NULL;
}

static bool combines(enum ir_op op, unsigned bits)
{
    return op < IR_OP_COUNT && ir_ops[op].properties & IR_COMMUTES &&
           ir_ops[op].source_count == 2 && ir_ops[op].result == IR_RESULT_SAME &&
           takes_width(op, bits);
}

static bool other_sources_fit(const struct ir_shader *shader, const struct ir_instr *instr,
                              const struct ir_instr *const src[IR_MAX_SOURCES])
{
    switch (instr->op) {
    case IR_IF:
    case IR_DEMOTE:
        return is_scalar(src[0], 1);
    case IR_LIST:
        return instr->src[0] && (!instr->src[IR_LIST_REST] || src[IR_LIST_REST]->op == IR_LIST);
    case IR_IMAGE:
    case IR_SAMPLER:
    case IR_TEXEL_BUFFER:
    case IR_DDX:
    case IR_DDY:
    case IR_DDX_FINE:
    case IR_DDY_FINE:
        return is_scalar(src[0], 32) && instr->bits == 32;
    case IR_EMIT_VERTEX:
    case IR_END_PRIMITIVE:
        return instr->index < COMPILER_MAX_STREAMS;
    case IR_VECTOR:
        for (unsigned i = 0; i < IR_MAX_SOURCES; i++) {
            if (i < instr->components ? !is_scalar(src[i], instr->bits) : instr->src[i])
                return false;
        }
        return instr->components >= 2 && instr->components <= IR_MAX_SOURCES;
    case IR_EXTRACT:
        return is_scalar(instr, src[0]->bits) && instr->index < src[0]->components;
    case IR_BUFFER:
        return is_scalar(src[0], 32) && instr->bits == 32 && instr->components == 4;
    case IR_CLOCK:
        return is_scalar(instr, 64);
    case IR_BALLOT:
        return is_scalar(src[0], 1) && is_scalar(instr, shader->subgroup_size);
    case IR_INVERSE_BALLOT:
    case IR_COUNT_BELOW:
        return is_scalar(src[0], shader->subgroup_size);
    case IR_READ_LANE:
    case IR_SHUFFLE:
        return src[0]->components == 1 && is_scalar(src[1], 32);
    case IR_READ_FIRST:
    case IR_SHUFFLE_XOR:
    case IR_QUAD_BROADCAST:
        return src[0]->components == 1;
    case IR_REDUCE:
        return src[0]->components == 1 && combines(instr->reduction.op, src[0]->bits) &&
               is_power_of_two(instr->reduction.cluster) &&
               instr->reduction.cluster <= shader->subgroup_size;
    case IR_INCLUSIVE_SCAN:
    case IR_EXCLUSIVE_SCAN:
        return src[0]->components == 1 && combines(instr->reduction.op, src[0]->bits);
    default:
        return true;
    }
}

const char *ir_check_types(const struct ir_shader *shader, const struct ir_instr *values,
                           const struct ir_instr *instr)
{
    const struct ir_instr *src[IR_MAX_SOURCES];
    for (unsigned i = 0; i < IR_MAX_SOURCES; i++) {
        src[i] = &values[instr->src[i]];
        if (instr->src[i] && i >= ir_ops[instr->op].source_count)
            return "it has too many sources";
    }

    bool may_be_vector = instr->op == IR_VECTOR || instr->op == IR_LOAD || instr->op == IR_UNDEF ||
                         ir_is_descriptor(instr) || ir_has(instr, IR_IS_IMAGE) || ir_is_own(instr);
    if (instr->components > (may_be_vector ? IR_MAX_COMPONENTS : 1))
        return "it has too many components";
    if (ir_ops[instr->op].result == IR_RESULT_GIVEN && instr->bits != 1 && !is_width(instr->bits))
        return "its result has no valid width";

    if (ir_has(instr, IR_IS_ARITHMETIC))
        return check_arithmetic(instr, src);
    if (ir_is_access(instr))
        return check_access(shader, instr, src);
    if (ir_has(instr, IR_IS_IMAGE) && !ir_is_own(instr))
        return check_image(values, instr, src);
    if (ir_is_io(instr))
        return check_io(instr, src);
    return other_sources_fit(shader, instr, src) ? NULL : "its sources or fields do not suit it";
}

_Noreturn static void fail(const struct validator *v, uint32_t at, const char *problem)
{
    char text[120] = "";
    FILE *file = fmemopen(text, sizeof(text) - 1, "w");
    if (file) {
        ir_print_instr(v->shader, at, file);
        fclose(file);
    }
    compile_fail(v->shader->compile, "invalid IR after %s: `%s`: %s", v->pass, text, problem);
}

static void check_use(const struct validator *v, uint32_t user, ir_value value, uint32_t used_at)
{
    if (value >= used_at || v->visible_until[value] < used_at)
        fail(v, user, "it uses a value that is not in scope");
    if (value && !ir_at(v->shader, value)->bits)
        fail(v, user, "it uses an instruction that has no result");
}

/* Checks the operands that the phis of a marker take from the edge at `edge_at`. */
static void check_edge(const struct validator *v, uint32_t marker, uint32_t operand,
                       uint32_t operand_count, uint32_t edge_at)
{
    uint32_t end = ir_skip_phis(v->shader, marker);
    for (uint32_t at = marker + 1; at < end; at++) {
        const struct ir_instr *phi = ir_at(v->shader, at);
        if (phi->list.count != operand_count)
            fail(v, at, "it does not have one operand for each edge");

        ir_value value = ir_sources(v->shader, phi).at[operand];
        check_use(v, at, value, edge_at);
        if (!is_scalar(ir_at(v->shader, value), phi->bits))
            fail(v, at, "an operand has another width");
    }
}

static void check_break(struct validator *v, uint32_t at)
{
    const struct ir_shader *shader = v->shader;
    const struct ir_instr *instr = ir_at(shader, at);
    const struct ir_construct *target = ir_construct_of(shader, at);
    enum ir_op target_op = ir_at(shader, target->begin)->op;
    if (at < target->begin || at > target->end || (target_op != IR_BLOCK && target_op != IR_LOOP))
        fail(v, at, "it is not inside its target");
    if (instr->edge != v->breaks_seen[instr->index]++ || instr->edge >= target->break_count)
        fail(v, at, "its edge is out of order");
    if (ir_at(shader, at + 1)->op != IR_ELSE && ir_at(shader, at + 1)->op != IR_END)
        fail(v, at, "unreachable code follows it");

    check_edge(v, target->end, instr->edge, target->break_count + (target_op == IR_BLOCK), at);
}

static void check_end(struct validator *v, uint32_t at)
{
    const struct ir_construct *construct = &v->shader->constructs.at[v->construct];
    enum ir_op op = ir_at(v->shader, construct->begin)->op;
    if (at != construct->end || v->breaks_seen[v->construct] != construct->break_count)
        fail(v, at, "it disagrees with its construct");

    if (op == IR_LOOP)
        check_edge(v, construct->begin, 1, 2, at);
    else if (op == IR_IF)
        check_edge(v, at, 1, 2, at);
    else
        check_edge(v, at, construct->break_count, construct->break_count + 1, at);
    v->construct = construct->parent;
}

static void check_control(struct validator *v, uint32_t at)
{
    const struct ir_shader *shader = v->shader;
    const struct ir_instr *instr = ir_at(shader, at);
    if (instr->op == IR_PHI) {
        enum ir_op before = ir_at(shader, at - 1)->op;
        if (before != IR_PHI && before != IR_LOOP && before != IR_END)
            fail(v, at, "it does not follow a loop or an end");
        return;
    }

    const struct ir_construct *construct = ir_construct_of(shader, at);
    if (instr->op == IR_BREAK) {
        check_break(v, at);
    } else if (instr->op == IR_END) {
        check_end(v, at);
    } else if (instr->op == IR_ELSE) {
        if (instr->index != v->construct || at != construct->middle)
            fail(v, at, "it disagrees with its construct");
        check_edge(v, construct->end, 0, 2, at);
    } else {
        if (construct->begin != at || construct->parent != v->construct)
            fail(v, at, "it disagrees with its construct");
        if (instr->op == IR_LOOP)
            check_edge(v, at, 0, 2, at);
        v->construct = instr->index;
    }
}

void ir_validate(const struct ir_shader *shader, const char *pass)
{
    struct arena *arena = &shader->compile->arena;
    struct arena_mark mark = arena_mark(arena);
    struct validator v = {
        .shader = shader,
        .pass = pass,
        .visible_until = ARENA_NEW(arena, uint32_t, shader->instrs.count),
        .breaks_seen = ARENA_NEW(arena, uint32_t, shader->constructs.count),
    };
    v.visible_until[IR_NONE] = UINT32_MAX;

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *instr = ir_at(shader, at);
        for (unsigned i = 0; i < IR_MAX_SOURCES; i++)
            check_use(&v, at, instr->src[i], at);

        const char *problem = ir_check_types(shader, shader->instrs.at, instr);
        if (problem)
            fail(&v, at, problem);
        if (ir_has(instr, IR_IS_CONTROL))
            check_control(&v, at);

        const struct ir_construct *construct = &shader->constructs.at[v.construct];
        v.visible_until[at] = at < construct->middle ? construct->middle : construct->end;
    }
    if (v.construct != 0)
        fail(&v, shader->constructs.at[v.construct].begin, "it has no end");
    arena_rewind(arena, mark);
}
