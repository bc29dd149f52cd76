/* From a graphics pipeline to its registers: the programs, and all that comes before the
 * rasteriser. */
#include "icd/amd/graphics.h"
#include "icd/vk/hash.h"

/* The primitives, and the vertices, in a workgroup of NGG. */
#define NGG_GROUP_SIZE 128

/* What VS takes in a batch. So many vertices mean no limit. */
#define VS_GROUP_PRIMITIVES 128
#define VS_GROUP_VERTICES 256

/* The sizes of a workgroup that tessellation needs in front of VS, although GS is off. */
#define EVALUATION_GROUP_VERTICES 250
#define EVALUATION_GROUP_PRIMITIVES 126

#define PRIMITIVE_GROUPS_IN_WAVE 2
#define USER_SGPR_LOW_BITS 5
#define LARGEST_CUT_VERTICES 1024
#define SMALLEST_CUT_MODE 3

/* The first launch VGPR of a merged program's first half. */
#define FIRST_LS_VGPR 2
#define FIRST_ES_VGPR 5

/* The pipeline's programs by hardware stage; NULL where it has none. */
struct programs {
    const struct graphics_pipeline *pipeline;
    const struct shader *at[COMPILER_AMD_STAGE_COUNT];
    const struct compiler_amd_vertex_info *last; /* of the one that feeds the rasteriser */
};

static const struct compiler_amd_vertex_info *vertex_info(const struct shader *program)
{
    return &program->info.amd.vertex;
}

static bool runs(const struct shader *program, enum compiler_stage stage)
{
    return program->info.stages >> stage & 1;
}

/* ---- Programs ---- */

/* The fields that lie in the same place for every stage. */
static uint32_t common_resources_1(const struct compiler_amd_info *info)
{
    return FIELD(SPI_SHADER_PGM_RSRC1_PS__VGPRS, (info->vgprs - 1) / COMPUTE_VGPR_GRANULE_WAVE64) |
           FIELD(SPI_SHADER_PGM_RSRC1_PS__FLOAT_MODE, info->float_mode) |
           FLAG(SPI_SHADER_PGM_RSRC1_PS__DX10_CLAMP);
}

static uint32_t common_resources_2(const struct compiler_info *info)
{
    return FIELD(SPI_SHADER_PGM_RSRC2_PS__SCRATCH_EN, info->scratch_B != 0) |
           FIELD(SPI_SHADER_PGM_RSRC2_PS__USER_SGPR, info->amd.user_sgpr_count) |
           FIELD(SPI_SHADER_PGM_RSRC2_PS__USER_SGPR_MSB,
                 info->amd.user_sgpr_count >> USER_SGPR_LOW_BITS) |
           FIELD(SPI_SHADER_PGM_RSRC2_PS__SHARED_VGPR_CNT,
                 info->amd.shared_vgprs / COMPUTE_SHARED_VGPR_GRANULE);
}

/* A VGPR_COMP_CNT, which says how far a run of up to four launch VGPRs is filled in. */
static unsigned last_input(const struct shader *program, unsigned first, unsigned end)
{
    return MIN(highest_bit((program->info.amd.input_vgprs & low_bits(end)) >> first | 1), 3);
}

static uint32_t lds_granules(const struct shader *program)
{
    return divide_round_up(program->info.shared_B, COMPUTE_LDS_GRANULE_B);
}

static uint32_t *write_program(uint32_t *words, const struct shader *program,
                               uint32_t address_register, uint32_t resources_register,
                               uint32_t resources_1, uint32_t resources_2)
{
    uint64_t address = program->code.address;

    words = AMD_SET(words, address_register, amd_address_low(address), amd_address_high(address));
    return AMD_SET(words, resources_register, common_resources_1(&program->info.amd) | resources_1,
                   common_resources_2(&program->info) | resources_2);
}

static uint32_t *write_hs(const struct shader *program, uint32_t *words)
{
    unsigned inputs = MAX(last_input(program, FIRST_LS_VGPR, 32), 1);

    return write_program(words, program, SPI_SHADER_PGM_LO_LS, SPI_SHADER_PGM_RSRC1_HS,
                         FLAG(SPI_SHADER_PGM_RSRC1_HS__MEM_ORDERED) |
                             FIELD(SPI_SHADER_PGM_RSRC1_HS__LS_VGPR_COMP_CNT, inputs),
                         FIELD(SPI_SHADER_PGM_RSRC2_HS__LDS_SIZE, lds_granules(program)));
}

