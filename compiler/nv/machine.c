/* NVIDIA's GPUs as the shared passes see them: register files, and the properties of instructions.
 */
#include "compiler/nv/passes.h"
#include "hw/nv/latency.h"

/* Of MUFU and the conversions. */
#define VARIABLE_ARITHMETIC_CYCLES 18

static void print_op(const struct mach_instr *instr, FILE *stream)
{
    const struct nv_fields *fields = nv_fields(instr);

    fprintf(stream, "%s%s", fields->uniform ? "U" : "", nv_op_infos[instr->op].name);
    if (fields->source_slots >> NV_SLOT_GUARD & 1)
        fputs(".guarded", stream);
    if (fields->neg | fields->abs)
        fprintf(stream, ".neg%x.abs%x", fields->neg, fields->abs);
    if (fields->offset)
        fprintf(stream, "%+d", fields->offset);
}

/* The scheduler knows no readers, so these are for the usual one. Of the times that vary, only the
 * order matters. */
static struct mach_timing timing(const struct mach_program *mach, const struct mach_instr *instr)
{
    static const uint16_t access_cycles[] = {
        [MACH_LATENCY_SHARED] = 24, [MACH_LATENCY_CONSTANT] = 24, [MACH_LATENCY_MEMORY] = 200};

    if (instr->latency != MACH_LATENCY_ARITHMETIC)
        return (struct mach_timing){1, access_cycles[instr->latency]};
    if (instr->op >= NV_OP_COUNT)
        return (struct mach_timing){1, 1};

    unsigned sm = CONTAINER_OF(mach, struct nv_program, mach)->sm;
    const struct nv_fields *fields = nv_fields(instr);
    enum nv_pipe pipe = nv_pipe_of(instr->op, fields->uniform, &fields->modifiers);
    if (nv_needs_scoreboard(sm, pipe))
        return (struct mach_timing){1, VARIABLE_ARITHMETIC_CYCLES};

    enum nv_file file = pipe >= NV_PIPE_UNIFORM ? NV_FILE_UGPR : NV_FILE_GPR;
    enum nv_pipe writer = nv_dst_pipe(instr->op, pipe, 1);
    return (struct mach_timing){1, nv_read_after_write(sm, file, writer, NV_PIPE_ALU)};
}

static const struct mach_target target = {
    .files =
        {
            [NV_GPRS] = {.prefix = "r", .graph = MACH_LINEAR, .alignment = 4, .first = NV_REG_GPR0},
            [NV_UGPRS] =
                {.prefix = "ur", .graph = MACH_LINEAR, .alignment = 4, .first = NV_REG_UGPR0},
            [NV_PREDS] =
                {.prefix = "p", .graph = MACH_LINEAR, .alignment = 1, .first = NV_REG_PRED0},
            [NV_UPREDS] =
                {.prefix = "up", .graph = MACH_LINEAR, .alignment = 1, .first = NV_REG_UPRED0},
        },
    .file_count = NV_MACH_FILE_COUNT,
    .fields_B = sizeof(struct nv_fields),
    .print_op = print_op,
    .timing = timing,
};

void nv_program_init(struct nv_program *program, struct compile *compile, unsigned sm)
{
    *program = (struct nv_program){.sm = sm};
    mach_program_init(&program->mach, compile, &target);
}

/* A stage's outputs count as shared memory. */
static enum mach_state memory_of(enum nv_op op)
{
    if (nv_op_has(op, NV_OP_SHARED | NV_OP_ATTRIBUTE))
        return MACH_SHARED_MEMORY;

    return nv_op_has(op, NV_OP_LOCAL) ? MACH_SCRATCH_MEMORY : MACH_GLOBAL_MEMORY;
}

static bool reads_input(const struct mach_instr *instr)
{
    enum nv_attributes kind = nv_fields(instr)->modifiers.mode;

    return instr->op == NV_IPA || instr->op == NV_PIXLD || instr->op == NV_ISBERD ||
           (instr->op == NV_ALD && (kind == NV_INPUTS || kind == NV_PATCH_INPUTS));
}

static void describe_access(struct mach_instr *instr)
{
    unsigned order = nv_fields(instr)->modifiers.order;
    unsigned memory = memory_of(instr->op);

    instr->latency = memory == MACH_SHARED_MEMORY ? MACH_LATENCY_SHARED : MACH_LATENCY_MEMORY;
    if (nv_op_has(instr->op, NV_OP_LOAD))
        instr->reads = memory;
    if (nv_op_has(instr->op, NV_OP_STORE) || order >= NV_ORDER_STRONG)
        instr->writes = memory;
    if (order == NV_ORDER_CONSTANT)
        instr->flags |= MACH_IS_REORDERABLE;
}

static bool reads_changing_special(const struct mach_instr *instr)
{
    unsigned special = nv_fields(instr)->modifiers.function;
    bool is_clock = special >= NV_SR_CLOCKLO && special <= NV_SR_GLOBALTIMERHI;

    return (instr->op == NV_S2R || instr->op == NV_CS2R) &&
           (is_clock || special == NV_SR_THREAD_KILL);
}

