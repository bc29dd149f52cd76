/* What the files that record draws share. Functions that take `words` write there, and return the
 * end of what they wrote. */
#ifndef ICD_AMD_GRAPHICS_H
#define ICD_AMD_GRAPHICS_H

#include "icd/amd/amd.h"
#include "icd/vk/pipeline.h"

#define AMD_MAX_PROGRAMS 4
#define AMD_PIPELINE_WORDS 256

/* The most that the functions below write. */
#define AMD_TARGET_WORDS 320
#define AMD_STATE_WORDS 256
#define AMD_FEEDBACK_WORDS 20

/* How the viewports' registers depend on a pipeline. */
enum amd_viewport_use {
    VIEWPORT_CLAMPS_DEPTH = 1 << 0,
    VIEWPORT_HAS_WIDE_PRIMITIVES = 1 << 1,
};

struct amd_program_slot {
    const struct compiler_amd_info *info;
    uint32_t user_data; /* the register of its first user SGPR */
    uint32_t first;     /* the first user SGPR that holds a word of the root and not of the draw */
};

/* A graphics pipeline's vendor_data. */
struct amd_pipeline {
    struct amd_program_slot programs[AMD_MAX_PROGRAMS];
    uint32_t program_count;
    uint32_t root_read_B;

    const struct compiler_amd_vertex_info *vertex; /* of the program that fetches vertices */
    uint32_t draw_register;
    uint32_t draw_sgprs;

    bool uses_ngg;
    bool uses_rings;
    uint8_t viewport_use;     /* enum amd_viewport_use */
    uint8_t feedback_buffers; /* a mask */

    /* Its part of the registers that dynamic state completes. */
    uint32_t mode_cntl;
    uint32_t clip_cntl;

    struct {
        uint64_t hash;
        uint32_t first_word;
        uint32_t word_count;
    } blocks[BLOCK_COUNT];
    uint32_t words[AMD_PIPELINE_WORDS];
};

static inline const struct amd_pipeline *amd_pipeline(const struct graphics_pipeline *pipeline)
{
    return (const struct amd_pipeline *)pipeline->vendor_data;
}

/* pipeline_output.c: the blocks BLOCK_FRAGMENT and BLOCK_OUTPUT. */
uint32_t *amd_write_fragment_block(const struct graphics_pipeline *pipeline,
                                   const struct compiler_amd_info *info, uint32_t *words);
uint32_t *amd_write_output_block(const struct graphics_pipeline *pipeline,
                                 const struct compiler_amd_info *info, uint32_t *words);

/* targets.c */
uint32_t *amd_write_targets(const struct rendering *rendering, uint32_t *words);

/* state.c: the dynamic state that is dirty. */
uint32_t *amd_write_state(struct command_buffer *commands, uint32_t dirty, uint32_t *words);

/* feedback.c. It also puts the buffers' descriptors in the root. */
uint32_t *amd_write_feedback_state(struct command_buffer *commands, uint32_t *words);

#endif
