/* Where each variable lives.
 *
 * A lane's own variable is a builder variable for each scalar if only constants index it, a table
 * in the shader's data if it only ever holds one constant, and otherwise private memory. Tables,
 * workgroup memory and bindings are given out when the walk first meets them. */
#include "compiler/limits.h"
#include "compiler/spirv/interface.h"

/* Each builder variable costs time wherever control flow merges. */
#define MAX_REGISTER_SCALARS 256

struct spv_table {
    uint32_t constant;
    const struct spv_type *type;
    uint32_t offset_B;
};

void spv_declare_variable(struct spv_reader *r)
{
    struct spv_type *type = spv_result_type(r);
    if (type->kind != SPV_TYPE_POINTER || !type->element || type->storage != spv_word(r, 0))
        spv_fail(r, "the result is not a pointer to the variable's storage class");

    struct spv_id *entry = &r->ids[r->instr.result];
    entry->kind = SPV_ID_VARIABLE;
    entry->type = type;
    entry->root = r->instr.result;
    if (r->instr.count < 2)
        return;

    if (spv_id(r, spv_word(r, 1))->is_constant)
        entry->stored = spv_word(r, 1);
    else
        entry->uses |= SPV_WRITTEN;

    /* The initial value may be a pointer to another variable. */
    r->ids[r->ids[spv_word(r, 1)].root].uses |= SPV_USED;
}

static bool is_lane_storage(uint32_t storage)
{
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
}

static bool needs_memory(const struct spv_id *variable)
{
    return variable->uses & SPV_INDEXED || variable->type->element->scalars > MAX_REGISTER_SCALARS;
}

bool spv_is_table(const struct spv_id *variable)
{
    return variable->stored && !(variable->uses & SPV_WRITTEN) &&
           is_lane_storage(variable->type->storage) && needs_memory(variable);
}

/* Tables. */

/* Writes the next scalars from `bits` in the natural layout. Returns those that are left. */
static const uint64_t *write_constant(struct spv_reader *r, const struct spv_type *type,
                                      const uint64_t *bits, uint8_t *bytes)
{
    compile_spend(r->compile, SPV_STEPS_PER_WORK / 4);
    if (type->bits) {
        unsigned size_B = spv_stored_size_B(type->bits);
        for (uint32_t i = 0; i < type->scalars; i++)
            memcpy(bytes + i * size_B, bits++, size_B);
        return bits;
    }

    for (uint32_t i = 0; i < type->length && type->scalars; i++) {
        if (type->kind == SPV_TYPE_STRUCT)
            bits = write_constant(r, type->members[i].type, bits,
                                  bytes + type->members[i].natural_offset_B);
        else
            bits =
                write_constant(r, type->element, bits, bytes + i * type->element->natural_size_B);
    }
    return bits;
}

/* The offset of a constant in the shader's data, to which it is added unless it is there. */
static uint32_t place_table(struct spv_reader *r, uint32_t constant, struct spv_type *type)
{
    struct ir_shader *shader = r->shader;
    compile_spend(r->compile, 4 * r->tables.count);
    for (uint32_t i = 0; i < r->tables.count; i++) {
        if (r->tables.at[i].constant == constant && r->tables.at[i].type == type)
            return r->tables.at[i].offset_B;
    }

    const uint64_t *bits = spv_constant_bits(r, constant, type);
    uint32_t size_B = align_up(type->natural_size_B, SPV_MAX_ALIGN_B);
    uint32_t offset_B = shader->data.count;
    if (size_B > LIMIT_TABLES_B - offset_B)
        spv_fail(r, "the shader's tables take more than %u bytes", LIMIT_TABLES_B);

    ARRAY_RESERVE(r->arena, &shader->data, offset_B + size_B + 1);
    uint8_t *bytes = memset(shader->data.at + offset_B, 0, size_B);
    write_constant(r, type, bits, bytes);

    for (uint32_t i = 0; i < r->tables.count; i++) {
        const struct spv_table *table = &r->tables.at[i];
        if (table->type->natural_size_B != type->natural_size_B)
            continue;

        compile_spend(r->compile, size_B / SPV_MAX_ALIGN_B);
        if (memcmp(shader->data.at + table->offset_B, bytes, size_B) == 0)
            return table->offset_B;
    }

    shader->data.count += size_B;
    *ARRAY_ADD(r->arena, &r->tables) = (struct spv_table){constant, type, offset_B};
    return offset_B;
}

