/* Encodes the program, and lays it out: instructions, padding, then the constant data.
 *
 * The blocks' bodies are encoded first. Jumps are added between them, short ones where they reach.
 * Making one long may put another out of reach, so the layout is repeated until all fit. */
#include "compiler/amd/passes.h"
#include "compiler/lines.h"

#include <stdlib.h>

/* The instruction cache fetches up to three lines beyond the one that runs. */
#define CACHE_LINE_WORDS 16
#define PREFETCHED_LINES 3

/* s_getpc, s_add with a literal, s_addc and s_setpc. */
#define LONG_JUMP_WORDS 5
#define MAX_JUMPS 2

struct jump {
    enum amd_op op;
    uint32_t target; /* block */
    bool is_long;
};

struct layout {
    uint32_t body_start; /* in `bodies` */
    uint32_t body_words;
    uint32_t address; /* in words */
    struct jump jumps[MAX_JUMPS];
    uint32_t jump_count;
};

/* The literal of an s_add that follows s_getpc, and is to lead to the constant data. */
struct data_reference {
    uint32_t block;
    uint32_t word; /* of the s_add, in the block */
};

struct code {
    uint32_t *at;
    uint32_t count;
    uint32_t capacity;
};

struct emitter {
    struct amd_program *program;
    struct layout *blocks;
    struct code bodies;
    ARRAY(struct data_reference) data_references;
    uint32_t instruction_count;
};

static void encode(struct emitter *e, struct code *code, const struct amd_instr *instr)
{
    ARRAY_RESERVE(e->program->mach.arena, code, code->count + AMD_MAX_INSTR_DWORDS);

    const char *reason;
    unsigned count = amd_encode(instr, e->program->wave_size, &code->at[code->count], &reason);
    if (!count)
        compile_fail(e->program->mach.compile, "cannot encode %s: %s", amd_op_infos[instr->op].name,
                     reason);

    code->count += count;
    e->instruction_count++;
}

/* Sets a pair of SGPRs to the address of the s_add plus an offset. */
static void encode_address(struct emitter *e, struct code *code, unsigned reg, int32_t offset_B)
{
    encode(e, code, &(struct amd_instr){.op = AMD_S_GETPC_B64, .dst = reg});
    encode(e, code,
           &(struct amd_instr){
               .op = AMD_S_ADD_U32,
               .dst = reg,
               .src = {reg, AMD_REG_LITERAL},
               .literal = offset_B,
           });
    encode(e, code,
           &(struct amd_instr){
               .op = AMD_S_ADDC_U32,
               .dst = reg + 1,
               .src = {reg + 1, offset_B < 0 ? AMD_REG_INT_MINUS_1 : AMD_REG_INT_0},
           });
}

/* ---- Bodies ---- */

static void fill_in_sources(const struct emitter *e, const struct mach_instr *instr,
                            struct amd_instr *encoded)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    bool is_access = instr->latency != MACH_LATENCY_ARITHMETIC;
    bool has_literal = false;

    for (unsigned s = 0; s < info->source_count; s++) {
        struct mach_operand source =
            s < instr->source_count ? mach_sources(instr)[s] : mach_undefined(1);
        if (mach_has_registers(source) || (is_access && source.kind == MACH_UNDEFINED)) {
            encoded->src[s] = mach_has_registers(source) ? source.reg : AMD_REG_NULL;
            continue;
        }

        bool is_half = (info->flags & AMD_OP_MIX) && (encoded->op_sel_hi >> s & 1);
        uint32_t literal = encoded->literal;
        encoded->src[s] = amd_source_field(e->program, source,
                                           is_half ? AMD_TYPE_F16 : info->src_types[s], &literal);

        if (has_literal && literal != encoded->literal)
            compile_fail(e->program->mach.compile, "cannot encode %s: two literals", info->name);
        has_literal |= encoded->src[s] == AMD_REG_LITERAL;
        encoded->literal = literal;
    }
}

static void fill_in_image(const struct mach_instr *instr, struct amd_instr *encoded)
{
    const struct amd_image_fields *fields = &amd_fields(instr)->image;
    const struct mach_operand *sources = mach_sources(instr);
    unsigned count = 0;

    encoded->image.dmask = fields->dmask;
    encoded->image.dim = fields->dim;
    encoded->image.unorm = sources[AMD_SRC_SAMPLER].kind == MACH_UNDEFINED;
    encoded->memory.glc = fields->glc;
    encoded->memory.dlc = fields->dlc;

    for (; count < sources[AMD_SRC_ADDRESS].words; count++)
        encoded->addresses[count] = sources[AMD_SRC_ADDRESS].reg + count;
    for (unsigned s = AMD_MAX_SOURCES; s < instr->source_count; s++)
        encoded->addresses[count++] = sources[s].reg;
}

