/* One walk over a layout's fields, which encodes or decodes as its codec says. */
#include "hw/nv/isa/layout.h"

enum {
    GUARD_BIT = NV_OPCODE_BITS,

    /* Set for a uniform instruction or source, and for a bindless constant. */
    UNIFORM_BIT = 91,

    /* The places of arithmetic's operands. */
    PLACE_A = 24,
    PLACE_WIDE = 32,
    PLACE_HIGH = 64,

    SM90_TARGET_LOW_BITS = 8,
};

struct walk {
    struct codec *codec;
    struct nv_instr *instr;
    unsigned sm;
    enum nv_form form;

    /* What the layout has had a field for. */
    uint32_t flags;
    uint32_t modifiers; /* a bit for each byte of struct nv_modifiers */
    unsigned dsts;
    unsigned sources;
    bool offset;
};

static const struct {
    uint8_t width;
    uint8_t zero; /* the register that holds nothing */
} files[] = {
    [NV_FILE_GPR] = {8, NV_RZ},   [NV_FILE_UGPR] = {6, NV_URZ},       [NV_FILE_PRED] = {3, NV_PT},
    [NV_FILE_UPRED] = {3, NV_PT}, [NV_FILE_BARRIER] = {4, UINT8_MAX},
};

bool nv_is_zero_register(struct nv_operand operand)
{
    return operand.file >= NV_FILE_GPR && operand.file <= NV_FILE_UPRED &&
           operand.reg == files[operand.file].zero;
}

static void fixed(struct codec *codec, unsigned high, unsigned low, uint32_t value)
{
    if (field(codec, high, low, value) != value)
        refuse(codec, "a field has an unsupported value");
}

/* A value whose low `width` bits are at `bit`, and the others at `extra_bit`. */
static unsigned split_field(struct codec *codec, const struct nv_field *where, unsigned value)
{
    unsigned high = where->bit + where->width - 1;
    if (!where->extra_bit)
        return field(codec, high, where->bit, value);

    unsigned extra_high = where->extra_bit + MAX(where->value, 1) - 1;
    return field(codec, high, where->bit, value & low_bits(where->width)) |
           field(codec, extra_high, where->extra_bit, value >> where->width) << where->width;
}

/* ---- Modifiers ---- */

static void flag_field(struct walk *walk, const struct nv_field *where)
{
    uint32_t *flags = &walk->instr->modifiers.flags;
    bool reversed = where->options & NV_FIELD_REVERSED;
    bool set = field(walk->codec, where->bit, where->bit, !!(*flags & where->value) != reversed) !=
               reversed;

    if (!set && where->options & NV_FIELD_REQUIRED)
        refuse(walk->codec, nv_wrong_flags);

    *flags |= set ? where->value : 0;
    walk->flags |= where->value;
}

const struct nv_choice *nv_find_choice(const struct nv_field *field,
                                       const struct nv_modifiers *modifiers)
{
    const uint8_t *member = (const uint8_t *)modifiers + field->slot;
    unsigned value =
        field->kind == NV_FIELD_PAIR_CHOICE ? NV_PAIR(member[0], member[1]) : member[0];

    for (const struct nv_choice *choice = field->choices; choice->text; choice++) {
        if (choice->value == value)
            return choice;
    }

    return NULL;
}

static void choice_field(struct walk *walk, const struct nv_field *where)
{
    uint8_t *member = (uint8_t *)&walk->instr->modifiers + where->slot;
    const struct nv_choice *choice = where->choices;

    walk->modifiers |= 1U << where->slot;
    if (walk->codec->encoding) {
        choice = nv_find_choice(where, &walk->instr->modifiers);
        if (choice)
            split_field(walk->codec, where, choice->code);
        else
            refuse(walk->codec, nv_wrong_choice);
        return;
    }

    unsigned code = split_field(walk->codec, where, 0);
    while (choice->text && choice->code != code)
        choice++;

    if (!choice->text)
        refuse(walk->codec, nv_wrong_choice);

    if (where->kind == NV_FIELD_PAIR_CHOICE) {
        member[0] = choice->value / NV_PAIR(1, 0);
        member[1] = choice->value % NV_PAIR(1, 0);
    } else {
        member[0] = choice->value;
    }
}

