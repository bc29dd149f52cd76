#include "layers/format/schema.h"

const struct structure *structure_of_type(VkStructureType type)
{
    for (size_t i = 0; i < structure_count; i++) {
        if (structures[i].has_type && structures[i].type == type)
            return &structures[i];
    }
    return NULL;
}

const struct structure *structure_named(const char *name)
{
    for (size_t i = 0; i < structure_count; i++) {
        if (!strcmp(structures[i].name, name))
            return &structures[i];
    }
    return NULL;
}

bool structure_has_features(const struct structure *structure)
{
    return strstr(structure->name, "VkPhysicalDevice") && strstr(structure->name, "Features");
}

uint64_t read_integer(const void *element, size_t size_B)
{
    uint64_t value = 0;
    memcpy(&value, element, size_B);
    return value;
}

uint64_t member_length(const struct member *member, const void *parent)
{
    if (!member->is_pointer)
        return member->size_B / member->element_B;
    if (!member->length)
        return 1;

    const char *length = (const char *)parent + member->length->offset_B;
    return divide_round_up(read_integer(length, member->length->size_B), member->length_divisor);
}

bool member_is_set(const struct structure *structure, const char *name, const void *parent)
{
    const struct member *member = structure->members;
    while (strcmp(member->name, name) != 0)
        member++;
    return read_integer((const char *)parent + member->offset_B, member->size_B);
}
