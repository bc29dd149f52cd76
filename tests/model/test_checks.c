/* Each check of the command processor, on a stream that is run twice: correct, when it must leave
 * SEED in word c, and broken in one place, when the check must fire. */
#include "tests/model/commands.h"

#include <stdlib.h>

struct check_case {
    const char *name;
    void (*build)(struct scene *scene, bool broken);
    const char *check;
    const char *text;
};

#define FLAG_ADDRESS(scene) ((scene)->data.address + PAGE_B)

static void restart(struct scene *scene, uint32_t ip_type, uint32_t gcr_cntl)
{
    CHECK_EQUAL(scene->gpu.calls->close(scene->gpu.fd), 0);
    scene_begin(scene, ip_type, gcr_cntl);
}

/* Barriers */

static void read_after_write(struct scene *scene, bool broken)
{
    dispatch(scene, COPY_VECTOR, scene->a, scene->b);
    if (!broken)
        wait_for_shaders(scene);
    invalidate(scene, GCR_SHADER_DATA);
    dispatch(scene, COPY_VECTOR, scene->b, scene->c);
}

static void write_after_read(struct scene *scene, bool broken)
{
    dispatch(scene, COPY_SCALAR, scene->a, scene->c);
    if (!broken)
        wait_for_shaders(scene);
    emit_write(&scene->stream, scene->a, 0);
}

static void write_after_write(struct scene *scene, bool broken)
{
    dispatch(scene, COPY_VECTOR, scene->b, scene->c);
    if (!broken)
        wait_for_shaders(scene);
    dispatch(scene, COPY_VECTOR, scene->a, scene->c);
}

static void neighbouring_bytes(struct scene *scene, bool broken)
{
    for (unsigned i = 0; i < WORD_B; i++)
        dispatch(scene, COPY_BYTE, scene->a + i, scene->c + i);
    if (broken)
        dispatch(scene, COPY_BYTE, scene->a, scene->c + 2);
}

static void atomics_then_read(struct scene *scene, bool broken)
{
    *scene_word(scene, scene->b) = SEED - 2;
    dispatch(scene, COUNT_THREADS, 0, scene->b);
    dispatch(scene, COUNT_THREADS, 0, scene->b);
    if (!broken)
        wait_for_shaders(scene);
    dispatch(scene, COPY_COHERENT, scene->b, scene->c);
}

static void two_addresses_of_one_byte(struct scene *scene, bool broken)
{
    uint64_t alias = scene->gpu.next_address;
    CHECK_EQUAL(
        gpu_bind(&scene->gpu, AMDGPU_VA_OP_MAP, scene->data.handle, alias, 0, PAGE_B, ALL_RIGHTS),
        0);

    dispatch(scene, COPY_VECTOR, scene->a, scene->b);
    if (!broken)
        barrier(scene);
    dispatch(scene, COPY_VECTOR, alias + WORD_B, scene->c);
}

static void release_needs_wait(struct scene *scene, bool broken)
{
    dispatch(scene, COPY_VECTOR, scene->a, scene->b);
    release(scene, BOTTOM_OF_PIPE_TS, FLAG(RELEASE_MEM__GLV_INV) | FLAG(RELEASE_MEM__GL1_INV),
            FLAG_ADDRESS(scene));
    if (!broken)
        emit_wait_equal(&scene->stream, FLAG_ADDRESS(scene), 1);
    dispatch(scene, COPY_VECTOR, scene->b, scene->c);
}

static void release_covers_only_earlier(struct scene *scene, bool broken)
{
    if (broken)
        release(scene, BOTTOM_OF_PIPE_TS, 0, FLAG_ADDRESS(scene));
    dispatch(scene, COPY_VECTOR, scene->a, scene->b);
    if (!broken)
        release(scene, BOTTOM_OF_PIPE_TS, 0, FLAG_ADDRESS(scene));

    emit_wait_equal(&scene->stream, FLAG_ADDRESS(scene), 1);
    dispatch(scene, COPY_COHERENT, scene->b, scene->c);
}

static void dma_needs_sync(struct scene *scene, bool broken)
{
    dma(scene, DMA_THROUGH_L2 | (broken ? 0 : DMA_SYNC), scene->a, scene->b, WORD_B);
    barrier(scene);
    dispatch(scene, COPY_VECTOR, scene->b, scene->c);
}

static void dma_after_dma(struct scene *scene, bool broken)
{
    dma(scene, DMA_THROUGH_L2, scene->a, scene->b, WORD_B);
    dma(scene, DMA_THROUGH_L2 | DMA_SYNC, scene->b, scene->c,
        WORD_B | FIELD(DMA_DATA_COMMAND__RAW_WAIT, !broken));
}