/* ---- Operands ---- */

static enum nv_file variant_file(const struct walk *walk, enum nv_file file)
{
    if (walk->instr->uniform && file == NV_FILE_GPR)
        return NV_FILE_UGPR;

    return walk->instr->uniform && file == NV_FILE_PRED ? NV_FILE_UPRED : file;
}

static void expect_file(struct walk *walk, struct nv_operand *operand, enum nv_file file)
{
    if (walk->codec->encoding && operand->file != file)
        refuse(walk->codec, nv_wrong_kind);

    operand->file = file;
}

static void register_field(struct walk *walk, struct nv_operand *operand, enum nv_file file,
                           unsigned low)
{
    if (walk->codec->encoding && operand->file == NV_FILE_NONE)
        *operand = nv_register(file, files[file].zero);

    expect_file(walk, operand, file);
    FIELD(walk->codec, low + files[file].width - 1, low, operand->reg);
}

static void check_alignment(struct walk *walk, struct nv_operand operand, unsigned dwords)
{
    if (operand.file == NV_FILE_GPR || operand.file == NV_FILE_UGPR) {
        bool fits = operand.reg % (dwords == 3 ? 4 : dwords) == 0 &&
                    operand.reg + dwords <= files[operand.file].zero;
        if (!fits && !nv_is_zero_register(operand))
            refuse(walk->codec, "a wide operand's registers are not aligned");
    }

    if (operand.file == NV_FILE_BINDLESS && operand.reg % 2)
        refuse(walk->codec, "a wide operand's registers are not aligned");
}

/* A bit of 0 means that the source has no such modifier. */
static void sign_fields(struct walk *walk, struct nv_operand *operand, unsigned neg_bit,
                        unsigned abs_bit)
{
    if (neg_bit)
        FLAG(walk->codec, neg_bit, operand->neg);
    if (abs_bit)
        FLAG(walk->codec, abs_bit, operand->abs);
    if ((operand->neg && !neg_bit) || (operand->abs && !abs_bit))
        refuse(walk->codec, "this source takes no neg or abs");
}

static void predicate_field(struct walk *walk, struct nv_operand *operand, enum nv_file file,
                            unsigned low, unsigned options)
{
    unsigned flip = options & NV_FIELD_REVERSED ? NV_PT : 0;

    if (walk->codec->encoding && operand->file == NV_FILE_NONE)
        *operand = (struct nv_operand){file, NV_PT, .neg = options & NV_FIELD_FALSE};

    /* PT and UPT are the same truth. */
    if (nv_is_zero_register(*operand) && operand->file >= NV_FILE_PRED &&
        !(options & NV_FIELD_REQUIRED))
        operand->file = file;

    expect_file(walk, operand, file);
    operand->reg = field(walk->codec, low + 2, low, operand->reg ^ flip) ^ flip;
    sign_fields(walk, operand, low + 3, 0);
}

static struct nv_operand *claim_source(struct walk *walk, unsigned slot)
{
    walk->sources |= 1U << slot;
    return &walk->instr->src[slot];
}

static void source_field(struct walk *walk, const struct nv_field *where)
{
    struct nv_operand *operand = claim_source(walk, where->slot);
    enum nv_file file =
        where->options & NV_FIELD_PER_THREAD ? where->value : variant_file(walk, where->value);

    if (where->options & NV_FIELD_REQUIRED)
        expect_file(walk, operand, file);

    if (file == NV_FILE_PRED || file == NV_FILE_UPRED) {
        predicate_field(walk, operand, file, where->bit, where->options);
        return;
    }

    register_field(walk, operand, file, where->bit);
    sign_fields(walk, operand, where->options & NV_FIELD_NEG ? where->bit + files[file].width : 0,
                0);
}

static void constant_fields(struct walk *walk, struct nv_operand *operand, unsigned handle_bit,
                            unsigned alignment_B)
{
    struct codec *codec = walk->codec;

    if (field(codec, UNIFORM_BIT, UNIFORM_BIT, operand->file == NV_FILE_BINDLESS)) {
        expect_file(walk, operand, NV_FILE_BINDLESS);
        FIELD(codec, handle_bit + files[NV_FILE_UGPR].width - 1, handle_bit, operand->reg);
    } else {
        expect_file(walk, operand, NV_FILE_CONSTANT);
        FIELD(codec, 58, 54, operand->reg);
    }

    if (FIELD(codec, 53, 38, operand->value) % alignment_B)
        refuse(codec, "a constant is not aligned");
}

