/* From the registers of the clipper, the set-up unit and the scan converter (PA_*) to the
 * rasteriser's state. */
#include "model/amd/cp/state.h"

#include <math.h>

enum {
    EVERY_CLIPRECT_CASE = 0xffff, /* PA_SC_CLIPRECT_RULE */
};

/* ---- Clipping and viewports ---- */

static bool describe_clipping(struct cp *cp, struct raster_state *state)
{
    uint32_t control = cp_get(cp, PA_CL_CLIP_CNTL);
    uint32_t outputs = cp_get(cp, PA_CL_VS_OUT_CNTL);
    bool clips = !FIELD_GET(PA_CL_CLIP_CNTL__CLIP_DISABLE, control);

    state->discards = FIELD_GET(PA_CL_CLIP_CNTL__DX_RASTERIZATION_KILL, control);
    state->clip = (struct raster_clip){
        .near = clips && !FIELD_GET(PA_CL_CLIP_CNTL__ZCLIP_NEAR_DISABLE, control),
        .far = clips && !FIELD_GET(PA_CL_CLIP_CNTL__ZCLIP_FAR_DISABLE, control),
        .near_is_minus_w = !FIELD_GET(PA_CL_CLIP_CNTL__DX_CLIP_SPACE_DEF, control),
        .clip_distances = FIELD_GET(PA_CL_VS_OUT_CNTL__CLIP_DIST_ENA, outputs),
        .cull_distances = FIELD_GET(PA_CL_VS_OUT_CNTL__CULL_DIST_ENA, outputs),
        .discard = {clips ? cp_get_float(cp, PA_CL_GB_HORZ_DISC_ADJ) : 0,
                    clips ? cp_get_float(cp, PA_CL_GB_VERT_DISC_ADJ) : 0},
    };

    unsigned exported = FIELD_GET(PA_CL_VS_OUT_CNTL__VS_OUT_CCDIST0_VEC_ENA, outputs) * 0x0f |
                        FIELD_GET(PA_CL_VS_OUT_CNTL__VS_OUT_CCDIST1_VEC_ENA, outputs) * 0xf0;
    uint32_t from_misc = FLAG(PA_CL_VS_OUT_CNTL__USE_VTX_POINT_SIZE) |
                         FLAG(PA_CL_VS_OUT_CNTL__USE_VTX_RENDER_TARGET_INDX) |
                         FLAG(PA_CL_VS_OUT_CNTL__USE_VTX_VIEWPORT_INDX);
    if ((state->clip.clip_distances | state->clip.cull_distances) & ~exported ||
        (outputs & from_misc && !FIELD_GET(PA_CL_VS_OUT_CNTL__VS_OUT_MISC_VEC_ENA, outputs)))
        return fault_set(cp->front.fault, "bad-state",
                         "PA_CL_VS_OUT_CNTL, 0x%08x, uses a vector that it does not enable",
                         outputs);
    return true;
}

/* The screen's scissor has one more bit in each coordinate, which no surface needs. */
static struct raster_rectangle scissor_at(struct cp *cp, uint32_t top_left_register)
{
    uint32_t top_left = cp_get(cp, top_left_register);
    uint32_t bottom_right = cp_get(cp, top_left_register + sizeof(uint32_t));

    return (struct raster_rectangle){
        .left = FIELD_GET(PA_SC_WINDOW_SCISSOR_TL__TL_X, top_left),
        .top = FIELD_GET(PA_SC_WINDOW_SCISSOR_TL__TL_Y, top_left),
        .right = FIELD_GET(PA_SC_WINDOW_SCISSOR_BR__BR_X, bottom_right),
        .bottom = FIELD_GET(PA_SC_WINDOW_SCISSOR_BR__BR_Y, bottom_right),
    };
}

