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

#define NAME(gpu, TYPE, handle, text) set_name(gpu, VK_OBJECT_TYPE_##TYPE, (uint64_t)(handle), text)

static void set_name(struct gpu *gpu, VkObjectType type, uint64_t handle, const char *text)
{
    GPU_LOAD(gpu, vkSetDebugUtilsObjectNameEXT);
    VkDebugUtilsObjectNameInfoEXT info = INFO(DEBUG_UTILS_OBJECT_NAME_INFO_EXT, .objectType = type,
                                              .objectHandle = handle, .pObjectName = text);
    CHECK_VK(vkSetDebugUtilsObjectNameEXT(gpu->device, &info));
}

static void begin_label(struct gpu *gpu, VkCommandBuffer commands, const char *text)
{
    GPU_LOAD(gpu, vkCmdBeginDebugUtilsLabelEXT);
    VkDebugUtilsLabelEXT label = INFO(DEBUG_UTILS_LABEL_EXT, .pLabelName = text);
    vkCmdBeginDebugUtilsLabelEXT(commands, &label);
}

static void end_label(struct gpu *gpu, VkCommandBuffer commands)
{
    GPU_LOAD(gpu, vkCmdEndDebugUtilsLabelEXT);
    vkCmdEndDebugUtilsLabelEXT(commands);
}

static struct buffer named_buffer(struct gpu *gpu, const char *name)
{
    struct buffer buffer = gpu_buffer(gpu, BUFFER_B);
    NAME(gpu, BUFFER, buffer.handle, name);
    return buffer;
}

static VkCommandBuffer begin_with(struct gpu *gpu, VkCommandBuffer commands, const char *shader)
{
    VkPipeline pipeline = gpu_pipeline(gpu, shader, NULL);

    NAME(gpu, PIPELINE, pipeline, strchr(shader, '/') + 1);
    NAME(gpu, COMMAND_BUFFER, commands, "frame");
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    return commands;
}

static void dispatch(struct gpu *gpu, VkCommandBuffer commands, const char *label,
                     struct arguments arguments)
{
    begin_label(gpu, commands, label);
    vkCmdPushConstants(commands, gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(arguments),
                       &arguments);
    vkCmdDispatch(commands, 1, 1, 1);
    end_label(gpu, commands);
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

    begin_label(gpu, commands, "physics");
    dispatch(gpu, commands, "prepare", (struct arguments){input.address, copy.address, 1});
    gpu_barrier(commands);
    dispatch(gpu, commands, label,
             (struct arguments){input.address, output.address + WILD_OFFSET_B, 1});
    dispatch(gpu, commands, "again", (struct arguments){input.address, copy.address, 1});
    end_label(gpu, commands);
    return lose_device(gpu, commands);
}

static void an_address_out_of_bounds(struct gpu *gpu)
{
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

static void a_missing_barrier(struct gpu *gpu)
{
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

static void an_endless_loop(struct gpu *gpu)
{
    struct buffer list = named_buffer(gpu, "list");
    VkCommandBuffer commands = begin_with(gpu, gpu_begin(gpu), "loss/search");

    dispatch(gpu, commands, "find the tail", (struct arguments){list.address, list.address, 0});
    const char *report = lose_device(gpu, commands);

    CHECK_CONTAINS(report, "[hang]");
    CHECK_CONTAINS(report, "dispatch 0, pipeline \"search\", label \"find the tail\"\n");
    CHECK_CONTAINS(report, ", line 12 of \"");
}

static void a_fragment_shaders_fault(struct gpu *gpu)
{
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

static void a_secondary_buffer_under_a_queues_label(struct gpu *gpu)
{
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

static void a_label_stays_on_its_line(struct gpu *gpu)
{
    const char *report = store_out_of_bounds(gpu, "loss/scatter", "say \"\\\"\n\033[0m%s 溶岩");
    CHECK_CONTAINS(report, "label \"say \\\"\\\\\\\"\\n\\x1b[0m%s 溶岩\" in");
}

static void lines_change_no_code(struct gpu *gpu)
{
    char offset[sizeof("compute shader + 0x0000")] = "";
    const char *place = strstr(store_out_of_bounds(gpu, "loss/scatter", ""), "compute shader");
    CHECK(place);
    memcpy(offset, place, MIN(strcspn(place, ","), sizeof(offset) - 1));

    gpu_close(gpu);
    *gpu = open_with_extensions(gpu->model);
    const char *report = store_out_of_bounds(gpu, "loss/no_lines", "");
    CHECK_CONTAINS(report, offset);
    CHECK_CONTAINS(report, "; SPIR-V with line information");
}

static void the_extension_gives_the_same_report(struct gpu *gpu)
{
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

static void as_on_silicon(struct gpu *gpu)
{
    const char *report = store_out_of_bounds(gpu, "loss/scatter", "spread");

    CHECK(!strstr(report, "prepare"));
    CHECK_CONTAINS(report, "dispatch 1, pipeline \"scatter\", label \"spread\"");
    CHECK_CONTAINS(report, "dispatch 2, pipeline \"scatter\", label \"again\"");
}

static void without_breadcrumbs(struct gpu *gpu)
{
    const char *report = store_out_of_bounds(gpu, "loss/scatter", "spread");

    CHECK_CONTAINS(report, "with SCORIA_BREADCRUMBS=on");
    CHECK_CONTAINS(report, "buffer \"output\"");
}

struct report_test {
    const char *name;
    void (*run)(struct gpu *gpu);
    const char *model;
    const char *breadcrumbs;
};

static void run_report_test(const void *argument)
{
    const struct report_test *test = argument;

    setenv("SCORIA_MODEL_LIMIT", "1000000", true);
    setenv("SCORIA_BREADCRUMBS", test->breadcrumbs, true);
    struct gpu gpu = open_with_extensions(test->model);
    test->run(&gpu);
    gpu_close(&gpu);
}

#define ON_MODEL(name, model, breadcrumbs)           \
    {                                                \
#name " on " model, name, model, breadcrumbs \
    }
#define ON_EACH_KERNEL(name, breadcrumbs)                                        \
    ON_MODEL(name, "navi21", breadcrumbs), ON_MODEL(name, "ga104", breadcrumbs), \
        ON_MODEL(name, "gh100", breadcrumbs)

TEST_LIST(add_report_tests)
{
    static const struct report_test tests[] = {
        ON_EACH_KERNEL(an_address_out_of_bounds, ""),
        ON_EACH_KERNEL(a_missing_barrier, ""),
        ON_EACH_KERNEL(an_endless_loop, ""),
        ON_EACH_KERNEL(a_fragment_shaders_fault, ""),
        ON_EACH_KERNEL(a_secondary_buffer_under_a_queues_label, ""),
        ON_EACH_KERNEL(lines_change_no_code, ""),
        ON_EACH_KERNEL(as_on_silicon, "on"),
        ON_MODEL(a_label_stays_on_its_line, "navi21", ""),
        ON_MODEL(the_extension_gives_the_same_report, "navi21", ""),
        ON_MODEL(without_breadcrumbs, "navi21", "off"),
    };

    for (unsigned i = 0; i < ARRAY_LENGTH(tests); i++)
        check_add(tests[i].name, run_report_test, &tests[i]);
}
