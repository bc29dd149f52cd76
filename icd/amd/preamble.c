/* The state that every submission starts with, and the queue's rings. Tuning values are RADV's. */
#include "icd/amd/amd.h"

/* The scratch ring has a slot for every wave that the GPU can hold, unless that passes the budget.
 * The slots are shared out among up to four shader engines, and each needs a whole workgroup's.
 * Draws and dispatches may run at the same time, so each kind has a half. */
#define SCRATCH_WAVES_PER_UNIT 32
#define SCRATCH_BUDGET_B (UINT64_C(256) << 20)
#define FEWEST_SCRATCH_WAVES (4 * 32)

#define COHER_START_DELAY 32
#define MAX_TESS_LEVEL 64.0F
#define VERTEX_REUSE_DEPTH 30
#define LEGACY_VERTEX_REUSE_DEPTH 14
#define MAX_DEALLOCS_IN_WAVE 512
#define PS_REQUESTS_PER_UNIT 4
#define BIN_SIZE_128_PIXELS 2
#define RING_SIZE_UNIT_B 256

uint64_t amd_scratch_ring_size(const struct physical_device *physical, uint32_t subgroup_B)
{
    uint64_t wave_B = align_up(subgroup_B, COMPUTE_SCRATCH_GRANULE_B);
    uint64_t waves =
        MIN(SCRATCH_WAVES_PER_UNIT * physical->adapter.core_count, SCRATCH_BUDGET_B / 2 / wave_B);

    waves = CLAMP(waves, FEWEST_SCRATCH_WAVES, FIELD_MAX(COMPUTE_TMPRING_SIZE__WAVES));
    return 2 * wave_B * waves + AMD_RING_ALIGNMENT_B;
}

static uint64_t stage_rings(const struct queue *queue)
{
    return align_up(queue->tessellation_ring.range.address, AMD_RING_ALIGNMENT_B);
}

uint32_t *amd_write_scratch_setup(const struct queue *queue, uint32_t *words)
{
    const struct scratch_ring *ring = &queue->scratch;
    uint32_t granules = divide_round_up(ring->subgroup_B, COMPUTE_SCRATCH_GRANULE_B);
    uint64_t half_B = granules ? (ring->size_B - AMD_RING_ALIGNMENT_B) / 2 : 0;
    uint32_t waves = granules ? half_B / COMPUTE_SCRATCH_GRANULE_B / granules : 0;
    uint64_t start = align_up(ring->address, AMD_RING_ALIGNMENT_B);

    words = AMD_SET(words, COMPUTE_TMPRING_SIZE,
                    FIELD(COMPUTE_TMPRING_SIZE__WAVES, waves) |
                        FIELD(COMPUTE_TMPRING_SIZE__WAVESIZE, granules));
    words = amd_begin_registers(words, COMPUTE_USER_DATA_0, COMPILER_AMD_RING_SGPRS);
    words = amd_write_address(words, start + half_B);
    if (!queue->can_draw)
        return words;

    static const uint32_t registers[] = {
        SPI_SHADER_USER_DATA_ADDR_LO_HS,
        SPI_SHADER_USER_DATA_ADDR_LO_GS,
        SPI_SHADER_USER_DATA_VS_0,
        SPI_SHADER_USER_DATA_PS_0,
    };
    for (unsigned i = 0; i < ARRAY_LENGTH(registers); i++)
        words = AMD_SET(words, registers[i], start >> COMPILER_AMD_RING_SHIFT,
                        stage_rings(queue) >> COMPILER_AMD_RING_SHIFT);
    return AMD_SET(words, SPI_TMPRING_SIZE,
                   FIELD(SPI_TMPRING_SIZE__WAVES, waves) |
                       FIELD(SPI_TMPRING_SIZE__WAVESIZE, granules));
}

/* The geometry engine must be idle while its rings change. */
static uint32_t *write_stage_rings(uint64_t rings, uint32_t *words)
{
    uint64_t factors = rings + COMPILER_AMD_FACTOR_RING_AT_B;

    words = amd_write_event(words, VS_PARTIAL_FLUSH, EVENT_INDEX_PARTIAL_FLUSH);
    words = amd_write_event(words, VGT_FLUSH, EVENT_INDEX_OTHER);
    words = AMD_SET(words, VGT_ESGS_RING_SIZE, 0, COMPILER_AMD_GEOMETRY_RING_B / RING_SIZE_UNIT_B);
    words = AMD_SET(words, VGT_TF_RING_SIZE, COMPILER_AMD_FACTOR_RING_B / sizeof(uint32_t),
                    FIELD(VGT_HS_OFFCHIP_PARAM__OFFCHIP_BUFFERING,
                          COMPILER_AMD_PATCH_RING_B / COMPILER_AMD_PATCH_BLOCK_B - 1) |
                        FIELD(VGT_HS_OFFCHIP_PARAM__OFFCHIP_GRANULARITY, X_8K_DWORDS),
                    amd_address_low(factors));
    return AMD_SET(words, VGT_TF_MEMORY_BASE_HI, amd_address_high(factors));
}

