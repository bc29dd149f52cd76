#include "compiler/compile.h"

#include "compiler/limits.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>

static void on_exhausted(struct arena *arena)
{
    struct compile *compile = CONTAINER_OF(arena, struct compile, arena);
    if (arena->is_at_limit)
        compile_fail(compile, "the compile needs more than %u MiB of memory", LIMIT_MEMORY_MIB);
    compile_fail_no_memory(compile);
}

enum compiler_result compile_run(struct compile *compile,
                                 void (*work)(struct compile *compile, void *context),
                                 void *context)
{
    arena_init(&compile->arena, on_exhausted);
    if (compile->input)
        arena_lend(&compile->arena, compile->input->workspace, compile->input->workspace_B);

    compile->arena.limit_B = (size_t)LIMIT_MEMORY_MIB << 20;
    compile->steps_left = LIMIT_STEPS;
    compile->result = COMPILER_SUCCESS;
    compile->error[0] = '\0';

    /* Constants are folded on the host, whose thread may flush denormals, round otherwise or trap.
     */
    fenv_t callers_environment;
    fegetenv(&callers_environment);
    fesetenv(FE_DFL_ENV);

    if (!setjmp(compile->on_failure))
        work(compile, context);

    fesetenv(&callers_environment);
    arena_finish(&compile->arena);
    return compile->result;
}

static _Noreturn void unwind(struct compile *compile, enum compiler_result result)
{
    compile->result = result;
    longjmp(compile->on_failure, 1);
}

void compile_fail(struct compile *compile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(compile->error, sizeof(compile->error), format, arguments);
    va_end(arguments);

    unwind(compile, COMPILER_INVALID);
}

void compile_fail_too_many_steps(struct compile *compile)
{
    compile_fail(compile, "the shader is too large or too tangled: it takes more than %u steps",
                 LIMIT_STEPS);
}

void compile_fail_no_memory(struct compile *compile)
{
    snprintf(compile->error, sizeof(compile->error), "out of memory");
    unwind(compile, COMPILER_NO_MEMORY);
}

void compile_require_scratch(struct compile *compile, uint32_t subgroup_size, uint32_t lane_B)
{
    uint32_t limit_B = compile->input->max_subgroup_scratch_B / subgroup_size;
    if (!limit_B || lane_B <= limit_B)
        return;

    snprintf(compile->error, sizeof(compile->error),
             "it needs at least %u bytes of private memory, and %u fit", lane_B, limit_B);
    unwind(compile, COMPILER_TOO_MUCH_SCRATCH);
}

/* A load of the last few bytes may be widened to a vector. */
#define WIDEST_LOAD_B 16

uint32_t compile_indexed_root_size(struct compile *compile)
{
    if (compile->indexed_root_B)
        return compile->indexed_root_B;

    const struct compiler_layout *layout = compile->input->layout;
    uint32_t size_B = MAX(layout->push_constants_B, sizeof(uint32_t));

    for (uint32_t set = 0; set < layout->set_count; set++) {
        for (uint32_t i = 0; i < layout->sets[set].binding_count; i++) {
            const struct compiler_binding *binding = &layout->sets[set].bindings[i];
            if (binding->kind == COMPILER_BINDING_IN_ROOT)
                size_B = MAX(size_B, binding->offset_B + binding->count * binding->stride_B);
        }
    }

    compile->indexed_root_B = MIN(align_up(size_B, WIDEST_LOAD_B), layout->root_B);
    return compile->indexed_root_B;
}
