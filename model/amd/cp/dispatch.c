/* Dispatches: from the compute registers to the shader core. */
#include "model/amd/shader/dispatch.h"
#include "model/amd/cp/state.h"

#include <inttypes.h>

enum {
    DIMENSIONS = 3
};

/* The others are for ordered appends and for restoring saved waves. */
#define MODELLED_INITIATOR_BITS                                \
    (FLAG(COMPUTE_DISPATCH_INITIATOR__COMPUTE_SHADER_EN) |     \
     FLAG(COMPUTE_DISPATCH_INITIATOR__PARTIAL_TG_EN) |         \
     FLAG(COMPUTE_DISPATCH_INITIATOR__FORCE_START_AT_000) |    \
     FLAG(COMPUTE_DISPATCH_INITIATOR__USE_THREAD_DIMENSIONS) | \
     FLAG(COMPUTE_DISPATCH_INITIATOR__ORDER_MODE) |            \
     FLAG(COMPUTE_DISPATCH_INITIATOR__TUNNEL_ENABLE) |         \
     FLAG(COMPUTE_DISPATCH_INITIATOR__CS_W32_EN))

static bool read_program(struct cp *cp, struct shader_dispatch *dispatch)
{
    uint32_t address[2];
    uint32_t limits;
    if (!cp_read_register(cp, COMPUTE_PGM_LO, &address[0]) ||
        !cp_read_register(cp, COMPUTE_PGM_HI, &address[1]) ||
        !cp_read_register(cp, COMPUTE_PGM_RSRC1, &dispatch->pgm_rsrc1) ||
        !cp_read_register(cp, COMPUTE_PGM_RSRC2, &dispatch->pgm_rsrc2) ||
        !cp_read_register(cp, COMPUTE_PGM_RSRC3, &dispatch->pgm_rsrc3) ||
        !cp_read_register(cp, COMPUTE_RESOURCE_LIMITS, &limits))
        return false;

    dispatch->program_address = join_words(address) << COMPUTE_PGM_ADDRESS_SHIFT;

    cp_get_user_data(cp, COMPUTE_USER_DATA_0, COMPUTE_USER_DATA_COUNT, dispatch->user_data);
    if (cp_is_register_set(cp, TA_CS_BC_BASE_ADDR) && cp_is_register_set(cp, TA_CS_BC_BASE_ADDR_HI))
        dispatch->border_colors = cp_get_address(cp, TA_CS_BC_BASE_ADDR, TA_CS_BC_BASE_ADDR_HI);

    return !FIELD_GET(COMPUTE_PGM_RSRC2__SCRATCH_EN, dispatch->pgm_rsrc2) ||
           cp_read_register(cp, COMPUTE_TMPRING_SIZE, &dispatch->tmpring_size);
}

static bool check_compute_units(struct cp *cp)
{
    static const uint32_t masks[] = {COMPUTE_STATIC_THREAD_MGMT_SE0, COMPUTE_STATIC_THREAD_MGMT_SE1,
                                     COMPUTE_STATIC_THREAD_MGMT_SE2,
                                     COMPUTE_STATIC_THREAD_MGMT_SE3};

    bool any = false;
    for (unsigned i = 0; i < ARRAY_LENGTH(masks); i++) {
        uint32_t enabled;
        if (!cp_read_register(cp, masks[i], &enabled))
            return false;
        any |= enabled != 0;
    }
    return any || fault_set(cp->front.fault, "hang",
                            "COMPUTE_STATIC_THREAD_MGMT_* enable no compute unit");
}

static bool read_dimension(struct cp *cp, uint32_t initiator, unsigned axis, uint32_t extent,
                           struct shader_dispatch *dispatch)
{
    uint32_t offset = axis * sizeof(uint32_t);
    uint32_t threads;
    if (!cp_read_register(cp, COMPUTE_NUM_THREAD_X + offset, &threads))
        return false;
    if (!FIELD_GET(COMPUTE_DISPATCH_INITIATOR__FORCE_START_AT_000, initiator) &&
        !cp_read_register(cp, COMPUTE_START_X + offset, &dispatch->start[axis]))
        return false;

    uint32_t size = FIELD_GET(COMPUTE_NUM_THREAD_X__NUM_THREAD_FULL, threads);
    if (!size)
        return fault_set(cp->front.fault, "unknown-value", "NUM_THREAD_FULL of %s is 0",
                         amd_register_name(COMPUTE_NUM_THREAD_X + offset));

    uint32_t partial = 0;
    if (FIELD_GET(COMPUTE_DISPATCH_INITIATOR__USE_THREAD_DIMENSIONS, initiator)) {
        partial = extent % size;
        extent = divide_round_up(extent, size);
    } else if (FIELD_GET(COMPUTE_DISPATCH_INITIATOR__PARTIAL_TG_EN, initiator)) {
        partial = FIELD_GET(COMPUTE_NUM_THREAD_X__NUM_THREAD_PARTIAL, threads);
    }

