#include "model/amd/shader/program.h"

#include <inttypes.h>

enum {
    /* A cache that has grown past this is emptied. */
    MAX_CACHED_STEPS = 1 << 19,

    INSTRUCTION_LINE_B = 64,
    PREFETCHED_LINES = 3,
};

void program_cache_init(struct program_cache *cache, bool checks, bool portable)
{
    *cache = (struct program_cache){.checks = checks, .portable = portable};
    pthread_mutex_init(&cache->lock, NULL);
}

static void evict(struct program_cache *cache, struct program **link)
{
    struct program *program = *link;

    *link = program->next_in_bucket;
    cache->step_count -= program->step_count;
    program_free(program);
}

static void evict_all(struct program_cache *cache)
{
    for (unsigned i = 0; i < PROGRAM_BUCKETS; i++) {
        while (cache->buckets[i])
            evict(cache, &cache->buckets[i]);
    }
}

void program_cache_finish(struct program_cache *cache)
{
    evict_all(cache);
    pthread_mutex_destroy(&cache->lock);
}

void program_cache_begin(struct program_cache *cache)
{
    cache->command++;
    cache->used = NULL;
    if (cache->step_count > MAX_CACHED_STEPS)
        evict_all(cache);
}

/* Makes no access, since the bytes may belong to something else by now. */
static bool matches_memory(const struct program *program, struct memory_port *port)
{
    for (size_t done_B = 0; done_B < program->code_size_B;) {
        struct fault ignored = {0};
        uint64_t piece_B;
        const uint8_t *host =
            memory_peek(port, ACCESS_FETCH, program->start_address + done_B, &piece_B, &ignored);
        if (!host)
            return false;

        piece_B = MIN(piece_B, program->code_size_B - done_B);
        if (memcmp(host, program->code + done_B, piece_B) != 0)
            return false;
        done_B += piece_B;
    }
    return true;
}

/* The fetcher runs ahead of the wave, and faults even on lines that are never executed. */
static bool check_prefetch(const struct program *program, struct memory_port *port,
                           struct fault *fault)
{
    uint64_t last_byte = program->start_address + program->code_size_B - 1;
    uint64_t line =
        align_down(last_byte, INSTRUCTION_LINE_B) + PREFETCHED_LINES * INSTRUCTION_LINE_B;

    struct fault ignored = {0};
    uint64_t available_B;
    if (memory_peek(port, ACCESS_FETCH, line, &available_B, &ignored))
        return true;

    return fault_set(fault, "unmapped-prefetch",
                     "shader %s ends at 0x%" PRIx64 ", and the %d lines after it are not mapped",
                     program->name, last_byte, PREFETCHED_LINES);
}

static bool fetch(struct program_cache *cache, struct program *program, struct memory_port *port,
                  struct fault *fault)
{
    if (!memory_read(port, ACCESS_FETCH, program->start_address, program->code,
                     program->code_size_B, fault))
        return false;
    if (cache->checks && !check_prefetch(program, port, fault))
        return false;

    program->command = cache->command;
    program->next_in_command = cache->used;
    cache->used = program;
    return true;
}

static struct program **find(struct program_cache *cache, uint64_t address,
                             const struct program_shape *shape)
{
    struct program **link = &cache->buckets[(address >> 8 ^ address >> 16) % PROGRAM_BUCKETS];

    while (*link && ((*link)->entry->address != address ||
                     memcmp(&(*link)->shape, shape, sizeof(*shape)) != 0))
        link = &(*link)->next_in_bucket;
    return link;
}

static struct program *get(struct program_cache *cache, struct memory_port *port, uint64_t address,
                           const struct program_shape *shape, struct fault *fault)
{
    struct program **link = find(cache, address, shape);
    struct program *program = *link;

    if (program && program->command == cache->command)
        return program;

    if (program && !matches_memory(program, port)) {
        evict(cache, link);
        program = NULL;
    }

    if (!program) {
        program = program_decode(cache, port, address, shape, fault);
        if (!program)
            return NULL;

        program->next_in_bucket = *link;
        *link = program;
        cache->step_count += program->step_count;
    }

    return fetch(cache, program, port, fault) ? program : NULL;
}

struct program *program_cache_get(struct program_cache *cache, struct memory_port *port,
                                  uint64_t address, const struct program_shape *shape,
                                  struct fault *fault)
{
    pthread_mutex_lock(&cache->lock);
    struct program *program = get(cache, port, address, shape, fault);
    pthread_mutex_unlock(&cache->lock);
    return program;
}
