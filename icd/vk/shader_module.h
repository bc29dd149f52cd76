/* A shader module keeps its SPIR-V, unread until a pipeline is made from it. */
#ifndef ICD_VK_SHADER_MODULE_H
#define ICD_VK_SHADER_MODULE_H

#include "icd/vk/hash.h"
#include "icd/vk/object.h"

struct shader_module {
    struct object base;
    struct hash hash;
    size_t word_count;
    uint32_t words[];
};
DEFINE_HANDLE(shader_module, VkShaderModule)

#endif
