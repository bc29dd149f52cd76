#include "hw/nv/occupancy.h"

#include "hw/nv/chips.h"
#include "hw/nv/isa/isa.h"

/* An SM has four partitions, each with its own warps and registers. */
#define PARTITIONS 4
#define GPRS_PER_PARTITION (NV_GPRS_PER_SM / PARTITIONS / NV_WARP_LANES) /* of a whole warp */

/* An unknown sm gets the last row, which has the most room. */
static const struct nv_chip *chip_of(unsigned sm)
{
    unsigned row = 0;
    while (row < NV_CHIP_COUNT - 1 && nv_chips[row].sm != sm)
        row++;
    return &nv_chips[row];
}

unsigned nv_warps_for_gprs(unsigned sm, unsigned gprs)
{
    unsigned warps = GPRS_PER_PARTITION / align_up(MAX(gprs, 1), NV_GPR_GRANULE) * PARTITIONS;
    return CLAMP(warps, PARTITIONS, chip_of(sm)->warps_per_sm);
}

unsigned nv_gprs_for_warps(unsigned warps)
{
    unsigned gprs =
        align_down(GPRS_PER_PARTITION / divide_round_up(warps, PARTITIONS), NV_GPR_GRANULE);
    return MIN(gprs, NV_MAX_GPRS);
}

unsigned nv_warps_for_workgroups(unsigned sm, unsigned lanes, unsigned shared_B)
{
    const struct nv_chip *chip = chip_of(sm);
    unsigned most_shared_B = chip->shared_sizes_KiB[chip->shared_size_count - 1] * 1024;
    unsigned warps = divide_round_up(lanes, NV_WARP_LANES);

    unsigned workgroups = MIN(chip->workgroups_per_sm, chip->warps_per_sm / warps);
    if (shared_B)
        workgroups = MIN(workgroups, most_shared_B / shared_B);
    return MAX(workgroups, 1) * warps;
}
