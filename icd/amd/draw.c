/* Draws: what is dirty, then the packet. */
#include "hw/amd/pm4/descriptors.h"
#include "icd/amd/graphics.h"

enum {
    USER_DATA_WORDS = AMD_MAX_PROGRAMS * AMD_SET_WORDS(COMPILER_AMD_MAX_USER_SGPRS),
    PACKET_WORDS = 48, /* all that is not state, for the longest kind of draw */
    MAX_DRAW_WORDS = AMD_TARGET_WORDS + AMD_PIPELINE_WORDS + AMD_STATE_WORDS + AMD_FEEDBACK_WORDS +
                     AMD_OBSERVER_WORDS + USER_DATA_WORDS + PACKET_WORDS,

    DRAW_SHADOWS = 1 << SHADOW_BASE_VERTEX | 1 << SHADOW_BASE_INSTANCE | 1 << SHADOW_DRAW_INDEX,
};

_Static_assert(offsetof(struct root, feedback_buffers) -
                       offsetof(struct root, vertex_buffers_address) ==
                   offsetof(struct compiler_amd_root, feedback_descriptors),
               "the compiler finds the vendor's part of the root in another place");

/* ---- State ---- */

static uint32_t *write_pipeline(struct command_buffer *commands, uint32_t *words)
{
    const struct amd_pipeline *pipeline = amd_pipeline(commands->graphics.pipeline);
    struct amd_commands *gpu = amd_commands(commands);

    /* Navi 21 can hang if VS follows NGG without this. */
    if (amd_changes(gpu, SHADOW_USES_NGG, pipeline->uses_ngg) && !pipeline->uses_ngg)
        words = amd_write_event(words, VGT_FLUSH, EVENT_INDEX_OTHER);

    for (unsigned i = 0; i < BLOCK_COUNT; i++) {
        if (gpu->block_hashes[i] == pipeline->blocks[i].hash)
            continue;

        gpu->block_hashes[i] = pipeline->blocks[i].hash;
        memcpy(words, pipeline->words + pipeline->blocks[i].first_word,
               pipeline->blocks[i].word_count * sizeof(*words));
        words += pipeline->blocks[i].word_count;
    }

    gpu->known &= ~DRAW_SHADOWS;
    commands->needs_tessellation_ring |= pipeline->uses_rings;
    return words;
}

/* With a stride the records are vertices; without one they are bytes. */
static struct buffer_descriptor vertex_descriptor(const struct graphics_state *state,
                                                  struct compiler_amd_vertex_descriptor wanted)
{
    struct bound_buffer buffer = state->vertex_buffers[wanted.binding];
    uint32_t stride_B = state->dynamic.vertex_strides_B[wanted.binding];
    uint32_t records = 0;

    if (buffer.size_B >= wanted.end_B)
        records = stride_B ? (buffer.size_B - wanted.end_B) / stride_B + 1 : buffer.size_B;

    return (struct buffer_descriptor){
        buffer.address | (uint64_t)FIELD(SQ_BUF_RSRC_WORD1__STRIDE, stride_B) << 32,
        records,
        SQ_BUF_RSRC_WORD3_PLAIN |
            FIELD(SQ_BUF_RSRC_WORD3__OOB_SELECT, stride_B ? SQ_OOB_INDEX_ONLY : SQ_OOB_COMPLETE),
    };
}

static void upload_vertex_descriptors(struct command_buffer *commands,
                                      const struct compiler_amd_vertex_info *info)
{
    struct graphics_state *state = &commands->graphics;
    uint64_t address = 0;
    struct buffer_descriptor *descriptors = command_buffer_allocate(
        commands, info->descriptor_count * sizeof(*descriptors), sizeof(*descriptors), &address);

    for (unsigned i = 0; descriptors && i < info->descriptor_count; i++)
        descriptors[i] = vertex_descriptor(state, info->descriptors[i]);
    state->bindings.root.vertex_buffers_address = address;
}

static uint32_t *write_user_data(struct command_buffer *commands, uint32_t *words)
{
    const struct amd_pipeline *pipeline = amd_pipeline(commands->graphics.pipeline);
    const struct root *root = &commands->graphics.bindings.root;
    uint32_t root_address = 0;

    if (pipeline->root_read_B)
        root_address = command_buffer_upload(commands, root, pipeline->root_read_B);
    for (unsigned i = 0; i < pipeline->program_count; i++) {
        const struct amd_program_slot *slot = &pipeline->programs[i];
        words = amd_write_user_data(words, slot->info, slot->first, slot->user_data, root,
                                    root_address);
    }
    return words;
}

