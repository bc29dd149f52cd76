/* The checker of register allocation. It trusts neither liveness nor the allocator.
 *
 * It runs the program on symbols: each register holds a word of a temp, a constant, or nothing
 * known. Where edges meet, a register keeps what it holds on all of them. Each source must then
 * find the words of its temp. */
#include "compiler/mach/internal.h"

/* Zero is nothing known. */
typedef uint64_t symbol;

struct contents {
    symbol of[MACH_MAX_REGISTERS];
};

struct checker {
    const struct mach_program *program;
    const uint32_t *limits;
    enum mach_graph graph; /* the files that follow this one are being checked */

    struct contents **entries; /* NULL until an edge reaches the block */
    bool *is_stale;

    const struct mach_block *block;
    struct contents now;
};

static symbol symbol_of(const struct mach_program *program, struct mach_operand operand,
                        unsigned word)
{
    uint64_t value = operand.value;
    if (operand.kind == MACH_CONSTANT)
        value = (uint32_t)(mach_constant_bits(program, operand) >> 32 * word);
    else if (operand.kind == MACH_BANK)
        value = (uint64_t)operand.reg << 32 | (operand.value + 4 * word);

    unsigned part = operand.kind == MACH_TEMP ? word : 0;
    return (value * MACH_MAX_WORDS + part) << 8 | operand.kind;
}

static bool is_checked(const struct checker *c, struct mach_operand operand)
{
    return operand.kind == MACH_TEMP && mach_graph_of(c->program, operand.value) == c->graph;
}

_Noreturn static void fail(const struct checker *c, struct mach_operand temp, const char *fault)
{
    compile_fail(c->program->compile, "wrong register allocation in block %u: %%%u %s",
                 c->block->index, temp.value, fault);
}

static void check_place(const struct checker *c, struct mach_operand temp)
{
    const struct mach_temp *shape = &c->program->temps.at[temp.value];
    const struct mach_file *file = &c->program->target->files[shape->file];

    if (temp.reg == file->favoured && temp.words == file->favoured_words)
        return;

    unsigned end = temp.reg + temp.words;
    if (temp.reg < file->first || end > file->first + c->limits[shape->file])
        fail(c, temp, "is outside its file");
    if (end > file->first + c->program->used[shape->file])
        fail(c, temp, "is beyond the registers that are counted as used");
    if (temp.reg % shape->alignment)
        fail(c, temp, "is not aligned");
}

static bool holds(const struct checker *c, unsigned reg, struct mach_operand value)
{
    for (unsigned word = 0; word < value.words; word++) {
        if (c->now.of[reg + word] != symbol_of(c->program, value, word))
            return false;
    }
    return true;
}

static void define(const struct checker *c, struct contents *contents, struct mach_operand def)
{
    check_place(c, def);
    for (unsigned word = 0; word < def.words; word++)
        contents->of[def.reg + word] = symbol_of(c->program, def, word);
}

static void check_constraints(const struct checker *c, const struct mach_instr *instr)
{
    const struct mach_operand *defs = mach_defs(instr);
    const struct mach_operand *tied = mach_tied_source(instr);
    if (tied && tied->reg != defs[0].reg)
        fail(c, *tied, "is not in the registers of the definition that it is tied to");

    for (uint32_t d = 0; d < instr->def_count; d++) {
        for (uint32_t other = 0; other < d; other++) {
            if (mach_overlap(defs[d], defs[other]))
                fail(c, defs[d], "overlaps another definition");
        }
        for (uint32_t s = 0; (defs[d].flags & MACH_EARLY) && s < instr->source_count; s++) {
            if (mach_overlap(defs[d], mach_sources(instr)[s]))
                fail(c, defs[d], "is written early and overlaps a source");
        }
    }
}