static void dma_at_end(struct scene *scene, bool broken)
{
    dma(scene, DMA_THROUGH_L2, scene->a, scene->c, WORD_B);
    if (!broken)
        dma(scene, DMA_SYNC, 0, 0, 0);
}

static void only_compute_ring_waits_for_dma(struct scene *scene, bool broken)
{
    restart(scene, broken ? AMDGPU_HW_IP_GFX : AMDGPU_HW_IP_COMPUTE, GCR_ALL);
    dma(scene, DMA_THROUGH_L2, scene->a, scene->c, WORD_B);
}

static void prefetched_arguments(struct scene *scene, bool broken)
{
    uint64_t arguments = FLAG_ADDRESS(scene);
    memcpy(scene_word(scene, arguments), WORDS(0, 1, 1), 3 * WORD_B);

    dispatch(scene, COUNT_THREADS, 0, arguments);
    wait_for_shaders(scene);
    if (!broken)
        EMIT(&scene->stream, PFP_SYNC_ME, 0);

    bind_shader(scene, COPY_VECTOR, scene->a, scene->c);
    EMIT_COMPUTE(&scene->stream, SET_BASE, BASE_INDEX_INDIRECT_DATA, ADDRESS(arguments));
    EMIT_COMPUTE(&scene->stream, DISPATCH_INDIRECT, 0, INITIATOR);
}

/* Caches */

static void read_through(struct scene *scene, enum shader reader, uint32_t gcr_cntl)
{
    dispatch(scene, COPY_VECTOR, scene->a, scene->b);
    wait_for_shaders(scene);
    invalidate(scene, gcr_cntl);
    dispatch(scene, reader, scene->b, scene->c);
}

static void stale_vector_cache(struct scene *scene, bool broken)
{
    read_through(scene, COPY_VECTOR, GCR(GL1_INV) | (broken ? GCR(GLK_INV) : GCR(GLV_INV)));
}

static void stale_scalar_cache(struct scene *scene, bool broken)
{
    read_through(scene, COPY_SCALAR, GCR(GL1_INV) | (broken ? GCR(GLV_INV) : GCR(GLK_INV)));
}

static void stale_gl1(struct scene *scene, bool broken)
{
    read_through(scene, broken ? COPY_VECTOR : COPY_COHERENT, GCR(GLV_INV));
}

static void invalidation_too_early(struct scene *scene, bool broken)
{
    dispatch(scene, COPY_VECTOR, scene->a, scene->b);
    if (!broken)
        wait_for_shaders(scene);
    invalidate(scene, GCR_SHADER_DATA);
    wait_for_shaders(scene);
    dispatch(scene, COPY_VECTOR, scene->b, scene->c);
}

static void stale_code(struct scene *scene, bool broken)
{
    uint64_t code = scene->code.address;
    dma(scene, DMA_THROUGH_L2 | DMA_SYNC, code + COPY_VECTOR * SHADER_STRIDE_B,
        code + SPIN * SHADER_STRIDE_B, SHADER_STRIDE_B);
    invalidate(scene, broken ? GCR_SHADER_DATA : GCR(GLI_INV));
    dispatch(scene, SPIN, scene->a, scene->c);
}

static void write_round_l2(struct scene *scene, bool broken)
{
    dma(scene, DMA_SYNC, scene->a, scene->b, WORD_B);
    invalidate(scene, broken ? GCR_SHADER_DATA : GCR(GL2_INV));
    dispatch(scene, COPY_COHERENT, scene->b, scene->c);
}

static void read_round_l2(struct scene *scene, bool broken)
{
    dispatch(scene, COPY_VECTOR, scene->a, scene->b);
    wait_for_shaders(scene);
    invalidate(scene, broken ? GCR_SHADER_DATA : GCR(GL2_WB));
    dma(scene, DMA_SYNC, scene->b, scene->c, WORD_B);
}

static void host_writes(struct scene *scene, bool broken)
{
    restart(scene, AMDGPU_HW_IP_COMPUTE, broken ? GCR_ALL & ~GCR(GL2_INV) : GCR_ALL);
    dispatch(scene, COPY_VECTOR, scene->a, scene->c);
}

static void kernel_invalidates(struct scene *scene, bool broken)
{
    restart(scene, AMDGPU_HW_IP_GFX, 0);
    scene->stream.ib_flags = broken ? 0 : AMDGPU_IB_FLAG_EMIT_MEM_SYNC;
    dispatch(scene, COPY_VECTOR, scene->a, scene->c);
}