static uint32_t *write_gs(const struct shader *program, uint32_t *words)
{
    bool evaluates = runs(program, COMPILER_STAGE_TESS_EVALUATION);
    unsigned inputs = MAX(last_input(program, FIRST_ES_VGPR, 32), evaluates ? 2U : 0);

    return write_program(
        words, program, SPI_SHADER_PGM_LO_ES, SPI_SHADER_PGM_RSRC1_GS,
        FLAG(SPI_SHADER_PGM_RSRC1_GS__MEM_ORDERED) |
            FIELD(SPI_SHADER_PGM_RSRC1_GS__WGP_MODE, program->info.amd.wgp_mode) |
            FIELD(SPI_SHADER_PGM_RSRC1_GS__GS_VGPR_COMP_CNT, last_input(program, 0, FIRST_ES_VGPR)),
        FIELD(SPI_SHADER_PGM_RSRC2_GS__ES_VGPR_COMP_CNT, inputs) |
            FIELD(SPI_SHADER_PGM_RSRC2_GS__OC_LDS_EN, evaluates) |
            FIELD(SPI_SHADER_PGM_RSRC2_GS__LDS_SIZE, lds_granules(program)));
}

static uint32_t *write_vs(const struct shader *program, uint32_t *words)
{
    bool evaluates = runs(program, COMPILER_STAGE_TESS_EVALUATION);
    unsigned inputs = MAX(last_input(program, 0, 32), evaluates ? 2U : 0);
    uint32_t buffers = vertex_info(program)->feedback_buffers;

    return write_program(words, program, SPI_SHADER_PGM_LO_VS, SPI_SHADER_PGM_RSRC1_VS,
                         FLAG(SPI_SHADER_PGM_RSRC1_VS__MEM_ORDERED) |
                             FIELD(SPI_SHADER_PGM_RSRC1_VS__VGPR_COMP_CNT, inputs),
                         FIELD(SPI_SHADER_PGM_RSRC2_VS__OC_LDS_EN, evaluates) |
                             FIELD(SPI_SHADER_PGM_RSRC2_VS__SO_EN, buffers != 0) |
                             buffers << FIELD_SHIFT(SPI_SHADER_PGM_RSRC2_VS__SO_BASE0_EN));
}

static uint32_t *write_programs(const struct programs *programs, uint32_t *words)
{
    const struct shader *const *at = programs->at;

    if (at[COMPILER_AMD_HS])
        words = write_hs(at[COMPILER_AMD_HS], words);
    if (at[COMPILER_AMD_GS] || at[COMPILER_AMD_NGG])
        words = write_gs(at[at[COMPILER_AMD_GS] ? COMPILER_AMD_GS : COMPILER_AMD_NGG], words);
    if (at[COMPILER_AMD_VS])
        words = write_vs(at[COMPILER_AMD_VS], words);
    return write_program(words, at[COMPILER_AMD_PS], SPI_SHADER_PGM_LO_PS, SPI_SHADER_PGM_RSRC1_PS,
                         FLAG(SPI_SHADER_PGM_RSRC1_PS__MEM_ORDERED), 0);
}

/* ---- The geometry engine ---- */

static uint32_t enabled_stages(const struct programs *programs)
{
    bool tessellates = programs->at[COMPILER_AMD_HS];
    uint32_t stages = FIELD(VGT_SHADER_STAGES_EN__MAX_PRIMGRP_IN_WAVE, PRIMITIVE_GROUPS_IN_WAVE);
    uint32_t first_half =
        FIELD(VGT_SHADER_STAGES_EN__ES_EN, tessellates ? ES_STAGE_DS : ES_STAGE_REAL);

    if (tessellates)
        stages |= FIELD(VGT_SHADER_STAGES_EN__LS_EN, LS_STAGE_ON) |
                  FLAG(VGT_SHADER_STAGES_EN__HS_EN) | FLAG(VGT_SHADER_STAGES_EN__DYNAMIC_HS);

    if (programs->at[COMPILER_AMD_NGG])
        return stages | first_half | FLAG(VGT_SHADER_STAGES_EN__PRIMGEN_EN) |
               FLAG(VGT_SHADER_STAGES_EN__PRIMGEN_PASSTHRU_EN);
    if (programs->at[COMPILER_AMD_GS])
        return stages | first_half | FLAG(VGT_SHADER_STAGES_EN__GS_EN) |
               FIELD(VGT_SHADER_STAGES_EN__VS_EN, VS_STAGE_COPY_SHADER);
    return stages | FIELD(VGT_SHADER_STAGES_EN__VS_EN, tessellates ? VS_STAGE_DS : VS_STAGE_REAL);
}

