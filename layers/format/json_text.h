/* Text from outside, such as a path or a program's label, in JSON, which must be UTF-8. */
#ifndef LAYERS_FORMAT_JSON_TEXT_H
#define LAYERS_FORMAT_JSON_TEXT_H

#include <json-c/json.h>

/* A JSON string in which each byte that is not UTF-8 has become a '?'. NULL without memory. */
json_object *json_new_text(const char *text);

#endif
