#include "tests/compiler/mach/toy.h"

#include "tests/harness/check.h"

#define MAX_VISIBLE 28
#define MAX_DEPTH 3
#define MAX_PHIS 14

static void print_op(const struct mach_instr *instr, FILE *stream)
{
    fprintf(stream, "toy%u", instr->op);
}

const struct mach_target toy_target = {
    .files[TOY_SCALAR] =
        {
            .prefix = "s",
            .graph = MACH_LINEAR,
            .alignment = 4,
            .favoured = 126,
            .favoured_words = 1,
        },
    .files[TOY_VECTOR] = {.prefix = "v", .graph = MACH_LOGICAL, .alignment = 1, .first = 256},
    .file_count = 2,
    .print_op = print_op,
};

/* Some of the temps of each file that dominate the point at hand. */
struct scope {
    struct mach_operand temps[2][MAX_VISIBLE];
    unsigned counts[2];
};

struct generator {
    struct mach_program *program;
    struct mach_block *block;
    struct scope scope;
    unsigned loop_depth;
    uint64_t random;
};

static unsigned below(struct generator *g, unsigned bound)
{
    return check_random(&g->random) % bound;
}

static struct mach_instr *emit(struct generator *g, unsigned op, unsigned def_count,
                               unsigned source_count)
{
    struct mach_instr *instr = mach_instr_create(g->program, op, def_count, source_count);
    mach_append(g->program, &g->block->instrs, instr);
    return instr;
}

static void show(struct generator *g, struct mach_operand temp)
{
    unsigned file = mach_file_of(g->program, temp);
    unsigned *count = &g->scope.counts[file];
    temp.flags = 0;
    g->scope.temps[file][*count < MAX_VISIBLE ? (*count)++ : below(g, MAX_VISIBLE)] = temp;
}

static struct mach_operand pick(struct generator *g, unsigned file)
{
    return g->scope.temps[file][below(g, g->scope.counts[file])];
}

static struct mach_operand new_temp(struct generator *g, unsigned file)
{
    static const unsigned sizes[] = {1, 1, 1, 1, 1, 2, 2, 3, 4};
    return mach_new_temp(g->program, file, sizes[below(g, ARRAY_LENGTH(sizes))]);
}

/* Something like `temp`, for a phi. */
static struct mach_operand pick_like(struct generator *g, struct mach_operand temp)
{
    for (unsigned attempt = 0; attempt < 8; attempt++) {
        struct mach_operand other = pick(g, mach_file_of(g->program, temp));
        if (other.words == temp.words)
            return other;
    }
    if (temp.words == 1)
        return mach_constant(below(g, 100));

    struct mach_instr *mix = emit(g, TOY_MIX, 1, 1);
    mix->operands[0] = mach_new_temp(g->program, mach_file_of(g->program, temp), temp.words);
    mix->operands[1] = mach_constant(below(g, 100));
    return mix->operands[0];
}

/* ---- Straight code ---- */

static struct mach_instr *emit_mix(struct generator *g, unsigned op, unsigned file)
{
    struct mach_instr *instr = emit(g, op, 1 + !below(g, 6), 1 + below(g, 3));
    struct mach_operand *defs = mach_defs(instr);
    struct mach_operand *sources = mach_sources(instr);

    for (unsigned s = 0; s < instr->source_count; s++)
        sources[s] = below(g, 8) ? pick(g, below(g, file + 1)) : mach_constant(below(g, 100));
    for (unsigned d = 0; d < instr->def_count; d++)
        defs[d] = new_temp(g, file);

    unsigned constraint = below(g, 10);
    if (constraint == 0) {
        sources[0] = mach_with(pick(g, file), MACH_TIED);
        defs[0] = mach_new_temp(g->program, file, sources[0].words);
    } else if (constraint == 1) {
        defs[instr->def_count - 1].flags |= MACH_EARLY;
    } else if (constraint == 2) {
        defs[0].flags |= MACH_FAVOURED;
        sources[0].flags |= MACH_REUSE;
    }

    for (unsigned d = 0; d < instr->def_count; d++)
        show(g, defs[d]);
    return instr;
}

static void emit_collect(struct generator *g, unsigned file)
{
    struct mach_instr *instr = emit(g, MACH_COLLECT, 1, 2);
    mach_sources(instr)[0] = pick(g, below(g, file + 1));
    mach_sources(instr)[1] = pick(g, file);

    for (unsigned s = 0; s < 2; s++) {
        if (mach_sources(instr)[s].words > 2)
            mach_sources(instr)[s] = mach_constant64(g->program, check_random(&g->random));
    }

    unsigned words = mach_sources(instr)[0].words + mach_sources(instr)[1].words;
    mach_defs(instr)[0] = mach_new_temp(g->program, file, words);
    show(g, mach_defs(instr)[0]);
}

