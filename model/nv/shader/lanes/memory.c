/* Constants, and global, shared and local memory. Every access must be aligned to its size. */
#include "model/nv/shader/lanes/kernels.h"
#include "model/shader/access.h"

#include <inttypes.h>

enum {
    /* Shared and local addresses have 24 bits. */
    WINDOW_MASK = 0xffffff,
    CONSTANT_OFFSET_BITS = 16,
};

ALWAYS_INLINE unsigned access_size_B(const struct sass_step *step)
{
    return nv_type_sizes_B[step->instr.modifiers.type];
}

ALWAYS_INLINE void extend_result(const struct sass_step *step, uint32_t *row)
{
    unsigned bits = access_size_B(step) * 8;

    if (bits < 32 && nv_type_is_signed(step->instr.modifiers.type)) {
        FOR_LANES (i, MAX_LANES)
            row[i] = part(row[i], 0, bits, true);
    }
}

static _Noreturn void report_misaligned(struct warp *warp, unsigned lane, uint64_t address)
{
    warp_fault(warp, "misaligned-address", "thread %u takes %u bytes at 0x%" PRIx64, lane,
               access_size_B(warp->step), address);
}

/* ---- Constants ---- */

/* What an access at an address takes of the dword there. */
static uint32_t accessed_bits(uint32_t dword, uint64_t address, unsigned size_B)
{
    return dword >> address % 4 * 8 & low_bits(MIN(size_B, 4) * 8);
}

static void read_constant(struct warp *warp, const struct sass_step *step, unsigned lane,
                          uint32_t offset_B, uint32_t *values)
{
    struct nv_operand constant = step->instr.src[0];
    unsigned size_B = access_size_B(step);
    if (offset_B & (size_B - 1))
        report_misaligned(warp, lane, offset_B);

    for (unsigned word = 0; word < step->dst_dwords; word++) {
        uint32_t at = offset_B + word * 4;
        uint32_t value = constant.file == NV_FILE_BINDLESS
                             ? warp_read_bindless(warp, constant.reg, at)
                             : warp_read_constant(warp, constant.reg, at);
        values[word] = accessed_bits(value, at, size_B);
    }
}

/* For an LDC without a register. */
static const struct sass_step *run_load_fixed_constant(struct warp *warp,
                                                       const struct sass_step *step, uint32_t lanes)
{
    uint32_t *result = warp_row(warp, ROW_RESULT);
    uint32_t values[MAX_OPERAND_DWORDS];

    read_constant(warp, step, lowest_bit(lanes), step->instr.src[0].value, values);
    for (unsigned word = 0; word < step->dst_dwords; word++)
        fill_row(result + word * MAX_LANES, values[word], MAX_LANES);

    extend_result(step, result);
    return sass_write_results(warp, step, lanes);
}

static const struct sass_step *run_load_constant(struct warp *warp, const struct sass_step *step,
                                                 uint32_t lanes)
{
    const uint32_t *offsets = warp_row(warp, step->sources[1]);
    uint32_t *result = warp_row(warp, ROW_RESULT);

    /* Beside a register, the instruction's offset has a sign. */
    uint32_t base = sign_extend(step->instr.src[0].value, CONSTANT_OFFSET_BITS);

    /* Threads mostly agree, so each offset is read once for all that have it. */
    for (uint32_t rest = lanes; rest;) {
        uint32_t offset = offsets[lowest_bit(rest)];
        uint32_t values[MAX_OPERAND_DWORDS];
        read_constant(warp, step, lowest_bit(rest), base + offset, values);

        ROWS(same, 1);
        FOR_LANES (i, MAX_LANES)
            same[i] = all_ones_if(offsets[i] == offset);
        for (unsigned word = 0; word < step->dst_dwords; word++) {
            uint32_t *row = result + word * MAX_LANES;
            FOR_LANES (i, MAX_LANES)
                row[i] = choose(same[i], values[word], row[i]);
        }
        rest &= ~pack_mask(same, MAX_LANES);
    }

    extend_result(step, result);
    return sass_write_results(warp, step, lanes);
}

/* ---- Finding each thread's bytes ---- */

enum access sass_read_access(const struct warp *warp, const struct nv_modifiers *modifiers)
{
    bool skips_l1 = modifiers->order >= NV_ORDER_STRONG && modifiers->scope >= NV_SCOPE_GPU;
    return skips_l1 || warp->invalidated_l1 ? ACCESS_READ_COHERENT : ACCESS_READ_VECTOR;
}

static enum access global_access(const struct warp *warp, const struct sass_step *step)
{
    if (step->instr.op == NV_STG)
        return ACCESS_WRITE;
    return step->instr.op == NV_LDG ? sass_read_access(warp, &step->instr.modifiers)
                                    : ACCESS_ATOMIC;
}

