#include "icd/vk/physical_device.h"

#include "icd/vk/capabilities.h"
#include "icd/vk/external.h"
#include "icd/vk/hash.h"
#include "icd/vk/instance.h"
#include "icd/vk/vendor.h"
#include "util/built.h"
#include "util/time_units.h"

#include <stdio.h>

#define TIMESTAMP_BITS 64

/* The rest of a heap is left to the driver, the kernel and other processes. */
#define BUDGET_PERCENT 90

#define DEVICE_LOCAL VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define HOST_COHERENT (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
#define HOST_CACHED (HOST_COHERENT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT)

/* The properties of VK_KHR_compute_shader_derivatives and VK_KHR_vertex_attribute_divisor, which
 * Debian 12's headers lack. */
#define DERIVATIVE_PROPERTIES_TYPE ((VkStructureType)1000511000)
#define DIVISOR_PROPERTIES_TYPE ((VkStructureType)1000525000)

struct derivative_properties {
    VkBaseOutStructure base;
    VkBool32 in_mesh_and_task_shaders;
};

struct divisor_properties {
    VkBaseOutStructure base;
    uint32_t max_divisor;
    VkBool32 supports_first_instance;
};

static const struct vendor *const vendors[] = {
#if BUILT_WITH_AMD
    &amd_vendor,
#endif
#if BUILT_WITH_NVIDIA
    &nv_vendor,
#endif
};

static uint32_t add_heap(struct physical_device *physical, uint64_t size_B, VkMemoryHeapFlags flags)
{
    VkPhysicalDeviceMemoryProperties *memory = &physical->memory;
    memory->memoryHeaps[memory->memoryHeapCount] = (VkMemoryHeap){size_B, flags};
    physical->properties.maxMemoryAllocationSize =
        MAX(physical->properties.maxMemoryAllocationSize, size_B);
    return memory->memoryHeapCount++;
}

static void add_type(struct physical_device *physical, uint32_t heap, VkMemoryPropertyFlags flags,
                     enum winsys_placement placement)
{
    VkPhysicalDeviceMemoryProperties *memory = &physical->memory;
    physical->placements[memory->memoryTypeCount] = placement;
    memory->memoryTypes[memory->memoryTypeCount++] = (VkMemoryType){flags, heap};
}

/* An integrated GPU's own memory is only a part of the host's that was set aside. */
static void describe_unified_memory(struct physical_device *physical)
{
    const struct winsys_adapter *adapter = &physical->adapter;
    uint32_t heap = add_heap(physical, adapter->device_memory_B + adapter->host_memory_B,
                             VK_MEMORY_HEAP_DEVICE_LOCAL_BIT);
    physical->properties.maxMemoryAllocationSize =
        MAX(adapter->device_memory_B, adapter->host_memory_B);

    add_type(physical, heap, DEVICE_LOCAL, WINSYS_DEVICE);
    add_type(physical, heap, DEVICE_LOCAL | HOST_COHERENT, WINSYS_DEVICE_MAPPABLE);
    add_type(physical, heap, DEVICE_LOCAL | HOST_CACHED, WINSYS_HOST_CACHED);
}

static void describe_separate_memory(struct physical_device *physical)
{
    const struct winsys_adapter *adapter = &physical->adapter;
    uint64_t mappable_B = adapter->mappable_device_memory_B;

    /* Without a resized BAR, the CPU reaches only a small part, which is then a heap of its own. */
    bool is_split = mappable_B < adapter->device_memory_B / 2;
    uint32_t device = add_heap(physical, adapter->device_memory_B - (is_split ? mappable_B : 0),
                               VK_MEMORY_HEAP_DEVICE_LOCAL_BIT);
    uint32_t host = add_heap(physical, adapter->host_memory_B, 0);
    uint32_t mappable =
        is_split ? add_heap(physical, mappable_B, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) : device;

    add_type(physical, device, DEVICE_LOCAL, WINSYS_DEVICE);
    add_type(physical, host, HOST_COHERENT, WINSYS_HOST_WRITE_COMBINED);
    add_type(physical, mappable, DEVICE_LOCAL | HOST_COHERENT, WINSYS_DEVICE_MAPPABLE);
    add_type(physical, host, HOST_CACHED, WINSYS_HOST_CACHED);
}

