/* From the registers of the colour and depth blocks (CB_* and DB_*) to the rasteriser's state. */
#include "hw/amd/formats.h"
#include "hw/amd/layout.h"
#include "model/amd/cp/state.h"

enum {
    ROP2_BITS = 4,
    D16_BIAS_BITS = 16,
    D32_BIAS_BITS = 23,
};

_Static_assert((int)FRAG_LEQUAL == (int)RASTER_LESS_EQUAL && (int)FRAG_ALWAYS == (int)RASTER_ALWAYS,
               "the comparisons are in the same order");

/* One level of an image, and some of its layers. */
struct view {
    const char *name;
    struct amd_image_shape shape;
    uint64_t address;
    unsigned level;
    unsigned first_slice;
    unsigned last_slice;
};

static bool make_surface(struct cp *cp, const struct view *view, struct surface *surface)
{
    struct amd_layout layout;
    if (view->level >= view->shape.levels || view->first_slice > view->last_slice ||
        !amd_layout_init(&layout, &view->shape))
        return fault_set(cp->front.fault, "bad-state",
                         "%s has no level %u and slices %u to %u, or cannot have SW_MODE %u",
                         view->name, view->level, view->first_slice, view->last_slice,
                         view->shape.mode);

    *surface = amd_layout_surface(&layout, view->address, view->level);
    if (view->first_slice >= surface->depth)
        return fault_set(cp->front.fault, "bad-state", "%s has %u slices, and starts at slice %u",
                         view->name, surface->depth, view->first_slice);

    surface->z.origin += view->first_slice;
    surface->depth = MIN(surface->depth, view->last_slice + 1) - view->first_slice;
    return true;
}

/* ---- Colour ---- */

static bool describe_color_surface(struct cp *cp, unsigned index, struct surface *surface)
{
    uint32_t info = cp_get(cp, REGISTER_AT(CB_COLOR0_INFO, index));
    uint32_t slices = cp_get(cp, REGISTER_AT(CB_COLOR0_VIEW, index));
    uint32_t attrib = cp_get(cp, REGISTER_AT(CB_COLOR0_ATTRIB, index));
    uint32_t attrib2 = cp_get(cp, REGISTER_AT(CB_COLOR0_ATTRIB2, index));
    uint32_t attrib3 = cp_get(cp, REGISTER_AT(CB_COLOR0_ATTRIB3, index));
    unsigned samples_log2 = FIELD_GET(CB_COLOR0_ATTRIB__NUM_SAMPLES, attrib);

    struct view view = {
        .name = "a colour target",
        .address = cp_get_address(cp, REGISTER_AT(CB_COLOR0_BASE, index),
                                  REGISTER_AT(CB_COLOR0_BASE_EXT, index)),
        .level = FIELD_GET(CB_COLOR0_VIEW__MIP_LEVEL, slices),
        .first_slice = FIELD_GET(CB_COLOR0_VIEW__SLICE_START, slices),
        .last_slice = FIELD_GET(CB_COLOR0_VIEW__SLICE_MAX, slices),
    };
    view.shape = (struct amd_image_shape){
        .format = amd_color_format((struct amd_color_codes){
            .format = FIELD_GET(CB_COLOR0_INFO__FORMAT, info),
            .number_type = FIELD_GET(CB_COLOR0_INFO__NUMBER_TYPE, info),
            .comp_swap = FIELD_GET(CB_COLOR0_INFO__COMP_SWAP, info),
        }),
        .mode = FIELD_GET(CB_COLOR0_ATTRIB3__COLOR_SW_MODE, attrib3),
        .is_3d = FIELD_GET(CB_COLOR0_ATTRIB3__RESOURCE_TYPE, attrib3) == CB_RESOURCE_3D,
        .width = FIELD_GET(CB_COLOR0_ATTRIB2__MIP0_WIDTH, attrib2) + 1,
        .height = FIELD_GET(CB_COLOR0_ATTRIB2__MIP0_HEIGHT, attrib2) + 1,
        .depth = FIELD_GET(CB_COLOR0_ATTRIB3__MIP0_DEPTH, attrib3) + 1,
        .levels = FIELD_GET(CB_COLOR0_ATTRIB2__MAX_MIP, attrib2) + 1,
        .samples = 1U << samples_log2,
    };

    if (view.shape.format.layout == TEXEL_NONE)
        return fault_set(cp->front.fault, "unknown-value", "CB_COLOR%u_INFO, 0x%08x, is no format",
                         index, info);
    return CP_CHECK_FIELD(cp, CB_COLOR0_ATTRIB__NUM_FRAGMENTS, attrib, VALUE_BIT(samples_log2)) &&
           make_surface(cp, &view, surface);
}

