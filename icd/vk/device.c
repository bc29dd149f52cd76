#include "icd/vk/device.h"

#include "util/log.h"
#include "util/time_units.h"

#define KIB UINT64_C(1024)

/* A signal that was dropped with the device never comes, so waits look up this often. */
#define LOSS_CHECK_PERIOD_NS (100 * NS_PER_MS)

static VkResult check_core_features(const VkPhysicalDeviceFeatures *wanted,
                                    const VkPhysicalDeviceFeatures *offered)
{
    VkBool32 wanted_flags[sizeof(*wanted) / sizeof(VkBool32)];
    VkBool32 offered_flags[ARRAY_LENGTH(wanted_flags)];
    memcpy(wanted_flags, wanted, sizeof(wanted_flags));
    memcpy(offered_flags, offered, sizeof(offered_flags));

    for (size_t i = 0; i < ARRAY_LENGTH(wanted_flags); i++) {
        if (wanted_flags[i] && !offered_flags[i]) {
            log_line("vkCreateDevice: member %zu of VkPhysicalDeviceFeatures is not supported", i);
            return VK_ERROR_FEATURE_NOT_PRESENT;
        }
    }
    return VK_SUCCESS;
}

static bool flag_at(const void *structure, size_t offset_B)
{
    return *(const VkBool32 *)((const char *)structure + offset_B);
}

static VkResult enable_features(struct device *device, const VkDeviceCreateInfo *info)
{
    const struct features *offered = &device->physical->features;
    for (const struct chained_member *member = feature_members; member->name; member++) {
        const void *wanted = find_in_chain(info->pNext, member->structure);
        if (!wanted || !flag_at(wanted, member->offset_B))
            continue;

        if (!flag_at(offered, member->flat_offset_B)) {
            log_line("vkCreateDevice: the feature %s is not supported", member->name);
            return VK_ERROR_FEATURE_NOT_PRESENT;
        }
        *(VkBool32 *)((char *)&device->features + member->flat_offset_B) = true;
    }

    const VkPhysicalDeviceFeatures2 *chained = FIND_IN_CHAIN(info, PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceFeatures *core = chained ? &chained->features : info->pEnabledFeatures;
    if (!core)
        return VK_SUCCESS;

    device->features.core = *core;
    return check_core_features(core, &offered->core);
}

static VkResult count_queues(struct device *device, const VkDeviceCreateInfo *info, uint32_t *count)
{
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *queues = &info->pQueueCreateInfos[i];
        uint32_t family = queues->queueFamilyIndex;
        *count += queues->queueCount;
        if (queues->queueCount > family_queue_count(device->physical, family) ||
            *count > WINSYS_MAX_QUEUES) {
            log_line("vkCreateDevice: %u queues are more than family %u has", queues->queueCount,
                     family);
            return VK_ERROR_INITIALIZATION_FAILED;
        }

        if (family_can_draw(device->physical, family))
            device->drawing_queue_count = queues->queueCount;
    }
    return VK_SUCCESS;
}

static VkResult open_kernel_device(struct device *device, const VkDeviceCreateInfo *info,
                                   uint32_t *queue_count)
{
    VkResult result = enable_extensions(device->physical->extensions, info->ppEnabledExtensionNames,
                                        info->enabledExtensionCount, device->extensions);
    if (result == VK_SUCCESS)
        result = enable_features(device, info);
    if (result == VK_SUCCESS)
        result = count_queues(device, info, queue_count);
    if (result != VK_SUCCESS)
        return result;

    return result_from_winsys(winsys_device_create(&device->physical->adapter, *queue_count,
                                                   device->drawing_queue_count, &device->winsys),
                              VK_ERROR_INITIALIZATION_FAILED);
}

/* The most scratch memory for each subgroup whose ring can ever be made. A shader that needs more
 * has to be refused by the compiler: at a submission it would lose the device. */
