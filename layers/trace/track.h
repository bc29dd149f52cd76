/* A queue's track in the trace, where its marks become events, in the order in which they ran.
 *
 * A label lasts from the start of the first work under it to the end of the last. One that lies
 * inside a render pass has no time of its own, and is listed among the details of the pass. */
#ifndef LAYERS_TRACE_TRACK_H
#define LAYERS_TRACE_TRACK_H

#include "layers/trace/trace.h"

#define TRACK_MAX_LABELS 64

struct open_label {
    const char *name;
    bool has_started;
    bool has_ended;
    int64_t start_ns;
};

struct track {
    uint32_t id;
    double ns_per_tick;

    /* The GPU's clock is moved by the least that lets no work start before its submission. */
    bool has_origin;
    uint64_t origin_ticks;
    int64_t origin_ns;
    int64_t now_ns; /* the end of the last work */

    struct open_label labels[TRACK_MAX_LABELS];
    uint32_t label_count;
    uint32_t ignored_labels; /* that are nested more deeply */

    bool is_working;
    struct mark work;
    json_object *work_labels;
};

void track_add(struct track *track, const struct marks *marks, int64_t submitted_ns);

/* Ends the labels that are still open. */
void track_finish(struct track *track);

#endif
