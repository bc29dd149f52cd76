/* A SPIR-V file, and what has to be known of it to make a pipeline round it. */
#ifndef TOOLS_SCORIA_MODULE_H
#define TOOLS_SCORIA_MODULE_H

#include "tools/scoria/objects.h"

#define MAX_SETS 32

struct module {
    const char *path;
    const uint32_t *words;
    size_t word_count;

    VkShaderStageFlagBits stage;
    const char *entry_point;
    uint32_t entry_id;
    VkPrimitiveTopology topology; /* that a geometry shader takes, or else triangles */
    uint32_t output_vertices;     /* or 0 */

    ARRAY(struct resource) resources;
    ARRAY(struct constant) constants;
};

struct resource {
    uint32_t set;
    VkDescriptorSetLayoutBinding binding;
};

/* A specialisation constant. */
struct constant {
    uint32_t id;
    uint32_t size_B;
    bool is_float;
};

/* Reads the file into the arena. Without a name, it takes the first entry point. A file that is not
 * SPIR-V ends the program; other faults are left for the compiler to name. */
struct module module_read(struct arena *arena, const char *path, const char *entry_point);

#endif
