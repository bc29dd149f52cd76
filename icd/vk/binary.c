#include "icd/vk/binary.h"

#include "icd/vk/device.h"
#include "util/log.h"

#include <stdlib.h>

static struct hash checksum(const void *bytes, size_t size_B)
{
    const size_t start_B = offsetof(struct binary, key);
    return hash_bytes((const char *)bytes + start_B, size_B - start_B);
}

/* Of the outputs, those without code are left out. */
static struct binary *pack(const struct compiler_output *outputs, unsigned count,
                           const struct compiler_graphics_info *graphics, struct hash key)
{
    size_t graphics_B = graphics ? sizeof(*graphics) : 0;
    size_t body_B = graphics_B;
    for (unsigned i = 0; i < count; i++)
        body_B += outputs[i].code ? binary_program_size(outputs[i].code_B) : 0;

    struct binary *binary = calloc(1, sizeof(*binary) + body_B);
    if (!binary)
        return NULL;

    uint8_t *next = binary->body;
    for (const struct compiler_output *output = outputs; output < outputs + count; output++) {
        if (!output->code)
            continue;

        struct binary_program *program = (struct binary_program *)next;
        program->code_B = output->code_B;
        memcpy(&program->info, &output->info, sizeof(program->info));
        memcpy(program->code, output->code, output->code_B);
        next += binary_program_size(output->code_B);
        binary->program_count++;
    }
    if (graphics)
        memcpy(next, graphics, sizeof(*graphics));

    binary->key = key;
    binary->body_B = body_B;
    binary->graphics_B = graphics_B;
    binary->checksum = checksum(binary, binary_size(binary));
    return binary;
}

VkResult binary_compile(const struct device *device, const struct compiler_input *stages,
                        uint32_t stage_count, const struct compiler_graphics_state *state,
                        struct hash key, struct binary **binary)
{
    struct compiler_graphics_output output = {0};
    struct compiler_output *programs = output.programs;
    enum compiler_result compiled =
        state ? compiler_compile_graphics(stages, stage_count, state, &output)
              : compiler_compile(stages, programs);
    if (compiled == COMPILER_NO_MEMORY)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (compiled != COMPILER_SUCCESS) {
        log_line("cannot compile a shader: %s", state ? output.error : programs->error);
        bool is_heap_too_small =
            compiled == COMPILER_TOO_MUCH_SCRATCH &&
            stages->max_subgroup_scratch_B < device->vendor->max_subgroup_scratch_B;
        return is_heap_too_small ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_ERROR_UNKNOWN;
    }

    *binary = pack(programs, COMPILER_STAGE_COUNT, state ? &output.info : NULL, key);
    for (unsigned i = 0; i < COMPILER_STAGE_COUNT; i++)
        free(programs[i].code);
    return *binary ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

/* Whether the programs and what follows them fill the body exactly. */
static bool is_body_sound(const struct binary *header, const uint8_t *body)
{
    if (!header->program_count || header->program_count > COMPILER_STAGE_COUNT)
        return false;

    size_t left_B = header->body_B;
    for (uint32_t i = 0; i < header->program_count; i++) {
        struct binary_program program;
        if (left_B < sizeof(program))
            return false;

        memcpy(&program, body, sizeof(program));
        if (!program.code_B || program.code_B > left_B ||
            binary_program_size(program.code_B) > left_B)
            return false;

        body += binary_program_size(program.code_B);
        left_B -= binary_program_size(program.code_B);
    }

    if (left_B != header->graphics_B)
        return false;
    return left_B ? left_B == sizeof(struct compiler_graphics_info) : header->program_count == 1;
}

size_t binary_check(const void *bytes, size_t size_B)
{
    struct binary header;
    if (size_B < sizeof(header))
        return 0;

    memcpy(&header, bytes, sizeof(header));
    if (header.body_B > size_B - sizeof(header))
        return 0;

    size_t binary_B = binary_size(&header);
    bool is_sound = hash_equal(header.checksum, checksum(bytes, binary_B)) &&
                    is_body_sound(&header, (const uint8_t *)bytes + sizeof(header));
    return is_sound ? binary_B : 0;
}

bool binary_is_usable(const struct device *device, const struct binary *binary, bool is_graphics)
{
    struct compiler_output programs[COMPILER_STAGE_COUNT];
    const uint8_t *next = binary->body;
    for (uint32_t i = 0; i < binary->program_count; i++) {
        const struct binary_program *program = (const struct binary_program *)next;
        memcpy(&programs[i].info, &program->info, sizeof(program->info));
        programs[i].code = (void *)program->code;
        programs[i].code_B = program->code_B;
        next += binary_program_size(program->code_B);
    }

    return is_graphics == (binary->graphics_B != 0) &&
           compiler_is_plausible(device->physical->isa, programs, binary->program_count,
                                 is_graphics ? (const void *)next : NULL);
}
