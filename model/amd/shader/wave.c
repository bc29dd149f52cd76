#include "model/amd/shader/wave.h"

#include "model/amd/shader/observe.h"
#include "model/amd/shader/program.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* A wave gives way after this many steps, so that the one it may be spinning on gets to run. */
    SLICE_STEPS = 8192,
};

/* ---- Faults ---- */

void wave_abort(struct wave *wave)
{
    const struct step *step = wave->step;
    const struct program *program = wave->program;
    struct workgroup *group = wave->group;

    char text[AMD_MAX_INSTR_TEXT_B];
    if (step->dwords) {
        amd_print(&step->instr, wave->size, text);
    } else {
        uint32_t word;
        memcpy(&word, program->code + (step->address - program->start_address), sizeof(word));
        snprintf(text, sizeof(text), ".long 0x%08x", word);
    }

    fault_add_place(&group->fault,
                    "instruction `%s` at pc 0x%" PRIx64 " (shader %s + %#" PRIx64 ")", text,
                    step->address, program->name, step->address - program->start_address);
    fault_add_place(&group->fault, "wave %u of %u, with exec 0x%" PRIx64, wave->index,
                    group->wave_count, wave_exec(wave));
    longjmp(group->on_fault, 1);
}

void wave_fault(struct wave *wave, const char *check, const char *format, ...)
{
    char text[sizeof(wave->group->fault.text)];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);

    fault_set(&wave->group->fault, check, "%s", text);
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

void fill_with_poison(void *memory, size_t size_B)
{
    static const uint32_t line[] = {POISON, POISON, POISON, POISON, POISON, POISON, POISON, POISON,
                                    POISON, POISON, POISON, POISON, POISON, POISON, POISON, POISON};
    uint8_t *bytes = memory;

    for (; size_B >= sizeof(line); size_B -= sizeof(line), bytes += sizeof(line))
        memcpy(bytes, line, sizeof(line));
    memcpy(bytes, line, size_B);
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
    wave_set_mode(wave, mode);

    if (wave->checks)
        poison_registers(wave, &program->shape);
}

static struct wave *create_wave(struct workgroup *group, unsigned index)
{
    struct wave *wave = aligned_alloc(_Alignof(struct wave), sizeof(*wave));
    if (!wave)
        return NULL;

    memset(wave, 0, sizeof(*wave));
    wave->group = group;
    wave->index = index;
    wave->checks = group->checks;
    return wave;
}

bool workgroup_reset(struct workgroup *group, struct program *program, unsigned wave_count,
                     uint32_t mode)
{
    for (unsigned i = 0; i < wave_count; i++) {
        if (!group->waves[i])
            group->waves[i] = create_wave(group, i);
        if (!group->waves[i])
            return fault_set(&group->fault, "out-of-memory", "the host has no memory for a wave");

        reset_wave(group->waves[i], program, mode);
    }

    group->wave_count = wave_count;
    group->entering_barrier.count = group->entering_barrier.queues = 0;
    group->before_barrier.count = group->before_barrier.queues = 0;
    if (group->checks)
        fill_with_poison(group->lds, group->lds_size_B);
    return true;
}

void workgroup_free_waves(struct workgroup *group)
{
    for (unsigned i = 0; i < MAX_GROUP_WAVES; i++)
        free(group->waves[i]);
}

/* ---- Running ---- */

/* Inlined twice, so that the usual loop holds nothing of the observers. */
__attribute__((always_inline)) static inline void run_slice(struct wave *wave, bool observed)
{
    uint64_t *counts = observed && wave->group->profiled ? profile_counts(wave) : NULL;
    const struct step *step = wave->step;
    uint64_t instructions = 0;

    while (step && instructions < SLICE_STEPS) {
        const struct step *current = step;
        wave->step = current;
        if (UNLIKELY(waits_may_conflict(&wave->waits, current)))
            waits_check_registers(wave, current);

        instructions += current->weight;
        step = current->run(wave, current);

        if (observed && counts)
            counts[current->index]++;
        if (observed && wave->traced)
            trace_step(wave, current);
    }

    if (step)
        wave->step = step;
    wave->group->instructions += instructions;
}

static struct wave *first_wave_in(const struct workgroup *group, enum wave_state state)
{
    for (unsigned i = 0; i < group->wave_count; i++) {
        if (group->waves[i]->state == state)
            return group->waves[i];
    }
    return NULL;
}

static _Noreturn void report_hang(struct wave *running)
{
    const struct workgroup *group = running->group;
    const struct wave *waiting = first_wave_in(group, WAVE_AT_BARRIER);

    if (waiting)
        wave_fault(running, "stuck-barrier",
                   "wave %u waits at s_barrier, which this one has not reached in %" PRIu64
                   " instructions",
                   waiting->index, group->watchdog_instructions);
    wave_fault(running, "hang", "the workgroup has not ended after %" PRIu64 " instructions",
               group->watchdog_instructions);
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

    if (group->entering_barrier.count || group->before_barrier.count) {
        group->before_barrier = group->entering_barrier;
        group->entering_barrier.count = group->entering_barrier.queues = 0;
    }
    return released;
}

static void run_wave(struct wave *wave, uint64_t deadline)
{
    struct workgroup *group = wave->group;

    if (group->cancel && atomic_load_explicit(group->cancel, memory_order_relaxed))
        wave_fault(wave, "cancelled", "the device was closed while the shader ran");

    wave->host_modes[FLOAT_UNIT_NONE] = HOST_MODE_UNKNOWN;
    if (group->profiled || wave->traced)
        run_slice(wave, true);
    else
        run_slice(wave, false);

    if (wave->state != WAVE_ENDED && group->instructions > deadline)
        report_hang(wave);
}

static void run_waves(struct workgroup *group)
{
    uint64_t deadline = group->instructions + group->watchdog_instructions;

    do {
        for (unsigned i = 0; i < group->wave_count; i++) {
            if (group->waves[i]->state == WAVE_RUNNING)
                run_wave(group->waves[i], deadline);
        }
    } while (first_wave_in(group, WAVE_RUNNING) || release_barrier(group));
}

bool workgroup_run(struct workgroup *group)
{
    if (setjmp(group->on_fault)) {
        /* The queues point to steps, which may be gone when these waves are next used. */
        for (unsigned i = 0; i < group->wave_count; i++)
            waits_retire_all(&group->waves[i]->waits);
        return false;
    }

    run_waves(group);
    return true;
}
