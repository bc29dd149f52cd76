/* Everything that differs between vendors, as one table. */
#ifndef ICD_VK_VENDOR_H
#define ICD_VK_VENDOR_H

#include "compiler/compiler.h"
#include "hw/surface.h"
#include "icd/vk/capabilities.h"
#include "icd/vk/slot_table.h"

struct buffer_view;
struct command_buffer;
struct format;
struct graphics_pipeline;
struct image;
struct image_view;
struct physical_device;
struct queue;
struct sampler;
struct sampler_state;
struct shader;

#define MAX_STATISTICS 16
#define MAX_PREAMBLE_WORDS 2048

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

    /* With BARRIER_WAIT, if the earlier work may include draws: wait for those as well, and write
     * back and invalidate the caches of attachments. */
    BARRIER_DRAWS = 1 << 4,

    /* Later commands will read arguments, indices, counters or conditions that have been written.
     */
    BARRIER_TO_COMMANDS = 1 << 5,
};

/* Which of the GPU's counters must advance. The driver's own work switches them all off. */
enum counter_flags {
    COUNT_SAMPLES = 1 << 0, /* precisely */
    COUNT_STATISTICS = 1 << 1,
    COUNT_FEEDBACK = 1 << 2,
};

/* Draws and dispatches are skipped if the word is zero or, when inverted, if it is not. */
struct condition {
    uint64_t address; /* 0 if nothing is skipped */
    bool is_inverted;
};

enum draw_kind {
    DRAW_DIRECT,
    DRAW_INDIRECT,
    DRAW_FROM_FEEDBACK, /* of (the counter - counter_offset_B) / stride_B vertices */
};

struct draw {
    enum draw_kind kind;
    bool is_indexed;

    /* No count is 0. A draw from feedback has the last two of these. */
    uint32_t count;
    uint32_t first_index;
    int32_t base_vertex; /* the first vertex, or what is added to each index */
    uint32_t instance_count;
    uint32_t base_instance;

    uint64_t address; /* of the indirect commands, or of the feedback's counter */
    uint32_t stride_B;
    uint32_t draw_count;    /* with a count_address, the most */
    uint64_t count_address; /* or 0 */
    uint32_t counter_offset_B;
};

struct dispatch {
    uint32_t count[3];
    uint64_t indirect_address; /* of the count, which it replaces unless it is 0 */
};

/* Of the attachments of the current rendering. Each that it names is there. */
struct clear {
    uint32_t color_mask;
    const VkClearColorValue *colors; /* by attachment */
    VkImageAspectFlags aspects;      /* depth and stencil */
    VkClearDepthStencilValue depth_stencil;

    VkRect2D area;
    uint32_t first_layer;
    uint32_t layer_mask; /* counts from the first */
};

/* The corner of a rectangle in one layer or slice of an image with one sample, or in a buffer. A
 * block of a compressed image counts as a texel. */
struct texel_place {
    const struct image *image; /* NULL for a buffer */
    uint32_t level;
    VkOffset3D offset;

    uint64_t address;
    uint32_t row_B;
};

/* A queue's memory for the private variables and spills of running shaders. */
struct scratch_ring {
    uint64_t address;
    uint64_t size_B;
    uint32_t subgroup_B;
};

/* What every query starts with in memory, and all that a timestamp is. */
struct timestamp {
    uint32_t is_available;
    uint32_t unused;
    uint64_t ticks;
};

#define MAX_QUERY_VALUES 11

/* Where a query's 64-bit counters lie, from the query's start. A value is the difference between a
 * counter at the end and at the beginning, summed over the parts. A reset zeroes them all. */
struct query_layout {
    uint32_t size_B;                            /* with the struct timestamp; a multiple of 16 */
    uint32_t begin_offsets_B[MAX_QUERY_VALUES]; /* of each value, in Vulkan's order */
    uint32_t begin_to_end_B;
    uint32_t part_count;
    uint32_t part_stride_B;
};

struct query {
    VkQueryType type;
    uint64_t address;
    uint32_t stream;                          /* of transform feedback */
    VkQueryPipelineStatisticFlags statistics; /* the values that will be read */
};

struct vendor {
    uint32_t id; /* PCI's */
    const char *name;

    uint32_t buffer_descriptor_word; /* the fourth; see compiler.h */
    uint32_t buffer_alignment_B;     /* of a descriptor's address */
    uint64_t shader_transfer_B; /* from this size on, a shader copies faster than `copy` does */
    uint32_t prefetch_B;        /* how far the GPU may read past code or descriptors */
    uint32_t max_subgroup_scratch_B;

    /* What a set holds. A combined descriptor is the image's and then the sampler's, and a null
     * descriptor is all zero. */
    uint32_t image_descriptor_B;
    uint32_t sampler_descriptor_B;
    uint32_t texel_buffer_descriptor_B;
    bool joins_handles; /* a combined descriptor ends with the OR of its two parts' first words */
    uint32_t set_alignment_B;
    struct table_shape tables[TABLE_COUNT];

    /* The sizes of `vendor_data` in these objects. */
    uint32_t device_data_B;
    uint32_t pipeline_data_B;
    uint32_t command_data_B;

