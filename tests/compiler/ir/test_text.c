/* The text form, and through it what the builder shares and what it must not. */
#include "compiler/ir/text.h"
#include "tests/compiler/ir/fixture.h"

#include <fenv.h>

#define PROLOGUE                \
    "workgroup 32 1 1\n"        \
    "shared 512\n"              \
    "%id = system local_id_x\n" \
    "%at = ishl %id, 2\n"       \
    "%buffer = buffer.32x4 0 binding=1\n"

struct count {
    const char *text;
    enum ir_op op;
    unsigned found;
};

static void count_in_text(struct compile *compile, void *context)
{
    struct count *count = context;
    struct ir_shader *shader = ir_parse(compile, count->text);
    for (uint32_t at = 1; at < shader->instrs.count; at++)
        count->found += ir_at(shader, at)->op == count->op;
}

static unsigned count_of(enum ir_op op, const char *text)
{
    struct count count = {text, op, 0};
    with_compile(count_in_text, &count);
    return count.found;
}

static const char *error_of(const char *text)
{
    const char *error = try_compile(count_in_text, &(struct count){.text = text});
    CHECK(error);
    return error;
}

TEST(a_loop_that_only_waits_for_a_coherent_load_is_kept)
{
#define WAIT(flags)                                                    \
    PROLOGUE "loop @wait {\n"                                          \
             "%flag = load.32 buffer %buffer, %at align=4 " flags "\n" \
             "%set = ine %flag, 0\n"                                   \
             "if %set {\nbreak @wait\n}\n}\n"
    CHECK_EQUAL(count_of(IR_LOOP, WAIT("coherent")), 1);
    CHECK_EQUAL(count_of(IR_LOOP, WAIT("")), 0);
#undef WAIT
}

static void fold_inexact_quotients(struct compile *compile, void *context)
{
    struct ir_builder *b = begin_shader(compile);
    ir_value third = ir_op2(b, IR_FDIV, ir_float(b, 32, 1), ir_float(b, 32, 3));
    *(uint64_t *)context = ir_def(b, third)->constant;
    ir_op1(b, IR_FRCP, ir_float(b, 32, 0));
}

TEST(folding_ignores_and_keeps_the_callers_float_environment)
{
    fesetround(FE_TOWARDZERO);
    feenableexcept(FE_DIVBYZERO);

    uint64_t third;
    with_compile(fold_inexact_quotients, &third);
    CHECK_EQUAL(third, 0x3eaaaaab);
    CHECK_EQUAL(fegetround(), FE_TOWARDZERO);
}

#define TWO_LOADS(flags, between)                                           \
    PROLOGUE "%a = load.32 buffer %buffer, %at align=4 " flags "\n" between \
             "%b = load.32 buffer %buffer, %at align=4 " flags "\n"         \
             "%sum = ixor %a, %b\n"                                         \
             "%more = iadd %sum, %a\n"                                      \
             "store shared _, %at, %more align=4\n"

TEST(loads_are_shared_until_a_write_that_may_reach_them)
{
    CHECK_EQUAL(count_of(IR_LOAD, TWO_LOADS("", "")), 1);
    CHECK_EQUAL(count_of(IR_LOAD, TWO_LOADS("", "store shared _, _, 1 align=4\n")), 1);
    CHECK_EQUAL(count_of(IR_LOAD, TWO_LOADS("", "store global 4096, _, 1 align=4\n")), 2);
    CHECK_EQUAL(count_of(IR_LOAD, TWO_LOADS("", "barrier memory=device global acquire\n")), 2);
    CHECK_EQUAL(count_of(IR_LOAD, TWO_LOADS("coherent", "")), 2);
    CHECK_EQUAL(count_of(IR_LOAD, TWO_LOADS("reorderable", "store global 4096, _, 1 align=4\n")),
                1);
}

TEST(a_load_takes_the_value_just_stored)
{
    CHECK_EQUAL(count_of(IR_LOAD, PROLOGUE "store shared _, %at, %id align=4\n"
                                           "%x = load.32 shared _, %at align=4\n"
                                           "store buffer %buffer, %at, %x align=4\n"),
                0);
}

TEST(a_load_in_a_loop_sees_the_loops_own_stores)
{
    CHECK_EQUAL(count_of(IR_LOAD, PROLOGUE "store shared _, %at, %id align=4\n"
                                           "loop @l {\n"
                                           "  %x = load.32 shared _, %at align=4\n"
                                           "  %y = iadd %x, 1\n"
                                           "  store shared _, %at, %y align=4\n"
                                           "  %done = uge %y, 40\n"
                                           "  if %done {\n break @l\n }\n"
                                           "}\n"),
                1);
}

TEST(subgroup_operations_are_shared_only_among_the_same_lanes)
{
    CHECK_EQUAL(count_of(IR_READ_FIRST, PROLOGUE "%a = read_first %id\n"
                                                 "%b = read_first %id\n"
                                                 "%c = ult %b, %id\n"
                                                 "if %c {\n"
                                                 "  %d = read_first %id\n"
                                                 "  store shared _, %a, %d align=1\n"
                                                 "}\n"),
                2);
}

