#include "tests/compiler/passes/world.h"

#include "compiler/amd/target.h"
#include "compiler/ir/divergence.h"
#include "compiler/ir/evaluate.h"
#include "compiler/ir/text.h"
#include "compiler/lower/access.h"
#include "compiler/nv/target.h"
#include "compiler/opt/pipeline.h"
#include "tests/harness/check.h"

#include <stdlib.h>

/* The buffers are in the upper half, where an address must be sign-extended from 48 bits. */
#define FIRST_BUFFER_ADDRESS UINT64_C(0xffff800300000000)
#define BUFFER_SPACING_B (1u << 20)
#define SET_ADDRESS UINT64_C(0x100004000)
#define SET_ADDRESS_OFFSET_B WORLD_PUSH_CONSTANTS_B
#define GROUP_COUNT_OFFSET_B (SET_ADDRESS_OFFSET_B + 4)
#define ROOT_B (GROUP_COUNT_OFFSET_B + 12)

/* With low limits, so that small shaders reach both sides of them. */
static struct target choose_target(bool is_plain)
{
    struct target target = is_plain ? nv_turing_target : amd_gfx10_3_target;
    target.indexed_registers_B = is_plain ? 16 : 64;
    if (is_plain) {
        target.min_global_offset_B = -32;
        target.max_global_offset_B = 31;
    }
    return target;
}

static const struct compiler_binding bindings[] = {
    {COMPILER_BINDING_IN_SET, 1, 0, COMPILER_BUFFER_DESCRIPTOR_B, 0},
    {COMPILER_BINDING_IN_SET, 1, COMPILER_BUFFER_DESCRIPTOR_B, COMPILER_BUFFER_DESCRIPTOR_B, 0},
    {COMPILER_BINDING_IN_SET, 2, 2 * COMPILER_BUFFER_DESCRIPTOR_B, COMPILER_BUFFER_DESCRIPTOR_B, 0},
};

static const struct compiler_set set = {bindings, ARRAY_LENGTH(bindings), SET_ADDRESS_OFFSET_B, 0};

static const struct compiler_layout layout = {
    .sets = &set,
    .set_count = 1,
    .address_high = SET_ADDRESS >> 32,
    .push_constants_B = WORLD_PUSH_CONSTANTS_B,
    .group_count_offset_B = GROUP_COUNT_OFFSET_B,
    .root_B = ROOT_B,
};

struct memory {
    uint8_t buffers[WORLD_BUFFERS][WORLD_BUFFER_B];
};

static void fill_root(uint32_t *root)
{
    const uint64_t addresses[] = {FIRST_BUFFER_ADDRESS, FIRST_BUFFER_ADDRESS + BUFFER_SPACING_B};
    memcpy(root, addresses, sizeof(addresses));

    for (uint32_t i = 0; i < (WORLD_PUSH_CONSTANTS_B - WORLD_NUMBERS) / 4; i++)
        root[WORLD_NUMBERS / 4 + i] = i;
    for (uint32_t i = 0; i < 3; i++)
        root[GROUP_COUNT_OFFSET_B / 4 + i] = 1;
    root[SET_ADDRESS_OFFSET_B / 4] = (uint32_t)SET_ADDRESS;
}

static void run_shader(const struct ir_shader *shader, struct memory *memory)
{
    uint32_t root[ROOT_B / 4];
    uint32_t descriptors[WORLD_BUFFERS][COMPILER_BUFFER_DESCRIPTOR_B / 4] = {0};
    struct ir_region regions[WORLD_BUFFERS + 1] = {
        [WORLD_BUFFERS] = {.address = SET_ADDRESS,
                           .bytes = descriptors,
                           .size_B = sizeof(descriptors)},
    };
    unsigned high_bits = shader->compile->target->descriptor_address_bits - 32;
    uint64_t seed = 1;
    fill_root(root);

    for (uint32_t i = 0; i < WORLD_BUFFERS; i++) {
        for (uint32_t at = 0; at < WORLD_BUFFER_B; at += sizeof(uint64_t)) {
            uint64_t bytes = check_random(&seed);
            memcpy(&memory->buffers[i][at], &bytes, sizeof(bytes));
        }

        uint64_t address = FIRST_BUFFER_ADDRESS + i * BUFFER_SPACING_B;
        descriptors[i][0] = (uint32_t)address;
        descriptors[i][1] = (uint32_t)(address >> 32 & low_bits(high_bits));
        descriptors[i][2] = WORLD_BUFFER_B;
        regions[i] = (struct ir_region){
            .address = address,
            .bytes = memory->buffers[i],
            .size_B = WORLD_BUFFER_B,
            .is_bound = true,
            .binding = MIN(i, 2),
            .element = i - MIN(i, 2),
        };
    }

    ir_evaluate(shader, &(struct ir_launch){{1, 1, 1}, root, ROOT_B, regions, WORLD_BUFFERS + 1});
}

