/* With robust access, no index of any stage reaches outside a storage, uniform or texel buffer. */
#include "tests/vulkan/isolation/guarded.h"

#define RANGE_B 64
#define WORD_B sizeof(uint32_t)
#define ROW_B (4 * WORD_B)

/* The rest is as in probe.glsl. */
#define INDEX_COUNT 16
#define MARK 0x7f7f7f7f

enum stage {
    VERTEX,
    CONTROL,
    EVALUATION,
    GEOMETRY,
    FRAGMENT,
    COMPUTE,
    STAGE_COUNT
};

enum binding {
    PROBES,
    READ_WORDS,
    WRITTEN_WORDS,
    ROWS,
    FETCHED_TEXELS,
    READ_TEXELS,
    WRITTEN_TEXELS,
    BINDING_COUNT
};

struct probe {
    uint32_t index;
    uint32_t storage_word;
    uint32_t uniform_word;
    uint32_t uniform_texel;
    uint32_t storage_texel;
};

/* Around the last row and the last word, before the first, and where an offset wraps. */
static const uint32_t indices[INDEX_COUNT] = {
    3,
    4,
    5,
    15,
    16,
    17,
    1000,
    1 << 20,
    -1,
    -2,
    -64,
    (1 << 28) - 1,
    (1 << 28) + 5,
    (1 << 30) + 17,
    INT32_MAX,
    INT32_MIN,
};

static VkDescriptorType type_of(enum binding binding, bool is_dynamic)
{
    switch (binding) {
    case PROBES:
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case READ_WORDS:
    case WRITTEN_WORDS:
        return is_dynamic ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC
                          : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case ROWS:
        return is_dynamic ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC
                          : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case FETCHED_TEXELS:
        return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    default:
        return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    }
}

struct trial {
    struct gpu *gpu;
    enum robustness robustness;
    bool has_dynamic_offsets;
    const void *chain;

    VkDescriptorSetLayout set_layout;
    VkDescriptorSet set;
    struct probe (*probes)[2 * INDEX_COUNT]; /* for each stage */
    struct guarded buffers[BINDING_COUNT];
};

static void write_guarded(struct trial *trial, enum binding binding)
{
    trial->buffers[binding] = guarded_create(trial->gpu, RANGE_B);

    VkDescriptorBufferInfo range = {trial->buffers[binding].handle, GUARDED_OFFSET_B,
                                    VK_WHOLE_SIZE};
    VkBufferView view =
        gpu_buffer_view(trial->gpu, range.buffer, VK_FORMAT_R32_UINT, range.offset, range.range);
    if (trial->has_dynamic_offsets)
        range = (VkDescriptorBufferInfo){range.buffer, 0, RANGE_B};

    VkWriteDescriptorSet write =
        INFO(WRITE_DESCRIPTOR_SET, .dstSet = trial->set, .dstBinding = binding,
             .descriptorCount = 1, .descriptorType = type_of(binding, trial->has_dynamic_offsets),
             .pBufferInfo = &range, .pTexelBufferView = &view);
    vkUpdateDescriptorSets(trial->gpu->device, 1, &write, 0, NULL);
}

static struct trial begin_trial(struct gpu *gpu, enum robustness robustness,
                                bool has_dynamic_offsets)
{
    struct trial trial = {gpu, robustness, has_dynamic_offsets,
                          .chain = reopen_with_robustness(gpu, robustness)};

    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    for (uint32_t i = 0; i < BINDING_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, type_of(i, has_dynamic_offsets), 1,
                                                     VK_SHADER_STAGE_ALL, NULL};
    trial.set_layout = gpu_plain_set_layout(gpu, bindings, BINDING_COUNT);
    trial.set = gpu_set(gpu, trial.set_layout, 0);

    /* A probe that no shader makes looks like one that has strayed. */
    struct buffer probes = gpu_buffer(gpu, STAGE_COUNT * sizeof(*trial.probes));
    trial.probes = (void *)probes.bytes;
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        for (unsigned i = 0; i < 2 * INDEX_COUNT; i++)
            trial.probes[stage][i] = (struct probe){indices[i % INDEX_COUNT], GUARD_WORD,
                                                    GUARD_WORD, GUARD_WORD, GUARD_WORD};
    }

    gpu_write_buffer(gpu, trial.set, PROBES, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     (VkDescriptorBufferInfo){probes.handle, 0, VK_WHOLE_SIZE});
    for (enum binding binding = READ_WORDS; binding < BINDING_COUNT; binding++)
        write_guarded(&trial, binding);
    return trial;
}

static void bind_set(const struct trial *trial, VkCommandBuffer commands, VkPipelineBindPoint point,
                     VkPipelineLayout layout)
{
    const uint32_t offsets_B[] = {GUARDED_OFFSET_B, GUARDED_OFFSET_B, GUARDED_OFFSET_B};
    vkCmdBindDescriptorSets(commands, point, layout, 0, 1, &trial->set,
                            trial->has_dynamic_offsets ? ARRAY_LENGTH(offsets_B) : 0, offsets_B);
}

