/* The 3D class's state and constants, and the way from each method to its file. */
#include "model/nv/graphics/engine.h"

#include <stdlib.h>

/* The scratch word in which the firmware answers SET_FALCON04. */
#define FALCON_REPLY NVC5C0_SET_MME_SHADOW_SCRATCH

struct graphics *graphics_create(void)
{
    struct graphics *graphics = calloc(1, sizeof(*graphics));
    if (!graphics)
        return NULL;

    graphics->records_state = profile_read_setting() & PROFILE_STATE;
    graphics->raster = raster_create();
    if (graphics->raster)
        return graphics;

    free(graphics);
    return NULL;
}

void graphics_destroy(struct graphics *graphics)
{
    if (!graphics)
        return;

    for (unsigned i = 0; i < NV_PIPELINE_SLOTS; i++) {
        free(graphics->scratch[i].threads.data);
        free(graphics->scratch[i].records.data);
        free(graphics->scratch[i].extra.data);
    }
    free(graphics->indices.data);
    free(graphics->tessellated.data);
    raster_destroy(graphics->raster);
    free(graphics);
}

void *scratch_reserve(struct channel *channel, struct scratch *scratch, size_t size_B)
{
    if (scratch->data && size_B <= scratch->capacity_B)
        return scratch->data;

    free(scratch->data);
    scratch->capacity_B = MAX(size_B, 1);
    scratch->data = malloc(scratch->capacity_B);
    if (!scratch->data)
        fault_set(channel->front.fault, "out-of-memory", "the host has no memory for a draw");
    return scratch->data;
}

/* ---- State ---- */

uint32_t need(struct channel *channel, uint32_t method)
{
    uint32_t value;
    channel_read(channel, NV_SUBCHANNEL_3D, method, &value);
    return value;
}

float need_float(struct channel *channel, uint32_t method)
{
    return float_from_bits(need(channel, method));
}

uint64_t need_pair(struct channel *channel, uint32_t upper_method)
{
    uint64_t value = 0;
    channel_read_pair(channel, NV_SUBCHANNEL_3D, upper_method, &value);
    return value;
}

/* ---- Constants ---- */

static struct sass_constant_bank selected_buffer(struct channel *channel)
{
    return (struct sass_constant_bank){
        .valid = true,
        .size_B = need(channel, NVC597_SET_CONSTANT_BUFFER_SELECTOR_A),
        .address = need_pair(channel, NVC597_SET_CONSTANT_BUFFER_SELECTOR_B),
    };
}

/* The engine keeps these writes in order with the draws that read the buffer, and its cache true.
 */
static bool load_constant_buffer(struct channel *channel, uint32_t word)
{
    struct sass_constant_bank buffer = selected_buffer(channel);
    uint32_t offset = need(channel, NVC597_LOAD_CONSTANT_BUFFER_OFFSET);
    if (!is_faultless(channel))
        return false;
    if (offset + sizeof(word) > buffer.size_B)
        return fault_set(channel->front.fault, "unknown-value",
                         "offset %u is outside the constant buffer", offset);

    channel->engines[NV_SUBCHANNEL_3D].values[NVC597_LOAD_CONSTANT_BUFFER_OFFSET / sizeof(word)] +=
        sizeof(word);
    return memory_write(channel->front.port, ACCESS_SCRATCH, buffer.address + offset, &word,
                        sizeof(word), channel->front.fault);
}

static bool bind_constant_buffer(struct channel *channel, unsigned group, uint32_t word)
{
    unsigned slot = FIELD_GET(NVC597_BIND_GROUP_CONSTANT_BUFFER__SHADER_SLOT, word);
    if (slot >= NV_BIND_GROUP_SLOTS)
        return fault_set(channel->front.fault, "unknown-value", "a group has no slot %u", slot);

    struct sass_constant_bank *bank = &channel->graphics->banks[group][slot];
    *bank = (struct sass_constant_bank){0};
    if (!FIELD_GET(NVC597_BIND_GROUP_CONSTANT_BUFFER__VALID, word))
        return true;

    *bank = selected_buffer(channel);
    return is_faultless(channel) && channel_check_bank(channel, bank);
}

static bool load_root_table(struct channel *channel, uint32_t word)
{
    struct graphics *graphics = channel->graphics;
    unsigned table = NEED_FIELD(channel, NVC597_SET_ROOT_TABLE_SELECTOR, ROOT_TABLE);
    if (!is_faultless(channel) ||
        !front_end_check_alignment(&channel->front, graphics->root_offset_B, sizeof(word)))
        return false;
    if (graphics->root_offset_B >= NV_ROOT_TABLE_SIZE_B)
        return fault_set(channel->front.fault, "unknown-value", "root table %u is full", table);

    graphics->root_tables[table][graphics->root_offset_B / sizeof(word)] = word;
    graphics->root_offset_B += sizeof(word);
    return true;
}

/* ---- Methods ---- */

static bool write_privileged_register(struct channel *channel)
{
    if (channel->state.is_from_ring)
        return fault_set(channel->front.fault, "unknown-method",
                         "privileged registers are modelled only under nouveau");

    /* The firmware writes the register, of which none is modelled, and says "done". */
    return channel_execute(channel, (struct method){NV_SUBCHANNEL_3D, FALCON_REPLY, 1});
}

bool graphics_execute(struct channel *channel, struct method method)
{
    struct graphics *graphics = channel->graphics;
    const struct nv_method *row =
        channel->engines[NV_SUBCHANNEL_3D].rules[method.address / sizeof(uint32_t)].method;
    unsigned index = (method.address - row->address) / row->stride_B;

    switch (row->address) {
    case NVC597_INVALIDATE_SHADER_CACHES_NO_WFI:
        channel_invalidate(
            channel, FIELD_GET(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI__INSTRUCTION, method.value),
            FIELD_GET(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI__GLOBAL_DATA, method.value),
            FIELD_GET(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI__CONSTANT, method.value));
        return true;
    case NVC597_INVALIDATE_TEXTURE_HEADER_CACHE_NO_WFI:
        channel->state.texture_headers_invalidated = true;
        return true;
    case NVC597_LOAD_CONSTANT_BUFFER:
        return load_constant_buffer(channel, method.value);
    case NVC597_BIND_GROUP_CONSTANT_BUFFER:
        return bind_constant_buffer(channel, index, method.value);
    case NVC597_SET_ROOT_TABLE_SELECTOR:
        graphics->root_offset_B = FIELD_GET(NVC597_SET_ROOT_TABLE_SELECTOR__OFFSET, method.value);
        return true;
    case NVC597_LOAD_ROOT_TABLE:
        return load_root_table(channel, method.value);
    case NVC597_SET_STREAM_OUT_BUFFER_LOAD_WRITE_POINTER:
        graphics->stream_offsets_B[index] = method.value;
        return true;
    case NVC597_CLEAR_REPORT_VALUE:
        clear_counter(graphics, method.value);
        return true;
    case NVC597_SET_FALCON04:
        return write_privileged_register(channel);
    case NVC597_CLEAR_SURFACE:
        return clear_surface(channel, method.value);
    default:
        return draw_execute(channel, method);
    }
}
