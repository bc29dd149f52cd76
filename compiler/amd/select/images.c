/* Images and texel buffers. */
#include "compiler/amd/select/selection.h"
#include "compiler/ir/image.h"
#include "hw/amd/image_descriptors.h"

#include <math.h>

#define OFFSET_MASK 0x3f3f3f

/* The sampler takes a cube's face as a coordinate from 1 to 2. */
#define FACE_CENTRE 1.5F

struct address {
    struct mach_operand at[AMD_MAX_IMAGE_ADDRESSES];
    unsigned count;
    unsigned shared; /* how many of them other instructions read too */
};

static void add_result(struct address *address, struct mach_operand result)
{
    address->at[address->count++] = result;
}

static void add_value(struct amd_selection *s, struct address *address, ir_value value)
{
    if (!value)
        return;

    struct mach_operand word = amd_value(s, value);
    enum ir_op op = amd_def(s, value)->op;
    bool is_placed_freely = ir_uses(&s->walk.ir, value) == 1 && op != IR_EXTRACT && op != IR_PHI;

    address->shared += amd_is_vgpr(s, word) && !is_placed_freely;
    add_result(address, word);
}

static struct mach_operand round_layer(struct amd_selection *s, ir_value layer)
{
    if (ir_is_constant(&s->walk.ir, layer))
        return mach_constant(float_to_bits(rintf(float_from_bits(amd_def(s, layer)->constant))));
    return amd_valu_of(s, AMD_V_RNDNE_F32, AMD_VALUES(layer), 0);
}

static void add_cube_coordinates(struct amd_selection *s, struct address *address,
                                 const struct ir_image_operands *operands)
{
    const ir_value *direction = &operands->at[IR_OPERAND_X];
    struct mach_operand centre = mach_constant(float_to_bits(FACE_CENTRE));
    struct mach_operand length = amd_valu_of(s, AMD_V_CUBEMA_F32, direction, 3, 0);
    struct mach_operand scale = amd_valu(s, AMD_V_RCP_F32, AMD_LIST(length));
    amd_fields(amd_last(s))->abs = 1;

    for (unsigned i = 0; i < 2; i++) {
        struct mach_operand along =
            amd_valu_of(s, i ? AMD_V_CUBETC_F32 : AMD_V_CUBESC_F32, direction, 3, 0);
        add_result(address, amd_valu(s, AMD_V_FMA_F32, AMD_LIST(along, scale, centre)));
    }

    struct mach_operand face = amd_valu_of(s, AMD_V_CUBEID_F32, direction, 3, 0);
    if (operands->at[IR_OPERAND_LAYER]) {
        struct mach_operand layer = round_layer(s, operands->at[IR_OPERAND_LAYER]);
        struct mach_operand step = mach_constant(float_to_bits(SQ_CUBE_LAYER_STRIDE));
        face = amd_valu(s, AMD_V_FMA_F32, AMD_LIST(layer, step, face));
    }
    add_result(address, face);
}

static void add_coordinates(struct amd_selection *s, struct address *address,
                            const struct ir_instr *instr, const struct ir_image_operands *operands)
{
    bool has_sampler = instr->src[IR_IMAGE_SAMPLER];
    ir_value layer = operands->at[IR_OPERAND_LAYER];

    if (instr->image.dimension == IR_DIMENSION_CUBE && has_sampler) {
        add_cube_coordinates(s, address, operands);
        return;
    }

    for (unsigned i = 0; i < 3; i++)
        add_value(s, address, operands->at[IR_OPERAND_X + i]);
    if (layer && has_sampler)
        add_result(address, round_layer(s, layer));
    else
        add_value(s, address, layer);
    add_value(s, address, operands->at[IR_OPERAND_SAMPLE]);
}

static enum amd_image_dim dim_of(const struct ir_instr *instr,
                                 const struct ir_image_operands *operands)
{
    bool is_array = operands->at[IR_OPERAND_LAYER];

    switch (instr->image.dimension) {
    case IR_DIMENSION_1D:
        return is_array ? AMD_DIM_1D_ARRAY : AMD_DIM_1D;
    case IR_DIMENSION_3D:
        return AMD_DIM_3D;
    case IR_DIMENSION_CUBE:
        return AMD_DIM_CUBE;
    default:
        if (operands->at[IR_OPERAND_SAMPLE])
            return is_array ? AMD_DIM_2D_MSAA_ARRAY : AMD_DIM_2D_MSAA;
        return is_array ? AMD_DIM_2D_ARRAY : AMD_DIM_2D;
    }
}