    if (partial > size)
        return fault_set(cp->front.fault, "unknown-value",
                         "NUM_THREAD_PARTIAL of %s is above NUM_THREAD_FULL",
                         amd_register_name(COMPUTE_NUM_THREAD_X + offset));

    dispatch->end[axis] = MAX(extent, dispatch->start[axis]);
    dispatch->size[axis] = size;
    dispatch->last_size[axis] = partial ? partial : size;
    return true;
}

static bool describe(struct cp *cp, const struct packet *packet, const uint32_t *extents,
                     struct shader_dispatch *dispatch)
{
    uint32_t initiator = packet->body[packet->body_words - 1];
    if (!cp_check_bits(cp, "COMPUTE_DISPATCH_INITIATOR", initiator, MODELLED_INITIATOR_BITS) ||
        !CP_CHECK_FIELD(cp, COMPUTE_DISPATCH_INITIATOR__COMPUTE_SHADER_EN, initiator, VALUE_BIT(1)))
        return false;
    if (cp->ring == CP_RING_GFX &&
        !CP_CHECK_FIELD(cp, PM4_HEADER__SHADER_TYPE, packet->header, VALUE_BIT(1)))
        return false;

    dispatch->wave_size = FIELD_GET(COMPUTE_DISPATCH_INITIATOR__CS_W32_EN, initiator) ? 32 : 64;
    if (!read_program(cp, dispatch) || !check_compute_units(cp))
        return false;

    for (unsigned axis = 0; axis < DIMENSIONS; axis++) {
        if (!read_dimension(cp, initiator, axis, extents[axis], dispatch))
            return false;
    }
    return true;
}

static bool run(struct cp *cp, const struct packet *packet, const uint32_t *extents)
{
    struct shader_dispatch dispatch = {.cancel = cp->front.cancel};
    if (!describe(cp, packet, extents, &dispatch)) {
        fault_add_place(cp->front.fault, "in dispatch %u", cp->state.dispatch_count);
        return false;
    }

    uint32_t groups[DIMENSIONS];
    uint64_t threads = 1;
    for (unsigned axis = 0; axis < DIMENSIONS; axis++) {
        groups[axis] = dispatch.end[axis] - dispatch.start[axis];
        threads *= groups[axis] ? (groups[axis] - UINT64_C(1)) * dispatch.size[axis] +
                                      dispatch.last_size[axis]
                                : 0;
    }
    cp_count_dispatch(cp, threads);

    bool succeeded = cp_begin_command(cp, packet, UNIT_SHADER);
    if (succeeded && groups[0] && groups[1] && groups[2])
        succeeded = shader_core_dispatch(&cp->core, &dispatch, cp->front.memory, cp->front.fault);

    if (!succeeded)
        fault_add_place(
            cp->front.fault,
            "in dispatch %u: %ux%ux%u workgroups of %ux%ux%u, wave%u, program at 0x%" PRIx64,
            cp->state.dispatch_count, groups[0], groups[1], groups[2], dispatch.size[0],
            dispatch.size[1], dispatch.size[2], dispatch.wave_size, dispatch.program_address);

    cp->state.dispatch_count++;
    return succeeded;
}

bool cp_dispatch_direct(struct cp *cp, const struct packet *packet)
{
    return run(cp, packet, packet->body);
}

bool cp_set_base(struct cp *cp, const struct packet *packet)
{
    if (!cp_check_value(cp, "BASE_INDEX", packet->body[0], VALUE_BIT(BASE_INDEX_INDIRECT_DATA)))
        return false;

    /* Draws have a base of their own. */
    if (FIELD_GET(PM4_HEADER__SHADER_TYPE, packet->header)) {
        cp->state.indirect_base = join_words(&packet->body[1]);
        cp->state.has_indirect_base = true;
    } else {
        cp->state.draw_base = join_words(&packet->body[1]);
        cp->state.has_draw_base = true;
    }
    return true;
}

bool cp_dispatch_indirect(struct cp *cp, const struct packet *packet)
{
    bool is_gfx = cp->ring == CP_RING_GFX;
    if (packet->body_words != (is_gfx ? 2 : 3))
        return fault_set(cp->front.fault, "malformed-packet",
                         "on this ring its body cannot have %u words", packet->body_words);
    if (is_gfx && !cp->state.has_indirect_base)
        return fault_set(cp->front.fault, "unset-state",
                         "the submission has no SET_BASE for dispatches");

    uint64_t address =
        is_gfx ? cp->state.indirect_base + packet->body[0] : join_words(packet->body);
    uint32_t extents[DIMENSIONS];
    return cp_read_argument(cp, packet, address, extents, sizeof(extents)) &&
           run(cp, packet, extents);
}
