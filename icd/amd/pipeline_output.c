/* The registers of a graphics pipeline from the rasteriser on: the fragment stage, multisampling
 * and blending. */
#include "hw/sample_positions.h"
#include "icd/amd/graphics.h"

#define LOCATION_BITS 4
#define LOCATIONS_PER_WORD 4
#define PRIORITIES_PER_WORD 8
#define WALK_FENCE_SIZE 3

/* ---- The fragment stage ---- */

static uint32_t shader_control(const struct compiler_fragment_info *fragment)
{
    static const uint8_t changes[] = {
        [COMPILER_DEPTH_GREATER] = EXPORT_GREATER_THAN_Z,
        [COMPILER_DEPTH_LESS] = EXPORT_LESS_THAN_Z,
        [COMPILER_DEPTH_UNCHANGED] = EXPORT_ANY_Z,
    };
    bool must_run = fragment->writes_memory;
    bool tests_late = must_run && !fragment->has_early_tests;

    return FIELD(DB_SHADER_CONTROL__Z_EXPORT_ENABLE, fragment->writes_depth) |
           FIELD(DB_SHADER_CONTROL__MASK_EXPORT_ENABLE, fragment->writes_sample_mask) |
           FIELD(DB_SHADER_CONTROL__KILL_ENABLE, fragment->demotes) |
           FIELD(DB_SHADER_CONTROL__Z_ORDER, tests_late ? LATE_Z : EARLY_Z_THEN_LATE_Z) |
           FIELD(DB_SHADER_CONTROL__DEPTH_BEFORE_SHADER, fragment->has_early_tests) |
           FIELD(DB_SHADER_CONTROL__EXEC_ON_HIER_FAIL, must_run) |
           FIELD(DB_SHADER_CONTROL__EXEC_ON_NOOP, must_run) |
           FIELD(DB_SHADER_CONTROL__CONSERVATIVE_Z_EXPORT, changes[fragment->depth_change]);
}

static uint32_t *write_attributes(const struct compiler_amd_fragment_info *info, uint32_t *words)
{
    if (!info->attribute_count)
        return words;

    words = amd_begin_registers(words, SPI_PS_INPUT_CNTL_0, info->attribute_count);
    for (unsigned i = 0; i < info->attribute_count; i++)
        *words++ = FIELD(SPI_PS_INPUT_CNTL_0__OFFSET, i) |
                   FIELD(SPI_PS_INPUT_CNTL_0__FLAT_SHADE, info->flat_attributes >> i);

    if (info->reads_point_coordinate)
        words[-1] = FIELD(SPI_PS_INPUT_CNTL_0__OFFSET, PS_INPUT_OFFSET_DEFAULT) |
                    FLAG(SPI_PS_INPUT_CNTL_0__PT_SPRITE_TEX);
    return words;
}

/* Without BC_OPTIMIZE_DISABLE, a wave whose pixels are all covered gets no centroids. */
uint32_t *amd_write_fragment_block(const struct graphics_pipeline *pipeline,
                                   const struct compiler_amd_info *info, uint32_t *words)
{
    const uint32_t centroids =
        FLAG(SPI_PS_INPUT_ENA__PERSP_CENTROID_ENA) | FLAG(SPI_PS_INPUT_ENA__LINEAR_CENTROID_ENA);
    bool shades_samples = pipeline->fixed.shaded_samples > 1;

    words = write_attributes(&info->fragment, words);
    words = AMD_SET(words, SPI_PS_INPUT_ENA, info->input_vgprs, info->input_vgprs);
    words = AMD_SET(
        words, SPI_PS_IN_CONTROL,
        FIELD(SPI_PS_IN_CONTROL__NUM_INTERP, info->fragment.attribute_count) |
            FIELD(SPI_PS_IN_CONTROL__BC_OPTIMIZE_DISABLE, (info->input_vgprs & centroids) != 0));
    words = AMD_SET(words, SPI_BARYC_CNTL,
                    FIELD(SPI_BARYC_CNTL__POS_FLOAT_LOCATION,
                          shades_samples ? POS_FLOAT_AT_SAMPLE : POS_FLOAT_AT_CENTER));
    words = AMD_SET(words, SPI_SHADER_Z_FORMAT, info->fragment.depth_format,
                    info->fragment.colour_formats);
    return AMD_SET(words, DB_SHADER_CONTROL, shader_control(&pipeline->info.fragment));
}

