/* The tessellator, against the rules of Vulkan's specification. */
#include "model/raster/tessellator.h"
#include "tests/harness/check.h"

#include <math.h>
#include <stdlib.h>

static struct tessellation result;

static float random_level(uint64_t *seed)
{
    static const float special[] = {0.5F, 1, 1.0001F, 2, 3, 3.00001F, 4.00001F, 63, 64, 1000};

    if (check_random(seed) % 2)
        return special[check_random(seed) % ARRAY_LENGTH(special)];
    return (float)(1 + check_random(seed) % 2000) / 100;
}

/* Positive for clockwise. */
static double area_of_triangle(const uint16_t *indices)
{
    double sum = 0;

    for (unsigned i = 0; i < 3; i++) {
        unsigned next = indices[(i + 1) % 3];
        sum += (double)result.u[indices[i]] * result.v[next] -
               (double)result.u[next] * result.v[indices[i]];
    }
    return sum / 2;
}

static int compare_floats(const void *first, const void *second)
{
    return (*(const float *)first > *(const float *)second) -
           (*(const float *)first < *(const float *)second);
}

/* The values of `along` of the points whose `across` is 0, in order. */
static unsigned points_on_edge(const float *across, const float *along, float *places)
{
    unsigned count = 0;

    for (unsigned i = 0; i < result.point_count; i++) {
        if (across[i] == 0)
            places[count++] = along[i];
    }
    qsort(places, count, sizeof(*places), compare_floats);
    return count;
}

TEST(triangles_of_one_winding_fill_the_domain_exactly)
{
    uint64_t seed = 1;

    for (unsigned round = 0; round < 3000; round++) {
        struct tess_mode mode = {round % 2 ? TESS_QUADS : TESS_TRIANGLES, round % 3,
                                 .clockwise = round % 5 == 0};
        float levels[6];
        for (unsigned i = 0; i < ARRAY_LENGTH(levels); i++)
            levels[i] = random_level(&seed);
        tessellate(&mode, levels, &levels[4], &result);

        bool has_ring_on_edge =
            mode.spacing == TESS_FRACTIONAL_ODD && MIN(levels[4], levels[5]) <= 1;
        double total = 0;
        for (size_t i = 0; i < result.primitive_count; i++) {
            double area = area_of_triangle(&result.indices[3 * i]) * (mode.clockwise ? 1 : -1);
            CHECK(area > 0 || (area == 0 && has_ring_on_edge));
            total += area;
        }
        CHECK(total == (mode.domain == TESS_QUADS ? 1 : 0.5));
    }
}

TEST(an_outer_edge_is_symmetric_and_depends_on_its_level_alone)
{
    uint64_t seed = 2;

    for (unsigned round = 0; round < 600; round++) {
        float level = random_level(&seed);
        float first[TESS_MAX_LEVEL + 1];
        float second[TESS_MAX_LEVEL + 1];

        tessellate(&(struct tess_mode){.domain = TESS_QUADS, .spacing = round % 3},
                   (float[]){level, 3, 5, 7}, (float[]){1 + random_level(&seed), 2}, &result);
        unsigned count = points_on_edge(result.u, result.v, first);

        tessellate(&(struct tess_mode){.domain = TESS_TRIANGLES, .spacing = round % 3},
                   (float[]){2, level, 9, 0}, (float[]){1 + random_level(&seed), 0}, &result);
        CHECK_EQUAL(points_on_edge(result.v, result.u, second), count);

        for (unsigned i = 0; i < count; i++)
            CHECK(first[i] == second[i] && first[i] == 1 - first[count - 1 - i]);
    }
}

TEST(fractional_spacing_has_two_short_segments)
{
    static const struct {
        enum tess_spacing spacing;
        float level;
        unsigned count;
        float places[7];
    } cases[] = {
        {TESS_EQUAL, 3.2F, 5, {0, 0.25F, 0.5F, 0.75F, 1}},
        {TESS_FRACTIONAL_EVEN, 1, 3, {0, 0.5F, 1}},
        {TESS_FRACTIONAL_EVEN, 2.5F, 5, {0, 0.4F, 0.5F, 0.6F, 1}},
        {TESS_FRACTIONAL_ODD, 1, 2, {0, 1}},
        {TESS_FRACTIONAL_ODD, 4, 6, {0, 0.25F, 0.375F, 0.625F, 0.75F, 1}},
    };

    for (unsigned i = 0; i < ARRAY_LENGTH(cases); i++) {
        tessellate(&(struct tess_mode){.domain = TESS_ISOLINES, .spacing = cases[i].spacing},
                   (float[]){1, cases[i].level, 0, 0}, (float[]){0, 0}, &result);

        CHECK_EQUAL(result.point_count, cases[i].count);
        for (unsigned k = 0; k < cases[i].count; k++)
            CHECK(fabsf(result.u[k] - cases[i].places[k]) < 1e-5);
    }
}

TEST(counts_of_points_and_primitives)
{
    static const struct {
        enum tess_domain domain;
        float outer[4];
        float inner[2];
        unsigned points;
        unsigned primitives;
    } cases[] = {
        {TESS_TRIANGLES, {1, 1, 1}, {1}, 3, 1},
        {TESS_TRIANGLES, {1, 2, 1}, {NAN}, 5, 4},
        {TESS_TRIANGLES, {3, 3, 3}, {3}, 12, 13},
        {TESS_TRIANGLES, {3, 0, 3}, {3}, 0, 0},
        {TESS_QUADS, {1, 1, 1, 1}, {1, 1}, 4, 2},
        {TESS_QUADS, {1, 1, 1, 1}, {4, 1}, 7, 8},
        {TESS_QUADS, {99, 99, 99, 99}, {99, 99}, TESS_MAX_POINTS, TESS_MAX_INDICES / 3},
        {TESS_QUADS, {1, 1, 1, NAN}, {1, 1}, 0, 0},
        {TESS_ISOLINES, {3, 2, 0, 0}, {0, 0}, 9, 6},
    };

    for (unsigned i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct tess_mode mode = {.domain = cases[i].domain};

        tessellate(&mode, cases[i].outer, cases[i].inner, &result);
        CHECK_EQUAL(result.point_count, cases[i].points);
        CHECK_EQUAL(result.primitive_count, cases[i].primitives);

        mode.points = true;
        tessellate(&mode, cases[i].outer, cases[i].inner, &result);
        CHECK_EQUAL(result.primitive_count * result.primitive_size, cases[i].points);
    }
}