static void describe_viewport(struct cp *cp, unsigned index, struct raster_viewport *viewport)
{
    uint32_t enables = cp_get(cp, PA_CL_VTE_CNTL);
    uint32_t first = REGISTER_AT(PA_CL_VPORT_XSCALE, index);

    /* Each axis has a scale and an offset, both in the registers and in the bits that enable them.
     */
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t scale = first + axis * 2 * sizeof(uint32_t);
        unsigned enabled = enables >> axis * 2;

        viewport->scale[axis] =
            FIELD_GET(PA_CL_VTE_CNTL__VPORT_X_SCALE_ENA, enabled) ? cp_get_float(cp, scale) : 1;
        viewport->offset[axis] = FIELD_GET(PA_CL_VTE_CNTL__VPORT_X_OFFSET_ENA, enabled)
                                     ? cp_get_float(cp, scale + sizeof(uint32_t))
                                     : 0;
    }

    bool clamps =
        !FIELD_GET(DB_RENDER_OVERRIDE__DISABLE_VIEWPORT_CLAMP, cp_get(cp, DB_RENDER_OVERRIDE));
    viewport->min_depth =
        clamps ? cp_get_float(cp, REGISTER_AT(PA_SC_VPORT_ZMIN_0, index)) : -INFINITY;
    viewport->max_depth =
        clamps ? cp_get_float(cp, REGISTER_AT(PA_SC_VPORT_ZMAX_0, index)) : INFINITY;

    viewport->scissor = raster_intersection(scissor_at(cp, PA_SC_SCREEN_SCISSOR_TL),
                                            scissor_at(cp, PA_SC_WINDOW_SCISSOR_TL));
    viewport->scissor =
        raster_intersection(viewport->scissor, scissor_at(cp, PA_SC_GENERIC_SCISSOR_TL));
    if (FIELD_GET(PA_SC_MODE_CNTL_0__VPORT_SCISSOR_ENABLE, cp_get(cp, PA_SC_MODE_CNTL_0)))
        viewport->scissor = raster_intersection(
            viewport->scissor, scissor_at(cp, REGISTER_AT(PA_SC_VPORT_SCISSOR_0_TL, index)));
}

static bool describe_viewports(struct cp *cp, struct raster_state *state)
{
    uint32_t formats = cp_get(cp, PA_CL_VTE_CNTL);
    bool is_indexed =
        FIELD_GET(PA_CL_VS_OUT_CNTL__USE_VTX_VIEWPORT_INDX, cp_get(cp, PA_CL_VS_OUT_CNTL));

    for (unsigned i = 0; i < (is_indexed ? RASTER_MAX_VIEWPORTS : 1); i++)
        describe_viewport(cp, i, &state->viewports[i]);

    return CP_CHECK_FIELD(cp, PA_CL_VTE_CNTL__VTX_XY_FMT, formats, VALUE_BIT(0)) &&
           CP_CHECK_FIELD(cp, PA_CL_VTE_CNTL__VTX_Z_FMT, formats, VALUE_BIT(0)) &&
           CP_CHECK_FIELD(cp, PA_CL_VTE_CNTL__VTX_W0_FMT, formats, VALUE_BIT(1)) &&
           cp_expect(cp, PA_SU_VTX_CNTL,
                     FLAG(PA_SU_VTX_CNTL__PIX_CENTER) |
                         FIELD(PA_SU_VTX_CNTL__ROUND_MODE, X_ROUND_TO_EVEN) |
                         FIELD(PA_SU_VTX_CNTL__QUANT_MODE, X_16_8_FIXED_POINT_1_256TH)) &&
           cp_expect(cp, PA_SC_WINDOW_OFFSET, 0) &&
           cp_expect(cp, PA_SC_CLIPRECT_RULE, EVERY_CLIPRECT_CASE);
}

/* ---- Primitives ---- */

static enum raster_polygon_mode polygon_mode(const struct draw *draw, uint32_t control,
                                             unsigned type)
{
    if (draw->output.has_rectangles)
        return RASTER_POLYGON_BOUNDING_BOX;
    if (!FIELD_GET(PA_SU_SC_MODE_CNTL__POLY_MODE, control) || type >= X_DRAW_TRIANGLES)
        return RASTER_POLYGON_FILL;
    return type == X_DRAW_LINES ? RASTER_POLYGON_LINE : RASTER_POLYGON_POINT;
}

static struct raster_depth_bias depth_bias(struct cp *cp, uint32_t scale, uint32_t offset)
{
    return (struct raster_depth_bias){
        .constant = cp_get_float(cp, offset),
        .slope = cp_get_float(cp, scale) / POLY_OFFSET_SCALE_STEPS,
        .clamp = cp_get_float(cp, PA_SU_POLY_OFFSET_CLAMP),
    };
}

