/* A fixture's device with every extension that it offers, and the features of its version. */
#ifndef TESTS_VULKAN_EXTENSIONS_H
#define TESTS_VULKAN_EXTENSIONS_H

#include "tests/vulkan/fixture.h"

/* It needs gpu_close. */
struct gpu open_with_extensions(const char *model);

/* Its two halves: an instance and its physical device, as the environment has them, and a device.
 */
struct gpu find_with_extensions(void);
void create_device_with_extensions(struct gpu *gpu, const VkAllocationCallbacks *allocator);

VkInstance create_instance_with_extensions(const VkAllocationCallbacks *allocator);

bool has_extension(const struct gpu *gpu, const char *name);

#endif
