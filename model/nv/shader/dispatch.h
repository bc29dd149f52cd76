/* NVIDIA's streaming multiprocessors, as the compute engine sees them: they run one grid.
 *
 * The core keeps decoded programs and its workers' registers between grids. It belongs to one
 * channel, which runs one grid at a time; different cores may run at once. */
#ifndef MODEL_NV_SHADER_DISPATCH_H
#define MODEL_NV_SHADER_DISPATCH_H

#include "model/shader/runner.h"

enum {
    SASS_CONSTANT_BANKS = 32
};

struct sass_core;

struct sass_core_options {
    unsigned sm;             /* 75, 86, 89 or 90 */
    unsigned sm_count;       /* How many multiprocessors the chip has... */
    unsigned warps_per_sm;   /* ...and how many warps each holds, for the special registers. */
    unsigned graphics_class; /* It decides how a texture header is laid out. */

    struct runner_options runner;
};

struct sass_constant_bank {
    bool valid;
    uint64_t address;
    uint32_t size_B;
    const uint32_t *words; /* In place of the address, for a bank that is on the chip. */
};

/* An engine's texture headers, or its samplers. */
struct sass_pool {
    bool valid;
    bool is_fresh; /* The submission has invalidated their cache. */
    uint64_t address;
    uint32_t maximum_index;
};

/* What a QMD and the engine's state say about a grid. The core checks the limits. */
struct sass_dispatch {
    uint64_t program_address;
    uint32_t grid[3];  /* In workgroups */
    uint32_t block[3]; /* In threads */

    uint32_t register_count;
    uint32_t barrier_count;
    uint32_t shared_size_B; /* On sm_90 with the 1,024 bytes that come before ptxas's variables. */

    /* For each thread. The core keeps local memory itself, so the engine has to check that what
     * SET_SHADER_LOCAL_MEMORY provides is enough. */
    uint32_t local_size_B;

    struct sass_constant_bank banks[SASS_CONSTANT_BANKS];
    struct sass_pool texture_headers;
    struct sass_pool samplers;

    const atomic_bool *cancel; /* Once true, the grid ends with the fault "cancelled". */
};

/* NULL if the host is out of memory. */
struct sass_core *sass_core_create(const struct sass_core_options *options);
void sass_core_destroy(struct sass_core *core);

/* Runs a grid to its end, on the calling thread and the pool's. False means a fault, whose places
 * name the instruction, the warp and the workgroup. Code is read as ACCESS_FETCH, constants as
 * ACCESS_READ_SCALAR, and global memory as ACCESS_READ_VECTOR or, past L1, ACCESS_READ_COHERENT.
 * What was executed goes to the counters of stats.h. */
bool sass_core_dispatch(struct sass_core *core, const struct sass_dispatch *dispatch,
                        struct memory *memory, struct fault *fault);

/* All that the core has executed, counted once a warp. */
uint64_t sass_core_instructions(const struct sass_core *core);

/* The estimate for all that the core has executed; 0 unless someone wants the statistics. */
uint64_t sass_core_cycles(const struct sass_core *core);

#endif
