/* A pipeline layout says where each set lies in the root, in the form that the compiler takes. */
#ifndef ICD_VK_PIPELINE_LAYOUT_H
#define ICD_VK_PIPELINE_LAYOUT_H

#include "icd/vk/hash.h"
#include "icd/vk/set_layout.h"

struct pipeline_layout {
    struct object base;
    struct set_layout *set_layouts[MAX_SETS];
    uint32_t first_dynamic[MAX_SETS]; /* each set's first index in root.dynamic_buffers */

    struct compiler_layout compiler;
    struct hash hash; /* of all that the compiler is told */
    struct compiler_set sets[MAX_SETS];
    struct compiler_binding bindings[];
};
DEFINE_HANDLE(pipeline_layout, VkPipelineLayout)

#endif
