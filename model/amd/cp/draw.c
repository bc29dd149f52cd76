/* The packets of draws. */
#include "model/amd/cp/state.h"
#include "model/kernel/stats.h"

#include <stdlib.h>

/* What a packet says about a draw. Sizes count indices. */
struct request {
    uint32_t initiator;
    bool is_indexed;
    uint32_t count;
    uint64_t index_address;
    uint32_t index_buffer_size;
    uint32_t first_index;
};

/* ---- State that has packets of its own ---- */

bool cp_index_base(struct cp *cp, const struct packet *packet)
{
    cp->state.index_base = join_words(packet->body);
    cp->state.has_index_base = true;
    return true;
}

bool cp_index_buffer_size(struct cp *cp, const struct packet *packet)
{
    cp->state.index_buffer_size = packet->body[0];
    cp->state.has_index_buffer_size = true;
    return true;
}

bool cp_index_type(struct cp *cp, const struct packet *packet)
{
    return cp_write_register(cp, VGT_INDEX_TYPE, packet->body[0]);
}

bool cp_num_instances(struct cp *cp, const struct packet *packet)
{
    return cp_write_register(cp, VGT_NUM_INSTANCES, packet->body[0]);
}

/* ---- One draw ---- */

static bool describe_indices(struct cp *cp, const struct request *request,
                             struct assembler *assembler)
{
    static const unsigned sizes_B[] = {[VGT_INDEX_16] = 2, [VGT_INDEX_32] = 4, [VGT_INDEX_8] = 1};
    uint32_t type = cp_get(cp, VGT_INDEX_TYPE);
    uint32_t reset = cp_get(cp, GE_MULTI_PRIM_IB_RESET_EN);
    if (!CP_CHECK_FIELD(cp, VGT_INDEX_TYPE__INDEX_TYPE, type, low_bits(ARRAY_LENGTH(sizes_B))))
        return false;

    uint32_t size = request->index_buffer_size;
    assembler->index_size_B = sizes_B[FIELD_GET(VGT_INDEX_TYPE__INDEX_TYPE, type)];
    assembler->readable_count = MIN(request->count, size - MIN(request->first_index, size));

    assembler->restarts = FIELD_GET(GE_MULTI_PRIM_IB_RESET_EN__RESET_EN, reset);
    if (assembler->restarts)
        assembler->restart_index = cp_get(cp, VGT_MULTI_PRIM_IB_RESET_INDX);
    if (!FIELD_GET(GE_MULTI_PRIM_IB_RESET_EN__MATCH_ALL_BITS, reset))
        assembler->restart_index &= low_bits(assembler->index_size_B * 8);
    return !cp_has_fault(cp);
}

/* Starts the draw's command, and gives the assembler a copy of the indices, which the caller frees.
 * The prefetch parser begins to read them, and the draw goes on with it. */
static bool begin_draw(struct cp *cp, const struct request *request, struct assembler *assembler)
{
    struct front_end *front = &cp->front;
    uint64_t address =
        request->index_address + (uint64_t)request->first_index * assembler->index_size_B;
    size_t size_B = (size_t)assembler->readable_count * assembler->index_size_B;
    if (!size_B)
        return front_end_begin_command(front, "draw", cp->state.draw_count, UNIT_GEOMETRY);

    void *indices = malloc(size_B);
    assembler->indices = indices;
    if (!indices)
        return fault_set(front->fault, "out-of-memory", "the host has no memory for indices");

    static const enum unit readers[] = {UNIT_PREFETCH, UNIT_GEOMETRY};
    for (unsigned i = 0; i < ARRAY_LENGTH(readers); i++) {
        if (!front_end_begin_command(front, "draw", cp->state.draw_count, readers[i]) ||
            !memory_read(front->port, ACCESS_READ_COHERENT, address, indices, size_B, front->fault))
            return false;
    }
    return front_end_check_alignment(front, address, assembler->index_size_B);
}

