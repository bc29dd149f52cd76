/* NVIDIA's machine code from Turing to Hopper: one decoded instruction, and the conversions between
 * it, machine words and text. opcodes.h says what each opcode does.
 *
 * `sm` is 75, 86, 89 or 90. Nothing here allocates or keeps state. */
#ifndef HW_NV_ISA_ISA_H
#define HW_NV_ISA_ISA_H

#include "hw/nv/isa/opcodes.h"
#include "util/macros.h"

#define NV_WARP_LANES 32

#define NV_INSTR_DWORDS 4
#define NV_INSTR_SIZE_B 16
#define NV_MAX_INSTR_TEXT_B 192

/* ---- Operands ---- */

enum nv_file {
    NV_FILE_NONE,
    NV_FILE_GPR,
    NV_FILE_UGPR,
    NV_FILE_PRED,
    NV_FILE_UPRED,
    NV_FILE_BARRIER,
    NV_FILE_IMMEDIATE,
    NV_FILE_CONSTANT, /* c[reg][value] */
    NV_FILE_BINDLESS, /* cx[UR reg][value]: the pair holds a buffer's address and size */
};

/* How the assembly language writes the registers of each file that has some. */
extern const char *const nv_file_names[];

/* That pair has the address in its low bits, and then the size, in units of 16 bytes. */
#define NV_BINDLESS_SIZE_UNIT_B 16

struct nv_bindless_format {
    unsigned address_bits;
    unsigned address_unit_B;
};

static inline struct nv_bindless_format nv_bindless_format(unsigned sm)
{
    return sm < 90 ? (struct nv_bindless_format){45, 16} : (struct nv_bindless_format){51, 64};
}

/* The last register of a file reads as zero or true, and drops what is written. */
#define NV_RZ 255
#define NV_URZ 63
#define NV_PT 7 /* and UPT */
#define NV_BARRIER_COUNT 16

/* Which part of a register a source reads. */
enum nv_swizzle {
    NV_SWIZZLE_NONE, /* both halves as they are, or the lowest part for a scalar */
    NV_SWIZZLE_H0_H0,
    NV_SWIZZLE_H1_H1, /* for a 16-bit scalar: the high half */
    NV_SWIZZLE_B1,    /* these three only for I2F from 8 bits */
    NV_SWIZZLE_B2,
    NV_SWIZZLE_B3,
};

/* One that is wider than a dword is named by its first register, which is aligned to the width
 * as a power of two. */
struct nv_operand {
    uint8_t file; /* enum nv_file */
    uint8_t reg;  /* or the constant bank */
    bool neg : 1; /* -x, ~x or !p, as the opcode has it; never on an immediate */
    bool abs : 1;
    uint8_t swizzle; /* enum nv_swizzle */
    uint32_t value;  /* an immediate's bits, or a constant's offset in bytes */
};

enum nv_destination {
    NV_DST, /* a GPR, a uniform register or a barrier */
    NV_DST_P0,
    NV_DST_P1,
    NV_MAX_DSTS,
    NV_DST_UPPER = NV_DST_P1, /* of a texture instruction: GPRs for the channels after two */
};

/* Arithmetic numbers its sources from 0. Where it has two or three, the first is a register, and at
 * most one of the others is an immediate, a constant or a uniform register.
 *
 * An address is ADDRESS + BASE + the instruction's offset, which has 24 bits and a sign. */
enum nv_source {
    NV_SRC_ADDRESS = 0, /* a GPR or RZ */
    NV_SRC_DATA = 1,    /* in a compare-and-swap, the value to compare with... */
    NV_SRC_DATA1 = 2,   /* ...and the new one */
    NV_SRC_BASE = 3,    /* optional: a uniform register, or for global memory a pair */
    NV_SRC_P0 = 4,
    NV_SRC_P1 = 5,
    NV_MAX_SOURCES,

    /* Of a texture: a constant, a uniform pair whose upper word is 0, or nothing. */
    NV_SRC_HANDLE = 2,
    NV_SRC_VERTEX = 2,
};

/* ---- Instructions ---- */

struct nv_modifiers {
    uint32_t flags;   /* enum nv_flag */
    uint8_t type;     /* enum nv_type */
    uint8_t src_type; /* enum nv_type */
    uint8_t round;    /* enum nv_round */
    uint8_t compare;  /* enum nv_relation */
    uint8_t combine;  /* enum nv_combine */
    uint8_t function; /* what the opcode's comment names */
    uint8_t lut;      /* enum nv_lut */
    uint8_t lut1;
    uint8_t shift;
    uint8_t order;     /* enum nv_order */
    uint8_t scope;     /* enum nv_scope */
    uint8_t evict;     /* enum nv_evict */
    uint8_t dimension; /* enum nv_dimension */
    uint8_t mask;      /* of channels */
    uint8_t mode;      /* what the opcode's comment names */
};

#define NV_MAX_STALL 15
#define NV_SCOREBOARD_COUNT 6
#define NV_NO_SCOREBOARD 7

