/* Exports: what a wave of a draw hands to the fixed-function units. */
#include "model/amd/shader/ports.h"
#include "model/amd/shader/wave.h"

enum {
    CHANNELS = 4,
    ALPHA = 3,
};

static const uint32_t *source_row(struct wave *wave, const struct step *step, unsigned source)
{
    return wave_vgpr(wave, step->instr.src[source]);
}

static bool has_channel(const struct step *step, unsigned channel)
{
    return step->instr.export.enabled >> channel & 1;
}

/* ---- Vertices and primitives ---- */

void port_allocate(struct geometry_port *port, unsigned vertex_count, unsigned primitive_count)
{
    unsigned count = MAX(vertex_count, primitive_count);

    port->allocated = true;
    port->vertex_count = vertex_count;
    port->primitive_count = primitive_count;
    memset(port->has_position, 0, sizeof(port->has_position));
    memset(port->has_primitive, 0, sizeof(port->has_primitive));

    fill_with_poison(port->records, count * port->layout->record_B);
    for (unsigned thread = 0; thread < count; thread++)
        port_record(port, thread)->thread = thread;
}

static unsigned first_thread(const struct wave *wave)
{
    return wave->index * wave->size;
}

static void check_threads(struct wave *wave, unsigned allocated, const char *what)
{
    unsigned last = first_thread(wave) + highest_bit(wave_exec(wave));
    if (last >= allocated)
        wave_fault(wave, "bad-export", "thread %u exports, and the subgroup has room for %u %s",
                   last, allocated, what);
}

static void mark_threads(const struct wave *wave, uint64_t *threads)
{
    threads[first_thread(wave) / 64] |= wave_exec(wave) << first_thread(wave) % 64;
}

static void write_records(struct wave *wave, const struct step *step, size_t offset_B)
{
    const struct geometry_port *port = wave->group->ports.geometry;
    uint8_t *first = (uint8_t *)port_record(port, first_thread(wave)) + offset_B;

    for (unsigned channel = 0; channel < CHANNELS; channel++) {
        const uint32_t *row = source_row(wave, step, channel);
        for (uint64_t lanes = has_channel(step, channel) ? wave_exec(wave) : 0; lanes;) {
            unsigned lane = take_lowest_bit(&lanes);
            memcpy(first + lane * port->layout->record_B + channel * sizeof(*row), &row[lane],
                   sizeof(*row));
        }
    }
}

static void export_position(struct wave *wave, const struct step *step, unsigned index)
{
    struct geometry_port *port = wave->group->ports.geometry;
    unsigned count = port->layout->position_count;

    if (index >= count)
        wave_fault(wave, "bad-export", "SPI_SHADER_POS_FORMAT declares %u positions", count);
    check_threads(wave, port->vertex_count, "vertices");
    write_records(wave, step, offsetof(struct export_record, positions) + index * sizeof(float[4]));

    wave->exported_positions |= 1U << index;
    if (!step->instr.export.done)
        return;

    if (wave->exported_positions != low_bits(count))
        wave_fault(wave, "missing-export", "the wave is done with its positions after %u of %u",
                   count_bits(wave->exported_positions), count);
    mark_threads(wave, port->has_position);
}

static void export_parameter(struct wave *wave, const struct step *step, unsigned index)
{
    const struct geometry_port *port = wave->group->ports.geometry;

    if (index >= port->layout->all_parameters)
        wave_fault(wave, "bad-export", "SPI_VS_OUT_CONFIG declares %u parameters",
                   port->layout->all_parameters);

    if (index < port->layout->vertex_parameters)
        check_threads(wave, port->vertex_count, "vertices");
    else
        check_threads(wave, port->primitive_count, "primitives");
    write_records(wave, step,
                  offsetof(struct export_record, parameters) + index * sizeof(uint32_t[4]));
}

static void export_primitive(struct wave *wave, const struct step *step)
{
    struct geometry_port *port = wave->group->ports.geometry;
    const uint32_t *row = source_row(wave, step, 0);

    if (!port->layout->is_ngg || step->instr.export.enabled != 1 || !step->instr.export.done)
        wave_fault(wave, "bad-export",
                   "a primitive is one channel, with `done`, and from a primitive shader");
    check_threads(wave, port->primitive_count, "primitives");

    for (uint64_t lanes = wave_exec(wave); lanes;) {
        unsigned lane = take_lowest_bit(&lanes);
        port->primitives[first_thread(wave) + lane] = row[lane];
    }
    mark_threads(wave, port->has_primitive);
}

static void export_geometry(struct wave *wave, const struct step *step)
{
    unsigned target = step->instr.export.target;

    if (!wave->group->ports.geometry->allocated)
        wave_fault(wave, "bad-export", "the subgroup has not sent GS_ALLOC_REQ");
    if (step->instr.export.compressed || target < AMD_EXPORT_POS0)
        wave_fault(wave, "bad-export", "only a pixel shader can make this export");

    if (target >= AMD_EXPORT_PARAM0)
        export_parameter(wave, step, target - AMD_EXPORT_PARAM0);
    else if (target == AMD_EXPORT_PRIM)
        export_primitive(wave, step);
    else
        export_position(wave, step, target - AMD_EXPORT_POS0);
}

/* ---- Pixels ---- */

