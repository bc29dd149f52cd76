/* The inside of the generator, which writes instructions as it makes its choices.
 *
 * Each choice is made in a statement of its own, never among the arguments of a call, whose order C
 * leaves open. */
#ifndef TESTS_RANDOM_GENERATOR_GENERATOR_H
#define TESTS_RANDOM_GENERATOR_GENERATOR_H

#include "tests/random/choices.h"
#include "tests/random/generator/module.h"

#define MAX_COMPONENTS 4
#define MAX_PARAMETERS 3
#define MAX_PARTS 4   /* of an aggregate */
#define MAX_NESTING 4 /* of aggregates */
#define RECENT_CONSTANTS 4
#define SIGNS_OF_HALVES 0x80008000u

/* Integers are unsigned, and an instruction says how it reads them. A boolean has one bit. */
struct type {
    uint8_t bits;
    uint8_t count; /* of components */
    bool is_float;
    const struct aggregate *aggregate; /* if it is one, with no bits and one component */
};

#define BOOL ((struct type){.bits = 1, .count = 1})
#define U32 ((struct type){.bits = 32, .count = 1})
#define U64 ((struct type){.bits = 64, .count = 1})
#define F32 ((struct type){.bits = 32, .count = 1, .is_float = true})

/* A structure, an array or a matrix. */
struct aggregate {
    SpvOp op;
    uint32_t id;
    uint32_t length;
    struct type parts[MAX_PARTS];
    uint32_t scalar_count;
    const struct aggregate *plain; /* the same without a layout, which may be itself */

    /* Its layout. The last two are those of a matrix, or of an array of them. */
    uint32_t size_B;
    uint32_t alignment_B;
    uint32_t matrix_stride_B;
    bool is_row_major;
};

/* The structure of a program with FEATURE_AGGREGATES. */
struct record {
    struct type plain;
    bool is_in_buffers; /* unless it is too large, or may hold booleans */
    struct type stored; /* in BINDING_RECORDS */
    struct type uniform;
};

/* A float is a multiple of 2^low, and no larger than 2^high. */
struct span {
    int low;
    int high;
};

/* Of variables, phis and parameters. */
#define STORED_SPAN ((struct span){-1, 5})

struct value {
    uint32_t id;
    struct type type;
    struct span span;
    bool is_uniform;  /* the same in the whole workgroup, where control flow is uniform */
    bool is_constant; /* an integer with `constant` in every component */
    bool is_nonzero;
    uint64_t constant;
};

/* A variable in private or workgroup memory. */
struct object {
    uint32_t id;
    SpvStorageClass storage;
    struct type type;     /* of an element */
    uint32_t length;      /* for each invocation; 0 if it is no array */
    bool prefers_uniform; /* values, when it is assigned */
    bool is_table;        /* never written */
    bool is_wild;         /* indexed out of range, and holds no bit of a secret */
    SpvOp atomic;         /* if set, all invocations update any element, with this alone */
};

/* What a statement may do where it stands. */
struct flow {
    bool is_uniform;   /* all invocations of the workgroup are here together */
    bool reads_others; /* between two barriers, where memory that others can see is only read */
    bool may_return;   /* these three are off where a jump would part a uniform flow for good */
    uint32_t break_label;
    uint32_t continue_label;
    bool is_in_loop;  /* or in a function, which may be called in one */
    uint32_t repeats; /* how often it runs, at most */
    uint32_t depth;
};

struct function {
    uint32_t id;
    struct type result; /* unless it is main */
    struct type parameters[MAX_PARAMETERS];
    uint32_t parameter_count;
    bool takes_pointers; /* two more parameters, to words that may be the same */
    bool reads_others;
    uint32_t size;    /* in instructions, with those that it calls */
    uint32_t repeats; /* of the flow for which it was written */
};

/* The function that is being written. */
struct body {
    struct function function;
    section variables;
    section code;
    uint32_t label; /* of the open block */

