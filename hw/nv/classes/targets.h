/* The 3D class: colour and depth targets, the tests, blending and clears.
 *
 * See method.h for the tables' columns. */
#ifndef HW_NV_CLASSES_TARGETS_H
#define HW_NV_CLASSES_TARGETS_H

#include "hw/nv/classes/method.h"

#define NV_TARGET_METHODS(X)                               \
    X(NVC597_SET_CLEAR_RECT_HORIZONTAL, 0x0d6c, 1, 0)      \
    X(NVC597_SET_CLEAR_RECT_VERTICAL, 0x0d70, 1, 0)        \
    X(NVC597_SET_Z_CLEAR_VALUE, 0x0d90, 1, 0)              \
    X(NVC597_SET_STENCIL_CLEAR_VALUE, 0x0da0, 1, 0)        \
    X(NVC597_SET_BACK_STENCIL_FUNC_REF, 0x0f54, 1, 0)      \
    X(NVC597_SET_BACK_STENCIL_MASK, 0x0f58, 1, 0)          \
    X(NVC597_SET_BACK_STENCIL_FUNC_MASK, 0x0f5c, 1, 0)     \
    X(NVC597_SET_SINGLE_CT_WRITE_CONTROL, 0x0f90, 1, 0)    \
    X(NVC597_SET_DEPTH_BOUNDS_MIN, 0x0f9c, 1, 0)           \
    X(NVC597_SET_DEPTH_BOUNDS_MAX, 0x0fa0, 1, 0)           \
    X(NVC597_SET_CT_MRT_ENABLE, 0x0fac, 1, 0)              \
    X(NVC597_SET_ZT_A, 0x0fe0, 1, 0)                       \
    X(NVC597_SET_ZT_B, 0x0fe4, 1, 0)                       \
    X(NVC597_SET_ZT_FORMAT, 0x0fe8, 1, 0)                  \
    X(NVC597_SET_ZT_BLOCK_SIZE, 0x0fec, 1, 0)              \
    X(NVC597_SET_ZT_ARRAY_PITCH, 0x0ff0, 1, 0)             \
    X(NVC597_SET_CLEAR_SURFACE_CONTROL, 0x10f8, 1, 0)      \
    X(NVC597_SET_BLEND_PER_FORMAT_ENABLE, 0x1140, 1, 0)    \
    X(NVC597_SET_ZT_SPARSE, 0x1208, 1, 0)                  \
    X(NVC597_SET_CT_SELECT, 0x121c, 1, 0)                  \
    X(NVC597_SET_ZT_SIZE_A, 0x1228, 1, 0)                  \
    X(NVC597_SET_ZT_SIZE_B, 0x122c, 1, 0)                  \
    X(NVC597_SET_ZT_SIZE_C, 0x1230, 1, 0)                  \
    X(NVC597_SET_DEPTH_TEST, 0x12cc, 1, 0)                 \
    X(NVC597_SET_BLEND_STATE_PER_TARGET, 0x12e4, 1, 0)     \
    X(NVC597_SET_DEPTH_WRITE, 0x12e8, 1, 0)                \
    X(NVC597_SET_ALPHA_TEST, 0x12ec, 1, 0)                 \
    X(NVC597_SET_DEPTH_FUNC, 0x130c, 1, 0)                 \
    X(NVC597_SET_BLEND_CONST_RED, 0x131c, 1, 0)            \
    X(NVC597_SET_BLEND_CONST_GREEN, 0x1320, 1, 0)          \
    X(NVC597_SET_BLEND_CONST_BLUE, 0x1324, 1, 0)           \
    X(NVC597_SET_BLEND_CONST_ALPHA, 0x1328, 1, 0)          \
    X(NVC597_SET_BLEND_SEPARATE_FOR_ALPHA, 0x133c, 1, 0)   \
    X(NVC597_SET_SINGLE_ROP_CONTROL, 0x135c, 1, 0)         \
    X(NVC597_SET_STENCIL_TEST, 0x1380, 1, 0)               \
    X(NVC597_SET_STENCIL_OP_FAIL, 0x1384, 1, 0)            \
    X(NVC597_SET_STENCIL_OP_ZFAIL, 0x1388, 1, 0)           \
    X(NVC597_SET_STENCIL_OP_ZPASS, 0x138c, 1, 0)           \
    X(NVC597_SET_STENCIL_FUNC, 0x1390, 1, 0)               \
    X(NVC597_SET_STENCIL_FUNC_REF, 0x1394, 1, 0)           \
    X(NVC597_SET_STENCIL_FUNC_MASK, 0x1398, 1, 0)          \
    X(NVC597_SET_STENCIL_MASK, 0x139c, 1, 0)               \
    X(NVC597_SET_PS_SATURATE, 0x13a8, 1, 0)                \
    X(NVC597_SET_ZT_SELECT, 0x1538, 1, 0)                  \
    X(NVC597_SET_ANTI_ALIAS_ALPHA_CONTROL, 0x153c, 1, 0)   \
    X(NVC597_SET_TWO_SIDED_STENCIL_TEST, 0x1594, 1, 0)     \
    X(NVC597_SET_BACK_STENCIL_OP_FAIL, 0x1598, 1, 0)       \
    X(NVC597_SET_BACK_STENCIL_OP_ZFAIL, 0x159c, 1, 0)      \
    X(NVC597_SET_BACK_STENCIL_OP_ZPASS, 0x15a0, 1, 0)      \
    X(NVC597_SET_BACK_STENCIL_FUNC, 0x15a4, 1, 0)          \
    X(NVC597_SET_ALPHA_TO_COVERAGE_OVERRIDE, 0x16b4, 1, 0) \
    X(NVC597_SET_ZT_LAYER, 0x179c, 1, 0)                   \
    X(NVC597_SET_DEPTH_BOUNDS_TEST, 0x19bc, 1, 0)          \
    X(NVC597_SET_BLEND_FLOAT_OPTION, 0x19c0, 1, 0)         \
    X(NVC597_SET_LOGIC_OP, 0x19c4, 1, 0)                   \
    X(NVC597_SET_LOGIC_OP_FUNC, 0x19c8, 1, 0)              \
    X(NVC597_SET_Z_COMPRESSION, 0x19cc, 1, 0)              \
    X(NVC597_CLEAR_SURFACE, 0x19d0, 1, 0)                  \
    X(NVC597_SET_COLOR_CLAMP, 0x2600, 1, 0)

