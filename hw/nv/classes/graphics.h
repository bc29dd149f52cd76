/* The methods of the 3D class that are more than state for draws; shared.h has the rest. See
 * method.h for the tables' columns. */
#ifndef HW_NV_CLASSES_GRAPHICS_H
#define HW_NV_CLASSES_GRAPHICS_H

#include "hw/nv/classes/method.h"

#define NV_GRAPHICS_METHODS(X)                                              \
    X(NVC597_DRAW_INDEX_BUFFER_BEGIN_END_B, 0x026c, 1, 0)                   \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_B, 0x0274, 1, 0)                   \
    X(NVC597_DRAW_VERTEX_ARRAY, 0x0d78, 1, 0)                               \
    X(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI, 0x0da4, 1, 0)                 \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_FIRST, 0x1214, 1, 0)      \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_SUBSEQUENT, 0x1218, 1, 0) \
    X(NVC597_DRAW_AUTO, 0x123c, 1, 0)                                       \
    X(NVC597_BEGIN, 0x1618, 1, 0)                                           \
    X(NVC597_DRAW_INDEX_BUFFER, 0x17e0, 1, 0)                               \
    X(NVC597_CLEAR_SURFACE, 0x19d0, 1, 0)                                   \
    X(NVC597_SET_FALCON04, 0x2310, 1, 0)                                    \
    X(NVC597_SET_CONSTANT_BUFFER_SELECTOR_A, 0x2380, 1, 0)                  \
    X(NVC597_SET_CONSTANT_BUFFER_SELECTOR_B, 0x2384, 1, 0)                  \
    X(NVC597_SET_CONSTANT_BUFFER_SELECTOR_C, 0x2388, 1, 0)                  \
    X(NVC597_LOAD_CONSTANT_BUFFER_OFFSET, 0x238c, 1, 0)                     \
    X(NVC597_LOAD_CONSTANT_BUFFER, 0x2390, 16, 0)

#define NV_GRAPHICS_FIELDS(X)                                     \
    X(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI, INSTRUCTION, 0, 1)  \
    X(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI, GLOBAL_DATA, 4, 1)  \
    X(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI, CONSTANT, 12, 1)    \
    X(NVC597_SET_CONSTANT_BUFFER_SELECTOR_A, SIZE, 0, 17)         \
    X(NVC597_SET_CONSTANT_BUFFER_SELECTOR_B, ADDRESS_UPPER, 0, 8) \
    X(NVC597_LOAD_CONSTANT_BUFFER_OFFSET, V, 0, 16)

#define NV_GRAPHICS_VALUES(X)

enum {
    NV_GRAPHICS_METHODS(NV_METHOD_ENUMERATOR)
};
enum {
    NV_GRAPHICS_FIELDS(FIELD_ENUMERATOR)
};

#endif
