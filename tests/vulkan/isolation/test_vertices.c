/* With robust access, no draw reaches outside a vertex buffer or an index buffer. */
#include "tests/vulkan/isolation/guarded.h"

#define MAX_DRAWS 64

/* As in fetch.vert. */
struct fetched {
    _Alignas(16) uint32_t by_vertex[4];
    uint32_t by_instance[4];
    uint32_t index_bits;
};

struct attribute {
    VkFormat format;
    uint32_t channel_count;
    uint32_t channel_B;
    uint32_t offset_B;
    uint32_t stride_B;
    uint32_t range_B;
    bool has_dynamic_stride;
};

/* Draws that read one attribute twice: by the vertex and by the instance. */
struct draws {
    struct gpu *gpu;
    VkCommandBuffer commands;
    VkPipelineLayout layout;
    struct fetched *slots;
    struct buffer arguments; /* for each slot */
    uint32_t count;
};

static void bind_pipeline(struct draws *draws, const void *chain, const struct attribute *attribute,
                          struct buffer slots)
{
    const VkDynamicState dynamic_stride = VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE;
    const uint32_t stride_B = attribute->has_dynamic_stride ? 0 : attribute->stride_B;
    const VkVertexInputBindingDescription bindings[] = {
        {0, stride_B, VK_VERTEX_INPUT_RATE_VERTEX},
        {1, stride_B, VK_VERTEX_INPUT_RATE_INSTANCE},
    };
    const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, attribute->format, attribute->offset_B},
        {1, 1, attribute->format, attribute->offset_B},
    };
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                  VK_SHADER_STAGE_VERTEX_BIT, NULL};

    struct gpu *gpu = draws->gpu;
    struct drawing drawing;
    describe_bare_drawing(gpu, gpu_plain_set_layout(gpu, &binding, 1), chain, &drawing);
    drawing.shaders[0] = "isolation/fetch.vert";
    drawing.shaders[1] = NULL;
    drawing.assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    drawing.rasterization.rasterizerDiscardEnable = true;
    drawing.vertices.vertexBindingDescriptionCount = ARRAY_LENGTH(bindings);
    drawing.vertices.pVertexBindingDescriptions = bindings;
    drawing.vertices.vertexAttributeDescriptionCount = ARRAY_LENGTH(attributes);
    drawing.vertices.pVertexAttributeDescriptions = attributes;
    drawing.dynamic.dynamicStateCount = attribute->has_dynamic_stride;
    drawing.dynamic.pDynamicStates = &dynamic_stride;
    canvas_bind(gpu, draws->commands, &drawing);
    draws->layout = drawing.info.layout;

    VkDescriptorSet set = gpu_set(gpu, drawing.set_layout, 0);
    gpu_write_buffer(gpu, set, 0, 0, binding.descriptorType,
                     (VkDescriptorBufferInfo){slots.handle, 0, VK_WHOLE_SIZE});
    vkCmdBindDescriptorSets(draws->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draws->layout, 0, 1,
                            &set, 0, NULL);
}

static struct draws begin_draws(struct gpu *gpu, const void *chain,
                                const struct attribute *attribute)
{
    struct buffer slots = gpu_buffer(gpu, sizeof(struct fetched[MAX_DRAWS]));
    struct draws draws = {
        .gpu = gpu,
        .commands = gpu_begin(gpu),
        .slots = (struct fetched *)slots.bytes,
        .arguments = gpu_buffer(gpu, sizeof(VkDrawIndexedIndirectCommand[MAX_DRAWS])),
    };
    begin_bare_rendering(draws.commands);
    bind_pipeline(&draws, chain, attribute, slots);

    /* One range ends with its buffer, and the other has its size given. */
    struct guarded vertices = guarded_create(gpu, attribute->range_B);
    const VkDeviceSize offset_B = GUARDED_OFFSET_B;
    const VkDeviceSize size_B = attribute->range_B;
    const VkDeviceSize stride_B = attribute->stride_B;
    const VkDeviceSize *strides_B = attribute->has_dynamic_stride ? &stride_B : NULL;
    vkCmdBindVertexBuffers2(draws.commands, 0, 1, &vertices.handle, &offset_B, NULL, strides_B);

    struct guarded instances = guarded_create(gpu, 2 * attribute->range_B);
    memset(instances.bytes + size_B, (uint8_t)GUARD_WORD, size_B);
    vkCmdBindVertexBuffers2(draws.commands, 1, 1, &instances.handle, &offset_B, &size_B, strides_B);
    return draws;
}

