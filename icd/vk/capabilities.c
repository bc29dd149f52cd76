#include "icd/vk/capabilities.h"

#include "compiler/compiler.h"

const struct features common_features = {
    .core.robustBufferAccess = true,
    .core.shaderFloat64 = true,
    .core.shaderInt16 = true,
    .core.shaderInt64 = true,
    .core.shaderUniformBufferArrayDynamicIndexing = true,
    .core.shaderStorageBufferArrayDynamicIndexing = true,

    .storageBuffer16BitAccess = true,
    .uniformAndStorageBuffer16BitAccess = true,
    .storagePushConstant16 = true,
    .storageBuffer8BitAccess = true,
    .uniformAndStorageBuffer8BitAccess = true,
    .storagePushConstant8 = true,
    .scalarBlockLayout = true,
    .uniformBufferStandardLayout = true,
    .variablePointersStorageBuffer = true,
    .variablePointers = true,
    .bufferDeviceAddress = true,
    .vulkanMemoryModel = true,
    .vulkanMemoryModelDeviceScope = true,
    .vulkanMemoryModelAvailabilityVisibilityChains = true,
    .shaderZeroInitializeWorkgroupMemory = true,

    .shaderFloat16 = true,
    .shaderInt8 = true,
    .shaderIntegerDotProduct = true,
    .shaderBufferInt64Atomics = true,
    .shaderSharedInt64Atomics = true,
    .shaderSubgroupClock = true,
    .shaderDeviceClock = true,

    .shaderSubgroupExtendedTypes = true,
    .subgroupBroadcastDynamicId = true,
    .subgroupSizeControl = true,
    .computeFullSubgroups = true,

    .runtimeDescriptorArray = true,
    .shaderUniformBufferArrayNonUniformIndexing = true,
    .shaderStorageBufferArrayNonUniformIndexing = true,
    .descriptorBindingUniformBufferUpdateAfterBind = true,
    .descriptorBindingStorageBufferUpdateAfterBind = true,
    .descriptorBindingUpdateUnusedWhilePending = true,
    .descriptorBindingPartiallyBound = true,
    .descriptorBindingVariableDescriptorCount = true,
    .inlineUniformBlock = true,
    .descriptorBindingInlineUniformBlockUpdateAfterBind = true,

    .pipelineCreationCacheControl = true,
    .pipelineExecutableInfo = true,
    .pipelineRobustness = true,
    .hostQueryReset = true,
    .maintenance4 = true,
    .privateData = true,
    .synchronization2 = true,
    .timelineSemaphore = true,
};

/* The limits of graphics and textures stay zero. Those of their descriptors do not: a layout may
 * name them. */
