/* Where values are, how they get to the other register file, and what an instruction may read. */
#include "compiler/amd/select/selection.h"

/* A copy in a VGPR is cheap to make again and dear to keep: this many IR instructions may share it.
 */
#define VGPR_COPY_REACH 48

#define CONSTANT_BUS_VALUES 2

struct mach_instr *amd_emit(struct amd_selection *s, unsigned op, const struct mach_operand *defs,
                            unsigned def_count, const struct mach_operand *sources,
                            unsigned source_count)
{
    struct amd_builder b = {s->program, &s->walk.block->instrs};
    struct mach_instr *instr = amd_build(&b, op, defs, def_count, sources, source_count);

    if (instr->writes & MACH_FLAGS)
        s->in_scc = IR_NONE;
    return instr;
}

struct mach_operand amd_mask_constant(struct amd_selection *s, bool value)
{
    if (s->program->wave_size == 64)
        return mach_constant64(s->walk.mach, value ? UINT64_MAX : 0);
    return mach_constant(value ? UINT32_MAX : 0);
}

/* ---- Values and their words ---- */

void amd_define(struct amd_selection *s, ir_value value, struct mach_operand whole)
{
    struct amd_value *defined = &s->values[value];
    defined->whole = whole;

    if (whole.words > 1 && whole.kind == MACH_TEMP && amd_def(s, value)->bits != 1) {
        defined->words = ARENA_RAW(s->walk.mach->arena, struct mach_operand, whole.words);
        mach_emit_split(&s->walk, whole, defined->words);
    }
}

void amd_define_words(struct amd_selection *s, ir_value value, const struct mach_operand *words)
{
    struct amd_value *defined = &s->values[value];
    unsigned count = ir_word_count(amd_def(s, value));

    if (count == 1) {
        defined->whole = words[0];
        return;
    }

    enum amd_file file = is_power_of_two(count) ? AMD_SGPR : AMD_VGPR;
    defined->words = ARENA_RAW(s->walk.mach->arena, struct mach_operand, count);
    for (unsigned i = 0; i < count; i++) {
        defined->words[i] = words[i].kind == MACH_UNDEFINED ? mach_constant(0) : words[i];
        if (amd_is_vgpr(s, words[i]))
            file = AMD_VGPR;
    }

    defined->whole = mach_emit_collect(&s->walk, file, words, count);
}

void amd_define_pair(struct amd_selection *s, ir_value value, struct mach_operand low,
                     struct mach_operand high)
{
    amd_define_words(s, value, (const struct mach_operand[]){low, high});
}

struct mach_operand amd_word(const struct amd_selection *s, ir_value value, unsigned index)
{
    const struct amd_value *held = &s->values[value];

    if (held->words)
        return held->words[index];
    if (held->whole.words == 2)
        return mach_constant(mach_constant_bits(s->walk.mach, held->whole) >> 32 * index);
    return held->whole;
}

/* ---- Copies between the files ---- */

static const struct amd_copy *find_copy(const struct amd_selection *s, struct mach_operand temp)
{
    if (temp.value >= s->copies.count || s->walk.at >= s->copies.at[temp.value].usable_before)
        return NULL;
    return &s->copies.at[temp.value];
}

static void remember_copy(struct amd_selection *s, struct mach_operand temp,
                          struct mach_operand copy)
{
    while (s->copies.count <= temp.value)
        *ARRAY_ADD(s->walk.mach->arena, &s->copies) = (struct amd_copy){0};

    uint32_t usable_before =
        amd_is_vgpr(s, copy) ? mach_share_until(&s->walk, VGPR_COPY_REACH) : s->walk.scope_end;
    s->copies.at[temp.value] = (struct amd_copy){copy, usable_before};
}

static struct mach_operand load_constant(struct amd_selection *s, enum amd_file file,
                                         struct mach_operand constant)
{
    if (constant.words != 1)
        return mach_emit_copy(&s->walk, file, constant);

    struct amd_cached_constant *oldest = &s->constants[file][0];
    for (unsigned i = 0; i < AMD_CACHED_CONSTANTS; i++) {
        struct amd_cached_constant *cached = &s->constants[file][i];
        if (cached->bits == constant.value && s->walk.at < cached->copy.usable_before)
            return cached->copy.operand;
        if (cached->copy.usable_before < oldest->copy.usable_before)
            oldest = cached;
    }

