#include "layers/capture/capture.h"

#include "layers/common/settings.h"
#include "util/file.h"
#include "util/log.h"

#include <stdlib.h>

/* A driver may give equal objects one handle, which lasts until the last of them is destroyed. */
struct known_object {
    json_object *json;
    size_t count;
};

json_object *capture_find(const struct capture *capture, enum object_kind kind, uint64_t handle)
{
    const struct known_object *known = handle_map_find(&capture->objects[kind], handle);
    return known ? known->json : NULL;
}

static json_object *describe_object(struct json_writer *writer, enum object_kind kind,
                                    uint64_t handle)
{
    return json_object_get(capture_find(capture_of(writer), kind, handle));
}

static struct content_name save_code(struct json_writer *writer, const void *code, size_t size_B)
{
    return capture_save(capture_of(writer), CAPTURE_MODULES, "spv", code, size_B);
}

static void on_unknown_type(struct json_writer *writer, VkStructureType type)
{
    /* Feedback is an answer, and no part of the pipeline. */
    struct capture *capture = capture_of(writer);
    if (type == VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO ||
        capture->has_reported_unknown)
        return;

    log_line("the capture leaves out a structure of type %d, which it cannot hold", type);
    capture->has_reported_unknown = true;
}

/* Takes the JSON. The caller holds the lock. */
static void keep(struct capture *capture, enum object_kind kind, uint64_t handle, json_object *json)
{
    struct known_object *known = handle_map_find(&capture->objects[kind], handle);
    if (known) {
        known->count++;
        json_object_put(json);
        return;
    }

    known = handle ? malloc(sizeof(*known)) : NULL;
    if (known && handle_map_add(&capture->objects[kind], handle, known)) {
        *known = (struct known_object){json, 1};
    } else {
        json_object_put(json);
        free(known);
    }
}

static void free_known(struct known_object *known)
{
    json_object_put(known->json);
    free(known);
}

static void remember(struct capture *capture, enum object_kind kind, uint64_t handle,
                     const void *info)
{
    pthread_mutex_lock(&capture->lock);
    keep(capture, kind, handle, chain_to_json(&capture->writer, info));
    pthread_mutex_unlock(&capture->lock);
}

static void forget(struct capture *capture, enum object_kind kind, uint64_t handle)
{
    pthread_mutex_lock(&capture->lock);
    struct known_object *known = handle_map_find(&capture->objects[kind], handle);
    if (known && --known->count == 0)
        free_known(handle_map_take(&capture->objects[kind], handle));
    pthread_mutex_unlock(&capture->lock);
}

/* X(the function, its create info, the object's type, its kind) */
#define CREATORS(X)                                                                               \
    X(CreateDescriptorSetLayout, VkDescriptorSetLayoutCreateInfo, VkDescriptorSetLayout,          \
      OBJECT_SET_LAYOUT)                                                                          \
    X(CreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout, OBJECT_PIPELINE_LAYOUT) \
    X(CreateRenderPass, VkRenderPassCreateInfo, VkRenderPass, OBJECT_RENDER_PASS)                 \
    X(CreateRenderPass2, VkRenderPassCreateInfo2, VkRenderPass, OBJECT_RENDER_PASS)               \
    X(CreateSampler, VkSamplerCreateInfo, VkSampler, OBJECT_SAMPLER)                              \
    X(CreateSamplerYcbcrConversion, VkSamplerYcbcrConversionCreateInfo, VkSamplerYcbcrConversion, \
      OBJECT_CONVERSION)                                                                          \
    X(CreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule, OBJECT_MODULE)

#define DESTROYERS(X)                                                             \
    X(DestroyDescriptorSetLayout, VkDescriptorSetLayout, OBJECT_SET_LAYOUT)       \
    X(DestroyPipeline, VkPipeline, OBJECT_PIPELINE)                               \
    X(DestroyPipelineLayout, VkPipelineLayout, OBJECT_PIPELINE_LAYOUT)            \
    X(DestroyRenderPass, VkRenderPass, OBJECT_RENDER_PASS)                        \
    X(DestroySampler, VkSampler, OBJECT_SAMPLER)                                  \
    X(DestroySamplerYcbcrConversion, VkSamplerYcbcrConversion, OBJECT_CONVERSION) \
    X(DestroyShaderModule, VkShaderModule, OBJECT_MODULE)

#define DEFINE_CREATOR(name, Info, Object, kind)                                         \
    static VkResult hook_##name(VkDevice handle, const Info *info,                       \
                                const VkAllocationCallbacks *allocator, Object object[]) \
    {                                                                                    \
        const struct layer_device *device = layer_device_of(handle);                     \
        VkResult result = device->next.name(handle, info, allocator, object);            \
        if (result == VK_SUCCESS)                                                        \
            remember(device->state, kind, HANDLE_KEY(*object), info);                    \
        return result;                                                                   \
    }

#define DEFINE_DESTROYER(name, Object, kind)                         \
    static void hook_##name(VkDevice handle, Object object,          \
                            const VkAllocationCallbacks *allocator)  \
    {                                                                \
        const struct layer_device *device = layer_device_of(handle); \
        forget(device->state, kind, HANDLE_KEY(object));             \
        device->next.name(handle, object, allocator);                \
    }

CREATORS(DEFINE_CREATOR)
DESTROYERS(DEFINE_DESTROYER)

