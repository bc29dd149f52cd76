/* From a graphics pipeline to the methods that bind it. */
#include "hw/nv/formats.h"
#include "hw/nv/sph.h"
#include "icd/nv/graphics.h"

/* How the hardware shares a core among the tiles of a pixel shader, as NVK has it. */
#define SUBTILING_PERF_KNOB_A 0x20164010
#define SUBTILING_PERF_KNOB_B 0x20

#define PLANE_OP_BITS 4

/* ---- Programs ---- */

static uint32_t *write_program(uint32_t *words, enum nv_shader_type type,
                               const struct shader *program)
{
    const struct compiler_nv_info *info = &program->info.nv;
    unsigned group = type - NV_SHADER_VERTEX;

    words = NV_SEND(words, 3D, NV_AT(NVC597_SET_PIPELINE_REGISTER_COUNT, type), info->gprs, group,
                    NV_HIGH_LOW(program->code.address));
    if (!info->data_bank_B)
        return words;

    words = NV_SEND(words, 3D, NVC597_SET_CONSTANT_BUFFER_SELECTOR_A, info->data_bank_B,
                    NV_HIGH_LOW(program->code.address + info->data_offset_B));
    words = nv_bind_bank(words, group, COMPILER_NV_DATA_BANK);
    return NV_CALL(words, NV_MACRO_SELECT_ROOT, 0);
}

static uint32_t *write_programs(uint32_t *words, const struct graphics_pipeline *pipeline)
{
    for (unsigned stage = COMPILER_STAGE_VERTEX; stage < COMPILER_STAGE_COUNT; stage++) {
        enum nv_shader_type type = NV_SHADER_VERTEX + stage - COMPILER_STAGE_VERTEX;
        const struct shader *program = pipeline->by_stage[stage];

        words = nv_set(words, NV_AT(NVC597_SET_PIPELINE_SHADER, type),
                       FIELD(NVC597_SET_PIPELINE_SHADER__ENABLE, program != NULL) |
                           FIELD(NVC597_SET_PIPELINE_SHADER__TYPE, type));
        if (program)
            words = write_program(words, type, program);
    }
    return words;
}

static void note_banks(struct nv_pipeline *nv, const struct compiler_nv_info *info, unsigned group)
{
    nv->root_chunks |= info->root_chunks;

    for (unsigned set = 0; set < COMPILER_NV_SET_BANKS; set++) {
        uint32_t size_B = align_up(info->set_read_B[set], NV_CONSTANT_BUFFER_ALIGNMENT_B);
        if (!size_B)
            continue;

        nv->set_mask |= 1U << set;
        nv->sets[set].size_B = MAX(nv->sets[set].size_B, size_B);
        nv->sets[set].groups |= 1U << group;
    }
}

/* ---- Vertices ---- */

static uint32_t attribute_word(const struct vertex_attribute *attribute)
{
    struct nv_vertex_codes codes = nv_vertex_format_codes(attribute->format->texel);

    return FIELD(NVC597_SET_VERTEX_ATTRIBUTE_A__STREAM, attribute->binding) |
           FIELD(NVC597_SET_VERTEX_ATTRIBUTE_A__OFFSET, attribute->offset_B) |
           FIELD(NVC597_SET_VERTEX_ATTRIBUTE_A__COMPONENT_BIT_WIDTHS, codes.component_bit_widths) |
           FIELD(NVC597_SET_VERTEX_ATTRIBUTE_A__NUMERICAL_TYPE, codes.numerical_type) |
           FIELD(NVC597_SET_VERTEX_ATTRIBUTE_A__SWAP_R_AND_B, codes.swap_r_and_b);
}

static uint32_t *write_vertices(uint32_t *words, const struct graphics_pipeline *pipeline)
{
    const uint32_t inactive =
        NV_VALUE(NVC597_SET_VERTEX_ATTRIBUTE_A__SOURCE, INACTIVE) |
        NV_VALUE(NVC597_SET_VERTEX_ATTRIBUTE_A__COMPONENT_BIT_WIDTHS, R32_G32_B32_A32) |
        NV_VALUE(NVC597_SET_VERTEX_ATTRIBUTE_A__NUMERICAL_TYPE, NUM_FLOAT);
    const struct vertex_input *input = &pipeline->fixed.vertex_input;

    *words++ = NV_HEADER(INC_METHOD, NV_SUBCHANNEL_3D, NVC597_SET_VERTEX_ATTRIBUTE_A,
                         NV_VERTEX_ATTRIBUTES);
    for (unsigned i = 0; i < NV_VERTEX_ATTRIBUTES; i++)
        *words++ =
            input->attribute_mask >> i & 1 ? attribute_word(&input->attributes[i]) : inactive;

    for (uint64_t bindings = input->binding_mask; bindings;) {
        unsigned binding = take_lowest_bit(&bindings);
        bool is_instanced = input->instanced_mask >> binding & 1;

        words = nv_set(words, NV_AT(NVC597_SET_VERTEX_STREAM_INSTANCE_A, binding), is_instanced);
        words = nv_set(words, NV_AT(NVC597_SET_VERTEX_STREAM_A_FREQUENCY, binding),
                       is_instanced ? input->divisors[binding] : 1);
    }
    return words;
}

