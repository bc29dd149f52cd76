/* Images and samplers. As a value, each is the id of its variable and an index into that. */
#include "compiler/spirv/image_rules.h"
#include "compiler/spirv/pointers.h"
#include "hw/surface.h"

#define CHANNELS 4
#define OFFSET_BITS 8

/* The texel of a gather whose coordinates are the lowest. */
#define FIRST_GATHERED 3

/* An instruction that is being put together. */
struct spv_lookup {
    struct ir_instr instr;
    struct ir_image_operands operands;
    const struct spv_type *image;
    const ir_value *handle;
    const ir_value *gather_offsets; /* two for each of the four texels, or NULL */
};

static void set_descriptor(struct spv_reader *r, struct spv_lookup *lookup, enum ir_op op,
                           const ir_value *handle)
{
    struct ir_builder *b = r->b;
    const struct ir_instr *variable = ir_def(b, handle[SPV_HANDLE_VARIABLE]);
    if (variable->op != IR_CONST)
        spv_fail(r, "the image or sampler does not come from one variable");

    uint32_t id = variable->constant;
    const struct target *target = r->compile->target;
    struct ir_instr descriptor = {.op = op, .bits = 32};
    descriptor.components = op == IR_IMAGE     ? target->image_words
                            : op == IR_SAMPLER ? target->sampler_words
                                               : target->texel_buffer_words;
    descriptor.src[0] = ir_reach(b, handle[SPV_HANDLE_ELEMENT]);
    spv_find_binding(r, id, &descriptor.set, &descriptor.binding);

    lookup->instr.src[op == IR_SAMPLER ? IR_IMAGE_SAMPLER : IR_IMAGE_DESCRIPTOR] =
        ir_emit(b, descriptor);
    if (lookup->image->image.is_storage)
        lookup->instr.flags |= spv_access_flags(r, id);
}

static void bind_image(struct spv_reader *r, struct spv_lookup *lookup)
{
    bool is_buffer = lookup->instr.image.dimension == IR_DIMENSION_BUFFER;
    set_descriptor(r, lookup, is_buffer ? IR_TEXEL_BUFFER : IR_IMAGE, lookup->handle);
}

static struct spv_lookup describe(struct spv_reader *r, enum ir_op op, const struct spv_type *type,
                                  const ir_value *handle)
{
    static const uint8_t dimensions[] = {
        [SpvDim1D] = IR_DIMENSION_1D,         [SpvDim2D] = IR_DIMENSION_2D,
        [SpvDim3D] = IR_DIMENSION_3D,         [SpvDimCube] = IR_DIMENSION_CUBE,
        [SpvDimBuffer] = IR_DIMENSION_BUFFER, [SpvDimSubpassData] = IR_DIMENSION_2D,
    };
    const struct spv_image *image = &type->image;
    if (image->dim >= ARRAY_LENGTH(dimensions) || image->dim == SpvDimRect)
        spv_fail(r, "images of dimension %u are not supported", image->dim);
    if (image->texel->bits > 32)
        spv_fail(r, "texels of 64 bits are not supported");

    struct ir_instr instr = {.op = op, .space = IR_SPACE_GLOBAL};
    instr.image.dimension = dimensions[image->dim];
    instr.image.is_array = image->is_array;
    instr.image.is_multisampled = image->is_multisampled;
    instr.image.type = image->texel->number == SPV_FLOAT ? IR_TEXEL_FLOAT
                       : image->texel->is_signed         ? IR_TEXEL_SINT
                                                         : IR_TEXEL_UINT;
    if (!image->is_storage)
        instr.flags = IR_REORDERABLE;
    if (image->is_storage && image->dim == SpvDimCube) {
        instr.image.dimension = IR_DIMENSION_2D;
        instr.image.is_array = true;
    }
    return (struct spv_lookup){.instr = instr, .image = type, .handle = handle};
}

/* Starts from the image in the first operand. */
static struct spv_lookup begin(struct spv_reader *r, enum ir_op op, bool has_sampler)
{
    struct spv_value image = spv_value(r, spv_word(r, 0));
    if (image.type->kind != SPV_TYPE_SAMPLED_IMAGE &&
        (has_sampler || image.type->kind != SPV_TYPE_IMAGE))
        spv_fail(r, "%%%u is not %s", spv_word(r, 0), has_sampler ? "a sampled image" : "an image");

