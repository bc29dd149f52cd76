/* The compiler's limits from both sides, and modules that would go far past them. Each is given to
 * the driver on a thread with a small stack, and the process must stay within its memory. */
#include "compiler/compiler.h"
#include "compiler/limits.h"
#include "tests/limits/shapes.h"
#include "tests/vulkan/canvas.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

/* ASan's frames are larger, and it keeps what is freed. */
#if defined(__SANITIZE_ADDRESS__)
#define STACK_B (1024 * 1024)
#define MEMORY_KIB (4L * 1024 * 1024)
#else
#define STACK_B (256 * 1024)
#define MEMORY_KIB (1024L * 1024)
#endif

#define WORDS_OF(size_B) ((size_B) / sizeof(uint32_t))
#define TOO_MANY_STEPS "more than 268435456 steps"

/* The pipelines that a module is tried in. Most are of a compute shader. */
enum pipelines {
    AMD = 1 << 0,
    NVIDIA = 1 << 1,
    AMD_VERTEX = 1 << 2,
    NVIDIA_VERTEX = 1 << 3,

    BOTH = AMD | NVIDIA,
    ALL = BOTH | AMD_VERTEX | NVIDIA_VERTEX,
};

struct trial {
    const char *name;
    shape *write;
    uint32_t size;
    const char *error; /* NULL if it must compile */
    enum pipelines pipelines;
};

#define TRIAL(its_name, ...)          \
    {                                 \
        .name = its_name, __VA_ARGS__ \
    }
#define FITS(shape, size, pipelines) TRIAL(#shape " fits", shape, size, NULL, pipelines)
#define REFUSED(shape, size, error, pipelines) \
    TRIAL(#shape " is refused", shape, size, error, pipelines)
#define LIMIT(shape, most, error, pipelines) \
    FITS(shape, most, pipelines), REFUSED(shape, (most) + 1, error, pipelines)

/* What the reader alone decides is tried on one vendor. */
static const struct trial trials[] = {
    LIMIT(padded_module, LIMIT_MODULE_WORDS, "more than 16777216 words", AMD),
    LIMIT(large_bound, LIMIT_ID_BOUND, "its bound of 4194305 ids", NVIDIA),
    LIMIT(large_value, LIMIT_VALUE_SCALARS, "is too large or not supported", AMD),
    FITS(many_types, 100000, NVIDIA),
    REFUSED(many_types, LIMIT_ID_BOUND - 100, TOO_MANY_STEPS, NVIDIA),

    LIMIT(nested_types, LIMIT_TYPE_DEPTH, "types are nested more than 256 deep", ALL),
    LIMIT(nested_calls, LIMIT_CALL_DEPTH, "calls are nested more than 128 deep", ALL),
    LIMIT(nested_ifs, (LIMIT_FLOW_DEPTH - 1) / 2, "nested more than 960 deep", ALL),
    LIMIT(nested_loops, (LIMIT_FLOW_DEPTH - 1) / 2, "nested more than 960 deep", ALL),
    LIMIT(everything_nested, (LIMIT_FLOW_DEPTH - LIMIT_CALL_DEPTH) / 2, "nested more than 960",
          ALL),
    REFUSED(recursive_calls, 3, "is called recursively", AMD),

    FITS(inlined_arithmetic, LIMIT_INSTRUCTIONS - 4096, BOTH),
    REFUSED(inlined_arithmetic, LIMIT_INSTRUCTIONS + 4096, "more than 1048576 instructions", AMD),
    REFUSED(inlined_divisions, 16, "more than 1048576 instructions", BOTH),
    REFUSED(doubling_calls, 100, "more than 1048576 instructions", NVIDIA),
    FITS(empty_doubling_calls, 17, AMD),
    REFUSED(empty_doubling_calls, 100, "more than 1048576 instructions", AMD),
    REFUSED(doubling_structs, 200, "more than 1048576 bytes", AMD),
    FITS(doubling_empty_structs, 200, AMD),
    REFUSED(table_of_empty_structs, 200000, TOO_MANY_STEPS, AMD),

    FITS(chain_of_products, 20000, BOTH),
    FITS(chain_of_squares, 200, BOTH),
    FITS(chain_of_masked_sums, 20000, BOTH),
    FITS(chain_of_copies, 200000, NVIDIA),
    FITS(ifs_in_a_row, 10000, BOTH),
    FITS(loops_in_a_row, 5000, BOTH),
    FITS(counted_loops, 14, NVIDIA),
    FITS(stores_in_a_row, 20000, BOTH),
    FITS(live_values, 20000, BOTH),
    REFUSED(live_values, 40000, "private memory", BOTH),
    FITS(live_values_across_ifs, 5000, BOTH),
    REFUSED(live_values_across_ifs, 60000, "private memory", BOTH),
    REFUSED(variables_across_breaks, 3000, "across too many branches", AMD),
    REFUSED(values_out_of_loops, 100000, TOO_MANY_STEPS, AMD),

    FITS(private_array, 16384, BOTH),
    REFUSED(private_array, WORDS_OF(LIMIT_PRIVATE_B), "private memory", BOTH),
    REFUSED(private_array, WORDS_OF(LIMIT_PRIVATE_B) + 1, "more than 1048576 bytes", AMD),
    FITS(initialised_array, 16384, BOTH),
    REFUSED(initialised_array, WORDS_OF(LIMIT_PRIVATE_B), "private memory", BOTH),
    REFUSED(initialised_array, UINT32_MAX, "more than 1048576 bytes", AMD),
    LIMIT(shared_array, WORDS_OF(COMPILER_AMD_MAX_SHARED_B), "bytes of workgroup memory", AMD),
    LIMIT(shared_array, WORDS_OF(COMPILER_NV_MAX_SHARED_B), "bytes of workgroup memory", NVIDIA),
    LIMIT(constant_tables, WORDS_OF(LIMIT_TABLES_B), "tables take more than", AMD),
    LIMIT(constant_tables, WORDS_OF(64 * 1024), "bytes of constant tables", NVIDIA),
};

struct job {
    const struct trial *trial;
    const char *model;
    bool is_vertex;

    struct gpu gpu;
    VkShaderModuleCreateInfo code;
    VkResult result;
};

static VkResult try_vertex_pipeline(struct gpu *gpu, const VkShaderModuleCreateInfo *code)
{
    VkPipelineShaderStageCreateInfo stage = INFO(
        PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_VERTEX_BIT, .pName = "main");
    CHECK_VK(vkCreateShaderModule(gpu->device, code, NULL, &stage.module));

    const VkDescriptorSetLayoutBinding buffer = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                 stage.stage, NULL};
    const VkDescriptorSetLayoutCreateInfo set =
        INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &buffer);

    struct drawing drawing;
    canvas_describe(gpu, gpu_set_layout(gpu, &set), &drawing);
    drawing.info.stageCount = 1;
    drawing.info.pStages = &stage;

    VkPipeline pipeline;
    VkResult result =
        vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &drawing.info, NULL, &pipeline);
    vkDestroyPipeline(gpu->device, pipeline, NULL);
    vkDestroyShaderModule(gpu->device, stage.module, NULL);
    return result;
}

