/* The reference's operations on whole values, within one lane. */
#include "tests/random/reference/machine.h"

#define MAX_SOURCES 4

static void componentwise(const struct machine *m, const struct operation *operation,
                          const struct lanes *lanes)
{
    const struct definition *result = &m->ids[operation->result];
    unsigned bits = m->ids[operation->operands[0]].bits;

    /* A dot product's last operand is a literal. */
    bool is_dot = operation->op >= SpvOpSDot && operation->op <= SpvOpSUDotAccSat;
    uint32_t source_count = MIN(operation->operand_count - is_dot, MAX_SOURCES);

    for (unsigned k = 0; k < result->count; k++) {
        for (uint32_t i = 0; i < lanes->count; i++) {
            uint64_t sources[MAX_SOURCES] = {0};
            for (uint32_t j = 0; j < source_count; j++)
                sources[j] = value_in(m, operation->operands[j], lanes->at[i])[k];
            value_in(m, operation->result, lanes->at[i])[k] =
                reference_compute(operation->op, bits, result->bits, sources) &
                low_bits(result->bits);
        }
    }
}

static void bit_cast(const struct definition *from, const uint64_t *source,
                     const struct definition *to, uint64_t *result)
{
    uint8_t bytes[MAX_SOURCES * sizeof(uint64_t)];
    for (size_t i = 0; i < from->count; i++)
        memcpy(bytes + i * from->bits / 8, &source[i], from->bits / 8);
    for (size_t i = 0; i < to->count; i++)
        memcpy(&result[i], bytes + i * to->bits / 8, to->bits / 8);
}

/* Where the part with these indices starts among the components of a value. */
static uint32_t start_of_part(const struct machine *m, uint32_t value, const uint32_t *indices,
                              uint32_t index_count)
{
    const struct definition *type = &m->ids[m->ids[value].type];
    uint32_t start = 0;

    for (const uint32_t *index = indices; index < indices + index_count; index++) {
        for (uint32_t before = 0; before < *index; before++)
            start += part_of(m, type, before)->count;
        type = part_of(m, type, *index);
    }
    return start;
}

/* False if the operation is none of those that only move components. */
static bool move(const struct machine *m, const struct operation *operation, unsigned lane)
{
    const uint32_t *operands = operation->operands;
    const struct definition *first = &m->ids[operands[0]];
    const uint64_t *source = value_in(m, operands[0], lane);
    uint64_t *result = value_in(m, operation->result, lane);
    unsigned count = m->ids[operation->result].count;

    switch (operation->op) {
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        memcpy(result, source, count * sizeof(*result));
        return true;
    case SpvOpSelect:
        for (unsigned i = 0; i < count; i++)
            result[i] = value_in(m, operands[source[i % first->count] ? 1 : 2], lane)[i];
        return true;
    case SpvOpCompositeConstruct:
        for (uint32_t i = 0; i < operation->operand_count; i++)
            result = copy_value(m, result, operands[i], lane);
        return true;
    case SpvOpCompositeExtract:
        source += start_of_part(m, operands[0], operands + 1, operation->operand_count - 1);
        memcpy(result, source, count * sizeof(*result));
        return true;
    case SpvOpCompositeInsert:
        copy_value(m, result, operands[1], lane);
        result += start_of_part(m, operands[1], operands + 2, operation->operand_count - 2);
        copy_value(m, result, operands[0], lane);
        return true;
    case SpvOpVectorShuffle:
        for (unsigned i = 0; i < count; i++)
            result[i] = source[operands[2 + i]];
        return true;
    case SpvOpVectorExtractDynamic:
        *result = source[*value_in(m, operands[1], lane)];
        return true;
    case SpvOpVectorInsertDynamic:
        memcpy(result, source, count * sizeof(*result));
        result[*value_in(m, operands[2], lane)] = *value_in(m, operands[1], lane);
        return true;
    case SpvOpBitcast:
        bit_cast(first, source, &m->ids[operation->result], result);
        return true;
    default:
        return false;
    }
}

/* False if the operation is none of those whose result has another shape than their sources. */
static bool combine(const struct machine *m, const struct operation *operation, unsigned lane)
{
    const struct definition *first = &m->ids[operation->operands[0]];
    const uint64_t *a = value_in(m, operation->operands[0], lane);
    uint64_t *result = value_in(m, operation->result, lane);
    uint32_t op = operation->op;
    unsigned bits = first->bits;

    if (op == SpvOpAny || op == SpvOpAll) {
        *result = a[0];
        for (unsigned i = 1; i < first->count; i++)
            *result = op == SpvOpAny ? *result | a[i] : *result & a[i];
        return true;
    }
    if (op < SpvOpIAddCarry || op > SpvOpSMulExtended)
        return reference_multiply(m, operation, lane);

    const uint64_t *b = value_in(m, operation->operands[1], lane);
    result[0] = op == SpvOpIAddCarry ? *a + *b : op == SpvOpISubBorrow ? *a - *b : *a * *b;
    result[0] &= low_bits(bits);
    result[1] = reference_compute(op, bits, bits, (uint64_t[4]){*a, *b}) & low_bits(bits);
    return true;
}

void reference_arithmetic(const struct machine *m, const struct operation *operation,
                          const struct lanes *lanes)
{
    for (uint32_t i = 0; i < lanes->count; i++) {
        if (!move(m, operation, lanes->at[i]) && !combine(m, operation, lanes->at[i])) {
            componentwise(m, operation, lanes);
            return;
        }
    }
}
