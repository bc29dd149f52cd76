#include "compiler/ir/evaluator.h"
#include "compiler/ir/fold.h"

/* Instructions for a subgroup at a time, over the whole launch. */
#define MAX_STEPS 20000000

static uint64_t scalar(const struct evaluator *e, const struct subgroup *subgroup, unsigned lane,
                       ir_value value)
{
    return *evaluator_value(e, subgroup, lane, value);
}

static uint64_t lanes_where(const struct evaluator *e, const struct subgroup *subgroup,
                            ir_value condition)
{
    uint64_t mask = 0;
    for (uint64_t lanes = subgroup->active; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);
        mask |= scalar(e, subgroup, lane, condition) << lane;
    }
    return mask;
}

static uint32_t system_value(const struct evaluator *e, const struct subgroup *subgroup,
                             unsigned lane, enum ir_system_value which)
{
    const uint32_t *size = e->shader->workgroup_size;
    uint32_t index = subgroup->id * e->shader->subgroup_size + lane;

    switch (which) {
    case IR_SYSTEM_LOCAL_ID_X:
        return index % size[0];
    case IR_SYSTEM_LOCAL_ID_Y:
        return index / size[0] % size[1];
    case IR_SYSTEM_LOCAL_ID_Z:
        return index / size[0] / size[1];
    case IR_SYSTEM_WORKGROUP_ID_X:
    case IR_SYSTEM_WORKGROUP_ID_Y:
    case IR_SYSTEM_WORKGROUP_ID_Z:
        return e->workgroup_id[which - IR_SYSTEM_WORKGROUP_ID_X];
    case IR_SYSTEM_GROUP_COUNT_X:
    case IR_SYSTEM_GROUP_COUNT_Y:
    case IR_SYSTEM_GROUP_COUNT_Z:
        return e->launch->group_count[which - IR_SYSTEM_GROUP_COUNT_X];
    case IR_SYSTEM_GROUP_BASE_X:
    case IR_SYSTEM_GROUP_BASE_Y:
    case IR_SYSTEM_GROUP_BASE_Z:
        return 0;
    case IR_SYSTEM_LANE_ID:
        return lane;

    /* There is one core, with a slot for each subgroup of a workgroup. */
    case IR_SYSTEM_CORE_ID:
        return 0;
    case IR_SYSTEM_CORE_COUNT:
        return 1;
    case IR_SYSTEM_CORE_SLOT_COUNT:
        return divide_round_up(ir_workgroup_lanes(e->shader), e->shader->subgroup_size);
    default:
        return subgroup->id;
    }
}

static uint64_t read_lane(const struct evaluator *e, const struct subgroup *subgroup, uint64_t lane,
                          ir_value value)
{
    bool is_active = lane < EVALUATOR_MAX_LANES && subgroup->active >> lane & 1;
    return is_active ? scalar(e, subgroup, (unsigned)lane, value) : EVALUATOR_POISON;
}

static uint64_t combine(const struct evaluator *e, const struct subgroup *subgroup, uint64_t lanes,
                        const struct ir_instr *instr)
{
    struct ir_instr step = {.op = instr->reduction.op, .bits = instr->bits};
    lanes &= subgroup->active;
    if (!lanes)
        return ir_reduction_identity(step.op, step.bits);

    uint64_t sources[3] = {scalar(e, subgroup, take_lowest_bit(&lanes), instr->src[0])};
    while (lanes) {
        sources[1] = scalar(e, subgroup, take_lowest_bit(&lanes), instr->src[0]);
        sources[0] = ir_fold(e->shader, &step, step.bits, sources);
    }
    return sources[0];
}