/* `fields` has a source factor, a function and a destination factor where the colour's are. */
static bool describe_blend(struct cp *cp, uint32_t fields, struct raster_blend *blend)
{
    static const enum raster_blend_factor factors[] = {
        [BLEND_ZERO] = RASTER_ZERO,
        [BLEND_ONE] = RASTER_ONE,
        [BLEND_SRC_COLOR] = RASTER_SOURCE_COLOR,
        [BLEND_ONE_MINUS_SRC_COLOR] = RASTER_ONE_MINUS_SOURCE_COLOR,
        [BLEND_SRC_ALPHA] = RASTER_SOURCE_ALPHA,
        [BLEND_ONE_MINUS_SRC_ALPHA] = RASTER_ONE_MINUS_SOURCE_ALPHA,
        [BLEND_DST_ALPHA] = RASTER_DESTINATION_ALPHA,
        [BLEND_ONE_MINUS_DST_ALPHA] = RASTER_ONE_MINUS_DESTINATION_ALPHA,
        [BLEND_DST_COLOR] = RASTER_DESTINATION_COLOR,
        [BLEND_ONE_MINUS_DST_COLOR] = RASTER_ONE_MINUS_DESTINATION_COLOR,
        [BLEND_SRC_ALPHA_SATURATE] = RASTER_SOURCE_ALPHA_SATURATE,
        [BLEND_CONSTANT_COLOR] = RASTER_CONSTANT_COLOR,
        [BLEND_ONE_MINUS_CONSTANT_COLOR] = RASTER_ONE_MINUS_CONSTANT_COLOR,
        [BLEND_SRC1_COLOR] = RASTER_SOURCE1_COLOR,
        [BLEND_INV_SRC1_COLOR] = RASTER_ONE_MINUS_SOURCE1_COLOR,
        [BLEND_SRC1_ALPHA] = RASTER_SOURCE1_ALPHA,
        [BLEND_INV_SRC1_ALPHA] = RASTER_ONE_MINUS_SOURCE1_ALPHA,
        [BLEND_CONSTANT_ALPHA] = RASTER_CONSTANT_ALPHA,
        [BLEND_ONE_MINUS_CONSTANT_ALPHA] = RASTER_ONE_MINUS_CONSTANT_ALPHA,
    };
    static const enum raster_blend_op ops[] = {
        [COMB_DST_PLUS_SRC] = RASTER_BLEND_ADD,
        [COMB_SRC_MINUS_DST] = RASTER_BLEND_SUBTRACT,
        [COMB_MIN_DST_SRC] = RASTER_BLEND_MIN,
        [COMB_MAX_DST_SRC] = RASTER_BLEND_MAX,
        [COMB_DST_MINUS_SRC] = RASTER_BLEND_REVERSE_SUBTRACT,
    };
    uint64_t known = (low_bits(ARRAY_LENGTH(factors)) & ~low_bits(BLEND_CONSTANT_COLOR)) |
                     low_bits(BLEND_SRC_ALPHA_SATURATE + 1);

    /* The hardware applies factors to these two as well, which the rasteriser cannot. */
    unsigned function = FIELD_GET(CB_BLEND0_CONTROL__COLOR_COMB_FCN, fields);
    if (function == COMB_MIN_DST_SRC || function == COMB_MAX_DST_SRC)
        known = VALUE_BIT(BLEND_ONE);

    if (!CP_CHECK_FIELD(cp, CB_BLEND0_CONTROL__COLOR_SRCBLEND, fields, known) ||
        !CP_CHECK_FIELD(cp, CB_BLEND0_CONTROL__COLOR_DESTBLEND, fields, known) ||
        !CP_CHECK_FIELD(cp, CB_BLEND0_CONTROL__COLOR_COMB_FCN, fields, low_bits(ARRAY_LENGTH(ops))))
        return false;

    *blend = (struct raster_blend){
        .op = ops[function],
        .source = factors[FIELD_GET(CB_BLEND0_CONTROL__COLOR_SRCBLEND, fields)],
        .destination = factors[FIELD_GET(CB_BLEND0_CONTROL__COLOR_DESTBLEND, fields)],
    };
    return true;
}