/* What the halves of a compressed export are */
static const enum texel_type half_types[] = {
    [SPI_SHADER_FP16_ABGR] = TEXEL_FLOAT,    [SPI_SHADER_UNORM16_ABGR] = TEXEL_UNORM,
    [SPI_SHADER_SNORM16_ABGR] = TEXEL_SNORM, [SPI_SHADER_UINT16_ABGR] = TEXEL_UINT,
    [SPI_SHADER_SINT16_ABGR] = TEXEL_SINT,
};

static bool is_compressed(unsigned format)
{
    return format >= SPI_SHADER_FP16_ABGR && format <= SPI_SHADER_SINT16_ABGR;
}

/* Which channel of the export carries a channel of the result; CHANNELS for none. */
static unsigned carrier(unsigned format, unsigned channel)
{
    switch (format) {
    case SPI_SHADER_32_R:
        return channel == 0 ? 0 : CHANNELS;
    case SPI_SHADER_32_GR:
        return channel <= 1 ? channel : CHANNELS;
    case SPI_SHADER_32_AR:
        return channel == 0 ? 0 : channel == ALPHA ? 1 : CHANNELS;
    default:
        return channel;
    }
}

/* A channel that the format lacks is 0, or 1 if it is alpha. One that the export omits is poison.
 */
static void read_channel(struct wave *wave, const struct step *step, unsigned format,
                         unsigned channel, uint32_t *row)
{
    unsigned count = wave->group->ports.pixels->wave->quad_count * 4;
    unsigned source = carrier(format, channel);

    if (source == CHANNELS) {
        for (unsigned lane = 0; lane < count; lane++)
            row[lane] = float_to_bits(channel == ALPHA ? 1 : 0);
    } else if (!has_channel(step, source)) {
        fill_with_poison(row, count * sizeof(*row));
    } else if (is_compressed(format)) {
        texel_decode_field(half_types[format], 16, source % 2 * 16,
                           source_row(wave, step, source / 2), count, row);
    } else {
        memcpy(row, source_row(wave, step, source), count * sizeof(*row));
    }

    for (uint64_t lanes = low_bits(count) & ~wave_exec(wave); lanes;)
        row[take_lowest_bit(&lanes)] = POISON;
}

static void check_format(struct wave *wave, const struct step *step, unsigned format,
                         const char *register_name)
{
    if (format == SPI_SHADER_ZERO || format > SPI_SHADER_32_ABGR ||
        is_compressed(format) != step->instr.export.compressed)
        wave_fault(wave, "bad-export", "it does not suit the format %u that %s gives it", format,
                   register_name);
}

static void export_color(struct wave *wave, const struct step *step, unsigned index)
{
    const struct pixel_port *port = wave->group->ports.pixels;
    unsigned format = target_field(port->layout->col_format, index);
    unsigned target = port->layout->targets[index];

    check_format(wave, step, format, "SPI_SHADER_COL_FORMAT");
    for (unsigned channel = 0; channel < CHANNELS && target != NO_COLOR_TARGET; channel++)
        read_channel(wave, step, format, channel, port->wave->colors[target].channels[channel]);
}

static void export_depth(struct wave *wave, const struct step *step)
{
    const struct pixel_port *port = wave->group->ports.pixels;
    unsigned format = port->layout->z_format;

    check_format(wave, step, format, "SPI_SHADER_Z_FORMAT");
    read_channel(wave, step, format, 0, port->wave->depth);
    read_channel(wave, step, format, 1, port->wave->stencil_reference);
    read_channel(wave, step, format, 2, port->wave->sample_mask);
}

static void apply_valid_mask(struct wave *wave)
{
    const struct pixel_port *port = wave->group->ports.pixels;
    if (!(port->wave->live & ~wave_exec(wave)))
        return;

    if (!port->layout->kills)
        wave_fault(wave, "bad-export", "it kills pixels without KILL_ENABLE of DB_SHADER_CONTROL");
    if (!port->layout->col_format && !port->layout->z_format)
        wave_fault(wave, "bad-export",
                   "it kills pixels, which has no effect unless some export has a format");
    port->wave->live &= wave_exec(wave);
}

static void export_pixels(struct wave *wave, const struct step *step)
{
    struct pixel_port *port = wave->group->ports.pixels;
    const struct amd_export *export = &step->instr.export;

    if (export->target > AMD_EXPORT_NULL)
        wave_fault(wave, "bad-export", "a pixel shader cannot make this export");
    if (port->done)
        wave_fault(wave, "bad-export", "the wave has made its last export already");

    if (export->enabled && export->target == AMD_EXPORT_MRTZ)
        export_depth(wave, step);
    else if (export->enabled && export->target != AMD_EXPORT_NULL)
        export_color(wave, step, export->target - AMD_EXPORT_MRT0);

    if (export->valid_mask)
        apply_valid_mask(wave);
    port->exported |= 1U << export->target;
    port->done = export->done;
}

static const struct step *run_export(struct wave *wave, const struct step *step)
{
    const struct workgroup *group = wave->group;
    const struct geometry_port *geometry = group->ports.geometry;

    if (!geometry && !group->ports.pixels)
        wave_fault(wave, "bad-export", "this stage has nowhere to export to");

    /* The other waves stall here until the first has asked for room. */
    if (geometry && !geometry->allocated && wave->index && group->waves[0]->state == WAVE_RUNNING)
        return NULL;

    if (!geometry)
        export_pixels(wave, step);
    else if (wave_exec(wave))
        export_geometry(wave, step);

    waits_issue(wave, step, NULL, 0);
    return step + 1;
}

void export_prepare(struct step *step)
{
    step->run = run_export;
}
