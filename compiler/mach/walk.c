#include "compiler/mach/walk.h"

struct mach_walk mach_begin_walk(struct mach_program *program, const struct ir_shader *shader)
{
    uint32_t construct_count = shader->constructs.count;
    struct ir_parting *partings = ARENA_RAW(program->arena, struct ir_parting, construct_count);
    struct mach_walk walk = {
        .mach = program,
        .shader = shader,
        .ir = ir_make_matcher(shader),
        .divergent = ir_analyse_partings(shader, partings),
        .partings = partings,
        .scope_end = shader->instrs.count,
        .outer_scope_ends = ARENA_RAW(program->arena, uint32_t, construct_count),
    };

    mach_enter_block(&walk, mach_block_create(program));
    return walk;
}

void mach_run_walk(struct mach_walk *walk,
                   uint32_t (*select_control)(struct mach_walk *walk, const struct ir_instr *instr),
                   void (*select_instr)(struct mach_walk *walk, const struct ir_instr *instr))
{
    const struct ir_shader *shader = walk->shader;

    for (walk->at = 1; walk->at < shader->instrs.count;) {
        const struct ir_instr *instr = ir_at(shader, walk->at);

        ir_take_origin(shader, walk->at);
        if (ir_has(instr, IR_IS_CONTROL)) {
            walk->at = select_control(walk, instr);
        } else {
            select_instr(walk, instr);
            walk->at++;
        }
    }
    shader->compile->origin = 0;
}

void mach_reject(const struct mach_walk *walk, const char *gpu)
{
    const struct ir_instr *instr = ir_at(walk->shader, walk->at);

    compile_fail(walk->shader->compile, "%s has no code for %s of %u bits from %u bits", gpu,
                 ir_ops[instr->op].name, instr->bits, ir_at(walk->shader, instr->src[0])->bits);
}

/* ---- Control flow ---- */

uint32_t mach_open_construct(struct mach_walk *walk)
{
    walk->innermost = ir_at(walk->shader, walk->at)->index;
    walk->outer_scope_ends[walk->innermost] = walk->scope_end;
    return walk->innermost;
}

void mach_close_construct(struct mach_walk *walk)
{
    walk->scope_end = walk->outer_scope_ends[walk->innermost];
    walk->innermost = mach_extent(walk, walk->innermost)->parent;
}

struct mach_side mach_side_of(const struct mach_walk *walk, bool is_else)
{
    const struct ir_construct *extent = mach_extent(walk, walk->innermost);

    if (is_else)
        return (struct mach_side){extent->middle + 1, extent->end};
    return (struct mach_side){extent->begin + 1, extent->middle};
}

const struct ir_instr *mach_lone_break(const struct mach_walk *walk, struct mach_side side)
{
    const struct ir_instr *first = ir_at(walk->shader, side.first);
    return side.first + 1 == side.end && first->op == IR_BREAK ? first : NULL;
}

void mach_enter_block(struct mach_walk *walk, struct mach_block *block)
{
    mach_block_place(walk->mach, block, walk->loop_depth);
    walk->block = block;
}

/* ---- Values ---- */

bool mach_is_extended(const struct mach_walk *walk, struct ir_field field,
                      enum mach_upper_bits upper)
{
    unsigned end = field.offset + field.count;

    return end == 32 || (end == ir_at(walk->shader, field.value)->bits &&
                         upper == mach_extension(field.is_signed));
}

/* ---- The shared opcodes ---- */

struct mach_operand mach_emit_copy(struct mach_walk *walk, unsigned file,
                                   struct mach_operand source)
{
    struct mach_operand copy = mach_new_temp(walk->mach, file, source.words);

    mach_append_op(walk->mach, &walk->block->instrs, MACH_COPY, &copy, 1, &source, 1);
    return copy;
}

struct mach_operand mach_emit_collect(struct mach_walk *walk, unsigned file,
                                      const struct mach_operand *words, unsigned count)
{
    struct mach_operand whole = mach_new_temp(walk->mach, file, count);

    mach_append_op(walk->mach, &walk->block->instrs, MACH_COLLECT, &whole, 1, words, count);
    return whole;
}

void mach_emit_split(struct mach_walk *walk, struct mach_operand whole, struct mach_operand *words)
{
    struct mach_program *mach = walk->mach;

    if (whole.words == 1) {
        words[0] = whole;
        return;
    }

    for (unsigned i = 0; i < whole.words; i++) {
        if (whole.kind == MACH_BANK)
            words[i] = mach_bank(whole.reg, whole.value + 4 * i, 1);
        else if (whole.kind == MACH_CONSTANT)
            words[i] = mach_constant(mach_constant_bits(mach, whole) >> 32 * i);
        else
            words[i] = mach_new_temp(mach, mach_file_of(mach, whole), 1);
    }

    if (whole.kind == MACH_TEMP)
        mach_append_op(mach, &walk->block->instrs, MACH_SPLIT, words, whole.words, &whole, 1);
}

struct mach_instr *mach_emit_phi(struct mach_walk *walk, unsigned file, unsigned words,
                                 unsigned edges)
{
    struct mach_instr *phi = mach_instr_create(walk->mach, MACH_PHI, 1, edges);

    mach_defs(phi)[0] = mach_new_temp(walk->mach, file, words);
    mach_append(walk->mach, &walk->block->instrs, phi);
    return phi;
}
