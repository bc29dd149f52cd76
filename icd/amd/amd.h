/* AMD's entries in the vendor table, for gfx10.3's compute rings. See icd/vk/vendor.h for what each
 * one does. */
#ifndef ICD_AMD_AMD_H
#define ICD_AMD_AMD_H

#include "hw/amd/pm4/packets.h"
#include "hw/amd/pm4/registers.h"
#include "icd/vk/command_buffer.h"

/* The user SGPRs that hold the scratch ring's address, in a shader that has scratch. */
#define AMD_SCRATCH_SGPRS 2

/* The most that the commands which bind a shader take. */
#define AMD_LAUNCH_WORDS 20

/* The words of a SET_SH_REG packet for that many registers. */
#define AMD_SET_WORDS(register_count) (2 + (register_count))

/* These write at `words`, and return the end of what they wrote. */

static inline uint32_t *amd_write_address(uint32_t *words, uint64_t address)
{
    *words++ = address;
    *words++ = address >> 32;
    return words;
}

static inline uint32_t amd_sh_offset(uint32_t address)
{
    return (address - SH_SPACE_START) / sizeof(uint32_t);
}

/* The caller writes the registers' values next. */
static inline uint32_t *amd_begin_registers(uint32_t *words, uint32_t first, unsigned count)
{
    *words++ = PM4_HEADER(IT_SET_SH_REG, 1 + count);
    *words++ = amd_sh_offset(first);
    return words;
}

static inline uint32_t *amd_set_registers(uint32_t *words, uint32_t first, const uint32_t *values,
                                          unsigned count)
{
    words = amd_begin_registers(words, first, count);
    memcpy(words, values, count * sizeof(uint32_t));
    return words + count;
}

/* Sets registers that follow each other to the listed values. */
#define AMD_SET(words, first, ...)                                   \
    amd_set_registers(words, first, (const uint32_t[]){__VA_ARGS__}, \
                      ARRAY_LENGTH(((const uint32_t[]){__VA_ARGS__})))

/* shader.c */
void amd_prepare_shader(const struct physical_device *physical, struct shader *shader);
unsigned amd_list_statistics(const struct compiler_info *info, struct statistic *statistics);

/* dispatch.c */
void amd_dispatch(struct command_buffer *commands, const struct dispatch *dispatch);
uint64_t amd_scratch_ring_size(const struct physical_device *physical, uint32_t subgroup_B);
uint32_t *amd_write_scratch_setup(const struct queue *queue, uint32_t *words);

/* sync.c */
uint32_t *amd_write_preamble(const struct queue *queue, uint32_t *words);
void amd_barrier(struct command_buffer *commands, uint32_t flags);
void amd_write_word(struct command_buffer *commands, uint64_t address, uint32_t word);
void amd_write_timestamp(struct command_buffer *commands, uint64_t address);
void amd_wait_for_word(struct command_buffer *commands, uint64_t address, uint32_t word);

/* dma.c */
void amd_copy(struct command_buffer *commands, uint64_t to, uint64_t from, uint64_t size_B);
void amd_fill(struct command_buffer *commands, uint64_t to, uint32_t word, uint64_t size_B);

#endif
