/* The ioctls of NVIDIA's kernel driver, the resource manager (RM), in branch 580, under NVIDIA's
 * names. This folder has only what Scoria uses; layouts.c pins every structure's layout.
 *
 * An ioctl's own result says only whether the call reached RM. RM's answer is the `status` field.
 * Pointers are 64-bit integers, and objects have 32-bit handles that the client chooses. */
#ifndef HW_NV_RM_ESCAPES_H
#define HW_NV_RM_ESCAPES_H

#include "hw/field.h"

#include <stdint.h>
#include <sys/ioctl.h>

#define NV_CONTROL_NODE "/dev/nvidiactl"
#define NV_GPU_NODE_FORMAT "/dev/nvidia%u" /* with the card's minor number */

#define NV_IOCTL_MAGIC 'F'
#define NV_IOCTL(escape, size_B) _IOC(_IOC_READ | _IOC_WRITE, NV_IOCTL_MAGIC, escape, size_B)

/* All but NV_ESC_REGISTER_FD go to the control node. */
enum nv_escape {
    NV_ESC_RM_FREE = 0x29,             /* NVOS00_PARAMETERS */
    NV_ESC_RM_CONTROL = 0x2a,          /* NVOS54_PARAMETERS */
    NV_ESC_RM_ALLOC = 0x2b,            /* NVOS64_PARAMETERS */
    NV_ESC_RM_MAP_MEMORY = 0x4e,       /* nv_ioctl_nvos33_parameters_with_fd */
    NV_ESC_RM_UNMAP_MEMORY = 0x4f,     /* NVOS34_PARAMETERS */
    NV_ESC_RM_MAP_MEMORY_DMA = 0x57,   /* NVOS46_PARAMETERS */
    NV_ESC_RM_UNMAP_MEMORY_DMA = 0x58, /* NVOS47_PARAMETERS */
    NV_ESC_CARD_INFO = 200,            /* an array of nv_ioctl_card_info_t */
    NV_ESC_REGISTER_FD = 201,          /* nv_ioctl_register_fd_t */
    NV_ESC_CHECK_VERSION_STR = 210,    /* nv_ioctl_rm_api_version_t */
};

#define NV_STATUSES(X)                       \
    X(NV_OK, 0x00)                           \
    X(NV_ERR_BUSY_RETRY, 0x03)               \
    X(NV_ERR_INSERT_DUPLICATE_NAME, 0x19)    \
    X(NV_ERR_INSUFFICIENT_RESOURCES, 0x1a)   \
    X(NV_ERR_INSUFFICIENT_PERMISSIONS, 0x1b) \
    X(NV_ERR_INVALID_ADDRESS, 0x1e)          \
    X(NV_ERR_INVALID_ARGUMENT, 0x1f)         \
    X(NV_ERR_INVALID_BASE, 0x20)             \
    X(NV_ERR_INVALID_CLASS, 0x22)            \
    X(NV_ERR_INVALID_CLIENT, 0x23)           \
    X(NV_ERR_INVALID_COMMAND, 0x24)          \
    X(NV_ERR_INVALID_DEVICE, 0x26)           \
    X(NV_ERR_INVALID_FLAGS, 0x29)            \
    X(NV_ERR_INVALID_LIMIT, 0x2e)            \
    X(NV_ERR_INVALID_OBJECT, 0x31)           \
    X(NV_ERR_INVALID_OBJECT_HANDLE, 0x33)    \
    X(NV_ERR_INVALID_OBJECT_PARENT, 0x36)    \
    X(NV_ERR_INVALID_OFFSET, 0x37)           \
    X(NV_ERR_INVALID_OWNER, 0x39)            \
    X(NV_ERR_INVALID_PARAM_STRUCT, 0x3a)     \
    X(NV_ERR_INVALID_PARAMETER, 0x3b)        \
    X(NV_ERR_INVALID_STATE, 0x40)            \
    X(NV_ERR_NO_MEMORY, 0x51)                \
    X(NV_ERR_NOT_SUPPORTED, 0x56)            \
    X(NV_ERR_OBJECT_NOT_FOUND, 0x57)         \
    X(NV_ERR_OPERATING_SYSTEM, 0x59)         \
    X(NV_ERR_STATE_IN_USE, 0x63)             \
    X(NV_ERR_GENERIC, 0xffff)

