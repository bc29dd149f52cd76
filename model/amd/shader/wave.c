#include "model/amd/shader/wave.h"

#include "model/amd/shader/program.h"
#include "util/log.h"

#include <inttypes.h>
#include <stdlib.h>

_Static_assert((int)SQ_ROUND_PLUS_INFINITY == (int)HOST_ROUNDS_UP &&
                   (int)SQ_ROUND_MINUS_INFINITY == (int)HOST_ROUNDS_DOWN,
               "MODE's rounding serves as the host's");

/* ---- Faults ---- */

void wave_abort(struct wave *wave)
{
    struct workgroup *group = wave->group;

    worker_add_step(&group->worker, &wave->program->code, wave->step->index);
    fault_add_place(&group->worker.fault, "wave %u of %u, with exec 0x%" PRIx64, wave->index,
                    group->wave_count, wave_exec(wave));
    longjmp(group->worker.on_fault, 1);
}

void wave_fault(struct wave *wave, const char *check, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    worker_set_fault(&wave->group->worker, check, format, arguments);
    va_end(arguments);
    wave_abort(wave);
}

/* ---- State ---- */

void wave_set_mode(struct wave *wave, uint32_t mode)
{
    uint32_t known = FIELD_MASK(SQ_WAVE_MODE__FLOAT_MODE) | FLAG(SQ_WAVE_MODE__DX10_CLAMP);
    if (mode & ~known)
        wave_fault(wave, "unknown-field", "the model lacks the bits 0x%x of MODE", mode & ~known);

    unsigned denormals = FIELD_GET(SQ_WAVE_MODE__FP_DENORM_32, mode);
    unsigned flush = (denormals & SQ_DENORM_ALLOW_INPUT ? 0 : HOST_FLUSHES_INPUT) |
                     (denormals & SQ_DENORM_ALLOW_OUTPUT ? 0 : HOST_FLUSHES_OUTPUT);

    /* f16 is computed as f32, in which its denormals are normal, so the flags need not change. */
    wave->mode = mode;
    wave->host_modes[FLOAT_UNIT_16] = FIELD_GET(SQ_WAVE_MODE__FP_ROUND_16_64, mode) | flush;
    wave->host_modes[FLOAT_UNIT_32] = FIELD_GET(SQ_WAVE_MODE__FP_ROUND_32, mode) | flush;
    wave->host_modes[FLOAT_UNIT_64] = FIELD_GET(SQ_WAVE_MODE__FP_ROUND_16_64, mode);
    wave->host_modes[FLOAT_UNIT_NARROW] = FIELD_GET(SQ_WAVE_MODE__FP_ROUND_32, mode);
    wave->host_modes[FLOAT_UNIT_NEAREST] = SQ_ROUND_NEAREST_EVEN | flush;
}

static void poison_registers(struct wave *wave, const struct program_shape *shape)
{
    unsigned vgprs = MIN(shape->private_vgprs + shape->shared_vgprs, AMD_VGPR_COUNT);

    fill_with_poison(wave->vgprs, vgprs * sizeof(wave->vgprs[0]));
    fill_with_poison(wave->scalars, AMD_REG_NULL * sizeof(wave->scalars[0]));
}

static void reset_wave(struct wave *wave, struct program *program, uint32_t mode)
{
    wave->size = program->shape.wave_size;
    wave->all_lanes = low_bits(wave->size);
    wave->program = program;
    wave->step = program->entry;
    wave->state = WAVE_RUNNING;
    wave->traced = false;

    wave->flat_scratch_halves = 0;
    wave->scratch_poisoned = false;
    wave->invalidated_gl0 = false;
    wave->invalidated_gl1 = false;
    wave->invalidated_scalar_cache = false;
    wave->exported_positions = 0;
    wave_set_mode(wave, mode);

    if (wave->checks)
        poison_registers(wave, &program->shape);
    if (wave->group->worker.profiled)
        memset(&wave->clock, 0, sizeof(wave->clock));
}

static struct wave *create_wave(struct workgroup *group, unsigned index)
{
    struct wave *wave = allocate_aligned(sizeof(*wave));
    if (!wave)
        return NULL;

    wave->group = group;
    wave->index = index;
    wave->checks = group->worker.checks;
    return wave;
}

bool workgroup_reset(struct workgroup *group, struct program *program, unsigned wave_count,
                     uint32_t mode)
{
    for (unsigned i = 0; i < wave_count; i++) {
        if (!group->waves[i])
            group->waves[i] = create_wave(group, i);
        if (!group->waves[i])
            return fault_set(&group->worker.fault, "out-of-memory",
                             "the host has no memory for a wave");

        reset_wave(group->waves[i], program, mode);
    }

    group->wave_count = wave_count;
    group->entering_barrier.count = group->entering_barrier.queues = 0;
    group->before_barrier.count = group->before_barrier.queues = 0;
    if (group->worker.checks)
        fill_with_poison(group->lds, group->lds_size_B);
    return true;
}

void workgroup_free_waves(struct worker *worker)
{
    for (unsigned i = 0; i < MAX_GROUP_WAVES; i++)
        free(workgroup_of(worker)->waves[i]);
}

