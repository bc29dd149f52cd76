#include "model/amd/shader/lanes/texels.h"

#include "util/half.h"

struct texture_port texel_port(const struct transfer *transfer)
{
    struct worker *worker = &transfer->wave->group->worker;

    use_float_unit(transfer->wave, FLOAT_UNIT_NEAREST);
    return (struct texture_port){worker->port, transfer_access(transfer), &worker->fault};
}

static uint32_t widen(enum texel_type type, uint16_t half)
{
    if (type == TEXEL_UINT)
        return half;
    return type == TEXEL_SINT ? (uint32_t)(int16_t)half : float_to_bits(half_to_float(half));
}

static uint16_t narrow(enum texel_type type, uint32_t bits)
{
    if (type == TEXEL_UINT)
        return MIN(bits, UINT16_MAX);
    if (type == TEXEL_SINT)
        return (uint16_t)CLAMP((int32_t)bits, INT16_MIN, INT16_MAX);
    return half_from_double(float_from_bits(bits));
}

void read_texels(const struct transfer *transfer, struct texel_registers registers,
                 union texel_value *values)
{
    uint64_t channels = registers.channels;
    memset(values, 0, transfer->count * sizeof(values[0]));

    for (unsigned i = 0; channels; i++) {
        unsigned channel = take_lowest_bit(&channels);
        const uint32_t *row = wave_vgpr(transfer->wave, transfer->step->instr.src[AMD_SRC_DATA] +
                                                            (i >> registers.are_halves));

        for (unsigned lane = 0; lane < transfer->count; lane++)
            values[lane].u[channel] =
                registers.are_halves ? widen(registers.type, row[lane] >> i % 2 * 16) : row[lane];
    }
}

void write_texels(const struct transfer *transfer, struct texel_registers registers,
                  const union texel_value *values)
{
    uint64_t channels = registers.channels;

    for (unsigned i = 0; channels; i++) {
        unsigned channel = take_lowest_bit(&channels);
        uint32_t *row =
            wave_vgpr(transfer->wave, transfer->step->instr.dst + (i >> registers.are_halves));

        for (uint64_t lanes = transfer->exec; lanes;) {
            unsigned lane = take_lowest_bit(&lanes);

            if (registers.are_halves)
                ((half_bits *)row)[2 * lane + i % 2] =
                    narrow(registers.type, values[lane].u[channel]);
            else
                row[lane] = values[lane].u[channel];
        }
    }
}
