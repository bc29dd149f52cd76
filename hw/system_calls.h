/* The system calls by which a winsys reaches a kernel driver.
 *
 * This table is the only difference between silicon and the model. Each call has the arguments, the
 * result and the errno of its namesake in libc. */
#ifndef HW_SYSTEM_CALLS_H
#define HW_SYSTEM_CALLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* What is known of the fault that stopped a device's work. All zero is nothing. */
struct gpu_fault {
    const char *check; /* The model's name for it */
    uint64_t address;
    uint32_t precision_B; /* Of the address; 0 if there is none. */
    bool writes;
    uint64_t pc;
};

struct system_calls {
    int (*open)(const char *path, int flags);
    int (*close)(int fd);
    int (*ioctl)(int fd, unsigned long request, void *argument);
    void *(*mmap)(void *address, size_t size_B, int protection, int flags, int fd, off_t offset);
    int (*munmap)(void *address, size_t size_B);

    /* The exception: only the model has it, and only a report reads it. */
    struct gpu_fault (*first_fault)(int fd);
};

/* The one function that libscoria_model.so exports. It starts the model of the named chip, such as
 * "navi21", and gives its calls and the path of its device node; NULL for an unknown chip. */
typedef const struct system_calls *(*model_start_function)(const char *chip, const char **node);

#define MODEL_LIBRARY_NAME "libscoria_model.so"
#define MODEL_START_NAME "scoria_model_start"

#endif
