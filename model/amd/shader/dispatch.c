/* The launch of compute waves: which there are, and what their registers hold at the start. */
#include "model/amd/shader/dispatch.h"

#include "model/amd/shader/observe.h"
#include "model/amd/shader/wave.h"
#include "model/kernel/stats.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdlib.h>

/* About what a workgroup could issue on silicon in the second before anyone suspects a hang. */
#define DEFAULT_WATCHDOG_INSTRUCTIONS (UINT64_C(1) << 31)

_Static_assert((int)POOL_MAX_WORKERS <= (int)MEMORY_MAX_PORTS, "each worker needs a port");

struct shader_core {
    struct shader_core_options options;
    struct program_cache programs;
    struct pool *pool;
    struct workgroup *groups[POOL_MAX_WORKERS];

    uint64_t dispatch_count;
    struct trace_request trace;
    unsigned profile_details;
};

/* One dispatch, as its workers share it. */
struct job {
    struct shader_core *core;
    const struct shader_dispatch *dispatch;
    struct memory *memory;
    struct program *program;

    uint64_t group_count;
    unsigned waves_per_group; /* In a group of the full size */
    uint32_t scratch_size_B;  /* Of one wave */

    atomic_uint_fast64_t next_group;
    atomic_bool failed; /* Whoever sets it owns `fault`. */
    struct fault *fault;
};

struct shader_core *shader_core_create(const struct shader_core_options *options)
{
    struct shader_core *core = calloc(1, sizeof(*core));
    if (!core)
        return NULL;

    core->pool = pool_create();
    if (!core->pool) {
        free(core);
        return NULL;
    }

    core->options = *options;
    if (!options->watchdog_instructions)
        core->options.watchdog_instructions = DEFAULT_WATCHDOG_INSTRUCTIONS;
    program_cache_init(&core->programs, options->checks, options->portable);
    core->trace = trace_read_setting();
    core->profile_details = profile_read_setting();
    return core;
}

void shader_core_destroy(struct shader_core *core)
{
    if (!core)
        return;

    pool_destroy(core->pool);
    for (unsigned i = 0; i < POOL_MAX_WORKERS; i++) {
        if (core->groups[i])
            workgroup_free_waves(core->groups[i]);
        free(core->groups[i]);
    }
    program_cache_finish(&core->programs);
    free(core);
}

uint64_t shader_core_instructions(const struct shader_core *core)
{
    uint64_t total = 0;

    for (unsigned i = 0; i < POOL_MAX_WORKERS; i++)
        total += core->groups[i] ? core->groups[i]->instructions : 0;
    return total;
}

/* ---- The registers of the dispatch ---- */

static uint32_t lds_size_B(const struct shader_dispatch *dispatch)
{
    return FIELD_GET(COMPUTE_PGM_RSRC2__LDS_SIZE, dispatch->pgm_rsrc2) * COMPUTE_LDS_GRANULE_B;
}

static struct program_shape program_shape(const struct shader_dispatch *dispatch)
{
    unsigned granule =
        dispatch->wave_size == 32 ? COMPUTE_VGPR_GRANULE_WAVE32 : COMPUTE_VGPR_GRANULE_WAVE64;
    unsigned shared_granules = FIELD_GET(COMPUTE_PGM_RSRC3__SHARED_VGPR_CNT, dispatch->pgm_rsrc3);

    return (struct program_shape){
        .wave_size = dispatch->wave_size,
        .private_vgprs = (FIELD_GET(COMPUTE_PGM_RSRC1__VGPRS, dispatch->pgm_rsrc1) + 1) * granule,
        .shared_vgprs = shared_granules * COMPUTE_SHARED_VGPR_GRANULE,
    };
}

