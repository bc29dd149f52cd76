/* Access chains, and the arithmetic of pointers. */
#include "compiler/spirv/pointers.h"

#include "compiler/spirv/interface.h"

static unsigned alignment_of(uint64_t offset_B)
{
    return 1u << lowest_bit(offset_B | SPV_MAX_ALIGN_B);
}

static struct spv_type *pointee_of(struct spv_reader *r, const struct spv_type *type)
{
    if (type->kind != SPV_TYPE_POINTER || !type->element)
        spv_fail(r, "the type at word %u is not a pointer", type->offset);
    return type->element;
}

/* A logical pointer that has been a value may stem from any variable, so it gets the strictest
 * decorations of the module. */
static struct spv_pointer unflatten(struct spv_reader *r, struct spv_value value)
{
    struct spv_pointer pointer = {
        .pointee = pointee_of(r, value.type),
        .align_B = 1,
        .is_explicit = true,
    };

    if (value.type->storage == SpvStorageClassPhysicalStorageBuffer) {
        pointer.space = IR_SPACE_GLOBAL;
        pointer.base = value.scalars[0];
    } else if (value.type->storage == SpvStorageClassWorkgroup) {
        pointer.space = IR_SPACE_SHARED;
        pointer.is_explicit = r->has_workgroup_blocks;
        pointer.flags = r->declared_access & IR_VOLATILE;
        pointer.dynamic = ir_op_const(r->b, IR_ISUB, ir_reach(r->b, value.scalars[0]), 1);
    } else {
        pointer.space = IR_SPACE_BUFFER;
        pointer.is_aliased = true;
        pointer.flags = r->declared_access & (IR_COHERENT | IR_VOLATILE);
        pointer.descriptor = value.scalars;
        pointer.dynamic = value.scalars[value.type->scalars - 1];
        if (spv_points_to_buffers(value.type))
            pointer.place = SPV_IN_DESCRIPTORS;
    }
    return pointer;
}

struct spv_pointer spv_pointer(struct spv_reader *r, uint32_t id)
{
    const struct spv_id *entry = spv_id(r, id);
    if (entry->kind == SPV_ID_VARIABLE)
        spv_place_variable(r, id);
    return entry->kind == SPV_ID_POINTER ? *entry->pointer : unflatten(r, spv_value(r, id));
}

void spv_define_pointer(struct spv_reader *r, uint32_t id, struct spv_type *type,
                        const struct spv_pointer *pointer)
{
    pointee_of(r, type);
    struct spv_pointer *copy = ARENA_RAW(r->arena, struct spv_pointer, 1);
    *copy = *pointer;

    struct spv_id *entry = &r->ids[id];
    entry->kind = SPV_ID_POINTER;
    entry->type = type;
    entry->pointer = copy;
}

/* A sum of offsets cannot wrap unless an index is out of range, which is undefined except in a
 * buffer under robust access. */
static ir_value add_offsets(struct spv_reader *r, const struct spv_pointer *pointer, ir_value x,
                            ir_value y)
{
    bool may_wrap = pointer->space == IR_SPACE_BUFFER && r->compile->input->robust_buffer_access;
    struct ir_instr sum = {.op = IR_IADD, .flags = may_wrap ? 0 : IR_NO_WRAP, .src = {x, y}};
    return ir_emit(r->b, sum);
}

/* The whole offset, as a 32-bit value. */
static ir_value whole_offset(struct spv_reader *r, const struct spv_pointer *pointer)
{
    if (!pointer->dynamic)
        return ir_u32(r->b, pointer->constant);

    ir_value dynamic = ir_reach(r->b, pointer->dynamic);
    if (!pointer->constant)
        return dynamic;
    return add_offsets(r, pointer, dynamic, ir_u32(r->b, pointer->constant));
}

