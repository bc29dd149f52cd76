/* Transfers, for every vendor. Where that is faster, the bulk of a large one is done by the
 * driver's own shaders, which are compiled when first used.
 *
 * These leave the application's pipeline and push constants as they were. */
#ifndef ICD_META_META_H
#define ICD_META_META_H

#include "icd/vk/shader.h"

struct command_buffer;

enum meta_program {
    META_COPY,
    META_FILL,
    META_COPY_QUERIES,
    META_PROGRAM_COUNT,
};

struct meta {
    pthread_mutex_t lock;
    struct shader shaders[META_PROGRAM_COUNT];
};

/* The push constants of copy_queries.comp. */
struct meta_query_copy {
    uint64_t timestamps;
    uint64_t destination;
    uint64_t stride_B;
    uint32_t count;
    uint32_t is_64_bit;
    uint32_t with_availability;
};

void meta_init(struct meta *meta);
void meta_finish(struct meta *meta, struct device *device);

void meta_copy(struct command_buffer *commands, uint64_t to, uint64_t from, uint64_t size_B);

/* The address and the size are multiples of 4. */
void meta_fill(struct command_buffer *commands, uint64_t to, uint32_t word, uint64_t size_B);

void meta_copy_queries(struct command_buffer *commands, const struct meta_query_copy *copy);

#endif
