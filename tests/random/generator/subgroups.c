/* Subgroup operations.
 *
 * Vulkan says which lanes take part in one only where control flow is uniform and subgroups are
 * full. Everywhere else they are combined so that the result is the same whichever do. */
#include "tests/random/generator/generator.h"

#define SMALLEST_SUBGROUP 8 /* lavapipe's */
#define LARGEST_SUBGROUP 64
#define SUMMED_BITS 4
#define LOOP_KEYS 4
#define QUAD_LANES 4

#define BALLOT with_count(U32, 4)

static SpvCapability capability_of(SpvOp op)
{
    if (op == SpvOpGroupNonUniformElect)
        return SpvCapabilityGroupNonUniform;
    if (op <= SpvOpGroupNonUniformAllEqual)
        return SpvCapabilityGroupNonUniformVote;
    if (op <= SpvOpGroupNonUniformBallotFindMSB)
        return SpvCapabilityGroupNonUniformBallot;
    if (op <= SpvOpGroupNonUniformShuffleXor)
        return SpvCapabilityGroupNonUniformShuffle;
    if (op <= SpvOpGroupNonUniformShuffleDown)
        return SpvCapabilityGroupNonUniformShuffleRelative;
    if (op <= SpvOpGroupNonUniformLogicalXor)
        return SpvCapabilityGroupNonUniformArithmetic;
    return SpvCapabilityGroupNonUniformQuad;
}

/* The result has the type and span of `like`. */
static struct value across(struct generator *g, SpvOp op, struct value like,
                           const uint32_t *operands, size_t count)
{
    uint32_t all[4] = {word_id(g, SpvScopeSubgroup)};
    for (size_t i = 0; i < count; i++)
        all[1 + i] = operands[i];

    if (g->flow.is_in_loop && !g->flow.is_uniform)
        g->launch.features |= FEATURE_SUBGROUPS_IN_LOOPS;

    module_require(&g->module, capability_of(op));
    return (struct value){emit(g, op, type_id(g, like.type), all, count + 1), like.type,
                          .span = like.span};
}

static struct value ballot(struct generator *g, struct value condition)
{
    return across(g, SpvOpGroupNonUniformBallot, (struct value){.type = BALLOT},
                  WORDS(condition.id));
}

static struct value count_lanes(struct generator *g, SpvGroupOperation which,
                                struct value condition)
{
    return across(g, SpvOpGroupNonUniformBallotBitCount, (struct value){.type = U32},
                  WORDS(which, ballot(g, condition).id));
}

static struct value own_lane(struct generator *g)
{
    return built_in(g, SpvBuiltInSubgroupLocalInvocationId, 0);
}

/* The value again, by way of other lanes. */
static struct value round_trip(struct generator *g, struct value value)
{
    static const struct {
        SpvOp op;
        SpvGroupOperation which;
        uint32_t undo;
    } ways[] = {
        {SpvOpGroupNonUniformIAdd, SpvGroupOperationExclusiveScan, SpvOpISub},
        {SpvOpGroupNonUniformBitwiseXor, SpvGroupOperationExclusiveScan, SpvOpBitwiseXor},
        {SpvOpGroupNonUniformUMax, SpvGroupOperationReduce, GLSL(UMin)},
        {SpvOpGroupNonUniformSMin, SpvGroupOperationInclusiveScan, GLSL(SMax)},
        {SpvOpGroupNonUniformBitwiseOr, SpvGroupOperationReduce, SpvOpBitwiseAnd},
    };
    uint32_t i = pick(g, ARRAY_LENGTH(ways) + 1);
    if (i == ARRAY_LENGTH(ways) || !is_integer(value.type))
        return across(g, SpvOpGroupNonUniformShuffle, value, WORDS(value.id, own_lane(g).id));

    struct value combined = across(g, ways[i].op, value, WORDS(ways[i].which, value.id));
    if (ways[i].which == SpvGroupOperationExclusiveScan)
        value = across(g, ways[i].op, value, WORDS(SpvGroupOperationInclusiveScan, value.id));
    return binary(g, ways[i].undo, value, combined);
}

/* The difference between two ways to count lanes, which is 0. */
static struct value count_twice(struct generator *g, struct value condition)
{
    SpvGroupOperation which = pick(g, SpvGroupOperationExclusiveScan + 1);
    struct value ones = choose(g, condition, constant(g, U32, 1), constant(g, U32, 0));
    struct value sum = across(g, SpvOpGroupNonUniformIAdd, ones, WORDS(which, ones.id));
    return binary(g, SpvOpISub, sum, count_lanes(g, which, condition));
}

