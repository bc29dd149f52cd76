/* From corners on the screen to shapes: edges in fixed point, and planes for what is interpolated.
 */
#include "model/raster/shape.h"

#include <math.h>
#include <stdlib.h>

enum {
    HALF_PIXEL = SUBPIXELS / 2,
};

/* A place in subpixels: x and y. */
struct spot {
    int32_t at[2];
};

struct box {
    struct spot low;
    struct spot high;
};

/* What is linear on the screen, at one corner. */
struct linear_values {
    double inverse_w;
    double over_w[2];
    double depth;
};

static int32_t to_subpixels(double pixels)
{
    return (int32_t)lrint(CLAMP(pixels, -GUARD_BAND, GUARD_BAND) * SUBPIXELS);
}

static struct spot snap(const struct corner *corner)
{
    return (struct spot){
        {to_subpixels(corner->x / corner->w), to_subpixels(corner->y / corner->w)}};
}

static struct linear_values values_at(const struct corner *corner)
{
    double inverse_w = 1 / corner->w;

    return (struct linear_values){
        .inverse_w = inverse_w,
        .over_w = {corner->weights[0] * inverse_w, corner->weights[1] * inverse_w},
        .depth = corner->z / corner->w,
    };
}

static void set_origin(struct shape *shape, struct spot spot)
{
    shape->origin[0] = (double)spot.at[0] / SUBPIXELS;
    shape->origin[1] = (double)spot.at[1] / SUBPIXELS;
}

/* Twice the area, positive for clockwise. */
static int64_t cross(struct spot first, struct spot second, struct spot third)
{
    return (int64_t)(second.at[0] - first.at[0]) * (third.at[1] - first.at[1]) -
           (int64_t)(third.at[0] - first.at[0]) * (second.at[1] - first.at[1]);
}

/* ---- Planes ---- */

/* The plane with the values `at` where the two weights are (0, 0), (1, 0) and (0, 1). */
static struct plane plane_through(const struct plane weights[2], double at_0, double at_1,
                                  double at_2)
{
    return (struct plane){
        .dx = (at_1 - at_0) * weights[0].dx + (at_2 - at_0) * weights[1].dx,
        .dy = (at_1 - at_0) * weights[0].dy + (at_2 - at_0) * weights[1].dy,
        .constant = at_0,
    };
}

/* `weights` are those of the second and the third corner on the screen, and 0 at the origin. */
static void set_planes(struct shape *shape, const struct plane weights[2],
                       const struct linear_values at[3])
{
    shape->inverse_w = plane_through(weights, at[0].inverse_w, at[1].inverse_w, at[2].inverse_w);
    shape->depth = plane_through(weights, at[0].depth, at[1].depth, at[2].depth);
    for (unsigned i = 0; i < 2; i++)
        shape->over_w[i] =
            plane_through(weights, at[0].over_w[i], at[1].over_w[i], at[2].over_w[i]);
}

double setup_planes(struct shape *shape, const struct corner corners[3])
{
    struct spot spots[3] = {snap(&corners[0]), snap(&corners[1]), snap(&corners[2])};
    double area = (double)cross(spots[0], spots[1], spots[2]);
    if (area == 0) {
        shape->depth = (struct plane){0};
        return 0;
    }

    double scale = SUBPIXELS / area;
    const struct plane weights[2] = {
        {(spots[2].at[1] - spots[0].at[1]) * scale, (spots[0].at[0] - spots[2].at[0]) * scale, 0},
        {(spots[0].at[1] - spots[1].at[1]) * scale, (spots[1].at[0] - spots[0].at[0]) * scale, 0},
    };
    const struct linear_values at[3] = {values_at(&corners[0]), values_at(&corners[1]),
                                        values_at(&corners[2])};

    set_origin(shape, spots[0]);
    set_planes(shape, weights, at);
    return area;
}

static void add_scaled(struct plane *sum, const struct plane *plane, double scale)
{
    sum->dx += plane->dx * scale;
    sum->dy += plane->dy * scale;
    sum->constant += plane->constant * scale;
}

/* Olano and Greer: the rows of the inverse of the matrix of (x, y, w) are the planes of the weights
 * over w, whichever side of the eye the corners are on. */
