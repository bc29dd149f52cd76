#include "tests/model/nv_draw_scene.h"

#include "hw/nv/texture_header.h"

enum {
    PROGRAM_STRIDE_B = 512,
    REGISTER_COUNT = 24,
    VERTICES_OFFSET_B = 1024, /* In the scene's data */
    ONE = 0x3f800000,
};

#define SIDE_FROM_ZERO FIELD(NVC597_SET_SURFACE_CLIP_HORIZONTAL__WIDTH, TARGET_SIDE)

struct setting {
    uint32_t method;
    uint32_t value;
};

static const uint32_t zero_state[] = {
    NVC597_SET_ALPHA_TEST,
    NVC597_SET_ANTI_ALIAS,
    NVC597_SET_ANTI_ALIAS_ALPHA_CONTROL,
    NVC597_SET_ANTI_ALIASED_POINT,
    NVC597_SET_API_MANDATED_EARLY_Z,
    NVC597_SET_ATTRIBUTE_POINT_SIZE,
    NVC597_SET_BLEND,
    NVC597_SET_CLIP_ID_TEST,
    NVC597_SET_DEPTH_BOUNDS_TEST,
    NVC597_SET_DEPTH_TEST,
    NVC597_SET_GLOBAL_BASE_INSTANCE_INDEX,
    NVC597_SET_GLOBAL_BASE_VERTEX_INDEX,
    NVC597_SET_LINE_MULTISAMPLE_OVERRIDE,
    NVC597_SET_LINE_STIPPLE,
    NVC597_SET_LOGIC_OP,
    NVC597_SET_POINT_CENTER_MODE,
    NVC597_SET_POLY_OFFSET_FILL,
    NVC597_SET_POLY_SMOOTH,
    NVC597_SET_POST_Z_PS_IMASK,
    NVC597_SET_PRIMITIVE_TOPOLOGY_CONTROL,
    NVC597_SET_PROVOKING_VERTEX,
    NVC597_SET_RASTER_INPUT,
    NVC597_SET_RT_LAYER,
    NVC597_SET_SAMPLER_BINDING,
    NVC597_SET_SCISSOR_ENABLE,
    NVC597_SET_SINGLE_ROP_CONTROL,
    NVC597_SET_USER_CLIP_ENABLE,
    NVC597_SET_VERTEX_ID_BASE,
    NVC597_SET_VERTEX_STREAM_INSTANCE_A,
    NVC597_SET_VIEWPORT_OFFSET_Z,
    NVC597_SET_VIEWPORT_PIXEL,
    NVC597_SET_VIEWPORT_Z_CLIP,
    NVC597_SET_WINDOW_ORIGIN,
    NVC597_SET_ZT_SELECT,
    NVC597_OGL_SET_CULL,
};

