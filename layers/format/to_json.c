/* From Vulkan's structures to JSON. Members that are zero or NULL are left out. */
#include "layers/format/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

struct content_name name_contents(const void *bytes, size_t size_B)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size_B);
    struct content_name name;

    snprintf(name.text, sizeof(name.text), "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return name;
}

static json_object *members_to_json(struct json_writer *writer, const struct structure *structure,
                                    const void *value, json_object *json);

static json_object *element_to_json(struct json_writer *writer, const struct member *member,
                                    const void *element)
{
    switch (member->kind) {
    case MEMBER_STRUCTURE:
        if (member->structure->has_type)
            return chain_to_json(writer, element);
        return members_to_json(writer, member->structure, element, json_object_new_object());
    case MEMBER_OBJECT:
        return writer->describe_object(writer, member->object,
                                       read_integer(element, member->element_B));
    case MEMBER_FLOAT:
        return json_object_new_double(*(const float *)element);
    case MEMBER_SIGNED:
        return json_object_new_int(*(const int32_t *)element);
    default:
        return json_object_new_uint64(read_integer(element, member->element_B));
    }
}

static json_object *member_to_json(struct json_writer *writer, const struct member *member,
                                   const void *parent)
{
    const char *elements = (const char *)parent + member->offset_B;
    if (member->is_pointer)
        elements = *(const char *const *)elements;

    uint64_t length = member_length(member, parent);
    if (!elements || !length)
        return NULL;

    if (member->kind == MEMBER_TEXT)
        return json_object_new_string(elements);
    if (member->kind == MEMBER_CODE)
        return json_object_new_string(writer->save_code(writer, elements, length).text);
    if (!member_is_list(member))
        return element_to_json(writer, member, elements);

    json_object *list = json_object_new_array();
    for (uint64_t i = 0; list && i < length; i++)
        json_object_array_add(list,
                              element_to_json(writer, member, elements + i * member->element_B));
    return list;
}

static bool is_zero(const struct member *member, const void *parent)
{
    return member->kind != MEMBER_STRUCTURE && member->size_B <= sizeof(uint64_t) &&
           !read_integer((const char *)parent + member->offset_B, member->size_B);
}

static json_object *members_to_json(struct json_writer *writer, const struct structure *structure,
                                    const void *value, json_object *json)
{
    for (uint32_t i = 0; json && i < structure->member_count; i++) {
        const struct member *member = &structure->members[i];
        if (is_zero(member, value) || writer->is_ignored(writer, structure, member, value))
            continue;

        json_object *item = member_to_json(writer, member, value);
        if (item)
            json_object_object_add(json, member->name, item);
    }
    return json;
}

json_object *structure_to_json(struct json_writer *writer, const void *value)
{
    VkStructureType type = ((const VkBaseInStructure *)value)->sType;
    const struct structure *structure = structure_of_type(type);
    if (!structure) {
        writer->on_unknown_type(writer, type);
        return NULL;
    }

    json_object *json = json_object_new_object();
    if (json)
        json_object_object_add(json, "sType", json_object_new_string(structure->name));
    return members_to_json(writer, structure, value, json);
}

static bool is_first_of_type(const VkBaseInStructure *chain, const VkBaseInStructure *link)
{
    while (chain->sType != link->sType)
        chain = chain->pNext;
    return chain == link;
}

json_object *chain_to_json(struct json_writer *writer, const void *value)
{
    const VkBaseInStructure *head = value;
    json_object *json = structure_to_json(writer, head);
    json_object *chain = json_object_new_array();

    for (const VkBaseInStructure *link = head->pNext; link && chain; link = link->pNext) {
        json_object *item = is_first_of_type(head, link) ? structure_to_json(writer, link) : NULL;
        if (item)
            json_object_array_add(chain, item);
    }

    if (json && chain && json_object_array_length(chain))
        json_object_object_add(json, "pNext", chain);
    else
        json_object_put(chain);
    return json;
}