/* Being aligned, no access lies in two mappings. */
static void locate_global(struct warp *warp, const struct sass_step *step, struct places *places)
{
    const struct nv_instr *instr = &step->instr;
    const uint32_t *rows = warp_row(warp, step->sources[NV_SRC_ADDRESS]);
    uint64_t used = instr->modifiers.flags & NV_WIDE ? UINT64_MAX : UINT32_MAX;
    uint64_t base = (int64_t)instr->offset;
    if (!(instr->modifiers.flags & NV_DESCRIPTOR))
        base += lane_64(warp_row(warp, step->sources[NV_SRC_BASE]), 0);

    uint64_t addresses[MAX_LANES];
    ROWS(misaligned, 1);
    FOR_LANES (i, MAX_LANES) {
        addresses[i] = base + (U64(rows) & used);
        misaligned[i] = all_ones_if((uint32_t)addresses[i] & (places->size_B - 1));
    }

    uint64_t wrong = pack_mask(misaligned, MAX_LANES) & places->lanes;
    if (wrong)
        report_misaligned(warp, lowest_bit(wrong), addresses[lowest_bit(wrong)]);
    if (translate(&warp->block->worker, global_access(warp, step), addresses, MAX_LANES, places) !=
        MEMORY_OK)
        warp_abort(warp);
}

/* Without checks, a thread that is out of range loads zero and stores nothing. */
static void handle_out_of_range(struct warp *warp, struct places *places, const uint32_t *offsets,
                                uint64_t wrong, uint32_t window_B)
{
    bool is_shared = nv_op_has(warp->step->instr.op, NV_OP_SHARED);
    places->lanes &= ~wrong;

    while (wrong) {
        unsigned lane = take_lowest_bit(&wrong);
        if (offsets[lane] % places->size_B)
            report_misaligned(warp, lane, offsets[lane]);
        if (warp->block->worker.checks)
            warp_fault(
                warp, is_shared ? "shared-limit" : "local-limit",
                "thread %u takes %u bytes at %s address %u, and the shader declares %u bytes", lane,
                places->size_B, is_shared ? "shared" : "local", offsets[lane], window_B);
    }
}

/* Shared memory, or local memory, in which each thread's window follows the last one's. */
static void locate_in_window(struct warp *warp, const struct sass_step *step, struct places *places)
{
    const struct nv_instr *instr = &step->instr;
    const struct sass_dispatch *dispatch = warp->block->dispatch;
    bool is_shared = nv_op_has(instr->op, NV_OP_SHARED);
    uintptr_t memory = (uintptr_t)(is_shared ? warp->block->shared : warp->local_memory);
    uint32_t window_B = is_shared ? dispatch->shared_size_B : dispatch->local_size_B;
    uint32_t stride_B = is_shared ? 0 : window_B;

    const uint32_t *row = warp_row(warp, step->sources[NV_SRC_ADDRESS]);
    uint32_t base = instr->offset + *warp_row(warp, step->sources[NV_SRC_BASE]);
    unsigned shift = instr->modifiers.shift;
    uint32_t size_B = places->size_B;

    ROWS(offsets, 1);
    ROWS(wrong, 1);
    FOR_LANES (i, MAX_LANES) {
        offsets[i] = (base + (row[i] << shift)) & WINDOW_MASK;
        wrong[i] =
            all_ones_if(offsets[i] & (size_B - 1)) | all_ones_if(offsets[i] + size_B > window_B);
        places->hosts[i] = (uint8_t *)(memory + ((uint32_t)i * stride_B + offsets[i]));
    }

    uint64_t wrong_lanes = pack_mask(wrong, MAX_LANES) & places->lanes;
    if (wrong_lanes)
        handle_out_of_range(warp, places, offsets, wrong_lanes, window_B);
}

ALWAYS_INLINE void locate(struct warp *warp, const struct sass_step *step, uint32_t lanes,
                          struct places *places)
{
    places->size_B = access_size_B(step);
    places->lanes = lanes;
    places->contiguous = false;

    bool is_global = nv_op_has(step->instr.op, NV_OP_GLOBAL);
    if (is_global && nv_op_has(step->instr.op, NV_OP_STORE))
        places->lanes &= ~warp->helpers;

    if (is_global)
        locate_global(warp, step, places);
    else
        locate_in_window(warp, step, places);
}

/* ---- Loads, stores and atomics ---- */

