#include "tests/vulkan/canvas.h"

#include <stdlib.h>

#define UNORM8_MAX 255.0f

static const struct {
    char letter;
    uint32_t texel;
} palette[] = {
    {'.', BLACK}, {'r', RED}, {'g', GREEN}, {'b', BLUE}, {'y', YELLOW}, {'w', WHITE},
};

struct picture canvas_picture(struct gpu *gpu, VkCommandBuffer commands, VkFormat format,
                              VkSampleCountFlagBits samples, uint32_t layer_count)
{
    VkImageCreateInfo info = INFO(IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
                                  .format = format, .extent = {CANVAS_WIDTH, CANVAS_HEIGHT, 1},
                                  .mipLevels = 1, .arrayLayers = layer_count, .samples = samples);
    VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, layer_count};

    if (format == CANVAS_DEPTH_FORMAT) {
        all.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
        info.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    } else {
        info.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
                     VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                     VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    }

    struct picture picture = {.image = gpu_image(gpu, commands, &info, all.aspectMask),
                              .layer_count = layer_count};
    VkImageViewCreateInfo view =
        INFO(IMAGE_VIEW_CREATE_INFO, .image = picture.image, .format = format,
             .viewType = layer_count > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
             .subresourceRange = all);
    picture.view = gpu_image_view(gpu, &view);
    return picture;
}

struct picture canvas_plain_picture(struct gpu *gpu, VkCommandBuffer commands)
{
    return canvas_picture(gpu, commands, CANVAS_FORMAT, VK_SAMPLE_COUNT_1_BIT, 1);
}

void canvas_copy(VkCommandBuffer commands, const struct picture *picture, struct buffer texels)
{
    const VkBufferImageCopy region = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, picture->layer_count},
        .imageExtent = {CANVAS_WIDTH, CANVAS_HEIGHT, 1},
    };

    gpu_barrier(commands);
    vkCmdCopyImageToBuffer(commands, picture->image, VK_IMAGE_LAYOUT_GENERAL, texels.handle, 1,
                           &region);
}

struct buffer canvas_read(struct gpu *gpu, VkCommandBuffer commands, const struct picture *picture)
{
    struct buffer texels = gpu_buffer(gpu, picture->layer_count * sizeof(uint32_t[CANVAS_TEXELS]));
    canvas_copy(commands, picture, texels);
    return texels;
}

static uint32_t texel_of(char letter)
{
    for (size_t i = 0; i < ARRAY_LENGTH(palette); i++) {
        if (palette[i].letter == letter)
            return palette[i].texel;
    }
    FAIL("a sketch has no colour '%c'", letter);
}

void canvas_check(const char *file, int line, const uint32_t *texels, const char *sketch)
{
    unsigned index = 0;
    for (; *sketch; sketch++) {
        if (*sketch == ' ')
            continue;

        if (texels[index] != texel_of(*sketch))
            check_fail(file, line, "texel (%u, %u) of layer %u is 0x%08x, not '%c'",
                       index % CANVAS_WIDTH, index / CANVAS_WIDTH % CANVAS_HEIGHT,
                       index / CANVAS_TEXELS, texels[index], *sketch);
        index++;
    }
}

static VkPipelineLayout create_layout(struct gpu *gpu, VkDescriptorSetLayout set)
{
    VkPushConstantRange constants = {VK_SHADER_STAGE_ALL_GRAPHICS, 0, sizeof(struct box)};
    VkPipelineLayoutCreateInfo info =
        INFO(PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = set ? 1 : 0, .pSetLayouts = &set,
             .pushConstantRangeCount = 1, .pPushConstantRanges = &constants);
    VkPipelineLayout layout;
    CHECK_VK(vkCreatePipelineLayout(gpu->device, &info, NULL, &layout));
    GPU_OWN(gpu, PIPELINE_LAYOUT, layout);
    return layout;
}

