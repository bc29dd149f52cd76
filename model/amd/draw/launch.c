/* Running the groups of a stage before the rasteriser. */
#include "model/amd/draw/engine.h"
#include "model/amd/shader/program.h"

#include <inttypes.h>

struct job {
    struct grid grid;
    struct draw_engine *engine;
    const struct launcher *launcher;
    const struct shader_stage *shader;
    unsigned waves_per_group; /* In the largest */
};

unsigned threads_in_wave(const struct wave *wave, unsigned threads)
{
    unsigned first = wave->index * wave->size;
    return threads > first ? MIN(threads - first, wave->size) : 0;
}

void load_vertices(const struct geometry_stage *stage, struct wave *wave, unsigned first_vgpr,
                   const struct input_vertex *vertices, unsigned count)
{
    unsigned lanes = threads_in_wave(wave, count);

    for (unsigned i = 0; i <= stage->last_vertex_vgpr; i++) {
        for (unsigned lane = 0; lane < lanes; lane++)
            wave->vgprs[first_vgpr + i][lane] = vertices[wave->index * wave->size + lane].vgprs[i];
    }
}

void load_merged_scalars(const struct geometry_stage *stage, struct wave *wave,
                         unsigned first_half_threads, unsigned second_half_threads)
{
    scalar_write(wave, scalar_target(AMD_REG_SGPR0, 2), stage->user_data_address);
    wave->scalars[MERGED_SGPR_WAVE_INFO] =
        FIELD(MERGED_WAVE_INFO__FIRST_HALF_THREADS, threads_in_wave(wave, first_half_threads)) |
        FIELD(MERGED_WAVE_INFO__SECOND_HALF_THREADS, threads_in_wave(wave, second_half_threads)) |
        FIELD(MERGED_WAVE_INFO__WAVE_INDEX, wave->index) |
        FIELD(MERGED_WAVE_INFO__WAVE_COUNT, wave->group->wave_count);
    stage_load_user_data(&stage->shader, wave, MERGED_SGPR_USER_DATA);

    /* A merged shader has to set EXEC itself. */
    wave_set_exec(wave, join_halves(POISON, POISON));
}

static unsigned count_waves(const struct job *job, unsigned number)
{
    return divide_round_up(job->launcher->count_threads(job->engine, number),
                           job->shader->shape.wave_size);
}

static void begin(const struct grid *grid, struct worker *worker)
{
    stage_begin(CONTAINER_OF(grid, struct job, grid)->shader, worker);
}

static bool run_group(const struct grid *grid, struct worker *worker, uint64_t number,
                      uint64_t traced_wave)
{
    const struct job *job = CONTAINER_OF(grid, struct job, grid);
    struct workgroup *group = workgroup_of(worker);

    if (!workgroup_reset(group, program_of(grid->program), count_waves(job, number),
                         job->shader->mode))
        return false;

    for (unsigned i = 0; i < group->wave_count; i++) {
        unsigned scratch_sgpr = job->launcher->load(job->engine, number, group->waves[i]);
        stage_load_scratch_offset(job->shader, job->waves_per_group, group->waves[i], scratch_sgpr);
        group->waves[i]->traced = i == traced_wave;
    }
    return workgroup_run(group);
}

bool launch_groups(struct draw_engine *engine, const struct launcher *launcher,
                   const struct geometry_stage *stage, unsigned group_count)
{
    struct front_end *front = engine->front;
    struct job job = {.engine = engine, .launcher = launcher, .shader = &stage->shader};

    job.grid = (struct grid){
        .memory = front->memory,
        .cancel = front->cancel,
        .group_count = group_count,
        .begin = begin,
        .run_group = run_group,
    };
    for (unsigned number = 0; number < group_count; number++)
        job.waves_per_group = MAX(job.waves_per_group, count_waves(&job, number));

    if (front_end_may_go_on(front) &&
        stage_plan(job.shader, job.waves_per_group, &job.grid, front->fault) &&
        runner_run(engine->runner, &job.grid, front->fault))
        return true;

    fault_add_place(front->fault, "in the %s, wave%u, at 0x%" PRIx64, launcher->name,
                    job.shader->shape.wave_size, job.shader->address);
    return false;
}