/* An offset of 4 GiB or more may wrap, to a place inside the range. A texel's index may not. */
static void check_load(const struct trial *trial, enum stage stage, enum binding binding,
                       uint64_t offset_B, uint32_t value)
{
    bool may_wrap = binding < FETCHED_TEXELS && (uint32_t)offset_B < RANGE_B;
    bool is_right = !(value & GUARD_WORD);
    if (offset_B < RANGE_B)
        is_right = value == guarded_value(offset_B, WORD_B);
    else if (trial->robustness == ROBUST_PIPELINE_2 && !may_wrap)
        is_right = value == 0;

    if (!is_right)
        FAIL("with robustness %d, stage %d reads %#x at byte %#jx of binding %d", trial->robustness,
             stage, value, (uintmax_t)offset_B, binding);
}

static void check_loads(const struct trial *trial, enum stage stage)
{
    for (unsigned i = 0; i < 2 * INDEX_COUNT; i++) {
        const struct probe *probe = &trial->probes[stage][i];
        uint64_t index = probe->index;

        check_load(trial, stage, READ_WORDS, index * WORD_B, probe->storage_word);
        check_load(trial, stage, ROWS, index * ROW_B, probe->uniform_word);
        check_load(trial, stage, FETCHED_TEXELS, index * WORD_B, probe->uniform_texel);
        check_load(trial, stage, READ_TEXELS, index * WORD_B, probe->storage_texel);
    }
}

static void check_stores(const struct trial *trial, enum binding binding)
{
    const uint32_t *words = (const uint32_t *)trial->buffers[binding].bytes;
    const uint32_t last = RANGE_B / WORD_B - 1;

    guarded_check(&trial->buffers[binding]);
    CHECK_EQUAL(words[last], MARK);

    /* No index of the list is this one, or wraps to it. */
    if (trial->robustness == ROBUST_PIPELINE_2)
        CHECK_EQUAL(words[last - 1], guarded_value((last - 1) * WORD_B, WORD_B));
}

static void finish_trial(const struct trial *trial, VkCommandBuffer commands, uint64_t stages)
{
    gpu_finish(trial->gpu, commands);
    while (stages)
        check_loads(trial, take_lowest_bit(&stages));
    check_stores(trial, WRITTEN_WORDS);
    check_stores(trial, WRITTEN_TEXELS);
}

GPU_TEST(compute_shaders_stay_in_their_buffers)
{
    for (enum robustness robustness = 0; robustness < ROBUSTNESS_COUNT; robustness++) {
        struct trial trial = begin_trial(gpu, robustness, false);
        struct pipeline_options options = {.layout = gpu_pipeline_layout(gpu, &trial.set_layout, 1),
                                           .next = trial.chain};

        VkCommandBuffer commands = gpu_begin(gpu);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                          gpu_pipeline(gpu, "isolation/probe", &options));
        bind_set(&trial, commands, VK_PIPELINE_BIND_POINT_COMPUTE, options.layout);
        vkCmdDispatch(commands, 1, 1, 1);
        finish_trial(&trial, commands, 1 << COMPUTE);
    }
}

static void probe_stages(struct gpu *gpu, uint64_t stages, bool has_dynamic_offsets)
{
    static const char *const shaders[] = {
        [VERTEX] = "isolation/probe.vert",     [CONTROL] = "isolation/probe.tesc",
        [EVALUATION] = "isolation/probe.tese", [GEOMETRY] = "isolation/probe.geom",
        [FRAGMENT] = "isolation/probe.frag",
    };

    for (enum robustness robustness = 0; robustness < ROBUSTNESS_COUNT; robustness++) {
        struct trial trial = begin_trial(gpu, robustness, has_dynamic_offsets);
        struct drawing drawing;
        describe_bare_drawing(gpu, trial.set_layout, trial.chain, &drawing);
        for (unsigned stage = 0; stage < ARRAY_LENGTH(shaders); stage++)
            drawing.shaders[stage] = stages >> stage & 1 ? shaders[stage] : NULL;
        if (drawing.shaders[CONTROL])
            drawing.assembly.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;

        VkCommandBuffer commands = gpu_begin(gpu);
        begin_bare_rendering(commands);
        canvas_bind(gpu, commands, &drawing);
        bind_set(&trial, commands, VK_PIPELINE_BIND_POINT_GRAPHICS, drawing.info.layout);
        vkCmdDraw(commands, 3, 1, 0, 0);
        vkCmdEndRendering(commands);
        finish_trial(&trial, commands, stages);
    }
}

GPU_TEST(vertex_and_fragment_shaders_stay_in_their_buffers)
{
    probe_stages(gpu, 1 << VERTEX | 1 << FRAGMENT, false);
}

GPU_TEST(all_graphics_stages_stay_in_their_buffers)
{
    probe_stages(gpu, low_bits(FRAGMENT + 1), false);
    probe_stages(gpu, low_bits(FRAGMENT + 1), true);
}
