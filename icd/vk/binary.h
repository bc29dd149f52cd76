/* A compiled pipeline in host memory. The same bytes are a record of a pipeline cache and a file of
 * the disk cache. */
#ifndef ICD_VK_BINARY_H
#define ICD_VK_BINARY_H

#include "compiler/compiler.h"
#include "icd/vk/hash.h"
#include "icd/vk/object.h"

struct binary {
    struct hash checksum; /* of all that follows */
    struct hash key;      /* of the driver's build and all that the compiler was given */
    uint64_t body_B;
    uint32_t program_count;
    uint32_t graphics_B; /* of the body's last part; 0 for compute */

    /* The programs, each padded to 8 bytes; then, for graphics, a struct compiler_graphics_info. */
    uint8_t body[];
};

struct binary_program {
    uint64_t code_B;
    struct compiler_info info;
    uint8_t code[];
};

static inline size_t binary_size(const struct binary *binary)
{
    return sizeof(*binary) + binary->body_B;
}

/* The distance from a program to what follows it. */
static inline size_t binary_program_size(size_t code_B)
{
    return align_up(offsetof(struct binary_program, code) + code_B, sizeof(uint64_t));
}

/* Compiles for the device, and logs one line if a shader is at fault. Without a state, there is one
 * compute stage. The caller frees the binary with free. */
VkResult binary_compile(const struct device *device, const struct compiler_input *stages,
                        uint32_t stage_count, const struct compiler_graphics_state *state,
                        struct hash key, struct binary **binary);

/* The size of the whole and undamaged binary that the bytes start with, or 0. They need not be
 * aligned. All its parts then lie inside it. */
size_t binary_check(const void *bytes, size_t size_B);

/* Whether a pipeline of this kind can be made of a binary that has passed binary_check. Its machine
 * code is as trustworthy as its checksum. */
bool binary_is_usable(const struct device *device, const struct binary *binary, bool is_graphics);

#endif