/* Workgroup memory. */

/* The bytes that a block with an explicit layout covers. */
static uint64_t explicit_size_B(struct spv_reader *r, struct spv_pointer pointer)
{
    const struct spv_type *type = pointer.pointee;
    spv_charge(r, 1);
    if (!type->length)
        return (uint64_t)pointer.constant + type->natural_size_B;

    uint64_t size_B = 0;
    for (uint32_t i = type->kind == SPV_TYPE_STRUCT ? 0 : type->length - 1; i < type->length; i++) {
        struct spv_pointer part = pointer;
        spv_select_part(r, &part, i);
        uint64_t end_B = explicit_size_B(r, part);
        size_B = MAX(size_B, end_B);
    }
    return size_B;
}

static void place_in_workgroup(struct spv_reader *r, struct spv_pointer *pointer)
{
    struct ir_shader *shader = r->shader;
    const struct spv_type *type = pointer->pointee;
    if (shader->pipeline)
        spv_fail(r, "only a compute shader has workgroup memory");

    pointer->space = IR_SPACE_SHARED;
    pointer->is_explicit = r->has_workgroup_blocks;

    uint64_t end_B;
    if (pointer->is_explicit) {
        end_B = explicit_size_B(r, *pointer);
    } else {
        uint32_t align_B = type->natural_size_B >= r->shared_align_B ? r->shared_align_B : 1;
        pointer->constant = align_up(shader->shared_B, MAX(align_B, type->natural_align_B));
        end_B = (uint64_t)pointer->constant + type->natural_size_B;
    }

    uint32_t limit_B = r->compile->target->max_shared_B;
    if (end_B > limit_B)
        spv_fail(r, "the shader needs more than %u bytes of workgroup memory", limit_B);
    shader->shared_B = MAX(shader->shared_B, end_B);
}

static void wait_for_workgroup(struct ir_builder *b)
{
    struct ir_instr barrier = {.op = IR_BARRIER};
    barrier.barrier.control = IR_SCOPE_WORKGROUP;
    barrier.barrier.memory = IR_SCOPE_WORKGROUP;
    barrier.barrier.spaces = 1 << IR_SPACE_SHARED;
    barrier.barrier.acquire = true;
    barrier.barrier.release = true;
    ir_emit(b, barrier);
}

/* Clears the workgroup memory that has been given out so far; all lanes share the work. */
static void clear_workgroup_memory(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    struct ir_shader *shader = r->shader;
    shader->shared_B = align_up(shader->shared_B, sizeof(uint32_t));

    ir_var offset = ir_new_var(b, 32);
    ir_value lane = spv_load_built_in(r, SpvBuiltInLocalInvocationIndex, 0);
    ir_set(b, offset, ir_op_const(b, IR_IMUL, lane, sizeof(uint32_t)));

    ir_label loop = ir_begin_loop(b, 0);
    ir_begin_if(b, ir_op_const(b, IR_UGE, ir_get(b, offset), shader->shared_B));
    ir_break(b, loop);
    ir_end(b);

    struct ir_instr store = {.op = IR_STORE, .space = IR_SPACE_SHARED, .align_B = sizeof(uint32_t)};
    store.src[IR_OFFSET] = ir_get(b, offset);
    store.src[IR_DATA] = ir_u32(b, 0);
    ir_emit(b, store);

    uint32_t step_B = ir_workgroup_lanes(shader) * sizeof(uint32_t);
    ir_set(b, offset, ir_op_const(b, IR_IADD, ir_get(b, offset), step_B));
    ir_end(b);

    wait_for_workgroup(b);
}

/* Resources. */

static void place_in_buffer(struct spv_reader *r, uint32_t id, struct spv_pointer *pointer)
{
    spv_find_binding(r, id, &pointer->set, &pointer->binding);
    pointer->place = pointer->pointee->kind == SPV_TYPE_ARRAY ? SPV_IN_DESCRIPTORS : SPV_IN_MEMORY;
    pointer->space = IR_SPACE_BUFFER;
    pointer->align_B = MIN(r->compile->target->buffer_align_B, SPV_MAX_ALIGN_B);
    pointer->is_explicit = true;
    pointer->is_aliased = spv_find_decoration(r, id, SpvDecorationAliased);
    pointer->base = ir_u32(r->b, 0);

    const struct spv_type *block = pointer->pointee->without_arrays;
    if (r->ids[id].type->storage == SpvStorageClassUniform && !block->is_buffer_block)
        pointer->flags |= IR_NON_WRITABLE | IR_REORDERABLE | IR_UNIFORM_DATA;
}