    /* A queue gets a ring of this size before it first runs a command buffer in which the vendor
     * has set needs_tessellation_ring. Geometry stages may use it too. */
    uint64_t tessellation_ring_B;

    /* A segment of commands is a multiple of this many words, padded with that one. */
    uint32_t segment_multiple_words;
    uint32_t padding_word;

    /* Sets the ISA, and adds to the common extensions, features and properties. */
    void (*describe)(struct physical_device *physical);

    /* These may be NULL. The first runs once the heaps and tables exist, and before the queues do.
     * The second runs even if the first failed or never ran. */
    VkResult (*init_device)(struct device *device);
    void (*finish_device)(struct device *device);

    /* A set of enum format_abilities. With is_linear, it is for an image of linear tiling. */
    uint32_t (*format_abilities)(const struct format *format, bool is_linear);

    /* Sets plane_count and the vendor's part of each plane, from the image's description. */
    void (*lay_out_image)(struct image *image);

    /* A level of a linear image, as if the image were at address 0. */
    struct surface (*linear_level)(const struct image *image, uint32_t level);

    /* May be NULL. It runs when each plane has its address in the memory, and may give it another.
     */
    VkResult (*bind_image)(struct device *device, struct image *image,
                           struct winsys_memory *memory);

    /* These fill the descriptors of an object that is otherwise complete. */
    VkResult (*init_image_view)(struct device *device, struct image_view *view);
    VkResult (*init_buffer_view)(struct device *device, struct buffer_view *view);
    VkResult (*init_sampler)(struct device *device, const struct sampler_state *state,
                             struct sampler *sampler);

    /* These fill a compute shader's `launch` and a graphics pipeline's vendor_data, once the code
     * has its address. */
    void (*prepare_shader)(const struct physical_device *physical, struct shader *shader);
    void (*prepare_pipeline)(struct graphics_pipeline *pipeline);
    unsigned (*list_statistics)(const struct compiler_info *info,
                                struct statistic statistics[MAX_STATISTICS]);

    uint64_t (*scratch_ring_size)(const struct physical_device *physical, uint32_t subgroup_B);

    /* These write commands, together at most MAX_PREAMBLE_WORDS, and return their end. Every
     * submission starts with both: they make all earlier writes visible and set the state that
     * command buffers assume. The second also runs at command_buffer_bind_scratch. */
    uint32_t *(*write_preamble)(const struct queue *queue, uint32_t *words);
    uint32_t *(*write_scratch_setup)(const struct queue *queue, uint32_t *words);

    /* Recording. Each of these two writes the dirty state of its bind point, and clears the bits.
     * With multiview, a draw comes once for each view. */
    void (*dispatch)(struct command_buffer *commands, const struct dispatch *dispatch);
    void (*draw)(struct command_buffer *commands, const struct draw *draw);

    /* Writes the attachments and the area of the rendering, as a draw does for DIRTY_RENDERING, for
     * a secondary command buffer that inherits them. It reserves once. */
    void (*write_rendering)(struct command_buffer *commands);

    /* May be NULL; then a draw does it. It heeds the condition, and clears no dirty bit. */
    void (*clear)(struct command_buffer *commands, const struct clear *clear);

    void (*barrier)(struct command_buffer *commands, uint32_t flags);

    /* Transfers without a shader. If they run on beside later commands, they set the command
     * buffer's may_be_running. A fill's address and size are multiples of 4. */
    void (*copy)(struct command_buffer *commands, uint64_t to, uint64_t from, uint64_t size_B);
    void (*fill)(struct command_buffer *commands, uint64_t to, uint32_t word, uint64_t size_B);

    /* The same for whole texels of images that have one plane. May be NULL; then a shader does it.
     */
    void (*copy_texels)(struct command_buffer *commands, const struct texel_place *to,
                        const struct texel_place *from, VkExtent2D extent, uint32_t texel_B);

    /* These finish before the next command starts, and need not wait for earlier work; a marker
     * must not. The address of a timestamp is that of the structure: its ticks are set, and the
     * rest may be cleared. */
    void (*write_word)(struct command_buffer *commands, uint64_t address, uint32_t word);
    void (*write_marker)(struct command_buffer *commands, uint64_t address, uint32_t word);
    void (*write_timestamp)(struct command_buffer *commands, uint64_t address);
    void (*wait_for_word)(struct command_buffer *commands, uint64_t address, uint32_t word);

    /* Occlusion, statistics and feedback queries. These store the counters once earlier work has
     * passed them; the end then sets is_available to 1. */
    struct query_layout (*query_layout)(VkQueryType type);
    void (*begin_query)(struct command_buffer *commands, const struct query *query);
    void (*end_query)(struct command_buffer *commands, const struct query *query);

    /* Transform feedback into the bound buffers. These load and store how many bytes each holds,
     * at the counter's address. Where that is 0, the count starts at zero or is dropped. */
    void (*begin_feedback)(struct command_buffer *commands,
                           const uint64_t counters[MAX_FEEDBACK_BUFFERS]);
    void (*end_feedback)(struct command_buffer *commands,
                         const uint64_t counters[MAX_FEEDBACK_BUFFERS]);
};

extern const struct vendor amd_vendor;
extern const struct vendor nv_vendor;

#endif
