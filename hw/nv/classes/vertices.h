/* The 3D class: vertex streams, indices and draws. See method.h for the tables' columns. */
#ifndef HW_NV_CLASSES_VERTICES_H
#define HW_NV_CLASSES_VERTICES_H

#include "hw/nv/classes/method.h"

#define NV_VERTEX_METHODS(X)                                                \
    X(NVC597_SET_INSTANCE_COUNT, 0x0220, 1, 0)                              \
    X(NVC597_SET_INDEX_BUFFER_SIZE_A, 0x0238, 1, 0)                         \
    X(NVC597_SET_INDEX_BUFFER_SIZE_B, 0x023c, 1, 0)                         \
    X(NVC597_SET_DRAW_CONTROL_A, 0x0260, 1, 0)                              \
    X(NVC597_SET_DRAW_CONTROL_B, 0x0264, 1, 0)                              \
    X(NVC597_DRAW_INDEX_BUFFER_BEGIN_END_A, 0x0268, 1, 0)                   \
    X(NVC597_DRAW_INDEX_BUFFER_BEGIN_END_B, 0x026c, 1, 0)                   \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_A, 0x0270, 1, 0)                   \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_B, 0x0274, 1, 0)                   \
    X(NVC597_SET_VERTEX_ARRAY_START, 0x0d74, 1, 0)                          \
    X(NVC597_DRAW_VERTEX_ARRAY, 0x0d78, 1, 0)                               \
    X(NVC597_SET_PATCH, 0x0dcc, 1, 0)                                       \
    X(NVC597_SET_DA_PRIMITIVE_RESTART_VERTEX_ARRAY, 0x0de8, 1, 0)           \
    X(NVC597_SET_VERTEX_STREAM_SUBSTITUTE_A, 0x0f84, 1, 0)                  \
    X(NVC597_SET_VERTEX_STREAM_SUBSTITUTE_B, 0x0f88, 1, 0)                  \
    X(NVC597_SET_VERTEX_ID_BASE, 0x1118, 1, 0)                              \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_FIRST, 0x1214, 1, 0)      \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_SUBSEQUENT, 0x1218, 1, 0) \
    X(NVC597_DRAW_AUTO, 0x123c, 1, 0)                                       \
    X(NVC597_SET_DRAW_AUTO_STRIDE, 0x1318, 1, 0)                            \
    X(NVC597_SET_DRAW_AUTO_START, 0x13a4, 1, 0)                             \
    X(NVC597_SET_GLOBAL_BASE_VERTEX_INDEX, 0x1434, 1, 0)                    \
    X(NVC597_SET_GLOBAL_BASE_INSTANCE_INDEX, 0x1438, 1, 0)                  \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, 0x1610, 1, 0)                           \
    X(NVC597_END, 0x1614, 1, 0)                                             \
    X(NVC597_BEGIN, 0x1618, 1, 0)                                           \
    X(NVC597_SET_DA_PRIMITIVE_RESTART, 0x1644, 1, 0)                        \
    X(NVC597_SET_DA_PRIMITIVE_RESTART_INDEX, 0x1648, 1, 0)                  \
    X(NVC597_SET_DA_OUTPUT, 0x164c, 1, 0)                                   \
    X(NVC597_SET_INDEX_BUFFER_A, 0x17c8, 1, 0)                              \
    X(NVC597_SET_INDEX_BUFFER_B, 0x17cc, 1, 0)                              \
    X(NVC597_SET_INDEX_BUFFER_E, 0x17d8, 1, 0)                              \
    X(NVC597_SET_INDEX_BUFFER_F, 0x17dc, 1, 0)                              \
    X(NVC597_DRAW_INDEX_BUFFER, 0x17e0, 1, 0)                               \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY_CONTROL, 0x1948, 1, 0)                  \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, 0x1970, 1, 0)

