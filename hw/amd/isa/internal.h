/* What the files of this folder share, and nobody else needs. */
#ifndef HW_AMD_ISA_INTERNAL_H
#define HW_AMD_ISA_INTERNAL_H

#include "hw/amd/isa/isa.h"

/* An encoding's opcodes by hardware number, with AMD_OP_NONE in the gaps. */
struct amd_op_index {
    const uint16_t *ops;
    size_t length;
};

extern const struct amd_op_index amd_op_indices[AMD_ENC_COUNT];

#endif
