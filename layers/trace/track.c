#include "layers/trace/track.h"

static int64_t time_of(const struct track *track, const struct mark *mark)
{
    double ticks = (double)(int64_t)(mark->ticks - track->origin_ticks);
    return track->origin_ns + (int64_t)(ticks * track->ns_per_tick);
}

static void set_clock(struct track *track, const struct mark *mark, int64_t submitted_ns)
{
    if (!mark->has_ticks || (track->has_origin && time_of(track, mark) >= submitted_ns))
        return;

    track->has_origin = true;
    track->origin_ticks = mark->ticks;
    track->origin_ns = submitted_ns;
}

static void write_ended_labels(struct track *track)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < track->label_count; i++) {
        const struct open_label *label = &track->labels[i];
        if (!label->has_ended)
            track->labels[kept++] = *label;
        else if (label->has_started)
            events_write((struct event){label->name, "label", track->id, label->start_ns,
                                        track->now_ns, NULL});
    }
    track->label_count = kept;
}

static void list_label(struct track *track, const char *name)
{
    if (track->work_labels)
        json_object_array_add(track->work_labels, json_new_text(name));
}

static void begin_label(struct track *track, const char *name)
{
    if (track->is_working)
        list_label(track, name);

    if (track->label_count < TRACK_MAX_LABELS)
        track->labels[track->label_count++] = (struct open_label){.name = name};
    else
        track->ignored_labels++;
}

static void end_label(struct track *track)
{
    if (track->ignored_labels) {
        track->ignored_labels--;
        return;
    }

    uint32_t top = track->label_count;
    while (top && track->labels[top - 1].has_ended)
        top--;

    /* One that lay wholly inside a render pass makes room at once. */
    if (top && top == track->label_count && !track->labels[top - 1].has_started)
        track->label_count--;
    else if (top)
        track->labels[top - 1].has_ended = true;

    if (!track->is_working)
        write_ended_labels(track);
}

/* Work may overlap on the GPU, but events on one track may not. */
static int64_t start_of(const struct track *track, const struct mark *work)
{
    return work->has_ticks ? MAX(time_of(track, work), track->now_ns) : track->now_ns;
}

static void begin_work(struct track *track, const struct mark *mark)
{
    json_object_put(track->work_labels);
    track->work_labels = json_object_new_array();
    track->work = *mark;
    track->is_working = true;
    track->now_ns = start_of(track, mark);

    for (uint32_t i = 0; i < track->label_count; i++) {
        struct open_label *label = &track->labels[i];
        list_label(track, label->name);

        if (!label->has_started && mark->has_ticks) {
            label->has_started = true;
            label->start_ns = track->now_ns;
        }
    }
}

static void end_work(struct track *track, const struct mark *mark)
{
    if (track->is_working && track->work.has_ticks && mark->has_ticks) {
        const struct event event = {
            .name = track->work.name ? track->work.name : "dispatch",
            .category = track->work.kind == MARK_DISPATCH ? "dispatch" : "render pass",
            .track = track->id,
            .start_ns = track->now_ns,
            .end_ns = start_of(track, mark),
            .details = json_object_new_object(),
        };
        if (event.details)
            json_object_object_add(event.details, "labels", json_object_get(track->work_labels));

        track->now_ns = event.end_ns;
        events_write(event);
    }

    track->is_working = false;
    write_ended_labels(track);
}

void track_add(struct track *track, const struct marks *marks, int64_t submitted_ns)
{
    for (size_t i = 0; i < marks->count; i++) {
        const struct mark *mark = &marks->at[i];
        set_clock(track, mark, submitted_ns);

        if (mark->kind == MARK_LABEL)
            begin_label(track, mark->name);
        else if (mark->kind == MARK_LABEL_END)
            end_label(track);
        else if (mark->kind == MARK_WORK_END)
            end_work(track, mark);
        else
            begin_work(track, mark);
    }
}

void track_finish(struct track *track)
{
    for (uint32_t i = 0; i < track->label_count; i++)
        track->labels[i].has_ended = true;

    write_ended_labels(track);
    json_object_put(track->work_labels);
}
