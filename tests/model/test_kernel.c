/* The ioctls: memory, addresses, sync objects and queues. */
#include "model/devices.h"
#include "tests/model/gpu.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define GIB (UINT64_C(1) << 30)
#define FOR_SUBMIT DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT

static struct gpu gpu;

static void query(uint32_t kind, void *reply, uint32_t size_B)
{
    struct drm_amdgpu_info request = {
        .return_pointer = (uintptr_t)reply, .return_size = size_B, .query = kind};
    CHECK_EQUAL(GPU_IOCTL(&gpu, AMDGPU_INFO, &request), 0);
}

static uint64_t gtt_usage(void)
{
    uint64_t used_B;
    query(AMDGPU_INFO_GTT_USAGE, &used_B, sizeof(used_B));
    return used_B;
}

static int close_buffer(uint32_t handle)
{
    return GPU_IOCTL(&gpu, GEM_CLOSE, &(struct drm_gem_close){.handle = handle});
}

static uint64_t timeline_value(uint32_t syncobj, uint32_t flags)
{
    uint64_t point;
    struct drm_syncobj_timeline_array request = {(uintptr_t)&syncobj, (uintptr_t)&point, 1, flags};
    CHECK_EQUAL(GPU_IOCTL(&gpu, SYNCOBJ_QUERY, &request), 0);
    return point;
}

static void signal_point(uint32_t syncobj, uint64_t point)
{
    struct drm_syncobj_timeline_array request = {(uintptr_t)&syncobj, (uintptr_t)&point, 1, 0};
    CHECK_EQUAL(GPU_IOCTL(&gpu, SYNCOBJ_TIMELINE_SIGNAL, &request), 0);
}

/* A stream that waits until the host opens its gate. */
struct gated {
    struct stream stream;
    struct gpu_buffer gate;
};

static struct gated begin_gated(uint32_t ip_type)
{
    struct gated gated = {stream_begin(&gpu, ip_type), gpu_buffer(&gpu, PAGE_B)};
    emit_wait_equal(&gated.stream, gated.gate.address, 1);
    return gated;
}

static void open_gate(const struct gated *gated)
{
    atomic_store((_Atomic uint32_t *)gated->gate.words, 1);
}

static void submit_signalling(struct stream *stream, uint32_t syncobj, uint64_t point)
{
    CHECK_EQUAL(stream_submit(stream, (struct sync_points){.signal = {syncobj, 0, point}}), 0);
}

TEST(each_chip_describes_itself)
{
    struct drm_amdgpu_info_device info;
    gpu = gpu_open("navi21");
    query(AMDGPU_INFO_DEV_INFO, &info, sizeof(info));
    CHECK_EQUAL(info.family, AMDGPU_FAMILY_NV);
    CHECK_EQUAL(info.cu_active_number, 60);
    CHECK_EQUAL(info.enabled_rb_pipes_mask, 0xff0f);

    gpu = gpu_open("vangogh");
    query(AMDGPU_INFO_DEV_INFO, &info, sizeof(info));
    CHECK_EQUAL(info.family, AMDGPU_FAMILY_VGH);
    CHECK_EQUAL(info.ids_flags, AMDGPU_IDS_FLAGS_FUSION);

    const char *node;
    CHECK(!scoria_model_start("navi10", &node));
}

/* Memory */

TEST(vram_is_poisoned_unless_cleared)
{
    unsetenv("SCORIA_MODEL");
    gpu = gpu_open("navi21");
    uint32_t dirty = gpu_create_buffer(&gpu, PAGE_B, AMDGPU_GEM_DOMAIN_VRAM, 0);
    uint32_t clean =
        gpu_create_buffer(&gpu, PAGE_B, AMDGPU_GEM_DOMAIN_VRAM, AMDGPU_GEM_CREATE_VRAM_CLEARED);

    CHECK_EQUAL(gpu_map_for_host(&gpu, dirty, PAGE_B)[1023], BUFFER_POISON);
    CHECK_EQUAL(gpu_map_for_host(&gpu, clean, PAGE_B)[1023], 0);
}

TEST(buffers_may_exceed_4_gib)
{
    gpu = gpu_open("navi21");
    struct stream stream = stream_begin(&gpu, AMDGPU_HW_IP_COMPUTE);
    struct gpu_buffer large = gpu_buffer(&gpu, 6 * GIB);

    emit_write(&stream, large.address + 5 * GIB, 7);
    CHECK_EQUAL(*stream_run(&stream), 0);
    CHECK_EQUAL(large.words[5 * GIB / sizeof(uint32_t)], 7);
    CHECK_EQUAL(large.words[1 * GIB / sizeof(uint32_t)], 0);
}