/* Addresses */

static void past_the_end(struct scene *scene, bool broken)
{
    uint64_t last = scene->data.address + 2 * PAGE_B - WORD_B;
    *scene_word(scene, last) = SEED;
    dispatch(scene, COPY_VECTOR, broken ? last + WORD_B : last, scene->c);
}

static void remap(struct scene *scene, struct gpu_buffer *buffer, uint32_t rights)
{
    CHECK_EQUAL(gpu_bind(&scene->gpu, AMDGPU_VA_OP_REPLACE, buffer->handle, buffer->address, 0,
                         PAGE_B, rights),
                0);
    dispatch(scene, COPY_VECTOR, scene->a, scene->c);
}

static void read_only(struct scene *scene, bool broken)
{
    remap(scene, &scene->data, AMDGPU_VM_PAGE_READABLE | (broken ? 0 : AMDGPU_VM_PAGE_WRITEABLE));
}

static void not_executable(struct scene *scene, bool broken)
{
    remap(scene, &scene->code, AMDGPU_VM_PAGE_READABLE | (broken ? 0 : AMDGPU_VM_PAGE_EXECUTABLE));
}

static void unlisted_buffer(struct scene *scene, bool broken)
{
    scene->gpu.listed_count -= broken;
    dispatch(scene, COPY_VECTOR, scene->a, scene->c);
}

/* Packets and state */

static void unknown_packet(struct scene *scene, bool broken)
{
    stream_emit(&scene->stream, WORDS(PM4_HEADER(broken ? 0xfe : IT_NOP, 1), 0), 2);
    emit_write(&scene->stream, scene->c, SEED);
}

static void wrong_ring(struct scene *scene, bool broken)
{
    restart(scene, broken ? AMDGPU_HW_IP_COMPUTE : AMDGPU_HW_IP_GFX, GCR_ALL);
    EMIT(&scene->stream, PFP_SYNC_ME, 0);
    emit_write(&scene->stream, scene->c, SEED);
}

static void wrong_length(struct scene *scene, bool broken)
{
    stream_emit(&scene->stream, WORDS(PM4_HEADER(IT_PFP_SYNC_ME, 1 + broken), 0), 2);
    emit_write(&scene->stream, scene->c, SEED);
}

static void unknown_register(struct scene *scene, bool broken)
{
    SET_SH(&scene->stream, COMPUTE_USER_DATA_15 + broken * WORD_B, 0);
    emit_write(&scene->stream, scene->c, SEED);
}

static void unknown_bits(struct scene *scene, bool broken)
{
    SET_SH(&scene->stream, COMPUTE_PGM_HI, FIELD_MAX(COMPUTE_PGM_HI__DATA) + broken);
    emit_write(&scene->stream, scene->c, SEED);
}

static void unknown_value(struct scene *scene, bool broken)
{
    EMIT(&scene->stream, WRITE_DATA, FIELD(WRITE_DATA__DST_SEL, DATA_DST_TC_L2 + broken),
         ADDRESS(scene->c), SEED);
}

static void state_of_earlier_submission(struct scene *scene, bool broken)
{
    unsigned state_words = scene->stream.length;
    scene_run(scene);

    scene->stream.length = broken ? 0 : state_words;
    dispatch(scene, COPY_VECTOR, scene->a, scene->c);
}

static void unpadded_ib(struct scene *scene, bool broken)
{
    struct stream inner = stream_begin(&scene->gpu, AMDGPU_HW_IP_GFX);
    emit_write(&inner, scene->c, SEED);
    if (!broken)
        stream_pad(&inner, 0);
    EMIT(&scene->stream, INDIRECT_BUFFER, ADDRESS(inner.ib.address), inner.length);
}

static void endless_chain(struct scene *scene, bool broken)
{
    struct stream inner = stream_begin(&scene->gpu, AMDGPU_HW_IP_GFX);
    uint32_t chain = FLAG(INDIRECT_BUFFER__CHAIN) | FIELD(INDIRECT_BUFFER__IB_SIZE, 8);
    if (broken) {
        stream_pad(&inner, 4);
        EMIT(&inner, INDIRECT_BUFFER, ADDRESS(inner.ib.address), chain);
    }
    stream_pad(&inner, 0);

    emit_write(&scene->stream, scene->c, SEED);
    stream_pad(&scene->stream, 4);
    EMIT(&scene->stream, INDIRECT_BUFFER, ADDRESS(inner.ib.address), chain);
}

static void endless_wait(struct scene *scene, bool broken)
{
    emit_wait_equal(&scene->stream, scene->a, SEED + broken);
    emit_write(&scene->stream, scene->c, SEED);
}

