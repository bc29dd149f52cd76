/* The macro engine: small programs that take parameters from the stream and send methods. */
#include "model/nv/channel/state.h"

/* A macro that runs this many instructions and draws nothing counts as hung. One that draws may
 * have any number of indirect draws to go. */
enum {
    WATCHDOG_INSTRUCTIONS = 1 << 24
};

struct run {
    struct channel *channel;
    struct method call;
    bool has_first_parameter; /* The call's own word is still to be taken. */

    uint32_t position;
    uint32_t next_position;
    bool ended;
    uint32_t loop_first;
    uint32_t loop_last;
    uint32_t repeats_left;

    uint32_t registers[MME_ZERO];
    uint32_t registers_set;
    uint32_t carry; /* Or the upper half of a product */
    uint32_t loads[MME_SLOTS];
    uint32_t results[MME_SLOTS];

    uint32_t method_address;
    uint32_t method_increment_B;
};

static struct fault *fault_of(const struct run *run)
{
    return run->channel->front.fault;
}

/* A field of the current instruction. */
static uint32_t get(const struct run *run, struct mme_field field, unsigned slot)
{
    const uint32_t *words = &run->channel->macros.code[run->position * MME_INSTRUCTION_WORDS];
    unsigned bit = field.bit + slot * field.stride;
    unsigned index = MME_INSTRUCTION_WORDS - 1 - bit / 32;

    uint64_t pair = words[index] | (index ? (uint64_t)words[index - 1] << 32 : 0);
    return pair >> bit % 32 & low_bits(field.width);
}

static uint32_t both_immediates(const struct run *run)
{
    return get(run, MME_IMMEDIATE, 0) << MME_IMMEDIATE.width | get(run, MME_IMMEDIATE, 1);
}

/* Parameters */

static bool take_parameter(struct run *run, uint32_t *value)
{
    struct macro_engine *macros = &run->channel->macros;
    if (macros->fifo_position < macros->fifo_count) {
        *value = macros->fifo[macros->fifo_position++];
        return true;
    }

    struct method method = run->call;
    if (!run->has_first_parameter &&
        (!channel_next_method(run->channel, &method) || method.subchannel != run->call.subchannel ||
         method.address != run->call.address + sizeof(uint32_t)))
        return fault_set(fault_of(run), "macro",
                         "it needs a parameter, and the stream has no more");

    run->has_first_parameter = false;
    *value = method.value;
    return true;
}

static bool take_parameters(struct run *run)
{
    for (unsigned i = 0; i < MME_SLOTS; i++) {
        bool is_used = false;
        for (unsigned slot = 0; slot < MME_SLOTS; slot++) {
            is_used |= get(run, MME_SOURCE_0, slot) == MME_LOAD_0 + i ||
                       get(run, MME_SOURCE_1, slot) == MME_LOAD_0 + i ||
                       get(run, MME_METHOD, slot) == MME_OUT_LOAD_0 + i ||
                       get(run, MME_EMIT, slot) == MME_OUT_LOAD_0 + i;
        }
        if (is_used && !take_parameter(run, &run->loads[i]))
            return false;
    }
    return true;
}

/* The ALUs */

static bool read_source(struct run *run, struct mme_field field, unsigned slot, uint32_t *value)
{
    unsigned source = get(run, field, slot);
    switch (source) {
    case MME_ZERO:
        *value = 0;
        return true;
    case MME_IMM:
    case MME_IMM_PAIR:
        *value = sign_extend(get(run, MME_IMMEDIATE, slot ^ (source == MME_IMM_PAIR)),
                             MME_IMMEDIATE.width);
        return true;
    case MME_IMM_32:
        *value = both_immediates(run);
        return true;
    case MME_LOAD_0:
    case MME_LOAD_1:
        *value = run->loads[source - MME_LOAD_0];
        return true;
    default:
        if (!(run->registers_set >> source & 1))
            return fault_set(fault_of(run), "macro", "it reads register %u, which it has not set",
                             source);
        *value = run->registers[source];
        return true;
    }
}