static struct value among_any_lanes(struct generator *g, struct type type)
{
    uint32_t kind = pick(g, 8);
    if (kind < 3)
        return round_trip(g, expression(g, type));
    if (kind == 3) {
        struct value value = uniform_expression(g, type);
        return across(g, SpvOpGroupNonUniformBroadcastFirst, value, WORDS(value.id));
    }

    struct value condition = expression(g, BOOL);
    if (kind == 4)
        return across(g, SpvOpGroupNonUniformBallotBitExtract, condition,
                      WORDS(ballot(g, condition).id, own_lane(g).id));
    if (kind == 5)
        return binary(g, SpvOpLogicalOr, condition,
                      across(g, SpvOpGroupNonUniformAll, condition, WORDS(condition.id)));
    return binary(g, SpvOpIAdd, count_twice(g, condition), g->body->lane);
}

/* A sum must be exact, because its order is open. */
static struct value float_reduction(struct generator *g, struct type type)
{
    static const SpvOp ops[] = {SpvOpGroupNonUniformFAdd, SpvOpGroupNonUniformFMin,
                                SpvOpGroupNonUniformFMax};
    SpvOp op = PICK_FROM(g, ops);
    bool is_sum = op == SpvOpGroupNonUniformFAdd;
    struct value value = any_expression(g, integers_like(type, 32));
    value = with_number(g, SpvOpShiftRightArithmetic, value, 32 - SUMMED_BITS);
    value = APPLY(g, SpvOpConvertSToF, type, value);
    value.span = (struct span){0, SUMMED_BITS + highest_bit(LARGEST_SUBGROUP)};

    SpvGroupOperation which = pick(g, SpvGroupOperationExclusiveScan + is_sum);
    return across(g, op, value, WORDS(which, value.id));
}

static struct value reduction(struct generator *g, struct type type)
{
    static const SpvOp ops[] = {
        SpvOpGroupNonUniformIAdd,       SpvOpGroupNonUniformIAdd,
        SpvOpGroupNonUniformIMul,       SpvOpGroupNonUniformSMin,
        SpvOpGroupNonUniformUMin,       SpvOpGroupNonUniformSMax,
        SpvOpGroupNonUniformUMax,       SpvOpGroupNonUniformBitwiseOr,
        SpvOpGroupNonUniformBitwiseXor, SpvOpGroupNonUniformBitwiseAnd,
    };
    if (type.is_float && !has(g, FEATURE_ALL_FLOATS))
        return float_reduction(g, type);

    SpvOp op = PICK_FROM(g, ops);
    if (type.bits == 1)
        op = SpvOpGroupNonUniformLogicalAnd + op % 3;
    struct value value = any_expression(g, integers_like(type, type.bits));

    if (!has(g, FEATURE_CLUSTERS) || !one_in(g, 2))
        return across(g, op, value, WORDS(pick(g, SpvGroupOperationExclusiveScan + 1), value.id));

    module_require(&g->module, SpvCapabilityGroupNonUniformClustered);
    uint32_t cluster = word_id(g, 1u << pick(g, 6));
    return across(g, op, value, WORDS(SpvGroupOperationClusteredReduce, value.id, cluster));
}

static struct value lane_number(struct generator *g, bool is_uniform)
{
    uint32_t way = pick(g, 4);
    if (way == 0)
        return constant(g, U32, pick(g, SMALLEST_SUBGROUP));

    struct value number = constant(g, U32, pick(g, LARGEST_SUBGROUP));
    if (way == 3)
        number = is_uniform ? uniform_expression(g, U32) : any_expression(g, U32);
    else if (way == 2 && !is_uniform)
        number = binary(g, SpvOpBitwiseXor, own_lane(g), number);

    struct value size = built_in(g, SpvBuiltInSubgroupSize, 0);
    return binary(g, SpvOpBitwiseAnd, number, with_number(g, SpvOpISub, size, 1));
}

