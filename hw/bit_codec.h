/* Moves fields between a value and machine words, in whichever direction a codec runs. This lets an
 * instruction set state each layout once, for both its encoder and its decoder. */
#ifndef HW_BIT_CODEC_H
#define HW_BIT_CODEC_H

#include "util/macros.h"

struct codec {
    bool encoding;
    uint64_t bits[2];
    uint64_t known[2]; /* the bits that some field has claimed; the others are reserved */
    const char *error; /* the first one */
};

static inline void refuse(struct codec *codec, const char *reason)
{
    if (!codec->error)
        codec->error = reason;
}

/* Writes `value` to bits `high` to `low`, or reads them. Returns the field's value. No field
 * crosses from bit 63 to bit 64. */
static inline uint32_t field(struct codec *codec, unsigned high, unsigned low, uint32_t value)
{
    uint64_t mask = (UINT64_C(2) << (high - low)) - 1;

    codec->known[low / 64] |= mask << (low % 64);
    if (!codec->encoding)
        return (codec->bits[low / 64] >> (low % 64)) & mask;

    if (value > mask)
        refuse(codec, "a value does not fit its field");

    codec->bits[low / 64] |= (value & mask) << (low % 64);
    return value;
}

#define FIELD(codec, high, low, member) ((member) = field(codec, high, low, member))
#define FLAG(codec, bit, member) FIELD(codec, bit, bit, member)

static inline void signed_field(struct codec *codec, unsigned high, unsigned low, int32_t *value)
{
    unsigned width = high - low + 1;
    uint32_t bits = (uint32_t)*value & low_bits(width);

    if (codec->encoding && sign_extend(bits, width) != *value)
        refuse(codec, "a value does not fit its field");

    *value = (int32_t)sign_extend(field(codec, high, low, bits), width);
}

#endif
