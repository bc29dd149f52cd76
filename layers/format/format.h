/* A capture: a folder of SPIR-V modules, and of pipelines as JSON that mirrors Vulkan's structures.
 * docs/layers.md describes it. The capture layer writes it, and the tool reads it. */
#ifndef LAYERS_FORMAT_FORMAT_H
#define LAYERS_FORMAT_FORMAT_H

#include "layers/format/schema.h"
#include "util/arena.h"

#include <json-c/json.h>

#define CAPTURE_FORMAT "scoria-capture"
#define CAPTURE_VERSION 1
#define CAPTURE_MODULES "modules"
#define CAPTURE_PIPELINES "pipelines"

/* A file is named by a hash of its contents, in hexadecimal. */
struct content_name {
    char text[33];
};

struct content_name name_contents(const void *bytes, size_t size_B);

/* What stands in the JSON for the things that a structure only refers to. */
struct json_writer {
    /* A new reference to the JSON of the object's create info. */
    json_object *(*describe_object)(struct json_writer *writer, enum object_kind kind,
                                    uint64_t handle);
    struct content_name (*save_code)(struct json_writer *writer, const void *code, size_t size_B);
    void (*on_unknown_type)(struct json_writer *writer, VkStructureType type);

    /* Such a member is left out, and what it points to is not read. */
    bool (*is_ignored)(struct json_writer *writer, const struct structure *structure,
                       const struct member *member, const void *parent);
};

/* These take a structure that has an sType, and whose pointers are valid, NULL or ignored. The
 * second adds its chain, where only the first structure of each type counts. */
json_object *structure_to_json(struct json_writer *writer, const void *value);
json_object *chain_to_json(struct json_writer *writer, const void *value);

struct json_reader {
    struct arena *arena;

    /* These call `fail` if they cannot do their work. */
    uint64_t (*create_object)(struct json_reader *reader, enum object_kind kind, const void *info);
    const void *(*load_code)(struct json_reader *reader, const char *name, size_t size_B);

    /* It must not return. */
    void (*fail)(struct json_reader *reader, const char *message);
};

/* The structure and its chain, in the reader's arena. */
void *chain_from_json(struct json_reader *reader, json_object *json);

_Noreturn void json_reader_fail(struct json_reader *reader, const char *format, ...)
    PRINTF_LIKE(2, 3);

/* For the two sides' decisions on which of a pipeline's state counts. */
static inline bool has_dynamic_state(const VkGraphicsPipelineCreateInfo *info, VkDynamicState state)
{
    const VkPipelineDynamicStateCreateInfo *dynamic = info->pDynamicState;
    for (uint32_t i = 0; dynamic && i < dynamic->dynamicStateCount; i++) {
        if (dynamic->pDynamicStates[i] == state)
            return true;
    }
    return false;
}

#endif
