#include "layers/format/json_text.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

json_object *json_new_text(const char *text)
{
    size_t left_B = strlen(text);
    size_t room_B = left_B;
    char *copy = calloc(room_B + 1, 1);
    if (!copy)
        return NULL;

    char *to = copy;
    iconv_t checker = iconv_open("UTF-8", "UTF-8");
    while (iconv(checker, (char **)&text, &left_B, &to, &room_B) == (size_t)-1 && left_B) {
        *to++ = '?';
        text++;
        left_B--;
        room_B--;
    }

    iconv_close(checker);
    json_object *json = json_object_new_string(copy);
    free(copy);
    return json;
}