/* ---- What the stages before the rasteriser make ---- */

static uint32_t tessellation_word(const struct compiler_tess_info *tess)
{
    static const uint32_t domains[] = {
        [COMPILER_DOMAIN_ISOLINES] =
            NV_VALUE(NVC597_SET_TESSELLATION_PARAMETERS__DOMAIN_TYPE, ISOLINE),
        [COMPILER_DOMAIN_TRIANGLES] =
            NV_VALUE(NVC597_SET_TESSELLATION_PARAMETERS__DOMAIN_TYPE, TRIANGLE),
        [COMPILER_DOMAIN_QUADS] = NV_VALUE(NVC597_SET_TESSELLATION_PARAMETERS__DOMAIN_TYPE, QUAD),
    };
    static const uint32_t spacings[] = {
        [COMPILER_SPACING_EQUAL] = NV_VALUE(NVC597_SET_TESSELLATION_PARAMETERS__SPACING, INTEGER),
        [COMPILER_SPACING_FRACTIONAL_ODD] =
            NV_VALUE(NVC597_SET_TESSELLATION_PARAMETERS__SPACING, FRACTIONAL_ODD),
        [COMPILER_SPACING_FRACTIONAL_EVEN] =
            NV_VALUE(NVC597_SET_TESSELLATION_PARAMETERS__SPACING, FRACTIONAL_EVEN),
    };
    uint32_t word = domains[tess->domain] | spacings[tess->spacing];

    if (tess->is_point_mode)
        return word | NV_VALUE(NVC597_SET_TESSELLATION_PARAMETERS__OUTPUT_PRIMITIVES, POINTS);
    if (tess->domain == COMPILER_DOMAIN_ISOLINES)
        return word | NV_VALUE(NVC597_SET_TESSELLATION_PARAMETERS__OUTPUT_PRIMITIVES, LINES);
    if (tess->is_clockwise)
        return word | NV_VALUE(NVC597_SET_TESSELLATION_PARAMETERS__OUTPUT_PRIMITIVES, TRIANGLES_CW);
    return word | NV_VALUE(NVC597_SET_TESSELLATION_PARAMETERS__OUTPUT_PRIMITIVES, TRIANGLES_CCW);
}

static uint32_t *write_feedback_layout(uint32_t *words, unsigned index,
                                       const struct compiler_feedback_buffer *buffer)
{
    uint32_t layout[NV_STREAM_OUT_LAYOUT_WORDS];

    words = NV_SEND(words, 3D, NV_AT(NVC597_SET_STREAM_OUT_CONTROL_STREAM, index), buffer->stream,
                    buffer->word_count, buffer->stride_B);
    if (!buffer->word_count)
        return words;

    memset(layout, NV_STREAM_OUT_SKIP, sizeof(layout));
    memcpy(layout, buffer->outputs, buffer->word_count);
    return nv_send_words(
        words, NV_SUBCHANNEL_3D,
        NV_AT(NVC597_SET_STREAM_OUT_LAYOUT_SELECT, index * NV_STREAM_OUT_LAYOUT_WORDS), layout,
        divide_round_up(buffer->word_count, 4));
}

static uint32_t *write_outputs(uint32_t *words, const struct graphics_pipeline *pipeline)
{
    const struct compiler_graphics_info *info = &pipeline->info;
    unsigned planes = info->clip_distances + info->cull_distances;
    uint32_t culling = 0;

    if (info->tess.domain) {
        words = nv_set(words, NVC597_SET_PATCH, pipeline->fixed.patch_control_points);
        words = nv_set(words, NVC597_SET_TESSELLATION_PARAMETERS, tessellation_word(&info->tess));
    }

    for (unsigned plane = info->clip_distances; plane < planes; plane++)
        culling |= FLAG(NVC597_SET_USER_CLIP_OP__PLANE0) << PLANE_OP_BITS * plane;
    words = nv_set(words, NVC597_SET_USER_CLIP_ENABLE, low_bits(planes));
    words = nv_set(words, NVC597_SET_USER_CLIP_OP, culling);

    words = info->writes_layer
                ? NV_CHOOSE(words, NVC597_SET_RT_LAYER, CONTROL, GEOMETRY_SHADER_SELECTS_LAYER)
                : NV_CHOOSE(words, NVC597_SET_RT_LAYER, CONTROL, V_SELECTS_LAYER);

    for (unsigned buffer = 0; info->has_feedback && buffer < NV_STREAM_OUT_BUFFERS; buffer++)
        words = write_feedback_layout(words, buffer, &info->feedback[buffer]);
    return nv_set(words, NVC597_SET_RASTER_INPUT, pipeline->fixed.rasterized_stream);
}

