/* The texture unit of both vendors: sampling, gathering, fetching, storing and atomics, by Vulkan's
 * rules, for all lanes of a wave in one call.
 *
 * A vendor decodes its descriptors to `struct texture` and `struct sampler`, and points a request
 * at its registers. An operand is a row: one dword for each lane, a float's bits or an integer. A
 * row that is NULL reads as zeros. Results go to rows of their own; what those then hold for lanes
 * outside the request is undefined. Lanes 4n to 4n + 3 are a quad, row by row.
 */
#ifndef MODEL_SAMPLER_SAMPLER_H
#define MODEL_SAMPLER_SAMPLER_H

#include "hw/surface.h"
#include "hw/texel_codec.h"
#include "model/kernel/memory.h"
#include "model/shader/atomic.h"

enum {
    SAMPLER_MAX_LANES = TEXEL_ROW_LANES,
};

enum texture_kind {
    TEXTURE_NULL, /* Reads and queries give zeros, and writes do nothing. */
    TEXTURE_1D,   /* A texel buffer too */
    TEXTURE_2D,
    TEXTURE_3D,
    TEXTURE_CUBE,
};

/* A view. Its level 0 and layer 0 are the first that it shows. */
struct texture {
    enum texture_kind kind;
    struct texel_format format; /* With the view's swizzle */
    uint32_t level_count;
    uint32_t layer_count; /* Six for each cube; 1 for 3D. */
    float min_lod;

    /* Each level's size in texels, and its memory, in which z is the layer or the slice */
    uint32_t extents[SURFACE_MAX_LEVELS][3];
    struct surface levels[SURFACE_MAX_LEVELS];
};

enum wrap_mode {
    WRAP_REPEAT,
    WRAP_MIRROR,
    WRAP_CLAMP_TO_EDGE,
    WRAP_CLAMP_TO_BORDER,
    WRAP_MIRROR_ONCE_TO_EDGE,
    WRAP_MODE_COUNT,
};

enum mip_filter {
    MIP_FILTER_NONE,
    MIP_FILTER_NEAREST,
    MIP_FILTER_LINEAR,
};

enum reduction {
    REDUCTION_AVERAGE,
    REDUCTION_MIN,
    REDUCTION_MAX,
};

/* A depth comparison is the set of the outcomes that pass, as in Vulkan and on both vendors. */
enum {
    PASS_IF_LESS = 1 << 0,
    PASS_IF_EQUAL = 1 << 1,
    PASS_IF_GREATER = 1 << 2,
};

struct sampler {
    enum wrap_mode wraps[3];
    bool magnifies_linearly;
    bool minifies_linearly;
    enum mip_filter mip_filter;
    enum reduction reduction;
    unsigned comparison;
    unsigned max_anisotropy; /* 1 for none */
    bool unnormalized;
    bool seamless; /* Filters across the edges of a cube. */
    float lod_bias;
    float min_lod;
    float max_lod;
    union texel_value border; /* By channel. Those that the swizzle makes constant stay so. */
};

/* The way to memory for one instruction */
struct texture_port {
    struct memory_port *port;
    enum access read; /* Writes are ACCESS_WRITE, and atomics ACCESS_ATOMIC. */
    struct fault *fault;
};

enum lod_source {
    LOD_FROM_QUAD, /* The coordinates of all four lanes count, in the request or not. */
    LOD_FROM_GRADIENTS,
    LOD_EXPLICIT,
};

struct sample_request {
    uint64_t lanes;
    const uint32_t *coordinates[3]; /* Floats; for a cube, a direction. */
    const uint32_t *layer;          /* Signed integers, clamped here; for a cube, the cube. */
    const uint32_t *offsets[3];     /* Signed integers, in texels */
    const uint32_t *reference;      /* Floats. If there is one, each texel is compared with it. */

