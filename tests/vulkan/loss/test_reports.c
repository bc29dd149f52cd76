/* The report of a lost device leads to the application's mistake. SHOW_REPORTS prints each. */
#include "tests/vulkan/canvas.h"
#include "tests/vulkan/extensions.h"

#include <stdio.h>
#include <stdlib.h>

#define WORDS 64
#define BUFFER_B (WORDS * sizeof(uint32_t))

/* From a buffer: beyond its page, and nearer to it than to the next. */
#define WILD_OFFSET_B 0x10000

struct arguments {
    VkDeviceAddress from;
    VkDeviceAddress to;
    uint32_t stride;
};

/* With VK_EXT_device_fault, and little patience for a shader's loop. */
static void reopen_for_loss(struct gpu *gpu, const char *breadcrumbs)
{
    gpu_close(gpu);
    setenv("SCORIA_MODEL_LIMIT", "1000000", true);
    setenv("SCORIA_BREADCRUMBS", breadcrumbs, true);
    *gpu = open_with_extensions(gpu->model);
}

static struct buffer named_buffer(struct gpu *gpu, const char *name)
{
    struct buffer buffer = gpu_buffer(gpu, BUFFER_B);
    GPU_NAME(gpu, BUFFER, buffer.handle, name);
    return buffer;
}

static VkCommandBuffer begin_with(struct gpu *gpu, VkCommandBuffer commands, const char *shader)
{
    VkPipeline pipeline = gpu_pipeline(gpu, shader, NULL);

    GPU_NAME(gpu, PIPELINE, pipeline, strchr(shader, '/') + 1);
    GPU_NAME(gpu, COMMAND_BUFFER, commands, "frame");
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    return commands;
}

static void dispatch(struct gpu *gpu, VkCommandBuffer commands, const char *label,
                     struct arguments arguments)
{
    gpu_begin_label(gpu, commands, label);
    vkCmdPushConstants(commands, gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(arguments),
                       &arguments);
    vkCmdDispatch(commands, 1, 1, 1);
    gpu_end_label(gpu, commands);
}

static const char *lose_device(struct gpu *gpu, VkCommandBuffer commands)
{
    gpu_end(commands);
    check_begin_capture();
    VkResult result = gpu_submit(gpu, commands);
    const char *report = check_end_capture();

    if (getenv("SHOW_REPORTS"))
        fputs(report, stderr);
    CHECK_EQUAL(result, VK_ERROR_DEVICE_LOST);
    return report;
}

/* Three dispatches, of which the second goes astray. */
static const char *store_out_of_bounds(struct gpu *gpu, const char *shader, const char *label)
{
    struct buffer input = named_buffer(gpu, "input");
    struct buffer copy = named_buffer(gpu, "copy");
    struct buffer output = named_buffer(gpu, "output");
    VkCommandBuffer commands = begin_with(gpu, gpu_begin(gpu), shader);

    gpu_begin_label(gpu, commands, "physics");
    dispatch(gpu, commands, "prepare", (struct arguments){input.address, copy.address, 1});
    gpu_barrier(commands);
    dispatch(gpu, commands, label,
             (struct arguments){input.address, output.address + WILD_OFFSET_B, 1});
    dispatch(gpu, commands, "again", (struct arguments){input.address, copy.address, 1});
    gpu_end_label(gpu, commands);
    return lose_device(gpu, commands);
}

WINSYS_TEST(an_address_out_of_bounds)
{
    reopen_for_loss(gpu, "");

    const char *report = store_out_of_bounds(gpu, "loss/scatter", "spread");

    CHECK_CONTAINS(report, "[unmapped-address]");
    CHECK_CONTAINS(report,
                   "running: command buffer \"frame\"\n"
                   "    dispatch 1, pipeline \"scatter\", label \"spread\" in \"physics\"\n");
    CHECK_CONTAINS(report, ", line 18 of \"");
    CHECK_CONTAINS(report, "scatter.comp\"\n");
    CHECK_CONTAINS(report, "bytes past the end of buffer \"output\", which has 256 bytes");
    CHECK(!strstr(report, "again"));
}

WINSYS_TEST(a_missing_barrier)
{
    reopen_for_loss(gpu, "");

    struct buffer input = named_buffer(gpu, "input");
    struct buffer middle = named_buffer(gpu, "middle");
    struct buffer output = named_buffer(gpu, "output");
    VkCommandBuffer commands = begin_with(gpu, gpu_begin(gpu), "loss/scatter");

    dispatch(gpu, commands, "produce", (struct arguments){input.address, middle.address, 1});
    dispatch(gpu, commands, "consume", (struct arguments){middle.address, output.address, 1});
    const char *report = lose_device(gpu, commands);

    CHECK_CONTAINS(report, "which dispatch 0 writes, and nothing has waited for that");
    CHECK_CONTAINS(report, "dispatch 1, pipeline \"scatter\", label \"consume\"\n");
    CHECK_CONTAINS(report, ", line 17 of \"");
    CHECK_CONTAINS(report, "at byte 0 of buffer \"middle\"");
}

WINSYS_TEST(an_endless_loop)
{
    reopen_for_loss(gpu, "");

    struct buffer list = named_buffer(gpu, "list");
    VkCommandBuffer commands = begin_with(gpu, gpu_begin(gpu), "loss/search");

    dispatch(gpu, commands, "find the tail", (struct arguments){list.address, list.address, 0});
    const char *report = lose_device(gpu, commands);

    CHECK_CONTAINS(report, "[hang]");
    CHECK_CONTAINS(report, "dispatch 0, pipeline \"search\", label \"find the tail\"\n");
    CHECK_CONTAINS(report, ", line 12 of \"");
}

