/* What the packets do, on correct streams. */
#include "tests/model/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define INITIATOR_WITH(flag) (INITIATOR | FLAG(COMPUTE_DISPATCH_INITIATOR__##flag))

static struct scene scene;
static struct stream *const stream = &scene.stream;

static void begin_counting(uint32_t ip_type)
{
    scene_begin(&scene, ip_type, GCR_ALL);
    bind_shader(&scene, COUNT_THREADS, 0, scene.b);
}

static uint32_t run_and_count(void)
{
    scene_run(&scene);
    return *scene_word(&scene, scene.b);
}

TEST(dispatch_ends_at_its_dimensions)
{
    begin_counting(AMDGPU_HW_IP_GFX);
    SET_SH(stream, COMPUTE_START_X, 2, 1, 0);
    EMIT_COMPUTE(stream, DISPATCH_DIRECT, 4, 3, 5, INITIATOR);
    CHECK_EQUAL(run_and_count(), (3 + 4) * 2 * 5);
}

TEST(dispatch_can_ignore_its_start)
{
    begin_counting(AMDGPU_HW_IP_GFX);
    SET_SH(stream, COMPUTE_START_X, 2, 1, 0);
    EMIT_COMPUTE(stream, DISPATCH_DIRECT, 3, 1, 1, INITIATOR_WITH(FORCE_START_AT_000));
    EMIT_COMPUTE(stream, DISPATCH_DIRECT, 3, 0, 1, INITIATOR_WITH(FORCE_START_AT_000));
    CHECK_EQUAL(run_and_count(), 1 + 2 + 3);
}

TEST(last_workgroup_can_be_partial)
{
    begin_counting(AMDGPU_HW_IP_COMPUTE);
    SET_SH(stream, COMPUTE_NUM_THREAD_X, 40 | FIELD(COMPUTE_NUM_THREAD_X__NUM_THREAD_PARTIAL, 7));
    EMIT_COMPUTE(stream, DISPATCH_DIRECT, 2, 1, 1, INITIATOR_WITH(PARTIAL_TG_EN));
    CHECK_EQUAL(run_and_count(), 40 + 2 * 7);
}

TEST(dimensions_can_count_threads)
{
    begin_counting(AMDGPU_HW_IP_COMPUTE);
    SET_SH(stream, COMPUTE_NUM_THREAD_X, 40);
    EMIT_COMPUTE(stream, DISPATCH_DIRECT, 45, 1, 1, INITIATOR_WITH(USE_THREAD_DIMENSIONS));
    CHECK_EQUAL(run_and_count(), 40 + 2 * 5);
}

TEST(compute_ring_takes_the_address_of_indirect_arguments)
{
    begin_counting(AMDGPU_HW_IP_COMPUTE);
    memcpy(scene_word(&scene, scene.c), WORDS(2, 3, 4), 3 * sizeof(uint32_t));
    EMIT_COMPUTE(stream, DISPATCH_INDIRECT, ADDRESS(scene.c), INITIATOR);
    CHECK_EQUAL(run_and_count(), (1 + 2) * 3 * 4);
}

TEST(registers_load_from_memory_and_copy_back)
{
    scene_begin(&scene, AMDGPU_HW_IP_GFX, GCR_ALL);
    EMIT(stream, LOAD_SH_REG_INDEX, ADDRESS(scene.a), SH_OFFSET(COMPUTE_USER_DATA_5), 1);
    EMIT(stream, COPY_DATA, FIELD(COPY_DATA__DST_SEL, DATA_DST_MEMORY), COMPUTE_USER_DATA_5 / 4, 0,
         ADDRESS(scene.b));
    CHECK_EQUAL(run_and_count(), SEED);
}

TEST(cond_exec_skips_on_zero)
{
    begin_counting(AMDGPU_HW_IP_COMPUTE);
    EMIT(stream, COND_EXEC, ADDRESS(scene.c), 0, 5);
    EMIT_COMPUTE(stream, DISPATCH_DIRECT, 1, 1, 1, INITIATOR);
    EMIT(stream, COND_EXEC, ADDRESS(scene.a), 0, 5);
    EMIT_COMPUTE(stream, DISPATCH_DIRECT, 1, 10, 1, INITIATOR);
    CHECK_EQUAL(run_and_count(), 10);
}

TEST(predication_skips_marked_packets)
{
    uint32_t flags = FLAG(PM4_HEADER__SHADER_TYPE) | FLAG(PM4_HEADER__PREDICATE);
    uint32_t if_not_zero =
        FIELD(SET_PREDICATION__PRED_OP, PRED_OP_BOOL32) | FLAG(SET_PREDICATION__PRED_BOOL);

    begin_counting(AMDGPU_HW_IP_GFX);
    EMIT(stream, SET_PREDICATION, if_not_zero, ADDRESS(scene.c));
    EMIT_WITH(stream, DISPATCH_DIRECT, flags, 1, 1, 1, INITIATOR);
    EMIT_COMPUTE(stream, DISPATCH_DIRECT, 1, 2, 1, INITIATOR);
    EMIT(stream, SET_PREDICATION, if_not_zero, ADDRESS(scene.a));
    EMIT_WITH(stream, DISPATCH_DIRECT, flags, 1, 4, 1, INITIATOR);
    CHECK_EQUAL(run_and_count(), 2 + 4);
}