static bool check_fields(const struct shader_dispatch *dispatch, struct fault *fault)
{
    uint32_t rsrc1 = dispatch->pgm_rsrc1;
    uint32_t rsrc2 = dispatch->pgm_rsrc2;
    struct program_shape shape = program_shape(dispatch);

    if (rsrc1 & (FLAG(COMPUTE_PGM_RSRC1__PRIV) | FLAG(COMPUTE_PGM_RSRC1__IEEE_MODE) |
                 FLAG(COMPUTE_PGM_RSRC1__FP16_OVFL)))
        return fault_set(fault, "unknown-field",
                         "the model lacks PRIV, IEEE_MODE and FP16_OVFL of COMPUTE_PGM_RSRC1");
    if (rsrc2 & (FLAG(COMPUTE_PGM_RSRC2__TRAP_PRESENT) | FIELD_MASK(COMPUTE_PGM_RSRC2__EXCP_EN) |
                 FIELD_MASK(COMPUTE_PGM_RSRC2__EXCP_EN_MSB)))
        return fault_set(fault, "unknown-field",
                         "the model lacks the traps and exceptions of COMPUTE_PGM_RSRC2");
    if (FIELD_GET(COMPUTE_PGM_RSRC2__USER_SGPR, rsrc2) > COMPUTE_USER_DATA_COUNT ||
        FIELD_GET(COMPUTE_PGM_RSRC2__TIDIG_COMP_CNT, rsrc2) > 2)
        return fault_set(fault, "unknown-field",
                         "USER_SGPR or TIDIG_COMP_CNT of COMPUTE_PGM_RSRC2 is too large");

    if (lds_size_B(dispatch) > MAX_LDS_B)
        return fault_set(fault, "lds-limit", "the shader declares %u bytes of LDS; there are %d",
                         lds_size_B(dispatch), MAX_LDS_B);
    if (shape.private_vgprs + shape.shared_vgprs > AMD_VGPR_COUNT ||
        (shape.shared_vgprs && shape.wave_size == 32))
        return fault_set(fault, "vgpr-limit", "a wave%u cannot have %u VGPRs and %u shared ones",
                         shape.wave_size, shape.private_vgprs, shape.shared_vgprs);
    return true;
}

static bool count_groups(struct job *job)
{
    const struct shader_dispatch *dispatch = job->dispatch;
    const uint32_t *size = dispatch->size;
    uint64_t threads = (uint64_t)size[0] * size[1] * size[2];

    if (threads == 0 || threads > MAX_GROUP_THREADS)
        return fault_set(job->fault, "workgroup-size", "a workgroup cannot be %u x %u x %u",
                         size[0], size[1], size[2]);
    job->waves_per_group = divide_round_up(threads, dispatch->wave_size);

    job->group_count = 1;
    for (unsigned i = 0; i < 3; i++) {
        if (dispatch->last_size[i] == 0 || dispatch->last_size[i] > size[i])
            return fault_set(job->fault, "workgroup-size",
                             "a partial workgroup cannot have %u of %u threads",
                             dispatch->last_size[i], size[i]);

        uint32_t groups = MAX(dispatch->end[i], dispatch->start[i]) - dispatch->start[i];
        if (__builtin_mul_overflow(job->group_count, groups, &job->group_count))
            return fault_set(job->fault, "hang", "the dispatch has over 2^64 workgroups");
    }
    return true;
}

/* Each worker has its own slots in the scratch ring, so the ring limits their number. */
static bool count_workers(struct job *job, unsigned *workers)
{
    const struct shader_dispatch *dispatch = job->dispatch;

    *workers = MIN(job->group_count, POOL_MAX_WORKERS);
    if (!FIELD_GET(COMPUTE_PGM_RSRC2__SCRATCH_EN, dispatch->pgm_rsrc2))
        return true;

    unsigned slots = FIELD_GET(COMPUTE_TMPRING_SIZE__WAVES, dispatch->tmpring_size);
    if (slots < job->waves_per_group)
        return fault_set(job->fault, "scratch-limit",
                         "the scratch ring has room for %u waves, and a workgroup has %u", slots,
                         job->waves_per_group);

    *workers = MIN(*workers, slots / job->waves_per_group);
    job->scratch_size_B = FIELD_GET(COMPUTE_TMPRING_SIZE__WAVESIZE, dispatch->tmpring_size) *
                          COMPUTE_SCRATCH_GRANULE_B;
    return true;
}