static void place_in_handles(struct spv_reader *r, uint32_t id, struct spv_pointer *pointer)
{
    if (pointer->pointee->without_arrays->kind < SPV_TYPE_IMAGE)
        spv_fail(r, "%%%u is neither an image nor a sampler", id);

    pointer->place = SPV_IN_HANDLES;
    pointer->variable = id;
    pointer->base = ir_u32(r->b, 0);
}

void spv_place_variable(struct spv_reader *r, uint32_t id)
{
    const struct spv_id *entry = &r->ids[id];
    struct spv_pointer pointer = {.pointee = entry->type->element, .align_B = SPV_MAX_ALIGN_B};
    uint32_t storage = entry->type->storage;
    switch (storage) {
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassUniform:
        pointer.flags = spv_access_flags(r, id);
        place_in_buffer(r, id, &pointer);
        break;
    case SpvStorageClassPushConstant:
        pointer.space = IR_SPACE_ROOT;
        pointer.is_explicit = true;
        pointer.flags = IR_REORDERABLE;
        break;
    case SpvStorageClassWorkgroup:
        pointer.flags = spv_access_flags(r, id) & IR_VOLATILE;
        place_in_workgroup(r, &pointer);
        break;
    case SpvStorageClassUniformConstant:
        place_in_handles(r, id, &pointer);
        break;
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        spv_place_in_interface(r, id, &pointer);
        break;
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
        if (!spv_is_table(entry))
            spv_fail(r, "the variable %%%u cannot be used here", id);
        pointer.space = IR_SPACE_DATA;
        pointer.flags = IR_REORDERABLE;
        pointer.constant = place_table(r, entry->stored, pointer.pointee);
        break;
    default:
        spv_fail(r, "%%%u is a %s variable, which is not supported", id,
                 spv_storage_class_name(storage));
    }
    spv_define_pointer(r, id, entry->type, &pointer);
}

/* A lane's own variables. */

static void place_in_private_memory(struct spv_reader *r, struct spv_pointer *pointer)
{
    const struct spv_type *type = pointer->pointee;
    if (type->natural_size_B > LIMIT_PRIVATE_B)
        spv_fail(r, "the variable has no size, or more than %u bytes", LIMIT_PRIVATE_B);

    pointer->space = IR_SPACE_PRIVATE;
    pointer->align_B = MAX(type->natural_align_B, sizeof(uint32_t));
    pointer->variable = r->shader->variables.count;
    *ARRAY_ADD(r->arena, &r->shader->variables) = (struct ir_variable){
        .size_B = align_up(MAX(type->natural_size_B, 1), sizeof(uint32_t)),
        .align_B = pointer->align_B,
    };
}

void spv_emit_variable(struct spv_reader *r)
{
    const struct spv_id *entry = &r->ids[r->instr.result];
    if (!is_lane_storage(entry->type->storage))
        spv_fail(r, "a function cannot hold a %s variable",
                 spv_storage_class_name(entry->type->storage));
    if (!(entry->uses & SPV_USED) || spv_is_table(entry))
        return;

    struct spv_pointer pointer = {.pointee = entry->type->element};
    if (needs_memory(entry)) {
        place_in_private_memory(r, &pointer);
    } else {
        struct spv_registers *registers = ARENA_NEW(r->arena, struct spv_registers, 1);
        registers->type = pointer.pointee;
        registers->vars = spv_new_vars(r, pointer.pointee);
        registers->scope = spv_current_scope(r);
        pointer.place = SPV_IN_REGISTERS;
        pointer.registers = registers;
    }
    spv_define_pointer(r, r->instr.result, entry->type, &pointer);

    if (r->instr.count > 1)
        spv_store(r, &pointer, spv_value_as(r, spv_word(r, 1), pointer.pointee));
}

/* The variables outside functions. */

