/* Commands that bind pipelines, descriptors and push constants. They write nothing until the next
 * dispatch or draw. */
#include "icd/vk/command_buffer.h"
#include "icd/vk/descriptor_set.h"
#include "icd/vk/pipeline_layout.h"
#include "icd/vk/pipeline_state.h"

static void bind_graphics_pipeline(struct command_buffer *commands,
                                   const struct graphics_pipeline *pipeline)
{
    /* Even the same pipeline undoes the commands that have set its static state since. */
    struct graphics_state *state = &commands->graphics;
    apply_static_state(state, pipeline);
    if (state->pipeline == pipeline)
        return;

    state->pipeline = pipeline;
    state->dirty |= DIRTY_SHADER | DIRTY_ROOT;
    commands->subgroup_scratch_B = MAX(commands->subgroup_scratch_B, pipeline->subgroup_scratch_B);
}

void scoria_CmdBindPipeline(VkCommandBuffer handle, VkPipelineBindPoint bind_point,
                            VkPipeline pipeline_handle)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    const struct pipeline *pipeline = pipeline_from_handle(pipeline_handle);

    if (bind_point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
        bind_graphics_pipeline(commands, (const struct graphics_pipeline *)pipeline);
    } else if (commands->compute.shader != pipeline->programs) {
        commands->compute.shader = pipeline->programs;
        commands->compute.dirty |= DIRTY_SHADER | DIRTY_ROOT;
    }
}

/* The bindings of a bind point, whose root is about to change. */
static struct bindings *change_bindings(struct command_buffer *commands,
                                        VkPipelineBindPoint bind_point)
{
    if (bind_point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
        commands->graphics.dirty |= DIRTY_ROOT;
        return &commands->graphics.bindings;
    }

    commands->compute.dirty |= DIRTY_ROOT;
    return &commands->compute.bindings;
}

static void push_constants(struct command_buffer *commands, VkPipelineBindPoint bind_point,
                           uint32_t offset_B, uint32_t size_B, const void *values)
{
    struct bindings *bindings = change_bindings(commands, bind_point);
    bindings->changed_chunks |= root_chunks_of(offset_B, size_B);
    memcpy(&bindings->root.push_constants[offset_B], values, size_B);
}

void scoria_CmdPushConstants(VkCommandBuffer handle, MAYBE_UNUSED VkPipelineLayout layout,
                             VkShaderStageFlags stages, uint32_t offset_B, uint32_t size_B,
                             const void *values)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    if (stages & VK_SHADER_STAGE_COMPUTE_BIT)
        push_constants(commands, VK_PIPELINE_BIND_POINT_COMPUTE, offset_B, size_B, values);
    if (stages & VK_SHADER_STAGE_ALL_GRAPHICS)
        push_constants(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, offset_B, size_B, values);
}

static void bind_set_address(struct bindings *bindings, uint32_t set, uint64_t address)
{
    size_t offset_B = offsetof(struct root, set_addresses) + set * sizeof(uint32_t);
    bindings->changed_chunks |= UINT64_C(1) << offset_B / ROOT_CHUNK_B;
    bindings->root.set_addresses[set] = address;
}

void scoria_CmdBindDescriptorSets(VkCommandBuffer handle, VkPipelineBindPoint bind_point,
                                  VkPipelineLayout layout, uint32_t first, uint32_t count,
                                  const VkDescriptorSet *sets, uint32_t dynamic_count,
                                  const uint32_t *dynamic_offsets)
{
    struct bindings *bindings = change_bindings(command_buffer_from_handle(handle), bind_point);
    for (uint32_t i = 0; i < count; i++)
        bind_set_address(bindings, first + i, descriptor_set_from_handle(sets[i])->address);
    if (!dynamic_count)
        return;

    uint32_t first_dynamic = pipeline_layout_from_handle(layout)->first_dynamic[first];
    struct buffer_descriptor *descriptor = &bindings->root.dynamic_buffers[first_dynamic];
    bindings->changed_chunks |= root_chunks_of((char *)descriptor - (char *)&bindings->root,
                                               dynamic_count * sizeof(*descriptor));

    for (uint32_t i = 0; i < count; i++) {
        const struct descriptor_set *set = descriptor_set_from_handle(sets[i]);
        for (uint32_t j = 0; j < set->storage.layout->dynamic_count; j++) {
            *descriptor = set->dynamic_buffers[j];
            descriptor->address += descriptor->address ? *dynamic_offsets : 0;
            dynamic_offsets++;
            descriptor++;
        }
    }
}

static struct descriptor_storage push_storage(struct bindings *bindings, VkPipelineLayout layout,
                                              uint32_t set)
{
    return (struct descriptor_storage){
        .layout = pipeline_layout_from_handle(layout)->set_layouts[set],
        .memory = (char *)bindings->pushed_set,
    };
}

/* Returns the set's address. */
static uint64_t upload_pushed_set(struct command_buffer *commands,
                                  const struct descriptor_storage *storage)
{
    if (!storage->layout->size_B)
        return 0;

    uint64_t address = 0;
    size_t size_B = storage->layout->size_B;
    void *copy =
        command_buffer_allocate(commands, size_B, commands->vendor->set_alignment_B, &address);

    write_immutable_samplers(commands->vendor, storage, 0);
    if (copy)
        memcpy(copy, storage->memory, size_B);
    return address;
}

void scoria_CmdPushDescriptorSetKHR(VkCommandBuffer handle, VkPipelineBindPoint bind_point,
                                    VkPipelineLayout layout, uint32_t set, uint32_t write_count,
                                    const VkWriteDescriptorSet *writes)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    struct bindings *bindings = change_bindings(commands, bind_point);
    struct descriptor_storage storage = push_storage(bindings, layout, set);

    for (uint32_t i = 0; i < write_count; i++)
        write_descriptors(commands->vendor, &storage, &writes[i]);
    bind_set_address(bindings, set, upload_pushed_set(commands, &storage));
}

void scoria_CmdPushDescriptorSetWithTemplateKHR(VkCommandBuffer handle,
                                                VkDescriptorUpdateTemplate template,
                                                VkPipelineLayout layout, uint32_t set,
                                                const void *data)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    struct bindings *bindings = change_bindings(commands, descriptor_template_bind_point(template));
    struct descriptor_storage storage = push_storage(bindings, layout, set);

    write_descriptor_template(commands->vendor, &storage, template, data);
    bind_set_address(bindings, set, upload_pushed_set(commands, &storage));
}
