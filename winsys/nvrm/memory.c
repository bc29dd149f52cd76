#include "hw/nv/classes/method.h"
#include "winsys/nvrm/nvrm.h"

#define HOST_PAGE_B 4096

/* A size of page, as each call names it. RM is always told the size: left to choose, it may round
 * a binding up, over the next one. */
struct page_size {
    uint64_t size_B;
    uint32_t attr;
    uint32_t attr2;
    uint32_t binding;
};

static const struct page_size host_pages = {
    .size_B = HOST_PAGE_B,
    .attr = NV_VALUE(NVOS32_ATTR__PAGE_SIZE, 4KB),
    .binding = NV_VALUE(NVOS46_FLAGS__PAGE_SIZE, 4KB) | FLAG(NVOS46_FLAGS__CACHE_SNOOP),
};

static const struct page_size big_pages = {
    .size_B = NVRM_BIG_PAGE_B,
    .attr = NV_VALUE(NVOS32_ATTR__PAGE_SIZE, BIG),
    .binding = NV_VALUE(NVOS46_FLAGS__PAGE_SIZE, BIG),
};

static const struct page_size huge_pages = {
    .size_B = NVRM_HUGE_PAGE_B,
    .attr = NV_VALUE(NVOS32_ATTR__PAGE_SIZE, HUGE),
    .attr2 = NV_VALUE(NVOS32_ATTR2__PAGE_SIZE_HUGE, 2MB),
    .binding = NV_VALUE(NVOS46_FLAGS__PAGE_SIZE, HUGE),
};

static const struct page_size *pages_of(const struct winsys_memory *memory)
{
    if (winsys_is_on_host(memory->placement))
        return &host_pages;
    return memory->range.size_B % NVRM_HUGE_PAGE_B ? &big_pages : &huge_pages;
}

/* The CPU caches all of the host's memory and the GPU snoops, since write combining would make the
 * kernel change each page's attributes. The GPU's L2 must not keep it: barriers rely on that. */
static enum winsys_result allocate_pages(struct nvrm_device *nvrm, struct winsys_memory *memory)
{
    const struct page_size *pages = pages_of(memory);
    NV_MEMORY_ALLOCATION_PARAMS request = {
        .owner = nvrm->client,
        .type = NVOS32_TYPE_IMAGE,
        .flags = NVOS32_ALLOC_FLAGS_ALIGNMENT_FORCE | NVOS32_ALLOC_FLAGS_NO_SCANOUT,
        .attr = pages->attr,
        .attr2 = pages->attr2,
        .size = memory->range.size_B,
        .alignment = pages->size_B,
    };

    bool is_on_host = winsys_is_on_host(memory->placement);
    if (is_on_host) {
        request.attr |= NV_VALUE(NVOS32_ATTR__LOCATION, PCI) |
                        NV_VALUE(NVOS32_ATTR__PHYSICALITY, NONCONTIGUOUS) |
                        NV_VALUE(NVOS32_ATTR__COHERENCY, CACHED);
        request.attr2 |= NV_VALUE(NVOS32_ATTR2__GPU_CACHEABLE, NO);
    } else {
        request.attr |= NV_VALUE(NVOS32_ATTR__LOCATION, VIDMEM) |
                        NV_VALUE(NVOS32_ATTR__PHYSICALITY, ALLOW_NONCONTIGUOUS) |
                        NV_VALUE(NVOS32_ATTR__COHERENCY, WRITE_COMBINE);
        request.attr2 |= NV_VALUE(NVOS32_ATTR2__GPU_CACHEABLE, YES);
    }

    uint32_t class = is_on_host ? NV01_MEMORY_SYSTEM : NV01_MEMORY_LOCAL_USER;
    return nvrm_allocate(nvrm, nvrm->gpu, class, &request, sizeof(request), &memory->handle);
}

/* Completes a request that has the address, and perhaps a kind. */
static enum winsys_result bind_pages(struct nvrm_device *nvrm, const struct winsys_memory *memory,
                                     NVOS46_PARAMETERS request)
{
    request.hClient = nvrm->client;
    request.hDevice = nvrm->gpu;
    request.hDma = nvrm->virtual_memory;
    request.hMemory = memory->handle;
    request.length = memory->range.size_B;
    request.flags |= pages_of(memory)->binding | FLAG(NVOS46_FLAGS__DMA_OFFSET_FIXED);
    return NVRM_CALL(nvrm, NV_ESC_RM_MAP_MEMORY_DMA, request, "bind memory");
}

/* All pages are executable, and the GPU does not cache the host's, so the flags ask for nothing. */
enum winsys_result nvrm_create_memory(struct winsys_device *device, MAYBE_UNUSED uint32_t flags,
                                      struct winsys_memory *memory)
{
    struct nvrm_device *nvrm = nvrm_device(device);
    enum winsys_result result = allocate_pages(nvrm, memory);
    if (result != WINSYS_SUCCESS)
        return result;

