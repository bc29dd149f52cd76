#include "icd/vk/pipeline_build.h"

#include "icd/vk/device.h"
#include "icd/vk/pipeline_cache.h"
#include "icd/vk/pipeline_layout.h"
#include "icd/vk/shader_module.h"
#include "util/log.h"

#include <stdlib.h>

#define DUMPS (COMPILER_DUMP_IR | COMPILER_DUMP_MACHINE | COMPILER_DUMP_ASSEMBLY)

/* A request in the compiler's terms. */
struct build {
    const struct pipeline_request *request;
    struct compiler_input inputs[COMPILER_STAGE_COUNT];
    uint32_t input_count;
    struct hash key;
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

static void add_buffer_robustness(const struct features *features,
                                  VkPipelineRobustnessBufferBehaviorEXT behaviour,
                                  struct compiler_input *input)
{
    if (behaviour == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT_EXT) {
        input->robust_buffer_access |= features->core.robustBufferAccess;
        input->robust_buffer_access2 |= features->robustBufferAccess2;
    } else {
        input->robust_buffer_access |=
            behaviour != VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT;
        input->robust_buffer_access2 |=
            behaviour == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT;
    }
}

/* The stage's choice overrides the pipeline's, which overrides the device's. */
static void add_robustness(const struct pipeline_request *request,
                           const VkPipelineShaderStageCreateInfo *stage,
                           struct compiler_input *input)
{
    static const VkPipelineRobustnessCreateInfoEXT device_default = {0};
    const VkPipelineRobustnessCreateInfoEXT *choice =
        FIND_IN_CHAIN(stage, PIPELINE_ROBUSTNESS_CREATE_INFO_EXT);
    if (!choice)
        choice =
            find_in_chain(request->chain, VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT);
    if (!choice)
        choice = &device_default;

    const struct features *features = &request->device->features;
    add_buffer_robustness(features, choice->storageBuffers, input);
    add_buffer_robustness(features, choice->uniformBuffers, input);
    if (stage->stage == VK_SHADER_STAGE_VERTEX_BIT)
        add_buffer_robustness(features, choice->vertexInputs, input);

    if (choice->images == VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_DEVICE_DEFAULT_EXT)
        input->robust_image_access |= features->robustImageAccess || features->robustImageAccess2;
    else
        input->robust_image_access |=
            choice->images != VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_DISABLED_EXT;
}

/* What all stages share. They get the most robustness that any of them asks for. */
static struct compiler_input common_input(const struct pipeline_request *request)
{
    const struct physical_device *physical = request->device->physical;
    struct compiler_input input = {
        .isa = physical->isa,
        .layout = &pipeline_layout_from_handle(request->layout)->compiler,
        .subgroup_size = physical->properties.subgroupSize,
        .core_count = physical->properties.shaderSMCount,
        .core_slot_count = physical->properties.shaderWarpsPerSM,
        .max_subgroup_scratch_B = request->device->max_subgroup_scratch_B,
        .null_descriptors = request->device->features.nullDescriptor,
        .helpers_skip_loads = !physical->adapter.allows_privileged_methods,
        .has_group_base = request->flags & VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
        .debug = physical->instance->compiler_debug,
    };

    for (unsigned stage = 0; stage < COMPILER_STAGE_COUNT; stage++) {
        if (request->stages[stage])
            add_robustness(request, request->stages[stage], &input);
    }
    return input;
}

static struct hash extend_key(struct hash key, const struct compiler_input *input, struct hash code)
{
    const struct hash parts[] = {
        key,
        code,
        hash_bytes(input->entry_point, strlen(input->entry_point)),
        hash_bytes(input->specialisations,
                   input->specialisation_count * sizeof(input->specialisations[0])),
    };
    const uint32_t options[] = {
        input->stage,
        input->subgroup_size,
        input->subgroup_size_required,
        input->robust_buffer_access,
        input->robust_buffer_access2,
        input->robust_image_access,
        input->null_descriptors,
        input->helpers_skip_loads,
        input->has_group_base,
        input->core_count,
        input->max_subgroup_scratch_B,
        input->debug,
    };
    return hash_extend(hash_bytes(parts, sizeof(parts)), options, sizeof(options));
}

static VkResult read_stage(struct build *build, const VkPipelineShaderStageCreateInfo *stage,
                           struct compiler_input *input)
{
    read_subgroup_size(stage, input);

    struct hash code_hash;
    VkResult result = read_code(stage, input, &code_hash);
    if (result != VK_SUCCESS)
        return result;

    const VkSpecializationInfo *specialisation = stage->pSpecializationInfo;
    if (specialisation) {
        struct compiler_specialisation *constants = host_alloc(
            &build->request->device->allocator, specialisation->mapEntryCount * sizeof(*constants),
            VK_SYSTEM_ALLOCATION_SCOPE_COMMAND);
        if (!constants)
            return VK_ERROR_OUT_OF_HOST_MEMORY;

        input->specialisations = constants;
        input->specialisation_count = specialisation->mapEntryCount;
        result = read_specialisations(specialisation, constants);
    }

