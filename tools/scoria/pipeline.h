/* A pipeline round bare modules, with the layout and the other stages that they need. */
#ifndef TOOLS_SCORIA_PIPELINE_H
#define TOOLS_SCORIA_PIPELINE_H

#include "tools/scoria/constants.h"

struct pipeline_options {
    struct constants constants;
    uint32_t subgroup_size; /* or 0 */
};

/* The create info of a pipeline with one compute shader, or with some stages of a graphics one. */
void *pipeline_for_modules(struct objects *objects, const struct module *modules, size_t count,
                           const struct pipeline_options *options);

#endif
