#include "tools/scoria/json_file.h"

#include "tools/scoria/tool.h"
#include "util/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_DEPTH 64

size_t json_length(json_object *list)
{
    return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

const char *json_text(json_object *object, const char *name)
{
    const char *text = json_object_get_string(json_object_object_get(object, name));
    return text ? text : "";
}

static size_t line_at(const char *text, size_t offset_B)
{
    size_t line = 1;
    for (size_t i = 0; i < offset_B; i++)
        line += text[i] == '\n';
    return line;
}

json_object *json_file_parse(const char *path, char *error, size_t error_B)
{
    size_t size_B = 0;
    char *text = file_read(path, MAX_FILE_B, &size_B);
    if (!text || !size_B) {
        snprintf(error, error_B, "%s", text ? "the file is empty" : read_error_text(errno));
        free(text);
        return NULL;
    }

    json_tokener *tokener = check_memory(json_tokener_new_ex(MAX_DEPTH));
    size_t start_B = file_skip_byte_order_mark(text) - text;
    json_object *json = json_tokener_parse_ex(tokener, text + start_B, (int)(size_B - start_B) + 1);
    size_t end_B = MIN(start_B + json_tokener_get_parse_end(tokener), size_B);
    const char *reason = json_tokener_error_desc(json_tokener_get_error(tokener));

    if (json && end_B < size_B) {
        reason = "more follows its end";
        json_object_put(json);
        json = NULL;
    }

    snprintf(error, error_B, "the file is not JSON: line %zu: %s", line_at(text, end_B), reason);
    json_tokener_free(tokener);
    free(text);
    return json;
}

json_object *json_file_read(const char *path, const char *format, int version, char *error,
                            size_t error_B)
{
    json_object *json = json_file_parse(path, error, error_B);
    if (!json)
        return NULL;

    int its_version = json_object_get_int(json_object_object_get(json, "version"));
    if (strcmp(json_text(json, "format"), format) != 0)
        snprintf(error, error_B, "the file is not in the format %s", format);
    else if (its_version < 1 || its_version > version)
        snprintf(error, error_B, "the file has version %d, and this Scoria reads 1 to %d",
                 its_version, version);
    else
        return json;

    json_object_put(json);
    return NULL;
}
