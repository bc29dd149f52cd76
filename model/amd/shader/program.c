/* Decoding: first find where the instructions start, then prepare them in order. */
#include "model/amd/shader/program.h"

#include "util/bitset.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* The code must lie in a window of this many dwords, with the entry in its middle. */
    WINDOW_DWORDS = 1 << 21,
    CLAUSE_LENGTH_MASK = 0x3f,

    INSTRUCTION_LINE_B = 64,
    PREFETCHED_LINES = 3,
};

struct decoder {
    struct memory_port *port;
    struct fault *fault;
    unsigned wave_size;
    uint64_t window_address;

    /* Positions in the window, in dwords. */
    uint64_t *found;
    uint64_t *visited;
    size_t first;
    size_t end;
    uint32_t count;
};

/* Words that are no instruction become a step that faults. */
static bool decode_step(const struct decoder *decoder, size_t position, struct step *step)
{
    uint32_t words[AMD_MAX_INSTR_DWORDS];
    unsigned count = 0;
    *step = (struct step){.address = decoder->window_address + position * 4, .weight = 1};

    while (count < AMD_MAX_INSTR_DWORDS) {
        /* Only the first word is certain to belong to the instruction. */
        struct fault ignored;
        ignored.check = NULL;
        uint64_t available_B;
        const uint8_t *host = memory_peek(decoder->port, ACCESS_FETCH, step->address + count * 4,
                                          &available_B, count ? &ignored : decoder->fault);
        if (!host)
            break;

        unsigned piece = MIN(available_B / 4, AMD_MAX_INSTR_DWORDS - count);
        memcpy(&words[count], host, piece * sizeof(words[0]));
        count += piece;
    }
    if (count == 0)
        return false;

    const char *reason;
    step->dwords = amd_decode(words, count, decoder->wave_size, &step->instr, &reason);
    if (!step->dwords) {
        step->instr = (struct amd_instr){.op = AMD_OP_NONE};
        step_refuse(step, "unknown-instruction", reason);
    }
    return true;
}

/* After a call, the return is a jump like any other. */
static bool falls_through(const struct step *step)
{
    enum amd_op op = step->instr.op;
    return step->dwords && !step_has(step, AMD_OP_JUMP) && op != AMD_S_BRANCH &&
           op != AMD_S_CALL_B64 && op != AMD_S_CODE_END;
}

static bool is_direct_branch(const struct step *step)
{
    return step_has(step, AMD_OP_BRANCH) && step->instr.op != AMD_S_CALL_B64;
}

static int64_t branch_distance(const struct step *step)
{
    return 1 + (int16_t)step->instr.immediate;
}

static bool add_position(struct decoder *decoder, size_t position)
{
    if (position >= WINDOW_DWORDS)
        return fault_set(decoder->fault, "shader-size",
                         "the code goes on for more than %d bytes from its entry",
                         WINDOW_DWORDS / 2 * 4);

    bitset_add(decoder->found, position);
    decoder->first = MIN(decoder->first, position);
    decoder->end = MAX(decoder->end, position + 1);
    return true;
}

/* Sweeps upward, and goes back only when a branch finds something new behind it. */
static bool find_instructions(struct decoder *decoder)
{
    size_t position = decoder->first;

    while ((position = bitset_next(decoder->found, position, decoder->end)) < decoder->end) {
        if (bitset_has(decoder->visited, position)) {
            position++;
            continue;
        }

        struct step step;
        if (!decode_step(decoder, position, &step))
            return false;
        bitset_add(decoder->visited, position);
        decoder->count++;

        if (falls_through(&step) && !add_position(decoder, position + step.dwords))
            return false;

        if (is_direct_branch(&step)) {
            size_t target = position + branch_distance(&step);
            if (!add_position(decoder, target))
                return false;
            if (target < position && !bitset_has(decoder->visited, target))
                position = target;
        }
    }
    return true;
}

static int compare_address(const void *key, const void *element)
{
    uint64_t address = *(const uint64_t *)key;
    const struct step *step = element;
    return (address > step->address) - (address < step->address);
}

const struct step *program_step_at(const struct program *program, uint64_t address)
{
    return bsearch(&address, program->steps, program->code.step_count, sizeof(struct step),
                   compare_address);
}

/* Instructions may share a clause if this gives the same for them. */
static enum amd_encoding clause_kind(const struct step *step)
{
    enum amd_encoding encoding = step_info(step)->encoding;

    if (amd_is_valu(encoding))
        return AMD_ENC_VOP3;
    if (amd_is_vmem(encoding) && encoding != AMD_ENC_FLAT)
        return AMD_ENC_MUBUF;
    return amd_is_salu(encoding) ? AMD_ENC_SOPP : encoding;
}

static bool is_valid_clause(const struct program *program, const struct step *clause)
{
    unsigned length = (clause->instr.immediate & CLAUSE_LENGTH_MASK) + 1;
    if (clause->index + length >= program->code.step_count ||
        clause_kind(clause + 1) == AMD_ENC_SOPP)
        return false;

    for (unsigned i = 2; i <= length; i++) {
        if (clause_kind(clause + i) != clause_kind(clause + 1) && clause[i].instr.op != AMD_S_NOP)
            return false;
    }
    return true;
}

