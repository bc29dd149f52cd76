/* From a primitive in clip space to corners on the screen: culling, clipping, facing, polygon modes
 * and depth bias. */
#include "model/raster/shape.h"

#include <float.h>
#include <math.h>

enum clip_plane {
    PLANE_LEFT,
    PLANE_RIGHT,
    PLANE_TOP,
    PLANE_BOTTOM,
    PLANE_NEAR,
    PLANE_FAR,
    PLANE_FIRST_DISTANCE,
    PLANE_COUNT = PLANE_FIRST_DISTANCE + RASTER_MAX_DISTANCES,
};

enum {
    /* A plane adds one corner to a convex polygon. The rest is room for rounding errors. */
    MAX_CORNERS = 3 + 2 * PLANE_COUNT,
};

/* A primitive's vertices, and how far inside each plane they are. */
struct clipper {
    struct corner corners[3];
    double distances[3][PLANE_COUNT];
    unsigned outside[3]; /* Bits of enum clip_plane */
};

static void measure_vertex(const struct raster_clip *clip, const struct raster_viewport *viewport,
                           const struct raster_vertex *vertex, struct clipper *clipper,
                           unsigned index)
{
    const float *position = vertex->position;
    double w = position[3];
    struct corner *corner = &clipper->corners[index];
    double *distances = clipper->distances[index];

    *corner = (struct corner){
        .x = (double)position[0] * viewport->scale[0] + w * viewport->offset[0],
        .y = (double)position[1] * viewport->scale[1] + w * viewport->offset[1],
        .z = (double)position[2] * viewport->scale[2] + w * viewport->offset[2],
        .w = w,
        .weights = {index == 1, index == 2},
    };

    distances[PLANE_LEFT] = GUARD_BAND * w + corner->x;
    distances[PLANE_RIGHT] = GUARD_BAND * w - corner->x;
    distances[PLANE_TOP] = GUARD_BAND * w + corner->y;
    distances[PLANE_BOTTOM] = GUARD_BAND * w - corner->y;
    distances[PLANE_NEAR] = clip->near ? position[2] + (clip->near_is_minus_w ? w : 0) : 0;
    distances[PLANE_FAR] = clip->far ? w - position[2] : 0;

    /* Only the eye itself has w = 0 and is inside the guard band. */
    unsigned outside = w > 0 ? 0 : 1U << PLANE_COUNT;
    for (unsigned plane = 0; plane < PLANE_FIRST_DISTANCE; plane++)
        outside |= (distances[plane] < 0) << plane;

    for (uint64_t rest = clip->clip_distances; rest;) {
        unsigned i = take_lowest_bit(&rest);
        float distance = vertex->distances[i];

        distance = isnan(distance) ? -FLT_MAX : CLAMP(distance, -FLT_MAX, FLT_MAX);
        distances[PLANE_FIRST_DISTANCE + i] = distance;
        outside |= (distance < 0) << (PLANE_FIRST_DISTANCE + i);
    }
    clipper->outside[index] = outside;
}

/* The cull distances, and above them the sides of the discard band, that a vertex is outside. */
static unsigned cull_code(const struct raster_clip *clip, const struct raster_vertex *vertex)
{
    unsigned code = 0;

    for (uint64_t rest = clip->cull_distances; rest;) {
        unsigned i = take_lowest_bit(&rest);
        code |= (vertex->distances[i] < 0) << i;
    }

    for (unsigned axis = 0; axis < 2; axis++) {
        if (clip->discard[axis] == 0)
            continue;

        float limit = clip->discard[axis] * vertex->position[3];
        code |= (vertex->position[axis] < -limit) << (RASTER_MAX_DISTANCES + 2 * axis);
        code |= (vertex->position[axis] > limit) << (RASTER_MAX_DISTANCES + 2 * axis + 1);
    }
    return code;
}

/* False if nothing of the primitive can be seen. */
static bool measure(const struct raster_state *state, const struct raster_primitive *primitive,
                    unsigned viewport, struct clipper *clipper)
{
    unsigned all_outside = ~0U;
    unsigned all_culled = ~0U;

    for (unsigned i = 0; i < primitive->vertex_count; i++) {
        const struct raster_vertex *vertex = primitive->vertices[i];
        const struct corner *corner = &clipper->corners[i];

        measure_vertex(&state->clip, &state->viewports[viewport], vertex, clipper, i);
        if (!isfinite(corner->x + corner->y + corner->z + corner->w))
            return false;

        all_outside &= clipper->outside[i];
        all_culled &= cull_code(&state->clip, vertex);
    }
    return !all_outside && !all_culled;
}