WINSYS_TEST(a_fragment_shaders_fault)
{
    reopen_for_loss(gpu, "");

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    struct drawing drawing;

    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);
    canvas_draw_box(commands, &drawing, WHOLE_BOX(RED));

    drawing.shaders[1] = "loss/stray.frag";
    canvas_bind(gpu, commands, &drawing);
    canvas_draw_box(commands, &drawing, WHOLE_BOX(RED));
    vkCmdEndRendering(commands);
    const char *report = lose_device(gpu, commands);

    CHECK_CONTAINS(report, "    draw 1, pipeline 0x");
    CHECK_CONTAINS(report, "fragment shader + 0x");
    CHECK_CONTAINS(report, ", line 10 of \"");
}

WINSYS_TEST(a_secondary_buffer_under_a_queues_label)
{
    reopen_for_loss(gpu, "");

    GPU_LOAD(gpu, vkQueueBeginDebugUtilsLabelEXT);
    GPU_LOAD(gpu, vkQueueEndDebugUtilsLabelEXT);
    VkDebugUtilsLabelEXT labels[] = {INFO(DEBUG_UTILS_LABEL_EXT, .pLabelName = "level 2"),
                                     INFO(DEBUG_UTILS_LABEL_EXT, .pLabelName = "over")};
    vkQueueBeginDebugUtilsLabelEXT(gpu->queues[0], &labels[0]);
    vkQueueBeginDebugUtilsLabelEXT(gpu->queues[0], &labels[1]);
    vkQueueEndDebugUtilsLabelEXT(gpu->queues[0]);

    VkCommandBuffer secondary = begin_with(gpu, gpu_begin_secondary(gpu), "loss/scatter");
    dispatch(gpu, secondary, "inner", (struct arguments){0});
    gpu_end(secondary);

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdExecuteCommands(commands, 1, &secondary);
    CHECK_CONTAINS(lose_device(gpu, commands),
                   ", queue label \"level 2\"\n"
                   "    secondary command buffer 0, \"frame\"\n"
                   "      dispatch 0, pipeline \"scatter\", label \"inner\"\n");
}

WINSYS_TEST(a_label_stays_on_its_line)
{
    reopen_for_loss(gpu, "");

    const char *report = store_out_of_bounds(gpu, "loss/scatter", "say \"\\\"\n\033[0m%s 溶岩");
    CHECK_CONTAINS(report, "label \"say \\\"\\\\\\\"\\n\\x1b[0m%s 溶岩\" in");
}

WINSYS_TEST(lines_change_no_code)
{
    reopen_for_loss(gpu, "");

    char offset[sizeof("compute shader + 0x0000")] = "";
    const char *place = strstr(store_out_of_bounds(gpu, "loss/scatter", ""), "compute shader");
    CHECK(place);
    memcpy(offset, place, MIN(strcspn(place, ","), sizeof(offset) - 1));

    reopen_for_loss(gpu, "");
    const char *report = store_out_of_bounds(gpu, "loss/no_lines", "");
    CHECK_CONTAINS(report, offset);
    CHECK_CONTAINS(report, "; SPIR-V with line information");
}

WINSYS_TEST(the_extension_gives_the_same_report)
{
    reopen_for_loss(gpu, "");

    GPU_LOAD(gpu, vkGetDeviceFaultInfoEXT);
    VkDeviceFaultCountsEXT counts = INFO(DEVICE_FAULT_COUNTS_EXT, .pNext = NULL);
    VkDeviceFaultAddressInfoEXT addresses[2];
    VkDeviceFaultVendorInfoEXT lines[4];
    VkDeviceFaultInfoEXT info =
        INFO(DEVICE_FAULT_INFO_EXT, .pAddressInfos = addresses, .pVendorInfos = lines);

    /* The label is too long for its line, which must not end inside a character. */
    char label[400] = "";
    for (size_t i = 0; i + sizeof("岩") < sizeof(label); i += strlen("岩"))
        memcpy(&label[i], "岩", sizeof("岩"));
    const char *report = store_out_of_bounds(gpu, "loss/scatter", label);

    CHECK_VK(vkGetDeviceFaultInfoEXT(gpu->device, &counts, NULL));
    CHECK(counts.addressInfoCount == 2 && counts.vendorInfoCount == 4);
    CHECK_VK(vkGetDeviceFaultInfoEXT(gpu->device, &counts, &info));
    CHECK_CONTAINS(info.description, "[unmapped-address]");
    CHECK_EQUAL(addresses[0].addressType, VK_DEVICE_FAULT_ADDRESS_TYPE_WRITE_INVALID_EXT);
    for (unsigned i = 0; i < ARRAY_LENGTH(lines); i++)
        CHECK_CONTAINS(report, lines[i].description);
    CHECK_CONTAINS(strchr(lines[1].description, '\0') - strlen("岩"), "岩");

    counts.vendorInfoCount = 1;
    CHECK_EQUAL(vkGetDeviceFaultInfoEXT(gpu->device, &counts, &info), VK_INCOMPLETE);
}

WINSYS_TEST(as_on_silicon)
{
    reopen_for_loss(gpu, "on");

    const char *report = store_out_of_bounds(gpu, "loss/scatter", "spread");

    CHECK(!strstr(report, "prepare"));
    CHECK_CONTAINS(report, "dispatch 1, pipeline \"scatter\", label \"spread\"");
    CHECK_CONTAINS(report, "dispatch 2, pipeline \"scatter\", label \"again\"");
}

WINSYS_TEST(without_breadcrumbs)
{
    reopen_for_loss(gpu, "off");

    const char *report = store_out_of_bounds(gpu, "loss/scatter", "spread");

    CHECK_CONTAINS(report, "with SCORIA_BREADCRUMBS=on");
    CHECK_CONTAINS(report, "buffer \"output\"");
}
