#include "tests/harness/process.h"

#include "tests/harness/check.h"
#include "util/time_units.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PATIENCE_MS 30000
#define MAX_OPEN_FOLDERS 8

static char own_folder[] = "/tmp/scoria-test-XXXXXX";
static bool has_folder;

static unsigned count_entries(const char *path)
{
    DIR *folder = opendir(path);
    CHECK(folder);

    unsigned count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

unsigned process_count_files(void)
{
    return count_entries("/proc/self/fd");
}

unsigned process_count_threads(void)
{
    return count_entries("/proc/self/task");
}

unsigned process_count_mappings(const char *text)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    CHECK(maps);

    unsigned count = 0;
    char *line = NULL;
    size_t capacity_B = 0;
    while (getline(&line, &capacity_B, maps) > 0)
        count += strstr(line, text) != NULL;

    free(line);
    fclose(maps);
    return count;
}

void process_expect_threads(unsigned count)
{
    for (unsigned i = 0; i < PATIENCE_MS && process_count_threads() > count; i++)
        usleep(US_PER_MS);
    CHECK_EQUAL(process_count_threads(), count);
}

void process_find_only_file(const char *folder, char path[PATH_MAX])
{
    glob_t found;
    snprintf(path, PATH_MAX, "%s/*/*", folder);
    CHECK(glob(path, 0, NULL, &found) == 0);
    CHECK_EQUAL(found.gl_pathc, 1);
    snprintf(path, PATH_MAX, "%s", found.gl_pathv[0]);
    globfree(&found);
}

static int remove_entry(const char *path, MAYBE_UNUSED const struct stat *status,
                        MAYBE_UNUSED int type, MAYBE_UNUSED struct FTW *place)
{
    return remove(path);
}

void process_remove_folder(const char *path)
{
    CHECK(nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT);
}

static void remove_own_folder(void)
{
    process_remove_folder(own_folder);
}

const char *process_folder(void)
{
    if (!has_folder) {
        CHECK(mkdtemp(own_folder));
        CHECK_EQUAL(atexit(remove_own_folder), 0);
        has_folder = true;
    }
    return own_folder;
}
