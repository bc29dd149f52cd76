/* The registers of gfx10.3 and their fields, under AMD's names. Those of compute work are here,
 * and those of draws in the headers that this one includes.
 *
 * A register's constant is its address in bytes. See hw/field.h for how to use a field. */
#ifndef HW_AMD_PM4_REGISTERS_H
#define HW_AMD_PM4_REGISTERS_H

#include "hw/amd/pm4/graphics_fields.h"
#include "hw/amd/pm4/graphics_registers.h"
#include "hw/amd/pm4/graphics_values.h"
#include "hw/field.h"

#include <stdbool.h>

/* The spaces that SET_SH_REG, SET_CONTEXT_REG and SET_UCONFIG_REG write. */
enum {
    SH_SPACE_START = 0xb000,
    SH_SPACE_COMPUTE_START = 0xb800,
    SH_SPACE_END = 0xc000,
    CONTEXT_SPACE_START = 0x28000,
    CONTEXT_SPACE_END = 0x29000,
    UCONFIG_SPACE_START = 0x30000,
    UCONFIG_SPACE_END = 0x40000,
};

/* X(name, address) */
#define AMD_REGISTERS(X)                      \
    X(COMPUTE_DISPATCH_INITIATOR, 0xb800)     \
    X(COMPUTE_DIM_X, 0xb804)                  \
    X(COMPUTE_DIM_Y, 0xb808)                  \
    X(COMPUTE_DIM_Z, 0xb80c)                  \
    X(COMPUTE_START_X, 0xb810)                \
    X(COMPUTE_START_Y, 0xb814)                \
    X(COMPUTE_START_Z, 0xb818)                \
    X(COMPUTE_NUM_THREAD_X, 0xb81c)           \
    X(COMPUTE_NUM_THREAD_Y, 0xb820)           \
    X(COMPUTE_NUM_THREAD_Z, 0xb824)           \
    X(COMPUTE_PIPELINESTAT_ENABLE, 0xb828)    \
    X(COMPUTE_PERFCOUNT_ENABLE, 0xb82c)       \
    X(COMPUTE_PGM_LO, 0xb830)                 \
    X(COMPUTE_PGM_HI, 0xb834)                 \
    X(COMPUTE_PGM_RSRC1, 0xb848)              \
    X(COMPUTE_PGM_RSRC2, 0xb84c)              \
    X(COMPUTE_RESOURCE_LIMITS, 0xb854)        \
    X(COMPUTE_STATIC_THREAD_MGMT_SE0, 0xb858) \
    X(COMPUTE_STATIC_THREAD_MGMT_SE1, 0xb85c) \
    X(COMPUTE_TMPRING_SIZE, 0xb860)           \
    X(COMPUTE_STATIC_THREAD_MGMT_SE2, 0xb864) \
    X(COMPUTE_STATIC_THREAD_MGMT_SE3, 0xb868) \
    X(COMPUTE_THREAD_TRACE_ENABLE, 0xb878)    \
    X(COMPUTE_USER_ACCUM_0, 0xb890)           \
    X(COMPUTE_USER_ACCUM_1, 0xb894)           \
    X(COMPUTE_USER_ACCUM_2, 0xb898)           \
    X(COMPUTE_USER_ACCUM_3, 0xb89c)           \
    X(COMPUTE_PGM_RSRC3, 0xb8a0)              \
    X(COMPUTE_SHADER_CHKSUM, 0xb8a8)          \
    X(COMPUTE_USER_DATA_0, 0xb900)            \
    X(COMPUTE_USER_DATA_1, 0xb904)            \
    X(COMPUTE_USER_DATA_2, 0xb908)            \
    X(COMPUTE_USER_DATA_3, 0xb90c)            \
    X(COMPUTE_USER_DATA_4, 0xb910)            \
    X(COMPUTE_USER_DATA_5, 0xb914)            \
    X(COMPUTE_USER_DATA_6, 0xb918)            \
    X(COMPUTE_USER_DATA_7, 0xb91c)            \
    X(COMPUTE_USER_DATA_8, 0xb920)            \
    X(COMPUTE_USER_DATA_9, 0xb924)            \
    X(COMPUTE_USER_DATA_10, 0xb928)           \
    X(COMPUTE_USER_DATA_11, 0xb92c)           \
    X(COMPUTE_USER_DATA_12, 0xb930)           \
    X(COMPUTE_USER_DATA_13, 0xb934)           \
    X(COMPUTE_USER_DATA_14, 0xb938)           \
    X(COMPUTE_USER_DATA_15, 0xb93c)           \
    X(COMPUTE_DISPATCH_TUNNEL, 0xb9f4)        \
    X(CP_COHER_START_DELAY, 0x301ec)          \
    X(TA_CS_BC_BASE_ADDR, 0x30e00)            \
    X(TA_CS_BC_BASE_ADDR_HI, 0x30e04)