    struct value lane;          /* in the workgroup */
    struct value invocation;    /* in the dispatch */
    ARRAY(struct value) values; /* that dominate the open block */
    ARRAY(struct object) objects;
};

/* What a program has more of than its share, so that rare things meet. 0 is for nothing. */
struct tastes {
    uint32_t statement;
    uint32_t expression;
    struct type type;
    bool likes_control; /* flow, with little arithmetic in it */
    uint32_t max_depth; /* of control flow */
};

struct generator {
    struct choices choices;
    struct module module;
    struct launch launch;
    struct tastes tastes;
    struct record record;

    struct body *body;
    struct flow flow;
    bool wants_uniform; /* expressions must be uniform */
    uint32_t expression_depth;

    uint32_t size;     /* instructions so far, as if calls were inlined */
    uint32_t max_size; /* past which lists get no more children */

    uint32_t checksum; /* a private word that takes in all that is observed */
    uint64_t recent_constants[RECENT_CONSTANTS];
    ARRAY(struct object) globals;
    ARRAY(struct function) functions;
    struct declared *declared;
};

/* Choices. */

static inline uint32_t pick(struct generator *g, uint32_t count)
{
    return choices_pick(&g->choices, count);
}

/* True one time in `count`, and false in the simplest program. */
static inline bool one_in(struct generator *g, uint32_t count)
{
    return pick(g, count) == count - 1;
}

#define PICK_FROM(g, array) ((array)[pick(g, ARRAY_LENGTH(array))])

/* Like pick, but half of the time the favourite, if there is one. */
static inline uint32_t pick_to_taste(struct generator *g, uint32_t count, uint32_t favourite)
{
    uint32_t picked = pick(g, count);
    return one_in(g, 2) && favourite ? favourite % count : picked;
}

static inline bool has(const struct generator *g, enum feature feature)
{
    return g->launch.features & feature;
}

static inline bool is_in_main(const struct generator *g)
{
    return g->body->function.id == g->module.main;
}

/* Whether the open list gets another child. */
static inline bool more(struct generator *g, unsigned percent)
{
    return choices_more(&g->choices, g->size < g->max_size ? percent : 0);
}

/* values.c: types, constants and single instructions. */

static inline bool is_integer(struct type type)
{
    return !type.is_float && type.bits > 1;
}

static inline bool is_same_type(struct type type, struct type other)
{
    return type.bits == other.bits && type.count == other.count &&
           type.is_float == other.is_float && type.aggregate == other.aggregate;
}

static inline struct type with_count(struct type type, unsigned count)
{
    type.count = count;
    return type;
}

static inline struct type integers_like(struct type type, unsigned bits)
{
    return (struct type){.bits = bits, .count = type.count};
}

static inline struct type floats_like(struct type type, unsigned bits)
{
    return (struct type){.bits = bits, .count = type.count, .is_float = true};
}

/* Scalars, among those of the program's features. Without floats there are integers instead. */
struct type pick_integer_type(struct generator *g);
struct type pick_float_type(struct generator *g);

/* A number of components. */
unsigned pick_count(struct generator *g);
struct type pick_type(struct generator *g);

uint32_t type_id(struct generator *g, struct type type);
uint32_t array_type_id(struct generator *g, uint32_t element, uint32_t length);

/* With these bits in every component. */
struct value constant(struct generator *g, struct type type, uint64_t bits);
uint32_t word_id(struct generator *g, uint32_t word);
uint64_t pick_number(struct generator *g, unsigned bits);
struct value pick_constant(struct generator *g, struct type type);

/* The id of something that is declared on first use, which the caller sets if it is still 0. */
uint32_t *declared_id(struct generator *g, uint32_t kind, uint32_t which);

uint32_t emit(struct generator *g, SpvOp op, uint32_t type, const uint32_t *operands, size_t count);
void emit_void(struct generator *g, SpvOp op, const uint32_t *operands, size_t count);
void begin_block(struct generator *g, uint32_t label);