TEST(called_buffers_return_and_chained_ones_go_on)
{
    begin_counting(AMDGPU_HW_IP_GFX);
    struct stream inner = stream_begin(&scene.gpu, AMDGPU_HW_IP_GFX);
    EMIT_COMPUTE(&inner, DISPATCH_DIRECT, 1, 1, 1, INITIATOR);
    stream_pad(&inner, 0);

    EMIT(stream, INDIRECT_BUFFER, ADDRESS(inner.ib.address), inner.length);
    EMIT_COMPUTE(stream, DISPATCH_DIRECT, 1, 10, 1, INITIATOR);
    stream_pad(stream, 4);
    EMIT(stream, INDIRECT_BUFFER, ADDRESS(inner.ib.address),
         inner.length | FLAG(INDIRECT_BUFFER__CHAIN));
    CHECK_EQUAL(run_and_count(), 1 + 10 + 1);
}

TEST(dma_fills_and_copies_across_mappings)
{
    scene_begin(&scene, AMDGPU_HW_IP_COMPUTE, GCR_ALL);
    struct gpu_buffer other = gpu_buffer(&scene.gpu, PAGE_B);
    uint64_t seam = scene.data.address + 2 * PAGE_B;
    CHECK_EQUAL(gpu_bind(&scene.gpu, AMDGPU_VA_OP_MAP, other.handle, seam, 0, PAGE_B, ALL_RIGHTS),
                0);

    uint32_t fill = FIELD(DMA_DATA__SRC_SEL, DMA_DATA_SRC_DATA) |
                    FIELD(DMA_DATA__DST_SEL, DMA_DATA_DST_ADDR_USING_L2);
    dma(&scene, fill | DMA_SYNC, SEED, seam - 4, 8);
    dma(&scene, DMA_THROUGH_L2 | DMA_SYNC, seam - 2, scene.b, 3);

    CHECK_EQUAL(run_and_count(), 0x781234);
    CHECK_EQUAL(other.words[0], SEED);
    CHECK_EQUAL(other.words[1], 0);
}

static uint64_t read_clock(void)
{
    uint64_t clock;
    struct drm_amdgpu_info request = {.return_pointer = (uintptr_t)&clock,
                                      .return_size = sizeof(clock),
                                      .query = AMDGPU_INFO_TIMESTAMP};
    CHECK_EQUAL(GPU_IOCTL(&scene.gpu, AMDGPU_INFO, &request), 0);
    return clock;
}

TEST(timestamps_use_the_kernels_clock)
{
    scene_begin(&scene, AMDGPU_HW_IP_GFX, GCR_ALL);
    EMIT(stream, COPY_DATA,
         FIELD(COPY_DATA__SRC_SEL, COPY_DATA_SRC_GPU_CLOCK) |
             FIELD(COPY_DATA__DST_SEL, DATA_DST_MEMORY) |
             FIELD(COPY_DATA__COUNT_SEL, COPY_DATA_COUNT_64_BIT),
         0, 0, ADDRESS(scene.a));
    EMIT(stream, RELEASE_MEM,
         FIELD(RELEASE_MEM__EVENT_TYPE, CS_DONE) |
             FIELD(RELEASE_MEM__EVENT_INDEX, EVENT_INDEX_SHADER_DONE),
         FIELD(RELEASE_MEM_SEL__DATA_SEL, RELEASE_MEM_DATA_GPU_CLOCK), ADDRESS(scene.c), 0, 0, 0);

    uint64_t before = read_clock();
    scene_run(&scene);

    const uint64_t *stamps = (const uint64_t *)scene.data.words;
    CHECK(before <= stamps[0] && stamps[0] <= stamps[1] && stamps[1] <= read_clock());
}

TEST(closing_the_device_stops_an_endless_shader)
{
    scene_begin(&scene, AMDGPU_HW_IP_GFX, GCR_ALL);
    dispatch(&scene, SPIN, 0, 0);
    emit_write(stream, scene.b, SEED);
    CHECK_EQUAL(stream_submit(stream, (struct sync_points){0}), 0);

    CHECK_EQUAL(scene.gpu.calls->close(scene.gpu.fd), 0);
    CHECK_EQUAL(*scene_word(&scene, scene.b), 0);
}

TEST(counters_are_written_at_exit)
{
    int ends[2];
    CHECK_EQUAL(pipe(ends), 0);

    if (!fork()) {
        char path[32];
        snprintf(path, sizeof(path), "/dev/fd/%d", ends[1]);
        setenv("SCORIA_MODEL_STATS", path, true);

        begin_counting(AMDGPU_HW_IP_GFX);
        EMIT_COMPUTE(stream, DISPATCH_DIRECT, 3, 1, 1, INITIATOR);
        scene_run(&scene);
        exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    wait(NULL);

    char text[PAGE_B] = "";
    CHECK(read(ends[0], text, sizeof(text) - 1) > 0);
    CHECK_CONTAINS(text, "\ninstructions\t15\n");
    CHECK_CONTAINS(text, "\npacket.DISPATCH_DIRECT\t1\n");
    CHECK_CONTAINS(text, "\nregister.COMPUTE_PGM_LO\t1\n");
}
