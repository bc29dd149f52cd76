/* A domain is drawn as rings, whose sides run clockwise. Each side is stitched to the same side of
 * the next ring inwards. */
#include "model/raster/tessellator.h"

#include <math.h>

enum {
    ONE = 1 << 16,

    /* Keeps points apart where a fractional level would let a segment shrink to nothing. */
    SHORTEST_SEGMENT = 4,
};

/* An edge from 0 to ONE, cut into segments. */
struct division {
    unsigned segments;
    int32_t at[TESS_MAX_LEVEL + 1];
};

/* One side of a ring, with both its corners. */
struct side {
    unsigned segments;
    uint16_t points[TESS_MAX_LEVEL + 1];
    const int32_t *along; /* Where the points are, projected onto the domain's edge */
};

struct builder {
    const struct tess_mode *mode;
    struct tessellation *result;
};

/* ---- Levels ---- */

static float clamp_level(enum tess_spacing spacing, float level)
{
    float least = spacing == TESS_FRACTIONAL_EVEN ? 2 : 1;
    float most = spacing == TESS_FRACTIONAL_ODD ? TESS_MAX_LEVEL - 1 : TESS_MAX_LEVEL;

    return level > least ? MIN(level, most) : least;
}

/* With fractional spacing, the two short segments are those next to the middle. */
static struct division divide(enum tess_spacing spacing, float wanted_level)
{
    double level = clamp_level(spacing, wanted_level);
    struct division division = {.segments = (unsigned)ceil(level)};

    if (spacing == TESS_EQUAL)
        level = division.segments;
    else if (division.segments % 2 != (spacing == TESS_FRACTIONAL_ODD))
        division.segments++;

    unsigned middle = division.segments / 2;
    for (unsigned i = 1; i < middle; i++)
        division.at[i] = (int32_t)lrint(i / level * ONE);

    if (middle) {
        int32_t *at = &division.at[middle];
        *at = division.segments % 2 ? (int32_t)lrint((1 - 1 / level) * ONE / 2) : ONE / 2;

        if (middle > 1)
            at[-1] = MIN(at[-1], at[0] - SHORTEST_SEGMENT);
        else
            at[0] = MAX(at[0], SHORTEST_SEGMENT);
    }

    for (unsigned i = 0; i <= middle; i++)
        division.at[division.segments - i] = ONE - division.at[i];
    return division;
}

/* An inner level of 1 counts as a little more, unless all levels are 1. With odd spacing the first
 * ring then lies on the edge itself, so that it brings no inner triangle. */
static struct division divide_inner(enum tess_spacing spacing, float level)
{
    if (clamp_level(spacing, level) > 1)
        return divide(spacing, level);
    if (spacing == TESS_FRACTIONAL_ODD)
        return (struct division){3, {0, 0, ONE, ONE}};
    return divide(spacing, 2);
}

static bool are_all_one(enum tess_spacing spacing, const float *levels, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (clamp_level(spacing, levels[i]) > 1)
            return false;
    }
    return true;
}

/* ---- Output ---- */

static uint16_t add_point(struct builder *builder, int32_t u, int32_t v)
{
    struct tessellation *result = builder->result;

    result->u[result->point_count] = (float)u / ONE;
    result->v[result->point_count] = (float)v / ONE;
    return result->point_count++;
}

static uint16_t *add_primitive(struct builder *builder)
{
    struct tessellation *result = builder->result;
    return &result->indices[(size_t)result->primitive_count++ * result->primitive_size];
}

/* The corners are given clockwise. */
static void add_triangle(struct builder *builder, uint16_t first, uint16_t second, uint16_t third)
{
    uint16_t *indices = add_primitive(builder);

    indices[0] = first;
    indices[1] = builder->mode->clockwise ? second : third;
    indices[2] = builder->mode->clockwise ? third : second;
}

