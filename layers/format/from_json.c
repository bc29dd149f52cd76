/* From JSON to Vulkan's structures. Every length is checked against what it counts, so that a
 * damaged file cannot make a driver read past an array. */
#include "layers/format/format.h"
#include "util/log.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void json_reader_fail(struct json_reader *reader, const char *format, ...)
{
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);

    make_one_line(message);
    reader->fail(reader, message);
    abort();
}

static void expect(struct json_reader *reader, json_object *json, json_type type, const char *name)
{
    bool is_whole_number = type == json_type_double && json_object_is_type(json, json_type_int);
    if (!json_object_is_type(json, type) && !is_whole_number)
        json_reader_fail(reader, "%s should be a JSON %s, not %s", name, json_type_to_name(type),
                         json_object_to_json_string(json));
}

static void expect_to_fit(struct json_reader *reader, json_object *json, bool fits,
                          const char *name)
{
    if (!fits)
        json_reader_fail(reader, "%s cannot hold %s", name, json_object_to_json_string(json));
}

static void read_structure(struct json_reader *reader, const struct structure *structure,
                           json_object *json, void *value);

static uint64_t read_bits(struct json_reader *reader, const struct member *member,
                          json_object *json)
{
    if (member->kind == MEMBER_OBJECT)
        return json ? reader->create_object(reader, member->object, chain_from_json(reader, json))
                    : 0;

    expect(reader, json, json_type_int, member->name);
    int64_t value = json_object_get_int64(json);
    if (member->kind == MEMBER_SIGNED) {
        expect_to_fit(reader, json, value >= INT32_MIN && value <= INT32_MAX, member->name);
        return (uint64_t)value;
    }

    uint64_t bits = json_object_get_uint64(json);
    expect_to_fit(reader, json, value >= 0 && bits <= low_bits(member->element_B * CHAR_BIT),
                  member->name);
    return bits;
}

static float read_float(struct json_reader *reader, const struct member *member, json_object *json)
{
    expect(reader, json, json_type_double, member->name);
    double value = json_object_get_double(json);
    expect_to_fit(reader, json, isfinite((float)value) || !isfinite(value), member->name);
    return (float)value;
}

static void read_element(struct json_reader *reader, const struct member *member, json_object *json,
                         void *element)
{
    if (member->kind == MEMBER_STRUCTURE) {
        read_structure(reader, member->structure, json, element);
    } else if (member->kind == MEMBER_FLOAT) {
        *(float *)element = read_float(reader, member, json);
    } else {
        uint64_t bits = read_bits(reader, member, json);
        memcpy(element, &bits, member->element_B);
    }
}

static const void *read_string(struct json_reader *reader, const struct member *member,
                               json_object *json, uint64_t length)
{
    expect(reader, json, json_type_string, member->name);
    const char *text = json_object_get_string(json);
    if (member->kind == MEMBER_CODE)
        return reader->load_code(reader, text, length);

    size_t size_B = strlen(text) + 1;
    return memcpy(arena_alloc(reader->arena, size_B), text, size_B);
}

static void read_member(struct json_reader *reader, const struct member *member, json_object *json,
                        char *parent)
{
    char *elements = parent + member->offset_B;
    uint64_t length = member_length(member, parent);

    if (member->kind == MEMBER_TEXT || member->kind == MEMBER_CODE) {
        *(const void **)elements = read_string(reader, member, json, length);
        return;
    }

    if (member_is_list(member)) {
        expect(reader, json, json_type_array, member->name);
        if (json_object_array_length(json) != length)
            json_reader_fail(reader, "%s should have %" PRIu64 " elements", member->name, length);
    }

    if (member->is_pointer)
        elements = *(char **)elements = arena_zalloc(reader->arena, length * member->element_B);

    for (uint64_t i = 0; i < length; i++) {
        json_object *item = member_is_list(member) ? json_object_array_get_idx(json, i) : json;
        read_element(reader, member, item, elements + i * member->element_B);
    }
}

static void read_chain(struct json_reader *reader, json_object *chain, VkBaseOutStructure *last)
{
    expect(reader, chain, json_type_array, "pNext");

    for (size_t i = 0; i < json_object_array_length(chain); i++) {
        while (last->pNext)
            last = last->pNext;
        last->pNext = chain_from_json(reader, json_object_array_get_idx(chain, i));
    }
}

/* A member that is left out is zero, so a misspelt one would go unnoticed. */
static void check_names(struct json_reader *reader, const struct structure *structure,
                        json_object *json)
{
    json_object_iter item;

    json_object_object_foreachC (json, item) {
        bool is_known =
            structure->has_type && (!strcmp(item.key, "sType") || !strcmp(item.key, "pNext"));
        for (uint32_t i = 0; i < structure->member_count && !is_known; i++)
            is_known = !strcmp(item.key, structure->members[i].name);

        if (!is_known)
            json_reader_fail(reader, "%s has no member %s", structure->name, item.key);
    }
}

static void read_structure(struct json_reader *reader, const struct structure *structure,
                           json_object *json, void *value)
{
    expect(reader, json, json_type_object, structure->name);

    /* Pointers come last, since a length may follow what it counts. */
    for (int are_pointers = 0; are_pointers < 2; are_pointers++) {
        for (uint32_t i = 0; i < structure->member_count; i++) {
            const struct member *member = &structure->members[i];
            json_object *item = json_object_object_get(json, member->name);
            if (member->is_pointer != are_pointers)
                continue;

            if (item)
                read_member(reader, member, item, value);
            else if (member->is_required && member_length(member, value))
                json_reader_fail(reader, "%s lacks %s", structure->name, member->name);
        }
    }

    check_names(reader, structure, json);

    json_object *chain = json_object_object_get(json, "pNext");
    if (structure->has_type)
        ((VkBaseOutStructure *)value)->sType = structure->type;
    if (structure->has_type && chain)
        read_chain(reader, chain, value);
}

void *chain_from_json(struct json_reader *reader, json_object *json)
{
    json_object *name = json_object_object_get(json, "sType");
    expect(reader, name, json_type_string, "sType");

    const struct structure *structure = structure_named(json_object_get_string(name));
    if (!structure || !structure->has_type)
        json_reader_fail(reader, "the structure %s is unknown", json_object_to_json_string(name));

    void *value = arena_zalloc(reader->arena, structure->size_B);
    read_structure(reader, structure, json, value);
    return value;
}
