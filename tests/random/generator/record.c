/* The program's record: a structure of arrays, matrices and more structures, whose parts are all
 * the aggregates that the program's values have, but for those of matrices.c. It exists plain, and
 * laid out for each of two buffers. */
#include "tests/random/generator/generator.h"

#define MAX_SCALARS 32
#define VECTOR_ALIGNMENT_B 16

static struct type type_of(const struct aggregate *aggregate)
{
    return (struct type){.count = 1, .aggregate = aggregate};
}

uint32_t scalar_count(struct type type)
{
    return type.aggregate ? type.aggregate->scalar_count : type.count;
}

static struct aggregate *add_aggregate(struct generator *g, SpvOp op, const struct type *parts,
                                       uint32_t length)
{
    struct aggregate *aggregate = ARENA_NEW(&g->module.arena, struct aggregate, 1);
    aggregate->op = op;
    aggregate->length = length;
    aggregate->plain = aggregate;

    for (uint32_t i = 0; i < length; i++) {
        aggregate->parts[i] = parts[op == SpvOpTypeStruct ? i : 0];
        aggregate->scalar_count += scalar_count(aggregate->parts[i]);
    }
    return aggregate;
}

/* Gives the operands of the instruction that declares it, and returns how many. */
static size_t describe(struct generator *g, const struct aggregate *aggregate, uint32_t *operands)
{
    for (uint32_t i = 0; i < aggregate->length; i++)
        operands[i] = type_id(g, aggregate->parts[i]);
    if (aggregate->op == SpvOpTypeStruct)
        return aggregate->length;

    bool is_array = aggregate->op == SpvOpTypeArray;
    operands[1] = is_array ? word_id(g, aggregate->length) : aggregate->length;
    return 2;
}

/* Only a structure has more than one of `parts`. */
static struct type plain_type(struct generator *g, SpvOp op, const struct type *parts,
                              uint32_t length)
{
    struct aggregate *aggregate = add_aggregate(g, op, parts, length);
    uint32_t operands[MAX_PARTS];
    size_t count = describe(g, aggregate, operands);

    aggregate->id = module_share(&g->module, op, 0, operands, count);
    return type_of(aggregate);
}

struct type matrix_type(struct generator *g, struct type column, uint32_t columns)
{
    return plain_type(g, SpvOpTypeMatrix, &column, columns);
}

/* ---- The shape ---- */

struct room {
    uint32_t scalars;
    uint32_t nesting;
    bool takes_booleans;
};

static struct type pick_part_type(struct generator *g, struct room room);

static struct type pick_leaf_type(struct generator *g, struct room room)
{
    struct type type = pick_type(g);
    if (type.bits == 1 && !room.takes_booleans)
        type.bits = 32;
    return with_count(type, MIN(type.count, room.scalars));
}

static struct type pick_matrix_type(struct generator *g, struct room room)
{
    struct type scalar = pick_float_type(g);
    uint32_t rows = 2 + pick(g, MIN(room.scalars / 2, MAX_COMPONENTS) - 1);
    uint32_t columns = 2 + pick(g, MIN(room.scalars / rows, MAX_PARTS) - 1);
    return matrix_type(g, floats_like(with_count(scalar, rows), scalar.bits), columns);
}

static struct type pick_array_type(struct generator *g, struct room room)
{
    uint32_t length = 1 + pick(g, MAX_PARTS);
    room.scalars /= length;
    struct type element = pick_part_type(g, room);
    return plain_type(g, SpvOpTypeArray, &element, length);
}

static struct type pick_structure_type(struct generator *g, struct room room)
{
    uint32_t length = 1 + pick(g, MAX_PARTS);
    struct type members[MAX_PARTS];

    /* One scalar is held back for each of the later members. */
    room.scalars -= length;
    for (uint32_t i = 0; i < length; i++) {
        room.scalars++;
        members[i] = pick_part_type(g, room);
        room.scalars -= scalar_count(members[i]);
    }
    return plain_type(g, SpvOpTypeStruct, members, length);
}

static struct type pick_part_type(struct generator *g, struct room room)
{
    static struct type (*const kinds[])(struct generator * g, struct room room) = {
        pick_leaf_type,  pick_leaf_type,  pick_matrix_type,    pick_matrix_type,
        pick_array_type, pick_array_type, pick_structure_type,
    };
    if (!room.nesting || room.scalars < MAX_PARTS)
        return pick_leaf_type(g, room);

    room.nesting--;
    choices_enter(&g->choices, TOKEN_OTHER);
    struct type type = PICK_FROM(g, kinds)(g, room);
    choices_leave(&g->choices);
    return type;
}

/* ---- Layouts. They keep to the rules of scalarBlockLayout, and often to stricter ones. ---- */

uint32_t alignment_B(struct type type)
{
    return type.aggregate ? type.aggregate->alignment_B : type.bits / 8u;
}

static uint32_t size_B(struct type type)
{
    return type.aggregate ? type.aggregate->size_B : type.count * alignment_B(type);
}

