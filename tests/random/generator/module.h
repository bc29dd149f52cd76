/* Writes a SPIR-V module, whose sections may grow in any order. */
#ifndef TESTS_RANDOM_GENERATOR_MODULE_H
#define TESTS_RANDOM_GENERATOR_MODULE_H

#include "tests/random/program.h"
#include "util/arena.h"

typedef ARRAY(uint32_t) section;

/* A list of operands, as two arguments. */
#define WORDS(...) \
    (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

struct module {
    struct arena arena;
    uint32_t bound;
    uint32_t main;
    uint32_t glsl; /* the id of the extended instructions */

    section capabilities;
    section interface;
    section modes;
    section decorations;
    section globals;
    section functions;

    ARRAY(struct shared_global) shared;
};

void module_init(struct module *module);
uint32_t module_id(struct module *module);

void module_add(struct module *module, section *to, SpvOp op, const uint32_t *operands,
                size_t count);
void module_append(struct module *module, section *to, const uint32_t *words, size_t count);

/* Adds an instruction with a new result, and returns that. `type` is 0 if it has none. */
uint32_t module_define(struct module *module, section *to, SpvOp op, uint32_t type,
                       const uint32_t *operands, size_t count);

/* The same for a type or a constant, which is added only once. */
uint32_t module_share(struct module *module, SpvOp op, uint32_t type, const uint32_t *operands,
                      size_t count);

/* `initialiser` may be 0. */
uint32_t module_variable(struct module *module, SpvStorageClass storage, uint32_t type,
                         uint32_t initialiser);

uint32_t module_pointer_type(struct module *module, SpvStorageClass storage, uint32_t pointee);
void module_require(struct module *module, SpvCapability capability);

#define DECORATE(module, ...) \
    module_add(module, &(module)->decorations, SpvOpDecorate, WORDS(__VA_ARGS__))
#define DECORATE_MEMBER(module, ...) \
    module_add(module, &(module)->decorations, SpvOpMemberDecorate, WORDS(__VA_ARGS__))

/* Writes the words of a program that has its launch, and frees the module. False if it is too
 * large. */
bool module_finish(struct module *module, struct program *program);

#endif
