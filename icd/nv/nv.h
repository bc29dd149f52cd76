/* NVIDIA's entries in the vendor table, for channels with a 3D, a compute and a copy engine, from
 * Turing to Hopper. See icd/vk/vendor.h for what each one does.
 *
 * A channel waits for one engine to finish before it sends a method to another. */
#ifndef ICD_NV_NV_H
#define ICD_NV_NV_H

#include "hw/nv/chips.h"
#include "hw/nv/classes/compute.h"
#include "hw/nv/classes/shared.h"
#include "hw/nv/isa/isa.h"
#include "hw/nv/qmd.h"
#include "icd/vk/command_buffer.h"

static inline const struct nv_chip *nv_chip_of(const struct physical_device *physical)
{
    return physical->chip;
}

/* If the board has one, every queue sets it up: its macros count a compute queue's invocations too.
 */
static inline bool nv_has_3d_engine(const struct physical_device *physical)
{
    return physical->adapter.drawing_queue_count;
}

static inline uint64_t nv_set_address(const struct root *root, unsigned set)
{
    return (uint64_t)WINSYS_WINDOW_HIGH << 32 | root->set_addresses[set];
}

/* These write at `words`, and return the end of what they wrote. */

/* The header has no count yet. */
static inline uint32_t *nv_send_as(uint32_t *words, uint32_t header, const uint32_t *values,
                                   unsigned count)
{
    *words++ = header | FIELD(NV_DMA__METHOD_COUNT, count);
    memcpy(words, values, count * sizeof(uint32_t));
    return words + count;
}

static inline uint32_t *nv_send_words(uint32_t *words, enum nv_subchannel subchannel,
                                      uint32_t first, const uint32_t *values, unsigned count)
{
    return nv_send_as(words, NV_HEADER(INC_METHOD, subchannel, first, 0), values, count);
}

/* A list of values, as the last two arguments of those. */
#define NV_WORDS(...) \
    (const uint32_t[]){__VA_ARGS__}, ARRAY_LENGTH(((const uint32_t[]){__VA_ARGS__}))

/* Sends the listed values to methods that follow each other. */
#define NV_SEND(words, ENGINE, first, ...) \
    nv_send_words(words, NV_SUBCHANNEL_##ENGINE, first, NV_WORDS(__VA_ARGS__))

/* One word that sends a value of up to 13 bits. */
#define NV_IMMEDIATE(ENGINE, method, value) \
    NV_HEADER(IMMD_DATA_METHOD, NV_SUBCHANNEL_##ENGINE, method, value)

/* A 64-bit value as two for NV_SEND, in the order that engines take them. */
#define NV_HIGH_LOW(value) (uint32_t)((uint64_t)(value) >> 32), (uint32_t)(value)

/* shader.c */
void nv_prepare_shader(const struct physical_device *physical, struct shader *shader);
unsigned nv_list_statistics(const struct compiler_info *info, struct statistic *statistics);

/* dispatch.c */
void nv_dispatch(struct command_buffer *commands, const struct dispatch *dispatch);

/* preamble.c */
uint32_t *nv_write_preamble(const struct queue *queue, uint32_t *words);
uint64_t nv_scratch_ring_size(const struct physical_device *physical, uint32_t subgroup_B);
uint32_t *nv_write_scratch_setup(const struct queue *queue, uint32_t *words);

/* sync.c. The first waits for all shaders, and invalidates the caches of code, constants and QMDs.
 */
uint32_t *nv_write_fresh_start(uint32_t *words);
void nv_barrier(struct command_buffer *commands, uint32_t flags);
void nv_write_word(struct command_buffer *commands, uint64_t address, uint32_t word);
void nv_write_marker(struct command_buffer *commands, uint64_t address, uint32_t word);
void nv_write_timestamp(struct command_buffer *commands, uint64_t address);
void nv_wait_for_word(struct command_buffer *commands, uint64_t address, uint32_t word);

/* Makes an engine's work depend on the command buffer's condition. */
#define NV_CONDITION_WORDS (NV_COPY_WORDS + 4)
uint32_t *nv_write_condition(uint32_t *words, struct command_buffer *commands,
                             enum nv_subchannel engine);

/* copy.c */
#define NV_COPY_WORDS 10
uint32_t *nv_write_word_copy(uint32_t *words, uint64_t to, uint64_t from);
void nv_copy(struct command_buffer *commands, uint64_t to, uint64_t from, uint64_t size_B);
void nv_fill(struct command_buffer *commands, uint64_t to, uint32_t word, uint64_t size_B);
void nv_copy_texels(struct command_buffer *commands, const struct texel_place *to,
                    const struct texel_place *from, VkExtent2D extent, uint32_t texel_B);

#endif
