/* The dynamic state, as far as it is dirty. */
#include "icd/nv/graphics.h"

#include <math.h>

/* The greatest coordinate of a scissor or of a viewport's bounds. */
#define MAX_COORDINATE 0x8000

/* The first pixel whose centre is not before an edge. */
static uint32_t pixel_at(float edge)
{
    return (uint32_t)fminf(fmaxf(edge + 0.5F, 0), MAX_COORDINATE);
}

/* The horizontal and the vertical method have the same fields. */
static uint32_t bounds_word(float start, float length)
{
    uint32_t first = pixel_at(fminf(start, start + length));
    uint32_t end = pixel_at(fmaxf(start, start + length));

    return FIELD(NVC597_SET_VIEWPORT_CLIP_HORIZONTAL__X0, first) |
           FIELD(NVC597_SET_VIEWPORT_CLIP_HORIZONTAL__WIDTH, end - first);
}

static uint32_t *write_viewport(uint32_t *words, unsigned index, const VkViewport *viewport)
{
    const uint32_t unswizzled = NV_VALUE(NVC597_SET_VIEWPORT_COORDINATE_SWIZZLE__X, POS_X) |
                                NV_VALUE(NVC597_SET_VIEWPORT_COORDINATE_SWIZZLE__Y, POS_Y) |
                                NV_VALUE(NVC597_SET_VIEWPORT_COORDINATE_SWIZZLE__Z, POS_Z) |
                                NV_VALUE(NVC597_SET_VIEWPORT_COORDINATE_SWIZZLE__W, POS_W);
    float half_width = viewport->width / 2;
    float half_height = viewport->height / 2;

    words =
        NV_SEND(words, 3D, NV_AT(NVC597_SET_VIEWPORT_SCALE_X, index), float_to_bits(half_width),
                float_to_bits(half_height), float_to_bits(viewport->maxDepth - viewport->minDepth),
                float_to_bits(viewport->x + half_width), float_to_bits(viewport->y + half_height),
                float_to_bits(viewport->minDepth), unswizzled);
    return NV_SEND(words, 3D, NV_AT(NVC597_SET_VIEWPORT_CLIP_HORIZONTAL, index),
                   bounds_word(viewport->x, viewport->width),
                   bounds_word(viewport->y, viewport->height),
                   float_to_bits(fminf(viewport->minDepth, viewport->maxDepth)),
                   float_to_bits(fmaxf(viewport->minDepth, viewport->maxDepth)));
}

static uint32_t scissor_word(uint32_t start, uint32_t length)
{
    return FIELD(NVC597_SET_SCISSOR_HORIZONTAL__XMIN, MIN(start, MAX_COORDINATE)) |
           FIELD(NVC597_SET_SCISSOR_HORIZONTAL__XMAX, MIN(start + length, MAX_COORDINATE));
}

static uint32_t *write_viewports(uint32_t *words, const struct dynamic_state *state, uint32_t dirty)
{
    for (unsigned i = 0; dirty & DIRTY_VIEWPORTS && i < state->viewport_count; i++)
        words = write_viewport(words, i, &state->viewports[i]);

    for (unsigned i = 0; dirty & DIRTY_SCISSORS && i < state->scissor_count; i++) {
        const VkRect2D *scissor = &state->scissors[i];
        words = NV_SEND(words, 3D, NV_AT(NVC597_SET_SCISSOR_ENABLE, i), true,
                        scissor_word(scissor->offset.x, scissor->extent.width),
                        scissor_word(scissor->offset.y, scissor->extent.height));
    }
    return words;
}

