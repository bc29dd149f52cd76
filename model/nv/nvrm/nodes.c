/* The two nodes: which ioctls each takes, and mmap. */
#include "model/kernel/descriptor.h"
#include "model/nv/nvrm/nvrm.h"
#include "model/nv/nvrm/objects.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define SYSTEM_MEMORY_B (UINT64_C(1) << 40)

struct rm_gpu rm_gpu;

static int check_version(MAYBE_UNUSED struct rm_file *file, void *argument)
{
    nv_ioctl_rm_api_version_t *request = argument;
    request->reply = NV_RM_API_VERSION_REPLY_RECOGNIZED;

    /* A relaxed check compares the branch and its dot. */
    bool is_relaxed = request->cmd == NV_RM_API_VERSION_CMD_RELAXED;
    size_t length = is_relaxed ? strcspn(NVRM_VERSION, ".") + 1 : sizeof(NVRM_VERSION);
    bool is_query = request->cmd == NV_RM_API_VERSION_CMD_QUERY;
    if (!is_query && !strncmp(request->versionString, NVRM_VERSION, length))
        return 0;

    snprintf(request->versionString, sizeof(request->versionString), "%s", NVRM_VERSION);
    return is_query ? 0 : kernel_refuse(EINVAL, "the client's version is not %s", NVRM_VERSION);
}

static int describe_cards(nv_ioctl_card_info_t *cards, size_t count)
{
    if (!count)
        return kernel_refuse(EINVAL, "the array has no room for a card");

    memset(cards, 0, count * sizeof(*cards));
    cards[0] = (nv_ioctl_card_info_t){
        .valid = true,
        .pci_info = {.bus = RM_GPU_ID >> 8,
                     .vendor_id = NV_PCI_VENDOR_ID,
                     .device_id = rm_gpu.chip->pci_device_id},
        .gpu_id = RM_GPU_ID,
        .fb_size = rm_gpu.vram.size_B,
    };
    return 0;
}

static int register_fd(struct rm_file *file, void *argument)
{
    const nv_ioctl_register_fd_t *request = argument;
    const struct rm_file *control = rm_file_of(request->ctl_fd);
    if (file->is_registered)
        return kernel_refuse(EINVAL, "the file is registered already");
    if (!control || !control->is_control || control == file)
        return kernel_refuse(EINVAL, "descriptor %d is not another of the control node",
                             request->ctl_fd);

    file->is_registered = true;
    return 0;
}

/* A call that the node answers with an errno, and one that RM answers with a status. */
#define NODE_ROW(escape, type, handler)                       \
    {                                                         \
#escape, escape, sizeof(type), .node_call = (handler) \
    }
#define RM_ROW(escape, type, status, handler)                                       \
    {                                                                               \
#escape, escape, sizeof(type), offsetof(type, status), .rm_call = (handler) \
    }

static const struct escape {
    const char *name;
    enum nv_escape number;
    size_t size_B;
    size_t status_offset;
    int (*node_call)(struct rm_file *file, void *argument);
    enum nv_status (*rm_call)(struct rm_file *file, void *argument);
} escapes[] = {
    {.name = "NV_ESC_CARD_INFO", .number = NV_ESC_CARD_INFO}, /* It has no fixed size. */
    NODE_ROW(NV_ESC_CHECK_VERSION_STR, nv_ioctl_rm_api_version_t, check_version),
    NODE_ROW(NV_ESC_REGISTER_FD, nv_ioctl_register_fd_t, register_fd),
    RM_ROW(NV_ESC_RM_ALLOC, NVOS64_PARAMETERS, status, rm_alloc),
    RM_ROW(NV_ESC_RM_FREE, NVOS00_PARAMETERS, status, rm_free),
    RM_ROW(NV_ESC_RM_CONTROL, NVOS54_PARAMETERS, status, rm_control),
    RM_ROW(NV_ESC_RM_MAP_MEMORY, nv_ioctl_nvos33_parameters_with_fd, params.status,
           rm_map_for_host),
    RM_ROW(NV_ESC_RM_UNMAP_MEMORY, NVOS34_PARAMETERS, status, rm_unmap_for_host),
    RM_ROW(NV_ESC_RM_MAP_MEMORY_DMA, NVOS46_PARAMETERS, status, rm_map_for_gpu),
    RM_ROW(NV_ESC_RM_UNMAP_MEMORY_DMA, NVOS47_PARAMETERS, status, rm_unmap_for_gpu),
};

