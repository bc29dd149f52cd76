/* Sampled images, storage images and texel buffers, as compute shaders see them. */
#include "tests/vulkan/resources.h"

#include <math.h>

#define COLOR VK_IMAGE_ASPECT_COLOR_BIT
#define SAMPLED (VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)
#define BLOCK_SIDE 4

#define IMAGE(TYPE, FORMAT, width, height, depth, ...)                                       \
    ((VkImageCreateInfo)INFO(IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_##TYPE,           \
                             .format = VK_FORMAT_##FORMAT, .extent = {width, height, depth}, \
                             __VA_ARGS__))
#define SAMPLER(...) ((VkSamplerCreateInfo)INFO(SAMPLER_CREATE_INFO, __VA_ARGS__))

struct image {
    VkImageCreateInfo info;
    VkImage handle;
    VkMemoryRequirements needs;
    VkImageAspectFlags aspect;
};

/* Counts that are 0 become 1. */
static struct image create_unbound(struct gpu *gpu, VkImageCreateInfo info)
{
    info.mipLevels = MAX(info.mipLevels, 1);
    info.arrayLayers = MAX(info.arrayLayers, 1);
    info.samples = MAX(info.samples, VK_SAMPLE_COUNT_1_BIT);

    struct image image = {
        .info = info,
        .handle = gpu_unbound_image(gpu, &info),
        .aspect = info.format == VK_FORMAT_D16_UNORM ? VK_IMAGE_ASPECT_DEPTH_BIT : COLOR,
    };
    vkGetImageMemoryRequirements(gpu->device, image.handle, &image.needs);
    return image;
}

static VkImageSubresourceRange all_of(const struct image *image)
{
    return (VkImageSubresourceRange){image->aspect, 0, image->info.mipLevels, 0,
                                     image->info.arrayLayers};
}

