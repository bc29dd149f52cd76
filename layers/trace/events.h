/* The process's trace file: a JSON list of events in Chrome's format, which Perfetto opens. The
 * file is complete after every event. Any thread may call these. */
#ifndef LAYERS_TRACE_EVENTS_H
#define LAYERS_TRACE_EVENTS_H

#include "layers/format/json_text.h"
#include "util/macros.h"

struct event {
    const char *name;
    const char *category;
    uint32_t track; /* 0 for the calling thread */
    int64_t start_ns;
    int64_t end_ns;
    json_object *details; /* or NULL; the event takes it */
};

/* Opens the file, the first time. False, after one line, if that fails. */
bool events_start(void);

int64_t events_now_ns(void);
void events_write(struct event event);

/* A track that is no thread. */
uint32_t events_add_track(const char *name);

#endif