/* A patch's id is right only if no wave holds patches of two instances. */
static uint32_t group_control(const struct programs *programs)
{
    const struct shader *hs = programs->at[COMPILER_AMD_HS];
    const struct shader *gs = programs->at[COMPILER_AMD_GS];
    bool reads_patch_id = false;

    for (unsigned stage = COMPILER_AMD_HS; hs && stage <= COMPILER_AMD_VS; stage++)
        reads_patch_id |=
            programs->at[stage] && vertex_info(programs->at[stage])->reads_primitive_id;

    unsigned primitives = gs ? vertex_info(gs)->primitives_per_group : VS_GROUP_PRIMITIVES;
    unsigned vertices = VS_GROUP_VERTICES;
    if (programs->at[COMPILER_AMD_NGG])
        primitives = vertices = NGG_GROUP_SIZE;
    else if (hs)
        primitives = vertex_info(hs)->patches_per_group;

    return FIELD(GE_CNTL__PRIM_GRP_SIZE, primitives) | FIELD(GE_CNTL__VERT_GRP_SIZE, vertices) |
           FIELD(GE_CNTL__BREAK_WAVE_AT_EOI, reads_patch_id);
}

static uint32_t *write_tessellation(const struct programs *programs, uint32_t *words)
{
    static const uint8_t types[] = {
        [COMPILER_DOMAIN_ISOLINES] = TESS_ISOLINE,
        [COMPILER_DOMAIN_TRIANGLES] = TESS_TRIANGLE,
        [COMPILER_DOMAIN_QUADS] = TESS_QUAD,
    };
    static const uint8_t partitionings[] = {
        [COMPILER_SPACING_EQUAL] = PART_INTEGER,
        [COMPILER_SPACING_FRACTIONAL_ODD] = PART_FRAC_ODD,
        [COMPILER_SPACING_FRACTIONAL_EVEN] = PART_FRAC_EVEN,
    };
    const struct compiler_tess_info *tess = &programs->pipeline->info.tess;

    unsigned topology = tess->is_clockwise ? OUTPUT_TRIANGLE_CW : OUTPUT_TRIANGLE_CCW;
    if (tess->is_point_mode)
        topology = OUTPUT_POINT;
    else if (tess->domain == COMPILER_DOMAIN_ISOLINES)
        topology = OUTPUT_LINE;

    words = AMD_SET(words, VGT_LS_HS_CONFIG,
                    FIELD(VGT_LS_HS_CONFIG__NUM_PATCHES,
                          vertex_info(programs->at[COMPILER_AMD_HS])->patches_per_group) |
                        FIELD(VGT_LS_HS_CONFIG__HS_NUM_INPUT_CP,
                              programs->pipeline->fixed.patch_control_points) |
                        FIELD(VGT_LS_HS_CONFIG__HS_NUM_OUTPUT_CP, tess->output_vertices));
    return AMD_SET(words, VGT_TF_PARAM,
                   FIELD(VGT_TF_PARAM__TYPE, types[tess->domain]) |
                       FIELD(VGT_TF_PARAM__PARTITIONING, partitionings[tess->spacing]) |
                       FIELD(VGT_TF_PARAM__TOPOLOGY, topology) |
                       FIELD(VGT_TF_PARAM__DISTRIBUTION_MODE, DISTRIBUTION_MODE_TRAPEZOIDS));
}

static uint32_t group_sizes(unsigned vertices, unsigned primitives, unsigned instances)
{
    return FIELD(VGT_GS_ONCHIP_CNTL__ES_VERTS_PER_SUBGRP, vertices) |
           FIELD(VGT_GS_ONCHIP_CNTL__GS_PRIMS_PER_SUBGRP, primitives) |
           FIELD(VGT_GS_ONCHIP_CNTL__GS_INST_PRIMS_IN_SUBGRP, primitives * instances);
}

