/* Building and editing machine programs. */
#include "compiler/mach/internal.h"

void mach_program_init(struct mach_program *program, struct compile *compile,
                       const struct mach_target *target)
{
    *program = (struct mach_program){
        .compile = compile,
        .arena = &compile->arena,
        .target = target,
    };
}

struct mach_block *mach_block_create(struct mach_program *program)
{
    enum {
        USUAL_EDGES = 2
    };

    /* Few blocks have more edges of a kind, and one allocation serves them all. */
    struct mach_block *block = ARENA_NEW(program->arena, struct mach_block, 1);
    struct mach_block **room =
        ARENA_RAW(program->arena, struct mach_block *, 2 * MACH_GRAPH_COUNT * USUAL_EDGES);

    for (unsigned graph = 0; graph < MACH_GRAPH_COUNT; graph++) {
        block->predecessors[graph] = (struct mach_edges){room, 0, USUAL_EDGES};
        block->successors[graph] = (struct mach_edges){room + USUAL_EDGES, 0, USUAL_EDGES};
        room += 2 * USUAL_EDGES;
    }
    return block;
}

void mach_block_place(struct mach_program *program, struct mach_block *block, uint32_t loop_depth)
{
    block->index = program->blocks.count;
    block->loop_depth = loop_depth;
    *ARRAY_ADD(program->arena, &program->blocks) = block;
}

void mach_link(struct mach_program *program, enum mach_graph graph, struct mach_block *from,
               struct mach_block *to)
{
    *ARRAY_ADD(program->arena, &from->successors[graph]) = to;
    *ARRAY_ADD(program->arena, &to->predecessors[graph]) = from;
}

static size_t fields_size_B(const struct mach_program *program, unsigned op)
{
    return op < MACH_FIRST_OP ? program->target->fields_B : 0;
}

static size_t instr_size_B(size_t operand_count)
{
    return sizeof(struct mach_instr) + operand_count * sizeof(struct mach_operand);
}

struct mach_instr *mach_instr_create(struct mach_program *program, unsigned op, unsigned def_count,
                                     unsigned source_count)
{
    size_t fields_B = fields_size_B(program, op);
    char *memory = arena_zalloc(program->arena, fields_B + instr_size_B(def_count + source_count));

    struct mach_instr *instr = (struct mach_instr *)(memory + fields_B);
    instr->op = op;
    instr->def_count = def_count;
    instr->source_count = source_count;
    instr->origin = program->compile->origin;
    if (op == MACH_INPUT || op == MACH_LOGICAL_START || op == MACH_LOGICAL_END)
        instr->flags = MACH_IS_FIXED;
    return instr;
}

struct mach_instr *mach_instr_clone(struct mach_program *program, const struct mach_instr *instr)
{
    size_t fields_B = fields_size_B(program, instr->op);
    size_t size_B = fields_B + instr_size_B(instr->def_count + instr->source_count);

    char *memory = arena_alloc(program->arena, size_B);
    memcpy(memory, (const char *)instr - fields_B, size_B);
    return (struct mach_instr *)(memory + fields_B);
}

void mach_append_op(struct mach_program *program, struct mach_list *list, enum mach_op op,
                    const struct mach_operand *defs, unsigned def_count,
                    const struct mach_operand *sources, unsigned source_count)
{
    struct mach_instr *instr = mach_instr_create(program, op, def_count, source_count);

    for (unsigned d = 0; d < def_count; d++)
        mach_defs(instr)[d] = defs[d];
    for (unsigned s = 0; s < source_count; s++)
        mach_sources(instr)[s] = sources[s];
    mach_append(program, list, instr);
}

struct mach_operand mach_new_temp(struct mach_program *program, unsigned file, unsigned words)
{
    unsigned alignment = 1;
    while (alignment < words && alignment < program->target->files[file].alignment)
        alignment *= 2;

    *ARRAY_ADD(program->arena, &program->temps) = (struct mach_temp){
        .file = file,
        .words = words,
        .footprint = align_up(words, alignment),
        .alignment = alignment,
    };
    return mach_temp_operand(program, program->temps.count - 1);
}

struct mach_operand mach_constant64(struct mach_program *program, uint64_t bits)
{
    *ARRAY_ADD(program->arena, &program->wide_constants) = bits;
    return (struct mach_operand){
        .kind = MACH_CONSTANT,
        .value = program->wide_constants.count - 1,
        .words = 2,
    };
}

uint32_t mach_phi_count(const struct mach_block *block)
{
    uint32_t count = 0;
    while (count < block->instrs.count && block->instrs.at[count]->op == MACH_PHI)
        count++;
    return count;
}

uint32_t mach_first_insertion(const struct mach_block *block, enum mach_graph graph)
{
    uint32_t first = mach_phi_count(block);
    if (graph == MACH_LINEAR)
        return first;

    for (uint32_t i = first; i < block->instrs.count; i++) {
        if (block->instrs.at[i]->op == MACH_LOGICAL_START)
            return i + 1;
    }
    return first;
}

uint32_t mach_last_insertion(const struct mach_block *block, enum mach_graph graph)
{
    const struct mach_list *instrs = &block->instrs;

    for (uint32_t i = instrs->count; graph == MACH_LOGICAL && i-- > 0;) {
        if (instrs->at[i]->op == MACH_LOGICAL_END)
            return i;
    }

    bool branches = instrs->count && (ARRAY_LAST(instrs)->flags & MACH_IS_BRANCH);
    return instrs->count - branches;
}

void mach_insert(struct mach_program *program, struct mach_list *list, uint32_t index,
                 struct mach_instr *const *instrs, uint32_t count)
{
    if (!count)
        return;

    ARRAY_RESERVE(program->arena, list, list->count + count);
    memmove(&list->at[index + count], &list->at[index], (list->count - index) * sizeof(*list->at));
    memcpy(&list->at[index], instrs, count * sizeof(*list->at));
    list->count += count;
}
