#include "tools/scoria/bounds.h"

#include <inttypes.h>

struct checker {
    struct json_reader *reader;
    const struct gpu *gpu;
    const struct bound *bounds;
    size_t count;
};

static void check_number(const struct checker *checker, const struct structure *structure,
                         const struct member *member, const char *parent)
{
    uint64_t value = read_integer(parent + member->offset_B, member->element_B);

    for (size_t i = 0; i < checker->count; i++) {
        const struct bound *bound = &checker->bounds[i];
        if ((value < bound->end && (!bound->is_one_bit || is_power_of_two(value))) ||
            strcmp(member->name, bound->member) != 0 ||
            strncmp(structure->name, bound->structure, strlen(bound->structure)) != 0)
            continue;

        if ((bound->may_be_unused && value == VK_ATTACHMENT_UNUSED) ||
            (bound->enable && !member_is_set(structure, bound->enable, parent)) ||
            (bound->extension && gpu_has_extension(checker->gpu, bound->extension)))
            continue;

        json_reader_fail(checker->reader, "%s cannot be %" PRIu64 " in its %s", member->name, value,
                         structure->name);
    }
}

static void check_chain(const struct checker *checker, const VkBaseInStructure *link);

/* It recurses no deeper than the JSON was nested. */
static void check_members(const struct checker *checker, const struct structure *structure,
                          const char *parent)
{
    for (uint32_t i = 0; i < structure->member_count; i++) {
        const struct member *member = &structure->members[i];
        const char *elements = parent + member->offset_B;
        if (member->is_pointer)
            elements = *(const char *const *)elements;
        else if (member->kind == MEMBER_UNSIGNED || member->kind == MEMBER_SIGNED)
            check_number(checker, structure, member, parent);

        bool has_structures = member->kind == MEMBER_STRUCTURE && elements;
        for (uint64_t k = 0; has_structures && k < member_length(member, parent); k++) {
            const char *element = elements + k * member->element_B;
            check_members(checker, member->structure, element);
            if (member->structure->has_type)
                check_chain(checker, ((const VkBaseInStructure *)element)->pNext);
        }
    }
}

static void check_chain(const struct checker *checker, const VkBaseInStructure *link)
{
    for (; link; link = link->pNext)
        check_members(checker, structure_of_type(link->sType), (const char *)link);
}

void check_bounds(struct json_reader *reader, const struct gpu *gpu, const void *info,
                  const struct bound *bounds, size_t count)
{
    check_chain(&(struct checker){reader, gpu, bounds, count}, info);
}
