/* The threads over which a model spreads workgroups or tiles. */
#ifndef MODEL_KERNEL_POOL_H
#define MODEL_KERNEL_POOL_H

#include "util/macros.h"

enum {
    POOL_MAX_WORKERS = 64
};

struct pool;

/* A pool has a worker for each processor that the process may use, or SCORIA_MODEL_THREADS. Its
 * threads start when they are first needed. NULL if the host is out of memory. */
struct pool *pool_create(void);

/* Ends the threads. Nothing may be running. */
void pool_destroy(struct pool *pool);

/* Calls `work` on the calling thread, as worker 0, and on the threads that wake before that call
 * returns, as workers below `max_workers`. So the workers must take their items from a shared
 * counter. Returns when all calls have. One thread at a time may use a pool. */
void pool_run(struct pool *pool, unsigned max_workers, void (*work)(void *job, unsigned worker),
              void *job);

#endif
