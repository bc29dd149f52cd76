/* Copies and fills of memory. Where that is faster, a shader does the bulk of a large one. */
#include "icd/meta/work.h"

/* As in the shaders, where each invocation of a copy or a fill writes four words. */
#define WORKGROUP_SIZE 64
#define WORKGROUP_B (WORKGROUP_SIZE * 4 * sizeof(uint32_t))

/* The shaders' offsets have 32 bits. */
#define LARGEST_DISPATCH_B (UINT64_C(1) << 30)

static void run(struct command_buffer *commands, enum meta_program program, const void *arguments,
                size_t arguments_B, uint32_t group_count)
{
    const struct meta_work work = {
        .key.program = program,
        .arguments = arguments,
        .arguments_B = arguments_B,
    };
    meta_dispatch(commands, &work, (VkExtent3D){group_count, 1, 1});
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
    command_buffer_begin_work(commands, CRUMB_TRANSFER, NULL);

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
    command_buffer_begin_work(commands, CRUMB_TRANSFER, NULL);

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
