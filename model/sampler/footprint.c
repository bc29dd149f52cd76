#include "model/sampler/footprint.h"

#include "model/sampler/elements.h"

#include <math.h>

/* For each face, the axes that are its s, its t and its normal, and their signs */
static const struct {
    uint8_t axes[3];
    float signs[3];
} faces[CUBE_FACES] = {
    {{2, 1, 0}, {-1, -1, 1}}, {{2, 1, 0}, {1, -1, -1}}, {{0, 2, 1}, {1, 1, 1}},
    {{0, 2, 1}, {1, -1, -1}}, {{0, 1, 2}, {1, -1, 1}},  {{0, 1, 2}, {-1, -1, -1}},
};

unsigned cube_face(const float direction[3])
{
    float x = fabsf(direction[0]);
    float y = fabsf(direction[1]);
    float z = fabsf(direction[2]);
    unsigned axis = z >= x && z >= y ? 2 : y >= x;

    return 2 * axis + (direction[axis] < 0);
}

void cube_to_face(unsigned face, const float vector[3], float parts[3])
{
    for (unsigned i = 0; i < 3; i++)
        parts[i] = faces[face].signs[i] * vector[faces[face].axes[i]];
}

void cube_from_face(unsigned face, const float parts[3], float vector[3])
{
    for (unsigned i = 0; i < 3; i++)
        vector[faces[face].axes[i]] = faces[face].signs[i] * parts[i];
}

/* In half texels from the cube's centre, where all is exact, the texel is folded over the edge. */
void cube_cross_edge(int32_t size, unsigned *face, int32_t texel[2])
{
    float parts[3] = {(float)(2 * texel[0] + 1 - size), (float)(2 * texel[1] + 1 - size),
                      (float)(size - 1)};
    float direction[3];

    cube_from_face(*face, parts, direction);
    *face = cube_face(direction);
    cube_to_face(*face, direction, parts);

    for (unsigned i = 0; i < 2; i++)
        texel[i] = ((int32_t)parts[i] + size - 1) / 2;
}

static void read_gradients(const struct sample_request *request, unsigned lane,
                           float gradients[2][3])
{
    unsigned corner = lane & ~3U;

    for (unsigned axis = 0; axis < 3; axis++) {
        const uint32_t *row = request->coordinates[axis];

        for (unsigned along = 0; along < 2; along++)
            gradients[along][axis] =
                request->lod_source == LOD_FROM_GRADIENTS
                    ? row_float(request->gradients[along][axis], lane)
                    : row_float(row, corner + 1 + along) - row_float(row, corner);
    }
}

/* `gradients` is NULL if they need no change. */
static void project_on_cube(struct sample_point *point, float gradients[2][3])
{
    float parts[3];
    point->face = cube_face(point->coordinates);
    cube_to_face(point->face, point->coordinates, parts);

    for (unsigned along = 0; along < 2 && gradients; along++) {
        float change[3];
        cube_to_face(point->face, gradients[along], change);

        for (unsigned i = 0; i < 2; i++)
            gradients[along][i] = (change[i] - change[2] * parts[i] / parts[2]) / (2 * parts[2]);
    }

    for (unsigned i = 0; i < 2; i++)
        point->coordinates[i] = parts[i] / parts[2] / 2 + 0.5f;
}

/* Sets the level of detail, without bias, and the probes. */
static void measure(const struct texture *texture, const struct sampler *sampler,
                    float gradients[2][3], struct sample_point *point)
{
    float squares[2] = {0};

    for (unsigned axis = 0; axis < texture_dimensions(texture); axis++) {
        float size = sampler->unnormalized ? 1 : (float)texture->extents[0][axis];

        for (unsigned along = 0; along < 2; along++)
            squares[along] += gradients[along][axis] * size * gradients[along][axis] * size;
    }

    unsigned longer = squares[1] > squares[0];
    point->lod = log2f(squares[longer]) / 2;
    point->probes = 1;
    if (sampler->max_anisotropy == 1 || !(squares[longer] > 1) || isinf(squares[longer]))
        return;

    /* Probes that are less than a texel apart would only blur. */
    float ratio =
        fminf(sqrtf(squares[longer] / fmaxf(squares[!longer], 1)), (float)sampler->max_anisotropy);
    point->lod -= log2f(ratio);
    point->probes = lroundf(ratio);
    for (unsigned axis = 0; axis < 3; axis++)
        point->probe_step[axis] = gradients[longer][axis] / (float)point->probes;
}

static uint32_t clamp_layer(const struct texture *texture, int32_t layer)
{
    uint32_t faces_each = texture->kind == TEXTURE_CUBE ? CUBE_FACES : 1;
    uint32_t last = texture->layer_count / faces_each - 1;

    return layer < 0 ? 0 : MIN((uint32_t)layer, last) * faces_each;
}

void find_sample_points(const struct texture *texture, const struct sampler *sampler,
                        const struct sample_request *request, struct sample_point *points)
{
    bool is_cube = texture->kind == TEXTURE_CUBE;
    bool has_gradients = request->lod_source != LOD_EXPLICIT;
    bool is_on_face = request->lod_source == LOD_FROM_GRADIENTS && request->gradients_on_face;
    bool quad_shares = request->lod_source == LOD_FROM_QUAD && !is_cube;

    struct sample_point measured = {.probes = 1};
    unsigned measured_quad = SAMPLER_MAX_LANES;

    for (uint64_t lanes = request->lanes; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);
        bool measures = has_gradients && !(quad_shares && lane / 4 == measured_quad);
        float gradients[2][3];

        for (unsigned axis = 0; axis < 3; axis++)
            measured.coordinates[axis] = row_float(request->coordinates[axis], lane);
        if (measures)
            read_gradients(request, lane, gradients);
        if (is_cube)
            project_on_cube(&measured, measures && !is_on_face ? gradients : NULL);
        if (measures)
            measure(texture, sampler, gradients, &measured);
        measured_quad = lane / 4;

        points[lane] = measured;
        points[lane].lod += row_float(request->lod, lane) + sampler->lod_bias;
        points[lane].layer =
            request->layer ? clamp_layer(texture, (int32_t)request->layer[lane]) : 0;
    }
}
