#include "icd/vk/pipeline.h"

#include "icd/vk/device.h"
#include "icd/vk/pipeline_cache.h"
#include "icd/vk/pipeline_layout.h"
#include "icd/vk/shader_module.h"
#include "util/log.h"

#include <stdlib.h>

#define DUMPS (COMPILER_DUMP_IR | COMPILER_DUMP_MACHINE | COMPILER_DUMP_ASSEMBLY)

/* One pipeline on its way from its create info to a shader. */
struct request {
    struct device *device;
    struct pipeline_cache *cache; /* or NULL */
    VkPipelineCreateFlags flags;
    struct compiler_input input;
    struct hash key;
    bool was_in_cache;
};

/* The code is in a module, or in a module's create info that is chained to the stage. */
static VkResult read_code(const VkPipelineShaderStageCreateInfo *stage,
                          struct compiler_input *input, struct hash *hash)
{
    const struct shader_module *module = shader_module_from_handle(stage->module);
    const VkShaderModuleCreateInfo *chained = FIND_IN_CHAIN(stage, SHADER_MODULE_CREATE_INFO);

    if (module) {
        input->spirv = module->words;
        input->spirv_words = module->word_count;
        *hash = module->hash;
    } else if (chained) {
        input->spirv = chained->pCode;
        input->spirv_words = chained->codeSize / sizeof(uint32_t);
        *hash = hash_bytes(chained->pCode, chained->codeSize);
    } else {
        log_line("cannot compile a shader: its stage has no module");
        return VK_ERROR_UNKNOWN;
    }

    input->entry_point = stage->pName;
    return VK_SUCCESS;
}

/* The constants start zeroed, padding included, so they can be hashed as bytes. */
static VkResult read_specialisations(const VkSpecializationInfo *info,
                                     struct compiler_specialisation *constants)
{
    for (uint32_t i = 0; i < info->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &info->pMapEntries[i];
        if (entry->offset > info->dataSize || entry->size > info->dataSize - entry->offset) {
            log_line("cannot compile a shader: specialisation constant %u lies outside its data",
                     entry->constantID);
            return VK_ERROR_UNKNOWN;
        }

        constants[i].id = entry->constantID;
        if (entry->size)
            memcpy(&constants[i].value, (const char *)info->pData + entry->offset,
                   MIN(entry->size, sizeof(constants[i].value)));
    }
    return VK_SUCCESS;
}

static void read_subgroup_size(const VkPipelineShaderStageCreateInfo *stage,
                               struct compiler_input *input)
{
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *required =
        FIND_IN_CHAIN(stage, PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    if (required)
        input->subgroup_size = required->requiredSubgroupSize;
    input->subgroup_size_required =
        required || stage->flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
}

static bool is_robust(const struct device *device, VkPipelineRobustnessBufferBehaviorEXT behaviour)
{
    if (behaviour == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT_EXT)
        return device->features.core.robustBufferAccess;
    return behaviour != VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT;
}

/* The stage's choice overrides the pipeline's, which overrides the device's. */
static bool needs_robust_access(const struct device *device,
                                const VkComputePipelineCreateInfo *info)
{
    const VkPipelineRobustnessCreateInfoEXT *choice =
        FIND_IN_CHAIN(&info->stage, PIPELINE_ROBUSTNESS_CREATE_INFO_EXT);
    if (!choice)
        choice = FIND_IN_CHAIN(info, PIPELINE_ROBUSTNESS_CREATE_INFO_EXT);
    if (!choice)
        return device->features.core.robustBufferAccess;
    return is_robust(device, choice->storageBuffers) || is_robust(device, choice->uniformBuffers);
}

static struct hash make_key(const struct request *request, struct hash code, struct hash layout)
{
    const struct compiler_input *input = &request->input;
    const struct hash parts[] = {
        hash_bytes(request->device->physical->properties.core.pipelineCacheUUID, VK_UUID_SIZE),
        code,
        layout,
        hash_bytes(input->entry_point, strlen(input->entry_point)),
        hash_bytes(input->specialisations,
                   input->specialisation_count * sizeof(input->specialisations[0])),
    };
    const uint32_t options[] = {
        input->stage,
        input->subgroup_size,
        input->subgroup_size_required,
        input->robust_buffer_access,
        input->has_group_base,
        input->core_count,
        input->debug,
    };
    return hash_extend(hash_bytes(parts, sizeof(parts)), options, sizeof(options));
}

static VkResult load_or_compile(const struct request *request, struct binary **binary)
{
    struct disk_cache *disk_cache = &request->device->disk_cache;

    /* Someone who asks for dumps wants the compiler to run. */
    *binary = request->input.debug & DUMPS ? NULL : disk_cache_load(disk_cache, request->key);
    if (*binary)
        return VK_SUCCESS;
    if (request->flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)
        return VK_PIPELINE_COMPILE_REQUIRED;

    VkResult result = binary_compile(request->device, &request->input, request->key, binary);
    if (result == VK_SUCCESS)
        disk_cache_store(disk_cache, *binary);
    return result;
}

static VkResult obtain_shader(struct request *request, struct shader *shader)
{
    const struct binary *cached =
        request->cache ? pipeline_cache_find(request->cache, request->key) : NULL;
    request->was_in_cache = cached;
    if (cached)
        return shader_upload(request->device, cached, shader);

    struct binary *binary;
    VkResult result = load_or_compile(request, &binary);
    if (result != VK_SUCCESS)
        return result;

    /* The pipeline is as good if the cache has no memory for it. */
    if (request->cache)
        pipeline_cache_add(request->cache, binary, binary_size(binary));

    result = shader_upload(request->device, binary, shader);
    free(binary);
    return result;
}

static VkResult build_shader(struct request *request, const VkComputePipelineCreateInfo *info,
                             struct shader *shader)
{
    const VkAllocationCallbacks *allocator = &request->device->allocator;
    const struct pipeline_layout *layout = pipeline_layout_from_handle(info->layout);
    const VkSpecializationInfo *specialisation = info->stage.pSpecializationInfo;
    struct compiler_input *input = &request->input;

