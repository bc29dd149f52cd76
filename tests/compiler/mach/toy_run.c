#include "compiler/mach/copies.h"
#include "compiler/mach/internal.h"
#include "tests/compiler/mach/toy.h"
#include "tests/harness/check.h"

/* A scalar keeps the same value in all lanes. */
struct word {
    uint32_t lanes[TOY_LANES];
};

struct machine {
    const struct mach_program *program;
    struct word *words; /* the registers, or MACH_MAX_WORDS for each temp */
    struct word *slots[MACH_MAX_FILES];
    unsigned active;
    uint32_t flags;
    uint32_t checksums[TOY_LANES];
};

static uint32_t hash(uint32_t a, uint32_t b)
{
    uint64_t state = ((uint64_t)a << 32 | b) * 0x9e3779b97f4a7c15 + 1;
    return check_random(&state) >> 20;
}

static struct word *storage(const struct machine *m, struct mach_operand operand)
{
    return &m->words[m->program->is_allocated ? operand.reg : operand.value * MACH_MAX_WORDS];
}

static struct word splat(uint32_t value)
{
    return (struct word){{value, value, value, value}};
}

static struct word read_word(const struct machine *m, struct mach_operand source, unsigned word)
{
    if (source.kind == MACH_CONSTANT)
        return splat(mach_constant_bits(m->program, source) >> 32 * word);
    return storage(m, source)[word];
}

static void write_word(const struct machine *m, unsigned file, struct word *to, struct word value)
{
    for (unsigned lane = 0; lane < TOY_LANES; lane++) {
        if (file == TOY_SCALAR || (m->active >> lane & 1))
            to->lanes[lane] = value.lanes[lane];
    }
}

static void write_def(const struct machine *m, struct mach_operand def, unsigned word,
                      struct word value)
{
    write_word(m, mach_file_of(m->program, def), &storage(m, def)[word], value);
}

static struct word hash_sources(const struct machine *m, const struct mach_instr *instr)
{
    struct word result = splat(instr->reads & MACH_FLAGS ? m->flags : 0);

    for (uint32_t s = 0; s < instr->source_count; s++) {
        for (unsigned word = 0; word < mach_sources(instr)[s].words; word++) {
            struct word value = read_word(m, mach_sources(instr)[s], word);
            for (unsigned lane = 0; lane < TOY_LANES; lane++)
                result.lanes[lane] = hash(result.lanes[lane], value.lanes[lane]);
        }
    }
    return result;
}

static void run_mix(struct machine *m, const struct mach_instr *instr)
{
    struct word value = hash_sources(m, instr);

    for (uint32_t d = 0; d < instr->def_count; d++) {
        for (unsigned word = 0; word < mach_defs(instr)[d].words; word++) {
            for (unsigned lane = 0; lane < TOY_LANES; lane++)
                value.lanes[lane] =
                    hash(value.lanes[lane], instr->op == TOY_LOAD ? m->checksums[lane] : 0);
            write_def(m, mach_defs(instr)[d], word, value);
        }
    }

    if (instr->writes & MACH_FLAGS)
        m->flags = value.lanes[0];
}

static void run_steps(const struct machine *m, const struct mach_instr *instr)
{
    struct mach_step steps[MACH_MAX_REGISTERS];
    uint32_t count = mach_sequence_copies(m->program, instr, steps);

    for (uint32_t i = 0; i < count; i++) {
        struct mach_step step = steps[i];
        unsigned file = step.to >= toy_target.files[TOY_VECTOR].first;
        struct word old = m->words[step.to];

        write_word(m, file, &m->words[step.to],
                   step.kind == MACH_STEP_CONSTANT ? splat(step.from) : m->words[step.from]);
        if (step.kind == MACH_STEP_SWAP)
            write_word(m, file, &m->words[step.from], old);
    }
}

static void run_move(const struct machine *m, const struct mach_instr *instr)
{
    struct word values[MACH_MAX_WORDS];
    unsigned count = 0;

    for (uint32_t s = 0; s < instr->source_count; s++) {
        for (unsigned word = 0; word < mach_sources(instr)[s].words; word++)
            values[count++] = read_word(m, mach_sources(instr)[s], word);
    }

    count = 0;
    for (uint32_t d = 0; d < instr->def_count; d++) {
        for (unsigned word = 0; word < mach_defs(instr)[d].words; word++)
            write_def(m, mach_defs(instr)[d], word, values[count++]);
    }
}

static void run_spill(const struct machine *m, const struct mach_instr *instr)
{
    struct mach_operand value = instr->operands[0];
    unsigned file = mach_file_of(m->program, value);
    struct word *slot = &m->slots[file][instr->operands[1].value];
    CHECK(instr->operands[1].value + value.words <= m->program->spill_words[file]);

    for (unsigned word = 0; word < value.words; word++) {
        if (instr->op == MACH_SPILL)
            write_word(m, file, &slot[word], read_word(m, value, word));
        else
            write_def(m, value, word, slot[word]);
    }
}

