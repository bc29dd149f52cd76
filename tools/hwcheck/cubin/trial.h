/* One kernel on its way: evaluated, compiled, wrapped, and run on the model. */
#ifndef TOOLS_HWCHECK_CUBIN_TRIAL_H
#define TOOLS_HWCHECK_CUBIN_TRIAL_H

#include "tools/hwcheck/cubin/kernels.h"

struct trial {
    const struct kernel *kernel;
    struct arena arena;
    struct cubin_kernel code; /* all zero if the kernel did not compile */
    struct job job;
    bool wants_uniform_registers; /* its code left none for the stack */

    uint64_t expected[BUFFER_WORDS]; /* from the IR's evaluator */
    uint64_t model[BUFFER_WORDS];
    uint64_t gpu[BUFFER_WORDS]; /* until a launch, what the output starts as */
};

/* False means that the compiler or the model refused the kernel. Finish the trial in either case.
 */
bool trial_start(struct trial *trial, const struct kernel *kernel, unsigned sm,
                 struct fault *fault);
void trial_finish(struct trial *trial);

/* How many words of two outputs differ by more than the kernel allows. */
size_t count_differences(const struct trial *trial, const uint64_t *right, const uint64_t *other);

/* Prints the first such words with their inputs. Without `has_gpu` that column is left out. */
void print_differences(const struct trial *trial, const uint64_t *right, const uint64_t *other,
                       bool has_gpu);

/* The kernel's needs on one line, and its assembly as the cubin has it. */
void print_code(const struct trial *trial, FILE *stream);

#endif
