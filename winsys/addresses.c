/* Hands out the ranges of a device's address space. */
#include "winsys/backend.h"

#define WINDOW_SIZE_B (UINT64_C(1) << 32)
#define WINDOW_START (WINSYS_WINDOW_HIGH * WINDOW_SIZE_B)
#define WINDOW_END (WINDOW_START + WINDOW_SIZE_B)

#define SMALL_PAGE_B (UINT64_C(64) << 10)
#define LARGE_PAGE_B (UINT64_C(2) << 20)

/* Unmapped addresses after each range, so that running off its end faults. */
#define GUARD_B SMALL_PAGE_B

bool winsys_init_addresses(struct winsys_device *device, uint64_t address_end)
{
    if (!ranges_init(&device->window, WINDOW_START, WINDOW_SIZE_B) ||
        !ranges_init(&device->addresses, WINDOW_END, MAX(address_end, WINDOW_END) - WINDOW_END)) {
        ranges_finish(&device->window);
        return false;
    }

    pthread_mutex_init(&device->address_lock, NULL);
    return true;
}

void winsys_finish_addresses(struct winsys_device *device)
{
    ranges_finish(&device->window);
    ranges_finish(&device->addresses);
    pthread_mutex_destroy(&device->address_lock);
}

uint64_t winsys_alignment_for(uint64_t size_B)
{
    return MIN(UINT64_C(1) << highest_bit(size_B), LARGE_PAGE_B);
}

enum winsys_result winsys_range_reserve(struct winsys_device *device, uint64_t size_B,
                                        bool in_window, struct winsys_range *range)
{
    if (!size_B || size_B > INT64_MAX)
        return WINSYS_NO_DEVICE_MEMORY;

    struct ranges *ranges = in_window ? &device->window : &device->addresses;
    uint64_t alignment = MAX(winsys_alignment_for(size_B), SMALL_PAGE_B);
    range->size_B = size_B;

    pthread_mutex_lock(&device->address_lock);
    enum ranges_result result =
        ranges_take(ranges, align_up(size_B, SMALL_PAGE_B) + GUARD_B, alignment, &range->address);
    pthread_mutex_unlock(&device->address_lock);

    if (result == RANGES_SUCCESS)
        return WINSYS_SUCCESS;
    return result == RANGES_FULL ? WINSYS_NO_DEVICE_MEMORY : WINSYS_NO_HOST_MEMORY;
}

void winsys_range_release(struct winsys_device *device, struct winsys_range range)
{
    struct ranges *ranges = range.address < WINDOW_END ? &device->window : &device->addresses;

    pthread_mutex_lock(&device->address_lock);
    ranges_give_back(ranges, range.address, align_up(range.size_B, SMALL_PAGE_B) + GUARD_B);
    pthread_mutex_unlock(&device->address_lock);
}