TEST(bad_buffers_are_refused)
{
    gpu = gpu_open("vangogh");
    union drm_amdgpu_gem_create create = {.in = {64 * GIB, 0, AMDGPU_GEM_DOMAIN_VRAM, 0}};
    CHECK_EQUAL(GPU_IOCTL(&gpu, AMDGPU_GEM_CREATE, &create), ENOMEM);

    create.in = (struct drm_amdgpu_gem_create_in){0, 0, AMDGPU_GEM_DOMAIN_GTT, 0};
    CHECK_REFUSED(GPU_IOCTL(&gpu, AMDGPU_GEM_CREATE, &create), EINVAL, "cannot have 0 bytes");

    union drm_amdgpu_gem_mmap map = {
        .in.handle = gpu_create_buffer(&gpu, PAGE_B, AMDGPU_GEM_DOMAIN_VRAM,
                                       AMDGPU_GEM_CREATE_NO_CPU_ACCESS),
    };
    CHECK_REFUSED(GPU_IOCTL(&gpu, AMDGPU_GEM_MMAP, &map), EPERM, "AMDGPU_GEM_MMAP");
    CHECK_REFUSED(close_buffer(99), EINVAL, "no buffer 99");

    gpu = gpu_open("navi21");
    create.in = (struct drm_amdgpu_gem_create_in){
        16 * GIB, 0, AMDGPU_GEM_DOMAIN_VRAM | AMDGPU_GEM_DOMAIN_GTT, 0};
    CHECK_EQUAL(GPU_IOCTL(&gpu, AMDGPU_GEM_CREATE, &create), ENOMEM);
}

TEST(bad_mappings_are_refused)
{
    gpu = gpu_open("navi21");
    struct gpu_buffer buffer = gpu_buffer(&gpu, 2 * PAGE_B);
    uint32_t handle = buffer.handle;
    uint64_t unused = gpu.next_address;
    uint32_t map = AMDGPU_VA_OP_MAP;

    CHECK_REFUSED(gpu_bind(&gpu, map, handle, buffer.address + PAGE_B, 0, PAGE_B, 0), EINVAL,
                  "overlaps");
    CHECK_REFUSED(gpu_bind(&gpu, map, handle, 0, 0, PAGE_B, 0), EINVAL, "outside");
    CHECK_REFUSED(gpu_bind(&gpu, map, handle, UINT64_C(1) << 47, 0, PAGE_B, 0), EINVAL, "outside");
    CHECK_REFUSED(gpu_bind(&gpu, map, handle, unused + 4, 0, PAGE_B, 0), EINVAL, "whole pages");
    CHECK_REFUSED(gpu_bind(&gpu, map, handle, unused, PAGE_B, 2 * PAGE_B, 0), EINVAL, "not inside");
    CHECK_REFUSED(gpu_bind(&gpu, map, 99, unused, 0, PAGE_B, 0), ENOENT, "no buffer 99");
    CHECK_REFUSED(gpu_bind(&gpu, AMDGPU_VA_OP_UNMAP, handle, unused, 0, PAGE_B, 0), ENOENT,
                  "no mapping");
}

TEST(clearing_the_middle_keeps_both_ends)
{
    gpu = gpu_open("navi21");
    struct stream stream = stream_begin(&gpu, AMDGPU_HW_IP_GFX);
    struct gpu_buffer buffer = gpu_buffer(&gpu, 3 * PAGE_B);
    CHECK_EQUAL(gpu_bind(&gpu, AMDGPU_VA_OP_CLEAR, 0, buffer.address + PAGE_B, 0, PAGE_B, 0), 0);

    emit_write(&stream, buffer.address, 1);
    emit_write(&stream, buffer.address + 2 * PAGE_B, 2);
    emit_write(&stream, buffer.address + PAGE_B, 3);
    CHECK_CONTAINS(stream_run(&stream), "[unmapped-address]");
    CHECK_EQUAL(buffer.words[0], 1);
    CHECK_EQUAL(buffer.words[2 * PAGE_B / sizeof(uint32_t)], 2);
}

