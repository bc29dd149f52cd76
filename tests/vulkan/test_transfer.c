/* Copies, fills and updates, on both sides of the size at which shaders take over. */
#include "tests/vulkan/adder.h"
#include "tests/vulkan/resources.h"

#define BUFFER_B 40000
#define GIB (UINT64_C(1) << 30)

static struct buffer random_buffer(struct gpu *gpu, uint64_t seed)
{
    struct buffer buffer = gpu_buffer(gpu, BUFFER_B);
    for (size_t i = 0; i < BUFFER_B / sizeof(uint32_t); i++)
        buffer.words[i] = check_random(&seed);
    return buffer;
}

static const uint32_t sizes_B[] = {1, 3, 4, 100, 4095, 4096, 4097, 4100, 5120, 30001};

GPU_TEST(copy_of_any_size_and_alignment)
{
    static const uint32_t offsets_B[][2] = {{0, 0}, {4, 8}, {1, 5}, {3, 3}, {2, 1}};
    static uint8_t expected[BUFFER_B];
    struct buffer source = random_buffer(gpu, 1);
    struct buffer destination = gpu_buffer(gpu, BUFFER_B);

    for (size_t size = 0; size < ARRAY_LENGTH(sizes_B); size++) {
        for (size_t offset = 0; offset < ARRAY_LENGTH(offsets_B); offset++) {
            VkBufferCopy region = {offsets_B[offset][0], offsets_B[offset][1], sizes_B[size]};
            memset(destination.bytes, 0, BUFFER_B);
            memset(expected, 0, BUFFER_B);
            memcpy(expected + region.dstOffset, source.bytes + region.srcOffset, region.size);

            VkCommandBuffer commands = gpu_begin(gpu);
            vkCmdCopyBuffer(commands, source.handle, destination.handle, 1, &region);
            gpu_finish(gpu, commands);
            CHECK(memcmp(destination.bytes, expected, BUFFER_B) == 0);
        }
    }
}

GPU_TEST(fill_of_any_size)
{
    struct buffer buffer = gpu_buffer(gpu, BUFFER_B);
    for (size_t size = 0; size < ARRAY_LENGTH(sizes_B); size++) {
        uint32_t count = divide_round_up(sizes_B[size], sizeof(uint32_t));
        memset(buffer.bytes, 0, BUFFER_B);

        VkCommandBuffer commands = gpu_begin(gpu);
        vkCmdFillBuffer(commands, buffer.handle, 4, count * sizeof(uint32_t), 0x12345678);
        gpu_finish(gpu, commands);

        for (uint32_t i = 0; i < BUFFER_B / sizeof(uint32_t); i++)
            CHECK_EQUAL(buffer.words[i], i >= 1 && i <= count ? 0x12345678 : 0);
    }
}

GPU_TEST(fill_of_the_whole_size_stops_at_the_last_word)
{
    struct buffer buffer = gpu_buffer(gpu, 11);
    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdFillBuffer(commands, buffer.handle, 0, VK_WHOLE_SIZE, UINT32_MAX);
    gpu_finish(gpu, commands);

    for (unsigned i = 0; i < 11; i++)
        CHECK_EQUAL(buffer.bytes[i], i < 8 ? 0xff : 0);
}

GPU_TEST(update_takes_the_data_when_it_is_recorded)
{
    struct buffer data = random_buffer(gpu, 2);
    struct buffer expected = random_buffer(gpu, 2);
    struct buffer buffer = gpu_buffer(gpu, BUFFER_B);

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdUpdateBuffer(commands, buffer.handle, 0, 12, data.bytes);
    vkCmdUpdateBuffer(commands, buffer.handle, 12, BUFFER_B - 12, data.bytes + 12);
    memset(data.bytes, 0, BUFFER_B);
    gpu_finish(gpu, commands);

    CHECK(memcmp(buffer.bytes, expected.bytes, BUFFER_B) == 0);
}

GPU_TEST(transfer_leaves_the_pipeline_and_push_constants)
{
    struct adder adder = adder_create(gpu, NULL);
    struct buffer other = gpu_buffer(gpu, BUFFER_B);
    const uint32_t addend = 7;

    VkCommandBuffer commands = gpu_begin(gpu);
    adder_record(&adder, commands, addend);
    vkCmdFillBuffer(commands, other.handle, 0, VK_WHOLE_SIZE, 1);
    gpu_barrier(commands);
    vkCmdDispatch(commands, 1, 1, 1);
    gpu_finish(gpu, commands);

    CHECK_EQUAL(adder_sum(&adder), 2 * addend);
}