#define NV_TARGET_ARRAYS(X)                                          \
    X(NVC597_SET_COLOR_TARGET_A, 0x0800, 8, 64)                      \
    X(NVC597_SET_COLOR_TARGET_B, 0x0804, 8, 64)                      \
    X(NVC597_SET_COLOR_TARGET_WIDTH, 0x0808, 8, 64)                  \
    X(NVC597_SET_COLOR_TARGET_HEIGHT, 0x080c, 8, 64)                 \
    X(NVC597_SET_COLOR_TARGET_FORMAT, 0x0810, 8, 64)                 \
    X(NVC597_SET_COLOR_TARGET_MEMORY, 0x0814, 8, 64)                 \
    X(NVC597_SET_COLOR_TARGET_THIRD_DIMENSION, 0x0818, 8, 64)        \
    X(NVC597_SET_COLOR_TARGET_ARRAY_PITCH, 0x081c, 8, 64)            \
    X(NVC597_SET_COLOR_TARGET_LAYER, 0x0820, 8, 64)                  \
    X(NVC597_SET_COLOR_CLEAR_VALUE, 0x0d80, 4, 4)                    \
    X(NVC597_SET_BLEND, 0x1360, 8, 4)                                \
    X(NVC597_SET_COLOR_COMPRESSION, 0x19e0, 8, 4)                    \
    X(NVC597_SET_CT_WRITE, 0x1a00, 8, 4)                             \
    X(NVC597_SET_BLEND_PER_TARGET_SEPARATE_FOR_ALPHA, 0x1e00, 8, 32) \
    X(NVC597_SET_BLEND_PER_TARGET_COLOR_OP, 0x1e04, 8, 32)           \
    X(NVC597_SET_BLEND_PER_TARGET_COLOR_SOURCE_COEFF, 0x1e08, 8, 32) \
    X(NVC597_SET_BLEND_PER_TARGET_COLOR_DEST_COEFF, 0x1e0c, 8, 32)   \
    X(NVC597_SET_BLEND_PER_TARGET_ALPHA_OP, 0x1e10, 8, 32)           \
    X(NVC597_SET_BLEND_PER_TARGET_ALPHA_SOURCE_COEFF, 0x1e14, 8, 32) \
    X(NVC597_SET_BLEND_PER_TARGET_ALPHA_DEST_COEFF, 0x1e18, 8, 32)

