/* The methods that the compute and the 3D class have in common, at the same addresses. Compute
 * has those of the macro engine (MME) only from AMPERE_COMPUTE_B on.
 *
 * See method.h for the tables' columns. */
#ifndef HW_NV_CLASSES_SHARED_H
#define HW_NV_CLASSES_SHARED_H

#include "hw/nv/classes/method.h"

#define NV_SHARED_METHODS(X)                                                  \
    X(NVC5C0_NO_OPERATION, 0x0100, 1, 0)                                      \
    X(NVC5C0_WAIT_FOR_IDLE, 0x0110, 1, 0)                                     \
    X(NVC5C0_LOAD_MME_INSTRUCTION_RAM_POINTER, 0x0114, 1, AMPERE_COMPUTE_B)   \
    X(NVC5C0_LOAD_MME_INSTRUCTION_RAM, 0x0118, 1, AMPERE_COMPUTE_B)           \
    X(NVC5C0_LOAD_MME_START_ADDRESS_RAM_POINTER, 0x011c, 1, AMPERE_COMPUTE_B) \
    X(NVC5C0_LOAD_MME_START_ADDRESS_RAM, 0x0120, 1, AMPERE_COMPUTE_B)         \
    X(NVC5C0_SET_MME_SHADOW_RAM_CONTROL, 0x0124, 1, AMPERE_COMPUTE_B)         \
    X(NVC5C0_LINE_LENGTH_IN, 0x0180, 1, 0)                                    \
    X(NVC5C0_LINE_COUNT, 0x0184, 1, 0)                                        \
    X(NVC5C0_OFFSET_OUT_UPPER, 0x0188, 1, 0)                                  \
    X(NVC5C0_OFFSET_OUT, 0x018c, 1, 0)                                        \
    X(NVC5C0_PITCH_OUT, 0x0190, 1, 0)                                         \
    X(NVC5C0_LAUNCH_DMA, 0x01b0, 1, 0)                                        \
    X(NVC5C0_LOAD_INLINE_DATA, 0x01b4, 1, 0)                                  \
    X(NVC5C0_INVALIDATE_SHADER_CACHES, 0x021c, 1, 0)                          \
    X(NVC5C0_SET_MME_MEM_ADDRESS_A, 0x0550, 1, AMPERE_COMPUTE_B)              \
    X(NVC5C0_SET_MME_MEM_ADDRESS_B, 0x0554, 1, AMPERE_COMPUTE_B)              \
    X(NVC5C0_SET_MME_DATA_RAM_ADDRESS, 0x0558, 1, AMPERE_COMPUTE_B)           \
    X(NVC5C0_MME_DMA_READ, 0x055c, 1, AMPERE_COMPUTE_B)                       \
    X(NVC5C0_MME_DMA_READ_FIFOED, 0x0560, 1, AMPERE_COMPUTE_B)                \
    X(NVC5C0_MME_DMA_WRITE, 0x0564, 1, AMPERE_COMPUTE_B)                      \
    X(NVC5C0_MME_DMA_SYSMEMBAR, 0x056c, 1, AMPERE_COMPUTE_B)                  \
    X(NVC5C0_SET_MME_DATA_FIFO_CONFIG, 0x0574, 1, AMPERE_COMPUTE_B)           \
    X(NVC5C0_SET_SHADER_LOCAL_MEMORY_A, 0x0790, 1, 0)                         \
    X(NVC5C0_SET_SHADER_LOCAL_MEMORY_B, 0x0794, 1, 0)                         \
    X(NVC5C0_INVALIDATE_TEXTURE_DATA_CACHE_NO_WFI, 0x1288, 1, 0)              \
    X(NVC5C0_INVALIDATE_SAMPLER_CACHE, 0x1330, 1, 0)                          \
    X(NVC5C0_INVALIDATE_TEXTURE_HEADER_CACHE, 0x1334, 1, 0)                   \
    X(NVC5C0_INVALIDATE_TEXTURE_DATA_CACHE, 0x1338, 1, 0)                     \
    X(NVC5C0_INVALIDATE_SAMPLER_CACHE_NO_WFI, 0x1424, 1, 0)                   \
    X(NVC5C0_SET_RENDER_ENABLE_A, 0x1550, 1, 0)                               \
    X(NVC5C0_SET_RENDER_ENABLE_B, 0x1554, 1, 0)                               \
    X(NVC5C0_SET_RENDER_ENABLE_C, 0x1558, 1, 0)                               \
    X(NVC5C0_SET_TEX_SAMPLER_POOL_A, 0x155c, 1, 0)                            \
    X(NVC5C0_SET_TEX_SAMPLER_POOL_B, 0x1560, 1, 0)                            \
    X(NVC5C0_SET_TEX_SAMPLER_POOL_C, 0x1564, 1, 0)                            \
    X(NVC5C0_SET_TEX_HEADER_POOL_A, 0x1574, 1, 0)                             \
    X(NVC5C0_SET_TEX_HEADER_POOL_B, 0x1578, 1, 0)                             \
    X(NVC5C0_SET_TEX_HEADER_POOL_C, 0x157c, 1, 0)                             \
    X(NVC5C0_SET_RENDER_ENABLE_OVERRIDE, 0x1944, 1, 0)                        \
    X(NVC5C0_SET_REPORT_SEMAPHORE_A, 0x1b00, 1, 0)                            \
    X(NVC5C0_SET_REPORT_SEMAPHORE_B, 0x1b04, 1, 0)                            \
    X(NVC5C0_SET_REPORT_SEMAPHORE_C, 0x1b08, 1, 0)                            \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, 0x1b0c, 1, 0)                            \
    X(NVC5C0_SET_MME_SHADOW_SCRATCH, 0x3400, 256, 0)                          \
    X(NVC5C0_CALL_MME_MACRO, 0x3800, 256, AMPERE_COMPUTE_B)

