/* Blocks, and the values that cross the edges between them: phis and variables. */
#include "compiler/amd/select/control.h"

/* How far to look back from a uniform phi for a sign that it is better off in a VGPR. */
#define MAX_FILE_SEARCH_DEPTH 3
#define MAX_FILE_SEARCH_SOURCES 4

uint32_t amd_add_variable(struct amd_selection *s, struct mach_operand value)
{
    *ARRAY_ADD(s->walk.mach->arena, &s->control->variables) = value;
    return s->control->variables.count - 1;
}

void amd_enter_block(struct amd_selection *s, struct mach_block *block)
{
    mach_enter_block(&s->walk, block);
    s->in_scc = IR_NONE;
}

struct amd_label amd_make_label(struct amd_selection *s, uint32_t position)
{
    return (struct amd_label){
        .block = mach_block_create(s->walk.mach),
        .position = position,
        .variable_count = s->control->variables.count,
    };
}

void amd_link_to_label(struct amd_selection *s, struct amd_label *label)
{
    mach_link(s->walk.mach, MACH_LINEAR, s->walk.block, label->block);
    for (uint32_t i = 0; i < label->variable_count; i++)
        *ARRAY_ADD(s->walk.mach->arena, &label->brought) = s->control->variables.at[i];
}

/* The value that `count` edges bring, whose sources lie `stride` apart. */
static struct mach_operand merge_sources(struct amd_selection *s, enum amd_file file,
                                         const struct mach_operand *sources, uint32_t count,
                                         uint32_t stride)
{
    bool all_same = true;
    for (uint32_t i = 1; i < count; i++) {
        const struct mach_operand *source = &sources[(size_t)i * stride];
        all_same &= source->kind == sources->kind && source->value == sources->value;
    }
    if (all_same)
        return sources[0];

    struct mach_instr *phi = mach_emit_phi(&s->walk, file, sources->words, count);
    for (uint32_t i = 0; i < count; i++)
        mach_sources(phi)[i] = sources[(size_t)i * stride];
    return mach_defs(phi)[0];
}

void amd_enter_label(struct amd_selection *s, struct amd_label *label)
{
    uint32_t edges = label->block->predecessors[MACH_LINEAR].count;

    s->walk.block = NULL;
    if (!edges)
        return;

    amd_enter_block(s, label->block);
    for (uint32_t i = 0; i < label->variable_count; i++)
        s->control->variables.at[i] =
            merge_sources(s, AMD_SGPR, &label->brought.at[i], edges, label->variable_count);
}

/* ---- Planning ---- */

static bool is_undefined(const struct amd_selection *s, ir_value value)
{
    return amd_def(s, value)->op == IR_UNDEF;
}

static unsigned words_of(const struct amd_selection *s, ir_value value)
{
    const struct ir_instr *def = amd_def(s, value);
    return def->bits == 1 ? amd_mask_words(s->program) : ir_word_count(def);
}

/* A guess, for a uniform value that may not have been selected yet. */
static bool is_likely_in_vgpr(const struct amd_selection *s, ir_value value, unsigned depth)
{
    const struct ir_instr *def = amd_def(s, value);

    if (def->bits <= 1)
        return false;
    if (amd_value(s, value).kind != MACH_UNDEFINED)
        return !amd_is_scalar(s, value);
    if (ir_has(def, IR_IS_FLOAT))
        return def->op != IR_F2U && def->op != IR_F2I;
    if (def->op == IR_LOAD)
        return !amd_is_scalar_load(s, value);

    bool only_moves = def->op == IR_PHI || def->op == IR_SELECT || def->op == IR_EXTRACT ||
                      def->op == IR_PACK || def->op == IR_TRUNC || def->op == IR_HIGH;
    if (!only_moves || depth == MAX_FILE_SEARCH_DEPTH)
        return false;

    struct ir_sources sources = ir_sources(s->walk.shader, def);
    for (uint32_t i = 0; i < MIN(sources.count, MAX_FILE_SEARCH_SOURCES); i++) {
        if (is_likely_in_vgpr(s, sources.at[i], depth + 1))
            return true;
    }
    return false;
}

