/* Linked into the driver, this shows it each board as one that cannot draw. No model is such. With
 * COMPUTING_HAS_LITTLE_MEMORY in the environment, the board also has less memory. */
#include "winsys/winsys.h"

#include <stdlib.h>

#define LITTLE_MEMORY_B (UINT64_C(1) << 30)

__typeof__(winsys_find_adapters) real_find_adapters __asm__("__real_winsys_find_adapters");
__typeof__(winsys_find_adapters) find_adapters __asm__("__wrap_winsys_find_adapters");

unsigned find_adapters(struct winsys_adapter adapters[WINSYS_MAX_ADAPTERS])
{
    unsigned count = real_find_adapters(adapters);
    for (unsigned i = 0; i < count; i++) {
        adapters[i].drawing_queue_count = 0;
        if (getenv("COMPUTING_HAS_LITTLE_MEMORY"))
            adapters[i].device_memory_B = adapters[i].mappable_device_memory_B = LITTLE_MEMORY_B;
    }
    return count;
}