/* Fills the strip between two parallel sides, always taking the segment that lies further back. */
static void stitch(struct builder *builder, const struct side *outer, const struct side *inner)
{
    unsigned i = 0;
    unsigned j = 0;

    while (i < outer->segments || j < inner->segments) {
        bool takes_outer = j == inner->segments ||
                           (i < outer->segments && outer->along[i] + outer->along[i + 1] <=
                                                       inner->along[j] + inner->along[j + 1]);
        if (takes_outer) {
            add_triangle(builder, outer->points[i], outer->points[i + 1], inner->points[j]);
            i++;
        } else {
            add_triangle(builder, outer->points[i], inner->points[j + 1], inner->points[j]);
            j++;
        }
    }
}

/* Each side ends where the next begins. */
static void join_sides(struct side *sides, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        sides[i].points[sides[i].segments] = sides[(i + 1) % count].points[0];
}

/* ---- Triangles ---- */

/* The sides go from the corner w = 1 to u = 1, to v = 1, and back. */
static uint16_t add_point_of_triangle(struct builder *builder, unsigned side, int32_t towards_end,
                                      int32_t towards_opposite)
{
    int32_t towards_start = ONE - towards_end - towards_opposite;

    if (side == 0)
        return add_point(builder, towards_end, towards_opposite);
    if (side == 1)
        return add_point(builder, towards_start, towards_end);
    return add_point(builder, towards_opposite, towards_start);
}

/* The points of a ring lie on the perpendiculars through those of the divided edge. Ring 0 is the
 * edge itself. */
static void add_triangle_side(struct builder *builder, unsigned index,
                              const struct division *division, unsigned ring, struct side *side)
{
    int32_t corner = division->at[ring];
    int32_t inset = (2 * corner + 1) / 3;

    side->segments = division->segments - 2 * ring;
    side->along = &division->at[ring];
    for (unsigned i = 0; i < side->segments; i++)
        side->points[i] =
            add_point_of_triangle(builder, index, side->along[i] - corner + inset, inset);
}

static void tessellate_triangle(struct builder *builder, const float outer[3], float inner)
{
    static const unsigned level_of_side[] = {1, 2, 0};
    enum tess_spacing spacing = builder->mode->spacing;
    struct division edges[3];
    struct side sides[3];

    for (unsigned i = 0; i < 3; i++) {
        edges[i] = divide(spacing, outer[level_of_side[i]]);
        add_triangle_side(builder, i, &edges[i], 0, &sides[i]);
    }
    join_sides(sides, 3);

    bool is_plain = are_all_one(spacing, outer, 3) && are_all_one(spacing, &inner, 1);
    struct division division = is_plain ? divide(spacing, 1) : divide_inner(spacing, inner);

    for (unsigned ring = 1; 2 * ring <= division.segments; ring++) {
        struct side next[3];

        for (unsigned i = 0; i < 3; i++)
            add_triangle_side(builder, i, &division, ring, &next[i]);
        if (next[0].segments == 0)
            next[0].points[0] = next[1].points[0] = next[2].points[0] =
                add_point(builder, ONE / 3, ONE / 3);
        join_sides(next, 3);

        for (unsigned i = 0; i < 3; i++)
            stitch(builder, &sides[i], &next[i]);
        memcpy(sides, next, sizeof(sides));
    }

    if (division.segments % 2)
        add_triangle(builder, sides[0].points[0], sides[1].points[0], sides[2].points[0]);
}

/* ---- Quads ---- */

/* The sides go from (0, 0) to (1, 0), to (1, 1), to (0, 1), and back. */
static void add_quad_edge(struct builder *builder, unsigned index, const struct division *division,
                          struct side *side)
{
    side->segments = division->segments;
    side->along = division->at;

    for (unsigned i = 0; i < side->segments; i++) {
        int32_t along = index < 2 ? division->at[i] : ONE - division->at[i];
        int32_t across = index == 1 || index == 2 ? ONE : 0;

        side->points[i] =
            index % 2 ? add_point(builder, across, along) : add_point(builder, along, across);
    }
}

/* Adds the points inside the domain, row by row, and the triangles between them. The diagonals
 * point inwards, as those of concentric rings would. */
