/* v_interp_*: the attributes of each quad's primitive, which silicon keeps in LDS. */
#include "model/amd/shader/lanes/lanes.h"
#include "model/amd/shader/ports.h"
#include "util/half.h"

#include <math.h>

enum {
    PARAMETERS = AMD_INTERPOLATION_P0 + 1,
    ALPHA = 3,
};

/* One channel of an attribute, as an instruction names it. */
struct channel {
    const struct pixel_port *port;
    uint32_t control; /* SPI_PS_INPUT_CNTL */
    unsigned index;
    bool of_primitive;
    bool is_half;
    bool high;
};

/* The bits of floats, by enum amd_interpolation_parameter. */
struct plane {
    uint32_t values[PARAMETERS];
};

static struct plane plane_of(float p0, float p10, float p20)
{
    return (struct plane){{float_to_bits(p10), float_to_bits(p20), float_to_bits(p0)}};
}

static struct plane default_plane(const struct channel *channel)
{
    unsigned value = FIELD_GET(SPI_PS_INPUT_CNTL_0__DEFAULT_VAL, channel->control);
    if (channel->high)
        value = FIELD_GET(SPI_PS_INPUT_CNTL_0__DEFAULT_VAL_ATTR1, channel->control);

    unsigned one = channel->index == ALPHA ? DEFAULT_VAL_0001 : DEFAULT_VAL_1110;
    return plane_of(value & one ? 1 : 0, 0, 0);
}

/* A point's weights are its coordinates. */
static struct plane sprite_plane(const struct channel *channel)
{
    static const unsigned fields[] = {
        SPI_INTERP_CONTROL_0__PNT_SPRITE_OVRD_X, SPI_INTERP_CONTROL_0__PNT_SPRITE_OVRD_Y,
        SPI_INTERP_CONTROL_0__PNT_SPRITE_OVRD_Z, SPI_INTERP_CONTROL_0__PNT_SPRITE_OVRD_W};
    uint32_t control = channel->port->layout->interp_control;
    unsigned select = FIELD_GET(fields[channel->index], control);

    if (select == SPI_PNT_SPRITE_SEL_T &&
        FIELD_GET(SPI_INTERP_CONTROL_0__PNT_SPRITE_TOP_1, control))
        return plane_of(1, 0, -1);
    return plane_of(select == SPI_PNT_SPRITE_SEL_1, select == SPI_PNT_SPRITE_SEL_S,
                    select == SPI_PNT_SPRITE_SEL_T);
}

static uint32_t value_at(const struct channel *channel, const struct export_record *record)
{
    unsigned parameter =
        FIELD_GET(SPI_PS_INPUT_CNTL_0__OFFSET, channel->control) & ~PS_INPUT_OFFSET_DEFAULT;
    uint32_t bits = record->parameters[parameter][channel->index];

    return channel->is_half ? float_to_bits(half_to_float(bits >> channel->high * 16)) : bits;
}

static const struct export_record *primitive_record(const struct channel *channel,
                                                    const struct raster_source *source)
{
    const struct export_record *vertex = source->attributes[0];
    ptrdiff_t distance = (ptrdiff_t)source->id - vertex->thread;

    return (const void *)((const uint8_t *)vertex +
                          distance * (ptrdiff_t)channel->port->exports->record_B);
}

static bool is_flat(const struct channel *channel)
{
    return FIELD_GET(SPI_PS_INPUT_CNTL_0__FLAT_SHADE, channel->control) &&
           FIELD_GET(SPI_INTERP_CONTROL_0__FLAT_SHADE_ENA, channel->port->layout->interp_control);
}

static bool is_default(const struct channel *channel)
{
    return FIELD_GET(SPI_PS_INPUT_CNTL_0__OFFSET, channel->control) & PS_INPUT_OFFSET_DEFAULT &&
           !is_flat(channel);
}

static struct plane read_plane(const struct channel *channel, const struct raster_source *source)
{
    if (source->vertex_count == 1 &&
        FIELD_GET(SPI_PS_INPUT_CNTL_0__PT_SPRITE_TEX, channel->control) &&
        FIELD_GET(SPI_INTERP_CONTROL_0__PNT_SPRITE_ENA, channel->port->layout->interp_control))
        return sprite_plane(channel);
    if (is_default(channel))
        return default_plane(channel);
    if (channel->of_primitive)
        return (struct plane){{0, 0, value_at(channel, primitive_record(channel, source))}};

    if (FIELD_GET(SPI_PS_INPUT_CNTL_0__OFFSET, channel->control) & PS_INPUT_OFFSET_DEFAULT)
        return (struct plane){{value_at(channel, source->attributes[1]),
                               value_at(channel, source->attributes[2]),
                               value_at(channel, source->attributes[0])}};
    if (is_flat(channel) || source->vertex_count == 1)
        return (struct plane){{0, 0, value_at(channel, source->attributes[source->provoking])}};

    float first = float_from_bits(value_at(channel, source->attributes[0]));
    return plane_of(first, float_from_bits(value_at(channel, source->attributes[1])) - first,
                    float_from_bits(value_at(channel, source->attributes[2])) - first);
}

static struct channel find_channel(struct wave *wave, const struct step *step)
{
    const struct pixel_port *port = wave->group->ports.pixels;
    const struct amd_interpolation *named = &step->instr.interpolation;