static uint32_t find_scratch_limit(const struct device *device)
{
    const struct physical_device *physical = device->physical;
    uint64_t heap_B = physical->memory.memoryHeaps[DEVICE_HEAP].size;

    uint32_t fits_B = 0;
    for (uint32_t most_B = device->vendor->max_subgroup_scratch_B; fits_B < most_B;) {
        uint32_t middle_B = most_B - (most_B - fits_B) / 2;
        if (device->vendor->scratch_ring_size(physical, middle_B) <= heap_B)
            fits_B = middle_B;
        else
            most_B = middle_B - 1;
    }
    return fits_B;
}

static void init_parts(struct device *device)
{
    const uint32_t window = WINSYS_MEMORY_IN_WINDOW;
    const uint32_t executable = WINSYS_MEMORY_EXECUTABLE;
    heap_init(&device->code_heap, device, WINSYS_DEVICE_MAPPABLE, executable, 1024 * KIB);
    heap_init(&device->descriptor_heap, device, WINSYS_DEVICE_MAPPABLE, window, 256 * KIB);
    heap_init(&device->command_heap, device, WINSYS_HOST_WRITE_COMBINED, window | executable,
              512 * KIB);
    heap_init(&device->signal_heap, device, WINSYS_HOST_CACHED, WINSYS_MEMORY_GPU_UNCACHED,
              64 * KIB);

    disk_cache_init(&device->disk_cache);
    meta_init(&device->meta);
    loss_init(device);
    pthread_mutex_init(&device->lock, NULL);
}

static VkResult init_vendor_parts(struct device *device)
{
    const struct vendor *vendor = device->vendor;
    for (unsigned i = 0; i < TABLE_COUNT; i++) {
        VkResult result = slot_table_init(&device->tables[i], device, vendor->tables[i]);
        if (result != VK_SUCCESS)
            return result;
    }
    return vendor->init_device ? vendor->init_device(device) : VK_SUCCESS;
}

static VkResult create_queues(struct device *device, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        VkResult result = queue_init(&device->queues[i], device, i);
        if (result != VK_SUCCESS)
            return result;
        device->queue_count++;
    }
    return VK_SUCCESS;
}

VkResult scoria_CreateDevice(VkPhysicalDevice physical_handle, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *given_allocator, VkDevice *handle)
{
    struct physical_device *physical = physical_device_from_handle(physical_handle);
    const VkAllocationCallbacks *allocator =
        choose_allocator(given_allocator, &physical->instance->allocator);
    struct device *device = host_alloc(allocator, sizeof(*device) + physical->vendor->device_data_B,
                                       VK_SYSTEM_ALLOCATION_SCOPE_DEVICE);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    set_loader_magic_value(device);
    device->allocator = *allocator;
    device->physical = physical;
    device->vendor = physical->vendor;
    device->max_subgroup_scratch_B = find_scratch_limit(device);

    uint32_t queue_count = 0;
    VkResult result = open_kernel_device(device, info, &queue_count);
    if (result != VK_SUCCESS) {
        host_free(allocator, device);
        return result;
    }

    init_parts(device);
    result = heap_prepare(&device->code_heap);
    if (result == VK_SUCCESS)
        result = init_vendor_parts(device);
    if (result == VK_SUCCESS)
        result = create_queues(device, queue_count);
    if (result != VK_SUCCESS) {
        scoria_DestroyDevice(device_to_handle(device), given_allocator);
        return result;
    }

    *handle = device_to_handle(device);
    return VK_SUCCESS;
}

void scoria_DestroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    struct device *device = device_from_handle(handle);
    if (!device)
        return;

    for (uint32_t i = 0; i < device->queue_count; i++)
        queue_finish(&device->queues[i]);
    meta_finish(&device->meta, device);
    if (device->vendor->finish_device)
        device->vendor->finish_device(device);

    for (unsigned i = 0; i < TABLE_COUNT; i++)
        slot_table_finish(&device->tables[i], device);
    heap_finish(&device->code_heap);
    heap_finish(&device->descriptor_heap);
    heap_finish(&device->command_heap);
    heap_finish(&device->signal_heap);
    winsys_device_destroy(device->winsys);

    workspaces_finish(&device->workspaces);
    loss_finish(device);
    pthread_mutex_destroy(&device->lock);
    object_destroy(device, allocator, device);
}

