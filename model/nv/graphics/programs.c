/* The pipeline's slots: from their methods and program headers to stages of the shader core. */
#include "hw/nv/isa/isa.h"
#include "hw/nv/occupancy.h"
#include "hw/nv/qmd.h"
#include "model/nv/graphics/engine.h"

#include <inttypes.h>

enum {
    MAX_GEOMETRY_VERTICES = 1024,
    VISIBILITY_STRIDE = FIELD_SHIFT(NVC597_SET_ROOT_TABLE_VISIBILITY__BINDING_GROUP1_ENABLE),
};

static bool read_header(struct channel *channel, uint64_t address, enum nv_shader_type type,
                        struct nv_sph *header)
{
    struct front_end *front = &channel->front;
    if (!front_end_check_alignment(front, address, NV_SPH_ALIGNMENT_B) ||
        !memory_read(front->port, ACCESS_FETCH, address, header->words, NV_SPH_SIZE_B,
                     front->fault))
        return false;

    struct nv_sph expected = nv_sph_create(type);
    static const enum nv_sph_field fields[] = {NV_SPH_SPH_TYPE, NV_SPH_VERSION, NV_SPH_SHADER_TYPE,
                                               NV_SPH_SASS_VERSION};
    for (unsigned i = 0; i < ARRAY_LENGTH(fields); i++) {
        if (nv_sph_get(header, fields[i]) != nv_sph_get(&expected, fields[i]))
            return fault_set(front->fault, "program-header",
                             "0x%08x does not begin a header for this slot", header->words[0]);
    }
    return true;
}

static bool check_header(struct channel *channel, const struct sass_stage *stage)
{
    struct fault *fault = channel->front.fault;
    uint32_t threads = nv_sph_get(&stage->header, NV_SPH_THREADS_PER_INPUT_PRIMITIVE);
    uint32_t topology = nv_sph_get(&stage->header, NV_SPH_OUTPUT_TOPOLOGY);
    bool is_geometry = stage->type == NV_SHADER_GEOMETRY;

    if ((is_geometry || stage->type == NV_SHADER_TESSELLATION_INIT) && threads - 1 >= NV_WARP_LANES)
        return fault_set(fault, "program-header", "a primitive cannot have %u threads", threads);
    if (is_geometry &&
        nv_sph_get(&stage->header, NV_SPH_MAX_OUTPUT_VERTEX_COUNT) > MAX_GEOMETRY_VERTICES)
        return fault_set(fault, "program-header", "MAX_OUTPUT_VERTEX_COUNT is over %d",
                         MAX_GEOMETRY_VERTICES);
    if (is_geometry && topology != NV_SPH_OUTPUT_TOPOLOGY_POINTLIST &&
        topology != NV_SPH_OUTPUT_TOPOLOGY_LINESTRIP &&
        topology != NV_SPH_OUTPUT_TOPOLOGY_TRIANGLESTRIP)
        return fault_set(fault, "program-header", "OUTPUT_TOPOLOGY is %u", topology);
    if (stage->type == NV_SHADER_TESSELLATION_INIT &&
        stage->patch_words < NV_ATTRIBUTE_TESSELLATION_INTERIOR / sizeof(uint32_t) + 2)
        return fault_set(fault, "program-header", "a patch has no room for its levels");
    return true;
}

/* The shader core keeps local memory itself, so this only checks that the GPU would have enough. */
static bool check_local_memory(struct channel *channel, uint32_t thread_B)
{
    const struct nv_chip *chip = channel->chip;
    if (!thread_B)
        return true;

    need(channel, NVC597_SET_SHADER_LOCAL_MEMORY_WINDOW);
    uint64_t address = need_pair(channel, NVC5C0_SET_SHADER_LOCAL_MEMORY_A);
    uint64_t size_B = need_pair(channel, NVC597_SET_SHADER_LOCAL_MEMORY_C);
    uint64_t warp_B = need(channel, NVC597_SET_SHADER_LOCAL_MEMORY_E);
    uint64_t warps = (uint64_t)chip->warps_per_sm * NV_SMS_PER_TPC * chip->tpc_count;
    if (!is_faultless(channel) ||
        !front_end_check_alignment(&channel->front, thread_B, NV_LOCAL_MEMORY_GRANULE_B))
        return false;

    if (warp_B < (uint64_t)thread_B * NV_WARP_LANES || size_B < warp_B * warps)
        return fault_set(channel->front.fault, "local-memory",
                         "a thread needs %u bytes, a warp has %" PRIu64 ", and %" PRIu64
                         " warps have %" PRIu64,
                         thread_B, warp_B, warps, size_B);
    return channel_check_mapped(channel, address, size_B);
}

