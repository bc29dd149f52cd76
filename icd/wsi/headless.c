/* VK_EXT_headless_surface: a window that shows nothing. */
#include "icd/wsi/swapchain.h"

static VkResult describe(MAYBE_UNUSED const struct window *window, struct window_facts *facts)
{
    *facts = (struct window_facts){
        .is_presentable = true,
        .extent = {ANY_SIZE, ANY_SIZE},
        .alpha_modes =
            VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR,
    };
    return VK_SUCCESS;
}

static const struct window_system headless = {
    .swapchain_B = sizeof(struct swapchain),
    .can_tear = true,
    .describe = describe,
};

VkResult scoria_CreateHeadlessSurfaceEXT(VkInstance instance,
                                         MAYBE_UNUSED const VkHeadlessSurfaceCreateInfoEXT *info,
                                         const VkAllocationCallbacks *allocator,
                                         VkSurfaceKHR *handle)
{
    return window_create(instance, allocator, (struct window){.system = &headless}, handle);
}
