/* From a legacy geometry shader to its copy shader: the GSVS ring, and the strips that the shader's
 * messages describe.
 *
 * A wave's part of the ring holds one stream after another. In a stream, the dwords of 16 threads
 * are interleaved, and each thread has the first dword of all its vertices, then the second. */
#include "model/amd/draw/engine.h"

enum {
    INTERLEAVED_THREADS = 16
};

/* What one thread has emitted to one stream. */
struct emitter {
    const struct gs_log *log;
    unsigned lane;
    unsigned stream;
    uint32_t first_dword;
};

static uint64_t wave_B(const struct draw *draw)
{
    return (uint64_t)draw->subgroups.stream_offsets_dwords[STREAM_COUNT] * sizeof(uint32_t) *
           draw->merged.shader.shape.wave_size;
}

uint64_t gs_ring_subgroup_B(const struct draw *draw)
{
    unsigned threads = draw->subgroups.max_primitives * draw->subgroups.instances;
    return divide_round_up(threads, draw->merged.shader.shape.wave_size) * wave_B(draw);
}

uint32_t gs_ring_offset_B(const struct draw *draw, unsigned number, unsigned wave)
{
    return number * gs_ring_subgroup_B(draw) + wave * wave_B(draw);
}

static struct emitter find_emitter(const struct draw_engine *engine, unsigned number,
                                   unsigned thread, unsigned stream)
{
    const struct draw *draw = engine->draw;
    const uint32_t *offsets = draw->subgroups.stream_offsets_dwords;
    unsigned wave_size = draw->merged.shader.shape.wave_size;
    unsigned wave = thread / wave_size;
    unsigned lane = thread % wave_size;

    return (struct emitter){
        .log = &engine->merged.groups[number].logs[wave],
        .lane = lane,
        .stream = stream,
        .first_dword =
            gs_ring_offset_B(draw, number, wave) / sizeof(uint32_t) + offsets[stream] * wave_size +
            align_down(lane, INTERLEAVED_THREADS) * (offsets[stream + 1] - offsets[stream]) +
            lane % INTERLEAVED_THREADS,
    };
}

static bool is_copied(const struct draw *draw, unsigned stream)
{
    return stream == draw->streamout.rasterised_stream || draw->streamout.streams >> stream & 1;
}

static bool add_strip(struct draw_engine *engine, const struct emitter *emitter, unsigned first,
                      unsigned end)
{
    static const enum topology topologies[] = {
        [1] = TOPOLOGY_POINT_LIST, [2] = TOPOLOGY_LINE_STRIP, [3] = TOPOLOGY_TRIANGLE_STRIP};
    const struct draw_output *output = &engine->draw->output;
    struct assembler assembler = {
        .topology = topologies[output->primitive_size],
        .provoking_last = output->provoking_last,
        .count = end - first,
    };
    struct input_primitive primitive = {.origin = {.stream = emitter->stream}};

    for (struct assembled assembled; assembler_next(&assembler, &assembled);) {
        engine->counts->statistics[PIPELINESTAT_GS_PRIMITIVES]++;

        primitive.starts_strip = assembled.starts_strip;
        for (unsigned i = 0; i < output->primitive_size; i++)
            primitive.vertices[i].vgprs[VERTEX_INDEX] =
                emitter->first_dword + (first + assembled.indices[i]) * INTERLEAVED_THREADS;

        if (is_copied(engine->draw, emitter->stream) &&
            !batch_add(engine, &engine->vertices, &primitive))
            return false;
    }
    return true;
}

static bool add_strips(struct draw_engine *engine, const struct emitter *emitter)
{
    unsigned first = 0;
    unsigned end = 0;

    for (size_t i = 0; i < emitter->log->count; i++) {
        const struct gs_message *message = &emitter->log->messages[i];
        if (message->stream != emitter->stream || !(message->lanes >> emitter->lane & 1))
            continue;

        if (message->emits && end < engine->draw->subgroups.max_emitted_vertices)
            end++;
        if (message->cuts && !add_strip(engine, emitter, first, end))
            return false;
        if (message->cuts)
            first = end;
    }
    return first == end || add_strip(engine, emitter, first, end);
}

bool gs_ring_copy(struct draw_engine *engine)
{
    const struct batch *batch = &engine->merged;

    for (unsigned stream = 0; stream < STREAM_COUNT; stream++) {
        for (unsigned number = 0; number < batch->count; number++) {
            for (unsigned thread = 0; thread < batch->groups[number].primitive_count; thread++) {
                struct emitter emitter = find_emitter(engine, number, thread, stream);
                if (!add_strips(engine, &emitter))
                    return false;
            }
        }
    }

    /* The next batch takes the same part of the ring. */
    return batch_flush(engine, &engine->vertices);
}
