#include "icd/wsi/surface.h"

#include "icd/vk/instance.h"

#define SWAPCHAIN_USAGE                                                  \
    (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | \
     VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |           \
     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT)

/* No platform of the loader has this number. */
#define OWN_WINDOW UINT32_MAX

static const VkSurfaceFormatKHR surface_formats[] = {
    {VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
};

VkResult window_create(VkInstance instance, const VkAllocationCallbacks *allocator,
                       struct window window, VkSurfaceKHR *handle)
{
    allocator = choose_allocator(allocator, &instance_from_handle(instance)->allocator);
    struct window *kept = host_alloc(allocator, sizeof(*kept), VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
    if (!kept)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    *kept = window;
    kept->mark = OWN_WINDOW;
    *handle = window_to_handle(kept);
    return VK_SUCCESS;
}

void scoria_DestroySurfaceKHR(VkInstance instance, VkSurfaceKHR surface,
                              const VkAllocationCallbacks *allocator)
{
    host_free(choose_allocator(allocator, &instance_from_handle(instance)->allocator),
              window_from_handle(surface));
}

/* NULL for a kind of surface that only other drivers make, such as a display's. For those the
 * loader passes a structure of its own. */
static const struct window *own_window(VkSurfaceKHR surface)
{
    const struct window *window = window_from_handle(surface);
    return window->mark == OWN_WINDOW ? window : NULL;
}

static VkResult describe_surface(VkSurfaceKHR surface, struct window_facts *facts)
{
    const struct window *window = own_window(surface);

    *facts = (struct window_facts){0};
    return window ? window->system->describe(window, facts) : VK_SUCCESS;
}

/* Presenting is a copy, which every queue can do. */
VkResult scoria_GetPhysicalDeviceSurfaceSupportKHR(MAYBE_UNUSED VkPhysicalDevice physical,
                                                   MAYBE_UNUSED uint32_t family,
                                                   VkSurfaceKHR surface, VkBool32 *is_supported)
{
    struct window_facts facts;
    VkResult result = describe_surface(surface, &facts);

    *is_supported = facts.is_presentable;
    return result;
}

VkResult scoria_GetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice handle,
                                                        VkSurfaceKHR surface,
                                                        VkSurfaceCapabilitiesKHR *capabilities)
{
    struct window_facts facts;
    VkResult result = describe_surface(surface, &facts);
    if (result != VK_SUCCESS)
        return result;

    uint32_t largest =
        physical_device_from_handle(handle)->properties.core.limits.maxImageDimension2D;
    bool has_size = facts.extent.width != ANY_SIZE;
    *capabilities = (VkSurfaceCapabilitiesKHR){
        .minImageCount = MIN_SWAPCHAIN_IMAGES,
        .maxImageCount = MAX_SWAPCHAIN_IMAGES,
        .currentExtent = facts.extent,
        .minImageExtent = has_size ? facts.extent : (VkExtent2D){1, 1},
        .maxImageExtent = has_size ? facts.extent : (VkExtent2D){largest, largest},
        .maxImageArrayLayers = 1,
        .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .supportedCompositeAlpha = facts.alpha_modes,
        .supportedUsageFlags = SWAPCHAIN_USAGE,
    };
    return VK_SUCCESS;
}

VkResult
scoria_GetPhysicalDeviceSurfaceCapabilities2KHR(VkPhysicalDevice physical,
                                                const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                                VkSurfaceCapabilities2KHR *capabilities)
{
    return scoria_GetPhysicalDeviceSurfaceCapabilitiesKHR(physical, info->surface,
                                                          &capabilities->surfaceCapabilities);
}

VkResult scoria_GetPhysicalDeviceSurfaceFormatsKHR(MAYBE_UNUSED VkPhysicalDevice physical,
                                                   MAYBE_UNUSED VkSurfaceKHR surface,
                                                   uint32_t *count, VkSurfaceFormatKHR *formats)
{
    struct out_array out = OUT_ARRAY(formats, count);
    for (unsigned i = 0; i < ARRAY_LENGTH(surface_formats); i++) {
        VkSurfaceFormatKHR *format = out_array_add(&out);
        if (format)
            *format = surface_formats[i];
    }
    return out.result;
}

VkResult
scoria_GetPhysicalDeviceSurfaceFormats2KHR(MAYBE_UNUSED VkPhysicalDevice physical,
                                           MAYBE_UNUSED const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                           uint32_t *count, VkSurfaceFormat2KHR *formats)
{
    struct out_array out = OUT_ARRAY(formats, count);
    for (unsigned i = 0; i < ARRAY_LENGTH(surface_formats); i++) {
        VkSurfaceFormat2KHR *format = out_array_add(&out);
        if (format)
            format->surfaceFormat = surface_formats[i];
    }
    return out.result;
}

VkResult scoria_GetPhysicalDeviceSurfacePresentModesKHR(MAYBE_UNUSED VkPhysicalDevice physical,
                                                        VkSurfaceKHR surface, uint32_t *count,
                                                        VkPresentModeKHR *modes)
{
    static const struct {
        VkPresentModeKHR mode;
        bool tears;
    } known[] = {
        {VK_PRESENT_MODE_IMMEDIATE_KHR, true},
        {VK_PRESENT_MODE_MAILBOX_KHR, false},
        {VK_PRESENT_MODE_FIFO_KHR, false},
        {VK_PRESENT_MODE_FIFO_RELAXED_KHR, true},
    };

    const struct window *window = own_window(surface);
    bool can_tear = window && window->system->can_tear;
    struct out_array out = OUT_ARRAY(modes, count);
    for (unsigned i = 0; i < ARRAY_LENGTH(known); i++) {
        if (known[i].tears && !can_tear)
            continue;

        VkPresentModeKHR *mode = out_array_add(&out);
        if (mode)
            *mode = known[i].mode;
    }
    return out.result;
}

/* A device group has one device, which presents its own images. */

VkResult
scoria_GetDeviceGroupPresentCapabilitiesKHR(MAYBE_UNUSED VkDevice device,
                                            VkDeviceGroupPresentCapabilitiesKHR *capabilities)
{
    memset(capabilities->presentMask, 0, sizeof(capabilities->presentMask));
    capabilities->presentMask[0] = 1;
    capabilities->modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
    return VK_SUCCESS;
}

VkResult scoria_GetDeviceGroupSurfacePresentModesKHR(MAYBE_UNUSED VkDevice device,
                                                     MAYBE_UNUSED VkSurfaceKHR surface,
                                                     VkDeviceGroupPresentModeFlagsKHR *modes)
{
    *modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
    return VK_SUCCESS;
}

VkResult scoria_GetPhysicalDevicePresentRectanglesKHR(MAYBE_UNUSED VkPhysicalDevice physical,
                                                      VkSurfaceKHR surface, uint32_t *count,
                                                      VkRect2D *rectangles)
{
    struct out_array out = OUT_ARRAY(rectangles, count);
    struct window_facts facts;

    /* A lost window has no rectangle, since this command cannot say that it is lost. */
    VkRect2D *rectangle = describe_surface(surface, &facts) ? NULL : out_array_add(&out);
    if (rectangle)
        *rectangle = (VkRect2D){.extent = facts.extent};
    return out.result;
}