static void link_step(const struct program *program, struct step *step, bool checks)
{
    uint64_t next_address = step->address + step->dwords * 4;

    if (is_direct_branch(step))
        step->target = program_step_at(program, step->address + branch_distance(step) * 4);

    if (falls_through(step) && program_step_at(program, next_address) != step + 1)
        step_refuse(step, "bad-branch", "a branch leads into the middle of this instruction");
    else if (checks && step->instr.op == AMD_S_CLAUSE && !is_valid_clause(program, step))
        step_refuse(step, "bad-clause", "a clause must hold instructions of one kind, and no SALU");
}

static bool prepare_steps(struct program *program, const struct decoder *decoder,
                          const struct code_cache *cache)
{
    program->steps = calloc(decoder->count, sizeof(struct step));
    if (!program->steps)
        return code_lacks_memory(decoder->fault);
    program->code.steps = program->steps;
    program->code.step_count = decoder->count;

    size_t position = decoder->first;
    for (uint32_t i = 0; i < decoder->count; i++, position++) {
        struct step *step = &program->steps[i];
        position = bitset_next(decoder->found, position, decoder->end);
        if (!decode_step(decoder, position, step))
            return false;

        step->index = i;
        if (step->dwords)
            step_prepare(step, &program->shape, cache->checks, cache->portable);
    }

    for (uint32_t i = 0; i < program->code.step_count; i++) {
        struct step *step = &program->steps[i];
        link_step(program, step, cache->checks);

        /* The host could have rewritten the code between the two passes. */
        if (is_direct_branch(step) && !step->target)
            step_refuse(step, "bad-branch", "the code changed while it was being fetched");
    }
    return true;
}

static bool keep_bytes(struct program *program, const struct decoder *decoder)
{
    const struct step *last = &program->steps[decoder->count - 1];
    uint64_t start = program->steps[0].address;

    return code_keep_bytes(&program->code, decoder->port, start,
                           last->address + MAX(last->dwords, 1) * 4 - start, decoder->fault);
}

uint64_t program_variant(struct program_shape shape)
{
    return shape.wave_size | shape.shared_vgprs << 8 | shape.private_vgprs << 16;
}

static struct program_shape shape_of_variant(uint64_t variant)
{
    return (struct program_shape){
        .wave_size = (uint8_t)variant,
        .shared_vgprs = (uint8_t)(variant >> 8),
        .private_vgprs = variant >> 16,
    };
}

static bool decode(const struct code_cache *cache, struct code *code, struct memory_port *port,
                   struct fault *fault)
{
    struct program *program = program_of(code);
    program->shape = shape_of_variant(code->variant);

    uint64_t *sets = calloc(2 * BITSET_WORDS(WINDOW_DWORDS), sizeof(uint64_t));
    if (!sets)
        return code_lacks_memory(fault);

    struct decoder decoder = {
        .port = port,
        .fault = fault,
        .wave_size = program->shape.wave_size,
        .window_address = code->entry_address - (uint64_t)WINDOW_DWORDS / 2 * 4,
        .found = sets,
        .visited = sets + BITSET_WORDS(WINDOW_DWORDS),
        .first = WINDOW_DWORDS,
    };
    bool decoded = add_position(&decoder, WINDOW_DWORDS / 2) && find_instructions(&decoder) &&
                   prepare_steps(program, &decoder, cache) && keep_bytes(program, &decoder);
    free(sets);

    if (decoded)
        program->entry = program_step_at(program, code->entry_address);
    return decoded;
}

/* The fetcher runs ahead of the wave, and faults even on lines that are never executed. */
static bool check_prefetch(const struct code *code, struct memory_port *port, struct fault *fault)
{
    uint64_t last_byte = code->start_address + code->size_B - 1;
    uint64_t line =
        align_down(last_byte, INSTRUCTION_LINE_B) + PREFETCHED_LINES * INSTRUCTION_LINE_B;

    struct fault ignored = {0};
    uint64_t available_B;
    if (memory_peek(port, ACCESS_FETCH, line, &available_B, &ignored))
        return true;

    return fault_set(fault, "unmapped-prefetch",
                     "shader %s ends at 0x%" PRIx64 ", and the %d lines after it are not mapped",
                     code->name, last_byte, PREFETCHED_LINES);
}

static struct step_summary summarise(const struct code *code, uint32_t index)
{
    const struct step *step = &program_of(code)->steps[index];
    return (struct step_summary){step->address, step->instr.op, step_info(step)->name,
                                 step->weight};
}

static void describe_cost(const struct code *code, uint32_t index, struct step_cost *cost)
{
    const struct program *program = program_of(code);
    step_describe_cost(&program->steps[index], program->shape.wave_size, cost);
}

static void print(const struct code *code, uint32_t index, char text[MAX_STEP_TEXT_B])
{
    const struct program *program = program_of(code);
    const struct step *step = &program->steps[index];

    if (step->dwords) {
        amd_print(&step->instr, program->shape.wave_size, text);
        return;
    }

    uint32_t word;
    memcpy(&word, code->bytes + (step->address - code->start_address), sizeof(word));
    snprintf(text, MAX_STEP_TEXT_B, ".long 0x%08x", word);
}

const struct code_format amd_code_format = {
    .program_B = sizeof(struct program),
    .opcode_count = AMD_OP_COUNT,
    .decode = decode,
    .check_fetch = check_prefetch,
    .summarise = summarise,
    .describe_cost = describe_cost,
    .print = print,
};
