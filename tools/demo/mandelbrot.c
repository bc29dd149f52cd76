/* The demo: a compute shader draws the Mandelbrot set, and the CPU checks every pixel. */
#include "tools/demo/compute.h"
#include "util/macros.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/demo/mandelbrot_spirv.h"

/* A character shows two pixels, one above the other, which makes them square. */
#define WIDTH 78
#define HEIGHT 60
#define WORKGROUP_SIDE 8
#define STEP_LIMIT 200

/* No coordinate reaches 7, so with 12 bits of fraction its square fits 31 bits. */
#define FRACTION_BITS 12
#define FIXED(value) ((int32_t)((value) * (1 << FRACTION_BITS)))
#define PIXEL_STEP FIXED(0.038)

/* The shader's push constants. */
struct view {
    int32_t size[2];
    int32_t corner[2];
    int32_t pixel_step;
    int32_t fraction_bits;
    uint32_t step_limit;
};

static const struct view view = {
    .size = {WIDTH, HEIGHT},
    .corner = {FIXED(-2.15), -HEIGHT / 2 * PIXEL_STEP},
    .pixel_step = PIXEL_STEP,
    .fraction_bits = FRACTION_BITS,
    .step_limit = STEP_LIMIT,
};

static uint32_t steps_on_cpu(int column, int row)
{
    int32_t x = 0;
    int32_t y = 0;
    uint32_t steps = 0;

    for (; steps < STEP_LIMIT; steps++) {
        int32_t x_squared = (x * x) >> FRACTION_BITS;
        int32_t y_squared = (y * y) >> FRACTION_BITS;
        if (x_squared + y_squared > FIXED(4))
            break;

        y = view.corner[1] + row * PIXEL_STEP + ((x * y) >> (FRACTION_BITS - 1));
        x = view.corner[0] + column * PIXEL_STEP + x_squared - y_squared;
    }

    return steps;
}

/* An index into the terminal's 256 colours: black inside the set, glowing towards its edge. */
static unsigned colour(uint32_t steps)
{
    static const uint8_t glow[] = {16,  16,  232, 233, 52,  88,  124, 160, 196,
                                   202, 208, 208, 214, 214, 220, 220, 226, 229};

    return steps >= STEP_LIMIT ? glow[0] : glow[MIN(steps, ARRAY_LENGTH(glow) - 1)];
}

static char shade(uint32_t steps)
{
    static const char ramp[] = "   ...,,::--==++**";

    return steps >= STEP_LIMIT ? '#' : ramp[MIN(steps, strlen(ramp) - 1)];
}

static void show(uint32_t pixels[HEIGHT][WIDTH])
{
    bool coloured = isatty(STDOUT_FILENO) && !getenv("NO_COLOR");

    for (int row = 0; row < HEIGHT; row += 2) {
        for (int column = 0; column < WIDTH; column++) {
            uint32_t upper = pixels[row][column];

            if (coloured)
                printf("\033[38;5;%u;48;5;%um\u2580", colour(upper),
                       colour(pixels[row + 1][column]));
            else
                putchar(shade(upper));
        }

        puts(coloured ? "\033[0m" : "");
    }
}

static unsigned count_wrong(uint32_t pixels[HEIGHT][WIDTH])
{
    unsigned wrong = 0;

    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++)
            wrong += pixels[row][column] != steps_on_cpu(column, row);
    }

    return wrong;
}

int main(void)
{
    uint32_t pixels[HEIGHT][WIDTH];
    const struct compute_job job = {
        .spirv = mandelbrot_spirv,
        .spirv_size_B = sizeof(mandelbrot_spirv),
        .push_constants = &view,
        .push_constants_size_B = sizeof(view),
        .group_counts = {divide_round_up(WIDTH, WORKGROUP_SIDE),
                         divide_round_up(HEIGHT, WORKGROUP_SIDE)},
        .output = pixels,
        .output_size_B = sizeof(pixels),
    };
    struct compute_names names;

    compute_run(&job, &names);
    show(pixels);
    printf("Computed on %s, with the driver %s.\n", names.device, names.driver);

    unsigned wrong = count_wrong(pixels);
    if (wrong) {
        printf("WRONG: %u of %d pixels differ from the CPU's.\n", wrong, WIDTH * HEIGHT);
        return EXIT_FAILURE;
    }

    printf("Correct: all %d pixels match the CPU's.\n", WIDTH * HEIGHT);
    return EXIT_SUCCESS;
}
