/* Each check of a channel, on a stream that is run twice: correct, when it must leave SEED in word
 * c, and broken in one place, when the check must fire. */
#include "tests/model/nv_macros.h"

#include <errno.h>
#include <stdlib.h>

struct check_case {
    const char *name;
    void (*build)(struct nv_scene *scene, bool broken);
    const char *check;
    const char *text;
};

#define NO_WFI(cache) FLAG(NVC5C0_INVALIDATE_SHADER_CACHES_NO_WFI__##cache)

static void set(struct nv_scene *scene, uint32_t *qmd, enum nv_qmd_field field, uint64_t value)
{
    nv_qmd_set(scene->layout, qmd, field, 0, value);
}

static uint32_t *finish(struct nv_scene *scene)
{
    return nv_dispatch(scene, NV_COPY_GLOBAL, scene->a, scene->c);
}

/* Barriers and caches */

static void read_after_write(struct nv_scene *scene, bool broken)
{
    nv_dispatch(scene, NV_COPY_GLOBAL, scene->a, scene->b);
    if (!broken)
        PUSH(scene, COMPUTE, NVC5C0_WAIT_FOR_IDLE, 0);
    PUSH(scene, COMPUTE, NVC5C0_INVALIDATE_SHADER_CACHES_NO_WFI, NO_WFI(GLOBAL_DATA));
    nv_dispatch(scene, NV_COPY_GLOBAL, scene->b, scene->c);
}

static void stale_data(struct nv_scene *scene, bool broken)
{
    nv_dispatch(scene, NV_COPY_GLOBAL, scene->a, scene->b);
    PUSH(scene, COMPUTE, NVC5C0_INVALIDATE_SHADER_CACHES,
         broken ? FLAG(NVC5C0_INVALIDATE_SHADER_CACHES__CONSTANT)
                : FLAG(NVC5C0_INVALIDATE_SHADER_CACHES__DATA));
    nv_dispatch(scene, NV_COPY_GLOBAL, scene->b, scene->c);
}

static void stale_constants(struct nv_scene *scene, bool broken)
{
    nv_copy(scene, scene->a, scene->b, WORD_B, TRANSFER(PIPELINED));
    uint32_t *qmd = nv_dispatch(scene, NV_COPY_CONSTANT, scene->b, scene->c);
    set(scene, qmd,
        broken ? NV_QMD_INVALIDATE_SHADER_DATA_CACHE : NV_QMD_INVALIDATE_SHADER_CONSTANT_CACHE,
        true);
}

static void stale_code(struct nv_scene *scene, bool broken)
{
    nv_copy(scene, scene->code.address, scene->code.address, WORD_B, TRANSFER(PIPELINED));
    PUSH(scene, COMPUTE, NVC5C0_INVALIDATE_SHADER_CACHES_NO_WFI,
         broken ? NO_WFI(CONSTANT) : NO_WFI(INSTRUCTION));
    finish(scene);
}

static void stale_scheduler(struct nv_scene *scene, bool broken)
{
    nv_run_correct(scene);
    if (!broken)
        PUSH(scene, COMPUTE, NVC5C0_INVALIDATE_SKED_CACHES, 0);
    finish(scene);
}

static void copies_overlap(struct nv_scene *scene, bool broken)
{
    nv_copy(scene, scene->a, scene->b, WORD_B, TRANSFER(PIPELINED));
    nv_copy(scene, scene->b, scene->c, WORD_B,
            broken ? TRANSFER(PIPELINED) : TRANSFER(NON_PIPELINED));
}

static void inline_write_after_read(struct nv_scene *scene, bool broken)
{
    finish(scene);
    if (!broken)
        PUSH(scene, COMPUTE, NVC56F_WFI, 0);

    PUSH(scene, COMPUTE, NVC5C0_LINE_LENGTH_IN, 1, 1, UPPER_LOWER(scene->a + 3));
    PUSH(scene, COMPUTE, NVC5C0_LAUNCH_DMA, NV_VALUE(NVC5C0_LAUNCH_DMA__DST_MEMORY_LAYOUT, PITCH),
         0);
}

