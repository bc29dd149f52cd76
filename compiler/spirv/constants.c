/* Constants. Most are looked at only when they are used, and a table's elements never become
 * instructions. An OpSpecConstantOp is emitted like any instruction, and the builder folds it. */
#include "compiler/limits.h"
#include "compiler/spirv/reader.h"

/* The scalars of a constant, as they are being collected. */
struct collector {
    uint64_t *bits;
    const uint8_t *widths;
    uint32_t count;
    uint32_t capacity;
};

static void collect_scalar(struct spv_reader *r, struct collector *c, unsigned width, uint64_t bits)
{
    if (c->count == c->capacity || c->widths[c->count] != width)
        spv_fail(r, "a constant does not match its type");
    c->bits[c->count++] = bits & low_bits(width);
}

static uint64_t specialise(struct spv_reader *r, uint32_t id, uint64_t by_default)
{
    const struct spv_decoration *decoration = spv_find_decoration(r, id, SpvDecorationSpecId);
    const struct compiler_input *input = r->compile->input;
    for (uint32_t i = 0; decoration && i < input->specialisation_count; i++) {
        compile_spend(r->compile, 1);
        if (input->specialisations[i].id == decoration->value)
            return input->specialisations[i].value;
    }
    return by_default;
}

static uint64_t scalar_bits(struct spv_reader *r, const struct spv_instruction *instr)
{
    switch (instr->opcode) {
    case SpvOpConstantTrue:
        return true;
    case SpvOpConstantFalse:
        return false;
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        return specialise(r, instr->result, instr->opcode == SpvOpSpecConstantTrue) != 0;
    default:
        break;
    }

    uint64_t bits = instr->operands[0];
    if (instr->count > 1)
        bits |= (uint64_t)instr->operands[1] << 32;
    return instr->opcode == SpvOpSpecConstant ? specialise(r, instr->result, bits) : bits;
}

static void collect(struct spv_reader *r, struct collector *c, uint32_t id, uint32_t max_depth)
{
    const struct spv_id *entry = spv_id(r, id);
    if (!entry->is_constant)
        spv_fail(r, "%%%u is not a constant", id);

    struct spv_type *type = entry->type;
    if (type->depth > max_depth)
        spv_fail(r, "a constant does not match its type");
    spv_charge(r, 1);

    struct spv_instruction instr = spv_decode(r, entry->offset);
    switch (instr.opcode) {
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        for (uint32_t i = 0; i < instr.count; i++)
            collect(r, c, instr.operands[i], type->depth - 1);
        break;
    case SpvOpConstantNull:
    case SpvOpUndef:
    case SpvOpSpecConstantOp: {
        const uint8_t *widths = spv_widths(r, type);
        bool is_folded = instr.opcode == SpvOpSpecConstantOp;
        for (uint32_t i = 0; i < type->scalars; i++)
            collect_scalar(r, c, widths[i],
                           is_folded ? ir_def(r->b, entry->scalars[i])->constant : 0);
        break;
    }
    default:
        collect_scalar(r, c, type->bits, scalar_bits(r, &instr));
    }
}

const uint64_t *spv_constant_bits(struct spv_reader *r, uint32_t id, struct spv_type *type)
{
    struct collector c = {.widths = spv_widths(r, type), .capacity = type->scalars};
    spv_charge(r, type->scalars);
    c.bits = ARENA_RAW(r->arena, uint64_t, type->scalars);

    collect(r, &c, id, LIMIT_TYPE_DEPTH);
    if (c.count != c.capacity)
        spv_fail(r, "a constant does not match its type");
    return c.bits;
}

static const ir_value *undefined_scalars(struct spv_reader *r, struct spv_type *type)
{
    ir_value *scalars = spv_new_scalars(r, type);
    const uint8_t *widths = spv_widths(r, type);
    for (uint32_t i = 0; i < type->scalars; i++)
        scalars[i] = ir_undef(r->b, widths[i]);
    return scalars;
}

void spv_emit_constant(struct spv_reader *r, uint32_t id)
{
    struct spv_id *entry = &r->ids[id];
    struct spv_type *type = entry->type;
    if ((r->words[entry->offset] & SpvOpCodeMask) == SpvOpUndef) {
        entry->scalars = undefined_scalars(r, type);
    } else {
        const uint64_t *bits = spv_constant_bits(r, id, type);
        ir_value *scalars = spv_new_scalars(r, type);
        for (uint32_t i = 0; i < type->scalars; i++)
            scalars[i] = ir_const(r->b, type->widths[i], bits[i]);
        entry->scalars = scalars;
    }
    entry->kind = SPV_ID_VALUE;
}

static void read_operation(struct spv_reader *r)
{
    /* From here on, failures name the operation. */
    r->instr.opcode = spv_word(r, 0);
    r->instr.operands++;
    r->instr.count--;
    if (!spv_emit_arithmetic(r) && !spv_emit_composite(r))
        spv_fail(r, "not supported in OpSpecConstantOp");

    struct spv_id *entry = &r->ids[r->instr.result];
    if (entry->kind != SPV_ID_VALUE)
        spv_fail(r, "a specialisation constant cannot be a pointer");

    /* What does not fold has an undefined operand, so any constant will do. */
    ir_value *scalars = spv_new_scalars(r, entry->type);
    for (uint32_t i = 0; i < entry->type->scalars; i++) {
        ir_value scalar = entry->scalars[i];
        scalars[i] = ir_is_const(r->b, scalar) ? scalar : ir_const(r->b, ir_bits(r->b, scalar), 0);
    }
    entry->scalars = scalars;
    entry->is_constant = true;
}

bool spv_read_constant(struct spv_reader *r)
{
    bool fits_type = true;
    switch (r->instr.opcode) {
    case SpvOpConstant:
    case SpvOpSpecConstant: {
        const struct spv_type *type = spv_numeric_result(r, SPV_INT | SPV_FLOAT);
        fits_type = type->scalars == 1 && r->instr.count == divide_round_up(type->bits, 32);
        break;
    }
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        fits_type = spv_numeric_result(r, SPV_BOOL)->scalars == 1;
        break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        fits_type = r->instr.count == spv_result_type(r)->length;
        break;
    case SpvOpConstantNull:
    case SpvOpUndef:
        break;
    case SpvOpSpecConstantOp:
        read_operation(r);
        return true;
    default:
        return false;
    }

    if (!fits_type)
        spv_fail(r, "the constant does not match its type");

    struct spv_id *entry = &r->ids[r->instr.result];
    entry->type = spv_result_type(r);
    entry->kind = SPV_ID_CONSTANT;
    entry->is_constant = true;
    return true;
}