TEST(a_programs_own_memory_maps_into_the_upper_half)
{
    static _Alignas(PAGE_B) uint32_t words[PAGE_B / sizeof(uint32_t)];
    const uint64_t address = UINT64_C(0xffff800100000000);

    gpu = gpu_open("navi21");
    struct drm_amdgpu_gem_userptr request = {(uintptr_t)words, PAGE_B, AMDGPU_GEM_USERPTR_REGISTER,
                                             0};
    CHECK_EQUAL(GPU_IOCTL(&gpu, AMDGPU_GEM_USERPTR, &request), 0);
    CHECK_EQUAL(gpu_bind(&gpu, AMDGPU_VA_OP_MAP, request.handle, address, 0, PAGE_B, ALL_RIGHTS),
                0);
    gpu.listed[gpu.listed_count++].bo_handle = request.handle;

    struct stream stream = stream_begin(&gpu, AMDGPU_HW_IP_GFX);
    emit_write(&stream, address + sizeof(uint32_t), 7);
    CHECK_EQUAL(*stream_run(&stream), 0);
    CHECK_EQUAL(words[1], 7);
}

TEST(a_buffer_lasts_until_its_submission_ends)
{
    gpu = gpu_open("navi21");
    struct gated gated = begin_gated(AMDGPU_HW_IP_GFX);
    uint64_t used_B = gtt_usage();
    struct gpu_buffer buffer = gpu_buffer(&gpu, PAGE_B);
    uint32_t done = gpu_syncobj(&gpu);

    emit_write(&gated.stream, buffer.address, 1);
    submit_signalling(&gated.stream, done, 0);
    CHECK_EQUAL(close_buffer(buffer.handle), 0);
    CHECK_EQUAL(gtt_usage(), used_B + PAGE_B);

    open_gate(&gated);
    CHECK_EQUAL(gpu_wait(&gpu, done, 0, 0, FOR_EVER), 0);
    CHECK(!gpu_is_lost(&gpu));
    CHECK_EQUAL(gtt_usage(), used_B);
}

TEST(a_file_lasts_until_its_last_descriptor_closes)
{
    struct gpu first = gpu_open("navi21");
    gpu_buffer(&first, PAGE_B);
    int copy = dup(first.fd);
    gpu = gpu_open("navi21");

    CHECK_EQUAL(first.calls->close(first.fd), 0);
    CHECK_EQUAL(gtt_usage(), PAGE_B);
    CHECK_EQUAL(first.calls->close(copy), 0);
    CHECK_EQUAL(gtt_usage(), 0);
}

/* Sync objects and queues */

TEST(binary_objects_signal_and_reset)
{
    gpu = gpu_open("navi21");
    uint32_t syncobj = gpu_syncobj(&gpu);
    struct drm_syncobj_array array = {.handles = (uintptr_t)&syncobj, .count_handles = 1};

    CHECK_EQUAL(GPU_IOCTL(&gpu, SYNCOBJ_SIGNAL, &array), 0);
    CHECK_EQUAL(gpu_wait(&gpu, syncobj, 0, 0, 0), 0);

    CHECK_EQUAL(GPU_IOCTL(&gpu, SYNCOBJ_RESET, &array), 0);
    CHECK_EQUAL(gpu_wait(&gpu, syncobj, 0, 0, FOR_EVER), EINVAL);
    CHECK_EQUAL(gpu_wait(&gpu, syncobj, 0, FOR_SUBMIT, 0), ETIME);
}

TEST(a_wait_is_for_all_or_for_any)
{
    gpu = gpu_open("navi21");
    uint32_t handles[] = {gpu_syncobj(&gpu), gpu_syncobj(&gpu)};
    signal_point(handles[1], 0);

    struct drm_syncobj_wait wait = {
        .handles = (uintptr_t)handles, .count_handles = 2, .flags = FOR_SUBMIT};
    CHECK_EQUAL(GPU_IOCTL(&gpu, SYNCOBJ_WAIT, &wait), 0);
    CHECK_EQUAL(wait.first_signaled, 1);

    wait.flags |= DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL;
    CHECK_EQUAL(GPU_IOCTL(&gpu, SYNCOBJ_WAIT, &wait), ETIME);
}

TEST(a_timeline_stops_at_its_first_pending_point)
{
    gpu = gpu_open("navi21");
    uint32_t timeline = gpu_syncobj(&gpu);
    struct gated gated = begin_gated(AMDGPU_HW_IP_GFX);

    signal_point(timeline, 2);
    submit_signalling(&gated.stream, timeline, 5);
    signal_point(timeline, 9);

    CHECK_EQUAL(timeline_value(timeline, 0), 2);
    CHECK_EQUAL(timeline_value(timeline, DRM_SYNCOBJ_QUERY_FLAGS_LAST_SUBMITTED), 9);
    CHECK_EQUAL(gpu_wait(&gpu, timeline, 1, 0, 0), 0);
    CHECK_EQUAL(gpu_wait(&gpu, timeline, 3, 0, 0), ETIME);
    CHECK_EQUAL(gpu_wait(&gpu, timeline, 9, 0, 0), ETIME);
    CHECK_EQUAL(gpu_wait(&gpu, timeline, 9, DRM_SYNCOBJ_WAIT_FLAGS_WAIT_AVAILABLE, 0), 0);
    CHECK_EQUAL(gpu_wait(&gpu, timeline, 10, 0, 0), EINVAL);

    open_gate(&gated);
    CHECK_EQUAL(gpu_wait(&gpu, timeline, 3, 0, FOR_EVER), 0);
    CHECK_EQUAL(timeline_value(timeline, 0), 9);
}

