/* An NVIDIA shader core with memory for code, one constant bank and data. */
#ifndef TESTS_SASS_CORE_RIG_H
#define TESTS_SASS_CORE_RIG_H

#include "model/nv/shader/dispatch.h"

/* Below 4 GiB, so that an offset from RZ or one register can reach it. */
#define SASS_RIG_DATA_ADDRESS 0x100000

enum {
    SASS_RIG_CODE_DWORDS = 1 << 18,
    SASS_RIG_CONSTANT_DWORDS = 256,
    SASS_RIG_DATA_DWORDS = 4096,
};

struct sass_rig {
    unsigned sm;
    struct sass_core *core;
    struct memory *memory;
    struct mapping mappings[3];
    struct sass_dispatch dispatch; /* At first one warp, with 32 registers and one barrier. */
    struct fault fault;

    uint32_t code[SASS_RIG_CODE_DWORDS];
    uint32_t constants[SASS_RIG_CONSTANT_DWORDS];
    _Alignas(16) uint32_t data[SASS_RIG_DATA_DWORDS];
};

/* With checks on. It ends the process if the host is out of memory. */
struct sass_rig *sass_rig_create(unsigned sm, bool portable);
void sass_rig_destroy(struct sass_rig *rig);

/* Runs the dispatch. Gives the name of the check that failed, or "". */
const char *sass_rig_run(struct sass_rig *rig);

#endif
