#include "layers/common/settings.h"

#include "util/file.h"
#include "util/log.h"
#include "util/setting.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define FILE_NAME "vk_layer_settings.txt"

static char *trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;

    char *end = text + strlen(text);
    while (end > text && isspace((unsigned char)end[-1]))
        *--end = '\0';
    return text;
}

static FILE *open_settings(void)
{
    const char *named = setting_text("VK_LAYER_SETTINGS_PATH");
    if (!named)
        return fopen(FILE_NAME, "re");

    struct stat status;
    char path[PATH_MAX];
    bool is_folder = stat(named, &status) == 0 && S_ISDIR(status.st_mode);
    snprintf(path, sizeof(path), is_folder ? "%s/" FILE_NAME : "%s", named);

    FILE *file = fopen(path, "re");
    if (!file)
        log_line("cannot read the layers' settings in %s: %s", path, strerror(errno));
    return file;
}

/* A '#' that is not a word of its own is part of a path, such as "run #2". */
static bool starts_with_comment(const char *text)
{
    return isspace((unsigned char)text[0]) && text[1] == '#' &&
           (!text[2] || isspace((unsigned char)text[2]));
}

/* Where the quotes close, if they are round the whole value. Else they are part of a path. */
static char *closing_quote(char *start)
{
    char *end = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;
    if (!end)
        return NULL;

    char next = end[1 + strspn(end + 1, " \t")];
    return !next || next == '#' ? end : NULL;
}

/* Quotes round a value keep its spaces and any '#'. */
static char *value_in(char *text)
{
    char *start = trim(text);
    char *end = closing_quote(start);
    if (end) {
        *end = '\0';
        return start + 1;
    }

    end = text;
    while (*end && !starts_with_comment(end))
        end++;
    *end = '\0';
    return trim(text);
}

/* The value that a line gives the name, or NULL. The file is shared with other layers, so only a
 * line that starts with this one's own name can be told to be wrong. */
static const char *read_line(char *line, const char *name)
{
    const char *key = trim(strsep(&line, "="));
    if (line && !strcasecmp(key, name))
        return value_in(line);

    if (!strncasecmp(key, name, strcspn(name, ".")))
        log_line("the layers' settings have '%s', which is ignored; write %s = VALUE", key, name);
    return NULL;
}

/* The last value for a name counts. */
static char *read_setting(FILE *file, const char *name)
{
    const char *last = NULL;
    char *text = NULL;
    size_t capacity_B = 0;

    char *lines = getdelim(&text, &capacity_B, '\0', file) > 0 ? text : NULL;
    while (lines) {
        const char *value = read_line(file_skip_byte_order_mark(strsep(&lines, "\r\n")), name);
        if (value && *value)
            last = value;
    }

    char *copy = last ? strdup(last) : NULL;
    free(text);
    return copy;
}

char *layer_setting(const char *variable, const char *name, const char *usual)
{
    if (settings_are_ignored())
        return NULL;
    if (setting_text(variable))
        return strdup(setting_text(variable));

    char *value = NULL;
    FILE *file = open_settings();
    if (file) {
        value = read_setting(file, name);
        fclose(file);
    }
    return value ? value : strdup(usual);
}
