/* Commands that change the shader or the root. They write nothing until the next dispatch.
 *
 * Compute is the only bind point that the queues have. */
#include "icd/vk/command_buffer.h"
#include "icd/vk/descriptor_set.h"
#include "icd/vk/pipeline.h"
#include "icd/vk/pipeline_layout.h"

void scoria_CmdBindPipeline(VkCommandBuffer handle, MAYBE_UNUSED VkPipelineBindPoint bind_point,
                            VkPipeline pipeline)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    const struct shader *shader = pipeline_from_handle(pipeline)->programs;
    if (commands->compute.shader != shader) {
        commands->compute.shader = shader;
        commands->compute.dirty = DIRTY_ALL;
    }
}

void scoria_CmdPushConstants(VkCommandBuffer handle, MAYBE_UNUSED VkPipelineLayout layout,
                             VkShaderStageFlags stages, uint32_t offset_B, uint32_t size_B,
                             const void *values)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    if (!(stages & VK_SHADER_STAGE_COMPUTE_BIT))
        return;

    commands->compute.dirty |= DIRTY_ROOT;
    memcpy(&commands->compute.bindings.root.push_constants[offset_B], values, size_B);
}

void scoria_CmdBindDescriptorSets(VkCommandBuffer handle,
                                  MAYBE_UNUSED VkPipelineBindPoint bind_point,
                                  VkPipelineLayout layout, uint32_t first, uint32_t count,
                                  const VkDescriptorSet *sets, uint32_t dynamic_count,
                                  const uint32_t *dynamic_offsets)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    struct root *root = &commands->compute.bindings.root;
    commands->compute.dirty |= DIRTY_ROOT;

    for (uint32_t i = 0; i < count; i++)
        root->set_addresses[first + i] = descriptor_set_from_handle(sets[i])->address;
    if (!dynamic_count)
        return;

    uint32_t first_dynamic = pipeline_layout_from_handle(layout)->first_dynamic[first];
    struct buffer_descriptor *descriptor = &root->dynamic_buffers[first_dynamic];
    for (uint32_t i = 0; i < count; i++) {
        const struct descriptor_set *set = descriptor_set_from_handle(sets[i]);
        for (uint32_t j = 0; j < set->storage.layout->dynamic_count; j++) {
            *descriptor = set->dynamic_buffers[j];
            descriptor->address += *dynamic_offsets++;
            descriptor++;
        }
    }
}

/* Push descriptors are gathered in the command buffer, since each push may replace only some. */
static struct descriptor_storage push_storage(struct command_buffer *commands,
                                              VkPipelineLayout layout, uint32_t set)
{
    return (struct descriptor_storage){
        .layout = pipeline_layout_from_handle(layout)->set_layouts[set],
        .memory = (char *)commands->compute.bindings.pushed_set,
    };
}

static void bind_pushed_set(struct command_buffer *commands, uint32_t set,
                            const struct descriptor_storage *storage)
{
    if (!storage->layout->size_B)
        return;

    commands->compute.dirty |= DIRTY_ROOT;
    commands->compute.bindings.root.set_addresses[set] =
        command_buffer_upload(commands, storage->memory, storage->layout->size_B);
}

void scoria_CmdPushDescriptorSetKHR(VkCommandBuffer handle,
                                    MAYBE_UNUSED VkPipelineBindPoint bind_point,
                                    VkPipelineLayout layout, uint32_t set, uint32_t write_count,
                                    const VkWriteDescriptorSet *writes)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    struct descriptor_storage storage = push_storage(commands, layout, set);

    for (uint32_t i = 0; i < write_count; i++)
        write_descriptors(commands->vendor, &storage, &writes[i]);
    bind_pushed_set(commands, set, &storage);
}

void scoria_CmdPushDescriptorSetWithTemplateKHR(VkCommandBuffer handle,
                                                VkDescriptorUpdateTemplate template,
                                                VkPipelineLayout layout, uint32_t set,
                                                const void *data)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    struct descriptor_storage storage = push_storage(commands, layout, set);

    write_descriptor_template(commands->vendor, &storage, template, data);
    bind_pushed_set(commands, set, &storage);
}
