/* Graphics state that stands in for a program's. Under it every vertex attribute is read, and every
 * output is written. It lives in the arena of the objects. */
#ifndef TOOLS_SCORIA_PLAIN_STATE_H
#define TOOLS_SCORIA_PLAIN_STATE_H

#include "tools/scoria/module.h"

/* A create info that suits these modules, and lacks only its stages and its layout. */
VkGraphicsPipelineCreateInfo *plain_state(struct objects *objects, const struct module *modules,
                                          size_t count);

VkPipelineVertexInputStateCreateInfo *wide_vertices(struct objects *objects);
VkPipelineColorBlendAttachmentState *plain_blends(struct objects *objects, uint32_t count);

/* For patches whose size is not known. */
VkPipelineTessellationStateCreateInfo *plain_patches(struct objects *objects);

#endif
