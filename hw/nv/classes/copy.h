/* The methods of the copy engine. See method.h for the tables' columns. */
#ifndef HW_NV_CLASSES_COPY_H
#define HW_NV_CLASSES_COPY_H

#include "hw/nv/classes/method.h"

#define NV_COPY_METHODS(X)                        \
    X(NVC5B5_NOP, 0x0100, 1, 0)                   \
    X(NVC5B5_SET_SEMAPHORE_A, 0x0240, 1, 0)       \
    X(NVC5B5_SET_SEMAPHORE_B, 0x0244, 1, 0)       \
    X(NVC5B5_SET_SEMAPHORE_PAYLOAD, 0x0248, 1, 0) \
    X(NVC5B5_LAUNCH_DMA, 0x0300, 1, 0)            \
    X(NVC5B5_OFFSET_IN_UPPER, 0x0400, 1, 0)       \
    X(NVC5B5_OFFSET_IN_LOWER, 0x0404, 1, 0)       \
    X(NVC5B5_OFFSET_OUT_UPPER, 0x0408, 1, 0)      \
    X(NVC5B5_OFFSET_OUT_LOWER, 0x040c, 1, 0)      \
    X(NVC5B5_PITCH_IN, 0x0410, 1, 0)              \
    X(NVC5B5_PITCH_OUT, 0x0414, 1, 0)             \
    X(NVC5B5_LINE_LENGTH_IN, 0x0418, 1, 0)        \
    X(NVC5B5_LINE_COUNT, 0x041c, 1, 0)            \
    X(NVC5B5_SET_REMAP_CONST_A, 0x0700, 1, 0)     \
    X(NVC5B5_SET_REMAP_CONST_B, 0x0704, 1, 0)     \
    X(NVC5B5_SET_REMAP_COMPONENTS, 0x0708, 1, 0)  \
    X(NVC5B5_SET_DST_BLOCK_SIZE, 0x070c, 1, 0)    \
    X(NVC5B5_SET_DST_WIDTH, 0x0710, 1, 0)         \
    X(NVC5B5_SET_DST_HEIGHT, 0x0714, 1, 0)        \
    X(NVC5B5_SET_DST_DEPTH, 0x0718, 1, 0)         \
    X(NVC5B5_SET_DST_LAYER, 0x071c, 1, 0)         \
    X(NVC5B5_SET_SRC_BLOCK_SIZE, 0x0728, 1, 0)    \
    X(NVC5B5_SET_SRC_WIDTH, 0x072c, 1, 0)         \
    X(NVC5B5_SET_SRC_HEIGHT, 0x0730, 1, 0)        \
    X(NVC5B5_SET_SRC_DEPTH, 0x0734, 1, 0)         \
    X(NVC5B5_SET_SRC_LAYER, 0x0738, 1, 0)         \
    X(NVC5B5_SRC_ORIGIN_X, 0x0744, 1, 0)          \
    X(NVC5B5_SRC_ORIGIN_Y, 0x0748, 1, 0)          \
    X(NVC5B5_DST_ORIGIN_X, 0x074c, 1, 0)          \
    X(NVC5B5_DST_ORIGIN_Y, 0x0750, 1, 0)

#define NV_COPY_FIELDS(X)                                     \
    X(NVC5B5_SET_SEMAPHORE_A, UPPER, 0, 17)                   \
    X(NVC5B5_LAUNCH_DMA, DATA_TRANSFER_TYPE, 0, 2)            \
    X(NVC5B5_LAUNCH_DMA, FLUSH_ENABLE, 2, 1)                  \
    X(NVC5B5_LAUNCH_DMA, SEMAPHORE_TYPE, 3, 2)                \
    X(NVC5B5_LAUNCH_DMA, SRC_MEMORY_LAYOUT, 7, 1)             \
    X(NVC5B5_LAUNCH_DMA, DST_MEMORY_LAYOUT, 8, 1)             \
    X(NVC5B5_LAUNCH_DMA, MULTI_LINE_ENABLE, 9, 1)             \
    X(NVC5B5_LAUNCH_DMA, REMAP_ENABLE, 10, 1)                 \
    X(NVC5B5_LAUNCH_DMA, FLUSH_TYPE, 25, 1)                   \
    X(NVC5B5_LAUNCH_DMA, DISABLE_PLC, 26, 1)                  \
    X(NVC5B5_OFFSET_IN_UPPER, UPPER, 0, 17)                   \
    X(NVC5B5_OFFSET_OUT_UPPER, UPPER, 0, 17)                  \
    X(NVC5B5_SET_REMAP_COMPONENTS, DST_X, 0, 3)               \
    X(NVC5B5_SET_REMAP_COMPONENTS, DST_Y, 4, 3)               \
    X(NVC5B5_SET_REMAP_COMPONENTS, DST_Z, 8, 3)               \
    X(NVC5B5_SET_REMAP_COMPONENTS, DST_W, 12, 3)              \
    X(NVC5B5_SET_REMAP_COMPONENTS, COMPONENT_SIZE, 16, 2)     \
    X(NVC5B5_SET_REMAP_COMPONENTS, NUM_SRC_COMPONENTS, 20, 2) \
    X(NVC5B5_SET_REMAP_COMPONENTS, NUM_DST_COMPONENTS, 24, 2) \
    X(NVC5B5_SET_DST_BLOCK_SIZE, WIDTH, 0, 4)                 \
    X(NVC5B5_SET_DST_BLOCK_SIZE, HEIGHT, 4, 4)                \
    X(NVC5B5_SET_DST_BLOCK_SIZE, DEPTH, 8, 4)                 \
    X(NVC5B5_SET_DST_BLOCK_SIZE, GOB_HEIGHT, 12, 4)           \
    X(NVC5B5_SET_SRC_BLOCK_SIZE, WIDTH, 0, 4)                 \
    X(NVC5B5_SET_SRC_BLOCK_SIZE, HEIGHT, 4, 4)                \
    X(NVC5B5_SET_SRC_BLOCK_SIZE, DEPTH, 8, 4)                 \
    X(NVC5B5_SET_SRC_BLOCK_SIZE, GOB_HEIGHT, 12, 4)