#define CASE(name, check, text)                      \
    {                                                \
#name, name, "model fault [" check "]", text \
    }

static const struct check_case cases[] = {
    CASE(read_after_write, "missing-barrier", "which dispatch 0 writes"),
    CASE(write_after_read, "missing-barrier", "which dispatch 0 reads"),
    CASE(write_after_write, "missing-barrier", "in dispatch 1: 1x1x1 workgroups"),
    CASE(neighbouring_bytes, "missing-barrier", "which dispatch 2 writes"),
    CASE(atomics_then_read, "missing-barrier", "which dispatch 1 updates"),
    CASE(two_addresses_of_one_byte, "missing-barrier", "global_load_dword"),
    CASE(release_needs_wait, "missing-barrier", "which dispatch 0 writes"),
    CASE(release_covers_only_earlier, "missing-barrier", "which dispatch 0 writes"),
    CASE(dma_needs_sync, "missing-barrier", "which DMA_DATA 0 writes"),
    CASE(dma_after_dma, "missing-barrier", "in the DMA_DATA packet"),
    CASE(dma_at_end, "unfinished-dma", "CP_SYNC"),
    CASE(only_compute_ring_waits_for_dma, "unfinished-dma", "of graphics ring 0"),
    CASE(prefetched_arguments, "missing-barrier", "the prefetcher has not waited"),
    CASE(stale_vector_cache, "stale-cache", "(GLV) was not invalidated"),
    CASE(stale_scalar_cache, "stale-cache", "(GLK) was not invalidated"),
    CASE(stale_gl1, "stale-cache", "GL1 was not invalidated"),
    CASE(invalidation_too_early, "stale-cache", "after that finished"),
    CASE(stale_code, "stale-cache", "(GLI) was not invalidated"),
    CASE(write_round_l2, "stale-cache", "GL2 was not invalidated"),
    CASE(read_round_l2, "stale-cache", "GL2 was not written back"),
    CASE(host_writes, "stale-cache", "this submission has not invalidated GL2"),
    CASE(kernel_invalidates, "stale-cache", "this submission has not invalidated"),
    CASE(past_the_end, "unmapped-address", "0 bytes past the end of the 8192"),
    CASE(read_only, "page-rights", "not writable"),
    CASE(not_executable, "page-rights", "not executable"),
    CASE(unlisted_buffer, "not-resident", "does not list"),
    CASE(unknown_packet, "unknown-packet", "0xc000fe00"),
    CASE(wrong_ring, "unknown-packet", "of compute ring 0"),
    CASE(wrong_length, "malformed-packet", "in the PFP_SYNC_ME packet"),
    CASE(unknown_register, "unknown-register", "0x0b940"),
    CASE(unknown_bits, "unknown-value", "COMPUTE_PGM_HI"),
    CASE(unknown_value, "unknown-value", "DST_SEL is 3"),
    CASE(state_of_earlier_submission, "unset-state", "COMPUTE_PGM_RSRC1"),
    CASE(unpadded_ib, "malformed-ib", "has 5 words"),
    CASE(endless_chain, "hang", "has run 1048576 IBs"),
    CASE(endless_wait, "hang", "still holds 0x12345678"),
};

static void run_case(const void *argument)
{
    const struct check_case *test = argument;
    struct scene scene;
    unsetenv("SCORIA_MODEL");

    scene_begin(&scene, AMDGPU_HW_IP_GFX, GCR_ALL);
    test->build(&scene, false);
    scene_run(&scene);
    CHECK_EQUAL(*scene_word(&scene, scene.c), SEED);

    restart(&scene, AMDGPU_HW_IP_GFX, GCR_ALL);
    test->build(&scene, true);
    const char *report = stream_run(&scene.stream);
    CHECK_CONTAINS(report, test->check);
    CHECK_CONTAINS(report, test->text);
    CHECK(gpu_is_lost(&scene.gpu));
}

TEST_LIST(add_cases)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(cases); i++)
        check_add(cases[i].name, run_case, &cases[i]);
}

TEST(fast_mode_has_no_checks_between_commands)
{
    struct scene scene;
    setenv("SCORIA_MODEL", " Fast", true);

    scene_begin(&scene, AMDGPU_HW_IP_GFX, 0);
    read_after_write(&scene, true);
    scene_run(&scene);
    CHECK_EQUAL(*scene_word(&scene, scene.c), SEED);

    past_the_end(&scene, true);
    CHECK_CONTAINS(stream_run(&scene.stream), "[unmapped-address]");
}