static void describe(struct mach_instr *instr)
{
    if (instr->op == NV_BRA) {
        instr->flags = MACH_IS_BRANCH | MACH_IS_FIXED;
    } else if (nv_op_has(instr->op, NV_OP_CONTROL) || reads_changing_special(instr)) {
        instr->flags = MACH_IS_FIXED;
    } else if (nv_op_has(instr->op, NV_OP_FENCE)) {
        instr->writes = MACH_ALL_MEMORY;
    } else if (reads_input(instr)) {
        instr->latency = MACH_LATENCY_SHARED;
    } else if (nv_op_has(instr->op, NV_OP_LOAD | NV_OP_STORE)) {
        describe_access(instr);
    } else if (instr->op == NV_S2R || (instr->op == NV_LDC && !nv_fields(instr)->uniform)) {
        instr->latency = MACH_LATENCY_CONSTANT;
    } else if (nv_op_has(instr->op, NV_OP_CROSS_LANE)) {
        instr->reads = MACH_ACTIVE_LANES;
        instr->latency = instr->op == NV_SHFL ? MACH_LATENCY_SHARED : MACH_LATENCY_ARITHMETIC;
    }
}

struct mach_instr *nv_build(struct nv_builder *b, const struct nv_template *from)
{
    struct mach_operand operands[NV_MAX_DSTS + NV_SLOT_OLD + 1];
    unsigned count = 0;
    struct nv_fields fields = {
        .target = from->target,
        .modifiers = from->modifiers,
        .offset = from->offset,
        .uniform = from->uniform,
        .schedule = {.write_scoreboard = NV_NO_SCOREBOARD, .read_scoreboard = NV_NO_SCOREBOARD},
    };

    for (unsigned slot = 0; slot < NV_MAX_DSTS; slot++) {
        if (from->dst[slot].kind != MACH_UNDEFINED) {
            operands[count++] = from->dst[slot];
            fields.def_slots |= 1U << slot;
        }
    }
    unsigned def_count = count;

    for (unsigned slot = 0; slot <= NV_SLOT_GUARD; slot++) {
        const struct nv_input *input = slot == NV_SLOT_GUARD ? &from->guard : &from->src[slot];
        if (input->value.kind == MACH_UNDEFINED)
            continue;

        operands[count++] = input->value;
        fields.source_slots |= 1U << slot;
        fields.neg |= input->neg << slot;
        fields.abs |= input->abs << slot;
        if (slot < ARRAY_LENGTH(fields.swizzles))
            fields.swizzles[slot] = input->swizzle;
    }

    if (from->old.kind != MACH_UNDEFINED) {
        operands[count++] = mach_with(from->old, MACH_TIED);
        fields.source_slots |= 1U << NV_SLOT_OLD;
    }

    struct mach_instr *instr =
        mach_instr_create(&b->program->mach, from->op, def_count, count - def_count);
    memcpy(instr->operands, operands, count * sizeof(*operands));
    *nv_fields(instr) = fields;
    describe(instr);

    mach_append(&b->program->mach, b->list, instr);
    return instr;
}

void nv_build_exit(struct nv_builder *b, const struct mach_operand *outputs, unsigned count)
{
    struct mach_instr *instr = mach_instr_create(&b->program->mach, NV_EXIT, 0, count);

    memcpy(instr->operands, outputs, count * sizeof(*outputs));
    instr->flags = MACH_IS_FIXED | MACH_WANTS_FIRST_REGISTERS;
    nv_fields(instr)->schedule.write_scoreboard = NV_NO_SCOREBOARD;
    nv_fields(instr)->schedule.read_scoreboard = NV_NO_SCOREBOARD;
    mach_append(&b->program->mach, b->list, instr);
}

struct nv_template nv_template_of(const struct mach_instr *instr)
{
    const struct nv_fields *fields = nv_fields(instr);
    const struct mach_operand *operand = instr->operands;
    struct nv_template result = {
        .op = instr->op,
        .uniform = fields->uniform,
        .offset = fields->offset,
        .modifiers = fields->modifiers,
        .target = fields->target,
    };

    for (uint64_t slots = fields->def_slots; slots;)
        result.dst[take_lowest_bit(&slots)] = *operand++;

    for (uint64_t slots = fields->source_slots; slots; operand++) {
        unsigned slot = take_lowest_bit(&slots);
        struct nv_input input = {
            .value = *operand,
            .neg = fields->neg >> slot & 1,
            .abs = fields->abs >> slot & 1,
            .swizzle = slot < ARRAY_LENGTH(fields->swizzles) ? fields->swizzles[slot] : 0,
        };

        if (slot == NV_SLOT_OLD)
            result.old = *operand;
        else if (slot == NV_SLOT_GUARD)
            result.guard = input;
        else
            result.src[slot] = input;
    }
    return result;
}