/* ---- Multisampling ---- */

/* Returns the greatest distance of a sample from the centre along an axis. The standard positions
 * are in the order of their distances, which is the one in which centroids try them. */
static unsigned place_samples(unsigned samples, uint32_t locations[2], uint32_t *priorities)
{
    unsigned farthest = 0;

    for (unsigned i = 0; i < 2 * samples; i++) {
        struct sample_position position = standard_sample_position(samples, i / 2);
        int offset = (i % 2 ? position.y : position.x) - SAMPLE_LOCATION_STEPS / 2;

        locations[i / 2 / LOCATIONS_PER_WORD] |= ((uint32_t)offset & low_bits(LOCATION_BITS))
                                                 << i * LOCATION_BITS % 32;
        farthest = MAX(farthest, (unsigned)(offset < 0 ? -offset : offset));
    }
    for (unsigned i = 0; i < PRIORITIES_PER_WORD; i++)
        *priorities |= i % samples << LOCATION_BITS * i;
    return farthest;
}

static uint32_t *write_samples(const struct fixed_state *fixed, unsigned samples, uint32_t *words)
{
    uint32_t locations[2] = {0};
    uint32_t priorities = 0;
    unsigned farthest = place_samples(samples, locations, &priorities);
    unsigned shift = lowest_bit(samples);
    uint32_t mask = (uint16_t)fixed->sample_mask * 0x10001U; /* for each of two pixels */

    words = amd_begin_registers(words, PA_SC_AA_SAMPLE_LOCS_PIXEL_X0Y0_0, 4 * 4 + 2);
    for (unsigned i = 0; i < 4 * 4; i++)
        *words++ = i % 4 < ARRAY_LENGTH(locations) ? locations[i % 4] : 0;
    *words++ = mask;
    *words++ = mask;

    words = AMD_SET(words, PA_SC_CENTROID_PRIORITY_0, priorities, priorities,
                    FIELD(PA_SC_LINE_CNTL__PERPENDICULAR_ENDCAP_ENA,
                          fixed->line_mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT),
                    FIELD(PA_SC_AA_CONFIG__MSAA_NUM_SAMPLES, shift) |
                        FIELD(PA_SC_AA_CONFIG__MSAA_EXPOSED_SAMPLES, shift) |
                        FIELD(PA_SC_AA_CONFIG__MAX_SAMPLE_DIST, farthest) |
                        FIELD(PA_SC_AA_CONFIG__COVERED_CENTROID_IS_CENTER, samples > 1));
    return AMD_SET(
        words, DB_EQAA,
        FLAG(DB_EQAA__HIGH_QUALITY_INTERSECTIONS) | FLAG(DB_EQAA__INCOHERENT_EQAA_READS) |
            FLAG(DB_EQAA__STATIC_ANCHOR_ASSOCIATIONS) | FIELD(DB_EQAA__MAX_ANCHOR_SAMPLES, shift) |
            FIELD(DB_EQAA__MASK_EXPORT_NUM_SAMPLES, shift) |
            FIELD(DB_EQAA__ALPHA_TO_MASK_NUM_SAMPLES, shift) |
            FIELD(DB_EQAA__PS_ITER_SAMPLES, fixed->shaded_samples > 1 ? shift : 0));
}

