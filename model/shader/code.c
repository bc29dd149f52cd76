#include "model/shader/code.h"

#include "model/kernel/stats.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
    /* A cache that has grown past this is emptied. */
    MAX_CACHED_STEPS = 1 << 19,

    /* That happens only between commands, so one whose programs have this many gets no more. */
    MAX_USED_STEPS = 1 << 22,
};

void code_cache_init(struct code_cache *cache, const struct code_format *format, bool checks,
                     bool portable)
{
    *cache = (struct code_cache){
        .format = format,
        .checks = checks,
        .portable = portable,
        .profiled = stats_enabled(),
    };
    pthread_mutex_init(&cache->lock, NULL);
}

bool code_lacks_memory(struct fault *fault)
{
    return fault_set(fault, "out-of-memory", "the host has no memory for a decoded shader");
}

bool code_keep_bytes(struct code *code, struct memory_port *port, uint64_t address, size_t size_B,
                     struct fault *fault)
{
    code->start_address = address;
    code->size_B = size_B;
    code->bytes = malloc(size_B);
    if (!code->bytes)
        return code_lacks_memory(fault);
    if (!memory_read(port, ACCESS_FETCH, address, code->bytes, size_B, fault))
        return false;

    snprintf(code->name, sizeof(code->name), "%08" PRIx32, XXH32(code->bytes, size_B, 0));
    return true;
}

bool code_can_use_avx2(MAYBE_UNUSED bool portable)
{
#ifdef __x86_64__
    /* Every processor with AVX2 and FMA has F16C as well. */
    return !portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

static void free_code(struct code *code)
{
    for (unsigned i = 0; i < POOL_MAX_WORKERS; i++)
        free(code->tallies[i]);
    free(code->costs);
    free(code->steps);
    free(code->bytes);
    free(code);
}

static bool describe_costs(const struct code_cache *cache, struct code *code, struct fault *fault)
{
    if (!cache->profiled)
        return true;

    code->costs = calloc(code->step_count, sizeof(*code->costs));
    if (!code->costs)
        return code_lacks_memory(fault);

    for (uint32_t i = 0; i < code->step_count; i++)
        cache->format->describe_cost(code, i, &code->costs[i]);
    return true;
}

static struct code *decode(const struct code_cache *cache, struct memory_port *port,
                           uint64_t address, uint64_t variant, struct fault *fault)
{
    struct code *code = calloc(1, cache->format->program_B);
    if (!code) {
        code_lacks_memory(fault);
        return NULL;
    }

    code->entry_address = address;
    code->variant = variant;
    if (cache->format->decode(cache, code, port, fault) && describe_costs(cache, code, fault))
        return code;

    fault_add_place(fault, "fetching the shader at 0x%" PRIx64, address);
    free_code(code);
    return NULL;
}

static void evict(struct code_cache *cache, struct code **link)
{
    struct code *code = *link;

    *link = code->next_in_bucket;
    cache->step_count -= code->step_count;
    free_code(code);
}

static void evict_all(struct code_cache *cache)
{
    for (unsigned i = 0; i < CODE_BUCKETS; i++) {
        while (cache->buckets[i])
            evict(cache, &cache->buckets[i]);
    }
}

void code_cache_finish(struct code_cache *cache)
{
    evict_all(cache);
    pthread_mutex_destroy(&cache->lock);
}

void code_cache_begin(struct code_cache *cache)
{
    cache->command++;
    cache->used = NULL;
    cache->used_step_count = 0;
    if (cache->step_count > MAX_CACHED_STEPS)
        evict_all(cache);
}

/* Makes no access, since the bytes may belong to something else by now. */
static bool matches_memory(const struct code *code, struct memory_port *port)
{
    for (size_t done_B = 0; done_B < code->size_B;) {
        struct fault ignored = {0};
        uint64_t piece_B;
        const uint8_t *host =
            memory_peek(port, ACCESS_FETCH, code->start_address + done_B, &piece_B, &ignored);
        if (!host)
            return false;

        piece_B = MIN(piece_B, code->size_B - done_B);
        if (memcmp(host, code->bytes + done_B, piece_B) != 0)
            return false;
        done_B += piece_B;
    }
    return true;
}

static bool fetch(struct code_cache *cache, struct code *code, struct memory_port *port,
                  struct fault *fault)
{
    if (!memory_read(port, ACCESS_FETCH, code->start_address, code->bytes, code->size_B, fault))
        return false;
    if (cache->checks && cache->format->check_fetch &&
        !cache->format->check_fetch(code, port, fault))
        return false;

    code->command = cache->command;
    code->next_in_command = cache->used;
    cache->used = code;
    cache->used_step_count += code->step_count;
    return true;
}

static struct code **find(struct code_cache *cache, uint64_t address, uint64_t variant)
{
    struct code **link = &cache->buckets[(address >> 8 ^ address >> 16) % CODE_BUCKETS];

    while (*link && ((*link)->entry_address != address || (*link)->variant != variant))
        link = &(*link)->next_in_bucket;
    return link;
}

static struct code *get(struct code_cache *cache, struct memory_port *port, uint64_t address,
                        uint64_t variant, struct fault *fault)
{
    struct code **link = find(cache, address, variant);
    struct code *code = *link;

    if (code && code->command == cache->command)
        return code;

    if (cache->used_step_count >= MAX_USED_STEPS) {
        fault_set(fault, "shader-size", "the shader's jumps have led to over %d instructions",
                  MAX_USED_STEPS);
        return NULL;
    }

    if (code && !matches_memory(code, port)) {
        evict(cache, link);
        code = NULL;
    }

    if (!code) {
        code = decode(cache, port, address, variant, fault);
        if (!code)
            return NULL;

        code->next_in_bucket = *link;
        *link = code;
        cache->step_count += code->step_count;
    }

    return fetch(cache, code, port, fault) ? code : NULL;
}

struct code *code_cache_get(struct code_cache *cache, struct memory_port *port, uint64_t address,
                            uint64_t variant, struct fault *fault)
{
    pthread_mutex_lock(&cache->lock);
    struct code *code = get(cache, port, address, variant, fault);
    pthread_mutex_unlock(&cache->lock);
    return code;
}
