/* Moves one field between an instruction and its machine words, in whichever direction a codec
 * runs. This lets codec.c state each layout once, for both the encoder and the decoder. */
#ifndef HW_AMD_ISA_FIELDS_H
#define HW_AMD_ISA_FIELDS_H

#include "hw/amd/isa/isa.h"

/* While encoding, stands for an operand that the instruction lacks; its field stays zero. */
#define ABSENT UINT16_MAX

struct codec {
    bool encoding;
    uint64_t bits;     /* the first two dwords */
    uint64_t known;    /* the bits that some field has claimed; the others are reserved */
    const char *error; /* the first one */
};

static inline void refuse(struct codec *codec, const char *reason)
{
    if (!codec->error)
        codec->error = reason;
}

/* Writes `value` to bits `high` to `low`, or reads them. Returns the field's value. */
static inline uint32_t field(struct codec *codec, unsigned high, unsigned low, uint32_t value)
{
    uint64_t mask = low_bits(high - low + 1);

    codec->known |= mask << low;
    if (!codec->encoding)
        return (codec->bits >> low) & mask;

    if (value > mask)
        refuse(codec, "a value does not fit its field");

    codec->bits |= (value & mask) << low;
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

/* One source's bit of a modifier whose bits lie apart. */
static inline void source_flag(struct codec *codec, unsigned bit, uint8_t *mask, unsigned source)
{
    *mask |= field(codec, bit, bit, (*mask >> source) & 1) << source;
}

/* A field in the 9-bit numbering, or in the part of it that fewer bits reach. */
static inline void operand(struct codec *codec, unsigned high, unsigned low, uint16_t *reg)
{
    unsigned value = *reg == ABSENT ? 0 : *reg;

    if (codec->encoding && value > low_bits(high - low + 1))
        refuse(codec, "an operand must be scalar in this encoding");

    *reg = field(codec, high, low, value);
}

static inline void vgpr(struct codec *codec, unsigned high, unsigned low, uint16_t *reg)
{
    unsigned value = *reg == ABSENT ? AMD_REG_VGPR0 : *reg;

    if (codec->encoding && !amd_reg_is_vgpr(value))
        refuse(codec, "an operand must be a VGPR in this encoding");

    *reg = AMD_REG_VGPR0 + field(codec, high, low, value - AMD_REG_VGPR0);
}

/* A group of SGPRs, whose number is stored divided by its `alignment`. */
static inline void sgpr_group(struct codec *codec, unsigned high, unsigned low, uint16_t *reg,
                              unsigned alignment)
{
    unsigned value = *reg == ABSENT ? 0 : *reg;

    if (codec->encoding && (!amd_reg_is_scalar(value) || value % alignment))
        refuse(codec, "a base or descriptor must be in aligned SGPRs");

    *reg = field(codec, high, low, value / alignment) * alignment;
}

/* An operand that has no field, because the encoding allows only `only`. */
static inline void implied(struct codec *codec, uint16_t *reg, enum amd_reg only)
{
    if (codec->encoding && *reg != ABSENT && *reg != only) {
        refuse(codec, only == AMD_REG_LITERAL ? "this opcode's constant must be a literal"
                                              : "a lane mask must be VCC in this form");
    }

    *reg = only;
}

#endif
