/* What a VALU instruction can do to its sources for free: change a float's sign, and read one byte
 * or half of a register, through SDWA or op_sel. */
#include "compiler/amd/select/selection.h"

/* The byte or half of another register that a source is, if reading it there saves code. */
static bool find_part(const struct amd_selection *s, enum amd_op op, ir_value value,
                      struct ir_field *part)
{
    const struct amd_value *held = &s->values[value];
    unsigned bits = amd_def(s, value)->bits;

    /* SDWA makes each user longer, which few users make up for. */
    if (bits > 32 ||
        (ir_uses(&s->walk.ir, value) > (bits == 16 ? 2 : 1) && !amd_op_has(op, AMD_OP_OP_SEL)))
        return false;

    *part = ir_find_field(&s->walk.ir, value, true);
    if (part->value == value || (part->count != 8 && part->count != 16) ||
        part->offset % part->count != 0)
        return false;

    struct mach_operand whole = amd_value(s, part->value);
    return whole.kind == MACH_TEMP && whole.value != held->whole.value &&
           (amd_is_vgpr(s, held->whole) || (!amd_is_vgpr(s, whole) && value > s->run_start));
}

static enum amd_sdwa_sel selector_of(struct ir_field part)
{
    if (part.count == 8)
        return AMD_SDWA_BYTE_0 + part.offset / 8;
    return AMD_SDWA_WORD_0 + part.offset / 16;
}

static bool can_use_sdwa(const struct amd_selection *s, enum amd_op op, const ir_value *sources,
                         unsigned count)
{
    if (!amd_op_has_form(op, AMD_FORM_SDWA))
        return false;

    for (unsigned i = 0; i < count; i++) {
        struct mach_operand operand = amd_value(s, sources[i]);
        if (operand.kind == MACH_CONSTANT && !amd_is_inline(operand, amd_op_infos[op].src_types[i]))
            return false;
    }
    return true;
}

/* Replaces sources by the registers of which they are parts. */
static void fold_parts(const struct amd_selection *s, enum amd_op op, ir_value *sources,
                       unsigned count, struct amd_fields *fields)
{
    for (unsigned i = 0; i < count; i++) {
        enum amd_type type = amd_op_infos[op].src_types[i];
        struct ir_field part;

        if (!find_part(s, op, sources[i], &part))
            continue;

        if (amd_op_has(op, AMD_OP_OP_SEL)) {
            if (amd_type_sizes_B[type] != 2 || part.count != 16)
                continue;
            fields->op_sel |= part.offset / 16 << i;
        } else {
            if (!can_use_sdwa(s, op, sources, count) || (part.is_signed && amd_type_is_float(type)))
                continue;
            if (fields->form != AMD_FORM_SDWA) {
                fields->form = AMD_FORM_SDWA;
                fields->sdwa = (struct amd_sdwa){
                    .dst_sel = AMD_SDWA_DWORD,
                    .src_sel = {AMD_SDWA_DWORD, AMD_SDWA_DWORD},
                };
            }
            fields->sdwa.src_sel[i] = selector_of(part);
            fields->sdwa.sext |= part.is_signed << i;
        }
        sources[i] = part.value;
    }
}

/* Reads a source that comes from another lane through the DPP of the move that fetched it. */
static void fold_dpp(const struct amd_selection *s, enum amd_op op, const ir_value *values,
                     struct mach_operand *operands, struct amd_fields *fields)
{
    if (!amd_op_has_form(op, AMD_FORM_DPP16) || amd_op_infos[op].source_count != 2 ||
        !amd_op_has(op, AMD_OP_COMMUTATIVE) || fields->form || fields->neg || fields->abs)
        return;

    for (unsigned i = 0; i < 2; i++) {
        const struct mach_instr *move = s->values[values[i]].lane_move;
        if (!move || ir_uses(&s->walk.ir, values[i]) > 1 || values[i] < s->run_start ||
            !amd_is_vgpr(s, operands[1 - i]))
            continue;

        operands[1] = operands[1 - i];
        operands[0] = mach_temp_operand(s->walk.mach, mach_sources(move)[0].value);
        *fields = *amd_fields(move);
        return;
    }
}

static struct mach_operand negate_constant(struct amd_selection *s, ir_value constant)
{
    const struct ir_instr *def = amd_def(s, constant);
    uint64_t bits = mach_constant_bits(s->walk.mach, amd_value(s, constant));

    bits ^= UINT64_C(1) << (def->bits - 1);
    return def->bits == 64 ? mach_constant64(s->walk.mach, bits) : mach_constant(bits);
}

/* A subtraction needs no modifier, so it has a short encoding. */
static enum amd_op subtract_instead(enum amd_op op, struct amd_fields *fields)
{
    bool is_half = op == AMD_V_ADD_F16;
    unsigned neg = fields->neg;

    if ((op != AMD_V_ADD_F32 && !is_half) || !is_power_of_two(neg))
        return op;

    enum amd_op subtract = is_half ? AMD_V_SUB_F16 : AMD_V_SUB_F32;
    fields->neg = 0;
    return neg == 1 ? amd_op_infos[subtract].swapped : subtract;
}

struct mach_operand amd_valu_of(struct amd_selection *s, enum amd_op op, const ir_value *sources,
                                unsigned count, unsigned negated)
{
    struct amd_fields fields = {.neg = negated};
    ir_value values[AMD_MAX_SOURCES];

    for (unsigned i = 0; i < count; i++) {
        values[i] = sources[i];
        if (!amd_op_has(op, AMD_OP_NEG_ABS) || !amd_type_is_float(amd_op_infos[op].src_types[i]))
            continue;

        struct ir_signed source = ir_find_signs(&s->walk.ir, sources[i]);
        values[i] = source.value;
        fields.neg ^= source.neg << i;
        fields.abs |= source.abs << i;
    }
    fold_parts(s, op, values, count, &fields);

    struct mach_operand operands[AMD_MAX_SOURCES];
    for (unsigned i = 0; i < count; i++) {
        operands[i] = amd_value(s, values[i]);

        bool is_only_negated = (fields.neg & ~fields.abs) >> i & 1;
        if (is_only_negated && operands[i].kind == MACH_CONSTANT && !fields.form) {
            operands[i] = negate_constant(s, values[i]);
            fields.neg ^= 1U << i;
        }
    }

    fold_dpp(s, op, values, operands, &fields);
    op = subtract_instead(op, &fields);
    struct mach_operand result = amd_valu(s, op, operands, count);
    *amd_fields(amd_last(s)) = fields;
    if (fields.form == AMD_FORM_DPP16)
        amd_last(s)->flags |= MACH_READS_OTHER_LANES;
    return result;
}
