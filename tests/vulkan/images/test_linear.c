/* Transfers with linear images of every type, with levels and layers. */
#include "tests/vulkan/canvas.h"

#include <stdlib.h>

#define COLOR VK_IMAGE_ASPECT_COLOR_BIT
#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define LINEAR VK_IMAGE_TILING_LINEAR
#define OPTIMAL VK_IMAGE_TILING_OPTIMAL
#define TRANSFERS (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)
#define LEVELS 3

struct shape {
    VkImageType type;
    VkExtent3D extent;
    uint32_t layer_count;
};

static const struct shape shapes[] = {
    {VK_IMAGE_TYPE_1D, {70, 1, 1}, 3},
    {VK_IMAGE_TYPE_2D, {18, 10, 1}, 3},
    {VK_IMAGE_TYPE_3D, {18, 10, 6}, 1},
};

struct image {
    struct shape shape;
    VkImage handle;
    VkDeviceMemory memory;
    uint64_t size_B;
};

static bool linear_images_have(struct gpu *gpu, VkFormatFeatureFlags feature)
{
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(gpu->physical, CANVAS_FORMAT, &properties);
    return properties.linearTilingFeatures & feature;
}

/* It is cleared to red. The host can see a linear one. */
static struct image create_image(struct gpu *gpu, VkCommandBuffer commands, struct shape shape,
                                 VkImageTiling tiling)
{
    VkImageCreateInfo info =
        INFO(IMAGE_CREATE_INFO, .imageType = shape.type, .format = CANVAS_FORMAT,
             .extent = shape.extent, .mipLevels = LEVELS, .arrayLayers = shape.layer_count,
             .samples = VK_SAMPLE_COUNT_1_BIT, .tiling = tiling, .usage = TRANSFERS);
    struct image image = {.shape = shape, .handle = gpu_unbound_image(gpu, &info)};

    VkMemoryPropertyFlags visible =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image.handle, &needs);
    image.size_B = needs.size;
    image.memory = gpu_bind_image(gpu, image.handle, tiling == LINEAR ? visible : 0);

    VkImageSubresourceRange all = {COLOR, 0, LEVELS, 0, shape.layer_count};
    gpu_change_layout(commands, image.handle, COLOR, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    vkCmdClearColorImage(commands, image.handle, GENERAL,
                         &(VkClearColorValue){.float32 = {1, 0, 0, 1}}, 1, &all);
    gpu_barrier(commands);
    return image;
}

static VkBufferImageCopy whole_level(struct shape shape, uint32_t level)
{
    return (VkBufferImageCopy){
        .imageSubresource = {COLOR, level, 0, shape.layer_count},
        .imageExtent = {MAX(shape.extent.width >> level, 1), MAX(shape.extent.height >> level, 1),
                        MAX(shape.extent.depth >> level, 1)},
    };
}

static size_t texel_count(struct shape shape, uint32_t level)
{
    VkExtent3D extent = whole_level(shape, level).imageExtent;
    return (size_t)extent.width * extent.height * extent.depth * shape.layer_count;
}

/* Fills a level with texels that depend only on its number and shape, and returns them. */
static struct buffer fill_level(struct gpu *gpu, VkCommandBuffer commands,
                                const struct image *image, uint32_t level)
{
    size_t count = texel_count(image->shape, level);
    struct buffer texels = gpu_buffer(gpu, count * sizeof(uint32_t));
    uint64_t seed = level + 1;
    for (size_t i = 0; i < count; i++)
        texels.words[i] = check_random(&seed);

    VkBufferImageCopy region = whole_level(image->shape, level);
    vkCmdCopyBufferToImage(commands, texels.handle, image->handle, GENERAL, 1, &region);
    gpu_barrier(commands);
    return texels;
}

static struct buffer read_level(struct gpu *gpu, VkCommandBuffer commands,
                                const struct image *image, uint32_t level)
{
    struct buffer texels = gpu_buffer(gpu, texel_count(image->shape, level) * sizeof(uint32_t));
    VkBufferImageCopy region = whole_level(image->shape, level);

    gpu_barrier(commands);
    vkCmdCopyImageToBuffer(commands, image->handle, GENERAL, texels.handle, 1, &region);
    return texels;
}