static VkPhysicalDeviceType device_type(const struct winsys_adapter *adapter)
{
    if (adapter->is_model)
        return VK_PHYSICAL_DEVICE_TYPE_CPU;
    return adapter->is_integrated ? VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU
                                  : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static void describe_identity(struct physical_device *physical)
{
    const struct winsys_adapter *adapter = &physical->adapter;
    struct properties *properties = &physical->properties;
    VkPhysicalDeviceProperties *core = &properties->core;

    core->apiVersion = API_VERSION;
    core->driverVersion =
        VK_MAKE_API_VERSION(0, SCORIA_VERSION_MAJOR, SCORIA_VERSION_MINOR, SCORIA_VERSION_PATCH);
    core->vendorID = adapter->vendor_id;
    core->deviceID = adapter->device_id;
    core->deviceType = device_type(adapter);
    snprintf(core->deviceName, sizeof(core->deviceName), "%s %s%s (Scoria)", physical->vendor->name,
             adapter->chip, adapter->is_model ? " model" : "");

    /* driverID and conformanceVersion stay zero until Khronos assigns them. */
    snprintf(properties->driverName, sizeof(properties->driverName), "Scoria");
    snprintf(properties->driverInfo, sizeof(properties->driverInfo), "Scoria %d.%d.%d",
             SCORIA_VERSION_MAJOR, SCORIA_VERSION_MINOR, SCORIA_VERSION_PATCH);

    struct hash build = hash_of_build();
    struct hash cache = hash_extend(build, adapter->chip, strlen(adapter->chip));
    struct hash device = hash_extend(hash_bytes(core->deviceName, strlen(core->deviceName)),
                                     &adapter->pci, sizeof(adapter->pci));
    memcpy(properties->driverUUID, &build, VK_UUID_SIZE);
    memcpy(core->pipelineCacheUUID, &cache, VK_UUID_SIZE);
    memcpy(properties->deviceUUID, &device, VK_UUID_SIZE);
}

bool physical_device_init(struct physical_device *physical, struct instance *instance,
                          const struct winsys_adapter *adapter)
{
    *physical = (struct physical_device){
        .instance = instance,
        .adapter = *adapter,
        .features = common_features,
        .properties = common_properties,
    };
    set_loader_magic_value(physical);

    for (size_t i = 0; i < ARRAY_LENGTH(vendors); i++) {
        if (vendors[i]->id == adapter->vendor_id)
            physical->vendor = vendors[i];
    }
    if (!physical->vendor)
        return false;

    describe_identity(physical);
    if (adapter->is_integrated)
        describe_unified_memory(physical);
    else
        describe_separate_memory(physical);
    physical->properties.maxBufferSize = physical->properties.maxMemoryAllocationSize;

    VkPhysicalDeviceLimits *limits = &physical->properties.core.limits;
    limits->timestampPeriod = (float)NS_PER_S / (float)adapter->timestamp_Hz;
    limits->minUniformBufferOffsetAlignment = physical->vendor->buffer_alignment_B;
    limits->minStorageBufferOffsetAlignment = physical->vendor->buffer_alignment_B;

    select_extensions(EXTENSION_OF_EVERY_DEVICE, physical->extensions);
    external_limit_extensions(physical);
    physical->vendor->describe(physical);
    return true;
}

VkResult scoria_EnumerateDeviceExtensionProperties(VkPhysicalDevice handle, const char *layer,
                                                   uint32_t *count,
                                                   VkExtensionProperties *properties)
{
    const bool *offered = physical_device_from_handle(handle)->extensions;
    return layer ? VK_ERROR_LAYER_NOT_PRESENT : list_extensions(offered, count, properties);
}

VkResult scoria_EnumerateDeviceLayerProperties(MAYBE_UNUSED VkPhysicalDevice handle,
                                               uint32_t *count,
                                               MAYBE_UNUSED VkLayerProperties *properties)
{
    *count = 0;
    return VK_SUCCESS;
}

VkResult scoria_GetPhysicalDeviceToolProperties(MAYBE_UNUSED VkPhysicalDevice handle,
                                                uint32_t *count,
                                                MAYBE_UNUSED VkPhysicalDeviceToolProperties *tools)
{
    *count = 0;
    return VK_SUCCESS;
}

void scoria_GetPhysicalDeviceFeatures(VkPhysicalDevice handle, VkPhysicalDeviceFeatures *features)
{
    *features = physical_device_from_handle(handle)->features.core;
}

void scoria_GetPhysicalDeviceFeatures2(VkPhysicalDevice handle, VkPhysicalDeviceFeatures2 *features)
{
    scoria_GetPhysicalDeviceFeatures(handle, &features->features);
    fill_chain(features->pNext, feature_members, &physical_device_from_handle(handle)->features);
}

void scoria_GetPhysicalDeviceProperties(VkPhysicalDevice handle,
                                        VkPhysicalDeviceProperties *properties)
{
    *properties = physical_device_from_handle(handle)->properties.core;
}

void scoria_GetPhysicalDeviceProperties2(VkPhysicalDevice handle,
                                         VkPhysicalDeviceProperties2 *properties)
{
    scoria_GetPhysicalDeviceProperties(handle, &properties->properties);

    const struct properties *offered = &physical_device_from_handle(handle)->properties;
    fill_chain(properties->pNext, property_members, offered);

    struct derivative_properties *derivatives =
        find_in_chain(properties->pNext, DERIVATIVE_PROPERTIES_TYPE);
    if (derivatives)
        derivatives->in_mesh_and_task_shaders = false;

    struct divisor_properties *divisors = find_in_chain(properties->pNext, DIVISOR_PROPERTIES_TYPE);
    if (divisors) {
        divisors->max_divisor = offered->maxVertexAttribDivisor;
        divisors->supports_first_instance = true;
    }
}

void scoria_GetPhysicalDeviceMemoryProperties(VkPhysicalDevice handle,
                                              VkPhysicalDeviceMemoryProperties *properties)
{
    *properties = physical_device_from_handle(handle)->memory;
}

void scoria_GetPhysicalDeviceMemoryProperties2(VkPhysicalDevice handle,
                                               VkPhysicalDeviceMemoryProperties2 *properties)
{
    scoria_GetPhysicalDeviceMemoryProperties(handle, &properties->memoryProperties);

    VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget =
        FIND_IN_CHAIN(properties, PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
    struct physical_device *physical = physical_device_from_handle(handle);
    for (uint32_t i = 0; budget && i < VK_MAX_MEMORY_HEAPS; i++) {
        budget->heapBudget[i] = physical->memory.memoryHeaps[i].size / 100 * BUDGET_PERCENT;
        budget->heapUsage[i] = physical->heap_usages_B[i];
    }
}

uint32_t family_queue_count(const struct physical_device *physical, uint32_t family)
{
    const struct winsys_adapter *adapter = &physical->adapter;
    if (family_can_draw(physical, family))
        return adapter->drawing_queue_count;

    uint32_t compute_family = adapter->drawing_queue_count ? 1 : 0;
    return family == compute_family ? adapter->queue_count : 0;
}

static VkQueueFamilyProperties describe_family(const struct physical_device *physical,
                                               uint32_t family)
{
    return (VkQueueFamilyProperties){
        .queueFlags = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT |
                      (family_can_draw(physical, family) ? VK_QUEUE_GRAPHICS_BIT : 0),
        .queueCount = family_queue_count(physical, family),
        .timestampValidBits = TIMESTAMP_BITS,
        .minImageTransferGranularity = {1, 1, 1},
    };
}

void scoria_GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice handle, uint32_t *count,
                                                   VkQueueFamilyProperties *families)
{
    const struct physical_device *physical = physical_device_from_handle(handle);
    struct out_array out = OUT_ARRAY(families, count);
    for (uint32_t i = 0; family_queue_count(physical, i); i++) {
        VkQueueFamilyProperties *family = out_array_add(&out);
        if (family)
            *family = describe_family(physical, i);
    }
}

void scoria_GetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice handle, uint32_t *count,
                                                    VkQueueFamilyProperties2 *families)
{
    const struct physical_device *physical = physical_device_from_handle(handle);
    struct out_array out = OUT_ARRAY(families, count);
    for (uint32_t i = 0; family_queue_count(physical, i); i++) {
        VkQueueFamilyProperties2 *family = out_array_add(&out);
        if (family)
            family->queueFamilyProperties = describe_family(physical, i);
    }
}
