/* The files of /dev and /sys by which libdrm finds a PCI device, as the preloaded library shows
 * them. They hide the machine's own render nodes. */
#ifndef MODEL_PRELOAD_FILES_H
#define MODEL_PRELOAD_FILES_H

#include "model/kernel/drm.h"

#include <stdio.h>
#include <sys/stat.h>

struct fake_file {
    const char *path;
    mode_t type;      /* S_IFCHR for the device's node, S_IFDIR, S_IFLNK or S_IFREG */
    const char *text; /* A folder's one entry, or a link's target. */
};

/* The device that the files show; NULL if SCORIA_DEVICE is unknown, and there are no files. */
struct drm_device *fake_device(void);

/* NULL for a path that is not one of these. */
const struct fake_file *fake_file_find(const char *path);
const struct fake_file *fake_node(void);

void fake_file_stat(const struct fake_file *file, struct stat *status);

/* Opens a regular file for reading, as fopen would. */
FILE *fake_file_open(const struct fake_file *file);

#endif
