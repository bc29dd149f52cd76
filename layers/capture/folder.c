#include "layers/capture/capture.h"
#include "util/file.h"
#include "util/log.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

struct content_name capture_save(struct capture *capture, const char *kind, const char *suffix,
                                 const void *bytes, size_t size_B)
{
    struct content_name name = name_contents(bytes, size_B);
    char path[PATH_MAX];
    size_t length =
        snprintf(path, sizeof(path), "%s/%s/%s.%s", capture->folder, kind, name.text, suffix);

    int error = 0;
    if (length >= sizeof(path))
        error = ENAMETOOLONG;
    else if (access(path, F_OK) != 0)
        error = file_replace(path, bytes, size_B, FILE_FOR_ALL);

    if (error && !capture->has_reported_error) {
        log_line("cannot write the capture in %s: %s", capture->folder, strerror(error));
        capture->has_reported_error = true;
    }
    return name;
}