#define NV_TARGET_FIELDS(X)                                                          \
    X(NVC597_SET_COLOR_TARGET_A, OFFSET_UPPER, 0, 8)                                 \
    X(NVC597_SET_COLOR_TARGET_WIDTH, V, 0, 28)                                       \
    X(NVC597_SET_COLOR_TARGET_HEIGHT, V, 0, 17)                                      \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, 0, 8)                                       \
    X(NVC597_SET_COLOR_TARGET_MEMORY, BLOCK_WIDTH, 0, 4)                             \
    X(NVC597_SET_COLOR_TARGET_MEMORY, BLOCK_HEIGHT, 4, 4)                            \
    X(NVC597_SET_COLOR_TARGET_MEMORY, BLOCK_DEPTH, 8, 4)                             \
    X(NVC597_SET_COLOR_TARGET_MEMORY, LAYOUT, 12, 1)                                 \
    X(NVC597_SET_COLOR_TARGET_MEMORY, THIRD_DIMENSION_CONTROL, 16, 1)                \
    X(NVC597_SET_COLOR_TARGET_THIRD_DIMENSION, V, 0, 28)                             \
    X(NVC597_SET_COLOR_TARGET_LAYER, OFFSET, 0, 16)                                  \
    X(NVC597_SET_CLEAR_RECT_HORIZONTAL, XMIN, 0, 16)                                 \
    X(NVC597_SET_CLEAR_RECT_HORIZONTAL, XMAX, 16, 16)                                \
    X(NVC597_SET_CLEAR_RECT_VERTICAL, YMIN, 0, 16)                                   \
    X(NVC597_SET_CLEAR_RECT_VERTICAL, YMAX, 16, 16)                                  \
    X(NVC597_SET_STENCIL_CLEAR_VALUE, V, 0, 8)                                       \
    X(NVC597_SET_BACK_STENCIL_FUNC_REF, V, 0, 8)                                     \
    X(NVC597_SET_BACK_STENCIL_MASK, V, 0, 8)                                         \
    X(NVC597_SET_BACK_STENCIL_FUNC_MASK, V, 0, 8)                                    \
    X(NVC597_SET_SINGLE_CT_WRITE_CONTROL, ENABLE, 0, 1)                              \
    X(NVC597_SET_CT_MRT_ENABLE, V, 0, 1)                                             \
    X(NVC597_SET_ZT_A, OFFSET_UPPER, 0, 8)                                           \
    X(NVC597_SET_ZT_FORMAT, V, 0, 5)                                                 \
    X(NVC597_SET_ZT_BLOCK_SIZE, WIDTH, 0, 4)                                         \
    X(NVC597_SET_ZT_BLOCK_SIZE, HEIGHT, 4, 4)                                        \
    X(NVC597_SET_ZT_BLOCK_SIZE, DEPTH, 8, 4)                                         \
    X(NVC597_SET_CLEAR_SURFACE_CONTROL, RESPECT_STENCIL_MASK, 0, 1)                  \
    X(NVC597_SET_CLEAR_SURFACE_CONTROL, USE_CLEAR_RECT, 4, 1)                        \
    X(NVC597_SET_CLEAR_SURFACE_CONTROL, USE_SCISSOR0, 8, 1)                          \
    X(NVC597_SET_CLEAR_SURFACE_CONTROL, USE_VIEWPORT_CLIP0, 12, 1)                   \
    X(NVC597_SET_BLEND_PER_FORMAT_ENABLE, SNORM8_UNORM16_SNORM16, 4, 1)              \
    X(NVC597_SET_ZT_SPARSE, ENABLE, 0, 1)                                            \
    X(NVC597_SET_ZT_SPARSE, UNMAPPED_COMPARE, 1, 1)                                  \
    X(NVC597_SET_CT_SELECT, TARGET_COUNT, 0, 4)                                      \
    X(NVC597_SET_CT_SELECT, TARGET0, 4, 3)                                           \
    X(NVC597_SET_CT_SELECT, TARGET1, 7, 3)                                           \
    X(NVC597_SET_CT_SELECT, TARGET2, 10, 3)                                          \
    X(NVC597_SET_CT_SELECT, TARGET3, 13, 3)                                          \
    X(NVC597_SET_CT_SELECT, TARGET4, 16, 3)                                          \
    X(NVC597_SET_CT_SELECT, TARGET5, 19, 3)                                          \
    X(NVC597_SET_CT_SELECT, TARGET6, 22, 3)                                          \
    X(NVC597_SET_CT_SELECT, TARGET7, 25, 3)                                          \
    X(NVC597_SET_ZT_SIZE_A, WIDTH, 0, 28)                                            \
    X(NVC597_SET_ZT_SIZE_B, HEIGHT, 0, 18)                                           \
    X(NVC597_SET_ZT_SIZE_C, THIRD_DIMENSION, 0, 16)                                  \
    X(NVC597_SET_ZT_SIZE_C, CONTROL, 16, 1)                                          \
    X(NVC597_SET_DEPTH_TEST, ENABLE, 0, 1)                                           \
    X(NVC597_SET_BLEND_STATE_PER_TARGET, ENABLE, 0, 1)                               \
    X(NVC597_SET_DEPTH_WRITE, ENABLE, 0, 1)                                          \
    X(NVC597_SET_ALPHA_TEST, ENABLE, 0, 1)                                           \
    X(NVC597_SET_DEPTH_FUNC, V, 0, 32)                                               \
    X(NVC597_SET_BLEND_SEPARATE_FOR_ALPHA, ENABLE, 0, 1)                             \
    X(NVC597_SET_SINGLE_ROP_CONTROL, ENABLE, 0, 1)                                   \
    X(NVC597_SET_BLEND, ENABLE, 0, 1)                                                \
    X(NVC597_SET_STENCIL_TEST, ENABLE, 0, 1)                                         \
    X(NVC597_SET_STENCIL_OP_FAIL, V, 0, 32)                                          \
    X(NVC597_SET_STENCIL_OP_ZFAIL, V, 0, 32)                                         \
    X(NVC597_SET_STENCIL_OP_ZPASS, V, 0, 32)                                         \
    X(NVC597_SET_STENCIL_FUNC, V, 0, 32)                                             \
    X(NVC597_SET_STENCIL_FUNC_REF, V, 0, 8)                                          \
    X(NVC597_SET_STENCIL_FUNC_MASK, V, 0, 8)                                         \
    X(NVC597_SET_STENCIL_MASK, V, 0, 8)                                              \
    X(NVC597_SET_PS_SATURATE, OUTPUT0, 0, 1)                                         \
    X(NVC597_SET_ZT_SELECT, TARGET_COUNT, 0, 1)                                      \
    X(NVC597_SET_ANTI_ALIAS_ALPHA_CONTROL, ALPHA_TO_COVERAGE, 0, 1)                  \
    X(NVC597_SET_ANTI_ALIAS_ALPHA_CONTROL, ALPHA_TO_ONE, 4, 1)                       \
    X(NVC597_SET_TWO_SIDED_STENCIL_TEST, ENABLE, 0, 1)                               \
    X(NVC597_SET_BACK_STENCIL_OP_FAIL, V, 0, 32)                                     \
    X(NVC597_SET_BACK_STENCIL_OP_ZFAIL, V, 0, 32)                                    \
    X(NVC597_SET_BACK_STENCIL_OP_ZPASS, V, 0, 32)                                    \
    X(NVC597_SET_BACK_STENCIL_FUNC, V, 0, 32)                                        \
    X(NVC597_SET_ALPHA_TO_COVERAGE_OVERRIDE, QUALIFY_BY_ANTI_ALIAS_ENABLE, 0, 1)     \
    X(NVC597_SET_ALPHA_TO_COVERAGE_OVERRIDE, QUALIFY_BY_PS_SAMPLE_MASK_OUTPUT, 1, 1) \
    X(NVC597_SET_ZT_LAYER, OFFSET, 0, 16)                                            \
    X(NVC597_SET_DEPTH_BOUNDS_TEST, ENABLE, 0, 1)                                    \
    X(NVC597_SET_BLEND_FLOAT_OPTION, ZERO_TIMES_ANYTHING_IS_ZERO, 0, 1)              \
    X(NVC597_SET_LOGIC_OP, ENABLE, 0, 1)                                             \
    X(NVC597_SET_LOGIC_OP_FUNC, V, 0, 32)                                            \
    X(NVC597_SET_Z_COMPRESSION, ENABLE, 0, 1)                                        \
    X(NVC597_CLEAR_SURFACE, Z_ENABLE, 0, 1)                                          \
    X(NVC597_CLEAR_SURFACE, STENCIL_ENABLE, 1, 1)                                    \
    X(NVC597_CLEAR_SURFACE, R_ENABLE, 2, 1)                                          \
    X(NVC597_CLEAR_SURFACE, G_ENABLE, 3, 1)                                          \
    X(NVC597_CLEAR_SURFACE, B_ENABLE, 4, 1)                                          \
    X(NVC597_CLEAR_SURFACE, A_ENABLE, 5, 1)                                          \
    X(NVC597_CLEAR_SURFACE, MRT_SELECT, 6, 4)                                        \
    X(NVC597_CLEAR_SURFACE, RT_ARRAY_INDEX, 10, 16)                                  \
    X(NVC597_SET_COLOR_COMPRESSION, ENABLE, 0, 1)                                    \
    X(NVC597_SET_CT_WRITE, R_ENABLE, 0, 1)                                           \
    X(NVC597_SET_CT_WRITE, G_ENABLE, 4, 1)                                           \
    X(NVC597_SET_CT_WRITE, B_ENABLE, 8, 1)                                           \
    X(NVC597_SET_CT_WRITE, A_ENABLE, 12, 1)                                          \
    X(NVC597_SET_BLEND_PER_TARGET_SEPARATE_FOR_ALPHA, ENABLE, 0, 1)                  \
    X(NVC597_SET_BLEND_PER_TARGET_COLOR_OP, V, 0, 32)                                \
    X(NVC597_SET_BLEND_PER_TARGET_COLOR_SOURCE_COEFF, V, 0, 32)                      \
    X(NVC597_SET_BLEND_PER_TARGET_COLOR_DEST_COEFF, V, 0, 32)                        \
    X(NVC597_SET_BLEND_PER_TARGET_ALPHA_OP, V, 0, 32)                                \
    X(NVC597_SET_BLEND_PER_TARGET_ALPHA_SOURCE_COEFF, V, 0, 32)                      \
    X(NVC597_SET_BLEND_PER_TARGET_ALPHA_DEST_COEFF, V, 0, 32)                        \
    X(NVC597_SET_COLOR_CLAMP, ENABLE, 0, 1)

