/* Texture headers and samplers, as the texture unit reads them from their pools. */
#ifndef MODEL_NV_TEXTURE_HEADER_H
#define MODEL_NV_TEXTURE_HEADER_H

#include "hw/nv/texture_header.h"
#include "model/sampler/sampler.h"

struct nv_texture {
    struct texture texture;
    bool is_normalized;
    bool has_levels;      /* The image, whatever the view shows */
    uint32_t sample_mode; /* enum nv_sample_mode */
};

/* `graphics_class` decides how a header is laid out. The result belongs to the calling thread and
 * is valid until its next call. NULL means a fault. */
const struct nv_texture *nv_decode_texture(const uint32_t words[TEXHEAD_WORDS],
                                           unsigned graphics_class, struct fault *fault);

/* The same for surface instructions, to which each sample is an element of its own. */
const struct nv_texture *nv_decode_surface(const uint32_t words[TEXHEAD_WORDS],
                                           unsigned graphics_class, struct fault *fault);

/* The sampler as it applies to a texture. False means a fault. */
bool nv_decode_sampler(const uint32_t words[TEXSAMP_WORDS], const struct nv_texture *texture,
                       struct sampler *sampler, struct fault *fault);

#endif