static const struct sass_step *run_load(struct warp *warp, const struct sass_step *step,
                                        uint32_t lanes)
{
    uint32_t loading = lanes;
    if (step->instr.src[NV_SRC_P0].file != NV_FILE_NONE && step->sources[NV_SRC_P0] != ROW_TRUE) {
        sass_stage_sources(warp, step);
        loading &= pack_mask(warp_row(warp, step->sources[NV_SRC_P0]), MAX_LANES);
    }

    if (warp->helpers && warp->block->stage->helpers_skip_loads &&
        nv_op_has(step->instr.op, NV_OP_GLOBAL))
        loading &= ~warp->helpers;

    struct places places;
    locate(warp, step, loading, &places);
    point_idle_lanes_at_zero(&places, MAX_LANES);

    bool is_direct = lanes == warp->live && step->dsts[NV_DST_P0] == ROW_RESULT_P0;
    uint32_t *rows = warp_row(warp, is_direct ? step->dsts[NV_DST] : ROW_RESULT);
    gather(rows, &places, MAX_LANES);
    extend_result(step, rows);
    if (is_direct)
        return step + 1;

    fill_row(warp_row(warp, ROW_RESULT_P0), 0, MAX_LANES);
    return sass_write_results(warp, step, lanes);
}

static const struct sass_step *run_store(struct warp *warp, const struct sass_step *step,
                                         uint32_t lanes)
{
    struct places places;

    locate(warp, step, lanes, &places);
    scatter(&places, warp_row(warp, step->sources[NV_SRC_DATA]), 0, MAX_LANES);
    return step + 1;
}

static enum atomic_operation atomic_operation(const struct nv_instr *instr)
{
    static const uint8_t operations[] = {
        [NV_ATOMIC_ADD] = ATOMIC_ADD, [NV_ATOMIC_MIN] = ATOMIC_MIN, [NV_ATOMIC_MAX] = ATOMIC_MAX,
        [NV_ATOMIC_INC] = ATOMIC_INC, [NV_ATOMIC_DEC] = ATOMIC_DEC, [NV_ATOMIC_AND] = ATOMIC_AND,
        [NV_ATOMIC_OR] = ATOMIC_OR,   [NV_ATOMIC_XOR] = ATOMIC_XOR, [NV_ATOMIC_EXCH] = ATOMIC_SWAP,
    };

    if (instr->op == NV_ATOMG_CAS || instr->op == NV_ATOMS_CAS || instr->op == NV_SUATOM_CAS)
        return ATOMIC_STORE_SECOND_IF_EQUAL;
    if (instr->modifiers.type == NV_TYPE_F16X2)
        return ATOMIC_ADD_HALVES;
    return operations[instr->modifiers.function];
}

/* An f32 sum in memory always flushes denormals. */
struct atomic_update sass_atomic_update(const struct nv_instr *instr)
{
    return (struct atomic_update){
        .operation = atomic_operation(instr),
        .size_B = nv_type_sizes_B[instr->modifiers.type],
        .is_signed = nv_type_is_signed(instr->modifiers.type),
        .is_float = nv_type_is_float(instr->modifiers.type),
        .flushes = true,
    };
}

static const struct sass_step *run_atomic(struct warp *warp, const struct sass_step *step,
                                          uint32_t lanes)
{
    const struct nv_modifiers *modifiers = &step->instr.modifiers;
    const uint32_t *data = warp_row(warp, step->sources[NV_SRC_DATA]);
    const uint32_t *second_data = warp_row(warp, step->sources[NV_SRC_DATA1]);
    uint32_t *result = warp_row(warp, ROW_RESULT);
    struct atomic_update update = sass_atomic_update(&step->instr);

    if (update.is_float)
        use_standard_host_mode(warp);

    struct places places;
    locate(warp, step, lanes, &places);
    memset(result, 0, (ROW_COUNT - ROW_RESULT) * sizeof(warp->rows[0]));

    while (places.lanes) {
        unsigned i = take_lowest_bit(&places.lanes);
        update.data = U64(data) & low_bits(update.size_B * 8);
        update.second_data = U64(second_data) & low_bits(update.size_B * 8);

        uint64_t old = atomic_apply(&update, places.hosts[i]);
        set_lane_64(result, i, modifiers->flags & NV_CAST ? old == update.data : old);
    }
    return sass_write_results(warp, step, lanes);
}

sass_handler *sass_memory_handler(const struct nv_instr *instr)
{
    const struct nv_modifiers *modifiers = &instr->modifiers;
    unsigned size_B = nv_type_sizes_B[modifiers->type];

    switch (instr->op) {
    case NV_LDC:
        return sass_register_row(instr->src[1]) == ROW_COUNT ? run_load_fixed_constant
                                                             : run_load_constant;
    case NV_LDG:
    case NV_LDS:
    case NV_LDL:
        return run_load;
    case NV_STG:
    case NV_STS:
    case NV_STL:
        return run_store;
    default:
        if (modifiers->type == NV_TYPE_F16X2 && modifiers->function != NV_ATOMIC_ADD)
            return NULL;
        return size_B == 4 || size_B == 8 ? run_atomic : NULL;
    }
}
