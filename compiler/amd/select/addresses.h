/* The operands and the constant with which each kind of memory instruction names an address. */
#ifndef COMPILER_AMD_SELECT_ADDRESSES_H
#define COMPILER_AMD_SELECT_ADDRESSES_H

#include "compiler/amd/select/selection.h"

enum amd_path {
    AMD_THROUGH_MUBUF,
    AMD_THROUGH_GLOBAL,
    AMD_THROUGH_DS,
    AMD_THROUGH_SCRATCH,
    AMD_PATH_COUNT,
};

/* A memory instruction in the making. */
struct amd_access {
    enum amd_path path;
    struct mach_operand sources[AMD_MAX_SOURCES];
    struct amd_memory memory;
};

/* An access of `words` words by each lane, with its path and its address. */
struct amd_access amd_begin_access(struct amd_selection *s, const struct ir_instr *instr,
                                   unsigned words);

/* The address of a scalar load, with room for the words that follow. */
struct amd_access amd_begin_scalar_access(struct amd_selection *s, const struct ir_instr *instr);

/* The size of each half of an access to shared memory that is too little aligned to be whole, or 0.
 */
unsigned amd_pair_element_B(const struct ir_instr *instr, unsigned words);

#endif
