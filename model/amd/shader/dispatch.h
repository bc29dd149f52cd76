/* The shader core of gfx10.3, as the command processor sees it: it runs one compute dispatch. */
#ifndef MODEL_AMD_SHADER_DISPATCH_H
#define MODEL_AMD_SHADER_DISPATCH_H

#include "hw/amd/pm4/registers.h"
#include "model/shader/runner.h"

/* A core is a runner of this kind, which dispatches and draws share. It counts a vector instruction
 * of a wave64 twice. */
extern const struct core_kind amd_core_kind;

struct shader_dispatch {
    uint64_t program_address;
    unsigned wave_size; /* 32 or 64 */

    /* The COMPUTE_* registers of these names, as written. The core checks their fields. */
    uint32_t pgm_rsrc1;
    uint32_t pgm_rsrc2;
    uint32_t pgm_rsrc3;
    uint32_t tmpring_size;                       /* Read only with SCRATCH_EN. */
    uint32_t user_data[COMPUTE_USER_DATA_COUNT]; /* Read up to USER_SGPR. */
    uint64_t border_colors;                      /* From TA_CS_BC_BASE_ADDR */

    /* In each dimension the workgroups from `start` up to, but not including, `end` run. The last
     * has `last_size` threads, which is `size` unless it is partial. */
    uint32_t start[3];
    uint32_t end[3];
    uint32_t size[3];
    uint32_t last_size[3];

    const atomic_bool *cancel; /* Once true, the dispatch ends with the fault "cancelled". */
};

/* Runs a dispatch to its end, on the calling thread and the pool's. False means a fault, whose
 * places name the instruction, the wave and the workgroup. What was executed goes to the counters
 * of stats.h: "instructions", "opcode.NAME" and "shader.HASH". */
bool shader_core_dispatch(struct runner *core, const struct shader_dispatch *dispatch,
                          struct memory *memory, struct fault *fault);

#endif