    if (!port)
        wave_fault(wave, "bad-interpolation", "only a pixel shader has attributes");
    if (wave->scalars[AMD_REG_M0] != port->prim_mask)
        wave_fault(wave, "bad-interpolation", "M0 does not hold the wave's primitive mask");
    if (named->attribute >= port->layout->all_inputs)
        wave_fault(wave, "bad-interpolation", "SPI_PS_IN_CONTROL declares %u attributes",
                   port->layout->all_inputs);

    struct channel channel = {
        .port = port,
        .control = port->layout->input_cntl[named->attribute],
        .index = named->channel,
        .of_primitive = named->attribute >= port->layout->vertex_inputs,
        .is_half = step_info(step)->encoding != AMD_ENC_VINTRP,
        .high = named->high,
    };

    unsigned parameter =
        FIELD_GET(SPI_PS_INPUT_CNTL_0__OFFSET, channel.control) & ~PS_INPUT_OFFSET_DEFAULT;
    if (!is_default(&channel) && parameter >= port->exports->all_parameters)
        wave_fault(wave, "bad-interpolation",
                   "the attribute is parameter %u, and SPI_VS_OUT_CONFIG declares %u", parameter,
                   port->exports->all_parameters);
    return channel;
}

/* Fills a row for each enum amd_interpolation_parameter. */
static void read_planes(struct wave *wave, const struct step *step, uint32_t *rows, unsigned count)
{
    struct channel channel = find_channel(wave, step);
    const struct raster_wave *pixels = channel.port->wave;
    struct plane plane = read_plane(&channel, pixels->quads[0].source);

    for (unsigned parameter = 0; parameter < PARAMETERS; parameter++)
        fill_row(rows + parameter * MAX_LANES, plane.values[parameter], count);

    /* Only the quads of later primitives differ from that. */
    for (unsigned quad = 1; quad < MIN(pixels->quad_count, count / 4); quad++) {
        if (pixels->quads[quad].source == pixels->quads[0].source)
            continue;
        if (pixels->quads[quad].source != pixels->quads[quad - 1].source)
            plane = read_plane(&channel, pixels->quads[quad].source);

        for (unsigned parameter = 0; parameter < PARAMETERS; parameter++) {
            for (unsigned lane = quad * 4; lane < quad * 4 + 4; lane++)
                rows[parameter * MAX_LANES + lane] = plane.values[parameter];
        }
    }
}

ALWAYS_INLINE void multiply_add(uint32_t *result, const uint32_t *slopes, const uint32_t *weights,
                                const uint32_t *bases, unsigned count)
{
    FOR_LANES (i, count)
        result[i] = float_to_bits(fmaf(F32(slopes), F32(weights), F32(bases)));
}

static void finish_half(uint32_t *result, const uint32_t *old, unsigned count)
{
    narrow_low(result, count);
    FOR_LANES (lane, count)
        result[lane] = (old[lane] & 0xffff0000) | (result[lane] & 0xffff);
}

static const struct step *run_interpolation(struct wave *wave, const struct step *step)
{
    const struct amd_instr *instr = &step->instr;
    uint64_t exec = wave_exec(wave);
    unsigned count = lanes_to_compute(exec);
    uint32_t *dst = wave_vgpr(wave, instr->dst);

    use_float_unit(wave, FLOAT_UNIT_32);
    ROWS(planes, PARAMETERS);
    read_planes(wave, step, planes, count);

    const uint32_t *p10 = planes + AMD_INTERPOLATION_P10 * MAX_LANES;
    const uint32_t *p20 = planes + AMD_INTERPOLATION_P20 * MAX_LANES;
    const uint32_t *p0 = planes + AMD_INTERPOLATION_P0 * MAX_LANES;

    ROWS(result, 1);
    switch (instr->op) {
    case AMD_V_INTERP_P1_F32:
        multiply_add(result, p10, wave_vgpr(wave, instr->src[0]), p0, count);
        break;
    case AMD_V_INTERP_P2_F32:
        multiply_add(result, p20, wave_vgpr(wave, instr->src[0]), dst, count);
        break;
    case AMD_V_INTERP_P1LL_F16:
        multiply_add(result, p10, wave_vgpr(wave, instr->src[1]), p0, count);
        break;
    case AMD_V_INTERP_P2_F16:
        multiply_add(result, p20, wave_vgpr(wave, instr->src[1]), wave_vgpr(wave, instr->src[2]),
                     count);
        use_float_unit(wave, FLOAT_UNIT_16);
        finish_half(result, dst, count);
        break;
    default:
        memcpy(result, planes + instr->interpolation.parameter * MAX_LANES, sizeof(result));
        break;
    }

    merge_row(dst, result, exec, count);
    return step + 1;
}

static bool has_only_vgpr_sources(const struct step *step)
{
    const struct amd_op_info *info = step_info(step);

    for (unsigned i = 0; i < info->source_count; i++) {
        if (info->src_types[i] != AMD_TYPE_NONE && !amd_reg_is_vgpr(step->instr.src[i]))
            return false;
    }
    return true;
}

void interpolation_prepare(struct step *step)
{
    const struct amd_instr *instr = &step->instr;

    /* v_interp_p1lv_f16 is for chips whose LDS has half as many banks. */
    if (instr->op != AMD_V_INTERP_P1LV_F16)
        step->run = run_interpolation;
    if (instr->neg || instr->abs || instr->clamp || instr->omod || instr->op_sel)
        step_refuse(step, "unknown-operand", "the model interpolates without modifiers");
    else if (!has_only_vgpr_sources(step))
        step_refuse(step, "unknown-operand", "the model interpolates only from VGPRs");
}