#define NV_VERTEX_ARRAYS(X)                                  \
    X(NVC597_SET_VERTEX_STREAM_SIZE_A, 0x0600, 32, 8)        \
    X(NVC597_SET_VERTEX_STREAM_SIZE_B, 0x0604, 32, 8)        \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, 0x1160, 32, 4)          \
    X(NVC597_SET_VERTEX_STREAM_INSTANCE_A, 0x1880, 32, 4)    \
    X(NVC597_SET_VERTEX_STREAM_A_FORMAT, 0x1c00, 32, 16)     \
    X(NVC597_SET_VERTEX_STREAM_A_LOCATION_A, 0x1c04, 32, 16) \
    X(NVC597_SET_VERTEX_STREAM_A_LOCATION_B, 0x1c08, 32, 16) \
    X(NVC597_SET_VERTEX_STREAM_A_FREQUENCY, 0x1c0c, 32, 16)

#define NV_VERTEX_FIELDS(X)                                                       \
    X(NVC597_SET_INDEX_BUFFER_SIZE_A, UPPER, 0, 8)                                \
    X(NVC597_SET_DRAW_CONTROL_A, TOPOLOGY, 0, 4)                                  \
    X(NVC597_SET_DRAW_CONTROL_A, PRIMITIVE_ID, 4, 1)                              \
    X(NVC597_SET_DRAW_CONTROL_A, INSTANCE_ID, 5, 2)                               \
    X(NVC597_SET_DRAW_CONTROL_A, SPLIT_MODE, 7, 2)                                \
    X(NVC597_SET_DRAW_CONTROL_A, INSTANCE_ITERATE_ENABLE, 9, 1)                   \
    X(NVC597_SET_DRAW_CONTROL_A, IGNORE_GLOBAL_BASE_VERTEX_INDEX, 10, 1)          \
    X(NVC597_SET_DRAW_CONTROL_A, IGNORE_GLOBAL_BASE_INSTANCE_INDEX, 11, 1)        \
    X(NVC597_SET_VERTEX_STREAM_SIZE_A, UPPER, 0, 8)                               \
    X(NVC597_SET_PATCH, SIZE, 0, 8)                                               \
    X(NVC597_SET_DA_PRIMITIVE_RESTART_VERTEX_ARRAY, ENABLE, 0, 1)                 \
    X(NVC597_SET_VERTEX_STREAM_SUBSTITUTE_A, ADDRESS_UPPER, 0, 8)                 \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, STREAM, 0, 5)                                \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, SOURCE, 6, 1)                                \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, OFFSET, 7, 14)                               \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, 21, 6)                 \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, NUMERICAL_TYPE, 27, 3)                       \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, SWAP_R_AND_B, 31, 1)                         \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_FIRST, START_INDEX, 0, 16)      \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_FIRST, COUNT, 16, 12)           \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_FIRST, TOPOLOGY, 28, 4)         \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_SUBSEQUENT, START_INDEX, 0, 16) \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_SUBSEQUENT, COUNT, 16, 12)      \
    X(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_SUBSEQUENT, TOPOLOGY, 28, 4)    \
    X(NVC597_SET_DRAW_AUTO_STRIDE, V, 0, 12)                                      \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, COLOR_FRONT_DIFFUSE, 0, 1)                    \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, COLOR_FRONT_SPECULAR, 1, 1)                   \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, GENERIC_VECTOR, 2, 1)                         \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, FIXED_FNC_TEXTURE, 3, 1)                      \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, DX9_COLOR0, 4, 1)                             \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, DX9_COLOR1_TO_COLOR15, 5, 1)                  \
    X(NVC597_END, V, 0, 1)                                                        \
    X(NVC597_BEGIN, OP, 0, 16)                                                    \
    X(NVC597_BEGIN, PRIMITIVE_ID, 24, 1)                                          \
    X(NVC597_BEGIN, INSTANCE_ID, 26, 2)                                           \
    X(NVC597_BEGIN, SPLIT_MODE, 29, 2)                                            \
    X(NVC597_BEGIN, INSTANCE_ITERATE_ENABLE, 31, 1)                               \
    X(NVC597_SET_DA_PRIMITIVE_RESTART, ENABLE, 0, 1)                              \
    X(NVC597_SET_DA_OUTPUT, VERTEX_ID_USES_ARRAY_START, 12, 1)                    \
    X(NVC597_SET_INDEX_BUFFER_A, ADDRESS_UPPER, 0, 8)                             \
    X(NVC597_SET_INDEX_BUFFER_E, INDEX_SIZE, 0, 2)                                \
    X(NVC597_SET_VERTEX_STREAM_INSTANCE_A, IS_INSTANCED, 0, 1)                    \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY_CONTROL, OVERRIDE, 0, 1)                      \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, V, 0, 16)                                    \
    X(NVC597_SET_VERTEX_STREAM_A_FORMAT, STRIDE, 0, 12)                           \
    X(NVC597_SET_VERTEX_STREAM_A_FORMAT, ENABLE, 12, 1)                           \
    X(NVC597_SET_VERTEX_STREAM_A_LOCATION_A, OFFSET_UPPER, 0, 8)

