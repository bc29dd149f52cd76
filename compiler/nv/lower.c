/* Turns the moves and spills of an allocated program into hardware instructions. */
#include "compiler/mach/copies.h"
#include "compiler/nv/passes.h"

#define MAX_ACCESS_WORDS 4

static bool is_predicate(unsigned reg)
{
    return nv_file_of_reg(reg) == NV_FILE_PRED || nv_file_of_reg(reg) == NV_FILE_UPRED;
}

static bool is_uniform(unsigned reg)
{
    return nv_file_of_reg(reg) == NV_FILE_UGPR || nv_file_of_reg(reg) == NV_FILE_UPRED;
}

/* ---- Moves ---- */

static void emit_move(struct nv_builder *b, unsigned to, struct mach_operand from)
{
    struct nv_template move = {.uniform = is_uniform(to)};

    if (is_predicate(to)) {
        /* Only the third source may be of the other file. */
        move.op = NV_PLOP3;
        move.dst[NV_DST_P0] = mach_register(to, 1);
        move.src[2] = nv_plain(from);
        move.modifiers.lut = NV_LUT_C;
    } else {
        /* The uniform datapath has no constant operands, and on Hopper ptxas uses none. */
        bool loads = from.kind == MACH_BANK && (move.uniform || b->program->sm >= 90);
        move.op = loads ? NV_LDC : NV_MOV;
        move.dst[NV_DST] = mach_register(to, 1);
        move.src[0] = nv_plain(from);
    }
    nv_build(b, &move);
}

static void emit_xor(struct nv_builder *b, struct mach_operand into, struct mach_operand other)
{
    nv_build(b, &(struct nv_template){
                    .op = NV_LOP3,
                    .dst = {into},
                    .src = {nv_plain(into), nv_plain(other)},
                    .modifiers.lut = NV_LUT_A ^ NV_LUT_B,
                });
}

static void emit_swap(struct nv_builder *b, unsigned first_reg, unsigned second_reg)
{
    struct mach_operand first = mach_register(first_reg, 1);
    struct mach_operand second = mach_register(second_reg, 1);

    if (is_predicate(first_reg)) {
        nv_build(b, &(struct nv_template){
                        .op = NV_PLOP3,
                        .uniform = is_uniform(first_reg),
                        .dst = {[NV_DST_P0] = first, [NV_DST_P1] = second},
                        .src = {nv_plain(first), nv_plain(second)},
                        .modifiers = {.lut = NV_LUT_B, .lut1 = NV_LUT_A},
                    });
    } else if (is_uniform(first_reg)) {
        emit_move(b, NV_REG_UGPR0 + NV_SPARE_UGPR, first);
        emit_move(b, first_reg, second);
        emit_move(b, second_reg, mach_register(NV_REG_UGPR0 + NV_SPARE_UGPR, 1));
    } else {
        emit_xor(b, first, second);
        emit_xor(b, second, first);
        emit_xor(b, first, second);
    }
}

static bool clears(struct mach_step step, unsigned reg)
{
    return step.kind == MACH_STEP_CONSTANT && step.from == 0 && step.to == reg &&
           nv_file_of_reg(reg) == NV_FILE_GPR;
}

static void lower_move(struct nv_builder *b, const struct mach_instr *instr)
{
    struct mach_step steps[MACH_MAX_REGISTERS];
    uint32_t count = mach_sequence_copies(&b->program->mach, instr, steps);

    for (uint32_t i = 0; i < count; i++) {
        struct mach_step step = steps[i];
        unsigned pair = align_down(step.to, 2);

        if (i + 1 < count && clears(step, pair) && clears(steps[i + 1], pair + 1)) {
            nv_build(b, &(struct nv_template){
                            .op = NV_CS2R,
                            .dst = {mach_register(pair, 2)},
                            .modifiers = {.type = NV_TYPE_U64, .function = NV_SR_ZERO},
                        });
            i++;
        } else if (step.kind == MACH_STEP_SWAP) {
            emit_swap(b, step.to, step.from);
        } else {
            emit_move(b, step.to, mach_step_source(step));
        }
    }
}

