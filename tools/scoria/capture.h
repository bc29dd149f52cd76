/* Reads a capture, and makes the objects of its pipelines on a GPU. */
#ifndef TOOLS_SCORIA_CAPTURE_H
#define TOOLS_SCORIA_CAPTURE_H

#include "tools/scoria/objects.h"

#include <limits.h>

struct capture {
    char folder[PATH_MAX];
    char **names; /* of the pipelines, sorted */
    size_t count;

    json_object *device;         /* that the GPU's device was made from */
    bool has_warned_of_features; /* that the GPU lacks */
    bool has_warned_of_state;
    char error[512];
};

/* Whether the path names a folder, or one pipeline's file in a capture. */
bool is_capture(const char *path);

/* Ends the program if there is no pipeline there. */
struct capture capture_open(const char *path);
void capture_close(struct capture *capture);

/* Makes the next pipeline start a new device. */
void capture_forget_device(struct capture *capture);

/* The create info of one pipeline, whose other objects exist then. It starts the GPU's device anew
 * if the pipeline was made on another. NULL if that fails, for the reason in capture->error. */
void *capture_load(struct capture *capture, size_t index, struct gpu *gpu, struct objects *objects);

/* adapt.c */

/* Makes a create info that was just read fit the device, or fails. Dynamic state that the device
 * lacks becomes static; the result is then the name of its extension, and otherwise NULL. */
const char *adapt_pipeline(struct json_reader *reader, struct objects *objects, void *info);

/* Whether the pipeline is a library, or is made of some. */
bool has_libraries(const VkGraphicsPipelineCreateInfo *info);

/* check.c: these fail if a driver could not be trusted with the create info. */

void check_object(struct json_reader *reader, const struct gpu *gpu, const void *info);
void check_pipeline(struct json_reader *reader, const struct objects *objects, const void *info);

#endif
