/* How many of one unit of time make another. */
#ifndef UTIL_TIME_UNITS_H
#define UTIL_TIME_UNITS_H

#include <stdint.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)
#define US_PER_MS INT64_C(1000)

#endif