static double mix(double from, double to, double fraction)
{
    return from + (to - from) * fraction;
}

static struct corner mix_corners(const struct corner *from, const struct corner *to,
                                 double fraction)
{
    return (struct corner){
        .x = mix(from->x, to->x, fraction),
        .y = mix(from->y, to->y, fraction),
        .z = mix(from->z, to->z, fraction),
        .w = mix(from->w, to->w, fraction),
        .weights = {mix(from->weights[0], to->weights[0], fraction),
                    mix(from->weights[1], to->weights[1], fraction)},
    };
}

/* ---- Points and lines ---- */

static void add_point(struct raster *raster, struct shape *shape, const struct clipper *clipper,
                      unsigned index, float size, double depth_bias)
{
    if (!clipper->outside[index])
        setup_point(raster, shape, &clipper->corners[index], size, depth_bias);
}

static void add_line(struct raster *raster, struct shape *shape, const struct clipper *clipper,
                     unsigned from, unsigned to, double depth_bias)
{
    if (clipper->outside[from] & clipper->outside[to])
        return;

    double start = 0;
    double end = 1;
    uint64_t planes = (clipper->outside[from] | clipper->outside[to]) & low_bits(PLANE_COUNT);
    while (planes) {
        unsigned plane = take_lowest_bit(&planes);
        double first = clipper->distances[from][plane];
        double crossing = first / (first - clipper->distances[to][plane]);

        if (first < 0)
            start = MAX(start, crossing);
        else
            end = MIN(end, crossing);
    }

    struct corner ends[2] = {clipper->corners[from], clipper->corners[to]};
    if (start > 0)
        ends[0] = mix_corners(&clipper->corners[from], &clipper->corners[to], start);
    if (end < 1)
        ends[1] = mix_corners(&clipper->corners[from], &clipper->corners[to], end);
    if (start >= end || ends[0].w <= 0 || ends[1].w <= 0)
        return;

    setup_line(raster, shape, ends, depth_bias);
}

/* ---- Triangles ---- */

static double distance_of(const struct clipper *clipper, const struct corner *corner,
                          unsigned plane)
{
    const double *weights = corner->weights;

    return (1 - weights[0] - weights[1]) * clipper->distances[0][plane] +
           weights[0] * clipper->distances[1][plane] + weights[1] * clipper->distances[2][plane];
}

/* One step of Sutherland and Hodgman. Returns the number of corners that are left. */
static unsigned clip_polygon(const struct clipper *clipper, unsigned plane, struct corner *corners,
                             unsigned count)
{
    struct corner before[MAX_CORNERS];
    unsigned left = 0;

    memcpy(before, corners, count * sizeof(*corners));
    for (unsigned i = 0; i < count && left + 2 <= MAX_CORNERS; i++) {
        const struct corner *here = &before[i];
        const struct corner *next = &before[(i + 1) % count];
        double here_distance = distance_of(clipper, here, plane);
        double next_distance = distance_of(clipper, next, plane);

        if (here_distance >= 0)
            corners[left++] = *here;

        /* Always from the inside, so that two triangles cut their shared edge at one place. */
        if (here_distance > 0 && next_distance < 0)
            corners[left++] =
                mix_corners(here, next, here_distance / (here_distance - next_distance));
        else if (here_distance < 0 && next_distance > 0)
            corners[left++] =
                mix_corners(next, here, next_distance / (next_distance - here_distance));
    }
    return left;
}

static void fill_clipped(struct raster *raster, struct shape *shape, const struct clipper *clipper,
                         uint64_t planes)
{
    struct corner corners[MAX_CORNERS];
    unsigned count = 3;

    memcpy(corners, clipper->corners, sizeof(clipper->corners));
    while (planes)
        count = clip_polygon(clipper, take_lowest_bit(&planes), corners, count);

    for (unsigned i = 2; i < count; i++) {
        if (corners[0].w > 0 && corners[i - 1].w > 0 && corners[i].w > 0)
            setup_triangle(raster, shape, &corners[0], &corners[i - 1], &corners[i]);
    }
}

