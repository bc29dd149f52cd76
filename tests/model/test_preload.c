/* The preloaded library, as libdrm sees it. This program is linked with it, ahead of libc. */
#include "tests/harness/check.h"

#include <amdgpu_drm.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xf86drm.h>

#define NODE "/dev/dri/renderD128"

static void check_discovery(uint16_t device_id)
{
    drmDevicePtr devices[2];
    CHECK_EQUAL(drmGetDevices2(DRM_DEVICE_GET_PCI_REVISION, devices, 2), 1);
    CHECK_EQUAL(devices[0]->bustype, DRM_BUS_PCI);
    CHECK_EQUAL(devices[0]->deviceinfo.pci->vendor_id, 0x1002);
    CHECK_EQUAL(devices[0]->deviceinfo.pci->device_id, device_id);
    CHECK_EQUAL(devices[0]->available_nodes, 1 << DRM_NODE_RENDER);

    int fd = open(devices[0]->nodes[DRM_NODE_RENDER], O_RDWR | O_CLOEXEC);
    CHECK_EQUAL(drmGetNodeTypeFromFd(fd), DRM_NODE_RENDER);
    CHECK_EQUAL(drmGetDevice2(fd, DRM_DEVICE_GET_PCI_REVISION, &devices[1]), 0);
    CHECK(drmDevicesEqual(devices[0], devices[1]));

    drmVersionPtr version = drmGetVersion(fd);
    CHECK_CONTAINS(version->name, "amdgpu");

    drmFreeVersion(version);
    drmFreeDevices(devices, 2);
    CHECK_EQUAL(close(fd), 0);
}

TEST(libdrm_finds_navi21_by_default)
{
    unsetenv("SCORIA_DEVICE");
    check_discovery(0x73bf);
}

TEST(libdrm_finds_the_chosen_chip)
{
    setenv("SCORIA_DEVICE", " VanGogh ", true);
    check_discovery(0x163f);
}

TEST(an_unknown_chip_gets_a_line)
{
    setenv("SCORIA_DEVICE", "voodoo", true);
    check_begin_capture();
    drmGetDevices2(0, NULL, 0);
    CHECK_CONTAINS(check_end_capture(), "the valid ones are navi21, vangogh");
}

TEST(a_copy_of_the_descriptor_maps_buffers)
{
    unsetenv("SCORIA_DEVICE");
    int first = open(NODE, O_RDWR);
    union drm_amdgpu_gem_create create = {.in = {.bo_size = 1, .domains = AMDGPU_GEM_DOMAIN_GTT}};
    CHECK_EQUAL(drmIoctl(first, DRM_IOCTL_AMDGPU_GEM_CREATE, &create), 0);

    int fd = fcntl(first, F_DUPFD_CLOEXEC, 0);
    CHECK_EQUAL(close(first), 0);

    union drm_amdgpu_gem_mmap map = {.in.handle = create.out.handle};
    CHECK_EQUAL(drmIoctl(fd, DRM_IOCTL_AMDGPU_GEM_MMAP, &map), 0);
    uint8_t *written = mmap(NULL, 1, PROT_WRITE, MAP_SHARED, fd, (off_t)map.out.addr_ptr);
    const uint8_t *seen = mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, (off_t)map.out.addr_ptr);
    CHECK(written != MAP_FAILED && seen != MAP_FAILED);

    *written = 7;
    CHECK_EQUAL(*seen, 7);
}

TEST(other_files_pass_through)
{
    int ends[2];
    CHECK_EQUAL(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    CHECK_EQUAL(write(ends[0], "abc", 3), 3);

    int waiting_B;
    struct stat status;
    CHECK(!ioctl(ends[1], FIONREAD, &waiting_B) && waiting_B == 3);
    CHECK(!fstat(ends[1], &status) && S_ISSOCK(status.st_mode));
    CHECK(!stat("/", &status) && S_ISDIR(status.st_mode));
    CHECK(open("/dev/null/file", O_RDONLY) < 0 && errno == ENOTDIR);
}
