/* Image and sampler descriptors, as the texture unit reads them from scalar registers. */
#ifndef MODEL_AMD_SHADER_IMAGE_DESCRIPTORS_H
#define MODEL_AMD_SHADER_IMAGE_DESCRIPTORS_H

#include "hw/amd/image_descriptors.h"
#include "model/sampler/sampler.h"

struct amd_texture {
    struct texture texture;
    unsigned border_swizzle; /* BC_SWIZZLE */
};

/* The result belongs to the calling thread and is valid until its next call. NULL means a fault. */
const struct amd_texture *amd_decode_image(const uint32_t words[SQ_IMG_RSRC_WORDS],
                                           struct fault *fault);

/* The sampler as it applies to a texture. `border_colors` is the address of the table of custom
 * ones, or 0 if there is none. False means a fault. */
bool amd_decode_sampler(const struct texture_port *port, const uint32_t words[SQ_IMG_SAMP_WORDS],
                        const struct amd_texture *texture, uint64_t border_colors,
                        struct sampler *sampler);

#endif
