/* Vertex fetch, which the shader does itself, before anything else. */
#include "compiler/amd/stages/stages.h"
#include "hw/amd/formats.h"

#define DESCRIPTOR_WORDS 4

/* Fields that divide into channels of one width can be fetched one by one. */
static unsigned channel_size(struct texel_format format)
{
    const struct texel_layout_info *layout = &texel_layouts[format.layout];
    bool is_packed =
        layout->bits[0] % 8 != 0 || layout->bits[0] * layout->field_count != layout->size_B * 8;
    return is_packed ? layout->size_B : layout->bits[0] / 8U;
}

/* Vulkan has each attribute aligned to its channels, which says something of its whole binding. */
static unsigned binding_alignment(const struct amd_stages *p, unsigned binding)
{
    const struct ir_interface *inputs = &p->pipeline->stages[COMPILER_STAGE_VERTEX]->inputs;
    unsigned alignment_B = 1;

    for (unsigned i = 0; i < COMPILER_MAX_ATTRIBUTES; i++) {
        const struct compiler_attribute *other = &p->state->attributes[i];
        if (inputs->components[i] && other->format.layout && other->binding == binding &&
            other->offset_B % channel_size(other->format) == 0)
            alignment_B = MAX(alignment_B, channel_size(other->format));
    }
    return alignment_B;
}

/* The hardware checks only the index, so robust access takes a descriptor for each attribute. */
static ir_value load_descriptor(struct amd_stages *p, const struct compiler_attribute *attribute)
{
    struct compiler_amd_vertex_info *info = &p->launch.info.vertex;
    const struct compiler_input *input = p->pipeline->compile->input;
    struct ir_builder *b = p->b;

    struct compiler_amd_vertex_descriptor wanted = {.binding = attribute->binding, .end_B = 1};
    if (input->robust_buffer_access)
        wanted.end_B = attribute->offset_B + texel_size_B(attribute->format);

    unsigned index = 0;
    while (index < info->descriptor_count &&
           memcmp(&info->descriptors[index], &wanted, sizeof(wanted)) != 0)
        index++;
    if (index == info->descriptor_count)
        info->descriptors[info->descriptor_count++] = wanted;

    ir_value low = amd_load_root(b, offsetof(struct compiler_amd_root, vertex_descriptors), 1);
    struct ir_instr load = {
        .op = IR_LOAD,
        .flags = IR_REORDERABLE | IR_SPECULATABLE,
        .bits = 32,
        .components = DESCRIPTOR_WORDS,
        .space = IR_SPACE_GLOBAL,
        .align_B = COMPILER_BUFFER_DESCRIPTOR_B,
        .src = {[IR_BASE] = ir_pack(b, low, ir_u32(b, input->layout->address_high))},
        .offset_B = (int32_t)(index * COMPILER_BUFFER_DESCRIPTOR_B),
    };
    return ir_emit(b, load);
}

static ir_value element_index(struct ir_builder *b, const struct compiler_vertex_binding *binding)
{
    if (!binding->is_per_instance)
        return ir_system(b, IR_SYSTEM_VERTEX_INDEX);

    ir_value base = ir_system(b, IR_SYSTEM_BASE_INSTANCE);
    if (!binding->divisor)
        return base;

    ir_value step = ir_op_const(b, IR_UDIV, ir_system(b, IR_SYSTEM_INSTANCE_ID), binding->divisor);
    return ir_op2(b, IR_IADD, step, base);
}

/* The code for `count` channels of a format, or 0 if the hardware has none. */
static unsigned part_format(struct texel_format format, unsigned count)
{
    enum texel_layout first = channel_size(format) == 1 ? TEXEL_8 : TEXEL_16;
    return amd_buffer_format_code(texel_format_of(first + count - 1, format.type));
}

/* Plans the fetch of fields from `first` on, and returns how many it takes. A typed fetch must be
 * aligned to its whole size. */
static unsigned plan_fetch(const struct amd_stages *p, const struct compiler_attribute *attribute,
                           unsigned first, unsigned count, struct amd_transfer *transfer)
{
    struct texel_format format = attribute->format;
    unsigned channel_B = channel_size(format);

    *transfer = (struct amd_transfer){
        .offset_B = attribute->offset_B + first * channel_B,
        .is_indexed = true,
    };
    if (texel_layouts[format.layout].bits[0] == 32)
        return count;
    if (channel_B == texel_size_B(format)) {
        transfer->format = amd_buffer_format_code(texel_format_of(format.layout, format.type));
        return count;
    }

    unsigned alignment_B = binding_alignment(p, attribute->binding) | transfer->offset_B;
    unsigned size = 4;
    while (size > 1 && (first + size > texel_layouts[format.layout].field_count ||
                        size >= 2 * count || alignment_B % (size * channel_B) != 0))
        size /= 2;

    transfer->format = part_format(format, size);
    return MIN(size, count);
}

static void fetch_fields(struct amd_stages *p, const struct compiler_attribute *attribute,
                         unsigned needed, ir_value fields[4])
{
    struct ir_builder *b = p->b;
    bool is_whole = channel_size(attribute->format) == texel_size_B(attribute->format);
    unsigned end = highest_bit(needed) + 1;
    const ir_value sources[3] = {
        load_descriptor(p, attribute),
        element_index(b, &p->state->bindings[attribute->binding]),
    };

    for (unsigned first = is_whole ? 0 : lowest_bit(needed); first < end;) {
        struct amd_transfer transfer;
        unsigned count = plan_fetch(p, attribute, first, end - first, &transfer);
        ir_value fetched = amd_fetch(b, sources, transfer, count);

        for (unsigned i = 0; i < count; i++)
            fields[first++] = ir_extract(b, fetched, i);
    }
}

static void fetch_attribute(struct amd_stages *p, unsigned location, unsigned components)
{
    const struct compiler_attribute *attribute = &p->state->attributes[location];
    struct texel_format format = attribute->format;
    struct ir_builder *b = p->b;

    ir_value zero = ir_u32(b, 0);
    ir_value one = texel_is_integer(format) ? ir_u32(b, 1) : ir_float(b, 32, 1);
    ir_value sources[] = {zero, zero, zero, one, [TEXEL_FROM_0] = zero, [TEXEL_FROM_1] = one};

    unsigned needed = 0;
    for (unsigned i = 0; i < 4; i++) {
        if (components >> i & 1 && texel_channel_bits(format, i))
            needed |= 1U << format.swizzle[i];
    }
    if (needed)
        fetch_fields(p, attribute, needed, sources);

    for (unsigned i = 0; i < 4; i++)
        p->attributes[location][i] = sources[format.swizzle[i]];
}

void amd_fetch_attributes(struct amd_stages *p)
{
    const struct ir_interface *inputs = &p->pipeline->stages[COMPILER_STAGE_VERTEX]->inputs;

    for (unsigned location = 0; location < COMPILER_MAX_ATTRIBUTES; location++) {
        if (inputs->components[location])
            fetch_attribute(p, location, inputs->components[location]);
    }
}
