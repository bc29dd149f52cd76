/* What a fragment shader interpolates with. */
#include "model/raster/shape.h"

/* A quad's lanes, in pixels from its shape's origin. */
struct quad_places {
    double x[4];
    double y[4];
};

static inline struct quad_places place_quad(const struct raster_wave *wave, unsigned index,
                                            const struct raster_places *places)
{
    const struct raster_quad *quad = &wave->quads[index];
    const struct shape *shape = shape_of(quad);
    struct quad_places placed;

    for (unsigned lane = 0; lane < 4; lane++) {
        placed.x[lane] = quad->x + (lane & 1) - shape->origin[0];
        placed.y[lane] = quad->y + (lane >> 1) - shape->origin[1];
        placed.x[lane] += places ? places->x[4 * index + lane] : 0.5;
        placed.y[lane] += places ? places->y[4 * index + lane] : 0.5;
    }
    return placed;
}

/* The sample whose place a lane takes, or RASTER_MAX_SAMPLES for the centre. */
static unsigned choose_sample(const struct raster_wave *wave, enum raster_location location,
                              unsigned lane)
{
    const struct raster_multisample *multisample = &wave->state->multisample;
    unsigned all_samples = low_bits(multisample->samples);
    unsigned covered = wave->coverage[lane];

    if (location == RASTER_AT_SAMPLE)
        return wave->quads[lane / 4].sample;
    if (location == RASTER_AT_CENTER || !covered || covered == all_samples)
        return RASTER_MAX_SAMPLES;
    return lowest_bit(covered);
}

void raster_locate(const struct raster_wave *wave, enum raster_location location,
                   struct raster_places *places)
{
    static const uint8_t center[] = {SAMPLE_GRID / 2, SAMPLE_GRID / 2};

    for (unsigned lane = 0; lane < 4 * wave->quad_count; lane++) {
        unsigned sample = choose_sample(wave, location, lane);
        const uint8_t *place = sample < RASTER_MAX_SAMPLES
                                   ? wave->state->multisample.locations[lane % 4][sample]
                                   : center;

        places->x[lane] = (float)place[0] / SAMPLE_GRID;
        places->y[lane] = (float)place[1] / SAMPLE_GRID;
    }
}

void raster_weights(const struct raster_wave *wave, enum raster_interpolation interpolation,
                    const struct raster_places *places, float *i, float *j)
{
    for (unsigned quad = 0; quad < wave->quad_count; quad++, i += 4, j += 4) {
        const struct shape *shape = shape_of(&wave->quads[quad]);
        struct quad_places at = place_quad(wave, quad, places);
        double i_scale = interpolation == RASTER_LINEAR ? shape->source.w[1] : 1;
        double j_scale = interpolation == RASTER_LINEAR ? shape->source.w[2] : 1;

        for (unsigned lane = 0; lane < 4; lane++) {
            if (interpolation == RASTER_PERSPECTIVE)
                i_scale = j_scale = 1 / plane_at(&shape->inverse_w, at.x[lane], at.y[lane]);

            i[lane] = (float)(plane_at(&shape->over_w[0], at.x[lane], at.y[lane]) * i_scale);
            j[lane] = (float)(plane_at(&shape->over_w[1], at.x[lane], at.y[lane]) * j_scale);
        }
    }
}

static void evaluate(const struct plane *plane, const struct quad_places *at, float *values)
{
    for (unsigned lane = 0; lane < 4; lane++)
        values[lane] = (float)plane_at(plane, at->x[lane], at->y[lane]);
}

void raster_inverse_w(const struct raster_wave *wave, const struct raster_places *places,
                      float *inverse_w)
{
    for (unsigned quad = 0; quad < wave->quad_count; quad++, inverse_w += 4) {
        struct quad_places at = place_quad(wave, quad, places);
        evaluate(&shape_of(&wave->quads[quad])->inverse_w, &at, inverse_w);
    }
}

void raster_depth(const struct raster_wave *wave, const struct raster_places *places, float *depth)
{
    for (unsigned quad = 0; quad < wave->quad_count; quad++, depth += 4) {
        struct quad_places at = place_quad(wave, quad, places);
        evaluate(&shape_of(&wave->quads[quad])->depth, &at, depth);
    }
}