/* The pause lets the wait begin. */
static void *signal_point_4(void *timeline)
{
    usleep(1000);
    signal_point(*(uint32_t *)timeline, 4);
    return NULL;
}

TEST(a_wait_may_come_before_the_signal)
{
    gpu = gpu_open("navi21");
    uint32_t timeline = gpu_syncobj(&gpu);

    pthread_t thread;
    CHECK_EQUAL(pthread_create(&thread, NULL, signal_point_4, &timeline), 0);
    CHECK_EQUAL(gpu_wait(&gpu, timeline, 4, FOR_SUBMIT, FOR_EVER), 0);
    pthread_join(thread, NULL);
}

TEST(fences_pass_through_transfers_and_sync_files)
{
    gpu = gpu_open("navi21");
    uint32_t timeline = gpu_syncobj(&gpu);
    uint32_t binary = gpu_syncobj(&gpu);
    struct gated gated = begin_gated(AMDGPU_HW_IP_GFX);
    submit_signalling(&gated.stream, timeline, 3);

    struct drm_syncobj_transfer transfer = {
        .src_handle = timeline, .dst_handle = binary, .src_point = 3};
    CHECK_EQUAL(GPU_IOCTL(&gpu, SYNCOBJ_TRANSFER, &transfer), 0);

    struct drm_syncobj_handle file = {.handle = binary,
                                      .flags = DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE};
    CHECK_EQUAL(GPU_IOCTL(&gpu, SYNCOBJ_HANDLE_TO_FD, &file), 0);
    file.handle = gpu_syncobj(&gpu);
    CHECK_EQUAL(GPU_IOCTL(&gpu, SYNCOBJ_FD_TO_HANDLE, &file), 0);

    struct pollfd readable = {.fd = file.fd, .events = POLLIN};
    CHECK_EQUAL(poll(&readable, 1, 0), 0);
    CHECK_EQUAL(gpu_wait(&gpu, file.handle, 0, 0, 0), ETIME);

    open_gate(&gated);
    CHECK_EQUAL(poll(&readable, 1, -1), 1);
    CHECK_EQUAL(gpu_wait(&gpu, file.handle, 0, 0, 0), 0);
}

TEST(rings_run_side_by_side)
{
    gpu = gpu_open("navi21");
    uint32_t done = gpu_syncobj(&gpu);
    struct gated gated = begin_gated(AMDGPU_HW_IP_GFX);
    submit_signalling(&gated.stream, done, 0);

    struct stream opener = stream_begin(&gpu, AMDGPU_HW_IP_COMPUTE);
    emit_write(&opener, gated.gate.address, 1);
    CHECK_EQUAL(*stream_run(&opener), 0);
    CHECK_EQUAL(gpu_wait(&gpu, done, 0, 0, FOR_EVER), 0);
    CHECK(!gpu_is_lost(&gpu));
}

TEST(a_job_waits_for_its_dependencies)
{
    gpu = gpu_open("navi21");
    uint32_t timeline = gpu_syncobj(&gpu);
    struct gated gated = begin_gated(AMDGPU_HW_IP_GFX);
    struct stream later = stream_begin(&gpu, AMDGPU_HW_IP_COMPUTE);
    struct gpu_buffer result = gpu_buffer(&gpu, PAGE_B);
    emit_write(&gated.stream, result.address, 1);
    emit_write(&later, result.address, 2);

    struct sync_points sync = {.wait = {timeline, 0, 1}, .signal = {timeline, 0, 2}};
    CHECK_REFUSED(stream_submit(&later, sync), EINVAL, "nothing was submitted for point 1");
    submit_signalling(&gated.stream, timeline, 1);
    CHECK_EQUAL(stream_submit(&later, sync), 0);

    open_gate(&gated);
    CHECK_EQUAL(gpu_wait(&gpu, timeline, 2, 0, FOR_EVER), 0);
    CHECK_EQUAL(result.words[0], 2);
}

