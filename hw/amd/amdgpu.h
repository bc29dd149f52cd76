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

/* Newer kernels keep an address space's last page fault. All zero is none. */
#define AMDGPU_QUERY_GPUVM_FAULT 0x23

struct amdgpu_gpuvm_fault {
    uint64_t addr;   /* Of the page */
    uint32_t status; /* GCVM_L2_PROTECTION_FAULT_STATUS */
    uint32_t vmhub;
};

#define AMDGPU_FAULT_PAGE_B 4096
#define AMDGPU_FAULT_STATUS_MAPPING_ERROR (1U << 8)
#define AMDGPU_FAULT_STATUS_RW (1U << 18)

#endif
