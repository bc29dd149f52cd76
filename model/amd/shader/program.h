/* Decoded programs, and the cache that keeps them.
 *
 * A program is every instruction that branches can reach from one address, so the constants behind
 * the code are never decoded. A jump through registers enters another program. The cache compares a
 * program with the bytes in memory the first time each command uses it. */
#ifndef MODEL_AMD_SHADER_PROGRAM_H
#define MODEL_AMD_SHADER_PROGRAM_H

#include "model/amd/shader/step.h"
#include "model/kernel/memory.h"
#include "model/kernel/pool.h"

#include <pthread.h>

enum {
    PROGRAM_BUCKETS = 256
};

struct program {
    struct program *next_in_bucket;
    struct program *next_in_command;
    uint64_t command; /* The last one that used it. */

    struct program_shape shape;
    char name[9]; /* A hash of the code, in hexadecimal. */
    uint64_t start_address;
    uint8_t *code;
    size_t code_size_B;

    struct step *steps; /* In the order of their addresses. */
    uint32_t step_count;
    const struct step *entry;

    uint64_t *counts[POOL_MAX_WORKERS]; /* For each step, since the profile was last reported. */
};

struct program_cache {
    pthread_mutex_t lock;
    bool checks;
    bool portable;
    uint64_t command;
    size_t step_count;
    struct program *used; /* By the current command */
    struct program *buckets[PROGRAM_BUCKETS];
};

void program_cache_init(struct program_cache *cache, bool checks, bool portable);
void program_cache_finish(struct program_cache *cache);

/* Starts a command. Programs that earlier ones were given may be freed from now on. */
void program_cache_begin(struct program_cache *cache);

/* The program that starts at an address, or NULL and a fault. Any thread may call it. */
struct program *program_cache_get(struct program_cache *cache, struct memory_port *port,
                                  uint64_t address, const struct program_shape *shape,
                                  struct fault *fault);

/* For the cache: these make and free one program. */
struct program *program_decode(const struct program_cache *cache, struct memory_port *port,
                               uint64_t address, const struct program_shape *shape,
                               struct fault *fault);
void program_free(struct program *program);

#endif
