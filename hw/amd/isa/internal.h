/* What the files of this folder share, and nobody else needs. */
#ifndef HW_AMD_ISA_INTERNAL_H
#define HW_AMD_ISA_INTERNAL_H

#include "hw/amd/isa/isa.h"
#include "hw/instr_text.h"

/* An encoding's opcodes by hardware number, with AMD_OP_NONE in the gaps. */
struct amd_op_index {
    const uint16_t *ops;
    size_t length;
};

extern const struct amd_op_index amd_op_indices[AMD_ENC_COUNT];

/* The registers that each operand of an instruction covers; 0 for those it lacks. */
struct amd_operand_dwords {
    uint8_t dst;
    uint8_t carry;
    uint8_t src[AMD_MAX_SOURCES];
};

struct amd_operand_dwords amd_operand_dwords(const struct amd_instr *instr, unsigned wave_size);

/* Whether an image instruction's address needs the longer form, which lists its VGPRs. */
bool amd_has_scattered_address(const struct amd_instr *instr, unsigned count);

/* The rules that the widths of the fields do not express. Each returns the one that the instruction
 * breaks, or NULL. */
const char *amd_check_operands(const struct amd_instr *instr,
                               const struct amd_operand_dwords *dwords);
const char *amd_check_selectors(const struct amd_instr *instr);
const char *amd_check_modifiers(const struct amd_instr *instr);

/* The immediates that LLVM writes symbolically. */
void amd_append_immediate(struct instr_text *text, const struct amd_instr *instr);
void amd_append_swizzle(struct instr_text *text, unsigned pattern);
void amd_append_buffer_format(struct instr_text *text, unsigned format);
void amd_append_export_target(struct instr_text *text, unsigned target);

#endif
