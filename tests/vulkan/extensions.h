/* A fixture's device with every extension that it offers, and the features of its version. */
#ifndef TESTS_VULKAN_EXTENSIONS_H
#define TESTS_VULKAN_EXTENSIONS_H

#include "tests/vulkan/fixture.h"

/* It needs gpu_close. */
struct gpu open_with_extensions(const char *model);

bool has_extension(const struct gpu *gpu, const char *name);

#endif