static uint32_t opaque_count(struct cp *cp)
{
    uint32_t filled_B = cp_get(cp, VGT_STRMOUT_DRAW_OPAQUE_BUFFER_FILLED_SIZE);
    uint32_t offset_B = cp_get(cp, VGT_STRMOUT_DRAW_OPAQUE_OFFSET);
    uint32_t stride_B = cp_get(cp, VGT_STRMOUT_DRAW_OPAQUE_VERTEX_STRIDE);

    return stride_B && filled_B > offset_B ? (filled_B - offset_B) / stride_B : 0;
}

/* Some chips hang if legacy work follows a primitive shader's too closely. */
static bool check_change_of_pipeline(struct cp *cp, const struct draw *draw)
{
    bool follows_ngg = cp->state.ngg_is_unflushed;

    cp->state.ngg_is_unflushed = draw->output.layout.is_ngg;
    if (cp->front.checks && cp->chip->needs_flush_after_ngg && follows_ngg &&
        !draw->output.layout.is_ngg)
        return fault_set(cp->front.fault, "missing-flush",
                         "a legacy draw follows one with NGG, and no VGT_FLUSH is between them");
    return true;
}

static bool describe(struct cp *cp, const struct request *request, struct draw *draw)
{
    uint32_t initiator = request->initiator;
    unsigned source = request->is_indexed ? DI_SRC_SEL_DMA : DI_SRC_SEL_AUTO_INDEX;
    if (!cp_check_bits(cp, "VGT_DRAW_INITIATOR", initiator,
                       amd_register_known_bits(VGT_DRAW_INITIATOR)) ||
        !CP_CHECK_FIELD(cp, VGT_DRAW_INITIATOR__SOURCE_SELECT, initiator, VALUE_BIT(source)))
        return false;

    *draw = (struct draw){
        .assembler = {.count = request->count},
        .instance_count = cp_get(cp, VGT_NUM_INSTANCES),
    };
    if (FIELD_GET(VGT_DRAW_INITIATOR__USE_OPAQUE, initiator))
        draw->assembler.count = opaque_count(cp);

    return cp_describe_geometry(cp, draw) && cp_describe_rasteriser(cp, draw) &&
           (draw->raster.discards ||
            (cp_describe_targets(cp, &draw->raster) && cp_describe_pixels(cp, draw))) &&
           (!request->is_indexed || describe_indices(cp, request, &draw->assembler)) &&
           check_change_of_pipeline(cp, draw);
}

/* PAL says that a draw without indices overwrites the type. RADV relies on it not doing so, so this
 * is only counted. */
static void follow_index_type(struct cp *cp, const struct request *request)
{
    if (request->is_indexed)
        stats_add(NULL, "stale_index_types", cp->state.index_type_is_stale);
    else
        cp->state.index_type_is_stale = true;
}

static bool execute(struct cp *cp, const struct request *request, struct draw *draw)
{
    if (!cp->engine)
        cp->engine = draw_engine_create(&cp->core, &cp->front);
    if (!cp->engine)
        return fault_set(cp->front.fault, "out-of-memory", "the host has no memory for a draw");

    if (cp->core.profile_details & PROFILE_STATE)
        cp_record_registers(cp, request->count);
    follow_index_type(cp, request);

    struct draw_counts counts;
    bool succeeded = begin_draw(cp, request, &draw->assembler) &&
                     draw_engine_run(cp->engine, draw, &cp->state.progress, &counts);
    free((void *)draw->assembler.indices);

    cp->state.streamout_is_unflushed |= draw->vertex.enabled && draw->streamout.streams;
    return succeeded && cp_count_draw(cp, &counts);
}

static bool run(struct cp *cp, const struct request *request)
{
    bool succeeded = describe(cp, request, &cp->draw) && execute(cp, request, &cp->draw);

    if (!succeeded)
        fault_add_place(cp->front.fault, "in draw %u, of %u %s", cp->state.draw_count,
                        request->count, request->is_indexed ? "indices" : "vertices");
    cp->state.draw_count++;
    return succeeded;
}

/* ---- Direct draws ---- */

bool cp_draw_index_auto(struct cp *cp, const struct packet *packet)
{
    return run(cp, &(struct request){.count = packet->body[0], .initiator = packet->body[1]});
}

