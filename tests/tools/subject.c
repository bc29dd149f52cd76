/* Programs for the tests of the layers and the tool to watch. Each also checks its own result. */
#include "tests/vulkan/adder.h"
#include "tests/vulkan/canvas.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* As in test_trace.py. */
#define ODD_LABEL "say \"hi\"\\\r\n\t\xe6\xba\xb6\xe5\xb2\xa9 \xd9\x84\xd8\xa7\xd9\x81\xd8\xa7"

#define NOWHERE ((const void *)sizeof(void *))

#define LOAD_LABEL_CALLS(gpu)                    \
    GPU_LOAD(gpu, vkCmdBeginDebugUtilsLabelEXT); \
    GPU_LOAD(gpu, vkCmdEndDebugUtilsLabelEXT)

#define LABEL(text) &(VkDebugUtilsLabelEXT)INFO(DEBUG_UTILS_LABEL_EXT, .pLabelName = (text))

static struct adder adder_with_factor(struct gpu *gpu, uint32_t factor)
{
    const VkSpecializationMapEntry entry = {ADDER_FACTOR_ID, 0, sizeof(factor)};
    const VkSpecializationInfo constants = {1, &entry, sizeof(factor), &factor};
    return adder_create(gpu, &(struct pipeline_options){.specialisation = &constants});
}

static void name_pipeline(struct gpu *gpu, VkPipeline pipeline, const char *name)
{
    GPU_LOAD(gpu, vkSetDebugUtilsObjectNameEXT);
    VkDebugUtilsObjectNameInfoEXT info =
        INFO(DEBUG_UTILS_OBJECT_NAME_INFO_EXT, .objectType = VK_OBJECT_TYPE_PIPELINE,
             .objectHandle = (uint64_t)pipeline, .pObjectName = name);
    CHECK_VK(vkSetDebugUtilsObjectNameEXT(gpu->device, &info));
}

/* Three pipelines, of which two are the same. One command buffer runs twice. */
GPU_TEST(computes)
{
    LOAD_LABEL_CALLS(gpu);
    struct adder twice = adder_with_factor(gpu, 2);
    struct adder thrice = adder_with_factor(gpu, 3);
    adder_with_factor(gpu, 2);
    name_pipeline(gpu, twice.pipeline, "twice");

    VkCommandBuffer secondary = gpu_begin_secondary(gpu);
    adder_record(&thrice, secondary, 1);
    gpu_end(secondary);

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdBeginDebugUtilsLabelEXT(commands, LABEL("outer"));
    vkCmdBeginDebugUtilsLabelEXT(commands, LABEL(ODD_LABEL));
    adder_record(&twice, commands, 1);
    vkCmdEndDebugUtilsLabelEXT(commands);
    vkCmdExecuteCommands(commands, 1, &secondary);
    vkCmdEndDebugUtilsLabelEXT(commands);
    gpu_end(commands);

    CHECK_VK(gpu_submit(gpu, commands));
    CHECK_VK(gpu_submit(gpu, commands));
    CHECK_EQUAL(adder_sum(&twice), 4);
    CHECK_EQUAL(adder_sum(&thrice), 6);
}

/* Where Vulkan says that a pointer is ignored, it leads nowhere. */
GPU_TEST(draws)
{
    LOAD_LABEL_CALLS(gpu);
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.info.pTessellationState = NOWHERE;
    drawing.info.pDepthStencilState = NOWHERE;

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    vkCmdBeginDebugUtilsLabelEXT(commands, LABEL("frame"));
    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);

    vkCmdBeginDebugUtilsLabelEXT(commands, LABEL("box"));
    canvas_draw_box(commands, &drawing, WHOLE_BOX(RED));
    vkCmdEndDebugUtilsLabelEXT(commands);

    vkCmdEndRendering(commands);
    vkCmdEndDebugUtilsLabelEXT(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "rrrrrrrr rrrrrrrr");
}

GPU_TEST(discards_its_primitives)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.shaders[1] = NULL;
    drawing.rasterization.rasterizerDiscardEnable = VK_TRUE;
    drawing.rendering.pColorAttachmentFormats = NOWHERE;
    drawing.info.pViewportState = NOWHERE;
    drawing.info.pMultisampleState = NOWHERE;
    drawing.info.pColorBlendState = NOWHERE;
    canvas_pipeline(gpu, &drawing);
}

/* Scoria lacks these extensions and skips their structures, but the layers run on any driver. */
GPU_TEST(chains_ignored_state)
{
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT,
                                     VK_DYNAMIC_STATE_DISCARD_RECTANGLE_EXT};
    const VkPipelineDiscardRectangleStateCreateInfoEXT rectangles =
        INFO(PIPELINE_DISCARD_RECTANGLE_STATE_CREATE_INFO_EXT, .discardRectangleCount = 1,
             .pDiscardRectangles = NOWHERE);
    const VkPipelineSampleLocationsStateCreateInfoEXT locations =
        INFO(PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT, .sampleLocationsInfo.pNext = NOWHERE);

    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.dynamic.dynamicStateCount = ARRAY_LENGTH(states);
    drawing.dynamic.pDynamicStates = states;
    drawing.viewports.pViewports = NOWHERE;
    drawing.rendering.pNext = &rectangles;
    drawing.multisampling.pNext = &locations;
    canvas_pipeline(gpu, &drawing);
}

GPU_TEST(changes_its_folder)
{
    CHECK_EQUAL(chdir("elsewhere"), 0);
    adder_with_factor(gpu, 2);
}

/* The model's memory is a file too, so the limit lasts only for a compile. */
GPU_TEST(may_write_no_file)
{
    struct rlimit limit;
    adder_with_factor(gpu, 2);
    CHECK_EQUAL(getrlimit(RLIMIT_FSIZE, &limit), 0);
    CHECK_EQUAL(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, limit.rlim_max}), 0);
    gpu_pipeline(gpu, "shaders/add", NULL);
    CHECK_EQUAL(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

/* As when a program cuts a name to a length in bytes. */
GPU_TEST(cuts_a_name_short)
{
    struct adder adder = adder_with_factor(gpu, 2);
    name_pipeline(gpu, adder.pipeline, "caf\xc3");
    CHECK_VK(gpu_submit(gpu, adder_commands(&adder, 1)));
}

/* The child makes a device of its own, and two pipelines to the parent's one. */
GPU_TEST(forks)
{
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        struct gpu own = {.model = gpu->model};
        gpu_open(&own, false);
        adder_with_factor(&own, 2);
        adder_with_factor(&own, 3);
        _exit(0);
    }

    int status;
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    CHECK_EQUAL(status, 0);
    adder_with_factor(gpu, 2);
}

GPU_TEST(is_killed)
{
    struct adder adder = adder_with_factor(gpu, 2);
    CHECK_VK(gpu_submit(gpu, adder_commands(&adder, 1)));
    raise(SIGKILL);
}
