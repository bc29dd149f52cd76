#include "icd/vk/disk_cache.h"

#include "util/file.h"
#include "util/log.h"
#include "util/setting.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PART_COUNT 256
#define SUFFIX ".shader"
#define MIB (UINT64_C(1) << 20)
#define DEFAULT_SIZE_MIB 1024
#define MAX_SIZE_MIB (1 << 20)

/* A file takes whole blocks of the disk. */
#define BLOCK_B 4096

/* Room for a folder and the name of a file in it. */
#define PATH_B (PATH_MAX + 32)

/* Room for the name of a file, even a temporary one's. */
#define NAME_B 48

#define FIRST_CAPACITY 64

static bool says_off(const char *text)
{
    char word[sizeof("off")];
    char rest;
    return sscanf(text, " %3s %c", word, &rest) == 1 && !strcasecmp(word, "off");
}

void disk_cache_init(struct disk_cache *cache)
{
    const char *chosen = setting_text("SCORIA_CACHE");
    const char *cache_home = setting_text("XDG_CACHE_HOME");
    const char *home = setting_text("HOME");
    const size_t room_B = sizeof(cache->folder);

    cache->part_B =
        setting_number("SCORIA_CACHE_MIB", DEFAULT_SIZE_MIB, MAX_SIZE_MIB) * MIB / PART_COUNT;

    size_t length = 0;
    if (chosen)
        length = says_off(chosen) ? 0 : snprintf(cache->folder, room_B, "%s", chosen);
    else if (cache_home)
        length = snprintf(cache->folder, room_B, "%s/scoria", cache_home);
    else if (home)
        length = snprintf(cache->folder, room_B, "%s/.cache/scoria", home);

    if (length >= room_B)
        log_line("the disk cache is off: the name of its folder is too long");
    if (length == 0 || length >= room_B)
        cache->folder[0] = '\0';
}

static void name_part(const struct disk_cache *cache, struct hash key, char path[PATH_B])
{
    snprintf(path, PATH_B, "%s/%02x", cache->folder, (unsigned)(key.low % PART_COUNT));
}

static void name_file(const struct disk_cache *cache, struct hash key, char path[PATH_B])
{
    name_part(cache, key, path);
    size_t length = strlen(path);
    snprintf(path + length, PATH_B - length, "/%016" PRIx64 SUFFIX, key.high);
}

struct binary *disk_cache_load(const struct disk_cache *cache, struct hash key)
{
    if (!cache->folder[0])
        return NULL;

    char path[PATH_B];
    name_file(cache, key, path);

    size_t size_B = 0;
    struct binary *binary = file_read(path, cache->part_B, &size_B);
    if (binary && size_B && binary_check(binary, size_B) == size_B && hash_equal(binary->key, key))
        return binary;

    free(binary);
    return NULL;
}

/* ---- Storing ---- */

struct stored_file {
    time_t read_at;
    uint64_t size_B;
    char name[NAME_B];
};

/* The cache's own files in a part, which include those of a writer that was killed. */
struct listing {
    struct stored_file *files;
    size_t count;
    size_t capacity;
    uint64_t total_B;
};

static bool add_file(struct listing *listing, const char *name, const struct stat *status)
{
    if (listing->count == listing->capacity) {
        size_t capacity = MAX(2 * listing->capacity, FIRST_CAPACITY);
        struct stored_file *files = reallocarray(listing->files, capacity, sizeof(*files));
        if (!files)
            return false;

        listing->files = files;
        listing->capacity = capacity;
    }

    struct stored_file *file = &listing->files[listing->count++];
    file->read_at = status->st_atime;
    file->size_B = align_up(MAX(status->st_size, 1), BLOCK_B);
    memcpy(file->name, name, strlen(name) + 1);
    listing->total_B += file->size_B;
    return true;
}

/* False if there is no memory. The caller frees the files in any case. */
static bool list_part(DIR *part, struct listing *listing)
{
    for (const struct dirent *entry; (entry = readdir(part));) {
        const char *name = entry->d_name;
        struct stat status;
        if (strstr(name, SUFFIX) && strlen(name) < NAME_B &&
            fstatat(dirfd(part), name, &status, 0) == 0 && !add_file(listing, name, &status))
            return false;
    }
    return true;
}

static int compare_read_times(const void *first, const void *second)
{
    time_t first_at = ((const struct stored_file *)first)->read_at;
    time_t second_at = ((const struct stored_file *)second)->read_at;
    return (first_at > second_at) - (first_at < second_at);
}

/* Deletes the files that were read longest ago. Another process may have done so already. */
static void shrink_part(DIR *part, struct listing *listing, uint64_t most_B)
{
    if (listing->total_B <= most_B || !listing->files)
        return;

    qsort(listing->files, listing->count, sizeof(*listing->files), compare_read_times);
    for (size_t i = 0; i < listing->count && listing->total_B > most_B; i++) {
        if (unlinkat(dirfd(part), listing->files[i].name, 0) == 0 || errno == ENOENT)
            listing->total_B -= listing->files[i].size_B;
    }
}

/* False if there is no memory to look. */
static bool make_room(const struct disk_cache *cache, struct hash key, uint64_t needed_B)
{
    char path[PATH_B];
    name_part(cache, key, path);
    DIR *part = opendir(path);
    if (!part)
        return errno != ENOMEM;

    struct listing listing = {0};
    bool is_listed = list_part(part, &listing);
    if (is_listed)
        shrink_part(part, &listing, cache->part_B - needed_B);

    free(listing.files);
    closedir(part);
    return is_listed;
}

void disk_cache_store(struct disk_cache *cache, const struct binary *binary)
{
    uint64_t needed_B = align_up(binary_size(binary), BLOCK_B);
    if (!cache->folder[0] || cache->cannot_write || needed_B > cache->part_B ||
        !file_size_is_allowed(needed_B))
        return;

    if (!make_room(cache, binary->key, needed_B))
        return;

    char path[PATH_B];
    name_file(cache, binary->key, path);
    int error = file_replace(path, binary, binary_size(binary), FILE_FOR_OWNER);
    if (error && !atomic_exchange(&cache->cannot_write, true))
        log_line("cannot write to the disk cache in %s: %s", cache->folder, strerror(error));
}
