/* Whole files. */
#ifndef UTIL_FILE_H
#define UTIL_FILE_H

#include "util/macros.h"

#include <sys/stat.h>

/* The modes of a new file, before the umask. */
#define FILE_FOR_OWNER (S_IRUSR | S_IWUSR)
#define FILE_FOR_ALL DEFFILEMODE

/* Writes a temporary file and renames it, so that a reader sees all of it or none, even if the
 * writer is killed. Makes the folders on the way. Returns 0 or an errno. */
int file_replace(const char *path, const void *bytes, size_t size_B, mode_t mode);

/* Whether a file may grow to this size. A write at the process's limit would raise SIGXFSZ, which
 * ends the application. */
bool file_size_is_allowed(uint64_t size_B);

/* A path that names the same place once the process has changed its folder. The caller frees it.
 * NULL without memory. */
char *file_absolute_path(const char *path);

/* The contents of a regular file with a zero byte after them, which the caller frees. Or NULL, with
 * errno set. */
void *file_read(const char *path, size_t max_B, size_t *size_B);

/* Where a text starts, after the mark that some editors put before UTF-8. */
char *file_skip_byte_order_mark(char *text);

#endif