static enum amd_file choose_file(const struct amd_selection *s, ir_value phi)
{
    if (amd_def(s, phi)->bits == 1)
        return AMD_SGPR;
    return s->walk.divergent[phi] || is_likely_in_vgpr(s, phi, 0) ? AMD_VGPR : AMD_SGPR;
}

static struct amd_phi plan_phi(struct amd_selection *s, ir_value value, uint32_t begin,
                               bool lanes_part)
{
    struct ir_sources operands = ir_sources(s->walk.shader, amd_def(s, value));
    struct amd_phi phi = {.kind = AMD_PHI_EARLIER_VALUE, .file = AMD_FILE_COUNT};

    for (uint32_t i = 0; i < operands.count; i++) {
        ir_value operand = operands.at[i];
        if (is_undefined(s, operand) || operand == phi.base)
            continue;

        if (operand > begin || phi.base)
            phi.kind = AMD_PHI_OF_EDGES;

        /* An edge with a constant is cheap to merge, so any other operand is a better start. */
        if (operand < begin && (!phi.base || ir_is_constant(&s->walk.ir, phi.base)))
            phi.base = operand;
    }

    if (phi.kind == AMD_PHI_EARLIER_VALUE) {
        phi.base = phi.base ? phi.base : operands.at[0];
    } else if (lanes_part && (!s->walk.divergent[value] || amd_def(s, value)->bits == 1)) {
        phi.kind = s->walk.divergent[value] ? AMD_PHI_MERGED : AMD_PHI_ASSIGNED;
        phi.variable = amd_add_variable(s, phi.base ? amd_value(s, phi.base)
                                                    : mach_undefined(words_of(s, value)));
    }
    return phi;
}

static struct amd_merge merge_after(struct amd_selection *s, uint32_t marker)
{
    uint32_t count = mach_phis_after(&s->walk, marker);

    return (struct amd_merge){
        .first = marker + 1,
        .count = count,
        .phis = ARENA_NEW(s->walk.mach->arena, struct amd_phi, count),
    };
}

void amd_begin_merge(struct amd_selection *s, struct amd_frame *frame, uint32_t construct)
{
    const struct ir_construct *extent = mach_extent(&s->walk, construct);
    struct amd_merge *merge = &frame->merge;

    *merge = merge_after(s, extent->end);
    for (uint32_t i = 0; i < merge->count; i++)
        merge->phis[i] = plan_phi(s, merge->first + i, extent->begin, frame->is_divergent);
}

/* ---- Edges ---- */

static struct mach_operand phi_source(struct amd_selection *s, ir_value value, enum amd_file file)
{
    if (is_undefined(s, value))
        return mach_undefined(words_of(s, value));
    if (amd_value(s, value).kind == MACH_CONSTANT)
        return amd_value(s, value);
    return file == AMD_VGPR ? amd_vgprs(s, value) : amd_scalar(s, value);
}

/* Replaces the active lanes' bits in a mask by those of a boolean. */
static struct mach_operand merge_lanes(struct amd_selection *s, struct mach_operand mask,
                                       ir_value value)
{
    struct mach_operand exec = amd_exec(s->program);

    if (mask.kind == MACH_UNDEFINED)
        return amd_value(s, value);
    if (ir_is_constant(&s->walk.ir, value))
        return amd_salu(
            s, amd_def(s, value)->constant ? AMD_MASK_OP(s, AMD_S_OR) : AMD_MASK_OP(s, AMD_S_ANDN2),
            AMD_LIST(mask, exec));

    if (mask.kind == MACH_CONSTANT && mach_constant_bits(s->walk.mach, mask))
        return amd_salu(s, AMD_MASK_OP(s, AMD_S_ORN2), AMD_LIST(amd_value(s, value), exec));

    struct mach_operand own = amd_lanes_where(s, value, false);
    if (mask.kind == MACH_CONSTANT)
        return own;

    struct mach_operand others = amd_salu(s, AMD_MASK_OP(s, AMD_S_ANDN2), AMD_LIST(mask, exec));
    return amd_salu(s, AMD_MASK_OP(s, AMD_S_OR), AMD_LIST(others, own));
}

