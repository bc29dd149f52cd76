/* Types, constants and single instructions. */
#include "tests/random/generator/generator.h"
#include "util/random.h"

struct declared {
    struct declared *next;
    uint32_t kind;
    uint32_t which;
    uint32_t id;
};

struct type pick_integer_type(struct generator *g)
{
    static const struct {
        uint8_t bits;
        uint32_t needs;
    } widths[] = {
        {32, 0}, {32, 0}, {8, FEATURE_8_BITS}, {16, FEATURE_16_BITS}, {64, FEATURE_64_BITS},
    };
    uint32_t which = pick(g, ARRAY_LENGTH(widths));
    if (one_in(g, 2) && is_integer(g->tastes.type))
        return with_count(g->tastes.type, 1);
    return has(g, widths[which].needs) ? integers_like(U32, widths[which].bits) : U32;
}

struct type pick_float_type(struct generator *g)
{
    static const struct {
        uint8_t bits;
        uint32_t needs;
    } widths[] = {{32, FEATURE_FLOATS}, {16, FEATURE_HALVES}, {64, FEATURE_DOUBLES}};

    uint32_t first = pick(g, ARRAY_LENGTH(widths));
    for (uint32_t i = 0; i < ARRAY_LENGTH(widths); i++) {
        uint32_t which = (first + i) % ARRAY_LENGTH(widths);
        if (has(g, widths[which].needs))
            return floats_like(F32, widths[which].bits);
    }
    return U32;
}

unsigned pick_count(struct generator *g)
{
    static const uint8_t counts[] = {1, 1, 1, 1, 1, 2, 2, 3, 4};
    unsigned count = PICK_FROM(g, counts);
    return has(g, FEATURE_VECTORS) ? count : 1;
}

struct type pick_type(struct generator *g)
{
    uint32_t class = pick(g, 8);
    struct type type = class < 5 ? pick_integer_type(g) : pick_float_type(g);
    type = with_count(class == 7 ? BOOL : type, pick_count(g));
    return one_in(g, 2) && g->tastes.type.bits ? g->tastes.type : type;
}

static void add_float_mode(struct generator *g, SpvCapability capability, SpvExecutionMode mode,
                           unsigned bits)
{
    module_require(&g->module, capability);
    module_add(&g->module, &g->module.modes, SpvOpExecutionMode, WORDS(g->module.main, mode, bits));
}

static uint32_t float_type_id(struct generator *g, unsigned bits)
{
    uint32_t *id = declared_id(g, SpvOpTypeFloat, bits);
    if (*id)
        return *id;

    add_float_mode(g, SpvCapabilityRoundingModeRTE, SpvExecutionModeRoundingModeRTE, bits);
    if (has(g, FEATURE_ALL_FLOATS)) {
        add_float_mode(g, SpvCapabilityDenormPreserve, SpvExecutionModeDenormPreserve, bits);
        add_float_mode(g, SpvCapabilitySignedZeroInfNanPreserve,
                       SpvExecutionModeSignedZeroInfNanPreserve, bits);
    }
    return *id = module_share(&g->module, SpvOpTypeFloat, 0, WORDS(bits));
}

static uint32_t scalar_type_id(struct generator *g, struct type type)
{
    struct module *module = &g->module;
    if (type.bits == 1)
        return module_share(module, SpvOpTypeBool, 0, NULL, 0);

    if (type.bits == 8)
        module_require(module, SpvCapabilityInt8);
    else if (type.bits == 16)
        module_require(module, type.is_float ? SpvCapabilityFloat16 : SpvCapabilityInt16);
    else if (type.bits == 64)
        module_require(module, type.is_float ? SpvCapabilityFloat64 : SpvCapabilityInt64);

    if (type.is_float)
        return float_type_id(g, type.bits);
    return module_share(module, SpvOpTypeInt, 0, WORDS(type.bits, false));
}

uint32_t type_id(struct generator *g, struct type type)
{
    if (type.aggregate)
        return type.aggregate->id;

    uint32_t scalar = scalar_type_id(g, type);
    if (type.count == 1)
        return scalar;
    return module_share(&g->module, SpvOpTypeVector, 0, WORDS(scalar, type.count));
}

