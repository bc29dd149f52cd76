#include "icd/vk/disk_cache.h"

#include "util/log.h"
#include "util/setting.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_COUNT 0x10000
#define MAX_FILE_B (64 << 20)
#define TEMPORARY_SUFFIX ".XXXXXX"

/* Room for a folder and the name of a file in it. */
#define PATH_B (PATH_MAX + 32)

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

static void name_file(const struct disk_cache *cache, struct hash key, const char *suffix,
                      char path[PATH_B])
{
    snprintf(path, PATH_B, "%s/%04x.shader%s", cache->folder, (unsigned)(key.low % FILE_COUNT),
             suffix);
}

static struct binary *read_binary(int file)
{
    struct stat status;
    if (fstat(file, &status) != 0 || status.st_size <= 0 || status.st_size > MAX_FILE_B)
        return NULL;

    size_t size_B = status.st_size;
    struct binary *binary = malloc(size_B);
    if (binary && read(file, binary, size_B) == status.st_size &&
        binary_check(binary, size_B) == size_B)
        return binary;

    free(binary);
    return NULL;
}

struct binary *disk_cache_load(const struct disk_cache *cache, struct hash key)
{
    if (!cache->folder[0])
        return NULL;

    char path[PATH_B];
    name_file(cache, key, "", path);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;

    struct binary *binary = read_binary(file);
    close(file);
    if (binary && hash_equal(binary->key, key))
        return binary;

    free(binary);
    return NULL;
}

/* Makes every folder on the way to a file. A failure shows when the file is made. */
static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static int create_temporary(const struct disk_cache *cache, struct hash key, char path[PATH_B])
{
    name_file(cache, key, TEMPORARY_SUFFIX, path);
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0 || errno != ENOENT)
        return file;

    name_file(cache, key, TEMPORARY_SUFFIX, path);
    make_folders(path);
    return mkostemp(path, O_CLOEXEC);
}

/* Returns 0 or the errno. */
static int write_binary(const struct disk_cache *cache, const struct binary *binary)
{
    char temporary[PATH_B];
    int file = create_temporary(cache, binary->key, temporary);
    if (file < 0)
        return errno;

    char path[PATH_B];
    name_file(cache, binary->key, "", path);

    /* A short write sets no errno, and means that the disk is full. */
    errno = ENOSPC;
    bool is_stored = write(file, binary, binary_size(binary)) == (ssize_t)binary_size(binary) &&
                     rename(temporary, path) == 0;
    int error = is_stored ? 0 : errno;

    close(file);
    if (!is_stored)
        unlink(temporary);
    return error;
}

void disk_cache_store(struct disk_cache *cache, const struct binary *binary)
{
    if (!cache->folder[0] || cache->cannot_write || binary_size(binary) > MAX_FILE_B)
        return;

    int error = write_binary(cache, binary);
    if (error && !atomic_exchange(&cache->cannot_write, true))
        log_line("cannot write to the disk cache in %s: %s", cache->folder, strerror(error));
}
