/* Scenes of plain objects, caches, dispatches and transfers between buffers. */
#include "tests/vulkan/adder.h"
#include "tests/vulkan/faults/scenes.h"
#include "tests/vulkan/resources.h"

#define MAX_CACHE_B 16384
#define MAX_ASSEMBLY_B 16384

/* Enough to make a list or a table grow. */
#define SEVERAL 5

static void make_descriptor_objects(struct gpu *gpu, struct buffer buffer)
{
    gpu_buffer_view(gpu, buffer.handle, VK_FORMAT_R32_UINT, 0, VK_WHOLE_SIZE);
    gpu_sampler(gpu, NULL);

    VkDescriptorUpdateTemplateEntry entry = {.descriptorCount = 1,
                                             .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
    VkDescriptorUpdateTemplateCreateInfo template_info =
        INFO(DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, .descriptorUpdateEntryCount = 1,
             .pDescriptorUpdateEntries = &entry, .descriptorSetLayout = gpu->set_layout);
    gpu_update_template(gpu, &template_info);
}

/* The pool has room for just these sets, so a failure must give back all that it took. */
static void allocate_several(struct gpu *gpu)
{
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SEVERAL * GPU_BINDINGS};
    VkDescriptorPoolCreateInfo pool_info = INFO(DESCRIPTOR_POOL_CREATE_INFO, .maxSets = SEVERAL,
                                                .poolSizeCount = 1, .pPoolSizes = &size);
    VkDescriptorSetLayout layouts[SEVERAL];
    for (unsigned i = 0; i < SEVERAL; i++)
        layouts[i] = gpu->set_layout;

    VkDescriptorSetAllocateInfo set_info =
        INFO(DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = SEVERAL, .pSetLayouts = layouts);
    VkDescriptorSet sets[SEVERAL];
    set_info.descriptorPool = gpu_descriptor_pool(gpu, &pool_info);
    CHECK_VK(vkAllocateDescriptorSets(gpu->device, &set_info, sets));

    VkCommandBufferAllocateInfo buffer_info =
        INFO(COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = gpu->command_pool,
             .commandBufferCount = SEVERAL);
    VkCommandBuffer buffers[SEVERAL];
    CHECK_VK(vkAllocateCommandBuffers(gpu->device, &buffer_info, buffers));
    CHECK_VK(vkResetCommandBuffer(buffers[0], 0));
}

static void annotate(struct gpu *gpu, VkBuffer buffer)
{
    const VkObjectType type = VK_OBJECT_TYPE_BUFFER;
    VkPrivateDataSlot slot = gpu_private_data_slot(gpu);

    uint64_t value;
    CHECK_VK(vkSetPrivateData(gpu->device, type, (uint64_t)buffer, slot, 11));
    vkGetPrivateData(gpu->device, type, (uint64_t)buffer, slot, &value);
    CHECK_EQUAL(value, 11);

    GPU_NAME(gpu, BUFFER, buffer, "a");
}

SCENE(plain_objects, )
{
    struct buffer buffer =
        gpu_buffer_in(gpu, sizeof(uint32_t),
                      VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT);
    make_descriptor_objects(gpu, buffer);
    allocate_several(gpu);
    annotate(gpu, buffer.handle);

    /* The second memory would get the addresses of the first. */
    for (unsigned i = 0; i < 2; i++) {
        VkMemoryAllocateInfo info = INFO(MEMORY_ALLOCATE_INFO, .allocationSize = 1);
        VkDeviceMemory memory;
        CHECK_VK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
        vkFreeMemory(gpu->device, memory, NULL);
    }
}

static void read_assembly(struct gpu *gpu, VkPipeline pipeline)
{
    static char text[MAX_ASSEMBLY_B];
    GPU_LOAD(gpu, vkGetPipelineExecutableInternalRepresentationsKHR);
    VkPipelineExecutableInfoKHR info = INFO(PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline);
    VkPipelineExecutableInternalRepresentationKHR assembly = INFO(
        PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR, .dataSize = sizeof(text), .pData = text);

    CHECK_VK(vkGetPipelineExecutableInternalRepresentationsKHR(gpu->device, &info, &(uint32_t){1},
                                                               &assembly));
    CHECK_CONTAINS(text, " ; ");
}