static ir_value device_address(struct spv_reader *r, const struct spv_pointer *pointer)
{
    struct ir_builder *b = r->b;
    ir_value address = ir_reach(b, pointer->base);
    if (pointer->dynamic) {
        ir_value offset = ir_convert(b, IR_ZEXT, 64, ir_reach(b, pointer->dynamic));
        address = ir_op2(b, IR_IADD, address, offset);
    }
    return pointer->constant ? ir_op_const(b, IR_IADD, address, pointer->constant) : address;
}

void spv_assume_aligned(struct spv_reader *r, struct spv_pointer *pointer, uint32_t align_B)
{
    if (pointer->place != SPV_IN_MEMORY || pointer->space != IR_SPACE_GLOBAL)
        return;

    pointer->base = device_address(r, pointer);
    pointer->dynamic = IR_NONE;
    pointer->constant = 0;
    pointer->align_B = alignment_of(align_B);
}

static ir_value descriptor_of(struct spv_reader *r, const struct spv_pointer *pointer)
{
    if (pointer->descriptor) {
        ir_value words[IR_DESCRIPTOR_WORDS];
        for (unsigned i = 0; i < IR_DESCRIPTOR_WORDS; i++)
            words[i] = ir_reach(r->b, pointer->descriptor[i]);
        return ir_vector(r->b, words, IR_DESCRIPTOR_WORDS);
    }

    struct ir_instr buffer = {.op = IR_BUFFER, .bits = 32, .components = IR_DESCRIPTOR_WORDS};
    buffer.src[0] = ir_reach(r->b, pointer->base);
    buffer.set = pointer->set;
    buffer.binding = pointer->binding;
    return ir_emit(r->b, buffer);
}

static void flatten_descriptors(struct spv_reader *r, const struct spv_pointer *pointer,
                                ir_value *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        struct spv_pointer buffer = *pointer;
        if (buffer.place == SPV_IN_DESCRIPTORS)
            spv_select_descriptor(r, &buffer, ir_u32(r->b, i));

        ir_value descriptor = descriptor_of(r, &buffer);
        for (unsigned word = 0; word < IR_DESCRIPTOR_WORDS; word++)
            *words++ = ir_extract(r->b, descriptor, word);
    }
}

const ir_value *spv_flatten_pointer(struct spv_reader *r, const struct spv_pointer *pointer,
                                    struct spv_type *type)
{
    enum ir_space space = type->storage == SpvStorageClassPhysicalStorageBuffer ? IR_SPACE_GLOBAL
                          : type->storage == SpvStorageClassWorkgroup           ? IR_SPACE_SHARED
                                                                                : IR_SPACE_BUFFER;
    bool fits = spv_points_to_buffers(type)
                    ? pointer->place == SPV_IN_DESCRIPTORS && pointer->pointee == type->element
                    : pointer->place == SPV_IN_MEMORY && pointer->space == space;
    if (type->scalars == SPV_UNSIZED || !fits)
        spv_fail(r, "this %s pointer cannot be a value", spv_storage_class_name(type->storage));

    ir_value *scalars = spv_new_scalars(r, type);
    if (space == IR_SPACE_GLOBAL) {
        scalars[0] = device_address(r, pointer);
    } else if (space == IR_SPACE_SHARED) {
        scalars[0] = ir_op_const(r->b, IR_IADD, whole_offset(r, pointer), 1);
    } else {
        flatten_descriptors(r, pointer, scalars, type->scalars / IR_DESCRIPTOR_WORDS);
        scalars[type->scalars - 1] = whole_offset(r, pointer);
    }
    return scalars;
}