uint32_t array_type_id(struct generator *g, uint32_t element, uint32_t length)
{
    return module_share(&g->module, SpvOpTypeArray, 0, WORDS(element, word_id(g, length)));
}

struct value constant(struct generator *g, struct type type, uint64_t bits)
{
    struct module *module = &g->module;
    uint32_t scalar = scalar_type_id(g, type);
    bits &= low_bits(type.bits);

    uint32_t id;
    if (type.bits == 1)
        id = module_share(module, bits ? SpvOpConstantTrue : SpvOpConstantFalse, scalar, NULL, 0);
    else
        id = module_share(module, SpvOpConstant, scalar, (const uint32_t[]){bits, bits >> 32},
                          divide_round_up(type.bits, 32));

    if (type.count > 1)
        id = module_share(module, SpvOpConstantComposite, type_id(g, type),
                          (const uint32_t[]){id, id, id, id}, type.count);
    return (struct value){id, type, .is_uniform = true, .is_constant = !type.is_float,
                          .constant = bits};
}

uint32_t word_id(struct generator *g, uint32_t word)
{
    return constant(g, U32, word).id;
}

/* Mostly numbers at which a rule's condition or an encoding changes, or near an earlier one. */
uint64_t pick_number(struct generator *g, unsigned bits)
{
    static const uint64_t corners[] = {
        0,          1,        UINT64_MAX, 8,          16,         24,         31,
        32,         64,       65,         -16,        -17,        0xff,       0xff00,
        0xffff,     0xffffff, 0x0f0f0f0f, 0x00ff00ff, 0x01010101, 0xffff0000, 0xffffffff,
        0x3f800000, 0x3c00,   0x3e22f983, 0x80808080, 0x7fffffff, 0x80000000, 0x100000000,
    };
    uint32_t kind = pick(g, 12);
    uint32_t low = pick(g, UINT32_MAX);
    uint64_t power = UINT64_C(1) << low % bits;
    uint64_t recent = g->recent_constants[low % RECENT_CONSTANTS];
    uint64_t state = low;

    const uint64_t numbers[] = {
        low % 4,
        low % 12,
        corners[low % ARRAY_LENGTH(corners)],
        corners[low % ARRAY_LENGTH(corners)],
        power,
        power - 1,
        -power,
        (UINT64_C(1) << (bits - 1)) - low % 2,
        recent,
        recent + (low & RECENT_CONSTANTS ? 1 : -1),
        low & RECENT_CONSTANTS ? ~recent : -recent,
        random_next(&state),
    };

    memmove(g->recent_constants + 1, g->recent_constants,
            sizeof(g->recent_constants) - sizeof(uint64_t));
    return g->recent_constants[0] = numbers[kind] & low_bits(bits);
}

struct value pick_constant(struct generator *g, struct type type)
{
    if (type.aggregate)
        return pick_aggregate_constant(g, type);
    if (type.is_float)
        return pick_float_constant(g, type);
    if (type.count == 1 || !one_in(g, 2))
        return constant(g, type, pick_number(g, type.bits));

    uint32_t parts[MAX_COMPONENTS];
    for (unsigned i = 0; i < type.count; i++)
        parts[i] = constant(g, with_count(type, 1), pick_number(g, type.bits)).id;
    uint32_t id =
        module_share(&g->module, SpvOpConstantComposite, type_id(g, type), parts, type.count);
    return (struct value){id, type, .is_uniform = true};
}

uint32_t *declared_id(struct generator *g, uint32_t kind, uint32_t which)
{
    for (struct declared *declared = g->declared; declared; declared = declared->next) {
        if (declared->kind == kind && declared->which == which)
            return &declared->id;
    }

    struct declared *added = ARENA_RAW(&g->module.arena, struct declared, 1);
    *added = (struct declared){g->declared, kind, which, 0};
    g->declared = added;
    return &added->id;
}

