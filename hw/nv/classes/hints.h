/* The 3D class: methods that change how fast it draws, and not what. The model takes any word.
 * The rates of variable shading are among them, since rasterizer.h admits no way to switch it on.
 *
 * See method.h for the tables' columns. */
#ifndef HW_NV_CLASSES_HINTS_H
#define HW_NV_CLASSES_HINTS_H

#include "hw/nv/classes/method.h"

#define NV_HINT_METHODS(X)                                                             \
    X(NVC597_SET_L2_CACHE_CONTROL_FOR_ROP_PREFETCH_READ_REQUESTS, 0x0218, 1, 0)        \
    X(NVC597_SET_VARIABLE_PIXEL_RATE_SHADING_TABLE_SELECT, 0x02cc, 1, AMPERE_B)        \
    X(NVC597_SET_ROOT_TABLE_PREFETCH, 0x02d0, 1, AMPERE_B)                             \
    X(NVC597_SET_SUBTILING_PERF_KNOB_A, 0x0360, 1, 0)                                  \
    X(NVC597_SET_SUBTILING_PERF_KNOB_B, 0x0364, 1, 0)                                  \
    X(NVC597_SET_API_VISIBLE_CALL_LIMIT, 0x0d64, 1, 0)                                 \
    X(NVC597_SET_SHADER_CACHE_CONTROL, 0x0d94, 1, 0)                                   \
    X(NVC597_SET_REDUCE_COLOR_THRESHOLDS_ENABLE, 0x0d9c, 1, 0)                         \
    X(NVC597_SET_BLEND_OPT_CONTROL, 0x0fdc, 1, 0)                                      \
    X(NVC597_SET_L2_CACHE_CONTROL_FOR_VAF_REQUESTS, 0x1000, 1, 0)                      \
    X(NVC597_SET_REDUCE_COLOR_THRESHOLDS_UNORM8, 0x10cc, 1, 0)                         \
    X(NVC597_SET_REDUCE_COLOR_THRESHOLDS_UNORM10, 0x10e0, 1, 0)                        \
    X(NVC597_SET_REDUCE_COLOR_THRESHOLDS_UNORM16, 0x10e4, 1, 0)                        \
    X(NVC597_SET_REDUCE_COLOR_THRESHOLDS_FP11, 0x10e8, 1, 0)                           \
    X(NVC597_SET_REDUCE_COLOR_THRESHOLDS_FP16, 0x10ec, 1, 0)                           \
    X(NVC597_SET_REDUCE_COLOR_THRESHOLDS_SRGB8, 0x10f0, 1, 0)                          \
    X(NVC597_SET_L2_CACHE_CONTROL_FOR_ROP_NONINTERLOCKED_READ_REQUESTS, 0x10fc, 1, 0)  \
    X(NVC597_SET_L2_CACHE_CONTROL_FOR_ROP_INTERLOCKED_READ_REQUESTS, 0x1290, 1, 0)     \
    X(NVC597_SET_L2_CACHE_CONTROL_FOR_ROP_NONINTERLOCKED_WRITE_REQUESTS, 0x12d8, 1, 0) \
    X(NVC597_SET_L2_CACHE_CONTROL_FOR_ROP_INTERLOCKED_WRITE_REQUESTS, 0x12dc, 1, 0)    \
    X(NVC597_SET_PS_WARP_WATERMARKS, 0x1450, 1, 0)                                     \
    X(NVC597_SET_PS_REGISTER_WATERMARKS, 0x1454, 1, 0)                                 \
    X(NVC597_SET_ZCULL_STATS, 0x151c, 1, 0)                                            \
    X(NVC597_SET_ACTIVE_ZCULL_REGION, 0x1590, 1, 0)                                    \
    X(NVC597_SET_ZCULL, 0x1968, 1, 0)                                                  \
    X(NVC597_SET_ZCULL_BOUNDS, 0x196c, 1, 0)

#define NV_HINT_ARRAYS(X)                                                     \
    X(NVC597_SET_VARIABLE_PIXEL_RATE_SAMPLE_ORDER, 0x0280, 13, 4)             \
    X(NVC597_SET_SHADING_RATE_INDEX_SURFACE_ADDRESS_A, 0x12a8, 1, 32)         \
    X(NVC597_SET_SHADING_RATE_INDEX_SURFACE_ADDRESS_B, 0x12ac, 1, 32)         \
    X(NVC597_SET_SHADING_RATE_INDEX_SURFACE_SIZE_A, 0x12b0, 1, 32)            \
    X(NVC597_SET_SHADING_RATE_INDEX_SURFACE_SIZE_B, 0x12b4, 1, 32)            \
    X(NVC597_SET_SHADING_RATE_INDEX_SURFACE_LAYER, 0x12b8, 1, 32)             \
    X(NVC597_SET_SHADING_RATE_INDEX_SURFACE_ARRAY_PITCH, 0x12bc, 1, 32)       \
    X(NVC597_SET_SHADING_RATE_INDEX_SURFACE_BLOCK_SIZE, 0x12c0, 1, 32)        \
    X(NVC597_SET_SHADING_RATE_INDEX_SURFACE_ALLOCATED_SIZE, 0x12c4, 1, 32)    \
    X(NVC597_SET_VARIABLE_PIXEL_RATE_SHADING_INDEX_TO_RATE_A, 0x2a04, 16, 16) \
    X(NVC597_SET_VARIABLE_PIXEL_RATE_SHADING_INDEX_TO_RATE_B, 0x2a08, 16, 16)

#define NV_HINT_FIELDS(X)

#define NV_HINT_VALUES(X)

enum {
    NV_HINT_METHODS(NV_METHOD_ENUMERATOR)
};
enum {
    NV_HINT_ARRAYS(NV_ARRAY_ENUMERATOR)
};

#endif
