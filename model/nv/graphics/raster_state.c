/* From the methods of the fixed functions to the rasteriser's state. */
#include "hw/nv/layout.h"
#include "model/nv/graphics/engine.h"

#include <math.h>

enum {
    SAMPLE_POSITIONS = 16,
    FIELD_PER_NIBBLE = 4,
};

/* The tables admit one value for each of these, and a new channel may have another. */
static const uint16_t fixed_state[] = {
    NVC597_SET_ALPHA_TEST,
    NVC597_SET_ANTI_ALIASED_POINT,
    NVC597_SET_BLEND_STATE_PER_TARGET,
    NVC597_SET_CLIP_ID_TEST,
    NVC597_SET_COLOR_CLAMP,
    NVC597_SET_POINT_CENTER_MODE,
    NVC597_SET_POINT_SPRITE,
    NVC597_SET_POINT_SPRITE_SELECT,
    NVC597_SET_POLY_SMOOTH,
    NVC597_SET_SAMPLER_BINDING,
    NVC597_SET_SHADE_MODE,
    NVC597_SET_SINGLE_ROP_CONTROL,
    NVC597_SET_VIEWPORT_PIXEL,
    NVC597_SET_VIEWPORT_SCALE_OFFSET,
    NVC597_SET_WINDOW_ORIGIN,
};

/* Bit i of the result is bit 0 of nibble i. */
static uint8_t nibbles_to_bits(uint32_t word)
{
    uint8_t bits = 0;
    for (unsigned i = 0; i < 8; i++)
        bits |= (word >> i * FIELD_PER_NIBBLE & 1) << i;
    return bits;
}

/* ---- Clipping and viewports ---- */

static void read_depth_range(struct channel *channel, unsigned index,
                             struct raster_viewport *viewport)
{
    uint32_t control = need(channel, NVC597_SET_VIEWPORT_CLIP_CONTROL);
    unsigned range = FIELD_GET(NVC597_SET_VIEWPORT_CLIP_CONTROL__Z_CLIP_RANGE, control);

    if (range == NVC597_SET_VIEWPORT_CLIP_CONTROL__Z_CLIP_RANGE_USE_FIELD_MIN_Z_ZERO_MAX_Z_ONE)
        range = FIELD_GET(NVC597_SET_VIEWPORT_CLIP_CONTROL__MIN_Z_ZERO_MAX_Z_ONE, control)
                    ? NVC597_SET_VIEWPORT_CLIP_CONTROL__Z_CLIP_RANGE_ZERO_ONE
                    : NVC597_SET_VIEWPORT_CLIP_CONTROL__Z_CLIP_RANGE_MIN_Z_MAX_Z;

    if (range == NVC597_SET_VIEWPORT_CLIP_CONTROL__Z_CLIP_RANGE_MIN_Z_MAX_Z) {
        viewport->min_depth = need_float(channel, NV_AT(NVC597_SET_VIEWPORT_CLIP_MIN_Z, index));
        viewport->max_depth = need_float(channel, NV_AT(NVC597_SET_VIEWPORT_CLIP_MAX_Z, index));
    } else if (range == NVC597_SET_VIEWPORT_CLIP_CONTROL__Z_CLIP_RANGE_ZERO_ONE) {
        viewport->max_depth = 1;
    } else {
        viewport->min_depth = -INFINITY;
        viewport->max_depth = INFINITY;
    }
}

static void read_viewport(struct channel *channel, unsigned index, struct raster_viewport *viewport)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t step_B = axis * sizeof(uint32_t);
        viewport->scale[axis] =
            need_float(channel, NV_AT(NVC597_SET_VIEWPORT_SCALE_X, index) + step_B);
        viewport->offset[axis] =
            need_float(channel, NV_AT(NVC597_SET_VIEWPORT_OFFSET_X, index) + step_B);
    }
    read_depth_range(channel, index, viewport);

    viewport->scissor = raster_intersection(
        need_extent(channel, NVC597_SET_SURFACE_CLIP_HORIZONTAL),
        need_extent(channel, NV_AT(NVC597_SET_VIEWPORT_CLIP_HORIZONTAL, index)));
    if (need(channel, NV_AT(NVC597_SET_SCISSOR_ENABLE, index)))
        viewport->scissor = raster_intersection(
            viewport->scissor, need_bounds(channel, NV_AT(NVC597_SET_SCISSOR_HORIZONTAL, index)));
}

