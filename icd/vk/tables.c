#include "icd/vk/tables.h"

#include "icd/vk/command_buffer.h"
#include "util/log.h"

#include <stdlib.h>

static int compare_with_entry_point(const void *name, const void *entry_point)
{
    return strcmp(name, ((const struct entry_point *)entry_point)->name);
}

const struct entry_point *find_entry_point(const char *name)
{
    if (!name)
        return NULL;
    return bsearch(name, entry_points, ENTRY_POINT_COUNT, sizeof(entry_points[0]),
                   compare_with_entry_point);
}

void select_extensions(enum extension_kind kind, bool set[EXTENSION_COUNT])
{
    for (unsigned i = 0; i < EXTENSION_COUNT; i++)
        set[i] = extensions[i].kind == kind;
}

VkResult list_extensions(const bool offered[EXTENSION_COUNT], uint32_t *count,
                         VkExtensionProperties *properties)
{
    struct out_array out = OUT_ARRAY(properties, count);
    for (unsigned i = 0; i < EXTENSION_COUNT; i++) {
        if (!offered[i])
            continue;

        VkExtensionProperties *item = out_array_add(&out);
        if (item)
            *item = extensions[i].properties;
    }
    return out.result;
}

static unsigned find_extension(const char *name)
{
    unsigned index = 0;
    while (index < EXTENSION_COUNT && strcmp(name, extensions[index].properties.extensionName) != 0)
        index++;
    return index;
}

VkResult enable_extensions(const bool offered[EXTENSION_COUNT], const char *const *names,
                           uint32_t count, bool enabled[EXTENSION_COUNT])
{
    for (uint32_t i = 0; i < count; i++) {
        unsigned index = find_extension(names[i]);
        if (index == EXTENSION_COUNT || !offered[index])
            return VK_ERROR_EXTENSION_NOT_PRESENT;
        enabled[index] = true;
    }
    return VK_SUCCESS;
}

void fill_chain(void *chain, const struct chained_member *members, const void *flat)
{
    for (VkBaseOutStructure *link = chain; link; link = link->pNext) {
        for (const struct chained_member *member = members; member->name; member++) {
            if (member->structure == link->sType)
                memcpy((char *)link + member->offset_B, (const char *)flat + member->flat_offset_B,
                       member->size_B);
        }
    }
}

VkResult refuse_command(const char *name)
{
    log_line("%s needs a feature that this device does not have", name);
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

void refuse_recording(VkCommandBuffer handle, const char *name)
{
    command_buffer_fail(command_buffer_from_handle(handle), refuse_command(name));
}
