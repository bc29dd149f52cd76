/* The Vulkan objects that one pipeline is made of, and the memory that describes them. */
#ifndef TOOLS_SCORIA_OBJECTS_H
#define TOOLS_SCORIA_OBJECTS_H

#include "tools/scoria/gpu.h"

struct made_object {
    enum object_kind kind;
    uint64_t handle;
    const void *info;
};

struct objects {
    const struct gpu *gpu;
    VkPipelineCache cache; /* null, unless the caller sets one */
    struct arena arena;
    ARRAY(struct made_object) created;
};

/* A structure with these members, in the arena. */
#define KEEP(objects, type, ...) \
    ((type *)memcpy(ARENA_RAW(&(objects)->arena, type, 1), &(type){__VA_ARGS__}, sizeof(type)))

void objects_init(struct objects *objects, const struct gpu *gpu);

/* Destroys them all, the newest first. */
void objects_finish(struct objects *objects);

/* VK_ERROR_FORMAT_NOT_SUPPORTED if the create info is not one for that kind of object. */
VkResult objects_create(struct objects *objects, enum object_kind kind, const void *info,
                        uint64_t *handle);

/* What an object was made from. */
const void *objects_info(const struct objects *objects, enum object_kind kind, uint64_t handle);

/* Of the create info of a compute or a graphics pipeline. */
VkPipelineCreateFlags *pipeline_flags(void *info);

#endif
