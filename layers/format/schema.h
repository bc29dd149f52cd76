/* The members of the Vulkan structures that a capture holds. generate.py makes the table. */
#ifndef LAYERS_FORMAT_SCHEMA_H
#define LAYERS_FORMAT_SCHEMA_H

#include "util/chain.h"

#include <vulkan/vulkan.h>

enum object_kind {
    OBJECT_CONVERSION,
    OBJECT_MODULE,
    OBJECT_PIPELINE,
    OBJECT_PIPELINE_LAYOUT,
    OBJECT_RENDER_PASS,
    OBJECT_SAMPLER,
    OBJECT_SET_LAYOUT,
    OBJECT_KIND_COUNT,
};

enum member_kind {
    MEMBER_UNSIGNED,
    MEMBER_SIGNED,
    MEMBER_FLOAT,
    MEMBER_STRUCTURE,
    MEMBER_OBJECT,

    /* These are pointers to something that is one JSON string. */
    MEMBER_TEXT,
    MEMBER_CODE,
};

/* One element, an array of a fixed length, or a pointer to either one element or `length`. */
struct member {
    const char *name;
    enum member_kind kind;
    uint32_t offset_B;
    uint32_t size_B;
    uint32_t element_B;

    bool is_pointer;
    bool is_required;
    const struct member *length; /* of the same structure */
    uint32_t length_divisor;

    const struct structure *structure;
    enum object_kind object;
};

#define MEMBER(parent, member, its_kind, element)                                     \
    .name = #member, .kind = MEMBER_##its_kind, .offset_B = offsetof(parent, member), \
    .size_B = sizeof(__typeof__(((parent *)0)->member)), .element_B = sizeof(element)

struct structure {
    const char *name;
    uint32_t size_B;
    bool has_type; /* and pNext, which are not among the members */
    VkStructureType type;
    const struct member *members;
    uint32_t member_count;
};

extern const struct structure structures[];
extern const size_t structure_count;

/* These give NULL for one that a capture cannot hold. */
const struct structure *structure_of_type(VkStructureType type);
const struct structure *structure_named(const char *name);

/* Whether it is VkPhysicalDeviceFeatures2, or can be in its chain. */
bool structure_has_features(const struct structure *structure);

/* An unsigned integer or a handle of that size, on a little-endian host. */
uint64_t read_integer(const void *element, size_t size_B);

/* How many elements a member of this structure has, or points to. */
uint64_t member_length(const struct member *member, const void *parent);

/* Whether the structure's member of this name, which it must have, is not zero. */
bool member_is_set(const struct structure *structure, const char *name, const void *parent);

/* Whether the member's JSON is a list of its elements. */
static inline bool member_is_list(const struct member *member)
{
    return member->is_pointer ? member->length != NULL : member->size_B > member->element_B;
}

#endif