static int call(const struct escape *escape, struct rm_file *file, void *argument, size_t size_B)
{
    kernel_set_call_name(escape->name);
    if (!argument)
        return kernel_refuse(EFAULT, "it has no argument");
    if (!file->is_control && escape->number != NV_ESC_REGISTER_FD)
        return kernel_refuse(EINVAL, "only the control node takes it");
    if (escape->number == NV_ESC_CARD_INFO)
        return describe_cards(argument, size_B / sizeof(nv_ioctl_card_info_t));
    if (size_B != escape->size_B)
        return kernel_refuse(EINVAL, "its argument has %zu bytes, not %zu", escape->size_B, size_B);
    if (escape->node_call)
        return escape->node_call(file, argument);

    uint32_t status = escape->rm_call(file, argument);
    memcpy((uint8_t *)argument + escape->status_offset, &status, sizeof(status));
    return 0;
}

/* Like the real one, it looks only at a request's number and size. */
static int file_ioctl(void *file, unsigned long request, void *argument)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(escapes); i++) {
        if (escapes[i].number == _IOC_NR(request))
            return call(&escapes[i], file, argument, _IOC_SIZE(request));
    }

    kernel_set_call_name("an ioctl");
    return kernel_refuse(EINVAL, "escape 0x%lx is not modelled", _IOC_NR(request));
}

static int file_mmap(void *object, void **address, size_t size_B, int protection, int flags,
                     off_t offset)
{
    const struct rm_file *file = object;
    uint64_t pages_B = align_up(size_B, KERNEL_PAGE_B);

    kernel_set_call_name("mmap");
    if (!file->mapped)
        return kernel_refuse(EINVAL, "no NV_ESC_RM_MAP_MEMORY has named this descriptor");
    if (offset)
        return kernel_refuse(EINVAL, "the offset must be 0");
    if (!file->is_control && pages_B != file->mapped_B)
        return kernel_refuse(ENXIO, "the GPU's node maps exactly the %" PRIu64 " bytes asked for",
                             file->mapped_B);
    if (!buffer_has_range(file->mapped, file->mapped_offset, pages_B))
        return kernel_refuse(ERANGE, "the memory ends before %zu bytes", size_B);
    return buffer_mmap(file->mapped, file->mapped_offset, address, size_B, protection, flags);
}

static void file_release(void *object)
{
    struct rm_file *file = object;
    rm_free_clients(file);
    buffer_release(file->mapped);
    rm_gpu.open_count -= !file->is_control;
    free(file);
}

static struct gpu_fault file_fault(void *object)
{
    return ((const struct rm_file *)object)->fault;
}

static const struct descriptor_type file_type = {
    .first_fault = file_fault,
    .release = file_release,
    .ioctl = file_ioctl,
    .mmap = file_mmap,
};

struct rm_file *rm_file_of(int fd)
{
    return descriptor_object(fd, &file_type);
}

static int open_file(bool is_control)
{
    if (!rm_gpu.chip) {
        rm_gpu.chip = nv_chip_by_name(NVRM_CHIP);
        rm_gpu.vram.size_B = rm_gpu.chip->vram_size_B;
        rm_gpu.system.size_B = SYSTEM_MEMORY_B;
    }

    struct rm_file *file = calloc(1, sizeof(*file));
    if (!file)
        return -ENOMEM;
    file->is_control = is_control;

    int fd = descriptor_create(&file_type, file);
    if (fd < 0)
        free(file);
    else
        rm_gpu.open_count += !is_control;
    return fd;
}

int nvrm_open(const char *path)
{
    bool is_control = !strcmp(path, NV_CONTROL_NODE);

    kernel_begin_call();
    int fd = is_control || !strcmp(path, NVRM_GPU_NODE) ? open_file(is_control) : -ENOENT;
    return kernel_end_call(fd);
}