static uint32_t *write_geometry_stage(const struct programs *programs, uint32_t *words)
{
    const struct compiler_geometry_info *geometry = &programs->pipeline->info.geometry;
    const struct compiler_amd_vertex_info *info = vertex_info(programs->at[COMPILER_AMD_GS]);
    const uint8_t *sizes = info->stream_words;
    unsigned instances = MAX(geometry->invocations, 1);

    uint32_t ends[COMPILER_MAX_STREAMS];
    for (unsigned i = 0; i < COMPILER_MAX_STREAMS; i++)
        ends[i] = (i ? ends[i - 1] : 0) + sizes[i] * geometry->max_vertices;

    unsigned cut_mode = SMALLEST_CUT_MODE;
    while (cut_mode && geometry->max_vertices > LARGEST_CUT_VERTICES >> cut_mode)
        cut_mode--;

    words =
        AMD_SET(words, VGT_GS_MODE,
                FIELD(VGT_GS_MODE__MODE, GS_SCENARIO_G) | FIELD(VGT_GS_MODE__CUT_MODE, cut_mode) |
                    FLAG(VGT_GS_MODE__GS_WRITE_OPTIMIZE) | FLAG(VGT_GS_MODE__ONCHIP),
                group_sizes(info->vertices_per_group, info->primitives_per_group, instances));
    words = AMD_SET(words, VGT_GSVS_RING_OFFSET_1, ends[0], ends[1], ends[2]);
    words = AMD_SET(words, VGT_GSVS_RING_ITEMSIZE, ends[3]);
    words = AMD_SET(words, VGT_GS_VERT_ITEMSIZE, sizes[0], sizes[1], sizes[2], sizes[3]);
    words = AMD_SET(words, VGT_GS_MAX_VERT_OUT, geometry->max_vertices);
    return AMD_SET(words, VGT_GS_INSTANCE_CNT,
                   FLAG(VGT_GS_INSTANCE_CNT__ENABLE) | FIELD(VGT_GS_INSTANCE_CNT__CNT, instances));
}

static uint32_t *write_primitive_stage(uint32_t *words)
{
    words = AMD_SET(words, VGT_GS_MODE, GS_OFF, group_sizes(NGG_GROUP_SIZE, NGG_GROUP_SIZE, 1));
    words = AMD_SET(words, GE_MAX_OUTPUT_PER_SUBGROUP, NGG_GROUP_SIZE);
    words = AMD_SET(words, GE_NGG_SUBGRP_CNTL, FIELD(GE_NGG_SUBGRP_CNTL__PRIM_AMP_FACTOR, 1));
    return AMD_SET(words, VGT_GS_INSTANCE_CNT, FIELD(VGT_GS_INSTANCE_CNT__CNT, 1));
}

/* Clip distances cull as well, because points are never clipped. */
static uint32_t vertex_output_control(const struct programs *programs)
{
    const struct compiler_graphics_info *info = &programs->pipeline->info;
    unsigned distances = info->clip_distances + info->cull_distances;
    bool has_miscellany = info->writes_point_size || info->writes_layer || info->writes_viewport;

    return FIELD(PA_CL_VS_OUT_CNTL__CLIP_DIST_ENA, low_bits(info->clip_distances)) |
           FIELD(PA_CL_VS_OUT_CNTL__CULL_DIST_ENA, low_bits(distances)) |
           FIELD(PA_CL_VS_OUT_CNTL__USE_VTX_POINT_SIZE, info->writes_point_size) |
           FIELD(PA_CL_VS_OUT_CNTL__USE_VTX_RENDER_TARGET_INDX, info->writes_layer) |
           FIELD(PA_CL_VS_OUT_CNTL__USE_VTX_VIEWPORT_INDX, info->writes_viewport) |
           FIELD(PA_CL_VS_OUT_CNTL__VS_OUT_MISC_VEC_ENA, has_miscellany) |
           FIELD(PA_CL_VS_OUT_CNTL__VS_OUT_CCDIST0_VEC_ENA, distances > 0) |
           FIELD(PA_CL_VS_OUT_CNTL__VS_OUT_CCDIST1_VEC_ENA, distances > 4) |
           FIELD(PA_CL_VS_OUT_CNTL__VS_OUT_MISC_SIDE_BUS_ENA, programs->last->position_exports > 1);
}

