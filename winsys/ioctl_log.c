/* A call takes two lines, so that one that never returns has left its first. The second has the
 * words that the kernel changed, since NVIDIA's driver puts its status in the argument. */
#include "winsys/ioctl_log.h"

#include "util/log.h"
#include "util/setting.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>

#define MAX_LOGGED_WORDS 32

struct words {
    uint32_t values[MAX_LOGGED_WORDS];
    size_t count;
};

static pthread_once_t log_once = PTHREAD_ONCE_INIT;
static bool is_logging;
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *log_file; /* NULL again once it is closed */
static atomic_uint call_count;

static void open_log(void)
{
    const char *path = setting_text("SCORIA_IOCTL_LOG");
    if (!path)
        return;

    log_file = fopen(path, "ae");
    is_logging = log_file;
    if (log_file)
        setlinebuf(log_file);
    else
        log_line("SCORIA_IOCTL_LOG: cannot open %s: %s", path, strerror(errno));
}

/* The loader unloads the driver with its last instance. At the process's exit, other threads may
 * still be in calls. */
__attribute__((destructor)) static void close_log(void)
{
    if (!is_logging)
        return;

    pthread_mutex_lock(&log_lock);
    fclose(log_file);
    log_file = NULL;
    pthread_mutex_unlock(&log_lock);
}

static struct words read_argument(unsigned long request, const void *argument)
{
    struct words words = {0};
    if (argument) {
        size_t size_B = MIN(_IOC_SIZE(request), sizeof(words.values));
        memcpy(words.values, argument, size_B);
        words.count = divide_round_up(size_B, sizeof(uint32_t));
    }
    return words;
}

static void log_call(unsigned number, int fd, unsigned long request, const struct words *words)
{
    fprintf(log_file, "%u fd %d ioctl %c 0x%02x, %u B:", number, fd, (int)_IOC_TYPE(request),
            (unsigned)_IOC_NR(request), (unsigned)_IOC_SIZE(request));
    for (size_t i = 0; i < words->count; i++)
        fprintf(log_file, " %x", words->values[i]);
    fputc('\n', log_file);
}

static void log_result(unsigned number, int error, const struct words *before,
                       const struct words *after)
{
    fprintf(log_file, "%u = %s", number, error ? strerror(error) : "ok");
    for (size_t i = 0; i < after->count; i++) {
        if (after->values[i] != before->values[i])
            fprintf(log_file, " [%zu]=%x", i, after->values[i]);
    }
    fputc('\n', log_file);
}

int winsys_logged_ioctl(const struct system_calls *calls, int fd, unsigned long request,
                        void *argument)
{
    pthread_once(&log_once, open_log);
    if (!is_logging)
        return calls->ioctl(fd, request, argument);

    unsigned number = atomic_fetch_add(&call_count, 1) + 1;
    struct words before = read_argument(request, argument);
    pthread_mutex_lock(&log_lock);
    if (log_file)
        log_call(number, fd, request, &before);
    pthread_mutex_unlock(&log_lock);

    int result = calls->ioctl(fd, request, argument);
    int error = result < 0 ? errno : 0;

    struct words after = read_argument(request, argument);
    pthread_mutex_lock(&log_lock);
    if (log_file)
        log_result(number, error, &before, &after);
    pthread_mutex_unlock(&log_lock);

    errno = error;
    return result;
}
