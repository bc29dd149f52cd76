/* Seeded random instructions that the encoder accepts and that LLVM's syntax can express. */
#ifndef TESTS_HW_ISA_SAMPLES_H
#define TESTS_HW_ISA_SAMPLES_H

#include "hw/amd/isa/isa.h"

struct isa_sample {
    struct amd_instr instr; /* as amd_decode should give it */
    uint32_t words[AMD_MAX_INSTR_DWORDS];
    unsigned word_count;
};

/* Several samples of every opcode in every form that it has. The caller frees them. */
struct isa_sample *isa_make_samples(unsigned wave_size, size_t *count);

#endif