    struct spv_lookup lookup = describe(r, op, image.type, image.scalars);
    bind_image(r, &lookup);
    if (has_sampler)
        set_descriptor(r, &lookup, IR_SAMPLER, image.scalars + SPV_HANDLE_SCALARS);
    return lookup;
}

/* Operands. */

/* An operand of at least `count` components, which are made 32 bits wide. */
static struct spv_vector words_operand(struct spv_reader *r, uint32_t operand, unsigned numbers,
                                       uint32_t count)
{
    struct spv_vector x = spv_operand(r, operand, numbers);
    if (x.count < count)
        spv_fail(r, "%%%u has fewer than %u components", spv_word(r, operand), count);

    for (uint32_t i = 0; i < x.count; i++)
        x.at[i] = ir_convert(r->b, numbers == SPV_FLOAT ? IR_F2F : IR_SEXT, 32, x.at[i]);
    return x;
}

static unsigned coordinate_count(const struct spv_lookup *lookup)
{
    return ir_coordinate_count(lookup->instr.image.dimension);
}

static unsigned coordinate_numbers(const struct spv_lookup *lookup)
{
    return lookup->instr.src[IR_IMAGE_SAMPLER] ? SPV_FLOAT : SPV_INT;
}

static void read_coordinates(struct spv_reader *r, struct spv_lookup *lookup, bool has_layer)
{
    unsigned count = coordinate_count(lookup);
    struct spv_vector x = words_operand(r, 1, coordinate_numbers(lookup), count + has_layer);
    memcpy(&lookup->operands.at[IR_OPERAND_X], x.at, count * sizeof(ir_value));
    if (has_layer)
        lookup->operands.at[IR_OPERAND_LAYER] = x.at[count];
}

static void project(struct spv_reader *r, struct spv_lookup *lookup)
{
    unsigned count = coordinate_count(lookup);
    ir_value scale = ir_op1(r->b, IR_FRCP, words_operand(r, 1, SPV_FLOAT, count + 1).at[count]);

    ir_value *operands = lookup->operands.at;
    for (unsigned i = IR_OPERAND_X; i <= IR_OPERAND_COMPARE; i++) {
        if (operands[i])
            operands[i] = ir_op2(r->b, IR_FMUL, operands[i], scale);
    }
}

static void set_offsets(struct spv_reader *r, struct spv_lookup *lookup, const ir_value *offsets)
{
    struct ir_builder *b = r->b;
    ir_value *operands = lookup->operands.at;
    ir_value packed = ir_u32(b, 0);

    for (unsigned i = 0; i < coordinate_count(lookup); i++) {
        ir_value offset = ir_convert(b, IR_SEXT, 32, ir_reach(b, offsets[i]));
        if (!lookup->instr.src[IR_IMAGE_SAMPLER]) {
            operands[IR_OPERAND_X + i] = ir_op2(b, IR_IADD, operands[IR_OPERAND_X + i], offset);
            continue;
        }

        ir_value field = ir_op_const(b, IR_IAND, offset, low_bits(OFFSET_BITS));
        packed = ir_op2(b, IR_IOR, packed, ir_op_const(b, IR_ISHL, field, i * OFFSET_BITS));
    }
    operands[IR_OPERAND_OFFSETS] = packed == ir_u32(b, 0) ? IR_NONE : packed;
}

static void read_gradient(struct spv_reader *r, struct spv_lookup *lookup, uint32_t operand,
                          enum ir_image_operand first)
{
    unsigned count = coordinate_count(lookup);
    struct spv_vector gradient = words_operand(r, operand, SPV_FLOAT, count);
    memcpy(&lookup->operands.at[first], gradient.at, count * sizeof(ir_value));
}

static void read_gather_offsets(struct spv_reader *r, struct spv_lookup *lookup, uint32_t operand)
{
    struct spv_value offsets = spv_value(r, spv_word(r, operand));
    if (lookup->instr.op != IR_GATHER || coordinate_count(lookup) != 2 ||
        offsets.type->kind != SPV_TYPE_ARRAY || offsets.type->element->number != SPV_INT ||
        offsets.type->scalars != 2 * CHANNELS)
        spv_fail(r, "the offsets are not four pairs for a gather");
    lookup->gather_offsets = offsets.scalars;
}

