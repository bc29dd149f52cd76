/* A buffer access that the target cannot make through its descriptor becomes a global access.
 * Under robust access it runs only if it lies inside the buffer, and with null descriptors only if
 * there is a buffer; else it gives zero, and changes nothing. */
#include "compiler/ir/divergence.h"
#include "compiler/lower/access.h"
#include "compiler/lower/lower.h"

static ir_value emit_address(struct ir_builder *b, ir_value descriptor)
{
    unsigned high_bits = b->shader->compile->target->descriptor_address_bits - 32;
    ir_value low = ir_extract(b, descriptor, IR_DESCRIPTOR_ADDRESS_LOW);
    ir_value high = ir_extract(b, descriptor, IR_DESCRIPTOR_ADDRESS_HIGH);

    if (high_bits < 32) {
        ir_value first_bit = ir_u32(b, 0);
        high = ir_op3(b, IR_IBFE, high, first_bit, ir_u32(b, high_bits));
    }
    return ir_pack(b, low, high);
}

/* No step here can wrap. The constant comes off the size, which neighbours in a loop share. */
static ir_value emit_is_inside(struct ir_builder *b, const struct ir_instr *access)
{
    const struct ir_instr *data = access->bits ? access : ir_def(b, access->src[IR_DATA]);
    uint32_t size_B = data->bits / 8 * data->components;

    /* An aligned access cannot leave the buffer's memory, so its first byte will do. */
    uint32_t buffer_align_B =
        has_exact_bound(b->shader, access) ? WORD_B : b->shader->compile->target->buffer_align_B;
    uint32_t probe_B = (uint32_t)access->offset_B;
    if (size_B > MIN(access->align_B, buffer_align_B))
        probe_B += size_B - 1;

    /* For the same reason, accesses within one aligned piece can share a check. */
    uint32_t offset_align_B = offset_alignment(b->ranges.at, access->src[IR_OFFSET]);
    probe_B = (uint32_t)align_down(probe_B, MIN(offset_align_B, buffer_align_B));

    ir_value buffer_B = ir_extract(b, access->src[IR_BASE], IR_DESCRIPTOR_SIZE);
    if (!access->src[IR_OFFSET])
        return ir_op2(b, IR_ULT, ir_u32(b, probe_B), buffer_B);

    ir_value room_B = ir_op_const(b, IR_ISUB, ir_op_const(b, IR_UMAX, buffer_B, probe_B), probe_B);
    return ir_op2(b, IR_ULT, access->src[IR_OFFSET], room_B);
}

/* IR_NONE if the access always runs. A null descriptor is the only one whose size is zero. */
static ir_value emit_guard(struct ir_builder *b, const struct ir_instr *access)
{
    const struct compiler_input *input = b->shader->compile->input;
    if (input->robust_buffer_access)
        return emit_is_inside(b, access);
    if (!input->null_descriptors)
        return IR_NONE;
    return ir_op_const(b, IR_INE, ir_extract(b, access->src[IR_BASE], IR_DESCRIPTOR_SIZE), 0);
}

static ir_value emit_inside_if(struct ir_builder *b, struct ir_instr access, ir_value is_inside)
{
    struct ir_vector_var result = ir_new_vector_var(b, access.bits, access.components);
    for (unsigned i = 0; i < result.components; i++)
        ir_set(b, result.first + i, ir_const(b, access.bits, 0));

    ir_begin_if(b, is_inside);
    ir_set_vector(b, result, emit_access_at(b, access, access.offset_B));
    ir_end(b);
    return ir_get_vector(b, result);
}

ir_value emit_as_global(struct ir_builder *b, struct ir_instr access)
{
    const struct compile *compile = b->shader->compile;
    ir_value is_inside = emit_guard(b, &access);

    access.src[IR_BASE] = emit_address(b, access.src[IR_BASE]);
    access.space = IR_SPACE_GLOBAL;
    access.flags &= ~IR_SPECULATABLE;

    if (is_inside && (access.op == IR_ATOMIC || !compile->target->has_guarded_access))
        return emit_inside_if(b, access, is_inside);
    if (is_inside)
        access.src[IR_GUARD] = is_inside;
    return emit_access_at(b, access, access.offset_B);
}

static bool is_buffer_access(const struct ir_instr *instr)
{
    return ir_is_access(instr) && instr->space == IR_SPACE_BUFFER;
}

static bool must_lower(const struct ir_shader *shader, const bool *divergent, uint32_t at)
{
    const struct ir_instr *instr = ir_at(shader, at);
    return is_buffer_access(instr) && divergent[instr->src[IR_BASE]];
}

/* Most descriptors are loaded from a fixed place, and need no analysis to be known uniform. */
static bool is_plainly_uniform(const struct ir_shader *shader, ir_value value)
{
    const struct ir_instr *instr = ir_at(shader, value);
    if (instr->op == IR_PACK)
        return ir_at(shader, instr->src[1])->op == IR_CONST &&
               is_plainly_uniform(shader, instr->src[0]);
    if (instr->op != IR_LOAD || instr->src[IR_OFFSET])
        return false;
    return instr->space == IR_SPACE_ROOT;
}

static bool may_need_lowering(const struct ir_shader *shader, const struct ir_instr *instr)
{
    if (!is_buffer_access(instr))
        return false;

    ir_value source = instr->src[IR_BASE];
    const struct ir_instr *load = ir_at(shader, source);
    if (load->op == IR_LOAD && load->space == IR_SPACE_GLOBAL && !load->src[IR_OFFSET])
        source = load->src[IR_BASE];
    return !is_plainly_uniform(shader, source);
}

void lower_buffers(struct ir_shader *shader)
{
    /* Then lower_access turns them all, once it has merged them. */
    if (!shader->compile->target->has_buffer_access)
        return;

    uint32_t first = 1;
    while (first < shader->instrs.count && !may_need_lowering(shader, ir_at(shader, first)))
        first++;
    if (first == shader->instrs.count)
        return;

    const bool *divergent = ir_analyse_divergence(shader);
    while (first < shader->instrs.count && !must_lower(shader, divergent, first))
        first++;
    if (first == shader->instrs.count)
        return;

    struct ir_rewriter rw = ir_rewrite_begin(shader);
    rw.b->lower = lower_operations;

    for (uint32_t at = 1; at < shader->instrs.count;) {
        if (must_lower(shader, divergent, at)) {
            rw.map[at] = emit_as_global(rw.b, ir_rewrite_sources(&rw, at));
            at++;
        } else {
            at = ir_rewrite_copy(&rw, at);
        }
    }
    ir_rewrite_finish(&rw);
}