double setup_planes_of_clipped(struct shape *shape, const struct corner corners[3])
{
    struct plane rows[3];
    for (unsigned i = 0; i < 3; i++) {
        const struct corner *next = &corners[(i + 1) % 3];
        const struct corner *last = &corners[(i + 2) % 3];

        rows[i] = (struct plane){
            .dx = next->y * last->w - last->y * next->w,
            .dy = last->x * next->w - next->x * last->w,
            .constant = next->x * last->y - last->x * next->y,
        };
    }

    double determinant =
        rows[0].dx * corners[0].x + rows[0].dy * corners[0].y + rows[0].constant * corners[0].w;
    shape->depth = (struct plane){0};
    if (determinant == 0)
        return 0;

    shape->origin[0] = shape->origin[1] = 0;
    shape->inverse_w = shape->over_w[0] = shape->over_w[1] = (struct plane){0};
    for (unsigned i = 0; i < 3; i++) {
        add_scaled(&shape->inverse_w, &rows[i], 1 / determinant);
        add_scaled(&shape->depth, &rows[i], corners[i].z / determinant);
    }
    add_scaled(&shape->over_w[0], &rows[1], 1 / determinant);
    add_scaled(&shape->over_w[1], &rows[2], 1 / determinant);
    return determinant;
}

/* ---- Edges ---- */

/* The inside is on the right, seen along (dx, dy). A top or a left edge owns the places on it. */
static struct edge edge_through(struct spot spot, int32_t dx, int32_t dy)
{
    bool owns_its_places = dy < 0 || (dy == 0 && dx > 0);

    return (struct edge){
        .dx = -dy,
        .dy = dx,
        .constant = (int64_t)dy * spot.at[0] - (int64_t)dx * spot.at[1] - !owns_its_places,
    };
}

static struct box box_round(const struct spot *spots, unsigned count)
{
    struct spot low = spots[0];
    struct spot high = spots[0];

    for (unsigned i = 1; i < count; i++) {
        for (unsigned axis = 0; axis < 2; axis++) {
            low.at[axis] = MIN(low.at[axis], spots[i].at[axis]);
            high.at[axis] = MAX(high.at[axis], spots[i].at[axis]);
        }
    }
    return (struct box){low, high};
}

static struct raster_rectangle pixels_round(const struct spot *spots, unsigned count)
{
    struct box box = box_round(spots, count);

    /* Places on the right and at the bottom belong to the neighbour. */
    return (struct raster_rectangle){
        .left = box.low.at[0] >> SUBPIXEL_BITS,
        .top = box.low.at[1] >> SUBPIXEL_BITS,
        .right = (box.high.at[0] + SUBPIXELS - 1) >> SUBPIXEL_BITS,
        .bottom = (box.high.at[1] + SUBPIXELS - 1) >> SUBPIXEL_BITS,
    };
}

/* A triangle or a parallelogram, of either winding. */
static void keep_polygon(struct raster *raster, struct shape *shape, const struct spot *spots,
                         unsigned count)
{
    int64_t area = cross(spots[0], spots[1], spots[2]);
    if (area == 0)
        return;

    int32_t sign = area > 0 ? 1 : -1;
    for (unsigned i = 0; i < count; i++) {
        struct spot next = spots[i + 1 < count ? i + 1 : 0];
        shape->edges[i] = edge_through(spots[i], sign * (next.at[0] - spots[i].at[0]),
                                       sign * (next.at[1] - spots[i].at[1]));
    }

    shape->edge_count = count;
    shape->bounds = pixels_round(spots, count);
    shape->by_pixel = false;
    keep_shape(raster, shape);
}

static void keep_box(struct raster *raster, struct shape *shape, struct spot low, struct spot high)
{
    const struct spot spots[] = {low, {{high.at[0], low.at[1]}}, high, {{low.at[0], high.at[1]}}};

    shape->stippled = false;
    keep_polygon(raster, shape, spots, 4);
}

/* ---- Triangles and points ---- */