struct ir_instr spv_access(struct spv_reader *r, const struct spv_pointer *pointer, enum ir_op op,
                           unsigned bits)
{
    if (op != IR_LOAD && (pointer->space == IR_SPACE_ROOT || pointer->space == IR_SPACE_DATA))
        spv_fail(r, "the memory cannot be written");

    /* Every layout aligns a scalar to its size, but a buffer may start less well aligned. */
    unsigned scalar_align_B = bits / 8;
    if (pointer->space == IR_SPACE_BUFFER && op != IR_ATOMIC)
        scalar_align_B = MIN(scalar_align_B, r->compile->target->buffer_align_B);

    unsigned align_B = MIN(pointer->align_B, alignment_of(pointer->constant));
    struct ir_instr access = {
        .op = op,
        .flags = op == IR_LOAD ? pointer->flags : pointer->flags & ~IR_REORDERABLE,
        .space = pointer->space,
        .align_B = MAX(align_B, scalar_align_B),
    };

    if (pointer->space == IR_SPACE_GLOBAL) {
        access.src[IR_BASE] = device_address(r, pointer);
        return access;
    }

    if (pointer->space == IR_SPACE_BUFFER)
        access.src[IR_BASE] = descriptor_of(r, pointer);
    else if (pointer->space == IR_SPACE_PRIVATE)
        access.variable = pointer->variable;

    if (pointer->dynamic || pointer->constant > INT32_MAX)
        access.src[IR_OFFSET] = whole_offset(r, pointer);
    else
        access.offset_B = pointer->constant;
    return access;
}

/* Layouts. */

uint32_t spv_part_stride(struct spv_reader *r, const struct spv_pointer *pointer)
{
    const struct spv_type *type = pointer->pointee;
    if (pointer->place != SPV_IN_MEMORY)
        return type->element->scalars;
    if (!pointer->is_explicit)
        return type->element->natural_size_B;

    if (type->kind == SPV_TYPE_ARRAY) {
        if (!type->stride_B && type->element->natural_size_B)
            spv_fail(r, "the array type at word %u has no ArrayStride", type->offset);
        return type->stride_B;
    }

    /* The matrix stride lies between columns, or else between the components of a column. */
    const struct spv_matrix_layout *matrix = &pointer->matrix;
    if (matrix->stride_B && (type->kind == SPV_TYPE_VECTOR) == matrix->is_row_major)
        return matrix->stride_B;
    return matrix->stride_B ? spv_stored_size_B(type->bits) : type->element->natural_size_B;
}

/* An offset that overflows stays out of range. */
static void add_constant(struct spv_pointer *pointer, uint64_t offset)
{
    pointer->constant = MIN(pointer->constant + offset, align_down(UINT32_MAX, SPV_MAX_ALIGN_B));
}

void spv_select_part(struct spv_reader *r, struct spv_pointer *pointer, uint32_t index)
{
    const struct spv_type *type = pointer->pointee;
    if (type->kind != SPV_TYPE_STRUCT) {
        add_constant(pointer, (uint64_t)index * spv_part_stride(r, pointer));
        pointer->pointee = type->element;
        return;
    }

    if (index >= type->length)
        spv_fail(r, "there is no member %u", index);

    const struct spv_member *member = &type->members[index];
    add_constant(pointer, pointer->place != SPV_IN_MEMORY ? member->first_scalar
                          : pointer->is_explicit          ? member->offset_B
                                                          : member->natural_offset_B);
    pointer->pointee = member->type;
    bool has_matrices = member->type->without_arrays->kind == SPV_TYPE_MATRIX;
    pointer->matrix = has_matrices ? member->matrix : (struct spv_matrix_layout){0};
    if (pointer->is_explicit)
        pointer->flags |= pointer->is_aliased ? member->flags & ~IR_NON_WRITABLE : member->flags;
}

/* Access chains. */

static void limit_alignment(struct spv_reader *r, struct spv_pointer *pointer, ir_value index,
                            uint32_t stride_B)
{
    unsigned zeros = MIN(ir_range_of(r->b, index).low_zeros, highest_bit(SPV_MAX_ALIGN_B));
    pointer->align_B = MIN(pointer->align_B, alignment_of((uint64_t)stride_B << zeros));
}

