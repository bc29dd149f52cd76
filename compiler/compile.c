#include "compiler/compile.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>

static void on_exhausted(struct arena *arena)
{
    compile_fail_no_memory(CONTAINER_OF(arena, struct compile, arena));
}

enum compiler_result compile_run(struct compile *compile,
                                 void (*work)(struct compile *compile, void *context),
                                 void *context)
{
    arena_init(&compile->arena, on_exhausted);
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

void compile_fail(struct compile *compile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(compile->error, sizeof(compile->error), format, arguments);
    va_end(arguments);

    compile->result = COMPILER_INVALID;
    longjmp(compile->on_failure, 1);
}

void compile_fail_no_memory(struct compile *compile)
{
    snprintf(compile->error, sizeof(compile->error), "out of memory");
    compile->result = COMPILER_NO_MEMORY;
    longjmp(compile->on_failure, 1);
}
