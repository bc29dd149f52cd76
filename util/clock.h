/* The host's clocks. */
#ifndef UTIL_CLOCK_H
#define UTIL_CLOCK_H

#include "util/time_units.h"

#include <time.h>

/* Such as CLOCK_MONOTONIC, or CLOCK_PROCESS_CPUTIME_ID. */
static inline int64_t read_clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

#endif
