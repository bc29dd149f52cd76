/* A descriptor set layout places each binding in the set's memory or, for a dynamic buffer, among
 * the descriptors that are copied to the root when the set is bound.
 *
 * Images, samplers and texel buffers take no room: no shader that uses one compiles. */
#ifndef ICD_VK_SET_LAYOUT_H
#define ICD_VK_SET_LAYOUT_H

#include "icd/vk/object.h"
#include "icd/vk/root.h"

#include <stdatomic.h>

#define SET_ALIGNMENT_B COMPILER_SET_ALIGNMENT_B

/* Sets and pipeline layouts may outlive the handle, and hold references. So the layout
 * comes from the device's allocator. */
struct set_layout {
    struct object base;
    atomic_uint references;

    uint64_t size_B; /* without a binding of variable size, which comes last */
    uint32_t dynamic_count;
    const struct compiler_binding *variable; /* or NULL */

    /* By binding number. A dynamic buffer's offset counts from the set's first one. */
    uint32_t binding_count;
    struct compiler_binding bindings[];
};
DEFINE_HANDLE(set_layout, VkDescriptorSetLayout)

struct set_layout *set_layout_ref(struct set_layout *layout);
void set_layout_unref(struct device *device, struct set_layout *layout);

enum compiler_binding_kind binding_kind(VkDescriptorType type);

/* The size of what Vulkan counts as one descriptor of this kind. */
uint32_t binding_element_size(enum compiler_binding_kind kind);

/* How much of a set's memory that many descriptors take. */
uint64_t binding_size_in_set(enum compiler_binding_kind kind, uint32_t count);

#endif
