/* nouveau's interface: libdrm's headers, and what Debian 12's versions of them lack. */
#ifndef HW_NV_NOUVEAU_H
#define HW_NV_NOUVEAU_H

#include <stdint.h>

#include <nouveau_drm.h>

#ifndef DRM_NOUVEAU_VM_INIT

#define DRM_NOUVEAU_VM_INIT 0x10
#define DRM_NOUVEAU_VM_BIND 0x11
#define DRM_NOUVEAU_EXEC 0x12

#define NOUVEAU_GEM_DOMAIN_NO_SHARE (1 << 5)

#define DRM_NOUVEAU_SYNC_SYNCOBJ 0x0
#define DRM_NOUVEAU_SYNC_TIMELINE_SYNCOBJ 0x1
#define DRM_NOUVEAU_SYNC_TYPE_MASK 0xf

#define DRM_NOUVEAU_VM_BIND_OP_MAP 0x0
#define DRM_NOUVEAU_VM_BIND_OP_UNMAP 0x1
#define DRM_NOUVEAU_VM_BIND_SPARSE (1 << 8)
#define DRM_NOUVEAU_VM_BIND_RUN_ASYNC 0x1

struct drm_nouveau_sync {
    __u32 flags;
    __u32 handle;
    __u64 timeline_value;
};

struct drm_nouveau_vm_init {
    __u64 kernel_managed_addr;
    __u64 kernel_managed_size;
};

struct drm_nouveau_vm_bind_op {
    __u32 op;
    __u32 flags;
    __u32 handle;
    __u32 pad;
    __u64 addr;
    __u64 bo_offset;
    __u64 range;
};

struct drm_nouveau_vm_bind {
    __u32 op_count;
    __u32 flags;
    __u32 wait_count;
    __u32 sig_count;
    __u64 wait_ptr;
    __u64 sig_ptr;
    __u64 op_ptr;
};

struct drm_nouveau_exec_push {
    __u64 va;
    __u32 va_len;
    __u32 flags;
};

struct drm_nouveau_exec {
    __u32 channel;
    __u32 push_count;
    __u32 wait_count;
    __u32 sig_count;
    __u64 wait_ptr;
    __u64 sig_ptr;
    __u64 push_ptr;
};

#endif

#ifndef NOUVEAU_GETPARAM_EXEC_PUSH_MAX
#define NOUVEAU_GETPARAM_EXEC_PUSH_MAX 17
#endif

#ifndef NOUVEAU_GETPARAM_VRAM_USED
#define NOUVEAU_GETPARAM_VRAM_BAR_SIZE 18
#define NOUVEAU_GETPARAM_VRAM_USED 19
#endif

#ifndef NOUVEAU_GETPARAM_HAS_VMA_TILEMODE
#define NOUVEAU_GETPARAM_HAS_VMA_TILEMODE 20
#endif

/* GETPARAM_GRAPH_UNITS */
#define NOUVEAU_TPC_COUNT(units) ((units) >> 8 & 0xffff)
#define NOUVEAU_GRAPH_UNITS(gpcs, tpcs) ((gpcs) | (tpcs) << 8)

/* The longest push, in bytes. */
#define NOUVEAU_MAX_PUSH_B 0x7fffff

/* An ioctl's request, as in NOUVEAU_IOCTL(EXEC, struct drm_nouveau_exec). */
#define NOUVEAU_IOCTL(name, type) DRM_IOWR(DRM_COMMAND_BASE + DRM_NOUVEAU_##name, type)

/* NVIF's argument is an nvif_ioctl_v0 with the structure of its type behind it. With this route,
 * its token names a channel. */
#define NVIF_ROUTE_CHANNEL 0xff

#endif
