/* The demo: a compute shader works out the Mandelbrot set for the terminal, then the GPU draws a
 * cube with that on its faces, for a PNG file. The CPU checks both. */
#include "tools/demo/cube.h"
#include "tools/demo/mandelbrot.h"

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A character shows two pixels, one above the other, which makes them square. */
#define TERMINAL_WIDTH 78
#define TERMINAL_HEIGHT 60

/* An index into the terminal's 256 colours: black inside the set, glowing towards its edge. */
static unsigned terminal_colour(uint32_t steps)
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

static void show(uint32_t steps[TERMINAL_HEIGHT][TERMINAL_WIDTH])
{
    bool coloured = isatty(STDOUT_FILENO) && !getenv("NO_COLOR");

    for (int row = 0; row < TERMINAL_HEIGHT; row += 2) {
        for (int column = 0; column < TERMINAL_WIDTH; column++) {
            uint32_t upper = steps[row][column];

            if (coloured)
                printf("\033[38;5;%u;48;5;%um\u2580", terminal_colour(upper),
                       terminal_colour(steps[row + 1][column]));
            else
                putchar(shade(upper));
        }

        puts(coloured ? "\033[0m" : "");
    }
}

static bool report(unsigned wrong, unsigned compared, const char *what)
{
    if (wrong)
        printf("WRONG: %u of %u %s pixels differ from the CPU's.\n", wrong, compared, what);
    else
        printf("Correct: all %u %s pixels match the CPU's.\n", compared, what);

    return wrong == 0;
}

static bool compute(const struct gpu *gpu)
{
    uint32_t steps[TERMINAL_HEIGHT][TERMINAL_WIDTH];
    unsigned wrong = mandelbrot_compute(gpu, TERMINAL_WIDTH, TERMINAL_HEIGHT, &steps[0][0]);

    show(steps);
    printf("Computed on %s, with the driver %s.\n", gpu->device_name, gpu->driver_name);
    return report(wrong, TERMINAL_WIDTH * TERMINAL_HEIGHT, "computed");
}

/* Rock that heats through red to yellow towards the set, which is cold again. */
static struct rgba lava(uint32_t steps)
{
    int heat = steps >= STEP_LIMIT ? -1 : (int)steps;

    return (struct rgba){{CLAMP(50 + 24 * heat, 0, 255), CLAMP(11 * heat - 30, 36, 230),
                          CLAMP(5 * heat - 70, 38, 160), UINT8_MAX}};
}

/* Returns how many of the texels were computed wrongly. */
static unsigned paint_texture(const struct gpu *gpu, struct scene *scene)
{
    static uint32_t steps[TEXTURE_SIDE][TEXTURE_SIDE];
    unsigned wrong = mandelbrot_compute(gpu, TEXTURE_SIDE, TEXTURE_SIDE, &steps[0][0]);

    for (int row = 0; row < TEXTURE_SIDE; row++) {
        for (int column = 0; column < TEXTURE_SIDE; column++)
            scene->texture[row][column] = lava(steps[row][column]);
    }

    return wrong;
}

static void set_view(struct scene *scene)
{
    const float turn = 0.6f;
    const float tilt = 0.5f;
    const float zoom = 3.7f;
    scene->background = (struct rgba){{16, 18, 24, UINT8_MAX}};
    scene->pose = (struct pose){
        .axes = {{cosf(turn), sinf(turn) * sinf(tilt), -sinf(turn) * cosf(tilt)},
                 {0, cosf(tilt), sinf(tilt)},
                 {sinf(turn), -cosf(turn) * sinf(tilt), cosf(turn) * cosf(tilt)}},
        .to_light = {-0.36f, -0.48f, -0.8f},
        .distance = 7,
        .zoom = {zoom * PICTURE_HEIGHT / PICTURE_WIDTH, zoom},
        .ambient = 0.45f,
    };
}

static bool draw(const struct gpu *gpu, const char *path)
{
    static struct scene scene;
    static struct picture picture;
    unsigned wrong_texels = paint_texture(gpu, &scene);
    if (wrong_texels)
        return report(wrong_texels, TEXTURE_SIDE * TEXTURE_SIDE, "texture");

    set_view(&scene);
    draw_cube(gpu, &scene, &picture);

    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = PICTURE_WIDTH,
        .height = PICTURE_HEIGHT,
        .format = PNG_FORMAT_RGBA,
    };
    if (!png_image_write_to_file(&png, path, 0, &picture, 0, NULL)) {
        fprintf(stderr, "demo: cannot write %s: %s\n", path, png.message);
        return false;
    }

    printf("Drew a cube with that set on its faces: %s\n", path);
    struct verdict verdict = check_with_rays(&scene, &picture);
    return report(verdict.wrong, verdict.compared, "drawn and checked");
}

int main(int argc, char **argv)
{
    if (argc != 2)
        give_up("name the PNG file to write");

    struct gpu gpu = gpu_open();
    bool is_right = compute(&gpu);
    if (gpu.can_draw)
        is_right &= draw(&gpu, argv[1]);
    else
        puts("This board cannot draw, so there is no picture.");

    gpu_close(&gpu);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
