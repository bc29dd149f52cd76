/* A few draws whose hardware state test_state.py compares between drivers. It runs on whichever
 * driver the loader finds.
 *
 * The model names a draw by its number of vertices, so each has its own, and none has that of a
 * driver's own clears. Nothing is read back, so that no copy reads a descriptor. */
#include "tests/vulkan/canvas.h"

enum {
    PLAIN = 9,
    TESTED = 12,
    TEXTURED = 15,
    MULTISAMPLED = 18,
    TESSELLATED = 21,
    ALTERNATING = 24,
};

static void open_any_driver(struct gpu *gpu)
{
    VkApplicationInfo application = INFO(APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    VkInstanceCreateInfo instance = INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &application);
    uint32_t count = 1;
    CHECK_VK(vkCreateInstance(&instance, NULL, &gpu->instance));
    CHECK_VK(vkEnumeratePhysicalDevices(gpu->instance, &count, &gpu->physical));

    struct core_features core;
    gpu_read_features(gpu, &core, NULL);
    VkDeviceCreateInfo device = INFO(DEVICE_CREATE_INFO, .pNext = &core.v10);
    gpu_create_device_from(gpu, device, 1, NULL);
}

/* Begins commands that render to new pictures, with the pipeline bound. */
static VkCommandBuffer begin(struct gpu *gpu, VkCommandBuffer commands,
                             const struct drawing *drawing)
{
    VkSampleCountFlagBits samples = drawing->multisampling.rasterizationSamples;
    VkFormat depth_format = drawing->rendering.depthAttachmentFormat;
    struct picture color = canvas_picture(gpu, commands, CANVAS_FORMAT, samples, 1);
    struct picture depth;
    if (depth_format)
        depth = canvas_picture(gpu, commands, depth_format, samples, 1);

    canvas_begin(commands, &color, depth_format ? &depth : NULL);
    canvas_bind(gpu, commands, drawing);
    canvas_set_box(commands, drawing, WHOLE_BOX(RED));
    return commands;
}

static void draw_and_finish(struct gpu *gpu, VkCommandBuffer commands, uint32_t vertex_count)
{
    vkCmdDraw(commands, vertex_count, 1, 0, 0);
    vkCmdEndRendering(commands);
    gpu_finish(gpu, commands);
}

static void draw_plain(struct gpu *gpu)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    draw_and_finish(gpu, begin(gpu, gpu_begin(gpu), &drawing), PLAIN);
}

static void describe_tests(struct drawing *drawing)
{
    canvas_add_depth(drawing);
    drawing->rasterization.cullMode = VK_CULL_MODE_BACK_BIT;
    drawing->rasterization.frontFace = VK_FRONT_FACE_CLOCKWISE;
    drawing->rasterization.depthClampEnable = true;
    drawing->rasterization.depthBiasEnable = true;
    drawing->rasterization.depthBiasConstantFactor = 2;
    drawing->rasterization.depthBiasSlopeFactor = 3;

    drawing->depth.depthTestEnable = true;
    drawing->depth.depthWriteEnable = true;
    drawing->depth.depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL;
    drawing->depth.stencilTestEnable = true;
    drawing->depth.front = (VkStencilOpState){VK_STENCIL_OP_ZERO,
                                              VK_STENCIL_OP_REPLACE,
                                              VK_STENCIL_OP_INVERT,
                                              VK_COMPARE_OP_GREATER,
                                              1,
                                              2,
                                              3};
    drawing->depth.back = (VkStencilOpState){VK_STENCIL_OP_KEEP,
                                             VK_STENCIL_OP_INCREMENT_AND_WRAP,
                                             VK_STENCIL_OP_ZERO,
                                             VK_COMPARE_OP_EQUAL,
                                             4,
                                             5,
                                             6};

    drawing->blend.blendEnable = true;
    drawing->blend.srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA;
    drawing->blend.dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR;
    drawing->blend.srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE;
    drawing->blend.alphaBlendOp = VK_BLEND_OP_REVERSE_SUBTRACT;
    drawing->blend.colorWriteMask &= ~VK_COLOR_COMPONENT_G_BIT;
    drawing->blending.blendConstants[0] = 1;
}

