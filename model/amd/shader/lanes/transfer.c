#include "model/amd/shader/lanes/transfer.h"

#include "model/amd/shader/lanes/host.h"

#include <inttypes.h>

/* ---- Loads ---- */

static uint32_t load_16(const uint8_t *host)
{
    uint16_t value;
    memcpy(&value, host, sizeof(value));
    return value;
}

static void gather_dword(uint32_t *row, uint8_t *const *hosts, unsigned offset_B, unsigned count)
{
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < count; lane++)
        memcpy(&row[lane], hosts[lane] + offset_B, 4);
}

static void gather(uint32_t *rows, const struct piece *piece, unsigned count)
{
    uint8_t *const *hosts = piece->hosts;

    switch (piece->size_B) {
    case 1:
        for (unsigned lane = 0; lane < count; lane++)
            rows[lane] = *hosts[lane];
        break;
    case 2:
        for (unsigned lane = 0; lane < count; lane++)
            rows[lane] = load_16(hosts[lane]);
        break;
    case 4:
        if (piece->contiguous)
            memcpy(rows, hosts[0], count * sizeof(rows[0]));
        else
            gather_dword(rows, hosts, 0, count);
        break;
    case 8:
        gather_2(rows, hosts, count);
        break;
    case 12:
        gather_2(rows, hosts, count);
        gather_dword(rows + 2 * MAX_LANES, hosts, 8, count);
        break;
    default:
        gather_4(rows, hosts, count);
        break;
    }
}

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

    for (unsigned i = 0; i < divide_round_up(piece->size_B, 4); i++)
        merge_row(dst + i * MAX_LANES, rows + i * MAX_LANES, transfer->exec, transfer->count);
}

static void load(const struct transfer *transfer, struct piece *piece)
{
    static const uint8_t zeros[MAX_ACCESS_B];
    struct wave *wave = transfer->wave;
    const struct step *step = transfer->step;
    uint32_t *dst = wave_vgpr(wave, piece->dst_reg);
    uint64_t all = low_bits(transfer->count);

    /* A load that skips the caches may be an atomic one, which is free to race with a store. */
    if (UNLIKELY(wave->group->before_barrier.count) && !step->instr.memory.glc)
        waits_check_load(wave, step->queue == QUEUE_LDS ? QUEUE_LDS : QUEUE_STORES, piece->hosts,
                         piece->lanes, piece->size_B);

    for (uint64_t idle = all & ~piece->lanes; idle;)
        piece->hosts[take_lowest_bit(&idle)] = (uint8_t *)zeros;

    if (transfer->exec == all && piece->size_B >= 4) {
        gather(dst, piece, transfer->count);
        return;
    }

    ROWS(rows, MAX_ACCESS_B / 4);
    gather(rows, piece, transfer->count);
    if (piece->size_B < 4)
        extend(step, rows, dst, transfer->count);
    write_result(transfer, piece, rows);
}

/* ---- Stores ---- */

/* Inlined for each size. Where lanes write the same bytes, the highest wins. */
ALWAYS_INLINE void scatter(const struct piece *piece, const uint32_t *rows, unsigned shift,
                           unsigned size_B)
{
    for (uint64_t lanes = piece->lanes; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);

        /* 64 bits go in one store, since another thread may be loading them. */
        uint64_t first = size_B > 4 ? lane_64(rows, lane) : rows[lane] >> shift;
        memcpy(piece->hosts[lane], &first, MIN(size_B, sizeof(first)));
        for (unsigned i = 2; i < size_B / 4; i++)
            memcpy(piece->hosts[lane] + i * 4, &rows[i * MAX_LANES + lane], 4);
    }
}

static void store(struct transfer *transfer, const struct piece *piece)
{
    const uint32_t *rows = wave_vgpr(transfer->wave, piece->data_reg);
    unsigned shift = step_has(transfer->step, AMD_OP_D16_HIGH) ? 16 : 0;

    if (piece->size_B == 1)
        scatter(piece, rows, shift, 1);
    else if (piece->size_B == 2)
        scatter(piece, rows, shift, 2);
    else if (piece->size_B == 4 && piece->contiguous)
        memcpy(piece->hosts[0], rows, transfer->count * sizeof(rows[0]));
    else if (piece->size_B == 4)
        scatter(piece, rows, 0, 4);
    else if (piece->size_B == 8)
        scatter(piece, rows, 0, 8);
    else if (piece->size_B == 12)
        scatter(piece, rows, 0, 12);
    else
        scatter(piece, rows, 0, 16);

    if (piece->lanes) {
        transfer->stored = piece->hosts[lowest_bit(piece->lanes)];
        transfer->stored_B = piece->size_B * (piece->contiguous ? transfer->count : 1);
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

static enum access access_of(const struct transfer *transfer)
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

static bool has_stride(const uint64_t *addresses, uint64_t stride_B, unsigned count)
{
    uint64_t differences = 0;

    if (addresses[count - 1] - addresses[0] != stride_B * (count - 1))
        return false;

    for (unsigned lane = 1; lane < count; lane++)
        differences |= (addresses[lane] - addresses[lane - 1]) ^ stride_B;
    return differences == 0;
}

/* One translation serves a wave whose lanes take consecutive bytes, or all the same ones. */
static enum memory_result translate(const struct transfer *transfer, enum access access,
                                    const uint64_t *addresses, struct piece *piece)
{
    struct workgroup *group = transfer->wave->group;
    unsigned count = transfer->count;
    uint64_t stride_B = addresses[1] == addresses[0] ? 0 : piece->size_B;

    if (piece->lanes == low_bits(count) && has_stride(addresses, stride_B, count)) {
        uint8_t *host;
        enum memory_result result =
            memory_range(group->port, access, addresses[0], stride_B * (count - 1) + piece->size_B,
                         &host, &group->fault);

        if (result == MEMORY_OK) {
            for (unsigned lane = 0; lane < count; lane++)
                piece->hosts[lane] = host + lane * stride_B;
            piece->contiguous = stride_B != 0;
        }
        if (result != MEMORY_SPLIT)
            return result;
    }

    return memory_lanes(group->port, access, addresses, piece->lanes, piece->size_B, piece->hosts,
                        &group->fault);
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

    for (uint64_t lanes = piece->lanes; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);
        if (piece->hosts[lane])
            continue;

        split |= UINT64_C(1) << lane;
        piece->hosts[lane] = copies[lane];
        if (is_load && !memory_read(group->port, access, addresses[lane], copies[lane],
                                    piece->size_B, &group->fault))
            wave_abort(transfer->wave);
    }

    transfer_piece(transfer, piece);
    transfer->stored = NULL;

    while (split && !is_load) {
        unsigned lane = take_lowest_bit(&split);
        if (!memory_write(group->port, access, addresses[lane], copies[lane], piece->size_B,
                          &group->fault))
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
    enum access access = is_scratch ? ACCESS_SCRATCH : access_of(transfer);

    struct piece piece;
    piece.data_reg = instr->src[AMD_SRC_DATA] + first_dword;
    piece.dst_reg = instr->dst + first_dword;
    piece.size_B = size_B;
    piece.lanes = lanes;
    piece.contiguous = false;

    if (step_has(transfer->step, AMD_OP_ATOMIC))
        check_alignment(transfer->wave, addresses, lanes, size_B);

    enum memory_result result = translate(transfer, access, addresses, &piece);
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