static void loaded_constant_field(struct walk *walk, const struct nv_field *where)
{
    struct nv_operand *constant = claim_source(walk, 0);

    constant_fields(walk, constant, PLACE_A,
                    where->bit ? 1 : nv_type_sizes_B[walk->instr->modifiers.type]);
    sign_fields(walk, constant, 0, 0);
    if (constant->file != where->value)
        refuse(walk->codec, nv_wrong_kind);
    if (where->bit)
        register_field(walk, claim_source(walk, 1), NV_FILE_GPR, where->bit);
}

/* ---- The slots of arithmetic ---- */

enum nv_type nv_source_type(const struct nv_field *field, const struct nv_modifiers *modifiers)
{
    static const uint8_t types[] = {
        [NV_FORMAT_UNSIGNED] = NV_TYPE_U32, [NV_FORMAT_SIGNED] = NV_TYPE_S32,
        [NV_FORMAT_F32] = NV_TYPE_F32,      [NV_FORMAT_F64] = NV_TYPE_F64,
        [NV_FORMAT_F16X2] = NV_TYPE_F16X2,  [NV_FORMAT_F16X2_PLAIN] = NV_TYPE_F16X2,
    };

    if (field->format == NV_FORMAT_TYPE)
        return modifiers->type;

    return field->format == NV_FORMAT_SRC_TYPE ? modifiers->src_type : types[field->format];
}

static void swizzle_field(struct walk *walk, const struct nv_field *where, unsigned low)
{
    enum {
        INVALID = UINT8_MAX,
        CODE_COUNT = 4
    };
    static const uint8_t of_pairs[] = {NV_SWIZZLE_NONE, INVALID, NV_SWIZZLE_H0_H0,
                                       NV_SWIZZLE_H1_H1};
    static const uint8_t of_halves[] = {NV_SWIZZLE_NONE, NV_SWIZZLE_H1_H1, INVALID, INVALID};
    static const uint8_t of_bytes[] = {NV_SWIZZLE_NONE, NV_SWIZZLE_B1, NV_SWIZZLE_B2,
                                       NV_SWIZZLE_B3};

    uint8_t *swizzle = &walk->instr->src[where->slot].swizzle;
    unsigned size_B = nv_type_sizes_B[nv_source_type(where, &walk->instr->modifiers)];
    bool is_pair = where->format == NV_FORMAT_F16X2;

    if (!low || (!is_pair && size_B > 2)) {
        if (*swizzle)
            refuse(walk->codec, "this source does not take this swizzle");
        return;
    }

    const uint8_t *swizzles = is_pair ? of_pairs : size_B == 2 ? of_halves : of_bytes;
    unsigned wanted = !is_pair && *swizzle == NV_SWIZZLE_H0_H0 ? NV_SWIZZLE_NONE : *swizzle;
    const uint8_t *found = memchr(swizzles, (int)wanted, CODE_COUNT);

    *swizzle = swizzles[field(walk->codec, low + 1, low, found ? found - swizzles : 0)];
    if (!found || *swizzle == INVALID)
        refuse(walk->codec, "this source does not take this swizzle");
}

/* The operand in bits 32 to 63, whose kind the form gives. */
static void wide_operand(struct walk *walk, const struct nv_field *where)
{
    struct nv_operand *operand = &walk->instr->src[where->slot];

    switch (walk->form) {
    case NV_FORM_B_IMMEDIATE:
    case NV_FORM_C_IMMEDIATE:
        expect_file(walk, operand, NV_FILE_IMMEDIATE);
        FIELD(walk->codec, 63, 32, operand->value);
        break;
    case NV_FORM_B_CONSTANT:
    case NV_FORM_C_CONSTANT:
        constant_fields(walk, operand, PLACE_WIDE, 4 * nv_source_dwords(walk->instr, where->slot));
        break;
    case NV_FORM_B_UNIFORM:
    case NV_FORM_C_UNIFORM:
        register_field(walk, operand, NV_FILE_UGPR, PLACE_WIDE);
        fixed(walk->codec, UNIFORM_BIT, UNIFORM_BIT, 1);
        break;
    default:
        register_field(walk, operand, variant_file(walk, NV_FILE_GPR), PLACE_WIDE);
        break;
    }
}