/* Reads what one bit of the image operands stands for. Returns the operand after it. */
static uint32_t read_option(struct spv_reader *r, struct spv_lookup *lookup, unsigned option,
                            uint32_t operand)
{
    ir_value *operands = lookup->operands.at;
    switch (option) {
    case SpvImageOperandsBiasShift:
    case SpvImageOperandsLodShift:
        operands[IR_OPERAND_LOD] = words_operand(r, operand, coordinate_numbers(lookup), 1).at[0];
        return operand + 1;
    case SpvImageOperandsGradShift:
        read_gradient(r, lookup, operand, IR_OPERAND_DDX);
        read_gradient(r, lookup, operand + 1, IR_OPERAND_DDY);
        return operand + 2;
    case SpvImageOperandsConstOffsetShift:
    case SpvImageOperandsOffsetShift:
        set_offsets(r, lookup, words_operand(r, operand, SPV_INT, coordinate_count(lookup)).at);
        return operand + 1;
    case SpvImageOperandsConstOffsetsShift:
        read_gather_offsets(r, lookup, operand);
        return operand + 1;
    case SpvImageOperandsSampleShift:
        operands[IR_OPERAND_SAMPLE] = spv_word_operand(r, operand);
        return operand + 1;
    case SpvImageOperandsMinLodShift:
        operands[IR_OPERAND_MIN_LOD] = words_operand(r, operand, SPV_FLOAT, 1).at[0];
        return operand + 1;
    case SpvImageOperandsMakeTexelAvailableShift:
    case SpvImageOperandsMakeTexelVisibleShift:
        lookup->instr.flags |= IR_COHERENT;
        return operand + 1;
    case SpvImageOperandsNonPrivateTexelShift:
        lookup->instr.flags |= IR_COHERENT;
        return operand;
    case SpvImageOperandsVolatileTexelShift:
        lookup->instr.flags |= IR_COHERENT | IR_VOLATILE;
        return operand;
    case SpvImageOperandsSignExtendShift:
        lookup->instr.image.type = IR_TEXEL_SINT;
        return operand;
    case SpvImageOperandsZeroExtendShift:
        lookup->instr.image.type = IR_TEXEL_UINT;
        return operand;
    case SpvImageOperandsNontemporalShift:
        return operand;
    default:
        spv_fail(r, "image operand %#x is not supported", 1u << option);
    }
}

static void read_options(struct spv_reader *r, struct spv_lookup *lookup, uint32_t operand)
{
    uint64_t options = operand < r->instr.count ? spv_word(r, operand++) : 0;
    while (options)
        operand = read_option(r, lookup, take_lowest_bit(&options), operand);

    if (!lookup->image->image.is_storage)
        lookup->instr.flags = IR_REORDERABLE;
    if (lookup->instr.image.is_multisampled && !lookup->operands.at[IR_OPERAND_SAMPLE])
        lookup->operands.at[IR_OPERAND_SAMPLE] = ir_u32(r->b, 0);
}

/* Results. */

static ir_value emit(struct spv_reader *r, struct spv_lookup *lookup, unsigned components)
{
    spv_check_lookup(r, &lookup->image->image, &lookup->instr, &lookup->operands);

    lookup->instr.bits = components ? 32 : 0;
    lookup->instr.components = components;
    lookup->instr.image.channels = low_bits(components);
    return ir_emit_image(r->b, lookup->instr, &lookup->operands);
}

static void define_words(struct spv_reader *r, const ir_value *words, unsigned count)
{
    /* A sparse lookup's result starts with a code, which says nothing: all images are resident. */
    const struct spv_type *type = spv_result_type(r);
    uint32_t first = 0;
    if (type->kind == SPV_TYPE_STRUCT)
        type = spv_part(r, type, 1, &first);
    if (!(type->number & (SPV_INT | SPV_FLOAT)) || type->scalars > count || first > 1)
        spv_fail(r, "the result is not a vector of at most %u numbers", count);

    enum ir_op resize = type->number == SPV_FLOAT ? IR_F2F : IR_ZEXT;
    ir_value scalars[1 + CHANNELS] = {ir_u32(r->b, 0)};
    for (uint32_t i = 0; i < type->scalars; i++)
        scalars[first + i] = ir_convert(r->b, resize, type->bits, words[i]);
    spv_define_checked(r, scalars, first + type->scalars);
}

