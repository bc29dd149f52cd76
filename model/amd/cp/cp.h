/* The command processor of gfx10.3: it runs the PM4 packets of one ring.
 *
 * No state passes from one submission to the next, since another process may run between them. It
 * knows nothing of the kernel's lock; one thread at a time may use it. */
#ifndef MODEL_AMD_CP_CP_H
#define MODEL_AMD_CP_CP_H

#include "hw/amd/chips.h"
#include "model/kernel/memory.h"

#include <stdatomic.h>

enum {
    CP_CLOCK_kHz = 100000
};

enum cp_ring {
    CP_RING_GFX,
    CP_RING_COMPUTE,
};

/* An indirect buffer, as the kernel puts it on a ring. */
struct cp_ib {
    uint64_t address;
    uint32_t size_words;
    bool invalidate_caches; /* In the first one: the kernel does so before the submission. */
};

struct cp;

/* Once `*cancel` is true, a submission ends soon with a fault. NULL for want of memory. */
struct cp *cp_create(const struct amd_chip *chip, enum cp_ring ring, bool checks,
                     const atomic_bool *cancel);
void cp_destroy(struct cp *cp);

/* Runs a submission to its end. False means a fault. */
bool cp_run(struct cp *cp, const struct cp_ib *ibs, unsigned ib_count,
            const struct mapping *mappings, size_t mapping_count, struct fault *fault);

/* The GPU's clock, which timestamps read. */
uint64_t cp_clock(void);

#endif
