/* Descriptor sets, and the writes that fill them, whether from vkUpdateDescriptorSets, from a
 * template or as push descriptors. */
#ifndef ICD_VK_DESCRIPTOR_SET_H
#define ICD_VK_DESCRIPTOR_SET_H

#include "icd/vk/set_layout.h"
#include "icd/vk/vendor.h"

#include <sys/queue.h>

/* Where descriptors are written. */
struct descriptor_storage {
    struct set_layout *layout;
    char *memory;
    struct buffer_descriptor *dynamic_buffers;
};

struct descriptor_set {
    struct object base;
    LIST_ENTRY(descriptor_set) in_pool;
    struct descriptor_storage storage;
    uint64_t address;
    uint64_t size_B;
    struct buffer_descriptor dynamic_buffers[];
};
DEFINE_HANDLE(descriptor_set, VkDescriptorSet)

/* `variable_count` is the size of the layout's variable binding, if it has one. */
void write_immutable_samplers(const struct vendor *vendor, const struct descriptor_storage *storage,
                              uint32_t variable_count);

void write_descriptors(const struct vendor *vendor, const struct descriptor_storage *storage,
                       const VkWriteDescriptorSet *write);

/* `data` is the application's, into which the entry's offset points. */
void write_descriptor_entry(const struct vendor *vendor, const struct descriptor_storage *storage,
                            const VkDescriptorUpdateTemplateEntry *entry, const void *data);

void write_descriptor_template(const struct vendor *vendor,
                               const struct descriptor_storage *storage,
                               VkDescriptorUpdateTemplate handle, const void *data);

/* Where a template for push descriptors pushes them. */
VkPipelineBindPoint descriptor_template_bind_point(VkDescriptorUpdateTemplate handle);

#endif