#define NV_COPY_VALUES(X)                                                \
    X(NVC5B5_LAUNCH_DMA, DATA_TRANSFER_TYPE, NONE, 0)                    \
    X(NVC5B5_LAUNCH_DMA, DATA_TRANSFER_TYPE, PIPELINED, 1)               \
    X(NVC5B5_LAUNCH_DMA, DATA_TRANSFER_TYPE, NON_PIPELINED, 2)           \
    X(NVC5B5_LAUNCH_DMA, SEMAPHORE_TYPE, NONE, 0)                        \
    X(NVC5B5_LAUNCH_DMA, SEMAPHORE_TYPE, RELEASE_ONE_WORD_SEMAPHORE, 1)  \
    X(NVC5B5_LAUNCH_DMA, SEMAPHORE_TYPE, RELEASE_FOUR_WORD_SEMAPHORE, 2) \
    X(NVC5B5_LAUNCH_DMA, SRC_MEMORY_LAYOUT, BLOCKLINEAR, 0)              \
    X(NVC5B5_LAUNCH_DMA, SRC_MEMORY_LAYOUT, PITCH, 1)                    \
    X(NVC5B5_LAUNCH_DMA, DST_MEMORY_LAYOUT, BLOCKLINEAR, 0)              \
    X(NVC5B5_LAUNCH_DMA, DST_MEMORY_LAYOUT, PITCH, 1)                    \
    X(NVC5B5_LAUNCH_DMA, FLUSH_TYPE, SYS, 0)                             \
    X(NVC5B5_LAUNCH_DMA, FLUSH_TYPE, GL, 1)                              \
    X(NVC5B5_SET_REMAP_COMPONENTS, DST_X, SRC_X, 0)                      \
    X(NVC5B5_SET_REMAP_COMPONENTS, DST_X, SRC_Y, 1)                      \
    X(NVC5B5_SET_REMAP_COMPONENTS, DST_X, SRC_Z, 2)                      \
    X(NVC5B5_SET_REMAP_COMPONENTS, DST_X, SRC_W, 3)                      \
    X(NVC5B5_SET_REMAP_COMPONENTS, DST_X, CONST_A, 4)                    \
    X(NVC5B5_SET_REMAP_COMPONENTS, DST_X, CONST_B, 5)                    \
    X(NVC5B5_SET_REMAP_COMPONENTS, DST_X, NO_WRITE, 6)                   \
    X(NVC5B5_SET_REMAP_COMPONENTS, COMPONENT_SIZE, ONE, 0)               \
    X(NVC5B5_SET_REMAP_COMPONENTS, COMPONENT_SIZE, TWO, 1)               \
    X(NVC5B5_SET_REMAP_COMPONENTS, COMPONENT_SIZE, THREE, 2)             \
    X(NVC5B5_SET_REMAP_COMPONENTS, COMPONENT_SIZE, FOUR, 3)              \
    X(NVC5B5_SET_DST_BLOCK_SIZE, WIDTH, ONE_GOB, 0)                      \
    X(NVC5B5_SET_DST_BLOCK_SIZE, GOB_HEIGHT, GOB_HEIGHT_FERMI_8, 1)      \
    X(NVC5B5_SET_SRC_BLOCK_SIZE, WIDTH, ONE_GOB, 0)                      \
    X(NVC5B5_SET_SRC_BLOCK_SIZE, GOB_HEIGHT, GOB_HEIGHT_FERMI_8, 1)

enum {
    NV_COPY_METHODS(NV_METHOD_ENUMERATOR)
};
enum {
    NV_COPY_FIELDS(FIELD_ENUMERATOR)
};
enum {
    NV_COPY_VALUES(NV_VALUE_ENUMERATOR)
};

#endif
