#include "icd/vk/binary.h"

#include "icd/vk/device.h"
#include "util/log.h"

#include <stdlib.h>

static struct hash checksum(const void *bytes, size_t size_B)
{
    const size_t start_B = offsetof(struct binary, key);
    return hash_bytes((const char *)bytes + start_B, size_B - start_B);
}

static struct binary *pack(const struct compiler_output *output, struct hash key)
{
    struct binary *binary = malloc(sizeof(*binary) + output->code_B);
    if (!binary)
        return NULL;

    binary->key = key;
    binary->code_B = output->code_B;
    memcpy(&binary->info, &output->info, sizeof(binary->info));
    memcpy(binary->code, output->code, output->code_B);
    binary->checksum = checksum(binary, binary_size(binary));
    return binary;
}

static bool fits_scratch_ring(const struct device *device, const struct compiler_info *info)
{
    uint32_t limit_B = device->vendor->max_subgroup_scratch_B / info->subgroup_size;
    if (info->scratch_B > limit_B)
        log_line("cannot compile a shader: it needs %u bytes of private memory, and %u fit",
                 info->scratch_B, limit_B);
    return info->scratch_B <= limit_B;
}

VkResult binary_compile(const struct device *device, const struct compiler_input *input,
                        struct hash key, struct binary **binary)
{
    struct compiler_output output;
    enum compiler_result compiled = compiler_compile(input, &output);
    if (compiled == COMPILER_NO_MEMORY)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (compiled != COMPILER_SUCCESS) {
        log_line("cannot compile a shader: %s", output.error);
        return VK_ERROR_UNKNOWN;
    }

    VkResult result = VK_ERROR_UNKNOWN;
    if (fits_scratch_ring(device, &output.info)) {
        *binary = pack(&output, key);
        result = *binary ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
    }

    free(output.code);
    return result;
}

size_t binary_check(const void *bytes, size_t size_B)
{
    struct binary header;
    if (size_B < BINARY_HEADER_B)
        return 0;

    memcpy(&header, bytes, BINARY_HEADER_B);
    if (header.code_B > size_B - BINARY_HEADER_B)
        return 0;

    size_t binary_B = binary_size(&header);
    return hash_equal(header.checksum, checksum(bytes, binary_B)) ? binary_B : 0;
}
