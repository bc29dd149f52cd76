#include "model/kernel/queue.h"

#include "model/kernel/kernel.h"
#include "model/kernel/stats.h"
#include "util/log.h"
#include "util/thread.h"

#include <fenv.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct queue {
    struct context *context;
    char name[32];
    const struct queue_operations *operations;
    void *engine;

    struct job *first; /* It stays here while it runs. */
    struct job *last;
    uint64_t last_sequence;

    pid_t process; /* The one that has the thread */
    pthread_t thread;
    pthread_cond_t needed; /* An idle thread sleeps here, through all that other queues do. */
    bool closing;
};

void job_clear(struct job *job)
{
    fence_release(job->dependency);
    fence_release(job->fence);
    view_clear(&job->view);
}

void context_lose(struct context *context, const struct fault *fault)
{
    log_line("model fault [%s]: %s", fault->check, fault->text);
    stats_add("fault", fault->check, 1);

    if (!context->record->check) {
        *context->record = fault->place;
        context->record->check = fault->check;
    }

    context->failed_check = fault->check;
    context->stopped = true;
}

void context_lose_for_memory(struct context *context)
{
    struct fault fault = {0};
    fault_set(&fault, "out-of-memory", "the host has no memory for a submission's signals");
    context_lose(context, &fault);
}

static void run_job(struct queue *queue, struct job *job)
{
    struct fault fault = {0};

    kernel_unlock();
    bool succeeded = queue->operations->run(queue->engine, job, &fault);
    kernel_lock();

    /* A job that was stopped has no fault of its own. */
    if (succeeded || queue->context->stopped)
        return;

    fault_add_place(&fault, "in submission %" PRIu64 " of %s", job->sequence, queue->name);
    context_lose(queue->context, &fault);
}

static bool is_due(const struct queue *queue, const struct job *job)
{
    return queue->context->stopped || !job->dependency || fence_is_signalled(job->dependency);
}

static void *serve(void *argument)
{
    struct queue *queue = argument;

    /* A thread starts with the program's rounding, flushing and traps. */
    fesetenv(FE_DFL_ENV);

    kernel_lock();
    while (queue->first || !queue->closing) {
        struct job *job = queue->first;
        if (!job) {
            kernel_sleep(&queue->needed);
            continue;
        }
        if (!is_due(queue, job)) {
            kernel_wait(KERNEL_FOR_EVER);
            continue;
        }

        if (!queue->context->stopped)
            run_job(queue, job);

        queue->first = job->next;
        fence_signal(job->fence);
        job_clear(job);
        queue->operations->free_job(job);
    }
    kernel_unlock();
    return NULL;
}

struct queue *queue_create(struct context *context, const char *name,
                           const struct queue_operations *operations, void *engine)
{
    struct queue *queue = malloc(sizeof(*queue));
    if (!queue)
        return NULL;

    *queue = (struct queue){
        .context = context, .operations = operations, .engine = engine, .process = getpid()};
    snprintf(queue->name, sizeof(queue->name), "%s", name);
    pthread_cond_init(&queue->needed, NULL);

    if (!thread_start(&queue->thread, serve, queue)) {
        pthread_cond_destroy(&queue->needed);
        free(queue);
        return NULL;
    }
    return queue;
}

void queue_destroy(struct queue *queue, int64_t deadline_ns)
{
    /* A child of fork has no thread to end, and may have got the engine in the middle of a job. */
    if (queue->process != getpid())
        return;

    while (queue->first && kernel_wait(deadline_ns))
        continue;

    if (queue->first)
        queue->context->stopped = true;
    queue->closing = true;
    pthread_cond_signal(&queue->needed);
    kernel_wake();

    kernel_unlock();
    pthread_join(queue->thread, NULL);
    queue->operations->destroy_engine(queue->engine);
    kernel_lock();

    pthread_cond_destroy(&queue->needed);
    free(queue);
}

uint64_t queue_submit(struct queue *queue, struct job *job)
{
    job->sequence = ++queue->last_sequence;
    if (queue->first)
        queue->last->next = job;
    else
        queue->first = job;
    queue->last = job;

    pthread_cond_signal(&queue->needed);
    return job->sequence;
}

uint64_t queue_last_sequence(const struct queue *queue)
{
    return queue->last_sequence;
}

struct fence *queue_find_fence(const struct queue *queue, uint64_t sequence)
{
    for (const struct job *job = queue->first; job; job = job->next) {
        if (job->sequence == sequence)
            return fence_hold(job->fence);
    }
    return fence_signalled();
}
