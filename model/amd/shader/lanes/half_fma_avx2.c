/* Multiply-adds with f16 sources, which are most of the work of a neural network.
 *
 * These handlers do in one pass, in the host's registers, what valu.c does in five passes through
 * memory. They give the same bits, and leave to it whatever they do not cover. */
#include "model/amd/shader/lanes/valu.h"

/* One source, with its plan in the form that the loops need. */
struct source {
    const uint32_t *row;
    __m256i shuffle;
    __m256 and_mask;
    __m256 xor_mask;
    bool is_f32;
};

ALWAYS_INLINE __m256 splat(uint32_t bits)
{
    return _mm256_castsi256_ps(_mm256_set1_epi32(bits));
}

ALWAYS_INLINE __m256i load_bits(const uint32_t *lanes)
{
    return _mm256_castps_si256(load_8(lanes));
}

/* In each 128 bits, gathers the halves that start at bit `low` into the first 64, and those at bit
 * `high` into the rest. */
ALWAYS_INLINE __m256i half_shuffle(unsigned low, unsigned high)
{
    uint64_t low_halves = 0x0d0c090805040100;
    uint64_t each_byte = 0x0101010101010101;
    uint64_t first = low_halves + low / 8 * each_byte;
    uint64_t second = low_halves + high / 8 * each_byte;

    return _mm256_broadcastsi128_si256(_mm_set_epi64x(second, first));
}

ALWAYS_INLINE const uint32_t *source_row(struct wave *wave, const struct step *step, unsigned index,
                                         uint32_t *room, unsigned count)
{
    const struct valu_source *plan = &step->valu.sources[index];
    if (!(plan->stages & STAGE_BROADCAST))
        return wave_vgpr(wave, step->valu.vgprs[index]);

    fill_row(room, scalar_read(wave, &plan->scalar), count);
    return room;
}

/* The masks of a single source apply to it once it is f32. */
ALWAYS_INLINE struct source single_source(const struct valu_source *plan, const uint32_t *row)
{
    bool is_f32 = plan->type == AMD_TYPE_F32;
    unsigned to_f32 = is_f32 ? 0 : 16;
    unsigned first_bit = 16 - plan->left_shift;

    return (struct source){
        .row = row,
        .shuffle = half_shuffle(first_bit, first_bit),
        .and_mask = splat(plan->and_mask << to_f32 | ~F32_SIGN),
        .xor_mask = splat(plan->xor_mask << to_f32),
        .is_f32 = is_f32,
    };
}

/* The selected halves of eight lanes: the first choice in the low 128 bits, the second above. */
ALWAYS_INLINE __m256i sort_halves(const struct source *source, size_t lane)
{
    __m256i shuffled = _mm256_shuffle_epi8(load_bits(source->row + lane), source->shuffle);
    return _mm256_permute4x64_epi64(shuffled, _MM_SHUFFLE(3, 1, 2, 0));
}

ALWAYS_INLINE __m256 read_single(const struct source *source, size_t lane, bool may_be_f32)
{
    __m256 value = may_be_f32 && source->is_f32
                       ? load_8(source->row + lane)
                       : _mm256_cvtph_ps(_mm256_castsi256_si128(sort_halves(source, lane)));

    return _mm256_xor_ps(_mm256_and_ps(value, source->and_mask), source->xor_mask);
}

/* As fused_for_f16 in float.c. */
ALWAYS_INLINE __m256 fused_to_odd(__m256 a, __m256 b, __m256 c)
{
    __m256 product = a * b;
    __m256 sum = product + c;
    __m256 from_c = sum - product;
    __m256 error = (product - (sum - from_c)) + (c - from_c);

    __m256 inexact = _mm256_cmp_ps(error, _mm256_setzero_ps(), _CMP_NEQ_OQ);
    __m256 rounded_away = _mm256_and_ps(_mm256_xor_ps(sum, error), inexact);
    __m256i bits = _mm256_sub_epi32(_mm256_castps_si256(sum),
                                    _mm256_srli_epi32(_mm256_castps_si256(rounded_away), 31));
    bits |= _mm256_srli_epi32(_mm256_castps_si256(inexact), 31);
    return _mm256_castsi256_ps(bits);
}

/* Rounding twice is wrong only if the first lands halfway between two f16, and the low 12 bits of
 * such an f32 are zero. */
ALWAYS_INLINE __m128i fused_halves(__m256 a, __m256 b, __m256 c)
{
    __m256 sum = _mm256_fmadd_ps(a, b, c);
    __m256i low_bits_at_top = _mm256_slli_epi32(_mm256_castps_si256(sum), 32 - 12);

    if (UNLIKELY(_mm256_movemask_epi8(_mm256_cmpeq_epi32(low_bits_at_top, _mm256_setzero_si256()))))
        sum = fused_to_odd(a, b, c);
    return _mm256_cvtps_ph(sum, _MM_FROUND_CUR_DIRECTION);
}

/* ---- The three loops ---- */

enum shape {
    HALVES, /* f16 from three f16 */
    MIXED,  /* f32 from any mixture */
    PACKED,
};

