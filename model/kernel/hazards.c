#include "model/kernel/hazards.h"

#include <inttypes.h>
#include <stdlib.h>

#define CACHE(name) (1u << CACHE_##name)

/* The bytes of a page that an earlier command touched in one way, and no later one in its place. */
struct use {
    struct use *next;
    struct command command;
    enum access access;
    uint64_t words; /* Bit i is set if word i of the bitmap is not 0. */

    /* NULL if each of those words is full, as it is for most of a large buffer. */
    uint64_t *bitmap;
};

static const struct {
    const char *verb;
    bool writes;
    unsigned reads_through;
    unsigned hidden_from; /* The caches that do not see the write. */
    unsigned block;       /* CACHE(COLOR) or CACHE(DEPTH), for the accesses of those blocks */
} accesses[ACCESS_COUNT] = {
#define ABOVE_L2 (CACHE(CODE) | CACHE(SCALAR) | CACHE(VECTOR) | CACHE(SHARED))
    [ACCESS_FETCH] = {"fetches", false, CACHE(CODE) | CACHE(L2), 0, 0},
    [ACCESS_READ_SCALAR] = {"reads", false, CACHE(SCALAR) | CACHE(SHARED) | CACHE(L2), 0, 0},
    [ACCESS_READ_VECTOR] = {"reads", false, CACHE(VECTOR) | CACHE(SHARED) | CACHE(L2), 0, 0},
    [ACCESS_READ_COHERENT] = {"reads", false, CACHE(L2), 0, 0},
    [ACCESS_READ_UNCACHED] = {"reads", false, CACHE(L2_DIRTY), 0, 0},
    [ACCESS_WRITE] = {"writes", true, 0, ABOVE_L2 | CACHE(L2_DIRTY), 0},
    [ACCESS_WRITE_UNCACHED] = {"writes", true, 0, ABOVE_L2 | CACHE(L2), 0},
    [ACCESS_REWRITE] = {"writes", true, 0, ABOVE_L2 | CACHE(L2_DIRTY), 0},
    [ACCESS_ATOMIC] = {"updates", true, CACHE(L2), ABOVE_L2 | CACHE(L2_DIRTY), 0},
    [ACCESS_READ_COLOR] = {"reads", false, 0, 0, CACHE(COLOR)},
    [ACCESS_WRITE_COLOR] = {"draws to", true, 0, ABOVE_L2 | CACHE(L2_DIRTY), CACHE(COLOR)},
    [ACCESS_READ_DEPTH] = {"tests", false, 0, 0, CACHE(DEPTH)},
    [ACCESS_WRITE_DEPTH] = {"draws to", true, 0, ABOVE_L2 | CACHE(L2_DIRTY), CACHE(DEPTH)},
#undef ABOVE_L2
};

static bool is_before(const struct command *command, const struct progress *progress)
{
    return command->number < progress->before[command->unit];
}

static uint64_t use_word(const struct use *use, unsigned index)
{
    if (!(use->words >> index & 1))
        return 0;
    return use->bitmap ? use->bitmap[index] : UINT64_MAX;
}

static void free_use(struct use *use)
{
    free(use->bitmap);
    free(use);
}

/* Checking */

static bool lacks_barrier(const struct hazards *hazards, enum access access, const struct use *use)
{
    if (!accesses[access].writes && !accesses[use->access].writes)
        return false;
    if (access == ACCESS_ATOMIC && use->access == ACCESS_ATOMIC)
        return false;
    if (access == ACCESS_REWRITE && (use->access == ACCESS_WRITE || use->access == ACCESS_REWRITE))
        return false;
    if (accesses[access].block & accesses[use->access].block)
        return false;

    bool prefetched = hazards->command.unit == UNIT_PREFETCH && !accesses[access].writes;
    return !is_before(&use->command,
                      prefetched ? &hazards->finished_for_prefetch : &hazards->finished);
}

/* The caches in the way of an access that may not have seen an earlier write. */
static unsigned stale_caches(const struct hazards *hazards, enum access access,
                             const struct use *use)
{
    uint64_t caches = accesses[access].reads_through & accesses[use->access].hidden_from;
    if (accesses[use->access].writes)
        caches |= accesses[use->access].block & ~accesses[access].block;

    unsigned stale = 0;
    while (caches) {
        unsigned cache = take_lowest_bit(&caches);
        if (!is_before(&use->command, &hazards->fresh[cache]))
            stale |= 1u << cache;
    }
    return stale;
}

static bool conflicts(const struct hazards *hazards, enum access access, const struct use *use)
{
    /* The stages of one draw are not compared with each other. */
    if (use->command.number == hazards->command.number)
        return false;

    return lacks_barrier(hazards, access, use) || stale_caches(hazards, access, use);
}