static bool describe_target(struct cp *cp, unsigned index, struct raster_target *target)
{
    uint32_t info = cp_get(cp, REGISTER_AT(CB_COLOR0_INFO, index));
    if (FIELD_GET(CB_COLOR0_INFO__FORMAT, info) == COLOR_INVALID ||
        !target_field(cp_get(cp, CB_SHADER_MASK), index))
        return true;

    target->write_mask = target_field(cp_get(cp, CB_TARGET_MASK), index);
    if (!target->write_mask)
        return true;

    uint32_t blend = cp_get(cp, REGISTER_AT(CB_BLEND0_CONTROL, index));
    unsigned rop = FIELD_GET(CB_COLOR_CONTROL__ROP3, cp_get(cp, CB_COLOR_CONTROL));
    unsigned alpha_shift = FIELD_GET(CB_BLEND0_CONTROL__SEPARATE_ALPHA_BLEND, blend)
                               ? FIELD_SHIFT(CB_BLEND0_CONTROL__ALPHA_SRCBLEND)
                               : 0;

    target->has_logic_op = rop != ROP3_COPY && !FIELD_GET(CB_BLEND0_CONTROL__DISABLE_ROP3, blend);
    target->logic_op = reversed_bits(rop, ROP2_BITS);
    target->blends = FIELD_GET(CB_BLEND0_CONTROL__ENABLE, blend) &&
                     !FIELD_GET(CB_COLOR0_INFO__BLEND_BYPASS, info);

    return describe_color_surface(cp, index, &target->surface) &&
           describe_blend(cp, blend, &target->color) &&
           describe_blend(cp, blend >> alpha_shift, &target->alpha);
}

static bool describe_colors(struct cp *cp, struct raster_state *state)
{
    uint32_t control = cp_get(cp, CB_COLOR_CONTROL);
    if (FIELD_GET(CB_COLOR_CONTROL__MODE, control) == CB_DISABLE)
        return true;
    if (!CP_CHECK_FIELD(cp, CB_COLOR_CONTROL__MODE, control, VALUE_BIT(CB_NORMAL)))
        return false;

    for (unsigned i = 0; i < ARRAY_LENGTH(state->blend_constants); i++)
        state->blend_constants[i] = cp_get_float(cp, CB_BLEND_RED + i * sizeof(uint32_t));

    for (unsigned i = 0; i < RASTER_MAX_TARGETS; i++) {
        if (!describe_target(cp, i, &state->targets[i]))
            return false;
    }
    return true;
}

/* ---- Depth and stencil ---- */

/* All but what differs between the two images. */
static struct view depth_view(struct cp *cp)
{
    uint32_t info = cp_get(cp, DB_Z_INFO);
    uint32_t size = cp_get(cp, DB_DEPTH_SIZE_XY);
    uint32_t slices = cp_get(cp, DB_DEPTH_VIEW);
    unsigned low_width = FIELD_WIDTH(DB_DEPTH_VIEW__SLICE_START);