    result = bind_pages(nvrm, memory, (NVOS46_PARAMETERS){.dmaOffset = memory->range.address});
    if (result != WINSYS_SUCCESS)
        nvrm_free(nvrm, nvrm->gpu, memory->handle);
    return result;
}

enum winsys_result nvrm_bind_alias(struct winsys_device *device, const struct winsys_memory *memory,
                                   uint64_t address, unsigned kind)
{
    NVOS46_PARAMETERS request = {
        .flags = FLAG(NVOS46_FLAGS__PAGE_KIND_OVERRIDE),
        .kindOverride = kind,
        .dmaOffset = address,
    };
    return bind_pages(nvrm_device(device), memory, request);
}

bool nvrm_unbind(struct winsys_device *device, const struct winsys_memory *memory, uint64_t address)
{
    struct nvrm_device *nvrm = nvrm_device(device);
    NVOS47_PARAMETERS request = {
        .hClient = nvrm->client,
        .hDevice = nvrm->gpu,
        .hDma = nvrm->virtual_memory,
        .hMemory = memory->handle,
        .dmaOffset = address,
    };
    return NVRM_CALL(nvrm, NV_ESC_RM_UNMAP_MEMORY_DMA, request, "unbind memory") == WINSYS_SUCCESS;
}

bool nvrm_destroy_memory(struct winsys_device *device, const struct winsys_memory *memory)
{
    struct nvrm_device *nvrm = nvrm_device(device);
    bool is_unbound = nvrm_unbind(device, memory, memory->range.address);
    nvrm_free(nvrm, nvrm->gpu, memory->handle);
    return is_unbound;
}

/* The object in whose name a memory is mapped. */
static uint32_t mapper_of(const struct nvrm_device *nvrm, const struct winsys_memory *memory)
{
    return memory == &nvrm->usermode ? nvrm->subdevice : nvrm->gpu;
}

void nvrm_unmap_memory(struct winsys_device *device, const struct winsys_memory *memory)
{
    struct nvrm_device *nvrm = nvrm_device(device);
    NVOS34_PARAMETERS request = {
        .hClient = nvrm->client,
        .hDevice = mapper_of(nvrm, memory),
        .hMemory = memory->handle,
        .pLinearAddress = memory->map_offset,
    };
    NVRM_CALL(nvrm, NV_ESC_RM_UNMAP_MEMORY, request, "unmap memory");
}

static enum winsys_result map_through(struct nvrm_device *nvrm, int fd,
                                      struct winsys_memory *memory)
{
    nv_ioctl_nvos33_parameters_with_fd request = {
        .params.hClient = nvrm->client,
        .params.hDevice = mapper_of(nvrm, memory),
        .params.hMemory = memory->handle,
        .params.length = memory->range.size_B,
        .fd = fd,
    };
    enum winsys_result result = nvrm_call(nvrm, NV_ESC_RM_MAP_MEMORY, &request, sizeof(request),
                                          &request.params.status, "map memory");
    if (result != WINSYS_SUCCESS)
        return result;

    memory->map_offset = request.params.pLinearAddress;
    result = winsys_map_file(&nvrm->base, fd, 0, memory);
    if (result != WINSYS_SUCCESS)
        nvrm_unmap_memory(&nvrm->base, memory);
    return result;
}

/* An open file carries one mapping: the control node's for the host's memory, and the card's for
 * what lies on the card. The mapping keeps the file alive. */
enum winsys_result nvrm_map_memory(struct winsys_device *device, struct winsys_memory *memory)
{
    struct nvrm_device *nvrm = nvrm_device(device);

    int fd;
    int error = winsys_is_on_host(memory->placement) ? winsys_open(device, NV_CONTROL_NODE, &fd)
                                                     : nvrm_open_gpu_node(nvrm, &fd);
    if (error)
        return winsys_result_of(error, "open a file for a mapping");

    enum winsys_result result = map_through(nvrm, fd, memory);
    winsys_close_file(device, fd);
    return result;
}

enum winsys_result nvrm_create_mapped(struct nvrm_device *nvrm, uint64_t size_B,
                                      enum winsys_placement placement, struct winsys_memory *memory)
{
    enum winsys_result result = winsys_memory_create(&nvrm->base, size_B, placement, 0, memory);
    if (result == WINSYS_SUCCESS) {
        result = winsys_memory_map(&nvrm->base, memory);
        if (result != WINSYS_SUCCESS)
            winsys_memory_destroy(&nvrm->base, memory);
    }

    if (result != WINSYS_SUCCESS)
        *memory = (struct winsys_memory){0};
    return result;
}
