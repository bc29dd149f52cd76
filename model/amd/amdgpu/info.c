/* AMDGPU_INFO: what the device says about itself. */
#include "hw/amd/amdgpu.h"
#include "model/amd/amdgpu/amdgpu.h"
#include "model/amd/cp/cp.h"
#include "model/kernel/kernel.h"

#include <amdgpu_drm.h>
#include <errno.h>

/* Debian 12's header is older than the version modelled. */
#ifndef AMDGPU_INFO_MAX_IBS
#define AMDGPU_INFO_MAX_IBS 0x22
#endif

enum {
    GB_ADDR_CONFIG_OFFSET = 0x263e, /* In words */
    IP_TYPE_COUNT = 10,
    FIRMWARE_FEATURE = 42,
};

/* What follows tcc_disabled_mask in drm_amdgpu_info_device. */
struct device_info_tail {
    uint64_t min_engine_clock;
    uint64_t min_memory_clock;
    uint32_t tcp_cache_size; /* The caches are in KiB. */
    uint32_t num_sqc_per_wgp;
    uint32_t sqc_data_cache_size;
    uint32_t sqc_inst_cache_size;
    uint32_t gl1c_cache_size;
    uint32_t gl2c_cache_size;
    uint64_t mall_size;
};

#define DEVICE_INFO_HEAD_B \
    (offsetof(struct drm_amdgpu_info_device, tcc_disabled_mask) + sizeof(uint64_t))

static int reply(const struct drm_amdgpu_info *request, const void *data, size_t size_B)
{
    memcpy(user_pointer(request->return_pointer), data, MIN(size_B, request->return_size));
    return 0;
}

static int reply_32(const struct drm_amdgpu_info *request, uint32_t value)
{
    return reply(request, &value, sizeof(value));
}

static int reply_64(const struct drm_amdgpu_info *request, uint64_t value)
{
    return reply(request, &value, sizeof(value));
}

static void describe_engines(const struct amd_chip *chip, struct drm_amdgpu_info_device *info)
{
    info->enabled_rb_pipes_mask = amd_chip_backend_mask(chip);
    for (unsigned engine = 0; engine < chip->shader_engines; engine++) {
        if (chip->disabled_engine_mask >> engine & 1)
            continue;

        for (unsigned array = 0; array < chip->arrays_per_engine; array++) {
            info->cu_bitmap[engine][array] = low_bits(chip->units_per_array);
            info->cu_ao_bitmap[engine][array] = low_bits(chip->units_per_array);
            info->cu_active_number += chip->units_per_array;
        }
    }
}

static int reply_device(const struct drm_amdgpu_info *request, const struct amd_chip *chip)
{
    struct drm_amdgpu_info_device head = {
        .device_id = chip->pci_device_id,
        .chip_rev = chip->chip_rev,
        .external_rev = chip->first_external_rev + chip->chip_rev,
        .pci_rev = chip->pci_revision,
        .family = chip->family,
        .num_shader_engines = chip->shader_engines,
        .num_shader_arrays_per_engine = chip->arrays_per_engine,
        .gpu_counter_freq = CP_CLOCK_kHz,
        .max_engine_clock = chip->engine_clock_kHz,
        .max_memory_clock = chip->memory_clock_kHz,
        .num_rb_pipes = chip->render_backends,
        .num_hw_gfx_contexts = 8,
        .ids_flags = chip->is_apu ? AMDGPU_IDS_FLAGS_FUSION : 0,
        .virtual_address_offset = AMDGPU_VA_RESERVED_B,
        .virtual_address_max = AMDGPU_VA_LOW_END,
        .virtual_address_alignment = KERNEL_PAGE_B,
        .pte_fragment_size = 2 << 20,
        .gart_page_size = KERNEL_PAGE_B,
        .ce_ram_size = 64 << 10,
        .vram_type = chip->is_apu ? AMDGPU_VRAM_TYPE_DDR5 : AMDGPU_VRAM_TYPE_GDDR6,
        .vram_bit_width = chip->memory_bus_bits,
        .gc_double_offchip_lds_buf = 1,
        .wave_front_size = 32,
        .num_shader_visible_vgprs = 1024,
        .num_cu_per_sh = chip->units_per_array,
        .num_tcc_blocks = chip->l2_slices,
        .gs_vgt_table_depth = 32,
        .gs_prim_buffer_depth = 1792,
        .max_gs_waves_per_vgt = 32,
        .high_va_offset = AMDGPU_VA_HIGH_START,
        .high_va_max = AMDGPU_VA_HIGH_END,
    };
    describe_engines(chip, &head);

    /* Linux knows the caches' sizes only of later chips. */
    struct device_info_tail tail = {.mall_size = chip->mall_size_B};

    uint8_t info[DEVICE_INFO_HEAD_B + sizeof(tail)];
    memcpy(info, &head, DEVICE_INFO_HEAD_B);
    memcpy(info + DEVICE_INFO_HEAD_B, &tail, sizeof(tail));
    return reply(request, info, sizeof(info));
}

