/* A compiled shader in host memory. The same bytes are a record of a pipeline cache and a file of
 * the disk cache. */
#ifndef ICD_VK_BINARY_H
#define ICD_VK_BINARY_H

#include "compiler/compiler.h"
#include "icd/vk/hash.h"
#include "icd/vk/object.h"

struct binary {
    struct hash checksum; /* of all that follows */
    struct hash key;      /* of the driver's build and all that the compiler was given */
    uint64_t code_B;
    struct compiler_info info;
    uint8_t code[];
};

#define BINARY_HEADER_B offsetof(struct binary, code)

static inline size_t binary_size(const struct binary *binary)
{
    return BINARY_HEADER_B + binary->code_B;
}

/* Compiles for the device, and logs one line if the shader is at fault. The caller frees the binary
 * with free. */
VkResult binary_compile(const struct device *device, const struct compiler_input *input,
                        struct hash key, struct binary **binary);

/* The size of the whole and undamaged binary that the bytes start with, or 0. They need not be
 * aligned. */
size_t binary_check(const void *bytes, size_t size_B);

#endif