/* ---- Opcodes ---- */

static bool is_zero(const struct amd_selection *s, ir_value value)
{
    return ir_is_constant_of(&s->walk.ir, value, 0);
}

static unsigned sampling_flags(const struct amd_selection *s, const struct ir_instr *instr,
                               const struct ir_image_operands *operands)
{
    ir_value lod = operands->at[IR_OPERAND_LOD];
    unsigned flags = (operands->at[IR_OPERAND_OFFSETS] ? AMD_IMAGE_OFFSET : 0) |
                     (operands->at[IR_OPERAND_COMPARE] ? AMD_IMAGE_COMPARE : 0) |
                     (operands->at[IR_OPERAND_MIN_LOD] ? AMD_IMAGE_CLAMP : 0);

    switch (instr->op) {
    case IR_SAMPLE:
        return flags | (lod && !is_zero(s, lod) ? AMD_IMAGE_BIAS : 0);
    case IR_SAMPLE_LOD:
        return flags | (is_zero(s, lod) ? AMD_IMAGE_LOD_ZERO : AMD_IMAGE_LOD);
    case IR_SAMPLE_GRADIENT:
        return flags | AMD_IMAGE_GRADIENTS;
    case IR_GATHER:
        return flags | AMD_IMAGE_GATHER | AMD_IMAGE_LOD_ZERO;
    default:
        return AMD_IMAGE_QUERY_LOD;
    }
}

static enum amd_op find_sampling_op(const struct amd_selection *s, unsigned flags)
{
    for (unsigned op = AMD_IMAGE_SAMPLE; op <= AMD_IMAGE_GET_LOD; op++) {
        if (amd_op_infos[op].image == flags)
            return op;
    }
    amd_reject(s);
}

static enum amd_op atomic_op(const struct ir_instr *instr)
{
#define ATOMIC(name)                                      \
    {                                                     \
        AMD_IMAGE_ATOMIC_##name, AMD_BUFFER_ATOMIC_##name \
    }
    static const uint16_t ops[IR_ATOMIC_COUNT][2] = {
        [IR_ATOMIC_ADD] = ATOMIC(ADD),   [IR_ATOMIC_UMIN] = ATOMIC(UMIN),
        [IR_ATOMIC_UMAX] = ATOMIC(UMAX), [IR_ATOMIC_IMIN] = ATOMIC(SMIN),
        [IR_ATOMIC_IMAX] = ATOMIC(SMAX), [IR_ATOMIC_AND] = ATOMIC(AND),
        [IR_ATOMIC_OR] = ATOMIC(OR),     [IR_ATOMIC_XOR] = ATOMIC(XOR),
        [IR_ATOMIC_SWAP] = ATOMIC(SWAP), [IR_ATOMIC_COMPARE_SWAP] = ATOMIC(CMPSWAP),
    };
#undef ATOMIC
    return ops[instr->image.atomic][instr->image.dimension == IR_DIMENSION_BUFFER];
}

/* ---- What all of them share ---- */

struct access {
    enum amd_op op;
    struct address address;
    struct mach_operand data;    /* or undefined */
    struct mach_operand sampler; /* or undefined */
    unsigned channels;           /* of the IR's result, which the instruction gives without gaps */
    uint8_t dmask;
    uint8_t dim;
};

/* A list of addresses costs a word, and so does each copy that makes them consecutive. */
static void place_addresses(struct amd_selection *s, struct address *address)
{
    if (address->count > 1 && !address->shared) {
        address->at[0] = mach_emit_collect(&s->walk, AMD_VGPR, address->at, address->count);
        address->count = 1;
    }
    for (unsigned i = 0; i < address->count; i++)
        address->at[i] = amd_to_vgpr(s, address->at[i]);
}

