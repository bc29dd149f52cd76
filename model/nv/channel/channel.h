/* An NVIDIA channel: it runs push buffers on the compute, 3D and copy engines.
 *
 * The engines keep their state from one submission to the next. It knows nothing of the kernel's
 * lock; one thread at a time may run it. */
#ifndef MODEL_NV_CHANNEL_CHANNEL_H
#define MODEL_NV_CHANNEL_CHANNEL_H

#include "hw/nv/chips.h"
#include "model/kernel/memory.h"

#include <stdatomic.h>

struct push {
    uint64_t address;
    uint32_t size_words;
};

struct channel_submission {
    const struct push *pushes;
    unsigned push_count;
    unsigned objects; /* A bit for each subchannel whose class the kernel has allocated. */

    /* The client wrote the ring itself, so no kernel times a wait out or has seen where submissions
     * end. One is taken to end with a push of only host methods whose last releases with WFI. */
    bool is_from_ring;

    const struct mapping *mappings;
    size_t mapping_count;
};

struct channel;

/* Once `*cancel` is true, a submission ends soon with a fault. NULL for want of memory. */
struct channel *channel_create(const struct nv_chip *chip, bool checks, const atomic_bool *cancel);
void channel_destroy(struct channel *channel);

/* Runs a submission to its end. False means a fault. */
bool channel_run(struct channel *channel, const struct channel_submission *submission,
                 struct fault *fault);

/* The chip's class for an enum nv_subchannel. */
uint16_t channel_class(const struct nv_chip *chip, unsigned subchannel);

#endif
