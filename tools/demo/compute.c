#include "tools/demo/compute.h"

#include "util/macros.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_QUEUE_FAMILIES 8

struct objects {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    uint32_t queue_family;
    VkDevice device;

    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;

    VkPipelineLayout pipeline_layout;
    VkPipeline pipeline;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
};

static _Noreturn void give_up(const char *reason)
{
    fprintf(stderr, "demo: %s\n", reason);
    exit(EXIT_FAILURE);
}

static void require(VkResult result, const char *call)
{
    if (result < VK_SUCCESS) {
        fprintf(stderr, "demo: %s failed with VkResult %d\n", call, result);
        exit(EXIT_FAILURE);
    }
}

#define CALL(function, ...) require(function(__VA_ARGS__), #function)

static void find_device(struct objects *vk, struct compute_names *names)
{
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = VK_API_VERSION_1_2,
    };
    const VkInstanceCreateInfo instance_info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
    };
    CALL(vkCreateInstance, &instance_info, NULL, &vk->instance);

    uint32_t count = 1;
    CALL(vkEnumeratePhysicalDevices, vk->instance, &count, &vk->physical_device);
    if (count == 0)
        give_up("there is no Vulkan device");

    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
    };
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = &driver,
    };
    vkGetPhysicalDeviceProperties2(vk->physical_device, &properties);
    memcpy(names->device, properties.properties.deviceName, sizeof(names->device));
    memcpy(names->driver, driver.driverName, sizeof(names->driver));
}

static uint32_t find_compute_family(VkPhysicalDevice physical_device)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = ARRAY_LENGTH(families);

    vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return i;
    }

    give_up("the device has no compute queue");
}

static void create_device(struct objects *vk)
{
    vk->queue_family = find_compute_family(vk->physical_device);

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = vk->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    const VkDeviceCreateInfo device_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info,
    };
    CALL(vkCreateDevice, vk->physical_device, &device_info, NULL, &vk->device);
}

static uint32_t find_host_memory(VkPhysicalDevice physical_device, uint32_t allowed_types)
{
    const VkMemoryPropertyFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;

    vkGetPhysicalDeviceMemoryProperties(physical_device, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
        if ((allowed_types >> i) & 1 && (memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    }

    give_up("the device has no memory that the host can read");
}

static void create_buffer(struct objects *vk, size_t size_B)
{
    const VkBufferCreateInfo buffer_info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size_B,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
    };
    CALL(vkCreateBuffer, vk->device, &buffer_info, NULL, &vk->buffer);

    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(vk->device, vk->buffer, &requirements);

    const VkMemoryAllocateInfo memory_info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = requirements.size,
        .memoryTypeIndex = find_host_memory(vk->physical_device, requirements.memoryTypeBits),
    };
    CALL(vkAllocateMemory, vk->device, &memory_info, NULL, &vk->memory);
    CALL(vkBindBufferMemory, vk->device, vk->buffer, vk->memory, 0);
}

static void create_descriptor_set(struct objects *vk)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    };
    CALL(vkCreateDescriptorSetLayout, vk->device, &layout_info, NULL, &vk->set_layout);

    const VkDescriptorPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){type, 1},
    };
    CALL(vkCreateDescriptorPool, vk->device, &pool_info, NULL, &vk->descriptor_pool);

    const VkDescriptorSetAllocateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = vk->descriptor_pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &vk->set_layout,
    };
    CALL(vkAllocateDescriptorSets, vk->device, &set_info, &vk->set);

    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = vk->set,
        .descriptorCount = 1,
        .descriptorType = type,
        .pBufferInfo = &(VkDescriptorBufferInfo){vk->buffer, 0, VK_WHOLE_SIZE},
    };
    vkUpdateDescriptorSets(vk->device, 1, &write, 0, NULL);
}

static void create_pipeline(struct objects *vk, const struct compute_job *job)
{
    const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, job->push_constants_size_B};
    const VkPipelineLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &vk->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &range,
    };
    CALL(vkCreatePipelineLayout, vk->device, &layout_info, NULL, &vk->pipeline_layout);

    const VkShaderModuleCreateInfo module_info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = job->spirv_size_B,
        .pCode = job->spirv,
    };
    VkShaderModule module;
    CALL(vkCreateShaderModule, vk->device, &module_info, NULL, &module);

    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .stage.module = module,
        .stage.pName = "main",
        .layout = vk->pipeline_layout,
    };
    CALL(vkCreateComputePipelines, vk->device, VK_NULL_HANDLE, 1, &info, NULL, &vk->pipeline);
    vkDestroyShaderModule(vk->device, module, NULL);
}

static void begin_commands(struct objects *vk)
{
    const VkCommandPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = vk->queue_family,
    };
    CALL(vkCreateCommandPool, vk->device, &pool_info, NULL, &vk->command_pool);

    const VkCommandBufferAllocateInfo allocate_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = vk->command_pool,
        .commandBufferCount = 1,
    };
    CALL(vkAllocateCommandBuffers, vk->device, &allocate_info, &vk->commands);

    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CALL(vkBeginCommandBuffer, vk->commands, &begin);
}

static void record_dispatch(const struct objects *vk, const struct compute_job *job)
{
    const VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;

    vkCmdBindPipeline(vk->commands, compute, vk->pipeline);
    vkCmdBindDescriptorSets(vk->commands, compute, vk->pipeline_layout, 0, 1, &vk->set, 0, NULL);
    vkCmdPushConstants(vk->commands, vk->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                       job->push_constants_size_B, job->push_constants);
    vkCmdDispatch(vk->commands, job->group_counts[0], job->group_counts[1], 1);

    const VkMemoryBarrier to_host = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(vk->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
    CALL(vkEndCommandBuffer, vk->commands);
}

static void submit_and_read(const struct objects *vk, const struct compute_job *job)
{
    const VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &vk->commands,
    };
    VkQueue queue;

    vkGetDeviceQueue(vk->device, vk->queue_family, 0, &queue);
    CALL(vkQueueSubmit, queue, 1, &submit, VK_NULL_HANDLE);
    CALL(vkQueueWaitIdle, queue);

    void *mapped;
    CALL(vkMapMemory, vk->device, vk->memory, 0, VK_WHOLE_SIZE, 0, &mapped);
    memcpy(job->output, mapped, job->output_size_B);
}

static void destroy_objects(const struct objects *vk)
{
    vkDestroyCommandPool(vk->device, vk->command_pool, NULL);
    vkDestroyPipeline(vk->device, vk->pipeline, NULL);
    vkDestroyPipelineLayout(vk->device, vk->pipeline_layout, NULL);
    vkDestroyDescriptorPool(vk->device, vk->descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(vk->device, vk->set_layout, NULL);
    vkDestroyBuffer(vk->device, vk->buffer, NULL);
    vkFreeMemory(vk->device, vk->memory, NULL);
    vkDestroyDevice(vk->device, NULL);
    vkDestroyInstance(vk->instance, NULL);
}

void compute_run(const struct compute_job *job, struct compute_names *names)
{
    struct objects vk;

    find_device(&vk, names);
    create_device(&vk);
    create_buffer(&vk, job->output_size_B);
    create_descriptor_set(&vk);
    create_pipeline(&vk, job);

    begin_commands(&vk);
    record_dispatch(&vk, job);
    submit_and_read(&vk, job);

    destroy_objects(&vk);
}
