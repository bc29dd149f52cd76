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

/* Each line is "name = value", or a comment that starts with '#'. The last one for a name counts.
 */
static char *read_setting(FILE *file, const char *name)
{
    char *value = NULL;
    char *text = NULL;
    size_t capacity_B = 0;

    char *lines = getdelim(&text, &capacity_B, '\0', file) > 0 ? text : NULL;
    while (lines) {
        char *rest = file_skip_byte_order_mark(strsep(&lines, "\r\n"));
        char *key = strsep(&rest, "=");
        if (rest && !strcasecmp(trim(key), name) && *trim(rest)) {
            free(value);
            value = strdup(trim(rest));
        }
    }

    free(text);
    return value;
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
