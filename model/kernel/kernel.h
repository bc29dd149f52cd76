/* What all of the model's kernel shares: one lock, one way to wait, and its settings.
 *
 * The lock guards every kernel object. System calls hold it throughout, except while they wait; a
 * queue's thread holds it between jobs. Unless its header says otherwise, a function of the kernel
 * expects the lock held, and gives 0 or a negated errno.
 *
 * A child of fork gets the lock free, and may make objects of its own. Those that it inherits have
 * no threads, so they run nothing, but it may destroy them. */
#ifndef MODEL_KERNEL_KERNEL_H
#define MODEL_KERNEL_KERNEL_H

#include "util/macros.h"
#include "util/time_units.h"

#include <pthread.h>

#define KERNEL_FOR_EVER INT64_MAX

enum {
    KERNEL_PAGE_B = 4096
};

void kernel_lock(void);
void kernel_unlock(void);

/* These two take and give up the lock for a system call that may wait or release. As in Linux, its
 * thread is not cancelled halfway. The second turns a negated errno into libc's -1 and errno. */
void kernel_begin_call(void);
int kernel_end_call(int result);

/* CLOCK_MONOTONIC. It needs no lock. */
int64_t kernel_time_ns(void);

/* Gives up the lock until kernel_wake, or for no reason. False once the deadline has passed. */
bool kernel_wait(int64_t deadline_ns);

/* Wakes all who wait. Call it after each change that someone may be waiting for. */
void kernel_wake(void);

/* Gives up the lock until a condition is signalled, or for no reason. kernel_wake leaves it be. */
void kernel_sleep(pthread_cond_t *condition);

/* Refuses a call that a real kernel refuses, and unlike it says why. Returns -error. */
int kernel_refuse(int error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Names the current system call, for kernel_refuse. */
void kernel_set_call_name(const char *name);

/* Whether SCORIA_MODEL asks for the checks. It needs no lock. */
bool kernel_checks_enabled(void);

/* An ioctl's pointer. */
static inline void *user_pointer(uint64_t value)
{
    return (void *)(uintptr_t)value;
}

#endif