/* Indices, instances, vertex buffers, culling, depth, stencil and blending */
static void draw_tested(struct gpu *gpu)
{
    static const VkVertexInputBindingDescription bindings[] = {
        {0, 8, VK_VERTEX_INPUT_RATE_VERTEX}, {1, 8, VK_VERTEX_INPUT_RATE_INSTANCE}};
    static const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32_SFLOAT, 0}, {1, 1, VK_FORMAT_B8G8R8A8_UNORM, 4}};

    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    describe_tests(&drawing);
    drawing.shaders[0] = "shaders/vertices.vert";
    drawing.assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
    drawing.assembly.primitiveRestartEnable = true;
    drawing.vertices.vertexBindingDescriptionCount = ARRAY_LENGTH(bindings);
    drawing.vertices.pVertexBindingDescriptions = bindings;
    drawing.vertices.vertexAttributeDescriptionCount = ARRAY_LENGTH(attributes);
    drawing.vertices.pVertexAttributeDescriptions = attributes;

    VkCommandBuffer commands = begin(gpu, gpu_begin(gpu), &drawing);
    VkBuffer zeros = gpu_buffer(gpu, 256).handle;
    vkCmdBindVertexBuffers(commands, 0, 2, (VkBuffer[]){zeros, zeros}, (VkDeviceSize[]){0, 64});
    vkCmdBindIndexBuffer(commands, zeros, 128, VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndexed(commands, TESTED, 2, 3, 4, 5);
    vkCmdEndRendering(commands);
    gpu_finish(gpu, commands);
}

static void draw_textured(struct gpu *gpu)
{
    VkSamplerCreateInfo filter =
        INFO(SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR,
             .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
             .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
             .addressModeV = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, .mipLodBias = 1,
             .anisotropyEnable = true, .maxAnisotropy = 4, .maxLod = 3,
             .borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE);
    VkSampler sampler = gpu_sampler(gpu, &filter);

    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                            VK_SHADER_STAGE_FRAGMENT_BIT, &sampler};
    struct drawing drawing;
    canvas_describe(gpu, gpu_plain_set_layout(gpu, &binding, 1), &drawing);
    drawing.shaders[1] = "shaders/texture.frag";

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture texture = canvas_plain_picture(gpu, commands);
    canvas_bind_picture(gpu, commands, &drawing, binding.descriptorType, &texture);
    draw_and_finish(gpu, begin(gpu, commands, &drawing), TEXTURED);
}

static void draw_multisampled(struct gpu *gpu)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.multisampling.rasterizationSamples = VK_SAMPLE_COUNT_4_BIT;
    drawing.multisampling.sampleShadingEnable = true;
    drawing.multisampling.minSampleShading = 1;
    drawing.multisampling.alphaToCoverageEnable = true;
    drawing.multisampling.pSampleMask = &(VkSampleMask){0xb};
    draw_and_finish(gpu, begin(gpu, gpu_begin(gpu), &drawing), MULTISAMPLED);
}

static void draw_tessellated(struct gpu *gpu)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.shaders[2] = "peers/patch.tesc";
    drawing.shaders[3] = "peers/patch.tese";
    drawing.shaders[4] = "peers/outline.geom";
    drawing.assembly.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    drawing.rasterization.lineWidth = 2;
    draw_and_finish(gpu, begin(gpu, gpu_begin(gpu), &drawing), TESSELLATED);
}

static void draw_with_and_without_indices(struct gpu *gpu)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);

    VkCommandBuffer commands = begin(gpu, gpu_begin(gpu), &drawing);
    vkCmdBindIndexBuffer(commands, gpu_buffer(gpu, 256).handle, 0, VK_INDEX_TYPE_UINT32);
    for (unsigned i = 0; i < 2; i++) {
        vkCmdDraw(commands, ALTERNATING, 1, 0, 0);
        vkCmdDrawIndexed(commands, ALTERNATING, 1, 0, 0, 0);
    }
    vkCmdEndRendering(commands);
    gpu_finish(gpu, commands);
}

TEST(all_draws_finish)
{
    struct gpu gpu = {0};
    open_any_driver(&gpu);

    draw_plain(&gpu);
    draw_tested(&gpu);
    draw_textured(&gpu);
    draw_multisampled(&gpu);
    draw_tessellated(&gpu);
    draw_with_and_without_indices(&gpu);
    gpu_close(&gpu);
}
