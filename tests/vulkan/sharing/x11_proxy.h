/* Stands between a client and Xvfb, to give that other extensions than it has.
 *
 * It never shows MIT-SHM. For DRI3 it turns each request into one that Xvfb knows, and keeps the
 * dma-bufs itself. */
#ifndef TESTS_VULKAN_SHARING_X11_PROXY_H
#define TESTS_VULKAN_SHARING_X11_PROXY_H

#include "tests/vulkan/sharing/desktop.h"

struct proxy_options {
    int display;
    uint8_t present_opcode;
    uint8_t sync_opcode; /* The SYNC extension lends DRI3 its place. */
    bool hides_present;
    bool refuses_dma_bufs;
};

/* Returns the client's socket. The proxy ends when that is closed. */
int proxy_start(struct proxy_options options);
void proxy_finish(void);

/* Reads the dma-buf that was last presented. False if there is none of that size yet. */
bool proxy_read(VkExtent2D extent, uint32_t *pixels);

#endif
