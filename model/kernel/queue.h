/* Queues of jobs. Each has a thread, which runs its jobs in order once their fences have signalled.
 *
 * A fault loses the job's context: it is reported, the context's other jobs are dropped or stopped,
 * and all their fences signal. The threads never keep a process from ending. */
#ifndef MODEL_KERNEL_QUEUE_H
#define MODEL_KERNEL_QUEUE_H

#include "model/kernel/address_space.h"
#include "model/kernel/fence.h"
#include "model/kernel/kernel.h"

#include <stdatomic.h>

/* How long the jobs of a context that is destroyed may go on. */
#define QUEUE_DRAIN_TIMEOUT_NS NS_PER_S

/* What the queues that are lost together share. */
struct context {
    atomic_bool stopped;      /* Set by a fault, or for good when the context is destroyed. */
    const char *failed_check; /* Of its fault; NULL if it has had none. */
    struct gpu_fault *record; /* Its file's, which keeps the first fault of any of its contexts. */
};

/* Reports a fault, and stops the context. */
void context_lose(struct context *context, const struct fault *fault);

/* For a submission that cannot set its sync objects. Its job is in the queue by then, so ENOMEM
 * would have the caller repeat work that runs. */
void context_lose_for_memory(struct context *context);

/* A vendor's job starts with this. */
struct job {
    struct job *next;
    uint64_t sequence;        /* From 1, in its queue */
    struct fence *dependency; /* It may be NULL. */
    struct fence *fence;
    struct view view;
};

struct queue_operations {
    /* Runs a job without the lock. It has to end soon once the context is stopped. */
    bool (*run)(void *engine, struct job *job, struct fault *fault);

    /* Frees a job, after job_clear. */
    void (*free_job)(struct job *job);
    void (*destroy_engine)(void *engine);
};

struct queue;

/* The queue then owns the engine. NULL if the host has no memory or no thread. */
struct queue *queue_create(struct context *context, const char *name,
                           const struct queue_operations *operations, void *engine);

/* Gives the jobs until a deadline, then stops the context, and destroys the queue. */
void queue_destroy(struct queue *queue, int64_t deadline_ns);

/* Takes over a job, which has its fence, and gives its sequence number. */
uint64_t queue_submit(struct queue *queue, struct job *job);

uint64_t queue_last_sequence(const struct queue *queue);

/* A reference to the fence of a job that was submitted. */
struct fence *queue_find_fence(const struct queue *queue, uint64_t sequence);

/* Releases what a job holds. */
void job_clear(struct job *job);

#endif
