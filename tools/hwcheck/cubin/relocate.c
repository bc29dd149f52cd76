/* From the driver's ABI to CUDA's. Only fields of instructions change, so the registers, the stall
 * counts and the scoreboards that run are the compiler's own. */
#include "hw/nv/isa/isa.h"
#include "tools/hwcheck/cubin/cubin.h"
#include "util/arena.h"

enum {
    PARAMETERS_AT = 0x160,
    SM90_PARAMETERS_AT = 0x210,
    FEWEST_REGISTERS = 4, /* of an empty kernel from ptxas */
    CODE_ALIGNMENT_B = 128,
    PREFETCHED_B = 128, /* ptxas leaves at least this much after the last instruction */
};

struct program {
    ARRAY(struct nv_instr) instrs;
    struct arena *arena;
};

static void append(struct program *program, struct nv_instr instr, unsigned stall)
{
    instr.schedule = (struct nv_schedule){
        .stall = stall,
        .write_scoreboard = NV_NO_SCOREBOARD,
        .read_scoreboard = NV_NO_SCOREBOARD,
    };
    *ARRAY_ADD(program->arena, &program->instrs) = instr;
}

/* The one after the last that the code writes, which is NV_URZ if there is none. */
static unsigned free_uniform_register(const struct nv_instr *instrs, uint32_t count)
{
    unsigned first_free = 0;

    for (const struct nv_instr *instr = instrs; instr < instrs + count; instr++) {
        struct nv_operand result = instr->dst[NV_DST];
        if (result.file == NV_FILE_UGPR && result.reg != NV_URZ)
            first_free = MAX(first_free, result.reg + nv_dst_dwords(instr, NV_DST));
    }
    return first_free;
}

/* The driver's local memory starts at zero. CUDA's is a stack that grows down from a top. */
static void point_at_frame(struct program *program, struct nv_operand frame, uint32_t size_B)
{
    struct nv_instr load = {
        .op = NV_LDC,
        .uniform = true,
        .dst = {frame},
        .src = {nv_constant(CUDA_PARAMETER_BANK, CUDA_STACK_TOP_AT)},
    };
    struct nv_instr subtract = {
        .op = NV_IADD3,
        .uniform = true,
        .dst = {frame},
        .src = {frame, nv_immediate(-size_B)},
    };

    append(program, load, NV_MAX_STALL);
    append(program, subtract, NV_MAX_STALL);
}

static void move_banks(struct nv_instr *instr, uint32_t parameters_at_B)
{
    for (struct nv_operand *source = instr->src; source < instr->src + NV_MAX_SOURCES; source++) {
        if (source->file != NV_FILE_CONSTANT)
            continue;

        bool is_root = source->reg == COMPILER_NV_ROOT_BANK;
        source->reg = is_root ? CUDA_PARAMETER_BANK : CUDA_DATA_BANK;
        source->value += is_root ? parameters_at_B : 0;
    }
}

static const char *encode(const struct program *program, struct cubin_kernel *kernel)
{
    size_t count = program->instrs.count;
    uint32_t *words = ARENA_NEW(program->arena, uint32_t, count * NV_INSTR_DWORDS);
    const char *reason;

    for (size_t i = 0; i < count; i++) {
        if (!nv_encode(&program->instrs.at[i], kernel->sm, words + i * NV_INSTR_DWORDS, &reason))
            return reason;
    }

    kernel->code = words;
    kernel->code_B = count * NV_INSTR_SIZE_B;
    return NULL;
}

static struct cubin_kernel describe(const struct compiler_output *output, uint32_t root_B)
{
    const struct compiler_info *info = &output->info;

    return (struct cubin_kernel){
        .sm = info->nv.sm,
        .data = (const char *)output->code + info->nv.data_offset_B,
        .data_B = info->nv.data_bank_B,
        .block = {info->workgroup_size[0], info->workgroup_size[1], info->workgroup_size[2]},
        .registers = MAX(info->nv.gprs, FEWEST_REGISTERS),
        .barriers = info->nv.barriers,
        .shared_B = info->shared_B,
        .stack_B = info->scratch_B,
        .parameters_at_B = info->nv.sm >= 90 ? SM90_PARAMETERS_AT : PARAMETERS_AT,
        .parameters_B = root_B,
    };
}

const char *relocate_for_cuda(struct arena *arena, const struct compiler_output *output,
                              uint32_t root_B, struct cubin_kernel *kernel)
{
    uint32_t count = output->info.instruction_count;
    struct nv_instr *instrs = ARENA_NEW(arena, struct nv_instr, count);
    struct program program = {.arena = arena};
    const char *reason;

    *kernel = describe(output, root_B);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *words = (const uint32_t *)output->code + i * NV_INSTR_DWORDS;
        if (!nv_decode(words, kernel->sm, &instrs[i], &reason))
            return reason;
    }

    struct nv_operand frame = nv_register(NV_FILE_UGPR, free_uniform_register(instrs, count));
    if (kernel->stack_B && frame.reg >= NV_URZ)
        return "no uniform register is left for the stack";
    if (kernel->stack_B)
        point_at_frame(&program, frame, kernel->stack_B);

    for (struct nv_instr *instr = instrs; instr < instrs + count; instr++) {
        if (nv_op_has(instr->op, NV_OP_LOCAL)) {
            if (instr->src[NV_SRC_BASE].file != NV_FILE_NONE)
                return "a local access has a uniform base already";
            instr->src[NV_SRC_BASE] = frame;
        }

        move_banks(instr, kernel->parameters_at_B);
        *ARRAY_ADD(arena, &program.instrs) = *instr;
    }

    /* As after the code of ptxas: a branch to itself that nothing reaches, and padding. */
    append(&program, (struct nv_instr){.op = NV_BRA, .offset = -NV_INSTR_SIZE_B}, 0);
    size_t end_B = (size_t)program.instrs.count * NV_INSTR_SIZE_B;
    while (program.instrs.count <
           align_up(end_B + PREFETCHED_B, CODE_ALIGNMENT_B) / NV_INSTR_SIZE_B)
        append(&program, (struct nv_instr){.op = NV_NOP}, 0);

    return encode(&program, kernel);
}