static void slot_field(struct walk *walk, const struct nv_field *where)
{
    struct place {
        uint8_t low;
        uint8_t neg;
        uint8_t abs;
        uint8_t swizzle;
    };
    static const struct place first = {PLACE_A, 72, 73, 74};
    static const struct place wide = {PLACE_WIDE, 63, 62, 60};
    static const struct place immediate = {PLACE_WIDE, 0, 0, 0};
    static const struct place high = {PLACE_HIGH, 75, 74, 0};
    static const struct place high_halves = {PLACE_HIGH, 84, 83, 81};

    struct nv_operand *operand = claim_source(walk, where->slot);
    bool c_is_wide = (NV_FORMS_C >> walk->form) & 1;
    const struct place *place = &first;

    if (where->kind == NV_FIELD_B_OR_C || where->kind == (c_is_wide ? NV_FIELD_C : NV_FIELD_B)) {
        wide_operand(walk, where);
        place = operand->file == NV_FILE_IMMEDIATE ? &immediate : &wide;
    } else {
        bool halves = where->format == NV_FORMAT_F16X2 || where->format == NV_FORMAT_F16X2_PLAIN;
        if (where->kind != NV_FIELD_A)
            place = halves ? &high_halves : &high;

        register_field(walk, operand, variant_file(walk, NV_FILE_GPR), place->low);
    }

    sign_fields(walk, operand, where->options & NV_FIELD_NEG ? place->neg : 0,
                where->options & NV_FIELD_ABS ? place->abs : 0);
    swizzle_field(walk, where, place->swizzle);
}

static enum nv_form choose_form(const struct nv_instr *instr, unsigned forms)
{
    for (unsigned i = 0; i < NV_SRC_BASE; i++) {
        enum nv_file file = instr->src[i].file;
        bool in_c = i == 2 || !(forms & NV_FORMS_B);

        if (file == NV_FILE_IMMEDIATE)
            return in_c ? NV_FORM_C_IMMEDIATE : NV_FORM_B_IMMEDIATE;
        if (file == NV_FILE_CONSTANT || file == NV_FILE_BINDLESS)
            return in_c ? NV_FORM_C_CONSTANT : NV_FORM_B_CONSTANT;
        if (file == NV_FILE_UGPR && !instr->uniform)
            return in_c ? NV_FORM_C_UNIFORM : NV_FORM_B_UNIFORM;
    }

    return NV_FORM_REGISTERS;
}

/* ---- Whole instructions ---- */

/* A target counts dwords. The long kind has its sign in the upper word, and on sm_90 keeps its
 * lowest bits apart. */
static void target_field(struct walk *walk, const struct nv_field *where)
{
    struct codec *codec = walk->codec;
    bool is_long = where->width > 30;
    unsigned low_count = is_long && walk->sm >= 90 ? SM90_TARGET_LOW_BITS : 0;
    int32_t dwords = walk->instr->offset / 4;
    int32_t upper = dwords >> low_count;
    uint32_t lower = low_count ? field(codec, 23, 16, dwords & low_bits(low_count)) : 0;

    signed_field(codec, 63, 34, &upper);
    if (is_long)
        fixed(codec, 81, 64, upper < 0 ? low_bits(18) : 0);

    int64_t offset = ((int64_t)upper * (1 << low_count) + lower) * 4;
    if (offset != (int32_t)offset || (offset | walk->instr->offset) % NV_INSTR_SIZE_B)
        refuse(codec, "a target is not an instruction");

    walk->instr->offset = (int32_t)offset;
    walk->offset = true;
}

static void handle_field(struct walk *walk)
{
    struct nv_operand *handle = claim_source(walk, NV_SRC_HANDLE);

    expect_file(walk, handle, NV_FILE_CONSTANT);
    if (handle->value % 4)
        refuse(walk->codec, "a constant is not aligned");

    handle->value = 4 * field(walk->codec, 53, 40, handle->value / 4);
    FIELD(walk->codec, 58, 54, handle->reg);
}

