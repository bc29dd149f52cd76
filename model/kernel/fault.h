/* A fault: what the model says when a check fails. It ends the submission and loses the context. */
#ifndef MODEL_KERNEL_FAULT_H
#define MODEL_KERNEL_FAULT_H

#include "hw/system_calls.h"
#include "util/macros.h"

struct fault {
    const char *check;      /* Such as "unmapped-address"; NULL while there is no fault. */
    char text[1024];        /* What happened, and then a line for each place added. */
    struct gpu_fault place; /* As far as it is known; without the check. */
};

/* Records a fault, unless there is one already. Returns false, for `return fault_set(...)`. */
bool fault_set(struct fault *fault, const char *check, const char *format, ...) PRINTF_LIKE(3, 4);

/* Gives the fault that has just been set its address. Returns false too. */
bool fault_at(struct fault *fault, uint64_t address, bool writes);

/* Adds a line that says where. Each level adds its own: instruction, command, submission. */
void fault_add_place(struct fault *fault, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