static uint32_t *set_units(uint32_t *words, uint32_t address, uint32_t value)
{
    return amd_set_indexed(words, address, SET_SH_REG_INDEX_APPLY_KMD_CU_AND_MASK, value);
}

/* Every stage may run on every compute unit. That is safe because no wave starts before it has room
 * for its exports. */
static uint32_t *write_shader_defaults(uint32_t *words)
{
    const uint32_t everywhere = FIELD_MASK(SPI_SHADER_PGM_RSRC3_PS__CU_EN) |
                                FIELD_MASK(SPI_SHADER_PGM_RSRC3_PS__WAVE_LIMIT);

    words = set_units(words, SPI_SHADER_PGM_RSRC3_PS, everywhere);
    words = set_units(words, SPI_SHADER_PGM_RSRC3_VS, everywhere);
    words = set_units(words, SPI_SHADER_PGM_RSRC3_GS, everywhere);
    words = set_units(words, SPI_SHADER_PGM_RSRC3_HS,
                      FIELD_MASK(SPI_SHADER_PGM_RSRC3_HS__CU_EN) |
                          FIELD_MASK(SPI_SHADER_PGM_RSRC3_HS__WAVE_LIMIT));
    words = set_units(words, SPI_SHADER_PGM_RSRC4_PS, FIELD_MASK(SPI_SHADER_PGM_RSRC4_PS__CU_EN));
    words = set_units(words, SPI_SHADER_PGM_RSRC4_VS, FIELD_MASK(SPI_SHADER_PGM_RSRC4_PS__CU_EN));
    words = set_units(words, SPI_SHADER_PGM_RSRC4_GS, FIELD_MASK(SPI_SHADER_PGM_RSRC4_GS__CU_EN));
    words = set_units(words, SPI_SHADER_PGM_RSRC4_HS, FIELD_MASK(SPI_SHADER_PGM_RSRC4_HS__CU_EN));
    words = AMD_SET(words, SPI_SHADER_LATE_ALLOC_VS, 0);
    words = AMD_SET(words, GE_PC_ALLOC, FIELD_MASK(GE_PC_ALLOC__NUM_PC_LINES));

    words = AMD_SET(
        words, SPI_SHADER_REQ_CTRL_PS,
        FLAG(SPI_SHADER_REQ_CTRL_PS__SOFT_GROUPING_EN) |
            FIELD(SPI_SHADER_REQ_CTRL_PS__NUMBER_OF_REQUESTS_PER_CU, PS_REQUESTS_PER_UNIT - 1));
    words = AMD_SET(words, SPI_SHADER_REQ_CTRL_VS, 0);
    words = AMD_SET(words, SPI_SHADER_USER_ACCUM_PS_0, 0, 0, 0, 0);
    words = AMD_SET(words, SPI_SHADER_USER_ACCUM_VS_0, 0, 0, 0, 0);
    words = AMD_SET(words, SPI_SHADER_USER_ACCUM_ESGS_0, 0, 0, 0, 0);
    return AMD_SET(words, SPI_SHADER_USER_ACCUM_LSHS_0, 0, 0, 0, 0);
}