static void run_register_copies(struct checker *c, const struct mach_instr *copy)
{
    struct contents before = c->now;

    for (uint32_t d = 0; d < copy->def_count; d++) {
        struct mach_operand def = mach_defs(copy)[d];
        struct mach_operand source = mach_sources(copy)[d];

        for (unsigned word = 0; def.kind == MACH_REGISTER && word < def.words; word++) {
            c->now.of[def.reg + word] = source.kind == MACH_REGISTER
                                            ? before.of[source.reg + word]
                                            : symbol_of(c->program, source, word);
        }
    }
}

/* What a register is known to hold only shrinks as more edges are followed, so a source that is
 * missing on the way to the fixed point is missing there too. */
static void run_instr(struct checker *c, const struct mach_instr *instr)
{
    check_constraints(c, instr);

    for (uint32_t s = 0; s < instr->source_count; s++) {
        struct mach_operand source = mach_sources(instr)[s];
        if (!is_checked(c, source))
            continue;

        check_place(c, source);
        if (!holds(c, source.reg, source))
            fail(c, source, "is not in the registers where it is read");
    }

    if (instr->op == MACH_COPY)
        run_register_copies(c, instr);
    for (uint32_t d = 0; d < instr->def_count; d++) {
        if (is_checked(c, mach_defs(instr)[d]))
            define(c, &c->now, mach_defs(instr)[d]);
    }
}

static void follow_edge(struct checker *c, const struct mach_block *to)
{
    struct contents arriving = c->now;
    uint32_t edge = c->block->phi_source[c->graph];

    for (uint32_t i = 0, phi_count = mach_phi_count(to); i < phi_count; i++) {
        struct mach_operand def = mach_defs(to->instrs.at[i])[0];
        if (!is_checked(c, def))
            continue;

        struct mach_operand source = mach_sources(to->instrs.at[i])[edge];
        define(c, &arriving, def);
        if (source.kind != MACH_UNDEFINED && !holds(c, def.reg, source))
            fail(c, def, "does not get its value on the edge from this block");
    }

    struct contents **entry = &c->entries[to->index];
    if (!*entry) {
        *entry = ARENA_RAW(c->program->arena, struct contents, 1);
        **entry = arriving;
        c->is_stale[to->index] = true;
    }

    for (unsigned reg = 0; reg < MACH_MAX_REGISTERS; reg++) {
        if ((*entry)->of[reg] && (*entry)->of[reg] != arriving.of[reg]) {
            (*entry)->of[reg] = 0;
            c->is_stale[to->index] = true;
        }
    }
}

/* Returns whether an earlier block has to run again. */
static bool run_block(struct checker *c, const struct mach_block *block)
{
    c->block = block;
    c->now = *c->entries[block->index];
    c->is_stale[block->index] = false;

    for (uint32_t i = mach_phi_count(block); i < block->instrs.count; i++)
        run_instr(c, block->instrs.at[i]);

    bool goes_back = false;
    for (uint32_t i = 0; i < block->successors[c->graph].count; i++) {
        const struct mach_block *to = block->successors[c->graph].at[i];
        follow_edge(c, to);
        goes_back |= to->index <= block->index && c->is_stale[to->index];
    }
    return goes_back;
}

void mach_check_allocation(const struct mach_program *program, const uint32_t *limits)
{
    for (unsigned graph = 0; graph < MACH_GRAPH_COUNT; graph++) {
        struct arena_mark mark = arena_mark(program->arena);
        struct checker c = {
            .program = program,
            .limits = limits,
            .graph = graph,
            .entries = ARENA_NEW(program->arena, struct contents *, program->blocks.count),
            .is_stale = ARENA_NEW(program->arena, bool, program->blocks.count),
        };
        c.entries[0] = ARENA_NEW(program->arena, struct contents, 1);
        c.is_stale[0] = true;

        for (bool again = true; again;) {
            again = false;
            for (uint32_t b = 0; b < program->blocks.count; b++) {
                if (c.is_stale[b])
                    again |= run_block(&c, program->blocks.at[b]);
            }
        }
        arena_rewind(program->arena, mark);
    }
}
