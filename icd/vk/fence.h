/* A fence is a point on a timeline of its own. Resetting it moves on to the next point. */
#ifndef ICD_VK_FENCE_H
#define ICD_VK_FENCE_H

#include "icd/vk/object.h"

struct fence {
    struct object base;
    struct winsys_point point;
    bool is_submitted; /* the point has been or will be reached */
};
DEFINE_HANDLE(fence, VkFence)

#endif
