/* A fence is a point on a timeline of its own. Resetting it moves on to the next point. */
#ifndef ICD_VK_FENCE_H
#define ICD_VK_FENCE_H

#include "icd/vk/payloads.h"

struct fence {
    struct object base;
    struct winsys_point point;
    bool is_submitted; /* the point has been or will be reached */
    struct payloads payloads;
};
DEFINE_HANDLE(fence, VkFence)

/* The point that the caller is about to signal, or to submit a signal for. */
struct winsys_point fence_point_to_signal(VkFence handle);

#endif
