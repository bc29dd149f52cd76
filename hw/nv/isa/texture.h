/* Which argument of a texture instruction is in which register of its sources a and b. */
#ifndef HW_NV_ISA_TEXTURE_H
#define HW_NV_ISA_TEXTURE_H

#include "hw/nv/isa/isa.h"

/* A handle has the index of a texture header in these low bits, and that of a sampler above. */
#define NV_HANDLE_TEXTURE_BITS 20

#define NV_MAX_TEXTURE_SOURCE_DWORDS 4

enum nv_argument {
    NV_ARGUMENT_HANDLE,

    /* An unsigned integer of 16 bits. The upper half holds TXD's offsets, or with the LOD modes
     * that clamp, the least LOD in 256ths; then it is there even without an array. */
    NV_ARGUMENT_LAYER,
    NV_ARGUMENT_X, /* floats; integers for TLD */
    NV_ARGUMENT_Y,
    NV_ARGUMENT_Z,
    NV_ARGUMENT_LOD,        /* or the bias; a level for TLD and TXQ */
    NV_ARGUMENT_OFFSETS,    /* signed, x first: 4 bits each, or for TLD4 a byte each */
    NV_ARGUMENT_OFFSETS_23, /* with NV_OFFSETS_EACH, those of the third and fourth texel */
    NV_ARGUMENT_REFERENCE,
    NV_ARGUMENT_SAMPLE,
    NV_ARGUMENT_DXDX, /* how the coordinate X changes along the screen's x */
    NV_ARGUMENT_DXDY,
    NV_ARGUMENT_DYDX,
    NV_ARGUMENT_DYDY,
    NV_ARGUMENT_COUNT,
};

struct nv_arguments {
    uint8_t counts[2]; /* above NV_MAX_TEXTURE_SOURCE_DWORDS, there is no such instruction */
    uint8_t at[2][2 * NV_MAX_TEXTURE_SOURCE_DWORDS]; /* enum nv_argument */
};

/* `is_bindless`: the instruction has no NV_SRC_HANDLE. */
struct nv_arguments nv_texture_arguments(enum nv_op op, const struct nv_modifiers *modifiers,
                                         bool is_bindless);

/* Without the layer. A cube has three. */
unsigned nv_dimension_coordinates(enum nv_dimension dimension);

static inline bool nv_dimension_is_array(enum nv_dimension dimension)
{
    return dimension >= NV_DIMENSION_1D_ARRAY;
}

#endif