/* For the operations from SLT to SEQ. */
static bool compare(enum mme_operation operation, uint32_t x, uint32_t y)
{
    switch (operation) {
    case MME_SLT:
        return (int32_t)x < (int32_t)y;
    case MME_SLTU:
        return x < y;
    case MME_SLE:
        return (int32_t)x <= (int32_t)y;
    case MME_SLEU:
        return x <= y;
    default:
        return x == y;
    }
}

static uint32_t merge(uint32_t into, uint32_t from, uint32_t immediate)
{
    unsigned to = FIELD_GET(MME_MERGE__TO, immediate);
    uint64_t mask = low_bits(FIELD_GET(MME_MERGE__WIDTH, immediate)) << to;
    return (into & ~mask) | ((uint64_t)from >> FIELD_GET(MME_MERGE__FROM, immediate) << to & mask);
}

/* The upper half of a result is the carry. */
static uint32_t split(struct run *run, uint64_t result)
{
    run->carry = result >> 32;
    return (uint32_t)result;
}

static uint32_t calculate(struct run *run, unsigned slot, uint32_t x, uint32_t y)
{
    enum mme_operation operation = get(run, MME_OPERATION, slot);
    switch (operation) {
    case MME_ADD:
        return split(run, (uint64_t)x + y);
    case MME_ADDC:
        return x + y + run->carry;
    case MME_SUB:
        return split(run, (uint64_t)(x < y) << 32 | (x - y));
    case MME_SUBB:
        return x - y - run->carry;
    case MME_MUL:
        return split(run, (int64_t)(int32_t)x * (int32_t)y);
    case MME_MULU:
        return split(run, (uint64_t)x * y);
    case MME_MULH:
        return run->carry;
    case MME_CLZ:
        return x ? 31 - highest_bit(x) : 32;
    case MME_SLL:
        return x << y % 32;
    case MME_SRL:
        return x >> y % 32;
    case MME_SRA:
        return (int32_t)x >> y % 32;
    case MME_AND:
        return x & y;
    case MME_NAND:
        return ~(x & y);
    case MME_OR:
        return x | y;
    case MME_XOR:
        return x ^ y;
    case MME_MERGE:
        return merge(x, y, get(run, MME_IMMEDIATE, slot));
    case MME_STATE:
        return channel_value(run->channel, run->call.subchannel,
                             (x + y) % METHOD_COUNT * sizeof(uint32_t));
    default:
        return compare(operation, x, y) ? UINT32_MAX : 0;
    }
}

static void steer(struct run *run, unsigned slot, uint32_t x, uint32_t y)
{
    enum mme_operation operation = get(run, MME_OPERATION, slot);
    uint32_t immediate = get(run, MME_IMMEDIATE, slot);

    if (operation == MME_LOOP) {
        run->loop_first = run->position + 1;
        run->loop_last = run->position + immediate - 1;
        run->repeats_left = MAX(x, 1) - 1;
    } else if (operation == MME_JAL) {
        run->next_position = run->position + FIELD_GET(MME_JAL__OFFSET, immediate);
    } else if (compare(operation - MME_BLT + MME_SLT, x, y) ==
               FIELD_GET(MME_BRANCH__IF_TRUE, immediate)) {
        uint32_t offset = FIELD_GET(MME_BRANCH__OFFSET, immediate);
        run->ended = offset == MME_BRANCH_EXIT;
        run->next_position = run->position + sign_extend(offset, FIELD_WIDTH(MME_BRANCH__OFFSET));
    }
}

static bool operate(struct run *run, unsigned slot, uint32_t x, uint32_t y)
{
    struct macro_engine *macros = &run->channel->macros;
    enum mme_operation operation = get(run, MME_OPERATION, slot);
    run->results[slot] = 0;

    if (operation == MME_DREAD || operation == MME_DWRITE) {
        if (x >= MME_DATA_RAM_WORDS)
            return fault_set(fault_of(run), "macro", "its data RAM has no word %u", x);
        if (operation == MME_DWRITE)
            macros->data[x] = y;
        run->results[slot] = macros->data[x];
    } else if (operation == MME_EXTENDED) {
        if (x != MME_WAIT_FOR_READ_0 || y != MME_WAIT_FOR_READ_1)
            return fault_set(fault_of(run), "macro", "EXTENDED 0x%x, 0x%x is not modelled", x, y);
        macros->fifo_count = macros->fifo_requested;
    } else if (operation >= MME_LOOP) {
        steer(run, slot, x, y);
    } else {
        run->results[slot] = calculate(run, slot, x, y);
    }
    return true;
}

