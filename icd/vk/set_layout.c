#include "icd/vk/set_layout.h"

#include "icd/vk/device.h"

#define MAX_SET_B                                                   \
    ((uint64_t)MAX_DESCRIPTORS * sizeof(struct buffer_descriptor) + \
     MAX_INLINE_BLOCKS * MAX_INLINE_BLOCK_B)

enum compiler_binding_kind binding_kind(VkDescriptorType type)
{
    switch (type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
        return COMPILER_BINDING_IN_SET;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
        return COMPILER_BINDING_IN_ROOT;
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
        return COMPILER_BINDING_INLINE;
    default:
        return COMPILER_BINDING_NONE;
    }
}

uint32_t binding_element_size(enum compiler_binding_kind kind)
{
    if (kind == COMPILER_BINDING_NONE)
        return 0;
    return kind == COMPILER_BINDING_INLINE ? 1 : sizeof(struct buffer_descriptor);
}

uint64_t binding_size_in_set(enum compiler_binding_kind kind, uint32_t count)
{
    if (kind == COMPILER_BINDING_IN_ROOT)
        return 0;
    return align_up((uint64_t)count * binding_element_size(kind), SET_ALIGNMENT_B);
}

/* The binding whose size is chosen when a set is allocated, or NULL. */
static const VkDescriptorSetLayoutBinding *
find_variable_binding(const VkDescriptorSetLayoutCreateInfo *info)
{
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        FIND_IN_CHAIN(info, DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    for (uint32_t i = 0; flags && i < flags->bindingCount; i++) {
        if (flags->pBindingFlags[i] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT)
            return &info->pBindings[i];
    }
    return NULL;
}

/* In the order of their numbers, which is also the order of dynamic offsets. */
static void place_bindings(struct set_layout *layout)
{
    for (uint32_t i = 0; i < layout->binding_count; i++) {
        struct compiler_binding *binding = &layout->bindings[i];
        binding->stride_B = binding_element_size(binding->kind);

        if (binding->kind == COMPILER_BINDING_IN_ROOT) {
            binding->offset_B = layout->dynamic_count * binding->stride_B;
            layout->dynamic_count += binding->count;
        } else {
            binding->offset_B = layout->size_B;
            if (binding != layout->variable)
                layout->size_B += binding_size_in_set(binding->kind, binding->count);
        }
    }
}

VkResult scoria_CreateDescriptorSetLayout(VkDevice device,
                                          const VkDescriptorSetLayoutCreateInfo *info,
                                          MAYBE_UNUSED const VkAllocationCallbacks *allocator,
                                          VkDescriptorSetLayout *handle)
{
    uint64_t binding_count = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++)
        binding_count = MAX(binding_count, info->pBindings[i].binding + UINT64_C(1));
    if (binding_count > MAX_DESCRIPTORS)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    struct set_layout *layout =
        object_create(device_from_handle(device), NULL,
                      sizeof(*layout) + binding_count * sizeof(layout->bindings[0]));
    if (!layout)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    atomic_init(&layout->references, 1);
    layout->binding_count = binding_count;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        layout->bindings[binding->binding].kind = binding_kind(binding->descriptorType);
        layout->bindings[binding->binding].count = binding->descriptorCount;
    }

    const VkDescriptorSetLayoutBinding *variable = find_variable_binding(info);
    layout->variable = variable ? &layout->bindings[variable->binding] : NULL;
    place_bindings(layout);

    *handle = set_layout_to_handle(layout);
    return VK_SUCCESS;
}

struct set_layout *set_layout_ref(struct set_layout *layout)
{
    atomic_fetch_add(&layout->references, 1);
    return layout;
}

void set_layout_unref(struct device *device, struct set_layout *layout)
{
    if (layout && atomic_fetch_sub(&layout->references, 1) == 1)
        object_destroy(device, NULL, layout);
}

void scoria_DestroyDescriptorSetLayout(VkDevice device, VkDescriptorSetLayout handle,
                                       MAYBE_UNUSED const VkAllocationCallbacks *allocator)
{
    set_layout_unref(device_from_handle(device), set_layout_from_handle(handle));
}

static uint32_t largest_count(VkDescriptorType type, uint64_t room_B)
{
    if (binding_kind(type) == COMPILER_BINDING_INLINE)
        return MIN(room_B, MAX_INLINE_BLOCK_B);
    return MIN(room_B / sizeof(struct buffer_descriptor), MAX_DESCRIPTORS);
}

void scoria_GetDescriptorSetLayoutSupport(MAYBE_UNUSED VkDevice device,
                                          const VkDescriptorSetLayoutCreateInfo *info,
                                          VkDescriptorSetLayoutSupport *support)
{
    const VkDescriptorSetLayoutBinding *variable = find_variable_binding(info);
    uint64_t fixed_B = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        if (binding != variable)
            fixed_B += binding_size_in_set(binding_kind(binding->descriptorType),
                                           binding->descriptorCount);
    }

    uint64_t room_B = MAX_SET_B - MIN(fixed_B, MAX_SET_B);
    uint32_t variable_count = variable ? largest_count(variable->descriptorType, room_B) : 0;
    support->supported =
        fixed_B <= MAX_SET_B && (!variable || variable->descriptorCount <= variable_count);

    VkDescriptorSetVariableDescriptorCountLayoutSupport *variable_support =
        FIND_IN_CHAIN(support, DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_LAYOUT_SUPPORT);
    if (variable_support)
        variable_support->maxVariableDescriptorCount = variable_count;
}