void scoria_GetDeviceQueue(VkDevice handle, uint32_t family, uint32_t index, VkQueue *queue)
{
    struct device *device = device_from_handle(handle);
    if (!family_can_draw(device->physical, family))
        index += device->drawing_queue_count;
    *queue = index < device->queue_count ? queue_to_handle(&device->queues[index]) : VK_NULL_HANDLE;
}

void scoria_GetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2 *info, VkQueue *queue)
{
    /* The flags must match those that the queue was made with, and no flag is supported. */
    if (info->flags)
        *queue = VK_NULL_HANDLE;
    else
        scoria_GetDeviceQueue(handle, info->queueFamilyIndex, info->queueIndex, queue);
}

VkResult scoria_DeviceWaitIdle(VkDevice handle)
{
    struct device *device = device_from_handle(handle);
    struct winsys_point points[WINSYS_MAX_QUEUES];
    for (uint32_t i = 0; i < device->queue_count; i++)
        points[i] = device->queues[i].accepted;
    return device_wait(device, points, device->queue_count, 0, UINT64_MAX);
}

void scoria_GetDeviceGroupPeerMemoryFeatures(MAYBE_UNUSED VkDevice handle,
                                             MAYBE_UNUSED uint32_t heap,
                                             MAYBE_UNUSED uint32_t local_device,
                                             MAYBE_UNUSED uint32_t remote_device,
                                             VkPeerMemoryFeatureFlags *features)
{
    /* A group has one device, which can do anything with its own memory. */
    *features = VK_PEER_MEMORY_FEATURE_COPY_SRC_BIT | VK_PEER_MEMORY_FEATURE_COPY_DST_BIT |
                VK_PEER_MEMORY_FEATURE_GENERIC_SRC_BIT | VK_PEER_MEMORY_FEATURE_GENERIC_DST_BIT;
}

VkResult device_check(struct device *device)
{
    if (device->is_lost || winsys_device_is_lost(device->winsys))
        return device_lose(device, "the GPU was reset after a fault or a hang");
    return VK_SUCCESS;
}

VkResult device_poll(struct device *device)
{
    uint64_t now_ns = winsys_now_ns();
    if (!device->is_lost && now_ns < device->next_poll_ns)
        return VK_SUCCESS;

    device->next_poll_ns = now_ns + LOSS_CHECK_PERIOD_NS;
    return device_check(device);
}

VkResult device_wait(struct device *device, const struct winsys_point *points, uint32_t count,
                     uint32_t flags, uint64_t timeout_ns)
{
    uint64_t deadline_ns = winsys_deadline_ns(timeout_ns);

    for (;;) {
        uint64_t until_ns = MIN(deadline_ns, winsys_now_ns() + LOSS_CHECK_PERIOD_NS);
        enum winsys_result result =
            winsys_sync_wait(device->winsys, points, count, flags, until_ns);
        if (result == WINSYS_FAILED)
            return device_lose(device, "a wait failed");

        /* The kernel also signals the work that it abandons, so success proves nothing yet. */
        if ((result == WINSYS_SUCCESS ? device_check(device) : device_poll(device)) != VK_SUCCESS)
            return VK_ERROR_DEVICE_LOST;
        if (result != WINSYS_TIMEOUT)
            return result_from_winsys(result, VK_ERROR_DEVICE_LOST);
        if (until_ns == deadline_ns)
            return VK_TIMEOUT;
    }
}

VkResult device_wait_or_lose(struct device *device, const struct winsys_point *points,
                             uint32_t count, uint32_t flags)
{
    if (device_wait(device, points, count, flags, UINT64_MAX) != VK_SUCCESS)
        return device_lose(device, "there is no memory for a wait");
    return VK_SUCCESS;
}
