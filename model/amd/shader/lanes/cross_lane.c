/* Instructions that move data between lanes, or between registers that they choose as they run. */
#include "hw/amd/isa/swizzle.h"
#include "model/amd/shader/lanes/lanes.h"
#include "model/amd/shader/program.h"

static uint32_t scalar(const struct wave *wave, const struct step *step, unsigned index)
{
    return scalar_read(wave, &step->scalar.sources[index]);
}

static const struct step *write_active(struct wave *wave, const struct step *step, unsigned reg,
                                       const uint32_t *row)
{
    merge_row(wave_vgpr(wave, reg), row, wave_exec(wave), wave->size);
    return step + 1;
}

/* ---- One lane ---- */

static const struct step *run_read_first_lane(struct wave *wave, const struct step *step)
{
    uint64_t exec = wave_exec(wave);
    unsigned lane = exec ? lowest_bit(exec) : 0;

    scalar_write(wave, step->scalar.target, wave_vgpr(wave, step->instr.src[0])[lane]);
    return step + 1;
}

static const struct step *run_read_lane(struct wave *wave, const struct step *step)
{
    unsigned lane = scalar(wave, step, 1) & (wave->size - 1);

    scalar_write(wave, step->scalar.target, wave_vgpr(wave, step->instr.src[0])[lane]);
    return step + 1;
}

static const struct step *run_write_lane(struct wave *wave, const struct step *step)
{
    unsigned lane = scalar(wave, step, 1) & (wave->size - 1);

    wave_vgpr(wave, step->instr.dst)[lane] = scalar(wave, step, 0);
    return step + 1;
}

/* ---- Permutations ---- */

static const struct step *run_permlane(struct wave *wave, const struct step *step)
{
    const struct amd_instr *instr = &step->instr;
    const uint32_t *source = wave_vgpr(wave, instr->src[0]);
    const uint32_t *old = wave_vgpr(wave, instr->dst);
    uint64_t selectors = join_halves(scalar(wave, step, 0), scalar(wave, step, 1));
    uint64_t readable = instr->op_sel & AMD_PERMLANE_FETCH_INACTIVE ? UINT64_MAX : wave_exec(wave);
    unsigned other_row = instr->op == AMD_V_PERMLANEX16_B32 ? ROW_LANES : 0;

    ROWS(result, 1);
    for (unsigned lane = 0; lane < wave->size; lane++) {
        unsigned in_row = (selectors >> lane % ROW_LANES * 4) % ROW_LANES;
        unsigned from = (align_down(lane, ROW_LANES) ^ other_row) + in_row;
        uint32_t otherwise = instr->op_sel & AMD_PERMLANE_BOUND_CTRL ? 0 : old[lane];

        result[lane] = readable >> from & 1 ? source[from] : otherwise;
    }
    return write_active(wave, step, instr->dst, result);
}

/* The LDS hardware sees 32 lanes at a time, so these never cross between the halves of a wave64. */
static unsigned in_same_half(unsigned lane, unsigned other)
{
    return align_down(lane, 32) + other % 32;
}

static unsigned swizzled_lane(unsigned pattern, unsigned lane)
{
    if (pattern >= DS_SWIZZLE_ROTATE) {
        unsigned fixed = FIELD_GET(DS_SWIZZLE_ROTATE__FIXED, pattern);
        unsigned distance = FIELD_GET(DS_SWIZZLE_ROTATE__DISTANCE, pattern);
        unsigned rotated =
            FIELD_GET(DS_SWIZZLE_ROTATE__RIGHT, pattern) ? lane - distance : lane + distance;
        return (lane & fixed) | (rotated & ~fixed);
    }
    if (pattern >= DS_SWIZZLE_QUAD_PERM)
        return align_down(lane, 4) + (pattern >> lane % 4 * 2 & 3);

    unsigned kept = lane & FIELD_GET(DS_SWIZZLE_MASKS__AND, pattern);
    return (kept | FIELD_GET(DS_SWIZZLE_MASKS__OR, pattern)) ^
           FIELD_GET(DS_SWIZZLE_MASKS__XOR, pattern);
}

static const struct step *finish_in_lds(struct wave *wave, const struct step *step,
                                        const uint32_t *result)
{
    waits_issue(wave, step, NULL, 0);
    return write_active(wave, step, step->instr.dst, result);
}

