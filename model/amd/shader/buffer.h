/* A buffer descriptor, taken apart. */
#ifndef MODEL_AMD_SHADER_BUFFER_H
#define MODEL_AMD_SHADER_BUFFER_H

#include "hw/amd/pm4/descriptors.h"
#include "model/amd/shader/wave.h"

struct buffer {
    uint64_t address;
    uint32_t stride_B;
    uint32_t records;
    uint32_t word3;
    bool swizzled;
};

static inline struct buffer buffer_of(const struct wave *wave, const struct step *step)
{
    const uint32_t *words = &wave->scalars[step->instr.src[AMD_SRC_BASE]];

    return (struct buffer){
        .address = join_halves(words[0], FIELD_GET(SQ_BUF_RSRC_WORD1__BASE_ADDRESS_HI, words[1])),
        .stride_B = FIELD_GET(SQ_BUF_RSRC_WORD1__STRIDE, words[1]),
        .records = words[2],
        .word3 = words[3],
        .swizzled = FIELD_GET(SQ_BUF_RSRC_WORD1__SWIZZLE_ENABLE, words[1]),
    };
}

#endif
