#include "tests/random/program.h"

#include "tests/harness/check.h"
#include "util/file.h"
#include "util/random.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define SECRET_B 256
#define ALL_CELLS_B (PROGRAM_MAX_INVOCATIONS * CELL_B)
#define UNIFORM_RECORDS_B (UNIFORM_RECORDS * RECORD_B)
#define ALL_COUNTERS_B (2 * COUNTER_OPERATIONS * COUNTER_B) /* of 32 and of 64 bits */

/* What robust access may round a buffer's size up to. */
#define EXACT_BOUND_B 4
#define LOOSE_BOUND_B 16

const struct binding_info binding_infos[BINDING_COUNT] = {
    [BINDING_INPUT] = {"input", 2, .max_B = INPUT_B},
    [BINDING_UNIFORMS] = {"uniforms", 1, INPUT_B, .is_uniform = true, .is_dynamic = true},
    [BINDING_CELLS] = {"cells", 1, .max_B = ALL_CELLS_B},
    [BINDING_ALIAS] = {"cells", 1, .is_dynamic = true},
    [BINDING_COUNTERS] = {"counters", 1, .max_B = ALL_COUNTERS_B},
    [BINDING_RESULTS] = {"results", 1, .max_B = PROGRAM_MAX_INVOCATIONS * sizeof(uint32_t)},
    [BINDING_EDGE] = {"edge", 1, .max_B = ALL_CELLS_B},
    [BINDING_RECORDS] = {"records", 1, .max_B = PROGRAM_MAX_INVOCATIONS * RECORD_B},
    [BINDING_RECORD_UNIFORMS] = {"uniform records", 1, UNIFORM_RECORDS_B, .is_uniform = true},
    [BINDING_WILD] = {"wild", 2, WILD_B, .is_dynamic = true},
    [BINDING_WILD_UNIFORMS] = {"wild uniforms", 1, WILD_B, .is_uniform = true},
};

const uint32_t known_words[KNOWN_WORDS] = {0, 0xfffffff0, 0x80000000, 0x3ffffffe};

struct region program_region(const struct launch *launch, enum binding binding, uint32_t element)
{
    if (binding == BINDING_ALIAS)
        binding = BINDING_CELLS;

    struct region region = {SECRET_B, binding_infos[binding].max_B};
    for (unsigned i = 0; i < binding; i++)
        region.offset_B += binding_infos[i].elements * (binding_infos[i].max_B + SECRET_B);
    region.offset_B += element * (region.size_B + SECRET_B);

    if (binding == BINDING_EDGE) {
        uint32_t cells_B = launch->group_count * launch->group_size * CELL_B;
        region.size_B = cells_B - align_down(launch->trim_B % cells_B, EXACT_BOUND_B);
    } else if (binding >= BINDING_WILD) {
        region.size_B -= launch->trim_B >> element;
    }
    return region;
}

/* With the bytes after it that robust access may count as part of it. */
static struct region rounded_region(const struct launch *launch, enum binding binding,
                                    uint32_t element)
{
    struct region region = program_region(launch, binding, element);
    bool is_exact = launch->robustness == ROBUSTNESS_2 && !binding_infos[binding].is_uniform;
    region.size_B = align_up(region.size_B, is_exact ? EXACT_BOUND_B : LOOSE_BOUND_B);
    return region;
}

/* Half of the words are ones at which arithmetic tends to go wrong. */
static uint32_t input_word(uint64_t *state)
{
    static const uint32_t corners[] = {
        0,          0,          1,          UINT32_MAX, 0x80000000, 0x7fffffff,
        0x80008000, 0x7fff7fff, 0x0000ffff, 0x00ff80ff, 0x7f800000, 0x7c00fc00,
    };
    uint64_t random = random_next(state);
    uint32_t word = random >> 32;

    switch (random % 8) {
    case 0:
    case 1:
        return corners[word % ARRAY_LENGTH(corners)];
    case 2:
        return word % 8;
    case 3:
        return (UINT32_C(1) << word % 32) - (word >> 31);
    default:
        return word;
    }
}

static uint32_t word_for(enum binding binding, uint64_t *state)
{
    if (binding == BINDING_RECORDS || binding == BINDING_RECORD_UNIFORMS)
        return (uint32_t)((random_next(state) & ORDINARY_FLOATS_KEPT) | ORDINARY_FLOATS_SET);
    return input_word(state) & (binding >= BINDING_WILD ? (uint32_t)~SECRET_BITS : UINT32_MAX);
}

/* With words that suit the binding. */
static void fill(void *bytes, uint32_t size_B, enum binding binding, uint64_t *state)
{
    for (uint32_t at_B = 0; at_B < size_B; at_B += sizeof(uint32_t)) {
        uint32_t word = word_for(binding, state);
        memcpy((uint8_t *)bytes + at_B, &word, sizeof(word));
    }
}

