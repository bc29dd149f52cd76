#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Whoever may read the file may enter them. A failure shows when the file is made. */
static void make_folders(char *path, mode_t file_mode)
{
    mode_t mode = file_mode == FILE_FOR_OWNER ? S_IRWXU : ACCESSPERMS;

    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, mode);
        *slash = '/';
    }
}

static int create_temporary(const char *path, mode_t mode, char temporary[PATH_MAX])
{
    uint64_t unique;
    if (getentropy(&unique, sizeof(unique)) != 0)
        return -1;

    errno = ENAMETOOLONG;
    if (snprintf(temporary, PATH_MAX, "%s.%" PRIx64, path, unique) >= PATH_MAX)
        return -1;

    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    int file = open(temporary, flags, mode);
    if (file >= 0 || errno != ENOENT)
        return file;

    make_folders(temporary, mode);
    return open(temporary, flags, mode);
}

int file_replace(const char *path, const void *bytes, size_t size_B, mode_t mode)
{
    if (!file_size_is_allowed(size_B))
        return EFBIG;

    char temporary[PATH_MAX];
    int file = create_temporary(path, mode, temporary);
    if (file < 0)
        return errno;

    /* A short write sets no errno, and means that the disk is full. */
    errno = ENOSPC;
    bool is_stored = write(file, bytes, size_B) == (ssize_t)size_B && rename(temporary, path) == 0;
    int error = is_stored ? 0 : errno;

    close(file);
    if (!is_stored)
        unlink(temporary);
    return error;
}

bool file_size_is_allowed(uint64_t size_B)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size_B <= limit.rlim_cur;
}

char *file_absolute_path(const char *path)
{
    char folder[PATH_MAX];
    if (path[0] == '/' || !getcwd(folder, sizeof(folder)))
        return strdup(path);

    char *absolute;
    return asprintf(&absolute, "%s/%s", folder, path) < 0 ? NULL : absolute;
}

static void *read_open_file(int file, size_t max_B, size_t *size_B)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return NULL;

    if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size > max_B) {
        errno = S_ISREG(status.st_mode) ? EFBIG : S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
        return NULL;
    }

    char *bytes = malloc(status.st_size + 1);
    ssize_t read_B = bytes ? read(file, bytes, status.st_size) : -1;
    if (read_B < 0) {
        free(bytes);
        return NULL;
    }

    bytes[read_B] = '\0';
    *size_B = read_B;
    return bytes;
}

void *file_read(const char *path, size_t max_B, size_t *size_B)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;

    void *bytes = read_open_file(file, max_B, size_B);
    int error = errno;
    close(file);
    errno = error;
    return bytes;
}

char *file_skip_byte_order_mark(char *text)
{
    size_t mark_B = strlen(BYTE_ORDER_MARK);
    return strncmp(text, BYTE_ORDER_MARK, mark_B) == 0 ? text + mark_B : text;
}
