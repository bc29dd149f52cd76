#include "icd/amd/amd.h"

enum {
    AXES = 3,
    DISPATCH_WORDS = 5, /* direct or indirect, and also a load of the group count */
    MAX_DISPATCH_WORDS =
        AMD_LAUNCH_WORDS + AMD_SET_WORDS(COMPILER_AMD_MAX_USER_SGPRS) + 2 * DISPATCH_WORDS,
};

/* The ring has a slot for every wave that the GPU can hold, unless that passes the budget. The
 * slots are shared out among up to four shader engines, and each needs a whole workgroup's. */
#define SCRATCH_WAVES_PER_UNIT 32
#define SCRATCH_BUDGET_B (UINT64_C(256) << 20)
#define FEWEST_SCRATCH_WAVES (4 * 32)

static uint32_t user_data_register(unsigned index)
{
    return COMPUTE_USER_DATA_0 + index * sizeof(uint32_t);
}

uint64_t amd_scratch_ring_size(const struct physical_device *physical, uint32_t subgroup_B)
{
    uint64_t wave_B = align_up(subgroup_B, COMPUTE_SCRATCH_GRANULE_B);
    uint64_t waves =
        MIN(SCRATCH_WAVES_PER_UNIT * physical->adapter.core_count, SCRATCH_BUDGET_B / wave_B);
    return wave_B * CLAMP(waves, FEWEST_SCRATCH_WAVES, FIELD_MAX(COMPUTE_TMPRING_SIZE__WAVES));
}

uint32_t *amd_write_scratch_setup(const struct queue *queue, uint32_t *words)
{
    const struct scratch_ring *ring = &queue->scratch;
    uint32_t granules = divide_round_up(ring->subgroup_B, COMPUTE_SCRATCH_GRANULE_B);
    uint32_t waves = granules ? ring->size_B / COMPUTE_SCRATCH_GRANULE_B / granules : 0;

    words = AMD_SET(words, COMPUTE_TMPRING_SIZE,
                    FIELD(COMPUTE_TMPRING_SIZE__WAVES, waves) |
                        FIELD(COMPUTE_TMPRING_SIZE__WAVESIZE, granules));
    words = amd_begin_registers(words, COMPUTE_USER_DATA_0, AMD_SCRATCH_SGPRS);
    return amd_write_address(words, ring->address);
}

static uint32_t *write_user_data(struct command_buffer *commands, uint32_t *words)
{
    const struct compiler_info *info = &commands->compute.shader->info;
    const char *root = (const char *)&commands->compute.bindings.root;
    unsigned first = info->scratch_B ? AMD_SCRATCH_SGPRS : 0;
    unsigned end = info->amd.user_sgpr_count;
    if (first >= end)
        return words;

    uint32_t root_address = 0;
    if (info->amd.root_read_B)
        root_address = command_buffer_upload(commands, root, info->amd.root_read_B);

    words = amd_begin_registers(words, user_data_register(first), end - first);
    for (unsigned i = first; i < end; i++, words++) {
        unsigned source = info->amd.user_sgprs[i];
        if (source == COMPILER_AMD_ROOT_ADDRESS)
            *words = root_address;
        else
            memcpy(words, root + source * sizeof(uint32_t), sizeof(uint32_t));
    }
    return words;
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

static uint32_t *write_indirect(const struct shader *shader, uint64_t address, uint32_t *words)
{
    if (shader->launch.group_count_slot >= 0) {
        *words++ = PM4_HEADER(IT_LOAD_SH_REG_INDEX, 4);
        words = amd_write_address(words, address);
        *words++ = amd_sh_offset(user_data_register(shader->launch.group_count_slot));
        *words++ = AXES;
    }

    *words++ = PM4_HEADER(IT_DISPATCH_INDIRECT, 3) | FLAG(PM4_HEADER__SHADER_TYPE);
    words = amd_write_address(words, address);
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

    if (dispatch->indirect_address)
        words = write_indirect(shader, dispatch->indirect_address, words);
    else
        words = write_direct(shader, dispatch, words);
    command_buffer_commit(commands, words);
}
