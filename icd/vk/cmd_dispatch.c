#include "icd/vk/buffer.h"
#include "icd/vk/command_buffer.h"
#include "icd/vk/pipeline.h"

void command_buffer_dispatch(struct command_buffer *commands, const struct dispatch *dispatch)
{
    const struct pipeline *pipeline = commands->compute.shader->pipeline;
    command_buffer_begin_work(commands, pipeline->is_internal ? CRUMB_TRANSFER : CRUMB_DISPATCH,
                              pipeline);

    uint32_t scratch_B = subgroup_scratch_size(&commands->compute.shader->info);
    commands->subgroup_scratch_B = MAX(commands->subgroup_scratch_B, scratch_B);
    commands->may_be_running = true;
    commands->vendor->dispatch(commands, dispatch);
}

static void set_group_base(struct command_buffer *commands, uint32_t x, uint32_t y, uint32_t z)
{
    uint32_t *base = commands->compute.bindings.root.group_base;
    if (LIKELY(base[0] == x && base[1] == y && base[2] == z))
        return;

    base[0] = x;
    base[1] = y;
    base[2] = z;
    commands->compute.dirty |= DIRTY_ROOT;
}

void scoria_CmdDispatchBase(VkCommandBuffer handle, uint32_t base_x, uint32_t base_y,
                            uint32_t base_z, uint32_t x, uint32_t y, uint32_t z)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    struct dispatch dispatch = {.count = {x, y, z}};

    set_group_base(commands, base_x, base_y, base_z);
    if (x && y && z)
        command_buffer_dispatch(commands, &dispatch);
}

void scoria_CmdDispatch(VkCommandBuffer handle, uint32_t x, uint32_t y, uint32_t z)
{
    scoria_CmdDispatchBase(handle, 0, 0, 0, x, y, z);
}

void scoria_CmdDispatchIndirect(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset_B)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    struct dispatch dispatch = {.indirect_address = buffer_address(buffer, offset_B)};

    set_group_base(commands, 0, 0, 0);
    command_buffer_dispatch(commands, &dispatch);
}