    enum lod_source lod_source;
    const uint32_t *lod;             /* Floats: the level if explicit, and otherwise a bias. */
    const uint32_t *min_lod;         /* Floats; NULL for no clamp. */
    const uint32_t *gradients[2][3]; /* Floats: along the screen's x, and along its y. */
    bool gradients_on_face;          /* A cube's are those of s and t, and not of the direction. */
};

/* A texel by its integer coordinates. One outside the texture reads as zeros in the fields that
 * the format has, and is not written. A cube is an array of faces. */
struct texel_request {
    uint64_t lanes;
    const uint32_t *coordinates[3]; /* x, y, and the slice or layer, for 1D too */
    const uint32_t *level;
    const uint32_t *sample;
};

/* All that return bool give false for a fault. With a reference, each channel that the swizzle does
 * not make constant is the result of its comparison. */
bool texture_sample(const struct texture_port *port, const struct texture *texture,
                    const struct sampler *sampler, const struct sample_request *request,
                    struct texel_rows *results);

/* One channel of the four texels that a linear filter would read, in the order (i0, j1), (i1, j1),
 * (i1, j0), (i0, j0). The level is the one nearest to the request's `lod`. */
bool texture_gather(const struct texture_port *port, const struct texture *texture,
                    const struct sampler *sampler, const struct sample_request *request,
                    unsigned channel, struct texel_rows *results);

/* Red is the level that sampling would read, and green the level of detail before any clamp. */
void texture_query_lod(const struct texture *texture, const struct sampler *sampler,
                       const struct sample_request *request, struct texel_rows *results);

/* u[0] to u[2]: width, height, and slices or layers (faces for a cube), or zeros if there is no
 * such level. u[3]: the number of levels. */
union texel_value texture_query_size(const struct texture *texture, uint32_t level);

bool texture_load(const struct texture_port *port, const struct texture *texture,
                  const struct texel_request *request, struct texel_rows *results);

bool texture_store(const struct texture_port *port, const struct texture *texture,
                   const struct texel_request *request, const struct texel_rows *values);

/* `update` says what to do. A lane's data are its red and green, and its second data its blue and
 * alpha; red and green are replaced with what the texel held, or with zeros outside. */
bool texture_atomic(const struct texture_port *port, const struct texture *texture,
                    const struct texel_request *request, struct atomic_update update,
                    struct texel_rows *values);

/* For those who decode descriptors */

/* `codes` are a vendor's, by enum wrap_mode. False if `code` is none of them. */
static inline bool find_wrap_mode(const uint8_t codes[WRAP_MODE_COUNT], unsigned code,
                                  enum wrap_mode *mode)
{
    *mode = 0;
    while (*mode < WRAP_MODE_COUNT && codes[*mode] != code)
        ++*mode;
    return *mode < WRAP_MODE_COUNT;
}

static inline bool sampler_has_border(const struct sampler *sampler)
{
    return sampler->wraps[0] == WRAP_CLAMP_TO_BORDER || sampler->wraps[1] == WRAP_CLAMP_TO_BORDER ||
           sampler->wraps[2] == WRAP_CLAMP_TO_BORDER;
}

/* Fills in a level from its surface and its size in texels. */
static inline void texture_set_level(struct texture *texture, unsigned index,
                                     const struct surface *surface, uint32_t width, uint32_t height)
{
    texture->levels[index] = *surface;
    texture->extents[index][0] = width;
    texture->extents[index][1] = height;
    texture->extents[index][2] = surface->depth;
}

/* Decoding a descriptor takes longer than most instructions, so each thread remembers the last few.
 * This is where a descriptor of eight words goes among them. */
enum {
    TEXTURE_CACHE_SLOTS = 8
};

static inline unsigned texture_cache_slot(const uint32_t words[8])
{
    uint32_t hash = 0;
    for (unsigned i = 0; i < 8; i++)
        hash = (hash ^ words[i]) * UINT32_C(0x9e3779b1);
    return hash / (UINT32_MAX / TEXTURE_CACHE_SLOTS + 1);
}

#endif
