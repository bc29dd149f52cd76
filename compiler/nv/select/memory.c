/* Loads, stores, atomics and barriers. */
#include "compiler/nv/select/selection.h"

#define MAX_OFFSET_B 0x7fffff

/* Hopper keeps the start of shared memory for itself. */
#define HOPPER_RESERVED_SHARED_B 1024

static enum nv_type access_type(const struct ir_instr *data)
{
    static const uint8_t types[] = {NV_TYPE_U8, NV_TYPE_U16, NV_TYPE_U32, NV_TYPE_U64,
                                    NV_TYPE_B128};
    return types[highest_bit(data->bits * data->components / 8)];
}

/* ---- Addresses ---- */

/* The shift of an offset that cannot lose bits by it, if that is at most `max_count`; or 0. */
static unsigned exact_shift(const struct nv_selection *s, ir_value offset, unsigned max_count)
{
    const struct ir_instr *shift = ir_foldable(&s->walk.ir, offset, IR_ISHL);
    if (!shift || !ir_is_constant(&s->walk.ir, shift->src[1]))
        return 0;

    uint64_t count = nv_def(s, shift->src[1])->constant;
    return count <= max_count && s->walk.shader->ranges.at[shift->src[0]].max <= UINT32_MAX >> count
               ? count
               : 0;
}

struct mach_operand nv_global_address(struct nv_selection *s, const struct ir_instr *access)
{
    ir_value base = access->src[IR_BASE];
    ir_value offset = access->src[IR_OFFSET];
    if (!offset)
        return nv_gprs(s, base);

    /* Neighbouring accesses mostly differ only in their constants. */
    struct nv_address *last = &s->last_address;
    if (last->base != base || last->offset != offset || s->walk.at >= last->usable_before) {
        unsigned shift = exact_shift(s, offset, 16);
        struct nv_input index = nv_value(s, shift ? nv_def(s, offset)->src[0] : offset);

        *last = (struct nv_address){
            base, offset, s->walk.scope_end,
            nv_multiply_wide(s, false, index, nv_number(1U << shift), s->values[base].whole)};
    }
    return last->sum;
}

static void address_global(struct nv_selection *s, const struct ir_instr *instr,
                           struct nv_template *access)
{
    const struct nv_value *base = &s->values[instr->src[IR_BASE]];
    ir_value offset = instr->src[IR_OFFSET];
    struct nv_input *address = &access->src[NV_SRC_ADDRESS];

    access->offset = instr->offset_B;

    /* Without an offset, a base that is in GPRs anyway is as good there. */
    bool is_better_uniform = offset || !nv_is_in(s, base->whole, NV_GPRS);
    if (base->uniform_pair.kind == MACH_TEMP && is_better_uniform && access->op != NV_ATOMG_CAS) {
        access->src[NV_SRC_BASE] = nv_plain(base->uniform_pair);
        *address = offset ? nv_plain(nv_gprs(s, offset)) : nv_number(0);
        return;
    }

    access->modifiers.flags |= NV_WIDE;
    *address = nv_plain(nv_global_address(s, instr));
}

/* Addresses in shared and local memory have 32 bits, and wrap. */
static void address_window(struct nv_selection *s, const struct ir_instr *instr, uint32_t start_B,
                           struct nv_template *access)
{
    ir_value offset = instr->src[IR_OFFSET];
    uint32_t constant_B = start_B + instr->offset_B;
    const struct ir_instr *def = nv_def(s, offset);

    if (def->op == IR_IADD && ir_is_constant(&s->walk.ir, def->src[1]) &&
        nv_def(s, def->src[1])->constant + constant_B <= MAX_OFFSET_B) {
        constant_B += nv_def(s, def->src[1])->constant;
        offset = def->src[0];
    }

    struct nv_input address = offset ? nv_value(s, offset) : nv_number(0);
    const struct ir_instr *shift = nv_def(s, offset);
    bool is_scaled = instr->space == IR_SPACE_SHARED && s->program->sm < 90 &&
                     shift->op == IR_ISHL && ir_is_constant(&s->walk.ir, shift->src[1]) &&
                     nv_def(s, shift->src[1])->constant - 2 <= 2 &&
                     nv_is_in(s, s->values[shift->src[0]].whole, NV_GPRS);

    if (constant_B > MAX_OFFSET_B) {
        address = nv_plain(nv_add(s, address, nv_number(constant_B)));
        constant_B = 0;
    } else if (is_scaled) {
        address = nv_value(s, shift->src[0]);
        access->modifiers.shift = nv_def(s, shift->src[1])->constant;
    } else if (nv_is_in(s, address.value, NV_UGPRS) && access->op != NV_ATOMS_CAS) {
        access->src[NV_SRC_BASE] = address;
        address = nv_number(0);
    }

    access->src[NV_SRC_ADDRESS] = nv_plain(nv_to_gpr(s, address.value));
    access->offset = (int32_t)constant_B;
}

