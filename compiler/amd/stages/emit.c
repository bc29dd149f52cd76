/* The small pieces of IR of which the programs of all stages are made. */
#include "compiler/amd/stages/stages.h"
#include "hw/amd/pm4/descriptors.h"

ir_value amd_sgpr(struct ir_builder *b, unsigned index)
{
    return ir_emit(b, (struct ir_instr){.op = IR_AMD_SGPR, .index = index});
}

ir_value amd_vgpr(struct ir_builder *b, unsigned index)
{
    return ir_emit(b, (struct ir_instr){.op = IR_AMD_VGPR, .index = index});
}

ir_value amd_field(struct ir_builder *b, ir_value word, unsigned field)
{
    return ir_bit_field(b, word, FIELD_SHIFT(field), FIELD_WIDTH(field));
}

ir_value amd_multiply_add(struct ir_builder *b, ir_value value, uint32_t factor, ir_value addend)
{
    return ir_op2(b, IR_IADD, ir_op_const(b, IR_IMUL, value, factor), addend);
}

ir_value amd_emit_operation(struct ir_builder *b, struct ir_instr instr, const void *fields,
                            size_t fields_B)
{
    memcpy(instr.own, fields, fields_B);
    return ir_emit(b, instr);
}

void amd_begin_lanes(struct ir_builder *b, unsigned sgpr, unsigned field)
{
    struct ir_instr lanes = {
        .op = IR_AMD_FIRST_LANES,
        .src = {amd_sgpr(b, sgpr)},
        .index = FIELD_SHIFT(field),
    };
    ir_begin_if(b, ir_emit(b, lanes));
}

void amd_export(struct ir_builder *b, struct amd_export export, const ir_value values[4])
{
    struct ir_instr instr = {.op = IR_AMD_EXPORT};

    for (unsigned i = 0; i < 4; i++) {
        instr.src[i] = values[i];
        if (values[i])
            export.enabled |= export.compressed ? 3U << 2 * i : 1U << i;
    }
    amd_emit_operation(b, instr, &export, sizeof(export));
}

void amd_send_message(struct ir_builder *b, unsigned message, ir_value m0)
{
    ir_emit(b, (struct ir_instr){.op = IR_AMD_MESSAGE, .src = {m0}, .index = message});
}

void amd_share_lds(struct ir_builder *b)
{
    struct ir_instr instr = {.op = IR_BARRIER};
    instr.barrier.control = IR_SCOPE_WORKGROUP;
    instr.barrier.memory = IR_SCOPE_WORKGROUP;
    instr.barrier.spaces = 1U << IR_SPACE_SHARED;
    instr.barrier.acquire = true;
    instr.barrier.release = true;
    ir_emit(b, instr);
}

void amd_finish_stores(struct ir_builder *b)
{
    struct ir_instr instr = {.op = IR_BARRIER};
    instr.barrier.memory = IR_SCOPE_DEVICE;
    instr.barrier.spaces = 1U << IR_SPACE_GLOBAL;
    instr.barrier.release = true;
    ir_emit(b, instr);
}

static struct ir_instr lds_access(enum ir_op op, ir_value offset, uint32_t offset_B,
                                  unsigned align_B)
{
    return (struct ir_instr){
        .op = op,
        .space = IR_SPACE_SHARED,
        .align_B = 1U << lowest_bit(align_B | offset_B),
        .src = {[IR_OFFSET] = offset},
        .offset_B = (int32_t)offset_B,
    };
}

ir_value amd_load_lds(struct ir_builder *b, ir_value offset, uint32_t offset_B, unsigned align_B)
{
    struct ir_instr load = lds_access(IR_LOAD, offset, offset_B, align_B);
    load.bits = 32;
    return ir_emit(b, load);
}

void amd_store_lds(struct ir_builder *b, ir_value offset, uint32_t offset_B, unsigned align_B,
                   ir_value word)
{
    struct ir_instr store = lds_access(IR_STORE, offset, offset_B, align_B);
    store.src[IR_DATA] = word;
    ir_emit(b, store);
}

ir_value amd_load_root(struct ir_builder *b, size_t offset_B, unsigned words)
{
    struct ir_instr load = {
        .op = IR_LOAD,
        .flags = IR_REORDERABLE | IR_SPECULATABLE,
        .bits = 32,
        .components = words,
        .space = IR_SPACE_ROOT,
        .align_B = sizeof(uint32_t),
        .offset_B = (int32_t)(b->shader->compile->input->layout->vendor_offset_B + offset_B),
    };
    return ir_emit(b, load);
}

ir_value amd_ring_descriptor(struct ir_builder *b, uint32_t offset_B, uint32_t word_1,
                             uint32_t records, uint32_t word_3)
{
    const unsigned shift = COMPILER_AMD_RING_SHIFT;
    ir_value start = ir_op_const(b, IR_IADD, amd_sgpr(b, AMD_SGPR_STAGE_RINGS), offset_B >> shift);

    ir_value words[] = {
        ir_op_const(b, IR_IOR, ir_op_const(b, IR_ISHL, start, shift), offset_B & low_bits(shift)),
        ir_op_const(b, IR_IOR, ir_op_const(b, IR_USHR, start, 32 - shift), word_1),
        ir_u32(b, records),
        ir_u32(b, SQ_BUF_RSRC_WORD3_PLAIN | word_3),
    };
    return ir_vector(b, words, ARRAY_LENGTH(words));
}

ir_value amd_raw_ring(struct ir_builder *b, uint32_t offset_B, uint32_t size_B)
{
    return amd_ring_descriptor(b, offset_B, 0, size_B,
                               FIELD(SQ_BUF_RSRC_WORD3__OOB_SELECT, SQ_OOB_COMPLETE));
}

ir_value amd_fetch(struct ir_builder *b, const ir_value sources[3], struct amd_transfer transfer,
                   unsigned words)
{
    struct ir_instr fetch = {
        .op = IR_AMD_FETCH,
        .flags = IR_REORDERABLE,
        .bits = 32,
        .components = words,
        .space = IR_SPACE_GLOBAL,
        .src = {sources[0], sources[1], sources[2]},
    };
    return amd_emit_operation(b, fetch, &transfer, sizeof(transfer));
}

void amd_store_to_ring(struct ir_builder *b, const ir_value sources[4],
                       struct amd_transfer transfer)
{
    struct ir_instr store = {.op = IR_AMD_RING_STORE, .space = IR_SPACE_GLOBAL};

    memcpy(store.src, sources, sizeof(store.src));
    transfer.is_coherent = true;
    amd_emit_operation(b, store, &transfer, sizeof(transfer));
}

unsigned amd_count_slots(const struct ir_interface *interface, unsigned first, unsigned end)
{
    unsigned count = 0;
    for (unsigned slot = first; slot < end; slot++)
        count += interface->components[slot] != 0;
    return count;
}