static bool run_alu(struct run *run, unsigned slot)
{
    uint32_t x;
    uint32_t y;
    if (!read_source(run, MME_SOURCE_0, slot, &x) || !read_source(run, MME_SOURCE_1, slot, &y) ||
        !operate(run, slot, x, y))
        return false;

    unsigned destination = get(run, MME_DESTINATION, slot);
    if (destination < MME_ZERO) {
        run->registers[destination] = run->results[slot];
        run->registers_set |= 1u << destination;
    }
    return true;
}

/* Outputs */

static bool read_output(struct run *run, enum mme_output output, uint32_t *value)
{
    if (output == MME_OUT_ALU_0 || output == MME_OUT_ALU_1)
        *value = run->results[output - MME_OUT_ALU_0];
    else if (output == MME_OUT_LOAD_0 || output == MME_OUT_LOAD_1)
        *value = run->loads[output - MME_OUT_LOAD_0];
    else if (output == MME_OUT_IMM_0 || output == MME_OUT_IMM_1)
        *value = get(run, MME_IMMEDIATE, output - MME_OUT_IMM_0);
    else if (output == MME_OUT_IMM_HIGH_0 || output == MME_OUT_IMM_HIGH_1)
        *value =
            FIELD_GET(MME_SELECT__INCREMENT, get(run, MME_IMMEDIATE, output - MME_OUT_IMM_HIGH_0));
    else if (output == MME_OUT_IMM_32)
        *value = both_immediates(run);
    else
        return fault_set(fault_of(run), "macro", "output %u is not modelled", output);
    return true;
}

static bool run_output(struct run *run, unsigned slot)
{
    uint32_t value = 0;
    if (get(run, MME_METHOD, slot)) {
        if (!read_output(run, get(run, MME_METHOD, slot), &value))
            return false;
        run->method_address = FIELD_GET(MME_SELECT__ADDRESS, value) * sizeof(uint32_t);
        run->method_increment_B = FIELD_GET(MME_SELECT__INCREMENT, value) * sizeof(uint32_t);
    }

    if (!get(run, MME_EMIT, slot))
        return true;
    if (run->method_address < NV_HOST_METHODS_END || run->method_address >= NVC5C0_CALL_MME_MACRO)
        return fault_set(fault_of(run), "macro", "it cannot send method 0x%04x",
                         run->method_address);
    if (!read_output(run, get(run, MME_EMIT, slot), &value))
        return false;

    struct method method = {run->call.subchannel, run->method_address, value};
    run->method_address += run->method_increment_B;
    return channel_execute(run->channel, method);
}

/* Running */

static bool run_instruction(struct run *run)
{
    if (run->position >= MME_MAX_INSTRUCTIONS)
        return fault_set(fault_of(run), "macro", "it leaves the instruction RAM");
    if (get(run, MME_PREDICATE_MODE, 0))
        return fault_set(fault_of(run), "macro", "predicates are not modelled");

    run->next_position = run->position + 1;
    if (!take_parameters(run) || !run_alu(run, 0) || !run_alu(run, 1) || !run_output(run, 0) ||
        !run_output(run, 1))
        return false;

    if (run->repeats_left && run->position == run->loop_last) {
        run->repeats_left--;
        run->next_position = run->loop_first;
    }
    return true;
}

static bool run_macro(struct run *run)
{
    struct channel *channel = run->channel;
    bool is_last = false;

    for (unsigned idle_count = 0; idle_count < WATCHDOG_INSTRUCTIONS;) {
        uint32_t draw_count = channel->state.draw_count;
        if (!front_end_may_go_on(&channel->front) || !run_instruction(run))
            return false;
        if (is_last || run->ended)
            return true;

        idle_count = channel->state.draw_count == draw_count ? idle_count + 1 : 0;
        is_last = get(run, MME_END_NEXT, 0);
        run->position = run->next_position;
    }
    return fault_set(fault_of(run), "hang", "the macro has run %u instructions without a draw",
                     WATCHDOG_INSTRUCTIONS);
}

