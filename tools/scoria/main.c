#include "tools/scoria/tool.h"
#include "util/setting.h"
#include "winsys/winsys.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const struct command *const commands[] = {
    &run_command, &devices_command, &compile_command, &replay_command, &compare_command,
};

void fail(enum status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("scoria: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

void *check_memory(void *allocated)
{
    if (!allocated)
        fail(STATUS_FAILURE, "out of memory");
    return allocated;
}

const char *read_error_text(int error)
{
    return error == ESPIPE ? "this is a pipe or a device; save it to a file first"
                           : strerror(error);
}

/* A full disk may show only when the output is flushed. */
static int finish_output(int status)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(STATUS_FAILURE, "cannot write the output: %s", strerror(errno));
    return status;
}

int next_option(const struct command *command, int argc, char **argv, const struct option *options,
                bool stops_at_operand)
{
    int option = getopt_long(argc, argv, stops_at_operand ? "+:h" : ":h", options, NULL);

    if (option == 'h') {
        fputs(command->help, stdout);
        exit(finish_output(STATUS_SUCCESS));
    }
    if (option == ':')
        fail(STATUS_BAD_INPUT, "%s needs a value", argv[optind - 1]);
    if (option == '?' && (!optopt || strchr(argv[optind - 1], '=')))
        fail(STATUS_BAD_INPUT, "%s: no such option; see scoria %s --help", argv[optind - 1],
             command->name);
    if (option == '?')
        fail(STATUS_BAD_INPUT, "-%c: no such option; see scoria %s --help", optopt, command->name);
    return option;
}

uint32_t parse_count(const char *option, const char *text)
{
    char *end;
    long long count = strtoll(text, &end, 10);
    if (*end || count < 1 || count > UINT32_MAX)
        fail(STATUS_BAD_INPUT, "%s takes a whole number above 0, not '%s'", option, text);
    return count;
}

void add_to_list(const char *variable, const char *item, const char *separator)
{
    const char *list = getenv(variable);
    char *longer;

    if (asprintf(&longer, "%s%s%s", item, list && *list ? separator : "", list ? list : "") < 0)
        fail(STATUS_FAILURE, "out of memory");
    setenv(variable, longer, true);
    free(longer);
}

void choose_driver(const char *manifest)
{
    /* Loaders before 1.3.207 know only the second name. */
    setenv("VK_DRIVER_FILES", manifest, true);
    setenv("VK_ICD_FILENAMES", manifest, true);
    unsetenv("VK_LOADER_DRIVERS_SELECT");
    unsetenv("VK_LOADER_DRIVERS_DISABLE");
}

void choose_model(const char *name)
{
    if (!winsys_model_count)
        fail(STATUS_FAILURE, "this build of Scoria leaves out the model");

    int model = setting_match("--gpu", name, winsys_models, winsys_model_count);
    if (model < 0)
        exit(STATUS_BAD_INPUT);

    setenv("SCORIA_DEVICE", winsys_models[model].name, true);
}

static void print_help(FILE *stream)
{
    fputs("usage: scoria COMMAND [ARGUMENT]...\n\n", stream);
    for (size_t i = 0; i < ARRAY_LENGTH(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);

    fputs("\nscoria COMMAND --help tells more, and scoria --version gives the version.\n"
          "The exit status is 0 for success, 1 if work failed, and 2 for a wrong option or file.\n",
          stream);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return STATUS_BAD_INPUT;
    }

    for (size_t i = 0; i < ARRAY_LENGTH(commands); i++) {
        if (!strcmp(argv[1], commands[i]->name))
            return finish_output(commands[i]->run(argc - 1, argv + 1));
    }

    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
        print_help(stdout);
    else if (!strcmp(argv[1], "--version"))
        puts("scoria " SCORIA_VERSION);
    else
        fail(STATUS_BAD_INPUT, "there is no command '%s'; see scoria --help", argv[1]);

    return finish_output(STATUS_SUCCESS);
}
