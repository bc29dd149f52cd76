#include "icd/meta/meta.h"

#include "icd/vk/command_buffer.h"
#include "icd/vk/pipeline_layout.h"

#include <stdlib.h>

/* As in the shaders, where each invocation of a copy or a fill writes four words. */
#define WORKGROUP_SIZE 64
#define WORKGROUP_B (WORKGROUP_SIZE * 4 * sizeof(uint32_t))

/* The shaders' offsets have 32 bits. */
#define LARGEST_DISPATCH_B (UINT64_C(1) << 30)

#define MAX_ARGUMENTS_B sizeof(struct meta_query_copy)

static const uint32_t copy_spirv[] = {
#include "icd/meta/copy.inc"
};

static const uint32_t fill_spirv[] = {
#include "icd/meta/fill.inc"
};

static const uint32_t copy_queries_spirv[] = {
#include "icd/meta/copy_queries.inc"
};

static const struct {
    const uint32_t *words;
    size_t word_count;
} programs[META_PROGRAM_COUNT] = {
    [META_COPY] = {copy_spirv, ARRAY_LENGTH(copy_spirv)},
    [META_FILL] = {fill_spirv, ARRAY_LENGTH(fill_spirv)},
    [META_COPY_QUERIES] = {copy_queries_spirv, ARRAY_LENGTH(copy_queries_spirv)},
};

void meta_init(struct meta *meta)
{
    pthread_mutex_init(&meta->lock, NULL);
}

void meta_finish(struct meta *meta, struct device *device)
{
    for (unsigned i = 0; i < META_PROGRAM_COUNT; i++)
        shader_finish(device, &meta->shaders[i]);
    pthread_mutex_destroy(&meta->lock);
}

static VkResult compile(struct device *device, enum meta_program program, struct shader *shader)
{
    struct compiler_layout layout = layout_without_sets(MAX_ARGUMENTS_B);
    struct compiler_input input = shader_default_input(device);
    input.spirv = programs[program].words;
    input.spirv_words = programs[program].word_count;
    input.layout = &layout;

    struct binary *binary;
    VkResult result = binary_compile(device, &input, (struct hash){0}, &binary);
    if (result != VK_SUCCESS)
        return result;

    result = shader_upload(device, binary, shader);
    free(binary);
    return result;
}

/* NULL after an error. */
static const struct shader *shader_for(struct command_buffer *commands, enum meta_program program)
{
    struct meta *meta = &commands->device->meta;
    struct shader *shader = &meta->shaders[program];

    pthread_mutex_lock(&meta->lock);
    VkResult result = shader->code.map ? VK_SUCCESS : compile(commands->device, program, shader);
    pthread_mutex_unlock(&meta->lock);

    command_buffer_fail(commands, result);
    return result == VK_SUCCESS ? shader : NULL;
}

static void run(struct command_buffer *commands, enum meta_program program, const void *arguments,
                size_t arguments_B, uint32_t group_count)
{
    const struct shader *shader = shader_for(commands, program);
    if (!shader)
        return;

    const struct shader *saved_shader = commands->compute.shader;
    uint8_t saved_constants[MAX_ARGUMENTS_B];
    memcpy(saved_constants, commands->compute.bindings.root.push_constants, arguments_B);

    commands->compute.shader = shader;
    memcpy(commands->compute.bindings.root.push_constants, arguments, arguments_B);
    commands->compute.dirty = DIRTY_ALL;
    command_buffer_dispatch(commands, &(struct dispatch){.count = {group_count, 1, 1}});

    commands->compute.shader = saved_shader;
    memcpy(commands->compute.bindings.root.push_constants, saved_constants, arguments_B);
    commands->compute.dirty = DIRTY_ALL;
}

/* How much of a transfer between aligned addresses the next dispatch takes: whole workgroups. */
static uint64_t part_for_shader(const struct vendor *vendor, uint64_t size_B)
{
    if (size_B < vendor->shader_transfer_B)
        return 0;
    return MIN(align_down(size_B, WORKGROUP_B), LARGEST_DISPATCH_B);
}

void meta_copy(struct command_buffer *commands, uint64_t to, uint64_t from, uint64_t size_B)
{
    const struct vendor *vendor = commands->vendor;
    command_buffer_flush_barrier(commands);

    /* The shader moves words, which needs both addresses to become aligned together. */
    bool can_align = (to - from) % sizeof(uint32_t) == 0;
    uint64_t head_B = align_up(to, sizeof(uint32_t)) - to;
    uint64_t done_B = can_align && part_for_shader(vendor, size_B) ? head_B : size_B;
    vendor->copy(commands, to, from, done_B);

    for (uint64_t part_B; (part_B = part_for_shader(vendor, size_B - done_B)); done_B += part_B) {
        const uint64_t arguments[] = {to + done_B, from + done_B};
        run(commands, META_COPY, arguments, sizeof(arguments), part_B / WORKGROUP_B);
    }
    vendor->copy(commands, to + done_B, from + done_B, size_B - done_B);
}

void meta_fill(struct command_buffer *commands, uint64_t to, uint32_t word, uint64_t size_B)
{
    const struct vendor *vendor = commands->vendor;
    command_buffer_flush_barrier(commands);

    uint64_t done_B = 0;
    for (uint64_t part_B; (part_B = part_for_shader(vendor, size_B - done_B)); done_B += part_B) {
        const uint64_t arguments[] = {to + done_B, word};
        run(commands, META_FILL, arguments, sizeof(arguments), part_B / WORKGROUP_B);
    }
    vendor->fill(commands, to + done_B, word, size_B - done_B);
}

void meta_copy_queries(struct command_buffer *commands, const struct meta_query_copy *copy)
{
    if (copy->count)
        run(commands, META_COPY_QUERIES, copy, sizeof(*copy),
            divide_round_up(copy->count, WORKGROUP_SIZE));
}