/* Whether using an input makes a fragment shader run for each sample. */
static bool is_per_sample(struct spv_reader *r, uint32_t id)
{
    for (uint32_t at = r->ids[id].decorations; at; at = r->decorations.at[at].next) {
        const struct spv_decoration *decoration = &r->decorations.at[at];
        spv_charge(r, 1);
        if (decoration->kind == SpvDecorationSample ||
            (decoration->kind == SpvDecorationBuiltIn &&
             (decoration->value == SpvBuiltInSampleId ||
              decoration->value == SpvBuiltInSamplePosition)))
            return true;
    }
    return false;
}

static void decide_sample_shading(struct spv_reader *r)
{
    bool shades_samples = r->compile->graphics->shades_samples;
    for (uint32_t i = 0; i < r->globals.count; i++) {
        const struct spv_id *entry = &r->ids[r->globals.at[i]];
        if (entry->type->storage != SpvStorageClassInput || !(entry->uses & SPV_USED))
            continue;

        const struct spv_type *type = entry->type->element->without_arrays;
        shades_samples |=
            is_per_sample(r, r->globals.at[i]) || is_per_sample(r, spv_type_id(r, type));
    }

    r->shader->pipeline->info->fragment.shades_samples =
        shades_samples && r->compile->graphics->samples > 1;
}

void spv_survey_globals(struct spv_reader *r)
{
    uint64_t padded_shared_B = 0;
    bool uses_blocks = false;
    for (uint32_t i = 0; i < r->globals.count; i++) {
        uint32_t id = r->globals.at[i];
        const struct spv_id *entry = &r->ids[id];
        if (!(entry->uses & SPV_USED))
            continue;

        if (entry->type->storage == SpvStorageClassWorkgroup) {
            padded_shared_B += align_up(entry->type->element->natural_size_B, SPV_MAX_ALIGN_B);
            uses_blocks |= entry->type->element->is_block;
        }

        const struct spv_decoration *built_in = spv_find_decoration(r, id, SpvDecorationBuiltIn);
        r->observes_subgroups |= built_in && spv_built_in_observes_subgroups(built_in->value);
    }

    /* Well-aligned arrays allow wide accesses, but the padding must not break the limit. */
    r->shared_align_B = padded_shared_B <= r->compile->target->max_shared_B ? SPV_MAX_ALIGN_B : 1;
    r->has_workgroup_blocks &= uses_blocks;

    if (r->shader->stage == COMPILER_STAGE_FRAGMENT)
        decide_sample_shading(r);
}

static void initialise_output(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    struct spv_pointer pointer = spv_pointer(r, r->instr.result);
    if (r->instr.count < 2)
        return;

    const ir_value *scalars = spv_value_as(r, spv_word(r, 1), pointer.pointee);
    if (r->shader->stage != COMPILER_STAGE_TESS_CONTROL) {
        spv_store(r, &pointer, scalars);
        return;
    }

    /* Each lane can write only its own vertex, and none may overtake what the others write here. */
    if (pointer.place == SPV_IN_VERTICES) {
        ir_value own = ir_system(b, IR_SYSTEM_INVOCATION_ID);
        uint32_t count = pointer.pointee->length;
        spv_select_vertex(&pointer, own);
        for (uint32_t i = 0; i < count; i++) {
            ir_begin_if(b, ir_op_const(b, IR_IEQ, own, i));
            spv_store(r, &pointer, scalars + i * pointer.pointee->scalars);
            ir_end(b);
        }
    } else {
        spv_store(r, &pointer, scalars);
    }
    wait_for_workgroup(b);
}

void spv_initialise_globals(struct spv_reader *r)
{
    /* A workgroup variable's initialiser can only be null. */
    for (uint32_t i = 0; i < r->globals.count; i++) {
        const struct spv_id *entry = &r->ids[r->globals.at[i]];
        spv_read(r, entry->offset);
        if (entry->type->storage == SpvStorageClassWorkgroup && entry->uses & SPV_USED &&
            r->instr.count > 1)
            spv_pointer(r, r->instr.result);
    }
    if (r->shader->shared_B)
        clear_workgroup_memory(r);

    for (uint32_t i = 0; i < r->globals.count; i++) {
        const struct spv_id *entry = &r->ids[r->globals.at[i]];
        spv_read(r, entry->offset);
        if (entry->type->storage == SpvStorageClassPrivate)
            spv_emit_variable(r);
        else if (entry->type->storage == SpvStorageClassOutput && entry->uses & SPV_USED)
            initialise_output(r);
    }
}
