#include "icd/vk/loss.h"

#include "icd/vk/device.h"
#include "util/log.h"

#include <stdio.h>
#include <stdlib.h>

#define UTF8_CONTINUATION_MASK 0xc0
#define UTF8_CONTINUATION 0x80

void loss_init(struct device *device)
{
    device->loss.trail_mode =
        trail_choose_mode(device->physical->adapter.is_model, device->features.deviceFault);
    pthread_mutex_init(&device->loss.lock, NULL);
}

void loss_finish(struct device *device)
{
    free(device->loss.report);
    pthread_mutex_destroy(&device->loss.lock);
}

void resident_add(struct device *device, struct resident *resident, struct resident bound)
{
    resident_remove(device, resident);
    *resident = bound;

    pthread_mutex_lock(&device->loss.lock);
    LIST_INSERT_HEAD(&device->loss.residents, resident, in_device);
    pthread_mutex_unlock(&device->loss.lock);
}

void resident_remove(struct device *device, struct resident *resident)
{
    if (!resident->object)
        return;

    pthread_mutex_lock(&device->loss.lock);
    LIST_REMOVE(resident, in_device);
    pthread_mutex_unlock(&device->loss.lock);
}

static const char *next_line(const char *line)
{
    size_t length = strcspn(line, "\n");
    return line + length + (line[length] != '\0');
}

VkResult device_lose(struct device *device, const char *cause)
{
    struct loss *loss = &device->loss;

    /* Nobody learns of the loss, and frees what was running, before the report is written. */
    pthread_mutex_lock(&loss->lock);
    if (!device->is_lost) {
        loss->fault = winsys_device_fault(device->winsys);
        loss_write_report(loss, cause);

        flockfile(stderr);
        log_line("the device is lost: %s", cause);
        for (const char *line = loss->report ? next_line(loss->report) : ""; *line;
             line = next_line(line))
            fprintf(stderr, "  %.*s\n", (int)strcspn(line, "\n"), line);
        funlockfile(stderr);
        device->is_lost = true;
    }
    pthread_mutex_unlock(&loss->lock);
    return VK_ERROR_DEVICE_LOST;
}

/* ---- VK_EXT_device_fault ---- */

/* A long line is cut between two characters. */
static void copy_line(char description[VK_MAX_DESCRIPTION_SIZE], const char *line)
{
    size_t length = MIN(strcspn(line, "\n"), VK_MAX_DESCRIPTION_SIZE - 1);
    while (length && (line[length] & UTF8_CONTINUATION_MASK) == UTF8_CONTINUATION)
        length--;

    memcpy(description, line, length);
    description[length] = '\0';
}

static void add_address(struct out_array *out, VkDeviceFaultAddressTypeEXT type, uint64_t address,
                        uint64_t precision_B)
{
    VkDeviceFaultAddressInfoEXT *info = out_array_add(out);
    if (info)
        *info = (VkDeviceFaultAddressInfoEXT){type, address, precision_B};
}

VkResult scoria_GetDeviceFaultInfoEXT(VkDevice handle, VkDeviceFaultCountsEXT *counts,
                                      VkDeviceFaultInfoEXT *info)
{
    struct device *device = device_from_handle(handle);
    const char *report = device->is_lost && device->loss.report ? device->loss.report : "";
    const struct gpu_fault *fault = &device->loss.fault;

    struct out_array addresses = out_array_begin(
        info ? info->pAddressInfos : NULL, sizeof(*info->pAddressInfos), &counts->addressInfoCount);
    if (*report && fault->precision_B)
        add_address(&addresses,
                    fault->writes ? VK_DEVICE_FAULT_ADDRESS_TYPE_WRITE_INVALID_EXT
                                  : VK_DEVICE_FAULT_ADDRESS_TYPE_READ_INVALID_EXT,
                    fault->address, fault->precision_B);
    if (*report && fault->pc)
        add_address(&addresses, VK_DEVICE_FAULT_ADDRESS_TYPE_INSTRUCTION_POINTER_FAULT_EXT,
                    fault->pc, 1);

    struct out_array lines = out_array_begin(info ? info->pVendorInfos : NULL,
                                             sizeof(*info->pVendorInfos), &counts->vendorInfoCount);
    for (const char *line = next_line(report); *line; line = next_line(line)) {
        VkDeviceFaultVendorInfoEXT *item = out_array_add(&lines);
        if (item) {
            *item = (VkDeviceFaultVendorInfoEXT){0};
            copy_line(item->description, line);
        }
    }

    counts->vendorBinarySize = 0;
    if (info)
        copy_line(info->description, report);
    return addresses.result != VK_SUCCESS ? addresses.result : lines.result;
}