    struct view view = {
        .level = FIELD_GET(DB_DEPTH_VIEW__MIPID, slices),
        .first_slice = FIELD_GET(DB_DEPTH_VIEW__SLICE_START, slices) |
                       FIELD_GET(DB_DEPTH_VIEW__SLICE_START_HI, slices) << low_width,
        .last_slice = FIELD_GET(DB_DEPTH_VIEW__SLICE_MAX, slices) |
                      FIELD_GET(DB_DEPTH_VIEW__SLICE_MAX_HI, slices) << low_width,
    };
    view.shape = (struct amd_image_shape){
        .width = FIELD_GET(DB_DEPTH_SIZE_XY__X_MAX, size) + 1,
        .height = FIELD_GET(DB_DEPTH_SIZE_XY__Y_MAX, size) + 1,
        .depth = view.last_slice + 1,
        .levels = FIELD_GET(DB_Z_INFO__MAXMIP, info) + 1,
        .samples = 1U << FIELD_GET(DB_Z_INFO__NUM_SAMPLES, info),
    };
    return view;
}

/* The hardware scales the constant bias by a format of its own. */
static bool check_bias_format(struct cp *cp, const struct raster_state *state, bool is_float)
{
    unsigned bits = is_float ? D32_BIAS_BITS : D16_BIAS_BITS;

    if (state->front.bias.constant == 0 && state->back.bias.constant == 0)
        return true;
    return cp_expect(
        cp, PA_SU_POLY_OFFSET_DB_FMT_CNTL,
        FIELD(PA_SU_POLY_OFFSET_DB_FMT_CNTL__POLY_OFFSET_NEG_NUM_DB_BITS, -bits) |
            FIELD(PA_SU_POLY_OFFSET_DB_FMT_CNTL__POLY_OFFSET_DB_IS_FLOAT_FMT, is_float));
}

static bool describe_depth(struct cp *cp, uint32_t control, struct raster_state *state)
{
    struct raster_depth *depth = &state->depth;
    uint32_t info = cp_get(cp, DB_Z_INFO);
    unsigned format = FIELD_GET(DB_Z_INFO__FORMAT, info);
    if (format == Z_INVALID || !(control & (FLAG(DB_DEPTH_CONTROL__Z_ENABLE) |
                                            FLAG(DB_DEPTH_CONTROL__DEPTH_BOUNDS_ENABLE))))
        return true;

    depth->test = FIELD_GET(DB_DEPTH_CONTROL__Z_ENABLE, control);
    depth->write = FIELD_GET(DB_DEPTH_CONTROL__Z_WRITE_ENABLE, control) &&
                   !FIELD_GET(DB_DEPTH_VIEW__Z_READ_ONLY, cp_get(cp, DB_DEPTH_VIEW));
    depth->compare = FIELD_GET(DB_DEPTH_CONTROL__ZFUNC, control);
    depth->bounds_test = FIELD_GET(DB_DEPTH_CONTROL__DEPTH_BOUNDS_ENABLE, control);
    depth->min_bound = cp_get_float(cp, DB_DEPTH_BOUNDS_MIN);
    depth->max_bound = cp_get_float(cp, DB_DEPTH_BOUNDS_MAX);

    struct view view = depth_view(cp);
    view.name = "the depth target";
    view.address = cp_get_address(cp, DB_Z_READ_BASE, DB_Z_READ_BASE_HI);
    view.shape.mode = FIELD_GET(DB_Z_INFO__SW_MODE, info);
    view.shape.format = format == Z_16 ? texel_format_of(TEXEL_16, TEXEL_UNORM)
                                       : texel_format_of(TEXEL_32, TEXEL_FLOAT);

    return CP_CHECK_FIELD(cp, DB_Z_INFO__FORMAT, info, VALUE_BIT(Z_16) | VALUE_BIT(Z_32_FLOAT)) &&
           cp_expect(cp, DB_Z_WRITE_BASE, cp_get(cp, DB_Z_READ_BASE)) &&
           cp_expect(cp, DB_Z_WRITE_BASE_HI, cp_get(cp, DB_Z_READ_BASE_HI)) &&
           check_bias_format(cp, state, format == Z_32_FLOAT) &&
           make_surface(cp, &view, &depth->surface);
}