/* X(register, field, lowest bit, width). The fields of COMPUTE_NUM_THREAD_X also describe Y and Z,
 * and those of COMPUTE_STATIC_THREAD_MGMT_SE0 the other shader engines. */
#define AMD_REGISTER_FIELDS(X)                                 \
    X(COMPUTE_DISPATCH_INITIATOR, COMPUTE_SHADER_EN, 0, 1)     \
    X(COMPUTE_DISPATCH_INITIATOR, PARTIAL_TG_EN, 1, 1)         \
    X(COMPUTE_DISPATCH_INITIATOR, FORCE_START_AT_000, 2, 1)    \
    X(COMPUTE_DISPATCH_INITIATOR, ORDERED_APPEND_ENBL, 3, 1)   \
    X(COMPUTE_DISPATCH_INITIATOR, ORDERED_APPEND_MODE, 4, 1)   \
    X(COMPUTE_DISPATCH_INITIATOR, USE_THREAD_DIMENSIONS, 5, 1) \
    X(COMPUTE_DISPATCH_INITIATOR, ORDER_MODE, 6, 1)            \
    X(COMPUTE_DISPATCH_INITIATOR, SCALAR_L1_INV_VOL, 10, 1)    \
    X(COMPUTE_DISPATCH_INITIATOR, VECTOR_L1_INV_VOL, 11, 1)    \
    X(COMPUTE_DISPATCH_INITIATOR, TUNNEL_ENABLE, 13, 1)        \
    X(COMPUTE_DISPATCH_INITIATOR, RESTORE, 14, 1)              \
    X(COMPUTE_DISPATCH_INITIATOR, CS_W32_EN, 15, 1)            \
    X(COMPUTE_NUM_THREAD_X, NUM_THREAD_FULL, 0, 16)            \
    X(COMPUTE_NUM_THREAD_X, NUM_THREAD_PARTIAL, 16, 16)        \
    X(COMPUTE_PGM_HI, DATA, 0, 8)                              \
    X(COMPUTE_PGM_RSRC1, VGPRS, 0, 6)                          \
    X(COMPUTE_PGM_RSRC1, SGPRS, 6, 4)                          \
    X(COMPUTE_PGM_RSRC1, PRIORITY, 10, 2)                      \
    X(COMPUTE_PGM_RSRC1, FLOAT_MODE, 12, 8)                    \
    X(COMPUTE_PGM_RSRC1, PRIV, 20, 1)                          \
    X(COMPUTE_PGM_RSRC1, DX10_CLAMP, 21, 1)                    \
    X(COMPUTE_PGM_RSRC1, IEEE_MODE, 23, 1)                     \
    X(COMPUTE_PGM_RSRC1, BULKY, 24, 1)                         \
    X(COMPUTE_PGM_RSRC1, FP16_OVFL, 26, 1)                     \
    X(COMPUTE_PGM_RSRC1, WGP_MODE, 29, 1)                      \
    X(COMPUTE_PGM_RSRC1, MEM_ORDERED, 30, 1)                   \
    X(COMPUTE_PGM_RSRC1, FWD_PROGRESS, 31, 1)                  \
    X(COMPUTE_PGM_RSRC2, SCRATCH_EN, 0, 1)                     \
    X(COMPUTE_PGM_RSRC2, USER_SGPR, 1, 5)                      \
    X(COMPUTE_PGM_RSRC2, TRAP_PRESENT, 6, 1)                   \
    X(COMPUTE_PGM_RSRC2, TGID_X_EN, 7, 1)                      \
    X(COMPUTE_PGM_RSRC2, TGID_Y_EN, 8, 1)                      \
    X(COMPUTE_PGM_RSRC2, TGID_Z_EN, 9, 1)                      \
    X(COMPUTE_PGM_RSRC2, TG_SIZE_EN, 10, 1)                    \
    X(COMPUTE_PGM_RSRC2, TIDIG_COMP_CNT, 11, 2)                \
    X(COMPUTE_PGM_RSRC2, EXCP_EN_MSB, 13, 2)                   \
    X(COMPUTE_PGM_RSRC2, LDS_SIZE, 15, 9)                      \
    X(COMPUTE_PGM_RSRC2, EXCP_EN, 24, 7)                       \
    X(COMPUTE_PGM_RSRC3, SHARED_VGPR_CNT, 0, 4)                \
    X(COMPUTE_RESOURCE_LIMITS, WAVES_PER_SH, 0, 10)            \
    X(COMPUTE_RESOURCE_LIMITS, TG_PER_CU, 12, 4)               \
    X(COMPUTE_RESOURCE_LIMITS, LOCK_THRESHOLD, 16, 6)          \
    X(COMPUTE_RESOURCE_LIMITS, SIMD_DEST_CNTL, 22, 1)          \
    X(COMPUTE_RESOURCE_LIMITS, FORCE_SIMD_DIST, 23, 1)         \
    X(COMPUTE_RESOURCE_LIMITS, CU_GROUP_COUNT, 24, 3)          \
    X(COMPUTE_STATIC_THREAD_MGMT_SE0, SA0_CU_EN, 0, 16)        \
    X(COMPUTE_STATIC_THREAD_MGMT_SE0, SA1_CU_EN, 16, 16)       \
    X(COMPUTE_TMPRING_SIZE, WAVES, 0, 12)                      \
    X(COMPUTE_TMPRING_SIZE, WAVESIZE, 12, 13)

