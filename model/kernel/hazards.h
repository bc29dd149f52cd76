/* The checks between the commands of one submission: missing barriers and stale caches.
 *
 * The model runs commands one after another and has no caches, so neither mistake would change a
 * result. Instead it remembers which command last read and wrote each byte, and how far the stream
 * has proved that commands are finished and caches fresh:
 *
 * - A command is unfinished until the stream waits for its unit. Touching its bytes before then,
 *   with either side writing, is a "missing-barrier".
 * - A write is hidden from a cache until the stream invalidates that cache after the write has
 *   finished. Reading the bytes through it before then is a "stale-cache". So is any read through a
 *   cache that the submission has not invalidated yet, since the host may have written anything.
 * - The colour and the depth block each keep their accesses in the order of the draws, and their
 *   writes in a cache. Any other access to those bytes before the stream has flushed that cache,
 *   after the draw has finished, is a "stale-cache".
 *
 * Bytes are known by their host addresses, so two mappings of one buffer are the same bytes. */
#ifndef MODEL_KERNEL_HAZARDS_H
#define MODEL_KERNEL_HAZARDS_H

#include "model/kernel/memory.h"
#include "model/kernel/page_table.h"

enum {
    HAZARD_PAGE_B = 4096,
    HAZARD_PAGE_WORDS = HAZARD_PAGE_B / 64,
};

/* The parts of a GPU that work at the same time. */
enum unit {
    UNIT_SHADER,   /* Dispatches */
    UNIT_GEOMETRY, /* A draw up to the rasteriser */
    UNIT_FRAGMENT, /* The rest of it. A wait for this unit is one for UNIT_GEOMETRY too. */
    UNIT_COPY,
    UNIT_FRONT_END, /* It finishes each command before it starts the next. */
    UNIT_PREFETCH,  /* Likewise, but it runs ahead of the front end, and of the waits there. */
    UNIT_COUNT,
};

enum cache {
    CACHE_CODE,
    CACHE_SCALAR,
    CACHE_VECTOR,
    CACHE_SHARED, /* Between the scalar and vector caches and L2. */
    CACHE_L2,
    CACHE_L2_DIRTY, /* Its "invalidation" is a write-back, which reads round L2 need. */
    CACHE_COLOR,    /* So is that of these two. A vendor that has none flushes them at each wait. */
    CACHE_DEPTH,
    CACHE_COUNT,
};

/* A point in the stream: for each unit, the commands with lower numbers than this are finished. */
struct progress {
    uint32_t before[UNIT_COUNT];
};

struct command {
    const char *name; /* With the ordinal, how a report calls it: "dispatch 3". */
    uint32_t ordinal;
    enum unit unit;
    uint32_t number; /* Given by hazards_begin. */
};

/* A zeroed one is at the start of a submission. */
struct hazards {
    const char *const *cache_names; /* The vendor's, by enum cache. */

    struct command command;
    uint32_t command_count;
    struct progress finished;
    struct progress finished_for_prefetch;
    struct progress fresh[CACHE_COUNT];
    unsigned invalidated; /* Bits of enum cache */

    struct page_table history; /* A list of struct use for each page */
};

/* The bytes of one page that one thread has touched in one way during the current command. */
struct touch {
    uint64_t key;
    const struct use *rivals; /* The page's history, if anything in it may conflict. */
    uint64_t bytes[HAZARD_PAGE_WORDS];
};

/* What one thread has touched during the current command. A zeroed one is empty. */
struct footprint {
    struct page_table touches;
    struct touch *last;
};

static inline uint64_t touch_key(const uint8_t *host, enum access access)
{
    return align_down((uintptr_t)host, HAZARD_PAGE_B) | access;
}

/* Says quickly that the footprint has these bytes already, or adds them where nothing conflicts.
 * False means that hazards_touch has to be asked. */
static inline bool footprint_try_touch(struct footprint *footprint, enum access access,
                                       const uint8_t *host, uint64_t size_B)
{
    unsigned offset = (uintptr_t)host % HAZARD_PAGE_B;
    if (offset % 64 + size_B > 64)
        return false;

    uint64_t key = touch_key(host, access);
    struct touch *touch = footprint->last;
    if (!touch || touch->key != key) {
        touch = page_table_find(&footprint->touches, key);
        if (!touch)
            return false;
        footprint->last = touch;
    }

    uint64_t mask = low_bits(size_B) << offset % 64;
    if (touch->rivals)
        return !(mask & ~touch->bytes[offset / 64]);

    touch->bytes[offset / 64] |= mask;
    return true;
}

void hazards_begin(struct hazards *hazards, struct command command);

/* Checks an access of the current command and adds it to a footprint. Threads with footprints of
 * their own may call it at the same time. `address` is for the report. */
bool hazards_touch(const struct hazards *hazards, struct footprint *footprint, enum access access,
                   uint64_t address, const uint8_t *host, uint64_t size_B, struct fault *fault);

/* Moves a footprint into the history, once all threads of the command have stopped. */
bool hazards_commit(struct hazards *hazards, struct footprint *footprint, struct fault *fault);

/* The progress that a wait for a unit would prove now. It may be used later. */
struct progress hazards_mark(const struct hazards *hazards, enum unit unit);

/* The front end has waited for a mark. */
void hazards_finish(struct hazards *hazards, struct progress mark);

/* The prefetcher has waited for the front end. */
void hazards_sync_prefetch(struct hazards *hazards);

/* The caches (bits of enum cache) were invalidated when the commands up to `mark` had finished. */
void hazards_invalidate(struct hazards *hazards, unsigned caches, struct progress mark);

/* Frees the history. */
void hazards_clear(struct hazards *hazards);

#endif
