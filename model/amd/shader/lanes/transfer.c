#include "model/amd/shader/lanes/transfer.h"

#include <inttypes.h>

/* ---- Loads ---- */

/* Extends a byte or a word, and for d16 puts it into one half of the old value. */
static void extend(const struct step *step, uint32_t *row, const uint32_t *old, unsigned count)
{
    if (amd_type_is_signed(step_info(step)->memory_type)) {
        unsigned unused = 32 - step->memory.size_B * 8;
        FOR_LANES (lane, count)
            row[lane] = (int32_t)(row[lane] << unused) >> unused;
    }

    if (step_has(step, AMD_OP_D16_HIGH)) {
        FOR_LANES (lane, count)
            row[lane] = (old[lane] & 0xffff) | row[lane] << 16;
    } else if (step_has(step, AMD_OP_D16)) {
        FOR_LANES (lane, count)
            row[lane] = (old[lane] & 0xffff0000) | (row[lane] & 0xffff);
    }
}

static void write_result(const struct transfer *transfer, const struct piece *piece,
                         const uint32_t *rows)
{
    uint32_t *dst = wave_vgpr(transfer->wave, piece->dst_reg);

    for (unsigned i = 0; i < divide_round_up(piece->at.size_B, 4); i++)
        merge_row(dst + i * MAX_LANES, rows + i * MAX_LANES, transfer->exec, transfer->count);
}

static void load(const struct transfer *transfer, struct piece *piece)
{
    struct wave *wave = transfer->wave;
    const struct step *step = transfer->step;
    uint32_t *dst = wave_vgpr(wave, piece->dst_reg);
    uint64_t all = low_bits(transfer->count);

    /* A load that skips the caches may be an atomic one, which is free to race with a store. */
    if (UNLIKELY(wave->group->before_barrier.count) && !step->instr.memory.glc)
        waits_check_load(wave, step->queue == QUEUE_LDS ? QUEUE_LDS : QUEUE_STORES, piece->at.hosts,
                         piece->at.lanes, piece->at.size_B);

    point_idle_lanes_at_zero(&piece->at, transfer->count);
    if (transfer->exec == all && piece->at.size_B >= 4) {
        gather(dst, &piece->at, transfer->count);
        return;
    }

    ROWS(rows, MAX_ACCESS_B / 4);
    gather(rows, &piece->at, transfer->count);
    if (piece->at.size_B < 4)
        extend(step, rows, dst, transfer->count);
    write_result(transfer, piece, rows);
}

/* ---- Stores ---- */

static void store(struct transfer *transfer, const struct piece *piece)
{
    const uint32_t *rows = wave_vgpr(transfer->wave, piece->data_reg);
    unsigned shift = step_has(transfer->step, AMD_OP_D16_HIGH) ? 16 : 0;

    scatter(&piece->at, rows, shift, transfer->count);

    if (piece->at.lanes) {
        transfer->stored = piece->at.hosts[lowest_bit(piece->at.lanes)];
        transfer->stored_B = piece->at.size_B * (piece->at.contiguous ? transfer->count : 1);
    }
}

void transfer_piece(struct transfer *transfer, struct piece *piece)
{
    if (step_has(transfer->step, AMD_OP_LOAD)) {
        load(transfer, piece);
    } else if (step_has(transfer->step, AMD_OP_STORE)) {
        store(transfer, piece);
    } else {
        ROWS(old_values, 2) = {0};
        update_atomically(transfer, piece, old_values);
        if (transfer->step->dst_dwords)
            write_result(transfer, piece, old_values);
    }
}

/* ---- GPU addresses ---- */

enum access transfer_access(const struct transfer *transfer)
{
    const struct wave *wave = transfer->wave;
    const struct amd_memory *flags = &transfer->step->instr.memory;

    if (step_has(transfer->step, AMD_OP_ATOMIC))
        return ACCESS_ATOMIC;
    if (step_has(transfer->step, AMD_OP_STORE))
        return ACCESS_WRITE;

    bool coherent = (flags->glc || wave->invalidated_gl0) && (flags->dlc || wave->invalidated_gl1);
    return coherent ? ACCESS_READ_COHERENT : ACCESS_READ_VECTOR;
}

/* The lanes whose bytes lie in two mappings go through a copy. An atomic, being aligned, has none.
 */
static void transfer_split(struct transfer *transfer, enum access access, const uint64_t *addresses,
                           struct piece *piece)
{
    struct workgroup *group = transfer->wave->group;
    bool is_load = step_has(transfer->step, AMD_OP_LOAD);
    uint8_t copies[MAX_LANES][MAX_ACCESS_B];
    uint64_t split = 0;

    for (uint64_t lanes = piece->at.lanes; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);
        if (piece->at.hosts[lane])
            continue;

        split |= UINT64_C(1) << lane;
        piece->at.hosts[lane] = copies[lane];
        if (is_load && !memory_read(group->worker.port, access, addresses[lane], copies[lane],
                                    piece->at.size_B, &group->worker.fault))
            wave_abort(transfer->wave);
    }

    transfer_piece(transfer, piece);
    transfer->stored = NULL;

    while (split && !is_load) {
        unsigned lane = take_lowest_bit(&split);
        if (!memory_write(group->worker.port, access, addresses[lane], copies[lane],
                          piece->at.size_B, &group->worker.fault))
            wave_abort(transfer->wave);
    }
}

static void check_alignment(struct wave *wave, const uint64_t *addresses, uint64_t lanes,
                            unsigned size_B)
{
    while (lanes) {
        unsigned lane = take_lowest_bit(&lanes);
        if (addresses[lane] % size_B)
            wave_fault(wave, "unaligned-atomic", "lane %u updates %u bytes at 0x%" PRIx64, lane,
                       size_B, addresses[lane]);
    }
}

void transfer_addresses(struct transfer *transfer, const uint64_t *addresses, uint64_t lanes,
                        unsigned first_dword, unsigned size_B, bool is_scratch)
{
    const struct amd_instr *instr = &transfer->step->instr;
    enum access access = is_scratch ? ACCESS_SCRATCH : transfer_access(transfer);

    struct piece piece;
    piece.data_reg = instr->src[AMD_SRC_DATA] + first_dword;
    piece.dst_reg = instr->dst + first_dword;
    piece.at.size_B = size_B;
    piece.at.lanes = lanes;
    piece.at.contiguous = false;

    if (step_has(transfer->step, AMD_OP_ATOMIC))
        check_alignment(transfer->wave, addresses, lanes, size_B);

    enum memory_result result =
        translate(&transfer->wave->group->worker, access, addresses, transfer->count, &piece.at);
    if (result == MEMORY_FAULT)
        wave_abort(transfer->wave);

    if (result == MEMORY_SPLIT)
        transfer_split(transfer, access, addresses, &piece);
    else
        transfer_piece(transfer, &piece);

    /* No other wave reads scratch, and a store with glc may be an atomic one. */
    if (is_scratch || instr->memory.glc)
        transfer->stored = NULL;
}
