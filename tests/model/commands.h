/* Small shaders, and the packets that run them and keep them in order. */
#ifndef TESTS_MODEL_COMMANDS_H
#define TESTS_MODEL_COMMANDS_H

#include "tests/model/gpu.h"

#define GCR(name) FLAG(GCR_CNTL__##name)
#define GCR_SHADER_DATA (GCR(GLK_INV) | GCR(GLV_INV) | GCR(GL1_INV))
#define GCR_ALL (GCR(GLI_INV) | GCR_SHADER_DATA | GCR(GL2_INV))

#define INITIATOR                                          \
    (FLAG(COMPUTE_DISPATCH_INITIATOR__COMPUTE_SHADER_EN) | \
     FLAG(COMPUTE_DISPATCH_INITIATOR__CS_W32_EN))

/* Each has a source and a destination. */
enum shader {
    COPY_VECTOR,
    COPY_COHERENT,
    COPY_SCALAR,
    COPY_BYTE,
    COUNT_THREADS, /* Adds, by an atomic in each thread, one more than the workgroup's x. */
    SPIN,
    SHADER_COUNT,
};

enum {
    SHADER_STRIDE_B = 256,
};

/* A stream with all the state that a dispatch of one thread needs, and two pages of data. */
struct scene {
    struct gpu gpu;
    struct stream stream;
    struct gpu_buffer code;
    struct gpu_buffer data;

    /* Three words of `data`, by address. The first holds SEED. */
    uint64_t a;
    uint64_t b;
    uint64_t c;
};

/* The stream starts by invalidating the caches in `gcr_cntl`. */
void scene_begin(struct scene *scene, uint32_t ip_type, uint32_t gcr_cntl);

/* The word at an address of `data`. */
uint32_t *scene_word(const struct scene *scene, uint64_t address);

void bind_shader(struct scene *scene, enum shader shader, uint64_t from, uint64_t to);
void dispatch(struct scene *scene, enum shader shader, uint64_t from, uint64_t to);

void wait_for_shaders(struct scene *scene);
void invalidate(struct scene *scene, uint32_t gcr_cntl);
void barrier(struct scene *scene);

/* Writes 1 to the address at the end of the pipe, after the RELEASE_MEM flags in `caches`. */
void release(struct scene *scene, enum pm4_event type, uint32_t caches, uint64_t address);

#define DMA_THROUGH_L2                                      \
    (FIELD(DMA_DATA__SRC_SEL, DMA_DATA_SRC_ADDR_USING_L2) | \
     FIELD(DMA_DATA__DST_SEL, DMA_DATA_DST_ADDR_USING_L2))
#define DMA_SYNC FLAG(DMA_DATA__CP_SYNC)

void dma(struct scene *scene, uint32_t control, uint64_t from, uint64_t to, uint32_t command);

/* Runs the stream, which must not fault. */
void scene_run(struct scene *scene);

#endif