#define NV_STATUS_ENUMERATOR(name, value) name = (value),

enum nv_status {
    NV_STATUSES(NV_STATUS_ENUMERATOR)
};

enum {
    NV_MAX_DEVICES = 32,
    NV_RM_API_VERSION_STRING_LENGTH = 64,
    NV_RM_API_VERSION_CMD_STRICT = 0,
    NV_RM_API_VERSION_CMD_RELAXED = '1',
    NV_RM_API_VERSION_CMD_QUERY = '2',
    NV_RM_API_VERSION_REPLY_RECOGNIZED = 1,
};

#define NV_ESCAPE_FIELDS(X)                  \
    X(NVOS46_FLAGS, CACHE_SNOOP, 4, 1)       \
    X(NVOS46_FLAGS, PAGE_SIZE, 8, 4)         \
    X(NVOS46_FLAGS, DMA_OFFSET_FIXED, 15, 1) \
    X(NVOS46_FLAGS, PAGE_KIND_OVERRIDE, 19, 1)

enum {
    NV_ESCAPE_FIELDS(FIELD_ENUMERATOR)
};

enum {
    NVOS46_FLAGS__PAGE_SIZE_DEFAULT = 0,
    NVOS46_FLAGS__PAGE_SIZE_4KB = 1,
    NVOS46_FLAGS__PAGE_SIZE_BIG = 2,
    NVOS46_FLAGS__PAGE_SIZE_HUGE = 4,
};

typedef struct {
    uint32_t domain;
    uint8_t bus;
    uint8_t slot;
    uint8_t function;
    uint16_t vendor_id;
    uint16_t device_id;
} nv_pci_info_t;

typedef struct {
    uint8_t valid;
    nv_pci_info_t pci_info;
    uint32_t gpu_id;
    uint16_t interrupt_line;
    uint64_t reg_address;
    uint64_t reg_size;
    uint64_t fb_address;
    uint64_t fb_size;
    uint32_t minor_number;
    uint8_t dev_name[10];
} nv_ioctl_card_info_t;

typedef struct {
    int ctl_fd;
} nv_ioctl_register_fd_t;

typedef struct {
    uint32_t cmd;
    uint32_t reply;
    char versionString[NV_RM_API_VERSION_STRING_LENGTH];
} nv_ioctl_rm_api_version_t;

typedef struct {
    uint32_t hRoot;
    uint32_t hObjectParent;
    uint32_t hObjectOld;
    uint32_t status;
} NVOS00_PARAMETERS;

typedef struct {
    uint32_t hClient;
    uint32_t hObject;
    uint32_t cmd;
    uint32_t flags;
    uint64_t params;
    uint32_t paramsSize;
    uint32_t status;
} NVOS54_PARAMETERS;

typedef struct {
    uint32_t hRoot;
    uint32_t hObjectParent;
    uint32_t hObjectNew;
    uint32_t hClass;
    uint64_t pAllocParms;
    uint64_t pRightsRequested;
    uint32_t paramsSize;
    uint32_t flags;
    uint32_t status;
} NVOS64_PARAMETERS;

typedef struct {
    uint32_t hClient;
    uint32_t hDevice;
    uint32_t hMemory;
    uint64_t offset;
    uint64_t length;
    uint64_t pLinearAddress;
    uint32_t status;
    uint32_t flags;
} NVOS33_PARAMETERS;

typedef struct {
    NVOS33_PARAMETERS params;
    int fd;
} nv_ioctl_nvos33_parameters_with_fd;

typedef struct {
    uint32_t hClient;
    uint32_t hDevice;
    uint32_t hMemory;
    uint64_t pLinearAddress;
    uint32_t status;
    uint32_t flags;
} NVOS34_PARAMETERS;

typedef struct {
    uint32_t hClient;
    uint32_t hDevice;
    uint32_t hDma;
    uint32_t hMemory;
    uint64_t offset;
    uint64_t length;
    uint32_t flags;
    uint32_t flags2;
    uint32_t kindOverride;
    uint64_t dmaOffset;
    uint32_t status;
} NVOS46_PARAMETERS;

typedef struct {
    uint32_t hClient;
    uint32_t hDevice;
    uint32_t hDma;
    uint32_t hMemory;
    uint32_t flags;
    uint64_t dmaOffset;
    uint64_t size;
    uint32_t status;
} NVOS47_PARAMETERS;

#endif