static void emit_split(struct generator *g, unsigned file)
{
    struct mach_operand whole = pick(g, file);
    struct mach_instr *instr = emit(g, whole.words > 1 ? MACH_SPLIT : MACH_COPY, whole.words, 1);
    mach_sources(instr)[0] = whole;

    for (unsigned d = 0; d < whole.words; d++) {
        mach_defs(instr)[d] = mach_new_temp(g->program, file, 1);
        show(g, mach_defs(instr)[d]);
    }
}

static void emit_store(struct generator *g, struct mach_operand value)
{
    struct mach_instr *store = emit(g, TOY_STORE, 0, 1);
    store->writes = MACH_GLOBAL_MEMORY;
    mach_sources(store)[0] = value;
}

static void emit_statement(struct generator *g)
{
    unsigned file = below(g, 2);
    unsigned choice = below(g, 12);

    if (choice == 0) {
        emit_collect(g, file);
    } else if (choice == 1) {
        emit_split(g, file);
    } else if (choice < 4) {
        emit_store(g, pick(g, file));
    } else if (choice == 4) {
        struct mach_instr *load = emit_mix(g, TOY_LOAD, TOY_VECTOR);
        load->reads = MACH_GLOBAL_MEMORY;
        load->latency = MACH_LATENCY_MEMORY;
    } else if (choice == 5) {
        emit_mix(g, TOY_MIX, TOY_SCALAR)->writes = MACH_FLAGS;
        if (below(g, 2))
            emit_mix(g, TOY_MIX, file)->reads = MACH_FLAGS;
    } else {
        emit_mix(g, TOY_MIX, file);
    }
}

/* ---- Control flow ---- */

static struct mach_operand emit_scalar(struct generator *g, unsigned op, struct mach_operand first,
                                       struct mach_operand second)
{
    struct mach_instr *instr = emit(g, op, 1, 2);
    instr->reads = op == TOY_BALLOT || op == TOY_GET ? MACH_ACTIVE_LANES : 0;
    mach_defs(instr)[0] = mach_new_temp(g->program, TOY_SCALAR, 1);
    mach_sources(instr)[0] = first;
    mach_sources(instr)[1] = second;
    return mach_defs(instr)[0];
}

static void set_lanes(struct generator *g, struct mach_operand lanes, struct mach_operand but)
{
    struct mach_instr *instr = emit(g, TOY_SET, 0, 2);
    instr->writes = MACH_ACTIVE_LANES;
    mach_sources(instr)[0] = lanes;
    mach_sources(instr)[1] = but;
}

static void link_both(struct generator *g, struct mach_block *from, struct mach_block *to)
{
    mach_link(g->program, MACH_LOGICAL, from, to);
    mach_link(g->program, MACH_LINEAR, from, to);
}

static void branch_if_none(struct generator *g, struct mach_block *taken, struct mach_block *other)
{
    emit(g, TOY_IF_NONE, 0, 0)->flags = MACH_IS_BRANCH | MACH_IS_FIXED;
    mach_link(g->program, MACH_LINEAR, g->block, taken);
    mach_link(g->program, MACH_LINEAR, g->block, other);
}

static void start(struct generator *g, struct mach_block *block)
{
    mach_block_place(g->program, block, g->loop_depth);
    g->block = block;
}

/* Adds phis with two sources to a block, and gives them their first. */
static void add_phis(struct generator *g, struct mach_block *block, unsigned file)
{
    for (unsigned count = below(g, below(g, 4) ? 4 : MAX_PHIS); count > 0; count--) {
        struct mach_instr *phi = mach_instr_create(g->program, MACH_PHI, 1, 2);
        mach_defs(phi)[0] = new_temp(g, file);
        mach_sources(phi)[0] = pick_like(g, mach_defs(phi)[0]);
        mach_append(g->program, &block->instrs, phi);
    }
}

static void complete_phis(struct generator *g, struct mach_block *block)
{
    for (unsigned i = 0; i < block->instrs.count && block->instrs.at[i]->op == MACH_PHI; i++) {
        struct mach_instr *phi = block->instrs.at[i];
        if (mach_sources(phi)[1].kind == MACH_UNDEFINED)
            mach_sources(phi)[1] = pick_like(g, mach_defs(phi)[0]);
    }
}

static void show_phis(struct generator *g, const struct mach_block *block)
{
    for (unsigned i = 0; i < block->instrs.count; i++)
        show(g, mach_defs(block->instrs.at[i])[0]);
}

static void emit_body(struct generator *g, unsigned depth);

static void emit_uniform_if(struct generator *g, unsigned depth)
{
    struct mach_block *sides[2] = {mach_block_create(g->program), mach_block_create(g->program)};
    struct mach_block *join = mach_block_create(g->program);
    struct scope before = g->scope;

    struct mach_instr *branch = emit(g, TOY_IF_ODD, 0, 1);
    branch->flags = MACH_IS_BRANCH | MACH_IS_FIXED;
    mach_sources(branch)[0] = pick(g, TOY_SCALAR);
    link_both(g, g->block, sides[0]);
    link_both(g, g->block, sides[1]);

    for (unsigned side = 0; side < 2; side++) {
        start(g, sides[side]);
        emit_body(g, depth);
        if (side == 0) {
            add_phis(g, join, TOY_SCALAR);
            add_phis(g, join, TOY_VECTOR);
        } else {
            complete_phis(g, join);
        }
        link_both(g, g->block, join);
        g->scope = before;
    }

    start(g, join);
    show_phis(g, join);
}