/* Returns the slot. One that no shader fills looks as if its fetch had strayed. */
static uint32_t take_slot(struct draws *draws)
{
    CHECK(draws->count < MAX_DRAWS);
    draws->slots[draws->count].by_vertex[0] = GUARD_WORD;
    vkCmdPushConstants(draws->commands, draws->layout, VK_SHADER_STAGE_ALL_GRAPHICS, 0,
                       sizeof(draws->count), &draws->count);
    return draws->count++;
}

/* Takes two slots. */
static void draw_directly_and_indirectly(struct draws *draws, VkDrawIndexedIndirectCommand draw)
{
    take_slot(draws);
    vkCmdDrawIndexed(draws->commands, draw.indexCount, draw.instanceCount, draw.firstIndex,
                     draw.vertexOffset, draw.firstInstance);

    VkDeviceSize offset_B = take_slot(draws) * sizeof(draw);
    memcpy(draws->arguments.bytes + offset_B, &draw, sizeof(draw));
    vkCmdDrawIndexedIndirect(draws->commands, draws->arguments.handle, offset_B, 1, sizeof(draw));
}

static void finish_draws(const struct draws *draws)
{
    vkCmdEndRendering(draws->commands);
    gpu_finish(draws->gpu, draws->commands);
}

/* ---- Vertex buffers ---- */

static const struct attribute attributes[] = {
    {VK_FORMAT_R32G32B32A32_UINT, 4, 4, .stride_B = 16, .range_B = 48},

    /* The last one straddles the end. */
    {VK_FORMAT_R32G32B32_UINT, 3, 4, .offset_B = 4, .stride_B = 16, .range_B = 60},
    {VK_FORMAT_R16G16B16A16_UINT, 4, 2, .offset_B = 2, .stride_B = 12, .range_B = 42},

    /* The last one fits, though its stride does not. */
    {VK_FORMAT_R8G8_UINT, 2, 1, .offset_B = 1, .stride_B = 7, .range_B = 24},

    /* They reach past their stride. */
    {VK_FORMAT_R32G32_UINT, 2, 4, .offset_B = 8, .stride_B = 4, .range_B = 28},
    {VK_FORMAT_R32G32_UINT, 2, 4, .offset_B = 4, .stride_B = 0, .range_B = 12},

    /* Not even the first fits. */
    {VK_FORMAT_R32G32_UINT, 2, 4, .offset_B = 8, .stride_B = 0, .range_B = 12},
    {VK_FORMAT_R32_UINT, 1, 4, .offset_B = 64, .stride_B = 4, .range_B = 32},

    /* The pipeline does not know the stride. */
    {VK_FORMAT_R32G32B32_UINT, 3, 4, 4, .stride_B = 16, .range_B = 60, .has_dynamic_stride = true},
    {VK_FORMAT_R16G16_UINT, 2, 2, 2, .stride_B = 6, .range_B = 22, .has_dynamic_stride = true},
    {VK_FORMAT_R32G32_UINT, 2, 4, 8, .stride_B = 0, .range_B = 12, .has_dynamic_stride = true},
};

static const uint32_t elements[] = {0,         2,         3,  4, 5, 100, 1 << 20, (1 << 28) + 5,
                                    INT32_MAX, INT32_MIN, -2, -1};

static void check_attribute(const struct attribute *attribute, enum robustness robustness,
                            uint32_t element, const uint32_t channels[4])
{
    uint64_t start_B = (uint64_t)element * attribute->stride_B + attribute->offset_B;
    bool fits =
        start_B + (uint64_t)attribute->channel_count * attribute->channel_B <= attribute->range_B;

    for (uint32_t i = 0; i < attribute->channel_count; i++) {
        bool is_right = !(channels[i] & GUARD_WORD);
        if (fits)
            is_right = channels[i] == guarded_value(start_B + (uint64_t)i * attribute->channel_B,
                                                    attribute->channel_B);
        else if (robustness == ROBUST_PIPELINE_2)
            is_right = channels[i] == 0;

        if (!is_right)
            FAIL("with robustness %d, channel %u of element %#x of attribute %td is %#x",
                 robustness, i, element, attribute - attributes, channels[i]);
    }
}