static void attribute_field(struct walk *walk, const struct nv_field *where)
{
    uint32_t offset_B = (uint32_t)walk->instr->offset;
    unsigned high = where->bit + where->width - 1;
    uint32_t coded_B = field(walk->codec, high, where->bit, offset_B >> where->value)
                       << where->value;

    if ((offset_B | coded_B) % 4)
        refuse(walk->codec, "an attribute is not aligned");
    if (where->extra_bit)
        register_field(walk, claim_source(walk, NV_SRC_ADDRESS), NV_FILE_GPR, where->extra_bit);

    walk->instr->offset = (int32_t)coded_B;
    walk->offset = true;
}

static void operand_field(struct walk *walk, const struct nv_field *where)
{
    struct nv_instr *instr = walk->instr;
    struct nv_operand *operand;

    switch (where->kind) {
    case NV_FIELD_DST:
        walk->dsts |= 1U << where->slot;
        register_field(walk, &instr->dst[where->slot], variant_file(walk, where->value),
                       where->bit);
        break;
    case NV_FIELD_SOURCE:
    case NV_FIELD_COORDINATES:
        source_field(walk, where);
        break;
    case NV_FIELD_SHORT_IMMEDIATE:
        operand = claim_source(walk, where->slot);
        expect_file(walk, operand, NV_FILE_IMMEDIATE);
        operand->value = split_field(walk->codec, where, operand->value);
        break;
    case NV_FIELD_CONSTANT:
        loaded_constant_field(walk, where);
        break;
    case NV_FIELD_BASE:
        operand = claim_source(walk, NV_SRC_BASE);
        expect_file(walk, operand, NV_FILE_UGPR);
        register_field(walk, operand, NV_FILE_UGPR, where->bit);
        break;
    case NV_FIELD_ADDRESS:
        register_field(walk, claim_source(walk, NV_SRC_ADDRESS), NV_FILE_GPR, PLACE_A);
        signed_field(walk->codec, 63, 40, &instr->offset);
        walk->offset = true;
        break;
    case NV_FIELD_PLACE:
        register_field(walk, claim_source(walk, NV_SRC_ADDRESS), NV_FILE_GPR, PLACE_A);
        instr->offset = (int32_t)field(walk->codec, where->bit + where->width - 1, where->bit,
                                       (uint32_t)instr->offset);
        walk->offset = true;
        break;
    case NV_FIELD_HANDLE:
        handle_field(walk);
        break;
    case NV_FIELD_ATTRIBUTE:
    case NV_FIELD_OFFSET:
        attribute_field(walk, where);
        break;
    case NV_FIELD_TARGET:
        target_field(walk, where);
        break;
    default:
        slot_field(walk, where);
        break;
    }
}

static void any_field(struct walk *walk, const struct nv_field *where)
{
    struct nv_modifiers *modifiers = &walk->instr->modifiers;
    uint8_t *member = (uint8_t *)modifiers + where->slot;
    unsigned high = where->bit + where->width - 1;

    switch (where->kind) {
    case NV_FIELD_TEXT:
    case NV_FIELD_WORD:
    case NV_FIELD_IMAD_ALIAS:
        break;
    case NV_FIELD_FIXED:
        fixed(walk->codec, high, where->bit, where->value);
        break;
    case NV_FIELD_SPARE:
        field(walk->codec, high, where->bit,
              where->value == NV_RZ && walk->instr->uniform ? NV_URZ : where->value);
        break;
    case NV_FIELD_FLAG:
        flag_field(walk, where);
        break;
    case NV_FIELD_CHOICE:
    case NV_FIELD_PAIR_CHOICE:
        choice_field(walk, where);
        break;
    case NV_FIELD_NUMBER:
        walk->modifiers |= 1U << where->slot;
        *member = split_field(walk->codec, where, *member);
        break;
    case NV_FIELD_WIDTH:
        if ((MAX(nv_type_sizes_B[modifiers->type], nv_type_sizes_B[modifiers->src_type]) > 4) !=
            where->value)
            refuse(walk->codec, "the opcode does not convert these types");
        break;
    default:
        operand_field(walk, where);
        break;
    }
}

