/* Loads from constant banks: the root, the shader's constant data, and the first descriptor sets. A
 * word at a fixed place needs no load, since most instructions can read it there. */
#include "compiler/nv/select/selection.h"

/* Hopper has to load a word that others read as an operand. */
static struct mach_operand read_bank_word(struct nv_selection *s, unsigned bank, uint32_t offset_B)
{
    struct mach_operand word = mach_bank(bank, offset_B, 1);

    if (nv_has_bank_operands(s))
        return word;
    return nv_may_define_uniform(s) ? nv_to_uniform(s, word) : nv_to_gpr(s, word);
}

static void define_in_bank(struct nv_selection *s, const struct ir_instr *instr, unsigned bank,
                           uint32_t size_B)
{
    struct mach_operand words[IR_MAX_SOURCES];

    for (unsigned i = 0; i < ir_word_count(instr); i++) {
        uint32_t offset_B = instr->offset_B + 4 * i;
        words[i] = offset_B < size_B ? read_bank_word(s, bank, offset_B) : mach_constant(0);
    }
    nv_define_words(s, s->walk.at, words);
}

/* The variable part of the offset, kept from passing the end of a bank of `size_B` bytes. */
static struct nv_input bounded_offset(struct nv_selection *s, const struct ir_instr *instr,
                                      uint32_t size_B)
{
    ir_value offset = instr->src[IR_OFFSET];
    uint32_t access_B = instr->bits * instr->components / 8;
    uint32_t end_B = instr->offset_B + access_B;

    if (!offset)
        return nv_number(0);
    if (s->walk.shader->ranges.at[offset].max + (uint64_t)end_B <= size_B)
        return nv_value(s, offset);

    uint32_t last_B = align_down(MAX(size_B, end_B) - access_B, access_B);
    struct nv_template least = {
        .op = NV_IMNMX,
        .src = {nv_value(s, offset), nv_number(last_B - MIN(last_B, (uint32_t)instr->offset_B))}};
    least.src[NV_SRC_P0] = nv_number(true);
    return nv_plain(nv_compute(s, least));
}

static void load_indexed(struct nv_selection *s, const struct ir_instr *instr, unsigned bank,
                         uint32_t size_B)
{
    struct nv_input offset = bounded_offset(s, instr, size_B);
    uint32_t constant_B = instr->offset_B;
    unsigned count = ir_word_count(instr);
    struct mach_operand words[IR_MAX_SOURCES];

    if (constant_B + 4 * count > NV_MAX_LDC_OFFSET_B) {
        offset = nv_plain(nv_add(s, offset, nv_number(constant_B)));
        constant_B = 0;
    }

    /* LDC moves two words at most. */
    for (unsigned first = 0; first < count; first += 2) {
        struct mach_operand part = mach_new_temp(s->walk.mach, NV_GPRS, MIN(count, 2));
        struct nv_template load = {
            .op = NV_LDC,
            .dst = {part},
            .src = {nv_plain(mach_bank(bank, constant_B + 4 * first, part.words)),
                    nv_plain(nv_to_gpr(s, offset.value))},
            .modifiers.type = count > 2 ? NV_TYPE_U64 : nv_load_type(s, instr),
        };
        nv_emit(s, &load);
        mach_emit_split(&s->walk, part, &words[first]);
    }
    nv_define_words(s, s->walk.at, words);
}

static void select_root_or_data(struct nv_selection *s, const struct ir_instr *instr)
{
    bool is_root = instr->space == IR_SPACE_ROOT;
    unsigned bank = is_root ? COMPILER_NV_ROOT_BANK : COMPILER_NV_DATA_BANK;
    uint32_t size_B =
        is_root ? s->walk.shader->compile->input->layout->root_B : s->walk.shader->data.count;

    if (is_root && instr->src[IR_OFFSET])
        size_B = compile_indexed_root_size(s->walk.shader->compile);
    if (size_B > NV_BANK_B)
        compile_fail(s->walk.shader->compile,
                     "the shader has %u bytes of constant tables, and %u fit", size_B, NV_BANK_B);
    s->program->reads_data_bank |= !is_root;

    if (instr->src[IR_OFFSET] || instr->bits < 32) {
        uint64_t last_B =
            (uint64_t)instr->offset_B + s->walk.shader->ranges.at[instr->src[IR_OFFSET]].max;
        if (is_root)
            nv_note_root_read(s->program, MIN((uint32_t)instr->offset_B, size_B),
                              MIN(last_B + 4 * ir_word_count(instr), size_B));
        load_indexed(s, instr, bank, size_B);
        return;
    }

    define_in_bank(s, instr, bank, size_B);
}

/* The set whose address this is, if it has a bank; else COMPILER_NV_SET_BANKS. */
static unsigned find_set(const struct nv_selection *s, ir_value base)
{
    const struct compiler_layout *layout = s->walk.shader->compile->input->layout;
    const struct ir_instr *pack = nv_def(s, base);
    const struct ir_instr *low = nv_def(s, pack->src[0]);

    if (pack->op != IR_PACK ||
        !ir_is_constant_of(&s->walk.ir, pack->src[1], layout->address_high) || low->op != IR_LOAD ||
        low->space != IR_SPACE_ROOT || low->src[IR_OFFSET])
        return COMPILER_NV_SET_BANKS;

    for (unsigned set = 0; set < MIN(layout->set_count, COMPILER_NV_SET_BANKS); set++) {
        if (layout->sets[set].address_offset_B == (uint32_t)low->offset_B)
            return set;
    }
    return COMPILER_NV_SET_BANKS;
}

/* Threads that index a bank differently take turns, so only fixed places are read this way. */
static bool select_from_set(struct nv_selection *s, const struct ir_instr *instr)
{
    if (!(instr->flags & IR_UNIFORM_DATA) || instr->src[IR_OFFSET] || instr->src[IR_GUARD] ||
        instr->bits != 32 || instr->offset_B < 0)
        return false;

    unsigned set = find_set(s, instr->src[IR_BASE]);
    if (set == COMPILER_NV_SET_BANKS)
        return false;

    uint32_t size_B = MIN(s->walk.shader->compile->input->layout->sets[set].bank_B, NV_BANK_B);
    if (instr->offset_B + 4 * ir_word_count(instr) > size_B)
        return false;

    define_in_bank(s, instr, COMPILER_NV_FIRST_SET_BANK + set, size_B);
    return true;
}

bool nv_select_bank_load(struct nv_selection *s, const struct ir_instr *instr)
{
    if (instr->space != IR_SPACE_ROOT && instr->space != IR_SPACE_DATA)
        return select_from_set(s, instr);

    select_root_or_data(s, instr);
    return true;
}
