/* VK_LAYER_SCORIA_capture: saves each pipeline that a program creates, with all that it is made of.
 *
 * The JSON of each object that a pipeline can refer to is kept until the object is destroyed. */
#ifndef LAYERS_CAPTURE_CAPTURE_H
#define LAYERS_CAPTURE_CAPTURE_H

#include "layers/common/handle_map.h"
#include "layers/common/layer.h"
#include "layers/format/format.h"

#include <pthread.h>

/* One device's. */
struct capture {
    struct json_writer writer;
    char *folder; /* absolute, since the program may change its own */
    json_object *device;

    pthread_mutex_t lock; /* guards the rest, and all JSON, whose parts are shared */
    struct handle_map objects[OBJECT_KIND_COUNT];
    const struct tidy_pipeline *pipeline; /* the graphics pipeline that is being written, if any */
    bool has_reported_error;
    bool has_reported_unknown;
};

static inline struct capture *capture_of(struct json_writer *writer)
{
    return CONTAINER_OF(writer, struct capture, writer);
}

/* The JSON of an object, or NULL. The caller holds the lock. */
json_object *capture_find(const struct capture *capture, enum object_kind kind, uint64_t handle);

/* folder.c */

/* Writes "KIND/NAME.SUFFIX", whole or not at all, unless it is there already. The first failure
 * gets one line. */
struct content_name capture_save(struct capture *capture, const char *kind, const char *suffix,
                                 const void *bytes, size_t size_B);

/* ignored_state.c */

/* These leave out what Vulkan says that a driver ignores, where pointers may lead anywhere. */
json_object *graphics_pipeline_to_json(struct capture *capture,
                                       const VkGraphicsPipelineCreateInfo *given);
json_object *compute_pipeline_to_json(struct capture *capture,
                                      const VkComputePipelineCreateInfo *given);
bool is_member_ignored(struct json_writer *writer, const struct structure *structure,
                       const struct member *member, const void *parent);

#endif
