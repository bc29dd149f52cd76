/* Arithmetic on matrices. A result is a sum of products of at most three stored floats, which 32
 * bits hold exactly however the compiler groups them. */
#include "tests/random/generator/generator.h"

#define FACTORS 3

static struct value factor(struct generator *g, unsigned count)
{
    return storable(g, expression(g, with_count(F32, count)));
}

static unsigned pick_side(struct generator *g)
{
    return 2 + pick(g, MAX_COMPONENTS - 1);
}

static struct value simple_matrix(struct generator *g, unsigned rows, unsigned columns)
{
    struct type type = matrix_type(g, with_count(F32, rows), columns);
    if (one_in(g, 4))
        return APPLY(g, SpvOpTranspose, type, simple_matrix(g, columns, rows));

    struct value parts[MAX_PARTS];
    for (unsigned i = 0; i < columns; i++)
        parts[i] = factor(g, rows);
    return apply(g, SpvOpCompositeConstruct, type, parts, columns);
}

/* With one factor or two. */
static struct value matrix(struct generator *g, unsigned rows, unsigned columns)
{
    struct type type = matrix_type(g, with_count(F32, rows), columns);
    unsigned inner = pick_side(g);
    struct value left;

    switch (pick(g, 4)) {
    case 1:
        left = simple_matrix(g, rows, columns);
        return APPLY(g, SpvOpMatrixTimesScalar, type, left, factor(g, 1));
    case 2:
        left = factor(g, rows);
        return APPLY(g, SpvOpOuterProduct, type, left, factor(g, columns));
    case 3:
        left = simple_matrix(g, rows, inner);
        return APPLY(g, SpvOpMatrixTimesMatrix, type, left, simple_matrix(g, inner, columns));
    default:
        return simple_matrix(g, rows, columns);
    }
}

struct value matrix_product(struct generator *g, struct type type)
{
    struct type result = with_count(F32, type.count > 1 ? type.count : pick_side(g));
    unsigned inner = pick_side(g);

    g->expression_depth += 3;
    struct value vector = factor(g, inner);
    struct value product =
        one_in(g, 2)
            ? APPLY(g, SpvOpVectorTimesMatrix, result, vector, matrix(g, inner, result.count))
            : APPLY(g, SpvOpMatrixTimesVector, result, matrix(g, result.count, inner), vector);
    g->expression_depth -= 3;

    /* Each product of matrices adds up to MAX_COMPONENTS terms. */
    int sum_bits = (FACTORS - 1) * (int)highest_bit(MAX_COMPONENTS);
    product.span = (struct span){FACTORS * STORED_SPAN.low, FACTORS * STORED_SPAN.high + sum_bits};
    return convert(g, product, type);
}