/* The result may have stray high bits. */
static uint64_t scalar_result(const struct evaluator *e, const struct subgroup *subgroup,
                              unsigned lane, const struct ir_instr *instr)
{
    uint64_t sources[3];
    for (unsigned i = 0; i < 3; i++)
        sources[i] = scalar(e, subgroup, lane, instr->src[i]);
    uint32_t cluster = instr->reduction.cluster;

    switch (instr->op) {
    case IR_CONST:
        return instr->constant;
    case IR_EXTRACT:
        return evaluator_value(e, subgroup, lane, instr->src[0])[instr->index];
    case IR_SYSTEM:
        return system_value(e, subgroup, lane, instr->index);
    case IR_CLOCK:
        return e->steps;
    case IR_BALLOT:
        return lanes_where(e, subgroup, instr->src[0]);
    case IR_INVERSE_BALLOT:
        return sources[0] >> lane;
    case IR_COUNT_BELOW:
        return count_bits(sources[0] & low_bits(lane));
    case IR_READ_FIRST:
        return read_lane(e, subgroup, lowest_bit(subgroup->active), instr->src[0]);
    case IR_READ_LANE:
    case IR_SHUFFLE:
        return read_lane(e, subgroup, sources[1], instr->src[0]);
    case IR_SHUFFLE_XOR:
        return read_lane(e, subgroup, lane ^ instr->index, instr->src[0]);
    case IR_QUAD_BROADCAST:
        return read_lane(e, subgroup, align_down(lane, 4) + instr->index, instr->src[0]);
    case IR_REDUCE:
        return combine(e, subgroup, low_bits(cluster) << align_down(lane, cluster), instr);
    case IR_INCLUSIVE_SCAN:
        return combine(e, subgroup, low_bits(lane + 1), instr);
    case IR_EXCLUSIVE_SCAN:
        return combine(e, subgroup, low_bits(lane), instr);
    default:
        return ir_fold(e->shader, instr, ir_at(e->shader, instr->src[0])->bits, sources);
    }
}

static void run_in_lane(const struct evaluator *e, const struct subgroup *subgroup, unsigned lane)
{
    const struct ir_instr *instr = ir_at(e->shader, subgroup->at);
    uint64_t *result = evaluator_value(e, subgroup, lane, subgroup->at);

    if (ir_is_access(instr)) {
        evaluator_access(e, subgroup, lane);
    } else if (instr->op == IR_BUFFER) {
        evaluator_buffer(e, subgroup, lane);
    } else if (instr->op == IR_VECTOR) {
        for (unsigned i = 0; i < instr->components; i++)
            result[i] = scalar(e, subgroup, lane, instr->src[i]);
    } else if (instr->op == IR_UNDEF) {
        for (unsigned i = 0; i < instr->components; i++)
            result[i] = EVALUATOR_POISON & low_bits(instr->bits);
    } else if (instr->bits) {
        *result = scalar_result(e, subgroup, lane, instr) & low_bits(instr->bits);
    }
}

/* The phis of a marker take their operands all at once, in the active lanes. */
static void take_edge(const struct evaluator *e, const struct subgroup *subgroup, uint32_t marker,
                      uint32_t operand)
{
    const struct ir_shader *shader = e->shader;
    uint32_t end = ir_skip_phis(shader, marker);

    for (uint64_t lanes = subgroup->active; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);
        for (uint32_t phi = marker + 1; phi < end; phi++) {
            ir_value value = ir_sources(shader, ir_at(shader, phi)).at[operand];
            e->phi_values[phi] = scalar(e, subgroup, lane, value);
        }
        for (uint32_t phi = marker + 1; phi < end; phi++)
            *evaluator_value(e, subgroup, lane, phi) = e->phi_values[phi];
    }
}

/* The active lanes go to wait at the end of the construct that the current marker names. */
static void arrive(const struct evaluator *e, struct subgroup *subgroup, uint32_t operand)
{
    take_edge(e, subgroup, ir_construct_of(e->shader, subgroup->at)->end, operand);
    subgroup->arrived[ir_at(e->shader, subgroup->at)->index] |= subgroup->active;
    subgroup->active = 0;
}

static void run_end(const struct evaluator *e, struct subgroup *subgroup)
{
    uint32_t number = ir_at(e->shader, subgroup->at)->index;
    const struct ir_construct *construct = ir_construct_of(e->shader, subgroup->at);
    enum ir_op op = ir_at(e->shader, construct->begin)->op;

    if (op == IR_LOOP && subgroup->active) {
        take_edge(e, subgroup, construct->begin, 1);
        subgroup->at = construct->begin;
        return;
    }

    arrive(e, subgroup, op == IR_IF ? 1 : construct->break_count);
    subgroup->active = subgroup->arrived[number];
    subgroup->arrived[number] = 0;
}

static void run_control(const struct evaluator *e, struct subgroup *subgroup)
{
    const struct ir_instr *instr = ir_at(e->shader, subgroup->at);
    switch (instr->op) {
    case IR_LOOP:
        take_edge(e, subgroup, subgroup->at, 0);
        break;
    case IR_IF:
        subgroup->second_side[instr->index] =
            subgroup->active & ~lanes_where(e, subgroup, instr->src[0]);
        subgroup->active &= ~subgroup->second_side[instr->index];
        break;
    case IR_ELSE:
        arrive(e, subgroup, 0);
        subgroup->active = subgroup->second_side[instr->index];
        break;
    case IR_BREAK:
        arrive(e, subgroup, instr->edge);
        break;
    case IR_END:
        run_end(e, subgroup);
        break;
    default:
        break;
    }
}

