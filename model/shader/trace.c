#include "model/shader/trace.h"

#include "util/log.h"
#include "util/setting.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

struct trace_request trace_read_setting(void)
{
    const char *text = setting_text("SCORIA_MODEL_TRACE");
    if (!text)
        return (struct trace_request){0};

    uint64_t numbers[3] = {0};
    const char *rest = text;
    for (unsigned i = 0; i < ARRAY_LENGTH(numbers); i++) {
        rest += strspn(rest, " ");
        if (!isdigit((unsigned char)*rest))
            break;

        char *end;
        numbers[i] = strtoull(rest, &end, 10);
        rest = end + strspn(end, " ");
        if (*rest == '\0')
            return (struct trace_request){true, numbers[0], numbers[1], numbers[2]};
        if (*rest++ != ',')
            break;
    }

    log_line("SCORIA_MODEL_TRACE is \"%s\"; valid is DISPATCH[,WORKGROUP[,WAVE]], as numbers",
             text);
    return (struct trace_request){0};
}

void trace_row(const char *file, unsigned number, const uint32_t *row, unsigned lanes)
{
    char text[64 * sizeof(" 01234567")];
    size_t length = 0;

    for (unsigned lane = 0; lane < lanes; lane++)
        length += snprintf(text + length, sizeof(text) - length, " %x", row[lane]);
    log_line("        %s%u =%s", file, number, text);
}