/* Moves a pointer by a signed number of elements, which may reach beyond 4 GiB from an address. */
static void move_freely(struct spv_reader *r, struct spv_pointer *pointer, ir_value index,
                        uint32_t stride_B)
{
    struct ir_builder *b = r->b;
    bool is_address = pointer->space == IR_SPACE_GLOBAL;
    ir_value distance = ir_convert(b, IR_SEXT, is_address ? 64 : 32, index);
    distance = ir_op_const(b, IR_IMUL, distance, stride_B);
    limit_alignment(r, pointer, index, stride_B);

    if (is_address) {
        pointer->base = ir_op2(b, IR_IADD, ir_reach(b, pointer->base), distance);
        return;
    }

    pointer->dynamic = ir_op2(b, IR_IADD, whole_offset(r, pointer), distance);
    pointer->align_B = MIN(pointer->align_B, alignment_of(pointer->constant));
    pointer->constant = 0;
}

/* The words of one of the descriptors that a pointer to an array of buffers holds. */
static const ir_value *choose_descriptor(struct spv_reader *r, const struct spv_pointer *pointer,
                                         ir_value index)
{
    struct ir_builder *b = r->b;
    ir_value *chosen = ARENA_RAW(r->arena, ir_value, IR_DESCRIPTOR_WORDS);
    const ir_value *words = pointer->descriptor;
    spv_charge(r, pointer->pointee->length);
    for (uint32_t i = 0; i < pointer->pointee->length; i++) {
        ir_value is_chosen = ir_op_const(b, IR_IEQ, index, i);
        for (unsigned word = 0; word < IR_DESCRIPTOR_WORDS; word++) {
            ir_value candidate = ir_reach(b, *words++);
            chosen[word] = i ? ir_select(b, is_chosen, candidate, chosen[word]) : candidate;
        }
    }
    return chosen;
}

void spv_select_descriptor(struct spv_reader *r, struct spv_pointer *pointer, ir_value index)
{
    struct ir_builder *b = r->b;
    index = ir_convert(b, IR_ZEXT, 32, index);
    if (pointer->descriptor) {
        pointer->descriptor = choose_descriptor(r, pointer, index);
    } else {
        ir_value outer = ir_reach(b, pointer->base);
        ir_value first = ir_op_const(b, IR_IMUL, outer, pointer->pointee->length);
        pointer->base = ir_op2(b, IR_IADD, first, index);
    }

    pointer->pointee = pointer->pointee->element;
    if (pointer->place == SPV_IN_DESCRIPTORS && pointer->pointee->kind != SPV_TYPE_ARRAY)
        pointer->place = SPV_IN_MEMORY;
}

/* Vulkan's robust access speaks only of buffers, but it is worth little if another index can reach
 * their descriptors or lose the device. Private variables are always kept to themselves, later.
 * The hardware keeps a workgroup to its own memory, so those clamps, which cost most, are left to
 * the stricter kind. */
static bool clamps_indices(const struct spv_reader *r, const struct spv_pointer *pointer)
{
    const struct compiler_input *input = r->compile->input;
    if (pointer->place != SPV_IN_MEMORY)
        return false;
    if (pointer->space == IR_SPACE_SHARED)
        return input->robust_buffer_access2;
    return input->robust_buffer_access &&
           (pointer->space == IR_SPACE_ROOT || pointer->space == IR_SPACE_DATA);
}

