/* JSON files that say which format and version they have. */
#ifndef TOOLS_SCORIA_JSON_FILE_H
#define TOOLS_SCORIA_JSON_FILE_H

#include "layers/format/json_text.h"

/* NULL, with the reason in `error`, unless it is of that format and no newer than that version. */
json_object *json_file_read(const char *path, const char *format, int version, char *error,
                            size_t error_B);

/* How many elements a value has: none, unless it is a list. */
size_t json_length(json_object *list);

/* An object's member as text. It is empty if there is none. */
const char *json_text(json_object *object, const char *name);

/* Any JSON file. Or NULL, with the reason in `error`. */
json_object *json_file_parse(const char *path, char *error, size_t error_B);

#endif
