#include "tools/scoria/results.h"

#include "tools/scoria/json_file.h"
#include "util/log.h"
#include "util/time_units.h"

#include <stdio.h>

#define SHADER_COLUMNS 30

json_object *results_create(const struct gpu *gpu)
{
    json_object *results = check_memory(json_object_new_object());

    json_object_object_add(results, "format", json_object_new_string(RESULTS_FORMAT));
    json_object_object_add(results, "version", json_object_new_int(RESULTS_VERSION));
    json_object_object_add(results, "device", json_object_new_string(gpu->properties.deviceName));
    json_object_object_add(results, "pipelines", check_memory(json_object_new_array()));
    return results;
}

json_object *results_add(json_object *results, const char *name)
{
    json_object *pipeline = check_memory(json_object_new_object());

    json_object_object_add(pipeline, "name", json_new_text(name));
    json_object_array_add(json_object_object_get(results, "pipelines"), pipeline);
    return pipeline;
}

void results_fail(json_object *pipeline, const char *error)
{
    json_object_object_add(pipeline, "error", json_new_text(error));
    log_line("%s: %s", json_text(pipeline, "name"), error);
}

enum status results_status(json_object *results)
{
    json_object *pipelines = json_object_object_get(results, "pipelines");

    for (size_t i = 0; i < json_length(pipelines); i++) {
        if (json_object_object_get(json_object_array_get_idx(pipelines, i), "error"))
            return STATUS_FAILURE;
    }
    return STATUS_SUCCESS;
}

/* The names of all statistics, in the order of their first use. */
static json_object *find_columns(json_object *pipelines)
{
    json_object *columns = check_memory(json_object_new_object());

    for (size_t i = 0; i < json_length(pipelines); i++) {
        json_object *shaders =
            json_object_object_get(json_object_array_get_idx(pipelines, i), "shaders");

        for (size_t j = 0; j < json_length(shaders); j++) {
            json_object *shader = json_object_array_get_idx(shaders, j);
            json_object_iter statistic;
            json_object_object_foreachC (json_object_object_get(shader, "statistics"), statistic)
                json_object_object_add(columns, statistic.key, NULL);
        }
    }
    return columns;
}

/* The time is the whole pipeline's, so it stands in the row of its first shader. */
static void print_row(json_object *pipeline, json_object *shader, bool is_first,
                      json_object *columns)
{
    double time_us = json_object_get_double(json_object_object_get(pipeline, "microseconds"));
    if (is_first)
        printf("%10.3f", time_us / US_PER_MS);
    else
        printf("%10s", "");

    json_object_iter column;
    json_object_object_foreachC (columns, column)
        printf("  %*s", (int)strlen(column.key),
               json_text(json_object_object_get(shader, "statistics"), column.key));

    printf("  %-*s  %s\n", SHADER_COLUMNS, json_text(shader, "name"), json_text(pipeline, "name"));
}

static void print_table(json_object *pipelines)
{
    json_object *columns = find_columns(pipelines);
    json_object_iter column;

    printf("%10s", "CPU ms");
    json_object_object_foreachC (columns, column)
        printf("  %s", column.key);
    printf("  %-*s  Pipeline\n", SHADER_COLUMNS, "Shader");

    for (size_t i = 0; i < json_length(pipelines); i++) {
        json_object *pipeline = json_object_array_get_idx(pipelines, i);
        json_object *shaders = json_object_object_get(pipeline, "shaders");
        if (json_object_object_get(pipeline, "error"))
            continue;

        if (!json_length(shaders))
            print_row(pipeline, NULL, true, columns);
        for (size_t j = 0; j < json_length(shaders); j++)
            print_row(pipeline, json_object_array_get_idx(shaders, j), j == 0, columns);
    }
    json_object_put(columns);
}

static bool has_success(json_object *pipelines)
{
    for (size_t i = 0; i < json_length(pipelines); i++) {
        if (!json_object_object_get(json_object_array_get_idx(pipelines, i), "error"))
            return true;
    }
    return false;
}

void results_print(json_object *results, bool as_json)
{
    const int style =
        JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    json_object *pipelines = json_object_object_get(results, "pipelines");

    if (as_json)
        puts(check_memory((char *)json_object_to_json_string_ext(results, style)));
    else if (has_success(pipelines))
        print_table(pipelines);
}