#define NV_SHARED_FIELDS(X)                                     \
    X(NVC5C0_SET_MME_SHADOW_RAM_CONTROL, MODE, 0, 2)            \
    X(NVC5C0_OFFSET_OUT_UPPER, VALUE, 0, 17)                    \
    X(NVC5C0_LAUNCH_DMA, DST_MEMORY_LAYOUT, 0, 1)               \
    X(NVC5C0_LAUNCH_DMA, COMPLETION_TYPE, 4, 2)                 \
    X(NVC5C0_LAUNCH_DMA, SYSMEMBAR_DISABLE, 6, 1)               \
    X(NVC5C0_LAUNCH_DMA, SEMAPHORE_STRUCT_SIZE, 12, 1)          \
    X(NVC5C0_INVALIDATE_SHADER_CACHES, INSTRUCTION, 0, 1)       \
    X(NVC5C0_INVALIDATE_SHADER_CACHES, LOCKS, 1, 1)             \
    X(NVC5C0_INVALIDATE_SHADER_CACHES, FLUSH_DATA, 2, 1)        \
    X(NVC5C0_INVALIDATE_SHADER_CACHES, DATA, 4, 1)              \
    X(NVC5C0_INVALIDATE_SHADER_CACHES, CONSTANT, 12, 1)         \
    X(NVC5C0_SET_MME_MEM_ADDRESS_A, UPPER, 0, 17)               \
    X(NVC5C0_SET_MME_DATA_FIFO_CONFIG, FIFO_SIZE, 0, 3)         \
    X(NVC5C0_SET_SHADER_LOCAL_MEMORY_A, ADDRESS_UPPER, 0, 17)   \
    X(NVC5C0_INVALIDATE_TEXTURE_DATA_CACHE_NO_WFI, LINES, 0, 1) \
    X(NVC5C0_INVALIDATE_TEXTURE_DATA_CACHE_NO_WFI, TAG, 4, 22)  \
    X(NVC5C0_INVALIDATE_SAMPLER_CACHE, LINES, 0, 1)             \
    X(NVC5C0_INVALIDATE_SAMPLER_CACHE, TAG, 4, 22)              \
    X(NVC5C0_INVALIDATE_TEXTURE_HEADER_CACHE, LINES, 0, 1)      \
    X(NVC5C0_INVALIDATE_TEXTURE_HEADER_CACHE, TAG, 4, 22)       \
    X(NVC5C0_INVALIDATE_TEXTURE_DATA_CACHE, LINES, 0, 1)        \
    X(NVC5C0_INVALIDATE_TEXTURE_DATA_CACHE, TAG, 4, 22)         \
    X(NVC5C0_INVALIDATE_SAMPLER_CACHE_NO_WFI, LINES, 0, 1)      \
    X(NVC5C0_INVALIDATE_SAMPLER_CACHE_NO_WFI, TAG, 4, 22)       \
    X(NVC5C0_SET_RENDER_ENABLE_A, OFFSET_UPPER, 0, 8)           \
    X(NVC5C0_SET_RENDER_ENABLE_C, MODE, 0, 3)                   \
    X(NVC5C0_SET_RENDER_ENABLE_OVERRIDE, MODE, 0, 2)            \
    X(NVC5C0_SET_REPORT_SEMAPHORE_A, OFFSET_UPPER, 0, 8)        \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, OPERATION, 0, 2)           \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, FLUSH_DISABLE, 2, 1)       \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, RELEASE, 4, 1)             \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, ACQUIRE, 8, 1)             \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, PIPELINE_LOCATION, 12, 4)  \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, COMPARISON, 16, 1)         \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, AWAKEN_ENABLE, 20, 1)      \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, REPORT, 23, 5)             \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, STRUCTURE_SIZE, 28, 1)

