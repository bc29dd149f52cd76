/* The NVIDIA passes that follow allocation, on small programs whose operands are registers. */
#include "compiler/nv/passes.h"
#include "hw/nv/occupancy.h"
#include "tests/compiler/mach/listing.h"
#include "tests/harness/check.h"

#define R(index) mach_register(NV_REG_GPR0 + (index), 1)
#define R_PAIR(index) mach_register(NV_REG_GPR0 + (index), 2)
#define UR(index) mach_register(NV_REG_UGPR0 + (index), 1)
#define P(index) mach_register(NV_REG_PRED0 + (index), 1)
#define EMIT(...) nv_build(&b, &(struct nv_template){__VA_ARGS__})

/* Each test has a process of its own, and builds one program. */
static struct compiler_input input = {.debug = COMPILER_NO_SCHEDULE};
static struct compile compile = {.input = &input};
static struct nv_program program;
static struct nv_builder b = {.program = &program};
static struct mach_block *current;

static struct mach_block *new_block(void)
{
    return mach_block_create(&program.mach);
}

static void go_to(struct mach_block *next)
{
    mach_link(&program.mach, MACH_LINEAR, current, next);
}

static void enter(struct mach_block *next)
{
    mach_block_place(&program.mach, next, 0);
    b.list = &next->instrs;
    current = next;
}

static void begin(unsigned sm)
{
    arena_init(&compile.arena, NULL);
    nv_program_init(&program, &compile, sm);
    enter(new_block());
}

static void expect(const char *lines)
{
    static const struct nv_spill_areas areas = {NV_REG_GPR0 + 9, 32};
    struct compiler_output output = {0};
    EMIT(.op = NV_EXIT);
    if (setjmp(compile.on_failure))
        FAIL("%s", compile.error);

    struct mach_list instrs = nv_finish_program(&program, areas);
    nv_emit_code(&program, &instrs, NULL, NULL, 0, &output);
    arena_finish(&compile.arena);
    check_listing(COMPILER_ISA_SM86, &output, lines);
}

static void branch(struct mach_block *taken, struct mach_block *other)
{
    EMIT(.op = NV_BRA, .guard.value = P(0));
    go_to(taken);
    go_to(other);
}

static void add(unsigned to, unsigned from)
{
    EMIT(.op = NV_FADD, .dst[0] = R(to), .src[0].value = R(from), .src[1].value = R(from));
}

static void load(unsigned to, unsigned address)
{
    EMIT(.op = NV_LDS, .dst[0] = R(to), .src[NV_SRC_ADDRESS].value = R(address));
}

static void compare(void)
{
    EMIT(.op = NV_ISETP, .dst[NV_DST_P0] = P(0), .src[0].value = R(0), .src[1].value = R(1),
         .modifiers.compare = NV_EQUAL);
}

/* ---- Stalls ---- */

TEST(independent_instructions_fill_a_latency)
{
    begin(86);
    input.debug = 0;
    add(1, 0);
    add(3, 1);
    add(1, 0);
    add(4, 3);
    add(2, 0);
    expect("FADD R1, R0, R0; stall=1\n"
           "FADD R2, R0, R0; stall=3\n"
           "FADD R3, R1, R1; stall=1\n"
           "FADD R1, R0, R0; stall=3\n");
}

TEST(doubles_need_no_scoreboard_on_hopper)
{
    begin(90);
    for (unsigned gpr = 2; gpr <= 4; gpr += 2)
        EMIT(.op = NV_DMUL, .dst[0] = R_PAIR(gpr), .src[0].value = R_PAIR(gpr - 2),
             .src[1].value = R_PAIR(0));
    expect("DMUL R2, R0, R0; stall=8\n");
}

TEST(a_guard_takes_longer_than_a_source)
{
    begin(75);
    compare();
    EMIT(.op = NV_EXIT, .guard.value = P(0));
    expect("ISETP.EQ.U32.AND P0, PT, R0, R1, PT; stall=12\n@P0 EXIT");
}

TEST(a_jump_waits_for_what_its_target_may_read)
{
    begin(86);
    struct mach_block *loop = new_block();
    go_to(loop);

    enter(loop);
    EMIT(.op = NV_EXIT, .guard.value = P(0));
    compare();
    go_to(loop);

    enter(new_block());
    expect("PT; stall=1\nBRA 0x0; stall=12\n");
}

/* ---- Scoreboards ---- */

TEST(results_and_sources_have_their_own_scoreboards)
{
    begin(86);
    load(1, 0);
    load(2, 0);
    add(0, 4);
    add(3, 2);
    add(5, 1);
    expect("LDS R1, [R0]; stall=1 write=0 read=5\n"
           "LDS R2, [R0]; stall=2 write=1 read=5\n"
           "FADD R0, R4, R4; stall=1 wait=0x20\n"
           "FADD R3, R2, R2; stall=1 wait=0x2\n"
           "FADD R5, R1, R1; stall=1 wait=0x1\n");
}

