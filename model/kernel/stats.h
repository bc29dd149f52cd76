/* Named counters, which go to the file SCORIA_MODEL_STATS at exit as "name<TAB>value" lines. */
#ifndef MODEL_KERNEL_STATS_H
#define MODEL_KERNEL_STATS_H

#include "util/macros.h"

/* Whether anyone will read the counters. Only the first call, when an engine is made, reads the
 * environment: on a queue's thread that would race with the program's setenv. */
bool stats_enabled(void);

/* Adds to the counter "kind.name", such as "packet.NOP", or to "name" if `kind` is NULL. It takes a
 * lock, so count locally and call it once a command at most. */
void stats_add(const char *kind, const char *name, uint64_t amount);

/* The same, but the value replaces the counter's. */
void stats_set(const char *kind, const char *name, uint64_t value);

/* The same, but a counter that exists keeps its value. */
void stats_set_once(const char *kind, const char *name, uint64_t value);

#endif
