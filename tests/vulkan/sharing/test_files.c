/* Memory, semaphores and fences as files, between two devices. */
#include "tests/vulkan/extensions.h"
#include "tests/vulkan/syncs.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#define SIZE_B 4096

struct pair {
    struct gpu from;
    struct gpu to;
};

struct shared_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
};

static void run_on_pair(const char *model, void (*run)(struct pair *pair))
{
    struct pair pair = {open_with_extensions(model), open_with_extensions(model)};

    run(&pair);
    gpu_close(&pair.to);
    gpu_close(&pair.from);
}

/* Runs on both kernel drivers that have such files. */
#define PAIR_TEST(name)                                      \
    static void name(struct pair *pair);                     \
    static void run_##name(const void *model)                \
    {                                                        \
        run_on_pair(model, name);                            \
    }                                                        \
    TEST_LIST(add_##name)                                    \
    {                                                        \
        check_add(#name " on navi21", run_##name, "navi21"); \
        check_add(#name " on ga104", run_##name, "ga104");   \
    }                                                        \
    static void name(struct pair *pair)

/* ---- Objects ---- */

static VkResult allocate(struct gpu *gpu, const void *chain, uint64_t size_B,
                         VkDeviceMemory *memory)
{
    VkMemoryAllocateInfo info =
        INFO(MEMORY_ALLOCATE_INFO, .pNext = chain, .allocationSize = size_B);
    return vkAllocateMemory(gpu->device, &info, NULL, memory);
}

static struct shared_buffer make_buffer(struct gpu *gpu, VkExternalMemoryHandleTypeFlagBits type,
                                        const void *chain)
{
    VkExternalMemoryBufferCreateInfo external =
        INFO(EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = type);
    VkBufferCreateInfo info =
        INFO(BUFFER_CREATE_INFO, .pNext = &external, .size = SIZE_B,
             .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    struct shared_buffer buffer;

    CHECK_VK(allocate(gpu, chain, SIZE_B, &buffer.memory));
    CHECK_VK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.handle));
    CHECK_VK(vkBindBufferMemory(gpu->device, buffer.handle, buffer.memory, 0));
    return buffer;
}

static void destroy_buffer(struct gpu *gpu, struct shared_buffer buffer)
{
    vkDestroyBuffer(gpu->device, buffer.handle, NULL);
    vkFreeMemory(gpu->device, buffer.memory, NULL);
}

static void pass_semaphore(struct pair *pair, VkSemaphore from, VkSemaphore to,
                           VkExternalSemaphoreHandleTypeFlagBits type)
{
    int fd = export_semaphore(&pair->from, from, type);
    import_semaphore(&pair->to, to, type, fd);
    CHECK_EQUAL(fcntl(fd, F_GETFD), -1);
}

#define SUBMIT(gpu, ...) CHECK_VK(submit_batch((gpu)->queues[0], (struct batch){__VA_ARGS__}))

/* Submits work that lasts until the event is set. */
static VkEvent block_queue(struct gpu *gpu)
{
    VkEvent event = gpu_event(gpu);
    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdWaitEvents(commands, 1, &event, VK_PIPELINE_STAGE_HOST_BIT,
                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, NULL, 0, NULL, 0, NULL);
    gpu_end(commands);
    SUBMIT(gpu, .commands = commands);
    return event;
}

/* ---- Tests ---- */

static void share_memory_as(struct pair *pair, VkExternalMemoryHandleTypeFlagBits type)
{
    VkExportMemoryAllocateInfo export = INFO(EXPORT_MEMORY_ALLOCATE_INFO, .handleTypes = type);
    struct shared_buffer original = make_buffer(&pair->from, type, &export);
    VkCommandBuffer commands = gpu_begin(&pair->from);
    vkCmdFillBuffer(commands, original.handle, 0, SIZE_B, type);
    gpu_finish(&pair->from, commands);

    /* Both imports have one handle in the kernel, which must outlast the first and the original. */
    struct shared_buffer imports[2];
    for (unsigned i = 0; i < ARRAY_LENGTH(imports); i++) {
        VkImportMemoryFdInfoKHR import =
            INFO(IMPORT_MEMORY_FD_INFO_KHR, .handleType = type,
                 .fd = export_memory(&pair->from, original.memory, type));
        imports[i] = make_buffer(&pair->to, type, &import);
    }
    destroy_buffer(&pair->from, original);
    destroy_buffer(&pair->to, imports[0]);

    struct buffer seen = gpu_buffer(&pair->to, SIZE_B);
    commands = gpu_begin(&pair->to);
    vkCmdCopyBuffer(commands, imports[1].handle, seen.handle, 1, &(VkBufferCopy){.size = SIZE_B});
    gpu_finish(&pair->to, commands);

    CHECK_EQUAL(seen.words[SIZE_B / sizeof(uint32_t) - 1], type);
    destroy_buffer(&pair->to, imports[1]);
}

PAIR_TEST(memory_is_shared)
{
    share_memory_as(pair, VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT);
    share_memory_as(pair, VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT);
}

PAIR_TEST(a_wrong_file_is_refused_and_stays_open)
{
    const VkExternalMemoryHandleTypeFlagBits type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT;
    GPU_LOAD(&pair->to, vkGetMemoryFdPropertiesKHR);
    VkMemoryFdPropertiesKHR properties = INFO(MEMORY_FD_PROPERTIES_KHR, .pNext = NULL);
    VkExportMemoryAllocateInfo export = INFO(EXPORT_MEMORY_ALLOCATE_INFO, .handleTypes = type);
    struct shared_buffer small = make_buffer(&pair->from, type, &export);
    VkImportMemoryFdInfoKHR import = INFO(IMPORT_MEMORY_FD_INFO_KHR, .handleType = type,
                                          .fd = export_memory(&pair->from, small.memory, type));
    int other = open("/dev/null", O_RDONLY);
    VkDeviceMemory memory;

    CHECK_VK(vkGetMemoryFdPropertiesKHR(pair->to.device, type, import.fd, &properties));
    CHECK(properties.memoryTypeBits & 1);

    check_begin_capture();
    CHECK_EQUAL(vkGetMemoryFdPropertiesKHR(pair->to.device, type, other, &properties),
                VK_ERROR_INVALID_EXTERNAL_HANDLE);
    CHECK_EQUAL(allocate(&pair->to, &import, 1 << 20, &memory), VK_ERROR_INVALID_EXTERNAL_HANDLE);
    CHECK_EQUAL(import_fence(&pair->to, gpu_shared_fence(&pair->to, 0),
                             VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT, import.fd),
                VK_ERROR_INVALID_EXTERNAL_HANDLE);
    const char *log = check_end_capture();
    CHECK_CONTAINS(log, "is not a dma-buf");
    CHECK_CONTAINS(log, "the imported file has only");

    CHECK(close(import.fd) == 0 && close(other) == 0);
    destroy_buffer(&pair->from, small);
}

static void expect_wait(struct pair *pair, VkSemaphore semaphore, VkEvent blocker)
{
    VkFence done = gpu_shared_fence(&pair->to, 0);

    SUBMIT(&pair->to, .wait = semaphore, .fence = done);
    CHECK_EQUAL(vkWaitForFences(pair->to.device, 1, &done, true, 2000000), VK_TIMEOUT);
    CHECK_VK(vkSetEvent(pair->from.device, blocker));
    CHECK_VK(vkWaitForFences(pair->to.device, 1, &done, true, UINT64_MAX));
}

PAIR_TEST(a_binary_semaphore_orders_two_devices_again_and_again)
{
    const VkExternalSemaphoreHandleTypeFlagBits type =
        VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    VkSemaphore from = gpu_shared_semaphore(&pair->from, VK_SEMAPHORE_TYPE_BINARY, type);
    VkSemaphore to = gpu_shared_semaphore(&pair->to, VK_SEMAPHORE_TYPE_BINARY, 0);

    pass_semaphore(pair, from, to, type);
    for (unsigned round = 0; round < 3; round++) {
        VkEvent blocker = block_queue(&pair->from);
        SUBMIT(&pair->from, .signal = from);
        expect_wait(pair, to, blocker);
    }
}

PAIR_TEST(a_sync_file_stands_in_for_one_wait)
{
    const VkExternalSemaphoreHandleTypeFlagBits type =
        VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT;
    VkSemaphore from = gpu_shared_semaphore(&pair->from, VK_SEMAPHORE_TYPE_BINARY, type);
    VkSemaphore to = gpu_shared_semaphore(&pair->to, VK_SEMAPHORE_TYPE_BINARY, 0);

    for (unsigned round = 0; round < 2; round++) {
        VkEvent blocker = block_queue(&pair->from);
        SUBMIT(&pair->from, .signal = from);
        pass_semaphore(pair, from, to, type);
        expect_wait(pair, to, blocker);

        /* Its own payload is back. */
        SUBMIT(&pair->to, .signal = to);
        SUBMIT(&pair->to, .wait = to);
        CHECK_VK(vkDeviceWaitIdle(pair->to.device));
    }
}

PAIR_TEST(a_timeline_is_shared)
{
    const VkExternalSemaphoreHandleTypeFlagBits type =
        VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    VkSemaphore from = gpu_shared_semaphore(&pair->from, VK_SEMAPHORE_TYPE_TIMELINE, type);
    VkSemaphore to = gpu_shared_semaphore(&pair->to, VK_SEMAPHORE_TYPE_TIMELINE, 0);
    uint64_t value;

    pass_semaphore(pair, from, to, type);
    signal_value(&pair->from, from, 7);
    CHECK_VK(vkGetSemaphoreCounterValue(pair->to.device, to, &value));
    CHECK_EQUAL(value, 7);
}

PAIR_TEST(a_fence_is_signalled_and_reset_for_both)
{
    const VkExternalFenceHandleTypeFlagBits type = VK_EXTERNAL_FENCE_HANDLE_TYPE_OPAQUE_FD_BIT;
    VkFence from = gpu_shared_fence(&pair->from, type);
    VkFence to = gpu_shared_fence(&pair->to, 0);

    CHECK_VK(import_fence(&pair->to, to, type, export_fence(&pair->from, from, type)));
    CHECK_EQUAL(vkGetFenceStatus(pair->to.device, to), VK_NOT_READY);

    SUBMIT(&pair->from, .fence = from);
    CHECK_VK(vkWaitForFences(pair->to.device, 1, &to, true, UINT64_MAX));
    CHECK_VK(vkResetFences(pair->to.device, 1, &to));
    CHECK_EQUAL(vkGetFenceStatus(pair->from.device, from), VK_NOT_READY);
}

PAIR_TEST(a_sync_file_takes_a_fences_signal)
{
    const VkExternalFenceHandleTypeFlagBits type = VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT;
    VkFence from = gpu_shared_fence(&pair->from, type);
    VkFence to = gpu_shared_fence(&pair->to, 0);
    VkEvent blocker = block_queue(&pair->from);

    SUBMIT(&pair->from, .fence = from);
    struct pollfd file = {.fd = export_fence(&pair->from, from, type), .events = POLLIN};
    CHECK_EQUAL(poll(&file, 1, 0), 0);
    CHECK_VK(vkSetEvent(pair->from.device, blocker));
    CHECK_EQUAL(poll(&file, 1, -1), 1);
    CHECK_EQUAL(vkGetFenceStatus(pair->from.device, from), VK_NOT_READY);

    const int signalled[] = {file.fd, -1};
    for (unsigned i = 0; i < ARRAY_LENGTH(signalled); i++) {
        CHECK_VK(import_fence(&pair->to, to, type, signalled[i]));
        CHECK_VK(vkGetFenceStatus(pair->to.device, to));
        CHECK_VK(vkResetFences(pair->to.device, 1, &to));
        CHECK_EQUAL(vkGetFenceStatus(pair->to.device, to), VK_NOT_READY);
    }
}

TEST(nvidias_own_kernel_driver_offers_no_files)
{
    struct gpu gpu = open_with_extensions("gh100");
    VkPhysicalDeviceExternalFenceInfo info =
        INFO(PHYSICAL_DEVICE_EXTERNAL_FENCE_INFO,
             .handleType = VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT);
    VkExternalFenceProperties properties = INFO(EXTERNAL_FENCE_PROPERTIES, .pNext = NULL);

    vkGetPhysicalDeviceExternalFenceProperties(gpu.physical, &info, &properties);
    CHECK_EQUAL(properties.externalFenceFeatures, 0);
    CHECK(!has_extension(&gpu, VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME));
    CHECK(has_extension(&gpu, VK_KHR_SWAPCHAIN_EXTENSION_NAME));
    gpu_close(&gpu);
}