    oldest->bits = constant.value;
    oldest->copy.operand = mach_emit_copy(&s->walk, file, constant);
    oldest->copy.usable_before = mach_share_until(&s->walk, VGPR_COPY_REACH);
    return oldest->copy.operand;
}

struct mach_operand amd_to_vgpr(struct amd_selection *s, struct mach_operand operand)
{
    if (operand.kind == MACH_CONSTANT)
        return load_constant(s, AMD_VGPR, operand);
    if (amd_is_vgpr(s, operand))
        return operand;

    const struct amd_copy *known = find_copy(s, operand);
    if (known)
        return known->operand;

    struct mach_operand copy = mach_emit_copy(&s->walk, AMD_VGPR, operand);
    remember_copy(s, operand, copy);
    return copy;
}

static struct mach_operand read_first_lane(struct amd_selection *s, struct mach_operand word)
{
    struct mach_operand scalar = mach_new_temp(s->walk.mach, AMD_SGPR, 1);
    amd_emit(s, AMD_V_READFIRSTLANE_B32, AMD_LIST(scalar), AMD_LIST(word));
    return scalar;
}

struct mach_operand amd_to_scalar(struct amd_selection *s, struct mach_operand operand)
{
    if (!amd_is_vgpr(s, operand))
        return operand;

    const struct amd_copy *known = find_copy(s, operand);
    if (known)
        return known->operand;

    struct mach_operand words[MACH_MAX_WORDS];
    mach_emit_split(&s->walk, operand, words);
    for (unsigned i = 0; i < operand.words; i++)
        words[i] = read_first_lane(s, words[i]);

    struct mach_operand copy =
        operand.words == 1 ? words[0] : mach_emit_collect(&s->walk, AMD_SGPR, words, operand.words);
    remember_copy(s, operand, copy);
    return copy;
}

struct mach_operand amd_to_sgpr(struct amd_selection *s, struct mach_operand operand)
{
    if (operand.kind == MACH_CONSTANT)
        return load_constant(s, AMD_SGPR, operand);
    return amd_to_scalar(s, operand);
}

struct mach_operand amd_vgprs(struct amd_selection *s, ir_value value)
{
    const struct amd_value *held = &s->values[value];

    if (held->words && !amd_is_vgpr(s, held->whole))
        return mach_emit_collect(&s->walk, AMD_VGPR, held->words, held->whole.words);
    return amd_to_vgpr(s, held->whole);
}

struct mach_operand amd_scalar(struct amd_selection *s, ir_value value)
{
    const struct amd_value *held = &s->values[value];

    if (!held->words || amd_is_scalar(s, value))
        return amd_to_scalar(s, held->whole);

    /* Some of the words may be scalar already. */
    struct mach_operand words[MACH_MAX_WORDS];
    for (unsigned i = 0; i < held->whole.words; i++)
        words[i] = amd_to_scalar(s, held->words[i]);

    struct mach_operand copy = mach_emit_collect(&s->walk, AMD_SGPR, words, held->whole.words);
    remember_copy(s, held->whole, copy);
    return copy;
}

struct mach_operand amd_sgprs(struct amd_selection *s, ir_value value)
{
    return amd_to_sgpr(s, amd_scalar(s, value));
}

bool amd_is_scalar(const struct amd_selection *s, ir_value value)
{
    struct mach_operand whole = amd_value(s, value);
    return !amd_is_vgpr(s, whole) || find_copy(s, whole);
}

/* ---- Instructions ---- */

/* What the sources of one instruction have taken of its literal and of the constant bus. */
struct scalar_reads {
    struct mach_operand sgprs[AMD_MAX_SOURCES];
    unsigned sgpr_count;
    bool has_literal;
    uint32_t literal;
};

static bool needs_literal(const struct amd_selection *s, struct mach_operand operand,
                          enum amd_type type)
{
    if (operand.kind != MACH_CONSTANT)
        return false;

    if (type == AMD_TYPE_MASK)
        type = operand.words == 2 ? AMD_TYPE_U64 : AMD_TYPE_U32;
    return amd_inline_constant(mach_constant_bits(s->walk.mach, operand), type) == AMD_REG_LITERAL;
}

static bool take_literal(const struct amd_selection *s, struct scalar_reads *reads,
                         struct mach_operand constant, enum amd_type type)
{
    uint64_t bits = mach_constant_bits(s->walk.mach, constant);
    uint32_t literal = type == AMD_TYPE_F64 ? bits >> 32 : bits;

