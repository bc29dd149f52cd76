/* The launch of compute waves: which there are, and what their registers hold at the start. */
#include "model/amd/shader/dispatch.h"

#include "model/amd/shader/program.h"
#include "model/amd/shader/stage.h"
#include "model/shader/thread_ids.h"

struct job {
    struct grid grid;
    const struct shader_dispatch *dispatch;
    struct shader_stage stage;
    unsigned waves_per_group; /* In a group of the full size */
    struct fault *fault;
};

const struct core_kind amd_core_kind = {
    .format = &amd_code_format,
    .workgroup_B = sizeof(struct workgroup),
    .free_workgroup = workgroup_free_waves,
};

/* ---- The registers of the dispatch ---- */

static void describe_stage(const struct shader_dispatch *dispatch, struct shader_stage *stage)
{
    uint32_t rsrc2 = dispatch->pgm_rsrc2;

    *stage = (struct shader_stage){
        .address = dispatch->program_address,
        .spans_two_units = FIELD_GET(COMPUTE_PGM_RSRC1__WGP_MODE, dispatch->pgm_rsrc1),
        .lds_size_B = FIELD_GET(COMPUTE_PGM_RSRC2__LDS_SIZE, rsrc2) * COMPUTE_LDS_GRANULE_B,
        .border_colors = dispatch->border_colors,
        .uses_scratch = FIELD_GET(COMPUTE_PGM_RSRC2__SCRATCH_EN, rsrc2),
        .tmpring_size = dispatch->tmpring_size,
        .user_sgpr_count = FIELD_GET(COMPUTE_PGM_RSRC2__USER_SGPR, rsrc2),
    };
    memcpy(stage->user_data, dispatch->user_data, sizeof(dispatch->user_data));
    stage_set_resources(stage, dispatch->wave_size, dispatch->pgm_rsrc1,
                        FIELD_GET(COMPUTE_PGM_RSRC3__SHARED_VGPR_CNT, dispatch->pgm_rsrc3));
}

static bool check_fields(const struct shader_dispatch *dispatch, struct fault *fault)
{
    uint32_t rsrc1 = dispatch->pgm_rsrc1;
    uint32_t rsrc2 = dispatch->pgm_rsrc2;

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

    job->grid.group_count = 1;
    for (unsigned i = 0; i < 3; i++) {
        if (dispatch->last_size[i] == 0 || dispatch->last_size[i] > size[i])
            return fault_set(job->fault, "workgroup-size",
                             "a partial workgroup cannot have %u of %u threads",
                             dispatch->last_size[i], size[i]);

        uint32_t groups = MAX(dispatch->end[i], dispatch->start[i]) - dispatch->start[i];
        if (__builtin_mul_overflow(job->grid.group_count, groups, &job->grid.group_count))
            return fault_set(job->fault, "hang", "the dispatch has over 2^64 workgroups");
    }
    return true;
}

/* ---- The registers of a wave ---- */

static void set_scalars(struct wave *wave, const struct job *job, const uint32_t id[3])
{
    uint32_t rsrc2 = job->dispatch->pgm_rsrc2;
    unsigned next = stage_load_user_data(&job->stage, wave, 0);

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

    stage_load_scratch_offset(&job->stage, job->waves_per_group, wave, next);
}

static void set_thread_ids(struct wave *wave, const struct job *job, const uint32_t size[3])
{
    unsigned last_id = FIELD_GET(COMPUTE_PGM_RSRC2__TIDIG_COMP_CNT, job->dispatch->pgm_rsrc2);
    unsigned first = wave->index * wave->size;
    unsigned lanes = MIN(size[0] * size[1] * size[2] - first, wave->size);

    uint32_t ids[3][MAX_WAVE_THREADS];
    find_thread_ids(size, first, lanes, ids);
    for (unsigned i = 0; i <= last_id; i++)
        memcpy(wave->vgprs[i], ids[i], lanes * sizeof(ids[i][0]));

    wave_set_exec(wave, low_bits(lanes));
}

/* ---- Workers ---- */

static bool run_group(const struct grid *grid, struct worker *worker, uint64_t number,
                      uint64_t traced_wave)
{
    const struct job *job = CONTAINER_OF(grid, struct job, grid);
    struct workgroup *group = workgroup_of(worker);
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

    unsigned wave_count = divide_round_up(size[0] * size[1] * size[2], dispatch->wave_size);
    if (!workgroup_reset(group, program_of(grid->program), wave_count, job->stage.mode))
        return false;

    for (unsigned i = 0; i < wave_count; i++) {
        set_scalars(group->waves[i], job, id);
        set_thread_ids(group->waves[i], job, size);
        group->waves[i]->traced = i == traced_wave;
    }

    if (workgroup_run(group))
        return true;

    fault_add_place(&worker->fault, "workgroup (%u, %u, %u)", id[0], id[1], id[2]);
    return false;
}

static void begin(const struct grid *grid, struct worker *worker)
{
    stage_begin(&CONTAINER_OF(grid, struct job, grid)->stage, worker);
}

bool shader_core_dispatch(struct runner *core, const struct shader_dispatch *dispatch,
                          struct memory *memory, struct fault *fault)
{
    struct job job = {.dispatch = dispatch, .fault = fault};
    job.grid = (struct grid){
        .memory = memory,
        .cancel = dispatch->cancel,
        .begin = begin,
        .run_group = run_group,
    };
    describe_stage(dispatch, &job.stage);

    return check_fields(dispatch, fault) && count_groups(&job) &&
           stage_plan(&job.stage, job.waves_per_group, &job.grid, fault) &&
           runner_run(core, &job.grid, fault);
}