static uint32_t *write_dirty(struct command_buffer *commands, uint32_t dirty, uint32_t *words)
{
    const struct graphics_state *state = &commands->graphics;
    const struct amd_pipeline *pipeline = amd_pipeline(state->pipeline);

    if (dirty & ~(DIRTY_ROOT | DIRTY_VERTEX_BUFFERS | DIRTY_INDEX_BUFFER)) {
        if (dirty & DIRTY_RENDERING && !state->rendering.is_inherited)
            words = amd_write_targets(&state->rendering, words);
        if (dirty & DIRTY_SHADER)
            words = write_pipeline(commands, words);
        if (dirty & (DIRTY_SHADER | DIRTY_FEEDBACK))
            words = amd_write_feedback_state(commands, words);
        if (dirty & (DIRTY_CONDITION | DIRTY_COUNTERS))
            words = amd_write_observers(commands, dirty, words);
        words = amd_write_state(commands, dirty, words);
    }

    if (dirty & (DIRTY_SHADER | DIRTY_VERTEX_BUFFERS) && pipeline->vertex->descriptor_count)
        upload_vertex_descriptors(commands, pipeline->vertex);
    if (dirty & (DIRTY_SHADER | DIRTY_VERTEX_BUFFERS | DIRTY_FEEDBACK | DIRTY_ROOT))
        words = write_user_data(commands, words);
    return words;
}

/* The statistics of primitives with adjacency are wrong if instances share a wave. */
static uint32_t index_type(const struct command_buffer *commands)
{
    static const uint8_t types[] = {[1] = VGT_INDEX_8, [2] = VGT_INDEX_16, [4] = VGT_INDEX_32};
    const struct graphics_state *state = &commands->graphics;
    bool keeps_instances_apart =
        commands->observers.counters & COUNT_STATISTICS &&
        state->dynamic.topology >= VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY &&
        state->dynamic.topology != VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;

    return FIELD(VGT_INDEX_TYPE__INDEX_TYPE, types[state->index_B]) |
           FIELD(VGT_INDEX_TYPE__DISABLE_INSTANCE_PACKING, keeps_instances_apart);
}

static uint32_t *write_index_state(struct command_buffer *commands, bool is_indexed,
                                   uint32_t *words)
{
    struct amd_commands *gpu = amd_commands(commands);
    bool restarts = is_indexed && commands->graphics.dynamic.primitive_restart;
    uint32_t type = index_type(commands);

    /* The event keeps the change from reaching the draw before. */
    if (amd_changes(gpu, SHADOW_RESTART, restarts)) {
        words = amd_write_event(words, SQ_NON_EVENT, EVENT_INDEX_OTHER);
        words = AMD_SET(words, GE_MULTI_PRIM_IB_RESET_EN,
                        FIELD(GE_MULTI_PRIM_IB_RESET_EN__RESET_EN, restarts));
    }

    /* A draw without indices overwrites the type, so the next one with indices sets it again. */
    bool is_overwritten = amd_changes(gpu, SHADOW_IS_INDEXED, is_indexed) && is_indexed;
    if (amd_changes(gpu, SHADOW_INDEX_TYPE, type) || is_overwritten)
        words = amd_set_indexed(words, VGT_INDEX_TYPE, SET_UCONFIG_INDEX_INDEX_TYPE, type);
    return words;
}

static uint32_t *write_draw_words(struct command_buffer *commands, const struct draw *draw,
                                  uint32_t *words)
{
    const struct amd_pipeline *pipeline = amd_pipeline(commands->graphics.pipeline);
    struct amd_commands *gpu = amd_commands(commands);
    const uint32_t values[] = {draw->base_vertex, draw->base_instance, 0};
    bool has_changed = false;

    if (amd_changes(gpu, SHADOW_INSTANCES, draw->instance_count)) {
        *words++ = PM4_HEADER(IT_NUM_INSTANCES, 1);
        *words++ = draw->instance_count;
    }

    for (unsigned i = 0; i < ARRAY_LENGTH(values); i++)
        has_changed |=
            i < pipeline->draw_sgprs && amd_changes(gpu, SHADOW_BASE_VERTEX + i, values[i]);
    if (!has_changed)
        return words;

    /* All three are stored, and what follows overwrites those that are not wanted. */
    words = amd_begin_registers(words, pipeline->draw_register, pipeline->draw_sgprs);
    memcpy(words, values, sizeof(values));
    return words + pipeline->draw_sgprs;
}

/* ---- Packets ---- */

static uint32_t initiator(bool is_indexed)
{
    return FIELD(VGT_DRAW_INITIATOR__SOURCE_SELECT,
                 is_indexed ? DI_SRC_SEL_DMA : DI_SRC_SEL_AUTO_INDEX);
}

static uint32_t bound_indices(const struct graphics_state *state)
{
    return state->index_buffer.size_B >> state->index_B / 2;
}