#define NV_GOB_COUNT_VALUES(X, method, field) \
    X(method, field, ONE_GOB, 0)              \
    X(method, field, TWO_GOBS, 1)             \
    X(method, field, FOUR_GOBS, 2)            \
    X(method, field, EIGHT_GOBS, 3)           \
    X(method, field, SIXTEEN_GOBS, 4)         \
    X(method, field, THIRTYTWO_GOBS, 5)

#define NV_COMPARE_VALUES(X, method, field) \
    X(method, field, OGL_NEVER, 0x200)      \
    X(method, field, OGL_LESS, 0x201)       \
    X(method, field, OGL_EQUAL, 0x202)      \
    X(method, field, OGL_LEQUAL, 0x203)     \
    X(method, field, OGL_GREATER, 0x204)    \
    X(method, field, OGL_NOTEQUAL, 0x205)   \
    X(method, field, OGL_GEQUAL, 0x206)     \
    X(method, field, OGL_ALWAYS, 0x207)

#define NV_STENCIL_OP_VALUES(X, method, field) \
    X(method, field, D3D_KEEP, 1)              \
    X(method, field, D3D_ZERO, 2)              \
    X(method, field, D3D_REPLACE, 3)           \
    X(method, field, D3D_INCRSAT, 4)           \
    X(method, field, D3D_DECRSAT, 5)           \
    X(method, field, D3D_INVERT, 6)            \
    X(method, field, D3D_INCR, 7)              \
    X(method, field, D3D_DECR, 8)