/* `operations` and `masks` have the face's fields where the front's are. */
static bool describe_stencil_face(struct cp *cp, unsigned function, uint32_t operations,
                                  uint32_t masks, struct raster_stencil_face *face)
{
    static const enum raster_stencil_op ops[] = {
        [STENCIL_KEEP] = RASTER_STENCIL_KEEP,
        [STENCIL_ZERO] = RASTER_STENCIL_ZERO,
        [STENCIL_REPLACE_TEST] = RASTER_STENCIL_REPLACE,
        [STENCIL_ADD_CLAMP] = RASTER_STENCIL_INCREMENT_CLAMP,
        [STENCIL_SUB_CLAMP] = RASTER_STENCIL_DECREMENT_CLAMP,
        [STENCIL_INVERT] = RASTER_STENCIL_INVERT,
        [STENCIL_ADD_WRAP] = RASTER_STENCIL_INCREMENT_WRAP,
        [STENCIL_SUB_WRAP] = RASTER_STENCIL_DECREMENT_WRAP,
    };
    uint64_t known = VALUE_BIT(STENCIL_KEEP) | VALUE_BIT(STENCIL_ZERO) |
                     VALUE_BIT(STENCIL_REPLACE_TEST) | VALUE_BIT(STENCIL_INVERT);

    /* The others add or subtract STENCILOPVAL. */
    if (FIELD_GET(DB_STENCILREFMASK__STENCILOPVAL, masks) == 1)
        known |= low_bits(ARRAY_LENGTH(ops)) & ~low_bits(STENCIL_ADD_CLAMP);
    if (!CP_CHECK_FIELD(cp, DB_STENCIL_CONTROL__STENCILFAIL, operations, known) ||
        !CP_CHECK_FIELD(cp, DB_STENCIL_CONTROL__STENCILZFAIL, operations, known) ||
        !CP_CHECK_FIELD(cp, DB_STENCIL_CONTROL__STENCILZPASS, operations, known))
        return false;

    bool writes = !FIELD_GET(DB_DEPTH_VIEW__STENCIL_READ_ONLY, cp_get(cp, DB_DEPTH_VIEW));
    *face = (struct raster_stencil_face){
        .compare = function,
        .fail = ops[FIELD_GET(DB_STENCIL_CONTROL__STENCILFAIL, operations)],
        .depth_fail = ops[FIELD_GET(DB_STENCIL_CONTROL__STENCILZFAIL, operations)],
        .pass = ops[FIELD_GET(DB_STENCIL_CONTROL__STENCILZPASS, operations)],
        .reference = FIELD_GET(DB_STENCILREFMASK__STENCILTESTVAL, masks),
        .compare_mask = FIELD_GET(DB_STENCILREFMASK__STENCILMASK, masks),
        .write_mask = writes ? FIELD_GET(DB_STENCILREFMASK__STENCILWRITEMASK, masks) : 0,
    };
    return true;
}

