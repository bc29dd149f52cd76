/* The AMD chips that Scoria knows.
 *
 * A driver takes a real device's figures from the kernel, since they differ between boards, and
 * only its name from here. The figures are those of the board that the model imitates. */
#ifndef HW_AMD_CHIPS_H
#define HW_AMD_CHIPS_H

#include "util/macros.h"

enum {
    AMD_PCI_VENDOR_ID = 0x1002,
    AMD_CHIP_COUNT = 2,
};

struct amd_chip {
    const char *name; /* In lower case, as SCORIA_DEVICE takes it. */
    const char *board;

    /* How the kernel identifies the chip: AMDGPU_FAMILY_*, and a range of external_rev. */
    uint32_t family;
    uint32_t first_external_rev;
    uint32_t last_external_rev;

    uint16_t pci_device_id;
    uint8_t pci_revision;
    uint8_t chip_rev;     /* The board's external_rev is first_external_rev plus this. */
    uint8_t gfx_revision; /* The last number of the graphics block's version, 10.3.x. */
    bool is_apu;
    bool needs_flush_after_ngg; /* VGT_FLUSH, before a draw without NGG */

    unsigned shader_engines;
    unsigned disabled_engine_mask;
    unsigned arrays_per_engine;
    unsigned units_per_array; /* Compute units */
    unsigned render_backends;
    uint32_t gb_addr_config;
    unsigned l2_slices;
    unsigned engine_clock_kHz;
    unsigned memory_clock_kHz;
    unsigned memory_bus_bits;
    uint64_t vram_size_B;
    uint64_t gtt_size_B;
    uint64_t mall_size_B;
};

extern const struct amd_chip amd_chips[AMD_CHIP_COUNT];

/* A bit for each render backend that the board has enabled. */
uint64_t amd_chip_backend_mask(const struct amd_chip *chip);

/* These give NULL for an unknown chip. */
const struct amd_chip *amd_chip_by_name(const char *name);
const struct amd_chip *amd_chip_by_revision(uint32_t family, uint32_t external_rev);

#endif
