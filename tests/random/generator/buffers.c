/* Pointers into buffers and push constants. A binding has a variable for each way in which it is
 * viewed, and all that can be written are Aliased. */
#include "tests/random/generator/generator.h"

uint32_t stride_B(struct type type)
{
    if (type.aggregate)
        return type.aggregate->size_B;
    return type.bits / 8 * (type.count == 3 ? 4 : type.count);
}

SpvStorageClass binding_storage(enum binding binding)
{
    return binding_infos[binding].is_uniform ? SpvStorageClassUniform
                                             : SpvStorageClassStorageBuffer;
}

void require_narrow_access(struct generator *g, struct type type)
{
    if (type.bits == 8)
        module_require(&g->module, SpvCapabilityUniformAndStorageBuffer8BitAccess);
    else if (type.bits == 16)
        module_require(&g->module, SpvCapabilityUniformAndStorageBuffer16BitAccess);
}

/* A length of 0 makes a runtime array. */
static uint32_t laid_out_array(struct generator *g, struct type type, uint32_t length)
{
    struct module *module = &g->module;
    uint32_t element = type_id(g, type);
    uint32_t array =
        length ? module_define(module, &module->globals, SpvOpTypeArray, 0,
                               WORDS(element, word_id(g, length)))
               : module_define(module, &module->globals, SpvOpTypeRuntimeArray, 0, WORDS(element));
    DECORATE(module, array, SpvDecorationArrayStride, stride_B(type));
    return array;
}

static uint32_t block_type(struct generator *g, const uint32_t *members, const uint32_t *offsets_B,
                           uint32_t count)
{
    struct module *module = &g->module;
    uint32_t block = module_define(module, &module->globals, SpvOpTypeStruct, 0, members, count);
    DECORATE(module, block, SpvDecorationBlock);
    for (uint32_t i = 0; i < count; i++)
        DECORATE_MEMBER(module, block, i, SpvDecorationOffset, offsets_B[i]);
    return block;
}

static uint32_t declare_view(struct generator *g, const struct view *view, uint32_t *block)
{
    struct module *module = &g->module;
    const struct binding_info *info = &binding_infos[view->binding];
    require_narrow_access(g, view->type);

    uint32_t length = info->is_uniform ? (info->max_B - view->skew_B) / stride_B(view->type) : 0;
    uint32_t array = laid_out_array(g, view->type, length);
    *block = block_type(g, &array, &view->skew_B, 1);

    uint32_t type = info->elements > 1 ? array_type_id(g, *block, info->elements) : *block;
    uint32_t variable = module_variable(module, binding_storage(view->binding), type, 0);
    DECORATE(module, variable, SpvDecorationDescriptorSet, 0);
    DECORATE(module, variable, SpvDecorationBinding, view->binding);

    bool is_cells = view->binding == BINDING_CELLS || view->binding == BINDING_ALIAS;
    if (view->binding == BINDING_INPUT && g->launch.inputs % 4)
        DECORATE(module, variable, SpvDecorationNonWritable);
    else if (view->binding == BINDING_RESULTS)
        DECORATE(module, variable, SpvDecorationRestrict);
    else if (!info->is_uniform)
        DECORATE(module, variable, SpvDecorationAliased);
    if (is_cells && has(g, FEATURE_COHERENT))
        DECORATE(module, variable, SpvDecorationCoherent);
    return variable;
}

/* Returns the variable, and gives its block's type. */
static uint32_t view_variable(struct generator *g, const struct view *view, uint32_t *block)
{
    uint32_t key =
        view->binding << 24 | view->type.bits << 16 | view->type.count << 8 | view->skew_B;
    uint32_t *variable = declared_id(g, SpvOpVariable, key);
    uint32_t *declared_block = declared_id(g, SpvOpTypeStruct, key);
    if (!*variable)
        *variable = declare_view(g, view, declared_block);

    *block = *declared_block;
    return *variable;
}

struct view pick_view(struct generator *g, enum binding binding, struct type type)
{
    struct view view = {binding, type, .descriptor = constant(g, U32, 0)};
    if (one_in(g, 4))
        view.skew_B = (1 + pick(g, type.count)) * type.bits / 8;
    if (binding_infos[binding].elements == 1)
        return view;

    bool wanted_uniform = g->wants_uniform;
    g->wants_uniform |= !has(g, FEATURE_DIVERGENT_DESCRIPTORS);
    if (one_in(g, 3) && (g->flow.is_uniform || has(g, FEATURE_DIVERGENT_DESCRIPTORS)))
        view.descriptor = expression_below(g, binding_infos[binding].elements);
    g->wants_uniform = wanted_uniform;
    return view;
}

static uint32_t chain_into_view(struct generator *g, const struct view *view, uint32_t pointee,
                                const uint32_t *indices, size_t count)
{
    uint32_t block;
    uint32_t operands[4] = {view_variable(g, view, &block), view->descriptor.id};
    size_t first = binding_infos[view->binding].elements > 1 ? 2 : 1;
    for (size_t i = 0; i < count; i++)
        operands[first + i] = indices[i];

    uint32_t type =
        module_pointer_type(&g->module, binding_storage(view->binding), pointee ? pointee : block);
    uint32_t pointer = emit(g, SpvOpAccessChain, type, operands, first + count);
    if (view->descriptor.is_constant)
        return pointer;

    module_require(&g->module, SpvCapabilityStorageBufferArrayDynamicIndexing);
    if (has(g, FEATURE_DIVERGENT_DESCRIPTORS)) {
        module_require(&g->module, SpvCapabilityShaderNonUniform);
        module_require(&g->module, SpvCapabilityStorageBufferArrayNonUniformIndexing);
        DECORATE(&g->module, pointer, SpvDecorationNonUniform);
    }
    return pointer;
}