/* Nothing is drawn through a viewport that nobody set. */
static void read_viewports(struct channel *channel, struct draw *draw)
{
    bool has_index = sass_has_attribute(draw->outputs, NV_ATTRIBUTE_VIEWPORT_INDEX);

    read_viewport(channel, 0, &draw->raster.viewports[0]);
    for (unsigned i = 1; has_index && i < NV_VIEWPORTS; i++) {
        if (channel_has(channel, NV_SUBCHANNEL_3D, NV_AT(NVC597_SET_VIEWPORT_SCALE_X, i)))
            read_viewport(channel, i, &draw->raster.viewports[i]);
    }

    if (channel_value(channel, NV_SUBCHANNEL_3D, NVC597_SET_WINDOW_CLIP_ENABLE))
        fault_set(channel->front.fault, "unknown-value", "window clipping is not modelled");
}

/* With a wide guard band in z, nothing in sight reaches the clipper. */
static void read_clip(struct channel *channel, struct raster_clip *clip)
{
    uint32_t control = need(channel, NVC597_SET_VIEWPORT_CLIP_CONTROL);
    bool has_planes =
        NV_VALUE_IS(NVC597_SET_VIEWPORT_CLIP_CONTROL__GEOMETRY_CLIP, FRUSTUM_XYZ_CLIP, control) ||
        NV_VALUE_IS(NVC597_SET_VIEWPORT_CLIP_CONTROL__GEOMETRY_CLIP, FRUSTUM_Z_CLIP, control);

    clip->near = has_planes && NV_VALUE_IS(NVC597_SET_VIEWPORT_CLIP_CONTROL__GEOMETRY_GUARDBAND_Z,
                                           SCALE_1, control);
    clip->far = clip->near;
    clip->near_is_minus_w = need(channel, NVC597_SET_VIEWPORT_Z_CLIP) ==
                            NVC597_SET_VIEWPORT_Z_CLIP__RANGE_NEGATIVE_W_TO_POSITIVE_W;

    uint8_t enabled = need(channel, NVC597_SET_USER_CLIP_ENABLE);
    uint8_t culling = enabled ? nibbles_to_bits(need(channel, NVC597_SET_USER_CLIP_OP)) : 0;
    clip->clip_distances = enabled & ~culling;
    clip->cull_distances = enabled & culling;
}

/* ---- Primitives ---- */

static void read_face(struct channel *channel, uint32_t mode_method, unsigned own_cull_face,
                      struct raster_face *face)
{
    uint32_t mode = need(channel, mode_method);
    uint32_t bias_method = NVC597_SET_POLY_OFFSET_FILL;

    if (mode == NVC597_SET_FRONT_POLYGON_MODE__V_LINE) {
        face->polygon_mode = RASTER_POLYGON_LINE;
        bias_method = NVC597_SET_POLY_OFFSET_LINE;
    } else if (mode == NVC597_SET_FRONT_POLYGON_MODE__V_POINT) {
        face->polygon_mode = RASTER_POLYGON_POINT;
        bias_method = NVC597_SET_POLY_OFFSET_POINT;
    }

    if (need(channel, bias_method)) {
        face->bias.constant = need_float(channel, NVC597_SET_DEPTH_BIAS);
        face->bias.slope = need_float(channel, NVC597_SET_SLOPE_SCALE_DEPTH_BIAS);
        face->bias.clamp = need_float(channel, NVC597_SET_DEPTH_BIAS_CLAMP);
    }

    if (need(channel, NVC597_OGL_SET_CULL)) {
        uint32_t culled = need(channel, NVC597_OGL_SET_CULL_FACE);
        face->culled =
            culled == own_cull_face || culled == NVC597_OGL_SET_CULL_FACE__V_FRONT_AND_BACK;
    }
}

