/* The reference's variables, pointers and accesses. */
#include "tests/random/reference/machine.h"

#define MAX_COPIED_SCALARS 64

static const struct definition *pointee_of(const struct machine *m, uint32_t pointer)
{
    return &m->ids[m->ids[m->ids[pointer].type].words[3]];
}

static void point_to(uint64_t *pointer, const void *start, uint64_t size_B)
{
    pointer[POINTER_START] = (uintptr_t)start;
    pointer[POINTER_SIZE_B] = size_B;
    pointer[POINTER_OFFSET_B] = 0;
}

static uint8_t *start_of(const uint64_t *pointer)
{
    return (uint8_t *)(uintptr_t)pointer[POINTER_START];
}

static void point_to_buffer(const struct machine *m, uint64_t *pointer, enum binding binding,
                            uint32_t element)
{
    CHECK(element < binding_infos[binding].elements);
    struct region region = program_region(&m->program->launch, binding, element);
    point_to(pointer, m->memory + region.offset_B, region.size_B);
}

/* NULL where robust access makes a load give 0, and a store do nothing. */
static uint8_t *reach(const struct machine *m, const uint64_t *pointer, uint64_t size_B)
{
    uint64_t offset_B = pointer[POINTER_OFFSET_B];
    if (offset_B < pointer[POINTER_SIZE_B] && size_B <= pointer[POINTER_SIZE_B] - offset_B)
        return start_of(pointer) + offset_B;

    if (m->program->launch.robustness == ROBUSTNESS_NONE)
        FAIL("the program is undefined: an access is out of range");
    return NULL;
}

/* Moves a pointer from a composite to one of its parts. */
static void step_into(const struct machine *m, uint64_t *pointer, const struct definition *type,
                      uint64_t index)
{
    SpvOp op = opcode_of(type->words);
    if (op == SpvOpTypeStruct) {
        pointer[POINTER_OFFSET_B] += type->members[index].offset_B;
        pointer[POINTER_MATRIX_STRIDE_B] = type->members[index].matrix_stride_B;
        pointer[POINTER_IS_ROW_MAJOR] = type->members[index].is_row_major;
        return;
    }

    /* The stride is between the columns, or else between the components of one. */
    uint64_t stride_B = type->stride_B;
    bool is_row_major = pointer[POINTER_IS_ROW_MAJOR];
    if (pointer[POINTER_MATRIX_STRIDE_B] &&
        op == (is_row_major ? SpvOpTypeVector : SpvOpTypeMatrix))
        stride_B = pointer[POINTER_MATRIX_STRIDE_B];
    else if (is_row_major && op == SpvOpTypeMatrix)
        stride_B = part_of(m, type, 0)->stride_B;
    pointer[POINTER_OFFSET_B] += index * stride_B;
}

enum direction {
    LOADING,
    STORING,
};

/* Between memory and the components of a value, a scalar at a time. */
static void transfer(const struct machine *m, enum direction direction, const uint64_t *pointer,
                     const struct definition *type, uint64_t *components)
{
    for (uint32_t i = 0; i < type->length; i++) {
        uint64_t inner[POINTER_PARTS];
        memcpy(inner, pointer, sizeof(inner));
        step_into(m, inner, type, i);

        transfer(m, direction, inner, part_of(m, type, i), components);
        components += part_of(m, type, i)->count;
    }
    if (type->length)
        return;

    uint8_t *bytes = reach(m, pointer, type->size_B);
    if (direction == LOADING)
        *components = 0;
    if (bytes && direction == LOADING)
        memcpy(components, bytes, type->size_B);
    else if (bytes)
        memcpy(bytes, components, type->size_B);
}

static void access_value(const struct machine *m, enum direction direction, uint32_t pointer,
                         uint64_t *components, unsigned lane)
{
    transfer(m, direction, value_in(m, pointer, lane), pointee_of(m, pointer), components);
}

static uint32_t built_in_word(const struct machine *m, SpvBuiltIn which, uint32_t lane,
                              unsigned dimension)
{
    const uint32_t *size = m->local_size;
    switch (which) {
    case SpvBuiltInNumWorkgroups:
        return dimension ? 1 : m->program->launch.group_count;
    case SpvBuiltInWorkgroupId:
        return dimension ? 0 : m->group;
    case SpvBuiltInLocalInvocationId:
        for (unsigned i = 0; i < dimension; i++)
            lane /= size[i];
        return lane % size[dimension];
    case SpvBuiltInLocalInvocationIndex:
        return lane;
    case SpvBuiltInSubgroupSize:
        return m->subgroup_size;
    case SpvBuiltInSubgroupId:
        return lane / m->subgroup_size;
    case SpvBuiltInSubgroupLocalInvocationId:
        return lane % m->subgroup_size;
    default:
        FAIL("the reference has no built-in %u", which);
    }
}

