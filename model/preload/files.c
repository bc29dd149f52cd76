#include "model/preload/files.h"

#include "model/devices.h"
#include "model/nv/nvrm/nvrm.h"

#include <pthread.h>
#include <sys/sysmacros.h>

#define NODE_NAME "renderD128"
#define NODE_MAJOR 226
#define NODE_MINOR 128
#define NVIDIA_MAJOR 195
#define NVIDIA_CONTROL_MINOR 255
#define SYSFS "/sys/dev/char/226:128/device"

enum {
    NODE,
    UEVENT,
    VENDOR,
    DEVICE,
    SUBSYSTEM_VENDOR,
    SUBSYSTEM_DEVICE,
    REVISION,

    MAX_TEXT_B = 128,
};

static const struct fake_file files[] = {
    [NODE] = {"/dev/dri/" NODE_NAME, S_IFCHR, NULL},
    [UEVENT] = {SYSFS "/uevent", S_IFREG, NULL},
    [VENDOR] = {SYSFS "/vendor", S_IFREG, NULL},
    [DEVICE] = {SYSFS "/device", S_IFREG, NULL},
    [SUBSYSTEM_VENDOR] = {SYSFS "/subsystem_vendor", S_IFREG, NULL},
    [SUBSYSTEM_DEVICE] = {SYSFS "/subsystem_device", S_IFREG, NULL},
    [REVISION] = {SYSFS "/revision", S_IFREG, NULL},
    {"/dev/dri", S_IFDIR, NODE_NAME},
    {SYSFS, S_IFDIR, "drm"},
    {SYSFS "/drm", S_IFDIR, NODE_NAME},
    {SYSFS "/subsystem", S_IFLNK, "/sys/bus/pci"},
};

enum {
    NVIDIA_CONTROL,
    NVIDIA_GPU,
};

/* A container with CUDA has no render node. */
static const struct fake_file nvrm_files[] = {
    [NVIDIA_CONTROL] = {NV_CONTROL_NODE, S_IFCHR, NULL},
    [NVIDIA_GPU] = {NVRM_GPU_NODE, S_IFCHR, NULL},
    {"/dev/dri", S_IFDIR, "."},
};

static pthread_once_t device_once = PTHREAD_ONCE_INIT;
static struct drm_device *device; /* NULL if SCORIA_DEVICE is unknown, and there are no files */
static bool uses_nvrm;

static void choose_device(void)
{
    device = model_chosen_device(&uses_nvrm);
}

static const struct fake_file *search(const struct fake_file *table, size_t count, const char *path)
{
    for (size_t i = 0; path && i < count; i++) {
        if (!strcmp(path, table[i].path))
            return &table[i];
    }
    return NULL;
}

const struct fake_file *fake_file_find(const char *path)
{
    const struct fake_file *drm_file = search(files, ARRAY_LENGTH(files), path);
    const struct fake_file *nvrm_file = search(nvrm_files, ARRAY_LENGTH(nvrm_files), path);
    if (!drm_file && !nvrm_file)
        return NULL;

    pthread_once(&device_once, choose_device);
    if (!device)
        return NULL;
    return uses_nvrm ? nvrm_file : drm_file;
}

int fake_node_open(const struct fake_file *file)
{
    return uses_nvrm ? nvrm_open(file->path) : drm_open(device);
}

static dev_t device_number(const struct fake_file *file)
{
    if (file == &nvrm_files[NVIDIA_CONTROL])
        return makedev(NVIDIA_MAJOR, NVIDIA_CONTROL_MINOR);
    if (file == &nvrm_files[NVIDIA_GPU])
        return makedev(NVIDIA_MAJOR, 0);
    return file == fake_node() ? makedev(NODE_MAJOR, NODE_MINOR) : 0;
}

const struct fake_file *fake_node(void)
{
    return &files[NODE];
}

void fake_file_stat(const struct fake_file *file, struct stat *status)
{
    *status = (struct stat){
        .st_ino = file - (uses_nvrm ? nvrm_files : files) + 1,
        .st_nlink = 1,
        .st_mode = file->type | (S_ISDIR(file->type) ? ACCESSPERMS : DEFFILEMODE),
        .st_rdev = device_number(file),
    };
}

FILE *fake_file_open(const struct fake_file *file)
{
    FILE *stream = fmemopen(NULL, MAX_TEXT_B, "w+");
    if (!stream)
        return NULL;

    switch (file - files) {
    case UEVENT:
        fprintf(stream, "DRIVER=%s\nPCI_ID=%04X:%04X\nPCI_SLOT_NAME=0000:03:00.0\n",
                device->driver->name, device->pci_vendor_id, device->pci_device_id);
        break;
    case VENDOR:
    case SUBSYSTEM_VENDOR:
        fprintf(stream, "0x%04x\n", device->pci_vendor_id);
        break;
    case DEVICE:
    case SUBSYSTEM_DEVICE:
        fprintf(stream, "0x%04x\n", device->pci_device_id);
        break;
    case REVISION:
        fprintf(stream, "0x%02x\n", device->pci_revision);
        break;
    }

    rewind(stream);
    return stream;
}
