/* Everything that differs between vendors, as one table. */
#ifndef ICD_VK_VENDOR_H
#define ICD_VK_VENDOR_H

#include "compiler/compiler.h"
#include "icd/vk/object.h"

struct command_buffer;
struct physical_device;
struct shader;

#define MAX_STATISTICS 16
#define MAX_PREAMBLE_WORDS 64

struct statistic {
    const char *name;
    const char *description;
    uint64_t value;
};

/* The parts of a barrier, in the order in which they happen. */
enum barrier_flags {
    BARRIER_WAIT = 1 << 0,       /* for all earlier work */
    BARRIER_TO_HOST = 1 << 1,    /* the host will read what that work wrote */
    BARRIER_FROM_HOST = 1 << 2,  /* later work will read what the host wrote */
    BARRIER_TO_SHADERS = 1 << 3, /* later shaders will use memory that has been written */
};

struct dispatch {
    uint32_t count[3];
    uint64_t indirect_address; /* of the count, which it replaces unless it is 0 */
};

/* A queue's memory for the private variables and spills of running shaders. */
struct scratch_ring {
    uint64_t address;
    uint64_t size_B;
    uint32_t subgroup_B;
};

/* What a timestamp query is in memory. */
struct timestamp {
    uint32_t is_available;
    uint32_t unused;
    uint64_t ticks;
};

struct vendor {
    uint32_t id; /* PCI's */
    const char *name;

    uint32_t buffer_descriptor_word; /* the fourth; see compiler.h */
    uint32_t buffer_alignment_B;     /* of a descriptor's address */
    uint64_t shader_transfer_B; /* from this size on, a shader copies faster than `copy` does */
    uint32_t prefetch_B;        /* how far the GPU may read past code or descriptors */
    uint32_t max_subgroup_scratch_B;

    /* A segment of commands is a multiple of this many words, padded with that one. */
    uint32_t segment_multiple_words;
    uint32_t padding_word;

    /* Sets the ISA, and adds to the common extensions, features and properties. */
    void (*describe)(struct physical_device *physical);

    /* Fills shader->launch, once the code has its address. */
    void (*prepare_shader)(const struct physical_device *physical, struct shader *shader);
    unsigned (*list_statistics)(const struct compiler_info *info,
                                struct statistic statistics[MAX_STATISTICS]);

    uint64_t (*scratch_ring_size)(const struct physical_device *physical, uint32_t subgroup_B);

    /* These write commands, together at most MAX_PREAMBLE_WORDS, and return their end. Every
     * submission starts with both: they make all earlier writes visible and set the state that
     * command buffers assume. The second also runs at command_buffer_bind_scratch. */
    uint32_t *(*write_preamble)(const struct physical_device *physical, uint32_t *words);
    uint32_t *(*write_scratch_setup)(const struct physical_device *physical, uint32_t *words,
                                     const struct scratch_ring *ring);

    /* Recording. A dispatch uses the command buffer's shader and root, and clears its dirty bits.
     */
    void (*dispatch)(struct command_buffer *commands, const struct dispatch *dispatch);
    void (*barrier)(struct command_buffer *commands, uint32_t flags);

    /* Transfers without a shader. If they run on beside later commands, they set the command
     * buffer's may_be_running. A fill's address and size are multiples of 4. */
    void (*copy)(struct command_buffer *commands, uint64_t to, uint64_t from, uint64_t size_B);
    void (*fill)(struct command_buffer *commands, uint64_t to, uint32_t word, uint64_t size_B);

    /* These finish before the next command starts, and need not wait for earlier work. The address
     * of a timestamp is that of the structure: its ticks are set, and the rest may be cleared. */
    void (*write_word)(struct command_buffer *commands, uint64_t address, uint32_t word);
    void (*write_timestamp)(struct command_buffer *commands, uint64_t address);
    void (*wait_for_word)(struct command_buffer *commands, uint64_t address, uint32_t word);
};

extern const struct vendor amd_vendor;
extern const struct vendor nv_vendor;

#endif
