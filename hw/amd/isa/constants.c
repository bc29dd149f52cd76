/* Inline constants, literals, and the immediates that pack several fields. */
#include "hw/amd/isa/isa.h"

const uint8_t amd_type_sizes_B[AMD_TYPE_COUNT] = {
    [AMD_TYPE_U8] = 1,    [AMD_TYPE_I8] = 1,    [AMD_TYPE_U16] = 2,   [AMD_TYPE_I16] = 2,
    [AMD_TYPE_F16] = 2,   [AMD_TYPE_U32] = 4,   [AMD_TYPE_I32] = 4,   [AMD_TYPE_F32] = 4,
    [AMD_TYPE_U16X2] = 4, [AMD_TYPE_I16X2] = 4, [AMD_TYPE_F16X2] = 4, [AMD_TYPE_U64] = 8,
    [AMD_TYPE_I64] = 8,   [AMD_TYPE_F64] = 8,   [AMD_TYPE_B96] = 12,  [AMD_TYPE_B128] = 16,
    [AMD_TYPE_B256] = 32, [AMD_TYPE_B512] = 64,
};

#define FLOAT_CONSTANT_COUNT (AMD_REG_FLOAT_INV_2PI - AMD_REG_FLOAT_HALF + 1)

/* 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1/(2 pi). */
static const uint64_t f16_constants[FLOAT_CONSTANT_COUNT] = {
    0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118,
};
static const uint64_t f32_constants[FLOAT_CONSTANT_COUNT] = {
    0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000,
    0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983,
};
static const uint64_t f64_constants[FLOAT_CONSTANT_COUNT] = {
    0x3fe0000000000000, 0xbfe0000000000000, 0x3ff0000000000000,
    0xbff0000000000000, 0x4000000000000000, 0xc000000000000000,
    0x4010000000000000, 0xc010000000000000, 0x3fc45f306dc9c882,
};

static unsigned value_bits(enum amd_type type)
{
    return type == AMD_TYPE_MASK ? 64 : MIN(amd_type_sizes_B[type] * 8U, 64);
}

/* A 16-bit integer source is given the f32 constant, of which it reads the low half. */
static const uint64_t *float_constants(enum amd_type type)
{
    if (type == AMD_TYPE_F16 || type == AMD_TYPE_F16X2)
        return f16_constants;

    return value_bits(type) == 64 ? f64_constants : f32_constants;
}

enum amd_reg amd_inline_constant(uint64_t bits, enum amd_type type)
{
    unsigned width = value_bits(type);
    int64_t integer = sign_extend(bits, width);

    if (integer >= 0 && integer <= AMD_REG_INT_64 - AMD_REG_INT_0)
        return AMD_REG_INT_0 + integer;
    if (integer < 0 && integer >= AMD_REG_INT_64 - AMD_REG_INT_MINUS_16)
        return AMD_REG_INT_64 - integer;

    const uint64_t *constants = float_constants(type);
    for (unsigned i = 0; i < FLOAT_CONSTANT_COUNT; i++) {
        if (constants[i] == (bits & low_bits(width)))
            return AMD_REG_FLOAT_HALF + i;
    }

    return AMD_REG_LITERAL;
}

uint64_t amd_inline_constant_bits(enum amd_reg reg, enum amd_type type)
{
    uint64_t bits;

    if (reg <= AMD_REG_INT_64)
        bits = reg - AMD_REG_INT_0;
    else if (reg <= AMD_REG_INT_MINUS_16)
        bits = -(uint64_t)(reg - AMD_REG_INT_64);
    else
        bits = float_constants(type)[reg - AMD_REG_FLOAT_HALF];

    return bits & low_bits(value_bits(type));
}

uint64_t amd_literal_bits(uint32_t literal, enum amd_type type)
{
    if (type == AMD_TYPE_F64)
        return (uint64_t)literal << 32;
    if (type == AMD_TYPE_I64)
        return (uint64_t)sign_extend(literal, 32);

    return literal & low_bits(value_bits(type));
}

/* vmcnt is in two pieces, because it grew after the other fields were placed. */
enum {
    VMCNT_LOW_BITS = 4,
    EXPCNT_SHIFT = 4,
    LGKMCNT_SHIFT = 8,
    VMCNT_HIGH_SHIFT = 14,
};

uint16_t amd_waitcnt_pack(struct amd_waitcnt counts)
{
    unsigned vmcnt = MIN(counts.vmcnt, AMD_MAX_VMCNT);

    return (vmcnt & low_bits(VMCNT_LOW_BITS)) | (vmcnt >> VMCNT_LOW_BITS) << VMCNT_HIGH_SHIFT |
           MIN(counts.expcnt, AMD_MAX_EXPCNT) << EXPCNT_SHIFT |
           MIN(counts.lgkmcnt, AMD_MAX_LGKMCNT) << LGKMCNT_SHIFT;
}

struct amd_waitcnt amd_waitcnt_unpack(uint16_t immediate)
{
    unsigned vmcnt_high = immediate >> VMCNT_HIGH_SHIFT;

    return (struct amd_waitcnt){
        .vmcnt = (immediate & low_bits(VMCNT_LOW_BITS)) | vmcnt_high << VMCNT_LOW_BITS,
        .expcnt = (immediate >> EXPCNT_SHIFT) & AMD_MAX_EXPCNT,
        .lgkmcnt = (immediate >> LGKMCNT_SHIFT) & AMD_MAX_LGKMCNT,
    };
}

enum {
    HWREG_FIRST_BIT_SHIFT = 6,
    HWREG_BIT_COUNT_SHIFT = 11,
};

uint16_t amd_hwreg_pack(struct amd_hwreg field)
{
    return field.id | field.first_bit << HWREG_FIRST_BIT_SHIFT |
           (field.bit_count - 1) << HWREG_BIT_COUNT_SHIFT;
}

struct amd_hwreg amd_hwreg_unpack(uint16_t immediate)
{
    return (struct amd_hwreg){
        .id = immediate & low_bits(HWREG_FIRST_BIT_SHIFT),
        .first_bit = (immediate & low_bits(HWREG_BIT_COUNT_SHIFT)) >> HWREG_FIRST_BIT_SHIFT,
        .bit_count = (immediate >> HWREG_BIT_COUNT_SHIFT) + 1,
    };
}