static int reply_hw_ip(const struct drm_amdgpu_info *request, const struct amd_chip *chip)
{
    if (request->query_hw_ip.type >= IP_TYPE_COUNT || request->query_hw_ip.ip_instance)
        return -EINVAL;

    struct amdgpu_hw_ip_info info = {0};
    unsigned rings = amdgpu_ring_count(request->query_hw_ip.type);
    if (rings) {
        info.hw_ip_version_major = 10;
        info.ib_start_alignment = AMDGPU_IB_ALIGNMENT_B;
        info.ib_size_alignment = AMDGPU_IB_ALIGNMENT_B;
        info.available_rings = low_bits(rings);
        info.ip_discovery_version = AMDGPU_IP_VERSION(10, 3, chip->gfx_revision);
    }
    return reply(request, &info, sizeof(info));
}

static int reply_firmware(const struct drm_amdgpu_info *request)
{
    struct drm_amdgpu_info_firmware info = {0};
    switch (request->query_fw.fw_type) {
    case AMDGPU_INFO_FW_GFX_ME:
        info = (struct drm_amdgpu_info_firmware){64, FIRMWARE_FEATURE};
        break;
    case AMDGPU_INFO_FW_GFX_PFP:
        info = (struct drm_amdgpu_info_firmware){95, FIRMWARE_FEATURE};
        break;
    case AMDGPU_INFO_FW_GFX_MEC:
        info = (struct drm_amdgpu_info_firmware){104, FIRMWARE_FEATURE};
        break;
    }
    return reply(request, &info, sizeof(info));
}

static struct drm_amdgpu_heap_info describe_heap(const struct heap *heap)
{
    return (struct drm_amdgpu_heap_info){
        .total_heap_size = heap->size_B,
        .usable_heap_size = heap->size_B,
        .heap_usage = heap->used_B,
        .max_allocation = heap->size_B / 4 * 3,
    };
}

/* The host can map all of VRAM, as it can with a resizable BAR. */
static int reply_memory(const struct drm_amdgpu_info *request, const struct amdgpu_device *device)
{
    struct drm_amdgpu_memory_info info = {
        .vram = describe_heap(&device->vram),
        .cpu_accessible_vram = describe_heap(&device->vram),
        .gtt = describe_heap(&device->gtt),
    };
    return reply(request, &info, sizeof(info));
}

static int reply_heap_sizes(const struct drm_amdgpu_info *request, const struct amd_chip *chip)
{
    struct drm_amdgpu_info_vram_gtt info = {chip->vram_size_B, chip->vram_size_B, chip->gtt_size_B};
    return reply(request, &info, sizeof(info));
}

static int reply_register(const struct drm_amdgpu_info *request, const struct amd_chip *chip)
{
    uint32_t offset = request->read_mmr_reg.dword_offset;
    if (offset != GB_ADDR_CONFIG_OFFSET || request->read_mmr_reg.count != 1)
        return kernel_refuse(EFAULT, "register 0x%x cannot be read", offset);
    return reply_32(request, chip->gb_addr_config);
}

static int reply_max_ibs(const struct drm_amdgpu_info *request)
{
    uint32_t limits[IP_TYPE_COUNT];
    for (unsigned type = 0; type < IP_TYPE_COUNT; type++)
        limits[type] = amdgpu_max_ibs(type);
    return reply(request, limits, sizeof(limits));
}

/* This query is younger than the version that the model reports. */
static int reply_fault(const struct drm_amdgpu_info *request, const struct gpu_fault *fault)
{
    struct amdgpu_gpuvm_fault answer = {0};

    if (fault->precision_B) {
        answer.addr = align_down(fault->address, AMDGPU_FAULT_PAGE_B);
        answer.status =
            AMDGPU_FAULT_STATUS_MAPPING_ERROR | (fault->writes ? AMDGPU_FAULT_STATUS_RW : 0);
    }
    return reply(request, &answer, sizeof(answer));
}

int amdgpu_ioctl_info(struct drm_file *file, void *argument)
{
    const struct amdgpu_device *device = amdgpu_device_of(file);
    const struct drm_amdgpu_info *request = argument;
    if (!request->return_size || !request->return_pointer)
        return kernel_refuse(EINVAL, "there is no room for the reply");

    switch (request->query) {
    case AMDGPU_INFO_ACCEL_WORKING:
        return reply_32(request, true);
    case AMDGPU_INFO_DEV_INFO:
        return reply_device(request, device->chip);
    case AMDGPU_INFO_HW_IP_INFO:
        return reply_hw_ip(request, device->chip);
    case AMDGPU_INFO_HW_IP_COUNT:
        return reply_32(request, amdgpu_ring_count(request->query_hw_ip.type) > 0);
    case AMDGPU_INFO_FW_VERSION:
        return reply_firmware(request);
    case AMDGPU_INFO_TIMESTAMP:
        return reply_64(request, cp_clock());
    case AMDGPU_INFO_MEMORY:
        return reply_memory(request, device);
    case AMDGPU_INFO_VRAM_GTT:
        return reply_heap_sizes(request, device->chip);
    case AMDGPU_INFO_VRAM_USAGE:
    case AMDGPU_INFO_VIS_VRAM_USAGE:
        return reply_64(request, device->vram.used_B);
    case AMDGPU_INFO_GTT_USAGE:
        return reply_64(request, device->gtt.used_B);
    case AMDGPU_INFO_READ_MMR_REG:
        return reply_register(request, device->chip);
    case AMDGPU_INFO_MAX_IBS:
        return reply_max_ibs(request);
    case AMDGPU_QUERY_GPUVM_FAULT:
        return reply_fault(request, &file->fault);
    default:
        /* Drivers try queries to learn whether they exist, so this gets no line. */
        return -EINVAL;
    }
}
