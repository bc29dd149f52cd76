/* The cache of decoded shaders, for either vendor's core.
 *
 * A vendor's program begins with a `struct code`. The cache compares it with the bytes in memory
 * the first time each command uses it, and has it decoded again if they differ. */
#ifndef MODEL_SHADER_CODE_H
#define MODEL_SHADER_CODE_H

#include "model/kernel/memory.h"
#include "model/kernel/pool.h"
#include "model/shader/cycles.h"

#include <pthread.h>

enum {
    CODE_BUCKETS = 256,
    MAX_STEP_TEXT_B = 256,
};

struct code {
    struct code *next_in_bucket;
    struct code *next_in_command;
    uint64_t command; /* The last one that used it. */
    uint64_t entry_address;
    uint64_t variant; /* Whatever else its meaning depends on. */

    char name[9]; /* A hash of the bytes, in hexadecimal. */
    uint64_t start_address;
    uint8_t *bytes;
    size_t size_B;

    void *steps; /* The vendor's decoded instructions. The cache frees them. */
    uint32_t step_count;

    /* Only for a profile. Each has an element for each step. */
    struct step_cost *costs;
    struct step_tally *tallies[POOL_MAX_WORKERS]; /* Since the profile was last reported */
};

/* What a profile says about one step. */
struct step_summary {
    uint64_t address;
    unsigned opcode;
    const char *opcode_name;
    unsigned weight; /* What it adds to the count of instructions. */
};

struct code_cache;

struct code_format {
    size_t program_B; /* Of the vendor's structure */
    unsigned opcode_count;

    /* Fills in a zeroed program from its entry address and variant, and calls code_keep_bytes. */
    bool (*decode)(const struct code_cache *cache, struct code *code, struct memory_port *port,
                   struct fault *fault);

    /* Optional: a further check, once a command. */
    bool (*check_fetch)(const struct code *code, struct memory_port *port, struct fault *fault);

    struct step_summary (*summarise)(const struct code *code, uint32_t index);
    void (*describe_cost)(const struct code *code, uint32_t index, struct step_cost *zeroed);
    void (*print)(const struct code *code, uint32_t index, char text[MAX_STEP_TEXT_B]);
};

struct code_cache {
    const struct code_format *format;
    bool checks;
    bool portable;
    bool profiled; /* Someone wants the statistics. */

    pthread_mutex_t lock;
    uint64_t command;
    size_t step_count;
    struct code *used; /* By the current command */
    size_t used_step_count;
    struct code *buckets[CODE_BUCKETS];
};

void code_cache_init(struct code_cache *cache, const struct code_format *format, bool checks,
                     bool portable);
void code_cache_finish(struct code_cache *cache);

/* Starts a command. Programs that earlier ones were given may be freed from now on. */
void code_cache_begin(struct code_cache *cache);

/* The program that starts at an address, or NULL and a fault. Any thread may call it. */
struct code *code_cache_get(struct code_cache *cache, struct memory_port *port, uint64_t address,
                            uint64_t variant, struct fault *fault);

/* For decoders: copies the bytes that a program was made from, and names it. */
bool code_keep_bytes(struct code *code, struct memory_port *port, uint64_t address, size_t size_B,
                     struct fault *fault);

/* For decoders: sets the fault for a failed allocation, and returns false. */
bool code_lacks_memory(struct fault *fault);

/* Whether the lane code that is built for AVX2 may be used. */
bool code_can_use_avx2(bool portable);

#endif