static void emit_and_define(struct spv_reader *r, struct spv_lookup *lookup, unsigned components)
{
    ir_value result = emit(r, lookup, components);
    ir_value words[CHANNELS];
    for (unsigned i = 0; i < components; i++)
        words[i] = ir_extract(r->b, result, i);
    define_words(r, words, components);
}

/* Instructions. */

/* The opcodes count in binary: explicit level of detail, comparison, projection. */
static void emit_sample(struct spv_reader *r, unsigned variant)
{
    bool is_explicit = variant & 1;
    bool compares = variant & 2;
    bool projects = variant & 4;

    struct spv_lookup lookup = begin(r, is_explicit ? IR_SAMPLE_LOD : IR_SAMPLE, true);
    ir_value *operands = lookup.operands.at;
    read_coordinates(r, &lookup, lookup.instr.image.is_array);
    if (compares)
        operands[IR_OPERAND_COMPARE] = words_operand(r, 2, SPV_FLOAT, 1).at[0];
    if (projects)
        project(r, &lookup);
    read_options(r, &lookup, 2 + compares);

    if (!is_explicit)
        spv_require_quads(r);
    else if (operands[IR_OPERAND_DDX])
        lookup.instr.op = IR_SAMPLE_GRADIENT;
    else if (!operands[IR_OPERAND_LOD])
        spv_fail(r, "there is neither a level of detail nor a gradient");

    /* A bias of zero is none. */
    if (!is_explicit && operands[IR_OPERAND_LOD] == ir_u32(r->b, 0))
        operands[IR_OPERAND_LOD] = IR_NONE;
    emit_and_define(r, &lookup, compares ? 1 : CHANNELS);
}

static void emit_gather(struct spv_reader *r)
{
    struct spv_lookup lookup = begin(r, IR_GATHER, true);
    read_coordinates(r, &lookup, lookup.instr.image.is_array);
    if (r->instr.opcode == SpvOpImageDrefGather || r->instr.opcode == SpvOpImageSparseDrefGather)
        lookup.operands.at[IR_OPERAND_COMPARE] = words_operand(r, 2, SPV_FLOAT, 1).at[0];
    else
        lookup.instr.image.component = spv_constant_operand(r, 2) % CHANNELS;
    read_options(r, &lookup, 3);

    if (!lookup.gather_offsets) {
        emit_and_define(r, &lookup, CHANNELS);
        return;
    }

    ir_value words[CHANNELS];
    for (unsigned i = 0; i < CHANNELS; i++) {
        set_offsets(r, &lookup, lookup.gather_offsets + 2 * i);
        words[i] = ir_extract(r->b, emit(r, &lookup, CHANNELS), FIRST_GATHERED);
    }
    define_words(r, words, CHANNELS);
}

/* An input attachment is read at the fragment's own pixel, in its own layer. */
static void move_to_fragment(struct spv_reader *r, struct spv_lookup *lookup)
{
    struct ir_builder *b = r->b;
    if (r->shader->stage != COMPILER_STAGE_FRAGMENT)
        spv_fail(r, "only a fragment shader has input attachments");

    ir_value *operands = lookup->operands.at;
    for (unsigned axis = 0; axis < 2; axis++) {
        ir_value pixel = ir_convert(b, IR_F2U, 32, ir_system(b, IR_SYSTEM_FRAG_X + axis));
        operands[IR_OPERAND_X + axis] = ir_op2(b, IR_IADD, pixel, operands[IR_OPERAND_X + axis]);
    }

    struct ir_instr layer = {.op = IR_LOAD_INPUT, .io.slot = IR_SLOT_LAYER};
    operands[IR_OPERAND_LAYER] =
        r->compile->graphics->is_multiview ? ir_system(b, IR_SYSTEM_VIEW_INDEX) : ir_emit(b, layer);
    lookup->instr.image.is_array = true;
}