static uint32_t *write_scan_modes(const struct fixed_state *fixed, unsigned samples,
                                  uint32_t *words)
{
    const uint32_t walk = FLAG(PA_SC_MODE_CNTL_1__WALK_ALIGN8_PRIM_FITS_ST) |
                          FLAG(PA_SC_MODE_CNTL_1__WALK_FENCE_ENABLE) |
                          FIELD(PA_SC_MODE_CNTL_1__WALK_FENCE_SIZE, WALK_FENCE_SIZE) |
                          FLAG(PA_SC_MODE_CNTL_1__SUPERTILE_WALK_ORDER_ENABLE) |
                          FLAG(PA_SC_MODE_CNTL_1__TILE_WALK_ORDER_ENABLE) |
                          FLAG(PA_SC_MODE_CNTL_1__MULTI_SHADER_ENGINE_PRIM_DISCARD_ENABLE) |
                          FLAG(PA_SC_MODE_CNTL_1__FORCE_EOV_CNTDWN_ENABLE) |
                          FLAG(PA_SC_MODE_CNTL_1__FORCE_EOV_REZ_ENABLE) |
                          FIELD_MASK(PA_SC_MODE_CNTL_1__OUT_OF_ORDER_WATER_MARK);

    /* Each pixel of a quad rounds alpha to coverage differently. */
    const uint32_t dither = FIELD(DB_ALPHA_TO_MASK__ALPHA_TO_MASK_OFFSET0, 3) |
                            FIELD(DB_ALPHA_TO_MASK__ALPHA_TO_MASK_OFFSET1, 1) |
                            FIELD(DB_ALPHA_TO_MASK__ALPHA_TO_MASK_OFFSET3, 2) |
                            FLAG(DB_ALPHA_TO_MASK__OFFSET_ROUND);

    words = AMD_SET(
        words, PA_SC_MODE_CNTL_0,
        FLAG(PA_SC_MODE_CNTL_0__VPORT_SCISSOR_ENABLE) |
            FLAG(PA_SC_MODE_CNTL_0__ALTERNATE_RBS_PER_TILE) |
            FIELD(PA_SC_MODE_CNTL_0__MSAA_ENABLE, samples > 1) |
            FIELD(PA_SC_MODE_CNTL_0__LINE_STIPPLE_ENABLE, fixed->stipples_lines),
        walk | FIELD(PA_SC_MODE_CNTL_1__PS_ITER_SAMPLE, samples > 1 && fixed->shaded_samples > 1));
    return AMD_SET(words, DB_ALPHA_TO_MASK,
                   dither |
                       FIELD(DB_ALPHA_TO_MASK__ALPHA_TO_MASK_ENABLE, fixed->alpha_to_coverage));
}

/* Bresenham lines cover whole pixels. */
static unsigned raster_samples(const struct graphics_pipeline *pipeline)
{
    const struct fixed_state *fixed = &pipeline->fixed;
    bool draws_lines = pipeline->info.primitive == COMPILER_PRIMITIVE_LINES ||
                       (pipeline->info.primitive == COMPILER_PRIMITIVE_TRIANGLES &&
                        fixed->polygon_mode == VK_POLYGON_MODE_LINE);

    if (draws_lines && fixed->line_mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT)
        return 1;
    return MAX(fixed->sample_count, 1);
}

/* ---- Blending ---- */

/* The fields of one equation, in the place of the colour's. */
static uint32_t blend_equation(VkBlendOp op, VkBlendFactor source, VkBlendFactor destination)
{
    static const uint8_t functions[] = {
        [VK_BLEND_OP_ADD] = COMB_DST_PLUS_SRC,
        [VK_BLEND_OP_SUBTRACT] = COMB_SRC_MINUS_DST,
        [VK_BLEND_OP_REVERSE_SUBTRACT] = COMB_DST_MINUS_SRC,
        [VK_BLEND_OP_MIN] = COMB_MIN_DST_SRC,
        [VK_BLEND_OP_MAX] = COMB_MAX_DST_SRC,
    };
#define FACTOR(name) [VK_BLEND_FACTOR_##name] = BLEND_##name
    static const uint8_t factors[] = {
        FACTOR(ZERO),
        FACTOR(ONE),
        FACTOR(SRC_COLOR),
        FACTOR(ONE_MINUS_SRC_COLOR),
        FACTOR(DST_COLOR),
        FACTOR(ONE_MINUS_DST_COLOR),
        FACTOR(SRC_ALPHA),
        FACTOR(ONE_MINUS_SRC_ALPHA),
        FACTOR(DST_ALPHA),
        FACTOR(ONE_MINUS_DST_ALPHA),
        FACTOR(CONSTANT_COLOR),
        FACTOR(ONE_MINUS_CONSTANT_COLOR),
        FACTOR(CONSTANT_ALPHA),
        FACTOR(ONE_MINUS_CONSTANT_ALPHA),
        FACTOR(SRC_ALPHA_SATURATE),
        FACTOR(SRC1_COLOR),
        FACTOR(SRC1_ALPHA),
        [VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR] = BLEND_INV_SRC1_COLOR,
        [VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA] = BLEND_INV_SRC1_ALPHA,
    };
#undef FACTOR

    /* Unlike Vulkan, the hardware applies the factors to a minimum or maximum. */
    if (op == VK_BLEND_OP_MIN || op == VK_BLEND_OP_MAX)
        source = destination = VK_BLEND_FACTOR_ONE;
    return FIELD(CB_BLEND0_CONTROL__COLOR_COMB_FCN, functions[op]) |
           FIELD(CB_BLEND0_CONTROL__COLOR_SRCBLEND, factors[source]) |
           FIELD(CB_BLEND0_CONTROL__COLOR_DESTBLEND, factors[destination]);
}

