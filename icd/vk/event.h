/* An event is a word of memory that both the host and the command processor write and watch. */
#ifndef ICD_VK_EVENT_H
#define ICD_VK_EVENT_H

#include "icd/vk/heap.h"

enum event_state {
    EVENT_RESET,
    EVENT_SET,
};

struct event {
    struct object base;
    struct heap_block word;
};
DEFINE_HANDLE(event, VkEvent)

#endif
