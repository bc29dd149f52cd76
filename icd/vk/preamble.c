/* The commands with which each of a queue's submissions starts, and the rings that they bind. */
#include "icd/vk/command_buffer.h"

/* Room for one of the two segments in the preamble's block, with its padding. */
#define PREAMBLE_PART_B (MAX_PREAMBLE_WORDS * sizeof(uint32_t) + HEAP_ALIGNMENT_B)

#define SMALL_RING_B (UINT64_C(256) << 20)

static struct winsys_segment finish_preamble_part(struct queue *queue, uint32_t *start,
                                                  uint32_t *end)
{
    size_t offset_B = (char *)start - (char *)queue->preamble_block.map;
    return (struct winsys_segment){.address = queue->preamble_block.address + offset_B,
                                   .size_B = pad_segment(queue->device->vendor, start, end)};
}

static void write_preamble(struct queue *queue)
{
    const struct vendor *vendor = queue->device->vendor;

    uint32_t *start = queue->preamble_block.map;
    uint32_t *end = vendor->write_preamble(queue, start);
    end = vendor->write_scratch_setup(queue, end);
    queue->preamble = finish_preamble_part(queue, start, end);

    start += PREAMBLE_PART_B / sizeof(uint32_t);
    end = vendor->write_scratch_setup(queue, start);
    queue->scratch_setup = finish_preamble_part(queue, start, end);
}

VkResult preamble_init(struct queue *queue)
{
    VkResult result =
        heap_alloc(&queue->device->command_heap, 2 * PREAMBLE_PART_B, &queue->preamble_block);
    if (result == VK_SUCCESS)
        write_preamble(queue);
    return result;
}

static void free_scratch(struct queue *queue)
{
    if (queue->scratch.size_B)
        winsys_memory_destroy(queue->device->winsys, &queue->scratch_memory);
    queue->scratch = (struct scratch_ring){0};
}

void preamble_finish(struct queue *queue)
{
    struct device *device = queue->device;

    free_scratch(queue);
    if (queue->tessellation_ring.range.size_B)
        winsys_memory_destroy(device->winsys, &queue->tessellation_ring);
    heap_free(&device->command_heap, &queue->preamble_block);
}

/* A small ring doubles, so that it seldom has to grow. A large one takes only what is needed. */
static uint32_t next_subgroup_scratch(const struct queue *queue, uint32_t needed_B)
{
    const struct physical_device *physical = queue->device->physical;
    const struct vendor *vendor = physical->vendor;
    uint32_t doubled_B =
        CLAMP(2 * queue->scratch.subgroup_B, needed_B, vendor->max_subgroup_scratch_B);
    return vendor->scratch_ring_size(physical, doubled_B) <= SMALL_RING_B ? doubled_B : needed_B;
}

/* Earlier work uses the old ring and the old preamble, so this waits for it. */
static VkResult grow_scratch(struct queue *queue, uint32_t needed_B)
{
    struct device *device = queue->device;
    uint32_t subgroup_B = next_subgroup_scratch(queue, needed_B);
    uint64_t size_B = device->vendor->scratch_ring_size(device->physical, subgroup_B);

    VkResult result = device_wait(device, &queue->sent, 1, 0, UINT64_MAX);
    if (result != VK_SUCCESS)
        return result;

    /* There may be no room for both rings. */
    free_scratch(queue);

    struct winsys_memory *memory = &queue->scratch_memory;
    result =
        result_from_winsys(winsys_memory_create(device->winsys, size_B, WINSYS_DEVICE, 0, memory),
                           VK_ERROR_OUT_OF_DEVICE_MEMORY);
    if (result == VK_SUCCESS)
        queue->scratch = (struct scratch_ring){memory->range.address, size_B, subgroup_B};

    write_preamble(queue);
    return result;
}

/* Earlier work uses the old preamble, so this waits for it. */
static VkResult add_tessellation_ring(struct queue *queue)
{
    struct device *device = queue->device;
    uint64_t size_B = device->vendor->tessellation_ring_B;
    if (queue->tessellation_ring.range.size_B)
        return VK_SUCCESS;

    VkResult result = device_wait(device, &queue->sent, 1, 0, UINT64_MAX);
    if (result != VK_SUCCESS)
        return result;

    struct winsys_memory ring;
    enum winsys_result created =
        winsys_memory_create(device->winsys, size_B, WINSYS_DEVICE, WINSYS_MEMORY_IN_WINDOW, &ring);
    if (created != WINSYS_SUCCESS)
        return result_from_winsys(created, VK_ERROR_OUT_OF_DEVICE_MEMORY);

    queue->tessellation_ring = ring;
    write_preamble(queue);
    return VK_SUCCESS;
}

VkResult preamble_provide_rings(struct queue *queue, const struct submission *submission)
{
    VkResult result = VK_SUCCESS;
    if (submission->subgroup_scratch_B > queue->scratch.subgroup_B)
        result = grow_scratch(queue, submission->subgroup_scratch_B);
    if (result == VK_SUCCESS && submission->needs_tessellation_ring)
        result = add_tessellation_ring(queue);
    return result;
}