static void describe_faces(struct cp *cp, struct draw *draw)
{
    struct raster_state *state = &draw->raster;
    uint32_t control = cp_get(cp, PA_SU_SC_MODE_CNTL);

    state->front_is_clockwise = FIELD_GET(PA_SU_SC_MODE_CNTL__FACE, control);
    state->front.culled = FIELD_GET(PA_SU_SC_MODE_CNTL__CULL_FRONT, control);
    state->back.culled = FIELD_GET(PA_SU_SC_MODE_CNTL__CULL_BACK, control);
    state->front.polygon_mode =
        polygon_mode(draw, control, FIELD_GET(PA_SU_SC_MODE_CNTL__POLYMODE_FRONT_PTYPE, control));
    state->back.polygon_mode =
        polygon_mode(draw, control, FIELD_GET(PA_SU_SC_MODE_CNTL__POLYMODE_BACK_PTYPE, control));

    if (FIELD_GET(PA_SU_SC_MODE_CNTL__POLY_OFFSET_FRONT_ENABLE, control))
        state->front.bias =
            depth_bias(cp, PA_SU_POLY_OFFSET_FRONT_SCALE, PA_SU_POLY_OFFSET_FRONT_OFFSET);
    if (FIELD_GET(PA_SU_SC_MODE_CNTL__POLY_OFFSET_BACK_ENABLE, control))
        state->back.bias =
            depth_bias(cp, PA_SU_POLY_OFFSET_BACK_SCALE, PA_SU_POLY_OFFSET_BACK_OFFSET);
}

static void describe_lines(struct cp *cp, struct draw *draw)
{
    struct raster_lines *lines = &draw->raster.lines;
    uint32_t control = cp_get(cp, PA_SC_LINE_CNTL);

    lines->width = (float)cp_get(cp, PA_SU_LINE_CNTL) / PA_SU_SIZE_STEPS;
    if (FIELD_GET(PA_SC_LINE_CNTL__PERPENDICULAR_ENDCAP_ENA, control))
        lines->mode = RASTER_LINE_RECTANGLE;
    else if (FIELD_GET(PA_SC_LINE_CNTL__DX10_DIAMOND_TEST_ENA, control) &&
             !FIELD_GET(PA_SC_AA_CONFIG__MSAA_NUM_SAMPLES, cp_get(cp, PA_SC_AA_CONFIG)))
        lines->mode = RASTER_LINE_BRESENHAM;

    if (!FIELD_GET(PA_SC_MODE_CNTL_0__LINE_STIPPLE_ENABLE, cp_get(cp, PA_SC_MODE_CNTL_0)))
        return;

    uint32_t stipple = cp_get(cp, PA_SC_LINE_STIPPLE);
    lines->stipple_factor = FIELD_GET(PA_SC_LINE_STIPPLE__REPEAT_COUNT, stipple) + 1;
    lines->stipple_pattern = FIELD_GET(PA_SC_LINE_STIPPLE__LINE_PATTERN, stipple);
    draw->output.resets_stipple_each_line =
        FIELD_GET(PA_SC_LINE_STIPPLE__AUTO_RESET_CNTL, stipple) == STIPPLE_RESET_EACH_PRIMITIVE;
}

static void describe_points(struct cp *cp, struct draw_output *output)
{
    uint32_t size = cp_get(cp, PA_SU_POINT_SIZE);
    uint32_t limits = cp_get(cp, PA_SU_POINT_MINMAX);

    output->point_size = (float)FIELD_GET(PA_SU_POINT_SIZE__WIDTH, size) / PA_SU_SIZE_STEPS;
    output->min_point_size =
        (float)FIELD_GET(PA_SU_POINT_MINMAX__MIN_SIZE, limits) / PA_SU_SIZE_STEPS;
    output->max_point_size =
        (float)FIELD_GET(PA_SU_POINT_MINMAX__MAX_SIZE, limits) / PA_SU_SIZE_STEPS;
}

