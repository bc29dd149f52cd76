/* Barriers, atomics and the clock. The IR's atomics are relaxed: the ordering that one asks for
 * becomes a release barrier before it and an acquire barrier after it. */
#include "compiler/spirv/maths.h"
#include "compiler/spirv/pointers.h"

enum direction {
    ACQUIRE = 1 << 0,
    RELEASE = 1 << 1,
};

/* The operands that every atomic starts with. */
enum atomic_operand {
    ATOMIC_POINTER,
    ATOMIC_SCOPE,
    ATOMIC_SEMANTICS,
    ATOMIC_VALUE,
};

static enum ir_scope scope_operand(struct spv_reader *r, uint32_t operand)
{
    switch (spv_constant_operand(r, operand)) {
    case SpvScopeInvocation:
        return IR_SCOPE_NONE;
    case SpvScopeSubgroup:
        return IR_SCOPE_SUBGROUP;
    case SpvScopeWorkgroup:
        return IR_SCOPE_WORKGROUP;
    case SpvScopeDevice:
    case SpvScopeQueueFamily:
        return IR_SCOPE_DEVICE;
    default:
        spv_fail(r, "the scope in %%%u is not supported", spv_word(r, operand));
    }
}

/* The set of enum direction in which semantics order memory. */
static unsigned directions_of(uint32_t semantics)
{
    if (semantics &
        (SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask))
        return ACQUIRE | RELEASE;

    bool acquires = semantics & (SpvMemorySemanticsAcquireMask | SpvMemorySemanticsMakeVisibleMask);
    bool releases =
        semantics & (SpvMemorySemanticsReleaseMask | SpvMemorySemanticsMakeAvailableMask);
    return (acquires ? ACQUIRE : 0) | (releases ? RELEASE : 0);
}

/* A barrier that orders the kinds of memory which `semantics` name. */
static struct ir_instr memory_barrier(enum ir_scope scope, uint32_t semantics, unsigned directions)
{
    unsigned spaces = 0;
    if (semantics & (SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsOutputMemoryMask))
        spaces |= 1 << IR_SPACE_SHARED;
    if (semantics & (SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask))
        spaces |= 1 << IR_SPACE_GLOBAL;

    struct ir_instr instr = {.op = IR_BARRIER};
    if (spaces && scope != IR_SCOPE_NONE && directions) {
        instr.barrier.memory =
            spaces & 1 << IR_SPACE_GLOBAL ? scope : MIN(scope, IR_SCOPE_WORKGROUP);
        instr.barrier.spaces = spaces;
        instr.barrier.acquire = directions & ACQUIRE;
        instr.barrier.release = directions & RELEASE;
    }
    return instr;
}

static void emit_if_needed(struct spv_reader *r, struct ir_instr barrier)
{
    if (barrier.barrier.control != IR_SCOPE_NONE || barrier.barrier.memory != IR_SCOPE_NONE)
        ir_emit(r->b, barrier);
}

static void emit_barrier(struct spv_reader *r, enum ir_scope control, uint32_t first_operand)
{
    enum ir_scope scope = scope_operand(r, first_operand);
    uint32_t semantics = spv_constant_operand(r, first_operand + 1);

    /* In a control stage, waiting for the patch always makes its outputs visible. */
    if (r->shader->stage == COMPILER_STAGE_TESS_CONTROL && control >= IR_SCOPE_WORKGROUP) {
        semantics |= SpvMemorySemanticsOutputMemoryMask | SpvMemorySemanticsAcquireReleaseMask;
        scope = MAX(scope, IR_SCOPE_WORKGROUP);
    }

    /* In GLSL, every barrier orders both ways, and barrier() covers shared variables. Early
     * compilers left that unsaid. */
    if (!r->has_vulkan_memory_model) {
        if (!directions_of(semantics))
            semantics |= SpvMemorySemanticsAcquireReleaseMask;
        if (control >= IR_SCOPE_WORKGROUP) {
            semantics |= SpvMemorySemanticsWorkgroupMemoryMask;
            scope = MAX(scope, IR_SCOPE_WORKGROUP);
        }
    }

    struct ir_instr barrier = memory_barrier(scope, semantics, directions_of(semantics));
    barrier.barrier.control = MIN(control, IR_SCOPE_WORKGROUP);
    emit_if_needed(r, barrier);
}

static enum ir_atomic atomic_of(SpvOp opcode)
{
    switch (opcode) {
    case SpvOpAtomicExchange:
        return IR_ATOMIC_SWAP;
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak:
        return IR_ATOMIC_COMPARE_SWAP;
    case SpvOpAtomicSMin:
        return IR_ATOMIC_IMIN;
    case SpvOpAtomicUMin:
        return IR_ATOMIC_UMIN;
    case SpvOpAtomicSMax:
        return IR_ATOMIC_IMAX;
    case SpvOpAtomicUMax:
        return IR_ATOMIC_UMAX;
    case SpvOpAtomicAnd:
        return IR_ATOMIC_AND;
    case SpvOpAtomicOr:
        return IR_ATOMIC_OR;
    case SpvOpAtomicXor:
        return IR_ATOMIC_XOR;
    default:
        return IR_ATOMIC_ADD;
    }
}

static ir_value value_operand(struct spv_reader *r, uint32_t operand, unsigned bits)
{
    return spv_shaped_operand(r, operand, SPV_INT | SPV_FLOAT, 1, bits).at[0];
}

