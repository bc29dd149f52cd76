#include "tests/model/gpu.h"

#include "model/devices.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>

enum {
    IB_PADDING_WORDS = 8,
};

#define FIRST_ADDRESS (UINT64_C(1) << 32)

struct gpu gpu_open_node(const char *chip)
{
    const char *node;
    struct gpu gpu = {.calls = scoria_model_start(chip, &node), .next_address = FIRST_ADDRESS};
    CHECK(gpu.calls);

    /* gh100 is offered on NVIDIA's own kernel driver, but has a DRM node too. */
    char path[32];
    snprintf(path, sizeof(path), "model:%s", chip);
    gpu.fd = gpu.calls->open(path, O_RDWR);
    CHECK(gpu.fd >= 0);
    return gpu;
}

struct gpu gpu_open(const char *chip)
{
    struct gpu gpu = gpu_open_node(chip);
    union drm_amdgpu_ctx request = {.in.op = AMDGPU_CTX_OP_ALLOC_CTX};
    CHECK_EQUAL(GPU_IOCTL(&gpu, AMDGPU_CTX, &request), 0);
    gpu.context = request.out.alloc.ctx_id;
    return gpu;
}

int gpu_ioctl(const struct gpu *gpu, unsigned long request, void *argument)
{
    return gpu->calls->ioctl(gpu->fd, request, argument) ? errno : 0;
}

uint32_t gpu_create_buffer(struct gpu *gpu, uint64_t size_B, uint64_t domains, uint64_t flags)
{
    union drm_amdgpu_gem_create request = {.in = {size_B, PAGE_B, domains, flags}};
    CHECK_EQUAL(GPU_IOCTL(gpu, AMDGPU_GEM_CREATE, &request), 0);
    return request.out.handle;
}

uint32_t *gpu_map_for_host(struct gpu *gpu, uint32_t handle, uint64_t size_B)
{
    union drm_amdgpu_gem_mmap request = {.in.handle = handle};
    CHECK_EQUAL(GPU_IOCTL(gpu, AMDGPU_GEM_MMAP, &request), 0);

    void *host = gpu->calls->mmap(NULL, size_B, PROT_READ | PROT_WRITE, MAP_SHARED, gpu->fd,
                                  (off_t)request.out.addr_ptr);
    CHECK(host != MAP_FAILED);
    return host;
}

int gpu_bind(struct gpu *gpu, uint32_t operation, uint32_t handle, uint64_t address,
             uint64_t offset, uint64_t size_B, uint32_t flags)
{
    struct drm_amdgpu_gem_va request = {
        .handle = handle,
        .operation = operation,
        .flags = flags,
        .va_address = address,
        .offset_in_bo = offset,
        .map_size = size_B,
    };
    return GPU_IOCTL(gpu, AMDGPU_GEM_VA, &request);
}

struct gpu_buffer gpu_buffer(struct gpu *gpu, uint64_t size_B)
{
    struct gpu_buffer buffer = {
        .handle = gpu_create_buffer(gpu, size_B, AMDGPU_GEM_DOMAIN_GTT, 0),
        .address = gpu->next_address,
    };
    buffer.words = gpu_map_for_host(gpu, buffer.handle, size_B);
    CHECK_EQUAL(
        gpu_bind(gpu, AMDGPU_VA_OP_MAP, buffer.handle, buffer.address, 0, size_B, ALL_RIGHTS), 0);

    CHECK(gpu->listed_count < MAX_TEST_BUFFERS);
    gpu->listed[gpu->listed_count++].bo_handle = buffer.handle;
    gpu->next_address += 2 * size_B;
    return buffer;
}

uint32_t gpu_syncobj(struct gpu *gpu)
{
    struct drm_syncobj_create request = {0};
    CHECK_EQUAL(GPU_IOCTL(gpu, SYNCOBJ_CREATE, &request), 0);
    return request.handle;
}

int gpu_wait(struct gpu *gpu, uint32_t syncobj, uint64_t point, uint32_t flags, int64_t deadline_ns)
{
    struct drm_syncobj_timeline_wait request = {
        .handles = (uintptr_t)&syncobj,
        .points = (uintptr_t)&point,
        .timeout_nsec = deadline_ns,
        .count_handles = 1,
        .flags = flags,
    };
    return GPU_IOCTL(gpu, SYNCOBJ_TIMELINE_WAIT, &request);
}

