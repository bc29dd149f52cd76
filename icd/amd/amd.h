/* AMD's entries in the vendor table, for gfx10.3. See icd/vk/vendor.h for what each
 * one does. */
#ifndef ICD_AMD_AMD_H
#define ICD_AMD_AMD_H

#include "icd/amd/packets.h"
#include "icd/vk/command_buffer.h"

/* The most that the commands which bind a shader take. */
#define AMD_LAUNCH_WORDS 20

/* Registers, and values that packets set, which depend on several parts of the state. */
enum amd_shadow {
    SHADOW_MODE_CNTL,
    SHADOW_CLIP_CNTL,
    SHADOW_DEPTH_CONTROL,
    SHADOW_LINE_STIPPLE,
    SHADOW_PRIMITIVE_TYPE,
    SHADOW_INDEX_TYPE,
    SHADOW_IS_INDEXED,
    SHADOW_RESTART,
    SHADOW_COUNT_CONTROL,
    SHADOW_STRMOUT_CONFIG,
    SHADOW_STATISTICS,
    SHADOW_USES_NGG,
    SHADOW_VIEWPORT_USE,
    SHADOW_INSTANCES,
    SHADOW_BASE_VERTEX,
    SHADOW_BASE_INSTANCE,
    SHADOW_DRAW_INDEX,
    SHADOW_COUNT,
};

/* The parts of a pipeline's registers. Pipelines often agree in all but the first. */
enum amd_block {
    BLOCK_PROGRAMS,
    BLOCK_GEOMETRY,
    BLOCK_FRAGMENT,
    BLOCK_OUTPUT,
    BLOCK_COUNT,
};

/* A command buffer's vendor_data: what the GPU is known to hold. All zero knows nothing. */
struct amd_commands {
    uint32_t known; /* 1 << enum amd_shadow */
    uint32_t shadows[SHADOW_COUNT];
    uint64_t block_hashes[BLOCK_COUNT];
    uint64_t condition_address; /* of a word that is zero if work is to be skipped, or 0 */
};

static inline struct amd_commands *amd_commands(struct command_buffer *commands)
{
    return (struct amd_commands *)commands->vendor_data;
}

/* Notes a value, and returns whether the GPU has to be told. */
static inline bool amd_changes(struct amd_commands *gpu, enum amd_shadow shadow, uint32_t value)
{
    if (gpu->known >> shadow & 1 && gpu->shadows[shadow] == value)
        return false;

    gpu->known |= 1U << shadow;
    gpu->shadows[shadow] = value;
    return true;
}

/* Writes what a program's user SGPRs hold from `first` on, to the registers from `user_data`. */
static inline uint32_t *amd_write_user_data(uint32_t *words, const struct compiler_amd_info *info,
                                            unsigned first, uint32_t user_data,
                                            const struct root *root, uint32_t root_address)
{
    unsigned end = info->user_sgpr_count;
    if (first >= end)
        return words;

    words = amd_begin_registers(words, user_data + first * sizeof(uint32_t), end - first);
    for (unsigned i = first; i < end; i++, words++) {
        unsigned source = info->user_sgprs[i];
        if (source == COMPILER_AMD_ROOT_ADDRESS)
            *words = root_address;
        else
            memcpy(words, (const char *)root + source * sizeof(uint32_t), sizeof(uint32_t));
    }
    return words;
}

/* shader.c */
void amd_prepare_shader(const struct physical_device *physical, struct shader *shader);
unsigned amd_list_statistics(const struct compiler_info *info, struct statistic *statistics);

/* dispatch.c */
void amd_dispatch(struct command_buffer *commands, const struct dispatch *dispatch);

/* draw.c, pipeline.c and targets.c */
void amd_draw(struct command_buffer *commands, const struct draw *draw);
void amd_prepare_pipeline(struct graphics_pipeline *pipeline);
void amd_write_rendering(struct command_buffer *commands);

/* feedback.c */
void amd_begin_feedback(struct command_buffer *commands,
                        const uint64_t counters[MAX_FEEDBACK_BUFFERS]);
void amd_end_feedback(struct command_buffer *commands,
                      const uint64_t counters[MAX_FEEDBACK_BUFFERS]);

/* observers.c */
struct query_layout amd_query_layout(VkQueryType type);
void amd_begin_query(struct command_buffer *commands, const struct query *query);
void amd_end_query(struct command_buffer *commands, const struct query *query);

/* Writes at most AMD_OBSERVER_WORDS, for the condition and the statistics if they are dirty. */
#define AMD_OBSERVER_WORDS 23
uint32_t *amd_write_observers(struct command_buffer *commands, uint32_t dirty, uint32_t *words);

/* These two go round packets that the condition may skip. The first returns where those start. */
#define AMD_CONDITION_WORDS 5

static inline uint32_t *amd_begin_skippable(uint64_t condition_address, uint32_t *words)
{
    if (LIKELY(!condition_address))
        return words;

    *words++ = PM4_HEADER(IT_COND_EXEC, AMD_CONDITION_WORDS - 1);
    words = amd_write_address(words, condition_address);
    *words++ = 0;
    return words + 1;
}

static inline void amd_end_skippable(uint64_t condition_address, uint32_t *start,
                                     const uint32_t *end)
{
    if (UNLIKELY(condition_address))
        start[-1] = end - start;
}

/* preamble.c. The rings have room to start at the alignment that the shaders need. */
#define AMD_RING_ALIGNMENT_B (UINT64_C(1) << COMPILER_AMD_RING_SHIFT)

uint32_t *amd_write_preamble(const struct queue *queue, uint32_t *words);
uint64_t amd_scratch_ring_size(const struct physical_device *physical, uint32_t subgroup_B);
uint32_t *amd_write_scratch_setup(const struct queue *queue, uint32_t *words);

/* sync.c. The first waits for all shaders, and invalidates all caches. */
uint32_t *amd_write_fresh_start(const struct queue *queue, uint32_t *words);
void amd_barrier(struct command_buffer *commands, uint32_t flags);
void amd_write_word(struct command_buffer *commands, uint64_t address, uint32_t word);
void amd_write_timestamp(struct command_buffer *commands, uint64_t address);
void amd_wait_for_word(struct command_buffer *commands, uint64_t address, uint32_t word);

/* dma.c */
void amd_copy(struct command_buffer *commands, uint64_t to, uint64_t from, uint64_t size_B);
void amd_fill(struct command_buffer *commands, uint64_t to, uint32_t word, uint64_t size_B);

#endif