    if (constant.words == 2 && (type == AMD_TYPE_F64 ? (uint32_t)bits != 0 : bits > INT32_MAX))
        return false;
    if (reads->has_literal && reads->literal != literal)
        return false;

    reads->has_literal = true;
    reads->literal = literal;
    return true;
}

static struct mach_operand emit_with_result(struct amd_selection *s, enum amd_op op,
                                            const struct mach_operand *sources, unsigned count)
{
    const struct amd_op_info *info = &amd_op_infos[op];

    if (info->dst_type == AMD_TYPE_NONE) {
        amd_emit(s, op, AMD_NO_OPERANDS, sources, count);
        return mach_undefined(1);
    }

    enum amd_file file = info->flags & AMD_OP_SCALAR_DST ? AMD_SGPR : AMD_VGPR;
    unsigned words = amd_type_dwords(info->dst_type, s->program->wave_size);
    struct mach_operand defs[] = {mach_new_temp(s->walk.mach, file, words), amd_null()};
    unsigned def_count = 1;

    /* With its carry in VCC, an addition that takes one is half as long. */
    if (info->flags & AMD_OP_CARRY_OUT) {
        def_count++;
        if (info->dst_type == AMD_TYPE_U32)
            defs[1] = mach_new_temp(s->walk.mach, AMD_SGPR, amd_mask_words(s->program));
    }

    amd_emit(s, op, defs, def_count, sources, count);
    return defs[0];
}

struct mach_operand amd_salu(struct amd_selection *s, enum amd_op op,
                             const struct mach_operand *sources, unsigned count)
{
    struct mach_operand legal[AMD_MAX_SOURCES];
    struct scalar_reads reads = {0};

    for (unsigned i = 0; i < count; i++) {
        enum amd_type type = amd_op_infos[op].src_types[i];

        legal[i] = amd_to_scalar(s, sources[i]);
        if (needs_literal(s, legal[i], type) && !take_literal(s, &reads, legal[i], type))
            legal[i] = load_constant(s, AMD_SGPR, legal[i]);
    }

    return emit_with_result(s, op, legal, count);
}

static bool is_on_bus(const struct scalar_reads *reads, struct mach_operand sgpr)
{
    for (unsigned i = 0; i < reads->sgpr_count; i++) {
        if (reads->sgprs[i].kind == sgpr.kind && reads->sgprs[i].value == sgpr.value &&
            reads->sgprs[i].reg == sgpr.reg)
            return true;
    }
    return false;
}

static struct mach_operand legalise_for_valu(struct amd_selection *s, struct scalar_reads *reads,
                                             enum amd_op op, unsigned index,
                                             struct mach_operand source)
{
    enum amd_type type = amd_op_infos[op].src_types[index];
    unsigned limit = amd_op_has(op, AMD_OP_ONE_SCALAR) ? 1 : CONSTANT_BUS_VALUES;
    bool has_room = reads->sgpr_count + reads->has_literal < limit;

    if (source.kind == MACH_CONSTANT && type == AMD_TYPE_MASK)
        source = load_constant(s, AMD_SGPR, source);

    if (source.kind == MACH_CONSTANT) {
        if (!needs_literal(s, source, type))
            return source;

        /* LLVM cannot print the literal of a v_fma_mix. */
        bool may_be_literal = (has_room || reads->has_literal) && !amd_op_has(op, AMD_OP_MIX);
        if (may_be_literal && take_literal(s, reads, source, type))
            return source;
        source = load_constant(s, has_room ? AMD_SGPR : AMD_VGPR, source);
    }

    if (amd_is_vgpr(s, source) || is_on_bus(reads, source))
        return source;
    if (!has_room)
        return amd_to_vgpr(s, source);

    reads->sgprs[reads->sgpr_count++] = source;
    return source;
}

struct mach_operand amd_valu(struct amd_selection *s, enum amd_op op,
                             const struct mach_operand *sources, unsigned count)
{
    struct mach_operand legal[AMD_MAX_SOURCES];
    struct scalar_reads reads = {0};

    /* Backwards, because a lane mask comes last and cannot be moved to a VGPR. */
    for (unsigned i = count; i-- > 0;) {
        bool is_ready = amd_is_vgpr(s, sources[i]);
        legal[i] = is_ready ? sources[i] : legalise_for_valu(s, &reads, op, i, sources[i]);
    }

    return emit_with_result(s, op, legal, count);
}
