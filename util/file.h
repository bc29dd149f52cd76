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

/* The contents of a regular file with a zero byte after them, which the caller frees. Or NULL, with
 * errno set. */
void *file_read(const char *path, size_t max_B, size_t *size_B);

#endif