static void emit_read(struct spv_reader *r)
{
    struct spv_lookup lookup = begin(r, IR_FETCH, false);
    read_coordinates(r, &lookup, lookup.instr.image.is_array);
    read_options(r, &lookup, 2);
    if (lookup.image->image.dim == SpvDimSubpassData)
        move_to_fragment(r, &lookup);

    ir_value *lod = &lookup.operands.at[IR_OPERAND_LOD];
    if (lookup.image->image.is_storage)
        lookup.instr.op = IR_IMAGE_LOAD;
    if (lookup.image->image.is_storage || lookup.instr.image.is_multisampled ||
        lookup.instr.image.dimension == IR_DIMENSION_BUFFER)
        *lod = IR_NONE;
    else if (!*lod)
        *lod = ir_u32(r->b, 0);
    emit_and_define(r, &lookup, CHANNELS);
}

static void require_storage(struct spv_reader *r, const struct spv_lookup *lookup)
{
    if (!lookup->image->image.is_storage)
        spv_fail(r, "the image is not a storage image");
}

static void store_texel(struct spv_reader *r, struct spv_lookup *lookup, struct spv_vector texel)
{
    static const uint8_t widenings[] = {
        [IR_TEXEL_FLOAT] = IR_F2F, [IR_TEXEL_UINT] = IR_ZEXT, [IR_TEXEL_SINT] = IR_SEXT};

    for (uint32_t i = 0; i < CHANNELS; i++) {
        enum ir_op widen = texel.bits < 16 ? IR_ZEXT : widenings[lookup->instr.image.type];
        texel.at[i] = i < texel.count ? ir_convert(r->b, widen, 32, texel.at[i]) : ir_u32(r->b, 0);
    }
    lookup->instr.src[IR_IMAGE_DATA] = ir_vector(r->b, texel.at, CHANNELS);
    emit(r, lookup, 0);
}

static void emit_write(struct spv_reader *r)
{
    struct spv_lookup lookup = begin(r, IR_IMAGE_STORE, false);
    require_storage(r, &lookup);
    read_coordinates(r, &lookup, lookup.instr.image.is_array);
    read_options(r, &lookup, 3);
    store_texel(r, &lookup, spv_operand(r, 2, SPV_INT | SPV_FLOAT));
}

static void emit_size_query(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    struct spv_lookup lookup = begin(r, IR_QUERY_SIZE, false);
    lookup.instr.flags = IR_REORDERABLE;
    if (lookup.instr.image.dimension != IR_DIMENSION_BUFFER) {
        bool has_lod = r->instr.opcode == SpvOpImageQuerySizeLod;
        lookup.operands.at[IR_OPERAND_LOD] = has_lod ? spv_word_operand(r, 1) : ir_u32(b, 0);
    }

    bool is_cube = lookup.image->image.dim == SpvDimCube;
    unsigned count = (is_cube ? 2 : coordinate_count(&lookup)) + lookup.instr.image.is_array;
    ir_value sizes = emit(r, &lookup, count);

    ir_value words[CHANNELS];
    for (unsigned i = 0; i < count; i++)
        words[i] = ir_extract(b, sizes, i);
    if (is_cube && lookup.image->image.is_storage)
        words[2] = ir_op_const(b, IR_UDIV, words[2], CUBE_FACES);
    define_words(r, words, count);
}

static void emit_query(struct spv_reader *r, enum ir_op op)
{
    struct spv_lookup lookup = begin(r, op, op == IR_QUERY_LOD);
    lookup.instr.flags = IR_REORDERABLE;
    if (op == IR_QUERY_LOD) {
        spv_require_quads(r);
        read_coordinates(r, &lookup, false);
    }
    emit_and_define(r, &lookup, op == IR_QUERY_LOD ? 2 : 1);
}

static void emit_sampled_image(struct spv_reader *r)
{
    struct spv_value image = spv_value(r, spv_word(r, 0));
    struct spv_value sampler = spv_value(r, spv_word(r, 1));
    if (image.type->kind != SPV_TYPE_IMAGE || sampler.type->kind != SPV_TYPE_SAMPLER)
        spv_fail(r, "the operands are not an image and a sampler");

    ir_value both[2 * SPV_HANDLE_SCALARS];
    memcpy(both, image.scalars, sizeof(both) / 2);
    memcpy(both + SPV_HANDLE_SCALARS, sampler.scalars, sizeof(both) / 2);
    spv_define_checked(r, both, ARRAY_LENGTH(both));
}

