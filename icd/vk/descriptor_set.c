#include "icd/vk/descriptor_set.h"

#include "icd/vk/buffer.h"
#include "icd/vk/device.h"

/* An element of a binding. An update that runs off the end of one binding goes on in the next. */
struct cursor {
    const struct descriptor_storage *storage;
    const struct compiler_binding *binding;
    uint32_t element;
};

static struct cursor cursor_at(const struct descriptor_storage *storage, uint32_t binding,
                               uint32_t element)
{
    return (struct cursor){storage, &storage->layout->bindings[binding], element};
}

/* Moves to the binding that holds the element, and returns how many elements are left in it. */
static uint32_t cursor_settle(struct cursor *cursor)
{
    while (cursor->element >= cursor->binding->count) {
        cursor->element -= cursor->binding->count;
        cursor->binding++;
    }
    return cursor->binding->count - cursor->element;
}

static void *cursor_take(struct cursor *cursor, uint32_t count)
{
    const struct compiler_binding *binding = cursor->binding;
    char *base = binding->kind == COMPILER_BINDING_IN_ROOT
                     ? (char *)cursor->storage->dynamic_buffers
                     : cursor->storage->memory;
    char *taken = base + binding->offset_B + (size_t)cursor->element * binding->stride_B;
    cursor->element += count;
    return taken;
}

static struct buffer_descriptor describe_buffer(const struct vendor *vendor, const void *source)
{
    /* A template's data need not be aligned. */
    VkDescriptorBufferInfo info;
    memcpy(&info, source, sizeof(info));
    if (!info.buffer)
        return (struct buffer_descriptor){0};

    /* The compiler widens small loads to whole words, so the range is whole words too. */
    uint64_t range_B = buffer_range(info.buffer, info.offset, info.range);
    return (struct buffer_descriptor){
        .address = buffer_address(info.buffer, info.offset),
        .size_B = align_up(MIN(range_B, MAX_BUFFER_RANGE_B), sizeof(uint32_t)),
        .vendor_word = vendor->buffer_descriptor_word,
    };
}

void write_descriptor_entry(const struct vendor *vendor, const struct descriptor_storage *storage,
                            const VkDescriptorUpdateTemplateEntry *entry, const void *data)
{
    enum compiler_binding_kind kind = binding_kind(entry->descriptorType);
    if (kind == COMPILER_BINDING_NONE)
        return;

    struct cursor cursor = cursor_at(storage, entry->dstBinding, entry->dstArrayElement);
    const char *source = (const char *)data + entry->offset;

    for (uint32_t done = 0; done < entry->descriptorCount;) {
        uint32_t room = cursor_settle(&cursor);
        if (kind == COMPILER_BINDING_INLINE) {
            uint32_t size_B = MIN(room, entry->descriptorCount - done);
            memcpy(cursor_take(&cursor, size_B), source + done, size_B);
            done += size_B;
        } else {
            struct buffer_descriptor *descriptor = cursor_take(&cursor, 1);
            *descriptor = describe_buffer(vendor, source + done * entry->stride);
            done++;
        }
    }
}

void write_descriptors(const struct vendor *vendor, const struct descriptor_storage *storage,
                       const VkWriteDescriptorSet *write)
{
    VkDescriptorUpdateTemplateEntry entry = {
        .dstBinding = write->dstBinding,
        .dstArrayElement = write->dstArrayElement,
        .descriptorCount = write->descriptorCount,
        .descriptorType = write->descriptorType,
        .stride = sizeof(VkDescriptorBufferInfo),
    };

    const void *data = write->pBufferInfo;
    if (write->descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
        const VkWriteDescriptorSetInlineUniformBlock *block =
            FIND_IN_CHAIN(write, WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
        data = block->pData;
    }
    write_descriptor_entry(vendor, storage, &entry, data);
}

static void copy_descriptors(const VkCopyDescriptorSet *copy)
{
    struct cursor from = cursor_at(&descriptor_set_from_handle(copy->srcSet)->storage,
                                   copy->srcBinding, copy->srcArrayElement);
    struct cursor to = cursor_at(&descriptor_set_from_handle(copy->dstSet)->storage,
                                 copy->dstBinding, copy->dstArrayElement);

    for (uint32_t left = copy->descriptorCount; left;) {
        uint32_t available = cursor_settle(&from);
        uint32_t room = cursor_settle(&to);
        if (from.binding->kind == COMPILER_BINDING_NONE)
            return;

        uint32_t count = MIN(left, MIN(available, room));
        memcpy(cursor_take(&to, count), cursor_take(&from, count),
               (size_t)count * from.binding->stride_B);
        left -= count;
    }
}

void scoria_UpdateDescriptorSets(VkDevice device, uint32_t write_count,
                                 const VkWriteDescriptorSet *writes, uint32_t copy_count,
                                 const VkCopyDescriptorSet *copies)
{
    for (uint32_t i = 0; i < write_count; i++)
        write_descriptors(device_from_handle(device)->vendor,
                          &descriptor_set_from_handle(writes[i].dstSet)->storage, &writes[i]);
    for (uint32_t i = 0; i < copy_count; i++)
        copy_descriptors(&copies[i]);
}