bool gpu_is_lost(struct gpu *gpu)
{
    union drm_amdgpu_ctx request = {
        .in = {.op = AMDGPU_CTX_OP_QUERY_STATE2, .ctx_id = gpu->context}};
    CHECK_EQUAL(GPU_IOCTL(gpu, AMDGPU_CTX, &request), 0);
    return request.out.state.flags & AMDGPU_CTX_QUERY2_FLAGS_GUILTY;
}

struct stream stream_begin(struct gpu *gpu, uint32_t ip_type)
{
    return (struct stream){.gpu = gpu, .ip_type = ip_type, .ib = gpu_buffer(gpu, STREAM_SIZE_B)};
}

void stream_emit(struct stream *stream, const uint32_t *words, unsigned count)
{
    CHECK((stream->length + count) * sizeof(*words) <= STREAM_SIZE_B);
    memcpy(stream->ib.words + stream->length, words, count * sizeof(*words));
    stream->length += count;
}

void stream_pad(struct stream *stream, unsigned more_words)
{
    while (!(stream->length + more_words) || (stream->length + more_words) % IB_PADDING_WORDS)
        stream_emit(stream, WORDS(PM4_NOP_PAD), 1);
}

#define CHUNK(id, data, count)                                                                \
    {                                                                                         \
        AMDGPU_CHUNK_ID_##id, (count) * sizeof(data) / sizeof(uint32_t), (uintptr_t) & (data) \
    }

int stream_submit(struct stream *stream, struct sync_points sync)
{
    struct gpu *gpu = stream->gpu;
    stream_pad(stream, 0);

    struct drm_amdgpu_cs_chunk_ib ib = {
        .flags = stream->ib_flags,
        .va_start = stream->ib.address,
        .ib_bytes = stream->length * sizeof(uint32_t),
        .ip_type = stream->ip_type,
    };
    struct drm_amdgpu_bo_list_in list = {
        .bo_number = gpu->listed_count,
        .bo_info_size = sizeof(*gpu->listed),
        .bo_info_ptr = (uintptr_t)gpu->listed,
    };
    struct drm_amdgpu_cs_chunk chunks[] = {
        CHUNK(IB, ib, 1),
        CHUNK(BO_HANDLES, list, 1),
        CHUNK(SYNCOBJ_TIMELINE_WAIT, sync.wait, sync.wait.handle != 0),
        CHUNK(SYNCOBJ_TIMELINE_SIGNAL, sync.signal, sync.signal.handle != 0),
    };

    uint64_t pointers[ARRAY_LENGTH(chunks)];
    for (unsigned i = 0; i < ARRAY_LENGTH(chunks); i++)
        pointers[i] = (uintptr_t)&chunks[i];

    union drm_amdgpu_cs request = {
        .in = {.ctx_id = gpu->context,
               .num_chunks = ARRAY_LENGTH(chunks),
               .chunks = (uintptr_t)pointers},
    };
    return GPU_IOCTL(gpu, AMDGPU_CS, &request);
}

const char *stream_run(struct stream *stream)
{
    uint32_t done = gpu_syncobj(stream->gpu);

    check_begin_capture();
    CHECK_EQUAL(stream_submit(stream, (struct sync_points){.signal.handle = done}), 0);
    CHECK_EQUAL(gpu_wait(stream->gpu, done, 0, 0, FOR_EVER), 0);
    return check_end_capture();
}

void emit_write(struct stream *stream, uint64_t address, uint32_t value)
{
    uint32_t control = FIELD(WRITE_DATA__DST_SEL, DATA_DST_MEMORY) | FLAG(WRITE_DATA__WR_CONFIRM);
    EMIT(stream, WRITE_DATA, control, ADDRESS(address), value);
}

void emit_wait_equal(struct stream *stream, uint64_t address, uint32_t value)
{
    uint32_t control = FIELD(WAIT_REG_MEM__FUNCTION, WAIT_FUNCTION_EQUAL) |
                       FIELD(WAIT_REG_MEM__MEM_SPACE, WAIT_MEM_SPACE_MEMORY);
    EMIT(stream, WAIT_REG_MEM, control, ADDRESS(address), value, UINT32_MAX, 0);
}