static uint32_t *write_direct(const struct graphics_state *state, const struct draw *draw,
                              uint32_t *words)
{
    if (draw->is_indexed) {
        uint32_t first = MIN(draw->first_index, bound_indices(state));

        *words++ = PM4_HEADER(IT_DRAW_INDEX_2, 5);
        *words++ = bound_indices(state) - first;
        words = amd_write_address(words,
                                  state->index_buffer.address + (uint64_t)first * state->index_B);
    } else {
        *words++ = PM4_HEADER(IT_DRAW_INDEX_AUTO, 2);
    }

    *words++ = draw->count;
    *words++ = initiator(draw->is_indexed);
    return words;
}

/* The command processor sets the draw's user SGPRs. A location of 0 leaves one out. */
static uint32_t *write_indirect(const struct graphics_state *state, const struct draw *draw,
                                uint32_t *words)
{
    const struct amd_pipeline *pipeline = amd_pipeline(state->pipeline);
    uint32_t location = amd_sh_offset(pipeline->draw_register);
    bool has_index = pipeline->draw_sgprs > COMPILER_DRAW_INDEX;
    bool is_single = draw->draw_count == 1 && !draw->count_address && !has_index;

    if (draw->is_indexed) {
        *words++ = PM4_HEADER(IT_INDEX_BASE, 2);
        words = amd_write_address(words, state->index_buffer.address);
        *words++ = PM4_HEADER(IT_INDEX_BUFFER_SIZE, 1);
        *words++ = bound_indices(state);
    }
    words = amd_write_indirect_base(words, 0, draw->address);

    if (is_single)
        *words++ = PM4_HEADER(draw->is_indexed ? IT_DRAW_INDEX_INDIRECT : IT_DRAW_INDIRECT, 4);
    else
        *words++ =
            PM4_HEADER(draw->is_indexed ? IT_DRAW_INDEX_INDIRECT_MULTI : IT_DRAW_INDIRECT_MULTI, 9);
    *words++ = 0;
    *words++ = location;
    *words++ = pipeline->draw_sgprs > COMPILER_DRAW_BASE_INSTANCE
                   ? location + COMPILER_DRAW_BASE_INSTANCE
                   : 0;

    if (!is_single) {
        *words++ =
            FIELD(DRAW_MULTI__DRAW_INDEX_LOC, has_index ? location + COMPILER_DRAW_INDEX : 0) |
            FIELD(DRAW_MULTI__DRAW_INDEX_ENABLE, has_index) |
            FIELD(DRAW_MULTI__COUNT_INDIRECT_ENABLE, draw->count_address != 0);
        *words++ = draw->draw_count;
        words = amd_write_address(words, draw->count_address);
        *words++ = draw->stride_B;
    }
    *words++ = initiator(draw->is_indexed);
    return words;
}

static uint32_t *write_from_feedback(const struct draw *draw, uint32_t *words)
{
    words = AMD_SET(words, VGT_STRMOUT_DRAW_OPAQUE_OFFSET, draw->counter_offset_B);
    words = AMD_SET(words, VGT_STRMOUT_DRAW_OPAQUE_VERTEX_STRIDE, draw->stride_B);
    words = amd_write_prefetch_sync(words);

    *words++ = PM4_HEADER(IT_LOAD_CONTEXT_REG_INDEX, 4);
    words = amd_write_address(words, draw->address);
    *words++ =
        (VGT_STRMOUT_DRAW_OPAQUE_BUFFER_FILLED_SIZE - CONTEXT_SPACE_START) / sizeof(uint32_t);
    *words++ = 1;

    *words++ = PM4_HEADER(IT_DRAW_INDEX_AUTO, 2);
    *words++ = 0;
    *words++ = initiator(false) | FLAG(VGT_DRAW_INITIATOR__USE_OPAQUE);
    return words;
}

void amd_draw(struct command_buffer *commands, const struct draw *draw)
{
    struct graphics_state *state = &commands->graphics;
    struct amd_commands *gpu = amd_commands(commands);
    uint32_t *words = command_buffer_reserve(commands, MAX_DRAW_WORDS);
    if (!words)
        return;

    if (state->dirty)
        words = write_dirty(commands, state->dirty, words);
    state->dirty = 0;

    words = write_index_state(commands, draw->is_indexed, words);
    if (draw->kind == DRAW_INDIRECT)
        gpu->known &= ~(DRAW_SHADOWS | 1U << SHADOW_INSTANCES);
    else
        words = write_draw_words(commands, draw, words);

    uint32_t *start = amd_begin_skippable(gpu->condition_address, words);
    if (LIKELY(draw->kind == DRAW_DIRECT))
        words = write_direct(state, draw, start);
    else if (draw->kind == DRAW_INDIRECT)
        words = write_indirect(state, draw, start);
    else
        words = write_from_feedback(draw, start);
    amd_end_skippable(gpu->condition_address, start, words);
    command_buffer_commit(commands, words);
}