/* The least difference that the depth attachment resolves, near the triangle. */
static double depth_resolution(const struct raster_state *state, const struct clipper *clipper)
{
    const struct texel_layout_info *layout = &texel_layouts[state->depth.surface.format.layout];
    if (layout->bits[0] && layout->bits[0] < 32)
        return 1.0 / (double)low_bits(layout->bits[0]);

    double deepest = FLT_MIN;
    for (unsigned i = 0; i < 3; i++) {
        const struct corner *corner = &clipper->corners[i];
        deepest = MAX(deepest, corner->w > 0 ? fabs(corner->z / corner->w) : 1);
    }
    return ldexp(FLT_EPSILON, ilogb(deepest));
}

static double depth_bias(const struct raster_state *state, const struct raster_depth_bias *bias,
                         const struct shape *shape, const struct clipper *clipper)
{
    if (bias->constant == 0 && bias->slope == 0)
        return 0;

    double slope = MAX(fabs(shape->depth.dx), fabs(shape->depth.dy));
    double offset = slope * bias->slope + depth_resolution(state, clipper) * bias->constant;
    if (bias->clamp > 0)
        return MIN(offset, bias->clamp);
    if (bias->clamp < 0)
        return MAX(offset, bias->clamp);
    return offset;
}

static void add_triangle(struct raster *raster, struct shape *shape, const struct clipper *clipper,
                         const struct raster_primitive *primitive)
{
    const struct raster_state *state = raster->state;
    const struct corner *corners = clipper->corners;
    unsigned outside = clipper->outside[0] | clipper->outside[1] | clipper->outside[2];

    double area = outside ? setup_planes_of_clipped(shape, corners) : setup_planes(shape, corners);
    shape->source.front_facing = state->front_is_clockwise ? area > 0 : area < 0;

    const struct raster_face *face = shape->source.front_facing ? &state->front : &state->back;
    if (face->culled)
        return;

    double bias = depth_bias(state, &face->bias, shape, clipper);
    shape->depth.constant += bias;

    if (face->polygon_mode == RASTER_POLYGON_POINT) {
        for (unsigned i = 0; i < 3; i++)
            add_point(raster, shape, clipper, i, primitive->vertices[i]->point_size, bias);
    } else if (face->polygon_mode == RASTER_POLYGON_LINE) {
        for (unsigned i = 0; i < 3; i++)
            add_line(raster, shape, clipper, i, (i + 1) % 3, bias);
    } else if (area == 0) {
        return;
    } else if (outside) {
        fill_clipped(raster, shape, clipper, outside & low_bits(PLANE_COUNT));
    } else if (face->polygon_mode == RASTER_POLYGON_BOUNDING_BOX) {
        setup_bounding_box(raster, shape, corners);
    } else {
        setup_triangle(raster, shape, &corners[0], &corners[1], &corners[2]);
    }
}

static struct raster_source describe_source(const struct raster_primitive *primitive)
{
    struct raster_source source = {
        .vertex_count = primitive->vertex_count,
        .provoking = primitive->provoking,
        .layer = primitive->layer,
        .viewport = primitive->viewport < RASTER_MAX_VIEWPORTS ? primitive->viewport : 0,
        .id = primitive->id,
        .front_facing = true,
    };

    for (unsigned i = 0; i < 3; i++) {
        const struct raster_vertex *vertex = primitive->vertices[i < source.vertex_count ? i : 0];
        source.attributes[i] = vertex->attributes;
        source.w[i] = vertex->position[3];
    }
    return source;
}

void raster_add(struct raster *raster, const struct raster_primitive *primitive)
{
    struct shape shape;
    struct clipper clipper;

    shape.source = describe_source(primitive);
    raster->counters.clipper_invocations++;
    if (!primitive->continues_stipple)
        raster->stipple_counter = 0;

    if (raster->state->discards ||
        !measure(raster->state, primitive, shape.source.viewport, &clipper))
        return;

    raster->counters.clipper_primitives++;
    if (primitive->vertex_count == 1)
        add_point(raster, &shape, &clipper, 0, primitive->vertices[0]->point_size, 0);
    else if (primitive->vertex_count == 2)
        add_line(raster, &shape, &clipper, 0, 1, 0);
    else
        add_triangle(raster, &shape, &clipper, primitive);
}
