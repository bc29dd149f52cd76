#include "icd/vk/binary.h"

#include "icd/vk/device.h"
#include "icd/vk/shader.h"
#include "util/log.h"

#include <inttypes.h>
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

/* A ring that can never be made has to be refused here: at a submission it would lose the device.
 */
static VkResult check_scratch(const struct device *device, const struct compiler_info *info)
{
    if (!info->scratch_B)
        return VK_SUCCESS;

    uint32_t limit_B = device->vendor->max_subgroup_scratch_B / info->subgroup_size;
    if (info->scratch_B > limit_B) {
        log_line("cannot compile a shader: it needs %u bytes of private memory, and %u fit",
                 info->scratch_B, limit_B);
        return VK_ERROR_UNKNOWN;
    }

    const struct physical_device *physical = device->physical;
    uint64_t ring_B = device->vendor->scratch_ring_size(physical, subgroup_scratch_size(info));
    uint64_t heap_B = physical->memory.memoryHeaps[DEVICE_HEAP].size;
    if (ring_B > heap_B) {
        log_line("cannot compile a shader: its %u bytes of private memory take %" PRIu64
                 " on the whole GPU, which has %" PRIu64,
                 info->scratch_B, ring_B, heap_B);
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    return VK_SUCCESS;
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

    VkResult result = check_scratch(device, &output.info);
    if (result == VK_SUCCESS) {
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
