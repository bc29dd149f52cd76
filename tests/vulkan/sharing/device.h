/* A fixture's device with every extension that it offers, and the features up to 1.2. */
#ifndef TESTS_VULKAN_SHARING_DEVICE_H
#define TESTS_VULKAN_SHARING_DEVICE_H

#include "hw/system_calls.h"
#include "tests/vulkan/fixture.h"

/* It needs gpu_close. */
struct gpu open_with_extensions(const char *model);

bool has_extension(const struct gpu *gpu, const char *name);

/* The kernel of the model that is in use, which alone knows its files. */
const struct system_calls *model_calls(void);

#endif
