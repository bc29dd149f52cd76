/* Built-in inputs, as arithmetic on the IR's system values. */
#include "compiler/spirv/pointers.h"

static bool is_mask(uint32_t built_in)
{
    return built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask;
}

bool spv_built_in_observes_subgroups(uint32_t built_in)
{
    return is_mask(built_in) || built_in == SpvBuiltInNumSubgroups ||
           built_in == SpvBuiltInSubgroupId || built_in == SpvBuiltInSubgroupLocalInvocationId ||
           built_in == SpvBuiltInSubgroupSize;
}

uint32_t spv_built_in_components(const struct spv_reader *r, uint32_t built_in)
{
    switch (built_in) {
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInNumWorkgroups:
    case SpvBuiltInWorkgroupId:
    case SpvBuiltInWorkgroupSize:
        return 3;
    case SpvBuiltInDeviceIndex:
    case SpvBuiltInLocalInvocationIndex:
        return 1;
    case SpvBuiltInSMCountNV:
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV:
    case SpvBuiltInWarpsPerSMNV:
        return r->compile->target->has_core_ids;
    default:
        return is_mask(built_in) ? 4 : spv_built_in_observes_subgroups(built_in);
    }
}

static ir_value lane_mask(struct ir_builder *b, uint32_t built_in)
{
    ir_value one = ir_const(b, b->shader->subgroup_size, 1);
    ir_value equal = ir_op2(b, IR_ISHL, one, ir_system(b, IR_SYSTEM_LANE_ID));
    ir_value below = ir_op2(b, IR_ISUB, equal, one);
    switch (built_in) {
    case SpvBuiltInSubgroupEqMask:
        return equal;
    case SpvBuiltInSubgroupLtMask:
        return below;
    case SpvBuiltInSubgroupGeMask:
        return ir_op1(b, IR_INOT, below);
    case SpvBuiltInSubgroupLeMask:
        return ir_op2(b, IR_IOR, below, equal);
    default:
        return ir_op1(b, IR_INOT, ir_op2(b, IR_IOR, below, equal));
    }
}

/* `outer` * the workgroup's size along an axis + the lane's place along it. */
static ir_value add_local_id(struct ir_builder *b, ir_value outer, uint32_t axis)
{
    ir_value first = ir_op_const(b, IR_IMUL, outer, b->shader->workgroup_size[axis]);
    return ir_op2(b, IR_IADD, first, ir_system(b, IR_SYSTEM_LOCAL_ID_X + axis));
}

static ir_value workgroup_id(struct ir_builder *b, uint32_t axis)
{
    ir_value id = ir_system(b, IR_SYSTEM_WORKGROUP_ID_X + axis);
    if (!b->shader->compile->input->has_group_base)
        return id;
    return ir_op2(b, IR_IADD, id, ir_system(b, IR_SYSTEM_GROUP_BASE_X + axis));
}

ir_value spv_load_built_in(struct spv_reader *r, uint32_t built_in, uint32_t component)
{
    struct ir_builder *b = r->b;
    const struct ir_shader *shader = r->shader;
    switch (built_in) {
    case SpvBuiltInGlobalInvocationId:
        return add_local_id(b, workgroup_id(b, component), component);
    case SpvBuiltInLocalInvocationId:
        return ir_system(b, IR_SYSTEM_LOCAL_ID_X + component);
    case SpvBuiltInLocalInvocationIndex:
        return add_local_id(b, add_local_id(b, ir_system(b, IR_SYSTEM_LOCAL_ID_Z), 1), 0);
    case SpvBuiltInNumWorkgroups:
        return ir_system(b, IR_SYSTEM_GROUP_COUNT_X + component);
    case SpvBuiltInWorkgroupId:
        return workgroup_id(b, component);
    case SpvBuiltInWorkgroupSize:
        return ir_u32(b, shader->workgroup_size[component]);
    case SpvBuiltInDeviceIndex:
        return ir_u32(b, 0);
    case SpvBuiltInNumSubgroups:
        return ir_u32(b, divide_round_up(ir_workgroup_lanes(shader), shader->subgroup_size));
    case SpvBuiltInSubgroupId:
        return ir_system(b, IR_SYSTEM_SUBGROUP_ID);
    case SpvBuiltInSubgroupLocalInvocationId:
        return ir_system(b, IR_SYSTEM_LANE_ID);
    case SpvBuiltInSubgroupSize:
        return ir_u32(b, shader->subgroup_size);
    case SpvBuiltInSMCountNV:
        return ir_system(b, IR_SYSTEM_CORE_COUNT);
    case SpvBuiltInSMIDNV:
        return ir_system(b, IR_SYSTEM_CORE_ID);
    case SpvBuiltInWarpIDNV:
        return ir_system(b, IR_SYSTEM_CORE_SLOT);
    case SpvBuiltInWarpsPerSMNV:
        return ir_system(b, IR_SYSTEM_CORE_SLOT_COUNT);
    default:
        return spv_mask_word(b, lane_mask(b, built_in), component);
    }
}
