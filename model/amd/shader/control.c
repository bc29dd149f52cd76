/* Program control: branches, barriers, waits, and the wave's hardware registers. */
#include "model/amd/shader/program.h"
#include "model/amd/shader/wave.h"
#include "model/shader/clock.h"

#include <inttypes.h>

enum {
    SHADER_CYCLES_BITS = 20,
    PC_BITS = 48,
};

/* ---- Branches ---- */

static const struct step *run_nothing(MAYBE_UNUSED struct wave *wave, const struct step *step)
{
    return step + 1;
}

static const struct step *run_branch(MAYBE_UNUSED struct wave *wave, const struct step *step)
{
    return step->target;
}

static const struct step *run_branch_on_scc(struct wave *wave, const struct step *step)
{
    bool wanted = step->instr.op == AMD_S_CBRANCH_SCC1;
    return wave->scalars[AMD_REG_SCC] == wanted ? step->target : step + 1;
}

static const struct step *run_branch_on_vcc(struct wave *wave, const struct step *step)
{
    bool wanted = step->instr.op == AMD_S_CBRANCH_VCCNZ;
    return (wave_vcc(wave) != 0) == wanted ? step->target : step + 1;
}

static const struct step *run_branch_on_exec(struct wave *wave, const struct step *step)
{
    bool wanted = step->instr.op == AMD_S_CBRANCH_EXECNZ;
    return (wave_exec(wave) != 0) == wanted ? step->target : step + 1;
}

static const struct step *run_getpc(struct wave *wave, const struct step *step)
{
    scalar_write(wave, step->scalar.target, (step->address + 4) & low_bits(PC_BITS));
    return step + 1;
}

static struct program *program_from(struct wave *wave, uint64_t address)
{
    struct worker *worker = &wave->group->worker;
    struct code *code = code_cache_get(worker->programs, worker->port, address,
                                       wave->program->code.variant, &worker->fault);
    if (!code)
        wave_abort(wave);
    return program_of(code);
}

/* s_setpc, s_swappc and s_call. A large shader jumps like this wherever a branch cannot reach, and
 * a program for each of those targets would repeat all the code after it. */
static const struct step *run_jump(struct wave *wave, const struct step *step)
{
    uint64_t next_address = (step->address + 4) & low_bits(PC_BITS);
    uint64_t address = step->instr.op == AMD_S_CALL_B64
                           ? next_address + (int64_t)(int16_t)step->instr.immediate * 4
                           : scalar_read(wave, &step->scalar.sources[0]);
    if (address % 4)
        wave_fault(wave, "bad-branch", "the target 0x%" PRIx64 " is not aligned", address);

    const struct step *target = program_step_at(wave->program, address);
    if (!target) {
        wave->program = program_from(wave, address);
        target = wave->program->entry;
    }

    scalar_write(wave, step->scalar.target, next_address);
    wave->step = target;
    return NULL;
}

/* ---- Waiting ---- */

static const struct step *run_end(struct wave *wave, MAYBE_UNUSED const struct step *step)
{
    waits_retire_all(&wave->waits);
    wave->state = WAVE_ENDED;
    return NULL;
}

static const struct step *run_barrier(struct wave *wave, const struct step *step)
{
    waits_enter_barrier(wave);
    wave->state = WAVE_AT_BARRIER;
    wave->step = step + 1;
    return NULL;
}

static const struct step *run_sleep(struct wave *wave, const struct step *step)
{
    wave->step = step + 1;
    return NULL;
}

/* Scalar loads return in any order, so only a count of zero says anything about them. */
static void wait_for_lgkmcnt(struct wave *wave, unsigned count)
{
    waits_retire(&wave->waits, QUEUE_LDS, count);
    if (count == 0)
        waits_retire(&wave->waits, QUEUE_SCALAR, 0);
}

static const struct step *run_waitcnt(struct wave *wave, const struct step *step)
{
    waits_retire(&wave->waits, QUEUE_LOADS, step->counts.vmcnt);
    waits_retire(&wave->waits, QUEUE_EXPORTS, step->counts.expcnt);
    wait_for_lgkmcnt(wave, step->counts.lgkmcnt);
    return step + 1;
}

static const struct step *run_wait_for_one_counter(struct wave *wave, const struct step *step)
{
    unsigned count = scalar_read(wave, &step->scalar.sources[0]) + step->instr.immediate;
    count %= WAIT_QUEUE_SLOTS;

    if (step->instr.op == AMD_S_WAITCNT_VMCNT) {
        waits_retire(&wave->waits, QUEUE_LOADS, count);
    } else if (step->instr.op == AMD_S_WAITCNT_EXPCNT) {
        waits_retire(&wave->waits, QUEUE_EXPORTS, count);
    } else if (step->instr.op == AMD_S_WAITCNT_LGKMCNT) {
        wait_for_lgkmcnt(wave, count);
    } else {
        /* The stores must reach the host's other threads before whatever the wave does next. */
        atomic_thread_fence(memory_order_seq_cst);
        waits_retire(&wave->waits, QUEUE_STORES, count);
    }
    return step + 1;
}

/* ---- Hardware registers ---- */

static uint32_t replace_bits(uint32_t word, uint32_t mask, uint32_t bits)
{
    return (word & ~mask) | (bits & mask);
}

