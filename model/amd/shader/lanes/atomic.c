/* Atomics, in LDS and in memory. */
#include "model/shader/atomic.h"

#include "model/amd/shader/lanes/transfer.h"

static const uint8_t operations[] = {
    [AMD_ATOMIC_SWAP] = ATOMIC_SWAP,
    [AMD_ATOMIC_CMPSWAP] = ATOMIC_SWAP_IF_EQUAL_TO_SECOND,
    [AMD_ATOMIC_CMPST] = ATOMIC_STORE_SECOND_IF_EQUAL,
    [AMD_ATOMIC_ADD] = ATOMIC_ADD,
    [AMD_ATOMIC_SUB] = ATOMIC_SUB,
    [AMD_ATOMIC_RSUB] = ATOMIC_SUB_FROM,
    [AMD_ATOMIC_CSUB] = ATOMIC_SUB_CLAMPED,
    [AMD_ATOMIC_MIN] = ATOMIC_MIN,
    [AMD_ATOMIC_MAX] = ATOMIC_MAX,
    [AMD_ATOMIC_AND] = ATOMIC_AND,
    [AMD_ATOMIC_OR] = ATOMIC_OR,
    [AMD_ATOMIC_XOR] = ATOMIC_XOR,
    [AMD_ATOMIC_MSKOR] = ATOMIC_CLEAR_AND_SET,
    [AMD_ATOMIC_INC] = ATOMIC_INC,
    [AMD_ATOMIC_DEC] = ATOMIC_DEC,
};

struct atomic_update atomic_update_of(const struct transfer *transfer, unsigned size_B)
{
    struct wave *wave = transfer->wave;
    const struct amd_op_info *info = step_info(transfer->step);
    struct atomic_update update = {
        .operation = operations[info->atomic],
        .size_B = size_B,
        .is_signed = amd_type_is_signed(info->memory_type),
        .is_float = amd_type_is_float(info->memory_type),
        .flushes = !(FIELD_GET(SQ_WAVE_MODE__FP_DENORM_32, wave->mode) & SQ_DENORM_ALLOW_INPUT),
    };

    if (update.is_float)
        use_float_unit(wave, update.size_B == 8 ? FLOAT_UNIT_64 : FLOAT_UNIT_NEAREST);
    return update;
}

void update_atomically(struct transfer *transfer, const struct piece *piece, uint32_t *old_values)
{
    struct wave *wave = transfer->wave;
    const struct amd_op_info *info = step_info(transfer->step);
    struct atomic_update update = atomic_update_of(transfer, piece->at.size_B);

    unsigned second_reg = piece->data_reg;
    if (info->atomic == AMD_ATOMIC_CMPSWAP)
        second_reg += piece->at.size_B / 4;
    else if (info->atomic == AMD_ATOMIC_CMPST || info->atomic == AMD_ATOMIC_MSKOR)
        second_reg = transfer->step->instr.src[AMD_SRC_DATA1];
    const uint32_t *data = wave_vgpr(wave, piece->data_reg);
    const uint32_t *second_data = wave_vgpr(wave, second_reg);

    for (uint64_t lanes = piece->at.lanes; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);

        if (piece->at.size_B == 8) {
            update.data = lane_64(data, lane);
            update.second_data = lane_64(second_data, lane);
            set_lane_64(old_values, lane, atomic_apply(&update, piece->at.hosts[lane]));
        } else {
            update.data = data[lane];
            update.second_data = second_data[lane];
            old_values[lane] = atomic_apply(&update, piece->at.hosts[lane]);
        }
    }
}