TEST(a_fault_loses_only_its_own_context)
{
    gpu = gpu_open("navi21");
    uint32_t done = gpu_syncobj(&gpu);
    struct gated gated = begin_gated(AMDGPU_HW_IP_COMPUTE);
    submit_signalling(&gated.stream, done, 0);

    struct stream faulty = stream_begin(&gpu, AMDGPU_HW_IP_GFX);
    emit_write(&faulty, 0, 1);
    CHECK_CONTAINS(stream_run(&faulty), "in submission 1 of graphics ring 0");
    CHECK(gpu_is_lost(&gpu));
    CHECK_EQUAL(gpu_wait(&gpu, done, 0, 0, FOR_EVER), 0);
    CHECK_EQUAL(stream_submit(&faulty, (struct sync_points){0}), ECANCELED);

    gpu = gpu_open("navi21");
    struct stream empty = stream_begin(&gpu, AMDGPU_HW_IP_GFX);
    CHECK_EQUAL(*stream_run(&empty), 0);
    CHECK(!gpu_is_lost(&gpu));
}

TEST(bad_submissions_are_refused)
{
    gpu = gpu_open("navi21");
    struct stream stream = stream_begin(&gpu, AMDGPU_HW_IP_DMA);
    CHECK_REFUSED(stream_submit(&stream, (struct sync_points){0}), EINVAL, "has no ring 0");

    stream.ip_type = AMDGPU_HW_IP_GFX;
    CHECK_REFUSED(stream_submit(&stream, (struct sync_points){.signal.handle = 99}), EINVAL,
                  "no sync object 99");

    gpu.listed[0].bo_handle = 99;
    CHECK_REFUSED(stream_submit(&stream, (struct sync_points){0}), ENOENT, "no buffer 99");

    gpu.context = 99;
    CHECK_REFUSED(stream_submit(&stream, (struct sync_points){0}), EINVAL, "no context 99");
}

/* Submits an IB with two copies of a chunk. */
static int submit_twice(uint32_t ib_B, uint32_t flags, uint32_t id, const void *data, size_t size_B)
{
    struct drm_amdgpu_cs_chunk_ib ib = {.ib_bytes = ib_B};
    struct drm_amdgpu_cs_chunk first = {AMDGPU_CHUNK_ID_IB, sizeof(ib) / sizeof(uint32_t),
                                        (uintptr_t)&ib};
    struct drm_amdgpu_cs_chunk other = {id, size_B / sizeof(uint32_t), (uintptr_t)data};
    uint64_t pointers[] = {(uintptr_t)&first, (uintptr_t)&other, (uintptr_t)&other};

    union drm_amdgpu_cs request = {
        .in = {gpu.context, 0, ARRAY_LENGTH(pointers), flags, (uintptr_t)pointers},
    };
    return GPU_IOCTL(&gpu, AMDGPU_CS, &request);
}

TEST(submissions_have_the_kernels_limits)
{
    gpu = gpu_open("navi21");
    struct drm_amdgpu_bo_list_in list = {0};
    struct drm_amdgpu_cs_chunk_fence fence = {gpu_buffer(&gpu, PAGE_B).handle, 0};
    uint32_t signal = gpu_syncobj(&gpu);

    CHECK_REFUSED(submit_twice(0, 0, AMDGPU_CHUNK_ID_BO_HANDLES, &list, sizeof(list)), EINVAL,
                  "repeats");
    CHECK_REFUSED(submit_twice(0, 0, AMDGPU_CHUNK_ID_FENCE, &fence, sizeof(fence)), EINVAL,
                  "repeats");
    CHECK_REFUSED(submit_twice(0, 0, AMDGPU_CHUNK_ID_SYNCOBJ_OUT, &signal, sizeof(signal)), EINVAL,
                  "repeats");
    CHECK_REFUSED(submit_twice(4 << 20, 0, AMDGPU_CHUNK_ID_SYNCOBJ_IN, NULL, 0), EINVAL, "at most");
    CHECK_REFUSED(submit_twice(0, 1, AMDGPU_CHUNK_ID_SYNCOBJ_IN, NULL, 0), EINVAL, "unknown flags");
}

TEST(freeing_a_context_ends_its_jobs)
{
    gpu = gpu_open("navi21");
    uint32_t done = gpu_syncobj(&gpu);
    struct gated gated = begin_gated(AMDGPU_HW_IP_GFX);
    submit_signalling(&gated.stream, done, 1);
    submit_signalling(&gated.stream, done, 2);

    union drm_amdgpu_ctx request = {.in = {.op = AMDGPU_CTX_OP_FREE_CTX, .ctx_id = gpu.context}};
    CHECK_EQUAL(GPU_IOCTL(&gpu, AMDGPU_CTX, &request), 0);
    CHECK_EQUAL(timeline_value(done, 0), 2);
}
