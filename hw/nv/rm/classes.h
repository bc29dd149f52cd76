/* The resource manager's classes of objects, the parameters that allocate them, and the memory
 * through which a client drives a channel. The engines' classes are in hw/nv/classes/method.h. */
#ifndef HW_NV_RM_CLASSES_H
#define HW_NV_RM_CLASSES_H

#include "hw/field.h"

#include <stdint.h>

enum nv_rm_class {
    NV01_MEMORY_SYSTEM = 0x003e,     /* NV_MEMORY_ALLOCATION_PARAMS */
    NV01_MEMORY_LOCAL_USER = 0x0040, /* NV_MEMORY_ALLOCATION_PARAMS */
    NV01_ROOT_CLIENT = 0x0041,
    NV01_MEMORY_VIRTUAL = 0x0070,    /* NV_MEMORY_VIRTUAL_ALLOCATION_PARAMS */
    NV01_DEVICE_0 = 0x0080,          /* NV0080_ALLOC_PARAMETERS */
    NV20_SUBDEVICE_0 = 0x2080,       /* NV2080_ALLOC_PARAMETERS */
    FERMI_VASPACE_A = 0x90f1,        /* NV_VASPACE_ALLOCATION_PARAMETERS */
    KEPLER_CHANNEL_GROUP_A = 0xa06c, /* NV_CHANNEL_GROUP_ALLOCATION_PARAMETERS */

    TURING_CHANNEL_GPFIFO_A = 0xc46f, /* NV_CHANNEL_ALLOC_PARAMS */
    AMPERE_CHANNEL_GPFIFO_A = 0xc56f,
    HOPPER_CHANNEL_GPFIFO_A = 0xc86f,

    TURING_USERMODE_A = 0xc461,
    AMPERE_USERMODE_A = 0xc561,
    HOPPER_USERMODE_A = 0xc661, /* NV_HOPPER_USERMODE_A_PARAMS */
};

enum {
    NV_MAX_SUBDEVICES = 8,
    NV2080_ENGINE_TYPE_GRAPHICS = 1,
    NV2080_ENGINE_TYPE_COPY0 = 9,
    NVB0B5_ALLOCATION_PARAMETERS_VERSION_1 = 1,
    NV_DEVICE_ALLOCATION_VAMODE_MULTIPLE_VASPACES = 2,

    NVOS32_TYPE_IMAGE = 0,
    NVOS32_ALLOC_FLAGS_ALIGNMENT_FORCE = 0x100,
    NVOS32_ALLOC_FLAGS_NO_SCANOUT = 0x1000,
};

/* The part of every address space that RM keeps for the GPU's firmware. */
#define SPLIT_VAS_SERVER_RM_MANAGED_VA_START UINT64_C(0x100000000)
#define SPLIT_VAS_SERVER_RM_MANAGED_VA_SIZE UINT64_C(0x20000000)

#define NV_RM_CLASS_FIELDS(X)              \
    X(NVOS32_ATTR, PAGE_SIZE, 23, 2)       \
    X(NVOS32_ATTR, LOCATION, 25, 2)        \
    X(NVOS32_ATTR, PHYSICALITY, 27, 2)     \
    X(NVOS32_ATTR, COHERENCY, 29, 3)       \
    X(NVOS32_ATTR2, GPU_CACHEABLE, 2, 2)   \
    X(NVOS32_ATTR2, PAGE_SIZE_HUGE, 20, 2) \
    X(NVC56F_GP_ENTRY0, GET, 2, 30)        \
    X(NVC56F_GP_ENTRY1, GET_HI, 0, 8)      \
    X(NVC56F_GP_ENTRY1, LENGTH, 10, 21)

enum {
    NV_RM_CLASS_FIELDS(FIELD_ENUMERATOR)
};

enum {
    NVOS32_ATTR__PAGE_SIZE_DEFAULT = 0,
    NVOS32_ATTR__PAGE_SIZE_4KB = 1,
    NVOS32_ATTR__PAGE_SIZE_BIG = 2,  /* 64 KiB */
    NVOS32_ATTR__PAGE_SIZE_HUGE = 3, /* 2 MiB */
    NVOS32_ATTR__LOCATION_VIDMEM = 0,
    NVOS32_ATTR__LOCATION_PCI = 1,
    NVOS32_ATTR__PHYSICALITY_NONCONTIGUOUS = 1,
    NVOS32_ATTR__PHYSICALITY_CONTIGUOUS = 2,
    NVOS32_ATTR__PHYSICALITY_ALLOW_NONCONTIGUOUS = 3,
    NVOS32_ATTR__COHERENCY_UNCACHED = 0,
    NVOS32_ATTR__COHERENCY_CACHED = 1,
    NVOS32_ATTR__COHERENCY_WRITE_COMBINE = 2,
    NVOS32_ATTR2__GPU_CACHEABLE_YES = 1,
    NVOS32_ATTR2__GPU_CACHEABLE_NO = 2,
    NVOS32_ATTR2__PAGE_SIZE_HUGE_2MB = 1,
};

