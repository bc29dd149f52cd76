/* What compiling pipelines gave, as JSON. docs/tools.md describes it. */
#ifndef TOOLS_SCORIA_RESULTS_H
#define TOOLS_SCORIA_RESULTS_H

#include "tools/scoria/objects.h"

#define RESULTS_FORMAT "scoria-results"
#define RESULTS_VERSION 1

json_object *results_create(const struct gpu *gpu);

/* Adds a pipeline that has no figures yet, and returns it. */
json_object *results_add(json_object *results, const char *name);

/* Gives a pipeline its error, and prints that as one line. */
void results_fail(json_object *pipeline, const char *error);

/* STATUS_FAILURE if any pipeline has an error. */
enum status results_status(json_object *results);

/* Prints JSON, or a table with a row for each shader. */
void results_print(json_object *results, bool as_json);

/* measure.c */

/* Creates the pipeline, and keeps the time that this took if it is the best so far. */
VkResult measure_creation(struct objects *objects, void *info, json_object *pipeline,
                          VkPipeline *handle);

/* Adds those of the pipeline's shaders that have any of the stages, with their statistics. */
void measure_shaders(const struct gpu *gpu, VkPipeline handle, VkShaderStageFlags stages,
                     json_object *pipeline);

/* A shader's text or bytes of that name, which the caller frees; or NULL. */
void *read_representation(const struct gpu *gpu, VkPipeline handle, json_object *shader,
                          const char *name, size_t *size_B);

#endif