static struct image create_image(struct gpu *gpu, VkCommandBuffer commands, VkImageCreateInfo info)
{
    struct image image = create_unbound(gpu, info);
    gpu_bind_image(gpu, image.handle, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    gpu_change_layout(commands, image.handle, image.aspect, VK_IMAGE_LAYOUT_UNDEFINED,
                      VK_IMAGE_LAYOUT_GENERAL);
    return image;
}

static VkBufferImageCopy whole_level(const struct image *image, uint32_t level)
{
    VkExtent3D extent = image->info.extent;
    return (VkBufferImageCopy){
        .imageSubresource = {image->aspect, level, 0, image->info.arrayLayers},
        .imageExtent = {MAX(extent.width >> level, 1), MAX(extent.height >> level, 1),
                        MAX(extent.depth >> level, 1)},
    };
}

/* Returns the buffer that the level will be filled from. */
static struct buffer upload(struct gpu *gpu, VkCommandBuffer commands, const struct image *image,
                            uint32_t level, size_t size_B)
{
    struct buffer staging = gpu_buffer(gpu, size_B);
    VkBufferImageCopy region = whole_level(image, level);

    vkCmdCopyBufferToImage(commands, staging.handle, image->handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &region);
    return staging;
}

static VkImageViewCreateInfo describe_view(const struct image *image, VkImageViewType type)
{
    return (VkImageViewCreateInfo)INFO(IMAGE_VIEW_CREATE_INFO, .image = image->handle,
                                       .viewType = type, .format = image->info.format,
                                       .subresourceRange = all_of(image));
}

struct resource {
    VkDescriptorType type;
    VkDescriptorImageInfo image;
    VkBufferView texels;
};

static struct resource storage_image(struct gpu *gpu, VkImageViewCreateInfo view)
{
    struct resource resource = {.type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                .image.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    if (view.image)
        resource.image.imageView = gpu_image_view(gpu, &view);
    return resource;
}

static struct resource texture(struct gpu *gpu, VkImageViewCreateInfo view,
                               VkSamplerCreateInfo sampler)
{
    struct resource resource = storage_image(gpu, view);

    resource.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    resource.image.sampler = gpu_sampler(gpu, &sampler);
    return resource;
}

static struct resource texel_buffer(struct gpu *gpu, VkDescriptorType type, struct buffer buffer,
                                    VkFormat format, uint64_t size_B)
{
    return (struct resource){type,
                             .texels = gpu_buffer_view(gpu, buffer.handle, format, 0, size_B)};
}

/* After a barrier, with `data` at binding 0 and the resources after it. */
static void dispatch(struct gpu *gpu, VkCommandBuffer commands, const char *shader,
                     struct buffer data, const struct resource *resources, uint32_t resource_count,
                     uint32_t group_count)
{
    VkDescriptorSetLayoutBinding bindings[3];
    for (uint32_t i = 0; i <= resource_count; i++) {
        VkDescriptorType type = i ? resources[i - 1].type : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        bindings[i] = (VkDescriptorSetLayoutBinding){i, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    }

    VkDescriptorSetLayout set_layout = gpu_plain_set_layout(gpu, bindings, resource_count + 1);
    VkPipelineLayout layout = gpu_pipeline_layout(gpu, &set_layout, 1);
    VkDescriptorSet set = gpu_set(gpu, set_layout, 0);

    gpu_write_buffer(gpu, set, 0, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     (VkDescriptorBufferInfo){data.handle, 0, VK_WHOLE_SIZE});
    for (uint32_t i = 0; i < resource_count; i++) {
        VkWriteDescriptorSet write =
            INFO(WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = i + 1, .descriptorCount = 1,
                 .descriptorType = resources[i].type, .pImageInfo = &resources[i].image,
                 .pTexelBufferView = &resources[i].texels);
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }

    gpu_barrier(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      gpu_pipeline(gpu, shader, &(struct pipeline_options){.layout = layout}));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdDispatch(commands, group_count, 1, 1);
}

struct look {
    float point[4];
    float expected[4];
};

/* Finishes the commands with a variant of look.comp. */
static void check_looks(struct gpu *gpu, VkCommandBuffer commands, const char *shader,
                        struct resource resource, const struct look *looks, uint32_t count)
{
    struct buffer points = gpu_buffer(gpu, count * sizeof(looks->point));
    for (size_t i = 0; i < count; i++)
        memcpy(&points.words[4 * i], looks[i].point, sizeof(looks->point));

    dispatch(gpu, commands, shader, points, &resource, 1, count);
    gpu_finish(gpu, commands);

    for (uint32_t i = 0; i < 4 * count; i++) {
        float actual = float_from_bits(points.words[i]);
        float expected = looks[i / 4].expected[i % 4];
        if (!(fabsf(actual - expected) < 0.003f))
            FAIL("channel %u of point %u is %g, not %g", i % 4, i / 4, actual, expected);
    }
}

GPU_TEST(a_view_chooses_levels_layers_and_channels)
{
    VkCommandBuffer commands = gpu_begin(gpu);
    struct image image = create_image(
        gpu, commands,
        IMAGE(2D, B8G8R8A8_UNORM, 300, 40, 1, .mipLevels = 9, .arrayLayers = 3, .usage = SAMPLED));

    for (uint32_t i = 0; i < 9 * 3; i++) {
        uint32_t level = i / 3, layer = i % 3;
        VkClearColorValue color = {.float32 = {(float)level / 10, (float)layer / 10, 0, 0.9f}};
        vkCmdClearColorImage(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, &color, 1,
                             &(VkImageSubresourceRange){COLOR, level, 1, layer, 1});
    }

    VkImageViewCreateInfo view = describe_view(&image, VK_IMAGE_VIEW_TYPE_2D_ARRAY);
    view.subresourceRange = (VkImageSubresourceRange){COLOR, 2, 6, 1, 2};
    view.components = (VkComponentMapping){VK_COMPONENT_SWIZZLE_A, VK_COMPONENT_SWIZZLE_R,
                                           VK_COMPONENT_SWIZZLE_G, VK_COMPONENT_SWIZZLE_ONE};
    static const struct look looks[] = {
        {{0.5f, 0.5f, 0, -3}, {0.9f, 0.2f, 0.1f, 1}},
        {{0.9f, 0.9f, 1, 2}, {0.9f, 0.45f, 0.2f, 1}},
        {{0.1f, 0.1f, 7, 9}, {0.9f, 0.7f, 0.2f, 1}},
    };
    VkSamplerCreateInfo sampler =
        SAMPLER(.mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR, .mipLodBias = 0.5f, .maxLod = 100);
    check_looks(gpu, commands, "images/look_array", texture(gpu, view, sampler), looks,
                ARRAY_LENGTH(looks));
}

GPU_TEST(a_custom_border_is_filtered_with_the_edge)
{
    VkCommandBuffer commands = gpu_begin(gpu);
    struct image image =
        create_image(gpu, commands, IMAGE(2D, B8G8R8A8_UNORM, 1, 1, 1, .usage = SAMPLED));
    upload(gpu, commands, &image, 0, 4).words[0] = 0xff000000;

    VkSamplerCustomBorderColorCreateInfoEXT border =
        INFO(SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT,
             .customBorderColor.float32 = {0.2f, 0.4f, 0.6f, 0.8f});
    VkSamplerCreateInfo sampler = SAMPLER(.pNext = &border, .magFilter = VK_FILTER_LINEAR,
                                          .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                                          .borderColor = VK_BORDER_COLOR_FLOAT_CUSTOM_EXT);
    static const struct look looks[] = {
        {{2, 0.5f}, {0.2f, 0.4f, 0.6f, 0.8f}},
        {{0, 0.5f}, {0.1f, 0.2f, 0.3f, 0.9f}},
    };
    check_looks(gpu, commands, "images/look_array",
                texture(gpu, describe_view(&image, VK_IMAGE_VIEW_TYPE_2D_ARRAY), sampler), looks,
                ARRAY_LENGTH(looks));
}

GPU_TEST(a_cube_may_start_at_any_layer_and_has_no_seams)
{
    VkCommandBuffer commands = gpu_begin(gpu);
    struct image image =
        create_image(gpu, commands,
                     IMAGE(2D, R8_UNORM, 2, 2, 1, .arrayLayers = 7, .usage = SAMPLED,
                           .flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT));
    struct buffer faces = upload(gpu, commands, &image, 0, sizeof(uint32_t[7]));
    for (uint32_t face = 0; face < 6; face++)
        faces.words[face + 1] = face * 0x33333333;

    VkImageViewCreateInfo view = describe_view(&image, VK_IMAGE_VIEW_TYPE_CUBE);
    view.subresourceRange = (VkImageSubresourceRange){COLOR, 0, 1, 1, 6};
    static const struct look looks[] = {
        {{-3, 0, 0}, {0.2f, 0, 0, 1}},
        {{0, 0, -1}, {1, 0, 0, 1}},
        {{0, 1, -1}, {0.7f, 0, 0, 1}},
    };
    check_looks(gpu, commands, "images/look_cube",
                texture(gpu, view, SAMPLER(.magFilter = VK_FILTER_LINEAR)), looks,
                ARRAY_LENGTH(looks));
}

GPU_TEST(depths_are_gathered_and_compared)
{
    VkCommandBuffer commands = gpu_begin(gpu);
    struct image image =
        create_image(gpu, commands, IMAGE(2D, D16_UNORM, 2, 2, 1, .usage = SAMPLED));
    static const uint16_t depths[] = {0x1000, 0x5000, 0x9000, 0xd000};
    memcpy(upload(gpu, commands, &image, 0, sizeof(depths)).bytes, depths, sizeof(depths));

    static const struct look looks[] = {
        {{0.5f, 0.5f, 0, 0.25f}, {1, 1, 1, 0}},
        {{0.5f, 0.5f, 0, 0.75f}, {0, 1, 0, 0}},
    };
    check_looks(gpu, commands, "images/look_shadow",
                texture(gpu, describe_view(&image, VK_IMAGE_VIEW_TYPE_2D_ARRAY),
                        SAMPLER(.compareEnable = true, .compareOp = VK_COMPARE_OP_LESS)),
                looks, ARRAY_LENGTH(looks));
}

GPU_TEST(a_null_texture_is_zero)
{
    static const struct look look = {{0.5f, 0.5f, 1, 0}, {0, 0, 0, 0}};
    check_looks(gpu, gpu_begin(gpu), "images/look_array",
                texture(gpu, (VkImageViewCreateInfo){0}, SAMPLER()), &look, 1);
}

/* Fills each level so that its last block has a value of its own, and looks at that. */
static void check_last_blocks(struct gpu *gpu, VkImageCreateInfo info)
{
    VkCommandBuffer commands = gpu_begin(gpu);
    bool is_3d = info.imageType == VK_IMAGE_TYPE_3D;
    struct look looks[16];

    info.usage = SAMPLED;
    info.mipLevels = highest_bit(info.extent.width) + 1;
    struct image image = create_image(gpu, commands, info);

    for (uint32_t level = 0; level < info.mipLevels; level++) {
        VkExtent3D extent = whole_level(&image, level).imageExtent;
        size_t count = divide_round_up(extent.width, BLOCK_SIDE) *
                       divide_round_up(extent.height, BLOCK_SIDE) * extent.depth *
                       image.info.arrayLayers;

        struct buffer blocks = upload(gpu, commands, &image, level, count * sizeof(uint64_t));
        blocks.bytes[(count - 1) * sizeof(uint64_t)] = 10 + level;
        looks[level] = (struct look){{0.9999f, 0.9999f, is_3d ? 0.9999f : 9, (float)level},
                                     {(float)(10 + level) / UINT8_MAX, 0, 0, 1}};
    }

    VkImageViewType type = is_3d ? VK_IMAGE_VIEW_TYPE_3D : VK_IMAGE_VIEW_TYPE_2D_ARRAY;
    check_looks(gpu, commands, is_3d ? "images/look_volume" : "images/look_array",
                texture(gpu, describe_view(&image, type), SAMPLER(.maxLod = 100)), looks,
                info.mipLevels);
}

/* Each of these sizes has a level with more blocks than halving those of level 0 gives. */
GPU_TEST(copies_reach_the_last_block_of_every_compressed_level)
{
    check_last_blocks(gpu, IMAGE(2D, BC4_UNORM_BLOCK, 20, 44, 1, .arrayLayers = 2));
    check_last_blocks(gpu, IMAGE(2D, BC4_UNORM_BLOCK, 340, 172, 1, .arrayLayers = 3));
    check_last_blocks(gpu, IMAGE(2D, BC4_UNORM_BLOCK, 1300, 4, 1, .arrayLayers = 2));
    check_last_blocks(gpu, IMAGE(3D, BC4_UNORM_BLOCK, 20, 20, 9, .flags = 0));
    check_last_blocks(gpu, IMAGE(3D, BC4_UNORM_BLOCK, 172, 86, 5, .flags = 0));
    check_last_blocks(gpu, IMAGE(3D, BC4_UNORM_BLOCK, 1300, 8, 3, .flags = 0));
}

GPU_TEST(atomics_stay_inside_a_level_of_a_volume)
{
    VkCommandBuffer commands = gpu_begin(gpu);
    struct image image = create_image(
        gpu, commands,
        IMAGE(3D, R32_UINT, 12, 4, 6, .mipLevels = 2,
              .usage = SAMPLED | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT));
    struct buffer texels = upload(gpu, commands, &image, 1, sizeof(uint32_t[3][2][6]));
    struct buffer size = gpu_buffer(gpu, sizeof(int32_t[3]));

    VkImageViewCreateInfo view = describe_view(&image, VK_IMAGE_VIEW_TYPE_3D);
    view.subresourceRange = (VkImageSubresourceRange){COLOR, 1, 1, 0, 1};
    struct resource volume = storage_image(gpu, view);
    dispatch(gpu, commands, "images/count", size, &volume, 1, 1);

    VkBufferImageCopy region = whole_level(&image, 1);
    gpu_barrier(commands);
    vkCmdCopyImageToBuffer(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, texels.handle, 1,
                           &region);
    gpu_finish(gpu, commands);

    CHECK(size.words[0] == 6 && size.words[1] == 2 && size.words[2] == 3);
    for (uint32_t i = 0; i < 3 * 2 * 6; i++)
        CHECK_EQUAL(texels.words[i], i / 6 == 5 ? 8 * (i % 6 + 1) : 0);
}

GPU_TEST(stores_and_fetches_agree_on_the_order_of_samples)
{
    VkCommandBuffer commands = gpu_begin(gpu);
    struct image image =
        create_image(gpu, commands,
                     IMAGE(2D, R32_UINT, 5, 3, 1, .samples = VK_SAMPLE_COUNT_8_BIT,
                           .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT));
    VkImageViewCreateInfo view = describe_view(&image, VK_IMAGE_VIEW_TYPE_2D);
    const struct resource resources[] = {storage_image(gpu, view), texture(gpu, view, SAMPLER())};
    struct buffer results;

    for (uint32_t is_second = 0; is_second < 2; is_second++) {
        results = gpu_buffer(gpu, sizeof(uint32_t[9]));
        results.words[0] = is_second;
        dispatch(gpu, commands, "images/samples", results, resources, ARRAY_LENGTH(resources), 1);
    }
    gpu_finish(gpu, commands);

    for (uint32_t sample = 0; sample < 8; sample++)
        CHECK_EQUAL(results.words[1 + sample], 800 + sample);
}

GPU_TEST(texel_buffers_convert_and_end_at_their_range)
{
    gpu_reopen(gpu, true);

    struct buffer source = gpu_buffer(gpu, sizeof(uint32_t[4]));
    struct buffer destination = gpu_buffer(gpu, sizeof(uint64_t[4]));
    struct buffer sizes = gpu_buffer(gpu, sizeof(int32_t[2]));
    source.words[0] = 0x007f817f;
    source.words[1] = 0x7f7f7f7f;

    const struct resource resources[] = {
        texel_buffer(gpu, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, source, VK_FORMAT_R8G8_SNORM, 4),
        texel_buffer(gpu, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, destination,
                     VK_FORMAT_R16G16B16A16_SFLOAT, sizeof(uint64_t[3])),
    };
    VkCommandBuffer commands = gpu_begin(gpu);
    dispatch(gpu, commands, "images/convert", sizes, resources, ARRAY_LENGTH(resources), 1);
    gpu_finish(gpu, commands);

    static const uint64_t halves[] = {0x3c000000bc003c00, 0x3c00000000003c00, 0x3c00000000000000,
                                      0};
    CHECK(memcmp(destination.bytes, halves, sizeof(halves)) == 0);
    CHECK(sizes.words[0] == 2 && sizes.words[1] == 3);
}

/* What RADV asks for on Navi 21 with compression off. */
TEST(images_on_amd_take_as_much_memory_as_with_radv)
{
    const struct {
        VkImageCreateInfo info;
        uint64_t size_B;
        uint64_t alignment_B;
    } examples[] = {
        {IMAGE(1D, R32G32B32A32_SFLOAT, 8, 1, 1, .mipLevels = 2, .arrayLayers = 3), 1536, 256},
        {IMAGE(2D, R32G32B32A32_SFLOAT, 12, 79, 1, .flags = 0), 20480, 4096},
        {IMAGE(2D, R32G32B32A32_SFLOAT, 128, 128, 1, .arrayLayers = 5), 1310720, 65536},
        {IMAGE(2D, R16G16B16A16_SFLOAT, 4, 7, 1, .samples = 2), 65536, 65536},
        {IMAGE(2D, R8G8_UNORM, 512, 2, 1, .arrayLayers = 6), 196608, 4096},
        {IMAGE(2D, R8G8B8A8_UNORM, 512, 312, 1, .mipLevels = 9), 1179648, 65536},
        {IMAGE(3D, R8G8B8A8_UNORM, 14, 12, 16, .mipLevels = 5), 24576, 4096},
        {IMAGE(2D, BC1_RGBA_UNORM_BLOCK, 6, 2, 1, .arrayLayers = 5), 1280, 256},
        {IMAGE(2D, BC1_RGBA_UNORM_BLOCK, 2788, 32, 1, .mipLevels = 9, .arrayLayers = 6), 1130496,
         4096},
        {IMAGE(2D, S8_UINT, 16, 281, 1, .mipLevels = 9), 262144, 65536},
        {IMAGE(2D, D32_SFLOAT, 44, 512, 1, .mipLevels = 10), 458752, 65536},
        {IMAGE(2D, D32_SFLOAT_S8_UINT, 37, 1875, 1, .arrayLayers = 3, .samples = 4), 8847360,
         65536},
    };
    struct gpu gpu = {.model = "navi21"};
    gpu_open(&gpu, false);

    for (size_t i = 0; i < ARRAY_LENGTH(examples); i++) {
        VkImageCreateInfo info = examples[i].info;
        info.usage = SAMPLED;

        VkMemoryRequirements needs = create_unbound(&gpu, info).needs;
        CHECK_EQUAL(needs.size, examples[i].size_B);
        CHECK_EQUAL(needs.alignment, examples[i].alignment_B);
    }
    gpu_close(&gpu);
}