static uint32_t *write_vertex_outputs(const struct programs *programs, uint32_t *words)
{
    static const uint8_t primitives[] = {
        [COMPILER_PRIMITIVE_POINTS] = OUTPRIM_TYPE_POINTLIST,
        [COMPILER_PRIMITIVE_LINES] = OUTPRIM_TYPE_LINESTRIP,
        [COMPILER_PRIMITIVE_TRIANGLES] = OUTPRIM_TYPE_TRISTRIP,
    };
    const struct compiler_graphics_info *info = &programs->pipeline->info;
    const struct compiler_amd_vertex_info *last = programs->last;
    uint32_t positions = 0;

    for (unsigned i = 0; i < last->position_exports; i++)
        positions |= SPI_SHADER_4COMP << TARGET_FIELD_BITS * i;

    for (uint64_t buffers = last->feedback_buffers; buffers;) {
        unsigned i = take_lowest_bit(&buffers);
        words = AMD_SET(words, REGISTER_AT(VGT_STRMOUT_VTX_STRIDE_0, i),
                        info->feedback[i].stride_B / sizeof(uint32_t));
    }

    words = AMD_SET(words, VGT_GS_OUT_PRIM_TYPE, primitives[info->primitive]);
    words = AMD_SET(words, SPI_SHADER_POS_FORMAT, positions);
    words = AMD_SET(words, SPI_VS_OUT_CONFIG,
                    FIELD(SPI_VS_OUT_CONFIG__VS_EXPORT_COUNT, MAX(last->parameter_exports, 1) - 1) |
                        FIELD(SPI_VS_OUT_CONFIG__NO_PC_EXPORT, !last->parameter_exports));
    return AMD_SET(words, PA_CL_VS_OUT_CNTL, vertex_output_control(programs));
}

static uint32_t *write_geometry_block(const struct programs *programs, uint32_t *words)
{
    const struct shader *const *at = programs->at;
    bool passes_id = programs->last->reads_primitive_id;

    if (at[COMPILER_AMD_HS])
        words = write_tessellation(programs, words);

    if (at[COMPILER_AMD_GS])
        words = write_geometry_stage(programs, words);
    else if (at[COMPILER_AMD_NGG])
        words = write_primitive_stage(words);
    else
        words = AMD_SET(words, VGT_GS_MODE, passes_id ? GS_SCENARIO_A : GS_OFF,
                        group_sizes(EVALUATION_GROUP_VERTICES, EVALUATION_GROUP_PRIMITIVES, 1));

    /* Reusing vertices can hang gfx10.3 when a geometry stage follows tessellation. */
    words = AMD_SET(words, VGT_REUSE_OFF, at[COMPILER_AMD_HS] && at[COMPILER_AMD_GS]);
    words =
        AMD_SET(words, VGT_PRIMITIVEID_EN, FIELD(VGT_PRIMITIVEID_EN__PRIMITIVEID_EN, passes_id));
    words = AMD_SET(words, VGT_SHADER_STAGES_EN, enabled_stages(programs));
    words = AMD_SET(words, GE_CNTL, group_control(programs));
    return write_vertex_outputs(programs, words);
}

/* ---- The whole ---- */

static void add_program(struct amd_pipeline *prepared, const struct compiler_amd_info *info)
{
    static const uint32_t user_data[COMPILER_AMD_STAGE_COUNT] = {
        [COMPILER_AMD_HS] = SPI_SHADER_USER_DATA_HS_0,
        [COMPILER_AMD_GS] = SPI_SHADER_USER_DATA_GS_0,
        [COMPILER_AMD_NGG] = SPI_SHADER_USER_DATA_GS_0,
        [COMPILER_AMD_VS] = SPI_SHADER_USER_DATA_VS_0,
        [COMPILER_AMD_PS] = SPI_SHADER_USER_DATA_PS_0,
    };
    struct amd_program_slot slot = {info, user_data[info->stage],
                                    info->ring_sgprs + info->draw_sgprs};

    if (slot.first < info->user_sgpr_count)
        prepared->programs[prepared->program_count++] = slot;
    prepared->root_read_B = MAX(prepared->root_read_B, info->root_read_B);

    if (info->draw_sgprs) {
        prepared->vertex = &info->vertex;
        prepared->draw_register = slot.user_data + info->ring_sgprs * sizeof(uint32_t);
        prepared->draw_sgprs = info->draw_sgprs;
    }
}