static ir_value read_modify_write(struct spv_reader *r, const struct spv_pointer *pointer)
{
    struct ir_builder *b = r->b;
    unsigned bits = pointer->pointee->bits;
    bool is_texel = pointer->place == SPV_IN_TEXEL;
    struct ir_instr atomic = is_texel ? (struct ir_instr){.op = IR_ATOMIC, .flags = pointer->flags}
                                      : spv_access(r, pointer, IR_ATOMIC, bits);
    atomic.bits = bits;
    atomic.atomic = atomic_of(r->instr.opcode);

    if (atomic.atomic == IR_ATOMIC_COMPARE_SWAP) {
        /* Before the values come the semantics of a failed exchange, which are no stronger. */
        atomic.src[IR_DATA] = value_operand(r, ATOMIC_VALUE + 1, bits);
        atomic.src[IR_COMPARE] = value_operand(r, ATOMIC_VALUE + 2, bits);
    } else if (r->instr.opcode == SpvOpAtomicIIncrement) {
        atomic.src[IR_DATA] = ir_const(b, bits, 1);
    } else if (r->instr.opcode == SpvOpAtomicIDecrement) {
        atomic.src[IR_DATA] = ir_const(b, bits, UINT64_MAX);
    } else {
        ir_value value = value_operand(r, ATOMIC_VALUE, bits);
        bool subtracts = r->instr.opcode == SpvOpAtomicISub;
        atomic.src[IR_DATA] = subtracts ? ir_op2(b, IR_ISUB, ir_const(b, bits, 0), value) : value;
    }
    return is_texel ? spv_access_texel(r, pointer, &atomic) : ir_emit(b, atomic);
}

/* Loads and stores are volatile, so that a loop which waits on one sees it change. */
static void load_or_store(struct spv_reader *r, struct spv_pointer pointer)
{
    pointer.flags |= IR_VOLATILE;
    bool is_texel = pointer.place == SPV_IN_TEXEL;
    struct ir_instr access = {.op = IR_LOAD, .flags = pointer.flags};
    if (r->instr.opcode == SpvOpAtomicLoad) {
        spv_define_scalar(r, is_texel ? spv_access_texel(r, &pointer, &access)
                                      : spv_load(r, &pointer)[0]);
        return;
    }

    access.op = IR_STORE;
    access.src[IR_DATA] = value_operand(r, ATOMIC_VALUE, pointer.pointee->bits);
    if (is_texel)
        spv_access_texel(r, &pointer, &access);
    else
        spv_store(r, &pointer, &access.src[IR_DATA]);
}

static struct spv_pointer atomic_pointer(struct spv_reader *r)
{
    struct spv_pointer pointer = spv_pointer(r, spv_word(r, ATOMIC_POINTER));
    bool is_in_memory = pointer.place == SPV_IN_MEMORY &&
                        (pointer.space == IR_SPACE_BUFFER || pointer.space == IR_SPACE_GLOBAL ||
                         pointer.space == IR_SPACE_SHARED);
    if (!is_in_memory && pointer.place != SPV_IN_TEXEL)
        spv_fail(r, "the pointer is not into a buffer, an image or workgroup memory");
    if (pointer.pointee->kind != SPV_TYPE_SCALAR || pointer.pointee->bits < 32)
        spv_fail(r, "the pointee is not a scalar of 32 or 64 bits");

    pointer.flags = (pointer.flags & (IR_RESTRICT | IR_VOLATILE)) | IR_COHERENT;
    return pointer;
}

static void emit_atomic(struct spv_reader *r)
{
    struct spv_pointer pointer = atomic_pointer(r);
    enum ir_scope scope = scope_operand(r, ATOMIC_SCOPE);

    /* The ordering always covers the atomic's own kind of memory. */
    uint32_t semantics = spv_constant_operand(r, ATOMIC_SEMANTICS);
    semantics |= pointer.space == IR_SPACE_SHARED ? SpvMemorySemanticsWorkgroupMemoryMask
                                                  : SpvMemorySemanticsUniformMemoryMask;
    emit_if_needed(r, memory_barrier(scope, semantics, directions_of(semantics) & RELEASE));

    if (r->instr.opcode == SpvOpAtomicLoad || r->instr.opcode == SpvOpAtomicStore)
        load_or_store(r, pointer);
    else
        spv_define_scalar(r, read_modify_write(r, &pointer));

    emit_if_needed(r, memory_barrier(scope, semantics, directions_of(semantics) & ACQUIRE));
}

static void emit_clock(struct spv_reader *r)
{
    enum ir_scope scope = scope_operand(r, 0);
    if (scope != IR_SCOPE_SUBGROUP && scope != IR_SCOPE_DEVICE)
        spv_fail(r, "the scope is neither the subgroup nor the device");

    ir_value time = ir_emit(r->b, (struct ir_instr){.op = IR_CLOCK, .bits = 64, .index = scope});
    ir_value words[SPV_MAX_COMPONENTS];
    uint32_t count = spv_regroup(r, &time, 1, spv_numeric_result(r, SPV_INT)->bits, words);
    spv_define_checked(r, words, count);
}

bool spv_emit_synchronisation(struct spv_reader *r)
{
    SpvOp opcode = r->instr.opcode;
    if (opcode == SpvOpControlBarrier)
        emit_barrier(r, scope_operand(r, 0), 1);
    else if (opcode == SpvOpMemoryBarrier)
        emit_barrier(r, IR_SCOPE_NONE, 0);
    else if (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor)
        emit_atomic(r);
    else if (opcode == SpvOpReadClockKHR)
        emit_clock(r);
    else
        return false;
    return true;
}