/* The fields are as the hardware has them, so "no scoreboard" is not zero. */
struct nv_schedule {
    uint8_t stall;            /* cycles before the next instruction issues */
    bool yield_bit;           /* bit 109; ptxas sets it for stalls of 1 to 11, unless it yields */
    uint8_t write_scoreboard; /* counts until the results are written */
    uint8_t read_scoreboard;  /* counts until the sources are read */
    uint8_t wait_mask;        /* the scoreboards that must be at zero first */
    uint8_t reuse_mask;       /* the operand slots to keep in the reuse cache */
};

/* One instruction. Start from zero, set both scoreboards, and fill in what the opcode uses.
 *
 * An operand of file NONE that the opcode has is encoded as the neutral one: RZ, PT, or !PT for a
 * carry and for LOP3's p0. The decoder gives every operand that the opcode has, the guard included,
 * and NONE for the rest and for a missing NV_SRC_BASE. */
struct nv_instr {
    uint8_t op; /* enum nv_op */

    /* UIADD3, ULDC, S2UR, VOTEU and so on: once a warp. Registers and predicates are all uniform,
     * and so is the guard, except on VOTEU. Only ULDC reads constants. */
    bool uniform;

    struct nv_operand guard; /* a predicate */
    struct nv_operand dst[NV_MAX_DSTS];
    struct nv_operand src[NV_MAX_SOURCES];
    int32_t offset; /* of an address or a branch, in bytes */

    struct nv_modifiers modifiers;
    struct nv_schedule schedule;
};

/* These return false with a static text in `reason`. The decoder refuses unknown opcodes, values
 * and bits; the encoder whatever this chip cannot encode, and modifiers that the opcode lacks. */
bool nv_decode(const uint32_t words[NV_INSTR_DWORDS], unsigned sm, struct nv_instr *instr,
               const char **reason);
bool nv_encode(const struct nv_instr *instr, unsigned sm, uint32_t words[NV_INSTR_DWORDS],
               const char **reason);

/* Writes an instruction that nv_decode gave or nv_encode accepts as nvdisasm does, without the
 * final semicolon and without the schedule. Targets are written from `address_B`. Returns the
 * length. */
size_t nv_print(const struct nv_instr *instr, unsigned sm, uint32_t address_B,
                char text[NV_MAX_INSTR_TEXT_B]);

/* How many registers, or dwords of a constant, an operand covers. */
unsigned nv_dst_dwords(const struct nv_instr *instr, enum nv_destination dst);
unsigned nv_source_dwords(const struct nv_instr *instr, unsigned source);

/* ---- Opcodes ---- */

enum nv_op_property {
    NV_OP_HAS_UNIFORM = 1 << 0,
    NV_OP_COMMUTATIVE = 1 << 1, /* in a and b */
    NV_OP_CROSS_LANE = 1 << 2,
    NV_OP_LOAD = 1 << 3,
    NV_OP_STORE = 1 << 4, /* an atomic is both */
    NV_OP_GLOBAL = 1 << 5,
    NV_OP_SHARED = 1 << 6,
    NV_OP_LOCAL = 1 << 7,
    NV_OP_FENCE = 1 << 8,   /* orders memory accesses */
    NV_OP_CONTROL = 1 << 9, /* changes where threads go, or which run together */
    NV_OP_TARGET = 1 << 10, /* `offset` names an instruction */

    /* What a load or store reaches, if it is no memory with addresses. */
    NV_OP_TEXTURE = 1 << 11,
    NV_OP_SURFACE = 1 << 12,
    NV_OP_ATTRIBUTE = 1 << 13,
};

struct nv_op_info {
    const char *name;
    uint16_t properties; /* enum nv_op_property */
    uint8_t first_sm;    /* 0 for all */
};

extern const struct nv_op_info nv_op_infos[NV_OP_COUNT];
extern const uint8_t nv_type_sizes_B[NV_TYPE_COUNT];

static inline bool nv_op_has(enum nv_op op, unsigned properties)
{
    return (nv_op_infos[op].properties & properties) != 0;
}

static inline bool nv_type_is_signed(enum nv_type type)
{
    return type == NV_TYPE_S8 || type == NV_TYPE_S16 || type == NV_TYPE_S32 || type == NV_TYPE_S64;
}

static inline bool nv_type_is_float(enum nv_type type)
{
    return type >= NV_TYPE_F16;
}

static inline struct nv_operand nv_register(enum nv_file file, unsigned reg)
{
    return (struct nv_operand){.file = file, .reg = reg};
}

static inline struct nv_operand nv_immediate(uint32_t bits)
{
    return (struct nv_operand){.file = NV_FILE_IMMEDIATE, .value = bits};
}

static inline struct nv_operand nv_constant(unsigned bank, uint32_t offset_B)
{
    return (struct nv_operand){.file = NV_FILE_CONSTANT, .reg = bank, .value = offset_B};
}

#endif
