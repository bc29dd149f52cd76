/* What the lowering of graphics stages (stages/) hands to selection: the fields of the opcodes in
 * ir/opcodes_amd.def, and the plan of a program's launch. */
#ifndef COMPILER_AMD_OPERATIONS_H
#define COMPILER_AMD_OPERATIONS_H

#include "compiler/ir/ir.h"
#include "hw/amd/isa/isa.h"

/* The `index` of IR_AMD_SGPR. In HS, GS and NGG it is the register's number. In VS and PS those
 * from AMD_SGPR_SYSTEM on follow the user SGPRs. */
enum amd_launch_sgpr {
    AMD_SGPR_SCRATCH_RING,
    AMD_SGPR_STAGE_RINGS,
    AMD_SGPR_SYSTEM,

    AMD_SGPR_HS_PATCH_OFFSET = 2,
    AMD_SGPR_GS_RING_OFFSET = 2,
    AMD_SGPR_NGG_GROUP_INFO = 2,
    AMD_SGPR_WAVE_INFO = 3,
    AMD_SGPR_HS_FACTOR_OFFSET = 4,
    AMD_SGPR_ES_PATCH_OFFSET = 4,
    AMD_SGPR_MERGED_SCRATCH_OFFSET = 5,
    AMD_SGPR_MERGED_USER = 8,

    /* Then an offset for each feedback buffer in use, and the patch's offset. */
    AMD_SGPR_VS_FEEDBACK_CONFIG = 2,
    AMD_SGPR_VS_FEEDBACK_INDEX = 3,

    AMD_SGPR_PS_PRIMITIVE_MASK = 2,
    AMD_SGPR_LAUNCH_COUNT = 10,
};

/* The `index` of IR_AMD_VGPR is the register's number. In PS it is instead twice the bit of
 * SPI_PS_INPUT_ENA, plus one for the second coordinate of a pair. */
#define AMD_VGPR_LAUNCH_COUNT 32

/* A graphics shader's `back_end`. */
struct amd_launch {
    struct compiler_amd_info info; /* the stage, and the part for that stage */
    uint32_t stages;               /* as in struct compiler_info */
    uint32_t system_sgprs;         /* of VS and PS; the wave's scratch offset follows them */
};

enum amd_transfer_source {
    AMD_TRANSFER_DESCRIPTOR,
    AMD_TRANSFER_VECTOR, /* an index or an offset */
    AMD_TRANSFER_SCALAR, /* an offset, or IR_NONE */
    AMD_TRANSFER_DATA,
};

struct amd_transfer {
    uint32_t offset_B;
    uint8_t format; /* of a typed fetch, else 0 */
    bool is_indexed;
    bool is_coherent;
    bool is_streamed;
};

/* The fields of the opcodes that have more than an index. */
union amd_operation {
    struct amd_export export;
    struct amd_interpolation interpolation;
    struct amd_transfer transfer;
    uint8_t bytes[sizeof(((struct ir_instr *)0)->own)];
};

static inline union amd_operation amd_operation_of(const struct ir_instr *instr)
{
    union amd_operation operation;
    memcpy(&operation, instr->own, sizeof(operation));
    return operation;
}

static inline bool amd_is_merged(enum compiler_amd_stage stage)
{
    return stage == COMPILER_AMD_HS || stage == COMPILER_AMD_GS || stage == COMPILER_AMD_NGG;
}

#endif
