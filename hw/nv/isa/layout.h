/* How the tables in layouts.c describe an encoding. One description drives the encoder, the decoder
 * and the printer. Bits are numbered from 0 to 127. */
#ifndef HW_NV_ISA_LAYOUT_H
#define HW_NV_ISA_LAYOUT_H

#include "hw/bit_codec.h"
#include "hw/nv/isa/isa.h"

/* One value of a modifier. Where several have the same code, the decoder gives the first. */
struct nv_choice {
    uint8_t value;
    uint8_t code;
    const char *text; /* NULL ends a list */
};

/* The value that stands for two neighbouring members of `struct nv_modifiers`. */
#define NV_PAIR(first, second) ((first) << 4 | (second))

enum nv_field_kind {
    NV_FIELD_END,

    /* These are written after the mnemonic, if at all. */
    NV_FIELD_TEXT,
    NV_FIELD_FIXED,       /* always holds `value` */
    NV_FIELD_SPARE,       /* ignored; ptxas puts `value` there */
    NV_FIELD_FLAG,        /* the flag `value` */
    NV_FIELD_CHOICE,      /* the modifier at the offset `slot` */
    NV_FIELD_PAIR_CHOICE, /* that and the next one */
    NV_FIELD_WIDTH,       /* no bits: whether a conversion has a 64-bit type is `value` */
    NV_FIELD_IMAD_ALIAS,  /* no bits: .MOV, .IADD or .SHL */
    NV_FIELD_BASE,        /* the uniform register of an address */

    /* These are written as operands. `slot` is an index of `dst` or `src`. */
    NV_FIELD_DST,
    NV_FIELD_SOURCE,
    NV_FIELD_A, /* the three operand slots of arithmetic, whose places depend on the form */
    NV_FIELD_B,
    NV_FIELD_C,
    NV_FIELD_B_OR_C,
    NV_FIELD_SHORT_IMMEDIATE,
    NV_FIELD_CONSTANT, /* what LDC reads; `value` is its file, and `bit` the place of its index */
    NV_FIELD_ADDRESS,
    NV_FIELD_HANDLE,      /* a texture's, in a constant bank */
    NV_FIELD_COORDINATES, /* a surface's */
    NV_FIELD_ATTRIBUTE, /* `offset` in units of 1 << `value` bytes; with `extra_bit`, an index there
                         */
    NV_FIELD_PLACE,     /* ISBERD's: a register and an offset without a sign */
    NV_FIELD_OFFSET,
    NV_FIELD_TARGET,
    NV_FIELD_NUMBER, /* the modifier at the offset `slot`, its top `value` bits at `extra_bit` */
    NV_FIELD_WORD,   /* no bits: an operand that is always `text` */
};

enum nv_field_option {
    NV_FIELD_NEG = 1 << 0,
    NV_FIELD_ABS = 1 << 1,
    NV_FIELD_NOT = 1 << 2,        /* neg is written as ~ */
    NV_FIELD_OPTIONAL = 1 << 3,   /* the neutral register is not written */
    NV_FIELD_FALSE = 1 << 4,      /* the neutral predicate is !PT */
    NV_FIELD_REVERSED = 1 << 5,   /* the bits are inverted, but for a predicate's sign */
    NV_FIELD_REQUIRED = 1 << 6,   /* the flag is set, or the source is given, in this layout */
    NV_FIELD_PER_THREAD = 1 << 7, /* the file stays as it is in the uniform variant */
};

/* What a source or number holds, which decides its swizzles and how it is written. */
enum nv_format {
    NV_FORMAT_UNSIGNED,
    NV_FORMAT_SIGNED,
    NV_FORMAT_F32,
    NV_FORMAT_F64,
    NV_FORMAT_F16X2,
    NV_FORMAT_F16X2_PLAIN, /* without swizzles */
    NV_FORMAT_TYPE,        /* as the instruction's type says */
    NV_FORMAT_SRC_TYPE,
    NV_FORMAT_SPECIAL,
    NV_FORMAT_QUAD_OPERATIONS,
    NV_FORMAT_SCOREBOARD,
    NV_FORMAT_SCOREBOARD_SET,
    NV_FORMAT_CHANNELS, /* all four are not written */
};