/* Data crosses the 4 GiB mark by a copy, is changed above it by a shader, and comes back. */
GPU_TEST(buffer_above_4_GiB)
{
    const uint64_t offset_B = 4 * GIB - 8192;
    const uint64_t changed_B = 4 * GIB + 1024;
    const uint32_t addend = 1000;
    struct buffer large = gpu_device_buffer(gpu, 5 * GIB);
    struct buffer source = random_buffer(gpu, 3);
    struct buffer result = gpu_buffer(gpu, BUFFER_B);

    struct adder adder = adder_create(gpu, NULL);
    gpu_write_buffer(gpu, adder.set, 0, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     (VkDescriptorBufferInfo){large.handle, changed_B, VK_WHOLE_SIZE});

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdCopyBuffer(commands, source.handle, large.handle, 1,
                    &(VkBufferCopy){0, offset_B, BUFFER_B});
    gpu_barrier(commands);
    adder_record(&adder, commands, addend);
    gpu_barrier(commands);
    vkCmdCopyBuffer(commands, large.handle, result.handle, 1,
                    &(VkBufferCopy){offset_B, 0, BUFFER_B});
    gpu_finish(gpu, commands);

    uint32_t first = (changed_B - offset_B) / sizeof(uint32_t);
    for (uint32_t i = 0; i < BUFFER_B / sizeof(uint32_t); i++)
        CHECK_EQUAL(result.words[i], source.words[i] + (i - first < ADDER_WORDS ? addend : 0));
}

static VkImage create_image(struct gpu *gpu, VkCommandBuffer commands, VkImageType type,
                            VkExtent3D extent, uint32_t layer_count)
{
    VkImageCreateInfo info = INFO(
        IMAGE_CREATE_INFO, .imageType = type, .format = VK_FORMAT_B8G8R8A8_UNORM, .extent = extent,
        .mipLevels = 2, .arrayLayers = layer_count, .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    VkImage image = gpu_image(gpu, commands, &info, VK_IMAGE_ASPECT_COLOR_BIT);

    VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                                   VK_REMAINING_ARRAY_LAYERS};
    vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL,
                         &(VkClearColorValue){.float32 = {2, 0.2f, -1, 0.4f}}, 1, &all);
    gpu_barrier(commands);
    return image;
}

/* A box of 3 x 2 x 2 goes from a buffer into two layers, then into a volume, and is read back with
 * the cleared texels around it. Both images are used at their second level. */
GPU_TEST(images_are_cleared_and_copied)
{
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    const VkImageSubresourceLayers two_layers = {VK_IMAGE_ASPECT_COLOR_BIT, 1, 1, 2};
    const VkImageSubresourceLayers one_layer = {VK_IMAGE_ASPECT_COLOR_BIT, 1, 0, 1};
    struct buffer source = random_buffer(gpu, 4);
    struct buffer result = gpu_buffer(gpu, BUFFER_B);

    VkCommandBuffer commands = gpu_begin(gpu);
    VkImage layers = create_image(gpu, commands, VK_IMAGE_TYPE_2D, (VkExtent3D){11, 9, 1}, 3);
    VkImage volume = create_image(gpu, commands, VK_IMAGE_TYPE_3D, (VkExtent3D){8, 8, 8}, 1);
    vkCmdCopyBufferToImage(commands, source.handle, layers, general, 1,
                           &(VkBufferImageCopy){0, 10, 5, two_layers, {2, 1, 0}, {3, 2, 1}});
    gpu_barrier(commands);
    vkCmdCopyImage(commands, layers, general, volume, general, 1,
                   &(VkImageCopy){two_layers, {2, 1, 0}, one_layer, {1, 2, 1}, {3, 2, 2}});
    gpu_barrier(commands);
    vkCmdCopyImageToBuffer(commands, volume, general, result.handle, 1,
                           &(VkBufferImageCopy){0, 0, 0, one_layer, {0, 0, 0}, {4, 4, 4}});
    gpu_finish(gpu, commands);

    for (uint32_t i = 0; i < 4 * 4 * 4; i++) {
        uint32_t x = i % 4 - 1;
        uint32_t y = i / 4 % 4 - 2;
        uint32_t z = i / 16 - 1;
        bool is_in_box = x < 3 && y < 2 && z < 2;
        CHECK_EQUAL(result.words[i], is_in_box ? source.words[x + 10 * y + 50 * z] : 0x66ff3300);
    }
}

/* The size is a few of the copy engine's lines and a part of one. */
GPU_TEST(large_fill_and_copy_reach_exactly_to_their_end)
{
    const uint32_t count = 100001;
    const uint64_t size_B = count * sizeof(uint32_t);
    struct buffer source = gpu_buffer(gpu, size_B + 4);
    struct buffer destination = gpu_buffer(gpu, size_B + 4);
    for (uint32_t i = 0; i <= count; i++)
        source.words[i] = i;

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdCopyBuffer(commands, source.handle, destination.handle, 1, &(VkBufferCopy){0, 0, size_B});
    gpu_barrier(commands);
    vkCmdFillBuffer(commands, source.handle, 0, size_B, 9);
    gpu_finish(gpu, commands);

    for (uint32_t i = 0; i <= count; i++) {
        CHECK_EQUAL(destination.words[i], i < count ? i : 0);
        CHECK_EQUAL(source.words[i], i < count ? 9 : count);
    }
}