static const struct setting other_state[] = {
    {NVC597_SET_ANTI_ALIAS_ENABLE, true},
    {NVC597_SET_ANTI_ALIAS_SAMPLE_POSITIONS, 0x88888888},
    {NVC597_SET_BLEND_STATE_PER_TARGET, true},
    {NVC597_SET_COLOR_CLAMP, true},
    {NVC597_SET_CT_SELECT, FIELD(NVC597_SET_CT_SELECT__TARGET_COUNT, 1)},
    {NVC597_SET_CT_WRITE, FLAG(NVC597_SET_CT_WRITE__R_ENABLE)},
    {NVC597_SET_DA_OUTPUT, FLAG(NVC597_SET_DA_OUTPUT__VERTEX_ID_USES_ARRAY_START)},
    {NVC597_SET_FRONT_POLYGON_MODE, NVC597_SET_FRONT_POLYGON_MODE__V_FILL},
    {NVC597_SET_BACK_POLYGON_MODE, NVC597_SET_BACK_POLYGON_MODE__V_FILL},
    {NVC597_SET_HYBRID_ANTI_ALIAS_CONTROL, FIELD(NVC597_SET_HYBRID_ANTI_ALIAS_CONTROL__PASSES, 1)},
    {NVC597_SET_LINE_WIDTH_FLOAT, ONE},
    {NVC597_SET_POINT_SIZE, ONE},
    {NVC597_SET_POINT_SPRITE, true},
    {NVC597_SET_POINT_SPRITE_SELECT, NV_VALUE(NVC597_SET_POINT_SPRITE_SELECT__ORIGIN, TOP)},
    {NVC597_SET_RASTER_ENABLE, true},
    {NVC597_SET_SAMPLE_MASK_X0_Y0, 1},
    {NVC597_SET_SAMPLE_MASK_X1_Y0, 1},
    {NVC597_SET_SAMPLE_MASK_X0_Y1, 1},
    {NVC597_SET_SAMPLE_MASK_X1_Y1, 1},
    {NVC597_SET_SHADE_MODE, NVC597_SET_SHADE_MODE__V_OGL_SMOOTH},
    {NVC597_SET_SINGLE_CT_WRITE_CONTROL, true},
    {NVC597_SET_SURFACE_CLIP_HORIZONTAL, SIDE_FROM_ZERO},
    {NVC597_SET_SURFACE_CLIP_VERTICAL, SIDE_FROM_ZERO},
    {NVC597_SET_VERTEX_ATTRIBUTE_A,
     NV_VALUE(NVC597_SET_VERTEX_ATTRIBUTE_A__COMPONENT_BIT_WIDTHS, R32_G32) |
         NV_VALUE(NVC597_SET_VERTEX_ATTRIBUTE_A__NUMERICAL_TYPE, NUM_FLOAT)},
    {NVC597_SET_VERTEX_STREAM_A_FORMAT, FLAG(NVC597_SET_VERTEX_STREAM_A_FORMAT__ENABLE) |
                                            FIELD(NVC597_SET_VERTEX_STREAM_A_FORMAT__STRIDE, 8)},
    {NVC597_SET_VIEWPORT_CLIP_CONTROL,
     FLAG(NVC597_SET_VIEWPORT_CLIP_CONTROL__MIN_Z_ZERO_MAX_Z_ONE) |
         NV_VALUE(NVC597_SET_VIEWPORT_CLIP_CONTROL__PIXEL_MIN_Z, CLAMP) |
         NV_VALUE(NVC597_SET_VIEWPORT_CLIP_CONTROL__PIXEL_MAX_Z, CLAMP)},
    {NVC597_SET_VIEWPORT_CLIP_HORIZONTAL, SIDE_FROM_ZERO},
    {NVC597_SET_VIEWPORT_CLIP_VERTICAL, SIDE_FROM_ZERO},
    {NVC597_SET_VIEWPORT_SCALE_OFFSET, true},
    {NVC597_SET_VIEWPORT_SCALE_Z, ONE},
    {NVC597_OGL_SET_FRONT_FACE, NVC597_OGL_SET_FRONT_FACE__V_CW},
};

static void set_state(struct draw_scene *scene, uint32_t omitted)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(zero_state); i++) {
        if (zero_state[i] != omitted)
            PUSH_3D(scene, zero_state[i], 0);
    }
    for (unsigned i = 0; i < ARRAY_LENGTH(other_state); i++) {
        if (other_state[i].method != omitted)
            PUSH_3D(scene, other_state[i].method, other_state[i].value);
    }

    uint32_t half_side = float_to_bits(TARGET_SIDE / 2.0F);
    PUSH_3D(scene, NVC597_SET_VIEWPORT_SCALE_X, half_side, half_side);
    PUSH_3D(scene, NVC597_SET_VIEWPORT_OFFSET_X, half_side, half_side);
}

