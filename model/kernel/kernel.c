#include "model/kernel/kernel.h"

#include "util/clock.h"
#include "util/log.h"
#include "util/setting.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

enum mode {
    MODE_CHECK,
    MODE_FAST,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static _Thread_local const char *call_name;
static _Thread_local int callers_cancel_state;

static pthread_once_t mode_once = PTHREAD_ONCE_INIT;
static bool checks_enabled;

void kernel_lock(void)
{
    pthread_mutex_lock(&lock);
}

void kernel_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void kernel_begin_call(void)
{
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &callers_cancel_state);
    kernel_lock();
}

int kernel_end_call(int result)
{
    kernel_unlock();
    pthread_setcancelstate(callers_cancel_state, NULL);

    if (result >= 0)
        return result;
    errno = -result;
    return -1;
}

/* The parent's waiters are gone, and a wake would wait for them to leave the condition. */
static void start_child(void)
{
    pthread_cond_init(&changed, NULL);
    kernel_unlock();
}

__attribute__((constructor)) static void guard_fork(void)
{
    pthread_atfork(kernel_lock, kernel_unlock, start_child);
}

int64_t kernel_time_ns(void)
{
    return read_clock_ns(CLOCK_MONOTONIC);
}

bool kernel_wait(int64_t deadline_ns)
{
    if (deadline_ns == KERNEL_FOR_EVER) {
        pthread_cond_wait(&changed, &lock);
        return true;
    }

    if (deadline_ns <= kernel_time_ns())
        return false;

    struct timespec deadline = {
        .tv_sec = deadline_ns / NS_PER_S,
        .tv_nsec = deadline_ns % NS_PER_S,
    };
    pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &deadline);
    return true;
}

void kernel_wake(void)
{
    pthread_cond_broadcast(&changed);
}

void kernel_sleep(pthread_cond_t *condition)
{
    pthread_cond_wait(condition, &lock);
}

void kernel_set_call_name(const char *name)
{
    call_name = name;
}

int kernel_refuse(int error, const char *format, ...)
{
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof(reason), format, arguments);
    va_end(arguments);

    log_line("the model refuses %s: %s", call_name, reason);
    return -error;
}

static void read_mode(void)
{
    static const struct setting_name modes[] = {
        [MODE_CHECK] = {"check", "report what silicon hides"},
        [MODE_FAST] = {"fast", "fault only where silicon would"},
    };
    checks_enabled = setting_choice("SCORIA_MODEL", modes, ARRAY_LENGTH(modes)) != MODE_FAST;
}

bool kernel_checks_enabled(void)
{
    pthread_once(&mode_once, read_mode);
    return checks_enabled;
}