#define NV_BLEND_OP_VALUES(X, method, field)            \
    X(method, field, OGL_FUNC_SUBTRACT, 0x800a)         \
    X(method, field, OGL_FUNC_REVERSE_SUBTRACT, 0x800b) \
    X(method, field, OGL_FUNC_ADD, 0x8006)              \
    X(method, field, OGL_MIN, 0x8007)                   \
    X(method, field, OGL_MAX, 0x8008)

#define NV_BLEND_COEFF_VALUES(X, method, field)            \
    X(method, field, OGL_ZERO, 0x4000)                     \
    X(method, field, OGL_ONE, 0x4001)                      \
    X(method, field, OGL_SRC_COLOR, 0x4300)                \
    X(method, field, OGL_ONE_MINUS_SRC_COLOR, 0x4301)      \
    X(method, field, OGL_SRC_ALPHA, 0x4302)                \
    X(method, field, OGL_ONE_MINUS_SRC_ALPHA, 0x4303)      \
    X(method, field, OGL_DST_ALPHA, 0x4304)                \
    X(method, field, OGL_ONE_MINUS_DST_ALPHA, 0x4305)      \
    X(method, field, OGL_DST_COLOR, 0x4306)                \
    X(method, field, OGL_ONE_MINUS_DST_COLOR, 0x4307)      \
    X(method, field, OGL_SRC_ALPHA_SATURATE, 0x4308)       \
    X(method, field, OGL_CONSTANT_COLOR, 0xc001)           \
    X(method, field, OGL_ONE_MINUS_CONSTANT_COLOR, 0xc002) \
    X(method, field, OGL_CONSTANT_ALPHA, 0xc003)           \
    X(method, field, OGL_ONE_MINUS_CONSTANT_ALPHA, 0xc004) \
    X(method, field, OGL_SRC1COLOR, 0xc900)                \
    X(method, field, OGL_INVSRC1COLOR, 0xc901)             \
    X(method, field, OGL_SRC1ALPHA, 0xc902)                \
    X(method, field, OGL_INVSRC1ALPHA, 0xc903)