static void set_address(struct nv_selection *s, const struct ir_instr *instr,
                        struct nv_template *access)
{
    if (instr->space == IR_SPACE_GLOBAL) {
        address_global(s, instr, access);
    } else if (instr->space == IR_SPACE_SHARED) {
        s->program->reserved_shared_B = s->program->sm >= 90 ? HOPPER_RESERVED_SHARED_B : 0;
        address_window(s, instr, s->program->reserved_shared_B, access);
    } else if (instr->space == IR_SPACE_SCRATCH) {
        address_window(s, instr, 0, access);
    } else {
        nv_reject(s);
    }
}

/* ---- Accesses ---- */

/* The opcode for global, shared or local memory. */
static enum nv_op for_space(const struct ir_instr *instr, enum nv_op global, enum nv_op shared,
                            enum nv_op local)
{
    if (instr->space == IR_SPACE_GLOBAL)
        return global;
    return instr->space == IR_SPACE_SHARED ? shared : local;
}

static void set_order(const struct ir_instr *instr, struct nv_template *access)
{
    if (instr->space != IR_SPACE_GLOBAL)
        return;

    if (instr->op == IR_ATOMIC || instr->flags & (IR_COHERENT | IR_VOLATILE)) {
        access->modifiers.order = NV_ORDER_STRONG;
        access->modifiers.scope = NV_SCOPE_GPU;
    } else if (instr->op == IR_LOAD && instr->flags & IR_REORDERABLE) {
        access->modifiers.order = NV_ORDER_CONSTANT;
    }
}

static void emit_access(struct nv_selection *s, const struct ir_instr *instr,
                        struct nv_template *access)
{
    set_order(instr, access);

    struct mach_instr *emitted = nv_emit(s, access);
    if (instr->flags & (IR_COHERENT | IR_VOLATILE))
        emitted->writes |= emitted->reads & MACH_ALL_MEMORY;
}

static void finish_access(struct nv_selection *s, const struct ir_instr *instr,
                          struct nv_template *access)
{
    set_address(s, instr, access);
    emit_access(s, instr, access);

    s->has_partial_values |= access->guard.value.kind != MACH_UNDEFINED;
    if (access->dst[NV_DST].kind == MACH_TEMP)
        nv_define(s, s->walk.at, access->dst[NV_DST]);
}

enum nv_type nv_load_type(struct nv_selection *s, const struct ir_instr *instr)
{
    bool is_signed =
        instr->bits < 32 && nv_def(s, s->walk.ir.last_users[s->walk.at])->op == IR_SEXT;

    s->values[s->walk.at].upper = mach_extension(is_signed);
    if (is_signed)
        return instr->bits == 8 ? NV_TYPE_S8 : NV_TYPE_S16;
    return access_type(instr);
}

void nv_select_plain_load(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_template load = {
        .op = for_space(instr, NV_LDG, NV_LDS, NV_LDL),
        .dst = {mach_new_temp(s->walk.mach, NV_GPRS, ir_word_count(instr))},
        .modifiers.type = nv_load_type(s, instr),
    };

    if (!(instr->flags & IR_SPECULATABLE) || s->has_partial_values)
        load.guard = s->guard;
    if (instr->src[IR_GUARD])
        load.src[NV_SRC_P0] = nv_value(s, instr->src[IR_GUARD]);
    finish_access(s, instr, &load);
}

struct mach_operand nv_load_elsewhere(struct nv_selection *s, const struct ir_instr *instr,
                                      struct mach_operand address, struct nv_input condition)
{
    struct nv_template load = {
        .op = NV_LDG,
        .dst = {mach_new_temp(s->walk.mach, NV_GPRS, ir_word_count(instr))},
        .src = {[NV_SRC_ADDRESS] = nv_plain(address), [NV_SRC_P0] = condition},
        .offset = instr->offset_B,
        .modifiers = {.type = nv_load_type(s, instr), .flags = NV_WIDE},
    };

    emit_access(s, instr, &load);
    return load.dst[NV_DST];
}

static void select_load(struct nv_selection *s, const struct ir_instr *instr)
{
    if (instr->space == IR_SPACE_GLOBAL && s->helper_plan != NV_HELPERS_LOAD) {
        nv_select_load_for_helpers(s, instr);
        return;
    }

    nv_select_plain_load(s, instr);
    nv_offer_uniform_registers(s, instr);
}

struct nv_input nv_under_guard(struct nv_selection *s, struct nv_input condition,
                               struct nv_input guard)
{
    if (guard.value.kind == MACH_UNDEFINED)
        return condition;
    return nv_combine(s, NV_LUT_A & NV_LUT_B, condition, guard);
}

struct nv_input nv_access_guard(struct nv_selection *s, const struct ir_instr *access)
{
    if (!access->src[IR_GUARD])
        return s->guard;
    return nv_under_guard(s, nv_value(s, access->src[IR_GUARD]), s->guard);
}

static void select_store(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_template store = {
        .op = for_space(instr, NV_STG, NV_STS, NV_STL),
        .guard = nv_access_guard(s, instr),
        .modifiers.type = access_type(nv_def(s, instr->src[IR_DATA])),
    };

    store.src[NV_SRC_DATA] = nv_plain(nv_gprs(s, instr->src[IR_DATA]));
    finish_access(s, instr, &store);
}

