#include "hw/amd/chips.h"

#define MIB (UINT64_C(1) << 20)
#define GIB (UINT64_C(1) << 30)

/* The values of the kernel's AMDGPU_FAMILY_NV and AMDGPU_FAMILY_VGH. */
enum {
    FAMILY_NV = 143,
    FAMILY_VGH = 144,
};

const struct amd_chip amd_chips[AMD_CHIP_COUNT] = {
    {
        .name = "navi21",
        .board = "Radeon RX 6800",
        .family = FAMILY_NV,
        .first_external_rev = 0x28,
        .last_external_rev = 0x31,
        .pci_device_id = 0x73bf,
        .pci_revision = 0xc3,
        .chip_rev = 1,
        .gfx_revision = 0,
        .needs_flush_after_ngg = true,
        .shader_engines = 4,
        .disabled_engine_mask = 0x2,
        .arrays_per_engine = 2,
        .units_per_array = 10,
        .render_backends = 16,
        .gb_addr_config = 0x444,
        .l2_slices = 16,
        .engine_clock_kHz = 2475000,
        .memory_clock_kHz = 1000000,
        .memory_bus_bits = 256,
        .vram_size_B = 16 * GIB,
        .gtt_size_B = 16 * GIB,
        .mall_size_B = 128 * MIB,
    },
    {
        .name = "vangogh",
        .board = "Steam Deck",
        .family = FAMILY_VGH,
        .first_external_rev = 0x01,
        .last_external_rev = 0xfe,
        .pci_device_id = 0x163f,
        .pci_revision = 0xae,
        .gfx_revision = 1,
        .is_apu = true,
        .shader_engines = 1,
        .arrays_per_engine = 1,
        .units_per_array = 8,
        .render_backends = 2,
        .gb_addr_config = 0x142,
        .l2_slices = 4,
        .engine_clock_kHz = 1600000,
        .memory_clock_kHz = 687000,
        .memory_bus_bits = 256,
        .vram_size_B = 1 * GIB,
        .gtt_size_B = 8 * GIB,
    },
};

uint64_t amd_chip_backend_mask(const struct amd_chip *chip)
{
    unsigned per_engine = chip->render_backends / chip->shader_engines;
    uint64_t mask = 0;

    for (unsigned engine = 0; engine < chip->shader_engines; engine++) {
        if (!(chip->disabled_engine_mask >> engine & 1))
            mask |= low_bits(per_engine) << engine * per_engine;
    }
    return mask;
}

const struct amd_chip *amd_chip_by_name(const char *name)
{
    for (unsigned i = 0; i < AMD_CHIP_COUNT; i++) {
        if (!strcmp(amd_chips[i].name, name))
            return &amd_chips[i];
    }
    return NULL;
}

const struct amd_chip *amd_chip_by_revision(uint32_t family, uint32_t external_rev)
{
    for (unsigned i = 0; i < AMD_CHIP_COUNT; i++) {
        const struct amd_chip *chip = &amd_chips[i];
        if (chip->family == family && external_rev >= chip->first_external_rev &&
            external_rev <= chip->last_external_rev)
            return chip;
    }
    return NULL;
}