static struct value movement(struct generator *g, struct type type)
{
    static const SpvOp ops[] = {
        SpvOpGroupNonUniformBroadcastFirst, SpvOpGroupNonUniformBroadcast,
        SpvOpGroupNonUniformShuffle,        SpvOpGroupNonUniformShuffleXor,
        SpvOpGroupNonUniformShuffleUp,      SpvOpGroupNonUniformShuffleDown,
        SpvOpGroupNonUniformQuadBroadcast,  SpvOpGroupNonUniformQuadSwap,
    };
    SpvOp op = PICK_FROM(g, ops);
    struct value value = any_expression(g, type);
    if (op == SpvOpGroupNonUniformBroadcastFirst)
        return across(g, op, value, WORDS(value.id));
    if (op >= SpvOpGroupNonUniformQuadBroadcast) {
        uint32_t which = pick(g, QUAD_LANES - (op == SpvOpGroupNonUniformQuadSwap));
        return across(g, op, value, WORDS(value.id, word_id(g, which)));
    }

    struct value lane = lane_number(g, op != SpvOpGroupNonUniformShuffle);
    struct value moved = across(g, op, value, WORDS(value.id, lane.id));
    if (op < SpvOpGroupNonUniformShuffleUp)
        return moved;

    struct value source =
        binary(g, op == SpvOpGroupNonUniformShuffleUp ? SpvOpISub : SpvOpIAdd, own_lane(g), lane);
    struct value exists =
        compare(g, SpvOpULessThan, source, built_in(g, SpvBuiltInSubgroupSize, 0));
    return choose(g, exists, moved, value);
}

static struct value vote(struct generator *g)
{
    uint32_t kind = pick(g, 7);
    struct value condition = any_expression(g, BOOL);

    switch (kind) {
    case 0:
        return across(g, SpvOpGroupNonUniformAny, condition, WORDS(condition.id));
    case 1:
        return across(g, SpvOpGroupNonUniformAll, condition, WORDS(condition.id));
    case 2:
        return across(g, SpvOpGroupNonUniformAllEqual, condition, WORDS(condition.id));
    case 3:
        return across(g, SpvOpGroupNonUniformElect, condition, NULL, 0);
    case 4:
        return ballot(g, condition);
    case 5:
        return across(g, SpvOpGroupNonUniformInverseBallot, condition,
                      WORDS(ballot(g, condition).id));
    default:
        return count_lanes(g, pick(g, SpvGroupOperationExclusiveScan + 1), condition);
    }
}

struct value subgroup_expression(struct generator *g, struct type type)
{
    if (!has(g, FEATURE_SUBGROUPS) || g->wants_uniform)
        return idiom(g, type);

    uint32_t kind = pick(g, 6);
    struct value value;
    if (kind == 5 || !g->flow.is_uniform || !has(g, FEATURE_FULL_SUBGROUPS))
        value = among_any_lanes(g, type);
    else if (kind == 4)
        value = vote(g);
    else
        value = kind < 2 ? reduction(g, type) : movement(g, type);
    return convert(g, value, type);
}

/* Serves the lanes that have the first one's key, until all have had their turn. */
void subgroup_loop(struct generator *g)
{
    if (!has(g, FEATURE_SUBGROUPS) || g->flow.repeats > LOOP_KEYS)
        return;

    struct value key = with_number(g, SpvOpBitwiseAnd, expression(g, U32), LOOP_KEYS - 1);
    uint32_t header = module_id(&g->module);
    uint32_t test = module_id(&g->module);
    uint32_t served = module_id(&g->module);
    uint32_t next = module_id(&g->module);
    uint32_t merge = module_id(&g->module);
    uint32_t waits = module_id(&g->module);
    emit_void(g, SpvOpBranch, WORDS(header));
    begin_block(g, header);
    emit_void(g, SpvOpLoopMerge, WORDS(merge, next, SpvLoopControlMaskNone));
    emit_void(g, SpvOpBranch, WORDS(test));

    struct flow outer = g->flow;
    diverge(g);
    forbid_jumps(g);
    g->flow.is_in_loop = true;
    g->flow.repeats *= LOOP_KEYS;

    begin_block(g, test);
    struct value first = across(g, SpvOpGroupNonUniformBroadcastFirst, key, WORDS(key.id));
    struct value is_served = compare(g, SpvOpIEqual, first, key);
    emit_void(g, SpvOpSelectionMerge, WORDS(waits, SpvSelectionControlMaskNone));
    emit_void(g, SpvOpBranchConditional, WORDS(is_served.id, served, waits));

    begin_block(g, served);
    keep(g, first);
    statements(g, 50);
    g->flow = outer;
    emit_void(g, SpvOpBranch, WORDS(merge));

    begin_block(g, waits);
    emit_void(g, SpvOpBranch, WORDS(next));
    begin_block(g, next);
    emit_void(g, SpvOpBranch, WORDS(header));
    begin_block(g, merge);
}
