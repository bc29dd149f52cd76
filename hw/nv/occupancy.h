/* How registers and shared memory limit the number of warps on an SM. Counts of GPRs here include
 * the two that the hardware keeps. */
#ifndef HW_NV_OCCUPANCY_H
#define HW_NV_OCCUPANCY_H

#include "util/macros.h"

/* A thread's last two registers hold its program counter. */
#define NV_HARDWARE_GPRS 2
#define NV_MAX_GPRS 255

/* The registers of an SM, and how many of them a thread gets at a time. */
#define NV_GPRS_PER_SM 65536
#define NV_GPR_GRANULE 8

unsigned nv_warps_for_gprs(unsigned sm, unsigned gprs);

/* The most GPRs that a thread can have with this many warps on its SM. */
unsigned nv_gprs_for_warps(unsigned warps);

/* How many warps fit on an SM, whatever their registers; never less than one workgroup's. */
unsigned nv_warps_for_workgroups(unsigned sm, unsigned lanes, unsigned shared_B);

#endif