void nv_describe_atomic(enum ir_atomic atomic, unsigned bits, struct nv_modifiers *modifiers)
{
    static const uint8_t functions[IR_ATOMIC_COUNT] = {
        [IR_ATOMIC_ADD] = NV_ATOMIC_ADD,   [IR_ATOMIC_UMIN] = NV_ATOMIC_MIN,
        [IR_ATOMIC_UMAX] = NV_ATOMIC_MAX,  [IR_ATOMIC_IMIN] = NV_ATOMIC_MIN,
        [IR_ATOMIC_IMAX] = NV_ATOMIC_MAX,  [IR_ATOMIC_AND] = NV_ATOMIC_AND,
        [IR_ATOMIC_OR] = NV_ATOMIC_OR,     [IR_ATOMIC_XOR] = NV_ATOMIC_XOR,
        [IR_ATOMIC_SWAP] = NV_ATOMIC_EXCH,
    };

    modifiers->function = functions[atomic];
    if (atomic == IR_ATOMIC_IMIN || atomic == IR_ATOMIC_IMAX)
        modifiers->type = bits == 64 ? NV_TYPE_S64 : NV_TYPE_S32;
    else
        modifiers->type = bits == 64 ? NV_TYPE_U64 : NV_TYPE_U32;
}

static void select_atomic(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_template atomic = {.op = for_space(instr, NV_ATOMG, NV_ATOMS, NV_OP_NONE),
                                 .guard = s->guard};
    struct nv_input data = nv_plain(nv_gprs(s, instr->src[IR_DATA]));
    bool is_used = ir_uses(&s->walk.ir, s->walk.at);
    if (!atomic.op)
        nv_reject(s);

    nv_describe_atomic(instr->atomic, instr->bits, &atomic.modifiers);
    atomic.src[NV_SRC_DATA] = data;
    if (instr->atomic == IR_ATOMIC_COMPARE_SWAP) {
        atomic.op = atomic.op == NV_ATOMG ? NV_ATOMG_CAS : NV_ATOMS_CAS;

        /* Turing cannot compare with RZ. */
        struct mach_operand compared = nv_gprs(s, instr->src[IR_COMPARE]);
        atomic.src[NV_SRC_DATA] = nv_plain(
            compared.kind == MACH_TEMP ? compared
                                       : mach_emit_collect(&s->walk, NV_GPRS, &compared, 1));
        atomic.src[NV_SRC_DATA1] = data;
    } else if (atomic.op == NV_ATOMG && !is_used && instr->atomic != IR_ATOMIC_SWAP) {
        atomic.op = NV_RED;
    }

    if (is_used)
        atomic.dst[NV_DST] = mach_new_temp(s->walk.mach, NV_GPRS, ir_word_count(instr));
    finish_access(s, instr, &atomic);
}

void nv_select_access(struct nv_selection *s, const struct ir_instr *instr)
{
    if (instr->op == IR_STORE)
        select_store(s, instr);
    else if (instr->op == IR_ATOMIC)
        select_atomic(s, instr);
    else if (!nv_select_bank_load(s, instr))
        select_load(s, instr);
}

/* A warp that runs together sees its own accesses in order, and BAR orders a workgroup's. Threads
 * of a warp that are apart take turns at any time, so they need a fence as other warps do. Beyond
 * the workgroup, L1 holds no writes back, but may hold stale lines. */
void nv_select_barrier(struct nv_selection *s, const struct ir_instr *instr)
{
    bool has_several_warps = ir_workgroup_lanes(s->walk.shader) > NV_WARP_LANES;
    bool waits = instr->barrier.control >= IR_SCOPE_WORKGROUP && has_several_warps;
    bool is_device_wide =
        instr->barrier.memory == IR_SCOPE_DEVICE && instr->barrier.spaces & 1U << IR_SPACE_GLOBAL;
    bool is_group_wide =
        instr->barrier.memory >= IR_SCOPE_WORKGROUP && instr->barrier.spaces && has_several_warps;
    bool orders_parted_threads = !s->is_converged && instr->barrier.control == IR_SCOPE_NONE &&
                                 instr->barrier.memory >= IR_SCOPE_SUBGROUP &&
                                 instr->barrier.spaces;
    bool orders_patch =
        s->walk.shader->stage == COMPILER_STAGE_TESS_CONTROL && instr->barrier.spaces;

    if (is_device_wide || (is_group_wide && !waits) || orders_parted_threads || orders_patch) {
        struct nv_template fence = {
            .op = NV_MEMBAR, .modifiers.scope = is_device_wide ? NV_SCOPE_GPU : NV_SCOPE_CTA};
        nv_emit(s, &fence);
    }
    if (is_device_wide)
        nv_emit(s, &(struct nv_template){.op = NV_ERRBAR});
    if (waits)
        nv_emit(s,
                &(struct nv_template){
                    .op = NV_BAR, .modifiers.flags = s->program->sm >= 86 ? NV_DEFER_BLOCKING : 0});
    if (is_device_wide && instr->barrier.acquire)
        nv_emit(s, &(struct nv_template){.op = NV_CCTL, .modifiers.function = NV_CCTL_IVALL});
}