/* Runs to the end of the shader, and then returns true, or to a barrier of the workgroup. */
static bool run_subgroup(struct evaluator *e, struct subgroup *subgroup)
{
    const struct ir_shader *shader = e->shader;
    while (subgroup->at < shader->instrs.count) {
        const struct ir_instr *instr = ir_at(shader, subgroup->at);
        if (++e->steps > MAX_STEPS)
            compile_fail(shader->compile, "the shader runs for too long, at %%%u", subgroup->at);

        if (ir_has(instr, IR_IS_CONTROL)) {
            run_control(e, subgroup);
        } else {
            for (uint64_t lanes = subgroup->active; lanes;)
                run_in_lane(e, subgroup, take_lowest_bit(&lanes));
        }

        subgroup->at++;
        if (instr->op == IR_BARRIER && instr->barrier.control >= IR_SCOPE_WORKGROUP &&
            subgroup->active)
            return false;
    }
    return true;
}

static uint8_t *poisoned(struct arena *arena, size_t size_B)
{
    return memset(arena_alloc(arena, size_B), (uint8_t)EVALUATOR_POISON, size_B);
}

static void start_subgroup(const struct evaluator *e, struct subgroup *subgroup, uint32_t id)
{
    const struct ir_shader *shader = e->shader;
    struct arena *arena = &shader->compile->arena;
    uint32_t lanes = ir_workgroup_lanes(shader) - id * shader->subgroup_size;
    lanes = MIN(lanes, shader->subgroup_size);

    *subgroup = (struct subgroup){
        .id = id,
        .at = 1,
        .active = low_bits(lanes),
        .arrived = ARENA_NEW(arena, uint64_t, shader->constructs.count),
        .second_side = ARENA_NEW(arena, uint64_t, shader->constructs.count),
        .components = ARENA_NEW(arena, uint64_t, (size_t)lanes * e->component_count),
    };
    for (uint32_t lane = 0; lane < lanes; lane++)
        subgroup->own[lane] = poisoned(arena, e->own_B);
}

static void run_workgroup(struct evaluator *e)
{
    struct arena *arena = &e->shader->compile->arena;
    struct arena_mark mark = arena_mark(arena);
    e->shared = poisoned(arena, e->shader->shared_B);

    uint32_t count = divide_round_up(ir_workgroup_lanes(e->shader), e->shader->subgroup_size);
    struct subgroup *subgroups = ARENA_RAW(arena, struct subgroup, count);
    for (uint32_t id = 0; id < count; id++)
        start_subgroup(e, &subgroups[id], id);

    for (bool all_ended = false; !all_ended;) {
        all_ended = true;
        for (uint32_t id = 0; id < count; id++)
            all_ended &= run_subgroup(e, &subgroups[id]);
    }
    arena_rewind(arena, mark);
}

static void lay_out_storage(struct evaluator *e)
{
    const struct ir_shader *shader = e->shader;
    struct arena *arena = &shader->compile->arena;

    e->phi_values = ARENA_RAW(arena, uint64_t, shader->instrs.count);
    e->first_component = ARENA_RAW(arena, uint32_t, shader->instrs.count);
    for (ir_value value = 0; value < shader->instrs.count; value++) {
        e->first_component[value] = e->component_count;
        e->component_count += MAX(ir_at(shader, value)->components, 1);
    }

    e->own_B = shader->scratch_B;
    e->variable_offset_B = ARENA_RAW(arena, uint32_t, shader->variables.count);
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        e->variable_offset_B[i] = e->own_B;
        e->own_B += shader->variables.at[i].size_B;
    }
}

void ir_evaluate(const struct ir_shader *shader, const struct ir_launch *launch)
{
    struct arena_mark mark = arena_mark(&shader->compile->arena);
    struct evaluator e = {.shader = shader, .launch = launch};
    lay_out_storage(&e);

    uint32_t *id = e.workgroup_id;
    for (id[2] = 0; id[2] < launch->group_count[2]; id[2]++) {
        for (id[1] = 0; id[1] < launch->group_count[1]; id[1]++) {
            for (id[0] = 0; id[0] < launch->group_count[0]; id[0]++)
                run_workgroup(&e);
        }
    }
    arena_rewind(&shader->compile->arena, mark);
}