static uint32_t scalar_source(const struct machine *m, const struct mach_instr *instr, unsigned s)
{
    return read_word(m, mach_sources(instr)[s], 0).lanes[0];
}

static uint32_t scalar_result(const struct machine *m, const struct mach_instr *instr)
{
    if (instr->op == TOY_GET)
        return m->active;
    if (instr->op == TOY_COUNT)
        return scalar_source(m, instr, 0) + 1;
    if (instr->op == TOY_LIMIT)
        return scalar_source(m, instr, 1) < 2 ? scalar_source(m, instr, 0) : 0;

    struct word value = hash_sources(m, instr);
    uint32_t mask = 0;
    for (unsigned lane = 0; lane < TOY_LANES; lane++)
        mask |= (uint32_t)(hash(value.lanes[lane], lane) % 3 != 0) << lane;
    return mask & m->active;
}

static void run_store(struct machine *m, const struct mach_instr *instr)
{
    struct word value = hash_sources(m, instr);
    for (unsigned lane = 0; lane < TOY_LANES; lane++) {
        if (m->active >> lane & 1)
            m->checksums[lane] = hash(m->checksums[lane], value.lanes[lane]);
    }
}

static void run_instr(struct machine *m, const struct mach_instr *instr)
{
    switch (instr->op) {
    case MACH_INPUT:
        write_def(m, mach_defs(instr)[TOY_SCALAR], 0, splat(7));
        write_def(m, mach_defs(instr)[TOY_VECTOR], 0, (struct word){{0, 1, 2, 3}});
        break;
    case MACH_COPY:
    case MACH_COLLECT:
    case MACH_SPLIT:
        (m->program->is_allocated ? run_steps : run_move)(m, instr);
        break;
    case MACH_SPILL:
    case MACH_RELOAD:
        run_spill(m, instr);
        break;
    case TOY_MIX:
    case TOY_LOAD:
        run_mix(m, instr);
        break;
    case TOY_STORE:
        run_store(m, instr);
        break;
    case TOY_SET:
        m->active = scalar_source(m, instr, 0) & ~scalar_source(m, instr, 1);
        break;
    case TOY_BALLOT:
    case TOY_GET:
    case TOY_COUNT:
    case TOY_LIMIT:
        write_def(m, mach_defs(instr)[0], 0, splat(scalar_result(m, instr)));
        break;
    default:
        break;
    }
}

/* Before allocation the phis do their own work, at the end of the predecessor. */
static void run_phis(const struct machine *m, const struct mach_block *from, enum mach_graph graph)
{
    if (m->program->is_allocated || from->successors[graph].count != 1)
        return;

    const struct mach_block *to = from->successors[graph].at[0];
    uint32_t edge = from->phi_source[graph];
    uint32_t phi_count = mach_phi_count(to);
    struct word *values = ARENA_RAW(m->program->arena, struct word, phi_count * MACH_MAX_WORDS);

    for (unsigned is_writing = 0; is_writing < 2; is_writing++) {
        for (uint32_t i = 0; i < phi_count; i++) {
            struct mach_operand def = mach_defs(to->instrs.at[i])[0];
            if (mach_graph_of(m->program, def.value) != graph)
                continue;

            for (unsigned word = 0; word < def.words; word++) {
                struct word *value = &values[i * MACH_MAX_WORDS + word];
                if (is_writing)
                    write_def(m, def, word, *value);
                else
                    *value = read_word(m, mach_sources(to->instrs.at[i])[edge], word);
            }
        }
    }
}

static const struct mach_block *run_block(struct machine *m, const struct mach_block *block)
{
    for (uint32_t i = 0; i < block->instrs.count; i++)
        run_instr(m, block->instrs.at[i]);
    run_phis(m, block, MACH_LOGICAL);
    run_phis(m, block, MACH_LINEAR);

    const struct mach_edges *successors = &block->successors[MACH_LINEAR];
    if (successors->count < 2)
        return successors->count ? successors->at[0] : NULL;

    const struct mach_instr *branch = ARRAY_LAST(&block->instrs);
    bool is_taken = branch->op == TOY_IF_NONE ? !m->active : scalar_source(m, branch, 0) % 2;
    return successors->at[!is_taken];
}

uint64_t toy_run(const struct mach_program *program)
{
    struct arena_mark mark = arena_mark(program->arena);
    size_t word_count =
        program->is_allocated ? MACH_MAX_REGISTERS : program->temps.count * MACH_MAX_WORDS;
    struct machine m = {
        .program = program,
        .words = ARENA_NEW(program->arena, struct word, word_count),
        .active = low_bits(TOY_LANES),
    };
    for (unsigned file = 0; file < toy_target.file_count; file++)
        m.slots[file] = ARENA_NEW(program->arena, struct word, program->spill_words[file]);

    for (const struct mach_block *block = program->blocks.at[0]; block;)
        block = run_block(&m, block);

    arena_rewind(program->arena, mark);
    return (uint64_t)hash(m.checksums[0], m.checksums[1]) << 32 |
           hash(m.checksums[2], m.checksums[3]);
}