static const struct step *run_set_float_mode(struct wave *wave, const struct step *step)
{
    unsigned field =
        step->instr.op == AMD_S_ROUND_MODE ? SQ_WAVE_MODE__FP_ROUND : SQ_WAVE_MODE__FP_DENORM;

    wave_set_mode(wave,
                  replace_bits(wave->mode, FIELD_MASK(field), FIELD(field, step->instr.immediate)));
    return step + 1;
}

static uint32_t read_hardware_register(struct wave *wave, unsigned id)
{
    switch (id) {
    case AMD_HWREG_MODE:
        return wave->mode;
    case AMD_HWREG_FLAT_SCR_LO:
        return (uint32_t)wave->flat_scratch;
    case AMD_HWREG_FLAT_SCR_HI:
        return wave->flat_scratch >> 32;
    case AMD_HWREG_SHADER_CYCLES:
        return shader_clock_cycles() & low_bits(SHADER_CYCLES_BITS);
    default:
        wave_fault(wave, "unknown-operand", "the model lacks hardware register %u", id);
    }
}

static const struct step *run_getreg(struct wave *wave, const struct step *step)
{
    struct amd_hwreg field = amd_hwreg_unpack(step->instr.immediate);
    uint32_t value = read_hardware_register(wave, field.id);

    scalar_write(wave, step->scalar.target, value >> field.first_bit & low_bits(field.bit_count));
    return step + 1;
}

static const struct step *run_setreg(struct wave *wave, const struct step *step)
{
    struct amd_hwreg field = amd_hwreg_unpack(step->instr.immediate);
    uint32_t value = replace_bits(read_hardware_register(wave, field.id),
                                  low_bits(field.bit_count) << field.first_bit,
                                  scalar_read(wave, &step->scalar.sources[0]) << field.first_bit);

    switch (field.id) {
    case AMD_HWREG_MODE:
        wave_set_mode(wave, value);
        break;
    case AMD_HWREG_FLAT_SCR_LO:
        wave->flat_scratch = join_halves(value, wave->flat_scratch >> 32);
        wave->flat_scratch_halves |= 1;
        break;
    case AMD_HWREG_FLAT_SCR_HI:
        wave->flat_scratch = join_halves((uint32_t)wave->flat_scratch, value);
        wave->flat_scratch_halves |= 2;
        break;
    default:
        wave_fault(wave, "unknown-operand", "hardware register %u cannot be written", field.id);
    }
    return step + 1;
}

static step_handler *const handlers[AMD_OP_COUNT] = {
    [AMD_S_NOP] = run_nothing,
    [AMD_S_SETPRIO] = run_nothing,
    [AMD_S_CLAUSE] = run_nothing,
    [AMD_S_INST_PREFETCH] = run_nothing,
    [AMD_S_WAITCNT_DEPCTR] = run_nothing,

    [AMD_S_BRANCH] = run_branch,
    [AMD_S_CBRANCH_SCC0] = run_branch_on_scc,
    [AMD_S_CBRANCH_SCC1] = run_branch_on_scc,
    [AMD_S_CBRANCH_VCCZ] = run_branch_on_vcc,
    [AMD_S_CBRANCH_VCCNZ] = run_branch_on_vcc,
    [AMD_S_CBRANCH_EXECZ] = run_branch_on_exec,
    [AMD_S_CBRANCH_EXECNZ] = run_branch_on_exec,
    [AMD_S_GETPC_B64] = run_getpc,
    [AMD_S_SETPC_B64] = run_jump,
    [AMD_S_SWAPPC_B64] = run_jump,
    [AMD_S_CALL_B64] = run_jump,

    [AMD_S_ENDPGM] = run_end,
    [AMD_S_BARRIER] = run_barrier,
    [AMD_S_SLEEP] = run_sleep,
    [AMD_S_WAITCNT] = run_waitcnt,
    [AMD_S_WAITCNT_VMCNT] = run_wait_for_one_counter,
    [AMD_S_WAITCNT_EXPCNT] = run_wait_for_one_counter,
    [AMD_S_WAITCNT_VSCNT] = run_wait_for_one_counter,
    [AMD_S_WAITCNT_LGKMCNT] = run_wait_for_one_counter,

    [AMD_S_ROUND_MODE] = run_set_float_mode,
    [AMD_S_DENORM_MODE] = run_set_float_mode,
    [AMD_S_GETREG_B32] = run_getreg,
    [AMD_S_SETREG_B32] = run_setreg,
    [AMD_S_SETREG_IMM32_B32] = run_setreg,
};

void control_prepare(struct step *step, unsigned wave_size)
{
    const struct amd_instr *instr = &step->instr;

    step->run = handlers[instr->op];
    step->scalar.sources[0] =
        scalar_source(instr, instr->src[0], step_info(step)->src_types[0], wave_size);
    step->scalar.target = scalar_target(instr->dst, step->dst_dwords);

    if (instr->op == AMD_S_WAITCNT)
        step->counts = amd_waitcnt_unpack(instr->immediate);
    if (instr->op == AMD_S_CODE_END)
        step_refuse(step, "bad-branch", "the wave has run past the end of its code");
}