uint32_t view_pointer(struct generator *g, const struct view *view, struct value index)
{
    return chain_into_view(g, view, type_id(g, view->type), WORDS(word_id(g, 0), index.id));
}

struct value view_length(struct generator *g, const struct view *view)
{
    uint32_t block = chain_into_view(g, view, 0, NULL, 0);
    return (struct value){emit(g, SpvOpArrayLength, type_id(g, U32), WORDS(block, 0)), U32,
                          .is_uniform = view->descriptor.is_uniform};
}

static uint32_t declare_push_constants(struct generator *g)
{
    static const uint32_t offsets_B[] = {
        offsetof(struct push_constants, input_address),
        offsetof(struct push_constants, cells_address),
        offsetof(struct push_constants, known),
        offsetof(struct push_constants, random),
    };
    uint32_t members[ARRAY_LENGTH(offsets_B)];
    members[PUSHED_INPUT_ADDRESS] = members[PUSHED_CELLS_ADDRESS] = type_id(g, U64);
    members[PUSHED_KNOWN] = laid_out_array(g, U32, KNOWN_WORDS);
    members[PUSHED_RANDOM] = laid_out_array(g, U32, PUSHED_WORDS);

    uint32_t block = block_type(g, members, offsets_B, ARRAY_LENGTH(members));
    return module_variable(&g->module, SpvStorageClassPushConstant, block, 0);
}

/* An address ignores the index. */
struct value load_pushed(struct generator *g, enum pushed_member member, struct value index)
{
    uint32_t *variable = declared_id(g, SpvOpTypePointer, SpvStorageClassPushConstant);
    if (!*variable)
        *variable = declare_push_constants(g);

    bool is_array = member >= PUSHED_KNOWN;
    struct type type = is_array ? U32 : U64;
    uint32_t pointer =
        emit(g, SpvOpAccessChain,
             module_pointer_type(&g->module, SpvStorageClassPushConstant, type_id(g, type)),
             (const uint32_t[]){*variable, word_id(g, member), index.id}, 2 + is_array);

    struct value value = load(g, pointer, type);
    value.is_uniform = true;
    return value;
}

/* A word whose value the compiler cannot see. */
static struct value pick_known(struct generator *g, uint32_t *number)
{
    uint32_t which = pick(g, KNOWN_WORDS);
    *number = known_words[which];
    return load_pushed(g, PUSHED_KNOWN, constant(g, U32, which));
}

struct value disguise(struct generator *g, struct value word)
{
    uint32_t number;
    struct value known = pick_known(g, &number);
    if (one_in(g, 2))
        return binary(g, SpvOpISub, with_number(g, SpvOpIAdd, word, number), known);
    return with_number(g, SpvOpISub, binary(g, SpvOpIAdd, word, known), number);
}

/* base + offset, in ways that come out wrong if a sum is moved across a widening. */
static struct value add_to_address(struct generator *g, struct value base, struct value offset)
{
    static const uint32_t biases[] = {16, 0x1000, 0x800000, 0x7fff0000, 0xfff00000};
    uint32_t way = pick(g, 5);
    uint32_t bias = PICK_FROM(g, biases);

    switch (way) {
    case 1:
        offset = disguise(g, offset);
        break;
    case 2:
        base = with_number(g, SpvOpISub, base, bias);
        offset = with_number(g, SpvOpIAdd, offset, bias);
        break;
    case 3:
        bias = MIN(bias, INT32_MAX);
        offset = resize(g, with_number(g, SpvOpISub, offset, bias), 64, true);
        return with_number(g, SpvOpIAdd, binary(g, SpvOpIAdd, base, offset), bias);
    case 4:
        base = binary(g, SpvOpIAdd, base, resize(g, pick_known(g, &bias), 64, false));
        base = with_number(g, SpvOpISub, base, bias);
        break;
    default:
        break;
    }
    return binary(g, SpvOpIAdd, base, resize(g, offset, 64, false));
}

uint32_t physical_pointer(struct generator *g, const struct view *view, struct value index)
{
    require_narrow_access(g, view->type);
    uint32_t type = module_pointer_type(&g->module, SpvStorageClassPhysicalStorageBuffer,
                                        type_id(g, view->type));
    uint32_t *decorated = declared_id(g, SpvOpPtrAccessChain, type);
    if (!*decorated)
        DECORATE(&g->module, type, SpvDecorationArrayStride, stride_B(view->type));
    *decorated = type;

    bool is_input = view->binding == BINDING_INPUT;
    struct value base =
        load_pushed(g, is_input ? PUSHED_INPUT_ADDRESS : PUSHED_CELLS_ADDRESS, index);
    uint32_t start_B = view->skew_B;
    if (!is_input)
        start_B += program_region(&g->launch, view->binding, 0).offset_B -
                   program_region(&g->launch, BINDING_CELLS, 0).offset_B;
    if (start_B)
        base = with_number(g, SpvOpIAdd, base, start_B);

    if (!one_in(g, 3)) {
        struct value offset = with_number(g, SpvOpIMul, index, stride_B(view->type));
        return emit(g, SpvOpConvertUToPtr, type, WORDS(add_to_address(g, base, offset).id));
    }

    /* The index may be negative. */
    uint32_t back = pick(g, 3) * PROGRAM_MAX_INVOCATIONS;
    base = with_number(g, SpvOpIAdd, base, (uint64_t)back * stride_B(view->type));
    index = with_number(g, SpvOpISub, index, back);
    uint32_t start = emit(g, SpvOpConvertUToPtr, type, &base.id, 1);
    return emit(g, SpvOpPtrAccessChain, type, WORDS(start, index.id));
}