static void release_needs_acquire(struct nv_scene *scene, bool broken)
{
    uint64_t flag = scene->data.address + PAGE_B;
    nv_dispatch(scene, NV_COPY_GLOBAL, scene->a, scene->b);
    PUSH(scene, COMPUTE, NVC5C0_SET_REPORT_SEMAPHORE_A, UPPER_LOWER(flag), 1, ONE_WORD);
    if (!broken)
        PUSH(scene, COMPUTE, NVC56F_SEMAPHOREA, UPPER_LOWER(flag), 1,
             NV_VALUE(NVC56F_SEMAPHORED__OPERATION, ACQUIRE));

    set(scene, nv_dispatch(scene, NV_COPY_GLOBAL, scene->b, scene->c),
        NV_QMD_INVALIDATE_SHADER_DATA_CACHE, true);
}

static void macro_reads_ahead(struct nv_scene *scene, bool broken)
{
    load_copying_macro(scene);
    nv_dispatch(scene, NV_COPY_GLOBAL, scene->a, scene->b);
    PUSH(scene, COMPUTE, broken ? NVC5C0_WAIT_FOR_IDLE : NVC56F_SET_REFERENCE, 0);
    PUSH_WITH(scene, ONE_INC, COMPUTE, NVC5C0_CALL_MME_MACRO, UPPER_LOWER(scene->b),
              UPPER_LOWER(scene->c));
}

/* Streams and state */

static void unmapped(struct nv_scene *scene, bool broken)
{
    nv_copy(scene, scene->a, scene->c, broken ? 2 * PAGE_B : WORD_B, TRANSFER(PIPELINED));
}

static void unknown_header(struct nv_scene *scene, bool broken)
{
    stream_emit(&scene->stream, WORDS(broken ? FIELD(NV_DMA__SEC_OP, 6) : 0), 1);
    finish(scene);
}

static void stream_ends_early(struct nv_scene *scene, bool broken)
{
    finish(scene);
    scene->stream.length -= broken;
}

static void unknown_method(struct nv_scene *scene, bool broken)
{
    PUSH(scene, COMPUTE, NVC5C0_NO_OPERATION + broken * WORD_B, 0);
    finish(scene);
}

static void method_of_later_class(struct nv_scene *scene, bool broken)
{
    nv_scene_begin(scene, broken ? "tu102" : "ad102");
    PUSH(scene, COMPUTE, NVC5C0_SET_MME_DATA_FIFO_CONFIG,
         NV_VALUE(NVC5C0_SET_MME_DATA_FIFO_CONFIG__FIFO_SIZE, SIZE_4KB));
    finish(scene);
}

static void unknown_value(struct nv_scene *scene, bool broken)
{
    nv_copy(scene, scene->a, scene->c, WORD_B,
            broken ? TRANSFER(PIPELINED) | TRANSFER(NON_PIPELINED) : TRANSFER(PIPELINED));
}

static void wrong_class(struct nv_scene *scene, bool broken)
{
    PUSH(scene, COMPUTE, NVC56F_SET_OBJECT, broken ? TURING_COMPUTE_A : AMPERE_COMPUTE_B);
    finish(scene);
}

static void no_object(struct nv_scene *scene, bool broken)
{
    if (broken)
        scene->stream.length = 0;
    finish(scene);
}

static void too_few_parameters(struct nv_scene *scene, bool broken)
{
    load_copying_macro(scene);
    PUSH_WITH(scene, ONE_INC, 3D, NVC5C0_CALL_MME_MACRO, UPPER_LOWER(scene->a));
    PUSH_WITH(scene, NON_INC_METHOD, 3D,
              broken ? NVC5C0_NO_OPERATION : NVC5C0_CALL_MME_MACRO + WORD_B, UPPER_LOWER(scene->c));
}

/* QMDs */

static void qmd_of_another_chip(struct nv_scene *scene, bool broken)
{
    scene->layout = broken ? nv_qmd_layout(2, 3) : scene->layout;
    finish(scene);
}

static void unknown_qmd_bits(struct nv_scene *scene, bool broken)
{
    finish(scene)[1] = broken;
}

static void too_much_shared_memory(struct nv_scene *scene, bool broken)
{
    set(scene, finish(scene), NV_QMD_SHARED_MEMORY_SIZE,
        32 * 1024 + broken * NV_SHARED_MEMORY_GRANULE_B);
}

static void misaligned_bank(struct nv_scene *scene, bool broken)
{
    nv_dispatch(scene, NV_COPY_CONSTANT, scene->a + broken * NV_CONSTANT_BUFFER_GRANULE_B,
                scene->c);
}