static void emit_image(struct spv_reader *r)
{
    struct spv_value both = spv_value(r, spv_word(r, 0));
    if (both.type->kind != SPV_TYPE_SAMPLED_IMAGE)
        spv_fail(r, "%%%u is not a sampled image", spv_word(r, 0));
    spv_define_checked(r, both.scalars, SPV_HANDLE_SCALARS);
}

/* Atomics. */

static void emit_texel_pointer(struct spv_reader *r)
{
    struct spv_pointer image = spv_pointer(r, spv_word(r, 0));
    if (image.pointee->kind != SPV_TYPE_IMAGE)
        spv_fail(r, "%%%u does not point to an image", spv_word(r, 0));

    struct spv_lookup *lookup = ARENA_RAW(r->arena, struct spv_lookup, 1);
    *lookup = describe(r, IR_IMAGE_ATOMIC, image.pointee, spv_load(r, &image));
    require_storage(r, lookup);
    read_coordinates(r, lookup, lookup->instr.image.is_array);
    if (lookup->instr.image.is_multisampled)
        lookup->operands.at[IR_OPERAND_SAMPLE] = spv_word_operand(r, 2);

    struct spv_pointer pointer = {
        .pointee = image.pointee->image.texel,
        .place = SPV_IN_TEXEL,
        .texel = lookup,
    };
    spv_define_pointer(r, r->instr.result, spv_result_type(r), &pointer);
}

ir_value spv_access_texel(struct spv_reader *r, const struct spv_pointer *pointer,
                          const struct ir_instr *access)
{
    struct spv_lookup lookup = *pointer->texel;
    for (unsigned i = 0; i < IR_OPERAND_COUNT; i++) {
        if (lookup.operands.at[i])
            lookup.operands.at[i] = ir_reach(r->b, lookup.operands.at[i]);
    }
    bind_image(r, &lookup);
    lookup.instr.flags = (lookup.instr.flags & IR_RESTRICT) | access->flags;

    if (access->op == IR_LOAD) {
        lookup.instr.op = IR_IMAGE_LOAD;
        return ir_extract(r->b, emit(r, &lookup, CHANNELS), 0);
    }
    if (access->op == IR_STORE) {
        lookup.instr.op = IR_IMAGE_STORE;
        store_texel(r, &lookup, (struct spv_vector){{access->src[IR_DATA]}, 1, 32});
        return IR_NONE;
    }

    lookup.instr.image.atomic = access->atomic;
    lookup.instr.src[IR_IMAGE_DATA] = access->src[IR_DATA];
    lookup.operands.at[IR_OPERAND_COMPARE] = access->src[IR_COMPARE];
    return emit(r, &lookup, 1);
}

bool spv_emit_image(struct spv_reader *r)
{
    switch (r->instr.opcode) {
    case SpvOpSampledImage:
        emit_sampled_image(r);
        return true;
    case SpvOpImage:
        emit_image(r);
        return true;
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
    case SpvOpImageSparseGather:
    case SpvOpImageSparseDrefGather:
        emit_gather(r);
        return true;
    case SpvOpImageFetch:
    case SpvOpImageRead:
    case SpvOpImageSparseFetch:
    case SpvOpImageSparseRead:
        emit_read(r);
        return true;
    case SpvOpImageWrite:
        emit_write(r);
        return true;
    case SpvOpImageTexelPointer:
        emit_texel_pointer(r);
        return true;
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
        emit_size_query(r);
        return true;
    case SpvOpImageQueryLod:
        emit_query(r, IR_QUERY_LOD);
        return true;
    case SpvOpImageQueryLevels:
        emit_query(r, IR_QUERY_LEVELS);
        return true;
    case SpvOpImageQuerySamples:
        emit_query(r, IR_QUERY_SAMPLES);
        return true;
    case SpvOpImageSparseTexelsResident:
        spv_define_scalar(r, ir_const(r->b, 1, true));
        return true;
    default:
        break;
    }

    bool is_sparse = r->instr.opcode >= SpvOpImageSparseSampleImplicitLod;
    unsigned variant = r->instr.opcode - (is_sparse ? SpvOpImageSparseSampleImplicitLod
                                                    : SpvOpImageSampleImplicitLod);
    if (variant > SpvOpImageSampleProjDrefExplicitLod - SpvOpImageSampleImplicitLod)
        return false;
    emit_sample(r, variant);
    return true;
}
