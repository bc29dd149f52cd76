/* What the picture should be, worked out with no triangle and no rasteriser. */
#include "tools/demo/scene.h"

#include <math.h>
#include <stdlib.h>

enum {
    AXES = 3,
    CHANNELS = 3,
    NO_FACE = -1,
};

struct hit {
    int face; /* twice its axis, and one more at the positive end */
    double texture_position[2];
};

static double dot(const float *axis, const double vector[AXES])
{
    return axis[0] * vector[0] + axis[1] * vector[1] + axis[2] * vector[2];
}

static struct hit cast_ray(const struct pose *pose, double x, double y)
{
    const double eye[AXES] = {0, 0, -pose->distance};
    const double ray[AXES] = {(2 * x / PICTURE_WIDTH - 1) / pose->zoom[0],
                              (2 * y / PICTURE_HEIGHT - 1) / pose->zoom[1], 1};

    /* Of each pair of faces, only the one on the eye's side can show. */
    for (int axis = 0; axis < AXES; axis++) {
        double height = dot(pose->axes[axis], eye);
        double length = (copysign(1, height) - height) / dot(pose->axes[axis], ray);
        struct hit hit = {.face = 2 * axis + (height > 0)};
        bool is_inside = fabs(height) > 1;

        for (int i = 0; i < 2; i++) {
            const float *along = pose->axes[(axis + 1 + i) % AXES];
            double place = dot(along, eye) + length * dot(along, ray);
            hit.texture_position[i] = (place + 1) / 2;
            is_inside &= fabs(place) <= 1;
        }

        if (is_inside)
            return hit;
    }

    return (struct hit){.face = NO_FACE};
}

static double filter_texture(const struct scene *scene, const double position[2], int channel)
{
    double x = position[0] * TEXTURE_SIDE - 0.5;
    double y = position[1] * TEXTURE_SIDE - 0.5;
    double sum = 0;

    for (int row = (int)floor(y); row <= floor(y) + 1; row++) {
        for (int column = (int)floor(x); column <= floor(x) + 1; column++) {
            struct rgba texel =
                scene->texture[CLAMP(row, 0, TEXTURE_SIDE - 1)][CLAMP(column, 0, TEXTURE_SIDE - 1)];
            sum += texel.channels[channel] * (1 - fabs(x - column)) * (1 - fabs(y - row));
        }
    }

    return sum;
}

static double expected_channel(const struct scene *scene, const struct hit *hit, int channel)
{
    if (hit->face == NO_FACE)
        return scene->background.channels[channel];

    const struct pose *pose = &scene->pose;
    const double to_light[AXES] = {pose->to_light[0], pose->to_light[1], pose->to_light[2]};
    double facing = dot(pose->axes[hit->face / 2], to_light) * (hit->face % 2 ? 1 : -1);
    double brightness = pose->ambient + (1 - pose->ambient) * fmax(facing, 0);

    return filter_texture(scene, hit->texture_position, channel) * brightness;
}

static bool is_on_edge(const struct pose *pose, int face, int column, int row)
{
    for (int y = row; y <= row + 1; y++) {
        for (int x = column; x <= column + 1; x++) {
            if (cast_ray(pose, x, y).face != face)
                return true;
        }
    }

    return false;
}

struct verdict check_with_rays(const struct scene *scene, const struct picture *picture)
{
    struct verdict verdict = {0};

    for (int row = 0; row < PICTURE_HEIGHT; row++) {
        for (int column = 0; column < PICTURE_WIDTH; column++) {
            struct hit hit = cast_ray(&scene->pose, column + 0.5, row + 0.5);
            if (is_on_edge(&scene->pose, hit.face, column, row))
                continue;

            bool is_wrong = false;
            for (int channel = 0; channel < CHANNELS; channel++) {
                double drawn = picture->pixels[row][column].channels[channel];
                is_wrong |= fabs(drawn - expected_channel(scene, &hit, channel)) > TOLERANCE;
            }

            verdict.compared++;
            verdict.wrong += is_wrong;
        }
    }

    return verdict;
}