static uint32_t *write_geometry_defaults(uint32_t *words)
{
    words = AMD_SET(words, GE_MIN_VTX_INDX, 0, 0);
    words = AMD_SET(words, GE_MAX_VTX_INDX, UINT32_MAX, 0);
    words = AMD_SET(words, GE_STEREO_CNTL, 0);
    words = AMD_SET(words, GE_USER_VGPR_EN, 0, 0);

    /* Only as many bits of this are compared as an index has. */
    words = AMD_SET(words, VGT_MULTI_PRIM_IB_RESET_INDX, UINT32_MAX);
    words = AMD_SET(words, VGT_HOS_MAX_TESS_LEVEL, float_to_bits(MAX_TESS_LEVEL));
    words = AMD_SET(words, VGT_ESGS_RING_ITEMSIZE, 1);
    words = AMD_SET(words, VGT_TESS_DISTRIBUTION,
                    FIELD(VGT_TESS_DISTRIBUTION__ACCUM_ISOLINE, 12) |
                        FIELD(VGT_TESS_DISTRIBUTION__ACCUM_TRI, 30) |
                        FIELD(VGT_TESS_DISTRIBUTION__ACCUM_QUAD, 24) |
                        FIELD(VGT_TESS_DISTRIBUTION__DONUT_SPLIT, 24) |
                        FIELD(VGT_TESS_DISTRIBUTION__TRAP_SPLIT, 6));
    words = AMD_SET(words, VGT_VERTEX_REUSE_BLOCK_CNTL, LEGACY_VERTEX_REUSE_DEPTH);
    words = AMD_SET(words, PA_CL_NGG_CNTL,
                    FIELD(PA_CL_NGG_CNTL__VERTEX_REUSE_DEPTH, VERTEX_REUSE_DEPTH));
    words = AMD_SET(words, SPI_SHADER_IDX_FORMAT,
                    FIELD(SPI_SHADER_IDX_FORMAT__IDX0_EXPORT_FORMAT, SPI_SHADER_1COMP));
    return AMD_SET(
        words, PA_CL_VTE_CNTL,
        FLAG(PA_CL_VTE_CNTL__VPORT_X_SCALE_ENA) | FLAG(PA_CL_VTE_CNTL__VPORT_X_OFFSET_ENA) |
            FLAG(PA_CL_VTE_CNTL__VPORT_Y_SCALE_ENA) | FLAG(PA_CL_VTE_CNTL__VPORT_Y_OFFSET_ENA) |
            FLAG(PA_CL_VTE_CNTL__VPORT_Z_SCALE_ENA) | FLAG(PA_CL_VTE_CNTL__VPORT_Z_OFFSET_ENA) |
            FLAG(PA_CL_VTE_CNTL__VTX_W0_FMT));
}

static uint32_t *write_raster_defaults(const struct physical_device *physical, uint32_t *words)
{
    const float *sizes = physical->properties.core.limits.pointSizeRange;

    words = AMD_SET(words, PA_SU_VTX_CNTL,
                    FLAG(PA_SU_VTX_CNTL__PIX_CENTER) |
                        FIELD(PA_SU_VTX_CNTL__ROUND_MODE, X_ROUND_TO_EVEN) |
                        FIELD(PA_SU_VTX_CNTL__QUANT_MODE, X_16_8_FIXED_POINT_1_256TH));
    words = AMD_SET(words, PA_SU_PRIM_FILTER_CNTL,
                    FLAG(PA_SU_PRIM_FILTER_CNTL__XMAX_RIGHT_EXCLUSION) |
                        FLAG(PA_SU_PRIM_FILTER_CNTL__YMAX_BOTTOM_EXCLUSION),
                    FLAG(PA_SU_SMALL_PRIM_FILTER_CNTL__SMALL_PRIM_FILTER_ENABLE) |
                        FLAG(PA_SU_SMALL_PRIM_FILTER_CNTL__SC_1XMSAA_COMPATIBLE_DISABLE));
    words = AMD_SET(words, PA_SU_POINT_SIZE,
                    FIELD(PA_SU_POINT_SIZE__WIDTH, PA_SU_SIZE_STEPS) |
                        FIELD(PA_SU_POINT_SIZE__HEIGHT, PA_SU_SIZE_STEPS),
                    FIELD(PA_SU_POINT_MINMAX__MIN_SIZE, sizes[0] * PA_SU_SIZE_STEPS) |
                        FIELD(PA_SU_POINT_MINMAX__MAX_SIZE, sizes[1] * PA_SU_SIZE_STEPS));
    words = AMD_SET(words, PA_SU_LINE_STIPPLE_VALUE, 0, 0);
    words = AMD_SET(words, SPI_INTERP_CONTROL_0,
                    FLAG(SPI_INTERP_CONTROL_0__FLAT_SHADE_ENA) |
                        FLAG(SPI_INTERP_CONTROL_0__PNT_SPRITE_ENA) |
                        FIELD(SPI_INTERP_CONTROL_0__PNT_SPRITE_OVRD_X, SPI_PNT_SPRITE_SEL_S) |
                        FIELD(SPI_INTERP_CONTROL_0__PNT_SPRITE_OVRD_Y, SPI_PNT_SPRITE_SEL_T) |
                        FIELD(SPI_INTERP_CONTROL_0__PNT_SPRITE_OVRD_Z, SPI_PNT_SPRITE_SEL_0) |
                        FIELD(SPI_INTERP_CONTROL_0__PNT_SPRITE_OVRD_W, SPI_PNT_SPRITE_SEL_1));

    words = AMD_SET(words, PA_SC_BINNER_CNTL_0,
                    FIELD(PA_SC_BINNER_CNTL_0__BINNING_MODE, DISABLE_BINNING_USE_NEW_SC) |
                        FIELD(PA_SC_BINNER_CNTL_0__BIN_SIZE_X_EXTEND, BIN_SIZE_128_PIXELS) |
                        FIELD(PA_SC_BINNER_CNTL_0__BIN_SIZE_Y_EXTEND, BIN_SIZE_128_PIXELS) |
                        FLAG(PA_SC_BINNER_CNTL_0__DISABLE_START_OF_PRIM) |
                        FLAG(PA_SC_BINNER_CNTL_0__FLUSH_ON_BINNING_TRANSITION));
    return AMD_SET(words, PA_SC_NGG_MODE_CNTL,
                   FIELD(PA_SC_NGG_MODE_CNTL__MAX_DEALLOCS_IN_WAVE, MAX_DEALLOCS_IN_WAVE));
}

