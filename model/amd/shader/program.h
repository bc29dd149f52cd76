/* Decoded programs.
 *
 * A program is every instruction that branches can reach from one address, so the constants behind
 * the code are never decoded. A jump through registers to any other instruction enters another
 * program. */
#ifndef MODEL_AMD_SHADER_PROGRAM_H
#define MODEL_AMD_SHADER_PROGRAM_H

#include "model/amd/shader/step.h"
#include "model/shader/code.h"

struct program {
    struct code code;
    struct program_shape shape;
    struct step *steps; /* In the order of their addresses. */
    const struct step *entry;
};

extern const struct code_format amd_code_format;

/* A shape as the `variant` of a program in the cache. */
uint64_t program_variant(struct program_shape shape);

/* NULL if none of its instructions starts there. */
const struct step *program_step_at(const struct program *program, uint64_t address);

static inline struct program *program_of(const struct code *code)
{
    return CONTAINER_OF(code, struct program, code);
}

#endif
