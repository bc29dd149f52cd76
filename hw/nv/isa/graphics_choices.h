/* As choices.h, for the opcodes of textures, surfaces, attributes and fragments. A text that starts
 * with a comma is written as an operand. */
#ifndef HW_NV_ISA_GRAPHICS_CHOICES_H
#define HW_NV_ISA_GRAPHICS_CHOICES_H

#include "hw/nv/isa/layout.h"

static const struct nv_choice dimensions[] = {
    {NV_DIMENSION_1D, 0, ", 1D"},
    {NV_DIMENSION_2D, 1, ", 2D"},
    {NV_DIMENSION_3D, 2, ", 3D"},
    {NV_DIMENSION_CUBE, 3, ", CUBE"},
    {NV_DIMENSION_1D_ARRAY, 4, ", ARRAY_1D"},
    {NV_DIMENSION_2D_ARRAY, 5, ", ARRAY_2D"},
    {NV_DIMENSION_CUBE_ARRAY, 7, ", ARRAY_CUBE"},
    {0},
};

static const struct nv_choice fetch_dimensions[] = {
    {NV_DIMENSION_1D, 0, ", 1D"},
    {NV_DIMENSION_2D, 1, ", 2D"},
    {NV_DIMENSION_3D, 2, ", 3D"},
    {NV_DIMENSION_1D_ARRAY, 4, ", ARRAY_1D"},
    {NV_DIMENSION_2D_ARRAY, 5, ", ARRAY_2D"},
    {0},
};

static const struct nv_choice gather_dimensions[] = {
    {NV_DIMENSION_2D, 1, ", 2D"},
    {NV_DIMENSION_CUBE, 3, ", CUBE"},
    {NV_DIMENSION_2D_ARRAY, 5, ", ARRAY_2D"},
    {NV_DIMENSION_CUBE_ARRAY, 7, ", ARRAY_CUBE"},
    {0},
};

static const struct nv_choice gradient_dimensions[] = {
    {NV_DIMENSION_1D, 0, ", 1D"},
    {NV_DIMENSION_2D, 1, ", 2D"},
    {NV_DIMENSION_1D_ARRAY, 4, ", ARRAY_1D"},
    {NV_DIMENSION_2D_ARRAY, 5, ", ARRAY_2D"},
    {0},
};

static const struct nv_choice surface_dimensions[] = {
    {NV_DIMENSION_1D, 0, ".1D"},
    {NV_DIMENSION_BUFFER, 1, ".1D_BUFFER"},
    {NV_DIMENSION_1D_ARRAY, 2, ".1D_ARRAY"},
    {NV_DIMENSION_2D, 3, ".2D"},
    {NV_DIMENSION_2D_ARRAY, 4, ".2D_ARRAY"},
    {NV_DIMENSION_3D, 5, ".3D"},
    {0},
};

static const struct nv_choice lods[] = {
    {NV_LOD_AUTO, 0, ""},
    {NV_LOD_ZERO, 1, ".LZ"},
    {NV_LOD_BIAS, 2, ".LB"},
    {NV_LOD_EXPLICIT, 3, ".LL"},
    {NV_LOD_CLAMP, 4, ".LC"},
    {NV_LOD_BIAS_CLAMP, 5, ".LB.LC"},
    {0},
};

static const struct nv_choice fetch_lods[] = {
    {NV_LOD_ZERO, 1, ".LZ"},
    {NV_LOD_EXPLICIT, 3, ".LL"},
    {0},
};

static const struct nv_choice offset_modes[] = {
    {NV_OFFSETS_NONE, 0, ""},
    {NV_OFFSETS_SHARED, 1, ".AOFFI"},
    {NV_OFFSETS_EACH, 2, ".PTP"},
    {0},
};

static const struct nv_choice gathered_channels[] = {
    {0, 0, ".R"}, {1, 1, ".G"}, {2, 2, ".B"}, {3, 3, ".A"}, {0},
};

static const struct nv_choice queries[] = {
    {NV_QUERY_DIMENSION, 0, ", TEX_HEADER_DIMENSION"},
    {NV_QUERY_TEXTURE_TYPE, 1, ", TEX_HEADER_TEXTURE_TYPE"},
    {NV_QUERY_SAMPLE_POSITION, 2, ", TEX_HEADER_SAMPLER_POS"},
    {0},
};

