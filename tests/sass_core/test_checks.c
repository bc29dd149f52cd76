/* Each check, with a correct program and one line that breaks it. */
#include "tests/sass_core/assemble.h"

#define ADD(to, from) OP(IADD3, .dst = {R(to, )}, .src = {R(from, ), IMM(1), RZ})
#define SHARED_LOAD(reg, at) OP(LDS, .dst = {R(reg, )}, .src = {R(1, )}, .offset = (at))
#define NOP OP(NOP, )

struct example {
    const char *name;
    const char *check;
    struct line lines[6]; /* Up to the first that is empty. */
    unsigned broken_index;
    struct line broken;
};

static const struct example examples[] = {
    {"a_stall_between_sums",
     "missing-stall",
     {{ADD(2, 0), .stall = 4}, {ADD(3, 2)}},
     0,
     {ADD(2, 0), .stall = 3}},
    {"stalls_add_up_across_a_branch",
     "missing-stall",
     {{ADD(2, 0), .stall = 2}, {OP(BRA, BY(2)), .stall = 2}, {NOP}, {ADD(3, 2)}},
     1,
     {OP(BRA, BY(2)), .stall = 1}},
    {"a_guard_needs_longer",
     "missing-stall",
     {{IF_BELOW(0, 4), .stall = 13}, {OP(EXIT, .guard = P(0))}},
     0,
     {IF_BELOW(0, 4), .stall = 12}},
    {"a_uniform_register_needs_its_stall",
     "missing-stall",
     {{OP(IADD3, .uniform = true, .dst = {UR(4)}, .src = {UR(5), IMM(1), UR(5)}), .stall = 6},
      {OP(MOV, .dst = {R(2, )}, .src = {UR(4)})}},
     0,
     {OP(IADD3, .uniform = true, .dst = {UR(4)}, .src = {UR(5), IMM(1), UR(5)}), .stall = 5}},

    {"a_load_is_waited_for",
     "missing-wait",
     {{LOAD(2, 1, 0), .stall = 2, .writes = SB(1)}, {ADD(3, 2), .stall = 1, .waits = 2}},
     1,
     {ADD(3, 2), .stall = 1, .waits = 1}},
    {"a_scoreboard_takes_two_cycles_to_show",
     "missing-wait",
     {{LOAD(2, 1, 0), .stall = 2, .writes = SB(1)}, {ADD(3, 2), .stall = 1, .waits = 2}},
     0,
     {LOAD(2, 1, 0), .stall = 1, .writes = SB(1)}},
    {"a_result_is_not_overwritten_early",
     "missing-wait",
     {{LOAD(2, 1, 0), .stall = 2, .writes = SB(1)}, {SET(2, 0), .stall = 1, .waits = 2}},
     1,
     {SET(2, 0), .stall = 1}},
    {"a_store_reads_its_data_late",
     "missing-wait",
     {{STORE(0, 1, 0), .stall = 2, .reads = SB(2)}, {SET(0, 0), .stall = 1, .waits = 4}},
     0,
     {STORE(0, 1, 0), .stall = 2}},
    {"a_wait_is_needed_on_every_path",
     "missing-wait",
     {{IF_BELOW(0, 0)},
      {LOAD(2, 1, 0), .stall = 2, .writes = SB(1)},
      {OP(BRA, .guard = P(0), BY(1)), .stall = 5},
      {NOP},
      {ADD(3, 2), .stall = 1}},
     2,
     {OP(BRA, .guard = P(0), BY(2)), .stall = 5}},
    {"shared_loads_return_in_order_and_global_ones_do_not",
     "missing-wait",
     {{SHARED_LOAD(2, 0), .stall = 1},
      {SHARED_LOAD(3, 4), .stall = 2, .writes = SB(0)},
      {ADD(4, 2), .stall = 1, .waits = 1}},
     0,
     {LOAD(2, 1, 0), .stall = 1}},
    {"opposite_guards_do_not_conflict",
     "missing-wait",
     {{IF_BELOW(0, 4)},
      {OP(LDS, .guard = P(0), .dst = {R(2, )}, .src = {R(1, )}), .stall = 2, .writes = SB(0)},
      {OP(MOV, .guard = NOT_P(0), .dst = {R(2, )}, .src = {RZ}), .stall = 1}},
     2,
     {OP(MOV, .guard = P(0), .dst = {R(2, )}, .src = {RZ}), .stall = 1}},
    {"a_counted_wait",
     "missing-wait",
     {{SHARED_LOAD(2, 0), .stall = 1, .writes = SB(0)},
      {SHARED_LOAD(3, 4), .stall = 2, .writes = SB(0)},
      {OP(DEPBAR, WITH(.shift = 1)), .stall = 4},
      {ADD(4, 2), .stall = 1}},
     3,
     {ADD(4, 3), .stall = 1}},

    {"two_registers_are_the_hardwares", "register-limit", {{SET(29, 0)}}, 0, {SET(30, 0)}},
    {"more_shared_memory_than_declared",
     "shared-limit",
     {{SHARED_LOAD(2, 128)}},
     0,
     {SHARED_LOAD(2, 132)}},
    {"more_local_memory_than_declared",
     "local-limit",
     {{OP(STL, .src = {RZ, RZ}, .offset = 12)}},
     0,
     {OP(STL, .src = {RZ, RZ}, .offset = 16)}},
    {"more_barriers_than_declared",
     "barrier-limit",
     {{OP(BAR, )}},
     0,
     {OP(BAR, WITH(.function = 1))}},
    {"a_misaligned_shared_access",
     "misaligned-address",
     {{SHARED_LOAD(2, 4)}},
     0,
     {SHARED_LOAD(2, 2)}},
    {"a_misaligned_global_access", "misaligned-address", {{LOAD(2, 1, 0)}}, 0, {LOAD(2, 0, 0)}},
    {"an_unmapped_address",
     "unmapped-address",
     {{LOAD(2, 1, SASS_RIG_DATA_DWORDS - 32)}},
     0,
     {LOAD(2, 1, SASS_RIG_DATA_DWORDS - 31)}},
    {"a_bank_that_is_not_bound",
     "unbound-constants",
     {{OP(MOV, .dst = {R(2, )}, .src = {C(0, 0)})}},
     0,
     {OP(MOV, .dst = {R(2, )}, .src = {C(1, 0)})}},
    {"an_unknown_special_register",
     "unknown-operand",
     {{OP(S2R, .dst = {R(2, )}, WITH(.function = NV_SR_LANEID))}},
     0,
     {OP(S2R, .dst = {R(2, )}, WITH(.function = NV_SR_LANEID + 1))}},
    {"an_instruction_that_the_model_lacks",
     "unknown-instruction",
     {{NOP}},
     0,
     {OP(LDTRAM, .dst = {R(2, )})}},
    {"a_branch_out_of_the_shader", "bad-branch", {{OP(BRA, BY(1))}}, 0, {OP(BRA, BY(-3))}},
    {"an_endless_loop", "hang", {{OP(BRA, BY(1))}}, 0, {OP(BRA, BY(0))}},

    {"a_meeting_that_nobody_set_up",
     "bad-reconvergence",
     {{OP(BSSY, .dst = {B(0)}, BY(2))}, {OP(BSYNC, .src = {B(0)})}},
     1,
     {OP(BSYNC, .src = {B(1)})}},
    {"a_barrier_before_the_threads_have_met",
     "stuck-reconvergence",
     {{IF_BELOW(0, 4)},
      {OP(BSSY, .dst = {B(0)}, BY(4))},
      {OP(BRA, .guard = P(0), BY(2))},
      {NOP},
      {OP(BSYNC, .src = {B(0)})}},
     3,
     {OP(BAR, )}},
    {"a_barrier_that_spinning_threads_never_reach",
     "stuck-barrier",
     {{IF_BELOW(0, 4)}, {OP(BRA, .guard = P(0), BY(1))}, {OP(BAR, )}},
     1,
     {OP(BRA, .guard = P(0), BY(0))}},
};