/* A smooth line is a rectangle too; the model gives it no partial coverage. */
static void read_lines(struct channel *channel, struct raster_lines *lines)
{
    bool is_multisampled = need(channel, NVC597_SET_ANTI_ALIAS_ENABLE) &&
                           !need(channel, NVC597_SET_LINE_MULTISAMPLE_OVERRIDE);
    bool is_aliased = !is_multisampled && !need(channel, NVC597_SET_ANTI_ALIASED_LINE);
    bool has_own_width = is_aliased && need(channel, NVC597_SET_ALIASED_LINE_WIDTH_ENABLE);

    lines->mode = is_aliased ? RASTER_LINE_BRESENHAM : RASTER_LINE_RECTANGLE;
    lines->width = need_float(channel, has_own_width ? NVC597_SET_ALIASED_LINE_WIDTH_FLOAT
                                                     : NVC597_SET_LINE_WIDTH_FLOAT);

    if (need(channel, NVC597_SET_LINE_STIPPLE)) {
        lines->stipple_factor = NEED_FIELD(channel, NVC597_SET_LINE_STIPPLE_PARAMETERS, FACTOR) + 1;
        lines->stipple_pattern = NEED_FIELD(channel, NVC597_SET_LINE_STIPPLE_PARAMETERS, PATTERN);
    }
}

/* ---- Samples ---- */

/* The table holds the samples of as many pixels as fit, each a byte of x and y. */
static void read_sample_positions(struct channel *channel, struct raster_multisample *multisample)
{
    for (unsigned lane = 0; lane < 4; lane++) {
        for (unsigned sample = 0; sample < multisample->samples; sample++) {
            unsigned entry = (lane * multisample->samples + sample) % SAMPLE_POSITIONS;
            uint32_t word =
                need(channel, NV_AT(NVC597_SET_ANTI_ALIAS_SAMPLE_POSITIONS, entry / 4)) >>
                entry % 4 * 8;

            multisample->locations[lane][sample][0] =
                FIELD_GET(NVC597_SET_ANTI_ALIAS_SAMPLE_POSITIONS__X0, word);
            multisample->locations[lane][sample][1] =
                FIELD_GET(NVC597_SET_ANTI_ALIAS_SAMPLE_POSITIONS__Y0, word);
        }
    }
}

/* A pass takes neighbouring samples, but of four it takes every other one. */
static void read_passes(struct channel *channel, struct draw *draw)
{
    struct raster_multisample *multisample = &draw->raster.multisample;
    unsigned samples = multisample->samples;
    unsigned passes = NEED_FIELD(channel, NVC597_SET_HYBRID_ANTI_ALIAS_CONTROL, PASSES);

    if (!is_power_of_two(passes) || passes > samples)
        fault_set(channel->front.fault, "unknown-value", "%u samples cannot have %u passes",
                  samples, passes);
    else if (passes > 1)
        multisample->group_count = passes;

    for (unsigned sample = 0; multisample->group_count && sample < samples; sample++)
        multisample->groups[samples == 4 ? sample % passes : sample * passes / samples] |=
            1U << sample;

    draw->job.centroid_is_sample =
        multisample->group_count == samples &&
        NEED_FIELD(channel, NVC597_SET_HYBRID_ANTI_ALIAS_CONTROL, CENTROID);
}

static void read_multisample(struct channel *channel, struct raster_multisample *multisample)
{
    uint32_t alpha = need(channel, NVC597_SET_ANTI_ALIAS_ALPHA_CONTROL);
    uint32_t mask = need(channel, NVC597_SET_SAMPLE_MASK_X0_Y0);

    multisample->samples = nv_sample_grids[need(channel, NVC597_SET_ANTI_ALIAS)].count;
    multisample->mask = mask;
    multisample->alpha_to_coverage =
        FIELD_GET(NVC597_SET_ANTI_ALIAS_ALPHA_CONTROL__ALPHA_TO_COVERAGE, alpha);
    multisample->alpha_to_one = FIELD_GET(NVC597_SET_ANTI_ALIAS_ALPHA_CONTROL__ALPHA_TO_ONE, alpha);
    read_sample_positions(channel, multisample);

    if (need(channel, NVC597_SET_SAMPLE_MASK_X1_Y0) != mask ||
        need(channel, NVC597_SET_SAMPLE_MASK_X0_Y1) != mask ||
        need(channel, NVC597_SET_SAMPLE_MASK_X1_Y1) != mask)
        fault_set(channel->front.fault, "unknown-value",
                  "sample masks that differ within a quad are not modelled");
}

