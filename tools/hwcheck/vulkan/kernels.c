#include "tools/hwcheck/vulkan/kernels.h"

#include "tests/harness/check.h"

#include <math.h>
#include <stdlib.h>

/* As in the shaders. */
#define COPY_GROUP_WORDS 4096
#define REDUCTION_GROUP_WORDS 16384
#define MATRIX_TILE 64
#define GROUP_BODIES 256
#define SOFTENING 0.01

#define OPERATIONS_PER_PAIR 20 /* the customary count for a pair of bodies */
#define CHECKED_BODIES 509
#define FORCE_TOLERANCE 1e-3 /* of the sum of the forces' sizes */

/* The size of the copy and of the reduction is in words. */

static void fill_words(void *input, uint32_t size)
{
    uint64_t random = 1;
    for (uint32_t i = 0; i < size; i++)
        ((uint32_t *)input)[i] = check_random(&random);
}

static struct plan plan_copy(uint32_t size)
{
    uint64_t size_B = size * sizeof(uint32_t);
    return (struct plan){size_B, size_B, size / COPY_GROUP_WORDS, 2.0 * (double)size_B};
}

static void check_copy(const void *input, const void *output, uint32_t size)
{
    const uint32_t *source = input;
    const uint32_t *copied = output;
    for (uint32_t i = 0; i < size; i++) {
        if (copied[i] != source[i])
            FAIL("word %u is %#x, not %#x", i, copied[i], source[i]);
    }
}

static struct plan plan_reduction(uint32_t size)
{
    uint64_t size_B = size * sizeof(uint32_t);
    uint32_t group_count = size / REDUCTION_GROUP_WORDS;
    return (struct plan){size_B, group_count * sizeof(uint32_t), group_count, (double)size_B};
}

static void check_reduction(const void *input, const void *output, uint32_t size)
{
    const uint32_t *words = input;
    const uint32_t *sums = output;
    for (uint32_t group = 0; group < size / REDUCTION_GROUP_WORDS; group++) {
        uint32_t sum = 0;
        for (uint32_t i = 0; i < REDUCTION_GROUP_WORDS; i++)
            sum += words[group * REDUCTION_GROUP_WORDS + i];
        if (sums[group] != sum)
            FAIL("the sum of workgroup %u is %#x, not %#x", group, sums[group], sum);
    }
}

/* Two square matrices of small integers, so that the product is exact in any order. */

static struct plan plan_matrix_product(uint32_t size)
{
    uint64_t matrix_B = sizeof(float) * size * size;
    uint32_t tiles = size / MATRIX_TILE;
    return (struct plan){2 * matrix_B, matrix_B, tiles * tiles, 2.0 * size * size * size};
}

static void fill_matrices(void *input, uint32_t size)
{
    uint64_t random = 2;
    for (uint32_t i = 0; i < 2 * size * size; i++)
        ((float *)input)[i] = (float)(check_random(&random) % 17) - 8;
}

static double dot(const float *row, const double *vector, uint32_t size)
{
    double sum = 0;
    for (uint32_t i = 0; i < size; i++)
        sum += row[i] * vector[i];
    return sum;
}

/* Freivalds' check covers every element in quadratic time: C x = A (B x) for a random x. */
static void check_matrix_product(const void *input, const void *output, uint32_t size)
{
    const float *a = input;
    const float *b = a + size * size;
    const float *c = output;
    double *x = calloc(2 * size, sizeof(*x));
    CHECK(x);
    double *bx = x + size;

    uint64_t random = 3;
    for (uint32_t i = 0; i < size; i++)
        x[i] = (double)(check_random(&random) % UINT16_MAX + 1);
    for (uint32_t row = 0; row < size; row++)
        bx[row] = dot(b + row * size, x, size);

    for (uint32_t row = 0; row < size; row++) {
        double actual = dot(c + row * size, x, size);
        double expected = dot(a + row * size, bx, size);
        if (actual != expected)
            FAIL("the weighted sum of row %u is %f, not %f", row, actual, expected);
    }
    free(x);
}

/* A body is a position and a mass. Its result is an acceleration. */

static struct plan plan_n_body(uint32_t size)
{
    uint64_t size_B = size * sizeof(float[4]);
    return (struct plan){size_B, size_B, size / GROUP_BODIES,
                         (double)size * size * OPERATIONS_PER_PAIR};
}

static void fill_bodies(void *input, uint32_t size)
{
    uint64_t random = 4;
    for (uint32_t i = 0; i < 4 * size; i++)
        ((float *)input)[i] = (float)(check_random(&random) % UINT16_MAX) / UINT16_MAX;
}

static void check_body(const float (*bodies)[4], uint32_t size, uint32_t index, const float *actual)
{
    double expected[3] = {0};
    double scale = 0;
    for (uint32_t other = 0; other < size; other++) {
        double apart[3];
        double square = SOFTENING;
        for (unsigned axis = 0; axis < 3; axis++) {
            apart[axis] = bodies[other][axis] - bodies[index][axis];
            square += apart[axis] * apart[axis];
        }

        double pull = bodies[other][3] / (square * sqrt(square));
        for (unsigned axis = 0; axis < 3; axis++)
            expected[axis] += apart[axis] * pull;
        scale += bodies[other][3] / square;
    }

    for (unsigned axis = 0; axis < 3; axis++) {
        if (!(fabs(actual[axis] - expected[axis]) <= FORCE_TOLERANCE * scale))
            FAIL("axis %u of body %u is %g, not %g", axis, index, actual[axis], expected[axis]);
    }
}

static void check_n_body(const void *input, const void *output, uint32_t size)
{
    for (uint32_t index = 0; index < size; index += size / CHECKED_BODIES)
        check_body(input, size, index, (const float *)output + 4 * index);
}

/* 256 MiB is more than any supported GPU's cache. */
const struct kernel kernels[] = {
    {"copy", "GB/s", 64 << 20, 16384, true, plan_copy, fill_words, check_copy},
    {"reduction", "GB/s", 64 << 20, 32768, false, plan_reduction, fill_words, check_reduction},
    {"matrix_product", "GFLOP/s", 2048, 128, false, plan_matrix_product, fill_matrices,
     check_matrix_product},
    {"n_body", "GFLOP/s", 131072, 512, false, plan_n_body, fill_bodies, check_n_body},
};

const size_t kernel_count = ARRAY_LENGTH(kernels);