/* The pipeline comes from the compiler, then from the disk, and then from a cache's data. */
SCENE(caches, .uses_disk_cache = true)
{
    static uint8_t data[MAX_CACHE_B];
    const uint32_t factor = 3;
    struct pipeline_options options = {
        .flags = VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR,
        .specialisation = ONE_CONSTANT(ADDER_FACTOR_ID, factor),
    };
    read_assembly(gpu, gpu_pipeline(gpu, "shaders/add", &options));

    options.cache = gpu_pipeline_cache(gpu, NULL, 0);
    gpu_pipeline(gpu, "shaders/add", &options);

    size_t size_B = sizeof(data);
    VkPipelineCache merged = gpu_pipeline_cache(gpu, NULL, 0);
    CHECK_VK(vkMergePipelineCaches(gpu->device, merged, 1, &options.cache));
    CHECK_VK(vkGetPipelineCacheData(gpu->device, merged, &size_B, data));
    options.cache = gpu_pipeline_cache(gpu, data, size_B);

    struct adder adder = adder_create(gpu, &options);
    VkCommandBuffer commands;
    do {
        commands = gpu_begin(gpu);
        adder_record(&adder, commands, 7);
    } while (must_record_again(gpu, commands));

    if (run_commands(gpu, commands))
        CHECK_EQUAL(adder_sum(&adder), factor * 7);
}

/* It takes several chunks, segments and uploads. */
static void record_additions(const struct adder *adder, VkCommandBuffer commands, uint32_t count,
                             struct buffer sizes)
{
    GPU_LOAD(adder->gpu, vkCmdInsertDebugUtilsLabelEXT);
    const VkDebugUtilsLabelEXT label = INFO(DEBUG_UTILS_LABEL_EXT, .pLabelName = "additions");
    const VkDispatchIndirectCommand one = {1, 1, 1};

    vkCmdInsertDebugUtilsLabelEXT(commands, &label);
    vkCmdUpdateBuffer(commands, sizes.handle, 0, sizeof(one), &one);
    for (uint32_t i = 1; i < count; i++) {
        adder_record(adder, commands, 1);
        gpu_barrier(commands);
    }
    vkCmdDispatchIndirect(commands, sizes.handle, 0);
}

SCENE(dispatches, )
{
    const uint32_t count = 40;
    struct adder adder = adder_create(gpu, NULL);
    struct buffer sizes = gpu_buffer(gpu, sizeof(VkDispatchIndirectCommand));
    VkPipeline with_scratch = gpu_pipeline(gpu, "shaders/scratch", NULL);

    VkCommandBuffer secondary;
    do {
        secondary = gpu_begin_secondary(gpu);
        record_additions(&adder, secondary, count, sizes);
    } while (must_record_again(gpu, secondary));

    VkCommandBuffer commands;
    do {
        commands = gpu_begin(gpu);
        vkCmdExecuteCommands(commands, 1, &secondary);
        adder_record(&adder, commands, 0);
        gpu_barrier(commands);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, with_scratch);
        vkCmdDispatch(commands, 1, 1, 1);
    } while (must_record_again(gpu, commands));

    if (run_commands(gpu, commands))
        CHECK_EQUAL(adder.sums.words[2], 2 * count + 1);
}