/* ---- Running ---- */

static void trace_step(struct wave *wave, const struct step *step)
{
    char text[AMD_MAX_INSTR_TEXT_B];
    amd_print(&step->instr, wave->size, text);
    log_line("%5" PRIx64 "  %-60s exec %" PRIx64 " vcc %" PRIx64 " scc %u",
             step->address - wave->program->code.start_address, text, wave_exec(wave),
             wave_vcc(wave), wave->scalars[AMD_REG_SCC]);

    for (unsigned id = step->dst_id; id < step->dst_id + step->dst_dwords; id++) {
        if (id >= FIRST_VGPR_ID)
            trace_row("v", id - FIRST_VGPR_ID, wave->vgprs[id - FIRST_VGPR_ID], wave->size);
        else if (id < AMD_SGPR_COUNT)
            trace_row("s", id, &wave->scalars[id], 1);
    }
}

static struct step_tally *profile_tallies(struct wave *wave)
{
    struct step_tally *tallies = worker_tallies(&wave->group->worker, &wave->program->code);
    if (!tallies)
        wave_abort(wave);
    return tallies;
}

static enum step_outcome outcome_of(const struct step *step, const struct step *next)
{
    return next != step + 1 && step_has(step, AMD_OP_BRANCH | AMD_OP_JUMP) ? STEP_JUMPED : STEP_RAN;
}

/* Inlined for each case, so that the usual loops hold nothing that they do not need. */
ALWAYS_INLINE void run_slice(struct wave *wave, bool checks, bool observed)
{
    struct step_tally *tallies =
        observed && wave->group->worker.profiled ? profile_tallies(wave) : NULL;
    const struct step_cost *costs = wave->program->code.costs;
    const struct step *step = wave->step;
    uint64_t instructions = 0;

    while (step && instructions < SLICE_INSTRUCTIONS) {
        const struct step *current = step;
        wave->step = current;
        if (checks && UNLIKELY(waits_may_conflict(&wave->waits, current)))
            waits_check_registers(wave, current);

        instructions += current->weight;
        step = current->run(wave, current);

        if (observed && tallies)
            clock_advance(&wave->clock, &costs[current->index], outcome_of(current, step),
                          &tallies[current->index]);
        if (observed && wave->traced)
            trace_step(wave, current);
    }

    if (step)
        wave->step = step;
    wave->group->worker.instructions += instructions;
}

static struct wave *first_wave_in(const struct workgroup *group, enum wave_state state)
{
    for (unsigned i = 0; i < group->wave_count; i++) {
        if (group->waves[i]->state == state)
            return group->waves[i];
    }
    return NULL;
}

/* No wave leaves a barrier before the last has reached it. */
static void synchronise_clocks(struct workgroup *group)
{
    uint64_t latest = 0;

    for (unsigned i = 0; i < group->wave_count; i++)
        latest = MAX(latest, group->waves[i]->clock.next);
    for (unsigned i = 0; i < group->wave_count; i++)
        group->waves[i]->clock.next = latest;
}

/* Waves that have ended take no part in a barrier. Returns false if all have. */
static bool release_barrier(struct workgroup *group)
{
    bool released = false;

    for (unsigned i = 0; i < group->wave_count; i++) {
        if (group->waves[i]->state == WAVE_AT_BARRIER) {
            group->waves[i]->state = WAVE_RUNNING;
            released = true;
        }
    }

    if (group->worker.profiled)
        synchronise_clocks(group);

    if (group->entering_barrier.count || group->before_barrier.count) {
        group->before_barrier = group->entering_barrier;
        group->entering_barrier.count = group->entering_barrier.queues = 0;
    }
    return released;
}

static void run_wave(struct wave *wave, uint64_t first_instruction)
{
    struct workgroup *group = wave->group;

    wave->host_modes[FLOAT_UNIT_NONE] = HOST_MODE_UNKNOWN;
    if (group->worker.profiled || wave->traced)
        run_slice(wave, wave->checks, true);
    else if (wave->checks)
        run_slice(wave, true, false);
    else
        run_slice(wave, false, false);

    if (wave->state == WAVE_ENDED)
        return;

    bool others_wait = wave->state == WAVE_RUNNING && first_wave_in(group, WAVE_AT_BARRIER);
    if (!worker_may_continue(&group->worker, first_instruction, others_wait))
        wave_abort(wave);
}

static void run_waves(struct workgroup *group)
{
    uint64_t first_instruction = group->worker.instructions;

    do {
        for (unsigned i = 0; i < group->wave_count; i++) {
            if (group->waves[i]->state == WAVE_RUNNING)
                run_wave(group->waves[i], first_instruction);
        }
    } while (first_wave_in(group, WAVE_RUNNING) || release_barrier(group));
}

bool workgroup_run(struct workgroup *group)
{
    if (setjmp(group->worker.on_fault)) {
        /* The queues point to steps, which may be gone when these waves are next used. */
        for (unsigned i = 0; i < group->wave_count; i++)
            waits_retire_all(&group->waves[i]->waits);
        return false;
    }

    run_waves(group);
    return true;
}