    build->key = extend_key(build->key, input, code_hash);
    return result;
}

static VkResult read_stages(struct build *build)
{
    const struct pipeline_request *request = build->request;
    build->key =
        hash_extend(pipeline_layout_from_handle(request->layout)->hash,
                    request->device->physical->properties.core.pipelineCacheUUID, VK_UUID_SIZE);
    if (request->graphics)
        build->key = hash_extend(build->key, request->graphics, sizeof(*request->graphics));

    struct compiler_input common = common_input(request);
    VkResult result = VK_SUCCESS;
    for (unsigned stage = 0; stage < COMPILER_STAGE_COUNT && result == VK_SUCCESS; stage++) {
        if (!request->stages[stage])
            continue;

        struct compiler_input *input = &build->inputs[build->input_count++];
        *input = common;
        input->stage = stage;
        result = read_stage(build, request->stages[stage], input);
    }
    return result;
}

static VkResult compile(struct build *build, struct binary **binary)
{
    const struct pipeline_request *request = build->request;
    struct compiler_input *first = &build->inputs[0];

    first->workspace = workspaces_take(&request->device->workspaces);
    first->workspace_B = WORKSPACE_B;
    if (!first->workspace)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    VkResult result = binary_compile(request->device, build->inputs, build->input_count,
                                     request->graphics, build->key, binary);
    workspaces_give_back(&request->device->workspaces, first->workspace);
    return result;
}

static VkResult load_or_compile(struct build *build, struct binary **binary)
{
    const struct pipeline_request *request = build->request;
    struct disk_cache *disk_cache = &request->device->disk_cache;

    /* Someone who asks for dumps wants the compiler to run. */
    *binary = build->inputs[0].debug & DUMPS ? NULL : disk_cache_load(disk_cache, build->key);
    if (*binary && binary_is_usable(request->device, *binary, request->graphics))
        return VK_SUCCESS;

    free(*binary);
    *binary = NULL;
    if (request->flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)
        return VK_PIPELINE_COMPILE_REQUIRED;

    VkResult result = compile(build, binary);
    if (result == VK_SUCCESS)
        disk_cache_store(disk_cache, *binary);
    return result;
}

static VkResult upload(const struct pipeline_request *request, const struct binary *binary,
                       struct pipeline *pipeline, struct compiler_graphics_info *graphics_info)
{
    struct device *device = request->device;
    pipeline->programs = host_alloc(choose_allocator(request->allocator, &device->allocator),
                                    binary->program_count * sizeof(*pipeline->programs),
                                    VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
    if (!pipeline->programs)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    const uint8_t *next = binary->body;
    while (pipeline->program_count < binary->program_count) {
        const struct binary_program *program = (const struct binary_program *)next;
        struct shader *shader = &pipeline->programs[pipeline->program_count++];
        VkResult result = heap_alloc(&device->code_heap, program->code_B, &shader->code);
        if (result != VK_SUCCESS)
            return result;

        memcpy(shader->code.map, program->code, program->code_B);
        shader->code_B = program->code_B;
        shader->pipeline = pipeline;
        shader->info = program->info;
        next += binary_program_size(program->code_B);
    }

    for (unsigned stage = 0; stage < COMPILER_STAGE_COUNT; stage++)
        pipeline->given_stages |= request->stages[stage] ? 1u << stage : 0;
    if (graphics_info)
        memcpy(graphics_info, next, binary->graphics_B);
    return VK_SUCCESS;
}

/* The stages are compiled together, so each gets an equal share of the time. */
static void give_feedback(const void *chain, bool was_in_cache, uint64_t duration_ns)
{
    const VkPipelineCreationFeedbackCreateInfo *wanted =
        find_in_chain(chain, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    if (!wanted)
        return;

    VkPipelineCreationFeedbackFlags flags = VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT;
    if (was_in_cache)
        flags |= VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;

    uint32_t stage_count = wanted->pipelineStageCreationFeedbackCount;
    *wanted->pPipelineCreationFeedback = (VkPipelineCreationFeedback){flags, duration_ns};
    for (uint32_t i = 0; i < stage_count; i++)
        wanted->pPipelineStageCreationFeedbacks[i] =
            (VkPipelineCreationFeedback){flags, duration_ns / stage_count};
}

VkResult pipeline_build(const struct pipeline_request *request, struct pipeline *pipeline,
                        struct compiler_graphics_info *graphics_info)
{
    uint64_t start_ns = winsys_now_ns();
    struct pipeline_cache *cache = pipeline_cache_from_handle(request->cache);
    struct build build = {.request = request};
    const struct binary *cached = NULL;
    struct binary *fresh = NULL;

    VkResult result = read_stages(&build);
    if (result == VK_SUCCESS && cache)
        cached = pipeline_cache_find(cache, build.key);
    if (cached && !binary_is_usable(request->device, cached, request->graphics))
        cached = NULL;
    if (result == VK_SUCCESS && !cached)
        result = load_or_compile(&build, &fresh);

    /* The pipeline is as good if the cache has no memory for it. */
    if (fresh && cache)
        pipeline_cache_add(cache, fresh, binary_size(fresh));

    if (cached || fresh)
        result = upload(request, cached ? cached : fresh, pipeline, graphics_info);
    if (result == VK_SUCCESS)
        give_feedback(request->chain, cached, winsys_now_ns() - start_ns);

    free(fresh);
    for (uint32_t i = 0; i < build.input_count; i++)
        host_free(&request->device->allocator, (void *)build.inputs[i].specialisations);
    return result;
}

bool add_pipeline_result(VkResult *overall, VkResult result, VkPipelineCreateFlags flags)
{
    if (result == VK_SUCCESS)
        return true;

    /* An error outranks VK_PIPELINE_COMPILE_REQUIRED. */
    if (*overall >= VK_SUCCESS)
        *overall = result;
    return !(flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT);
}
