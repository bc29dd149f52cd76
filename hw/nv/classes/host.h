/* The methods of a channel itself, which any subchannel takes. See method.h for the tables'
 * columns. */
#ifndef HW_NV_CLASSES_HOST_H
#define HW_NV_CLASSES_HOST_H

#include "hw/nv/classes/method.h"

#define NV_HOST_METHODS(X)                      \
    X(NVC56F_SET_OBJECT, 0x0000, 1, 0)          \
    X(NVC56F_NOP, 0x0008, 1, 0)                 \
    X(NVC56F_SEMAPHOREA, 0x0010, 1, 0)          \
    X(NVC56F_SEMAPHOREB, 0x0014, 1, 0)          \
    X(NVC56F_SEMAPHOREC, 0x0018, 1, 0)          \
    X(NVC56F_SEMAPHORED, 0x001c, 1, 0)          \
    X(NVC56F_NON_STALL_INTERRUPT, 0x0020, 1, 0) \
    X(NVC56F_MEM_OP_A, 0x0028, 1, 0)            \
    X(NVC56F_MEM_OP_B, 0x002c, 1, 0)            \
    X(NVC56F_MEM_OP_C, 0x0030, 1, 0)            \
    X(NVC56F_MEM_OP_D, 0x0034, 1, 0)            \
    X(NVC56F_SET_REFERENCE, 0x0050, 1, 0)       \
    X(NVC56F_SEM_ADDR_LO, 0x005c, 1, 0)         \
    X(NVC56F_SEM_ADDR_HI, 0x0060, 1, 0)         \
    X(NVC56F_SEM_PAYLOAD_LO, 0x0064, 1, 0)      \
    X(NVC56F_SEM_PAYLOAD_HI, 0x0068, 1, 0)      \
    X(NVC56F_SEM_EXECUTE, 0x006c, 1, 0)         \
    X(NVC56F_WFI, 0x0078, 1, 0)

#define NV_HOST_FIELDS(X)                            \
    X(NVC56F_SET_OBJECT, NVCLASS, 0, 16)             \
    X(NVC56F_SET_OBJECT, ENGINE, 16, 5)              \
    X(NVC56F_SEMAPHOREA, OFFSET_UPPER, 0, 8)         \
    X(NVC56F_SEMAPHOREB, OFFSET_LOWER, 2, 30)        \
    X(NVC56F_SEMAPHORED, OPERATION, 0, 5)            \
    X(NVC56F_SEMAPHORED, ACQUIRE_SWITCH, 12, 1)      \
    X(NVC56F_SEMAPHORED, RELEASE_WFI, 20, 1)         \
    X(NVC56F_SEMAPHORED, RELEASE_SIZE, 24, 1)        \
    X(NVC56F_MEM_OP_C, MEMBAR_TYPE, 0, 3)            \
    X(NVC56F_MEM_OP_D, OPERATION, 27, 5)             \
    X(NVC56F_SEM_ADDR_LO, OFFSET, 2, 30)             \
    X(NVC56F_SEM_ADDR_HI, OFFSET, 0, 8)              \
    X(NVC56F_SEM_EXECUTE, OPERATION, 0, 3)           \
    X(NVC56F_SEM_EXECUTE, ACQUIRE_SWITCH_TSG, 12, 1) \
    X(NVC56F_SEM_EXECUTE, RELEASE_WFI, 20, 1)        \
    X(NVC56F_SEM_EXECUTE, PAYLOAD_SIZE, 24, 1)       \
    X(NVC56F_SEM_EXECUTE, RELEASE_TIMESTAMP, 25, 1)  \
    X(NVC56F_WFI, SCOPE, 0, 1)

#define NV_HOST_VALUES(X)                                   \
    X(NVC56F_SEMAPHORED, OPERATION, ACQUIRE, 1)             \
    X(NVC56F_SEMAPHORED, OPERATION, RELEASE, 2)             \
    X(NVC56F_SEMAPHORED, OPERATION, ACQ_GEQ, 4)             \
    X(NVC56F_SEMAPHORED, OPERATION, ACQ_AND, 8)             \
    X(NVC56F_SEMAPHORED, RELEASE_WFI, EN, 0)                \
    X(NVC56F_SEMAPHORED, RELEASE_WFI, DIS, 1)               \
    X(NVC56F_SEMAPHORED, RELEASE_SIZE, 16BYTE, 0)           \
    X(NVC56F_SEMAPHORED, RELEASE_SIZE, 4BYTE, 1)            \
    X(NVC56F_MEM_OP_C, MEMBAR_TYPE, SYS_MEMBAR, 0)          \
    X(NVC56F_MEM_OP_C, MEMBAR_TYPE, MEMBAR, 1)              \
    X(NVC56F_MEM_OP_D, OPERATION, MEMBAR, 5)                \
    X(NVC56F_MEM_OP_D, OPERATION, L2_SYSMEM_INVALIDATE, 14) \
    X(NVC56F_MEM_OP_D, OPERATION, L2_FLUSH_DIRTY, 16)       \
    X(NVC56F_SEM_EXECUTE, OPERATION, ACQUIRE, 0)            \
    X(NVC56F_SEM_EXECUTE, OPERATION, RELEASE, 1)            \
    X(NVC56F_SEM_EXECUTE, OPERATION, ACQ_STRICT_GEQ, 2)     \
    X(NVC56F_SEM_EXECUTE, OPERATION, ACQ_CIRC_GEQ, 3)       \
    X(NVC56F_SEM_EXECUTE, OPERATION, ACQ_AND, 4)            \
    X(NVC56F_SEM_EXECUTE, PAYLOAD_SIZE, 32BIT, 0)           \
    X(NVC56F_SEM_EXECUTE, PAYLOAD_SIZE, 64BIT, 1)           \
    X(NVC56F_WFI, SCOPE, CURRENT_SCG_TYPE, 0)               \
    X(NVC56F_WFI, SCOPE, ALL, 1)

enum {
    NV_HOST_METHODS(NV_METHOD_ENUMERATOR)
};
enum {
    NV_HOST_FIELDS(FIELD_ENUMERATOR)
};
enum {
    NV_HOST_VALUES(NV_VALUE_ENUMERATOR)
};

#endif
