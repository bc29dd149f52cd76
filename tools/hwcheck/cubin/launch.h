/* The two places where a cubin can run: the model's shader core, and a GPU through libcuda. */
#ifndef TOOLS_HWCHECK_CUBIN_LAUNCH_H
#define TOOLS_HWCHECK_CUBIN_LAUNCH_H

#include "model/kernel/fault.h"
#include "tools/generators/generator.h"
#include "tools/hwcheck/cubin/cubin.h"

#define BUFFER_WORDS (LAUNCH_BUFFER_B / sizeof(uint64_t))

/* Where the model and the evaluator have the buffers. The first straddles a multiple of 4 GiB. */
#define MODEL_INPUT_ADDRESS (UINT64_C(0x7f0300000000) - 1024)
#define MODEL_OUTPUT_ADDRESS UINT64_C(0x7f0400010000)

struct buffer_descriptor {
    uint64_t address;
    uint32_t size_B;
    uint32_t unused;
};

/* The descriptors are here and not in a set, so that the code depends on no address. */
struct root {
    uint64_t addresses[2];
    uint32_t numbers[8];
    uint64_t random[LAUNCH_RANDOM_WORDS / 2];
    struct buffer_descriptor buffers[2];
    uint32_t group_count[4];
    uint32_t group_base[4];
};

_Static_assert(offsetof(struct root, numbers) == LAUNCH_NUMBERS &&
                   offsetof(struct root, random) == LAUNCH_RANDOM,
               "the root starts with the push constants of the generators");

struct job {
    struct cubin cubin;
    uint32_t block[3];
    struct root root;
    uint64_t input[BUFFER_WORDS];
};

static inline struct root root_with_buffers(struct root root, uint64_t input, uint64_t output)
{
    root.addresses[0] = input;
    root.addresses[1] = output;
    for (size_t i = 0; i < ARRAY_LENGTH(root.buffers); i++)
        root.buffers[i] = (struct buffer_descriptor){root.addresses[i], LAUNCH_BUFFER_B, 0};
    return root;
}

/* Each runs the job on what `output` holds, and leaves the result there. False means a fault. */

/* It takes all that it knows of the kernel from the file, and has every check on. */
bool launch_on_model(const struct job *job, uint64_t *output, struct fault *fault);

struct gpu {
    unsigned sm;
    char description[128];
    bool is_hung; /* a launch did not end in time */
    struct libcuda *cuda;
};

bool launch_on_gpu(struct gpu *gpu, const struct job *job, uint64_t *output, struct fault *fault);

enum gpu_status {
    GPU_OPEN,
    GPU_ABSENT, /* no libcuda, or one that is too old, or no GPU that Scoria compiles for */
    GPU_BROKEN,
};

/* Opens the first supported GPU, for the rest of the process's life, or says why not in `fault`. */
enum gpu_status open_gpu(struct gpu *gpu, struct fault *fault);

/* False for an SM that Scoria does not compile for. */
static inline bool isa_of_sm(unsigned sm, enum compiler_isa *isa)
{
    static const uint8_t sms[] = {75, 86, 89, 90};

    for (size_t i = 0; i < ARRAY_LENGTH(sms); i++) {
        if (sms[i] == sm) {
            *isa = COMPILER_ISA_SM75 + i;
            return true;
        }
    }
    return false;
}

#endif