static void encode_instr(struct emitter *e, const struct mach_instr *instr)
{
    const struct amd_fields *fields = amd_fields(instr);
    struct amd_instr encoded = {
        .op = instr->op,
        .form = fields->form,
        .dst = instr->def_count > 0 ? mach_defs(instr)[0].reg : AMD_REG_NULL,
        .carry = instr->def_count > 1 ? mach_defs(instr)[1].reg : AMD_REG_NULL,
        .neg = fields->neg,
        .abs = fields->abs,
        .op_sel = fields->op_sel,
        .op_sel_hi = fields->op_sel_hi,
        .neg_hi = fields->neg_hi,
        .omod = fields->omod,
        .clamp = fields->clamp,
    };

    if (fields->form == AMD_FORM_SDWA)
        encoded.sdwa = fields->sdwa;
    else if (fields->form == AMD_FORM_DPP16)
        encoded.dpp = fields->dpp;
    else if (amd_op_infos[instr->op].encoding == AMD_ENC_MIMG)
        fill_in_image(instr, &encoded);
    else if (instr->op == AMD_EXP)
        encoded.export = fields->export;
    else if (amd_op_has(instr->op, AMD_OP_INTERPOLATES))
        encoded.interpolation = fields->interpolation;
    else if (instr->latency != MACH_LATENCY_ARITHMETIC)
        encoded.memory = fields->memory;
    else if (amd_op_has(instr->op, AMD_OP_IMMEDIATE))
        encoded.immediate = fields->immediate;

    fill_in_sources(e, instr, &encoded);
    encode(e, &e->bodies, &encoded);
}

static void encode_body(struct emitter *e, const struct mach_block *block)
{
    struct layout *layout = &e->blocks[block->index];
    layout->body_start = e->bodies.count;

    for (uint32_t i = 0; i < block->instrs.count; i++) {
        const struct mach_instr *instr = block->instrs.at[i];

        if (!(instr->flags & MACH_IS_BRANCH))
            lines_mark(e->program->mach.compile, 4 * e->bodies.count, instr->origin);

        if (instr->op == AMD_DATA_ADDRESS) {
            *ARRAY_ADD(e->program->mach.arena, &e->data_references) =
                (struct data_reference){block->index, e->bodies.count + 1 - layout->body_start};
            encode_address(e, &e->bodies, mach_defs(instr)->reg, 0);
        } else if (!(instr->flags & MACH_IS_BRANCH)) {
            encode_instr(e, instr);
        }
    }
    layout->body_words = e->bodies.count - layout->body_start;
}

/* ---- Jumps ---- */

static enum amd_op opposite_branch(enum amd_op op)
{
    switch (op) {
    case AMD_S_CBRANCH_SCC0:
        return AMD_S_CBRANCH_SCC1;
    case AMD_S_CBRANCH_SCC1:
        return AMD_S_CBRANCH_SCC0;
    case AMD_S_CBRANCH_EXECZ:
        return AMD_S_CBRANCH_EXECNZ;
    default:
        return AMD_S_CBRANCH_EXECZ;
    }
}

static void plan_jumps(struct layout *layout, const struct mach_block *block)
{
    const struct mach_edges *successors = &block->successors[MACH_LINEAR];
    if (!successors->count)
        return;

    uint32_t otherwise = ARRAY_LAST(successors)->index;
    if (successors->count == 2) {
        struct jump jump = {.op = ARRAY_LAST(&block->instrs)->op,
                            .target = successors->at[0]->index};
        if (jump.target == block->index + 1) {
            jump = (struct jump){.op = opposite_branch(jump.op), .target = otherwise};
            otherwise = block->index + 1;
        }
        layout->jumps[layout->jump_count++] = jump;
    }

    if (otherwise != block->index + 1)
        layout->jumps[layout->jump_count++] =
            (struct jump){.op = AMD_S_BRANCH, .target = otherwise};
}

static uint32_t jump_words(const struct jump *jump)
{
    return jump->is_long ? LONG_JUMP_WORDS + (jump->op != AMD_S_BRANCH) : 1;
}

/* Gives each block its address. Returns the size of all, in words. */
static uint32_t assign_addresses(struct emitter *e)
{
    uint32_t address = 0;

    for (uint32_t b = 0; b < e->program->mach.blocks.count; b++) {
        struct layout *layout = &e->blocks[b];
        layout->address = address;
        address += layout->body_words;
        for (uint32_t i = 0; i < layout->jump_count; i++)
            address += jump_words(&layout->jumps[i]);
    }
    return address;
}

