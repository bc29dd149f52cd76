/* Elements are read in two steps: their dwords are gathered into rows, and each channel is decoded
 * from the row that has its field. */
#include "hw/texel_codec.h"
#include "util/half.h"
#include "util/vectorised.h"

#include <math.h>
#include <pthread.h>

enum {
    FLOAT_FRACTION_BITS = 23,
    FLOAT_BIAS = 127,
};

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

static inline float at_least(float value, float least)
{
    return MAX(value, least);
}

/* `code` is the field's bits, and `number` the same with their sign. */
#define DECODE(expression)                                            \
    for (size_t i = 0; i < count; i++) {                              \
        uint32_t at_top = words[i] << (32 - shift - bits);            \
        MAYBE_UNUSED int32_t code = (int32_t)(at_top >> (32 - bits)); \
        MAYBE_UNUSED int32_t number = (int32_t)at_top >> (32 - bits); \
        row[i] = (expression);                                        \
    }                                                                 \
    break

VECTORISED static void decode_field(enum texel_type type, unsigned bits, unsigned shift,
                                    const uint32_t *restrict words, unsigned count,
                                    uint32_t *restrict row)
{
    float largest = (float)low_bits(bits - (type == TEXEL_SNORM));
    unsigned to_half = TEXEL_UNSIGNED_HALF_BITS - MIN(bits, TEXEL_UNSIGNED_HALF_BITS);

    switch (type == TEXEL_FLOAT && bits > 16 ? TEXEL_UINT : type) {
    case TEXEL_UNORM:
        DECODE(float_to_bits((float)code / largest));
    case TEXEL_SNORM:
        DECODE(float_to_bits(at_least((float)number / largest, -1)));
    case TEXEL_USCALED:
        DECODE(float_to_bits((float)code));
    case TEXEL_SSCALED:
        DECODE(float_to_bits((float)number));
    case TEXEL_UINT:
        DECODE(code);
    case TEXEL_SINT:
        DECODE(number);
    case TEXEL_SRGB:
        pthread_once(&srgb_once, fill_srgb_table);
        DECODE(float_to_bits(linear_from_srgb[(uint8_t)code]));
    default:
        DECODE(float_to_bits(half_to_float(code << to_half)));
    }
}

void texel_decode_field(enum texel_type type, unsigned bits, unsigned shift, const uint32_t *words,
                        unsigned count, uint32_t *row)
{
    decode_field(type, bits, shift, words, count, row);
}

static void decode_with_shared_exponent(unsigned shift, const uint32_t *restrict words,
                                        unsigned count, uint32_t *restrict row)
{
    const unsigned rebias = FLOAT_BIAS - TEXEL_SHARED_EXPONENT_BIAS - TEXEL_SHARED_MANTISSA_BITS;

    texel_decode_field(TEXEL_USCALED, TEXEL_SHARED_MANTISSA_BITS, shift, words, count, row);
    for (size_t i = 0; i < count; i++) {
        uint32_t exponent = (words[i] >> TEXEL_SHARED_EXPONENT_SHIFT) + rebias;
        float scale = float_from_bits(exponent << FLOAT_FRACTION_BITS);
        row[i] = float_to_bits(float_from_bits(row[i]) * scale);
    }
}

/* `places` says where each field begins, in bits from the start of `words`' first row. */
static void decode_channels(struct texel_format format, const uint8_t places[4],
                            const struct texel_rows *words, unsigned count, struct texel_rows *rows)
{
    uint32_t one = texel_is_integer(format) ? 1 : float_to_bits(1);

#pragma GCC unroll 4
    for (unsigned channel = 0; channel < 4; channel++) {
        enum texel_source field = texel_channel_source(format, channel);
        uint32_t *row = rows->channels[channel];

        if (field > TEXEL_FROM_W) {
            for (size_t i = 0; i < TEXEL_ROW_LANES; i++)
                row[i] = field == TEXEL_FROM_1 ? one : 0;
        } else if (format.layout == TEXEL_9_9_9_E5) {
            decode_with_shared_exponent(places[field], words->channels[0], count, row);
        } else {
            texel_decode_field(texel_field_type(format, field), texel_channel_bits(format, channel),
                               places[field] % 32, words->channels[places[field] / 32], count, row);
        }
    }
}

void texel_decode_fields(struct texel_format format, const struct texel_rows *fields,
                         unsigned count, struct texel_rows *rows)
{
    decode_channels(format, (const uint8_t[]){0, 32, 64, 96}, fields, count, rows);
}

ALWAYS_INLINE void gather_element(unsigned size_B, const uint8_t *element, size_t lane,
                                  struct texel_rows *words)
{
    uint32_t parts[4] = {0};

    memcpy(parts, element, size_B);
    for (unsigned word = 0; word * sizeof(uint32_t) < size_B; word++)
        words->channels[word][lane] = parts[word];
}

ALWAYS_INLINE void gather_words(unsigned size_B, const uint8_t *const *elements, uint64_t lanes,
                                unsigned count, struct texel_rows *words)
{
    if (lanes == low_bits(count)) {
        for (size_t lane = 0; lane < count; lane++)
            gather_element(size_B, elements[lane], lane, words);
        return;
    }

    memset(words, 0, divide_round_up(size_B, sizeof(uint32_t)) * sizeof(words->channels[0]));
    while (lanes) {
        unsigned lane = take_lowest_bit(&lanes);
        gather_element(size_B, elements[lane], lane, words);
    }
}

#define GATHER_CASE(size_B)                                   \
    case size_B:                                              \
        gather_words(size_B, elements, lanes, count, &words); \
        break;

void texel_unpack_rows(struct texel_format format, const uint8_t *const *elements, uint64_t lanes,
                       unsigned count, struct texel_rows *rows)
{
    struct texel_rows words;

    switch (texel_size_B(format)) {
        TEXEL_SIZES(GATHER_CASE)
    }
    decode_channels(format, texel_layouts[format.layout].shifts, &words, count, rows);
}

union texel_value texel_unpack(struct texel_format format, const void *element)
{
    struct texel_rows rows;

    texel_unpack_rows(format, &(const uint8_t *){element}, 1, 1, &rows);
    return texel_of_lane(&rows, 0);
}
