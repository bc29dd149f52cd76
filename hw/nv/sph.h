/* The shader program header (SPH) of version 4, and the attributes that it maps.
 *
 * Every program of the 3D class starts with one, and its code follows at once. Stages hand values
 * to one another as attributes: words with an address, which the header of each must declare. */
#ifndef HW_NV_SPH_H
#define HW_NV_SPH_H

#include <stdbool.h>
#include <stdint.h>

enum {
    NV_SPH_WORDS = 32,
    NV_SPH_SIZE_B = NV_SPH_WORDS * sizeof(uint32_t),
    NV_SPH_ALIGNMENT_B = 128,
    NV_SPH_CURRENT_VERSION = 4,
    NV_SPH_CURRENT_SASS_VERSION = 1,
};

/* X(name, lowest bit, width). The last three are only for pixel shaders. */
#define NV_SPH_FIELDS(X)                                                          \
    X(SPH_TYPE, 0, 5)                                                             \
    X(VERSION, 5, 5)                                                              \
    X(SHADER_TYPE, 10, 4)                                                         \
    X(MRT_ENABLE, 14, 1)                                                          \
    X(KILLS_PIXELS, 15, 1)                                                        \
    X(DOES_GLOBAL_STORE, 16, 1)                                                   \
    X(SASS_VERSION, 17, 4)                                                        \
    X(DOES_LOAD_OR_STORE, 26, 1)                                                  \
    X(DOES_FP64, 27, 1)                                                           \
    X(STREAM_OUT_MASK, 28, 4)                                                     \
    X(SHADER_LOCAL_MEMORY_LOW_SIZE, 32, 24)                                       \
    X(PER_PATCH_ATTRIBUTE_COUNT, 56, 8)                                           \
    X(SHADER_LOCAL_MEMORY_HIGH_SIZE, 64, 24)                                      \
    X(THREADS_PER_INPUT_PRIMITIVE, 88, 8)                                         \
    X(OUTPUT_TOPOLOGY, 120, 4)                                                    \
    X(PER_PATCH_ATTRIBUTE_COUNT_LOW, 124, 4) /* The count again, in two halves */ \
    X(MAX_OUTPUT_VERTEX_COUNT, 128, 12)                                           \
    X(STORE_REQ_START, 140, 8) /* The outputs that it stores, as addresses / 4 */ \
    X(PER_PATCH_ATTRIBUTE_COUNT_HIGH, 148, 4)                                     \
    X(STORE_REQ_END, 152, 8)                                                      \
    X(OMAP_TARGETS, 576, 32) /* Red, green, blue and alpha of each */             \
    X(OMAP_SAMPLE_MASK, 608, 1)                                                   \
    X(OMAP_DEPTH, 609, 1)

#define NV_SPH_ENUMERATOR(name, bit, width) NV_SPH_##name = (bit) | (width) << 16,
enum nv_sph_field {
    NV_SPH_FIELDS(NV_SPH_ENUMERATOR)
};
#undef NV_SPH_ENUMERATOR

enum {
    NV_SPH_TYPE_VTG = 1,
    NV_SPH_TYPE_PS = 2,

    NV_SPH_OUTPUT_TOPOLOGY_POINTLIST = 1,
    NV_SPH_OUTPUT_TOPOLOGY_LINESTRIP = 6,
    NV_SPH_OUTPUT_TOPOLOGY_TRIANGLESTRIP = 7,
};

/* The same numbers as in SET_PIPELINE_SHADER. */
enum nv_shader_type {
    NV_SHADER_VERTEX = 1,
    NV_SHADER_TESSELLATION_INIT,
    NV_SHADER_TESSELLATION,
    NV_SHADER_GEOMETRY,
    NV_SHADER_PIXEL,
};

#define NV_ATTRIBUTE_VECTOR_B 16

/* Addresses in bytes. */
enum nv_attribute {
    /* Those of a patch, which have a space of their own */
    NV_ATTRIBUTE_TESSELLATION_LOD = 0x000,      /* Four outer levels */
    NV_ATTRIBUTE_TESSELLATION_INTERIOR = 0x010, /* Two inner ones */
    NV_ATTRIBUTE_PATCH_GENERIC = 0x020,

    NV_ATTRIBUTE_PRIMITIVE_ID = 0x060,
    NV_ATTRIBUTE_RT_ARRAY_INDEX = 0x064,
    NV_ATTRIBUTE_VIEWPORT_INDEX = 0x068,
    NV_ATTRIBUTE_POINT_SIZE = 0x06c,
    NV_ATTRIBUTE_POSITION = 0x070,
    NV_ATTRIBUTE_GENERIC = 0x080, /* 32 vectors of four words */
    NV_ATTRIBUTE_GENERIC_END = 0x280,
    NV_ATTRIBUTE_CLIP_DISTANCE = 0x2c0, /* Eight, for clipping and culling together */
    NV_ATTRIBUTE_POINT_SPRITE = 0x2e0,  /* s and t */
    NV_ATTRIBUTE_TESSELLATION_EVALUATION_POINT = 0x2f0, /* u and v */
    NV_ATTRIBUTE_INSTANCE_ID = 0x2f8,
    NV_ATTRIBUTE_VERTEX_ID = 0x2fc,
    NV_ATTRIBUTE_MAPPED_END = 0x300, /* Scoria uses none of the maps' later bits. */
    NV_ATTRIBUTE_FRONT_FACE = 0x3fc, /* It is in no map. */
    NV_ATTRIBUTE_END = 0x400,
};

/* How a pixel shader's input is interpolated. The other stages know only UNUSED and not. */
enum nv_pixel_imap {
    NV_IMAP_UNUSED,
    NV_IMAP_CONSTANT,
    NV_IMAP_PERSPECTIVE,
    NV_IMAP_SCREEN_LINEAR,
};

struct nv_sph {
    uint32_t words[NV_SPH_WORDS];
};

/* A header with its types and versions, that declares nothing else. */
struct nv_sph nv_sph_create(enum nv_shader_type type);

void nv_sph_set(struct nv_sph *sph, enum nv_sph_field field, uint32_t value);
uint32_t nv_sph_get(const struct nv_sph *sph, enum nv_sph_field field);

/* The maps, by the address of one word below NV_ATTRIBUTE_MAPPED_END. Only a pixel shader's generic
 * inputs keep their mode; the others read back as NV_IMAP_CONSTANT. Outputs are not for pixel
 * shaders, which leave theirs in registers: from R0 on four for each target that has a bit in
 * OMAP_TARGETS, then the sample mask's, then the depth's. */
void nv_sph_set_input(struct nv_sph *sph, unsigned address, enum nv_pixel_imap mode);
void nv_sph_set_output(struct nv_sph *sph, unsigned address);
enum nv_pixel_imap nv_sph_input(const struct nv_sph *sph, unsigned address);
bool nv_sph_has_output(const struct nv_sph *sph, unsigned address);

#endif
