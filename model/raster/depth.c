/* The depth bounds, stencil and depth tests, and sample counting. */
#include "model/raster/shape.h"

#include <math.h>

/* How a depth is stored. */
struct depth_format {
    unsigned size_B; /* 2 or 3 for a normalised integer, 4 for a float; 0 if nothing is read. */
    double largest;
};

struct tests {
    const struct raster_state *state;
    const struct raster_wave *shaded;
    bool tests_depth;
    bool tests_bounds;
    bool tests_stencil;

    struct depth_format format;
    double min_bound; /* As stored */
    double max_bound;
    struct attachment_access depth;
    struct attachment_access stencil;
};

/* The comparisons are sets of the three outcomes. A NaN counts as unequal. */
static bool compare(enum raster_compare comparison, double value, double stored)
{
    unsigned outcome = value < stored    ? RASTER_LESS
                       : value == stored ? RASTER_EQUAL
                                         : RASTER_GREATER;
    return comparison & outcome;
}

static double to_stored(const struct depth_format *format, float depth)
{
    if (format->size_B == sizeof(float))
        return depth;
    if (!(depth > 0))
        return 0;
    return (uint32_t)(MIN(depth, 1) * format->largest + 0.5);
}

static double load_depth(const struct depth_format *format, const uint8_t *host)
{
    if (format->size_B == sizeof(float)) {
        float depth;
        memcpy(&depth, host, sizeof(depth));
        return depth;
    }
    return host[0] | host[1] << 8 | (format->size_B > 2 ? host[2] << 16 : 0);
}

static void store_depth(const struct depth_format *format, uint8_t *host, double stored)
{
    if (format->size_B == sizeof(float)) {
        float depth = (float)stored;
        memcpy(host, &depth, sizeof(depth));
        return;
    }

    uint32_t bits = (uint32_t)stored;
    for (unsigned i = 0; i < format->size_B; i++)
        host[i] = bits >> 8 * i;
}

static float sample_depth(const struct tests *tests, const struct raster_quad *quad, unsigned lane,
                          unsigned sample)
{
    const struct raster_state *state = tests->state;
    const struct shape *shape = shape_of(quad);
    const struct raster_viewport *viewport = &state->viewports[shape->source.viewport];
    float depth;

    if (tests->shaded && state->shader.writes_depth) {
        depth = tests->shaded->depth[lane];
    } else {
        const uint8_t *place = state->multisample.locations[lane % 4][sample];
        double x = quad->x + lane % 2 + (double)place[0] / SAMPLE_GRID;
        double y = quad->y + (lane >> 1 & 1) + (double)place[1] / SAMPLE_GRID;
        depth = (float)plane_at(&shape->depth, x - shape->origin[0], y - shape->origin[1]);
    }
    return CLAMP(depth, viewport->min_depth, viewport->max_depth);
}

static uint8_t stencil_result(enum raster_stencil_op op, uint8_t stored, uint8_t reference)
{
    switch (op) {
    case RASTER_STENCIL_KEEP:
        break;
    case RASTER_STENCIL_ZERO:
        return 0;
    case RASTER_STENCIL_REPLACE:
        return reference;
    case RASTER_STENCIL_INCREMENT_CLAMP:
        return stored + (stored < UINT8_MAX);
    case RASTER_STENCIL_DECREMENT_CLAMP:
        return stored - (stored > 0);
    case RASTER_STENCIL_INVERT:
        return ~stored;
    case RASTER_STENCIL_INCREMENT_WRAP:
        return stored + 1;
    case RASTER_STENCIL_DECREMENT_WRAP:
        return stored - 1;
    }
    return stored;
}

/* Tests and updates a sample's stencil, given whether it passes the depth test. */
static bool test_stencil(const struct tests *tests, const struct raster_quad *quad, unsigned lane,
                         bool depth_passes, uint8_t *host)
{
    const struct raster_state *state = tests->state;
    const struct raster_stencil_face *face =
        quad->source->front_facing ? &state->front.stencil : &state->back.stencil;
    uint8_t reference = tests->shaded && state->shader.writes_stencil_reference
                            ? tests->shaded->stencil_reference[lane]
                            : face->reference;

    bool passes =
        compare(face->compare, reference & face->compare_mask, *host & face->compare_mask);
    enum raster_stencil_op op = !passes ? face->fail : depth_passes ? face->pass : face->depth_fail;
    if (op != RASTER_STENCIL_KEEP && face->write_mask)
        *host ^= (*host ^ stencil_result(op, *host, reference)) & face->write_mask;
    return passes;
}