ALWAYS_INLINE __m256i compute_halves(const struct source *sources, const struct valu_result *result,
                                     const uint32_t *old, size_t lane)
{
    __m128i halves =
        fused_halves(read_single(&sources[0], lane, false), read_single(&sources[1], lane, false),
                     read_single(&sources[2], lane, false));
    __m256i placed =
        _mm256_sllv_epi32(_mm256_cvtepu16_epi32(halves), _mm256_set1_epi32(result->first_bit));

    return placed | (load_bits(old + lane) & _mm256_set1_epi32(result->kept_bits));
}

ALWAYS_INLINE __m256i compute_mixed(const struct source *sources, size_t lane)
{
    return _mm256_castps_si256(_mm256_fmadd_ps(read_single(&sources[0], lane, true),
                                               read_single(&sources[1], lane, true),
                                               read_single(&sources[2], lane, true)));
}

ALWAYS_INLINE __m256i compute_packed(const struct source *sources, size_t lane)
{
    __m256 low[VALU_SOURCES];
    __m256 high[VALU_SOURCES];

    for (unsigned i = 0; i < VALU_SOURCES; i++) {
        __m256i halves = sort_halves(&sources[i], lane) ^ _mm256_castps_si256(sources[i].xor_mask);
        low[i] = _mm256_cvtph_ps(_mm256_castsi256_si128(halves));
        high[i] = _mm256_cvtph_ps(_mm256_extracti128_si256(halves, 1));
    }

    __m128i lows = fused_halves(low[0], low[1], low[2]);
    __m128i highs = fused_halves(high[0], high[1], high[2]);
    return _mm256_set_m128i(_mm_unpackhi_epi16(lows, highs), _mm_unpacklo_epi16(lows, highs));
}

/* The negation of a packed source applies to its sorted halves. */
ALWAYS_INLINE struct source packed_source(const struct valu_source *plan, const uint32_t *row)
{
    __m256i negation = _mm256_set_m128i(_mm_set1_epi16((int16_t)(plan->xor_mask >> 16)),
                                        _mm_set1_epi16((int16_t)plan->xor_mask));

    return (struct source){
        .row = row,
        .shuffle = half_shuffle(plan->half_shifts[0], plan->half_shifts[1]),
        .xor_mask = _mm256_castsi256_ps(negation),
    };
}

ALWAYS_INLINE const struct step *run_fused(struct wave *wave, const struct step *step,
                                           enum shape shape)
{
    unsigned keeps_denormals = SQ_DENORM_ALLOW_INPUT | SQ_DENORM_ALLOW_OUTPUT;
    if (FIELD_GET(SQ_WAVE_MODE__FP_DENORM_16_64, wave->mode) != keeps_denormals)
        return valu_run_staged(wave, step);

    const struct valu_plan *plan = &step->valu;
    uint64_t exec = wave_exec(wave);
    unsigned count = lanes_to_compute(exec);
    use_float_unit(wave, plan->float_unit);

    ROWS(room, VALU_SOURCES + 1);
    struct source sources[VALU_SOURCES];
    for (unsigned i = 0; i < VALU_SOURCES; i++) {
        const uint32_t *row = source_row(wave, step, i, room + i * MAX_LANES, count);
        sources[i] = shape == PACKED ? packed_source(&plan->sources[i], row)
                                     : single_source(&plan->sources[i], row);
    }

    struct valu_result result = plan->result;
    uint32_t *dst = wave_vgpr(wave, plan->dst);
    uint32_t *to = exec == low_bits(count) ? dst : room + VALU_SOURCES * MAX_LANES;
    for (size_t lane = 0; lane < count; lane += 8) {
        __m256i values = shape == HALVES  ? compute_halves(sources, &result, dst, lane)
                         : shape == MIXED ? compute_mixed(sources, lane)
                                          : compute_packed(sources, lane);
        store_8(to + lane, _mm256_castsi256_ps(values));
    }

    if (to != dst)
        merge_row(dst, to, exec, count);
    return step + 1;
}

static const struct step *run_halves(struct wave *wave, const struct step *step)
{
    return run_fused(wave, step, HALVES);
}

static const struct step *run_mixed(struct wave *wave, const struct step *step)
{
    return run_fused(wave, step, MIXED);
}

static const struct step *run_packed(struct wave *wave, const struct step *step)
{
    return run_fused(wave, step, PACKED);
}

step_handler *half_fma_handler(const struct step *step)
{
    const struct amd_instr *instr = &step->instr;
    if (instr->clamp || instr->omod ||
        (instr->form != AMD_FORM_BASE && instr->form != AMD_FORM_VOP3))
        return NULL;

    switch (instr->op) {
    case AMD_V_FMA_F16:
    case AMD_V_FMAC_F16:
    case AMD_V_FMAMK_F16:
    case AMD_V_FMAAK_F16:
        return run_halves;
    case AMD_V_FMA_MIX_F32:
        return run_mixed;
    case AMD_V_PK_FMA_F16:
    case AMD_V_PK_FMAC_F16:
        return run_packed;
    default:
        return NULL;
    }
}
