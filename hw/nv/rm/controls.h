/* The resource manager's controls. A name starts with the class of the object that takes it. */
#ifndef HW_NV_RM_CONTROLS_H
#define HW_NV_RM_CONTROLS_H

#include <stdint.h>

#define NV0000_CTRL_CMD_GPU_GET_ID_INFO_V2 0x00000205u
#define NV2080_CTRL_CMD_GR_GET_INFO 0x20801201u
#define NV2080_CTRL_CMD_FB_GET_INFO_V2 0x20801303u
#define NV2080_CTRL_CMD_MC_GET_ARCH_INFO 0x20801701u
#define NVA06C_CTRL_CMD_GPFIFO_SCHEDULE 0xa06c0101u /* NVA06F_CTRL_GPFIFO_SCHEDULE_PARAMS */
#define NVA06F_CTRL_CMD_BIND 0xa06f0104u
#define NVC36F_CTRL_CMD_GPFIFO_GET_WORK_SUBMIT_TOKEN 0xc36f0108u

enum {
    NV2080_CTRL_GR_INFO_INDEX_SHADER_PIPE_COUNT = 7,     /* GPCs */
    NV2080_CTRL_GR_INFO_INDEX_SHADER_PIPE_SUB_COUNT = 9, /* TPCs */
    NV2080_CTRL_GR_INFO_INDEX_GFX_CAPABILITIES = 0x34,

    /* Its bits. */
    NV2080_CTRL_GR_INFO_GFX_CAPABILITIES_3D = 1 << 1,
    NV2080_CTRL_GR_INFO_GFX_CAPABILITIES_COMPUTE = 1 << 2,

    NV2080_CTRL_FB_INFO_INDEX_BAR1_SIZE = 5, /* in KiB */
    NV2080_CTRL_FB_INFO_INDEX_HEAP_SIZE = 9, /* in KiB */
    NV2080_CTRL_FB_INFO_MAX_LIST_SIZE = 0x80,
};

typedef struct {
    uint32_t gpuId;
    uint32_t gpuFlags;
    uint32_t deviceInstance;
    uint32_t subDeviceInstance;
    uint32_t sliStatus;
    uint32_t boardId;
    uint32_t gpuInstance;
    int32_t numaId;
} NV0000_CTRL_GPU_GET_ID_INFO_V2_PARAMS;

typedef struct {
    uint32_t index;
    uint32_t data;
} NVXXXX_CTRL_XXX_INFO;

typedef struct {
    uint32_t flags;
    uint64_t route;
} NV0080_CTRL_GR_ROUTE_INFO;

typedef struct {
    uint32_t grInfoListSize;
    uint64_t grInfoList;
    NV0080_CTRL_GR_ROUTE_INFO grRouteInfo;
} NV2080_CTRL_GR_GET_INFO_PARAMS;

typedef struct {
    uint32_t fbInfoListSize;
    NVXXXX_CTRL_XXX_INFO fbInfoList[NV2080_CTRL_FB_INFO_MAX_LIST_SIZE];
} NV2080_CTRL_FB_GET_INFO_V2_PARAMS;

typedef struct {
    uint32_t architecture;
    uint32_t implementation;
    uint32_t revision;
    uint8_t subRevision;
} NV2080_CTRL_MC_GET_ARCH_INFO_PARAMS;

typedef struct {
    uint8_t bEnable;
    uint8_t bSkipSubmit;
    uint8_t bSkipEnable;
} NVA06F_CTRL_GPFIFO_SCHEDULE_PARAMS;

typedef struct {
    uint32_t engineType;
} NVA06F_CTRL_BIND_PARAMS;

typedef struct {
    uint32_t workSubmitToken;
} NVC36F_CTRL_CMD_GPFIFO_GET_WORK_SUBMIT_TOKEN_PARAMS;

#endif
