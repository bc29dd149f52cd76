/* Results that the hardware's instructions alone are too coarse for. */
#include "tests/vulkan/fixture.h"

#include <math.h>

#define MAX_ULPS 2

static void check_close(double actual, double expected, double x)
{
    uint64_t apart = double_to_bits(actual) - double_to_bits(expected);
    if (apart + MAX_ULPS > 2 * MAX_ULPS)
        FAIL("for %a the result is %a, not %a", x, actual, expected);
}

GPU_TEST(roots_of_doubles_have_double_precision)
{
    const double values[] = {0, 0.5, 2, 3, 1e-300, 7e300, 0x1p-1000, 123456.789, INFINITY};
    double rows[ARRAY_LENGTH(values)][4] = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(values); i++)
        rows[i][0] = values[i];

    struct buffer buffer = gpu_buffer_with(gpu, rows, sizeof(rows));
    gpu_run(gpu, gpu_pipeline(gpu, "shaders/double_roots", NULL), &buffer, 1, ARRAY_LENGTH(values));
    memcpy(rows, buffer.bytes, sizeof(rows));

    for (size_t i = 0; i < ARRAY_LENGTH(values); i++) {
        check_close(rows[i][1], sqrt(values[i]), values[i]);
        check_close(rows[i][2], 1 / sqrt(values[i]), values[i]);
        check_close(rows[i][3], 1 / values[i], values[i]);
    }
}
