#include "model/kernel/fault.h"

#include <stdarg.h>
#include <stdio.h>

bool fault_set(struct fault *fault, const char *check, const char *format, ...)
{
    if (fault->check)
        return false;

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->text, sizeof(fault->text), format, arguments);
    va_end(arguments);

    fault->check = check;
    return false;
}

void fault_add_place(struct fault *fault, const char *format, ...)
{
    size_t used = strlen(fault->text);
    snprintf(fault->text + used, sizeof(fault->text) - used, "\n  ");
    used = strlen(fault->text);

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->text + used, sizeof(fault->text) - used, format, arguments);
    va_end(arguments);
}
