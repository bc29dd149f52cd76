/* Where a lane samples, and at which level of detail. */
#ifndef MODEL_SAMPLER_FOOTPRINT_H
#define MODEL_SAMPLER_FOOTPRINT_H

#include "model/sampler/sampler.h"

struct sample_point {
    float coordinates[3]; /* On a cube, s and t on the face */
    uint32_t layer;       /* On a cube, that of its first face */
    unsigned face;
    float lod;           /* With the biases, but not clamped */
    unsigned probes;     /* An anisotropic filter averages several points... */
    float probe_step[3]; /* ...that are this far apart. */
};

/* Fills in the points of the request's lanes. */
void find_sample_points(const struct texture *texture, const struct sampler *sampler,
                        const struct sample_request *request, struct sample_point *points);

static inline unsigned texture_dimensions(const struct texture *texture)
{
    return texture->kind == TEXTURE_CUBE ? 2 : texture->kind - TEXTURE_1D + 1;
}

/* Cubes. The faces are +X, -X, +Y, -Y, +Z and -Z. */

/* The face that a direction points at. A tie goes to Z, and then to Y. */
unsigned cube_face(const float direction[3]);

/* A vector's parts along a face's s, its t, and outwards; and the way back. */
void cube_to_face(unsigned face, const float vector[3], float parts[3]);
void cube_from_face(unsigned face, const float parts[3], float vector[3]);

/* Moves a texel that is just over one edge of a face to the face where it lies. */
void cube_cross_edge(int32_t size, unsigned *face, int32_t texel[2]);

#endif