#define TOPOLOGY(vulkan, name) \
    [VK_PRIMITIVE_TOPOLOGY_##vulkan] = NVC597_SET_PRIMITIVE_TOPOLOGY__V_##name

static uint32_t *write_assembly(uint32_t *words, const struct dynamic_state *state, uint32_t dirty)
{
    static const uint16_t topologies[] = {
        TOPOLOGY(POINT_LIST, POINTLIST),
        TOPOLOGY(LINE_LIST, LINELIST),
        TOPOLOGY(LINE_STRIP, LINESTRIP),
        TOPOLOGY(TRIANGLE_LIST, TRIANGLELIST),
        TOPOLOGY(TRIANGLE_STRIP, TRIANGLESTRIP),
        TOPOLOGY(TRIANGLE_FAN, LEGACY_TRIANGLEFAN),
        TOPOLOGY(LINE_LIST_WITH_ADJACENCY, LINELIST_ADJCY),
        TOPOLOGY(LINE_STRIP_WITH_ADJACENCY, LINESTRIP_ADJCY),
        TOPOLOGY(TRIANGLE_LIST_WITH_ADJACENCY, TRIANGLELIST_ADJCY),
        TOPOLOGY(TRIANGLE_STRIP_WITH_ADJACENCY, TRIANGLESTRIP_ADJCY),
        TOPOLOGY(PATCH_LIST, PATCHLIST),
    };

    if (dirty & DIRTY_TOPOLOGY)
        words = nv_set(words, NVC597_SET_PRIMITIVE_TOPOLOGY, topologies[state->topology]);
    if (dirty & DIRTY_PRIMITIVE_RESTART)
        words = nv_set(words, NVC597_SET_DA_PRIMITIVE_RESTART, state->primitive_restart);
    if (dirty & DIRTY_DISCARD)
        words = nv_set(words, NVC597_SET_RASTER_ENABLE, !state->discards_primitives);
    return words;
}

static uint32_t *write_culling(uint32_t *words, const struct dynamic_state *state)
{
    static const uint16_t faces[] = {
        [VK_CULL_MODE_NONE] = NVC597_OGL_SET_CULL_FACE__V_BACK,
        [VK_CULL_MODE_FRONT_BIT] = NVC597_OGL_SET_CULL_FACE__V_FRONT,
        [VK_CULL_MODE_BACK_BIT] = NVC597_OGL_SET_CULL_FACE__V_BACK,
        [VK_CULL_MODE_FRONT_AND_BACK] = NVC597_OGL_SET_CULL_FACE__V_FRONT_AND_BACK,
    };
    uint32_t front = state->front_face == VK_FRONT_FACE_CLOCKWISE
                         ? NVC597_OGL_SET_FRONT_FACE__V_CW
                         : NVC597_OGL_SET_FRONT_FACE__V_CCW;

    return NV_SEND(words, 3D, NVC597_OGL_SET_CULL, state->cull_mode != VK_CULL_MODE_NONE, front,
                   faces[state->cull_mode]);
}

static uint32_t *write_depth_bias(uint32_t *words, const struct dynamic_state *state)
{
    bool is_on = state->has_depth_bias;

    words = NV_SEND(words, 3D, NVC597_SET_POLY_OFFSET_POINT, is_on, is_on, is_on);
    words = nv_set(words, NVC597_SET_DEPTH_BIAS, float_to_bits(state->depth_bias.constant));
    words =
        nv_set(words, NVC597_SET_SLOPE_SCALE_DEPTH_BIAS, float_to_bits(state->depth_bias.slope));
    return nv_set(words, NVC597_SET_DEPTH_BIAS_CLAMP, float_to_bits(state->depth_bias.clamp));
}

static uint32_t *write_lines(uint32_t *words, const struct dynamic_state *state)
{
    uint32_t width = float_to_bits(state->line_width);

    words = NV_SEND(words, 3D, NVC597_SET_LINE_WIDTH_FLOAT, width, width);
    return nv_set(
        words, NVC597_SET_LINE_STIPPLE_PARAMETERS,
        FIELD(NVC597_SET_LINE_STIPPLE_PARAMETERS__FACTOR, MAX(state->line_stipple.factor, 1) - 1) |
            FIELD(NVC597_SET_LINE_STIPPLE_PARAMETERS__PATTERN, state->line_stipple.pattern));
}

/* The hardware's comparisons, and its operations on stencil, are in Vulkan's order. */
static uint32_t comparison(VkCompareOp op)
{
    return NVC597_SET_DEPTH_FUNC__V_OGL_NEVER + op;
}

static uint32_t *write_stencil_operations(uint32_t *words, uint32_t first_method,
                                          const struct stencil_operations *operations)
{
    const uint32_t keep = NVC597_SET_STENCIL_OP_FAIL__V_D3D_KEEP;

    return NV_SEND(words, 3D, first_method, keep + operations->fail, keep + operations->depth_fail,
                   keep + operations->pass, comparison(operations->compare));
}

static uint32_t *write_tests(uint32_t *words, const struct dynamic_state *state, uint32_t dirty,
                             const struct attachment_formats *formats)
{
    if (dirty & (DIRTY_DEPTH_TEST | DIRTY_RENDERING)) {
        words = nv_set(words, NVC597_SET_DEPTH_TEST, formats->depth && state->tests_depth);
        words = nv_set(words, NVC597_SET_DEPTH_WRITE, formats->depth && state->writes_depth);
        words = nv_set(words, NVC597_SET_DEPTH_FUNC, comparison(state->depth_compare));
        words = nv_set(words, NVC597_SET_DEPTH_BOUNDS_TEST,
                       formats->depth && state->tests_depth_bounds);
    }

    if (dirty & DIRTY_DEPTH_BOUNDS)
        words =
            NV_SEND(words, 3D, NVC597_SET_DEPTH_BOUNDS_MIN, float_to_bits(state->depth_bounds[0]),
                    float_to_bits(state->depth_bounds[1]));

    if (dirty & (DIRTY_STENCIL_TEST | DIRTY_RENDERING)) {
        words = nv_set(words, NVC597_SET_STENCIL_TEST, formats->stencil && state->tests_stencil);
        words = write_stencil_operations(words, NVC597_SET_STENCIL_OP_FAIL,
                                         &state->stencil_operations[STENCIL_FRONT]);
        words = write_stencil_operations(words, NVC597_SET_BACK_STENCIL_OP_FAIL,
                                         &state->stencil_operations[STENCIL_BACK]);
    }

    if (dirty & DIRTY_STENCIL_VALUES) {
        words = NV_SEND(
            words, 3D, NVC597_SET_STENCIL_FUNC_REF, state->stencil_references[STENCIL_FRONT],
            state->stencil_compare_masks[STENCIL_FRONT], state->stencil_write_masks[STENCIL_FRONT]);
        words = NV_SEND(
            words, 3D, NVC597_SET_BACK_STENCIL_FUNC_REF, state->stencil_references[STENCIL_BACK],
            state->stencil_write_masks[STENCIL_BACK], state->stencil_compare_masks[STENCIL_BACK]);
    }
    return words;
}

uint32_t *nv_write_dynamic_state(uint32_t *words, const struct graphics_state *state)
{
    const struct dynamic_state *dynamic = &state->dynamic;
    const float *constants = dynamic->blend_constants;

    words = write_viewports(words, dynamic, state->dirty);
    words = write_assembly(words, dynamic, state->dirty);
    if (state->dirty & DIRTY_CULLING)
        words = write_culling(words, dynamic);
    if (state->dirty & DIRTY_DEPTH_BIAS)
        words = write_depth_bias(words, dynamic);
    if (state->dirty & DIRTY_LINES)
        words = write_lines(words, dynamic);
    if (state->dirty & DIRTY_BLEND_CONSTANTS)
        words = NV_SEND(words, 3D, NVC597_SET_BLEND_CONST_RED, float_to_bits(constants[0]),
                        float_to_bits(constants[1]), float_to_bits(constants[2]),
                        float_to_bits(constants[3]));

    return write_tests(words, dynamic, state->dirty, &state->rendering.formats);
}