static void run_example(const void *argument)
{
    struct example example = *(const struct example *)argument;
    struct sass_rig *rig = sass_rig_create(86, false);
    rig->dispatch.shared_size_B = 256;
    rig->dispatch.local_size_B = 16;

    size_t count = 0;
    while (example.lines[count].instr.op != NV_OP_NONE)
        count++;

    assemble(rig, example.lines, count);
    run_correct(rig);

    example.lines[example.broken_index] = example.broken;
    assemble(rig, example.lines, count);
    CHECK_CONTAINS(sass_rig_run(rig), example.check);
    CHECK_CONTAINS(rig->fault.text, "instruction `");
    sass_rig_destroy(rig);
}

TEST_LIST(add_examples)
{
    for (size_t i = 0; i < ARRAY_LENGTH(examples); i++)
        check_add(examples[i].name, run_example, &examples[i]);
}

TEST(a_launch_beyond_the_hardware_faults)
{
    struct sass_rig *rig = sass_rig_create(86, false);
    struct sass_dispatch *dispatch = &rig->dispatch;
    dispatch->block[0] = 1024;
    dispatch->register_count = 64;

    const struct sass_dispatch good = *dispatch;
    const struct {
        uint32_t *field;
        uint32_t value;
        const char *check;
    } cases[] = {
        {&dispatch->block[1], 2, "workgroup-size"},
        {&dispatch->register_count, 65, "register-limit"},
        {&dispatch->shared_size_B, 1 << 18, "shared-limit"},
        {&dispatch->local_size_B, 1 << 20, "local-limit"},
        {&dispatch->barrier_count, 17, "barrier-limit"},
    };

    assemble(rig, NULL, 0);
    run_correct(rig);
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        *cases[i].field = cases[i].value;
        CHECK_CONTAINS(sass_rig_run(rig), cases[i].check);
        *dispatch = good;
    }

    dispatch->block[0] = 1;
    dispatch->block[2] = 64;
    run_correct(rig);
    dispatch->block[2] = 65;
    CHECK_CONTAINS(sass_rig_run(rig), "workgroup-size");
    sass_rig_destroy(rig);
}
