/* What the AMD back end tells the driver. A part of compiler.h. */
#ifndef COMPILER_AMD_INFO_H
#define COMPILER_AMD_INFO_H

#include "util/macros.h"

#define COMPILER_AMD_MAX_USER_SGPRS 16
#define COMPILER_AMD_ROOT_ADDRESS UINT16_MAX

/* What the driver must set up to launch code on AMD. */
struct compiler_amd_info {
    /* User SGPR i holds the word of the root with this index, or, for COMPILER_AMD_ROOT_ADDRESS,
     * the low word of the address of a copy of the root in memory, of which the code reads the
     * first root_read_B bytes. If the code reads a group count, three SGPRs in a row hold all
     * three, so that an indirect dispatch can load them. */
    uint16_t user_sgprs[COMPILER_AMD_MAX_USER_SGPRS];
    uint32_t user_sgpr_count;
    uint32_t root_read_B;

    /* If the code uses scratch, user SGPRs 0 and 1 instead hold the address of the scratch ring,
     * from which it sets FLAT_SCRATCH; their entries above mean nothing. */

    uint32_t vgprs;
    uint32_t sgprs;
    uint32_t shared_vgprs;   /* wave64 only; a multiple of 8 */
    uint32_t float_mode;     /* COMPUTE_PGM_RSRC1.FLOAT_MODE */
    uint32_t local_id_count; /* how many VGPRs hold the thread id: 1 to 3 */
    bool uses_workgroup_id[3];
    bool uses_workgroup_info; /* COMPUTE_PGM_RSRC2.TG_SIZE_EN */
    bool wgp_mode;
};

#endif
