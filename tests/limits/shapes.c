#include "tests/limits/shapes.h"

#include "compiler/limits.h"

#define HEADER_WORDS 5
#define MAX_OPERANDS 65000

/* Two instructions that nothing simplifies. */
static void mix(struct writer *w)
{
    uint32_t square = COMPUTE(w, IMul, w->word, w->value, w->value);
    w->value = COMPUTE(w, BitwiseXor, w->word, square, w->value);
}

static uint32_t *repeated(struct writer *w, uint32_t id, uint32_t count)
{
    uint32_t *ids = ARENA_RAW(&w->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        ids[i] = id;
    return ids;
}

/* ---- The module ---- */

void padded_module(struct writer *w, uint32_t size)
{
    writer_end_main(w);
    size_t count = HEADER_WORDS;
    for (unsigned i = 0; i < SECTION_COUNT; i++)
        count += w->sections[i].count;

    ARRAY_RESERVE(&w->arena, &w->sections[PREAMBLE], size);
    for (; count < size; count++)
        write_words(w, PREAMBLE, SpvOpNop, NULL, 0);
}

void large_bound(struct writer *w, uint32_t size)
{
    w->bound = size - 1;
    w->value = COMPUTE(w, Not, w->word, w->value);
    writer_end_main(w);
}

void many_types(struct writer *w, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        TYPE(w, Struct, w->word, w->word);
    writer_end_main(w);
}

/* ---- Nesting ---- */

/* Structs of `members` structs each, round a type. */
static uint32_t nest_structs(struct writer *w, uint32_t type, uint32_t depth, uint32_t members)
{
    for (uint32_t i = 0; i < depth; i++)
        type =
            write_result(w, DECLARATIONS, SpvOpTypeStruct, 0, repeated(w, type, members), members);
    return type;
}

/* Stores the value in the depths of a variable, whole, and loads it again. The array is long enough
 * to keep the variable in memory. */
static void pass_through_structs(struct writer *w, uint32_t depth)
{
    uint32_t type = array_type(w, w->word, 300);
    uint32_t initial = null_constant(w, type);
    for (uint32_t i = 1; i < depth; i++) {
        type = TYPE(w, Struct, type);
        initial = DECLARE(w, ConstantComposite, type, initial);
    }

    uint32_t place = variable(w, SpvStorageClassPrivate, type, 0);
    uint32_t *operands = repeated(w, 0, 2 + depth);
    operands[0] = w->value;
    operands[1] = initial;
    WRITE(w, CODE, Store, place,
          write_result(w, CODE, SpvOpCompositeInsert, type, operands, 2 + depth));

    operands[1] = COMPUTE(w, Load, type, place);
    w->value = write_result(w, CODE, SpvOpCompositeExtract, w->word, operands + 1, 1 + depth);
}

void nested_types(struct writer *w, uint32_t size)
{
    pass_through_structs(w, size);
    writer_end_main(w);
}

/* Ends main, and leaves open a function that `depth` others lead to, each by `calls` calls. */
static void begin_called_function(struct writer *w, uint32_t depth, uint32_t calls)
{
    for (uint32_t i = 0; i < depth; i++) {
        uint32_t callee = new_id(w);
        for (uint32_t k = 0; k < calls; k++)
            call(w, callee);

        if (i)
            end_function(w);
        else
            writer_end_main(w);
        begin_function(w, callee);
    }
}

/* The entry point is the first level. */
void nested_calls(struct writer *w, uint32_t size)
{
    begin_called_function(w, size - 1, 1);
    mix(w);
    end_function(w);
}

void recursive_calls(struct writer *w, uint32_t size)
{
    uint32_t first = w->bound;
    begin_called_function(w, size, 1);
    call(w, first);
    end_function(w);
}

static void nest(struct writer *w, uint32_t depth, struct construct (*begin)(struct writer *w))
{
    struct construct *open = ARENA_RAW(&w->arena, struct construct, depth);
    for (uint32_t i = 0; i < depth; i++) {
        open[i] = begin(w);
        mix(w);
    }
    while (depth--)
        end_construct(w, open[depth]);
    writer_end_main(w);
}

void nested_ifs(struct writer *w, uint32_t size)
{
    nest(w, size, begin_if);
}

void nested_loops(struct writer *w, uint32_t size)
{
    nest(w, size, begin_loop);
}

/* The deepest stack: in the last call, a value comes out of ifs without phis, into the last level
 * of a struct. Each if's other side never ends. */
void everything_nested(struct writer *w, uint32_t size)
{
    begin_called_function(w, LIMIT_CALL_DEPTH - 1, 1);

    uint32_t *merges = repeated(w, 0, size);
    for (uint32_t i = 0; i < size; i++) {
        uint32_t body = new_id(w);
        uint32_t other = new_id(w);
        uint32_t condition = COMPUTE(w, INotEqual, w->boolean, w->value, constant(w, i));
        merges[i] = new_id(w);
        WRITE(w, CODE, SelectionMerge, merges[i], 0);
        WRITE(w, CODE, BranchConditional, condition, body, other);

        begin_block(w, other);
        write_words(w, CODE, SpvOpUnreachable, NULL, 0);
        begin_block(w, body);
    }

    mix(w);
    while (size--) {
        WRITE(w, CODE, Branch, merges[size]);
        begin_block(w, merges[size]);
    }
    pass_through_structs(w, LIMIT_TYPE_DEPTH);
    end_function(w);
}

/* ---- Growth ---- */

void doubling_calls(struct writer *w, uint32_t size)
{
    begin_called_function(w, size, 2);
    mix(w);
    end_function(w);
}

void empty_doubling_calls(struct writer *w, uint32_t size)
{
    begin_called_function(w, size, 2);
    end_function(w);
}

/* About `size` instructions. */
void inlined_arithmetic(struct writer *w, uint32_t size)
{
    const uint32_t calls = 256;
    begin_called_function(w, 1, calls);
    for (uint32_t i = 0; i < size / calls / 2; i++)
        mix(w);
    end_function(w);
}

/* These are few until a late pass expands each. */
void inlined_divisions(struct writer *w, uint32_t size)
{
    uint32_t wide = TYPE(w, Int, 64, false);
    begin_called_function(w, size, 2);

    uint32_t x = COMPUTE(w, UConvert, wide, w->value);
    uint32_t square = COMPUTE(w, IMul, wide, x, x);
    uint32_t quotient = COMPUTE(w, SDiv, wide, COMPUTE(w, Not, wide, x), square);
    w->value = COMPUTE(w, UConvert, w->word, quotient);
    end_function(w);
}

static void copy_variable(struct writer *w, SpvStorageClass storage, uint32_t type)
{
    WRITE(w, CODE, CopyMemory, variable(w, storage, type, 0), variable(w, storage, type, 0));
    writer_end_main(w);
}

void doubling_structs(struct writer *w, uint32_t size)
{
    copy_variable(w, SpvStorageClassPrivate, nest_structs(w, w->word, size, 2));
}

void doubling_empty_structs(struct writer *w, uint32_t size)
{
    uint32_t empty = nest_structs(w, nest_structs(w, 0, 1, 0), size, 2);
    copy_variable(w, SpvStorageClassWorkgroup, TYPE(w, Struct, empty, w->word));
}

/* Loads the element of an array that the value names. */
static void look_up(struct writer *w, SpvStorageClass storage, uint32_t array)
{
    uint32_t element = COMPUTE(w, AccessChain, TYPE(w, Pointer, storage, w->word), array, w->value);
    w->value = COMPUTE(w, Load, w->word, element);
}

void table_of_empty_structs(struct writer *w, uint32_t size)
{
    uint32_t *members = repeated(w, nest_structs(w, 0, 1, 0), MAX_OPERANDS);
    members[0] = w->word;
    uint32_t row = write_result(w, DECLARATIONS, SpvOpTypeStruct, 0, members, MAX_OPERANDS);
    uint32_t type = array_type(w, row, size);
    uint32_t table = variable(w, SpvStorageClassPrivate, type, null_constant(w, type));

    uint32_t pointer = TYPE(w, Pointer, SpvStorageClassPrivate, w->word);
    w->value =
        COMPUTE(w, Load, w->word, COMPUTE(w, AccessChain, pointer, table, w->value, w->zero));
    writer_end_main(w);
}

void large_value(struct writer *w, uint32_t size)
{
    uint32_t type = array_type(w, w->word, size);
    uint32_t array = COMPUTE(w, CompositeInsert, type, w->value, null_constant(w, type), size - 1);
    w->value = COMPUTE(w, CompositeExtract, w->word, array, size - 1);
    writer_end_main(w);
}

/* ---- Chains ---- */

/* Only the low half of the last product is used. */
static void multiply_wide(struct writer *w, uint32_t count, bool squares)
{
    uint32_t wide = TYPE(w, Int, 64, false);
    uint32_t factor = COMPUTE(w, SConvert, wide, w->value);
    uint32_t product = factor;
    for (uint32_t i = 0; i < count; i++)
        product = COMPUTE(w, IMul, wide, product, squares ? product : factor);

    w->value = COMPUTE(w, UConvert, w->word, product);
    writer_end_main(w);
}

void chain_of_products(struct writer *w, uint32_t size)
{
    multiply_wide(w, size, false);
}

void chain_of_squares(struct writer *w, uint32_t size)
{
    multiply_wide(w, size, true);
}

/* No term reaches the bit that is used. */
void chain_of_masked_sums(struct writer *w, uint32_t size)
{
    uint32_t even = COMPUTE(w, ShiftLeftLogical, w->word, w->value, w->one);
    for (uint32_t i = 0; i < size; i++)
        w->value = COMPUTE(w, IAdd, w->word, w->value, even);

    w->value = COMPUTE(w, BitwiseAnd, w->word, w->value, w->one);
    writer_end_main(w);
}

/* Of values, of pointers and of specialisation constants. */
void chain_of_copies(struct writer *w, uint32_t size)
{
    uint32_t pointer = TYPE(w, Pointer, SpvStorageClassStorageBuffer, w->word);
    uint32_t sum = w->one;
    for (uint32_t i = 0; i < size; i++) {
        w->value = COMPUTE(w, CopyObject, w->word, w->value);
        w->place = COMPUTE(w, AccessChain, pointer, w->place);
        sum = DECLARE(w, SpecConstantOp, w->word, SpvOpIAdd, sum, w->one);
    }

    w->value = COMPUTE(w, IAdd, w->word, w->value, sum);
    writer_end_main(w);
}

/* ---- Squares ---- */

static void write_row(struct writer *w, uint32_t count, struct construct (*begin)(struct writer *w))
{
    for (uint32_t i = 0; i < count; i++) {
        struct construct construct = begin(w);
        mix(w);
        end_construct(w, construct);
    }
}

void ifs_in_a_row(struct writer *w, uint32_t size)
{
    write_row(w, size, begin_if);
    writer_end_main(w);
}

void loops_in_a_row(struct writer *w, uint32_t size)
{
    write_row(w, size, begin_loop);
    writer_end_main(w);
}

/* 2^size loops that ask to be unrolled, and whose trips are many and costly to count. */
void counted_loops(struct writer *w, uint32_t size)
{
    begin_called_function(w, size, 2);

    uint32_t before = w->label;
    uint32_t parameter = w->value;
    struct construct loop = {new_id(w), new_id(w), new_id(w), parameter};
    uint32_t body = new_id(w);
    uint32_t next = new_id(w);
    WRITE(w, CODE, Branch, loop.header);
    begin_block(w, loop.header);

    uint32_t counter = COMPUTE(w, Phi, w->word, w->zero, before, next, loop.continuing);
    WRITE(w, CODE, IAdd, w->word, next, counter, w->one);
    w->value = counter;
    mix(w);
    mix(w);
    uint32_t stays = COMPUTE(w, INotEqual, w->boolean, w->value, constant(w, UINT32_MAX - 1));
    WRITE(w, CODE, LoopMerge, loop.merge, loop.continuing, SpvLoopControlUnrollMask);
    WRITE(w, CODE, BranchConditional, stays, body, loop.merge);

    begin_block(w, body);
    w->place = COMPUTE(w, AccessChain, TYPE(w, Pointer, SpvStorageClassStorageBuffer, w->word),
                       w->buffer, w->zero, parameter);
    end_construct(w, loop);
    end_function(w);
}

void stores_in_a_row(struct writer *w, uint32_t size)
{
    uint32_t pointer = TYPE(w, Pointer, SpvStorageClassStorageBuffer, w->word);
    for (uint32_t i = 0; i < size; i++) {
        uint32_t place = COMPUTE(w, AccessChain, pointer, w->buffer, w->zero, constant(w, i));
        WRITE(w, CODE, Store, place,
              COMPUTE(w, IMul, w->word, w->value, COMPUTE(w, Load, w->word, place)));
    }
    writer_end_main(w);
}

/* All the values are made before the ifs, and used after them in the other order. */
static void keep_values(struct writer *w, uint32_t count, uint32_t ifs)
{
    uint32_t *values = repeated(w, 0, count);
    for (uint32_t i = 0; i < count; i++) {
        mix(w);
        values[i] = w->value;
    }

    write_row(w, ifs, begin_if);
    while (count--)
        w->value = COMPUTE(w, IMul, w->word, w->value, values[count]);
    writer_end_main(w);
}

void live_values(struct writer *w, uint32_t size)
{
    keep_values(w, size, 0);
}

void live_values_across_ifs(struct writer *w, uint32_t size)
{
    keep_values(w, size, size);
}

/* Each of `size` arrays is set, and then may be carried out of the loop. */
void variables_across_breaks(struct writer *w, uint32_t size)
{
    uint32_t type = array_type(w, w->word, 256);
    uint32_t zeros = null_constant(w, type);
    struct construct loop = begin_loop(w);

    for (uint32_t i = 0; i < size; i++) {
        uint32_t next = new_id(w);
        WRITE(w, CODE, Store, variable(w, SpvStorageClassPrivate, type, 0), zeros);
        uint32_t leaves = COMPUTE(w, IEqual, w->boolean, w->value, constant(w, i));
        WRITE(w, CODE, BranchConditional, leaves, loop.merge, next);
        begin_block(w, next);
    }
    end_construct(w, loop);
    writer_end_main(w);
}

/* Each of `size` values needs a phi at the end of each of the loops round it. */
void values_out_of_loops(struct writer *w, uint32_t size)
{
    struct construct open[400];
    for (size_t i = 0; i < ARRAY_LENGTH(open); i++)
        open[i] = begin_loop(w);

    uint32_t *values = repeated(w, 0, size);
    for (uint32_t i = 0; i < size; i++)
        values[i] = COMPUTE(w, BitwiseXor, w->word, w->value, constant(w, i + 1));
    for (size_t i = ARRAY_LENGTH(open); i--;) {
        uint32_t next = new_id(w);
        uint32_t leaves = COMPUTE(w, IEqual, w->boolean, values[0], constant(w, i));
        WRITE(w, CODE, BranchConditional, leaves, open[i].merge, next);
        begin_block(w, next);
        end_construct(w, open[i]);
    }

    for (uint32_t i = 0; i < size; i++)
        w->value = COMPUTE(w, IMul, w->word, w->value, values[i]);
    writer_end_main(w);
}

/* ---- Memory ---- */

static void use_array(struct writer *w, SpvStorageClass storage, uint32_t size, bool is_initialised)
{
    uint32_t type = array_type(w, w->word, size);
    uint32_t array = variable(w, storage, type, is_initialised ? null_constant(w, type) : 0);
    uint32_t element = COMPUTE(w, AccessChain, TYPE(w, Pointer, storage, w->word), array, w->value);

    WRITE(w, CODE, Store, element, w->value);
    mix(w);
    look_up(w, storage, array);
    writer_end_main(w);
}

void private_array(struct writer *w, uint32_t size)
{
    use_array(w, SpvStorageClassPrivate, size, false);
}

void initialised_array(struct writer *w, uint32_t size)
{
    use_array(w, SpvStorageClassPrivate, size, true);
}

void shared_array(struct writer *w, uint32_t size)
{
    use_array(w, SpvStorageClassWorkgroup, size, true);
}

/* Tables that are nearly all zeros, but differ. */
void constant_tables(struct writer *w, uint32_t size)
{
    const uint32_t row_words = 1024;
    const uint32_t most_rows = 128;
    uint32_t row = array_type(w, w->word, row_words);
    uint32_t *rows = repeated(w, null_constant(w, row), most_rows);
    uint32_t *cells = repeated(w, w->zero, row_words);
    uint32_t pointer = TYPE(w, Pointer, SpvStorageClassPrivate, w->word);

    for (uint32_t left = divide_round_up(size, row_words), count; left; left -= count) {
        count = MIN(left, most_rows);
        cells[0] = constant(w, left);
        rows[0] = write_result(w, DECLARATIONS, SpvOpConstantComposite, row, cells, row_words);

        uint32_t type = array_type(w, row, count);
        uint32_t whole = write_result(w, DECLARATIONS, SpvOpConstantComposite, type, rows, count);
        uint32_t table = variable(w, SpvStorageClassPrivate, type, whole);
        uint32_t cell = COMPUTE(w, AccessChain, pointer, table, w->value, w->value);
        w->value = COMPUTE(w, Load, w->word, cell);
    }
    writer_end_main(w);
}
