/* The 3D class. Here are its counters, waits and caches; the headers that this one includes have
 * the state of draws, and shared.h what compute has too. See method.h for the tables' columns. */
#ifndef HW_NV_CLASSES_GRAPHICS_H
#define HW_NV_CLASSES_GRAPHICS_H

#include "hw/nv/classes/hints.h"
#include "hw/nv/classes/pipeline.h"
#include "hw/nv/classes/rasterizer.h"
#include "hw/nv/classes/targets.h"
#include "hw/nv/classes/vertices.h"

#define NV_GRAPHICS_METHODS(X)                                     \
    X(NVC597_SET_RENDER_ENABLE_CONTROL, 0x030c, 1, 0)              \
    X(NVC597_SET_STATISTICS_COUNTER, 0x0d68, 1, 0)                 \
    X(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI, 0x0da4, 1, 0)        \
    X(NVC597_FLUSH_PENDING_WRITES, 0x1144, 1, 0)                   \
    X(NVC597_INVALIDATE_TEXTURE_HEADER_CACHE_NO_WFI, 0x1428, 1, 0) \
    X(NVC597_SET_ZPASS_PIXEL_COUNT, 0x1514, 1, 0)                  \
    X(NVC597_CLEAR_REPORT_VALUE, 0x1530, 1, 0)                     \
    X(NVC597_SET_FALCON04, 0x2310, 1, 0)

#define NV_GRAPHICS_FIELDS(X)                                                                   \
    X(NVC597_SET_RENDER_ENABLE_CONTROL, CONDITIONAL_LOAD_CONSTANT_BUFFER, 0, 1)                 \
    X(NVC597_SET_STATISTICS_COUNTER, DA_VERTICES_GENERATED_ENABLE, 0, 1)                        \
    X(NVC597_SET_STATISTICS_COUNTER, DA_PRIMITIVES_GENERATED_ENABLE, 1, 1)                      \
    X(NVC597_SET_STATISTICS_COUNTER, VS_INVOCATIONS_ENABLE, 2, 1)                               \
    X(NVC597_SET_STATISTICS_COUNTER, GS_INVOCATIONS_ENABLE, 3, 1)                               \
    X(NVC597_SET_STATISTICS_COUNTER, GS_PRIMITIVES_GENERATED_ENABLE, 4, 1)                      \
    X(NVC597_SET_STATISTICS_COUNTER, STREAMING_PRIMITIVES_SUCCEEDED_ENABLE, 5, 1)               \
    X(NVC597_SET_STATISTICS_COUNTER, STREAMING_PRIMITIVES_NEEDED_ENABLE, 6, 1)                  \
    X(NVC597_SET_STATISTICS_COUNTER, CLIPPER_INVOCATIONS_ENABLE, 7, 1)                          \
    X(NVC597_SET_STATISTICS_COUNTER, CLIPPER_PRIMITIVES_GENERATED_ENABLE, 8, 1)                 \
    X(NVC597_SET_STATISTICS_COUNTER, PS_INVOCATIONS_ENABLE, 9, 1)                               \
    X(NVC597_SET_STATISTICS_COUNTER, TI_INVOCATIONS_ENABLE, 11, 1)                              \
    X(NVC597_SET_STATISTICS_COUNTER, TS_INVOCATIONS_ENABLE, 12, 1)                              \
    X(NVC597_SET_STATISTICS_COUNTER, TS_PRIMITIVES_GENERATED_ENABLE, 13, 1)                     \
    X(NVC597_SET_STATISTICS_COUNTER, TOTAL_STREAMING_PRIMITIVES_NEEDED_SUCCEEDED_ENABLE, 14, 1) \
    X(NVC597_SET_STATISTICS_COUNTER, VTG_PRIMITIVES_OUT_ENABLE, 10, 1)                          \
    X(NVC597_SET_STATISTICS_COUNTER, ALPHA_BETA_CLOCKS_ENABLE, 15, 1)                           \
    X(NVC597_SET_STATISTICS_COUNTER, SCG_CLOCKS_ENABLE, 16, 1)                                  \
    X(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI, INSTRUCTION, 0, 1)                                \
    X(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI, GLOBAL_DATA, 4, 1)                                \
    X(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI, CONSTANT, 12, 1)                                  \
    X(NVC597_FLUSH_PENDING_WRITES, SM_DOES_GLOBAL_STORE, 0, 1)                                  \
    X(NVC597_INVALIDATE_TEXTURE_HEADER_CACHE_NO_WFI, LINES, 0, 1)                               \
    X(NVC597_INVALIDATE_TEXTURE_HEADER_CACHE_NO_WFI, TAG, 4, 22)                                \
    X(NVC597_SET_ZPASS_PIXEL_COUNT, ENABLE, 0, 1)                                               \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, 0, 5)

#define NV_GRAPHICS_VALUES(X)                                                       \
    X(NVC597_SET_RENDER_ENABLE_CONTROL, CONDITIONAL_LOAD_CONSTANT_BUFFER, FALSE, 0) \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, DA_VERTICES_GENERATED, 0x12)                 \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, DA_PRIMITIVES_GENERATED, 0x13)               \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, VS_INVOCATIONS, 0x15)                        \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, TI_INVOCATIONS, 0x16)                        \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, TS_INVOCATIONS, 0x17)                        \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, TS_PRIMITIVES_GENERATED, 0x18)               \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, GS_INVOCATIONS, 0x1a)                        \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, GS_PRIMITIVES_GENERATED, 0x1b)               \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, VTG_PRIMITIVES_OUT, 0x1f)                    \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, STREAMING_PRIMITIVES_SUCCEEDED, 0x10)        \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, STREAMING_PRIMITIVES_NEEDED, 0x11)           \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, CLIPPER_INVOCATIONS, 0x1c)                   \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, CLIPPER_PRIMITIVES_GENERATED, 0x1d)          \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, PS_INVOCATIONS, 0x1e)                        \
    X(NVC597_CLEAR_REPORT_VALUE, TYPE, ZPASS_PIXEL_CNT, 1)

enum {
    NV_GRAPHICS_METHODS(NV_METHOD_ENUMERATOR)
};
enum {
    NV_GRAPHICS_FIELDS(FIELD_ENUMERATOR)
};
enum {
    NV_GRAPHICS_VALUES(NV_VALUE_ENUMERATOR)
};

#endif
