/* The encoder and the decoder, which try an opcode's layouts until one fits. */
#include "hw/nv/isa/layout.h"
#include "hw/nv/isa/texture.h"

const char nv_wrong_kind[] = "an operand is of a kind that this opcode does not take there";
const char nv_wrong_flags[] = "the opcode does not have this combination of flags";
const char nv_wrong_choice[] = "the opcode does not have this type, function or mode";

static const char *broken_texture_rule(const struct nv_instr *instr)
{
    struct nv_arguments arguments = nv_texture_arguments(
        instr->op, &instr->modifiers, instr->src[NV_SRC_HANDLE].file == NV_FILE_NONE);
    unsigned limit = NV_MAX_TEXTURE_SOURCE_DWORDS / (instr->modifiers.flags & NV_SCR ? 2 : 1);

    if (nv_is_zero_register(instr->src[NV_SRC_HANDLE]))
        return "a zero register is not a handle";

    for (unsigned source = 0; source < 2; source++) {
        if (arguments.counts[source] > limit)
            return "the arguments do not fit in the sources";
        if (arguments.counts[source] && nv_is_zero_register(instr->src[source]))
            return "RZ is not an argument of a texture instruction";
    }

    return NULL;
}

static const char *broken_attribute_rule(const struct nv_instr *instr)
{
    const struct nv_modifiers *modifiers = &instr->modifiers;
    bool is_indexed = !nv_is_zero_register(instr->src[NV_SRC_ADDRESS]);

    if (modifiers->mode >= NV_PATCH_INPUTS) {
        if (modifiers->flags & NV_PHYS || !nv_is_zero_register(instr->src[NV_SRC_VERTEX]))
            return "a patch has neither vertices nor physical addresses";
    } else if (modifiers->flags & NV_PHYS) {
        if (!is_indexed || instr->offset || modifiers->type != NV_TYPE_U32)
            return "a physical address is a register alone, and of one word";
    } else if (is_indexed) {
        return "the attributes of a vertex are indexed through AL2P";
    }

    return NULL;
}

const char *nv_broken_rule(const struct nv_instr *instr, unsigned sm)
{
    const struct nv_modifiers *modifiers = &instr->modifiers;
    uint32_t flags = modifiers->flags;

    if ((flags & NV_FTZ && flags & NV_FMZ) || (flags & NV_DESCRIPTOR && !(flags & NV_WIDE)))
        return nv_wrong_flags;
    if (flags & NV_WIDE && instr->src[NV_SRC_BASE].file && nv_is_zero_register(instr->src[0]))
        return "beside a base, RZ is not a wide address";

    if (nv_op_has(instr->op, NV_OP_TEXTURE))
        return broken_texture_rule(instr);
    if (nv_op_has(instr->op, NV_OP_SURFACE) && (nv_is_zero_register(instr->src[NV_SRC_ADDRESS]) ||
                                                nv_is_zero_register(instr->src[NV_SRC_HANDLE])))
        return "RZ is neither the coordinates nor the handle of a surface";

    switch (instr->op) {
    case NV_ALD:
    case NV_AST:
        return broken_attribute_rule(instr);
    case NV_IADD3:
    case NV_LEA:
        return instr->src[0].neg && instr->src[1].neg ? "both of the first two sources are negated"
                                                      : NULL;
    case NV_F2F:
        return modifiers->type == modifiers->src_type ? "F2F must change the type" : NULL;
    case NV_I2F:
        if (instr->src[0].file == NV_FILE_IMMEDIATE && nv_type_sizes_B[modifiers->src_type] < 4)
            return "an immediate to convert has 32 bits";
        return NULL;
    case NV_MUFU:
        return nv_is_64h(instr) && modifiers->type == NV_TYPE_F16 ? "a 64H function has no F16"
                                                                  : NULL;
    case NV_ATOMG_CAS:
        return sm == 75 && nv_is_zero_register(instr->src[NV_SRC_DATA])
                   ? "sm_75 cannot compare with RZ"
                   : NULL;
    case NV_DEPBAR:
        return modifiers->function >= NV_SCOREBOARD_COUNT ? "there is no such scoreboard" : NULL;
    default:
        return NULL;
    }
}

