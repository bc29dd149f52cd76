/* Putting values together and taking them apart: vectors, halves and bit fields. */
#include "compiler/amd/select/selection.h"

/* Selectors of v_perm_b32. The bytes of its second source are 0 to 3. */
#define PERM_FIRST_SOURCE 4
#define PERM_ZERO 0xcU

static struct mach_operand shift_down(struct amd_selection *s, struct ir_field field, bool on_salu)
{
    struct mach_operand source = amd_value(s, field.value);
    struct mach_operand offset = mach_constant(field.offset);

    if (!field.offset)
        return source;
    if (on_salu)
        return amd_salu(s, field.is_signed ? AMD_S_ASHR_I32 : AMD_S_LSHR_B32,
                        AMD_LIST(source, offset));
    return amd_valu(s, field.is_signed ? AMD_V_ASHRREV_I32 : AMD_V_LSHRREV_B32,
                    AMD_LIST(offset, source));
}

static struct mach_operand cut_out(struct amd_selection *s, struct ir_field field, bool on_salu)
{
    struct mach_operand source = amd_value(s, field.value);

    if (!field.offset && !field.is_signed) {
        struct mach_operand mask = mach_constant(low_bits(field.count));
        return on_salu ? amd_salu(s, AMD_S_AND_B32, AMD_LIST(source, mask))
                       : amd_valu(s, AMD_V_AND_B32, AMD_LIST(mask, source));
    }

    if (!on_salu)
        return amd_valu(s, field.is_signed ? AMD_V_BFE_I32 : AMD_V_BFE_U32,
                        AMD_LIST(source, mach_constant(field.offset), mach_constant(field.count)));

    if (!field.offset && (field.count == 8 || field.count == 16))
        return amd_salu(s, field.count == 8 ? AMD_S_SEXT_I32_I8 : AMD_S_SEXT_I32_I16,
                        AMD_LIST(source));

    struct mach_operand bits = amd_scalar_field(field.offset, field.count);
    return amd_salu(s, field.is_signed ? AMD_S_BFE_I32 : AMD_S_BFE_U32, AMD_LIST(source, bits));
}

/* Selects the low bits of a value that is shifted down by a variable count. */
static bool cut_at_variable_offset(struct amd_selection *s, struct ir_field field)
{
    const struct ir_instr *shift = ir_foldable(&s->walk.ir, field.value, IR_USHR);
    if (!shift || shift->bits != 32 || field.offset || field.is_signed ||
        !s->values[field.value].maker)
        return false;

    amd_define(s, s->walk.at,
               amd_valu(s, AMD_V_BFE_U32,
                        AMD_LIST(amd_value(s, shift->src[0]), amd_value(s, shift->src[1]),
                                 mach_constant(field.count))));
    return true;
}

bool amd_select_field(struct amd_selection *s, const struct ir_instr *instr)
{
    struct ir_field field = ir_find_field(&s->walk.ir, s->walk.at, false);
    if (field.value == s->walk.at)
        return false;

    bool on_salu = !s->walk.divergent[field.value] && amd_prefers_salu(s, instr) &&
                   (instr->bits == 32 || amd_is_scalar(s, field.value));
    bool is_extended = mach_is_extended(&s->walk, field, s->values[field.value].upper);

    if (is_extended || field.count >= instr->bits) {
        amd_define(s, s->walk.at, shift_down(s, field, on_salu));
    } else {
        if (on_salu || !cut_at_variable_offset(s, field)) {
            amd_define(s, s->walk.at, cut_out(s, field, on_salu));
            if (!on_salu && instr->op == IR_IAND && field.value == instr->src[0])
                s->values[s->walk.at].maker = amd_last(s);
        }
        is_extended = true;
    }

    if (is_extended)
        s->values[s->walk.at].upper = mach_extension(field.is_signed);
    return true;
}

bool amd_select_permutation(struct amd_selection *s)
{
    /* Another instruction can often take in one shift or mask, and needs no literal. */
    struct ir_permutation found;
    if (!ir_find_permutation(&s->walk.ir, s->walk.at, &found) || found.replaced < 2)
        return false;

    uint32_t selectors = 0;
    for (unsigned i = 0; i < ARRAY_LENGTH(found.bytes); i++)
        selectors |= (found.bytes[i] == IR_ZERO_BYTE ? PERM_ZERO : found.bytes[i]) << 8 * i;

    struct mach_operand first = amd_value(s, found.sources[found.sources[1] != IR_NONE]);
    struct mach_operand second = amd_value(s, found.sources[0]);
    amd_define(s, s->walk.at,
               amd_valu(s, AMD_V_PERM_B32, AMD_LIST(first, second, mach_constant(selectors))));
    return true;
}

/* The half of a register that holds a 16-bit value. */
static struct ir_field find_half(const struct amd_selection *s, ir_value value)
{
    struct ir_field half = ir_find_field(&s->walk.ir, value, true);

    if (half.count == 16 && half.offset % 8 == 0)
        return half;
    return (struct ir_field){value, 0, 16, false};
}

static struct mach_operand pack_scalars(struct amd_selection *s, const struct ir_instr *instr)
{
    struct ir_field high = find_half(s, instr->src[1]);
    struct mach_operand low = amd_value(s, instr->src[0]);