/* Brings a fragment shader's outputs to the first GPRs, where its exit then reads them. */
static void place_outputs(struct nv_builder *b, struct mach_instr *exit)
{
    struct mach_operand *outputs = mach_sources(exit);
    struct mach_instr *copy =
        mach_instr_create(&b->program->mach, MACH_COPY, exit->source_count, exit->source_count);

    for (uint32_t i = 0; i < exit->source_count; i++) {
        mach_defs(copy)[i] = mach_register(NV_REG_GPR0 + i, 1);
        mach_sources(copy)[i] = outputs[i];
        if (outputs[i].kind != MACH_UNDEFINED)
            outputs[i] = mach_defs(copy)[i];
    }
    lower_move(b, copy);
}

/* ---- Spills ---- */

static void access_bit(struct nv_builder *b, bool is_store, struct mach_operand predicate,
                       unsigned first_gpr, uint32_t slot)
{
    struct mach_operand gpr = mach_register(first_gpr + slot / 32, 1);
    struct nv_template logic = {
        .op = NV_LOP3,
        .src = {nv_plain(gpr), nv_number(1U << slot % 32)},
    };

    if (!is_store) {
        logic.dst[NV_DST_P0] = predicate;
        logic.modifiers.lut = NV_LUT_A & NV_LUT_B;
        nv_build(b, &logic);
        return;
    }

    logic.dst[NV_DST] = gpr;
    logic.modifiers.lut = NV_LUT_A & ~NV_LUT_B;
    nv_build(b, &logic);

    logic.guard = nv_plain(predicate);
    logic.modifiers.lut = NV_LUT_A | NV_LUT_B;
    nv_build(b, &logic);
}

/* Three words move as four, which both their registers and their slot have room for. */
static void access_local_memory(struct nv_builder *b, bool is_store, struct mach_operand value,
                                uint32_t offset_B)
{
    for (unsigned word = 0; word < value.words; word += MAX_ACCESS_WORDS) {
        unsigned words = value.words - word > 2 ? MAX_ACCESS_WORDS : value.words - word;
        struct mach_operand part = mach_register(value.reg + word, words);
        struct nv_template access = {
            .op = is_store ? NV_STL : NV_LDL,
            .offset = (int32_t)(offset_B + 4 * word),
            .modifiers.type = words == 1   ? NV_TYPE_U32
                              : words == 2 ? NV_TYPE_U64
                                           : NV_TYPE_B128,
        };

        if (is_store)
            access.src[NV_SRC_DATA] = nv_plain(part);
        else
            access.dst[NV_DST] = part;
        nv_build(b, &access);
    }
}

static void lower_spill(struct nv_builder *b, const struct mach_instr *instr,
                        struct nv_spill_areas areas)
{
    struct mach_operand value = instr->operands[0];
    uint32_t slot = instr->operands[1].value;

    if (is_predicate(value.reg))
        access_bit(b, instr->op == MACH_SPILL, value, areas.first_gpr, slot);
    else
        access_local_memory(b, instr->op == MACH_SPILL, value, areas.local_B + 4 * slot);
}

void nv_lower(struct nv_program *program, struct nv_spill_areas areas)
{
    for (uint32_t index = 0; index < program->mach.blocks.count; index++) {
        struct mach_list *instrs = &program->mach.blocks.at[index]->instrs;
        struct mach_list lowered = {0};
        struct nv_builder b = {program, &lowered};
        ARRAY_RESERVE(program->mach.arena, &lowered, instrs->count);

        for (uint32_t i = 0; i < instrs->count; i++) {
            struct mach_instr *instr = instrs->at[i];

            if (instr->flags & MACH_WANTS_FIRST_REGISTERS && instr->source_count)
                place_outputs(&b, instr);

            if (instr->op < MACH_FIRST_OP)
                mach_append(&program->mach, &lowered, instr);
            else if (mach_is_move(instr))
                lower_move(&b, instr);
            else if (instr->op == MACH_SPILL || instr->op == MACH_RELOAD)
                lower_spill(&b, instr, areas);
        }
        *instrs = lowered;
    }
    program->mach.is_lowered = true;
}