static uint32_t blend_control(const struct fixed_state *fixed, unsigned target)
{
    const VkPipelineColorBlendAttachmentState *blend = &fixed->blends[target];
    const struct format *format = find_format(fixed->formats.colors[target]);

    if (format && fixed->has_logic_op)
        return FIELD(CB_BLEND0_CONTROL__DISABLE_ROP3, format->texel.type >= TEXEL_FLOAT);
    if (!blend->blendEnable)
        return 0;

    uint32_t colour =
        blend_equation(blend->colorBlendOp, blend->srcColorBlendFactor, blend->dstColorBlendFactor);
    uint32_t alpha =
        blend_equation(blend->alphaBlendOp, blend->srcAlphaBlendFactor, blend->dstAlphaBlendFactor);
    if (alpha == colour)
        return FLAG(CB_BLEND0_CONTROL__ENABLE) | colour;
    return FLAG(CB_BLEND0_CONTROL__ENABLE) | FLAG(CB_BLEND0_CONTROL__SEPARATE_ALPHA_BLEND) |
           colour | alpha << FIELD_SHIFT(CB_BLEND0_CONTROL__ALPHA_SRCBLEND);
}

/* Vulkan's number is a truth table too, with its four rows in the opposite order. */
static uint32_t raster_operation(VkLogicOp op)
{
    unsigned table = (op & 1) << 3 | (op & 2) << 1 | (op & 4) >> 1 | (op & 8) >> 3;
    return table << 4 | table;
}

static uint32_t *write_blending(const struct fixed_state *fixed, uint32_t exported, uint32_t *words)
{
    uint32_t written = 0;

    words = amd_begin_registers(words, CB_BLEND0_CONTROL, MAX_COLOR_ATTACHMENTS);
    for (unsigned i = 0; i < MAX_COLOR_ATTACHMENTS; i++) {
        bool is_used = i < fixed->formats.color_count && !(i && fixed->has_dual_source) &&
                       exported >> TARGET_FIELD_BITS * i & low_bits(TARGET_FIELD_BITS);

        *words++ = is_used ? blend_control(fixed, i) : 0;
        if (is_used)
            written |= fixed->blends[i].colorWriteMask << TARGET_FIELD_BITS * i;
    }

    words = AMD_SET(words, CB_TARGET_MASK, written, exported);
    return AMD_SET(words, CB_COLOR_CONTROL,
                   FIELD(CB_COLOR_CONTROL__MODE, written ? CB_NORMAL : CB_DISABLE) |
                       FIELD(CB_COLOR_CONTROL__DISABLE_DUAL_QUAD,
                             fixed->has_dual_source || fixed->has_logic_op) |
                       FIELD(CB_COLOR_CONTROL__ROP3,
                             fixed->has_logic_op ? raster_operation(fixed->logic_op) : ROP3_COPY));
}

uint32_t *amd_write_output_block(const struct graphics_pipeline *pipeline,
                                 const struct compiler_amd_info *info, uint32_t *words)
{
    words = write_samples(&pipeline->fixed, raster_samples(pipeline), words);
    words = write_scan_modes(&pipeline->fixed, raster_samples(pipeline), words);
    return write_blending(&pipeline->fixed, info->fragment.colour_mask, words);
}
