/* The check that software waits for memory.
 *
 * The model finishes every access at once, so a missing s_waitcnt would go unnoticed. Instead each
 * access stays in a queue until a wait has counted it off, and its result is out of bounds until
 * then; the sources of an export must not change until then. VGPRs are judged lane by lane, since
 * the two sides of a branch may use the same one. */
#ifndef MODEL_AMD_SHADER_WAITS_H
#define MODEL_AMD_SHADER_WAITS_H

#include "model/amd/shader/step.h"

enum {
    /* A counter holds 63; the hardware stalls until the oldest access is done before it adds more.
     */
    WAIT_QUEUE_SLOTS = 64,
    UNWAITED_STORE_SLOTS = 8,
};

struct outstanding {
    const struct step *step;
    uint64_t lanes;
    const uint8_t *stored; /* Some of the bytes that a plain store wrote, in the host's memory. */
    uint32_t stored_B;
};

struct wait_queue {
    uint32_t oldest; /* Both count up for ever. */
    uint32_t next;
    struct outstanding slots[WAIT_QUEUE_SLOTS];
};

struct waits {
    struct register_set pending;
    bool overlapping; /* Some register may be the result of two outstanding loads. */
    struct wait_queue queues[QUEUE_COUNT];
};

/* A sample of the stores that waves took into a barrier without waiting for them. */
struct unwaited_stores {
    unsigned count;
    unsigned queues; /* A bit for each wait_queue_id among them. */
    struct outstanding stores[UNWAITED_STORE_SLOTS];
    const struct wave *waves[UNWAITED_STORE_SLOTS];
};

/* The quick test before each step; waits_check_registers judges what it finds. */
static inline bool waits_may_conflict(const struct waits *waits, const struct step *step)
{
    const uint64_t *pending = waits->pending.words;
    const uint64_t *touched = step->touched.words;
    uint64_t common = 0;

#pragma GCC unroll 6
    for (unsigned i = 0; i < ARRAY_LENGTH(step->touched.words); i++)
        common |= pending[i] & touched[i];
    return common != 0;
}

void waits_check_registers(struct wave *wave, const struct step *step);

/* Enters a memory instruction in its queue. `stored` is NULL unless it is a plain store. */
void waits_issue(struct wave *wave, const struct step *step, const uint8_t *stored,
                 unsigned stored_B);

void waits_retire_oldest(struct waits *waits, struct wait_queue *queue, unsigned count);

/* Counts off all but the youngest `remaining` accesses of a queue. */
static inline void waits_retire(struct waits *waits, enum wait_queue_id id, unsigned remaining)
{
    struct wait_queue *queue = &waits->queues[id];
    unsigned count = queue->next - queue->oldest;

    if (count > remaining)
        waits_retire_oldest(waits, queue, count - remaining);
}

void waits_retire_all(struct waits *waits);

/* Notes the stores that a wave still has outstanding as it reaches a barrier. */
void waits_enter_barrier(struct wave *wave);

/* Faults if a load reads what another wave had not waited for before the last barrier. */
void waits_check_load(struct wave *wave, enum wait_queue_id store_queue, uint8_t *const *hosts,
                      uint64_t lanes, unsigned size_B);

#endif
