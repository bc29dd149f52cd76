/* A channel behind a queue of the kernel, as both kernel drivers use it. The functions follow the
 * rules of kernel.h. */
#ifndef MODEL_NV_CHANNEL_JOB_H
#define MODEL_NV_CHANNEL_JOB_H

#include "model/kernel/queue.h"
#include "model/nv/channel/channel.h"

/* The fields are those of a channel_submission. */
struct channel_job {
    struct job base;
    unsigned objects;
    bool is_from_ring;
    unsigned push_count;
    struct push pushes[];
};

/* A queue of channel_jobs with a new channel, which reports call by its number. It may be NULL. */
struct queue *channel_queue_create(struct context *context, const struct nv_chip *chip,
                                   uint32_t number);

/* An empty job with room for so many pushes, or NULL. */
struct channel_job *channel_job_create(unsigned max_pushes);

/* For a job that no queue has taken. */
void channel_job_destroy(struct channel_job *job);

#endif