    input->layout = &layout->compiler;
    input->robust_buffer_access = needs_robust_access(request->device, info);
    input->has_group_base = info->flags & VK_PIPELINE_CREATE_DISPATCH_BASE_BIT;
    read_subgroup_size(&info->stage, input);

    struct hash code_hash;
    VkResult result = read_code(&info->stage, input, &code_hash);
    if (result != VK_SUCCESS)
        return result;

    struct compiler_specialisation *constants = NULL;
    if (specialisation) {
        constants = host_alloc(allocator, specialisation->mapEntryCount * sizeof(*constants),
                               VK_SYSTEM_ALLOCATION_SCOPE_COMMAND);
        input->specialisations = constants;
        input->specialisation_count = specialisation->mapEntryCount;
        result = constants ? read_specialisations(specialisation, constants)
                           : VK_ERROR_OUT_OF_HOST_MEMORY;
    }

    if (result == VK_SUCCESS) {
        request->key = make_key(request, code_hash, layout->hash);
        result = obtain_shader(request, shader);
    }
    host_free(allocator, constants);
    return result;
}

static void give_feedback(const VkComputePipelineCreateInfo *info, bool was_in_cache,
                          uint64_t duration_ns)
{
    const VkPipelineCreationFeedbackCreateInfo *wanted =
        FIND_IN_CHAIN(info, PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    if (!wanted)
        return;

    VkPipelineCreationFeedback feedback = {VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT, duration_ns};
    if (was_in_cache)
        feedback.flags |= VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;

    *wanted->pPipelineCreationFeedback = feedback;
    if (wanted->pipelineStageCreationFeedbackCount)
        wanted->pPipelineStageCreationFeedbacks[0] = feedback;
}

static VkResult create_pipeline(struct device *device, struct pipeline_cache *cache,
                                const VkComputePipelineCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkPipeline *handle)
{
    uint64_t start_ns = winsys_now_ns();
    struct pipeline *pipeline =
        object_create(device, allocator, sizeof(*pipeline) + sizeof(struct shader));
    if (!pipeline)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    pipeline->programs = (struct shader *)(pipeline + 1);
    pipeline->program_count = 1;

    struct request request = {
        .device = device,
        .cache = cache,
        .flags = info->flags,
        .input = shader_default_input(device),
    };
    VkResult result = build_shader(&request, info, pipeline->programs);
    if (result != VK_SUCCESS) {
        object_destroy(device, allocator, pipeline);
        return result;
    }

    give_feedback(info, request.was_in_cache, winsys_now_ns() - start_ns);
    *handle = pipeline_to_handle(pipeline);
    return VK_SUCCESS;
}

VkResult scoria_CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *infos,
                                       const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    memset(handles, 0, count * sizeof(*handles));

    VkResult overall = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        VkResult result =
            create_pipeline(device_from_handle(device), pipeline_cache_from_handle(cache),
                            &infos[i], allocator, &handles[i]);
        if (result == VK_SUCCESS)
            continue;

        /* An error outranks VK_PIPELINE_COMPILE_REQUIRED. */
        if (overall >= VK_SUCCESS)
            overall = result;
        if (infos[i].flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT)
            break;
    }
    return overall;
}

VkResult scoria_CreateGraphicsPipelines(MAYBE_UNUSED VkDevice device,
                                        MAYBE_UNUSED VkPipelineCache cache, uint32_t count,
                                        MAYBE_UNUSED const VkGraphicsPipelineCreateInfo *infos,
                                        MAYBE_UNUSED const VkAllocationCallbacks *allocator,
                                        VkPipeline *handles)
{
    memset(handles, 0, count * sizeof(*handles));
    return refuse_command("vkCreateGraphicsPipelines");
}

void scoria_DestroyPipeline(VkDevice device_handle, VkPipeline handle,
                            const VkAllocationCallbacks *allocator)
{
    struct device *device = device_from_handle(device_handle);
    struct pipeline *pipeline = pipeline_from_handle(handle);
    if (!pipeline)
        return;

    shader_finish(device, pipeline->programs);
    object_destroy(device, allocator, pipeline);
}