/* When no layout fits, the complaint of the highest rank is the most telling. */
static unsigned error_rank(const char *error)
{
    if (error == nv_wrong_kind || error == nv_wrong_flags)
        return 1;

    return error == nv_wrong_choice ? 2 : 3;
}

static bool layout_applies(const struct nv_instr_layout *layout, enum nv_op op, bool uniform,
                           unsigned sm)
{
    return (uniform ? layout->uniform_opcode : layout->opcode) && sm >= nv_op_infos[op].first_sm &&
           nv_sm_within(sm, layout->first_sm, layout->last_sm);
}

const struct nv_instr_layout *nv_encode_bits(struct nv_instr *instr, unsigned sm,
                                             struct codec *codec)
{
    const struct nv_instr original = *instr;
    const char *error = "this chip does not have the opcode";
    unsigned best_rank = 0;

    if (instr->op == NV_OP_NONE || instr->op >= NV_OP_COUNT ||
        MAX(instr->modifiers.type, instr->modifiers.src_type) >= NV_TYPE_COUNT) {
        codec->error = "unknown opcode or type";
        return NULL;
    }

    for (const struct nv_instr_layout *layout = nv_layouts[instr->op]; layout->fields; layout++) {
        if (!layout_applies(layout, instr->op, instr->uniform, sm))
            continue;

        *codec = (struct codec){.encoding = true};
        nv_run_layout(codec, layout, sm, instr);
        if (!codec->error)
            return layout;

        unsigned rank = error_rank(codec->error);
        if (rank > best_rank) {
            best_rank = rank;
            error = codec->error;
        }

        *instr = original;
    }

    codec->error = error;
    return NULL;
}

bool nv_encode(const struct nv_instr *instr, unsigned sm, uint32_t words[NV_INSTR_DWORDS],
               const char **reason)
{
    struct nv_instr completed = *instr;
    struct codec codec;

    if (!nv_encode_bits(&completed, sm, &codec)) {
        *reason = codec.error;
        return false;
    }

    memcpy(words, codec.bits, NV_INSTR_SIZE_B);
    return true;
}

static bool has_opcode(uint32_t word, const struct nv_instr_layout *layout, bool uniform)
{
    unsigned opcode = uniform ? layout->uniform_opcode : layout->opcode;
    unsigned forms = uniform ? layout->uniform_forms : layout->forms;

    return (word & low_bits(nv_opcode_bits(forms))) == opcode;
}

static bool try_layout(const uint32_t words[NV_INSTR_DWORDS], unsigned sm,
                       const struct nv_instr_layout *layout, struct nv_instr *instr,
                       const char **reason)
{
    struct codec codec = {.encoding = false};
    memcpy(codec.bits, words, NV_INSTR_SIZE_B);

    nv_run_layout(&codec, layout, sm, instr);
    if ((codec.bits[0] & ~codec.known[0]) || (codec.bits[1] & ~codec.known[1]))
        refuse(&codec, "reserved or unsupported bits are set");

    *reason = codec.error;
    return !codec.error;
}

bool nv_decode(const uint32_t words[NV_INSTR_DWORDS], unsigned sm, struct nv_instr *instr,
               const char **reason)
{
    *reason = "unknown opcode";

    for (unsigned op = NV_OP_NONE + 1; op < NV_OP_COUNT; op++) {
        for (const struct nv_instr_layout *layout = nv_layouts[op]; layout->fields; layout++) {
            for (unsigned uniform = 0; uniform < 2; uniform++) {
                if (!has_opcode(words[0], layout, uniform) ||
                    !layout_applies(layout, op, uniform, sm))
                    continue;

                memset(instr, 0, sizeof(*instr));
                instr->op = op;
                instr->uniform = uniform;
                if (try_layout(words, sm, layout, instr, reason))
                    return true;
            }
        }
    }

    memset(instr, 0, sizeof(*instr));
    return false;
}