void canvas_describe(struct gpu *gpu, VkDescriptorSetLayout set, struct drawing *drawing)
{
    static const VkViewport viewport = {0, 0, CANVAS_WIDTH, CANVAS_HEIGHT, 0, 1};
    static const VkRect2D scissor = {{0, 0}, {CANVAS_WIDTH, CANVAS_HEIGHT}};
    static const VkFormat format = CANVAS_FORMAT;

    *drawing = (struct drawing){
        .shaders = {"shaders/box.vert", "shaders/color.frag"},
        .vertices = INFO(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .flags = 0),
        .assembly = INFO(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                         .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .tessellation = INFO(PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3),
        .viewports = INFO(PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
                          .pViewports = &viewport, .scissorCount = 1, .pScissors = &scissor),
        .rasterization = INFO(PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
        .multisampling = INFO(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                              .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .depth = INFO(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .maxDepthBounds = 1),
        .blend.colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
        .blending = INFO(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
                         .pAttachments = &drawing->blend),
        .dynamic = INFO(PIPELINE_DYNAMIC_STATE_CREATE_INFO, .flags = 0),
        .rendering = INFO(PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
                          .pColorAttachmentFormats = &format),
        .set_layout = set,
    };

    drawing->info = (VkGraphicsPipelineCreateInfo){
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &drawing->rendering,
        .pVertexInputState = &drawing->vertices,
        .pInputAssemblyState = &drawing->assembly,
        .pTessellationState = &drawing->tessellation,
        .pViewportState = &drawing->viewports,
        .pRasterizationState = &drawing->rasterization,
        .pMultisampleState = &drawing->multisampling,
        .pDepthStencilState = &drawing->depth,
        .pColorBlendState = &drawing->blending,
        .pDynamicState = &drawing->dynamic,
        .layout = create_layout(gpu, set),
    };
}

void canvas_add_depth(struct drawing *drawing)
{
    drawing->rendering.depthAttachmentFormat = CANVAS_DEPTH_FORMAT;
    drawing->rendering.stencilAttachmentFormat = CANVAS_DEPTH_FORMAT;
}

void canvas_add_tessellation(struct drawing *drawing)
{
    drawing->shaders[2] = "shaders/patch_color.tesc";
    drawing->shaders[3] = "shaders/left_half.tese";
    drawing->assembly.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
}

void canvas_add_vertices(struct drawing *drawing)
{
    static const VkVertexInputBindingDescription binding = {.stride = sizeof(struct vertex)};
    static const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(struct vertex, x)},
        {1, 0, CANVAS_FORMAT, offsetof(struct vertex, color)},
    };

    drawing->shaders[0] = "shaders/vertices.vert";
    drawing->vertices.vertexBindingDescriptionCount = 1;
    drawing->vertices.pVertexBindingDescriptions = &binding;
    drawing->vertices.vertexAttributeDescriptionCount = ARRAY_LENGTH(attributes);
    drawing->vertices.pVertexAttributeDescriptions = attributes;
}

static VkPipelineShaderStageCreateInfo create_stage(struct gpu *gpu, const char *name)
{
    /* In the order of VkShaderStageFlagBits. */
    static const char *const extensions[] = {".vert", ".tesc", ".tese", ".geom", ".frag"};
    unsigned index = 0;
    while (!strstr(name, extensions[index]))
        CHECK(++index < ARRAY_LENGTH(extensions));

    VkPipelineShaderStageCreateInfo stage =
        INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = 1u << index, .pName = "main");
    VkShaderModuleCreateInfo code = gpu_read_shader(name);
    CHECK_VK(vkCreateShaderModule(gpu->device, &code, NULL, &stage.module));
    free((void *)code.pCode);
    return stage;
}

VkPipeline canvas_pipeline(struct gpu *gpu, const struct drawing *drawing)
{
    VkPipelineShaderStageCreateInfo stages[ARRAY_LENGTH(drawing->shaders)];
    VkGraphicsPipelineCreateInfo info = drawing->info;
    info.pStages = stages;
    for (size_t i = 0; i < ARRAY_LENGTH(stages); i++) {
        if (drawing->shaders[i])
            stages[info.stageCount++] = create_stage(gpu, drawing->shaders[i]);
    }

    VkPipeline pipeline;
    CHECK_VK(vkCreateGraphicsPipelines(gpu->device, drawing->cache, 1, &info, NULL, &pipeline));
    GPU_OWN(gpu, PIPELINE, pipeline);

    for (uint32_t i = 0; i < info.stageCount; i++)
        vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
    return pipeline;
}

