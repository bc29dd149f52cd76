/* Waves, and the workgroups in which they run.
 *
 * Nothing here knows how a wave was launched: a stage resets the waves, fills in the registers that
 * it defines, and runs the group. A group and its waves belong to one thread. */
#ifndef MODEL_AMD_SHADER_WAVE_H
#define MODEL_AMD_SHADER_WAVE_H

#include "hw/amd/isa/wave_state.h"
#include "model/amd/shader/waits.h"
#include "model/shader/bits.h"
#include "model/shader/float_mode.h"
#include "model/shader/runner.h"

enum {
    MAX_GROUP_THREADS = 1024,
    MAX_GROUP_WAVES = MAX_GROUP_THREADS / 32,
    MAX_LDS_B = 65536,
    GDS_B = 256, /* As much as RADV asks the kernel for */
};

enum wave_state {
    WAVE_RUNNING,
    WAVE_AT_BARRIER,
    WAVE_ENDED,
};

/* Which of MODE's settings an operation follows. */
enum float_unit {
    FLOAT_UNIT_NONE,
    FLOAT_UNIT_16,
    FLOAT_UNIT_32,
    FLOAT_UNIT_64,
    FLOAT_UNIT_NEAREST, /* As the f32 unit, but it ignores the rounding mode. */
    FLOAT_UNIT_NARROW,  /* From f64 to f32: as the f64 unit, but it rounds as its result does. */
    FLOAT_UNIT_COUNT,
};

struct wave {
    _Alignas(64) uint32_t vgprs[AMD_VGPR_COUNT][MAX_LANES];

    /* Indexed by enum amd_reg, so VCC, M0, EXEC and SCC are here too. */
    uint32_t scalars[AMD_REG_VGPR0];
    uint64_t all_lanes;
    unsigned size;
    bool checks;

    /* The entry of FLOAT_UNIT_NONE is the mode that the host is in. */
    uint8_t host_modes[FLOAT_UNIT_COUNT];
    uint32_t mode;

    struct program *program;
    const struct step *step; /* The one being executed, or the next if the wave is not running. */
    enum wave_state state;
    struct workgroup *group;
    unsigned index; /* In the group */
    bool traced;

    uint64_t flat_scratch;
    unsigned flat_scratch_halves; /* A bit for each that the shader has set. */
    bool scratch_poisoned;

    /* The caches that the wave has invalidated, and which hold nothing stale from then on. */
    bool invalidated_gl0;
    bool invalidated_gl1;
    bool invalidated_scalar_cache;

    uint8_t exported_positions; /* A bit for each */

    struct waits waits;
    struct wave_clock clock; /* Only for a profile */
};

/* Those of ports.h that the stage has; the others are NULL. */
struct stage_ports {
    struct geometry_port *geometry;
    struct gs_log *gs_logs; /* One for each wave */
    struct pixel_port *pixels;
};

struct workgroup {
    struct worker worker;

    bool spans_two_units; /* WGP_MODE */
    uint32_t lds_size_B;
    uint32_t scratch_size_B; /* Of one wave */
    uint64_t border_colors;  /* The address of the table of custom ones */
    uint8_t *gds;            /* NULL if the stage has none */
    struct stage_ports ports;

    unsigned wave_count;
    struct wave *waves[MAX_GROUP_WAVES];

    struct unwaited_stores entering_barrier;
    struct unwaited_stores before_barrier;

    _Alignas(64) uint8_t lds[MAX_LDS_B];
};

static inline struct workgroup *workgroup_of(struct worker *worker)
{
    return CONTAINER_OF(worker, struct workgroup, worker);
}

/* Gives a group `wave_count` waves that stand at the start of a program, with nothing in their
 * registers. False means a fault. */
bool workgroup_reset(struct workgroup *group, struct program *program, unsigned wave_count,
                     uint32_t mode);

/* Runs the waves until all have ended. False means a fault, in `group->worker.fault`. It leaves the
 * thread's floating-point environment changed. */
bool workgroup_run(struct workgroup *group);

void workgroup_free_waves(struct worker *worker);

/* Ends the run of the wave's group with a fault at the current step. */
_Noreturn void wave_fault(struct wave *wave, const char *check, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The same for a fault that is already in `group->worker.fault`. */
_Noreturn void wave_abort(struct wave *wave);

void wave_set_mode(struct wave *wave, uint32_t mode);

static inline uint64_t wave_exec(const struct wave *wave)
{
    const uint32_t *scalars = wave->scalars;
    return join_halves(scalars[AMD_REG_EXEC_LO], scalars[AMD_REG_EXEC_HI]) & wave->all_lanes;
}

static inline uint64_t wave_vcc(const struct wave *wave)
{
    const uint32_t *scalars = wave->scalars;
    return join_halves(scalars[AMD_REG_VCC_LO], scalars[AMD_REG_VCC_HI]) & wave->all_lanes;
}

/* The lanes of a VGPR, given as an operand. */
static inline uint32_t *wave_vgpr(struct wave *wave, unsigned reg)
{
    return &wave->vgprs[0][0] + (size_t)(reg % AMD_VGPR_COUNT) * MAX_LANES;
}

static inline uint64_t scalar_read(const struct wave *wave, const struct scalar_source *source)
{
    return join_halves(wave->scalars[source->low], wave->scalars[source->high]) | source->constant;
}

static inline void scalar_write(struct wave *wave, struct scalar_target target, uint64_t value)
{
    wave->scalars[target.low] = (uint32_t)value;
    wave->scalars[target.high] = value >> 32;
}

#endif