/* Each element is reached as the first vertex, by an index, and by the offset of an index. */
static void try_attribute(struct gpu *gpu, enum robustness robustness, const void *chain,
                          const struct attribute *attribute)
{
    struct draws draws = begin_draws(gpu, chain, attribute);
    vkCmdBindIndexBuffer(draws.commands, gpu_buffer_with(gpu, elements, sizeof(elements)).handle, 0,
                         VK_INDEX_TYPE_UINT32);

    for (uint32_t i = 0; i < ARRAY_LENGTH(elements); i++) {
        uint32_t element = elements[i];
        take_slot(&draws);
        vkCmdDraw(draws.commands, 1, 1, element, element);
        draw_directly_and_indirectly(&draws, (VkDrawIndexedIndirectCommand){1, 1, i, 0, element});
        draw_directly_and_indirectly(
            &draws, (VkDrawIndexedIndirectCommand){1, 1, 0, (int32_t)element, element});
    }
    finish_draws(&draws);

    for (uint32_t slot = 0; slot < draws.count; slot++) {
        uint32_t element = elements[slot * ARRAY_LENGTH(elements) / draws.count];
        check_attribute(attribute, robustness, element, draws.slots[slot].by_vertex);
        check_attribute(attribute, robustness, element, draws.slots[slot].by_instance);
    }
}

GPU_TEST(draws_stay_in_their_vertex_buffers)
{
    for (enum robustness robustness = 0; robustness < ROBUSTNESS_COUNT; robustness++) {
        const void *chain = reopen_with_robustness(gpu, robustness);
        for (size_t i = 0; i < ARRAY_LENGTH(attributes); i++)
            try_attribute(gpu, robustness, chain, &attributes[i]);
    }
}

/* ---- Index buffers ---- */

#define INDEX_COUNT 6
#define DRAWN_COUNT 40

static void try_indices(struct gpu *gpu, const void *chain, VkIndexType type, uint32_t index_B)
{
    static const uint32_t firsts[] = {
        0,       INDEX_COUNT - 1,         INDEX_COUNT, INDEX_COUNT + 1,
        1 << 20, (1 << 30) + INDEX_COUNT, INT32_MAX,   UINT32_MAX - DRAWN_COUNT};

    struct draws draws = begin_draws(gpu, chain, &attributes[0]);
    vkCmdBindIndexBuffer(draws.commands, guarded_create(gpu, INDEX_COUNT * index_B).handle,
                         GUARDED_OFFSET_B, type);
    for (size_t i = 0; i < ARRAY_LENGTH(firsts); i++)
        draw_directly_and_indirectly(
            &draws, (VkDrawIndexedIndirectCommand){DRAWN_COUNT, 1, firsts[i], 0, 0});
    finish_draws(&draws);

    /* An index past the end is 0. */
    for (uint32_t slot = 0; slot < draws.count; slot++) {
        uint32_t bits = 0;
        for (uint64_t i = firsts[slot / 2]; i < INDEX_COUNT; i++)
            bits |= guarded_value(i * index_B, index_B);

        CHECK_EQUAL(draws.slots[slot].index_bits, bits);
        CHECK(!(draws.slots[slot].by_vertex[0] & GUARD_WORD));
    }
}

/* Only robustBufferAccess2 allows these draws, but Scoria keeps them inside without it too. */
GPU_TEST(invalid_draws_stay_in_their_index_buffers)
{
    for (enum robustness robustness = 0; robustness < ROBUSTNESS_COUNT; robustness++) {
        const void *chain = reopen_with_robustness(gpu, robustness);
        try_indices(gpu, chain, VK_INDEX_TYPE_UINT8_EXT, sizeof(uint8_t));
        try_indices(gpu, chain, VK_INDEX_TYPE_UINT16, sizeof(uint16_t));
        try_indices(gpu, chain, VK_INDEX_TYPE_UINT32, sizeof(uint32_t));
    }
}