void program_inputs(const struct launch *launch, struct inputs *inputs)
{
    uint64_t state = launch->inputs;
    memcpy(inputs->pushed.known, known_words, sizeof(known_words));
    fill(inputs->pushed.random, sizeof(inputs->pushed.random), BINDING_INPUT, &state);
    fill(inputs->specialisations, sizeof(inputs->specialisations), BINDING_INPUT, &state);

    for (uint32_t i = 0; i < MEMORY_B; i++)
        inputs->memory[i] = (uint8_t)(SECRET_BITS | i);

    for (unsigned binding = 0; binding < BINDING_COUNT; binding++) {
        for (uint32_t i = 0; i < binding_infos[binding].elements && binding != BINDING_ALIAS; i++) {
            struct region region = rounded_region(launch, binding, i);
            CHECK(region.offset_B + region.size_B < MEMORY_B);
            fill(inputs->memory + region.offset_B, region.size_B, binding, &state);
        }
    }
}

struct push_constants program_pushed(const struct launch *launch, const struct inputs *inputs,
                                     uint64_t address)
{
    struct push_constants pushed = inputs->pushed;
    pushed.input_address = address + program_region(launch, BINDING_INPUT, 0).offset_B;
    pushed.cells_address = address + program_region(launch, BINDING_CELLS, 0).offset_B;
    return pushed;
}

/* BINDING_COUNT for a byte between the buffers. */
static enum binding binding_at(const struct launch *launch, uint32_t at_B, uint32_t *offset_B)
{
    for (unsigned binding = 0; binding < BINDING_COUNT; binding++) {
        for (uint32_t i = 0; i < binding_infos[binding].elements; i++) {
            struct region region = rounded_region(launch, binding, i);
            *offset_B = at_B - region.offset_B;
            if (*offset_B < region.size_B)
                return binding;
        }
    }
    *offset_B = at_B;
    return BINDING_COUNT;
}

bool program_find_difference(const struct launch *launch, const uint8_t *actual,
                             const uint8_t *expected, char *text, size_t text_B)
{
    for (uint32_t at_B = 0; at_B < MEMORY_B; at_B += sizeof(uint32_t)) {
        uint32_t words[2];
        memcpy(&words[0], actual + at_B, sizeof(uint32_t));
        memcpy(&words[1], expected + at_B, sizeof(uint32_t));
        if (words[0] == words[1])
            continue;

        uint32_t offset_B;
        enum binding binding = binding_at(launch, at_B, &offset_B);
        if (binding == BINDING_WILD)
            continue;

        snprintf(text, text_B, "the word at byte %u of the %s is %#x, not %#x", offset_B,
                 binding == BINDING_COUNT ? "memory, outside all buffers,"
                                          : binding_infos[binding].name,
                 words[0], words[1]);
        return true;
    }
    return false;
}

static void on_exhausted(MAYBE_UNUSED struct arena *arena)
{
    FAIL("out of memory");
}

void program_arena_init(struct arena *arena)
{
    arena_init(arena, on_exhausted);
}

/* The index of the next instruction with this opcode, or the end. */
static uint32_t find(const struct program *program, SpvOp op)
{
    uint32_t at = PROGRAM_HEADER_WORDS;
    while (at < program->word_count && (program->words[at] & SpvOpCodeMask) != op)
        at += MAX(program->words[at] >> SpvWordCountShift, 1);
    return MIN(at, program->word_count);
}

uint32_t program_instruction_count(const struct program *program)
{
    uint32_t count = 0;
    for (uint32_t at = find(program, SpvOpFunction); at < program->word_count; count++)
        at += MAX(program->words[at] >> SpvWordCountShift, 1);
    return count;
}

static bool read_launch(struct program *program)
{
    struct launch *launch = &program->launch;
    uint32_t at = find(program, SpvOpSourceExtension);
    if (at == program->word_count)
        return false;

    int count = sscanf((const char *)&program->words[at + 1], LAUNCH_FORMAT, &launch->inputs,
                       &launch->group_count, &launch->group_size, &launch->robustness,
                       &launch->trim_B, &launch->features);
    uint64_t invocations = (uint64_t)launch->group_count * launch->group_size;
    return count == sizeof(*launch) / sizeof(uint32_t) && invocations &&
           invocations <= PROGRAM_MAX_INVOCATIONS && launch->robustness < ROBUSTNESS_COUNT &&
           launch->trim_B < MAX_TRIM_B;
}

const char *program_read(struct program *program, const char *path)
{
    size_t size_B;
    void *bytes = file_read(path, sizeof(program->words) - sizeof(uint32_t), &size_B);
    if (!bytes)
        return strerror(errno);

    memcpy(program->words, bytes, size_B + 1);
    program->word_count = size_B / sizeof(uint32_t);
    free(bytes);

    if (program->word_count < PROGRAM_HEADER_WORDS || program->words[0] != SpvMagicNumber)
        return "it is not SPIR-V";
    return read_launch(program) ? NULL : "it has no OpSourceExtension with a valid launch";
}
