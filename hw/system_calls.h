/* The system calls by which a winsys reaches a kernel driver.
 *
 * This table is the only difference between silicon and the model. Each call has the arguments, the
 * result and the errno of its namesake in libc. */
#ifndef HW_SYSTEM_CALLS_H
#define HW_SYSTEM_CALLS_H

#include <stddef.h>
#include <sys/types.h>

struct system_calls {
    int (*open)(const char *path, int flags);
    int (*close)(int fd);
    int (*ioctl)(int fd, unsigned long request, void *argument);
    void *(*mmap)(void *address, size_t size_B, int protection, int flags, int fd, off_t offset);
    int (*munmap)(void *address, size_t size_B);
};

/* The one function that libscoria_model.so exports. It starts the model of the named chip, such as
 * "navi21", and gives its calls and the path of its device node; NULL for an unknown chip. */
typedef const struct system_calls *(*model_start_function)(const char *chip, const char **node);

#define MODEL_LIBRARY_NAME "libscoria_model.so"
#define MODEL_START_NAME "scoria_model_start"

#endif
