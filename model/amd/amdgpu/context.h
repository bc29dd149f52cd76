/* amdgpu's contexts, which have a queue for each ring that they use, and the jobs on those. */
#ifndef MODEL_AMD_AMDGPU_CONTEXT_H
#define MODEL_AMD_AMDGPU_CONTEXT_H

#include "model/amd/amdgpu/amdgpu.h"
#include "model/amd/cp/cp.h"
#include "model/kernel/queue.h"

struct amdgpu_context {
    struct context base;
    const struct amd_chip *chip;
    unsigned references;
    uint32_t stable_pstate;
    struct queue *queues[AMDGPU_GFX_RINGS + AMDGPU_COMPUTE_RINGS];
};

/* It is one allocation. */
struct amdgpu_job {
    struct job base;

    /* Where the job's sequence number goes when it is done. The buffer may be NULL. */
    struct buffer *user_fence;
    uint32_t user_fence_offset;

    unsigned ib_count;
    struct cp_ib ibs[];
};

/* A reference to the context behind a handle, or NULL after kernel_refuse. */
struct amdgpu_context *amdgpu_context_hold(struct drm_file *file, uint32_t handle);
void amdgpu_context_release(void *object);

/* Finds the queue for a ring, and starts it on first use. */
int amdgpu_context_queue(struct amdgpu_context *context, uint32_t ip_type, uint32_t ip_instance,
                         uint32_t ring, struct queue **queue);

struct drm_amdgpu_cs_chunk_dep;

/* Gives a reference to the fence of an earlier submission. */
int amdgpu_find_fence(struct drm_file *file, const struct drm_amdgpu_cs_chunk_dep *name,
                      struct fence **fence);

/* Frees a job, after job_clear. */
void amdgpu_job_free(struct job *base);

#endif
