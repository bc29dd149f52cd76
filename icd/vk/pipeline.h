/* A compute pipeline is one shader. It keeps nothing of its layout or its module. */
#ifndef ICD_VK_PIPELINE_H
#define ICD_VK_PIPELINE_H

#include "icd/vk/shader.h"

struct pipeline {
    struct object base;
    struct shader shader;
};
DEFINE_HANDLE(pipeline, VkPipeline)

#endif
