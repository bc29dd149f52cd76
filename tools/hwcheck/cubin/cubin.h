/* A cubin: the ELF file in which CUDA takes a kernel's machine code. Ours hold one kernel, whose
 * one parameter is the root. NVIDIA does not document the format; the names here are those that
 * nvdisasm and cuobjdump print, and the values are those in the files of ptxas 13.0. */
#ifndef TOOLS_HWCHECK_CUBIN_CUBIN_H
#define TOOLS_HWCHECK_CUBIN_CUBIN_H

#include "compiler/compiler.h"

#define CUBIN_KERNEL "kernel"

enum {
    CUDA_API_VERSION = 130,
    CUDA_PARAMETER_BANK = 0,
    CUDA_DATA_BANK = 3,
    CUDA_STACK_TOP_AT = 0x28, /* in the bank of the parameters */
    CUBIN_FLAGS_SM_SHIFT = 8,
};

/* An attribute is a byte of format, a byte of name, and 16 bits of value or of size. */
enum cubin_format {
    EIFMT_NVAL = 1,
    EIFMT_BVAL = 2,
    EIFMT_HVAL = 3,
    EIFMT_SVAL = 4, /* that many bytes follow */
};

enum cubin_attribute {
    EIATTR_PARAM_CBANK = 0x0a,
    EIATTR_REQNTID = 0x10,
    EIATTR_FRAME_SIZE = 0x11,
    EIATTR_MIN_STACK_SIZE = 0x12,
    EIATTR_KPARAM_INFO = 0x17,
    EIATTR_CBANK_PARAM_SIZE = 0x19,
    EIATTR_MAXREG_COUNT = 0x1b,
    EIATTR_EXIT_INSTR_OFFSETS = 0x1c,
    EIATTR_REGCOUNT = 0x2f,
    EIATTR_SW2861232_WAR = 0x35,
    EIATTR_SW_WAR = 0x36,
    EIATTR_CUDA_API_VERSION = 0x37,
    EIATTR_NUM_BARRIERS = 0x4c,
    EIATTR_SPARSE_MMA_MASK = 0x50,
    EIATTR_MERCURY_ISA_VERSION = 0x5f,
};

struct cubin_kernel {
    uint32_t sm;
    const void *code;
    uint32_t code_B;
    const void *data; /* CUDA_DATA_BANK */
    uint32_t data_B;

    uint32_t block[3];
    uint32_t registers;
    uint32_t barriers;
    uint32_t shared_B;
    uint32_t stack_B;
    uint32_t parameters_at_B;
    uint32_t parameters_B;
};

struct cubin {
    void *bytes;
    size_t size_B;
};

struct arena;

/* Moves the compiler's code to where CUDA keeps things, and changes nothing else: the root to the
 * parameters, constant data to CUDA's bank, and local memory to the stack. For the last it needs a
 * uniform register, and the base of every local access. Returns NULL, or why it cannot. */
const char *relocate_for_cuda(struct arena *arena, const struct compiler_output *output,
                              uint32_t root_B, struct cubin_kernel *kernel);

struct cubin cubin_write(struct arena *arena, const struct cubin_kernel *kernel);

/* Reads back what cubin_write wrote. The kernel points into the file. False if a part is missing.
 */
bool cubin_read(const void *file, struct cubin_kernel *kernel);

#endif