void amd_prepare_edge(struct amd_selection *s, struct amd_frame *frame, uint32_t edge)
{
    struct amd_merge *merge = &frame->merge;
    merge->prepared_edge = edge;

    for (uint32_t i = 0; i < merge->count; i++) {
        struct amd_phi *phi = &merge->phis[i];
        ir_value value = mach_phi_operand(&s->walk, merge->first + i, edge);

        phi->prepared = mach_undefined(1);
        if (phi->kind == AMD_PHI_OF_EDGES && !is_undefined(s, value) &&
            !amd_is_vgpr(s, amd_value(s, value)))
            phi->prepared = mach_emit_copy(&s->walk, AMD_VGPR, amd_value(s, value));
    }
}

void amd_take_edge(struct amd_selection *s, struct amd_frame *frame, uint32_t edge)
{
    struct amd_merge *merge = &frame->merge;

    for (uint32_t i = 0; i < merge->count; i++) {
        struct amd_phi *phi = &merge->phis[i];
        ir_value value = mach_phi_operand(&s->walk, merge->first + i, edge);
        struct mach_operand source = mach_undefined(1);

        if (phi->kind == AMD_PHI_OF_EDGES) {
            if (phi->file == AMD_FILE_COUNT)
                phi->file = choose_file(s, merge->first + i);
            bool is_prepared = edge == merge->prepared_edge && phi->prepared.kind == MACH_TEMP;
            source = is_prepared ? phi->prepared : phi_source(s, value, phi->file);
        } else if (phi->kind != AMD_PHI_EARLIER_VALUE && value != phi->base &&
                   !is_undefined(s, value)) {
            struct mach_operand *variable = &s->control->variables.at[phi->variable];
            *variable = phi->kind == AMD_PHI_ASSIGNED ? amd_scalar(s, value)
                                                      : merge_lanes(s, *variable, value);
        }
        *ARRAY_ADD(s->walk.mach->arena, &merge->sources) = source;
    }

    mach_link(s->walk.mach, MACH_LOGICAL, s->walk.block, frame->end.block);
}

void amd_finish_merge(struct amd_selection *s, struct amd_frame *frame)
{
    const struct amd_merge *merge = &frame->merge;
    uint32_t edges = s->walk.block->predecessors[MACH_LOGICAL].count;

    for (uint32_t i = 0; i < merge->count; i++) {
        const struct amd_phi *phi = &merge->phis[i];
        struct mach_operand *whole = &s->values[merge->first + i].whole;

        if (phi->kind == AMD_PHI_OF_EDGES)
            *whole = merge_sources(s, phi->file, &merge->sources.at[i], edges, merge->count);
        else if (phi->kind != AMD_PHI_EARLIER_VALUE)
            *whole = s->control->variables.at[phi->variable];
    }
}

void amd_define_phis(struct amd_selection *s, const struct amd_merge *merge)
{
    for (uint32_t i = 0; i < merge->count; i++) {
        struct amd_value *value = &s->values[merge->first + i];

        if (merge->phis[i].kind == AMD_PHI_EARLIER_VALUE) {
            value->whole = s->values[merge->phis[i].base].whole;
            value->words = s->values[merge->phis[i].base].words;
        } else if (value->whole.kind == MACH_UNDEFINED) {
            value->whole =
                value->whole.words == 2 ? mach_constant64(s->walk.mach, 0) : mach_constant(0);
        } else {
            amd_define(s, merge->first + i, value->whole);
        }
    }
}

/* ---- Loops ---- */