#define NV_SHARED_VALUES(X)                                                 \
    X(NVC5C0_SET_MME_SHADOW_RAM_CONTROL, MODE, METHOD_TRACK, 0)             \
    X(NVC5C0_SET_MME_SHADOW_RAM_CONTROL, MODE, METHOD_TRACK_WITH_FILTER, 1) \
    X(NVC5C0_LAUNCH_DMA, DST_MEMORY_LAYOUT, PITCH, 1)                       \
    X(NVC5C0_LAUNCH_DMA, COMPLETION_TYPE, FLUSH_DISABLE, 0)                 \
    X(NVC5C0_LAUNCH_DMA, COMPLETION_TYPE, FLUSH_ONLY, 1)                    \
    X(NVC5C0_SET_RENDER_ENABLE_C, MODE, FALSE, 0)                           \
    X(NVC5C0_SET_RENDER_ENABLE_C, MODE, TRUE, 1)                            \
    X(NVC5C0_SET_RENDER_ENABLE_C, MODE, CONDITIONAL, 2)                     \
    X(NVC5C0_SET_RENDER_ENABLE_C, MODE, RENDER_IF_EQUAL, 3)                 \
    X(NVC5C0_SET_RENDER_ENABLE_C, MODE, RENDER_IF_NOT_EQUAL, 4)             \
    X(NVC5C0_SET_RENDER_ENABLE_OVERRIDE, MODE, USE_RENDER_ENABLE, 0)        \
    X(NVC5C0_SET_RENDER_ENABLE_OVERRIDE, MODE, ALWAYS_RENDER, 1)            \
    X(NVC5C0_SET_RENDER_ENABLE_OVERRIDE, MODE, NEVER_RENDER, 2)             \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, OPERATION, RELEASE, 0)                 \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, OPERATION, ACQUIRE, 1)                 \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, OPERATION, REPORT_ONLY, 2)             \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, COMPARISON, EQ, 0)                     \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, COMPARISON, GE, 1)                     \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, REPORT, NONE, 0)                       \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, STRUCTURE_SIZE, FOUR_WORDS, 0)         \
    X(NVC5C0_SET_REPORT_SEMAPHORE_D, STRUCTURE_SIZE, ONE_WORD, 1)

enum {
    NV_SHARED_METHODS(NV_METHOD_ENUMERATOR)
};
enum {
    NV_SHARED_FIELDS(FIELD_ENUMERATOR)
};
enum {
    NV_SHARED_VALUES(NV_VALUE_ENUMERATOR)
};

/* CALL_MME_MACRO(i) is followed by CALL_MME_DATA(i), which takes the further parameters. */
enum {
    NV_MME_MACRO_STRIDE_B = 8
};

#endif
