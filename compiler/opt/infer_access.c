/* Access inference: a load is reorderable only if nothing in the shader can write what it reads.
 *
 * Buffers, images and device addresses may all alias, so one write taints every load, except those
 * of a binding that is itself unwritten and is declared NonWritable or Restrict. A write that
 * cannot be traced to a binding counts against every Restrict binding.
 *
 * Loads of images also stay behind a barrier that acquires for the whole device: it may be all that
 * makes an earlier dispatch's texels visible. */
#include "compiler/opt/passes.h"

#include <stdlib.h>

struct writes {
    bool any;
    bool untraced;
    bool acquires;            /* a barrier makes those of the whole device visible */
    ARRAY(uint64_t) bindings; /* sorted */
};

static bool is_device_load(const struct ir_instr *instr)
{
    return (instr->op == IR_LOAD || instr->op == IR_IMAGE_LOAD) &&
           (instr->space == IR_SPACE_BUFFER || instr->space == IR_SPACE_GLOBAL);
}

/* The first source of an access, and of an instruction on an image, is its descriptor. */
static bool trace_binding(const struct ir_shader *shader, const struct ir_instr *instr,
                          uint64_t *binding)
{
    const struct ir_instr *base = ir_at(shader, instr->src[IR_BASE]);
    *binding = (uint64_t)base->set << 32 | base->binding;
    return ir_is_descriptor(base);
}

static int compare_bindings(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static struct writes find_writes(const struct ir_shader *shader)
{
    struct writes writes = {0};

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *instr = ir_at(shader, at);
        if (instr->op == IR_BARRIER && instr->barrier.memory == IR_SCOPE_DEVICE)
            writes.acquires |= instr->barrier.acquire;
        if (!ir_writes_device_memory(instr))
            continue;

        uint64_t binding;
        writes.any = true;
        if (!trace_binding(shader, instr, &binding))
            writes.untraced = true;
        else if (!writes.bindings.count || ARRAY_LAST(&writes.bindings) != binding)
            *ARRAY_ADD(&shader->compile->arena, &writes.bindings) = binding;
    }

    if (writes.bindings.count)
        qsort(writes.bindings.at, writes.bindings.count, sizeof(uint64_t), compare_bindings);
    return writes;
}

static bool is_written(const struct writes *writes, uint64_t binding)
{
    return writes->bindings.count && bsearch(&binding, writes->bindings.at, writes->bindings.count,
                                             sizeof(binding), compare_bindings);
}

static bool is_reorderable(const struct ir_shader *shader, const struct writes *writes,
                           const struct ir_instr *load)
{
    if (load->flags & (IR_COHERENT | IR_VOLATILE))
        return false;
    if (writes->acquires && load->op == IR_IMAGE_LOAD)
        return false;
    if (!writes->any)
        return true;

    uint64_t binding;
    if (!trace_binding(shader, load, &binding))
        return load->flags & IR_NON_WRITABLE;

    /* Two variables may share a binding, and only one of them be NonWritable. */
    if (is_written(writes, binding))
        return false;
    return load->flags & IR_NON_WRITABLE || (load->flags & IR_RESTRICT && !writes->untraced);
}

void infer_access(struct ir_shader *shader)
{
    struct writes writes = find_writes(shader);

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        struct ir_instr *instr = ir_at(shader, at);
        if (is_device_load(instr) && is_reorderable(shader, &writes, instr))
            instr->flags |= IR_REORDERABLE;
    }
}
