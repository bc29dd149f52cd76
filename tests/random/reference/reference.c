/* The reference's definitions and control flow. */
#include "tests/random/reference/reference.h"

#include "tests/random/reference/machine.h"

static bool is_type(SpvOp op)
{
    return op >= SpvOpTypeVoid && op <= SpvOpTypeFunction;
}

/* Of the instructions that the generator writes into functions and among the globals. */
static bool has_typed_result(SpvOp op)
{
    return op == SpvOpExtInst ||
           (op >= SpvOpConstantTrue && op != SpvOpFunctionEnd && op != SpvOpStore &&
            op != SpvOpCopyMemory && op != SpvOpControlBarrier && op != SpvOpDecorate &&
            op != SpvOpMemberDecorate && (op < SpvOpLoopMerge || op > SpvOpUnreachable));
}

static void define_structure(const struct machine *m, struct definition *type)
{
    type->length = length_of(type->words) - 2;
    CHECK(type->length <= MAX_MEMBERS);

    for (uint32_t i = 0; i < type->length; i++) {
        if (!type->has_offsets)
            type->members[i].offset_B = type->size_B;
        type->size_B += part_of(m, type, i)->size_B;
        type->count += part_of(m, type, i)->count;
    }
}

/* A vector, a matrix or an array. */
static void define_sequence(const struct machine *m, struct definition *type)
{
    SpvOp op = opcode_of(type->words);
    const struct definition *element = part_of(m, type, 0);
    if (op != SpvOpTypeRuntimeArray)
        type->length = op == SpvOpTypeArray ? *value_in(m, type->words[3], 0) : type->words[3];

    type->count = type->length * element->count;
    type->stride_B = type->stride_B ? type->stride_B : element->size_B;
    type->size_B = type->length * type->stride_B;
}

static void define_type(struct machine *m, const uint32_t *words)
{
    struct definition *type = &m->ids[words[1]];
    SpvOp op = opcode_of(words);
    type->words = words;

    if (op == SpvOpTypeBool || op == SpvOpTypeInt || op == SpvOpTypeFloat) {
        type->bits = op == SpvOpTypeBool ? 1 : words[2];
        type->count = 1;
        type->size_B = divide_round_up(type->bits, 8);
    } else if (op >= SpvOpTypeVector && op <= SpvOpTypeStruct) {
        type->bits = part_of(m, type, 0)->bits;
        if (op == SpvOpTypeStruct)
            define_structure(m, type);
        else
            define_sequence(m, type);
    } else if (op == SpvOpTypePointer) {
        type->count = POINTER_PARTS;
    }
}

static void define_constant(struct machine *m, const uint32_t *words)
{
    const struct definition *value = &m->ids[words[2]];
    uint64_t *components = value->components;

    switch (opcode_of(words)) {
    case SpvOpConstantTrue:
        *components = true;
        break;
    case SpvOpConstant:
        *components = words[3] | (value->bits == 64 ? (uint64_t)words[4] << 32 : 0);
        break;
    case SpvOpConstantComposite:
        for (uint32_t i = 3; i < length_of(words); i++)
            components = copy_value(m, components, words[i], 0);
        break;
    case SpvOpSpecConstant:
        *components = m->inputs->specialisations[value->decoration];
        break;
    case SpvOpSpecConstantOp:
        *components = (uint32_t)reference_compute(
            words[3], 32, 32, (uint64_t[4]){*value_in(m, words[4], 0), *value_in(m, words[5], 0)});
        break;
    default:
        break;
    }
}

static void define_value(struct machine *m, const uint32_t *words)
{
    struct definition *value = &m->ids[words[2]];
    value->words = words;
    value->type = words[1];
    value->bits = m->ids[value->type].bits;
    value->count = m->ids[value->type].count;

    bool is_constant = opcode_of(words) >= SpvOpConstantTrue && opcode_of(words) < SpvOpFunction;
    size_t lanes = is_constant ? 1 : m->program->launch.group_size;
    value->lane_step = is_constant ? 0 : value->count;

    /* A phi has a second set, for what it will be. */
    size_t sets = opcode_of(words) == SpvOpPhi ? 2 : 1;
    value->components = ARENA_NEW(&m->arena, uint64_t, sets * lanes * value->count);
    if (is_constant)
        define_constant(m, words);
}

