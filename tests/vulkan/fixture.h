/* The fixture of the tests that go through the Vulkan loader.
 *
 * A GPU_TEST runs once on every model, with a device that has all its features on, except
 * robustBufferAccess. A failing call fails the test. What these functions make belongs to the
 * `gpu`, and is destroyed with it. */
#ifndef TESTS_VULKAN_FIXTURE_H
#define TESTS_VULKAN_FIXTURE_H

#include "tests/harness/check.h"

#include <vulkan/vulkan.h>

#define GPU_QUEUES 2
#define GPU_BINDINGS 4
#define GPU_PUSH_CONSTANTS_B 256

#define GPU_EXTENSION_USAGES                             \
    (VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT |     \
     VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT | \
     VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT)

struct gpu {
    const char *model; /* NULL leaves SCORIA_DEVICE unset */
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queues[GPU_QUEUES];
    VkCommandPool command_pool;
    VkBufferUsageFlags extension_usages; /* that every buffer has */

    /* The usual layout: set 0 has GPU_BINDINGS storage buffers, and there are push constants. */
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;

    struct owned *owned;
};

/* Adds `run` as a test for each model. */
void gpu_add_test(const char *name, void (*run)(struct gpu *gpu, const void *argument),
                  const void *argument);

/* One model of each kernel driver. */
#define GPU_WINSYS_MODELS "navi21", "ga104", "gh100"

/* As gpu_add_test, for only those. */
void gpu_add_winsys_test(const char *name, void (*run)(struct gpu *gpu, const void *argument),
                         const void *argument);

#define GPU_TEST(name) DEFINE_GPU_TEST(name, gpu_add_test)
#define WINSYS_TEST(name) DEFINE_GPU_TEST(name, gpu_add_winsys_test)