static void select_element(struct spv_reader *r, struct spv_pointer *pointer, ir_value index)
{
    struct ir_builder *b = r->b;
    uint32_t stride = spv_part_stride(r, pointer);
    uint32_t length = pointer->pointee->length;
    uint64_t size = (uint64_t)stride * length;
    pointer->pointee = pointer->pointee->element;
    if (pointer->space == IR_SPACE_GLOBAL && (!size || size > INT32_MAX)) {
        move_freely(r, pointer, index, stride);
        return;
    }

    if (length && clamps_indices(r, pointer))
        index = ir_op_const(b, IR_UMIN, ir_convert(b, IR_ZEXT, 32, index), length - 1);

    if (ir_is_const(b, index)) {
        add_constant(pointer, MIN(ir_def(b, index)->constant, UINT32_MAX) * stride);
        return;
    }

    /* Such a variable is only indexed by constants, but a constant may be undefined. */
    if (pointer->place == SPV_IN_REGISTERS)
        return;

    if (pointer->place == SPV_IN_INTERFACE && stride) {
        struct spv_io_choice *choice = ARENA_RAW(r->arena, struct spv_io_choice, 1);
        *choice = (struct spv_io_choice){length, stride, pointer->choice};
        pointer->choice = choice;
    }

    limit_alignment(r, pointer, index, stride);
    ir_value offset = ir_op_const(b, IR_IMUL, ir_convert(b, IR_ZEXT, 32, index), stride);
    if (pointer->dynamic)
        offset = add_offsets(r, pointer, ir_reach(b, pointer->dynamic), offset);
    pointer->dynamic = offset;
}

static void apply_index(struct spv_reader *r, struct spv_pointer *pointer, uint32_t operand)
{
    const struct spv_type *type = pointer->pointee;
    if (type->kind == SPV_TYPE_STRUCT) {
        uint64_t member = spv_constant_operand(r, operand);
        spv_select_part(r, pointer, MIN(member, UINT32_MAX));
        return;
    }
    if (type->kind == SPV_TYPE_POINTER || !type->element)
        spv_fail(r, "there are more indices than the type has levels");

    ir_value index = spv_shaped_operand(r, operand, SPV_INT, 1, 0).at[0];
    if (pointer->place == SPV_IN_DESCRIPTORS || pointer->place == SPV_IN_HANDLES)
        spv_select_descriptor(r, pointer, index);
    else if (pointer->place == SPV_IN_VERTICES)
        spv_select_vertex(pointer, ir_convert(r->b, IR_ZEXT, 32, index));
    else
        select_element(r, pointer, index);
}

/* The distance between the elements that a pointer of this type steps over. */
static uint32_t pointer_stride_B(struct spv_reader *r, const struct spv_type *type)
{
    bool is_explicit = type->storage != SpvStorageClassWorkgroup || r->has_workgroup_blocks;
    return is_explicit && type->stride_B ? type->stride_B : pointee_of(r, type)->natural_size_B;
}

/* The first index of an OpPtrAccessChain, which steps through the array that holds the pointee. */
static void apply_element(struct spv_reader *r, struct spv_pointer *pointer)
{
    struct ir_builder *b = r->b;
    ir_value index = spv_shaped_operand(r, 1, SPV_INT, 1, 0).at[0];
    if (ir_is_const(b, index) && !ir_def(b, index)->constant)
        return;
    if (pointer->place != SPV_IN_MEMORY)
        spv_fail(r, "the base does not point into an array in memory");

    if (pointer->space == IR_SPACE_BUFFER && pointer->pointee->is_block && !pointer->descriptor) {
        ir_value step = ir_convert(b, IR_SEXT, 32, index);
        pointer->base = ir_op2(b, IR_IADD, ir_reach(b, pointer->base), step);
    } else {
        move_freely(r, pointer, index, pointer_stride_B(r, r->ids[spv_word(r, 0)].type));
    }
}

static void emit_access_chain(struct spv_reader *r)
{
    struct spv_pointer pointer = spv_pointer(r, spv_word(r, 0));
    uint32_t operand = 1;
    if (r->instr.opcode == SpvOpPtrAccessChain) {
        apply_element(r, &pointer);
        operand++;
    }

    spv_charge(r, r->instr.count);
    for (; operand < r->instr.count; operand++)
        apply_index(r, &pointer, operand);
    spv_define_pointer(r, r->instr.result, spv_result_type(r), &pointer);
}

/* Other operations. */