static void set_inputs(struct draw_scene *scene)
{
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    uint64_t vertices = scene->nv.data.address + VERTICES_OFFSET_B;

    memcpy(nv_word(&scene->nv, vertices), corners, sizeof(corners));
    PUSH_3D(scene, NVC597_SET_VERTEX_STREAM_A_LOCATION_A, UPPER_LOWER(vertices));
    PUSH_3D(scene, NVC597_SET_VERTEX_STREAM_SIZE_A, UPPER_LOWER(sizeof(corners)));

    PUSH_3D(scene, NVC597_SET_CONSTANT_BUFFER_SELECTOR_A, 3 * NV_CONSTANT_BUFFER_ALIGNMENT_B,
            UPPER_LOWER(scene->nv.a));
    PUSH_3D(scene, NVC597_BIND_GROUP_CONSTANT_BUFFER,
            FLAG(NVC597_BIND_GROUP_CONSTANT_BUFFER__VALID));

    struct nv_texture_header texture = {
        .address = scene->target.address,
        .type = TEXHEAD_TWO_D,
        .shape = {.format = texel_raw_format(sizeof(uint32_t)),
                  .width = TARGET_SIDE,
                  .height = TARGET_SIDE,
                  .depth = 1,
                  .levels = 1},
        .is_normalized = true,
    };
    nv_write_texture_header(&texture, scene->nv.chip->class_3d == HOPPER_A, scene->pools.words);
}

void draw_scene_set_program(struct draw_scene *scene, enum nv_shader_type type,
                            const struct line *lines, size_t count)
{
    size_t offset_B = (size_t)scene->program_count++ * PROGRAM_STRIDE_B;
    struct nv_sph *header = (struct nv_sph *)&scene->programs.words[offset_B / sizeof(uint32_t)];
    uint32_t *code = (uint32_t *)(header + 1);

    *header = *scene->headers[type];
    scene->headers[type] = header;
    CHECK(NV_SPH_SIZE_B + (count + 1) * NV_INSTR_SIZE_B <= PROGRAM_STRIDE_B);

    for (size_t i = 0; i <= count; i++) {
        struct nv_instr instr = i < count ? lines[i].instr : (struct nv_instr){.op = NV_EXIT};
        nv_write_instr(&scene->nv, instr, i == count || !lines[i].stall,
                       code + i * NV_INSTR_DWORDS);
    }

    PUSH_3D(scene, NV_AT(NVC597_SET_PIPELINE_SHADER, type),
            FLAG(NVC597_SET_PIPELINE_SHADER__ENABLE) |
                FIELD(NVC597_SET_PIPELINE_SHADER__TYPE, type));
    PUSH_3D(scene, NV_AT(NVC597_SET_PIPELINE_REGISTER_COUNT, type), REGISTER_COUNT, 0,
            UPPER_LOWER(scene->programs.address + offset_B));
}

/* Every stage reads and writes the position and one generic word. */
static void write_header(struct nv_sph *header, enum nv_shader_type type)
{
    *header = nv_sph_create(type);
    nv_sph_set_input(header, NV_ATTRIBUTE_GENERIC, NV_IMAP_CONSTANT);
    if (type == NV_SHADER_PIXEL) {
        nv_sph_set(header, NV_SPH_OMAP_TARGETS, 1);
        return;
    }

    unsigned position = type == NV_SHADER_VERTEX ? NV_ATTRIBUTE_GENERIC : NV_ATTRIBUTE_POSITION;
    nv_sph_set_output(header, NV_ATTRIBUTE_GENERIC);
    for (unsigned offset_B = 0; offset_B < 4 * sizeof(float); offset_B += sizeof(float)) {
        nv_sph_set_input(header, position + offset_B, NV_IMAP_CONSTANT);
        nv_sph_set_output(header, NV_ATTRIBUTE_POSITION + offset_B);
    }
}