static void *create_pipeline(void *context)
{
    struct job *job = context;
    VkPipeline pipeline;
    job->result = job->is_vertex ? try_vertex_pipeline(&job->gpu, &job->code)
                                 : gpu_try_pipeline(&job->gpu, &job->code, NULL, &pipeline);
    return NULL;
}

static void run_on_small_stack(void *(*work)(void *), void *context)
{
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstacksize(&attributes, STACK_B) == 0);
    CHECK(pthread_create(&thread, &attributes, work, context) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    pthread_attr_destroy(&attributes);
}

static VkShaderModuleCreateInfo write_module(const struct job *job)
{
    struct writer writer;
    writer_begin(&writer, job->is_vertex ? SpvExecutionModelVertex : SpvExecutionModelGLCompute);
    job->trial->write(&writer, job->trial->size);

    size_t word_count;
    uint32_t *words = writer_finish(&writer, &word_count);
    return (VkShaderModuleCreateInfo)INFO(
        SHADER_MODULE_CREATE_INFO, .codeSize = word_count * sizeof(uint32_t), .pCode = words);
}

static void run_trial(const void *argument)
{
    struct job job = *(const struct job *)argument;
    setenv("SCORIA_CACHE", "off", true);
    job.gpu.model = job.model;
    gpu_open(&job.gpu, false);
    job.code = write_module(&job);

    check_begin_capture();
    run_on_small_stack(create_pipeline, &job);
    const char *message = check_end_capture();

    if (!job.trial->error && job.result != VK_SUCCESS)
        FAIL("%s", message);
    if (job.trial->error) {
        CHECK(job.result < VK_SUCCESS);
        CHECK_CONTAINS(message, job.trial->error);
        CHECK(strchr(message, '\n') == message + strlen(message) - 1);
    }

    struct rusage usage;
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss < MEMORY_KIB);
    free((void *)job.code.pCode);
    gpu_close(&job.gpu);
}

TEST_LIST(add_trials)
{
    /* In the order of the bits of enum pipelines. */
    static const struct job kinds[] = {
        {.model = "navi21"},
        {.model = "ga104"},
        {.model = "navi21", .is_vertex = true},
        {.model = "ga104", .is_vertex = true},
    };
    static struct job jobs[ARRAY_LENGTH(trials)][ARRAY_LENGTH(kinds)];

    for (size_t i = 0; i < ARRAY_LENGTH(trials); i++) {
        for (uint64_t left = trials[i].pipelines; left;) {
            unsigned kind = take_lowest_bit(&left);
            struct job *job = &jobs[i][kind];
            *job = kinds[kind];
            job->trial = &trials[i];

            char name[128];
            snprintf(name, sizeof(name), "%s at %u on %s%s", trials[i].name, trials[i].size,
                     job->model, job->is_vertex ? ", drawn" : "");
            check_add(name, run_trial, job);
        }
    }
}
