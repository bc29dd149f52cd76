/* The launch of pixel waves: what their registers hold at the start. */
#include "model/amd/draw/engine.h"
#include "model/amd/shader/program.h"

#include <inttypes.h>

enum {
    INPUT_COUNT = FIELD_SHIFT(SPI_PS_INPUT_ENA__POS_FIXED_PT_ENA) + 1,
    MAX_INPUT_VGPRS = 3,
    ATTRIBUTES_LDS_OFFSET = 0x100,
};

#define INPUT(name) FIELD_SHIFT(SPI_PS_INPUT_ENA__##name##_ENA)

struct launch {
    const struct draw_pixels *pixels;
    const struct raster_wave *wave;
    unsigned lane_count;
};

/* Up to three VGPRs. */
union rows {
    float floats[MAX_INPUT_VGPRS][MAX_LANES];
    uint32_t bits[MAX_INPUT_VGPRS][MAX_LANES];
};

static unsigned input_vgprs(unsigned input)
{
    if (input == INPUT(PERSP_PULL_MODEL))
        return 3;
    return input <= INPUT(LINEAR_CENTROID) ? 2 : 1;
}

/* NULL for the centres. */
static const struct raster_places *
locate(const struct launch *launch, enum raster_location location, struct raster_places *places)
{
    if (location == RASTER_AT_CENTER)
        return NULL;

    raster_locate(launch->wave, location, places);
    return places;
}

static void load_weights(const struct launch *launch, unsigned input, union rows *rows)
{
    static const enum raster_location locations[] = {RASTER_AT_SAMPLE, RASTER_AT_CENTER,
                                                     RASTER_AT_CENTROID};
    bool is_linear = input >= INPUT(LINEAR_SAMPLE);
    unsigned first = is_linear ? INPUT(LINEAR_SAMPLE) : INPUT(PERSP_SAMPLE);
    struct raster_places places;

    raster_weights(launch->wave, is_linear ? RASTER_LINEAR : RASTER_PERSPECTIVE,
                   locate(launch, locations[input - first], &places), rows->floats[0],
                   rows->floats[1]);
}

static enum raster_location position_location(const struct launch *launch)
{
    switch (FIELD_GET(SPI_BARYC_CNTL__POS_FLOAT_LOCATION, launch->pixels->baryc_cntl)) {
    case POS_FLOAT_AT_CENTROID:
        return RASTER_AT_CENTROID;
    case POS_FLOAT_AT_SAMPLE:
        return RASTER_AT_SAMPLE;
    default:
        return RASTER_AT_CENTER;
    }
}

static unsigned pixel_x(const struct raster_wave *wave, unsigned lane)
{
    return wave->quads[lane / 4].x + lane % 2;
}

static unsigned pixel_y(const struct raster_wave *wave, unsigned lane)
{
    return wave->quads[lane / 4].y + lane / 2 % 2;
}

static void load_position(const struct launch *launch, unsigned input, float *row)
{
    const struct raster_wave *wave = launch->wave;
    struct raster_places places;

    raster_locate(wave, position_location(launch), &places);
    if (input == INPUT(POS_Z_FLOAT)) {
        raster_depth(wave, &places, row);
        return;
    }
    if (input == INPUT(POS_W_FLOAT))
        raster_inverse_w(wave, &places, row);

    for (unsigned lane = 0; lane < launch->lane_count; lane++) {
        if (input == INPUT(POS_X_FLOAT))
            row[lane] = (float)pixel_x(wave, lane) + places.x[lane];
        else if (input == INPUT(POS_Y_FLOAT))
            row[lane] = (float)pixel_y(wave, lane) + places.y[lane];
        else
            row[lane] = 1 / row[lane];
    }
}

static uint32_t integer_input(const struct launch *launch, unsigned input, unsigned lane)
{
    const struct raster_wave *wave = launch->wave;
    const struct raster_quad *quad = &wave->quads[lane / 4];

    switch (input) {
    case INPUT(FRONT_FACE):
        if (FIELD_GET(SPI_BARYC_CNTL__FRONT_FACE_ALL_BITS, launch->pixels->baryc_cntl))
            return quad->source->front_facing;
        return float_to_bits(quad->source->front_facing ? 1 : -1);
    case INPUT(ANCILLARY):
        return FIELD(ANCILLARY__SAMPLE, quad->sample) |
               FIELD(ANCILLARY__LAYER, quad->source->layer);
    case INPUT(SAMPLE_COVERAGE):
        if (launch->pixels->coverage_follows_depth)
            return wave->coverage[lane];
        return wave->live >> lane & 1 ? wave->pixel_coverage[lane] : 0;
    case INPUT(POS_FIXED_PT):
        return pixel_x(wave, lane) | pixel_y(wave, lane) << 16;
    default:
        return POISON;
    }
}

