#include "model/kernel/stats.h"

#include "util/log.h"
#include "util/setting.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#define VARIABLE "SCORIA_MODEL_STATS"
#define FIRST_PRIORITY 101 /* Of those for constructors that the compiler does not reserve */

struct counter {
    char name[192];
    uint64_t value;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *counters; /* A tree of tsearch, in the order of the names. */

static pthread_once_t setting_once = PTHREAD_ONCE_INIT;
static bool is_enabled;

static void lock_counters(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_counters(void)
{
    pthread_mutex_unlock(&lock);
}

static void drop_parents_counters(void)
{
    tdestroy(counters, free);
    counters = NULL;
    unlock_counters();
}

/* It registers first, so that fork takes this lock after the kernel's, as a fault does. */
__attribute__((constructor(FIRST_PRIORITY))) static void guard_fork(void)
{
    pthread_atfork(lock_counters, unlock_counters, drop_parents_counters);
}

static void read_setting(void)
{
    is_enabled = setting_text(VARIABLE);
}

bool stats_enabled(void)
{
    pthread_once(&setting_once, read_setting);
    return is_enabled;
}

static int compare_counters(const void *a, const void *b)
{
    return strcmp(((const struct counter *)a)->name, ((const struct counter *)b)->name);
}

static struct counter *find_or_add(const struct counter *key)
{
    struct counter **node = tfind(key, &counters, compare_counters);
    if (node)
        return *node;

    struct counter *counter = malloc(sizeof(*counter));
    if (!counter)
        return NULL;

    *counter = *key;
    if (!tsearch(counter, &counters, compare_counters)) {
        free(counter);
        return NULL;
    }
    return counter;
}

enum update {
    ADD,
    REPLACE,
    KEEP,
};

static void update(const char *kind, const char *name, enum update how, uint64_t value)
{
    if (!stats_enabled())
        return;

    struct counter key = {.value = how == ADD ? 0 : value};
    snprintf(key.name, sizeof(key.name), "%s%s%s", kind ? kind : "", kind ? "." : "", name);

    lock_counters();
    struct counter *counter = find_or_add(&key);
    if (!counter)
        log_line(VARIABLE ": no memory for the counter %s", key.name);
    else if (how == ADD)
        counter->value += value;
    else if (how == REPLACE)
        counter->value = value;
    unlock_counters();
}

void stats_add(const char *kind, const char *name, uint64_t amount)
{
    update(kind, name, ADD, amount);
}

void stats_set(const char *kind, const char *name, uint64_t value)
{
    update(kind, name, REPLACE, value);
}

void stats_set_once(const char *kind, const char *name, uint64_t value)
{
    update(kind, name, KEEP, value);
}

static void print_counter(const void *node, VISIT visit, void *file)
{
    const struct counter *counter = *(struct counter *const *)node;
    if (visit == postorder || visit == leaf)
        fprintf(file, "%s\t%" PRIu64 "\n", counter->name, counter->value);
}

/* A process that never used the model, such as a shell round the program, leaves the file alone. */
__attribute__((destructor)) static void write_counters(void)
{
    const char *path = setting_text(VARIABLE);
    lock_counters();
    if (path && counters) {
        FILE *file = fopen(path, "we");
        if (file) {
            /* The file may be a pipe that many processes share. */
            setlinebuf(file);
            twalk_r(counters, print_counter, file);
        }
        if (!file || fclose(file))
            log_line(VARIABLE ": cannot write %s: %s", path, strerror(errno));
    }
    unlock_counters();
}
