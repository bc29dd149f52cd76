/* A buffer is a range of addresses in the memory that it is bound to. */
#ifndef ICD_VK_BUFFER_H
#define ICD_VK_BUFFER_H

#include "icd/vk/loss.h"

struct buffer {
    struct object base;
    uint64_t address;
    uint64_t size_B;
    struct resident resident;
};
DEFINE_HANDLE(buffer, VkBuffer)

static inline uint64_t buffer_address(VkBuffer handle, VkDeviceSize offset_B)
{
    return buffer_from_handle(handle)->address + offset_B;
}

/* Resolves VK_WHOLE_SIZE. */
static inline uint64_t buffer_range(VkBuffer handle, VkDeviceSize offset_B, VkDeviceSize range_B)
{
    return range_B == VK_WHOLE_SIZE ? buffer_from_handle(handle)->size_B - offset_B : range_B;
}

#endif
