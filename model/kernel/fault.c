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
    fault->place = (struct gpu_fault){0};
    return false;
}

bool fault_at(struct fault *fault, uint64_t address, bool writes)
{
    fault->place = (struct gpu_fault){.address = address, .precision_B = 1, .writes = writes};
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
