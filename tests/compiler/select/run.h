/* What launch.c shares with the files that run code on each vendor's shader core. */
#ifndef TESTS_COMPILER_SELECT_RUN_H
#define TESTS_COMPILER_SELECT_RUN_H

#include "model/kernel/memory.h"
#include "tests/compiler/select/launch.h"

/* The input straddles a multiple of 4 GiB, so that its addresses need their carries. */
#define INPUT_ADDRESS (UINT64_C(0x300000000) - 1024)
#define OUTPUT_ADDRESS UINT64_C(0x400010000)
#define SET_ADDRESS UINT64_C(0x500004000)
#define ROOT_ADDRESS UINT64_C(0x500008000)
#define CODE_ADDRESS UINT64_C(0x600000000)
#define SCRATCH_ADDRESS (UINT64_C(0x800000000) - 4096)

#define SET_ADDRESS_OFFSET_B LAUNCH_PUSH_CONSTANTS_B
#define GROUP_COUNT_OFFSET_B (SET_ADDRESS_OFFSET_B + 4)
#define GROUP_BASE_OFFSET_B (GROUP_COUNT_OFFSET_B + 12)
#define ROOT_B (GROUP_BASE_OFFSET_B + 16)

#define WATCHDOG_INSTRUCTIONS (1 << 24)

struct run {
    const struct launch *launch;
    const char *name; /* for messages */
    uint32_t groups[3];

    uint32_t root[ROOT_B / 4];
    uint32_t descriptors[2][COMPILER_BUFFER_DESCRIPTOR_B / 4];
    uint64_t input[LAUNCH_BUFFER_B / 8];
    uint64_t expected[LAUNCH_BUFFER_B / 8];
    uint64_t actual[LAUNCH_BUFFER_B / 8];

    struct compiler_output output;
};

/* Maps the run's memory and calls `dispatch`. A fault fails the test. */
void run_on_core(struct run *run, uint32_t root_read_B, size_t scratch_B,
                 bool (*dispatch)(const struct run *run, struct memory *memory,
                                  struct fault *fault));

#endif