    if (high.offset == 16)
        return amd_salu(s, AMD_S_PACK_LH_B32_B16, AMD_LIST(low, amd_value(s, high.value)));
    return amd_salu(s, AMD_S_PACK_LL_B32_B16, AMD_LIST(low, amd_value(s, instr->src[1])));
}

/* v_pack_b32_f16 may flush or quieten a float, which does no harm to one that was just computed. */
static bool is_computed_float(const struct amd_selection *s, ir_value value)
{
    const struct ir_instr *def = amd_def(s, value);
    return ir_has(def, IR_IS_FLOAT) && def->op != IR_FNEG && def->op != IR_FABS &&
           def->op != IR_F2U && def->op != IR_F2I;
}

/* Runs the instruction that made the high half again, to write it next to the low one. */
static bool write_high_half(struct amd_selection *s, const struct ir_instr *instr)
{
    const struct amd_value *high = &s->values[instr->src[1]];
    const struct mach_instr *maker = high->maker;
    struct mach_operand low = amd_value(s, instr->src[0]);

    if (!maker || ir_uses(&s->walk.ir, instr->src[1]) > 1 || instr->src[1] < s->run_start ||
        ir_uses(&s->walk.ir, instr->src[0]) > 1 || !s->values[instr->src[0]].maker)
        return false;

    struct amd_fields fields = *amd_fields(maker);
    enum amd_op op = maker->op;
    struct mach_operand sources[AMD_MAX_SOURCES];
    memcpy(sources, mach_sources(maker), maker->source_count * sizeof(*sources));

    if (op == AMD_V_FMA_MIXLO_F16) {
        op = AMD_V_FMA_MIXHI_F16;
    } else if (op == AMD_V_CVT_F16_F32 && !fields.form && amd_is_vgpr(s, sources[0])) {
        fields.form = AMD_FORM_SDWA;
        fields.sdwa = (struct amd_sdwa){
            .dst_sel = AMD_SDWA_WORD_1,
            .dst_unused = AMD_SDWA_UNUSED_PRESERVE,
            .src_sel = {AMD_SDWA_DWORD, AMD_SDWA_DWORD},
        };
    } else {
        return false;
    }

    for (unsigned i = 0; i < maker->source_count; i++)
        sources[i].flags = 0;
    sources[maker->source_count] = mach_with(low, MACH_TIED);

    struct mach_operand result = mach_new_temp(s->walk.mach, AMD_VGPR, 1);
    *amd_fields(amd_emit(s, op, AMD_LIST(result), sources, maker->source_count + 1)) = fields;
    amd_define(s, s->walk.at, result);
    return true;
}

static struct mach_operand pack_in_lanes(struct amd_selection *s, const struct ir_instr *instr)
{
    if (is_computed_float(s, instr->src[0]) && is_computed_float(s, instr->src[1]))
        return amd_valu_of(s, AMD_V_PACK_B32_F16, instr->src, 2, 0);

    struct ir_field low = find_half(s, instr->src[0]);
    struct ir_field high = find_half(s, instr->src[1]);
    struct mach_operand low_word = amd_value(s, low.value);
    struct mach_operand high_word = amd_value(s, high.value);

    if (low.offset == 16 && !high.offset)
        return amd_valu(s, AMD_V_ALIGNBIT_B32, AMD_LIST(high_word, low_word, mach_constant(16)));

    if (!low.offset && !high.offset && s->values[instr->src[0]].upper == MACH_UPPER_ZERO)
        return amd_valu(s, AMD_V_LSHL_OR_B32,
                        AMD_LIST(high_word, mach_constant(16), amd_value(s, instr->src[0])));

    unsigned low_byte = low.offset / 8;
    unsigned high_byte = PERM_FIRST_SOURCE + high.offset / 8;
    uint32_t selectors = low_byte | (low_byte + 1) << 8 | high_byte << 16 | (high_byte + 1) << 24;
    return amd_valu(s, AMD_V_PERM_B32, AMD_LIST(high_word, low_word, mach_constant(selectors)));
}

static void select_vector(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand words[IR_MAX_SOURCES];

    for (unsigned i = 0; i < instr->components; i++) {
        bool is_undefined = amd_def(s, instr->src[i])->op == IR_UNDEF;
        words[i] = is_undefined ? mach_undefined(1) : amd_value(s, instr->src[i]);
    }
    amd_define_words(s, s->walk.at, words);
}

void amd_select_packing(struct amd_selection *s, const struct ir_instr *instr)
{
    if (instr->bits != 32)
        amd_reject(s);

    if (instr->op == IR_VECTOR)
        select_vector(s, instr);
    else if (instr->op == IR_EXTRACT)
        amd_define(s, s->walk.at, amd_word(s, instr->src[0], instr->index));
    else if (amd_is_scalar(s, instr->src[0]) && amd_is_scalar(s, instr->src[1]))
        amd_define(s, s->walk.at, pack_scalars(s, instr));
    else if (!write_high_half(s, instr) && !amd_select_permutation(s))
        amd_define(s, s->walk.at, pack_in_lanes(s, instr));
}
