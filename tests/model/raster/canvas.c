#include "tests/model/raster/canvas.h"

#include "hw/sample_positions.h"

#include <math.h>
#include <stdlib.h>

static const char *const cache_names[CACHE_COUNT] = {
    [CACHE_VECTOR] = "the vector cache",
    [CACHE_COLOR] = "the colour cache",
    [CACHE_DEPTH] = "the depth cache",
};

static bool decode_nothing(MAYBE_UNUSED const struct code_cache *cache, struct code *code,
                           struct memory_port *port, struct fault *fault)
{
    return code_keep_bytes(code, port, code->entry_address, sizeof(uint32_t), fault);
}

static const struct code_format no_code = {
    .program_B = sizeof(struct code),
    .decode = decode_nothing,
};
static const struct core_kind codeless_core = {&no_code, sizeof(struct worker), NULL};

static void begin_nothing(MAYBE_UNUSED const struct grid *grid, MAYBE_UNUSED struct worker *worker)
{
}

static bool shade(const struct raster_job *job, MAYBE_UNUSED struct worker *worker,
                  struct raster_wave *wave, MAYBE_UNUSED bool traced)
{
    const struct canvas *canvas = CONTAINER_OF(job, const struct canvas, job);

    for (unsigned channel = 0; channel < 4; channel++) {
        for (unsigned lane = 0; lane < RASTER_MAX_LANES; lane++)
            wave->colors[0].channels[channel][lane] = canvas->color.u[channel];
    }

    if (canvas->shader)
        canvas->shader(wave);
    return true;
}

/* Each pixel has room for all samples. */
static struct surface make_surface(uint64_t address, struct texel_format format)
{
    uint32_t pixel_B = texel_size_B(format) * RASTER_MAX_SAMPLES;
    struct surface surface = surface_linear(address, format, (uint32_t[]){SIDE, SIDE, LAYERS},
                                            pixel_B * SIDE, (uint64_t)pixel_B * SIDE * SIDE);

    surface.x.step_B = pixel_B;
    for (unsigned i = 0; i < RASTER_MAX_SAMPLES; i++)
        surface.sample_offsets_B[i] = i * texel_size_B(format);
    return surface;
}

static void set_first_state(struct raster_state *state)
{
    const struct raster_blend add = {RASTER_BLEND_ADD, RASTER_ONE, RASTER_ONE};

    state->viewports[0] = (struct raster_viewport){
        .scale = {1, 1, 1},
        .min_depth = -INFINITY,
        .max_depth = INFINITY,
        .scissor = {0, 0, SIDE, SIDE},
    };
    state->front_is_clockwise = true;
    state->lines.width = 1;
    state->targets[0] = (struct raster_target){
        .write_mask = TEXEL_ALL_CHANNELS,
        .surface = make_surface(offsetof(struct canvas_memory, colors),
                                texel_format_of(TEXEL_32_32_32_32, TEXEL_FLOAT)),
        .blends = true,
        .color = add,
        .alpha = add,
    };
    state->depth.surface = make_surface(offsetof(struct canvas_memory, depths),
                                        texel_format_of(TEXEL_Z32_S8_X24, TEXEL_FLOAT));
    state->stencil.surface = state->depth.surface;
}

struct canvas *canvas_create(void)
{
    struct canvas *canvas = calloc(1, sizeof(*canvas));
    CHECK(canvas);

    canvas->raster = raster_create();
    canvas->memory = calloc(1, sizeof(*canvas->memory));
    canvas->job = (struct raster_job){
        .grid = {.memory = memory_create(&canvas->hazards),
                 .max_workers = POOL_MAX_WORKERS,
                 .begin = begin_nothing},
        .runner = &canvas->runner,
        .wave_quads = RASTER_MAX_QUADS,
        .shade = shade,
    };
    CHECK(canvas->raster && canvas->memory && canvas->job.grid.memory);
    CHECK(runner_init(&canvas->runner, &codeless_core, (struct runner_options){.checks = true}));

