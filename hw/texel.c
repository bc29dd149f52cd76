/* Elements are read in three steps, each a loop over all of them: the fields are taken apart,
 * converted, and swizzled. They are written in the reverse order. No step depends on the host's
 * rounding mode for more than the last bit of a float, since a shader may have changed it. */
#include "hw/texel.h"

#include "util/half.h"

#include <math.h>
#include <pthread.h>

typedef float float4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t int4 __attribute__((vector_size(16), aligned(4), may_alias));

enum {
    HALF_BITS = 15, /* Without the sign */
    HALF_INFINITY = 0x7c00,
    SHARED_MANTISSA_BITS = 9,
    SHARED_EXPONENT_SHIFT = 27,
    SHARED_EXPONENT_BIAS = 15,
};

#define LARGEST_SHARED_VALUE 65408.0f

#define LAYOUT_INFO(name, size_B, x, y, z, w)                  \
    [TEXEL_##name] = {#name,                                   \
                      size_B,                                  \
                      1 + ((y) > 0) + ((z) > 0) + ((w) > 0),   \
                      {x, y, z, w},                            \
                      {TEXEL_##name == TEXEL_S8_Z24 ? (y) : 0, \
                       TEXEL_##name == TEXEL_S8_Z24 ? 0 : (x), (x) + (y), (x) + (y) + (z)}},

const struct texel_layout_info texel_layouts[TEXEL_LAYOUT_COUNT] = {[TEXEL_NONE] = {.name = "NONE"},
                                                                    TEXEL_LAYOUTS(LAYOUT_INFO)};

bool texel_formats_equal(struct texel_format a, struct texel_format b)
{
    for (unsigned channel = 0; channel < 4; channel++) {
        if (texel_channel_source(a, channel) != texel_channel_source(b, channel))
            return false;
    }
    return a.layout == b.layout && a.type == b.type;
}

struct texel_format texel_raw_format(unsigned size_B)
{
    static const uint8_t layouts[TEXEL_MAX_ELEMENT_B + 1] = {
        [1] = TEXEL_8,     [2] = TEXEL_16,        [4] = TEXEL_32,
        [8] = TEXEL_32_32, [12] = TEXEL_32_32_32, [16] = TEXEL_32_32_32_32,
    };
    return texel_format_of(layouts[size_B], TEXEL_UINT);
}

struct texel_format texel_swizzled(struct texel_format format, const uint8_t swizzle[4])
{
    struct texel_format result = format;

    for (unsigned channel = 0; channel < 4; channel++) {
        unsigned source = swizzle[channel];
        result.swizzle[channel] =
            source <= TEXEL_FROM_W ? texel_channel_source(format, source) : source;
    }
    return result;
}

/* sRGB */

static float linear_from_srgb[UINT8_MAX + 1];
static pthread_once_t srgb_once = PTHREAD_ONCE_INIT;

static void fill_srgb_table(void)
{
    for (unsigned code = 0; code < UINT8_MAX; code++) {
        double value = code / (double)UINT8_MAX;
        linear_from_srgb[code] =
            (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    linear_from_srgb[UINT8_MAX] = 1;
}

/* NaN becomes 0. */
static inline float clamp_number(float value, float low, float high)
{
    if (value >= low)
        return value < high ? value : high;
    return value < low ? low : 0;
}

float srgb_from_linear(float value)
{
    value = clamp_number(value, 0, 1);
    return value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

/* Reading */

/* Inlined for each layout, so that its row of the table becomes constants. */
__attribute__((always_inline)) static inline void read_fields(enum texel_layout layout,
                                                              const uint8_t *const *elements,
                                                              unsigned count,
                                                              union texel_value *values)
{
    const struct texel_layout_info *info = &texel_layouts[layout];

    for (unsigned i = 0; i < count && layout < TEXEL_BC1; i++) {
        uint64_t words[2] = {0};
        memcpy(words, elements[i], info->size_B);

#pragma GCC unroll 4
        for (unsigned field = 0; field < 4; field++) {
            unsigned shift = info->shifts[field];
            values[i].u[field] = words[shift / 64] >> shift % 64 & low_bits(info->bits[field]);
        }

        if (layout == TEXEL_9_9_9_E5)
            values[i].u[3] = words[0] >> SHARED_EXPONENT_SHIFT;
    }
}

static void extend_signs(const struct texel_layout_info *info, union texel_value *values,
                         unsigned count)
{
    int4 signs = {0};
    for (unsigned field = 0; field < info->field_count; field++)
        signs[field] = (int32_t)(info->bits[field] < 32 ? 1U << (info->bits[field] - 1) : 0);

    for (unsigned i = 0; i < count; i++)
        *(int4 *)values[i].i = (*(int4 *)values[i].i ^ signs) - signs;
}

/* For the normalised and scaled types, whose fields are all narrower than 32 bits */
static void convert_to_floats(struct texel_format format, union texel_value *values, unsigned count)
{
    const struct texel_layout_info *info = &texel_layouts[format.layout];
    float4 divisors = {1, 1, 1, 1};

    if (format.type == TEXEL_UNORM || format.type == TEXEL_SNORM) {
        for (unsigned field = 0; field < info->field_count; field++)
            divisors[field] = (float)low_bits(info->bits[field] - (format.type == TEXEL_SNORM));
    }

    for (unsigned i = 0; i < count; i++)
        *(float4 *)values[i].f = __builtin_convertvector(*(int4 *)values[i].i, float4) / divisors;

    for (unsigned i = 0; i < count && format.type == TEXEL_SNORM; i++) {
        for (unsigned field = 0; field < 4; field++)
            values[i].f[field] = MAX(values[i].f[field], -1);
    }
}

static void convert_srgb(union texel_value *values, unsigned count)
{
    pthread_once(&srgb_once, fill_srgb_table);

    for (unsigned i = 0; i < count; i++) {
        const uint32_t *codes = values[i].u;
        *(float4 *)values[i].f = (float4){linear_from_srgb[codes[0]], linear_from_srgb[codes[1]],
                                          linear_from_srgb[codes[2]], (float)codes[3] / UINT8_MAX};
    }
}

/* The floats of 10 and 11 bits are halves with no sign and a shorter mantissa. */
static void convert_small_floats(const struct texel_layout_info *info, union texel_value *values,
                                 unsigned count)
{
    for (unsigned field = 0; field < info->field_count; field++) {
        unsigned shift = HALF_BITS - MIN(info->bits[field], HALF_BITS);

        for (unsigned i = 0; i < count; i++)
            values[i].f[field] = half_to_float(values[i].u[field] << shift);
    }
}

static void convert_shared_exponents(union texel_value *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        float scale = ldexpf(1, values[i].i[3] - SHARED_EXPONENT_BIAS - SHARED_MANTISSA_BITS);
        *(float4 *)values[i].f = __builtin_convertvector(*(int4 *)values[i].i, float4) * scale;
    }
}

void texel_convert_fields(struct texel_format format, union texel_value *values, unsigned count)
{
    const struct texel_layout_info *info = &texel_layouts[format.layout];

    if (texel_has_depth_and_stencil(format)) {
        for (unsigned i = 0; i < count && format.type == TEXEL_UNORM; i++)
            values[i].f[0] = (float)values[i].u[0] / (float)low_bits(info->bits[0]);
        return;
    }

    if (format.type == TEXEL_SNORM || format.type == TEXEL_SSCALED || format.type == TEXEL_SINT)
        extend_signs(info, values, count);

    if (format.type < TEXEL_UINT)
        convert_to_floats(format, values, count);
    else if (format.type == TEXEL_SRGB)
        convert_srgb(values, count);
    else if (format.layout == TEXEL_9_9_9_E5)
        convert_shared_exponents(values, count);
    else if (!texel_is_integer(format) && info->bits[0] < 32)
        convert_small_floats(info, values, count);
}

void texel_apply_swizzle(struct texel_format format, union texel_value *values, unsigned count)
{
    int32_t one = texel_is_integer(format) ? 1 : (int32_t)float_to_bits(1);
    int4 kept = {0};
    int4 constants = {0};
    unsigned fields[4];
    bool moves = false;

    for (unsigned channel = 0; channel < 4; channel++) {
        enum texel_source source = texel_channel_source(format, channel);

        fields[channel] = source <= TEXEL_FROM_W ? source : channel;
        kept[channel] = source <= TEXEL_FROM_W ? -1 : 0;
        constants[channel] = source == TEXEL_FROM_1 ? one : 0;
        moves |= fields[channel] != channel;
    }

    for (unsigned i = 0; i < count; i++) {
        const int32_t *from = values[i].i;
        int4 moved = *(const int4 *)from;

        if (moves)
            moved = (int4){from[fields[0]], from[fields[1]], from[fields[2]], from[fields[3]]};
        *(int4 *)values[i].i = (moved & kept) | constants;
    }
}

#define READ_CASE(name, ...)                                \
    case TEXEL_##name:                                      \
        read_fields(TEXEL_##name, elements, count, values); \
        break;

void texel_unpack(struct texel_format format, const uint8_t *const *elements, unsigned count,
                  union texel_value *values)
{
    switch (format.layout) {
        TEXEL_LAYOUTS(READ_CASE)
    }

    texel_convert_fields(format, values, count);
    texel_apply_swizzle(format, values, count);
}

/* Writing */

enum {
    PACK_BATCH = 64
};

static uint32_t pack_unsigned_float(float value, unsigned bits)
{
    unsigned shift = HALF_BITS - bits;
    uint32_t infinity = HALF_INFINITY >> shift;

    if (isnan(value))
        return low_bits(bits);
    if (value <= 0)
        return 0;
    if (isinf(value))
        return infinity;

    uint32_t rounded = (half_from_double_toward_zero(value) + (1U << (shift - 1))) >> shift;
    return MIN(rounded, infinity - 1);
}

static inline uint32_t round_number(double value)
{
    return (uint32_t)(int64_t)(value < 0 ? value - 0.5 : value + 0.5);
}

/* One field of each value. The bits above its width are left for the caller to drop. */
static void encode_field(enum texel_type type, unsigned bits, const union texel_value *values,
                         unsigned channel, unsigned count, uint32_t *codes)
{
    int64_t largest = (int64_t)low_bits(bits);
    int64_t half = largest / 2;

#define ENCODE(expression)                           \
    for (unsigned i = 0; i < count; i++) {           \
        const union texel_value *value = &values[i]; \
        codes[i] = (expression);                     \
    }                                                \
    break

    switch (type) {
    case TEXEL_UNORM:
        ENCODE(round_number(clamp_number(value->f[channel], 0, 1) * (double)largest));
    case TEXEL_SNORM:
        ENCODE(round_number(clamp_number(value->f[channel], -1, 1) * (double)half));
    case TEXEL_USCALED:
        ENCODE(round_number(clamp_number(value->f[channel], 0, (float)largest)));
    case TEXEL_SSCALED:
        ENCODE(round_number(clamp_number(value->f[channel], (float)(-half - 1), (float)half)));
    case TEXEL_UINT:
        ENCODE(MIN(value->u[channel], largest));
    case TEXEL_SINT:
        ENCODE(CLAMP(value->i[channel], -half - 1, half));
    case TEXEL_FLOAT:
        ENCODE(bits == 32 ? value->u[channel] : half_from_double(value->f[channel]));
    case TEXEL_UFLOAT:
        ENCODE(pack_unsigned_float(value->f[channel], bits));
    default:
        ENCODE(round_number(srgb_from_linear(value->f[channel]) * (double)largest));
    }
#undef ENCODE
}

static void pack_shared_exponent(struct texel_format format, const union texel_value *value,
                                 uint8_t *element)
{
    float fields[3] = {0};
    for (unsigned channel = 0; channel < 4; channel++) {
        if (format.swizzle[channel] < ARRAY_LENGTH(fields))
            fields[format.swizzle[channel]] =
                clamp_number(value->f[channel], 0, LARGEST_SHARED_VALUE);
    }

    float largest = fmaxf(fields[0], fmaxf(fields[1], fields[2]));
    int exponent =
        largest > 0 ? MAX(ilogbf(largest) + 1, -SHARED_EXPONENT_BIAS) : -SHARED_EXPONENT_BIAS;
    if (round_number(ldexp(largest, SHARED_MANTISSA_BITS - exponent)) >> SHARED_MANTISSA_BITS)
        exponent++;

    uint32_t word = (uint32_t)(exponent + SHARED_EXPONENT_BIAS) << SHARED_EXPONENT_SHIFT;
    for (unsigned field = 0; field < ARRAY_LENGTH(fields); field++)
        word |= round_number(ldexp(fields[field], SHARED_MANTISSA_BITS - exponent))
                << field * SHARED_MANTISSA_BITS;
    memcpy(element, &word, sizeof(word));
}

static enum texel_type field_type(struct texel_format format, unsigned field)
{
    if (format.type == TEXEL_SRGB && field == TEXEL_FROM_W)
        return TEXEL_UNORM;
    if (texel_has_depth_and_stencil(format) && field == TEXEL_FROM_Y)
        return TEXEL_UINT;
    return format.type;
}

/* Inlined for the common sizes. */
__attribute__((always_inline)) static inline void
merge_elements(unsigned size_B, uint64_t (*words)[2], const uint64_t written[2], unsigned count,
               uint8_t *const *elements)
{
    for (unsigned i = 0; i < count; i++) {
        uint64_t merged[2] = {0};

        memcpy(merged, elements[i], size_B);
        merged[0] = (merged[0] & ~written[0]) | words[i][0];
        merged[1] = (merged[1] & ~written[1]) | words[i][1];
        memcpy(elements[i], merged, size_B);
    }
}

static void pack_batch(struct texel_format format, const union texel_value *values, unsigned count,
                       unsigned channels, uint8_t *const *elements)
{
    const struct texel_layout_info *info = &texel_layouts[format.layout];
    uint64_t words[PACK_BATCH][2];
    uint64_t written[2] = {0};
    unsigned fields_done = 0;

    memset(words, 0, count * sizeof(words[0]));
    for (unsigned channel = 0; channel < 4; channel++) {
        unsigned field = texel_channel_source(format, channel);
        if (!(channels >> channel & 1) || field > TEXEL_FROM_W || fields_done >> field & 1)
            continue;

        uint32_t codes[PACK_BATCH];
        uint64_t mask = low_bits(info->bits[field]);
        unsigned shift = info->shifts[field];

        encode_field(field_type(format, field), info->bits[field], values, channel, count, codes);
        for (unsigned i = 0; i < count; i++)
            words[i][shift / 64] |= (codes[i] & mask) << shift % 64;

        written[shift / 64] |= mask << shift % 64;
        fields_done |= 1U << field;
    }

    if (info->size_B == 4)
        merge_elements(4, words, written, count, elements);
    else if (info->size_B == 16)
        merge_elements(16, words, written, count, elements);
    else
        merge_elements(info->size_B, words, written, count, elements);
}

void texel_pack(struct texel_format format, const union texel_value *values, unsigned count,
                unsigned channels, uint8_t *const *elements)
{
    if (format.layout == TEXEL_9_9_9_E5) {
        for (unsigned i = 0; i < count && channels; i++)
            pack_shared_exponent(format, &values[i], elements[i]);
        return;
    }

    for (unsigned first = 0; first < count; first += PACK_BATCH)
        pack_batch(format, values + first, MIN(count - first, PACK_BATCH), channels,
                   elements + first);
}