static void read_pixel_shader(struct channel *channel, struct draw *draw)
{
    const struct nv_sph *header = &draw->stages[NV_SHADER_PIXEL]->header;

    draw->raster.shader = (struct raster_shader){
        .early_tests = need(channel, NVC597_SET_API_MANDATED_EARLY_Z),
        .kills = nv_sph_get(header, NV_SPH_KILLS_PIXELS),
        .has_side_effects = nv_sph_get(header, NV_SPH_DOES_GLOBAL_STORE),
        .writes_depth = nv_sph_get(header, NV_SPH_OMAP_DEPTH),
        .writes_sample_mask = nv_sph_get(header, NV_SPH_OMAP_SAMPLE_MASK) &&
                              NEED_FIELD(channel, NVC597_SET_PS_OUTPUT_SAMPLE_MASK_USAGE, ENABLE),
    };
    draw->job.coverage_is_tested = need(channel, NVC597_SET_POST_Z_PS_IMASK);
    read_passes(channel, draw);
}

/* ---- Depth and stencil. OpenGL's and Direct3D's values are in the rasteriser's order. ---- */

static enum raster_compare need_compare(struct channel *channel, uint32_t method)
{
    return need(channel, method) - NVC597_SET_DEPTH_FUNC__V_OGL_NEVER;
}

static enum raster_stencil_op need_stencil_op(struct channel *channel, uint32_t method)
{
    return need(channel, method) - NVC597_SET_STENCIL_OP_FAIL__V_D3D_KEEP;
}