static void load_input(const struct launch *launch, unsigned input, union rows *rows)
{
    if (input == INPUT(PERSP_PULL_MODEL)) {
        raster_weights(launch->wave, RASTER_OVER_W, NULL, rows->floats[0], rows->floats[1]);
        raster_inverse_w(launch->wave, NULL, rows->floats[2]);
    } else if (input <= INPUT(LINEAR_CENTROID)) {
        load_weights(launch, input, rows);
    } else if (input >= INPUT(POS_X_FLOAT) && input <= INPUT(POS_W_FLOAT)) {
        load_position(launch, input, rows->floats[0]);
    } else {
        for (unsigned lane = 0; lane < launch->lane_count; lane++)
            rows->bits[0][lane] = integer_input(launch, input, lane);
    }
}

/* SPI_PS_INPUT_ADDR gives out the VGPRs, and SPI_PS_INPUT_ENA says which of them are filled in. */
static void load_inputs(const struct launch *launch, struct wave *wave)
{
    unsigned vgpr = 0;

    for (uint64_t inputs = launch->pixels->input_addr & low_bits(INPUT_COUNT); inputs;) {
        unsigned input = take_lowest_bit(&inputs);

        if (launch->pixels->input_ena >> input & 1) {
            union rows rows;
            load_input(launch, input, &rows);
            for (unsigned i = 0; i < input_vgprs(input); i++)
                memcpy(wave->vgprs[vgpr + i], rows.bits[i], launch->lane_count * sizeof(uint32_t));
        }
        vgpr += input_vgprs(input);
    }
}

static uint32_t prim_mask(const struct raster_wave *wave)
{
    unsigned starts = 0;

    for (unsigned quad = 1; quad < wave->quad_count; quad++)
        starts |= (unsigned)(wave->quads[quad].source != wave->quads[quad - 1].source)
                  << (quad - 1);
    return FIELD(PRIM_MASK__LDS_OFFSET, ATTRIBUTES_LDS_OFFSET) |
           FIELD(PRIM_MASK__NEW_PRIMITIVES, starts);
}

static bool check_exports(const struct draw_pixels *pixels, const struct pixel_port *port,
                          struct fault *fault)
{
    unsigned missing = pixels->needed_exports & ~port->exported;

    if (port->exported && !port->done)
        return fault_set(fault, "missing-export", "the wave's last export lacks `done`");
    if (!missing || !port->wave->live)
        return true;

    if (missing >> AMD_EXPORT_MRTZ)
        return fault_set(fault, "missing-export", "the wave has ended without exporting mrtz");
    return fault_set(fault, "missing-export", "the wave has ended without exporting mrt%u",
                     lowest_bit(missing));
}

static const struct draw *draw_of(const struct raster_job *job)
{
    return CONTAINER_OF(job, struct draw_engine, pixel_job)->draw;
}

static bool shade(const struct raster_job *job, struct worker *worker, struct raster_wave *quads,
                  bool traced)
{
    const struct draw *draw = draw_of(job);
    const struct shader_stage *shader = &draw->pixels.shader;
    struct workgroup *group = workgroup_of(worker);
    struct pixel_port port = {
        .layout = &draw->pixels.layout,
        .exports = &draw->output.layout,
        .wave = quads,
        .prim_mask = prim_mask(quads),
    };
    if (!workgroup_reset(group, program_of(job->grid.program), 1, shader->mode))
        return false;

    struct wave *wave = group->waves[0];
    unsigned next = stage_load_user_data(shader, wave, 0);
    wave->scalars[next++] = port.prim_mask;
    stage_load_scratch_offset(shader, 1, wave, next);
    load_inputs(&(struct launch){&draw->pixels, quads, quads->quad_count * 4}, wave);

    /* The shader switches the helpers on where it needs them. */
    wave_set_exec(wave, quads->live);
    wave->traced = traced;
    group->ports.pixels = &port;

    bool succeeded = workgroup_run(group) && check_exports(&draw->pixels, &port, &worker->fault);
    group->ports.pixels = NULL;
    if (!succeeded)
        fault_add_place(&worker->fault, "in the pixel shader, wave%u, at 0x%" PRIx64, wave->size,
                        shader->address);
    return succeeded;
}

static void begin(const struct grid *grid, struct worker *worker)
{
    stage_begin(&draw_of(CONTAINER_OF(grid, struct raster_job, grid))->pixels.shader, worker);
}

bool pixel_begin(struct draw_engine *engine)
{
    const struct draw_pixels *pixels = &engine->draw->pixels;
    struct raster_job *job = &engine->pixel_job;

    *job = (struct raster_job){
        .grid = {.memory = engine->front->memory,
                 .cancel = engine->front->cancel,
                 .max_workers = POOL_MAX_WORKERS},
        .runner = engine->runner,
        .wave_quads = RASTER_MAX_QUADS,
    };
    if (!pixels->enabled)
        return true;

    job->grid.begin = begin;
    job->wave_quads = pixels->shader.shape.wave_size / 4;
    job->shade = shade;
    return stage_plan(&pixels->shader, 1, &job->grid, engine->front->fault);
}