/* Where the next part of this type starts, after `used_B`. */
static uint32_t pad(struct generator *g, uint32_t used_B, struct type type)
{
    uint32_t way = pick(g, 4);
    if (way == 2)
        return align_up(used_B, VECTOR_ALIGNMENT_B);
    return align_up(used_B + (way == 3), alignment_B(type));
}

static void lay_out_matrix(struct generator *g, struct aggregate *matrix)
{
    struct type column = matrix->parts[0];
    matrix->is_row_major = one_in(g, 2);
    struct type line = matrix->is_row_major ? with_count(column, matrix->length) : column;

    matrix->matrix_stride_B = pad(g, size_B(line), line);
    matrix->size_B = matrix->scalar_count / line.count * matrix->matrix_stride_B;
}

static void lay_out_array(struct generator *g, struct aggregate *array)
{
    struct type element = array->parts[0];
    uint32_t step_B = pad(g, size_B(element), element);
    DECORATE(&g->module, array->id, SpvDecorationArrayStride, step_B);
    array->size_B = array->length * step_B;

    if (element.aggregate) {
        array->is_row_major = element.aggregate->is_row_major;
        array->matrix_stride_B = element.aggregate->matrix_stride_B;
    }
}

static void lay_out_structure(struct generator *g, struct aggregate *structure)
{
    struct module *module = &g->module;
    bool is_backwards = one_in(g, 4);
    uint32_t used_B = 0;

    for (uint32_t turn = 0; turn < structure->length; turn++) {
        uint32_t i = is_backwards ? structure->length - 1 - turn : turn;
        struct type member = structure->parts[i];
        uint32_t offset_B = pad(g, used_B, member);
        DECORATE_MEMBER(module, structure->id, i, SpvDecorationOffset, offset_B);
        used_B = offset_B + size_B(member);

        const struct aggregate *inner = member.aggregate;
        if (inner && inner->matrix_stride_B) {
            DECORATE_MEMBER(module, structure->id, i, SpvDecorationMatrixStride,
                            inner->matrix_stride_B);
            DECORATE_MEMBER(module, structure->id, i,
                            inner->is_row_major ? SpvDecorationRowMajor : SpvDecorationColMajor);
        }
    }
    structure->size_B = align_up(used_B, structure->alignment_B);
}

static struct type lay_out(struct generator *g, struct type type)
{
    const struct aggregate *plain = type.aggregate;
    if (!plain) {
        require_narrow_access(g, type);
        return type;
    }

    struct type parts[MAX_PARTS];
    for (uint32_t i = 0; i < (plain->op == SpvOpTypeStruct ? plain->length : 1); i++)
        parts[i] = lay_out(g, plain->parts[i]);

    struct aggregate *aggregate = add_aggregate(g, plain->op, parts, plain->length);
    aggregate->plain = plain;
    for (uint32_t i = 0; i < plain->length; i++)
        aggregate->alignment_B = MAX(aggregate->alignment_B, alignment_B(aggregate->parts[i]));

    /* A matrix has one type however it is laid out, since the member that holds it says how. */
    if (plain->op == SpvOpTypeMatrix) {
        aggregate->id = plain->id;
        lay_out_matrix(g, aggregate);
        return type_of(aggregate);
    }

    uint32_t operands[MAX_PARTS];
    size_t count = describe(g, aggregate, operands);
    aggregate->id = module_define(&g->module, &g->module.globals, plain->op, 0, operands, count);
    if (plain->op == SpvOpTypeArray)
        lay_out_array(g, aggregate);
    else
        lay_out_structure(g, aggregate);
    return type_of(aggregate);
}

void declare_record(struct generator *g)
{
    struct record *record = &g->record;
    struct room room = {MAX_SCALARS, MAX_NESTING - 1, .takes_booleans = one_in(g, 6)};
    record->plain = pick_structure_type(g, room);
    if (room.takes_booleans)
        return;

    record->stored = lay_out(g, record->plain);
    record->uniform = lay_out(g, record->plain);
    record->is_in_buffers = MAX(size_B(record->stored), size_B(record->uniform)) <= RECORD_B;
}

/* ---- The types of values ---- */

/* The aggregate itself, or one inside it. */
static struct type pick_inside(struct generator *g, struct type type)
{
    while (one_in(g, 2)) {
        struct type part = type.aggregate->parts[pick(g, type.aggregate->length)];
        type = part.aggregate ? part : type;
    }
    return type;
}

struct type pick_variable_type(struct generator *g)
{
    if (!has(g, FEATURE_AGGREGATES) || !one_in(g, 3))
        return pick_type(g);
    return pick_inside(g, g->record.plain);
}

struct type pick_value_type(struct generator *g)
{
    if (!g->record.is_in_buffers || !one_in(g, 6))
        return pick_variable_type(g);
    return pick_inside(g, one_in(g, 2) ? g->record.stored : g->record.uniform);
}