/* `op` may be one of GLSL(). The result is uniform if all sources are. */
struct value apply(struct generator *g, uint32_t op, struct type type, const struct value *sources,
                   size_t count);

#define APPLY(g, op, type, ...)                             \
    apply(g, op, type, (const struct value[]){__VA_ARGS__}, \
          sizeof((const struct value[]){__VA_ARGS__}) / sizeof(struct value))

struct value binary(struct generator *g, uint32_t op, struct value a, struct value b);
struct value with_number(struct generator *g, uint32_t op, struct value a, uint64_t number);
struct value compare(struct generator *g, uint32_t op, struct value a, struct value b);
struct value choose(struct generator *g, struct value condition, struct value a, struct value b);
struct value component(struct generator *g, struct value vector, uint32_t index);
struct value resize(struct generator *g, struct value integer, unsigned bits, bool is_signed);
struct value built_in(struct generator *g, SpvBuiltIn which, uint32_t index);

/* To a component of the vector, of this type, that `vector` points to. */
uint32_t component_pointer(struct generator *g, SpvStorageClass storage, uint32_t vector,
                           struct type type, struct value index);

/* expressions.c */

struct value expression(struct generator *g, struct type type);
struct value uniform_expression(struct generator *g, struct type type);

/* Uniform or not, by choice. */
struct value any_expression(struct generator *g, struct type type);

/* A 32-bit value below `count`. */
struct value expression_below(struct generator *g, uint32_t count);

/* Makes any value one of the type, in one of several ways. */
struct value convert(struct generator *g, struct value value, struct type type);

/* Offers a value to later expressions. It is observed at the end of its scope. */
void keep(struct generator *g, struct value value);

/* Makes the program's results depend on every bit of a value, or on some leaves of an aggregate. */
void observe(struct generator *g, struct value value);

/* integers.c: these make each operation defined for any operands, and also take booleans. */

struct value integer_operation(struct generator *g, uint32_t op, struct value a, struct value b);
struct value integer_expression(struct generator *g, struct type type);
struct value boolean_expression(struct generator *g, struct type type);
struct value bit_field(struct generator *g, SpvOp op, struct value base, struct value offset,
                       struct value count);
struct value dot_product(struct generator *g, SpvOp op, struct value a, struct value b);

/* floats.c: these keep results exactly defined, if need be by doing less than they are asked. */

struct value float_constant(struct generator *g, struct type type, double number);
struct value pick_float_constant(struct generator *g, struct type type);
struct value float_operation(struct generator *g, uint32_t op, const struct value *sources);
struct value float_expression(struct generator *g, struct type type);
struct value float_from_integer(struct generator *g, struct value integer, unsigned bits,
                                bool is_signed);
struct value float_from_pattern(struct generator *g, struct value integer);
struct value float_resize(struct generator *g, struct value value, unsigned bits);
struct value float_to_integer(struct generator *g, struct value value, unsigned bits,
                              bool is_signed);
struct value float_to_pattern(struct generator *g, struct value value);

/* Variables, phis and parameters hold floats of one span. These take values of any type. */
struct value storable(struct generator *g, struct value value);
struct value stored_value(uint32_t id, struct type type);

/* matrices.c: not for programs with FEATURE_ALL_FLOATS. */
struct value matrix_product(struct generator *g, struct type type);

/* record.c */

void declare_record(struct generator *g);
struct type matrix_type(struct generator *g, struct type column, uint32_t columns);
uint32_t scalar_count(struct type type);
uint32_t alignment_B(struct type type);

/* Like pick_type, but some are aggregates. Those of a variable have no layout. */
struct type pick_variable_type(struct generator *g);
struct type pick_value_type(struct generator *g);

/* aggregates.c */

struct value pick_aggregate_constant(struct generator *g, struct type type);
struct value construction(struct generator *g, struct type type);
struct value insertion(struct generator *g, struct type type);
void observe_aggregate(struct generator *g, struct value value);