static void emit_divergent_if(struct generator *g, unsigned depth)
{
    struct mach_block *first = mach_block_create(g->program);
    struct mach_block *invert = mach_block_create(g->program);
    struct mach_block *second = mach_block_create(g->program);
    struct mach_block *join = mach_block_create(g->program);
    struct mach_operand zero = mach_constant(0);

    struct mach_operand saved = emit_scalar(g, TOY_GET, zero, zero);
    struct mach_operand condition = emit_scalar(g, TOY_BALLOT, pick(g, TOY_VECTOR), zero);
    add_phis(g, invert, TOY_SCALAR);
    struct scope before = g->scope;
    emit(g, MACH_LOGICAL_END, 0, 0);
    set_lanes(g, condition, zero);
    branch_if_none(g, invert, first);
    mach_link(g->program, MACH_LOGICAL, g->block, first);
    mach_link(g->program, MACH_LOGICAL, g->block, second);

    start(g, first);
    emit_body(g, depth);
    complete_phis(g, invert);
    add_phis(g, join, TOY_VECTOR);
    mach_link(g->program, MACH_LOGICAL, g->block, join);
    mach_link(g->program, MACH_LINEAR, g->block, invert);

    g->scope = before;
    start(g, invert);
    show_phis(g, invert);
    add_phis(g, join, TOY_SCALAR);
    before = g->scope;
    set_lanes(g, saved, condition);
    branch_if_none(g, join, second);

    start(g, second);
    emit_body(g, depth);
    complete_phis(g, join);
    link_both(g, g->block, join);

    g->scope = before;
    start(g, join);
    show_phis(g, join);
    set_lanes(g, saved, zero);
    emit(g, MACH_LOGICAL_START, 0, 0);
}

/* Lanes leave it at different times, and all by the third turn. */
static void emit_loop(struct generator *g, unsigned depth)
{
    struct mach_block *header = mach_block_create(g->program);
    struct mach_block *latch = mach_block_create(g->program);
    struct mach_block *exit = mach_block_create(g->program);
    struct mach_operand zero = mach_constant(0);

    struct mach_operand saved = emit_scalar(g, TOY_GET, zero, zero);
    add_phis(g, header, TOY_SCALAR);
    add_phis(g, header, TOY_VECTOR);
    link_both(g, g->block, header);
    g->loop_depth++;
    start(g, header);
    show_phis(g, header);

    struct mach_instr *counter = emit(g, MACH_PHI, 1, 2);
    mach_defs(counter)[0] = mach_new_temp(g->program, TOY_SCALAR, 1);
    mach_sources(counter)[0] = zero;
    emit_body(g, depth);
    mach_sources(counter)[1] = emit_scalar(g, TOY_COUNT, mach_defs(counter)[0], zero);

    struct mach_operand wish = emit_scalar(g, TOY_BALLOT, pick(g, TOY_VECTOR), zero);
    struct mach_operand staying = emit_scalar(g, TOY_LIMIT, wish, mach_defs(counter)[0]);
    emit(g, MACH_LOGICAL_END, 0, 0);
    set_lanes(g, staying, zero);
    branch_if_none(g, exit, latch);
    mach_link(g->program, MACH_LOGICAL, g->block, exit);
    mach_link(g->program, MACH_LOGICAL, g->block, latch);

    start(g, latch);
    complete_phis(g, header);
    link_both(g, latch, header);

    g->loop_depth--;
    start(g, exit);
    set_lanes(g, saved, zero);
    emit(g, MACH_LOGICAL_START, 0, 0);
}

static void emit_body(struct generator *g, unsigned depth)
{
    for (unsigned count = depth ? below(g, 14) : 40; count > 0; count--) {
        unsigned choice = depth < MAX_DEPTH ? below(g, 22) : UINT32_MAX;

        if (choice == 0)
            emit_uniform_if(g, depth + 1);
        else if (choice == 1)
            emit_divergent_if(g, depth + 1);
        else if (choice == 2)
            emit_loop(g, depth + 1);
        else
            emit_statement(g);
    }
}

void toy_generate(struct mach_program *program, uint64_t seed)
{
    struct generator g = {.program = program, .random = seed};
    start(&g, mach_block_create(program));

    struct mach_instr *input = emit(&g, MACH_INPUT, 2, 0);
    for (unsigned file = 0; file < 2; file++) {
        mach_defs(input)[file] = mach_new_temp(program, file, 1);
        show(&g, mach_defs(input)[file]);
        mach_defs(input)[file].reg = toy_target.files[file].first + 1;
    }

    emit_body(&g, 0);
    for (unsigned count = below(&g, 30); count > 0; count--)
        emit_store(&g, pick(&g, below(&g, 2)));
}
