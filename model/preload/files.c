#include "model/preload/files.h"

#include "model/devices.h"

#include <pthread.h>
#include <sys/sysmacros.h>

#define NODE_NAME "renderD128"
#define NODE_MAJOR 226
#define NODE_MINOR 128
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

static pthread_once_t device_once = PTHREAD_ONCE_INIT;
static struct drm_device *device;

static void choose_device(void)
{
    device = model_chosen_device();
}

struct drm_device *fake_device(void)
{
    pthread_once(&device_once, choose_device);
    return device;
}

const struct fake_file *fake_file_find(const char *path)
{
    for (unsigned i = 0; path && i < ARRAY_LENGTH(files); i++) {
        if (!strcmp(path, files[i].path))
            return fake_device() ? &files[i] : NULL;
    }
    return NULL;
}

const struct fake_file *fake_node(void)
{
    return &files[NODE];
}

void fake_file_stat(const struct fake_file *file, struct stat *status)
{
    *status = (struct stat){
        .st_ino = file - files + 1,
        .st_nlink = 1,
        .st_mode = file->type | (S_ISDIR(file->type) ? ACCESSPERMS : DEFFILEMODE),
        .st_rdev = file == fake_node() ? makedev(NODE_MAJOR, NODE_MINOR) : 0,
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