static void read_banks(struct channel *channel, unsigned group, struct sass_dispatch *dispatch)
{
    const struct graphics *graphics = channel->graphics;
    memcpy(dispatch->banks, graphics->banks[group], sizeof(graphics->banks[group]));

    for (unsigned i = 0; i < NV_ROOT_TABLES; i++) {
        uint32_t visibility =
            channel_value(channel, NV_SUBCHANNEL_3D, NV_AT(NVC597_SET_ROOT_TABLE_VISIBILITY, i));

        dispatch->banks[NV_FIRST_ROOT_TABLE_BANK + i] = (struct sass_constant_bank){
            .valid = FIELD_GET(NVC597_SET_ROOT_TABLE_VISIBILITY__BINDING_GROUP0_ENABLE,
                               visibility >> group * VISIBILITY_STRIDE),
            .size_B = NV_ROOT_TABLE_SIZE_B,
            .words = graphics->root_tables[i],
        };
    }
}

static bool read_stage(struct channel *channel, enum nv_shader_type type, struct sass_stage *stage)
{
    uint64_t address = need_pair(channel, NV_AT(NVC597_SET_PIPELINE_PROGRAM_ADDRESS_A, type));
    unsigned group = need(channel, NV_AT(NVC597_SET_PIPELINE_BINDING, type));
    stage->dispatch = (struct sass_dispatch){
        .program_address = address + NV_SPH_SIZE_B,
        .register_count = need(channel, NV_AT(NVC597_SET_PIPELINE_REGISTER_COUNT, type)),
        .cancel = channel->front.cancel,
    };
    if (!is_faultless(channel) || !read_header(channel, address, type, &stage->header))
        return false;

    if (NEED_FIELD_AT(channel, NVC597_SET_PIPELINE_SHADER, type, TYPE) != type ||
        group >= NV_BIND_GROUPS || stage->dispatch.register_count > NV_MAX_GPRS)
        return fault_set(channel->front.fault, "unknown-value",
                         "the slot cannot have that type, bind group or count of registers");

    sass_stage_init(stage);
    stage->helpers_skip_loads = channel->state.is_from_ring;
    read_banks(channel, group, &stage->dispatch);
    channel_read_pools(channel, NV_SUBCHANNEL_3D, &stage->dispatch);
    stage->dispatch.local_size_B = nv_sph_get(&stage->header, NV_SPH_SHADER_LOCAL_MEMORY_LOW_SIZE);

    return check_header(channel, stage) &&
           check_local_memory(channel,
                              stage->dispatch.local_size_B +
                                  nv_sph_get(&stage->header, NV_SPH_SHADER_LOCAL_MEMORY_HIGH_SIZE));
}

bool read_programs(struct channel *channel, struct draw *draw)
{
    const struct sass_stage *earlier = NULL;

    for (enum nv_shader_type type = NV_SHADER_VERTEX; type <= NV_SHADER_PIXEL; type++) {
        struct sass_stage *stage = &draw->storage[type];
        draw->stages[type] = NULL;
        if (!NEED_FIELD_AT(channel, NVC597_SET_PIPELINE_SHADER, type, ENABLE))
            continue;

        if (!read_stage(channel, type, stage)) {
            fault_add_place(channel->front.fault, "in slot %u of the pipeline", type);
            return false;
        }

        draw->stages[type] = stage;
        if (type == NV_SHADER_PIXEL)
            break;

        if (earlier) {
            stage->earlier = &earlier->outputs;
            stage->patch_words = MAX(stage->patch_words, earlier->patch_words);
        }
        draw->outputs = &stage->outputs;
        earlier = stage;
    }

    if (!draw->stages[NV_SHADER_VERTEX] ||
        !draw->stages[NV_SHADER_TESSELLATION_INIT] != !draw->stages[NV_SHADER_TESSELLATION])
        fault_set(channel->front.fault, "unknown-value",
                  "a draw needs a vertex shader, and both tessellation shaders or neither");
    return is_faultless(channel);
}

struct sass_thread *reserve_threads(struct channel *channel, enum nv_shader_type type,
                                    size_t thread_count, size_t records)
{
    struct stage_scratch *scratch = &channel->graphics->scratch[type];

    /* ALD.O reads the first record, even of a geometry thread that may emit none. */
    size_t words = MAX(records, 1) * channel->graphics->draw.stages[type]->outputs.words;
    size_t records_B = thread_count * words * sizeof(uint32_t);

    struct sass_thread *threads =
        scratch_reserve(channel, &scratch->threads, thread_count * sizeof(*threads));
    uint32_t *outputs = scratch_reserve(channel, &scratch->records, records_B);
    if (!threads || !outputs)
        return NULL;

    fill_with_poison(outputs, records_B);
    for (size_t i = 0; i < thread_count; i++)
        threads[i] = (struct sass_thread){.outputs = outputs + i * words};
    return threads;
}

bool launch_stage(struct channel *channel, enum nv_shader_type type, unsigned primitive_size,
                  struct sass_thread *threads, size_t thread_count, unsigned together)
{
    struct sass_launch launch = {channel->graphics->draw.stages[type], primitive_size, threads,
                                 thread_count, together};

    return front_end_may_go_on(&channel->front) &&
           sass_core_launch(channel->core, &launch, channel->front.memory, channel->front.fault);
}