/* Compares a level in mapped memory with packed texels, or with red if there are none. */
static void check_level(struct gpu *gpu, const struct image *image, uint32_t level,
                        const uint32_t *expected)
{
    VkExtent3D extent = whole_level(image->shape, level).imageExtent;
    void *map;
    CHECK_VK(vkMapMemory(gpu->device, image->memory, 0, VK_WHOLE_SIZE, 0, &map));

    for (uint32_t layer = 0; layer < image->shape.layer_count; layer++) {
        VkSubresourceLayout layout;
        vkGetImageSubresourceLayout(gpu->device, image->handle,
                                    &(VkImageSubresource){COLOR, level, layer}, &layout);
        CHECK(layout.offset + layout.size <= image->size_B);

        for (uint32_t row = 0; row < extent.height * extent.depth; row++) {
            uint64_t row_offset_B =
                row / extent.height * layout.depthPitch + row % extent.height * layout.rowPitch;
            const uint32_t *texels = (uint32_t *)((char *)map + layout.offset + row_offset_B);
            CHECK(row_offset_B + extent.width * sizeof(uint32_t) <= layout.size);

            for (uint32_t x = 0; x < extent.width; x++)
                CHECK_EQUAL(texels[x], expected ? *expected++ : RED);
        }
    }
    vkUnmapMemory(gpu->device, image->memory);
}

GPU_TEST(linear_images_have_every_shape_only_for_transfers)
{
    for (size_t i = 0; i < ARRAY_LENGTH(shapes); i++) {
        VkImageType type = shapes[i].type;
        VkImageFormatProperties linear;
        VkImageFormatProperties optimal;
        CHECK_VK(vkGetPhysicalDeviceImageFormatProperties(gpu->physical, VK_FORMAT_B8G8R8A8_UNORM,
                                                          type, LINEAR, TRANSFERS, 0, &linear));
        CHECK_VK(vkGetPhysicalDeviceImageFormatProperties(gpu->physical, VK_FORMAT_B8G8R8A8_UNORM,
                                                          type, OPTIMAL, TRANSFERS, 0, &optimal));
        CHECK_EQUAL(linear.maxMipLevels, optimal.maxMipLevels);
        CHECK_EQUAL(linear.maxArrayLayers, optimal.maxArrayLayers);

        VkResult result = vkGetPhysicalDeviceImageFormatProperties(
            gpu->physical, CANVAS_FORMAT, type, LINEAR, VK_IMAGE_USAGE_SAMPLED_BIT, 0, &linear);
        CHECK_EQUAL(result, type == VK_IMAGE_TYPE_2D ? VK_SUCCESS : VK_ERROR_FORMAT_NOT_SUPPORTED);
        CHECK(linear.maxMipLevels <= 1 && linear.maxArrayLayers <= 1);
    }
}

GPU_TEST(linear_images_are_cleared_and_copied_where_their_layouts_say)
{
    for (size_t i = 0; i < ARRAY_LENGTH(shapes); i++) {
        VkCommandBuffer commands = gpu_begin(gpu);
        struct image source = create_image(gpu, commands, shapes[i], LINEAR);
        struct image destination = create_image(gpu, commands, shapes[i], LINEAR);
        struct buffer levels[LEVELS];
        for (uint32_t level = 0; level < LEVELS; level++)
            levels[level] = fill_level(gpu, commands, &source, level);

        VkBufferImageCopy second = whole_level(shapes[i], 1);
        VkImageCopy region = {.srcSubresource = second.imageSubresource,
                              .dstSubresource = second.imageSubresource,
                              .extent = second.imageExtent};
        vkCmdCopyImage(commands, source.handle, GENERAL, destination.handle, GENERAL, 1, &region);
        struct buffer copied = read_level(gpu, commands, &destination, 1);
        gpu_finish(gpu, commands);

        check_level(gpu, &source, 1, copied.words);
        for (uint32_t level = 0; level < LEVELS; level++) {
            check_level(gpu, &source, level, levels[level].words);
            check_level(gpu, &destination, level, level == 1 ? levels[1].words : NULL);
        }
    }
}

