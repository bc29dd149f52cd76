/* Decorations, kept as a list for each id. Only those that change the code are kept. */
#include "compiler/spirv/reader.h"

unsigned spv_access_flag(SpvDecoration kind)
{
    switch (kind) {
    case SpvDecorationNonWritable:
        return IR_NON_WRITABLE;
    case SpvDecorationRestrict:
        return IR_RESTRICT;
    case SpvDecorationCoherent:
        return IR_COHERENT;
    case SpvDecorationVolatile:
        return IR_VOLATILE | IR_COHERENT;
    default:
        return 0;
    }
}

static void add(struct spv_reader *r, uint32_t id, struct spv_decoration decoration)
{
    struct spv_id *target = spv_id(r, id);
    if (decoration.kind == SpvDecorationNoContraction)
        target->is_exact = true;
    r->declared_access |= spv_access_flag(decoration.kind);

    spv_charge(r, 1);
    if (!r->decorations.count)
        *ARRAY_ADD(r->arena, &r->decorations) = (struct spv_decoration){0};

    decoration.next = target->decorations;
    target->decorations = r->decorations.count;
    *ARRAY_ADD(r->arena, &r->decorations) = decoration;
}

/* Reads a decoration whose kind is at `operand`. */
static void decorate(struct spv_reader *r, uint32_t member, uint32_t operand)
{
    struct spv_decoration decoration = {.kind = spv_word(r, operand), .member = member};
    switch (decoration.kind) {
    case SpvDecorationArrayStride:
    case SpvDecorationBinding:
    case SpvDecorationBuiltIn:
    case SpvDecorationComponent:
    case SpvDecorationDescriptorSet:
    case SpvDecorationFPRoundingMode:
    case SpvDecorationIndex:
    case SpvDecorationLocation:
    case SpvDecorationMatrixStride:
    case SpvDecorationOffset:
    case SpvDecorationSpecId:
    case SpvDecorationStream:
    case SpvDecorationXfbBuffer:
    case SpvDecorationXfbStride:
        decoration.value = spv_word(r, operand + 1);
        break;
    case SpvDecorationAliased:
    case SpvDecorationBlock:
    case SpvDecorationBufferBlock:
    case SpvDecorationCentroid:
    case SpvDecorationFlat:
    case SpvDecorationInvariant:
    case SpvDecorationNoContraction:
    case SpvDecorationNoPerspective:
    case SpvDecorationPatch:
    case SpvDecorationRowMajor:
    case SpvDecorationSample:
        break;
    default:
        if (!spv_access_flag(decoration.kind))
            return;
    }
    add(r, spv_word(r, 0), decoration);
}

static void apply_group(struct spv_reader *r, uint32_t group, uint32_t target, uint32_t member)
{
    for (uint32_t at = spv_id(r, group)->decorations; at; at = r->decorations.at[at].next) {
        struct spv_decoration decoration = r->decorations.at[at];
        decoration.member = member;
        add(r, target, decoration);
    }
}

bool spv_read_annotation(struct spv_reader *r)
{
    switch (r->instr.opcode) {
    case SpvOpDecorate:
        decorate(r, SPV_NO_MEMBER, 1);
        return true;
    case SpvOpMemberDecorate:
        decorate(r, spv_word(r, 1), 2);
        return true;
    case SpvOpGroupDecorate:
        for (uint32_t i = 1; i < r->instr.count; i++)
            apply_group(r, spv_word(r, 0), spv_word(r, i), SPV_NO_MEMBER);
        return true;
    case SpvOpGroupMemberDecorate:
        for (uint32_t i = 1; i < r->instr.count; i += 2)
            apply_group(r, spv_word(r, 0), spv_word(r, i), spv_word(r, i + 1));
        return true;
    case SpvOpDecorationGroup:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
        return true;
    default:
        return false;
    }
}

const struct spv_decoration *spv_find_decoration(struct spv_reader *r, uint32_t id,
                                                 SpvDecoration kind)
{
    for (uint32_t at = r->ids[id].decorations; at; at = r->decorations.at[at].next) {
        const struct spv_decoration *decoration = &r->decorations.at[at];
        if (decoration->kind == kind && decoration->member == SPV_NO_MEMBER)
            return decoration;
        spv_charge(r, 1);
    }
    return NULL;
}

unsigned spv_access_flags(struct spv_reader *r, uint32_t id)
{
    unsigned flags = 0;
    for (uint32_t at = r->ids[id].decorations; at; at = r->decorations.at[at].next) {
        flags |= spv_access_flag(r->decorations.at[at].kind);
        spv_charge(r, 1);
    }
    return spv_find_decoration(r, id, SpvDecorationAliased) ? flags & ~IR_NON_WRITABLE : flags;
}

void spv_find_binding(struct spv_reader *r, uint32_t id, uint32_t *set, uint32_t *binding)
{
    spv_id(r, id);
    const struct spv_decoration *of_set = spv_find_decoration(r, id, SpvDecorationDescriptorSet);
    const struct spv_decoration *of_binding = spv_find_decoration(r, id, SpvDecorationBinding);
    if (!of_set || !of_binding)
        spv_fail(r, "the resource %%%u has no DescriptorSet or no Binding", id);

    *set = of_set->value;
    *binding = of_binding->value;
}
