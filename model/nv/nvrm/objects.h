/* RM's objects, and what its files share. The functions follow the rules of kernel.h, but those
 * that give an enum nv_status give RM's answer, which travels inside an ioctl that succeeds. */
#ifndef MODEL_NV_NVRM_OBJECTS_H
#define MODEL_NV_NVRM_OBJECTS_H

#include "hw/nv/chips.h"
#include "hw/nv/rm/classes.h"
#include "hw/nv/rm/escapes.h"
#include "model/kernel/queue.h"

enum {
    RM_GPU_ID = 0x300 /* RM makes it from the PCI address, here bus 3. */
};

/* Prints why a call is refused, and gives the status. */
#define RM_REFUSE(status, ...) (kernel_refuse(0, __VA_ARGS__), (status))

/* Each is a bit, so that a set of them can say which objects a call accepts. */
enum rm_kind {
    RM_CLIENT = 1 << 0,
    RM_DEVICE = 1 << 1,
    RM_SUBDEVICE = 1 << 2,
    RM_USERMODE = 1 << 3,
    RM_SPACE = 1 << 4,
    RM_RANGE = 1 << 5, /* NV01_MEMORY_VIRTUAL: a part of a space, into which memory is mapped */
    RM_MEMORY = 1 << 6,
    RM_GROUP = 1 << 7,
    RM_CHANNEL = 1 << 8,
    RM_ENGINE = 1 << 9,
    RM_ANY_KIND = (1 << 10) - 1,
};

/* An open node. */
struct rm_file {
    bool is_control;
    bool is_registered;
    struct gpu_fault fault;

    /* What MAP_MEMORY has given it for mmap. That happens once in a file's life. */
    struct buffer *mapped;
    uint64_t mapped_offset;
    uint64_t mapped_B;
};

struct rm_memory {
    struct buffer *buffer;
    uint64_t page_B;
    bool is_system;     /* The host maps it through the control node, not the GPU's. */
    unsigned host_maps; /* That MAP_MEMORY has made and UNMAP_MEMORY has not undone */
};

struct rm_range {
    uint64_t start;
    uint64_t end;
};

struct rm_group {
    struct buffer *notifier; /* For channels that name none. It may be NULL. */
};

struct rm_channel {
    struct context context;
    struct queue *queue;
    struct buffer *notifier; /* It may be NULL. */
    struct buffer *userd;
    uint64_t userd_offset;
    uint64_t ring_address;
    uint32_t ring_entries;
    uint32_t get; /* The next entry to fetch */
    uint32_t token;

    bool has_runlist;
    bool is_scheduled;
    bool is_rung; /* The doorbell has rung since the last fetch. */
    bool is_dead; /* A fault in its group has been notified. */
};

struct rm_object {
    struct rm_object *older; /* In its client's list */
    struct rm_client *client;
    uint32_t handle;
    uint32_t class;
    enum rm_kind kind;

    /* It is freed with either of these, which are older. */
    struct rm_object *parent;
    struct rm_object *space; /* Of a range, a group or a channel */

    union {
        struct address_space bindings; /* RM_SPACE */
        struct rm_memory memory;       /* RM_MEMORY and RM_USERMODE */
        struct rm_range range;
        struct rm_group group;
        struct rm_channel channel;
    };
};

struct rm_client {
    struct rm_client *next;
    struct rm_file *file; /* The only one that may use it */
    uint32_t handle;
    struct rm_object *newest; /* The list ends with the client's own object. */
};

struct rm_gpu {
    const struct nv_chip *chip;
    struct heap vram;
    struct heap system;
    struct buffer *usermode; /* The pages with the doorbell, which all clients share */
    struct rm_client *clients;
    unsigned open_count; /* Of the GPU's node */
    uint32_t last_token;
};

/* nodes.c */

extern struct rm_gpu rm_gpu;

/* NULL if the descriptor is not one of RM's nodes. */
struct rm_file *rm_file_of(int fd);

/* objects.c. The first two give NULL after saying why. */

struct rm_client *rm_find_client(const struct rm_file *file, uint32_t handle);
struct rm_object *rm_find(const struct rm_client *client, uint32_t handle, unsigned kinds,
                          const char *noun);

enum nv_status rm_alloc(struct rm_file *file, void *argument);
enum nv_status rm_free(struct rm_file *file, void *argument);
void rm_free_clients(const struct rm_file *file);

/* controls.c */

enum nv_status rm_control(struct rm_file *file, void *argument);

/* A constructor gets an object that has its client and parent but is in no list yet, and the
 * class's parameters, which are NULL only if they are optional. If it fails, it holds nothing. */

/* memory.c */

enum nv_status rm_construct_memory(struct rm_object *object, void *parameters);
enum nv_status rm_construct_usermode(struct rm_object *object, void *parameters);
enum nv_status rm_construct_space(struct rm_object *object, void *parameters);
enum nv_status rm_construct_range(struct rm_object *object, void *parameters);

/* Takes memory out of all its client's spaces, and releases it. */
void rm_destroy_memory(struct rm_object *object);

enum nv_status rm_map_for_host(struct rm_file *file, void *argument);
enum nv_status rm_unmap_for_host(struct rm_file *file, void *argument);
enum nv_status rm_map_for_gpu(struct rm_file *file, void *argument);
enum nv_status rm_unmap_for_gpu(struct rm_file *file, void *argument);

/* channel.c */

enum nv_status rm_construct_group(struct rm_object *object, void *parameters);
enum nv_status rm_construct_channel(struct rm_object *object, void *parameters);
enum nv_status rm_construct_engine(struct rm_object *object, void *parameters);

/* Stops the channel's work. It gives up the lock meanwhile, and uses no other object. */
void rm_destroy_channel(struct rm_object *object);

enum nv_status rm_bind_channel(struct rm_object *object, void *parameters);
enum nv_status rm_schedule_group(struct rm_object *object, void *parameters);
enum nv_status rm_get_token(struct rm_object *object, void *parameters);

/* Fills in an element of the channel's notifier, if it has one. */
void rm_notify(const struct rm_channel *channel, unsigned index, uint32_t info);

/* doorbell.c */

/* Makes sure that a thread watches the doorbell. It ends when it finds no channel. */
bool rm_watch_doorbell(void);

#endif