bool cp_draw_index_2(struct cp *cp, const struct packet *packet)
{
    struct request request = {
        .is_indexed = true,
        .index_buffer_size = packet->body[0],
        .index_address = join_words(&packet->body[1]),
        .count = packet->body[3],
        .initiator = packet->body[4],
    };
    return run(cp, &request);
}

static bool require(struct cp *cp, bool was_sent, const char *packet_name)
{
    return was_sent ||
           fault_set(cp->front.fault, "unset-state", "the submission has no %s", packet_name);
}

bool cp_draw_index_offset_2(struct cp *cp, const struct packet *packet)
{
    struct request request = {
        .is_indexed = true,
        .index_address = cp->state.index_base,
        .index_buffer_size = packet->body[0],
        .first_index = packet->body[1],
        .count = packet->body[2],
        .initiator = packet->body[3],
    };
    return require(cp, cp->state.has_index_base, "INDEX_BASE") && run(cp, &request);
}

/* ---- Indirect draws ---- */

/* The location 0 stands for none. */
static bool write_location(struct cp *cp, uint32_t location, uint32_t value)
{
    return cp_check_bits(cp, "DRAW_LOCATION", location, pm4_known_bits(PM4_WORD_DRAW_LOCATION)) &&
           (!location || cp_write_register(cp, SH_SPACE_START + location * sizeof(value), value));
}

/* The arguments are Vulkan's. The first vertex and the first instance only go to the shader. */
static bool run_indirect(struct cp *cp, const struct packet *packet, bool is_indexed,
                         uint64_t offset_B)
{
    if (!require(cp, cp->state.has_draw_base, "SET_BASE for draws") ||
        (is_indexed && (!require(cp, cp->state.has_index_base, "INDEX_BASE") ||
                        !require(cp, cp->state.has_index_buffer_size, "INDEX_BUFFER_SIZE"))))
        return false;

    uint32_t arguments[5];
    unsigned count = is_indexed ? 5 : 4;
    if (!cp_read_argument(cp, packet, cp->state.draw_base + offset_B, arguments,
                          count * sizeof(*arguments)))
        return false;

    struct request request = {
        .initiator = packet->body[packet->body_words - 1],
        .is_indexed = is_indexed,
        .count = arguments[0],
        .index_address = cp->state.index_base,
        .index_buffer_size = cp->state.index_buffer_size,
        .first_index = is_indexed ? arguments[2] : 0,
    };
    return cp_write_register(cp, VGT_NUM_INSTANCES, arguments[1]) &&
           write_location(cp, packet->body[1], arguments[count - 2]) &&
           write_location(cp, packet->body[2], arguments[count - 1]) && run(cp, &request);
}

bool cp_draw_indirect(struct cp *cp, const struct packet *packet)
{
    bool is_indexed = FIELD_GET(PM4_HEADER__IT_OPCODE, packet->header) == IT_DRAW_INDEX_INDIRECT;
    return run_indirect(cp, packet, is_indexed, packet->body[0]);
}

bool cp_draw_indirect_multi(struct cp *cp, const struct packet *packet)
{
    bool is_indexed =
        FIELD_GET(PM4_HEADER__IT_OPCODE, packet->header) == IT_DRAW_INDEX_INDIRECT_MULTI;
    uint32_t control = packet->body[3];
    uint32_t stride_B = packet->body[7];
    if (!cp_check_bits(cp, "DRAW_MULTI", control, pm4_known_bits(PM4_WORD_DRAW_MULTI)))
        return false;

    uint32_t count = UINT32_MAX;
    if (FIELD_GET(DRAW_MULTI__COUNT_INDIRECT_ENABLE, control) &&
        !cp_read_argument(cp, packet, join_words(&packet->body[5]), &count, sizeof(count)))
        return false;

    for (uint32_t i = 0; i < MIN(count, packet->body[4]); i++) {
        if (FIELD_GET(DRAW_MULTI__DRAW_INDEX_ENABLE, control) &&
            !write_location(cp, FIELD_GET(DRAW_MULTI__DRAW_INDEX_LOC, control), i))
            return false;
        if (!front_end_may_go_on(&cp->front) ||
            !run_indirect(cp, packet, is_indexed, packet->body[0] + (uint64_t)i * stride_B))
            return false;
    }
    return true;
}
