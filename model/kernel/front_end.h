/* What every vendor's command processor does alike: it reads a stream, starts commands for the
 * checks, and signals and waits through memory. It needs no lock, and belongs to one thread.
 * Functions that give false have set the fault. */
#ifndef MODEL_KERNEL_FRONT_END_H
#define MODEL_KERNEL_FRONT_END_H

#include "model/kernel/hazards.h"

#include <stdatomic.h>

/* A write that lands once earlier commands have finished. A wait for it proves that they have. */
struct release {
    uint64_t address;
    unsigned size_B; /* 0 if it writes nothing, 4 or 8 */
    struct progress mark;
    unsigned caches; /* Those that it invalidates, as bits of enum cache */
};

enum comparison {
    COMPARE_ALWAYS,
    COMPARE_LESS,
    COMPARE_LESS_EQUAL,
    COMPARE_EQUAL,
    COMPARE_NOT_EQUAL,
    COMPARE_GREATER_EQUAL,
    COMPARE_GREATER,
    COMPARE_NOT_BEHIND, /* For a counter that wraps. */
};

/* A wait until the bits of `mask` in memory compare with the reference. */
struct acquire {
    uint64_t address;
    unsigned size_B; /* 4 or 8 */
    uint64_t mask;
    enum comparison comparison;
    uint64_t reference;
};

struct front_end {
    bool checks;
    bool waits_for_ever; /* No kernel watches for a hang. */
    const atomic_bool *cancel;
    struct memory *memory;
    struct memory_port *port;

    /* These are the current submission's. */
    struct fault *fault;
    struct hazards hazards;
    struct release *releases;
    size_t release_count;
    size_t release_capacity;
};

static inline uint64_t join_words(const uint32_t *low_and_high)
{
    return low_and_high[0] | (uint64_t)low_and_high[1] << 32;
}

/* False if the host is out of memory. The front end must not move, and needs front_end_destroy. */
bool front_end_init(struct front_end *front, bool checks, const atomic_bool *cancel);
void front_end_destroy(struct front_end *front);

/* `cache_names` has the vendor's name for each enum cache. */
void front_end_begin_submission(struct front_end *front, const char *const *cache_names,
                                const struct mapping *mappings, size_t mapping_count,
                                struct fault *fault);
bool front_end_end_submission(struct front_end *front);

/* Faults once the context is stopped. */
bool front_end_may_go_on(struct front_end *front);

/* Ends the command before, and starts one that reports call by its name and its ordinal. */
bool front_end_begin_command(struct front_end *front, const char *name, uint32_t ordinal,
                             enum unit unit);

/* Waits until a unit has finished its commands. */
void front_end_wait_for(struct front_end *front, enum unit unit);

/* Invalidates caches, as bits of enum cache, without waiting for anything. */
void front_end_invalidate(struct front_end *front, unsigned caches);

/* The checks see none of the accesses of these three: the stream passes by the caches, and the
 * others' memory is there to be raced for. */
bool front_end_fetch(struct front_end *front, enum access access, uint64_t address, uint32_t *words,
                     size_t count);
bool front_end_release(struct front_end *front, struct release release, uint64_t value);
bool front_end_acquire(struct front_end *front, struct acquire acquire);

bool front_end_check_alignment(struct front_end *front, uint64_t address, unsigned alignment_B);

#endif
