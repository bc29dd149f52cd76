/* What Debian 12's version of libdrm's amdgpu_drm.h lacks. */
#ifndef HW_AMD_AMDGPU_H
#define HW_AMD_AMDGPU_H

#include <stdint.h>

#define AMDGPU_IP_VERSION(major, minor, revision) ((major) << 16 | (minor) << 8 | (revision))

/* The reply to AMDGPU_INFO_HW_IP_INFO: drm_amdgpu_info_hw_ip, with its last word. */
struct amdgpu_hw_ip_info {
    uint32_t hw_ip_version_major;
    uint32_t hw_ip_version_minor;
    uint64_t capabilities_flags;
    uint32_t ib_start_alignment;
    uint32_t ib_size_alignment;
    uint32_t available_rings;
    uint32_t ip_discovery_version; /* an AMDGPU_IP_VERSION */
};

#endif