/* Gives a phi to the variables of each construct to which lanes may break from inside the loop. */
static void make_variable_phis(struct amd_selection *s, struct amd_frame *loop)
{
    struct amd_control *control = s->control;
    uint32_t end = control->variables.count;
    bool lanes_escape = s->walk.partings[s->walk.innermost].first_escape;

    loop->variable_phis = ARENA_NEW(s->walk.mach->arena, struct mach_instr *, end);

    for (uint32_t open = s->walk.innermost; open; open = mach_extent(&s->walk, open)->parent) {
        struct amd_frame *frame = &control->frames[open];
        bool is_if = amd_def(s, mach_extent(&s->walk, open)->begin)->op == IR_IF;

        if (!is_if && s->walk.partings[open].from <= s->walk.at) {
            frame->has_waiting = true;
            for (uint32_t i = frame->first_variable; i < end; i++) {
                struct mach_operand *variable = &control->variables.at[i];
                loop->variable_phis[i] = mach_emit_phi(&s->walk, AMD_SGPR, variable->words, 2);
                mach_sources(loop->variable_phis[i])[0] = *variable;
                *variable = mach_defs(loop->variable_phis[i])[0];
            }
        }

        if (!lanes_escape)
            break;
        end = frame->first_variable;
    }
}

void amd_enter_loop(struct amd_selection *s, struct amd_frame *frame)
{
    struct amd_merge *merge = &frame->header_merge;
    struct mach_block *before = s->walk.block;

    *merge = merge_after(s, s->walk.at);
    for (uint32_t i = 0; i < merge->count; i++) {
        ir_value phi = merge->first + i;
        merge->phis[i] = (struct amd_phi){.kind = AMD_PHI_OF_EDGES, .file = choose_file(s, phi)};
        *ARRAY_ADD(s->walk.mach->arena, &merge->sources) =
            phi_source(s, mach_phi_operand(&s->walk, phi, 0), merge->phis[i].file);
    }

    s->walk.loop_depth++;
    frame->header = mach_block_create(s->walk.mach);
    mach_link(s->walk.mach, MACH_LOGICAL, before, frame->header);
    mach_link(s->walk.mach, MACH_LINEAR, before, frame->header);
    amd_enter_block(s, frame->header);
    make_variable_phis(s, frame);

    for (uint32_t i = 0; i < merge->count; i++) {
        struct amd_phi *phi = &merge->phis[i];
        phi->instr = mach_emit_phi(&s->walk, phi->file, merge->sources.at[i].words, 2);
        mach_sources(phi->instr)[0] = merge->sources.at[i];
        s->values[merge->first + i].whole = mach_defs(phi->instr)[0];
    }
    amd_define_phis(s, merge);
}

static void set_back_source(struct mach_instr *phi, const struct mach_operand *source)
{
    if (source)
        mach_sources(phi)[1] = *source;
    else
        phi->source_count = 1;
}

void amd_close_loop(struct amd_selection *s, struct amd_frame *frame)
{
    const struct amd_merge *merge = &frame->header_merge;

    for (uint32_t i = 0; i < merge->count; i++) {
        struct mach_operand source;
        if (s->walk.block)
            source =
                phi_source(s, mach_phi_operand(&s->walk, merge->first + i, 1), merge->phis[i].file);
        set_back_source(merge->phis[i].instr, s->walk.block ? &source : NULL);
    }

    for (uint32_t i = 0; i < frame->end.variable_count; i++) {
        if (frame->variable_phis[i])
            set_back_source(frame->variable_phis[i],
                            s->walk.block ? &s->control->variables.at[i] : NULL);
    }

    if (s->walk.block) {
        mach_link(s->walk.mach, MACH_LOGICAL, s->walk.block, frame->header);
        mach_link(s->walk.mach, MACH_LINEAR, s->walk.block, frame->header);
    }
    s->walk.block = NULL;
    s->walk.loop_depth--;
}
