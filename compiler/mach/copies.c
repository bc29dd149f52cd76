/* Each register is written at most once, so the moves form trees that hang from cycles. A move is
 * safe once nothing reads its destination; the cycles that remain are undone by swaps. */
#include "compiler/mach/copies.h"

struct tangle {
    struct mach_step moves[MACH_MAX_REGISTERS];
    uint32_t move_count;

    /* These are valid only for the registers that the moves name. */
    uint16_t reader_count[MACH_MAX_REGISTERS];
    uint16_t source_of[MACH_MAX_REGISTERS]; /* MACH_NO_REGISTER once it has its value */

    struct mach_step *steps;
    uint32_t step_count;
};

static struct mach_step word_step(const struct mach_program *program, unsigned to,
                                  struct mach_operand source, unsigned word)
{
    struct mach_step step = {.kind = MACH_STEP_MOVE, .to = to, .from = source.reg + word};

    if (source.kind == MACH_CONSTANT) {
        step.kind = MACH_STEP_CONSTANT;
        step.from = (uint32_t)(mach_constant_bits(program, source) >> 32 * word);
    } else if (source.kind == MACH_BANK) {
        step.kind = MACH_STEP_BANK;
        step.bank = source.reg;
        step.from = source.value + 4 * word;
    }
    return step;
}

/* Lists the words that an instruction really moves from registers, or else those that come from
 * elsewhere. Returns their number. */
static uint32_t list_words(const struct mach_program *program, const struct mach_instr *instr,
                           bool from_registers, struct mach_step *steps)
{
    const struct mach_operand *def = mach_defs(instr);
    unsigned def_word = 0;
    uint32_t count = 0;

    for (uint32_t s = 0; s < instr->source_count; s++) {
        struct mach_operand source = mach_sources(instr)[s];
        bool is_wanted =
            source.kind != MACH_UNDEFINED && mach_has_registers(source) == from_registers;

        for (unsigned word = 0; word < source.words; word++, def_word++) {
            while (def_word == def->words) {
                def++;
                def_word = 0;
            }
            if (!is_wanted || def->kind == MACH_UNDEFINED || (def->flags & MACH_LAST_USE))
                continue;

            struct mach_step step = word_step(program, def->reg + def_word, source, word);
            if (!from_registers || step.from != step.to)
                steps[count++] = step;
        }
    }
    return count;
}

static void add_step(struct tangle *t, enum mach_step_kind kind, unsigned to)
{
    t->steps[t->step_count++] =
        (struct mach_step){.kind = kind, .to = to, .from = t->source_of[to]};
    t->source_of[to] = MACH_NO_REGISTER;
}

static bool is_ready(const struct tangle *t, unsigned reg)
{
    return t->source_of[reg] != MACH_NO_REGISTER && !t->reader_count[reg];
}

static void untangle(struct tangle *t)
{
    for (uint32_t i = 0; i < t->move_count; i++) {
        t->reader_count[t->moves[i].to] = 0;
        t->reader_count[t->moves[i].from] = 0;
        t->source_of[t->moves[i].from] = MACH_NO_REGISTER;
    }
    for (uint32_t i = 0; i < t->move_count; i++) {
        t->reader_count[t->moves[i].from]++;
        t->source_of[t->moves[i].to] = t->moves[i].from;
    }

    for (uint32_t i = 0; i < t->move_count; i++) {
        for (unsigned reg = t->moves[i].to; is_ready(t, reg);) {
            unsigned from = t->source_of[reg];
            add_step(t, MACH_STEP_MOVE, reg);
            t->reader_count[from]--;
            reg = from;
        }
    }

    /* Each swap settles one register and hands the first one's old value on, to the last. */
    for (uint32_t i = 0; i < t->move_count; i++) {
        unsigned first = t->moves[i].to;
        unsigned reg = first;

        while (t->source_of[reg] != MACH_NO_REGISTER && t->source_of[reg] != first) {
            unsigned from = t->source_of[reg];
            add_step(t, MACH_STEP_SWAP, reg);
            reg = from;
        }
        t->source_of[reg] = MACH_NO_REGISTER;
    }
}

uint32_t mach_sequence_copies(const struct mach_program *program, const struct mach_instr *instr,
                              struct mach_step steps[MACH_MAX_REGISTERS])
{
    struct tangle t;
    t.move_count = list_words(program, instr, true, t.moves);
    t.steps = steps;
    t.step_count = 0;
    untangle(&t);

    /* Constants read nothing, so they are safe at the end. */
    return t.step_count + list_words(program, instr, false, steps + t.step_count);
}
