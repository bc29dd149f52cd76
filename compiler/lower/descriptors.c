/* Binding descriptors: a set and a binding become loads from where the layout puts them. */
#include "compiler/lower/access.h"
#include "compiler/lower/expand.h"

static const struct compiler_layout *layout_of(const struct ir_builder *b)
{
    return b->shader->compile->input->layout;
}

static const struct compiler_binding *find_binding(const struct ir_builder *b,
                                                   const struct ir_instr *buffer)
{
    const struct compiler_layout *layout = layout_of(b);
    if (buffer->set < layout->set_count &&
        buffer->binding < layout->sets[buffer->set].binding_count) {
        const struct compiler_binding *binding =
            &layout->sets[buffer->set].bindings[buffer->binding];
        if (binding->kind != COMPILER_BINDING_NONE && binding->count > 0)
            return binding;
    }
    compile_fail(
        b->shader->compile,
        "the shader uses a descriptor at set %u, binding %u, which the pipeline layout lacks",
        buffer->set, buffer->binding);
}

static ir_value load_root(struct ir_builder *b, ir_value offset, uint32_t offset_B, unsigned words)
{
    struct ir_instr load = {
        .op = IR_LOAD,
        .flags = IR_REORDERABLE | IR_SPECULATABLE,
        .bits = 32,
        .components = words,
        .space = IR_SPACE_ROOT,
        .align_B = WORD_B,
        .src = {[IR_OFFSET] = offset},
        .offset_B = (int32_t)offset_B,
    };
    return ir_emit(b, load);
}

/* The address is born split, so that most shaders need no sweep to split it. */
static ir_value load_from_set(struct ir_builder *b, struct ir_instr load, uint32_t set,
                              int64_t offset_B)
{
    const struct compiler_layout *layout = layout_of(b);
    ir_value low = load_root(b, IR_NONE, layout->sets[set].address_offset_B, 1);
    load.space = IR_SPACE_GLOBAL;
    load.flags |= IR_UNIFORM_DATA;
    load.src[IR_BASE] = ir_pack(b, low, ir_u32(b, layout->address_high));

    if (ir_is_const(b, load.src[IR_OFFSET])) {
        offset_B += (int64_t)ir_def(b, load.src[IR_OFFSET])->constant;
        load.src[IR_OFFSET] = IR_NONE;
    }
    return emit_access_at(b, load, offset_B);
}

static ir_value load_descriptor(struct ir_builder *b, const struct ir_instr *buffer)
{
    const struct compiler_binding *binding = find_binding(b, buffer);
    if (binding->kind == COMPILER_BINDING_INLINE && buffer->op == IR_BUFFER)
        return IR_NONE; /* it dies with the loads that name it */

    /* The root has nothing behind it, whereas a set's last binding may be of any length. */
    ir_value element = buffer->src[0];
    if (binding->kind == COMPILER_BINDING_IN_ROOT)
        element = ir_op_const(b, IR_UMIN, element, binding->count - 1);

    unsigned words = buffer->components;
    uint32_t offset_B = binding->offset_B;
    if (buffer->op == IR_SAMPLER)
        offset_B += binding->sampler_offset_B;

    ir_value offset = ir_op_const(b, IR_IMUL, element, binding->stride_B);
    if (binding->kind == COMPILER_BINDING_IN_ROOT)
        return load_root(b, offset, offset_B, words);

    struct ir_instr load = {
        .op = IR_LOAD,
        .flags = IR_REORDERABLE,
        .bits = 32,
        .components = words,
        .align_B = alignment_at(COMPILER_SET_ALIGNMENT_B, offset_B | binding->stride_B),
        .src = {[IR_OFFSET] = offset},
    };
    if (binding->count == 1 && ir_range_of(b, element).max == 0)
        load.flags |= IR_SPECULATABLE;
    return load_from_set(b, load, buffer->set, offset_B);
}

/* Robust buffer access does not cover inline uniform blocks, so there is no bound to check. */
static ir_value load_inline(struct ir_builder *b, const struct ir_instr *access)
{
    struct ir_instr buffer = *ir_def(b, access->src[IR_BASE]);
    if (access->op != IR_LOAD) {
        compile_fail(b->shader->compile,
                     "the shader uses the inline block at set %u, binding %u as a storage buffer",
                     buffer.set, buffer.binding);
    }

    int64_t offset_B = (int64_t)find_binding(b, &buffer)->offset_B + access->offset_B;

    struct ir_instr load = *access;
    load.flags &= ~IR_SPECULATABLE;
    return load_from_set(b, load, buffer.set, offset_B);
}

/* The system values that the driver knows, and the hardware does not. */
static ir_value driver_value(struct ir_builder *b, enum ir_system_value value)
{
    const struct compiler_input *input = b->shader->compile->input;
    switch (value) {
    case IR_SYSTEM_GROUP_COUNT_X:
    case IR_SYSTEM_GROUP_COUNT_Y:
    case IR_SYSTEM_GROUP_COUNT_Z:
        return load_root(
            b, IR_NONE,
            input->layout->group_count_offset_B + (value - IR_SYSTEM_GROUP_COUNT_X) * WORD_B, 1);
    case IR_SYSTEM_GROUP_BASE_X:
    case IR_SYSTEM_GROUP_BASE_Y:
    case IR_SYSTEM_GROUP_BASE_Z:
        return load_root(
            b, IR_NONE,
            input->layout->group_base_offset_B + (value - IR_SYSTEM_GROUP_BASE_X) * WORD_B, 1);
    case IR_SYSTEM_BASE_VERTEX:
    case IR_SYSTEM_BASE_INSTANCE:
    case IR_SYSTEM_DRAW_INDEX:
    case IR_SYSTEM_VIEW_INDEX:
        return load_root(
            b, IR_NONE, input->layout->draw_offset_B + (value - IR_SYSTEM_BASE_VERTEX) * WORD_B, 1);
    case IR_SYSTEM_CORE_COUNT:
        return ir_u32(b, input->core_count);
    case IR_SYSTEM_CORE_SLOT_COUNT:
        return ir_u32(b, input->core_slot_count);
    default:
        return IR_NONE;
    }
}

ir_value lower_descriptors(struct ir_builder *b, const struct ir_instr *instr)
{
    if (ir_is_descriptor(instr))
        return load_descriptor(b, instr);
    if (ir_def(b, instr->src[IR_BASE])->op == IR_BUFFER)
        return load_inline(b, instr);

    return instr->op == IR_SYSTEM ? driver_value(b, instr->index) : IR_NONE;
}
