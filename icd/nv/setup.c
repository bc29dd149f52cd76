/* The state of the 3D class that never changes, which every submission starts by setting. */
#include "hw/nv/classes/host.h"
#include "icd/nv/graphics.h"

/* Generic addresses from here on mean local memory. */
#define LOCAL_WINDOW 0xff000000

#define NO_ZCULL_REGION 0x3f
#define OLDEST_SPH_VERSION 3
#define AAM_VERSION 2
#define ONE 0x3f800000

/* A bit of a privileged register makes the loads of helper lanes do nothing. */
#define PRI_SM_DISP_CTRL 0x419ba4
#define PRI_SM_DISP_CTRL_KILLED_LOAD_IS_NOP (1 << 3)

/* Another makes it an error to read an attribute that the stage before did not write. */
#define PRI_WARP_ERRORS 0x419ea8
#define PRI_WARP_ERRORS_ADDRESS_OUT_OF_RANGE (1 << 14)

#define CHOICE(method, field, name)               \
    {                                             \
        method, NV_VALUE(method##__##field, name) \
    }

static const struct {
    uint16_t method;
    uint32_t value;
} constant_state[] = {
    /* Shaders */
    CHOICE(NVC5C0_SET_MME_DATA_FIFO_CONFIG, FIFO_SIZE, SIZE_4KB),
    {NVC597_CHECK_SPH_VERSION,
     FIELD(NVC597_CHECK_SPH_VERSION__CURRENT, OLDEST_SPH_VERSION) |
         FIELD(NVC597_CHECK_SPH_VERSION__OLDEST_SUPPORTED, OLDEST_SPH_VERSION)},
    {NVC597_CHECK_AAM_VERSION, FIELD(NVC597_CHECK_AAM_VERSION__CURRENT, AAM_VERSION) |
                                   FIELD(NVC597_CHECK_AAM_VERSION__OLDEST_SUPPORTED, AAM_VERSION)},
    {NVC597_SET_SHADER_LOCAL_MEMORY_WINDOW, LOCAL_WINDOW},
    CHOICE(NVC597_SET_SAMPLER_BINDING, V, INDEPENDENTLY),
    {NVC597_SET_RENDER_ENABLE_CONTROL, 0},
    CHOICE(NVC5C0_SET_RENDER_ENABLE_OVERRIDE, MODE, USE_RENDER_ENABLE),
    {NVC597_SET_PS_OUTPUT_SAMPLE_MASK_USAGE,
     FLAG(NVC597_SET_PS_OUTPUT_SAMPLE_MASK_USAGE__ENABLE) |
         FLAG(NVC597_SET_PS_OUTPUT_SAMPLE_MASK_USAGE__QUALIFY_BY_ANTI_ALIAS_ENABLE)},
    {NVC597_SET_POST_PS_INITIAL_COVERAGE, true},
    {NVC597_SET_POST_Z_PS_IMASK, false},
    {NVC597_SET_PS_SATURATE, 0},
    {NVC597_SET_CT_MRT_ENABLE, true},

    /* Vertices */
    CHOICE(NVC597_SET_PRIMITIVE_TOPOLOGY_CONTROL, OVERRIDE, USE_SEPARATE_TOPOLOGY_STATE),
    {NVC597_SET_DRAW_CONTROL_A, FLAG(NVC597_SET_DRAW_CONTROL_A__INSTANCE_ITERATE_ENABLE)},
    {NVC597_SET_DA_PRIMITIVE_RESTART_VERTEX_ARRAY, false},
    {NVC597_SET_DA_OUTPUT, FLAG(NVC597_SET_DA_OUTPUT__VERTEX_ID_USES_ARRAY_START)},
    {NVC597_SET_ATTRIBUTE_DEFAULT,
     NV_VALUE(NVC597_SET_ATTRIBUTE_DEFAULT__GENERIC_VECTOR, VECTOR_0001)},
    {NVC597_SET_EDGE_FLAG, true},

    /* Points are always sprites, and lines are drawn as with several samples. */
    {NVC597_SET_POINT_SIZE, ONE},
    {NVC597_SET_ATTRIBUTE_POINT_SIZE, FLAG(NVC597_SET_ATTRIBUTE_POINT_SIZE__ENABLE)},
    {NVC597_SET_POINT_SPRITE, true},
    CHOICE(NVC597_SET_POINT_SPRITE_SELECT, ORIGIN, TOP),
    CHOICE(NVC597_SET_POINT_CENTER_MODE, V, OGL),
    {NVC597_SET_ANTI_ALIASED_POINT, false},
    {NVC597_SET_ANTI_ALIASED_LINE, false},
    {NVC597_SET_ALIASED_LINE_WIDTH_ENABLE, true},
    {NVC597_SET_ANTI_ALIAS_ENABLE, true},

    /* The rest of the rasteriser */
    CHOICE(NVC597_SET_SHADE_MODE, V, OGL_SMOOTH),
    {NVC597_SET_TWO_SIDED_LIGHT, false},
    {NVC597_SET_FILL_VIA_TRIANGLE, 0},
    {NVC597_SET_POLY_SMOOTH, false},
    {NVC597_SET_CONSERVATIVE_RASTER, false},
    CHOICE(NVC597_SET_VIEWPORT_PIXEL, CENTER, AT_HALF_INTEGERS),
    CHOICE(NVC597_SET_VIEWPORT_Z_CLIP, RANGE, ZERO_TO_POSITIVE_W),
    {NVC597_SET_VIEWPORT_SCALE_OFFSET, true},
    CHOICE(NVC597_SET_WINDOW_ORIGIN, MODE, UPPER_LEFT),
    {NVC597_SET_WINDOW_OFFSET_X, 0},
    {NVC597_SET_WINDOW_OFFSET_Y, 0},
    {NVC597_SET_WINDOW_CLIP_ENABLE, false},
    {NVC597_SET_CLIP_ID_TEST, false},
    {NVC597_SET_OFFSET_RENDER_TARGET_INDEX, false},
    {NVC597_SET_DEPTH_BIAS_CONTROL, FLAG(NVC597_SET_DEPTH_BIAS_CONTROL__DEPTH_FORMAT_DEPENDENT)},

    /* Targets */
    {NVC597_SET_ACTIVE_ZCULL_REGION, NO_ZCULL_REGION},
    {NVC597_SET_CLEAR_SURFACE_CONTROL, FLAG(NVC597_SET_CLEAR_SURFACE_CONTROL__USE_CLEAR_RECT)},
    {NVC597_SET_Z_COMPRESSION, false},
    {NVC597_SET_ZT_SPARSE, false},
    {NVC597_SET_TWO_SIDED_STENCIL_TEST, true},
    {NVC597_SET_ALPHA_TEST, false},
    {NVC597_SET_ALPHA_TO_COVERAGE_OVERRIDE,
     FLAG(NVC597_SET_ALPHA_TO_COVERAGE_OVERRIDE__QUALIFY_BY_ANTI_ALIAS_ENABLE)},
    {NVC597_SET_COLOR_CLAMP, true},
    {NVC597_SET_SINGLE_CT_WRITE_CONTROL, false},
    {NVC597_SET_SINGLE_ROP_CONTROL, false},
    {NVC597_SET_BLEND_STATE_PER_TARGET, true},
    {NVC597_SET_BLEND_SEPARATE_FOR_ALPHA, true},
    CHOICE(NVC597_SET_BLEND_PER_FORMAT_ENABLE, SNORM8_UNORM16_SNORM16, TRUE),
    {NVC597_SET_BLEND_FLOAT_OPTION,
     FLAG(NVC597_SET_BLEND_FLOAT_OPTION__ZERO_TIMES_ANYTHING_IS_ZERO)},
    {NVC597_SET_REDUCE_COLOR_THRESHOLDS_ENABLE, false},
};

VkResult nv_init_graphics(struct device *device)
{
    struct nv_device *nv = nv_device(device);

    nv_build_macros(&nv->macros);
    VkResult result = heap_alloc(&device->descriptor_heap, HEAP_ALIGNMENT_B, &nv->zeros);
    if (result != VK_SUCCESS)
        return result;

    memset(nv->zeros.map, 0, nv->zeros.size_B);
    return heap_alloc(&device->descriptor_heap, (uint64_t)WINSYS_MAX_QUEUES * COMPILER_MAX_ROOT_B,
                      &nv->roots);
}

void nv_finish_graphics(struct device *device)
{
    heap_free(&device->descriptor_heap, &nv_device(device)->zeros);
    heap_free(&device->descriptor_heap, &nv_device(device)->roots);
}

static uint32_t *load_macros(uint32_t *words, const struct nv_macros *macros)
{
    words = nv_set(words, NVC5C0_LOAD_MME_INSTRUCTION_RAM_POINTER, 0);
    words = nv_send_as(
        words, NV_HEADER(NON_INC_METHOD, NV_SUBCHANNEL_3D, NVC5C0_LOAD_MME_INSTRUCTION_RAM, 0),
        macros->words, macros->word_count);

    for (unsigned macro = 0; macro < NV_MACRO_COUNT; macro++)
        words = NV_SEND(words, 3D, NVC5C0_LOAD_MME_START_ADDRESS_RAM_POINTER, macro,
                        macros->starts[macro]);
    return words;
}

static uint32_t *bind_root(uint32_t *words, uint64_t address)
{
    words = NV_SEND(words, 3D, NV_SCRATCH(NV_SCRATCH_ROOT_HIGH), NV_HIGH_LOW(address));
    words = NV_CALL(words, NV_MACRO_SELECT_ROOT, 0);

    for (unsigned group = 0; group < NV_BIND_GROUPS; group++)
        words = nv_bind_bank(words, group, COMPILER_NV_ROOT_BANK);
    return words;
}

uint32_t *nv_write_graphics_setup(const struct queue *queue, uint32_t *words)
{
    const struct physical_device *physical = queue->device->physical;
    const struct nv_device *nv = nv_device(queue->device);

    words = NV_SEND(words, 3D, NVC56F_SET_OBJECT, nv_chip_of(physical)->class_3d);
    for (size_t i = 0; i < ARRAY_LENGTH(constant_state); i++)
        words = nv_set(words, constant_state[i].method, constant_state[i].value);

    words = load_macros(words, &nv->macros);
    if (physical->adapter.allows_privileged_methods)
        words = NV_CALL(words, NV_MACRO_CLEAR_PRIVILEGED_BITS, PRI_SM_DISP_CTRL_KILLED_LOAD_IS_NOP,
                        PRI_SM_DISP_CTRL, PRI_WARP_ERRORS_ADDRESS_OUT_OF_RANGE, PRI_WARP_ERRORS);

    for (unsigned target = 0; target < NV_COLOR_TARGETS; target++)
        words = nv_set(words, NV_AT(NVC597_SET_COLOR_COMPRESSION, target), false);
    for (unsigned stream = 0; stream < NV_VERTEX_STREAMS; stream++)
        words = nv_set(words, NV_AT(NVC597_SET_VERTEX_STREAM_A_FORMAT, stream), 0);

    words = nv_set(words, NVC597_SET_PIPELINE_SHADER, 0);
    words =
        NV_SEND(words, 3D, NVC597_SET_VERTEX_STREAM_SUBSTITUTE_A, NV_HIGH_LOW(nv->zeros.address));
    return bind_root(words, nv->roots.address + (uint64_t)queue->index * COMPILER_MAX_ROOT_B);
}
