/* The clock, and the pauses of loops that poll or try again. */
#include "util/clock.h"
#include "winsys/backend.h"

#include <sched.h>
#include <time.h>

/* A wait spins at first, and then sleeps for a fraction of the time that it has taken so far. */
#define SPIN_NS 50000
#define SLEEP_FRACTION 16
#define MAX_SLEEP_NS NS_PER_MS

#define MEMORY_TRIES 100
#define MEMORY_PAUSE_NS NS_PER_MS

uint64_t winsys_now_ns(void)
{
    return read_clock_ns(CLOCK_MONOTONIC);
}

uint64_t winsys_deadline_ns(uint64_t timeout_ns)
{
    uint64_t now_ns = winsys_now_ns();
    return now_ns + MIN(timeout_ns, UINT64_MAX - now_ns);
}

void winsys_pause(uint64_t start_ns, uint64_t deadline_ns)
{
    uint64_t now_ns = winsys_now_ns();
    if (now_ns - start_ns < SPIN_NS || now_ns >= deadline_ns) {
        sched_yield();
        return;
    }

    uint64_t sleep_ns = MIN((now_ns - start_ns) / SLEEP_FRACTION, MAX_SLEEP_NS);
    nanosleep(&(struct timespec){.tv_nsec = (long)MIN(sleep_ns, deadline_ns - now_ns)}, NULL);
}

bool winsys_wait_for_memory(unsigned *tries)
{
    if (++*tries == MEMORY_TRIES)
        return false;

    nanosleep(&(struct timespec){.tv_nsec = MEMORY_PAUSE_NS}, NULL);
    return true;
}