void canvas_bind(struct gpu *gpu, VkCommandBuffer commands, const struct drawing *drawing)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, canvas_pipeline(gpu, drawing));
}

void canvas_bind_picture(struct gpu *gpu, VkCommandBuffer commands, const struct drawing *drawing,
                         VkDescriptorType type, const struct picture *picture)
{
    VkDescriptorSet set = gpu_set(gpu, drawing->set_layout, 0);
    VkDescriptorImageInfo image = {VK_NULL_HANDLE, picture->view, VK_IMAGE_LAYOUT_GENERAL};
    VkWriteDescriptorSet write = INFO(WRITE_DESCRIPTOR_SET, .dstSet = set, .descriptorCount = 1,
                                      .descriptorType = type, .pImageInfo = &image);

    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, drawing->info.layout, 0, 1,
                            &set, 0, NULL);
}

VkRenderingAttachmentInfo canvas_attachment(const struct picture *picture, uint32_t texel)
{
    VkRenderingAttachmentInfo info =
        INFO(RENDERING_ATTACHMENT_INFO, .imageView = picture->view,
             .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR);
    for (unsigned i = 0; i < 4; i++)
        info.clearValue.color.float32[i] = (float)(uint8_t)(texel >> 8 * i) / UNORM8_MAX;
    return info;
}

VkRenderingInfo canvas_rendering(const VkRenderingAttachmentInfo *color)
{
    return (VkRenderingInfo)INFO(RENDERING_INFO, .renderArea = CANVAS_AREA, .layerCount = 1,
                                 .colorAttachmentCount = 1, .pColorAttachments = color);
}

void canvas_begin(VkCommandBuffer commands, const struct picture *color,
                  const struct picture *depth)
{
    VkRenderingAttachmentInfo colors = canvas_attachment(color, BLACK);
    VkRenderingInfo info = canvas_rendering(&colors);

    VkRenderingAttachmentInfo depths;
    if (depth) {
        depths = canvas_attachment(depth, 0);
        depths.clearValue.depthStencil = (VkClearDepthStencilValue){1, 0};
        info.pDepthAttachment = &depths;
        info.pStencilAttachment = &depths;
    }
    vkCmdBeginRendering(commands, &info);
}

VkRenderPassBeginInfo canvas_pass(struct gpu *gpu, const VkRenderPassCreateInfo *info,
                                  const VkImageView *views, const VkClearValue *clears)
{
    VkRenderPassBeginInfo begin =
        INFO(RENDER_PASS_BEGIN_INFO, .renderArea = CANVAS_AREA,
             .clearValueCount = info->attachmentCount, .pClearValues = clears);
    CHECK_VK(vkCreateRenderPass(gpu->device, info, NULL, &begin.renderPass));
    GPU_OWN(gpu, RENDER_PASS, begin.renderPass);

    VkFramebufferCreateInfo framebuffer =
        INFO(FRAMEBUFFER_CREATE_INFO, .renderPass = begin.renderPass,
             .attachmentCount = info->attachmentCount, .pAttachments = views, .width = CANVAS_WIDTH,
             .height = CANVAS_HEIGHT, .layers = 1);
    CHECK_VK(vkCreateFramebuffer(gpu->device, &framebuffer, NULL, &begin.framebuffer));
    GPU_OWN(gpu, FRAMEBUFFER, begin.framebuffer);
    return begin;
}

void canvas_set_box(VkCommandBuffer commands, const struct drawing *drawing, struct box box)
{
    vkCmdPushConstants(commands, drawing->info.layout, VK_SHADER_STAGE_ALL_GRAPHICS, 0, sizeof(box),
                       &box);
}

void canvas_draw_box(VkCommandBuffer commands, const struct drawing *drawing, struct box box)
{
    canvas_set_box(commands, drawing, box);
    vkCmdDraw(commands, BOX_VERTICES, 1, 0, 0);
}