static void define_channels(struct amd_selection *s, struct mach_operand result, unsigned channels)
{
    struct mach_operand parts[4];
    struct mach_operand words[4];
    unsigned next = 0;

    if (channels == low_bits(amd_def(s, s->walk.at)->components) &&
        count_bits(channels) == result.words) {
        amd_define(s, s->walk.at, result);
        return;
    }

    mach_emit_split(&s->walk, result, parts);
    for (unsigned i = 0; i < 4; i++)
        words[i] = channels >> i & 1 ? parts[next++] : mach_undefined(1);
    amd_define_words(s, s->walk.at, words);
}

static void set_fields(struct mach_instr *emitted, const struct ir_instr *instr,
                       const struct access *access)
{
    struct amd_fields *fields = amd_fields(emitted);
    bool is_coherent = instr->flags & (IR_COHERENT | IR_VOLATILE);
    bool glc = instr->op == IR_IMAGE_ATOMIC ? emitted->def_count : is_coherent;
    bool dlc = glc && amd_op_has(access->op, AMD_OP_LOAD);

    if (instr->image.dimension == IR_DIMENSION_BUFFER)
        fields->memory = (struct amd_memory){.idxen = true, .glc = glc, .dlc = dlc};
    else
        fields->image = (struct amd_image_fields){access->dmask, access->dim, glc, dlc};

    if (is_coherent)
        emitted->writes |= emitted->reads & MACH_ALL_MEMORY;
    else if (instr->flags & IR_REORDERABLE && !emitted->writes)
        emitted->flags |= MACH_IS_REORDERABLE;
}

static void emit_access(struct amd_selection *s, const struct ir_instr *instr,
                        struct access *access)
{
    struct mach_operand sources[AMD_MAX_SOURCES + AMD_MAX_IMAGE_ADDRESSES];
    struct address *address = &access->address;
    bool is_buffer = instr->image.dimension == IR_DIMENSION_BUFFER;

    address->shared += ir_uses(&s->walk.ir, instr->src[IR_IMAGE_OPERANDS]) > 1;
    place_addresses(s, address);
    sources[AMD_SRC_ADDRESS] = address->at[0];
    sources[AMD_SRC_DATA] = access->data;
    sources[AMD_SRC_BASE] = amd_sgprs(s, instr->src[IR_IMAGE_DESCRIPTOR]);
    sources[AMD_SRC_SAMPLER] = is_buffer ? mach_constant(0) : access->sampler;
    memcpy(&sources[AMD_MAX_SOURCES], &address->at[1], (address->count - 1) * sizeof(*sources));

    /* An atomic returns in the registers of its data. */
    unsigned words = count_bits(access->channels);
    if (words && instr->op == IR_IMAGE_ATOMIC) {
        words = access->data.words;
        sources[AMD_SRC_DATA].flags |= MACH_TIED;
    }

    struct mach_operand result =
        words ? mach_new_temp(s->walk.mach, AMD_VGPR, words) : mach_undefined(1);
    set_fields(
        amd_emit(s, access->op, &result, words != 0, sources, AMD_MAX_SOURCES + address->count - 1),
        instr, access);
    if (words)
        define_channels(s, result, access->channels);
}

static unsigned used_channels(const struct ir_instr *instr)
{
    unsigned all = low_bits(instr->components);
    return instr->image.channels & all ? instr->image.channels & all : all;
}

/* ---- With a sampler ---- */

/* A sampler for nearest filtering truncates coordinates, which would shift a gather's footprint. */
static struct mach_operand gather_sampler(struct amd_selection *s, ir_value sampler)
{
    struct mach_operand words[4];

    for (unsigned i = 0; i < ARRAY_LENGTH(words); i++)
        words[i] = amd_to_scalar(s, amd_word(s, sampler, i));
    words[0] = amd_salu(s, AMD_S_ANDN2_B32,
                        AMD_LIST(words[0], mach_constant(FLAG(SQ_IMG_SAMP_WORD0__TRUNC_COORD))));
    return mach_emit_collect(&s->walk, AMD_SGPR, words, ARRAY_LENGTH(words));
}

static void add_offsets(struct amd_selection *s, struct address *address, ir_value offsets)
{
    struct mach_operand word = amd_value(s, offsets);

    if (word.kind == MACH_CONSTANT)
        word.value &= OFFSET_MASK;
    else
        word = amd_valu(s, AMD_V_AND_B32, AMD_LIST(mach_constant(OFFSET_MASK), word));
    add_result(address, word);
}