static bool describe_stencil_faces(struct cp *cp, uint32_t control, struct raster_state *state)
{
    uint32_t operations = cp_get(cp, DB_STENCIL_CONTROL);
    if (!describe_stencil_face(cp, FIELD_GET(DB_DEPTH_CONTROL__STENCILFUNC, control), operations,
                               cp_get(cp, DB_STENCILREFMASK), &state->front.stencil))
        return false;

    state->back.stencil = state->front.stencil;
    return !FIELD_GET(DB_DEPTH_CONTROL__BACKFACE_ENABLE, control) ||
           describe_stencil_face(cp, FIELD_GET(DB_DEPTH_CONTROL__STENCILFUNC_BF, control),
                                 operations >> FIELD_SHIFT(DB_STENCIL_CONTROL__STENCILFAIL_BF),
                                 cp_get(cp, DB_STENCILREFMASK_BF), &state->back.stencil);
}

static bool describe_stencil(struct cp *cp, uint32_t control, struct raster_state *state)
{
    uint32_t info = cp_get(cp, DB_STENCIL_INFO);
    if (FIELD_GET(DB_STENCIL_INFO__FORMAT, info) == STENCIL_INVALID ||
        !FIELD_GET(DB_DEPTH_CONTROL__STENCIL_ENABLE, control))
        return true;

    struct view view = depth_view(cp);
    view.name = "the stencil target";
    view.address = cp_get_address(cp, DB_STENCIL_READ_BASE, DB_STENCIL_READ_BASE_HI);
    view.shape.mode = FIELD_GET(DB_STENCIL_INFO__SW_MODE, info);
    view.shape.format = texel_format_of(TEXEL_8, TEXEL_UINT);

    state->stencil.test = true;
    return cp_expect(cp, DB_STENCIL_WRITE_BASE, cp_get(cp, DB_STENCIL_READ_BASE)) &&
           cp_expect(cp, DB_STENCIL_WRITE_BASE_HI, cp_get(cp, DB_STENCIL_READ_BASE_HI)) &&
           describe_stencil_faces(cp, control, state) &&
           make_surface(cp, &view, &state->stencil.surface);
}

static struct raster_shader describe_shader(struct cp *cp)
{
    uint32_t control = cp_get(cp, DB_SHADER_CONTROL);

    return (struct raster_shader){
        .early_tests = FIELD_GET(DB_SHADER_CONTROL__DEPTH_BEFORE_SHADER, control),
        .kills = FIELD_GET(DB_SHADER_CONTROL__KILL_ENABLE, control),
        .has_side_effects = FIELD_GET(DB_SHADER_CONTROL__Z_ORDER, control) == LATE_Z &&
                            FIELD_GET(DB_SHADER_CONTROL__EXEC_ON_HIER_FAIL, control),
        .writes_depth = FIELD_GET(DB_SHADER_CONTROL__Z_EXPORT_ENABLE, control),
        .writes_stencil_reference =
            FIELD_GET(DB_SHADER_CONTROL__STENCIL_TEST_VAL_EXPORT_ENABLE, control),
        .writes_sample_mask = FIELD_GET(DB_SHADER_CONTROL__MASK_EXPORT_ENABLE, control),
    };
}

/* ---- All attachments ---- */

/* A bit for each number of samples among them. */
static unsigned sample_counts(const struct raster_state *state)
{
    unsigned counts = state->depth.surface.samples | state->stencil.surface.samples;

    for (unsigned i = 0; i < RASTER_MAX_TARGETS; i++)
        counts |= state->targets[i].surface.samples;
    return counts;
}

bool cp_describe_targets(struct cp *cp, struct raster_state *state)
{
    uint32_t control = cp_get(cp, DB_DEPTH_CONTROL);

    state->shader = describe_shader(cp);
    if (!describe_colors(cp, state) || !describe_depth(cp, control, state) ||
        !describe_stencil(cp, control, state))
        return false;

    unsigned samples = sample_counts(state);
    if (count_bits(samples) > 1 || samples > RASTER_MAX_SAMPLES)
        return fault_set(cp->front.fault, "bad-state",
                         "the attachments differ in their samples, or have more than %d",
                         RASTER_MAX_SAMPLES);
    return cp_describe_samples(cp, samples, &state->multisample) && !cp_has_fault(cp);
}
