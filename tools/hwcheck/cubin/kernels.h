/* The steps of the check. Each is a list of kernels, which are the same in every run. */
#ifndef TOOLS_HWCHECK_CUBIN_KERNELS_H
#define TOOLS_HWCHECK_CUBIN_KERNELS_H

#include "tools/hwcheck/cubin/launch.h"

#include <stdio.h>

/* How far a result may be from the right one. All zero means not by a bit. */
struct tolerance {
    /* The results are floats of this width, and any NaN is as good as another. */
    unsigned float_bits;
    double relative;
    double absolute;
    bool flushes; /* before or after rounding, so FLT_MIN may be zero */
};

struct kernel {
    char name[48];
    struct ir_shader *(*make)(struct compile *compile, const void *argument);
    const void *argument;
    const uint32_t *spirv; /* for a `make` that reads SPIR-V */
    size_t spirv_words;

    uint32_t debug; /* enum compiler_debug */
    bool robust;
    uint32_t groups; /* 0 for one */
    struct tolerance tolerance;

    /* Optional: changes the input and the root, which start random. */
    void (*fill)(const void *argument, struct job *job);

    /* Optional: says what a word of the output was computed from. */
    void (*explain)(const void *argument, size_t word, FILE *stream);
};

/* The kernel lasts until the call returns. */
typedef void kernel_visitor(const struct kernel *kernel, void *context);

struct step {
    const char *name;
    void (*list)(kernel_visitor *visit, void *context);
};

#define STEP_COUNT 8

extern const struct step steps[STEP_COUNT];

/* NULL if there is none. */
const struct step *find_step(const char *name);

void list_forms(kernel_visitor *visit, void *context);
void list_chains(kernel_visitor *visit, void *context);

/* Starts a shader whose workgroup is one row of lanes. */
struct ir_builder *begin_shader(struct compile *compile, uint32_t lanes);
struct ir_shader *finish_shader(struct ir_builder *b);

#endif
