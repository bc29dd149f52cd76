#include "hw/nv/isa/texture.h"

unsigned nv_dimension_coordinates(enum nv_dimension dimension)
{
    switch (dimension) {
    case NV_DIMENSION_2D:
    case NV_DIMENSION_2D_ARRAY:
        return 2;
    case NV_DIMENSION_3D:
    case NV_DIMENSION_CUBE:
    case NV_DIMENSION_CUBE_ARRAY:
        return 3;
    default:
        return 1;
    }
}

static void add(struct nv_arguments *arguments, unsigned source, enum nv_argument argument,
                bool is_present)
{
    if (is_present)
        arguments->at[source][arguments->counts[source]++] = argument;
}

static void add_coordinates(struct nv_arguments *arguments, enum nv_dimension dimension)
{
    for (unsigned i = 0; i < nv_dimension_coordinates(dimension); i++)
        add(arguments, 0, NV_ARGUMENT_X + i, true);
}

static void add_with_gradients(struct nv_arguments *arguments, const struct nv_modifiers *modifiers)
{
    add_coordinates(arguments, modifiers->dimension);
    add(arguments, 0, NV_ARGUMENT_LAYER,
        nv_dimension_is_array(modifiers->dimension) || modifiers->mode != NV_OFFSETS_NONE);

    for (unsigned i = 0; i < 2 * nv_dimension_coordinates(modifiers->dimension); i++)
        add(arguments, 1, NV_ARGUMENT_DXDX + i, true);
}

static void add_lookup(struct nv_arguments *arguments, enum nv_op op,
                       const struct nv_modifiers *modifiers)
{
    enum nv_lod lod = op == NV_TEX || op == NV_TLD ? modifiers->function : NV_LOD_AUTO;
    bool clamps = lod == NV_LOD_CLAMP || lod == NV_LOD_BIAS_CLAMP;

    add(arguments, 0, NV_ARGUMENT_LAYER, nv_dimension_is_array(modifiers->dimension) || clamps);
    add_coordinates(arguments, modifiers->dimension);

    add(arguments, 1, NV_ARGUMENT_LOD,
        lod == NV_LOD_BIAS || lod == NV_LOD_EXPLICIT || lod == NV_LOD_BIAS_CLAMP);
    add(arguments, 1, NV_ARGUMENT_OFFSETS, modifiers->mode != NV_OFFSETS_NONE);
    add(arguments, 1, NV_ARGUMENT_OFFSETS_23, modifiers->mode == NV_OFFSETS_EACH);
    add(arguments, 1, NV_ARGUMENT_REFERENCE, modifiers->flags & NV_DC);
    add(arguments, 1, NV_ARGUMENT_SAMPLE, modifiers->flags & NV_MS);
}

static struct nv_arguments share_evenly(struct nv_arguments arguments)
{
    struct nv_arguments shared = {0};
    unsigned half = divide_round_up(arguments.counts[0] + arguments.counts[1], 2);

    for (unsigned source = 0; source < 2; source++) {
        for (unsigned i = 0; i < arguments.counts[source]; i++)
            add(&shared, shared.counts[0] == half, arguments.at[source][i], true);
    }

    return shared;
}

struct nv_arguments nv_texture_arguments(enum nv_op op, const struct nv_modifiers *modifiers,
                                         bool is_bindless)
{
    struct nv_arguments arguments = {0};

    add(&arguments, op != NV_TXD && op != NV_TXQ, NV_ARGUMENT_HANDLE, is_bindless);
    if (op == NV_TXD) {
        add_with_gradients(&arguments, modifiers);
    } else if (op == NV_TXQ) {
        add(&arguments, 0, NV_ARGUMENT_LOD, modifiers->function == NV_QUERY_DIMENSION);
        add(&arguments, 0, NV_ARGUMENT_SAMPLE, modifiers->function == NV_QUERY_SAMPLE_POSITION);
    } else {
        add_lookup(&arguments, op, modifiers);
    }

    return modifiers->flags & NV_SCR ? share_evenly(arguments) : arguments;
}