/* Enlarges one image's second level into the first of another, and reads that. */
static struct buffer blit(struct gpu *gpu, VkCommandBuffer commands, struct shape shape,
                          VkImageTiling tiling, VkFilter filter)
{
    bool can_draw = linear_images_have(gpu, VK_FORMAT_FEATURE_BLIT_DST_BIT);
    struct image source = create_image(gpu, commands, shape, tiling);
    struct image destination = create_image(gpu, commands, shape, can_draw ? tiling : OPTIMAL);
    VkBufferImageCopy from = whole_level(shape, 1);
    VkBufferImageCopy to = whole_level(shape, 0);
    VkImageBlit region = {.srcSubresource = from.imageSubresource,
                          .dstSubresource = to.imageSubresource};
    memcpy(&region.srcOffsets[1], &from.imageExtent, sizeof(VkOffset3D));
    memcpy(&region.dstOffsets[1], &to.imageExtent, sizeof(VkOffset3D));

    fill_level(gpu, commands, &source, 1);
    vkCmdBlitImage(commands, source.handle, GENERAL, destination.handle, GENERAL, 1, &region,
                   filter);
    return read_level(gpu, commands, &destination, 0);
}

GPU_TEST(linear_images_are_blitted_as_optimal_ones_are)
{
    for (size_t i = 0; i < ARRAY_LENGTH(shapes); i++) {
        for (VkFilter filter = VK_FILTER_NEAREST; filter <= VK_FILTER_LINEAR; filter++) {
            VkCommandBuffer commands = gpu_begin(gpu);
            struct buffer linear = blit(gpu, commands, shapes[i], LINEAR, filter);
            struct buffer optimal = blit(gpu, commands, shapes[i], OPTIMAL, filter);
            gpu_finish(gpu, commands);

            int tolerance = filter == VK_FILTER_LINEAR ? 1 : 0;
            for (size_t byte = 0; byte < texel_count(shapes[i], 0) * sizeof(uint32_t); byte++)
                CHECK(abs(linear.bytes[byte] - optimal.bytes[byte]) <= tolerance);
        }
    }
}

/* The destination is linear wherever that can be resolved to. */
GPU_TEST(resolve_reaches_one_layer_of_one_level)
{
    const struct shape shape = {VK_IMAGE_TYPE_2D, {2 * CANVAS_WIDTH, 2 * CANVAS_HEIGHT, 1}, 3};
    bool can_draw = linear_images_have(gpu, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT);

    VkCommandBuffer commands = gpu_begin(gpu);
    struct image destination = create_image(gpu, commands, shape, can_draw ? LINEAR : OPTIMAL);
    struct picture source = canvas_picture(gpu, commands, CANVAS_FORMAT, VK_SAMPLE_COUNT_4_BIT, 1);
    canvas_begin(commands, &source, NULL);
    vkCmdEndRendering(commands);
    gpu_barrier(commands);

    VkImageResolve region = {.srcSubresource = {COLOR, 0, 0, 1},
                             .dstSubresource = {COLOR, 1, 1, 1},
                             .extent = {CANVAS_WIDTH, CANVAS_HEIGHT, 1}};
    vkCmdResolveImage(commands, source.image, GENERAL, destination.handle, GENERAL, 1, &region);
    struct buffer result = read_level(gpu, commands, &destination, 1);
    gpu_finish(gpu, commands);

    for (size_t i = 0; i < texel_count(shape, 1); i++)
        CHECK_EQUAL(result.words[i], i / (size_t)CANVAS_TEXELS == 1 ? BLACK : RED);
}

/* A blit into a volume names one layer of its source, however many that has. */
GPU_TEST(every_slice_of_a_volume_is_blitted_from_the_same_layer)
{
    const struct shape array = {VK_IMAGE_TYPE_2D, {8, 4, 1}, 3};
    const struct shape volume = {VK_IMAGE_TYPE_3D, {8, 4, 4}, 1};
    const size_t slice_texels = texel_count(array, 0) / array.layer_count;
    const VkImageBlit region = {
        {COLOR, 0, 0, 1}, {{0}, {8, 4, 1}}, {COLOR, 0, 0, 1}, {{0}, {8, 4, 4}}};

    for (VkImageTiling tiling = OPTIMAL; tiling <= LINEAR; tiling++) {
        VkCommandBuffer commands = gpu_begin(gpu);
        struct image source = create_image(gpu, commands, array, tiling);
        struct image destination = create_image(gpu, commands, volume, OPTIMAL);
        struct buffer layers = fill_level(gpu, commands, &source, 0);
        vkCmdBlitImage(commands, source.handle, GENERAL, destination.handle, GENERAL, 1, &region,
                       VK_FILTER_NEAREST);
        struct buffer slices = read_level(gpu, commands, &destination, 0);
        gpu_finish(gpu, commands);

        for (size_t i = 0; i < texel_count(volume, 0); i++)
            CHECK_EQUAL(slices.words[i], layers.words[i % slice_texels]);
    }
}