/* From one, to one, or both. */
struct value convert_aggregate(struct generator *g, struct value value, struct type type);

/* To an aggregate, or into one. */
struct part_pointer {
    uint32_t id;
    struct type type;
    SpvStorageClass storage;
    bool is_uniform; /* what it points to */
};

/* These access the whole, or any part of it. What is loaded is made one of the type. */
struct value load_part(struct generator *g, struct part_pointer pointer, struct type type);
void store_part(struct generator *g, struct part_pointer pointer);

struct value load_record(struct generator *g, struct type type);
void update_record(struct generator *g);

/* idioms.c: an expression that one of the optimiser's rules matches, or nearly matches. */
struct value idiom(struct generator *g, struct type type);

/* subgroups.c */

struct value subgroup_expression(struct generator *g, struct type type);
void subgroup_loop(struct generator *g);

/* variables.c */

void declare_variable(struct generator *g);
void declare_shared_array(struct generator *g);
void declare_wild_arrays(struct generator *g);

/* Of the function that is being written. */
struct object add_word_variable(struct generator *g);

struct value load_variable(struct generator *g, struct type type);
void assign_variable(struct generator *g);
void observe_variable(struct generator *g, const struct object *object);

/* One that is wild or is not. False if there is none. */
bool pick_object(struct generator *g, bool is_wild, struct object *object);
bool may_write(const struct generator *g, const struct object *object);

/* The index of the first element of an array that is the invocation's own. */
struct value first_own_element(struct generator *g, const struct object *object);
uint32_t element_pointer(struct generator *g, const struct object *object, struct value index);

/* buffers.c */

/* A binding, seen as an array of a type that starts `skew_B` into it. */
struct view {
    enum binding binding;
    struct type type;
    uint32_t skew_B;
    struct value descriptor; /* which of a binding's two buffers */
};

enum pushed_member {
    PUSHED_INPUT_ADDRESS,
    PUSHED_CELLS_ADDRESS,
    PUSHED_KNOWN,
    PUSHED_RANDOM,
};

uint32_t stride_B(struct type type);
void require_narrow_access(struct generator *g, struct type type);
SpvStorageClass binding_storage(enum binding binding);
struct view pick_view(struct generator *g, enum binding binding, struct type type);
uint32_t view_pointer(struct generator *g, const struct view *view, struct value index);
struct value view_length(struct generator *g, const struct view *view);
struct value load_pushed(struct generator *g, enum pushed_member member, struct value index);

/* The same word, computed by sums that wrap. */
struct value disguise(struct generator *g, struct value word);

/* A physical pointer to an element of a view of the input, the cells or the records. */
uint32_t physical_pointer(struct generator *g, const struct view *view, struct value index);

/* accesses.c */

/* A pointer, and what accesses through it must say. */
struct pointer {
    uint32_t id;
    uint32_t alignment_B; /* of a physical one */
};

struct value load(struct generator *g, uint32_t pointer, struct type type);
struct value load_through(struct generator *g, struct pointer pointer, struct type type);
void store_through(struct generator *g, struct pointer pointer, struct value value);

struct value load_expression(struct generator *g, struct type type);
void access_neighbours(struct generator *g);
void update_counter(struct generator *g);
SpvOp pick_commuting_atomic(struct generator *g);
struct value atomic(struct generator *g, SpvOp op, uint32_t pointer, SpvScope scope,
                    struct value data);

/* isolation.c */

void access_out_of_range(struct generator *g);

/* statements.c */

/* A list of statements in a scope of its own. Each next one comes with this probability. */
void statements(struct generator *g, unsigned percent);
void barrier(struct generator *g);

/* Lanes part here. */
void diverge(struct generator *g);
void forbid_jumps(struct generator *g);

/* loops.c */

void loop_statement(struct generator *g);

/* functions.c */

void call_function(struct generator *g);
void return_from_function(struct generator *g);
void write_main(struct generator *g);

#endif
