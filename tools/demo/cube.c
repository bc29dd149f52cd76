/* Draws the scene with a depth buffer, a filtered texture and four samples a pixel. */
#include "tools/demo/scene.h"

#include "tools/demo/cube_frag.h"
#include "tools/demo/cube_vert.h"

#define COLOUR_FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define DEPTH_FORMAT VK_FORMAT_D16_UNORM
#define SAMPLES VK_SAMPLE_COUNT_4_BIT
#define STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)
#define DESCRIPTOR_TYPE VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
#define FACES 6
#define CORNERS 4

static const VkRect2D whole_picture = {.extent = {PICTURE_WIDTH, PICTURE_HEIGHT}};

enum image_role {
    TEXTURE,
    COLOUR,
    DEPTH,
    RESOLVED,
    IMAGE_COUNT,
};

static const struct image_kind {
    VkFormat format;
    VkImageAspectFlags aspect;
    VkExtent3D extent;
    VkSampleCountFlagBits samples;
    VkImageUsageFlags usage;
} kinds[IMAGE_COUNT] = {
    [TEXTURE] = {COLOUR_FORMAT,
                 VK_IMAGE_ASPECT_COLOR_BIT,
                 {TEXTURE_SIDE, TEXTURE_SIDE, 1},
                 VK_SAMPLE_COUNT_1_BIT,
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT},
    [COLOUR] = {COLOUR_FORMAT,
                VK_IMAGE_ASPECT_COLOR_BIT,
                {PICTURE_WIDTH, PICTURE_HEIGHT, 1},
                SAMPLES,
                VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT},
    [DEPTH] = {DEPTH_FORMAT,
               VK_IMAGE_ASPECT_DEPTH_BIT,
               {PICTURE_WIDTH, PICTURE_HEIGHT, 1},
               SAMPLES,
               VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT},
    [RESOLVED] = {COLOUR_FORMAT,
                  VK_IMAGE_ASPECT_COLOR_BIT,
                  {PICTURE_WIDTH, PICTURE_HEIGHT, 1},
                  VK_SAMPLE_COUNT_1_BIT,
                  VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT},
};

struct image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
};

struct objects {
    struct image images[IMAGE_COUNT];
    struct host_buffer texels;
    struct host_buffer pixels;
    VkSampler sampler;
    struct layout layout;
    VkPipeline pipeline;
};

static struct image create_image(const struct gpu *gpu, const struct image_kind *kind)
{
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = kind->format,
        .extent = kind->extent,
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = kind->samples,
        .usage = kind->usage,
    };
    struct image image;
    CALL(vkCreateImage, gpu->device, &info, NULL, &image.handle);

    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(gpu->device, image.handle, &requirements);
    image.memory = gpu_allocate(gpu, &requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CALL(vkBindImageMemory, gpu->device, image.handle, image.memory, 0);

    const VkImageViewCreateInfo view_info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image.handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = kind->format,
        .subresourceRange = {kind->aspect, 0, 1, 0, 1},
    };
    CALL(vkCreateImageView, gpu->device, &view_info, NULL, &image.view);
    return image;
}

static VkSampler create_sampler(const struct gpu *gpu)
{
    const VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = VK_FILTER_LINEAR,
        .minFilter = VK_FILTER_LINEAR,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    };
    VkSampler sampler;
    CALL(vkCreateSampler, gpu->device, &info, NULL, &sampler);
    return sampler;
}

/* All of the pipeline but its stages and layout. */
static const VkGraphicsPipelineCreateInfo fixed_state = {
    .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
    .pNext =
        &(VkPipelineRenderingCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
            .colorAttachmentCount = 1,
            .pColorAttachmentFormats = &(VkFormat){COLOUR_FORMAT},
            .depthAttachmentFormat = DEPTH_FORMAT,
        },
    .pVertexInputState =
        &(VkPipelineVertexInputStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        },
    .pInputAssemblyState =
        &(VkPipelineInputAssemblyStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
        },
    .pViewportState =
        &(VkPipelineViewportStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            .viewportCount = 1,
            .pViewports = &(VkViewport){0, 0, PICTURE_WIDTH, PICTURE_HEIGHT, 0, 1},
            .scissorCount = 1,
            .pScissors = &whole_picture,
        },
    .pRasterizationState =
        &(VkPipelineRasterizationStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .lineWidth = 1,
        },
    .pMultisampleState =
        &(VkPipelineMultisampleStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = SAMPLES,
        },
    .pDepthStencilState =
        &(VkPipelineDepthStencilStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = VK_TRUE,
            .depthWriteEnable = VK_TRUE,
            .depthCompareOp = VK_COMPARE_OP_LESS,
        },
    .pColorBlendState =
        &(VkPipelineColorBlendStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = 1,
            .pAttachments =
                &(VkPipelineColorBlendAttachmentState){
                    .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                      VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
                },
        },
};

static VkPipeline create_pipeline(const struct gpu *gpu, const struct layout *layout)
{
    const VkPipelineShaderStageCreateInfo stages[] = {
        gpu_create_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, cube_vert, sizeof(cube_vert)),
        gpu_create_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, cube_frag, sizeof(cube_frag)),
    };
    VkGraphicsPipelineCreateInfo info = fixed_state;
    info.stageCount = ARRAY_LENGTH(stages);
    info.pStages = stages;
    info.layout = layout->pipeline;

    VkPipeline pipeline;
    CALL(vkCreateGraphicsPipelines, gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);

    for (size_t i = 0; i < ARRAY_LENGTH(stages); i++)
        vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
    return pipeline;
}

