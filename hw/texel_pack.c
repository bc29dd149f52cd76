/* Elements are written in two steps: each channel is encoded into the row of the dword that has its
 * field, and those rows are merged into the elements. */
#include "hw/texel_codec.h"
#include "util/half.h"
#include "util/vectorised.h"

#include <math.h>
#include <pthread.h>

enum {
    HALF_INFINITY = 0x7c00,

    /* So many that no more than one code begins in any. */
    SRGB_BUCKETS = 4096,
};

#define LARGEST_SHARED_VALUE 65408.0f

/* NaN becomes 0. */
static inline float clamp_number(float value, float low, float high)
{
    float number = isnan(value) ? 0 : value;
    number = MAX(number, low);
    return MIN(number, high);
}

/* Likewise, and quicker. */
static inline float clamp_positive(float value, float high)
{
    float number = MAX(value, 0);
    return MIN(number, high);
}

static inline uint32_t round_positive(double value)
{
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and lround is a call. */
    return (int32_t)(value + 0.5);
}

static inline uint32_t round_number(double value)
{
    return (int32_t)(value + copysign(0.5, value));
}

/* ---- sRGB ---- */

static uint8_t srgb_of_bucket[SRGB_BUCKETS + 1]; /* The code of each one's least value */
static float srgb_ends[UINT8_MAX + 1];           /* The least value above each code */
static pthread_once_t srgb_once = PTHREAD_ONCE_INIT;

uint8_t srgb_from_linear(float value)
{
    value = clamp_positive(value, 1);
    value = value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
    return round_positive(value * (double)UINT8_MAX);
}

/* Positive floats are in the order of their bits. */
static float find_srgb_end(unsigned code)
{
    uint32_t low = 0;
    uint32_t high = float_to_bits(INFINITY);

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (srgb_from_linear(float_from_bits(middle)) > code)
            high = middle;
        else
            low = middle + 1;
    }
    return float_from_bits(low);
}

static void fill_srgb_tables(void)
{
    for (unsigned code = 0; code <= UINT8_MAX; code++)
        srgb_ends[code] = find_srgb_end(code);
    for (unsigned bucket = 0; bucket <= SRGB_BUCKETS; bucket++)
        srgb_of_bucket[bucket] = srgb_from_linear((float)bucket / SRGB_BUCKETS);
}

/* What srgb_from_linear gives, for a value from 0 to 1. */
static inline uint32_t look_up_srgb(float value)
{
    unsigned code = srgb_of_bucket[(int32_t)(value * SRGB_BUCKETS)];
    return code + (value >= srgb_ends[code]);
}

/* ---- Fields ---- */

