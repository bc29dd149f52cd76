/* The least of a driver that the model's tests need. It reaches the model by its system calls. */
#ifndef TESTS_MODEL_GPU_H
#define TESTS_MODEL_GPU_H

#include "hw/amd/pm4/packets.h"
#include "hw/amd/pm4/registers.h"
#include "hw/system_calls.h"
#include "tests/model/refusal.h"

#include <amdgpu_drm.h>

#define ALL_RIGHTS (AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE | AMDGPU_VM_PAGE_EXECUTABLE)
#define FOR_EVER INT64_MAX

enum {
    WORD_B = sizeof(uint32_t),
    PAGE_B = 4096,
    MAX_TEST_BUFFERS = 16,
    STREAM_SIZE_B = 4 * PAGE_B,
    SEED = 0x12345678,
};

struct gpu_buffer {
    uint32_t handle;
    uint64_t address;
    uint32_t *words;
};

struct gpu {
    const struct system_calls *calls;
    int fd;
    uint32_t context;
    uint64_t next_address;

    /* The list of the next submission. */
    struct drm_amdgpu_bo_list_entry listed[MAX_TEST_BUFFERS];
    unsigned listed_count;
};

/* Sync objects for a submission. A handle of 0 means none. */
struct sync_points {
    struct drm_amdgpu_cs_chunk_syncobj wait;
    struct drm_amdgpu_cs_chunk_syncobj signal;
};

struct stream {
    struct gpu *gpu;
    uint32_t ip_type;
    uint32_t ib_flags;
    struct gpu_buffer ib;
    unsigned length;
};

/* Opens any chip, or an AMD one with a context. */
struct gpu gpu_open_node(const char *chip);
struct gpu gpu_open(const char *chip);

/* Gives 0 or errno. */
int gpu_ioctl(const struct gpu *gpu, unsigned long request, void *argument);
#define GPU_IOCTL(gpu, name, argument) gpu_ioctl(gpu, DRM_IOCTL_##name, argument)

uint32_t gpu_create_buffer(struct gpu *gpu, uint64_t size_B, uint64_t domains, uint64_t flags);
uint32_t *gpu_map_for_host(struct gpu *gpu, uint32_t handle, uint64_t size_B);

/* AMDGPU_GEM_VA; gives 0 or errno. */
int gpu_bind(struct gpu *gpu, uint32_t operation, uint32_t handle, uint64_t address,
             uint64_t offset, uint64_t size_B, uint32_t flags);

/* A cleared buffer that is listed, and mapped for both sides, with unmapped pages after it. */
struct gpu_buffer gpu_buffer(struct gpu *gpu, uint64_t size_B);

uint32_t gpu_syncobj(struct gpu *gpu);

/* Waits for a point of a sync object; gives 0 or errno. */
int gpu_wait(struct gpu *gpu, uint32_t syncobj, uint64_t point, uint32_t flags,
             int64_t deadline_ns);

bool gpu_is_lost(struct gpu *gpu);

struct stream stream_begin(struct gpu *gpu, uint32_t ip_type);
void stream_emit(struct stream *stream, const uint32_t *words, unsigned count);

/* Pads a stream so that it is a whole IB after `more_words`. */
void stream_pad(struct stream *stream, unsigned more_words);

/* Gives 0 or errno. */
int stream_submit(struct stream *stream, struct sync_points sync);

/* Submits and waits; gives what the model printed. */
const char *stream_run(struct stream *stream);

#define WORDS(...) ((const uint32_t[]){__VA_ARGS__})
#define WORD_COUNT(...) (sizeof(WORDS(__VA_ARGS__)) / sizeof(uint32_t))
#define ADDRESS(address) (uint32_t)(address), (uint32_t)((uint64_t)(address) >> 32)

#define EMIT_WITH(stream, opcode, header_flags, ...)                                           \
    stream_emit(                                                                               \
        stream,                                                                                \
        WORDS(PM4_HEADER(IT_##opcode, WORD_COUNT(__VA_ARGS__)) | (header_flags), __VA_ARGS__), \
        WORD_COUNT(__VA_ARGS__) + 1)
#define EMIT(stream, opcode, ...) EMIT_WITH(stream, opcode, 0, __VA_ARGS__)
#define EMIT_COMPUTE(stream, opcode, ...) \
    EMIT_WITH(stream, opcode, FLAG(PM4_HEADER__SHADER_TYPE), __VA_ARGS__)

#define SH_OFFSET(name) (((name)-SH_SPACE_START) / 4)
#define SET_SH(stream, name, ...) EMIT(stream, SET_SH_REG, SH_OFFSET(name), __VA_ARGS__)

#define EVENT(type, index) \
    (FIELD(EVENT_WRITE__EVENT_TYPE, type) | FIELD(EVENT_WRITE__EVENT_INDEX, index))

void emit_write(struct stream *stream, uint64_t address, uint32_t value);
void emit_wait_equal(struct stream *stream, uint64_t address, uint32_t value);

#endif