#define NV_TARGET_VALUES(X)                                                                        \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, DISABLED, 0)                                              \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RF32_GF32_BF32_AF32, 0xc0)                                \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RS32_GS32_BS32_AS32, 0xc1)                                \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RU32_GU32_BU32_AU32, 0xc2)                                \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RF32_GF32_BF32_X32, 0xc3)                                 \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RS32_GS32_BS32_X32, 0xc4)                                 \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RU32_GU32_BU32_X32, 0xc5)                                 \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, R16_G16_B16_A16, 0xc6)                                    \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RN16_GN16_BN16_AN16, 0xc7)                                \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RS16_GS16_BS16_AS16, 0xc8)                                \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RU16_GU16_BU16_AU16, 0xc9)                                \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RF16_GF16_BF16_AF16, 0xca)                                \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RF32_GF32, 0xcb)                                          \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RS32_GS32, 0xcc)                                          \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RU32_GU32, 0xcd)                                          \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RF16_GF16_BF16_X16, 0xce)                                 \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, A8R8G8B8, 0xcf)                                           \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, A8RL8GL8BL8, 0xd0)                                        \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, A2B10G10R10, 0xd1)                                        \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, AU2BU10GU10RU10, 0xd2)                                    \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, A8B8G8R8, 0xd5)                                           \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, A8BL8GL8RL8, 0xd6)                                        \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, AN8BN8GN8RN8, 0xd7)                                       \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, AS8BS8GS8RS8, 0xd8)                                       \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, AU8BU8GU8RU8, 0xd9)                                       \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, R16_G16, 0xda)                                            \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RN16_GN16, 0xdb)                                          \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RS16_GS16, 0xdc)                                          \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RU16_GU16, 0xdd)                                          \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RF16_GF16, 0xde)                                          \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, A2R10G10B10, 0xdf)                                        \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, BF10GF11RF11, 0xe0)                                       \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RS32, 0xe3)                                               \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RU32, 0xe4)                                               \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RF32, 0xe5)                                               \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, X8R8G8B8, 0xe6)                                           \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, X8RL8GL8BL8, 0xe7)                                        \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, R5G6B5, 0xe8)                                             \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, A1R5G5B5, 0xe9)                                           \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, G8R8, 0xea)                                               \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, GN8RN8, 0xeb)                                             \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, GS8RS8, 0xec)                                             \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, GU8RU8, 0xed)                                             \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, R16, 0xee)                                                \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RN16, 0xef)                                               \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RS16, 0xf0)                                               \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RU16, 0xf1)                                               \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RF16, 0xf2)                                               \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, R8, 0xf3)                                                 \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RN8, 0xf4)                                                \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RS8, 0xf5)                                                \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, RU8, 0xf6)                                                \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, A8, 0xf7)                                                 \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, X1R5G5B5, 0xf8)                                           \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, X8B8G8R8, 0xf9)                                           \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, X8BL8GL8RL8, 0xfa)                                        \
    X(NVC597_SET_COLOR_TARGET_FORMAT, V, B8G8R8A8, 0x47)                                           \
    X(NVC597_SET_COLOR_TARGET_MEMORY, BLOCK_WIDTH, ONE_GOB, 0)                                     \
    NV_GOB_COUNT_VALUES(X, NVC597_SET_COLOR_TARGET_MEMORY, BLOCK_HEIGHT)                           \
    NV_GOB_COUNT_VALUES(X, NVC597_SET_COLOR_TARGET_MEMORY, BLOCK_DEPTH)                            \
    X(NVC597_SET_COLOR_TARGET_MEMORY, LAYOUT, BLOCKLINEAR, 0)                                      \
    X(NVC597_SET_COLOR_TARGET_MEMORY, LAYOUT, PITCH, 1)                                            \
    X(NVC597_SET_COLOR_TARGET_MEMORY, THIRD_DIMENSION_CONTROL, THIRD_DIMENSION_DEFINES_ARRAY_SIZE, \
      0)                                                                                           \
    X(NVC597_SET_COLOR_TARGET_MEMORY, THIRD_DIMENSION_CONTROL, THIRD_DIMENSION_DEFINES_DEPTH_SIZE, \
      1)                                                                                           \
    X(NVC597_SET_ZT_FORMAT, V, Z16, 0x13)                                                          \
    X(NVC597_SET_ZT_FORMAT, V, Z24S8, 0x14)                                                        \
    X(NVC597_SET_ZT_FORMAT, V, X8Z24, 0x15)                                                        \
    X(NVC597_SET_ZT_FORMAT, V, S8Z24, 0x16)                                                        \
    X(NVC597_SET_ZT_FORMAT, V, S8, 0x17)                                                           \
    X(NVC597_SET_ZT_FORMAT, V, ZF32, 0xa)                                                          \
    X(NVC597_SET_ZT_FORMAT, V, ZF32_X24S8, 0x19)                                                   \
    X(NVC597_SET_ZT_BLOCK_SIZE, WIDTH, ONE_GOB, 0)                                                 \
    NV_GOB_COUNT_VALUES(X, NVC597_SET_ZT_BLOCK_SIZE, HEIGHT)                                       \
    X(NVC597_SET_ZT_BLOCK_SIZE, DEPTH, ONE_GOB, 0)                                                 \
    X(NVC597_SET_BLEND_PER_FORMAT_ENABLE, SNORM8_UNORM16_SNORM16, TRUE, 1)                         \
    X(NVC597_SET_ZT_SPARSE, ENABLE, FALSE, 0)                                                      \
    X(NVC597_SET_ZT_SIZE_C, CONTROL, THIRD_DIMENSION_DEFINES_ARRAY_SIZE, 0)                        \
    X(NVC597_SET_ZT_SIZE_C, CONTROL, ARRAY_SIZE_IS_ONE, 1)                                         \
    X(NVC597_SET_BLEND_STATE_PER_TARGET, ENABLE, TRUE, 1)                                          \
    X(NVC597_SET_ALPHA_TEST, ENABLE, FALSE, 0)                                                     \
    NV_COMPARE_VALUES(X, NVC597_SET_DEPTH_FUNC, V)                                                 \
    X(NVC597_SET_SINGLE_ROP_CONTROL, ENABLE, FALSE, 0)                                             \
    NV_STENCIL_OP_VALUES(X, NVC597_SET_STENCIL_OP_FAIL, V)                                         \
    NV_STENCIL_OP_VALUES(X, NVC597_SET_STENCIL_OP_ZFAIL, V)                                        \
    NV_STENCIL_OP_VALUES(X, NVC597_SET_STENCIL_OP_ZPASS, V)                                        \
    NV_COMPARE_VALUES(X, NVC597_SET_STENCIL_FUNC, V)                                               \
    X(NVC597_SET_PS_SATURATE, OUTPUT0, FALSE, 0)                                                   \
    NV_STENCIL_OP_VALUES(X, NVC597_SET_BACK_STENCIL_OP_FAIL, V)                                    \
    NV_STENCIL_OP_VALUES(X, NVC597_SET_BACK_STENCIL_OP_ZFAIL, V)                                   \
    NV_STENCIL_OP_VALUES(X, NVC597_SET_BACK_STENCIL_OP_ZPASS, V)                                   \
    NV_COMPARE_VALUES(X, NVC597_SET_BACK_STENCIL_FUNC, V)                                          \
    X(NVC597_SET_LOGIC_OP_FUNC, V, CLEAR, 0x1500)                                                  \
    X(NVC597_SET_LOGIC_OP_FUNC, V, AND, 0x1501)                                                    \
    X(NVC597_SET_LOGIC_OP_FUNC, V, AND_REVERSE, 0x1502)                                            \
    X(NVC597_SET_LOGIC_OP_FUNC, V, COPY, 0x1503)                                                   \
    X(NVC597_SET_LOGIC_OP_FUNC, V, AND_INVERTED, 0x1504)                                           \
    X(NVC597_SET_LOGIC_OP_FUNC, V, NOOP, 0x1505)                                                   \
    X(NVC597_SET_LOGIC_OP_FUNC, V, XOR, 0x1506)                                                    \
    X(NVC597_SET_LOGIC_OP_FUNC, V, OR, 0x1507)                                                     \
    X(NVC597_SET_LOGIC_OP_FUNC, V, NOR, 0x1508)                                                    \
    X(NVC597_SET_LOGIC_OP_FUNC, V, EQUIV, 0x1509)                                                  \
    X(NVC597_SET_LOGIC_OP_FUNC, V, INVERT, 0x150a)                                                 \
    X(NVC597_SET_LOGIC_OP_FUNC, V, OR_REVERSE, 0x150b)                                             \
    X(NVC597_SET_LOGIC_OP_FUNC, V, COPY_INVERTED, 0x150c)                                          \
    X(NVC597_SET_LOGIC_OP_FUNC, V, OR_INVERTED, 0x150d)                                            \
    X(NVC597_SET_LOGIC_OP_FUNC, V, NAND, 0x150e)                                                   \
    X(NVC597_SET_LOGIC_OP_FUNC, V, SET, 0x150f)                                                    \
    NV_BLEND_OP_VALUES(X, NVC597_SET_BLEND_PER_TARGET_COLOR_OP, V)                                 \
    NV_BLEND_COEFF_VALUES(X, NVC597_SET_BLEND_PER_TARGET_COLOR_SOURCE_COEFF, V)                    \
    NV_BLEND_COEFF_VALUES(X, NVC597_SET_BLEND_PER_TARGET_COLOR_DEST_COEFF, V)                      \
    NV_BLEND_OP_VALUES(X, NVC597_SET_BLEND_PER_TARGET_ALPHA_OP, V)                                 \
    NV_BLEND_COEFF_VALUES(X, NVC597_SET_BLEND_PER_TARGET_ALPHA_SOURCE_COEFF, V)                    \
    NV_BLEND_COEFF_VALUES(X, NVC597_SET_BLEND_PER_TARGET_ALPHA_DEST_COEFF, V)                      \
    X(NVC597_SET_COLOR_CLAMP, ENABLE, TRUE, 1)

enum {
    NV_TARGET_METHODS(NV_METHOD_ENUMERATOR)
};
enum {
    NV_TARGET_ARRAYS(NV_ARRAY_ENUMERATOR)
};
enum {
    NV_TARGET_FIELDS(FIELD_ENUMERATOR)
};
enum {
    NV_TARGET_VALUES(NV_VALUE_ENUMERATOR)
};

enum {
    NV_COLOR_TARGETS = 8,
    NV_ARRAY_PITCH_SHIFT = 2, /* The ARRAY_PITCH methods count words. */
};

#endif