/* They are large enough for a shader to do them. */
SCENE(buffer_transfers_and_timestamps, )
{
    const VkDeviceSize size_B = 8192;
    struct buffer from = gpu_device_buffer(gpu, size_B);
    struct buffer to = gpu_buffer(gpu, size_B);
    struct buffer copied = gpu_buffer(gpu, sizeof(uint32_t));
    VkQueryPool pool = gpu_query_pool(gpu, VK_QUERY_TYPE_TIMESTAMP, 1);
    VkEvent event = gpu_event(gpu);

    VkCommandBuffer commands;
    do {
        commands = gpu_begin(gpu);
        vkCmdFillBuffer(commands, from.handle, 0, size_B, 77);
        gpu_barrier(commands);
        vkCmdCopyBuffer(commands, from.handle, to.handle, 1, &(VkBufferCopy){.size = size_B});
        vkCmdSetEvent(commands, event, VK_PIPELINE_STAGE_TRANSFER_BIT);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, pool, 0);
        vkCmdCopyQueryPoolResults(commands, pool, 0, 1, copied.handle, 0, 0,
                                  VK_QUERY_RESULT_WAIT_BIT);
    } while (must_record_again(gpu, commands));

    if (!run_commands(gpu, commands))
        return;

    uint32_t time;
    CHECK_VK(vkGetQueryPoolResults(gpu->device, pool, 0, 1, sizeof(time), &time, 0, 0));
    CHECK_EQUAL(copied.words[0], time);
    CHECK_EQUAL(to.words[size_B / sizeof(uint32_t) - 1], 77);
    CHECK_EQUAL(vkGetEventStatus(gpu->device, event), VK_EVENT_SET);
}

/* The descriptor is pushed by a write and then by a template, each first in its buffer. */
SCENE(pushed_descriptors_and_labels, )
{
    GPU_LOAD(gpu, vkCmdPushDescriptorSetKHR);
    GPU_LOAD(gpu, vkCmdPushDescriptorSetWithTemplateKHR);
    GPU_LOAD(gpu, vkQueueBeginDebugUtilsLabelEXT);
    GPU_LOAD(gpu, vkQueueEndDebugUtilsLabelEXT);
    const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    const uint32_t addend = 5;

    VkDescriptorSetLayoutCreateInfo set_info =
        INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
             .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, .bindingCount = 1,
             .pBindings = &binding);
    VkDescriptorSetLayout set_layout = gpu_set_layout(gpu, &set_info);
    VkPipelineLayout layout = gpu_pipeline_layout(gpu, &set_layout, 1);
    VkPipeline pipeline =
        gpu_pipeline(gpu, "shaders/add", &(struct pipeline_options){.layout = layout});

    VkDescriptorUpdateTemplateEntry entry = {.descriptorCount = 1, .descriptorType = type};
    VkDescriptorUpdateTemplateCreateInfo template_info =
        INFO(DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, .descriptorUpdateEntryCount = 1,
             .pDescriptorUpdateEntries = &entry,
             .templateType = VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR,
             .pipelineBindPoint = point, .pipelineLayout = layout);
    VkDescriptorUpdateTemplate template = gpu_update_template(gpu, &template_info);

    struct buffer sums = gpu_buffer(gpu, sizeof(uint32_t[ADDER_WORDS]));
    VkDescriptorBufferInfo range = {sums.handle, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = INFO(WRITE_DESCRIPTOR_SET, .descriptorCount = 1,
                                      .descriptorType = type, .pBufferInfo = &range);
    VkDebugUtilsLabelEXT label = INFO(DEBUG_UTILS_LABEL_EXT, .pLabelName = "frame");

    vkQueueBeginDebugUtilsLabelEXT(gpu->queues[0], &label);
    for (unsigned by_template = 0; by_template < 2; by_template++) {
        VkCommandBuffer commands;
        do {
            commands = gpu_begin(gpu);
            if (by_template)
                vkCmdPushDescriptorSetWithTemplateKHR(commands, template, layout, 0, &range);
            else
                vkCmdPushDescriptorSetKHR(commands, point, layout, 0, 1, &write);

            gpu_begin_label(gpu, commands, "addition");
            vkCmdBindPipeline(commands, point, pipeline);
            vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(addend),
                               &addend);
            vkCmdDispatch(commands, 1, 1, 1);
            gpu_end_label(gpu, commands);
        } while (must_record_again(gpu, commands));
        CHECK_SUBMIT(gpu->queues[0], .commands = commands);
    }
    vkQueueEndDebugUtilsLabelEXT(gpu->queues[0]);

    if (run_commands(gpu, VK_NULL_HANDLE))
        CHECK_EQUAL(sums.words[0], 2 * addend);
}