static void add_grid(struct builder *builder, const struct division *u, const struct division *v)
{
    unsigned row_length = u->segments - 1;

    for (unsigned j = 1; j < v->segments; j++) {
        for (unsigned i = 1; i < u->segments; i++) {
            uint16_t point = add_point(builder, u->at[i], v->at[j]);
            if (i == 1 || j == 1)
                continue;

            const uint16_t cell[] = {point - row_length - 1, point - row_length, point, point - 1};
            unsigned turn = (2 * i > u->segments) != (2 * j > v->segments);
            add_triangle(builder, cell[turn], cell[turn + 1], cell[turn + 2]);
            add_triangle(builder, cell[turn], cell[turn + 2], cell[(turn + 3) % 4]);
        }
    }
}

static void tessellate_quad(struct builder *builder, const float outer[4], const float inner[2])
{
    static const unsigned level_of_side[] = {1, 2, 3, 0};
    enum tess_spacing spacing = builder->mode->spacing;
    struct division edges[4];
    struct side sides[4];

    for (unsigned i = 0; i < 4; i++) {
        edges[i] = divide(spacing, outer[level_of_side[i]]);
        add_quad_edge(builder, i, &edges[i], &sides[i]);
    }
    join_sides(sides, 4);

    if (are_all_one(spacing, outer, 4) && are_all_one(spacing, inner, 2)) {
        add_triangle(builder, sides[0].points[0], sides[1].points[0], sides[2].points[0]);
        add_triangle(builder, sides[0].points[0], sides[2].points[0], sides[3].points[0]);
        return;
    }

    const struct division grid[] = {divide_inner(spacing, inner[0]),
                                    divide_inner(spacing, inner[1])};
    int row_length = (int)grid[0].segments - 1;
    const int steps[] = {1, row_length, -1, -row_length};
    int point = (int)builder->result->point_count;
    add_grid(builder, &grid[0], &grid[1]);

    for (unsigned i = 0; i < 4; i++) {
        struct side border = {.segments = grid[i % 2].segments - 2, .along = &grid[i % 2].at[1]};

        border.points[0] = point;
        for (unsigned k = 1; k <= border.segments; k++) {
            point += steps[i];
            border.points[k] = point;
        }
        stitch(builder, &sides[i], &border);
    }
}

/* ---- Isolines ---- */

static void tessellate_isolines(struct builder *builder, const float outer[2])
{
    struct division lines = divide(TESS_EQUAL, outer[0]);
    struct division segments = divide(builder->mode->spacing, outer[1]);

    for (unsigned j = 0; j < lines.segments; j++) {
        add_point(builder, 0, lines.at[j]);

        for (unsigned i = 1; i <= segments.segments; i++) {
            uint16_t *indices = add_primitive(builder);
            indices[1] = add_point(builder, segments.at[i], lines.at[j]);
            indices[0] = indices[1] - 1;
        }
    }
}

void tessellate(const struct tess_mode *mode, const float outer[4], const float inner[2],
                struct tessellation *result)
{
    static const unsigned outer_counts[] = {
        [TESS_ISOLINES] = 2, [TESS_TRIANGLES] = 3, [TESS_QUADS] = 4};
    struct builder builder = {mode, result};
    bool discarded = false;

    result->point_count = 0;
    result->primitive_count = 0;
    result->primitive_size = mode->domain == TESS_ISOLINES ? 2 : 3;
    for (unsigned i = 0; i < outer_counts[mode->domain]; i++)
        discarded |= !(outer[i] > 0);

    if (!discarded && mode->domain == TESS_ISOLINES)
        tessellate_isolines(&builder, outer);
    else if (!discarded && mode->domain == TESS_TRIANGLES)
        tessellate_triangle(&builder, outer, inner[0]);
    else if (!discarded)
        tessellate_quad(&builder, outer, inner);

    if (mode->points) {
        result->primitive_size = 1;
        result->primitive_count = result->point_count;
        for (unsigned i = 0; i < result->point_count; i++)
            result->indices[i] = i;
    }
}