TEST(a_constant_leaves_an_offset_only_if_the_sum_cannot_wrap)
{
    CHECK_EQUAL(count_of(IR_IADD, PROLOGUE "%o = iadd %at, 16\n"
                                           "store buffer %buffer, %o, 1 align=4\n"),
                0);
    CHECK_EQUAL(count_of(IR_IADD, PROLOGUE "%x = load.32 shared _, %at align=4\n"
                                           "%o = iadd %x, 16\n"
                                           "store buffer %buffer, %o, 1 align=4\n"),
                1);
}

TEST(control_flow_without_effects_goes)
{
    CHECK_EQUAL(count_of(IR_END, PROLOGUE "loop @l {\n"
                                          "  %i = phi.32 0, %next\n"
                                          "  %next = iadd %i, 1\n"
                                          "  %done = uge %i, %id\n"
                                          "  if %done {\n break @l\n }\n"
                                          "}\n"),
                0);
}

static void print_twice(struct compile *compile, MAYBE_UNUSED void *context)
{
    const char *first = shader_text(ir_parse(
        compile, PROLOGUE "float 16 keep_denormals\r\n"
                          "variable 16 4\n"
                          "data 01 ff  # a comment\n"
                          "%v = load.16x2 private _, %at variable=0 offset=2 align=2 volatile\n"
                          "%h = extract.16 %v index=1\n"
                          "%f = fmul %h, 1.5 exact\n"
                          "%r = reduce %f op=fadd cluster=4\n"
                          "barrier control=workgroup memory=device shared global acquire release\n"
                          "%w = zext.64 %r\n"
                          "%old = atomic.64 global %w, _, 1, 2 op=compare_swap align=8\n"));
    CHECK_CONTAINS(first, "15872:16 exact");
    CHECK_CONTAINS(first, "1:64, 2:64 op=compare_swap");

    const char *second = shader_text(ir_parse(compile, first));
    CHECK_CONTAINS(second, first);
}

TEST(what_is_printed_parses_back)
{
    with_compile(print_twice, NULL);
}

TEST(mistakes_name_their_place)
{
    CHECK_CONTAINS(error_of("\n%a = frobnicate 1\n"), "line 2: `frobnicate` is not an opcode");
    CHECK_CONTAINS(error_of("%a = iadd %b, 1\n"), "line 1: %b is not defined");
    CHECK_CONTAINS(error_of("%a = iadd 1:16, 1:64\n"), "of the wrong width");
    CHECK_CONTAINS(error_of("block {\n"), "`}` is missing");
    CHECK_CONTAINS(error_of("block {\n%a = system lane_id\n}\nstore shared _, _, %a align=4\n"),
                   "not in scope");
    CHECK_CONTAINS(error_of("if 1 {\n}\n%a = phi.32 1\n"), "one operand for each edge");
}

#define TWO_LOOKUPS(lookup, between)                           \
    "stage fragment\n"                                         \
    "%image = image.32x8 0 binding=1\n"                        \
    "%sampler = sampler.32x4 0 binding=1\n"                    \
    "%u = interpolate slot=2 component=1 at=centroid linear\n" \
    "%odd = ine %u, 0\n"                                       \
    "%x = list %u\n"                                           \
    "%a = " lookup "\n" between "%b = " lookup "\n"            \
    "%red = extract.32 %a index=0\n"                           \
    "%blue = extract.32 %b index=2\n"                          \
    "store_output _, %red slot=0 component=0\n"                \
    "store_output _, %blue slot=0 component=1\n"

TEST(lookups_are_shared_until_a_write_or_a_branch_that_matters)
{
#define LOAD "image_load.32x4 %image, _, %x dimension=1d x"
#define SAMPLE "sample.32x4 %image, %sampler, %x dimension=1d x reorderable"
#define STORE "image_store %image, _, %x, %a dimension=1d x\n"
    CHECK_EQUAL(count_of(IR_IMAGE_LOAD, TWO_LOOKUPS(LOAD, "")), 1);
    CHECK_EQUAL(count_of(IR_IMAGE_LOAD, TWO_LOOKUPS(LOAD, STORE)), 2);
    CHECK_EQUAL(count_of(IR_SAMPLE, TWO_LOOKUPS(SAMPLE, STORE)), 1);
    CHECK_EQUAL(count_of(IR_SAMPLE, TWO_LOOKUPS(SAMPLE, "if %odd {\ndemote 1\n}\n")), 2);
#undef LOAD
#undef SAMPLE
#undef STORE
}

TEST(a_lookup_must_have_the_operands_of_its_image)
{
    const char *error = error_of(TWO_LOOKUPS("image_load.32x4 %image, _, %x dimension=2d x", ""));
    CHECK(strstr(error, "its coordinates do not suit its image"));

    error = error_of(TWO_LOOKUPS("image_load.32x4 %image, _, %x dimension=2d x y", ""));
    CHECK(strstr(error, "its list does not have a word for each operand"));
}
