#include "tools/scoria/capture.h"

#include "tools/scoria/json_file.h"
#include "util/file.h"
#include "util/log.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define SUFFIX ".json"

/* Room for a folder and the name of a file in it. */
#define PATH_B (PATH_MAX + 2 * NAME_MAX)

struct loading {
    struct json_reader reader;
    struct capture *capture;
    struct objects *objects;
    jmp_buf on_failure;
};

static bool has_suffix(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && !strcmp(dot, SUFFIX);
}

bool is_capture(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (S_ISDIR(status.st_mode) || has_suffix(path));
}

static void add_name(struct capture *capture, const char *file)
{
    capture->names = check_memory(reallocarray(capture->names, capture->count + 1, sizeof(char *)));
    capture->names[capture->count++] = check_memory(strndup(file, strlen(file) - strlen(SUFFIX)));
}

static void list_pipelines(struct capture *capture)
{
    char path[PATH_B];
    snprintf(path, sizeof(path), "%s/" CAPTURE_PIPELINES, capture->folder);

    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0 && errno != ENOENT)
        fail(STATUS_BAD_INPUT, "%s: %s", path, strerror(errno));

    for (int i = 0; i < count; i++) {
        if (has_suffix(entries[i]->d_name))
            add_name(capture, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

struct capture capture_open(const char *path)
{
    struct capture capture = {0};
    struct stat status;
    if (!realpath(path, capture.folder) || stat(path, &status) != 0)
        fail(STATUS_BAD_INPUT, "%s: %s", path, strerror(errno));

    if (S_ISDIR(status.st_mode)) {
        list_pipelines(&capture);
    } else if (has_suffix(capture.folder) && strstr(capture.folder, "/" CAPTURE_PIPELINES "/")) {
        add_name(&capture, basename(capture.folder));
        dirname(dirname(capture.folder));
    }

    if (!capture.count)
        fail(STATUS_BAD_INPUT, "%s is no capture with pipelines; scoria run --capture makes one",
             path);
    return capture;
}

void capture_forget_device(struct capture *capture)
{
    json_object_put(capture->device);
    capture->device = NULL;
}

void capture_close(struct capture *capture)
{
    for (size_t i = 0; i < capture->count; i++)
        free(capture->names[i]);
    free(capture->names);
    capture_forget_device(capture);
}

static struct loading *loading_of(struct json_reader *reader)
{
    return CONTAINER_OF(reader, struct loading, reader);
}

static void on_failure(struct json_reader *reader, const char *message)
{
    struct loading *loading = loading_of(reader);
    snprintf(loading->capture->error, sizeof(loading->capture->error), "%s", message);
    longjmp(loading->on_failure, 1);
}

static void adapt(struct loading *loading, void *info)
{
    const char *lacking = adapt_pipeline(&loading->reader, loading->objects, info);
    check_pipeline(&loading->reader, loading->objects, info);
    if (!lacking || loading->capture->has_warned_of_state)
        return;

    log_line("%s lacks %s, so plain state stands in for what the program set when it drew",
             loading->objects->gpu->properties.deviceName, lacking);
    loading->capture->has_warned_of_state = true;
}

static uint64_t create_object(struct json_reader *reader, enum object_kind kind, const void *info)
{
    const char *name = structure_of_type(((const VkBaseInStructure *)info)->sType)->name;
    uint64_t handle = 0;
    if (!loading_of(reader)->capture->device)
        json_reader_fail(reader, "the device's features hold another structure");
    if (kind == OBJECT_PIPELINE)
        adapt(loading_of(reader), (void *)info);
    else
        check_object(reader, loading_of(reader)->objects->gpu, info);

    VkResult result = objects_create(loading_of(reader)->objects, kind, info, &handle);
    if (result != VK_SUCCESS)
        json_reader_fail(reader, "its %s makes no object (VkResult %d)", name, result);
    return handle;
}

static const void *load_code(struct json_reader *reader, const char *name, size_t size_B)
{
    if (name[strspn(name, "0123456789abcdef")] || strlen(name) >= sizeof(struct content_name))
        json_reader_fail(reader, "pCode is not the name of a module");

    char path[PATH_B];
    size_t file_B = 0;
    snprintf(path, sizeof(path), "%s/" CAPTURE_MODULES "/%s.spv",
             loading_of(reader)->capture->folder, name);

    void *file = file_read(path, MAX_FILE_B, &file_B);
    if (!file)
        json_reader_fail(reader, "the module %s.spv: %s", name, read_error_text(errno));

    void *code = memcpy(arena_alloc(reader->arena, file_B), file, file_B);
    free(file);
    if (file_B != size_B || strcmp(name_contents(code, file_B).text, name) != 0)
        json_reader_fail(reader, "the module %s.spv is damaged", name);
    return code;
}

static VkPhysicalDeviceFeatures2 *read_features(struct json_reader *reader, json_object *json)
{
    VkPhysicalDeviceFeatures2 *features = chain_from_json(reader, json);
    bool is_right = features->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;

    for (const VkBaseInStructure *link = features->pNext; link && is_right; link = link->pNext)
        is_right = link->sType != features->sType &&
                   structure_has_features(structure_of_type(link->sType));

    if (!is_right)
        json_reader_fail(reader, "the device's features hold another structure");
    return features;
}

static void start_device(struct loading *loading, struct gpu *gpu, json_object *device)
{
    struct json_reader *reader = &loading->reader;
    capture_forget_device(loading->capture);

    json_object *list = json_object_object_get(device, "extensions");
    if (!json_object_is_type(list, json_type_array))
        json_reader_fail(reader, "the device has no list of extensions");

    size_t count = json_object_array_length(list);
    const char **extensions = ARENA_NEW(reader->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        extensions[i] = json_object_get_string(json_object_array_get_idx(list, i));
        if (!extensions[i])
            json_reader_fail(reader, "one of the device's extensions has no name");
    }

    VkPhysicalDeviceFeatures2 *features =
        read_features(reader, json_object_object_get(device, "features"));

    const char *lacking = gpu_start(gpu, extensions, count, features);
    if (lacking && !loading->capture->has_warned_of_features)
        log_line("%s lacks features that the program enabled, such as %s",
                 gpu->properties.deviceName, lacking);

    loading->capture->has_warned_of_features |= lacking != NULL;
    loading->capture->device = json_object_get(device);
}

static void *load(struct loading *loading, struct gpu *gpu, json_object *file)
{
    if (setjmp(loading->on_failure))
        return NULL;

    json_object *device = json_object_object_get(file, "device");
    if (!loading->capture->device || !json_object_equal(device, loading->capture->device))
        start_device(loading, gpu, device);

    void *info = chain_from_json(&loading->reader, json_object_object_get(file, "pipeline"));
    adapt(loading, info);
    return info;
}

void *capture_load(struct capture *capture, size_t index, struct gpu *gpu, struct objects *objects)
{
    char path[PATH_B];
    snprintf(path, sizeof(path), "%s/" CAPTURE_PIPELINES "/%s" SUFFIX, capture->folder,
             capture->names[index]);

    json_object *file = json_file_read(path, CAPTURE_FORMAT, CAPTURE_VERSION, capture->error,
                                       sizeof(capture->error));
    if (!file)
        return NULL;

    struct loading loading = {
        .reader = {&objects->arena, create_object, load_code, on_failure},
        .capture = capture,
        .objects = objects,
    };
    void *info = load(&loading, gpu, file);
    json_object_put(file);
    return info;
}
