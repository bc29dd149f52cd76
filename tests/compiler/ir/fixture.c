#include "tests/compiler/ir/fixture.h"

#include "compiler/ir/evaluate.h"
#include "compiler/ir/text.h"

#include <stdlib.h>

enum {
    INPUT_BINDING,
    OUTPUT_BINDING,
};

const char *try_compile(void (*work)(struct compile *compile, void *context), void *context)
{
    static const struct compiler_input input = {.subgroup_size = LANES};
    static const struct target target = {.min_subgroup_size = LANES};
    static struct compile compile = {.input = &input, .target = &target};
    return compile_run(&compile, work, context) == COMPILER_SUCCESS ? NULL : compile.error;
}

void with_compile(void (*work)(struct compile *compile, void *context), void *context)
{
    const char *error = try_compile(work, context);
    if (error)
        FAIL("%s", error);
}

struct ir_builder *begin_shader(struct compile *compile)
{
    struct ir_shader *shader = ir_shader_create(compile);
    shader->workgroup_size[0] = LANES;
    return ir_builder_begin(shader);
}

static struct ir_instr access_slot(struct ir_builder *b, unsigned binding, unsigned slot)
{
    struct ir_instr buffer = {.op = IR_BUFFER, .bits = 32, .components = 4, .src = {ir_u32(b, 0)}};
    buffer.binding = binding;

    struct ir_instr access = {.space = IR_SPACE_BUFFER, .align_B = sizeof(uint64_t)};
    access.src[IR_BASE] = ir_emit(b, buffer);
    access.src[IR_OFFSET] =
        ir_op_const(b, IR_IMUL, ir_system(b, IR_SYSTEM_LOCAL_ID_X), access.align_B);
    access.offset_B = (int32_t)(slot * LANES * sizeof(uint64_t));
    return access;
}

ir_value load_slot(struct ir_builder *b, unsigned slot, unsigned bits)
{
    struct ir_instr load = access_slot(b, INPUT_BINDING, slot);
    load.op = IR_LOAD;
    load.bits = MAX(bits, 8);

    ir_value value = ir_emit(b, load);
    return bits == 1 ? ir_op_const(b, IR_INE, value, 0) : value;
}

void store_slot(struct ir_builder *b, unsigned slot, ir_value value)
{
    if (ir_bits(b, value) == 1)
        value = ir_select(b, value, ir_u32(b, 1), ir_u32(b, 0));

    struct ir_instr store = access_slot(b, OUTPUT_BINDING, slot);
    store.op = IR_STORE;
    store.src[IR_DATA] = value;
    ir_emit(b, store);
}

void run_shader(const struct ir_shader *shader, slots input, slots output)
{
    struct ir_region regions[] = {
        {0x100000, input, sizeof(slots), .is_bound = true, .binding = INPUT_BINDING},
        {0x200000, output, sizeof(slots), .is_bound = true, .binding = OUTPUT_BINDING},
    };
    struct ir_launch launch = {
        {1, 1, 1}, .regions = regions, .region_count = ARRAY_LENGTH(regions)};

    memset(output, 0, sizeof(slots));
    ir_validate(shader, "the test");
    ir_evaluate(shader, &launch);
}

const char *shader_text(const struct ir_shader *shader)
{
    char *text;
    size_t length;
    FILE *file = open_memstream(&text, &length);
    CHECK(file);
    ir_print(shader, file);
    fclose(file);

    const char *kept = memcpy(arena_alloc(&shader->compile->arena, length + 1), text, length + 1);
    free(text);
    return kept;
}
