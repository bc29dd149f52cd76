#include "hw/nv/chips.h"

#include "hw/nv/classes/method.h"

#define GIB (UINT64_C(1) << 30)

const struct nv_chip nv_chips[NV_CHIP_COUNT] = {
    {
        .name = "tu102",
        .first_chipset = 0x160,
        .last_chipset = 0x16f,
        .sm = 75,
        .class_3d = TURING_A,
        .class_compute = TURING_COMPUTE_A,
        .class_copy = TURING_DMA_COPY_A,
        .qmd_major_version = 2,
        .qmd_minor_version = 3,
        .warps_per_sm = 32,
        .workgroups_per_sm = 16,
        .shared_size_count = 2,
        .shared_sizes_KiB = {32, 64},
        .board = "GeForce RTX 2080 Ti",
        .chipset = 0x162,
        .pci_device_id = 0x1e07,
        .gpc_count = 6,
        .tpc_count = 34,
        .vram_size_B = 11 * GIB,
    },
    {
        .name = "ga104",
        .first_chipset = 0x172,
        .last_chipset = 0x17a,
        .sm = 86,
        .class_3d = AMPERE_B,
        .class_compute = AMPERE_COMPUTE_B,
        .class_copy = AMPERE_DMA_COPY_B,
        .qmd_major_version = 3,
        .qmd_minor_version = 0,
        .warps_per_sm = 48,
        .workgroups_per_sm = 16,
        .shared_size_count = 6,
        .shared_sizes_KiB = {0, 8, 16, 32, 64, 100},
        .board = "GeForce RTX 3070",
        .chipset = 0x174,
        .pci_device_id = 0x2484,
        .gpc_count = 6,
        .tpc_count = 23,
        .vram_size_B = 8 * GIB,
    },
    {
        .name = "ad102",
        .first_chipset = 0x190,
        .last_chipset = 0x19f,
        .sm = 89,
        .class_3d = ADA_A,
        .class_compute = ADA_COMPUTE_A,
        .class_copy = AMPERE_DMA_COPY_B,
        .qmd_major_version = 3,
        .qmd_minor_version = 0,
        .warps_per_sm = 48,
        .workgroups_per_sm = 24,
        .shared_size_count = 6,
        .shared_sizes_KiB = {0, 8, 16, 32, 64, 100},
        .board = "GeForce RTX 4090",
        .chipset = 0x192,
        .pci_device_id = 0x2684,
        .gpc_count = 11,
        .tpc_count = 64,
        .vram_size_B = 24 * GIB,
    },
    {
        .name = "gh100",
        .first_chipset = 0x180,
        .last_chipset = 0x18f,
        .sm = 90,
        .class_3d = HOPPER_A,
        .class_compute = HOPPER_COMPUTE_A,
        .class_copy = HOPPER_DMA_COPY_A,
        .qmd_major_version = 4,
        .qmd_minor_version = 0,
        .warps_per_sm = 64,
        .workgroups_per_sm = 32,
        .shared_size_count = 10,
        .shared_sizes_KiB = {0, 8, 16, 32, 64, 100, 132, 164, 196, 228},
        .board = "H100 SXM5",
        .chipset = 0x180,
        .pci_device_id = 0x2330,
        .gpc_count = 8,
        .tpc_count = 66,
        .vram_size_B = 80 * GIB,
    },
};

const struct nv_chip *nv_chip_by_name(const char *name)
{
    for (unsigned i = 0; i < NV_CHIP_COUNT; i++) {
        if (!strcmp(nv_chips[i].name, name))
            return &nv_chips[i];
    }
    return NULL;
}

const struct nv_chip *nv_chip_by_chipset(unsigned chipset)
{
    for (unsigned i = 0; i < NV_CHIP_COUNT; i++) {
        if (chipset >= nv_chips[i].first_chipset && chipset <= nv_chips[i].last_chipset)
            return &nv_chips[i];
    }
    return NULL;
}