/* Takes the pipeline's JSON. The caller holds the lock. */
static void save_pipeline(struct capture *capture, json_object *pipeline)
{
    json_object *file = json_object_new_object();
    if (!file) {
        json_object_put(pipeline);
        return;
    }

    json_object_object_add(file, "format", json_object_new_string(CAPTURE_FORMAT));
    json_object_object_add(file, "version", json_object_new_int(CAPTURE_VERSION));
    json_object_object_add(file, "device", json_object_get(capture->device));
    json_object_object_add(file, "pipeline", pipeline);

    size_t size_B;
    const char *text = json_object_to_json_string_length(
        file, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED, &size_B);
    if (text)
        capture_save(capture, CAPTURE_PIPELINES, "json", text, size_B);
    json_object_put(file);
}

/* Pipelines are saved before the driver sees them, so that one which crashes it is there too. */

static VkResult create_compute_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                         const VkComputePipelineCreateInfo *infos,
                                         const VkAllocationCallbacks *allocator,
                                         VkPipeline *pipelines)
{
    const struct layer_device *device = layer_device_of(handle);
    struct capture *capture = device->state;

    pthread_mutex_lock(&capture->lock);
    for (uint32_t i = 0; i < count; i++)
        save_pipeline(capture, compute_pipeline_to_json(capture, &infos[i]));
    pthread_mutex_unlock(&capture->lock);

    return device->next.CreateComputePipelines(handle, cache, count, infos, allocator, pipelines);
}

static VkResult create_graphics_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                          const VkGraphicsPipelineCreateInfo *infos,
                                          const VkAllocationCallbacks *allocator,
                                          VkPipeline *pipelines)
{
    const struct layer_device *device = layer_device_of(handle);
    struct capture *capture = device->state;

    pthread_mutex_lock(&capture->lock);
    for (uint32_t i = 0; i < count; i++)
        save_pipeline(capture, graphics_pipeline_to_json(capture, &infos[i]));
    pthread_mutex_unlock(&capture->lock);

    VkResult result =
        device->next.CreateGraphicsPipelines(handle, cache, count, infos, allocator, pipelines);

    pthread_mutex_lock(&capture->lock);
    for (uint32_t i = 0; i < count; i++) {
        if (infos[i].flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR)
            keep(capture, OBJECT_PIPELINE, HANDLE_KEY(pipelines[i]),
                 graphics_pipeline_to_json(capture, &infos[i]));
    }
    pthread_mutex_unlock(&capture->lock);
    return result;
}

/* The enabled features, as a VkPhysicalDeviceFeatures2 with its chain. */
static json_object *features_to_json(struct capture *capture, const VkDeviceCreateInfo *info)
{
    VkPhysicalDeviceFeatures2 core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    if (info->pEnabledFeatures)
        core.features = *info->pEnabledFeatures;

    json_object *chain = json_object_new_array();
    for (const VkBaseInStructure *link = info->pNext; link && chain; link = link->pNext) {
        const struct structure *structure = structure_of_type(link->sType);
        if (link->sType == core.sType)
            core.features = ((const VkPhysicalDeviceFeatures2 *)link)->features;
        else if (structure && structure_has_features(structure))
            json_object_array_add(chain, structure_to_json(&capture->writer, link));
    }

    json_object *json = structure_to_json(&capture->writer, &core);
    if (json)
        json_object_object_add(json, "pNext", chain);
    return json;
}

static json_object *device_to_json(struct capture *capture, const VkDeviceCreateInfo *info)
{
    json_object *json = json_object_new_object();
    json_object *extensions = json_object_new_array();
    if (!json || !extensions)
        return json;

    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        json_object_array_add(extensions, json_object_new_string(info->ppEnabledExtensionNames[i]));

    json_object_object_add(json, "extensions", extensions);
    json_object_object_add(json, "features", features_to_json(capture, info));
    return json;
}

static void *start_device(MAYBE_UNUSED struct layer_device *device, const VkDeviceCreateInfo *info)
{
    char *setting =
        layer_setting("VK_SCORIA_CAPTURE_FOLDER", "scoria_capture.folder", "scoria-capture");
    char *folder = setting ? file_absolute_path(setting) : NULL;
    free(setting);

    struct capture *capture = folder ? calloc(1, sizeof(*capture)) : NULL;
    if (!capture) {
        free(folder);
        return NULL;
    }

    capture->writer =
        (struct json_writer){describe_object, save_code, on_unknown_type, is_member_ignored};
    capture->folder = folder;
    capture->device = device_to_json(capture, info);
    pthread_mutex_init(&capture->lock, NULL);
    return capture;
}

static void finish_device(struct layer_device *device)
{
    struct capture *capture = device->state;

    for (int kind = 0; kind < OBJECT_KIND_COUNT; kind++) {
        while (capture->objects[kind].tree)
            free_known(handle_map_take_any(&capture->objects[kind]));
    }

    pthread_mutex_destroy(&capture->lock);
    json_object_put(capture->device);
    free(capture->folder);
    free(capture);
}

#define HOOK_OF(name, ...) HOOK(name, hook_##name),

static const struct layer_hook hooks[] = {
    HOOK(CreateComputePipelines, create_compute_pipelines),
    HOOK(CreateGraphicsPipelines, create_graphics_pipelines),
    CREATORS(HOOK_OF) DESTROYERS(HOOK_OF){0},
};

const struct layer this_layer = {
    .hooks = (const struct layer_hook *const[]){hooks, NULL},
    .start_device = start_device,
    .finish_device = finish_device,
};