static void schedule_fields(struct codec *codec, struct nv_schedule *schedule)
{
    FIELD(codec, 108, 105, schedule->stall);
    FLAG(codec, 109, schedule->yield_bit);
    FIELD(codec, 112, 110, schedule->write_scoreboard);
    FIELD(codec, 115, 113, schedule->read_scoreboard);
    FIELD(codec, 121, 116, schedule->wait_mask);
    FIELD(codec, 125, 122, schedule->reuse_mask);

    if (schedule->write_scoreboard == NV_SCOREBOARD_COUNT ||
        schedule->read_scoreboard == NV_SCOREBOARD_COUNT)
        refuse(codec, "there is no such scoreboard");
}

/* An operand that the layout lacks may still be named, if it is the register that holds nothing. */
static void check_operand(struct walk *walk, struct nv_operand operand, bool claimed)
{
    if (!claimed && operand.file != NV_FILE_NONE && !nv_is_zero_register(operand))
        refuse(walk->codec, "the opcode does not have this operand");
}

static bool has_stray(const struct walk *walk, size_t member)
{
    return ((const uint8_t *)&walk->instr->modifiers)[member] && !((walk->modifiers >> member) & 1);
}

static void check_whole(struct walk *walk)
{
    const struct nv_instr *instr = walk->instr;
    uint32_t flags = instr->modifiers.flags;

    for (unsigned i = 0; i < NV_MAX_DSTS; i++)
        check_operand(walk, instr->dst[i], (walk->dsts >> i) & 1);
    for (unsigned i = 0; i < NV_MAX_SOURCES; i++)
        check_operand(walk, instr->src[i], (walk->sources >> i) & 1);

    check_alignment(walk, instr->dst[NV_DST], nv_dst_dwords(instr, NV_DST));
    if (instr->dst[NV_DST_UPPER].file == NV_FILE_GPR)
        check_alignment(walk, instr->dst[NV_DST_UPPER], nv_dst_dwords(instr, NV_DST_UPPER));

    for (unsigned i = 0; i < NV_SRC_P0; i++) {
        if (instr->src[i].file != NV_FILE_NONE)
            check_alignment(walk, instr->src[i], nv_source_dwords(instr, i));
    }

    if (flags & ~walk->flags || (instr->offset && !walk->offset) ||
        has_stray(walk, offsetof(struct nv_modifiers, round)) ||
        has_stray(walk, offsetof(struct nv_modifiers, function)) ||
        has_stray(walk, offsetof(struct nv_modifiers, mask)) ||
        has_stray(walk, offsetof(struct nv_modifiers, mode)) ||
        has_stray(walk, offsetof(struct nv_modifiers, shift)))
        refuse(walk->codec, "the opcode does not have this modifier");
}

void nv_run_layout(struct codec *codec, const struct nv_instr_layout *layout, unsigned sm,
                   struct nv_instr *instr)
{
    struct walk walk = {.codec = codec, .instr = instr, .sm = sm};
    unsigned opcode = instr->uniform ? layout->uniform_opcode : layout->opcode;
    unsigned forms = instr->uniform ? layout->uniform_forms : layout->forms;

    fixed(codec, nv_opcode_bits(forms) - 1, 0, opcode);
    if (forms) {
        walk.form = field(codec, NV_OPCODE_BITS - 1, NV_FORM_SHIFT, choose_form(instr, forms));
        if (!((forms >> walk.form) & 1))
            refuse(codec,
                   "the opcode does not take an immediate, constant or uniform source there");
        if (instr->uniform)
            fixed(codec, UNIFORM_BIT, UNIFORM_BIT, 1);
    }

    enum nv_file guard_file =
        instr->op == NV_VOTE ? NV_FILE_PRED : variant_file(&walk, NV_FILE_PRED);
    predicate_field(&walk, &instr->guard, guard_file, GUARD_BIT, 0);
    schedule_fields(codec, &instr->schedule);

    /* An encoder stops at the first error, for it is likely to try another layout. */
    for (const struct nv_field *where = layout->fields; where->kind; where++) {
        if (codec->error && codec->encoding)
            return;
        if (nv_sm_within(sm, where->first_sm, where->last_sm))
            any_field(&walk, where);
    }

    check_whole(&walk);
    refuse(codec, nv_broken_rule(instr, sm));
}
