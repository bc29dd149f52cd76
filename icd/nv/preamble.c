/* The commands that every submission starts with, and the queue's scratch ring. */
#include "hw/nv/classes/host.h"
#include "icd/nv/graphics.h"

enum {
    /* The units in which local memory is given to a warp and to a TPC. */
    WARP_SCRATCH_GRANULE_B = 0x200,
    TPC_SCRATCH_GRANULE_B = 0x8000,

    ANY_SM_COUNT = 0xff,
};

/* Generic addresses in these windows mean shared and local memory. They lie above every buffer, at
 * the multiples of 4 GiB that Hopper needs. */
#define SHARED_WINDOW (UINT64_C(1) << 40)
#define LOCAL_WINDOW (SHARED_WINDOW + (UINT64_C(1) << 32))

/* Every warp that a TPC can hold has its own part of the ring. */
static uint64_t tpc_scratch_size(const struct physical_device *physical, uint32_t subgroup_B)
{
    uint64_t warp_B = align_up(subgroup_B, WARP_SCRATCH_GRANULE_B);
    return align_up(warp_B * nv_chip_of(physical)->warps_per_sm * NV_SMS_PER_TPC,
                    TPC_SCRATCH_GRANULE_B);
}

uint64_t nv_scratch_ring_size(const struct physical_device *physical, uint32_t subgroup_B)
{
    return tpc_scratch_size(physical, subgroup_B) * (physical->adapter.core_count / NV_SMS_PER_TPC);
}

uint32_t *nv_write_scratch_setup(const struct queue *queue, uint32_t *words)
{
    const struct scratch_ring *ring = &queue->scratch;
    if (!ring->size_B)
        return words;

    uint64_t tpc_B = tpc_scratch_size(queue->device->physical, ring->subgroup_B);
    if (queue->can_draw)
        words =
            NV_SEND(words, 3D, NVC5C0_SET_SHADER_LOCAL_MEMORY_A, NV_HIGH_LOW(ring->address),
                    NV_HIGH_LOW(ring->size_B), align_up(ring->subgroup_B, WARP_SCRATCH_GRANULE_B));

    words = NV_SEND(words, COMPUTE, NVC5C0_SET_SHADER_LOCAL_MEMORY_A, NV_HIGH_LOW(ring->address));
    return NV_SEND(words, COMPUTE, NVC5C0_SET_SHADER_LOCAL_MEMORY_NON_THROTTLED_A,
                   NV_HIGH_LOW(tpc_B), ANY_SM_COUNT);
}

static uint32_t *bind_header_pools(uint32_t *words, const struct device *device,
                                   enum nv_subchannel engine)
{
    const struct slot_table *images = &device->tables[TABLE_IMAGES];
    const struct slot_table *samplers = &device->tables[TABLE_SAMPLERS];

    if (nv_chip_of(device->physical)->class_3d >= HOPPER_A)
        *words++ = NV_HEADER(IMMD_DATA_METHOD, engine, NVC5C0_SET_TEXTURE_HEADER_VERSION, 1);

    words = nv_send_words(
        words, engine, NVC5C0_SET_TEX_HEADER_POOL_A,
        NV_WORDS(NV_HIGH_LOW(images->memory.range.address), images->shape.slot_count - 1));
    words = nv_send_words(
        words, engine, NVC5C0_SET_TEX_SAMPLER_POOL_A,
        NV_WORDS(NV_HIGH_LOW(samplers->memory.range.address), samplers->shape.slot_count - 1));

    *words++ = NV_HEADER(IMMD_DATA_METHOD, engine, NVC5C0_INVALIDATE_TEXTURE_HEADER_CACHE, 0);
    *words++ = NV_HEADER(IMMD_DATA_METHOD, engine, NVC5C0_INVALIDATE_SAMPLER_CACHE, 0);
    *words++ = NV_HEADER(IMMD_DATA_METHOD, engine, NVC5C0_INVALIDATE_TEXTURE_DATA_CACHE, 0);
    return words;
}

uint32_t *nv_write_preamble(const struct queue *queue, uint32_t *words)
{
    if (nv_has_3d_engine(queue->device->physical)) {
        words = nv_write_graphics_setup(queue, words);
        words = bind_header_pools(words, queue->device, NV_SUBCHANNEL_3D);
    }

    words = NV_SEND(words, COMPUTE, NVC56F_SET_OBJECT,
                    nv_chip_of(queue->device->physical)->class_compute);
    words = bind_header_pools(words, queue->device, NV_SUBCHANNEL_COMPUTE);

    /* The host and other queues may have written anything: code, QMDs and descriptors too. */
    words = nv_write_fresh_start(words);

    words = NV_SEND(words, COMPUTE, NVC5C0_SET_SHADER_SHARED_MEMORY_WINDOW_A,
                    NV_HIGH_LOW(SHARED_WINDOW));
    return NV_SEND(words, COMPUTE, NVC5C0_SET_SHADER_LOCAL_MEMORY_WINDOW_A,
                   NV_HIGH_LOW(LOCAL_WINDOW));
}
