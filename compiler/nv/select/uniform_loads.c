/* Loads whose results go to uniform registers, which can be filled only where the warp is together.
 *
 * A constant bank would spare the loads of a uniform buffer, but it starts at a multiple of 64
 * bytes, and a uniform buffer may start at any multiple of 16. */
#include "compiler/nv/select/selection.h"

/* Of the uniform registers that are filled ahead of one divergent construct. */
#define MAX_HOISTED_WORDS 32

/* ---- Uniform buffers ---- */

/* R2UR may take the value of any thread, so all must have loaded it. */
static bool all_threads_hold(const struct nv_selection *s)
{
    return nv_may_define_uniform(s) && !s->walk.divergent[s->walk.at] && !s->has_partial_values;
}

void nv_offer_uniform_registers(struct nv_selection *s, const struct ir_instr *load)
{
    if (!(load->flags & IR_UNIFORM_DATA) || load->bits != 32 || !all_threads_hold(s))
        return;

    s->program->loads_uniform_data = true;
    if (s->program->uniform_use < NV_UNIFORM_BUFFERS)
        return;

    struct mach_operand words[IR_MAX_SOURCES];
    for (unsigned i = 0; i < load->components; i++)
        words[i] = nv_to_uniform(s, nv_word(s, s->walk.at, i).value);
    nv_define_words(s, s->walk.at, words);
}

/* ---- Ahead of divergent constructs ---- */

static bool is_part_of_descriptor(const struct nv_selection *s, const struct ir_instr *instr)
{
    if (instr->op != IR_LOAD)
        return instr->op == IR_EXTRACT || (instr->op == IR_PACK && instr->bits == 64);
    if (instr->src[IR_OFFSET] || instr->bits != 32)
        return false;

    bool is_from_set = instr->flags & IR_UNIFORM_DATA && instr->flags & IR_SPECULATABLE;
    return instr->space == IR_SPACE_ROOT ||
           (is_from_set && s->program->uniform_use >= NV_UNIFORM_DESCRIPTORS);
}

static bool has_sources_before(const struct nv_selection *s, const struct ir_instr *instr,
                               uint32_t begin)
{
    for (unsigned i = 0; i < ir_ops[instr->op].source_count; i++) {
        if (instr->src[i] > begin && !s->values[instr->src[i]].is_hoisted)
            return false;
    }
    return true;
}

void nv_hoist_descriptors(struct nv_selection *s, const struct ir_construct *extent)
{
    unsigned words = 0;

    for (s->walk.at = extent->begin + 1; s->walk.at < extent->end && words < MAX_HOISTED_WORDS;
         s->walk.at++) {
        const struct ir_instr *instr = nv_def(s, s->walk.at);
        if (s->walk.divergent[s->walk.at] || !is_part_of_descriptor(s, instr) ||
            !has_sources_before(s, instr, extent->begin))
            continue;

        nv_select_instr(s, instr);
        s->values[s->walk.at].is_hoisted = true;
        if (instr->op != IR_EXTRACT && (s->values[s->walk.at].uniform_pair.kind == MACH_TEMP ||
                                        nv_is_in(s, nv_word(s, s->walk.at, 0).value, NV_UGPRS)))
            words += ir_word_count(instr);
    }
    s->walk.at = extent->begin;
}