static const struct nv_choice surface_channels[] = {
    {0x1, 0x1, ".R"},
    {0x3, 0x3, ".RG"},
    {0xf, 0xf, ""},
    {0},
};

static const struct nv_choice surface_atomic_types[] = {
    {NV_TYPE_U32, 0, ""},
    {NV_TYPE_S32, 1, ".S32"},
    {NV_TYPE_U64, 2, ".U64"},
    {NV_TYPE_F32, 3, ".F32.FTZ.RN"},
    {NV_TYPE_F16X2, 4, ".F16x2.RN"},
    {NV_TYPE_S64, 5, ".S64"},
    {0},
};

static const struct nv_choice surface_swap_types[] = {
    {NV_TYPE_U32, 0, ""},
    {NV_TYPE_U64, 2, ".64"},
    {0},
};

static const struct nv_choice ampere_surface_swap_types[] = {
    {NV_TYPE_U32, 0, ""},
    {NV_TYPE_U64, 2, ".U64"},
    {0},
};

static const struct nv_choice attribute_types[] = {
    {NV_TYPE_U32, 0, ""},
    {NV_TYPE_U64, 1, ".64"},
    {NV_TYPE_B96, 2, ".96"},
    {NV_TYPE_B128, 3, ".128"},
    {0},
};

static const struct nv_choice loaded_attributes[] = {
    {NV_INPUTS, 0, ""},
    {NV_OUTPUTS, 1, ".O"},
    {NV_PATCH_INPUTS, 2, ".P"},
    {NV_PATCH_OUTPUTS, 3, ".O.P"},
    {0},
};

static const struct nv_choice stored_attributes[] = {
    {NV_OUTPUTS, 0, ""},
    {NV_PATCH_OUTPUTS, 1, ".P"},
    {0},
};

static const struct nv_choice isbe_buffers[] = {
    {NV_ISBE_MAP, 0, ""},
    {NV_ISBE_PATCH, 1, ".PATCH"},
    {NV_ISBE_PRIMITIVE, 2, ".PRIM"},
    {NV_ISBE_ATTRIBUTE, 3, ".ATTR"},
    {0},
};

static const struct nv_choice isbe_types[] = {
    {NV_TYPE_U8, 0, ""},
    {NV_TYPE_U16, 1, ".U16"},
    {NV_TYPE_U32, 2, ".32"},
    {0},
};

static const struct nv_choice outputs[] = {
    {NV_OUTPUT_EMIT, 1, ".EMIT"},
    {NV_OUTPUT_EMIT_THEN_CUT, 3, ".EMIT_THEN_CUT"},
    {0},
};

static const struct nv_choice only_cut[] = {
    {NV_OUTPUT_CUT, 2, ".CUT"},
    {0},
};

static const struct nv_choice interpolations[] = {
    {NV_INTERPOLATE_PASS, 0, ".PASS"},
    {NV_INTERPOLATE_CONSTANT, 1, ".CONSTANT"},
    {NV_INTERPOLATE_STATE, 2, ".STATE"},
    {0},
};

static const struct nv_choice fixed_locations[] = {
    {NV_AT_CENTER, 0, ""},
    {NV_AT_CENTROID, 1, ".CENTROID"},
    {0},
};

static const struct nv_choice offset_location[] = {
    {NV_AT_OFFSET, 2, ".OFFSET"},
    {0},
};

static const struct nv_choice plane_parts[] = {
    {0, 0, ".AB"},
    {1, 1, ".C"},
    {0},
};

static const struct nv_choice pixel_values[] = {
    {NV_PIXEL_SAMPLE_COUNT, 0, ""},
    {NV_PIXEL_COVERAGE, 1, ".COVMASK"},
    {NV_PIXEL_CENTROID_OFFSET, 2, ".CENTROID_OFFSET"},
    {NV_PIXEL_SAMPLE_INDEX, 3, ".MY_INDEX"},
    {NV_PIXEL_INNER_COVERAGE, 4, ".INNER_COVERAGE"},
    {0},
};

#endif