/* ---- The rasteriser ---- */

/* Depth is clipped with the geometry, before any bias, which takes a guard band as tight as the
 * volume. Each fragment's is then clamped: to the viewport's range, or else to [0, 1]. */
static uint32_t clip_control_word(const struct fixed_state *fixed)
{
    uint32_t word = NV_VALUE(NVC597_SET_VIEWPORT_CLIP_CONTROL__PIXEL_MIN_Z, CLAMP) |
                    NV_VALUE(NVC597_SET_VIEWPORT_CLIP_CONTROL__PIXEL_MAX_Z, CLAMP);

    if (fixed->clamps_depth)
        word |= NV_VALUE(NVC597_SET_VIEWPORT_CLIP_CONTROL__Z_CLIP_RANGE, MIN_Z_MAX_Z);
    else
        word |= FLAG(NVC597_SET_VIEWPORT_CLIP_CONTROL__MIN_Z_ZERO_MAX_Z_ONE);

    if (fixed->clips_depth)
        return word | NV_VALUE(NVC597_SET_VIEWPORT_CLIP_CONTROL__GEOMETRY_CLIP, FRUSTUM_XYZ_CLIP) |
               NV_VALUE(NVC597_SET_VIEWPORT_CLIP_CONTROL__GEOMETRY_GUARDBAND_Z, SCALE_1);
    return word | NV_VALUE(NVC597_SET_VIEWPORT_CLIP_CONTROL__GEOMETRY_CLIP, FRUSTUM_XY_CLIP) |
           NV_VALUE(NVC597_SET_VIEWPORT_CLIP_CONTROL__GEOMETRY_GUARDBAND_Z, SCALE_256);
}

static uint32_t *write_samples(uint32_t *words, const struct graphics_pipeline *pipeline)
{
    const struct fixed_state *fixed = &pipeline->fixed;
    uint32_t passes = pipeline->info.fragment.shades_samples ? MAX(fixed->sample_count, 1) : 1;
    uint32_t mask = fixed->sample_mask & UINT16_MAX;

    words = nv_set(words, NVC597_SET_HYBRID_ANTI_ALIAS_CONTROL,
                   FIELD(NVC597_SET_HYBRID_ANTI_ALIAS_CONTROL__PASSES, passes) |
                       FIELD(NVC597_SET_HYBRID_ANTI_ALIAS_CONTROL__CENTROID, passes > 1));
    words = NV_SEND(words, 3D, NVC597_SET_SAMPLE_MASK_X0_Y0, mask, mask, mask, mask);
    return nv_set(
        words, NVC597_SET_ANTI_ALIAS_ALPHA_CONTROL,
        FIELD(NVC597_SET_ANTI_ALIAS_ALPHA_CONTROL__ALPHA_TO_COVERAGE, fixed->alpha_to_coverage) |
            FIELD(NVC597_SET_ANTI_ALIAS_ALPHA_CONTROL__ALPHA_TO_ONE, fixed->alpha_to_one));
}

static uint32_t *write_rasterizer(uint32_t *words, const struct graphics_pipeline *pipeline)
{
    static const uint16_t polygon_modes[] = {
        [VK_POLYGON_MODE_FILL] = NVC597_SET_FRONT_POLYGON_MODE__V_FILL,
        [VK_POLYGON_MODE_LINE] = NVC597_SET_FRONT_POLYGON_MODE__V_LINE,
        [VK_POLYGON_MODE_POINT] = NVC597_SET_FRONT_POLYGON_MODE__V_POINT,
    };
    const struct fixed_state *fixed = &pipeline->fixed;
    bool is_bresenham = fixed->line_mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT;

    words = nv_set(words, NVC597_SET_VIEWPORT_CLIP_CONTROL, clip_control_word(fixed));
    words = nv_set(words, NVC597_SET_FRONT_POLYGON_MODE, polygon_modes[fixed->polygon_mode]);
    words = nv_set(words, NVC597_SET_BACK_POLYGON_MODE, polygon_modes[fixed->polygon_mode]);
    words = nv_set(words, NVC597_SET_PROVOKING_VERTEX, fixed->is_provoking_last);

    words = nv_set(words, NVC597_SET_LINE_MULTISAMPLE_OVERRIDE, is_bresenham);
    words = nv_set(words, NVC597_SET_LINE_STIPPLE, fixed->stipples_lines);

    words = NV_SEND(words, 3D, NVC597_SET_SUBTILING_PERF_KNOB_A, SUBTILING_PERF_KNOB_A,
                    SUBTILING_PERF_KNOB_B);
    words = nv_set(words, NVC597_SET_API_MANDATED_EARLY_Z, pipeline->info.fragment.has_early_tests);
    return write_samples(words, pipeline);
}