static void set_programs(struct draw_scene *scene)
{
    for (enum nv_shader_type type = NV_SHADER_VERTEX; type <= NV_SHADER_PIXEL; type++) {
        scene->headers[type] = &scene->first_headers[type];
        write_header(scene->headers[type], type);
        PUSH_3D(scene, NV_AT(NVC597_SET_PIPELINE_SHADER, type), 0);
    }

    SET_PROGRAM(scene, VERTEX, {LOAD_ATTRIBUTE(0, NV_ATTRIBUTE_GENERIC, RZ, .type = NV_TYPE_B128)},
                {STORE_ATTRIBUTE(0, NV_ATTRIBUTE_POSITION, RZ, .type = NV_TYPE_B128)},
                {OP(LDC, .dst = {R(4, )}, .src = {C(0, 0)})},
                {STORE_ATTRIBUTE(4, NV_ATTRIBUTE_GENERIC, RZ, )});
    SET_PROGRAM(scene, PIXEL, {READ_FLAT(0, NV_ATTRIBUTE_GENERIC)});
}

void draw_scene_set_target(struct draw_scene *scene, uint64_t address)
{
    PUSH_3D(scene, NVC597_SET_COLOR_TARGET_A, UPPER_LOWER(address), TARGET_SIDE, TARGET_SIDE,
            NVC597_SET_COLOR_TARGET_FORMAT__V_RU32, 0, 1, 0, 0);
}

void draw_scene_add_zeta(struct draw_scene *scene, enum nv_page_kind kind)
{
    struct gpu_buffer zeta = nv_buffer_of_kind(&scene->nv, PAGE_B, kind);

    PUSH_3D(scene, NVC597_SET_ZT_A, UPPER_LOWER(zeta.address), NVC597_SET_ZT_FORMAT__V_Z16, 0, 0);
    PUSH_3D(scene, NVC597_SET_ZT_SIZE_A, TARGET_SIDE, TARGET_SIDE, 1);
    PUSH_3D(scene, NVC597_SET_ZT_LAYER, 0);
    PUSH_3D(scene, NVC597_SET_ZT_SELECT, 1);
}

void draw_scene_begin(struct draw_scene *scene, const char *chip, uint32_t omitted)
{
    nv_scene_begin(&scene->nv, chip);
    scene->target = nv_buffer(&scene->nv, PAGE_B);
    scene->programs = nv_buffer(&scene->nv, PAGE_B);
    scene->program_count = 0;
    scene->pools = nv_buffer(&scene->nv, PAGE_B);

    set_state(scene, omitted);
    set_inputs(scene);
    set_programs(scene);
    draw_scene_set_target(scene, scene->target.address);
}

void draw_scene_draw(struct draw_scene *scene)
{
    PUSH_3D(scene, NVC597_SET_DRAW_CONTROL_A,
            NV_VALUE(NVC597_SET_DRAW_CONTROL_A__TOPOLOGY, TRIANGLES));
    PUSH_3D(scene, NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_A, 0, 3);
}

void draw_scene_read_pixel(struct draw_scene *scene, uint64_t target, unsigned x, unsigned y)
{
    struct nv_scene *nv = &scene->nv;

    PUSH(nv, COPY, NVC5B5_OFFSET_IN_UPPER, UPPER_LOWER(target), UPPER_LOWER(nv->c));
    PUSH(nv, COPY, NVC5B5_SET_SRC_BLOCK_SIZE,
         NV_VALUE(NVC5B5_SET_SRC_BLOCK_SIZE__GOB_HEIGHT, GOB_HEIGHT_FERMI_8),
         TARGET_SIDE * sizeof(uint32_t), TARGET_SIDE, 1, 0);
    PUSH(nv, COPY, NVC5B5_SRC_ORIGIN_X, x * sizeof(uint32_t), y);
    PUSH(nv, COPY, NVC5B5_LINE_LENGTH_IN, sizeof(uint32_t));
    PUSH(nv, COPY, NVC5B5_LAUNCH_DMA,
         TRANSFER(NON_PIPELINED) | NV_VALUE(NVC5B5_LAUNCH_DMA__DST_MEMORY_LAYOUT, PITCH));
}