    canvas->mapping = (struct mapping){0, sizeof(*canvas->memory), (uint8_t *)canvas->memory,
                                       .rights = RIGHT_READ | RIGHT_WRITE | RIGHT_EXECUTE};
    memory_set_mappings(canvas->job.grid.memory, &canvas->mapping, 1);
    canvas->hazards.cache_names = cache_names;
    hazards_invalidate(&canvas->hazards, low_bits(CACHE_COUNT), canvas->hazards.finished);

    canvas->color = (union texel_value){.f = {1, 1, 1, 1}};
    set_first_state(&canvas->state);
    canvas_set_samples(canvas, 1);
    return canvas;
}

void canvas_destroy(struct canvas *canvas)
{
    runner_finish(&canvas->runner);
    raster_destroy(canvas->raster);
    memory_destroy(canvas->job.grid.memory);
    hazards_clear(&canvas->hazards);
    free(canvas->memory);
    free(canvas);
}

void canvas_set_samples(struct canvas *canvas, unsigned samples)
{
    struct raster_multisample *multisample = &canvas->state.multisample;

    multisample->samples = samples;
    multisample->mask = UINT8_MAX;
    for (unsigned lane = 0; lane < 4; lane++) {
        for (unsigned sample = 0; sample < samples; sample++) {
            struct sample_position position = standard_sample_position(samples, sample);
            multisample->locations[lane][sample][0] = position.x;
            multisample->locations[lane][sample][1] = position.y;
        }
    }
}

bool canvas_try_draw(struct canvas *canvas, unsigned primitive_size,
                     const struct raster_vertex *vertices, unsigned vertex_count)
{
    hazards_begin(&canvas->hazards, (struct command){.name = "draw", .unit = UNIT_GEOMETRY});
    raster_begin(canvas->raster, &canvas->state, &canvas->job);

    for (unsigned first = 0; first < vertex_count; first += primitive_size) {
        struct raster_primitive primitive = {
            .vertex_count = primitive_size,
            .id = first / primitive_size,
        };

        for (unsigned i = 0; i < primitive_size; i++)
            primitive.vertices[i] = &vertices[first + i];
        raster_add(canvas->raster, &primitive);
        if (raster_is_full(canvas->raster) && !raster_flush(canvas->raster, &canvas->fault))
            return false;
    }
    return raster_flush(canvas->raster, &canvas->fault);
}

void canvas_draw(struct canvas *canvas, unsigned primitive_size,
                 const struct raster_vertex *vertices, unsigned vertex_count)
{
    if (!canvas_try_draw(canvas, primitive_size, vertices, vertex_count))
        FAIL("%s: %s", canvas->fault.check, canvas->fault.text);
}

void canvas_fill(struct canvas *canvas, float depth)
{
    const struct raster_vertex vertices[] = {
        vertex_at(0, 0, depth, 1),
        vertex_at(2 * SIDE, 0, depth, 1),
        vertex_at(0, 2 * SIDE, depth, 1),
    };
    canvas_draw(canvas, 3, vertices, 3);
}

double canvas_total(struct canvas *canvas)
{
    double total = 0;

    for (unsigned pixel = 0; pixel < SIDE * SIDE; pixel++) {
        for (unsigned sample = 0; sample < RASTER_MAX_SAMPLES; sample++)
            total += color_at(canvas, pixel % SIDE, pixel / SIDE)[sample].f[0];
    }
    return total;
}

void canvas_expect(struct canvas *canvas, const char *const *rows)
{
    unsigned count = 0;

    for (unsigned y = 0; rows[y]; y++) {
        for (unsigned x = 0; rows[y][x]; x++) {
            float red = color_at(canvas, x, y)->f[0];

            count += rows[y][x] == '#';
            if (red != (float)(rows[y][x] == '#'))
                FAIL("pixel (%u, %u) is %g, not '%c'", x, y, red, rows[y][x]);
        }
    }
    CHECK_EQUAL(canvas_total(canvas), count);
}