void setup_triangle(struct raster *raster, struct shape *shape, const struct corner *first,
                    const struct corner *second, const struct corner *third)
{
    const struct spot spots[] = {snap(first), snap(second), snap(third)};

    shape->stippled = false;
    keep_polygon(raster, shape, spots, 3);
}

void setup_bounding_box(struct raster *raster, struct shape *shape, const struct corner corners[3])
{
    const struct spot spots[] = {snap(&corners[0]), snap(&corners[1]), snap(&corners[2])};
    struct box box = box_round(spots, 3);

    keep_box(raster, shape, box.low, box.high);
}

void setup_point(struct raster *raster, struct shape *shape, const struct corner *corner,
                 float size, double depth_bias)
{
    if (!(size > 0))
        return;

    struct spot center = snap(corner);
    struct linear_values at = values_at(corner);
    set_origin(shape, center);
    shape->inverse_w = (struct plane){.constant = at.inverse_w};
    shape->depth = (struct plane){.constant = at.depth + depth_bias};

    if (shape->source.vertex_count == 1) {
        shape->over_w[0] = (struct plane){.dx = at.inverse_w / size, .constant = at.inverse_w / 2};
        shape->over_w[1] = (struct plane){.dy = at.inverse_w / size, .constant = at.inverse_w / 2};
    } else {
        shape->over_w[0] = (struct plane){.constant = at.over_w[0]};
        shape->over_w[1] = (struct plane){.constant = at.over_w[1]};
    }

    int32_t half = to_subpixels(size / 2);
    keep_box(raster, shape, (struct spot){{center.at[0] - half, center.at[1] - half}},
             (struct spot){{center.at[0] + half, center.at[1] + half}});
}

/* ---- Lines ---- */

struct line {
    struct spot ends[2];
    int32_t delta[2];
    unsigned major; /* The axis along which it is longer */
    double width;
};

/* How far along the line a place is, from 0 to 1: by projection, or by the major axis alone. */
static struct plane progress_along(const struct line *line, bool projects)
{
    double dx = projects || line->major == 0 ? line->delta[0] : 0;
    double dy = projects || line->major == 1 ? line->delta[1] : 0;
    double scale = SUBPIXELS / (dx * dx + dy * dy);

    return (struct plane){.dx = dx * scale, .dy = dy * scale};
}

static void advance_stipple(struct raster *raster, double length)
{
    double period = (double)raster->state->lines.stipple_factor * STIPPLE_BITS;

    if (period > 0)
        raster->stipple_counter = fmod(raster->stipple_counter + length, period);
}

/* A rectangle or a parallelogram: the line, moved by half its width to each side. */
static void keep_band(struct raster *raster, struct shape *shape, const struct line *line,
                      bool is_rectangle)
{
    double length = is_rectangle ? hypot(line->delta[0], line->delta[1])
                                 : (double)abs(line->delta[line->major]);
    int32_t side[2] = {0, 0};

    if (is_rectangle) {
        side[0] = to_subpixels(-line->delta[1] / length * line->width / 2);
        side[1] = to_subpixels(line->delta[0] / length * line->width / 2);
    } else {
        side[!line->major] = to_subpixels(line->width / 2);
    }

    struct plane progress = progress_along(line, is_rectangle);
    shape->stipple = (struct plane){.constant = raster->stipple_counter};
    add_scaled(&shape->stipple, &progress, length / SUBPIXELS);
    advance_stipple(raster, length / SUBPIXELS);

    const int32_t *from = line->ends[0].at;
    const int32_t *to = line->ends[1].at;
    const struct spot spots[] = {
        {{from[0] - side[0], from[1] - side[1]}},
        {{to[0] - side[0], to[1] - side[1]}},
        {{to[0] + side[0], to[1] + side[1]}},
        {{from[0] + side[0], from[1] + side[1]}},
    };
    keep_polygon(raster, shape, spots, 4);
}

/* The first column, along the major axis, whose diamond the line leaves after one of its ends. As
 * in the specification, the end is taken to be a little to the left, and much less upwards. */
