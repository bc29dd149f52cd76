/* A buffer access that the target cannot make through its descriptor becomes a global access that
 * runs only if it lies wholly inside the buffer. Otherwise it gives zero and changes nothing. */
#include "compiler/ir/divergence.h"
#include "compiler/lower/access.h"
#include "compiler/lower/lower.h"

enum descriptor_word {
    DESCRIPTOR_ADDRESS_LOW,
    DESCRIPTOR_ADDRESS_HIGH,
    DESCRIPTOR_SIZE,
};

#define ADDRESS_HIGH_BITS 16

static bool must_lower(const struct ir_shader *shader, const bool *divergent, uint32_t at)
{
    const struct ir_instr *instr = ir_at(shader, at);
    return ir_is_access(instr) && instr->space == IR_SPACE_BUFFER &&
           (divergent[instr->src[IR_BASE]] || !shader->compile->target->has_buffer_access);
}

static ir_value emit_address(struct ir_builder *b, ir_value descriptor)
{
    ir_value low = ir_extract(b, descriptor, DESCRIPTOR_ADDRESS_LOW);
    ir_value high = ir_extract(b, descriptor, DESCRIPTOR_ADDRESS_HIGH);
    ir_value first_bit = ir_u32(b, 0);
    return ir_pack(b, low, ir_op3(b, IR_IBFE, high, first_bit, ir_u32(b, ADDRESS_HIGH_BITS)));
}

/* No step here can wrap. */
static ir_value emit_is_inside(struct ir_builder *b, const struct ir_instr *access, unsigned size_B)
{
    ir_value buffer_B = ir_extract(b, access->src[IR_BASE], DESCRIPTOR_SIZE);
    ir_value last_byte = ir_u32(b, (uint32_t)access->offset_B + size_B - 1);
    if (access->src[IR_OFFSET])
        last_byte = ir_op2(b, IR_UADD_SAT, access->src[IR_OFFSET], last_byte);
    return ir_op2(b, IR_ULT, last_byte, buffer_B);
}

static ir_value emit_checked(struct ir_builder *b, struct ir_instr access, unsigned size_B)
{
    unsigned count = access.op == IR_STORE ? 0 : access.components;
    ir_var results[IR_MAX_SOURCES];
    for (unsigned i = 0; i < count; i++) {
        results[i] = ir_new_var(b, access.bits);
        ir_set(b, results[i], ir_const(b, access.bits, 0));
    }

    ir_value is_inside = emit_is_inside(b, &access, size_B);
    access.src[IR_BASE] = emit_address(b, access.src[IR_BASE]);
    access.space = IR_SPACE_GLOBAL;
    access.flags &= ~IR_SPECULATABLE;

    ir_begin_if(b, is_inside);
    ir_value result = ir_emit(b, access);
    for (unsigned i = 0; i < count; i++)
        ir_set(b, results[i], ir_extract(b, result, i));
    ir_end(b);

    ir_value components[IR_MAX_SOURCES];
    for (unsigned i = 0; i < count; i++)
        components[i] = ir_get(b, results[i]);
    return count ? ir_vector(b, components, count) : IR_NONE;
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
    if (!ir_is_access(instr) || instr->space != IR_SPACE_BUFFER)
        return false;
    if (!shader->compile->target->has_buffer_access)
        return true;

    ir_value source = instr->src[IR_BASE];
    const struct ir_instr *load = ir_at(shader, source);
    if (load->op == IR_LOAD && load->space == IR_SPACE_GLOBAL && !load->src[IR_OFFSET])
        source = load->src[IR_BASE];
    return !is_plainly_uniform(shader, source);
}

void lower_buffers(struct ir_shader *shader)
{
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
            unsigned size_B = access_size(shader, ir_at(shader, at));
            rw.map[at] = emit_checked(rw.b, ir_rewrite_sources(&rw, at), size_B);
            at++;
        } else {
            at = ir_rewrite_copy(&rw, at);
        }
    }
    ir_rewrite_finish(&rw);
}
