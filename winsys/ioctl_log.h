/* The log of ioctls that SCORIA_IOCTL_LOG asks for. docs/hwcheck.md describes its lines. */
#ifndef WINSYS_IOCTL_LOG_H
#define WINSYS_IOCTL_LOG_H

#include "hw/system_calls.h"

/* Makes the call, with its result and errno, and logs it if there is a log. Every ioctl of the
 * winsys goes through here. */
int winsys_logged_ioctl(const struct system_calls *calls, int fd, unsigned long request,
                        void *argument);

#endif