static char *print(const struct ir_shader *shader)
{
    char *text;
    size_t size_B;
    FILE *file = open_memstream(&text, &size_B);
    CHECK(file);
    ir_print(shader, file);
    CHECK(fclose(file) == 0);
    return text;
}

struct comparison {
    const struct world_case *test;
    struct memory before;
    struct memory after;
    char *text;
};

static void compare(struct compile *compile, void *context)
{
    struct comparison *comparison = context;
    const struct world_case *test = comparison->test;

    struct ir_shader *shader = test->make(compile, test->argument);
    ir_after_pass(shader, "making the shader");
    if (!test->runs_only_after)
        run_shader(shader, &comparison->before);

    test->transform(shader, test->argument);
    comparison->text = print(shader);
    run_shader(shader, &comparison->after);
}

char *world_compare(const struct world_case *test)
{
    struct compiler_input input = {
        .layout = &layout,
        .subgroup_size = 32,
        .robust_buffer_access = test->robust,
        .robust_buffer_access2 = test->exact,
        .debug = test->debug | COMPILER_VALIDATE | compiler_debug_from_environment(),
    };
    struct target target = choose_target(test->plain);
    struct compile compile = {.input = &input, .target = &target};
    struct comparison comparison = {.test = test};

    if (compile_run(&compile, compare, &comparison) != COMPILER_SUCCESS)
        FAIL("%s: %s", test->name, compile.error);

    for (uint32_t i = 0; i < WORLD_BUFFERS && !test->runs_only_after; i++) {
        for (uint32_t at = 0; at < WORLD_BUFFER_B; at++) {
            if (comparison.before.buffers[i][at] != comparison.after.buffers[i][at])
                FAIL("%s: byte %u of buffer %u differs after the passes", test->name, at, i);
        }
    }
    return comparison.text;
}

static void check_shape(const struct ir_shader *shader, const bool *divergent, uint32_t at)
{
    const struct ir_instr *access = ir_at(shader, at);
    const struct ir_instr *data = access_data(shader, access);

    if (access->op == IR_ATOMIC) {
        CHECK(data->bits >= 32 && data->components == 1);
    } else if (data->bits < 32) {
        CHECK(data->components == 1 && access->align_B >= data->bits / 8);
        CHECK(access->space != IR_SPACE_ROOT);
    } else if (shader->compile->target->needs_natural_alignment) {
        unsigned most = access->space != IR_SPACE_ROOT ? 4 : access->src[IR_OFFSET] ? 2 : 1;
        CHECK(data->bits == 32 && data->components <= most && data->components != 3);
        CHECK(access->align_B >= access_size(shader, access));
    } else if (data->components > 4) {
        CHECK(data->bits == 32 && (data->components == 8 || data->components == 16));
        CHECK(shader->compile->target->has_scalar_loads && access->op == IR_LOAD);
        CHECK(access->flags & IR_REORDERABLE && !divergent[at] && access->align_B >= 4);
    } else {
        static const uint8_t shared_alignments[] = {0, 4, 4, 16, 8};
        bool is_shared = access->space == IR_SPACE_SHARED;
        CHECK(data->bits == 32);
        CHECK(access->align_B >= (is_shared ? shared_alignments[data->components] : 4));
    }
}

static void check_address(const struct ir_shader *shader, const bool *divergent,
                          const struct ir_instr *access)
{
    const struct target *target = shader->compile->target;
    CHECK(access->space != IR_SPACE_PRIVATE);
    CHECK(access->op == IR_ATOMIC || !access->src[IR_GUARD] || target->has_guarded_access);

    if (access->space == IR_SPACE_BUFFER)
        CHECK(target->has_buffer_access && !divergent[access->src[IR_BASE]]);

    if (access->space == IR_SPACE_GLOBAL)
        CHECK(access->offset_B >= target->min_global_offset_B &&
              access->offset_B <= target->max_global_offset_B);
    else
        CHECK(access->offset_B >= 0);
}

void world_postprocess(struct ir_shader *shader)
{
    postprocess(shader);

    const bool *divergent = ir_analyse_divergence(shader);
    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *instr = ir_at(shader, at);
        CHECK(instr->op != IR_BUFFER);
        CHECK(instr->components <= 1 || instr->bits == 32);

        if (ir_is_access(instr)) {
            check_shape(shader, divergent, at);
            check_address(shader, divergent, instr);
        }
    }
}
