/* Drawing with the 3D class.
 *
 * Every stage reads the root as a constant buffer, which belongs to the queue. It is changed
 * through the stream, and the hardware keeps the old contents for the draws that still run. */
#ifndef ICD_NV_GRAPHICS_H
#define ICD_NV_GRAPHICS_H

#include "hw/nv/classes/graphics.h"
#include "hw/nv/layout.h"
#include "icd/nv/macros.h"
#include "icd/vk/pipeline.h"

struct nv_device {
    struct heap_block zeros; /* what a vertex is that lies outside its buffer */
    struct heap_block roots; /* one for each queue */
    struct nv_macros macros;
};

/* A pipeline's methods are in parts. One that the pipeline before had too is not sent again. */
enum nv_pipeline_part {
    NV_PART_PROGRAMS,
    NV_PART_VERTICES,
    NV_PART_OUTPUTS,
    NV_PART_RASTERIZER,
    NV_PART_BLENDING,
    NV_PART_COUNT,
};

#define NV_MAX_PIPELINE_WORDS 512

/* A descriptor set as a constant bank. */
struct nv_set_bank {
    uint32_t size_B;
    uint32_t groups; /* a bit for each stage's group of banks */
};

struct nv_pipeline {
    uint32_t set_mask; /* of the sets that it reads as banks */
    struct nv_set_bank sets[COMPILER_NV_SET_BANKS];
    uint64_t root_chunks; /* that any of its programs reads */
    uint16_t part_starts[NV_PART_COUNT + 1];
    uint32_t words[NV_MAX_PIPELINE_WORDS];
};

struct nv_vertex_stream {
    uint64_t address;
    uint32_t size_B;
    uint32_t format; /* 0 while it is unknown */
};

/* What a segment has told the GPU so far. */
struct nv_commands {
    const struct nv_pipeline *pipeline;
    uint32_t sample_count;

    bool has_bases;
    uint32_t index_bias;
    uint32_t base_instance;

    struct nv_vertex_stream streams[MAX_VERTEX_BUFFERS];
    struct nv_set_bank sets[COMPILER_NV_SET_BANKS];
    uint32_t set_addresses[COMPILER_NV_SET_BANKS];

    uint64_t root_chunks; /* those that it has, and that no command has changed since */
};

static inline struct nv_device *nv_device(const struct device *device)
{
    return (struct nv_device *)device->vendor_data;
}

static inline const struct nv_pipeline *nv_pipeline(const struct graphics_pipeline *pipeline)
{
    return (const struct nv_pipeline *)pipeline->vendor_data;
}

/* Sends one value to the 3D class, in one word if it is small. */
static inline uint32_t *nv_set(uint32_t *words, uint32_t method, uint32_t value)
{
    if (value >> FIELD_WIDTH(NV_DMA__METHOD_COUNT))
        return NV_SEND(words, 3D, method, value);

    *words++ = NV_IMMEDIATE(3D, method, value);
    return words;
}

/* The value `name` for a method's field `field`, which is its only one or the only one not zero. */
#define NV_CHOOSE(words, method, field, name) \
    nv_set(words, method, NV_VALUE(method##__##field, name))

/* Makes the constant buffer that was selected last a bank of one stage. */
static inline uint32_t *nv_bind_bank(uint32_t *words, unsigned group, unsigned bank)
{
    return nv_set(words, NV_AT(NVC597_BIND_GROUP_CONSTANT_BUFFER, group),
                  FLAG(NVC597_BIND_GROUP_CONSTANT_BUFFER__VALID) |
                      FIELD(NVC597_BIND_GROUP_CONSTANT_BUFFER__SHADER_SLOT, bank));
}

/* setup.c */
VkResult nv_init_graphics(struct device *device);
void nv_finish_graphics(struct device *device);
uint32_t *nv_write_graphics_setup(const struct queue *queue, uint32_t *words);

/* pipeline.c */
void nv_prepare_pipeline(struct graphics_pipeline *pipeline);

/* dynamic.c */
#define NV_MAX_DYNAMIC_WORDS (64 + 17 * MAX_VIEWPORTS)
uint32_t *nv_write_dynamic_state(uint32_t *words, const struct graphics_state *state);

/* targets.c */
#define NV_MAX_TARGET_WORDS (32 + 10 * MAX_COLOR_ATTACHMENTS)
uint32_t *nv_write_targets(uint32_t *words, const struct rendering *rendering);
uint32_t *nv_write_sample_count(uint32_t *words, uint32_t sample_count);

#define NV_MAX_CLEAR_WORDS (8 + (MAX_COLOR_ATTACHMENTS + 1) * (5 + 2 * 32))
uint32_t *nv_write_clear(uint32_t *words, const struct clear *clear);

/* draw.c */
void nv_draw(struct command_buffer *commands, const struct draw *draw);
void nv_clear(struct command_buffer *commands, const struct clear *clear);
void nv_write_rendering(struct command_buffer *commands);

/* counters.c: queries, and the byte counts of transform feedback */
#define NV_MAX_FEEDBACK_WORDS (5 * MAX_FEEDBACK_BUFFERS)
uint32_t *nv_write_counter_switches(uint32_t *words, uint32_t counters);
uint32_t *nv_write_feedback_buffers(uint32_t *words, const struct graphics_state *state);
struct query_layout nv_query_layout(VkQueryType type);
void nv_begin_query(struct command_buffer *commands, const struct query *query);
void nv_end_query(struct command_buffer *commands, const struct query *query);
void nv_begin_feedback(struct command_buffer *commands,
                       const uint64_t counters[MAX_FEEDBACK_BUFFERS]);
void nv_end_feedback(struct command_buffer *commands,
                     const uint64_t counters[MAX_FEEDBACK_BUFFERS]);

#endif
