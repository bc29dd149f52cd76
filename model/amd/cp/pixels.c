/* From the registers of the pixel shader's inputs and exports to a draw. */
#include "model/amd/cp/state.h"

/* The exports go in order to the targets that CB_SHADER_MASK names. */
static void assign_exports(struct cp *cp, struct draw *draw)
{
    const struct raster_state *raster = &draw->raster;
    struct draw_pixels *pixels = &draw->pixels;
    uint32_t mask = cp_get(cp, CB_SHADER_MASK);
    unsigned next = 0;

    memset(pixels->layout.targets, NO_COLOR_TARGET, sizeof(pixels->layout.targets));
    for (unsigned target = 0; target < RASTER_MAX_TARGETS; target++) {
        if (!target_field(mask, target))
            continue;

        if (raster->targets[target].write_mask)
            pixels->needed_exports |= 1U << (AMD_EXPORT_MRT0 + next);
        pixels->layout.targets[next++] = target;
    }

    if (raster->shader.writes_depth || raster->shader.writes_stencil_reference ||
        raster->shader.writes_sample_mask)
        pixels->needed_exports |= 1U << AMD_EXPORT_MRTZ;
}

static bool describe_pixel_inputs(struct cp *cp, struct draw_pixels *pixels)
{
    struct pixel_layout *layout = &pixels->layout;
    uint32_t control = cp_get(cp, SPI_PS_IN_CONTROL);

    pixels->input_ena = cp_get(cp, SPI_PS_INPUT_ENA);
    pixels->input_addr = cp_get(cp, SPI_PS_INPUT_ADDR);
    pixels->baryc_cntl = cp_get(cp, SPI_BARYC_CNTL);
    layout->interp_control = cp_get(cp, SPI_INTERP_CONTROL_0);
    layout->vertex_inputs = FIELD_GET(SPI_PS_IN_CONTROL__NUM_INTERP, control);
    layout->all_inputs =
        layout->vertex_inputs + FIELD_GET(SPI_PS_IN_CONTROL__NUM_PRIM_INTERP, control);

    if (layout->all_inputs > SPI_PS_INPUT_CNTL_0_COUNT)
        return fault_set(cp->front.fault, "bad-state", "SPI_PS_IN_CONTROL declares %u attributes",
                         layout->all_inputs);
    if (pixels->input_ena & ~pixels->input_addr)
        return fault_set(cp->front.fault, "bad-state",
                         "SPI_PS_INPUT_ENA has inputs that SPI_PS_INPUT_ADDR lacks");
    if (!(pixels->input_ena & low_bits(FIELD_SHIFT(SPI_PS_INPUT_ENA__POS_X_FLOAT_ENA))))
        return fault_set(cp->front.fault, "hang", "SPI_PS_INPUT_ENA enables no kind of weights");

    for (unsigned i = 0; i < layout->all_inputs; i++)
        layout->input_cntl[i] = cp_get(cp, REGISTER_AT(SPI_PS_INPUT_CNTL_0, i));
    return true;
}

bool cp_describe_pixels(struct cp *cp, struct draw *draw)
{
    struct draw_pixels *pixels = &draw->pixels;
    uint32_t control = cp_get(cp, DB_SHADER_CONTROL);

    /* The hardware does not launch a shader that it takes to have no effect. */
    assign_exports(cp, draw);
    pixels->enabled = pixels->needed_exports || draw->raster.shader.kills ||
                      draw->raster.multisample.alpha_to_coverage ||
                      FIELD_GET(DB_SHADER_CONTROL__EXEC_ON_NOOP, control) ||
                      FIELD_GET(DB_SHADER_CONTROL__EXEC_ON_HIER_FAIL, control);
    if (!pixels->enabled)
        return !cp_has_fault(cp);

    bool is_wave32 = FIELD_GET(SPI_PS_IN_CONTROL__PS_W32_EN, cp_get(cp, SPI_PS_IN_CONTROL));
    if (!cp_describe_pixel_shader(cp, is_wave32, &pixels->shader))
        return false;

    pixels->shader.lds_size_B =
        FIELD_GET(SPI_SHADER_PGM_RSRC2_PS__EXTRA_LDS_SIZE, cp_get(cp, SPI_SHADER_PGM_RSRC2_PS)) *
        COMPUTE_LDS_GRANULE_B;
    pixels->coverage_follows_depth =
        FIELD_GET(DB_SHADER_CONTROL__PRE_SHADER_DEPTH_COVERAGE_ENABLE, control);
    pixels->layout.kills = draw->raster.shader.kills;
    pixels->layout.col_format = cp_get(cp, SPI_SHADER_COL_FORMAT);
    pixels->layout.z_format = cp_get(cp, SPI_SHADER_Z_FORMAT);
    return describe_pixel_inputs(cp, pixels) && !cp_has_fault(cp);
}
