#include "icd/amd/amd.h"

enum {
    AXES = 3,
    DISPATCH_WORDS = 12, /* the longest: a load of the group count, a base, and the packet */
    MAX_DISPATCH_WORDS = AMD_LAUNCH_WORDS + AMD_SET_WORDS(COMPILER_AMD_MAX_COMPUTE_USER_SGPRS) +
                         AMD_OBSERVER_WORDS + AMD_CONDITION_WORDS + DISPATCH_WORDS,
};

static uint32_t user_data_register(unsigned index)
{
    return COMPUTE_USER_DATA_0 + index * sizeof(uint32_t);
}

static uint32_t *write_user_data(struct command_buffer *commands, uint32_t *words)
{
    const struct compiler_amd_info *info = &commands->compute.shader->info.amd;
    const struct root *root = &commands->compute.bindings.root;
    uint32_t root_address = 0;

    if (info->root_read_B)
        root_address = command_buffer_upload(commands, root, info->root_read_B);
    return amd_write_user_data(words, info, info->ring_sgprs, COMPUTE_USER_DATA_0, root,
                               root_address);
}

static uint32_t *write_direct(const struct shader *shader, const struct dispatch *dispatch,
                              uint32_t *words)
{
    *words++ = PM4_HEADER(IT_DISPATCH_DIRECT, 4) | FLAG(PM4_HEADER__SHADER_TYPE);
    for (unsigned axis = 0; axis < AXES; axis++)
        *words++ = dispatch->count[axis];
    *words++ = shader->launch.dispatch_word;
    return words;
}

static uint32_t *write_indirect(const struct command_buffer *commands, uint64_t address,
                                uint32_t *words)
{
    const struct shader *shader = commands->compute.shader;
    if (shader->launch.group_count_slot >= 0) {
        *words++ = PM4_HEADER(IT_LOAD_SH_REG_INDEX, 4);
        words = amd_write_address(words, address);
        *words++ = amd_sh_offset(user_data_register(shader->launch.group_count_slot));
        *words++ = AXES;
    }

    if (commands->can_draw) {
        words = amd_write_indirect_base(words, FLAG(PM4_HEADER__SHADER_TYPE), address);
        *words++ = PM4_HEADER(IT_DISPATCH_INDIRECT, 2) | FLAG(PM4_HEADER__SHADER_TYPE);
        *words++ = 0;
    } else {
        *words++ = PM4_HEADER(IT_DISPATCH_INDIRECT, 3) | FLAG(PM4_HEADER__SHADER_TYPE);
        words = amd_write_address(words, address);
    }
    *words++ = shader->launch.dispatch_word;
    return words;
}

void amd_dispatch(struct command_buffer *commands, const struct dispatch *dispatch)
{
    /* A shader without scratch uses the registers that hold the ring for something else. */
    const struct shader *shader = commands->compute.shader;
    if (LIKELY(!shader->info.scratch_B))
        commands->is_scratch_bound = false;
    else if (!commands->is_scratch_bound)
        command_buffer_bind_scratch(commands);

    uint32_t *words = command_buffer_reserve(commands, MAX_DISPATCH_WORDS);
    if (!words)
        return;

    uint32_t dirty = commands->compute.dirty;
    commands->compute.dirty = 0;
    if (shader->launch.group_count_slot >= 0) {
        memcpy(commands->compute.bindings.root.group_count, dispatch->count,
               sizeof(dispatch->count));
        dirty |= DIRTY_ROOT;
    }

    if (dirty & DIRTY_SHADER) {
        memcpy(words, shader->launch.words, AMD_LAUNCH_WORDS * sizeof(uint32_t));
        words += shader->launch.word_count;
    }
    if (dirty)
        words = write_user_data(commands, words);

    if (UNLIKELY(dirty & (DIRTY_CONDITION | DIRTY_COUNTERS)))
        words = amd_write_observers(commands, dirty, words);

    uint64_t condition = amd_commands(commands)->condition_address;
    uint32_t *start = amd_begin_skippable(condition, words);
    if (dispatch->indirect_address)
        words = write_indirect(commands, dispatch->indirect_address, start);
    else
        words = write_direct(shader, dispatch, start);
    amd_end_skippable(condition, start, words);
    command_buffer_commit(commands, words);
}