#define NEED_STENCIL_FACE(channel, STENCIL)                                      \
    (struct raster_stencil_face)                                                 \
    {                                                                            \
        .compare = need_compare(channel, NVC597_SET_##STENCIL##_FUNC),           \
        .fail = need_stencil_op(channel, NVC597_SET_##STENCIL##_OP_FAIL),        \
        .depth_fail = need_stencil_op(channel, NVC597_SET_##STENCIL##_OP_ZFAIL), \
        .pass = need_stencil_op(channel, NVC597_SET_##STENCIL##_OP_ZPASS),       \
        .reference = need(channel, NVC597_SET_##STENCIL##_FUNC_REF),             \
        .compare_mask = need(channel, NVC597_SET_##STENCIL##_FUNC_MASK),         \
        .write_mask = need(channel, NVC597_SET_##STENCIL##_MASK),                \
    }

static void read_depth(struct channel *channel, struct raster_depth *depth)
{
    depth->test = need(channel, NVC597_SET_DEPTH_TEST);
    if (depth->test) {
        depth->write = need(channel, NVC597_SET_DEPTH_WRITE);
        depth->compare = need_compare(channel, NVC597_SET_DEPTH_FUNC);
    }

    depth->bounds_test = need(channel, NVC597_SET_DEPTH_BOUNDS_TEST);
    if (depth->bounds_test) {
        depth->min_bound = need_float(channel, NVC597_SET_DEPTH_BOUNDS_MIN);
        depth->max_bound = need_float(channel, NVC597_SET_DEPTH_BOUNDS_MAX);
    }
}

static void read_zeta(struct channel *channel, struct raster_state *state)
{
    struct surface surface;
    if (!read_zeta_target(channel, &surface) || surface.format.layout == TEXEL_NONE)
        return;

    if (surface.format.layout != TEXEL_8) {
        state->depth.surface = surface;
        read_depth(channel, &state->depth);
    }

    bool has_stencil =
        surface.format.layout == TEXEL_8 || texel_has_depth_and_stencil(surface.format);
    if (has_stencil && need(channel, NVC597_SET_STENCIL_TEST)) {
        state->stencil = (struct raster_stencil){.surface = surface, .test = true};
        state->front.stencil = NEED_STENCIL_FACE(channel, STENCIL);
        state->back.stencil = need(channel, NVC597_SET_TWO_SIDED_STENCIL_TEST)
                                  ? NEED_STENCIL_FACE(channel, BACK_STENCIL)
                                  : state->front.stencil;
    }
}

/* ---- Colour ---- */

static unsigned index_of(const uint16_t *codes, uint32_t code, unsigned last)
{
    while (last && codes[last] != code)
        last--;
    return last;
}

#define OP(name) NVC597_SET_BLEND_PER_TARGET_COLOR_OP__V_OGL_##name
#define COEFF(name) NVC597_SET_BLEND_PER_TARGET_COLOR_SOURCE_COEFF__V_OGL_##name

/* The methods of the two factors follow that of the operation. */
static struct raster_blend need_blend(struct channel *channel, uint32_t op_method)
{
    static const uint16_t ops[] = {
        [RASTER_BLEND_ADD] = OP(FUNC_ADD),
        [RASTER_BLEND_SUBTRACT] = OP(FUNC_SUBTRACT),
        [RASTER_BLEND_REVERSE_SUBTRACT] = OP(FUNC_REVERSE_SUBTRACT),
        [RASTER_BLEND_MIN] = OP(MIN),
        [RASTER_BLEND_MAX] = OP(MAX),
    };
    static const uint16_t factors[] = {
        [RASTER_ZERO] = COEFF(ZERO),
        [RASTER_ONE] = COEFF(ONE),
        [RASTER_SOURCE_COLOR] = COEFF(SRC_COLOR),
        [RASTER_ONE_MINUS_SOURCE_COLOR] = COEFF(ONE_MINUS_SRC_COLOR),
        [RASTER_DESTINATION_COLOR] = COEFF(DST_COLOR),
        [RASTER_ONE_MINUS_DESTINATION_COLOR] = COEFF(ONE_MINUS_DST_COLOR),
        [RASTER_SOURCE_ALPHA] = COEFF(SRC_ALPHA),
        [RASTER_ONE_MINUS_SOURCE_ALPHA] = COEFF(ONE_MINUS_SRC_ALPHA),
        [RASTER_DESTINATION_ALPHA] = COEFF(DST_ALPHA),
        [RASTER_ONE_MINUS_DESTINATION_ALPHA] = COEFF(ONE_MINUS_DST_ALPHA),
        [RASTER_CONSTANT_COLOR] = COEFF(CONSTANT_COLOR),
        [RASTER_ONE_MINUS_CONSTANT_COLOR] = COEFF(ONE_MINUS_CONSTANT_COLOR),
        [RASTER_CONSTANT_ALPHA] = COEFF(CONSTANT_ALPHA),
        [RASTER_ONE_MINUS_CONSTANT_ALPHA] = COEFF(ONE_MINUS_CONSTANT_ALPHA),
        [RASTER_SOURCE_ALPHA_SATURATE] = COEFF(SRC_ALPHA_SATURATE),
        [RASTER_SOURCE1_COLOR] = COEFF(SRC1COLOR),
        [RASTER_ONE_MINUS_SOURCE1_COLOR] = COEFF(INVSRC1COLOR),
        [RASTER_SOURCE1_ALPHA] = COEFF(SRC1ALPHA),
        [RASTER_ONE_MINUS_SOURCE1_ALPHA] = COEFF(INVSRC1ALPHA),
    };
    unsigned last = ARRAY_LENGTH(factors) - 1;

    return (struct raster_blend){
        .op = index_of(ops, need(channel, op_method), ARRAY_LENGTH(ops) - 1),
        .source = index_of(factors, need(channel, op_method + sizeof(uint32_t)), last),
        .destination = index_of(factors, need(channel, op_method + 2 * sizeof(uint32_t)), last),
    };
}

static void read_blending(struct channel *channel, unsigned index, struct raster_target *target)
{
    target->has_logic_op = need(channel, NVC597_SET_LOGIC_OP);
    if (target->has_logic_op)
        target->logic_op =
            need(channel, NVC597_SET_LOGIC_OP_FUNC) - NVC597_SET_LOGIC_OP_FUNC__V_CLEAR;

    target->blends = need(channel, NV_AT(NVC597_SET_BLEND, index));
    if (!target->blends)
        return;

    target->color = need_blend(channel, NV_AT(NVC597_SET_BLEND_PER_TARGET_COLOR_OP, index));
    target->alpha = need(channel, NV_AT(NVC597_SET_BLEND_PER_TARGET_SEPARATE_FOR_ALPHA, index))
                        ? need_blend(channel, NV_AT(NVC597_SET_BLEND_PER_TARGET_ALPHA_OP, index))
                        : target->color;

    for (unsigned i = 0; i < 4; i++)
        channel->graphics->draw.raster.blend_constants[i] =
            need_float(channel, NVC597_SET_BLEND_CONST_RED + i * sizeof(uint32_t));
}

/* SET_CT_SELECT says which target each of the shader's outputs goes to. */
static void read_targets(struct channel *channel, struct draw *draw)
{
    const struct nv_sph *header = &draw->stages[NV_SHADER_PIXEL]->header;
    uint32_t outputs = nv_sph_get(header, NV_SPH_OMAP_TARGETS);
    uint32_t select = need(channel, NVC597_SET_CT_SELECT);
    unsigned target_count =
        MIN(FIELD_GET(NVC597_SET_CT_SELECT__TARGET_COUNT, select), NV_COLOR_TARGETS);

    if (target_count > 1 &&
        !(need(channel, NVC597_SET_CT_MRT_ENABLE) && nv_sph_get(header, NV_SPH_MRT_ENABLE)))
        fault_set(channel->front.fault, "unknown-value",
                  "one colour for several targets is not modelled");

    for (unsigned i = 0; i < target_count; i++) {
        struct raster_target *target = &draw->raster.targets[i];
        unsigned index = FIELD_GET(NVC597_SET_CT_SELECT__TARGET0,
                                   select >> i * FIELD_WIDTH(NVC597_SET_CT_SELECT__TARGET0));

        if (!(outputs >> i * 4 & TEXEL_ALL_CHANNELS) ||
            !read_color_target(channel, index, &target->surface) ||
            target->surface.format.layout == TEXEL_NONE)
            continue;

        unsigned mask_index = need(channel, NVC597_SET_SINGLE_CT_WRITE_CONTROL) ? 0 : index;
        target->write_mask = nibbles_to_bits(need(channel, NV_AT(NVC597_SET_CT_WRITE, mask_index)));
        if (target->write_mask)
            read_blending(channel, index, target);
    }
}

bool read_raster_state(struct channel *channel, struct draw *draw)
{
    struct raster_state *state = &draw->raster;
    *state = (struct raster_state){
        .discards = !need(channel, NVC597_SET_RASTER_ENABLE),
        .multisample.samples = 1,
    };
    draw->job = sass_pixel_job(channel->core, draw->stages[NV_SHADER_PIXEL], channel->front.memory,
                               channel->front.cancel);
    if (state->discards)
        return is_faultless(channel);

    for (unsigned i = 0; i < ARRAY_LENGTH(fixed_state); i++)
        need(channel, fixed_state[i]);

    read_clip(channel, &state->clip);
    read_viewports(channel, draw);
    state->front_is_clockwise =
        need(channel, NVC597_OGL_SET_FRONT_FACE) == NVC597_OGL_SET_FRONT_FACE__V_CW;
    read_face(channel, NVC597_SET_FRONT_POLYGON_MODE, NVC597_OGL_SET_CULL_FACE__V_FRONT,
              &state->front);
    read_face(channel, NVC597_SET_BACK_POLYGON_MODE, NVC597_OGL_SET_CULL_FACE__V_BACK,
              &state->back);
    read_lines(channel, &state->lines);
    read_multisample(channel, &state->multisample);
    read_zeta(channel, state);

    if (draw->stages[NV_SHADER_PIXEL]) {
        read_pixel_shader(channel, draw);
        read_targets(channel, draw);
    }
    return is_faultless(channel);
}