static uint32_t pack_unsigned_float(float value, unsigned bits)
{
    unsigned shift = TEXEL_UNSIGNED_HALF_BITS - bits;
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

/* `value` is the lane as a float. The bits of the result above the field's width are dropped. */
#define ENCODE(expression)                                     \
    for (size_t i = 0; i < count; i++) {                       \
        MAYBE_UNUSED float value = float_from_bits(row[i]);    \
        words[i] |= ((uint32_t)(expression)&largest) << shift; \
    }                                                          \
    break

/* Adds one field to `words`, `shift` bits up. */
VECTORISED static void encode_field(enum texel_type type, unsigned bits, unsigned shift,
                                    const uint32_t *restrict row, unsigned count,
                                    uint32_t *restrict words)
{
    uint32_t largest = low_bits(bits);
    int32_t half = (int32_t)(largest / 2);

    switch (type == TEXEL_FLOAT && bits > 16 ? TEXEL_UINT : type) {
    case TEXEL_UNORM:
        ENCODE(round_positive(clamp_positive(value, 1) * (double)largest));
    case TEXEL_SNORM:
        ENCODE(round_number(clamp_number(value, -1, 1) * (double)half));
    case TEXEL_USCALED:
        ENCODE(round_positive(clamp_positive(value, (float)largest)));
    case TEXEL_SSCALED:
        ENCODE(round_number(clamp_number(value, (float)(-half - 1), (float)half)));
    case TEXEL_UINT:
        ENCODE(MIN(row[i], largest));
    case TEXEL_SINT:
        ENCODE(CLAMP((int32_t)row[i], -half - 1, half));
    case TEXEL_FLOAT:
        ENCODE(half_from_double(value));
    case TEXEL_UFLOAT:
        ENCODE(pack_unsigned_float(value, bits));
    default:
        pthread_once(&srgb_once, fill_srgb_tables);
        ENCODE(look_up_srgb(clamp_positive(value, 1)));
    }
}

static void pack_shared_exponent(struct texel_format format, union texel_value value,
                                 uint8_t *element)
{
    const int bias = TEXEL_SHARED_EXPONENT_BIAS;
    const int bits = TEXEL_SHARED_MANTISSA_BITS;

    float fields[3] = {0};
    for (unsigned channel = 0; channel < 4; channel++) {
        if (format.swizzle[channel] < ARRAY_LENGTH(fields))
            fields[format.swizzle[channel]] =
                clamp_positive(value.f[channel], LARGEST_SHARED_VALUE);
    }

    float largest = fmaxf(fields[0], fmaxf(fields[1], fields[2]));
    int exponent = largest > 0 ? MAX(ilogbf(largest) + 1, -bias) : -bias;
    if (round_positive(ldexp(largest, bits - exponent)) >> bits)
        exponent++;

    uint32_t word = (uint32_t)(exponent + bias) << TEXEL_SHARED_EXPONENT_SHIFT;
    for (unsigned field = 0; field < ARRAY_LENGTH(fields); field++)
        word |= round_positive(ldexp(fields[field], bits - exponent)) << field * bits;
    memcpy(element, &word, sizeof(word));
}

/* ---- Elements ---- */

struct encoded {
    struct texel_rows words;
    uint32_t written[4]; /* The bits of each dword that fields were encoded into */
};

static void encode_channels(struct texel_format format, const struct texel_rows *rows,
                            unsigned count, unsigned channels, struct encoded *encoded)
{
    const struct texel_layout_info *info = &texel_layouts[format.layout];

    memset(encoded->written, 0, sizeof(encoded->written));
    for (unsigned word = 0; word * sizeof(uint32_t) < info->size_B; word++)
        memset(encoded->words.channels[word], 0, sizeof(encoded->words.channels[word]));

#pragma GCC unroll 4
    for (unsigned channel = 0; channel < 4; channel++) {
        enum texel_source field = texel_channel_source(format, channel);
        if (!(channels >> channel & 1) || field > TEXEL_FROM_W)
            continue;

        /* The first channel that takes a field gives it its value. */
        unsigned word = info->shifts[field] / 32;
        unsigned shift = info->shifts[field] % 32;
        if (encoded->written[word] >> shift & 1)
            continue;

        encode_field(texel_field_type(format, field), info->bits[field], shift,
                     rows->channels[channel], count, encoded->words.channels[word]);
        encoded->written[word] |= low_bits(info->bits[field]) << shift;
    }
}

ALWAYS_INLINE void merge_words(unsigned size_B, const struct encoded *encoded, uint64_t lanes,
                               uint8_t *const *elements)
{
    uint32_t kept[4] = {0};
    bool keeps = false;
    for (unsigned word = 0; word * sizeof(uint32_t) < size_B; word++) {
        kept[word] = ~encoded->written[word] & low_bits(8 * (size_B - word * sizeof(uint32_t)));
        keeps |= kept[word] != 0;
    }

    while (lanes) {
        unsigned lane = take_lowest_bit(&lanes);
        uint32_t element[4] = {0};

        if (keeps)
            memcpy(element, elements[lane], size_B);
        for (unsigned word = 0; word * sizeof(uint32_t) < size_B; word++)
            element[word] = (element[word] & kept[word]) | encoded->words.channels[word][lane];
        memcpy(elements[lane], element, size_B);
    }
}

#define MERGE_CASE(size_B)                              \
    case size_B:                                        \
        merge_words(size_B, &encoded, lanes, elements); \
        break;

void texel_pack_rows(struct texel_format format, const struct texel_rows *rows, uint64_t lanes,
                     unsigned channels, uint8_t *const *elements)
{
    if (format.layout == TEXEL_9_9_9_E5) {
        while (lanes && channels) {
            unsigned lane = take_lowest_bit(&lanes);
            pack_shared_exponent(format, texel_of_lane(rows, lane), elements[lane]);
        }
        return;
    }

    struct encoded encoded;
    encode_channels(format, rows, lane_span(lanes), channels, &encoded);
    switch (texel_size_B(format)) {
        TEXEL_SIZES(MERGE_CASE)
    }
}

void texel_pack(struct texel_format format, union texel_value value, unsigned channels,
                void *element)
{
    struct texel_rows rows;

    texel_set_lane(&rows, 0, value);
    texel_pack_rows(format, &rows, 1, channels, &(uint8_t *){element});
}
