/* The kinds of operand field that the layouts in codec.c are made of. */
#ifndef HW_AMD_ISA_FIELDS_H
#define HW_AMD_ISA_FIELDS_H

#include "hw/amd/isa/isa.h"
#include "hw/bit_codec.h"

/* While encoding, stands for an operand that the instruction lacks; its field stays zero. */
#define ABSENT UINT16_MAX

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

/* One field names both the data and the destination. */
static inline void buffer_data(struct codec *codec, struct amd_instr *instr)
{
    uint16_t *data = &instr->src[AMD_SRC_DATA];

    if (codec->encoding && *data != ABSENT && instr->dst != ABSENT && *data != instr->dst)
        refuse(codec, "an atomic returns its result in its data registers");
    if (*data == ABSENT)
        *data = instr->dst;

    vgpr(codec, 47, 40, data);
    instr->dst = *data;
}

#endif