struct nv_field {
    uint8_t kind; /* enum nv_field_kind */
    uint8_t bit;  /* the lowest */
    uint8_t width;
    uint8_t extra_bit; /* if not 0, where a code's bits above `width` are */
    uint8_t slot;
    uint8_t options; /* enum nv_field_option */
    uint8_t format;  /* enum nv_format */
    uint8_t first_sm;
    uint8_t last_sm; /* 0 for no limit */
    uint32_t value;  /* for a register, its enum nv_file */
    const char *text;
    const char *text_if_clear;
    const struct nv_choice *choices;
};

/* Bits 9 to 11 of arithmetic say which of slots B and C is not a register, and what it is. That
 * operand takes bits 32 to 63, and the other one bits 64 to 71. */
enum nv_form {
    NV_FORM_REGISTERS = 1,
    NV_FORM_C_IMMEDIATE,
    NV_FORM_C_CONSTANT,
    NV_FORM_B_IMMEDIATE,
    NV_FORM_B_CONSTANT,
    NV_FORM_B_UNIFORM,
    NV_FORM_C_UNIFORM,
};

#define NV_FORMS_B (1 << NV_FORM_B_IMMEDIATE | 1 << NV_FORM_B_CONSTANT | 1 << NV_FORM_B_UNIFORM)
#define NV_FORMS_C (1 << NV_FORM_C_IMMEDIATE | 1 << NV_FORM_C_CONSTANT | 1 << NV_FORM_C_UNIFORM)
#define NV_FORM_SHIFT 9
#define NV_OPCODE_BITS 12 /* with the form */

static inline unsigned nv_opcode_bits(unsigned forms)
{
    return forms ? NV_FORM_SHIFT : NV_OPCODE_BITS;
}

struct nv_instr_layout {
    /* With `forms`, bits 0 to 8; without, bits 0 to 11. 0 where there is no such variant. */
    uint16_t opcode;
    uint16_t uniform_opcode;
    uint8_t forms; /* a bit for each enum nv_form */
    uint8_t uniform_forms;
    uint8_t first_sm;
    uint8_t last_sm;
    const char *name; /* if it is not the opcode's, after a U for the uniform variant */
    const struct nv_field *fields; /* in the order of the text; NULL ends a list of layouts */
};

/* Each opcode's layouts. An instruction takes the first that can hold it. */
extern const struct nv_instr_layout *const nv_layouts[NV_OP_COUNT];

static inline bool nv_sm_within(unsigned sm, unsigned first, unsigned last)
{
    return sm >= first && (last == 0 || sm <= last);
}

static inline bool nv_is_64h(const struct nv_instr *instr)
{
    unsigned function = instr->modifiers.function;

    return instr->op == NV_MUFU && (function == NV_MUFU_RCP64H || function == NV_MUFU_RSQ64H);
}

/* Encodes into `codec`, or leaves its error there. `instr` gets the neutral operands that it left
 * out. Returns the layout, or NULL. */
const struct nv_instr_layout *nv_encode_bits(struct nv_instr *instr, unsigned sm,
                                             struct codec *codec);

/* Errors that often mean only that an instruction belongs in another of its opcode's layouts. */
extern const char nv_wrong_kind[];
extern const char nv_wrong_flags[];
extern const char nv_wrong_choice[];

/* Why fields that are each valid are not valid together, or NULL. */
const char *nv_broken_rule(const struct nv_instr *instr, unsigned sm);

/* Runs one layout in the codec's direction. */
void nv_run_layout(struct codec *codec, const struct nv_instr_layout *layout, unsigned sm,
                   struct nv_instr *instr);

/* The entry of a choice field for an instruction's modifiers, or NULL. */
const struct nv_choice *nv_find_choice(const struct nv_field *field,
                                       const struct nv_modifiers *modifiers);

/* The type of one value in an arithmetic source. */
enum nv_type nv_source_type(const struct nv_field *field, const struct nv_modifiers *modifiers);

bool nv_is_zero_register(struct nv_operand operand);

#endif
