/* The reference's products of vectors and matrices. A matrix's components go column by column. */
#include "tests/random/reference/machine.h"

/* A vector is a single column. */
static uint32_t rows_of(const struct machine *m, uint32_t value)
{
    const struct definition *type = &m->ids[m->ids[value].type];
    return opcode_of(type->words) == SpvOpTypeMatrix ? part_of(m, type, 0)->count : type->count;
}

static void transpose(const struct machine *m, const struct operation *operation, unsigned lane)
{
    const uint64_t *source = value_in(m, operation->operands[0], lane);
    uint64_t *result = value_in(m, operation->result, lane);
    uint32_t rows = rows_of(m, operation->operands[0]);
    uint32_t columns = rows_of(m, operation->result);

    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++)
            result[row * columns + column] = source[column * rows + row];
    }
}

/* Reads the first operand as a matrix of so many rows, which decides all other sides. */
static void multiply(const struct machine *m, const struct operation *operation, unsigned lane,
                     uint32_t rows)
{
    const uint64_t *left = value_in(m, operation->operands[0], lane);
    const uint64_t *right = value_in(m, operation->operands[1], lane);
    uint64_t *result = value_in(m, operation->result, lane);
    unsigned bits = m->ids[operation->result].bits;
    uint32_t terms = m->ids[operation->operands[0]].count / rows;

    for (uint32_t i = 0; i < m->ids[operation->result].count; i++) {
        result[i] = 0;
        for (uint32_t k = 0; k < terms; k++) {
            const uint64_t sources[] = {left[k * rows + i % rows], right[i / rows * terms + k],
                                        result[i]};
            result[i] = reference_compute(GLSL(Fma), bits, bits, sources);
        }
    }
}

bool reference_multiply(const struct machine *m, const struct operation *operation, unsigned lane)
{
    switch (operation->op) {
    case SpvOpTranspose:
        transpose(m, operation, lane);
        return true;
    case SpvOpDot:
    case SpvOpVectorTimesMatrix:
        multiply(m, operation, lane, 1);
        return true;
    case SpvOpMatrixTimesScalar:
        multiply(m, operation, lane, m->ids[operation->result].count);
        return true;
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
        multiply(m, operation, lane, rows_of(m, operation->operands[0]));
        return true;
    default:
        return false;
    }
}