bool cp_describe_rasteriser(struct cp *cp, struct draw *draw)
{
    describe_faces(cp, draw);
    describe_lines(cp, draw);
    describe_points(cp, &draw->output);

    return describe_clipping(cp, &draw->raster) &&
           (draw->raster.discards || describe_viewports(cp, &draw->raster)) && !cp_has_fault(cp);
}

/* ---- Samples ---- */

static void describe_locations(struct cp *cp, unsigned covered,
                               struct raster_multisample *multisample)
{
    static const uint32_t registers[] = {
        PA_SC_AA_SAMPLE_LOCS_PIXEL_X0Y0_0, PA_SC_AA_SAMPLE_LOCS_PIXEL_X1Y0_0,
        PA_SC_AA_SAMPLE_LOCS_PIXEL_X0Y1_0, PA_SC_AA_SAMPLE_LOCS_PIXEL_X1Y1_0};

    memset(multisample->locations, SAMPLE_LOCATION_STEPS / 2, sizeof(multisample->locations));
    for (unsigned pixel = 0; pixel < ARRAY_LENGTH(registers) && covered > 1; pixel++) {
        uint64_t bytes = join_halves(cp_get(cp, registers[pixel]),
                                     cp_get(cp, registers[pixel] + sizeof(uint32_t)));

        for (unsigned sample = 0; sample < covered; sample++, bytes >>= 8) {
            multisample->locations[pixel][sample][0] += sign_extend(bytes, 4);
            multisample->locations[pixel][sample][1] += sign_extend(bytes >> 4, 4);
        }
    }
}

/* The samples are dealt out to the shader's iterations in turn. */
static void describe_iterations(struct cp *cp, unsigned covered,
                                struct raster_multisample *multisample)
{
    unsigned iterations =
        MIN(1U << FIELD_GET(DB_EQAA__PS_ITER_SAMPLES, cp_get(cp, DB_EQAA)), covered);

    if (iterations == 1 ||
        !FIELD_GET(PA_SC_MODE_CNTL_1__PS_ITER_SAMPLE, cp_get(cp, PA_SC_MODE_CNTL_1)))
        return;

    multisample->group_count = iterations;
    for (unsigned sample = 0; sample < covered; sample++)
        multisample->groups[sample % iterations] |= 1U << sample;
}

bool cp_describe_samples(struct cp *cp, unsigned stored, struct raster_multisample *multisample)
{
    uint32_t config = cp_get(cp, PA_SC_AA_CONFIG);
    uint32_t masks = cp_get(cp, PA_SC_AA_MASK_X0Y0_X1Y0);
    if (!CP_CHECK_FIELD(cp, PA_SC_AA_CONFIG__MSAA_NUM_SAMPLES, config,
                        low_bits(highest_bit(RASTER_MAX_SAMPLES) + 1)))
        return false;

    /* With one sample, the pixel's centre decides for all that the attachments have. */
    unsigned covered = 1U << FIELD_GET(PA_SC_AA_CONFIG__MSAA_NUM_SAMPLES, config);
    if (stored && covered > 1 && covered != stored)
        return fault_set(cp->front.fault, "bad-state",
                         "PA_SC_AA_CONFIG has %u samples, and the attachments %u", covered, stored);
    if (masks >> 16 != (uint16_t)masks || masks != cp_get(cp, PA_SC_AA_MASK_X0Y1_X1Y1))
        return fault_set(cp->front.fault, "unknown-value",
                         "the pixels of a quad differ in PA_SC_AA_MASK");

    multisample->samples = stored ? stored : covered;
    multisample->mask = masks;
    multisample->alpha_to_coverage =
        FIELD_GET(DB_ALPHA_TO_MASK__ALPHA_TO_MASK_ENABLE, cp_get(cp, DB_ALPHA_TO_MASK)) &&
        !FIELD_GET(DB_SHADER_CONTROL__ALPHA_TO_MASK_DISABLE, cp_get(cp, DB_SHADER_CONTROL));

    bool spreads = FIELD_GET(PA_SC_MODE_CNTL_0__MSAA_ENABLE, cp_get(cp, PA_SC_MODE_CNTL_0));
    describe_locations(cp, spreads ? covered : 1, multisample);
    describe_iterations(cp, covered, multisample);
    return true;
}