static void use_local_memory(struct nv_scene *scene, unsigned thread_B, unsigned tpcs)
{
    uint64_t tpc_B = NV_LOCAL_MEMORY_GRANULE_B * 32 * scene->chip->warps_per_sm * NV_SMS_PER_TPC;
    uint64_t address = nv_buffer(scene, tpc_B * tpcs).address;
    PUSH(scene, COMPUTE, NVC5C0_SET_SHADER_LOCAL_MEMORY_A, UPPER_LOWER(address));
    PUSH(scene, COMPUTE, NVC5C0_SET_SHADER_LOCAL_MEMORY_NON_THROTTLED_A, UPPER_LOWER(tpc_B));
    set(scene, finish(scene), NV_QMD_SHADER_LOCAL_MEMORY_LOW_SIZE, thread_B);
}

static void too_little_local_memory(struct nv_scene *scene, bool broken)
{
    use_local_memory(scene, NV_LOCAL_MEMORY_GRANULE_B << broken, scene->chip->tpc_count);
}

static void local_memory_for_too_few(struct nv_scene *scene, bool broken)
{
    use_local_memory(scene, NV_LOCAL_MEMORY_GRANULE_B, scene->chip->tpc_count - broken);
}

#define CASE(name, check, text)                      \
    {                                                \
#name, name, "model fault [" check "]", text \
    }

static const struct check_case cases[] = {
    CASE(read_after_write, "missing-barrier", "in dispatch 1: 1x1x1 workgroups"),
    CASE(stale_data, "stale-cache", "the data cache was not invalidated"),
    CASE(stale_constants, "stale-cache", "which copy 0 writes, and the constant cache"),
    CASE(stale_code, "stale-cache", "the instruction cache"),
    CASE(stale_scheduler, "stale-cache", "INVALIDATE_SKED_CACHES"),
    CASE(copies_overlap, "missing-barrier", "which copy 0 writes"),
    CASE(inline_write_after_read, "missing-barrier", "which dispatch 0 reads"),
    CASE(release_needs_acquire, "missing-barrier", "LDG"),
    CASE(macro_reads_ahead, "missing-barrier", "in instruction 7 of macro 0"),
    CASE(unmapped, "unmapped-address", "NVC5B5_LAUNCH_DMA"),
    CASE(unknown_header, "unknown-packet", "0xc0000000"),
    CASE(stream_ends_early, "malformed-packet", "ends inside the header"),
    CASE(unknown_method, "unknown-method", "in method 0x0104"),
    CASE(method_of_later_class, "unknown-method", "class c5c0"),
    CASE(unknown_value, "unknown-value", "DATA_TRANSFER_TYPE"),
    CASE(wrong_class, "unknown-value", "takes class c7c0"),
    CASE(no_object, "unset-state", "SET_OBJECT"),
    CASE(too_few_parameters, "macro", "needs a parameter"),
    CASE(qmd_of_another_chip, "unknown-value", "ga104 takes no QMD of version 2.3"),
    CASE(unknown_qmd_bits, "unknown-value", "bit 32 of the QMD"),
    CASE(too_much_shared_memory, "unknown-value", "SHARED_MEMORY_SIZE"),
    CASE(misaligned_bank, "misaligned", "multiple of 64"),
    CASE(too_little_local_memory, "local-memory", "32 bytes a thread"),
    CASE(local_memory_for_too_few, "unmapped-address", "in dispatch 0"),
};

static void run_case(const void *argument)
{
    const struct check_case *test = argument;
    struct nv_scene scene;
    unsetenv("SCORIA_MODEL");

    nv_scene_begin(&scene, "ga104");
    test->build(&scene, false);
    nv_run_correct(&scene);
    CHECK_EQUAL(*nv_word(&scene, scene.c), SEED);

    nv_scene_begin(&scene, "ga104");
    test->build(&scene, true);
    const char *report = nv_run(&scene);
    CHECK_CONTAINS(report, test->check);
    CHECK_CONTAINS(report, test->text);
    CHECK_EQUAL(nv_submit(&scene, (struct sync_points){0}), ENODEV);
}

TEST_LIST(add_cases)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(cases); i++)
        check_add(cases[i].name, run_case, &cases[i]);
}