const struct properties common_properties = {
    .core.limits =
        {
            .maxUniformBufferRange = MAX_BUFFER_RANGE_B,
            .maxStorageBufferRange = MAX_BUFFER_RANGE_B,
            .minTexelBufferOffsetAlignment = MAX_BUFFER_ALIGNMENT_B,
            .maxPushConstantsSize = MAX_PUSH_CONSTANTS_B,

            .maxImageDimension1D = MAX_IMAGE_SIZE,
            .maxImageDimension2D = MAX_IMAGE_SIZE,
            .maxImageDimension3D = MAX_IMAGE_DEPTH,
            .maxImageDimensionCube = MAX_IMAGE_SIZE,
            .maxImageArrayLayers = MAX_IMAGE_DEPTH,

            .maxMemoryAllocationCount = UINT32_MAX,
            .maxSamplerAllocationCount = 1 << 16,
            .minMemoryMapAlignment = 4096,
            .nonCoherentAtomSize = 64,
            .bufferImageGranularity = 1,
            .optimalBufferCopyOffsetAlignment = 4,
            .optimalBufferCopyRowPitchAlignment = 1,

            .maxBoundDescriptorSets = MAX_SETS,
            .maxPerStageDescriptorSamplers = MAX_DESCRIPTORS,
            .maxPerStageDescriptorUniformBuffers = MAX_DESCRIPTORS,
            .maxPerStageDescriptorStorageBuffers = MAX_DESCRIPTORS,
            .maxPerStageDescriptorSampledImages = MAX_DESCRIPTORS,
            .maxPerStageDescriptorStorageImages = MAX_DESCRIPTORS,
            .maxPerStageDescriptorInputAttachments = MAX_DESCRIPTORS,
            .maxPerStageResources = MAX_DESCRIPTORS,
            .maxDescriptorSetSamplers = MAX_DESCRIPTORS,
            .maxDescriptorSetUniformBuffers = MAX_DESCRIPTORS,
            .maxDescriptorSetStorageBuffers = MAX_DESCRIPTORS,
            .maxDescriptorSetSampledImages = MAX_DESCRIPTORS,
            .maxDescriptorSetStorageImages = MAX_DESCRIPTORS,
            .maxDescriptorSetInputAttachments = MAX_DESCRIPTORS,
            .maxDescriptorSetUniformBuffersDynamic = MAX_DYNAMIC_BUFFERS / 2,
            .maxDescriptorSetStorageBuffersDynamic = MAX_DYNAMIC_BUFFERS / 2,

            .maxComputeWorkGroupInvocations = MAX_WORKGROUP_SIZE,
            .maxComputeWorkGroupSize = {MAX_WORKGROUP_SIZE, MAX_WORKGROUP_SIZE, MAX_WORKGROUP_SIZE},
            .maxComputeWorkGroupCount = {INT32_MAX, COMPILER_MAX_GROUP_COUNT_YZ,
                                         COMPILER_MAX_GROUP_COUNT_YZ},

            .timestampComputeAndGraphics = true,
            .discreteQueuePriorities = 2,
        },

    .maxPerSetDescriptors = MAX_DESCRIPTORS,
    .maxPushDescriptors = MAX_PUSH_DESCRIPTORS,
    .maxUpdateAfterBindDescriptorsInAllPools = 8 * MAX_DESCRIPTORS,
    .maxPerStageDescriptorUpdateAfterBindSamplers = MAX_DESCRIPTORS,
    .maxPerStageDescriptorUpdateAfterBindUniformBuffers = MAX_DESCRIPTORS,
    .maxPerStageDescriptorUpdateAfterBindStorageBuffers = MAX_DESCRIPTORS,
    .maxPerStageDescriptorUpdateAfterBindSampledImages = MAX_DESCRIPTORS,
    .maxPerStageDescriptorUpdateAfterBindStorageImages = MAX_DESCRIPTORS,
    .maxPerStageDescriptorUpdateAfterBindInputAttachments = MAX_DESCRIPTORS,
    .maxPerStageUpdateAfterBindResources = MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindSamplers = MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindUniformBuffers = MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindStorageBuffers = MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindSampledImages = MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindStorageImages = MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindInputAttachments = MAX_DESCRIPTORS,
    .maxDescriptorSetUpdateAfterBindUniformBuffersDynamic = MAX_DYNAMIC_BUFFERS / 2,
    .maxDescriptorSetUpdateAfterBindStorageBuffersDynamic = MAX_DYNAMIC_BUFFERS / 2,

    .maxInlineUniformBlockSize = MAX_INLINE_BLOCK_B,
    .maxInlineUniformTotalSize = MAX_INLINE_BLOCKS * MAX_INLINE_BLOCK_B,
    .maxPerStageDescriptorInlineUniformBlocks = MAX_INLINE_BLOCKS,
    .maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks = MAX_INLINE_BLOCKS,
    .maxDescriptorSetInlineUniformBlocks = MAX_INLINE_BLOCKS,
    .maxDescriptorSetUpdateAfterBindInlineUniformBlocks = MAX_INLINE_BLOCKS,

    .storageTexelBufferOffsetAlignmentBytes = MAX_BUFFER_ALIGNMENT_B,
    .uniformTexelBufferOffsetAlignmentBytes = MAX_BUFFER_ALIGNMENT_B,

    .robustBufferAccessUpdateAfterBind = true,
    .defaultRobustnessStorageBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT,
    .defaultRobustnessUniformBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT,
    .defaultRobustnessVertexInputs = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT,
    .defaultRobustnessImages = VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_DISABLED_EXT,

    .subgroupSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT,
    .requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT,
    .subgroupSupportedOperations =
        VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
        VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
        VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT |
        VK_SUBGROUP_FEATURE_CLUSTERED_BIT | VK_SUBGROUP_FEATURE_QUAD_BIT,

    .shaderSignedZeroInfNanPreserveFloat16 = true,
    .shaderSignedZeroInfNanPreserveFloat32 = true,
    .shaderSignedZeroInfNanPreserveFloat64 = true,
    .shaderDenormPreserveFloat16 = true,
    .shaderDenormPreserveFloat32 = true,
    .shaderDenormPreserveFloat64 = true,
    .shaderDenormFlushToZeroFloat32 = true,
    .shaderRoundingModeRTEFloat16 = true,
    .shaderRoundingModeRTEFloat32 = true,
    .shaderRoundingModeRTEFloat64 = true,
    .shaderRoundingModeRTZFloat32 = true,
    .shaderRoundingModeRTZFloat64 = true,

    .integerDotProduct4x8BitPackedUnsignedAccelerated = true,
    .integerDotProduct4x8BitPackedSignedAccelerated = true,

    .maxTimelineSemaphoreValueDifference = UINT64_MAX,
};
