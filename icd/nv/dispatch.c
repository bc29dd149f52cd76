/* A dispatch is a QMD in memory, with a copy of the root behind it, and two methods that launch it.
 * Nothing of it stays in the channel but its condition. */
#include "icd/nv/graphics.h"

enum {
    AXES = 3,
    LAUNCH_WORDS = 3,
    COUNTING_WORDS = 7,
    REFRESH_WORDS = 2,
};

static const enum nv_qmd_field grid_fields[AXES] = {
    NV_QMD_CTA_RASTER_WIDTH,
    NV_QMD_CTA_RASTER_HEIGHT,
    NV_QMD_CTA_RASTER_DEPTH,
};

/* Each of these fields starts a word, and nothing else in that word is used. */
static unsigned grid_word(const struct nv_qmd_layout *layout, unsigned axis)
{
    return layout->places[grid_fields[axis]].bit / 32;
}

/* The address starts a pair of words, which it shares with the bank's size. The pair comes from the
 * shader's copy, since reading the command buffer's memory may be slow. */
static void set_bank_address(const struct shader *shader, uint32_t *qmd, unsigned bank,
                             uint64_t address)
{
    const struct nv_qmd_layout *layout = shader->launch.layout;
    const struct nv_qmd_place *place = &layout->places[NV_QMD_CONSTANT_BUFFER_ADDR];
    unsigned word = (place->bit + bank * place->stride) / 32;

    uint64_t pair;
    memcpy(&pair, &shader->launch.words[word], sizeof(pair));
    pair |= address >> place->shift;
    memcpy(&qmd[word], &pair, sizeof(pair));
}

/* Returns the QMD's address, or 0 after an error. */
static uint64_t upload_qmd(struct command_buffer *commands, const uint32_t count[AXES])
{
    const struct shader *shader = commands->compute.shader;
    const struct nv_qmd_layout *layout = shader->launch.layout;
    uint32_t root_B = shader->info.nv.root_read_B;

    uint64_t address;
    uint32_t *qmd = command_buffer_allocate(
        commands, layout->size_B + align_up(root_B, NV_CONSTANT_BUFFER_ALIGNMENT_B),
        NV_QMD_ALIGNMENT_B, &address);
    if (!qmd)
        return 0;

    memcpy(qmd, shader->launch.words, layout->size_B);
    set_bank_address(shader, qmd, COMPILER_NV_ROOT_BANK, address + layout->size_B);
    for (unsigned set = 0; set < COMPILER_NV_SET_BANKS; set++) {
        if (shader->info.nv.set_read_B[set])
            set_bank_address(shader, qmd, COMPILER_NV_FIRST_SET_BANK + set,
                             nv_set_address(&commands->compute.bindings.root, set));
    }

    for (unsigned axis = 0; axis < AXES; axis++) {
        qmd[grid_word(layout, axis)] = count[axis];
        commands->compute.bindings.root.group_count[axis] = count[axis];
    }

    memcpy((char *)qmd + layout->size_B, &commands->compute.bindings.root, root_B);
    return address;
}

/* The copy engine puts the size into the QMD and the root, whose cached copies must then go. */
static void load_grid_size(struct command_buffer *commands, uint64_t qmd, uint64_t size)
{
    const struct shader *shader = commands->compute.shader;
    const struct nv_qmd_layout *layout = shader->launch.layout;

    for (unsigned axis = 0; axis < AXES; axis++) {
        uint64_t count = size + axis * sizeof(uint32_t);
        uint32_t in_root_B = offsetof(struct root, group_count) + axis * sizeof(uint32_t);

        nv_copy(commands, qmd + grid_word(layout, axis) * sizeof(uint32_t), count,
                sizeof(uint32_t));
        if (in_root_B < shader->info.nv.root_read_B)
            nv_copy(commands, qmd + layout->size_B + in_root_B, count, sizeof(uint32_t));
    }

    uint32_t *words = command_buffer_reserve(commands, REFRESH_WORDS);
    if (!words)
        return;

    *words++ = NV_IMMEDIATE(COMPUTE, NVC5C0_INVALIDATE_SHADER_CACHES,
                            FLAG(NVC5C0_INVALIDATE_SHADER_CACHES__CONSTANT));
    *words++ = NV_IMMEDIATE(COMPUTE, NVC5C0_INVALIDATE_SKED_CACHES, 0);
    command_buffer_commit(commands, words);
}

static uint32_t *count_invocations(uint32_t *words, struct command_buffer *commands,
                                   const struct dispatch *dispatch)
{
    const uint32_t *size = commands->compute.shader->info.workgroup_size;
    const struct condition *condition = &commands->observers.condition;
    uint64_t grid = dispatch->indirect_address;

    if (!grid)
        grid = command_buffer_upload(commands, dispatch->count, sizeof(dispatch->count));
    return NV_CALL(words, NV_MACRO_COUNT_INVOCATIONS, size[0] * size[1] * size[2],
                   NV_HIGH_LOW(grid), condition->is_inverted, NV_HIGH_LOW(condition->address));
}

void nv_dispatch(struct command_buffer *commands, const struct dispatch *dispatch)
{
    uint64_t qmd = upload_qmd(commands, dispatch->count);
    if (!qmd)
        return;
    if (dispatch->indirect_address)
        load_grid_size(commands, qmd, dispatch->indirect_address);

    uint32_t *words =
        command_buffer_reserve(commands, NV_CONDITION_WORDS + COUNTING_WORDS + LAUNCH_WORDS);
    if (!words)
        return;

    if (commands->observers.counters & COUNT_STATISTICS)
        words = count_invocations(words, commands, dispatch);
    if (commands->compute.dirty & DIRTY_CONDITION)
        words = nv_write_condition(words, commands, NV_SUBCHANNEL_COMPUTE);
    commands->compute.dirty = 0;

    words = NV_SEND(words, COMPUTE, NVC5C0_SEND_PCAS_A, qmd >> NV_QMD_ADDRESS_SHIFT);
    *words++ = commands->compute.shader->launch.dispatch_word;
    command_buffer_commit(commands, words);
}