static bool test_sample(const struct tests *tests, const struct raster_quad *quad, unsigned lane,
                        unsigned sample, uint8_t *depth_host, uint8_t *stencil_host)
{
    const struct raster_depth *state = &tests->state->depth;
    double stored = tests->format.size_B ? load_depth(&tests->format, depth_host) : 0;
    if (tests->tests_bounds && (stored < tests->min_bound || stored > tests->max_bound))
        return false;

    double depth = 0;
    bool passes = true;
    if (tests->tests_depth) {
        depth = to_stored(&tests->format, sample_depth(tests, quad, lane, sample));
        passes = compare(state->compare, depth, stored);
    }

    if (tests->tests_stencil && !test_stencil(tests, quad, lane, passes, stencil_host))
        return false;
    if (passes && tests->tests_depth && state->write)
        store_depth(&tests->format, depth_host, depth);
    return passes;
}

static bool writes_stencil(const struct raster_face *face)
{
    const struct raster_stencil_face *stencil = &face->stencil;

    return stencil->write_mask &&
           (stencil->fail != RASTER_STENCIL_KEEP || stencil->depth_fail != RASTER_STENCIL_KEEP ||
            stencil->pass != RASTER_STENCIL_KEEP);
}

static struct attachment_access field_access(const struct surface *surface, unsigned field,
                                             bool writes)
{
    const struct texel_layout_info *layout = &texel_layouts[surface->format.layout];

    return (struct attachment_access){
        .surface = surface,
        .access = writes ? ACCESS_WRITE_DEPTH : ACCESS_READ_DEPTH,
        .offset_B = layout->shifts[field] / 8,
        .size_B = layout->bits[field] / 8,
    };
}

static struct tests plan_tests(const struct raster_state *state, const struct raster_wave *shaded)
{
    const struct raster_depth *depth = &state->depth;
    const struct surface *stencil = &state->stencil.surface;
    bool has_depth = depth->surface.format.layout != TEXEL_NONE;

    struct tests tests = {
        .state = state,
        .shaded = shaded,
        .tests_depth = has_depth && depth->test,
        .tests_bounds = has_depth && depth->bounds_test,
        .tests_stencil = stencil->format.layout != TEXEL_NONE && state->stencil.test,
    };

    if (tests.tests_depth || tests.tests_bounds) {
        tests.depth = field_access(&depth->surface, 0, depth->test && depth->write);
        tests.format.size_B = tests.depth.size_B;
        tests.format.largest = (double)low_bits(8 * tests.depth.size_B);
        tests.min_bound = to_stored(&tests.format, depth->min_bound);
        tests.max_bound = to_stored(&tests.format, depth->max_bound);
    }

    if (tests.tests_stencil)
        tests.stencil = field_access(stencil, texel_has_depth_and_stencil(stencil->format),
                                     writes_stencil(&state->front) || writes_stencil(&state->back));
    return tests;
}

bool test_depth_and_stencil(struct tile_worker *worker, const struct fragments *fragments,
                            const struct raster_wave *shaded)
{
    const struct raster_state *state = worker->raster->state;
    const struct raster_quad *quads = fragments->quads;
    struct tests tests = plan_tests(state, shaded);
    uint8_t *depth_hosts[RASTER_MAX_LANES];
    uint8_t *stencil_hosts[RASTER_MAX_LANES];

    for (unsigned sample = 0; sample < state->multisample.samples; sample++) {
        uint64_t lanes =
            lanes_with_samples(fragments->coverage, fragments->quad_count, 1U << sample);
        worker->samples_passed += count_bits(lanes);
        if (!tests.format.size_B && !tests.tests_stencil)
            continue;

        if (tests.format.size_B &&
            !locate_samples(worker, &tests.depth, quads, lanes, sample, depth_hosts))
            return false;
        if (tests.tests_stencil &&
            !locate_samples(worker, &tests.stencil, quads, lanes, sample, stencil_hosts))
            return false;

        /* Lane by lane, since several primitives of a wave may cover one sample. */
        for (unsigned slot = 0; lanes; slot++) {
            unsigned lane = take_lowest_bit(&lanes);

            if (!test_sample(&tests, &quads[lane / 4], lane, sample,
                             tests.format.size_B ? depth_hosts[slot] : NULL,
                             tests.tests_stencil ? stencil_hosts[slot] : NULL)) {
                fragments->coverage[lane] &= ~(1U << sample);
                worker->samples_passed--;
            }
        }
    }
    return true;
}
