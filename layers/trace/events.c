#include "layers/trace/events.h"

#include "layers/common/settings.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/uio.h>
#include <unistd.h>

/* Above every thread's id. */
#define FIRST_TRACK (1U << 30)

#define LIST_END "\n]\n"

static struct {
    pthread_once_t once;
    pthread_mutex_t lock;
    char path[PATH_MAX];
    int file;    /* -1 after a failure */
    off_t end_B; /* where LIST_END starts */
    atomic_uint track_count;
} trace = {.once = PTHREAD_ONCE_INIT, .lock = PTHREAD_MUTEX_INITIALIZER, .file = -1};

static void give_up(void)
{
    log_line("cannot write the trace to %s: %s", trace.path, strerror(errno));
    if (trace.file >= 0)
        close(trace.file);
    trace.file = -1;
}

/* Each event overwrites the end of the list, and ends it again. */
static void append(const char *text)
{
    struct iovec parts[] = {
        {trace.end_B ? ",\n" : "[\n", 2},
        {(char *)text, strlen(text)},
        {LIST_END, strlen(LIST_END)},
    };
    ssize_t added_B = (ssize_t)(parts[0].iov_len + parts[1].iov_len);
    ssize_t whole_B = added_B + (ssize_t)strlen(LIST_END);

    if (!file_size_is_allowed(trace.end_B + whole_B)) {
        errno = EFBIG;
        give_up();
        return;
    }

    /* A short write sets no errno, and means that the disk is full. */
    errno = ENOSPC;
    if (pwritev(trace.file, parts, ARRAY_LENGTH(parts), trace.end_B) == whole_B) {
        trace.end_B += added_B;
        return;
    }

    int error = errno;
    if (trace.end_B && ftruncate(trace.file, trace.end_B) == 0)
        (void)!pwrite(trace.file, LIST_END, strlen(LIST_END), trace.end_B);
    errno = error;
    give_up();
}

static void write_json(const char *phase, struct event event)
{
    json_object *json = json_object_new_object();
    if (!json) {
        json_object_put(event.details);
        return;
    }

    double duration_us = (double)(event.end_ns - event.start_ns) / NS_PER_US;
    json_object_object_add(json, "ph", json_object_new_string(phase));
    json_object_object_add(json, "name", json_new_text(event.name));
    json_object_object_add(json, "cat", json_object_new_string(event.category));
    json_object_object_add(json, "pid", json_object_new_int(getpid()));
    json_object_object_add(json, "tid", json_object_new_uint64(event.track));
    json_object_object_add(json, "ts", json_object_new_double((double)event.start_ns / NS_PER_US));
    json_object_object_add(json, "dur", json_object_new_double(duration_us));
    if (event.details)
        json_object_object_add(json, "args", event.details);

    const char *text = json_object_to_json_string_ext(json, JSON_C_TO_STRING_PLAIN);
    pthread_mutex_lock(&trace.lock);
    if (text && trace.file >= 0)
        append(text);
    pthread_mutex_unlock(&trace.lock);
    json_object_put(json);
}

static void write_name(const char *of, uint32_t track, const char *name)
{
    json_object *details = json_object_new_object();
    if (details)
        json_object_object_add(details, "name", json_new_text(name));

    write_json("M", (struct event){.name = of, .category = "", .track = track, .details = details});
}

/* Opening a pipe must not wait for a reader. */
static int open_for_writing(void)
{
    return open(trace.path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, FILE_FOR_ALL);
}

/* A child of fork would write over its parent's events, so it starts a trace of its own. It keeps
 * the parent's file open, and with it the lock that makes it choose another name. */
static void forget_parents_file(void)
{
    trace.once = (pthread_once_t)PTHREAD_ONCE_INIT;
    trace.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    trace.file = -1;
    trace.end_B = 0;
}

static void open_file(void)
{
    pthread_atfork(NULL, NULL, forget_parents_file);

    char *path = layer_setting("VK_SCORIA_TRACE_FILE", "scoria_trace.file", "scoria-trace.json");
    if (!path)
        return;

    snprintf(trace.path, sizeof(trace.path), "%s", path);
    trace.file = open_for_writing();

    /* The processes that a program starts have the same setting. */
    if (trace.file >= 0 && flock(trace.file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(trace.file);
        snprintf(trace.path, sizeof(trace.path), "%s.%d", path, getpid());
        trace.file = open_for_writing();
    }
    free(path);

    if (trace.file < 0 || (ftruncate(trace.file, 0) != 0 && errno != EINVAL))
        give_up();
    write_name("process_name", getpid(), program_invocation_short_name);
}

bool events_start(void)
{
    pthread_once(&trace.once, open_file);

    pthread_mutex_lock(&trace.lock);
    bool is_open = trace.file >= 0;
    pthread_mutex_unlock(&trace.lock);
    return is_open;
}

int64_t events_now_ns(void)
{
    return read_clock_ns(CLOCK_MONOTONIC);
}

void events_write(struct event event)
{
    if (!event.track)
        event.track = gettid();
    write_json("X", event);
}

uint32_t events_add_track(const char *name)
{
    uint32_t track = FIRST_TRACK + atomic_fetch_add(&trace.track_count, 1);
    write_name("thread_name", track, name);
    return track;
}