static struct objects create_objects(const struct gpu *gpu, const struct scene *scene)
{
    struct objects vk = {
        .texels = gpu_create_buffer(gpu, sizeof(scene->texture), VK_BUFFER_USAGE_TRANSFER_SRC_BIT),
        .pixels = gpu_create_buffer(gpu, sizeof(struct picture), VK_BUFFER_USAGE_TRANSFER_DST_BIT),
        .sampler = create_sampler(gpu),
        .layout = gpu_create_layout(gpu, DESCRIPTOR_TYPE, STAGES, sizeof(struct pose)),
    };
    vk.pipeline = create_pipeline(gpu, &vk.layout);
    memcpy(vk.texels.bytes, scene->texture, sizeof(scene->texture));

    for (int role = 0; role < IMAGE_COUNT; role++)
        vk.images[role] = create_image(gpu, &kinds[role]);
    return vk;
}

static void destroy_objects(const struct gpu *gpu, const struct objects *vk)
{
    for (int role = 0; role < IMAGE_COUNT; role++) {
        vkDestroyImageView(gpu->device, vk->images[role].view, NULL);
        vkDestroyImage(gpu->device, vk->images[role].handle, NULL);
        vkFreeMemory(gpu->device, vk->images[role].memory, NULL);
    }

    vkDestroyPipeline(gpu->device, vk->pipeline, NULL);
    gpu_destroy_layout(gpu, &vk->layout);
    vkDestroySampler(gpu->device, vk->sampler, NULL);
    gpu_destroy_buffer(gpu, &vk->pixels);
    gpu_destroy_buffer(gpu, &vk->texels);
}

/* Waits for all earlier work, and brings the image into the general layout. */
static void make_ready(VkCommandBuffer commands, const struct objects *vk, enum image_role role,
                       VkImageLayout old_layout)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = old_layout,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = vk->images[role].handle,
        .subresourceRange = {kinds[role].aspect, 0, 1, 0, 1},
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static VkBufferImageCopy whole_image(enum image_role role)
{
    return (VkBufferImageCopy){
        .imageSubresource = {kinds[role].aspect, 0, 0, 1},
        .imageExtent = kinds[role].extent,
    };
}

static void begin_rendering(VkCommandBuffer commands, const struct objects *vk,
                            struct rgba background)
{
    VkRenderingAttachmentInfo colour = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = vk->images[COLOUR].view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT,
        .resolveImageView = vk->images[RESOLVED].view,
        .resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
    };
    for (size_t i = 0; i < ARRAY_LENGTH(background.channels); i++)
        colour.clearValue.color.float32[i] = (float)background.channels[i] / UINT8_MAX;

    const VkRenderingAttachmentInfo depth = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = vk->images[DEPTH].view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .clearValue.depthStencil.depth = 1,
    };
    const VkRenderingInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea = whole_picture,
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &colour,
        .pDepthAttachment = &depth,
    };
    vkCmdBeginRendering(commands, &info);
}

static void record_draw(const struct gpu *gpu, VkCommandBuffer commands, const struct objects *vk,
                        const struct scene *scene)
{
    const VkWriteDescriptorSet write = {
        .descriptorType = DESCRIPTOR_TYPE,
        .pImageInfo = &(VkDescriptorImageInfo){vk->sampler, vk->images[TEXTURE].view,
                                               VK_IMAGE_LAYOUT_GENERAL},
    };

    begin_rendering(commands, vk, scene->background);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, vk->pipeline);
    gpu_push_descriptor(gpu, commands, VK_PIPELINE_BIND_POINT_GRAPHICS, &vk->layout, write);
    vkCmdPushConstants(commands, vk->layout.pipeline, STAGES, 0, sizeof(scene->pose), &scene->pose);
    vkCmdDraw(commands, CORNERS, FACES, 0, 0);
    vkCmdEndRendering(commands);
}

void draw_cube(const struct gpu *gpu, const struct scene *scene, struct picture *picture)
{
    struct objects vk = create_objects(gpu, scene);
    const VkBufferImageCopy upload = whole_image(TEXTURE);
    const VkBufferImageCopy download = whole_image(RESOLVED);

    VkCommandBuffer commands = gpu_begin(gpu);
    for (int role = 0; role < IMAGE_COUNT; role++)
        make_ready(commands, &vk, role, VK_IMAGE_LAYOUT_UNDEFINED);

    vkCmdCopyBufferToImage(commands, vk.texels.handle, vk.images[TEXTURE].handle,
                           VK_IMAGE_LAYOUT_GENERAL, 1, &upload);
    make_ready(commands, &vk, TEXTURE, VK_IMAGE_LAYOUT_GENERAL);

    record_draw(gpu, commands, &vk, scene);

    make_ready(commands, &vk, RESOLVED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyImageToBuffer(commands, vk.images[RESOLVED].handle, VK_IMAGE_LAYOUT_GENERAL,
                           vk.pixels.handle, 1, &download);
    gpu_finish(gpu, commands);

    memcpy(picture, vk.pixels.bytes, sizeof(*picture));
    destroy_objects(gpu, &vk);
}
