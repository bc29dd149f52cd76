/* The depth bounds, stencil and depth tests, and sample counting. */
#include "model/raster/shape.h"
#include "util/vectorised.h"

/* A depth is stored as a normalised integer of 2 or 3 bytes, or as a float. Here it is a float in
 * either case, which holds those integers exactly. */
struct tests {
    const struct raster_state *state;
    const struct raster_wave *shaded;
    bool tests_depth;
    bool tests_bounds;
    bool tests_stencil;

    float bounds[2];                /* As stored */
    struct attachment_access depth; /* With a size of 0 if it is not read */
    struct attachment_access stencil;
};

/* One sample of each lane. */
struct samples {
    const struct raster_quad *quads;
    uint64_t lanes;
    float depths[RASTER_MAX_LANES]; /* As they would be stored */
    uint8_t *depth_hosts[RASTER_MAX_LANES];
    uint8_t *stencil_hosts[RASTER_MAX_LANES];
};

/* The comparisons are sets of the three outcomes. A NaN counts as greater. */
static inline bool compare(enum raster_compare comparison, float value, float stored)
{
    unsigned outcome = value < stored    ? RASTER_LESS
                       : value == stored ? RASTER_EQUAL
                                         : RASTER_GREATER;
    return comparison & outcome;
}

/* ---- Depths ---- */

static void convert_to_stored(unsigned size_B, float *depths, size_t count)
{
    double largest = (double)low_bits(8 * size_B);

    for (size_t i = 0; size_B != sizeof(float) && i < count; i++) {
        float depth = MAX(depths[i], 0);
        depth = MIN(depth, 1);
        depths[i] = (float)(int32_t)(depth * largest + 0.5);
    }
}

static inline float load_depth(unsigned size_B, const uint8_t *host)
{
    if (size_B == sizeof(float)) {
        float depth;
        memcpy(&depth, host, sizeof(depth));
        return depth;
    }
    return (float)(host[0] | host[1] << 8 | (size_B > 2 ? host[2] << 16 : 0));
}

static inline void store_depth(unsigned size_B, uint8_t *host, float stored)
{
    uint32_t bits = size_B == sizeof(float) ? float_to_bits(stored) : (uint32_t)stored;
    memcpy(host, &bits, size_B);
}

static void interpolate_depths(const struct raster_multisample *multisample,
                               const struct fragments *fragments, unsigned sample, float *depths)
{
    quad_floats x = {0};
    quad_floats y = {0};
    for (unsigned lane = 0; lane < 4; lane++) {
        x[lane] = (float)multisample->locations[lane][sample][0] / SAMPLE_GRID;
        y[lane] = (float)multisample->locations[lane][sample][1] / SAMPLE_GRID;
    }

    for (size_t i = 0, count = fragments->quad_count; i < count; i++) {
        const struct raster_quad *quad = &fragments->quads[i];
        struct quad_places at = place_quad(quad, x, y);

        ((quad_floats *)depths)[i] = TO_FLOATS(PLANE_AT(shape_of(quad)->depth, at.x, at.y));
    }
}

/* The quads of a primitive are next to each other, and share a viewport. */
static void clamp_depths(const struct raster_state *state, const struct fragments *fragments,
                         float *restrict depths)
{
    for (size_t first = 0, end = 0; first < fragments->quad_count; first = end) {
        const struct raster_source *source = fragments->quads[first].source;
        while (end < fragments->quad_count && fragments->quads[end].source == source)
            end++;

        float least = state->viewports[source->viewport].min_depth;
        float most = state->viewports[source->viewport].max_depth;
        for (size_t i = 4 * first; i < 4 * end; i++)
            depths[i] = CLAMP(depths[i], least, most);
    }
}

VECTORISED static void find_depths(const struct tests *tests, const struct fragments *fragments,
                                   unsigned sample, float *depths)
{
    size_t count = 4 * (size_t)fragments->quad_count;

    if (tests->shaded && tests->state->shader.writes_depth)
        memcpy(depths, tests->shaded->depth, count * sizeof(*depths));
    else
        interpolate_depths(&tests->state->multisample, fragments, sample, depths);

    clamp_depths(tests->state, fragments, depths);
    convert_to_stored(tests->depth.size_B, depths, count);
}

/* ---- Stencil ---- */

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

/* ---- Both ---- */

/* Returns the lanes that fail. It goes lane by lane, since several primitives of a wave may cover
 * one sample, and is inlined for each size of depth, with and without the rarer tests. */
ALWAYS_INLINE uint64_t test_lanes(const struct tests *tests, const struct samples *samples,
                                  unsigned size_B, bool has_more)
{
    enum raster_compare comparison =
        tests->tests_depth ? tests->state->depth.compare : RASTER_ALWAYS;
    bool writes = size_B && tests->depth.access == ACCESS_WRITE_DEPTH;
    uint64_t failed = 0;

    for (uint64_t lanes = samples->lanes; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);
        float stored = size_B ? load_depth(size_B, samples->depth_hosts[lane]) : 0;
        bool passes =
            comparison == RASTER_ALWAYS || compare(comparison, samples->depths[lane], stored);

        if (has_more && tests->tests_bounds &&
            (stored < tests->bounds[0] || stored > tests->bounds[1]))
            passes = false;
        else if (has_more && tests->tests_stencil)
            passes &= test_stencil(tests, &samples->quads[lane / 4], lane, passes,
                                   samples->stencil_hosts[lane]);

        if (!passes)
            failed |= UINT64_C(1) << lane;
        else if (writes)
            store_depth(size_B, samples->depth_hosts[lane], samples->depths[lane]);
    }
    return failed;
}

static uint64_t find_failures(const struct tests *tests, const struct samples *samples)
{
    if (tests->tests_bounds || tests->tests_stencil)
        return test_lanes(tests, samples, tests->depth.size_B, true);

    switch (tests->depth.size_B) {
    case 2:
        return test_lanes(tests, samples, 2, false);
    case 3:
        return test_lanes(tests, samples, 3, false);
    default:
        return test_lanes(tests, samples, sizeof(float), false);
    }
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
        tests.bounds[0] = depth->min_bound;
        tests.bounds[1] = depth->max_bound;
        convert_to_stored(tests.depth.size_B, tests.bounds, ARRAY_LENGTH(tests.bounds));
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
    struct tests tests = plan_tests(state, shaded);
    struct samples samples;
    samples.quads = fragments->quads;

    for (unsigned sample = 0; sample < state->multisample.samples; sample++) {
        samples.lanes =
            lanes_with_samples(fragments->coverage, fragments->quad_count, 1U << sample);
        worker->samples_passed += count_bits(samples.lanes);
        if (!samples.lanes || (!tests.depth.size_B && !tests.tests_stencil))
            continue;

        if (tests.depth.size_B && !locate_samples(worker, &tests.depth, samples.quads,
                                                  samples.lanes, sample, samples.depth_hosts))
            return false;
        if (tests.tests_stencil && !locate_samples(worker, &tests.stencil, samples.quads,
                                                   samples.lanes, sample, samples.stencil_hosts))
            return false;
        if (tests.tests_depth)
            find_depths(&tests, fragments, sample, samples.depths);

        for (uint64_t failed = find_failures(&tests, &samples); failed; worker->samples_passed--)
            fragments->coverage[take_lowest_bit(&failed)] &= ~(1U << sample);
    }
    return true;
}
