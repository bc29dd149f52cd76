/* The NVIDIA chips that Scoria knows.
 *
 * The first figures hold for a whole architecture. The last are those of the board that the model
 * imitates; a driver takes a real board's from the kernel. */
#ifndef HW_NV_CHIPS_H
#define HW_NV_CHIPS_H

#include "util/macros.h"

/* In pixels. NVK reports these, and leaves the clamp to the hardware. */
#define NV_MAX_POINT_SIZE 2047.9375F
#define NV_POINT_SIZE_STEP 0.0625F

enum {
    NV_PCI_VENDOR_ID = 0x10de,
    NV_PCI_REVISION = 0xa1,
    NV_CHIP_COUNT = 4,
    NV_SMS_PER_TPC = 2,
    NV_MAX_BLOCK_DEPTH = 64, /* In threads: SR_TID has six bits for z. */
    NV_MAX_SHARED_SIZES = 10,
};

struct nv_chip {
    const char *name; /* In lower case, as SCORIA_DEVICE takes it. */

    uint16_t first_chipset; /* The range of the architecture's chips */
    uint16_t last_chipset;
    uint8_t sm; /* Such as 86 */
    uint16_t class_3d;
    uint16_t class_compute;
    uint16_t class_copy;
    uint8_t qmd_major_version; /* The newest that it takes */
    uint8_t qmd_minor_version;
    unsigned warps_per_sm;
    unsigned workgroups_per_sm;

    /* The ways to split an SM's memory: ascending sizes of its shared part. */
    unsigned shared_size_count;
    uint16_t shared_sizes_KiB[NV_MAX_SHARED_SIZES];

    const char *board;
    uint16_t chipset;
    uint16_t pci_device_id;
    unsigned gpc_count;
    unsigned tpc_count;
    uint64_t vram_size_B;
};

extern const struct nv_chip nv_chips[NV_CHIP_COUNT];

/* These give NULL for an unknown chip. A chipset gives the row of its architecture. */
const struct nv_chip *nv_chip_by_name(const char *name);
const struct nv_chip *nv_chip_by_chipset(unsigned chipset);

#endif
