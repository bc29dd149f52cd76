/* The text of one instruction, which grows in its caller's buffer and is cut off at the end. */
#ifndef HW_INSTR_TEXT_H
#define HW_INSTR_TEXT_H

#include "util/macros.h"

struct instr_text {
    char *characters;
    size_t capacity_B;
    size_t length;
    unsigned operand_count;
};

void instr_append(struct instr_text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* Writes the space or the comma that comes before an operand. */
void instr_begin_operand(struct instr_text *text);

#endif