void reference_start_variable(struct machine *m, uint32_t id, const struct lanes *lanes)
{
    const struct definition *variable = &m->ids[id];
    const struct definition *type = pointee_of(m, id);
    SpvStorageClass storage = variable->words[3];

    for (uint32_t i = 0; i < lanes->count; i++) {
        uint64_t *pointer = value_in(m, id, lanes->at[i]);
        if (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform)
            point_to_buffer(m, pointer, variable->decoration, 0);
        else if (storage == SpvStorageClassPushConstant)
            point_to(pointer, &m->pushed, sizeof(m->pushed));
        else if (storage == SpvStorageClassWorkgroup && i)
            point_to(pointer, start_of(variable->components), type->size_B);
        else if (!start_of(pointer))
            point_to(pointer, arena_zalloc(&m->arena, type->size_B), type->size_B);

        if (length_of(variable->words) > 4)
            access_value(m, STORING, id, value_in(m, variable->words[4], 0), lanes->at[i]);
        for (size_t k = 0; k < type->count && storage == SpvStorageClassInput; k++) {
            uint32_t word = built_in_word(m, variable->decoration, lanes->at[i], k);
            memcpy(start_of(pointer) + k * sizeof(word), &word, sizeof(word));
        }
    }
}

static void access_chain(const struct machine *m, const struct operation *chain, unsigned lane)
{
    uint32_t base = chain->operands[0];
    uint64_t *pointer = value_in(m, chain->result, lane);
    memcpy(pointer, value_in(m, base, lane), POINTER_PARTS * sizeof(*pointer));
    const struct definition *type = pointee_of(m, base);

    for (uint32_t i = 1; i < chain->operand_count; i++) {
        uint32_t id = chain->operands[i];
        uint64_t index = sign_extend(*value_in(m, id, lane), m->ids[id].bits);

        if (chain->op == SpvOpPtrAccessChain) {
            pointer[POINTER_OFFSET_B] += index * m->ids[m->ids[base].type].stride_B;
            continue;
        }

        if (part_of(m, type, index)->is_block)
            point_to_buffer(m, pointer, m->ids[base].decoration, index);
        else
            step_into(m, pointer, type, index);
        type = part_of(m, type, index);
    }
}

static void load(const struct machine *m, const struct operation *operation, unsigned lane)
{
    access_value(m, LOADING, operation->operands[0], value_in(m, operation->result, lane), lane);
}

void reference_store(const struct machine *m, uint32_t pointer, uint32_t value,
                     const struct lanes *lanes)
{
    for (uint32_t i = 0; i < lanes->count; i++)
        access_value(m, STORING, pointer, value_in(m, value, lanes->at[i]), lanes->at[i]);
}

void reference_copy(const struct machine *m, uint32_t to, uint32_t from, const struct lanes *lanes)
{
    uint64_t components[MAX_COPIED_SCALARS];
    CHECK(pointee_of(m, from)->count <= MAX_COPIED_SCALARS);

    for (uint32_t i = 0; i < lanes->count; i++) {
        access_value(m, LOADING, from, components, lanes->at[i]);
        access_value(m, STORING, to, components, lanes->at[i]);
    }
}

static void atomic(const struct machine *m, const struct operation *operation, unsigned lane)
{
    const uint32_t *operands = operation->operands;
    unsigned bits = m->ids[operation->result].bits;
    load(m, operation, lane);
    uint64_t old = *value_in(m, operation->result, lane);
    uint64_t last = *value_in(m, operands[operation->operand_count - 1], lane);

    uint64_t stored;
    if (operation->op == SpvOpAtomicExchange)
        stored = last;
    else if (operation->op == SpvOpAtomicCompareExchange)
        stored = old == last ? *value_in(m, operands[4], lane) : old;
    else
        stored = reference_compute(operation->op, bits, bits, (uint64_t[4]){old, last});

    access_value(m, STORING, operands[0], &stored, lane);
}

static void array_length(const struct machine *m, const struct operation *operation, unsigned lane)
{
    const struct definition *block = pointee_of(m, operation->operands[0]);
    uint64_t size_B = value_in(m, operation->operands[0], lane)[POINTER_SIZE_B];
    *value_in(m, operation->result, lane) =
        (size_B - block->members[0].offset_B) / m->ids[block->words[2]].stride_B;
}

static void pointer_from_address(const struct machine *m, const struct operation *operation,
                                 unsigned lane)
{
    uint64_t *pointer = value_in(m, operation->result, lane);
    point_to(pointer, m->memory, MEMORY_B);
    pointer[POINTER_OFFSET_B] = *value_in(m, operation->operands[0], lane) - MEMORY_ADDRESS;
}

bool reference_access(const struct machine *m, const struct operation *operation,
                      const struct lanes *lanes)
{
    void (*run)(const struct machine *m, const struct operation *operation, unsigned lane);
    if (operation->op == SpvOpLoad)
        run = load;
    else if (operation->op == SpvOpAccessChain || operation->op == SpvOpPtrAccessChain)
        run = access_chain;
    else if (operation->op == SpvOpArrayLength)
        run = array_length;
    else if (operation->op == SpvOpConvertUToPtr)
        run = pointer_from_address;
    else if (operation->op >= SpvOpAtomicExchange && operation->op <= SpvOpAtomicXor)
        run = atomic;
    else
        return false;

    for (uint32_t i = 0; i < lanes->count; i++)
        run(m, operation, lanes->at[i]);
    return true;
}