#define NV_TOPOLOGY_VALUES(X, method, field)   \
    X(method, field, POINTS, 0)                \
    X(method, field, LINES, 1)                 \
    X(method, field, LINE_STRIP, 3)            \
    X(method, field, TRIANGLES, 4)             \
    X(method, field, TRIANGLE_STRIP, 5)        \
    X(method, field, TRIANGLE_FAN, 6)          \
    X(method, field, LINELIST_ADJCY, 0xa)      \
    X(method, field, LINESTRIP_ADJCY, 0xb)     \
    X(method, field, TRIANGLELIST_ADJCY, 0xc)  \
    X(method, field, TRIANGLESTRIP_ADJCY, 0xd) \
    X(method, field, PATCH, 0xe)

#define NV_VERTEX_VALUES(X)                                                                 \
    NV_TOPOLOGY_VALUES(X, NVC597_SET_DRAW_CONTROL_A, TOPOLOGY)                              \
    X(NVC597_SET_DRAW_CONTROL_A, PRIMITIVE_ID, FIRST, 0)                                    \
    X(NVC597_SET_DRAW_CONTROL_A, PRIMITIVE_ID, UNCHANGED, 1)                                \
    X(NVC597_SET_DRAW_CONTROL_A, INSTANCE_ID, FIRST, 0)                                     \
    X(NVC597_SET_DRAW_CONTROL_A, INSTANCE_ID, SUBSEQUENT, 1)                                \
    X(NVC597_SET_DRAW_CONTROL_A, INSTANCE_ID, UNCHANGED, 2)                                 \
    X(NVC597_SET_DRAW_CONTROL_A, SPLIT_MODE, NORMAL_BEGIN_NORMAL_END, 0)                    \
    X(NVC597_SET_DA_PRIMITIVE_RESTART_VERTEX_ARRAY, ENABLE, FALSE, 0)                       \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, SOURCE, ACTIVE, 0)                                     \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, SOURCE, INACTIVE, 1)                                   \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, R32_G32_B32_A32, 1)              \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, R32_G32_B32, 2)                  \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, R16_G16_B16_A16, 3)              \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, R32_G32, 4)                      \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, R16_G16_B16, 5)                  \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, A8B8G8R8, 0x2f)                  \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, R8_G8_B8_A8, 0xa)                \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, A2B10G10R10, 0x30)               \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, B10G11R11, 0x31)                 \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, R16_G16, 0xf)                    \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, R32, 0x12)                       \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, R8_G8_B8, 0x13)                  \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, G8R8, 0x32)                      \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, R8_G8, 0x18)                     \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, R16, 0x1b)                       \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, COMPONENT_BIT_WIDTHS, R8, 0x1d)                        \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, NUMERICAL_TYPE, NUM_SNORM, 1)                          \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, NUMERICAL_TYPE, NUM_UNORM, 2)                          \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, NUMERICAL_TYPE, NUM_SINT, 3)                           \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, NUMERICAL_TYPE, NUM_UINT, 4)                           \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, NUMERICAL_TYPE, NUM_USCALED, 5)                        \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, NUMERICAL_TYPE, NUM_SSCALED, 6)                        \
    X(NVC597_SET_VERTEX_ATTRIBUTE_A, NUMERICAL_TYPE, NUM_FLOAT, 7)                          \
    NV_TOPOLOGY_VALUES(X, NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_FIRST, TOPOLOGY)      \
    NV_TOPOLOGY_VALUES(X, NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_SUBSEQUENT, TOPOLOGY) \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, COLOR_FRONT_DIFFUSE, VECTOR_0001, 0)                    \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, COLOR_FRONT_DIFFUSE, VECTOR_1111, 1)                    \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, COLOR_FRONT_SPECULAR, VECTOR_0000, 0)                   \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, COLOR_FRONT_SPECULAR, VECTOR_0001, 1)                   \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, GENERIC_VECTOR, VECTOR_0000, 0)                         \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, GENERIC_VECTOR, VECTOR_0001, 1)                         \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, FIXED_FNC_TEXTURE, VECTOR_0000, 0)                      \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, FIXED_FNC_TEXTURE, VECTOR_0001, 1)                      \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, DX9_COLOR0, VECTOR_0001, 0)                             \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, DX9_COLOR0, VECTOR_1111, 1)                             \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, DX9_COLOR1_TO_COLOR15, VECTOR_0000, 0)                  \
    X(NVC597_SET_ATTRIBUTE_DEFAULT, DX9_COLOR1_TO_COLOR15, VECTOR_0001, 1)                  \
    NV_TOPOLOGY_VALUES(X, NVC597_BEGIN, OP)                                                 \
    X(NVC597_BEGIN, PRIMITIVE_ID, FIRST, 0)                                                 \
    X(NVC597_BEGIN, PRIMITIVE_ID, UNCHANGED, 1)                                             \
    X(NVC597_BEGIN, INSTANCE_ID, FIRST, 0)                                                  \
    X(NVC597_BEGIN, INSTANCE_ID, SUBSEQUENT, 1)                                             \
    X(NVC597_BEGIN, INSTANCE_ID, UNCHANGED, 2)                                              \
    X(NVC597_BEGIN, SPLIT_MODE, NORMAL_BEGIN_NORMAL_END, 0)                                 \
    X(NVC597_SET_INDEX_BUFFER_E, INDEX_SIZE, ONE_BYTE, 0)                                   \
    X(NVC597_SET_INDEX_BUFFER_E, INDEX_SIZE, TWO_BYTES, 1)                                  \
    X(NVC597_SET_INDEX_BUFFER_E, INDEX_SIZE, FOUR_BYTES, 2)                                 \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY_CONTROL, OVERRIDE, USE_TOPOLOGY_IN_BEGIN_METHODS, 0)    \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY_CONTROL, OVERRIDE, USE_SEPARATE_TOPOLOGY_STATE, 1)      \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, V, POINTLIST, 1)                                       \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, V, LINELIST, 2)                                        \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, V, LINESTRIP, 3)                                       \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, V, TRIANGLELIST, 4)                                    \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, V, TRIANGLESTRIP, 5)                                   \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, V, LINELIST_ADJCY, 0xa)                                \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, V, LINESTRIP_ADJCY, 0xb)                               \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, V, TRIANGLELIST_ADJCY, 0xc)                            \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, V, TRIANGLESTRIP_ADJCY, 0xd)                           \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, V, PATCHLIST, 0xe)                                     \
    X(NVC597_SET_PRIMITIVE_TOPOLOGY, V, LEGACY_TRIANGLEFAN, 0x1015)

enum {
    NV_VERTEX_METHODS(NV_METHOD_ENUMERATOR)
};
enum {
    NV_VERTEX_ARRAYS(NV_ARRAY_ENUMERATOR)
};
enum {
    NV_VERTEX_FIELDS(FIELD_ENUMERATOR)
};
enum {
    NV_VERTEX_VALUES(NV_VALUE_ENUMERATOR)
};

/* The 16 attributes and streams with _B in their names follow those with _A, as 16 to 31. */
enum {
    NV_VERTEX_ATTRIBUTES = 32,
    NV_VERTEX_STREAMS = 32,
};

#endif
