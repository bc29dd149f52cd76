#include "icd/nv/graphics.h"
#include "icd/nv/image.h"

/* The pool keeps a few more for the driver's own work. */
#define MAX_SAMPLERS 4000

#define MAX_THREAD_SCRATCH_B (512 << 10)

/* How far the instruction cache fetches ahead. */
#define PREFETCH_B 2048

static enum compiler_isa isa_of(const struct nv_chip *chip)
{
    switch (chip->sm) {
    case 75:
        return COMPILER_ISA_SM75;
    case 86:
        return COMPILER_ISA_SM86;
    case 89:
        return COMPILER_ISA_SM89;
    default:
        return COMPILER_ISA_SM90;
    }
}

static void describe(struct physical_device *physical)
{
    const struct nv_chip *chip = nv_chip_by_name(physical->adapter.chip);
    struct properties *properties = &physical->properties;
    physical->chip = chip;
    physical->isa = isa_of(chip);

    properties->core.limits.pointSizeRange[1] = NV_MAX_POINT_SIZE;
    properties->core.limits.pointSizeGranularity = NV_POINT_SIZE_STEP;
    properties->core.limits.maxComputeSharedMemorySize = COMPILER_NV_MAX_SHARED_B;
    properties->core.limits.maxComputeWorkGroupSize[2] = NV_MAX_BLOCK_DEPTH;
    properties->core.limits.maxSamplerAllocationCount = MAX_SAMPLERS;
    properties->subgroupSize = NV_WARP_LANES;
    properties->minSubgroupSize = NV_WARP_LANES;
    properties->maxSubgroupSize = NV_WARP_LANES;
    properties->maxComputeWorkgroupSubgroups = MAX_WORKGROUP_SIZE / NV_WARP_LANES;

    /* Each instruction has its own modes. */
    properties->denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
    properties->roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;

    properties->transformFeedbackRasterizationStreamSelect = true;
    physical->features.core.pipelineStatisticsQuery = nv_has_3d_engine(physical);

    physical->extensions[EXTENSION_NV_shader_sm_builtins] = true;
    physical->features.shaderSMBuiltins = true;
    properties->shaderSMCount = physical->adapter.core_count;
    properties->shaderWarpsPerSM = chip->warps_per_sm;
}

const struct vendor nv_vendor = {
    .id = NV_PCI_VENDOR_ID,
    .name = "NVIDIA",

    /* Wide accesses must be aligned, and the compiler can only see offsets. */
    .buffer_alignment_B = MAX_BUFFER_ALIGNMENT_B,

    /* The copy engine does all transfers between buffers. */
    .shader_transfer_B = UINT64_MAX,

    .prefetch_B = PREFETCH_B,
    .max_subgroup_scratch_B = MAX_THREAD_SCRATCH_B * NV_WARP_LANES,
    .image_descriptor_B = 2 * sizeof(uint32_t),
    .sampler_descriptor_B = sizeof(uint32_t),
    .texel_buffer_descriptor_B = 2 * sizeof(uint32_t),
    .joins_handles = true,
    .set_alignment_B = NV_CONSTANT_BUFFER_ALIGNMENT_B,
    .tables[TABLE_IMAGES] = {NV_TEXTURE_HEADER_COUNT, TEXHEAD_WORDS * sizeof(uint32_t),
                             .is_shared = false},
    .tables[TABLE_SAMPLERS] = {NV_SAMPLER_COUNT, TEXSAMP_WORDS * sizeof(uint32_t),
                               .is_shared = true},
    .segment_multiple_words = 1,

    .device_data_B = sizeof(struct nv_device),
    .pipeline_data_B = sizeof(struct nv_pipeline),
    .command_data_B = sizeof(struct nv_commands),

    .describe = describe,
    .init_device = nv_init_graphics,
    .finish_device = nv_finish_graphics,
    .bind_image = nv_bind_image,
    .prepare_pipeline = nv_prepare_pipeline,
    .format_abilities = nv_format_abilities,
    .lay_out_image = nv_lay_out_image,
    .linear_level = nv_linear_level,
    .init_image_view = nv_init_image_view,
    .init_buffer_view = nv_init_buffer_view,
    .init_sampler = nv_init_sampler,
    .prepare_shader = nv_prepare_shader,
    .list_statistics = nv_list_statistics,
    .scratch_ring_size = nv_scratch_ring_size,
    .write_preamble = nv_write_preamble,
    .write_scratch_setup = nv_write_scratch_setup,

    .dispatch = nv_dispatch,
    .draw = nv_draw,
    .write_rendering = nv_write_rendering,
    .clear = nv_clear,
    .barrier = nv_barrier,
    .copy = nv_copy,
    .fill = nv_fill,
    .copy_texels = nv_copy_texels,
    .write_word = nv_write_word,
    .write_marker = nv_write_marker,
    .write_timestamp = nv_write_timestamp,
    .wait_for_word = nv_wait_for_word,

    .query_layout = nv_query_layout,
    .begin_query = nv_begin_query,
    .end_query = nv_end_query,
    .begin_feedback = nv_begin_feedback,
    .end_feedback = nv_end_feedback,
};