static bool report_conflict(const struct hazards *hazards, enum access access, uint64_t address,
                            const struct use *use, struct fault *fault)
{
    const char *verb = accesses[access].verb;
    const char *earlier_verb = accesses[use->access].verb;
    const struct command *earlier = &use->command;

    if (lacks_barrier(hazards, access, use)) {
        bool only_prefetch = is_before(earlier, &hazards->finished);
        return fault_set(fault, "missing-barrier",
                         "it %s 0x%" PRIx64 ", which %s %u %s, and %s waited for that", verb,
                         address, earlier->name, earlier->ordinal, earlier_verb,
                         only_prefetch ? "the prefetcher has not" : "nothing has");
    }

    /* An attachment's cache comes first on the way to a reader. */
    unsigned stale = stale_caches(hazards, access, use);
    unsigned block = stale & accesses[use->access].block;
    enum cache cache = lowest_bit(block ? block : stale);
    return fault_set(fault, "stale-cache",
                     "it %s 0x%" PRIx64 ", which %s %u %s, and %s was not %s after that finished",
                     verb, address, earlier->name, earlier->ordinal, earlier_verb,
                     hazards->cache_names[cache],
                     block || cache == CACHE_L2_DIRTY ? "written back" : "invalidated");
}

static bool check_first_use_of_caches(const struct hazards *hazards, enum access access,
                                      uint64_t address, struct fault *fault)
{
    /* The kernel writes L2 back after each submission. */
    unsigned stale = accesses[access].reads_through & ~hazards->invalidated & ~CACHE(L2_DIRTY);
    if (!stale)
        return true;

    return fault_set(fault, "stale-cache",
                     "it %s 0x%" PRIx64 ", which the host or an earlier submission may have "
                     "written, and this submission has not invalidated %s",
                     accesses[access].verb, address, hazards->cache_names[lowest_bit(stale)]);
}

static bool out_of_memory(struct fault *fault)
{
    return fault_set(fault, "out-of-memory", "the host has no room for the model's checks");
}

static struct touch *add_touch(const struct hazards *hazards, struct footprint *footprint,
                               enum access access, const uint8_t *host)
{
    uint64_t key = touch_key(host, access);
    struct page_slot *slot = page_table_add(&footprint->touches, key);
    struct touch *touch = slot ? calloc(1, sizeof(*touch)) : NULL;
    if (!touch)
        return NULL;

    slot->value = touch;
    touch->key = key;

    const struct use *use = page_table_find(&hazards->history, align_down(key, HAZARD_PAGE_B));
    while (use && !conflicts(hazards, access, use))
        use = use->next;
    touch->rivals = use;
    return touch;
}

/* Touches bytes that lie in one page. */
static bool touch_page(const struct hazards *hazards, struct footprint *footprint,
                       enum access access, uint64_t address, const uint8_t *host, unsigned size_B,
                       struct fault *fault)
{
    struct touch *touch = page_table_find(&footprint->touches, touch_key(host, access));
    if (!touch) {
        if (!check_first_use_of_caches(hazards, access, address, fault))
            return false;

        touch = add_touch(hazards, footprint, access, host);
        if (!touch)
            return out_of_memory(fault);
    }

    unsigned start = (uintptr_t)host % HAZARD_PAGE_B;
    unsigned end = start + size_B;
    for (unsigned word = start / 64; word * 64 < end; word++) {
        uint64_t mask = low_bits(end - word * 64) & ~low_bits(MAX(start, word * 64) - word * 64);
        mask &= ~touch->bytes[word];

        for (const struct use *use = touch->rivals; use && mask; use = use->next) {
            uint64_t shared = mask & use_word(use, word);
            if (shared && conflicts(hazards, access, use)) {
                address += word * 64 + lowest_bit(shared) - start;
                report_conflict(hazards, access, address, use, fault);
                return fault_at(fault, address, accesses[access].writes);
            }
        }
        touch->bytes[word] |= mask;
    }
    return true;
}

bool hazards_touch(const struct hazards *hazards, struct footprint *footprint, enum access access,
                   uint64_t address, const uint8_t *host, uint64_t size_B, struct fault *fault)
{
    while (size_B) {
        unsigned part_B = MIN(size_B, HAZARD_PAGE_B - (uintptr_t)host % HAZARD_PAGE_B);
        if (!touch_page(hazards, footprint, access, address, host, part_B, fault))
            return false;

        address += part_B;
        host += part_B;
        size_B -= part_B;
    }
    return true;
}

/* Remembering */

/* Gives a use a bitmap of its own. */
static bool expand(struct use *use)
{
    uint64_t *bitmap = malloc(HAZARD_PAGE_WORDS * sizeof(*bitmap));
    if (!bitmap)
        return false;

    for (unsigned i = 0; i < HAZARD_PAGE_WORDS; i++)
        bitmap[i] = use_word(use, i);
    use->bitmap = bitmap;
    return true;
}