/* ---- The registers of a wave ---- */

static void set_scalars(struct wave *wave, const struct job *job, const uint32_t id[3])
{
    uint32_t rsrc2 = job->dispatch->pgm_rsrc2;
    unsigned next = FIELD_GET(COMPUTE_PGM_RSRC2__USER_SGPR, rsrc2);
    memcpy(wave->scalars, job->dispatch->user_data, next * sizeof(uint32_t));

    if (FIELD_GET(COMPUTE_PGM_RSRC2__TGID_X_EN, rsrc2))
        wave->scalars[next++] = id[0];
    if (FIELD_GET(COMPUTE_PGM_RSRC2__TGID_Y_EN, rsrc2))
        wave->scalars[next++] = id[1];
    if (FIELD_GET(COMPUTE_PGM_RSRC2__TGID_Z_EN, rsrc2))
        wave->scalars[next++] = id[2];

    if (FIELD_GET(COMPUTE_PGM_RSRC2__TG_SIZE_EN, rsrc2))
        wave->scalars[next++] = FIELD(TG_SIZE__WAVE_COUNT, wave->group->wave_count) |
                                FIELD(TG_SIZE__ORDERED_APPEND_ID, wave->index) |
                                FIELD(TG_SIZE__WAVE_ID, wave->index) |
                                FIELD(TG_SIZE__FIRST_WAVE, wave->index == 0);

    if (FIELD_GET(COMPUTE_PGM_RSRC2__SCRATCH_EN, rsrc2)) {
        /* Slots are given out from the end, so that a shader that ignores its offset shows. */
        unsigned slots = FIELD_GET(COMPUTE_TMPRING_SIZE__WAVES, job->dispatch->tmpring_size);
        unsigned slot = slots - 1 - (wave->group->worker * job->waves_per_group + wave->index);
        wave->scalars[next] = slot * job->scratch_size_B;
    }
}

static void set_thread_ids(struct wave *wave, const struct job *job, const uint32_t size[3])
{
    unsigned last_id = FIELD_GET(COMPUTE_PGM_RSRC2__TIDIG_COMP_CNT, job->dispatch->pgm_rsrc2);
    unsigned first = wave->index * wave->size;
    unsigned lanes = MIN(size[0] * size[1] * size[2] - first, wave->size);
    uint32_t x = first % size[0];
    uint32_t y = first / size[0] % size[1];
    uint32_t z = first / size[0] / size[1];

    for (unsigned lane = 0; lane < lanes; lane++) {
        wave->vgprs[0][lane] = x;
        if (last_id >= 1)
            wave->vgprs[1][lane] = y;
        if (last_id >= 2)
            wave->vgprs[2][lane] = z;

        if (++x == size[0]) {
            x = 0;
            y = (y + 1) % size[1];
            z += y == 0;
        }
    }

    scalar_write(wave, scalar_target(AMD_REG_EXEC_LO, 2), low_bits(lanes));
}

/* ---- Workers ---- */

static bool run_group(const struct job *job, struct workgroup *group, uint64_t number)
{
    const struct shader_dispatch *dispatch = job->dispatch;
    uint32_t id[3];
    uint32_t size[3];

    uint64_t rest = number;
    for (unsigned i = 0; i < 3; i++) {
        uint32_t groups = dispatch->end[i] - dispatch->start[i];
        id[i] = dispatch->start[i] + rest % groups;
        size[i] = id[i] + 1 == dispatch->end[i] ? dispatch->last_size[i] : dispatch->size[i];
        rest /= groups;
    }

    uint32_t rsrc1 = dispatch->pgm_rsrc1;
    uint32_t mode =
        FIELD(SQ_WAVE_MODE__FLOAT_MODE, FIELD_GET(COMPUTE_PGM_RSRC1__FLOAT_MODE, rsrc1)) |
        FIELD(SQ_WAVE_MODE__DX10_CLAMP, FIELD_GET(COMPUTE_PGM_RSRC1__DX10_CLAMP, rsrc1));
    unsigned wave_count = divide_round_up(size[0] * size[1] * size[2], dispatch->wave_size);
    if (!workgroup_reset(group, job->program, wave_count, mode))
        return false;

    const struct trace_request *trace = &job->core->trace;
    bool traced =
        trace->wanted && trace->dispatch == job->core->dispatch_count && trace->group == number;
    for (unsigned i = 0; i < wave_count; i++) {
        set_scalars(group->waves[i], job, id);
        set_thread_ids(group->waves[i], job, size);
        group->waves[i]->traced = traced && trace->wave == i;
    }

    if (workgroup_run(group))
        return true;

    fault_add_place(&group->fault,
                    "workgroup (%u, %u, %u); SCORIA_MODEL_TRACE=%" PRIu64 ",%" PRIu64 " follows it",
                    id[0], id[1], id[2], job->core->dispatch_count, number);
    return false;
}