#define REGISTER_ENUMERATOR(name, address) name = (address),
enum amd_register {
    AMD_REGISTERS(REGISTER_ENUMERATOR)
};
enum {
    AMD_GRAPHICS_REGISTERS(REGISTER_ENUMERATOR)
};
#undef REGISTER_ENUMERATOR

#define ARRAY_ENUMERATORS(name, address, count, stride_B) \
    name = (address), name##_COUNT = (count), name##_STRIDE_B = (stride_B),
enum {
    AMD_REGISTER_ARRAYS(ARRAY_ENUMERATORS)
};
#undef ARRAY_ENUMERATORS

/* A register of an array: REGISTER_AT(CB_COLOR0_INFO, 2) is what AMD calls CB_COLOR2_INFO. */
#define REGISTER_AT(first, index) ((first) + (index)*first##_STRIDE_B)

enum {
    AMD_REGISTER_FIELDS(FIELD_ENUMERATOR)
};
enum {
    AMD_GRAPHICS_FIELDS(FIELD_ENUMERATOR)
};

/* The units in which fields count. */
enum {
    COMPUTE_USER_DATA_COUNT = 16,
    COMPUTE_PGM_ADDRESS_SHIFT = 8,   /* COMPUTE_PGM_LO and _HI hold the address shifted right. */
    COMPUTE_VGPR_GRANULE_WAVE32 = 8, /* VGPRS is the number of granules, less one. */
    COMPUTE_VGPR_GRANULE_WAVE64 = 4,
    COMPUTE_SHARED_VGPR_GRANULE = 8,
    COMPUTE_LDS_GRANULE_B = 512,      /* LDS_SIZE */
    COMPUTE_SCRATCH_GRANULE_B = 1024, /* WAVESIZE, for a whole wave */
};

/* The register's name, or NULL if the tables lack it. In an array, that of the first. */
const char *amd_register_name(uint32_t address);

/* False for the later registers of an array. */
bool amd_register_is_first(uint32_t address);

/* The bits that the register's fields cover; all of them if it has no fields. */
uint32_t amd_register_known_bits(uint32_t address);

/* Gives a word for each address of the context space what CLEAR_STATE leaves there. */
void amd_clear_state(uint32_t *context);

#endif