TEST(many_loads_leave_a_scoreboard_for_short_latencies)
{
    begin(86);
    for (unsigned gpr = 1; gpr <= 7; gpr++)
        load(gpr, gpr);
    EMIT(.op = NV_POPC, .dst[0] = R(0), .src[0].value = R(0));
    expect("LDS R7, [R7]; stall=1 write=2\nPOPC R0, R0; stall=1 write=3\n");
}

TEST(a_scoreboard_is_waited_for_in_the_next_turn_of_a_loop)
{
    begin(86);
    struct mach_block *loop = new_block();
    struct mach_block *exit = new_block();
    go_to(loop);

    enter(loop);
    add(2, 1);
    load(1, 1);
    branch(loop, exit);

    enter(exit);
    expect("FADD R2, R1, R1; stall=2 wait=0x1\n");
}

/* ---- Copies and spills ---- */

TEST(each_file_swaps_without_a_free_register)
{
    const struct mach_operand defs[] = {R(0), R(1), P(0), P(1), UR(0), UR(1)};
    const struct mach_operand sources[] = {R(1), R(0), P(1), P(0), UR(1), UR(0)};

    begin(86);
    mach_append_op(&b.program->mach, b.list, MACH_COPY, defs, ARRAY_LENGTH(defs), sources,
                   ARRAY_LENGTH(sources));
    expect("LOP3.LUT R0, R0, R1, RZ, 0x3c, !PT; stall=4\n"
           "LOP3.LUT R1, R1, R0, RZ, 0x3c, !PT; stall=4\n"
           "LOP3.LUT R0, R0, R1, RZ, 0x3c, !PT; stall=1\n"
           "PLOP3.LUT P0, P1, P0, P1, PT, 0xcc, 0xf0; stall=1\n"
           "UMOV UR62, UR0; stall=3\n"
           "UMOV UR0, UR1; stall=3\n"
           "UMOV UR1, UR62;");
}

TEST(spills_go_to_bits_and_to_local_memory)
{
    begin(86);
    mach_append_op(&b.program->mach, b.list, MACH_SPILL, NULL, 0,
                   (struct mach_operand[]){P(1), mach_constant(33)}, 2);
    mach_append_op(&b.program->mach, b.list, MACH_RELOAD, (struct mach_operand[]){P(2)}, 1,
                   (struct mach_operand[]){mach_constant(33)}, 1);
    mach_append_op(&b.program->mach, b.list, MACH_SPILL, NULL, 0,
                   (struct mach_operand[]){R_PAIR(2), mach_constant(2)}, 2);
    expect("LOP3.LUT R10, R10, 0x2, RZ, 0x30, !PT; stall=4\n"
           "@P1 LOP3.LUT R10, R10, 0x2, RZ, 0xfc, !PT; stall=4\n"
           "LOP3.LUT P2, RZ, R10, 0x2, RZ, 0xc0, !PT; stall=1\n"
           "STL.64 [0x28], R2;");
}

/* ---- Branches ---- */

/* An if around `count` additions, after which the threads meet again. */
static void build_divergent_if(unsigned count)
{
    struct mach_block *side = new_block();
    struct mach_block *join = new_block();
    EMIT(.op = NV_BSSY, .dst[0] = nv_barrier(0), .target = join);
    branch(join, side);

    enter(side);
    for (unsigned i = 0; i < count; i++)
        add(1, 0);
    go_to(join);

    enter(join);
    EMIT(.op = NV_BSYNC, .src[0].value = nv_barrier(0));
    add(2, 0);
}

TEST(a_short_if_becomes_guards)
{
    begin(86);
    add(3, 0);
    build_divergent_if(1);
    expect("FADD R3, R0, R0; stall=1\n@!P0 FADD R1, R0, R0; stall=1\nFADD R2, R0, R0;");
}

TEST(a_longer_if_reconverges_after_its_bsync)
{
    begin(86);
    build_divergent_if(9);
    expect("BSSY B0, 0xc0; stall=1\n@P0 BRA 0xb0;");
}

TEST(occupancy_follows_registers_and_workgroups)
{
    CHECK_EQUAL(nv_warps_for_gprs(86, 40), 48);
    CHECK_EQUAL(nv_warps_for_gprs(86, 41), 40);
    CHECK_EQUAL(nv_warps_for_gprs(90, 32), 64);
    CHECK_EQUAL(nv_gprs_for_warps(32), 64);
    CHECK_EQUAL(nv_warps_for_workgroups(75, 128, 32 * 1024), 8);
}
