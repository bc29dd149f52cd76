#include "hw/instr_text.h"

#include <stdarg.h>
#include <stdio.h>

void instr_append(struct instr_text *text, const char *format, ...)
{
    size_t room_B = text->capacity_B - text->length;
    va_list arguments;

    va_start(arguments, format);
    size_t length = vsnprintf(text->characters + text->length, room_B, format, arguments);
    va_end(arguments);

    text->length += MIN(length, room_B - 1);
}

void instr_begin_operand(struct instr_text *text)
{
    instr_append(text, "%s", text->operand_count++ ? ", " : " ");
}