static void read_member_decoration(struct definition *structure, const uint32_t *words)
{
    CHECK(words[2] < MAX_MEMBERS);
    struct member *member = &structure->members[words[2]];
    structure->has_offsets = true;

    if (words[3] == SpvDecorationOffset)
        member->offset_B = words[4];
    else if (words[3] == SpvDecorationMatrixStride)
        member->matrix_stride_B = words[4];
    else if (words[3] == SpvDecorationRowMajor)
        member->is_row_major = true;
}

static void read_decoration(struct machine *m, const uint32_t *words)
{
    struct definition *target = &m->ids[words[1]];
    if (opcode_of(words) == SpvOpMemberDecorate)
        read_member_decoration(target, words);
    else if (words[2] == SpvDecorationBlock)
        target->is_block = true;
    else if (words[2] == SpvDecorationArrayStride)
        target->stride_B = words[3];
    else if (words[2] == SpvDecorationBinding || words[2] == SpvDecorationBuiltIn ||
             words[2] == SpvDecorationSpecId)
        target->decoration = words[3];
}

/* Returns the entry point. */
static uint32_t read_definitions(struct machine *m)
{
    const struct program *program = m->program;
    const uint32_t *end = program->words + program->word_count;
    m->ids = ARENA_NEW(&m->arena, struct definition, program->words[PROGRAM_BOUND_WORD]);
    uint32_t entry_point = 0;

    for (const uint32_t *at = program->words + PROGRAM_HEADER_WORDS; at < end;
         at += length_of(at)) {
        SpvOp op = opcode_of(at);
        if (op == SpvOpEntryPoint)
            entry_point = at[2];
        else if (op == SpvOpExecutionMode && at[2] == SpvExecutionModeLocalSize)
            memcpy(m->local_size, at + 3, sizeof(m->local_size));
        else if (op == SpvOpDecorate || op == SpvOpMemberDecorate)
            read_decoration(m, at);
        else if (op == SpvOpLabel)
            m->ids[at[1]].words = at;
        else if (is_type(op))
            define_type(m, at);
        else if (has_typed_result(op))
            define_value(m, at);
    }
    return entry_point;
}

/* Where the lanes of a call are. */
struct frame {
    uint32_t result;
    const uint32_t *next[PROGRAM_MAX_INVOCATIONS]; /* a label, or NULL after a return */
    uint32_t previous[PROGRAM_MAX_INVOCATIONS];
};

/* Returns the instruction after them. */
static const uint32_t *run_phis(const struct machine *m, const struct frame *frame,
                                const uint32_t *first, unsigned lane)
{
    unsigned spare_lane = m->program->launch.group_size + lane;
    const uint32_t *at = first;
    for (; opcode_of(at) == SpvOpPhi; at += length_of(at)) {
        const uint32_t *edge = at + 3;
        while (edge[1] != frame->previous[lane])
            edge += 2;
        copy_value(m, value_in(m, at[2], spare_lane), edge[0], lane);
    }

    for (const uint32_t *phi = first; phi < at; phi += length_of(phi))
        copy_value(m, value_in(m, phi[2], lane), phi[2], spare_lane);
    return at;
}

static uint32_t switch_target(const struct machine *m, const uint32_t *words, unsigned lane)
{
    uint32_t literal_words = divide_round_up(m->ids[words[1]].bits, 32);
    for (uint32_t i = 3; i < length_of(words); i += literal_words + 1) {
        uint64_t literal = 0;
        memcpy(&literal, words + i, literal_words * sizeof(uint32_t));
        if (literal == *value_in(m, words[1], lane))
            return words[i + literal_words];
    }
    return words[2];
}

/* The label that a lane goes to, or 0 if it returns. */
static uint32_t leave_block(const struct machine *m, const struct frame *frame,
                            const uint32_t *words, unsigned lane)
{
    switch (opcode_of(words)) {
    case SpvOpBranch:
        return words[1];
    case SpvOpBranchConditional:
        return *value_in(m, words[1], lane) ? words[2] : words[3];
    case SpvOpSwitch:
        return switch_target(m, words, lane);
    case SpvOpReturnValue:
        copy_value(m, value_in(m, frame->result, lane), words[1], lane);
        return 0;
    default:
        return 0;
    }
}