#define DEFINE_GPU_TEST(name, add)                                  \
    static void test_##name(struct gpu *gpu, const void *argument); \
    TEST_LIST(add_##name)                                           \
    {                                                               \
        add(#name, test_##name, NULL);                              \
    }                                                               \
    static void test_##name(struct gpu *gpu, MAYBE_UNUSED const void *argument)

/* Fails the test unless the result is VK_SUCCESS. A test that causes errors on purpose sets a
 * judge, who gets each result with the text of its call, and may have the call made again. */
#define CHECK_VK(call) CHECK_VK_AS(#call, call)

/* For a function that returns the result of the named command. */
#define CHECK_VK_AS(command, call) \
    do {                           \
    } while (gpu_must_repeat(__FILE__, __LINE__, command, call))

bool gpu_must_repeat(const char *file, int line, const char *call, VkResult result);
void gpu_set_judge(bool (*must_repeat)(const char *call, VkResult result));

/* A structure's initialiser, from the end of its VK_STRUCTURE_TYPE_ name and its members. */
#define INFO(TYPE, ...)                                \
    {                                                  \
        .sType = VK_STRUCTURE_TYPE_##TYPE, __VA_ARGS__ \
    }

/* Declares an extension's function, which the loader does not export, as a local variable. */
#define GPU_LOAD(gpu, name) PFN_##name name = (PFN_##name)vkGetDeviceProcAddr((gpu)->device, #name)

/* Lets the loader see only this build's driver. */
void gpu_choose_driver(void);

/* An instance that sees only this build's driver, with the settings of the environment. */
VkInstance gpu_create_instance(void);

void gpu_open(struct gpu *gpu, bool robust_buffer_access);
void gpu_close(struct gpu *gpu);

/* The later parts of gpu_open and the first of gpu_close, for a caller that has the physical
 * device. */
void gpu_create_device(struct gpu *gpu, bool robust_buffer_access);
void gpu_destroy_device(struct gpu *gpu);

struct core_features {
    VkPhysicalDeviceFeatures2 v10; /* the head of the chain */
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
};

/* All that are offered, except robustBufferAccess. The chain goes on with `others`, if not NULL. */
void gpu_read_features(const struct gpu *gpu, struct core_features *core, void *others);

/* As gpu_create_device, with the caller's features and extensions, and queues of the first family.
 */
void gpu_create_device_from(struct gpu *gpu, VkDeviceCreateInfo info, uint32_t queue_count,
                            const VkAllocationCallbacks *allocator);

/* The usual layout and the command pool, for a caller that has made the device itself. */
void gpu_create_objects(struct gpu *gpu);

/* The same device for another thread, with a command pool and objects of its own. */
struct gpu gpu_share(const struct gpu *gpu);
void gpu_destroy_objects(struct gpu *gpu);

bool gpu_is_nvidia(const struct gpu *gpu);

/* Starts again with a new instance and device, which read the settings anew. */
void gpu_reopen(struct gpu *gpu, bool robust_buffer_access);

/* Starts again without the validation layer, for a test that it cannot follow. A test whose name
 * starts with "invalid_" never has the layer. */
void gpu_leave_validation(struct gpu *gpu);

/* Hands over an object to be destroyed with the `gpu`. */
#define GPU_OWN(gpu, TYPE, handle) gpu_own(gpu, VK_OBJECT_TYPE_##TYPE, (uint64_t)(handle))
void gpu_own(struct gpu *gpu, VkObjectType type, uint64_t handle);

VkDeviceMemory gpu_memory(struct gpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags);

/* One byte of the first type, with a chain for its pNext. */
VkDeviceMemory gpu_small_memory(struct gpu *gpu, const void *chain);

int export_memory(struct gpu *gpu, VkDeviceMemory memory, VkExternalMemoryHandleTypeFlagBits type);

/* Buffers, for every usage. */

struct buffer {
    VkBuffer handle;
    VkDeviceAddress address;
    union {
        uint32_t *words;
        uint8_t *bytes;
    };
};

/* Mapped and zeroed if the flags make it visible to the host. */
struct buffer gpu_buffer_in(struct gpu *gpu, uint64_t size_B, VkMemoryPropertyFlags flags);

/* Mapped and zeroed. */
struct buffer gpu_buffer(struct gpu *gpu, uint64_t size_B);

/* Mapped, with a copy of the data. */
struct buffer gpu_buffer_with(struct gpu *gpu, const void *data, size_t size_B);

/* In device memory, neither mapped nor cleared. */
struct buffer gpu_device_buffer(struct gpu *gpu, uint64_t size_B);

/* Pipelines. A shader's name is its path from tests/vulkan, without ".comp" if it is that. */

struct pipeline_options {
    VkPipelineLayout layout; /* null for the usual one */
    VkPipelineCache cache;
    VkPipelineCreateFlags flags;
    uint32_t subgroup_size; /* 0 for the default */
    const VkSpecializationInfo *specialisation;
    const void *next; /* for the create info's pNext */
};

/* Sets one specialisation constant of 32 bits. It lasts until the end of the block. */
#define ONE_CONSTANT(id, value)                                                             \
    (&(const VkSpecializationInfo){1, &(VkSpecializationMapEntry){id, 0, sizeof(uint32_t)}, \
                                   sizeof(uint32_t), &(uint32_t){value}})

/* The caller frees pCode with free. */
VkShaderModuleCreateInfo gpu_read_shader(const char *name);

/* `options` may be NULL. */
VkResult gpu_try_pipeline(struct gpu *gpu, const VkShaderModuleCreateInfo *code,
                          const struct pipeline_options *options, VkPipeline *pipeline);
VkPipeline gpu_pipeline(struct gpu *gpu, const char *name, const struct pipeline_options *options);

VkPipelineCache gpu_pipeline_cache(struct gpu *gpu, const void *data, size_t size_B);

/* Descriptors. */

VkDescriptorSetLayout gpu_set_layout(struct gpu *gpu, const VkDescriptorSetLayoutCreateInfo *info);
VkDescriptorSetLayout
gpu_plain_set_layout(struct gpu *gpu, const VkDescriptorSetLayoutBinding *bindings, uint32_t count);
VkPipelineLayout gpu_pipeline_layout(struct gpu *gpu, const VkDescriptorSetLayout *sets,
                                     uint32_t count);

VkDescriptorPool gpu_descriptor_pool(struct gpu *gpu, const VkDescriptorPoolCreateInfo *info);
VkDescriptorUpdateTemplate gpu_update_template(struct gpu *gpu,
                                               const VkDescriptorUpdateTemplateCreateInfo *info);

/* A set from a pool of its own. */
VkDescriptorSet gpu_set(struct gpu *gpu, VkDescriptorSetLayout layout, uint32_t variable_count);

void gpu_write_buffer(struct gpu *gpu, VkDescriptorSet set, uint32_t binding, uint32_t element,
                      VkDescriptorType type, VkDescriptorBufferInfo range);

/* Binds whole buffers to the first bindings of the usual layout. */
void gpu_bind_buffers(struct gpu *gpu, VkCommandBuffer commands, const struct buffer *buffers,
                      uint32_t count);

/* Annotations. */

#define GPU_NAME(gpu, TYPE, handle, name) \
    gpu_set_name(gpu, VK_OBJECT_TYPE_##TYPE, (uint64_t)(handle), name)
void gpu_set_name(struct gpu *gpu, VkObjectType type, uint64_t handle, const char *name);

VkPrivateDataSlot gpu_private_data_slot(struct gpu *gpu);

/* Commands. */

VkCommandBuffer gpu_begin(struct gpu *gpu);
VkCommandBuffer gpu_begin_secondary(struct gpu *gpu);

/* A secondary buffer that runs inside a render pass or a rendering. */
VkCommandBuffer gpu_begin_continuation(struct gpu *gpu,
                                       const VkCommandBufferInheritanceInfo *inheritance);

void gpu_begin_label(struct gpu *gpu, VkCommandBuffer commands, const char *text);
void gpu_end_label(struct gpu *gpu, VkCommandBuffer commands);

/* Dispatches a shader that stores a word, which is a way to lose the device. */
void gpu_record_store(struct gpu *gpu, VkCommandBuffer commands, VkDeviceAddress address);

/* Orders all earlier accesses before all later ones, the host's included. */
void gpu_barrier(VkCommandBuffer commands);

/* Adds a barrier and ends the buffer. */
void gpu_end(VkCommandBuffer commands);

/* Submits an ended buffer to the first queue, and waits. */
VkResult gpu_submit(struct gpu *gpu, VkCommandBuffer commands);

/* Ends, submits and waits. */
void gpu_finish(struct gpu *gpu, VkCommandBuffer commands);

/* Runs one dispatch of a pipeline with the usual layout, and waits. The push constants start with
 * the buffers' addresses. */
void gpu_run(struct gpu *gpu, VkPipeline pipeline, const struct buffer *buffers, uint32_t count,
             uint32_t group_count);

#endif