uint32_t emit(struct generator *g, SpvOp op, uint32_t type, const uint32_t *operands, size_t count)
{
    g->size++;
    return module_define(&g->module, &g->body->code, op, type, operands, count);
}

void emit_void(struct generator *g, SpvOp op, const uint32_t *operands, size_t count)
{
    g->size++;
    module_add(&g->module, &g->body->code, op, operands, count);
}

void begin_block(struct generator *g, uint32_t label)
{
    emit_void(g, SpvOpLabel, &label, 1);
    g->body->label = label;
}

struct value apply(struct generator *g, uint32_t op, struct type type, const struct value *sources,
                   size_t count)
{
    uint32_t operands[2 + MAX_COMPONENTS] = {g->module.glsl, op - GLSL_OPCODES};
    struct value result = {.type = type, .is_uniform = true};
    for (size_t i = 0; i < count; i++) {
        operands[2 + i] = sources[i].id;
        result.is_uniform &= sources[i].is_uniform;
    }

    /* This holds for what only moves floats; floats.c knows better for the rest. */
    result.span = sources[op == SpvOpSelect].span;
    for (size_t i = 0; i < count; i++) {
        if (sources[i].type.is_float) {
            result.span.low = MIN(result.span.low, sources[i].span.low);
            result.span.high = MAX(result.span.high, sources[i].span.high);
        }
    }

    if (op >= GLSL_OPCODES)
        result.id = emit(g, SpvOpExtInst, type_id(g, type), operands, count + 2);
    else
        result.id = emit(g, op, type_id(g, type), operands + 2, count);
    return result;
}

struct value binary(struct generator *g, uint32_t op, struct value a, struct value b)
{
    return APPLY(g, op, a.type, a, b);
}

struct value with_number(struct generator *g, uint32_t op, struct value a, uint64_t number)
{
    return binary(g, op, a, constant(g, a.type, number));
}

struct value compare(struct generator *g, uint32_t op, struct value a, struct value b)
{
    return APPLY(g, op, with_count(BOOL, a.type.count), a, b);
}

struct value choose(struct generator *g, struct value condition, struct value a, struct value b)
{
    return APPLY(g, SpvOpSelect, a.type, condition, a, b);
}

struct value component(struct generator *g, struct value vector, uint32_t index)
{
    if (vector.type.count == 1)
        return vector;

    vector.type.count = 1;
    vector.id = emit(g, SpvOpCompositeExtract, type_id(g, vector.type), WORDS(vector.id, index));
    return vector;
}

struct value resize(struct generator *g, struct value integer, unsigned bits, bool is_signed)
{
    if (integer.type.bits == bits)
        return integer;
    return APPLY(g, is_signed ? SpvOpSConvert : SpvOpUConvert, integers_like(integer.type, bits),
                 integer);
}

struct value built_in(struct generator *g, SpvBuiltIn which, uint32_t index)
{
    bool is_uniform = which == SpvBuiltInWorkgroupId || which == SpvBuiltInNumWorkgroups;
    bool is_vector = is_uniform || which == SpvBuiltInLocalInvocationId;
    struct type type = with_count(U32, is_vector ? 3 : 1);
    if (!is_vector && which != SpvBuiltInLocalInvocationIndex)
        module_require(&g->module, SpvCapabilityGroupNonUniform);

    uint32_t *variable = declared_id(g, SpvOpDecorate, which);
    if (!*variable) {
        *variable = module_variable(&g->module, SpvStorageClassInput, type_id(g, type), 0);
        DECORATE(&g->module, *variable, SpvDecorationBuiltIn, which);
    }

    uint32_t id = emit(g, SpvOpLoad, type_id(g, type), variable, 1);
    return component(g, (struct value){id, type, .is_uniform = is_uniform}, index);
}

uint32_t component_pointer(struct generator *g, SpvStorageClass storage, uint32_t vector,
                           struct type type, struct value index)
{
    uint32_t pointer = module_pointer_type(&g->module, storage, type_id(g, with_count(type, 1)));
    return emit(g, SpvOpAccessChain, pointer, WORDS(vector, index.id));
}