static bool call(struct channel *channel, struct method method)
{
    struct macro_engine *macros = &channel->macros;
    unsigned offset = method.address - NVC5C0_CALL_MME_MACRO;
    unsigned index = offset / NV_MME_MACRO_STRIDE_B;
    if (offset % NV_MME_MACRO_STRIDE_B)
        return fault_set(channel->front.fault, "macro", "no macro takes this parameter");
    if (index >= MME_MACRO_COUNT || !bitset_has(macros->loaded, index))
        return fault_set(channel->front.fault, "unset-state", "macro %u was not loaded", index);

    struct run run = {.channel = channel,
                      .call = method,
                      .has_first_parameter = true,
                      .position = macros->starts[index]};
    macros->fifo_requested = macros->fifo_count = macros->fifo_position = 0;
    if (run_macro(&run))
        return true;

    fault_add_place(channel->front.fault, "in instruction %d of macro %u",
                    (int)(run.position - macros->starts[index]), index);
    return false;
}

/* The engine comes before the methods that wait, so its reads run ahead of those. */
static bool transfer(struct channel *channel, struct method method)
{
    struct macro_engine *macros = &channel->macros;
    struct front_end *front = &channel->front;
    bool is_fifo = method.address == NVC5C0_MME_DMA_READ_FIFOED;
    uint32_t first = is_fifo ? macros->fifo_requested : 0;
    uint64_t address;

    if (!channel_read_pair(channel, method.subchannel, NVC5C0_SET_MME_MEM_ADDRESS_A, &address) ||
        (!is_fifo &&
         !channel_read(channel, method.subchannel, NVC5C0_SET_MME_DATA_RAM_ADDRESS, &first)) ||
        !front_end_check_alignment(front, address, sizeof(uint32_t)) ||
        !front_end_begin_command(front, "macro transfer", channel->state.macro_transfer_count++,
                                 UNIT_PREFETCH))
        return false;

    /* The FIFO starts afresh once the macro has taken all of it. */
    if (is_fifo && macros->fifo_position == first)
        first = macros->fifo_count = macros->fifo_position = 0;
    if ((uint64_t)first + method.value > (is_fifo ? MME_FIFO_WORDS : MME_DATA_RAM_WORDS))
        return fault_set(front->fault, "macro", "there is no room for %u words", method.value);
    if (is_fifo)
        macros->fifo_requested = first + method.value;

    uint32_t *words = (is_fifo ? macros->fifo : macros->data) + first;
    size_t size_B = method.value * sizeof(*words);
    if (method.address == NVC5C0_MME_DMA_WRITE)
        return memory_write(front->port, ACCESS_WRITE, address, words, size_B, front->fault);
    return memory_read(front->port, ACCESS_READ_COHERENT, address, words, size_B, front->fault);
}

bool macro_execute(struct channel *channel, struct method method)
{
    struct macro_engine *macros = &channel->macros;
    switch (method.address) {
    case NVC5C0_LOAD_MME_INSTRUCTION_RAM_POINTER:
        macros->code_position = MIN(method.value, MME_MAX_INSTRUCTIONS) * MME_INSTRUCTION_WORDS;
        return true;
    case NVC5C0_LOAD_MME_INSTRUCTION_RAM:
        if (macros->code_position == ARRAY_LENGTH(macros->code))
            return fault_set(channel->front.fault, "macro", "the instruction RAM is full");
        macros->code[macros->code_position++] = method.value;
        return true;
    case NVC5C0_LOAD_MME_START_ADDRESS_RAM_POINTER:
        macros->start_position = method.value;
        return true;
    case NVC5C0_LOAD_MME_START_ADDRESS_RAM:
        if (macros->start_position >= MME_MACRO_COUNT)
            return fault_set(channel->front.fault, "macro", "there is no macro %u",
                             macros->start_position);
        bitset_add(macros->loaded, macros->start_position);
        macros->starts[macros->start_position++] = method.value;
        return true;
    case NVC5C0_MME_DMA_READ:
    case NVC5C0_MME_DMA_READ_FIFOED:
    case NVC5C0_MME_DMA_WRITE:
        return transfer(channel, method);
    default:
        return method.address < NVC5C0_CALL_MME_MACRO || call(channel, method);
    }
}