static uint32_t *write_output_defaults(uint32_t *words)
{
    words = AMD_SET(words, DB_RENDER_OVERRIDE,
                    FIELD(DB_RENDER_OVERRIDE__FORCE_HIS_ENABLE0, FORCE_DISABLE) |
                        FIELD(DB_RENDER_OVERRIDE__FORCE_HIS_ENABLE1, FORCE_DISABLE),
                    FIELD(DB_RENDER_OVERRIDE2__CENTROID_COMPUTATION_MODE, 1));
    words = AMD_SET(words, DB_DFSM_CONTROL, FIELD(DB_DFSM_CONTROL__PUNCHOUT_MODE, DFSM_FORCE_OFF));
    words = AMD_SET(words, DB_DEPTH_INFO, FLAG(DB_DEPTH_INFO__RESOURCE_LEVEL));
    return AMD_SET(words, SX_PS_DOWNCONVERT_CONTROL,
                   FIELD_MASK(SX_PS_DOWNCONVERT_CONTROL__FMT_MAPPING_DISABLE));
}

static uint32_t *write_graphics_state(const struct queue *queue, uint64_t borders, uint32_t *words)
{
    *words++ = PM4_HEADER(IT_CONTEXT_CONTROL, 2);
    *words++ = FLAG(CONTEXT_CONTROL__UPDATE_ENABLES);
    *words++ = FLAG(CONTEXT_CONTROL__UPDATE_ENABLES);
    *words++ = PM4_HEADER(IT_CLEAR_STATE, 1);
    *words++ = 0;

    words = write_shader_defaults(words);
    words = write_geometry_defaults(words);
    words = write_raster_defaults(queue->device->physical, words);
    words = write_output_defaults(words);
    words = AMD_SET(words, TA_BC_BASE_ADDR, amd_address_low(borders), amd_address_high(borders));
    return stage_rings(queue) ? write_stage_rings(stage_rings(queue), words) : words;
}

uint32_t *amd_write_preamble(const struct queue *queue, uint32_t *words)
{
    uint64_t borders = queue->device->tables[TABLE_SAMPLERS].memory.range.address;
    if (queue->can_draw)
        words = write_graphics_state(queue, borders, words);

    const uint32_t all_units = FIELD_MASK(COMPUTE_STATIC_THREAD_MGMT_SE0__SA0_CU_EN) |
                               FIELD_MASK(COMPUTE_STATIC_THREAD_MGMT_SE0__SA1_CU_EN);
    words = AMD_SET(words, CP_COHER_START_DELAY, COHER_START_DELAY);
    words = AMD_SET(words, TA_CS_BC_BASE_ADDR, amd_address_low(borders), amd_address_high(borders));
    words = AMD_SET(words, COMPUTE_STATIC_THREAD_MGMT_SE0, all_units, all_units);
    words = AMD_SET(words, COMPUTE_STATIC_THREAD_MGMT_SE2, all_units, all_units);
    words = AMD_SET(words, COMPUTE_START_X, 0, 0, 0);
    words = AMD_SET(words, COMPUTE_USER_ACCUM_0, 0, 0, 0, 0);
    words = AMD_SET(words, COMPUTE_DISPATCH_TUNNEL, 0);

    /* The host and other queues may have written anything, code and descriptors included. */
    return amd_write_fresh_start(queue, words);
}