static void describe_rasteriser(const struct graphics_pipeline *pipeline,
                                struct amd_pipeline *prepared)
{
    const struct fixed_state *fixed = &pipeline->fixed;
    bool is_filled = fixed->polygon_mode == VK_POLYGON_MODE_FILL;
    unsigned drawn = fixed->polygon_mode == VK_POLYGON_MODE_POINT ? X_DRAW_POINTS : X_DRAW_LINES;

    /* Some primitives must not be split between shader engines. */
    bool keeps_together =
        !is_filled || fixed->line_mode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT;

    prepared->mode_cntl =
        FIELD(PA_SU_SC_MODE_CNTL__POLY_MODE, !is_filled) |
        FIELD(PA_SU_SC_MODE_CNTL__POLYMODE_FRONT_PTYPE, is_filled ? X_DRAW_TRIANGLES : drawn) |
        FIELD(PA_SU_SC_MODE_CNTL__POLYMODE_BACK_PTYPE, is_filled ? X_DRAW_TRIANGLES : drawn) |
        FIELD(PA_SU_SC_MODE_CNTL__PROVOKING_VTX_LAST, fixed->is_provoking_last) |
        FIELD(PA_SU_SC_MODE_CNTL__KEEP_TOGETHER_ENABLE, keeps_together);
    prepared->clip_cntl = FLAG(PA_CL_CLIP_CNTL__DX_CLIP_SPACE_DEF) |
                          FLAG(PA_CL_CLIP_CNTL__DX_LINEAR_ATTR_CLIP_ENA) |
                          FIELD(PA_CL_CLIP_CNTL__ZCLIP_NEAR_DISABLE, !fixed->clips_depth) |
                          FIELD(PA_CL_CLIP_CNTL__ZCLIP_FAR_DISABLE, !fixed->clips_depth);

    if (fixed->clamps_depth)
        prepared->viewport_use |= VIEWPORT_CLAMPS_DEPTH;
    if (!is_filled || pipeline->info.primitive != COMPILER_PRIMITIVE_TRIANGLES)
        prepared->viewport_use |= VIEWPORT_HAS_WIDE_PRIMITIVES;
}

static uint32_t *close_block(struct amd_pipeline *prepared, enum amd_block block,
                             const uint32_t *start, uint32_t *end)
{
    prepared->blocks[block].first_word = start - prepared->words;
    prepared->blocks[block].word_count = end - start;
    prepared->blocks[block].hash = hash_bytes(start, (end - start) * sizeof(*start)).low;
    return end;
}

void amd_prepare_pipeline(struct graphics_pipeline *pipeline)
{
    struct amd_pipeline *prepared = (struct amd_pipeline *)pipeline->vendor_data;
    struct programs programs = {.pipeline = pipeline};

    for (uint32_t i = 0; i < pipeline->base.program_count; i++) {
        const struct shader *program = &pipeline->base.programs[i];
        programs.at[program->info.amd.stage] = program;
        add_program(prepared, &program->info.amd);
    }

    prepared->uses_ngg = programs.at[COMPILER_AMD_NGG];
    prepared->uses_rings = programs.at[COMPILER_AMD_HS] || programs.at[COMPILER_AMD_GS];
    programs.last =
        vertex_info(programs.at[prepared->uses_ngg ? COMPILER_AMD_NGG : COMPILER_AMD_VS]);
    prepared->feedback_buffers = programs.last->feedback_buffers;
    describe_rasteriser(pipeline, prepared);

    const struct compiler_amd_info *ps = &programs.at[COMPILER_AMD_PS]->info.amd;
    uint32_t *words = prepared->words;
    words = close_block(prepared, BLOCK_PROGRAMS, words, write_programs(&programs, words));
    words = close_block(prepared, BLOCK_GEOMETRY, words, write_geometry_block(&programs, words));
    words =
        close_block(prepared, BLOCK_FRAGMENT, words, amd_write_fragment_block(pipeline, ps, words));
    close_block(prepared, BLOCK_OUTPUT, words, amd_write_output_block(pipeline, ps, words));
}
