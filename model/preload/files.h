/* The files of /dev and /sys by which libdrm finds a PCI device, as the preloaded library shows
 * them, or the nodes of NVIDIA's own kernel driver. They hide the machine's own render nodes. */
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

/* NULL for a path that is not one of these. */
const struct fake_file *fake_file_find(const char *path);

/* The render node. */
const struct fake_file *fake_node(void);

/* Opens any device's node, as open would. */
int fake_node_open(const struct fake_file *file);

void fake_file_stat(const struct fake_file *file, struct stat *status);

/* Opens a regular file for reading, as fopen would. */
FILE *fake_file_open(const struct fake_file *file);

#endif