static int32_t first_column_left(const struct line *line, struct spot end)
{
    end.at[!line->major] -= to_subpixels((line->width - 1) / 2);

    int32_t pixel[2];
    int32_t from_center[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        pixel[axis] = (end.at[axis] - 1) >> SUBPIXEL_BITS;
        from_center[axis] = end.at[axis] - pixel[axis] * SUBPIXELS - HALF_PIXEL;
    }

    int32_t distance = abs(from_center[0]) + abs(from_center[1]);
    bool in_diamond = distance < HALF_PIXEL || (distance == HALF_PIXEL && from_center[0] > 0);
    bool forwards = line->delta[line->major] > 0;
    bool past_center = forwards == (from_center[line->major] > 0);

    if (in_diamond || !past_center)
        return pixel[line->major];
    return pixel[line->major] + (forwards ? 1 : -1);
}

/* In each column from the first that it leaves, the line has the pixels whose centres are within
 * half its width. */
static void keep_bresenham(struct raster *raster, struct shape *shape, const struct line *line)
{
    unsigned major = line->major;
    int32_t direction = line->delta[major] > 0 ? 1 : -1;
    int32_t first = first_column_left(line, line->ends[0]);
    int32_t count = (first_column_left(line, line->ends[1]) - first) * direction;
    if (count <= 0)
        return;

    struct spot low = line->ends[0];
    struct spot high = line->ends[0];
    low.at[!major] -= to_subpixels(line->width / 2);
    high.at[!major] += to_subpixels(line->width / 2);

    /* Seen along this direction, `high` is to the right of `low`. */
    int32_t sign = major == 0 ? direction : -direction;
    shape->edges[0] = edge_through(low, sign * line->delta[0], sign * line->delta[1]);
    shape->edges[1] = edge_through(high, -sign * line->delta[0], -sign * line->delta[1]);
    shape->edge_count = 2;
    shape->by_pixel = true;

    int32_t start = direction > 0 ? first : first - count + 1;
    int32_t margin = (int32_t)line->width / 2 + 2;
    struct raster_rectangle round = pixels_round(line->ends, 2);
    if (major == 0)
        shape->bounds = (struct raster_rectangle){start, round.top - margin, start + count,
                                                  round.bottom + margin};
    else
        shape->bounds = (struct raster_rectangle){round.left - margin, start, round.right + margin,
                                                  start + count};

    /* The counter is in the middle of its step at the centre of each pixel. */
    shape->stipple = (struct plane){
        .dx = major == 0 ? direction : 0,
        .dy = major == 1 ? direction : 0,
        .constant =
            raster->stipple_counter + 0.5 + (shape->origin[major] - first - 0.5) * direction,
    };
    advance_stipple(raster, count);
    keep_shape(raster, shape);
}

void setup_line(struct raster *raster, struct shape *shape, const struct corner ends[2],
                double depth_bias)
{
    const struct raster_lines *lines = &raster->state->lines;
    struct line line = {.ends = {snap(&ends[0]), snap(&ends[1])}};

    for (unsigned axis = 0; axis < 2; axis++)
        line.delta[axis] = line.ends[1].at[axis] - line.ends[0].at[axis];
    line.major = abs(line.delta[1]) > abs(line.delta[0]);
    if (line.delta[line.major] == 0 || !(lines->width >= 0))
        return;

    bool is_bresenham = lines->mode == RASTER_LINE_BRESENHAM;
    bool is_rectangle = lines->mode == RASTER_LINE_RECTANGLE;
    line.width = MIN(lines->width, RASTER_MAX_SIZE);
    if (is_bresenham)
        line.width = MAX(round(line.width), 1);

    /* The pixels of a wide Bresenham line's column are copies of one. */
    bool projects = is_rectangle || (is_bresenham && line.width == 1);
    const struct plane weights[2] = {progress_along(&line, projects)};
    const struct linear_values at[3] = {values_at(&ends[0]), values_at(&ends[1]),
                                        values_at(&ends[0])};
    set_origin(shape, line.ends[0]);
    set_planes(shape, weights, at);
    shape->depth.constant += depth_bias;
    shape->stippled = lines->stipple_factor != 0;

    if (is_bresenham)
        keep_bresenham(raster, shape, &line);
    else
        keep_band(raster, shape, &line, is_rectangle);
}