static bool subtract(struct use *use, const struct use *later)
{
    for (uint64_t words = use->words & later->words; words;) {
        unsigned i = take_lowest_bit(&words);
        uint64_t rest = use_word(use, i) & ~use_word(later, i);
        if (!rest) {
            use->words &= ~(UINT64_C(1) << i);
            continue;
        }

        if (!use->bitmap && !expand(use))
            return false;
        use->bitmap[i] = rest;
    }
    return true;
}

/* Whether anything that conflicts with the earlier use also conflicts with the later one. */
static bool supersedes(const struct use *later, const struct use *use)
{
    if (later->command.unit != use->command.unit)
        return false;
    if (accesses[later->access].writes)
        return later->access == use->access;
    return !accesses[use->access].writes &&
           accesses[later->access].block == accesses[use->access].block;
}

/* Takes from a page's history what no longer matters, which keeps the list short. */
static bool prune(const struct hazards *hazards, struct use *latest)
{
    for (struct use **link = &latest->next; *link;) {
        struct use *use = *link;
        if (!accesses[use->access].writes && is_before(&use->command, &hazards->finished))
            use->words = 0;
        else if (supersedes(latest, use) && !subtract(use, latest))
            return false;

        if (use->words) {
            link = &use->next;
        } else {
            *link = use->next;
            free_use(use);
        }
    }
    return true;
}

static bool remember(struct hazards *hazards, const struct touch *touch)
{
    uint64_t page = align_down(touch->key, HAZARD_PAGE_B);
    struct page_slot *slot = page_table_add(&hazards->history, page);
    struct use *use = slot ? malloc(sizeof(*use)) : NULL;
    if (!use)
        return false;

    *use = (struct use){
        .next = slot->value,
        .command = hazards->command,
        .access = touch->key - page,
    };
    slot->value = use;

    bool ragged = false;
    for (unsigned i = 0; i < HAZARD_PAGE_WORDS; i++) {
        use->words |= (uint64_t)(touch->bytes[i] != 0) << i;
        ragged |= touch->bytes[i] && touch->bytes[i] != UINT64_MAX;
    }

    if (ragged) {
        use->bitmap = malloc(sizeof(touch->bytes));
        if (!use->bitmap)
            return false;
        memcpy(use->bitmap, touch->bytes, sizeof(touch->bytes));
    }
    return prune(hazards, use);
}

bool hazards_commit(struct hazards *hazards, struct footprint *footprint, struct fault *fault)
{
    bool remembered = true;
    for (size_t i = 0; i < footprint->touches.capacity; i++) {
        struct touch *touch = footprint->touches.slots[i].value;
        if (touch && remembered)
            remembered = remember(hazards, touch);
        free(touch);
    }

    page_table_clear(&footprint->touches);
    footprint->last = NULL;
    return remembered || out_of_memory(fault);
}

void hazards_clear(struct hazards *hazards)
{
    for (size_t i = 0; i < hazards->history.capacity; i++) {
        struct use *use = hazards->history.slots[i].value;
        while (use) {
            struct use *next = use->next;
            free_use(use);
            use = next;
        }
    }
    page_table_clear(&hazards->history);
}

/* Progress */

static void advance(struct progress *progress, struct progress mark)
{
    for (unsigned unit = 0; unit < UNIT_COUNT; unit++)
        progress->before[unit] = MAX(progress->before[unit], mark.before[unit]);
}

void hazards_begin(struct hazards *hazards, struct command command)
{
    hazards->command = command;
    hazards->command.number = hazards->command_count++;
    hazards->finished.before[UNIT_FRONT_END] = hazards->command_count;
    hazards->finished.before[UNIT_PREFETCH] = hazards->command_count;
    hazards->finished_for_prefetch.before[UNIT_PREFETCH] = hazards->command_count;
}

struct progress hazards_mark(const struct hazards *hazards, enum unit unit)
{
    struct progress mark = hazards->finished;
    mark.before[unit] = hazards->command_count;
    if (unit == UNIT_FRAGMENT)
        mark.before[UNIT_GEOMETRY] = hazards->command_count;
    return mark;
}

void hazards_finish(struct hazards *hazards, struct progress mark)
{
    advance(&hazards->finished, mark);
}

void hazards_sync_prefetch(struct hazards *hazards)
{
    hazards->finished_for_prefetch = hazards->finished;
}

void hazards_invalidate(struct hazards *hazards, unsigned caches, struct progress mark)
{
    hazards->invalidated |= caches;
    for (uint64_t rest = caches; rest;)
        advance(&hazards->fresh[take_lowest_bit(&rest)], mark);
}