static struct workgroup *create_group(struct shader_core *core, unsigned worker)
{
    struct workgroup *group = aligned_alloc(_Alignof(struct workgroup), sizeof(*group));
    if (!group)
        return NULL;

    memset(group, 0, sizeof(*group));
    group->programs = &core->programs;
    group->worker = worker;
    group->checks = core->options.checks;
    group->profiled = stats_enabled();
    group->watchdog_instructions = core->options.watchdog_instructions;
    return group;
}

/* NULL if the host is out of memory. */
static struct workgroup *prepare_worker(const struct job *job, unsigned worker)
{
    struct shader_core *core = job->core;
    if (!core->groups[worker])
        core->groups[worker] = create_group(core, worker);

    struct workgroup *group = core->groups[worker];
    if (!group)
        return NULL;

    group->port = memory_port(job->memory, worker);
    group->cancel = job->dispatch->cancel;
    group->spans_two_units = FIELD_GET(COMPUTE_PGM_RSRC1__WGP_MODE, job->dispatch->pgm_rsrc1);
    group->lds_size_B = lds_size_B(job->dispatch);
    group->scratch_size_B = job->scratch_size_B;
    group->fault.check = NULL;
    return group->port ? group : NULL;
}

static void work(void *argument, unsigned worker)
{
    struct job *job = argument;

    /* The caller of the pool has been prepared already, and can do all the work alone. */
    struct workgroup *group = prepare_worker(job, worker);
    if (!group)
        return;

    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);

    while (!atomic_load_explicit(&job->failed, memory_order_relaxed)) {
        uint64_t number = atomic_fetch_add_explicit(&job->next_group, 1, memory_order_relaxed);
        if (number >= job->group_count)
            break;

        if (!run_group(job, group, number) && !atomic_exchange(&job->failed, true))
            *job->fault = group->fault;
    }

    fesetenv(&environment);
}

static bool run_job(struct job *job)
{
    struct shader_core *core = job->core;
    unsigned workers;

    if (!check_fields(job->dispatch, job->fault) || !count_groups(job) ||
        !count_workers(job, &workers))
        return false;
    if (job->group_count == 0)
        return true;

    struct workgroup *group = prepare_worker(job, 0);
    if (!group)
        return fault_set(job->fault, "out-of-memory", "the host has no memory for a workgroup");

    struct program_shape shape = program_shape(job->dispatch);
    job->program = program_cache_get(&core->programs, group->port, job->dispatch->program_address,
                                     &shape, job->fault);
    if (!job->program)
        return false;

    pool_run(core->pool, workers, work, job);
    return !job->failed;
}

bool shader_core_dispatch(struct shader_core *core, const struct shader_dispatch *dispatch,
                          struct memory *memory, struct fault *fault)
{
    struct job job = {.core = core, .dispatch = dispatch, .memory = memory, .fault = fault};
    uint64_t instructions_before = shader_core_instructions(core);

    program_cache_begin(&core->programs);
    bool ran = run_job(&job);
    core->dispatch_count++;

    if (stats_enabled()) {
        stats_add(NULL, "instructions", shader_core_instructions(core) - instructions_before);
        profile_report(&core->programs, core->profile_details);
    }
    return ran;
}
