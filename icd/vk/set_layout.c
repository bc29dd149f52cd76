#include "icd/vk/set_layout.h"

#include "icd/vk/device.h"

#define MAX_SET_B \
    ((uint64_t)MAX_DESCRIPTORS * MAX_DESCRIPTOR_B + MAX_INLINE_BLOCKS * MAX_INLINE_BLOCK_B)

struct compiler_binding describe_binding(const struct vendor *vendor, VkDescriptorType type,
                                         uint32_t count)
{
    struct compiler_binding binding = {
        .kind = COMPILER_BINDING_IN_SET,
        .count = count,
        .stride_B = sizeof(struct buffer_descriptor),
    };

    switch (type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
        binding.stride_B = vendor->sampler_descriptor_B;
        break;
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
        binding.sampler_offset_B = vendor->image_descriptor_B;
        binding.stride_B =
            align_up(vendor->image_descriptor_B + vendor->sampler_descriptor_B, SET_ALIGNMENT_B);
        break;
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
        binding.stride_B = vendor->image_descriptor_B;
        break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        binding.stride_B = vendor->texel_buffer_descriptor_B;
        break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
        binding.kind = COMPILER_BINDING_IN_ROOT;
        break;
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
        binding.kind = COMPILER_BINDING_INLINE;
        binding.stride_B = 1;
        break;
    default:
        break;
    }
    return binding;
}

uint64_t binding_size_in_set(const struct compiler_binding *binding, uint32_t count)
{
    if (binding->kind == COMPILER_BINDING_IN_ROOT)
        return 0;
    return align_up((uint64_t)count * binding->stride_B, SET_ALIGNMENT_B);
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
        struct compiler_binding *binding = &layout->bindings[i].place;
        if (binding->kind == COMPILER_BINDING_IN_ROOT) {
            binding->offset_B = layout->dynamic_count * binding->stride_B;
            layout->dynamic_count += binding->count;
        } else {
            binding->offset_B = layout->size_B;
            if (&layout->bindings[i] != layout->variable)
                layout->size_B += binding_size_in_set(binding, binding->count);
        }
    }
}

/* For other types, the pointer may be anything. */
static uint32_t count_immutable_samplers(const VkDescriptorSetLayoutBinding *binding)
{
    bool has_samplers = binding->descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ||
                        binding->descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return has_samplers && binding->pImmutableSamplers ? binding->descriptorCount : 0;
}

static void read_bindings(const struct vendor *vendor, const VkDescriptorSetLayoutCreateInfo *info,
                          struct set_layout *layout)
{
    struct sampler *samplers = (struct sampler *)&layout->bindings[layout->binding_count];

    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *given = &info->pBindings[i];
        struct set_binding *binding = &layout->bindings[given->binding];
        binding->place = describe_binding(vendor, given->descriptorType, given->descriptorCount);

        uint32_t sampler_count = count_immutable_samplers(given);
        if (sampler_count) {
            binding->immutable_samplers = samplers;
            layout->has_immutable_samplers = true;
        }
        for (uint32_t j = 0; j < sampler_count; j++)
            *samplers++ = *sampler_from_handle(given->pImmutableSamplers[j]);
    }
}

VkResult scoria_CreateDescriptorSetLayout(VkDevice device,
                                          const VkDescriptorSetLayoutCreateInfo *info,
                                          MAYBE_UNUSED const VkAllocationCallbacks *allocator,
                                          VkDescriptorSetLayout *handle)
{
    uint64_t binding_count = 0;
    size_t sampler_count = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        binding_count = MAX(binding_count, info->pBindings[i].binding + UINT64_C(1));
        sampler_count += count_immutable_samplers(&info->pBindings[i]);
    }
    if (binding_count > MAX_DESCRIPTORS)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    struct set_layout *layout =
        object_create(device_from_handle(device), NULL,
                      sizeof(*layout) + binding_count * sizeof(layout->bindings[0]) +
                          sampler_count * sizeof(struct sampler));
    if (!layout)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    atomic_init(&layout->references, 1);
    layout->binding_count = binding_count;
    read_bindings(device_from_handle(device)->vendor, info, layout);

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
    if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
        return MIN(room_B, MAX_INLINE_BLOCK_B);
    return MIN(room_B / MAX_DESCRIPTOR_B, MAX_DESCRIPTORS);
}

void scoria_GetDescriptorSetLayoutSupport(VkDevice device,
                                          const VkDescriptorSetLayoutCreateInfo *info,
                                          VkDescriptorSetLayoutSupport *support)
{
    const VkDescriptorSetLayoutBinding *variable = find_variable_binding(info);
    uint64_t fixed_B = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        struct compiler_binding place = describe_binding(
            device_from_handle(device)->vendor, binding->descriptorType, binding->descriptorCount);
        if (binding != variable)
            fixed_B += binding_size_in_set(&place, place.count);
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
