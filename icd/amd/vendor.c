#include "hw/amd/chips.h"
#include "hw/amd/pm4/descriptors.h"
#include "icd/amd/amd.h"

#define MAX_WORKGROUP_SIZE 1024
#define MAX_SHARED_B 65536
#define WAVE32 32
#define WAVE64 64

/* Instructions are fetched three lines of 64 bytes ahead, and a scalar load takes up to one. */
#define PREFETCH_B 256

#define IB_MULTIPLE_WORDS 8

/* A raw buffer: its size counts bytes, and any access that ends past it is dropped. */
#define BUFFER_DESCRIPTOR_WORD                            \
    (FIELD(SQ_BUF_RSRC_WORD3__DST_SEL_X, SQ_SEL_X) |      \
     FIELD(SQ_BUF_RSRC_WORD3__DST_SEL_Y, SQ_SEL_Y) |      \
     FIELD(SQ_BUF_RSRC_WORD3__DST_SEL_Z, SQ_SEL_Z) |      \
     FIELD(SQ_BUF_RSRC_WORD3__DST_SEL_W, SQ_SEL_W) |      \
     FIELD(SQ_BUF_RSRC_WORD3__FORMAT, BUF_FMT_32_FLOAT) | \
     FLAG(SQ_BUF_RSRC_WORD3__RESOURCE_LEVEL) |            \
     FIELD(SQ_BUF_RSRC_WORD3__OOB_SELECT, SQ_OOB_COMPLETE))

static void describe_workgroups(struct properties *properties)
{
    VkPhysicalDeviceLimits *limits = &properties->core.limits;
    limits->maxComputeSharedMemorySize = MAX_SHARED_B;
    limits->maxComputeWorkGroupInvocations = MAX_WORKGROUP_SIZE;
    for (unsigned axis = 0; axis < 3; axis++) {
        limits->maxComputeWorkGroupSize[axis] = MAX_WORKGROUP_SIZE;
        limits->maxComputeWorkGroupCount[axis] =
            axis == 0 ? UINT32_MAX : COMPILER_MAX_GROUP_COUNT_YZ;
    }

    properties->subgroupSize = WAVE64;
    properties->minSubgroupSize = WAVE32;
    properties->maxSubgroupSize = WAVE64;
    properties->maxComputeWorkgroupSubgroups = MAX_WORKGROUP_SIZE / WAVE32;
}

static void describe_float_controls(struct properties *properties)
{
    /* One field of the mode register serves both 16 and 64 bits. */
    properties->denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY;
    properties->roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY;

    properties->shaderSignedZeroInfNanPreserveFloat16 = true;
    properties->shaderSignedZeroInfNanPreserveFloat32 = true;
    properties->shaderSignedZeroInfNanPreserveFloat64 = true;
    properties->shaderDenormPreserveFloat16 = true;
    properties->shaderDenormPreserveFloat32 = true;
    properties->shaderDenormPreserveFloat64 = true;
    properties->shaderDenormFlushToZeroFloat16 = true;
    properties->shaderDenormFlushToZeroFloat32 = true;
    properties->shaderDenormFlushToZeroFloat64 = true;
    properties->shaderRoundingModeRTEFloat16 = true;
    properties->shaderRoundingModeRTEFloat32 = true;
    properties->shaderRoundingModeRTEFloat64 = true;
    properties->shaderRoundingModeRTZFloat16 = true;
    properties->shaderRoundingModeRTZFloat32 = true;
    properties->shaderRoundingModeRTZFloat64 = true;
}

static void describe_dot_products(struct properties *properties)
{
    properties->integerDotProduct4x8BitPackedUnsignedAccelerated = true;
    properties->integerDotProduct4x8BitPackedSignedAccelerated = true;
    properties->integerDotProductAccumulatingSaturating4x8BitPackedUnsignedAccelerated = true;
    properties->integerDotProductAccumulatingSaturating4x8BitPackedSignedAccelerated = true;
}

static void describe(struct physical_device *physical)
{
    describe_workgroups(&physical->properties);
    describe_float_controls(&physical->properties);
    describe_dot_products(&physical->properties);
}

const struct vendor amd_vendor = {
    .id = AMD_PCI_VENDOR_ID,
    .name = "AMD",
    .isa = COMPILER_ISA_GFX10_3,
    .buffer_descriptor_word = BUFFER_DESCRIPTOR_WORD,
    .prefetch_B = PREFETCH_B,
    .max_subgroup_scratch_B = FIELD_MAX(COMPUTE_TMPRING_SIZE__WAVESIZE) * COMPUTE_SCRATCH_GRANULE_B,
    .segment_multiple_words = IB_MULTIPLE_WORDS,
    .padding_word = PM4_NOP_PAD,

    .describe = describe,
    .prepare_shader = amd_prepare_shader,
    .list_statistics = amd_list_statistics,
    .scratch_ring_size = amd_scratch_ring_size,
    .write_preamble = amd_write_preamble,
    .write_scratch_setup = amd_write_scratch_setup,

    .dispatch = amd_dispatch,
    .barrier = amd_barrier,
    .copy = amd_copy,
    .fill = amd_fill,
    .write_word = amd_write_word,
    .write_timestamp = amd_write_timestamp,
    .wait_for_word = amd_wait_for_word,
};
