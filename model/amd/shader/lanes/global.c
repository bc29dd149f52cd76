/* GLOBAL, FLAT and SCRATCH: accesses without a descriptor. The model has no apertures, so a flat
 * address is always a global one. */
#include "model/amd/shader/lanes/transfer.h"

static const struct step *run_global(struct wave *wave, const struct step *step)
{
    struct transfer transfer = transfer_begin(wave, step);
    const uint32_t *row = wave_vgpr(wave, step->instr.src[AMD_SRC_ADDRESS]);
    uint64_t base = scalar_read(wave, &step->memory.base) + step->instr.memory.offset;
    uint64_t addresses[MAX_LANES];

    if (step->instr.src[AMD_SRC_BASE] == AMD_REG_NULL) {
        FOR_LANES (lane, transfer.count)
            addresses[lane] = base + lane_64(row, lane);
    } else {
        FOR_LANES (lane, transfer.count)
            addresses[lane] = base + row[lane];
    }

    transfer_addresses(&transfer, addresses, transfer.exec, 0, step->memory.size_B, false);
    return transfer_end(&transfer);
}

/* Only the shader knows where its scratch is, so the poison has to wait for its first access. */
static void prepare_scratch(struct wave *wave)
{
    struct workgroup *group = wave->group;

    if (wave->flat_scratch_halves != 3)
        wave_fault(wave, "scratch-unset", "the shader has not set both halves of FLAT_SCRATCH");
    if (!wave->checks || wave->scratch_poisoned)
        return;

    uint8_t poison[1024];
    fill_with_poison(poison, sizeof(poison));
    for (uint32_t done_B = 0; done_B < group->scratch_size_B; done_B += sizeof(poison)) {
        if (!memory_write(group->worker.port, ACCESS_SCRATCH, wave->flat_scratch + done_B, poison,
                          MIN(sizeof(poison), group->scratch_size_B - done_B),
                          &group->worker.fault))
            wave_abort(wave);
    }
    wave->scratch_poisoned = true;
}

static void check_scratch_offsets(const struct transfer *transfer, const uint32_t *offsets)
{
    struct wave *wave = transfer->wave;
    unsigned size_B = transfer->step->memory.size_B;
    uint32_t lane_B = wave->group->scratch_size_B / wave->size;

    for (uint64_t lanes = transfer->exec; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);

        if ((uint64_t)offsets[lane] + size_B > lane_B)
            wave_fault(wave, "scratch-limit",
                       "lane %u takes %u bytes at scratch offset %u, and each lane has %u bytes",
                       lane, size_B, offsets[lane], lane_B);
        if (offsets[lane] % 4 + MIN(size_B, 4) > 4)
            wave_fault(wave, "unaligned-scratch",
                       "lane %u takes %u bytes at scratch offset %u, across two of its dwords",
                       lane, size_B, offsets[lane]);
    }
}

/* Scratch interleaves the lanes dword by dword. */
static const struct step *run_scratch(struct wave *wave, const struct step *step)
{
    struct transfer transfer = transfer_begin(wave, step);
    unsigned address_reg = step->instr.src[AMD_SRC_ADDRESS];
    const uint32_t *row = wave_vgpr(wave, address_reg);
    uint32_t used = amd_reg_is_vgpr(address_reg) ? UINT32_MAX : 0;
    uint32_t base = scalar_read(wave, &step->memory.base) + step->instr.memory.offset;
    unsigned size_B = step->memory.size_B;

    ROWS(offsets, 1);
    FOR_LANES (lane, transfer.count)
        offsets[lane] = base + (row[lane] & used);

    prepare_scratch(wave);
    if (wave->checks)
        check_scratch_offsets(&transfer, offsets);

    for (unsigned dword = 0; dword * 4 < size_B; dword++) {
        uint64_t addresses[MAX_LANES];
        FOR_LANES (lane, transfer.count) {
            uint64_t element = (uint64_t)(offsets[lane] / 4 + dword) * wave->size + lane;
            addresses[lane] = wave->flat_scratch + element * 4 + offsets[lane] % 4;
        }

        transfer_addresses(&transfer, addresses, transfer.exec, dword, MIN(size_B, 4), true);
    }
    return transfer_end(&transfer);
}

void global_prepare(struct step *step)
{
    if (step->memory.size_B)
        step->run = step_info(step)->encoding == AMD_ENC_SCRATCH ? run_scratch : run_global;
}