static void plan_sampling(struct amd_selection *s, const struct ir_instr *instr,
                          const struct ir_image_operands *operands, struct access *access)
{
    unsigned flags = sampling_flags(s, instr, operands);
    struct address *address = &access->address;

    if (flags & AMD_IMAGE_OFFSET)
        add_offsets(s, address, operands->at[IR_OPERAND_OFFSETS]);
    if (flags & AMD_IMAGE_BIAS)
        add_value(s, address, operands->at[IR_OPERAND_LOD]);
    add_value(s, address, operands->at[IR_OPERAND_COMPARE]);
    for (unsigned i = IR_OPERAND_DDX; i < IR_OPERAND_COUNT; i++)
        add_value(s, address, operands->at[i]);
    add_coordinates(s, address, instr, operands);
    add_value(s, address,
              operands->at[flags & AMD_IMAGE_LOD ? IR_OPERAND_LOD : IR_OPERAND_MIN_LOD]);

    access->op = find_sampling_op(s, flags);
    if (instr->op == IR_GATHER) {
        access->sampler = gather_sampler(s, instr->src[IR_IMAGE_SAMPLER]);
        access->channels = low_bits(4);
        access->dmask = flags & AMD_IMAGE_COMPARE ? 1 : 1U << instr->image.component;
    } else {
        access->sampler = amd_sgprs(s, instr->src[IR_IMAGE_SAMPLER]);
        access->channels = access->dmask = used_channels(instr);
    }
    s->program->has_samplers = true;
}

/* ---- Without ---- */

static void plan_load(struct amd_selection *s, const struct ir_instr *instr, ir_value lod,
                      struct access *access)
{
    access->channels = access->dmask = used_channels(instr);
    access->op = AMD_IMAGE_LOAD;

    if (instr->image.dimension == IR_DIMENSION_BUFFER) {
        access->op = AMD_BUFFER_LOAD_FORMAT_X + highest_bit(access->channels);
        access->channels = low_bits(highest_bit(access->channels) + 1);
    } else if (lod && !is_zero(s, lod)) {
        access->op = AMD_IMAGE_LOAD_MIP;
        add_value(s, &access->address, lod);
    }
}

static void plan_atomic(struct amd_selection *s, const struct ir_instr *instr, ir_value compared,
                        struct access *access)
{
    struct mach_operand data = amd_value(s, instr->src[IR_IMAGE_DATA]);

    access->op = atomic_op(instr);
    access->channels = ir_uses(&s->walk.ir, s->walk.at) != 0;
    access->data =
        compared ? mach_emit_collect(&s->walk, AMD_VGPR, AMD_LIST(data, amd_value(s, compared)))
                 : amd_to_vgpr(s, data);
    access->dmask = low_bits(access->data.words);
}

void amd_select_image(struct amd_selection *s, const struct ir_instr *instr)
{
    struct ir_image_operands operands = ir_image_operands(s->walk.shader->instrs.at, instr);
    struct access access = {
        .data = mach_undefined(1),
        .sampler = mach_undefined(1),
        .dim = dim_of(instr, &operands),
    };

    if (instr->src[IR_IMAGE_SAMPLER])
        plan_sampling(s, instr, &operands, &access);
    else
        add_coordinates(s, &access.address, instr, &operands);

    if (instr->op == IR_FETCH || instr->op == IR_IMAGE_LOAD) {
        plan_load(s, instr, operands.at[IR_OPERAND_LOD], &access);
    } else if (instr->op == IR_IMAGE_ATOMIC) {
        plan_atomic(s, instr, operands.at[IR_OPERAND_COMPARE], &access);
    } else if (instr->op == IR_IMAGE_STORE) {
        bool is_buffer = instr->image.dimension == IR_DIMENSION_BUFFER;
        access.op = is_buffer ? AMD_BUFFER_STORE_FORMAT_XYZW : AMD_IMAGE_STORE;
        access.data = amd_vgprs(s, instr->src[IR_IMAGE_DATA]);
        access.dmask = low_bits(4);
    } else if (!access.op) {
        amd_reject(s);
    }

    emit_access(s, instr, &access);
}