static void call(struct machine *m, uint32_t result, const uint32_t *operands,
                 const struct lanes *lanes);

static void run_instruction(struct machine *m, const uint32_t *words, const struct lanes *lanes)
{
    SpvOp op = opcode_of(words);
    if (op == SpvOpStore)
        reference_store(m, words[1], words[2], lanes);
    if (op == SpvOpCopyMemory)
        reference_copy(m, words[1], words[2], lanes);
    if (!has_typed_result(op))
        return;

    struct operation operation = {op, words[2], words + 3, length_of(words) - 3};
    if (op == SpvOpExtInst)
        operation =
            (struct operation){GLSL_OPCODES + words[4], words[2], words + 5, length_of(words) - 5};

    if (op == SpvOpFunctionCall)
        call(m, operation.result, operation.operands, lanes);
    else if (op == SpvOpVariable)
        reference_start_variable(m, operation.result, lanes);
    else if (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap)
        reference_subgroup(m, &operation, lanes);
    else if (!reference_access(m, &operation, lanes))
        reference_arithmetic(m, &operation, lanes);
}

static void run_block(struct machine *m, struct frame *frame, const uint32_t *label,
                      const struct lanes *lanes)
{
    const uint32_t *at = label;
    for (uint32_t i = 0; i < lanes->count; i++)
        at = run_phis(m, frame, label + length_of(label), lanes->at[i]);

    for (; opcode_of(at) < SpvOpBranch || opcode_of(at) > SpvOpUnreachable; at += length_of(at))
        run_instruction(m, at, lanes);

    for (uint32_t i = 0; i < lanes->count; i++) {
        unsigned lane = lanes->at[i];
        frame->next[lane] = m->ids[leave_block(m, frame, at, lane)].words;
        frame->previous[lane] = label[1];
    }
}

/* The operands are the function and its arguments. */
static void call(struct machine *m, uint32_t result, const uint32_t *operands,
                 const struct lanes *lanes)
{
    const uint32_t *at = m->ids[*operands].words;
    for (at += length_of(at); opcode_of(at) == SpvOpFunctionParameter; at += length_of(at)) {
        operands++;
        for (uint32_t i = 0; i < lanes->count; i++)
            copy_value(m, value_in(m, at[2], lanes->at[i]), *operands, lanes->at[i]);
    }

    struct frame frame = {.result = result};
    for (uint32_t i = 0; i < lanes->count; i++)
        frame.next[lanes->at[i]] = at;

    while (true) {
        const uint32_t *first = NULL;
        struct lanes waiting = {0};
        for (uint32_t i = 0; i < lanes->count; i++) {
            const uint32_t *next = frame.next[lanes->at[i]];
            if (next && (!first || next < first)) {
                first = next;
                waiting.count = 0;
            }
            if (next && next == first)
                waiting.at[waiting.count++] = lanes->at[i];
        }

        if (!first)
            return;
        run_block(m, &frame, first, &waiting);
    }
}

void reference_run(const struct program *program, const struct inputs *inputs,
                   uint32_t subgroup_size, uint8_t *memory)
{
    struct machine m = {
        .program = program,
        .inputs = inputs,
        .pushed = program_pushed(&program->launch, inputs, MEMORY_ADDRESS),
        .memory = memcpy(memory, inputs->memory, MEMORY_B),
        .subgroup_size = subgroup_size,
    };
    program_arena_init(&m.arena);
    uint32_t entry_point = read_definitions(&m);

    struct lanes all = {.count = program->launch.group_size};
    for (uint32_t i = 0; i < all.count; i++)
        all.at[i] = i;

    for (; m.group < program->launch.group_count; m.group++) {
        for (uint32_t id = 0; id < program->words[PROGRAM_BOUND_WORD]; id++) {
            const uint32_t *words = m.ids[id].words;
            if (words && opcode_of(words) == SpvOpVariable && words[3] != SpvStorageClassFunction)
                reference_start_variable(&m, id, &all);
        }
        call(&m, 0, &entry_point, &all);
    }
    arena_finish(&m.arena);
}
