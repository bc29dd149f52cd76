#include "icd/vk/descriptor_set.h"
#include "icd/vk/device.h"

struct descriptor_template {
    struct object base;
    VkPipelineBindPoint bind_point;
    uint32_t entry_count;
    VkDescriptorUpdateTemplateEntry entries[];
};
DEFINE_HANDLE(descriptor_template, VkDescriptorUpdateTemplate)

VkResult scoria_CreateDescriptorUpdateTemplate(VkDevice device,
                                               const VkDescriptorUpdateTemplateCreateInfo *info,
                                               const VkAllocationCallbacks *allocator,
                                               VkDescriptorUpdateTemplate *handle)
{
    uint32_t count = info->descriptorUpdateEntryCount;
    struct descriptor_template *template =
        object_create(device_from_handle(device), allocator,
                      sizeof(*template) + count * sizeof(template->entries[0]));
    if (!template)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    template->bind_point = info->pipelineBindPoint;
    template->entry_count = count;
    for (uint32_t i = 0; i < count; i++)
        template->entries[i] = info->pDescriptorUpdateEntries[i];

    *handle = descriptor_template_to_handle(template);
    return VK_SUCCESS;
}

void scoria_DestroyDescriptorUpdateTemplate(VkDevice device, VkDescriptorUpdateTemplate handle,
                                            const VkAllocationCallbacks *allocator)
{
    object_destroy(device_from_handle(device), allocator, descriptor_template_from_handle(handle));
}

void write_descriptor_template(const struct vendor *vendor,
                               const struct descriptor_storage *storage,
                               VkDescriptorUpdateTemplate handle, const void *data)
{
    const struct descriptor_template *template = descriptor_template_from_handle(handle);
    for (uint32_t i = 0; i < template->entry_count; i++)
        write_descriptor_entry(vendor, storage, &template->entries[i], data);
}

VkPipelineBindPoint descriptor_template_bind_point(VkDescriptorUpdateTemplate handle)
{
    return descriptor_template_from_handle(handle)->bind_point;
}

void scoria_UpdateDescriptorSetWithTemplate(VkDevice device, VkDescriptorSet set,
                                            VkDescriptorUpdateTemplate handle, const void *data)
{
    write_descriptor_template(device_from_handle(device)->vendor,
                              &descriptor_set_from_handle(set)->storage, handle, data);
}