/* Offsets in bytes: of the doorbell in the usermode object, and of the ring's indices in a
 * channel's USERD. */
enum {
    NVC361_NV_USERMODE__SIZE = 0x10000,
    NVC361_NOTIFY_CHANNEL_PENDING = 0x90,

    NV_USERD_SIZE = 0x200,
    NV_USERD_GP_GET = 0x88,
    NV_USERD_GP_PUT = 0x8c,
};

/* A channel's error object is an array of NvNotification. When RM kills the channel, it gives the
 * first a status other than 0, and the cause (an Xid) as info32. */
enum {
    NV_CHANNELGPFIFO_NOTIFICATION_TYPE_ERROR = 0,
    NV_CHANNELGPFIFO_NOTIFICATION_TYPE_WORK_SUBMIT_TOKEN = 1,
    NV_CHANNELGPFIFO_NOTIFICATION_TYPE__SIZE_1 = 3,

    ROBUST_CHANNEL_GR_EXCEPTION = 13,
    ROBUST_CHANNEL_FIFO_ERROR_MMU_ERR_FLT = 31,
    ROBUST_CHANNEL_PBDMA_ERROR = 32,
};

typedef struct {
    uint32_t deviceId;
    uint32_t hClientShare;
    uint32_t hTargetClient;
    uint32_t hTargetDevice;
    uint32_t flags;
    uint64_t vaSpaceSize;
    uint64_t vaStartInternal;
    uint64_t vaLimitInternal;
    uint32_t vaMode;
} NV0080_ALLOC_PARAMETERS;

typedef struct {
    uint32_t subDeviceId;
} NV2080_ALLOC_PARAMETERS;

typedef struct {
    uint8_t bBar1Mapping;
    uint8_t bPriv;
} NV_HOPPER_USERMODE_A_PARAMS;

typedef struct {
    uint32_t index;
    uint32_t flags;
    uint64_t vaSize;
    uint64_t vaStartInternal;
    uint64_t vaLimitInternal;
    uint32_t bigPageSize;
    uint64_t vaBase;
    uint32_t pasid;
} NV_VASPACE_ALLOCATION_PARAMETERS;

typedef struct {
    uint64_t offset;
    uint64_t limit;
    uint32_t hVASpace;
} NV_MEMORY_VIRTUAL_ALLOCATION_PARAMS;

typedef struct {
    uint32_t owner;
    uint32_t type;
    uint32_t flags;
    uint32_t width;
    uint32_t height;
    int32_t pitch;
    uint32_t attr;
    uint32_t attr2;
    uint32_t format;
    uint32_t comprCovg;
    uint32_t zcullCovg;
    uint64_t rangeLo;
    uint64_t rangeHi;
    uint64_t size;
    uint64_t alignment;
    uint64_t offset;
    uint64_t limit;
    uint64_t address;
    uint32_t ctagOffset;
    uint32_t hVASpace;
    uint32_t internalflags;
    uint32_t tag;
    int32_t numaNode;
} NV_MEMORY_ALLOCATION_PARAMS;

typedef struct {
    uint32_t hObjectError;
    uint32_t hObjectEccError;
    uint32_t hVASpace;
    uint32_t engineType;
    uint8_t bIsCallingContextVgpuPlugin;
} NV_CHANNEL_GROUP_ALLOCATION_PARAMETERS;

typedef struct {
    uint64_t base;
    uint64_t size;
    uint32_t addressSpace;
    uint32_t cacheAttrib;
} NV_MEMORY_DESC_PARAMS;

typedef struct {
    uint32_t hObjectError;
    uint32_t hObjectBuffer;
    uint64_t gpFifoOffset;
    uint32_t gpFifoEntries;
    uint32_t flags;
    uint32_t hContextShare;
    uint32_t hVASpace;
    uint32_t hUserdMemory[NV_MAX_SUBDEVICES];
    uint64_t userdOffset[NV_MAX_SUBDEVICES];
    uint32_t engineType;
    uint32_t cid;
    uint32_t subDeviceId;
    uint32_t hObjectEccError;
    NV_MEMORY_DESC_PARAMS instanceMem;
    NV_MEMORY_DESC_PARAMS userdMem;
    NV_MEMORY_DESC_PARAMS ramfcMem;
    NV_MEMORY_DESC_PARAMS mthdbufMem;
    uint32_t hPhysChannelGroup;
    uint32_t internalFlags;
    NV_MEMORY_DESC_PARAMS errorNotifierMem;
    NV_MEMORY_DESC_PARAMS eccErrorNotifierMem;
    uint32_t ProcessID;
    uint32_t SubProcessID;
    uint32_t encryptIv[3];
    uint32_t decryptIv[3];
    uint32_t hmacNonce[8];
    uint32_t tpcConfigID;
} NV_CHANNEL_ALLOC_PARAMS;

typedef struct {
    uint32_t version;
    uint32_t engineType;
} NVB0B5_ALLOCATION_PARAMETERS;

typedef struct {
    uint32_t timeStamp[2];
    uint32_t info32;
    uint16_t info16;
    uint16_t status;
} NvNotification;

#endif