static const struct step *run_swizzle(struct wave *wave, const struct step *step)
{
    const uint32_t *source = wave_vgpr(wave, step->instr.src[0]);
    uint64_t exec = wave_exec(wave);

    ROWS(result, 1);
    for (unsigned lane = 0; lane < wave->size; lane++) {
        unsigned from = in_same_half(lane, swizzled_lane(step->instr.memory.offset, lane));
        result[lane] = exec >> from & 1 ? source[from] : 0;
    }
    return finish_in_lds(wave, step, result);
}

static const struct step *run_permute(struct wave *wave, const struct step *step)
{
    const struct amd_instr *instr = &step->instr;
    const uint32_t *addresses = wave_vgpr(wave, instr->src[AMD_SRC_ADDRESS]);
    const uint32_t *data = wave_vgpr(wave, instr->src[AMD_SRC_DATA]);
    uint64_t exec = wave_exec(wave);

    ROWS(result, 1) = {0};
    for (uint64_t lanes = exec; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);
        unsigned other = in_same_half(lane, (addresses[lane] + instr->memory.offset) / 4);

        if (instr->op == AMD_DS_PERMUTE_B32)
            result[other] = data[lane];
        else if (exec >> other & 1)
            result[lane] = data[other];
    }
    return finish_in_lds(wave, step, result);
}

/* ---- Whole registers ---- */

static const struct step *run_nop(MAYBE_UNUSED struct wave *wave, const struct step *step)
{
    return step + 1;
}

static const struct step *run_swap(struct wave *wave, const struct step *step)
{
    ROWS(old, 1);
    memcpy(old, wave_vgpr(wave, step->instr.dst), sizeof(old));

    write_active(wave, step, step->instr.dst, wave_vgpr(wave, step->instr.src[0]));
    return write_active(wave, step, step->instr.src[0], old);
}

static unsigned relative_vgpr(struct wave *wave, unsigned reg)
{
    uint64_t vgpr = (uint64_t)wave->scalars[AMD_REG_M0] + reg - AMD_REG_VGPR0;

    if (vgpr >= wave->program->shape.private_vgprs)
        wave_fault(wave, "vgpr-limit", "M0 leads past the last VGPR that the shader declares");
    return AMD_REG_VGPR0 + vgpr;
}

static const struct step *run_relative_move(struct wave *wave, const struct step *step)
{
    const struct amd_instr *instr = &step->instr;
    unsigned from = instr->src[0];
    unsigned to = instr->op == AMD_V_MOVRELS_B32 ? instr->dst : relative_vgpr(wave, instr->dst);

    if (amd_reg_is_vgpr(from)) {
        if (instr->op != AMD_V_MOVRELD_B32)
            from = relative_vgpr(wave, from);
        return write_active(wave, step, to, wave_vgpr(wave, from));
    }

    ROWS(value, 1);
    fill_row(value, scalar(wave, step, 0), wave->size);
    return write_active(wave, step, to, value);
}

static step_handler *const handlers[AMD_OP_COUNT] = {
    [AMD_V_READFIRSTLANE_B32] = run_read_first_lane,
    [AMD_V_READLANE_B32] = run_read_lane,
    [AMD_V_WRITELANE_B32] = run_write_lane,
    [AMD_V_PERMLANE16_B32] = run_permlane,
    [AMD_V_PERMLANEX16_B32] = run_permlane,
    [AMD_DS_SWIZZLE_B32] = run_swizzle,
    [AMD_DS_PERMUTE_B32] = run_permute,
    [AMD_DS_BPERMUTE_B32] = run_permute,
    [AMD_V_NOP] = run_nop,
    [AMD_V_SWAP_B32] = run_swap,
    [AMD_V_MOVRELD_B32] = run_relative_move,
    [AMD_V_MOVRELS_B32] = run_relative_move,
    [AMD_V_MOVRELSD_B32] = run_relative_move,
};

void cross_lane_prepare(struct step *step, unsigned wave_size)
{
    const struct amd_instr *instr = &step->instr;

    step->run = handlers[instr->op];
    if (!step->run)
        return;

    unsigned first_scalar = step->run == run_permlane ? 1 : 0;
    for (unsigned i = 0; i < 2; i++)
        step->scalar.sources[i] =
            scalar_source(instr, instr->src[first_scalar + i], AMD_TYPE_U32, wave_size);
    if (step_has(step, AMD_OP_SCALAR_DST))
        step->scalar.target = scalar_target(instr->dst, 1);

    if (instr->op == AMD_DS_SWIZZLE_B32 && instr->memory.offset >= DS_SWIZZLE_FFT)
        step_refuse(step, "unknown-operand", "the model lacks the FFT patterns of ds_swizzle_b32");
}