/* Returns whether it changed any. */
static bool lengthen_jumps(struct emitter *e)
{
    bool changed = false;

    for (uint32_t b = 0; b < e->program->mach.blocks.count; b++) {
        struct layout *layout = &e->blocks[b];
        int64_t next = layout->address + layout->body_words;

        for (uint32_t i = 0; i < layout->jump_count; i++) {
            struct jump *jump = &layout->jumps[i];
            next += jump_words(jump);

            int64_t distance = e->blocks[jump->target].address - next;
            if (!jump->is_long && (distance < INT16_MIN || distance > INT16_MAX))
                changed = jump->is_long = true;
        }
    }
    return changed;
}

static void encode_jump(struct emitter *e, struct code *code, const struct jump *jump)
{
    uint32_t target = e->blocks[jump->target].address;

    if (!jump->is_long) {
        encode(e, code, &(struct amd_instr){.op = jump->op, .immediate = target - code->count - 1});
        return;
    }

    if (jump->op != AMD_S_BRANCH)
        encode(e, code,
               &(struct amd_instr){.op = opposite_branch(jump->op), .immediate = LONG_JUMP_WORDS});
    encode_address(e, code, AMD_SPARE_SGPRS, (int32_t)(4 * (target - code->count - 1)));
    encode(e, code, &(struct amd_instr){.op = AMD_S_SETPC_B64, .src = {AMD_SPARE_SGPRS}});
}

/* ---- The whole ---- */

static struct code join_blocks(struct emitter *e, uint32_t capacity)
{
    struct code code = {0};
    ARRAY_RESERVE(e->program->mach.arena, &code, capacity);

    for (uint32_t b = 0; b < e->program->mach.blocks.count; b++) {
        const struct layout *layout = &e->blocks[b];
        if (layout->body_words)
            memcpy(&code.at[code.count], &e->bodies.at[layout->body_start], 4 * layout->body_words);
        code.count += layout->body_words;

        for (uint32_t i = 0; i < layout->jump_count; i++)
            encode_jump(e, &code, &layout->jumps[i]);
    }
    return code;
}

/* The marks were made in `bodies`, before the jumps came between the blocks. */
static void move_line_marks(const struct emitter *e)
{
    struct compile *compile = e->program->mach.compile;
    const struct layout *layout = e->blocks;

    for (uint32_t i = 0; i < compile->marks.count; i++) {
        struct line_mark *mark = &compile->marks.at[i];

        while (mark->offset_B >= 4 * (layout->body_start + layout->body_words))
            layout++;
        mark->offset_B += 4 * (layout->address - layout->body_start);
    }
}

void amd_emit_code(struct amd_program *program, const void *data, size_t data_B,
                   struct compiler_output *output)
{
    struct mach_program *mach = &program->mach;
    struct emitter e = {
        .program = program,
        .blocks = ARENA_NEW(mach->arena, struct layout, mach->blocks.count),
    };
    for (uint32_t b = 0; b < mach->blocks.count; b++) {
        encode_body(&e, mach->blocks.at[b]);
        plan_jumps(&e.blocks[b], mach->blocks.at[b]);
    }

    uint32_t words = assign_addresses(&e);
    while (words > INT16_MAX && lengthen_jumps(&e))
        words = assign_addresses(&e);

    uint32_t data_start = align_up(words, CACHE_LINE_WORDS) + PREFETCHED_LINES * CACHE_LINE_WORDS;
    struct code code = join_blocks(&e, data_start);
    output->info.instructions_B = 4 * words;
    output->info.instruction_count = e.instruction_count;

    encode(&e, &code, &(struct amd_instr){.op = AMD_S_CODE_END});
    for (; code.count < data_start; code.count++)
        code.at[code.count] = code.at[words];

    for (uint32_t i = 0; i < e.data_references.count; i++) {
        uint32_t add =
            e.blocks[e.data_references.at[i].block].address + e.data_references.at[i].word;
        code.at[add + 1] = 4 * (data_start - add);
    }

    output->code_B = 4 * (size_t)data_start + align_up(data_B, 4);
    output->code = calloc(1, output->code_B);
    if (!output->code)
        compile_fail_no_memory(mach->compile);
    memcpy(output->code, code.at, 4 * (size_t)data_start);
    if (data_B)
        memcpy((uint32_t *)output->code + data_start, data, data_B);

    move_line_marks(&e);
    lines_append_table(mach->compile, output);
}