static void emit_array_length(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    struct spv_pointer pointer = spv_pointer(r, spv_word(r, 0));
    if (pointer.place != SPV_IN_MEMORY || pointer.space != IR_SPACE_BUFFER ||
        pointer.pointee->kind != SPV_TYPE_STRUCT)
        spv_fail(r, "the operand does not point to a buffer");

    spv_select_part(r, &pointer, spv_word(r, 1));
    if (pointer.pointee->kind != SPV_TYPE_ARRAY)
        spv_fail(r, "the member is not an array");

    ir_value start = whole_offset(r, &pointer);
    ir_value descriptor = descriptor_of(r, &pointer);
    ir_value format = ir_extract(b, descriptor, IR_DESCRIPTOR_FORMAT);
    ir_value padding =
        ir_op3(b, IR_UBFE, format, ir_u32(b, COMPILER_BUFFER_PADDING_SHIFT), ir_u32(b, 2));
    ir_value size = ir_op2(b, IR_ISUB, ir_extract(b, descriptor, IR_DESCRIPTOR_SIZE), padding);
    ir_value left = ir_op2(b, IR_ISUB, ir_op2(b, IR_UMAX, size, start), start);
    ir_value length = ir_op_const(b, IR_UDIV, left, spv_part_stride(r, &pointer));
    spv_define_scalar(r, ir_convert(b, IR_ZEXT, spv_numeric_result(r, SPV_INT)->bits, length));
}

static void emit_comparison(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    struct spv_value x = spv_value(r, spv_word(r, 0));
    const ir_value *y = spv_value_as(r, spv_word(r, 1), x.type);
    pointee_of(r, x.type);

    /* The last scalar is the address or offset; any before it are a descriptor. */
    uint32_t last = x.type->scalars - 1;
    ir_value distance = ir_op2(b, IR_ISUB, ir_reach(b, x.scalars[last]), ir_reach(b, y[last]));
    if (r->instr.opcode == SpvOpPtrDiff) {
        distance = ir_op_const(b, IR_IDIV, distance, pointer_stride_B(r, x.type));
        unsigned bits = spv_numeric_result(r, SPV_INT)->bits;
        spv_define_scalar(r, ir_convert(b, IR_SEXT, bits, distance));
        return;
    }

    ir_value equal = ir_op_const(b, IR_IEQ, distance, 0);
    for (uint32_t i = 0; i < MIN(last, IR_DESCRIPTOR_SIZE); i++) {
        ir_value same = ir_op2(b, IR_IEQ, ir_reach(b, x.scalars[i]), ir_reach(b, y[i]));
        equal = ir_op2(b, IR_IAND, equal, same);
    }
    spv_define_scalar(r, r->instr.opcode == SpvOpPtrEqual ? equal : ir_op1(b, IR_INOT, equal));
}

static void emit_pointer_to_integer(struct spv_reader *r)
{
    struct spv_value address = spv_value(r, spv_word(r, 0));
    if (address.type->storage != SpvStorageClassPhysicalStorageBuffer)
        spv_fail(r, "the operand is not a device address");

    unsigned bits = spv_numeric_result(r, SPV_INT)->bits;
    spv_define_scalar(r, ir_convert(r->b, IR_ZEXT, bits, ir_reach(r->b, address.scalars[0])));
}

bool spv_emit_pointer(struct spv_reader *r)
{
    switch (r->instr.opcode) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
        emit_access_chain(r);
        return true;
    case SpvOpArrayLength:
        emit_array_length(r);
        return true;
    case SpvOpPtrDiff:
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
        emit_comparison(r);
        return true;
    case SpvOpConvertPtrToU:
        emit_pointer_to_integer(r);
        return true;
    case SpvOpConvertUToPtr: {
        ir_value integer = spv_shaped_operand(r, 0, SPV_INT, 1, 0).at[0];
        spv_define_scalar(r, ir_convert(r->b, IR_ZEXT, 64, integer));
        return true;
    }
    default:
        return false;
    }
}