/* ---- Blending ---- */

#define OPERATION(vulkan, name) \
    [VK_BLEND_OP_##vulkan] = NVC597_SET_BLEND_PER_TARGET_COLOR_OP__V_OGL_##name

static const uint16_t operations[] = {
    OPERATION(ADD, FUNC_ADD),
    OPERATION(SUBTRACT, FUNC_SUBTRACT),
    OPERATION(REVERSE_SUBTRACT, FUNC_REVERSE_SUBTRACT),
    OPERATION(MIN, MIN),
    OPERATION(MAX, MAX),
};

#define FACTOR_AS(vulkan, name) \
    [VK_BLEND_FACTOR_##vulkan] = NVC597_SET_BLEND_PER_TARGET_COLOR_SOURCE_COEFF__V_OGL_##name
#define FACTOR(name) FACTOR_AS(name, name)

static const uint16_t factors[] = {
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
    FACTOR_AS(SRC1_COLOR, SRC1COLOR),
    FACTOR_AS(ONE_MINUS_SRC1_COLOR, INVSRC1COLOR),
    FACTOR_AS(SRC1_ALPHA, SRC1ALPHA),
    FACTOR_AS(ONE_MINUS_SRC1_ALPHA, INVSRC1ALPHA),
};

static uint32_t write_mask_word(VkColorComponentFlags mask)
{
    return FIELD(NVC597_SET_CT_WRITE__R_ENABLE, !!(mask & VK_COLOR_COMPONENT_R_BIT)) |
           FIELD(NVC597_SET_CT_WRITE__G_ENABLE, !!(mask & VK_COLOR_COMPONENT_G_BIT)) |
           FIELD(NVC597_SET_CT_WRITE__B_ENABLE, !!(mask & VK_COLOR_COMPONENT_B_BIT)) |
           FIELD(NVC597_SET_CT_WRITE__A_ENABLE, !!(mask & VK_COLOR_COMPONENT_A_BIT));
}

static uint32_t *write_blending(uint32_t *words, const struct graphics_pipeline *pipeline)
{
    const struct fixed_state *fixed = &pipeline->fixed;

    for (unsigned target = 0; target < NV_COLOR_TARGETS; target++) {
        const VkPipelineColorBlendAttachmentState *blend = &fixed->blends[target];
        uint32_t mask = pipeline->info.fragment.colours[target] ? blend->colorWriteMask : 0;

        words = nv_set(words, NV_AT(NVC597_SET_CT_WRITE, target), write_mask_word(mask));
        words = nv_set(words, NV_AT(NVC597_SET_BLEND, target), blend->blendEnable);
        if (blend->blendEnable)
            words =
                NV_SEND(words, 3D, NV_AT(NVC597_SET_BLEND_PER_TARGET_SEPARATE_FOR_ALPHA, target),
                        true, operations[blend->colorBlendOp], factors[blend->srcColorBlendFactor],
                        factors[blend->dstColorBlendFactor], operations[blend->alphaBlendOp],
                        factors[blend->srcAlphaBlendFactor], factors[blend->dstAlphaBlendFactor]);
    }

    /* The hardware's operations are in Vulkan's order. */
    if (fixed->has_logic_op)
        words = nv_set(words, NVC597_SET_LOGIC_OP_FUNC,
                       NVC597_SET_LOGIC_OP_FUNC__V_CLEAR + fixed->logic_op);
    return nv_set(words, NVC597_SET_LOGIC_OP, fixed->has_logic_op);
}

void nv_prepare_pipeline(struct graphics_pipeline *pipeline)
{
    static uint32_t *(*const writers[NV_PART_COUNT])(uint32_t *,
                                                     const struct graphics_pipeline *) = {
        [NV_PART_PROGRAMS] = write_programs, [NV_PART_VERTICES] = write_vertices,
        [NV_PART_OUTPUTS] = write_outputs,   [NV_PART_RASTERIZER] = write_rasterizer,
        [NV_PART_BLENDING] = write_blending,
    };
    struct nv_pipeline *nv = (struct nv_pipeline *)pipeline->vendor_data;

    for (unsigned part = 0; part < NV_PART_COUNT; part++)
        nv->part_starts[part + 1] =
            writers[part](&nv->words[nv->part_starts[part]], pipeline) - nv->words;

    for (unsigned stage = COMPILER_STAGE_VERTEX; stage < COMPILER_STAGE_COUNT; stage++) {
        if (pipeline->by_stage[stage])
            note_banks(nv, &pipeline->by_stage[stage]->info.nv, stage - COMPILER_STAGE_VERTEX);
    }
}
