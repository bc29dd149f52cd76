/* A descriptor set layout places each binding in the set's memory or, for a dynamic buffer, among
 * the descriptors that are copied to the root when the set is bound. */
#ifndef ICD_VK_SET_LAYOUT_H
#define ICD_VK_SET_LAYOUT_H

#include "icd/vk/root.h"
#include "icd/vk/sampler.h"
#include "icd/vk/vendor.h"

#include <stdatomic.h>

#define SET_ALIGNMENT_B COMPILER_SET_ALIGNMENT_B

struct set_binding {
    struct compiler_binding place;
    const struct sampler *immutable_samplers; /* copies, one for each element; or NULL */
};

/* Sets and pipeline layouts may outlive the handle, and hold references. So the layout
 * comes from the device's allocator. */
struct set_layout {
    struct object base;
    atomic_uint references;

    uint64_t size_B; /* without a binding of variable size, which comes last */
    uint32_t dynamic_count;
    const struct set_binding *variable; /* or NULL */
    bool has_immutable_samplers;

    /* By binding number. A dynamic buffer's offset counts from the set's first one. */
    uint32_t binding_count;
    struct set_binding bindings[];
};
DEFINE_HANDLE(set_layout, VkDescriptorSetLayout)

struct set_layout *set_layout_ref(struct set_layout *layout);
void set_layout_unref(struct device *device, struct set_layout *layout);

/* A binding of that many descriptors, which has no offset yet. For an inline block, Vulkan counts
 * each byte as one. */
struct compiler_binding describe_binding(const struct vendor *vendor, VkDescriptorType type,
                                         uint32_t count);

/* How much of a set's memory that many of a binding's elements take. */
uint64_t binding_size_in_set(const struct compiler_binding *binding, uint32_t count);

#endif
