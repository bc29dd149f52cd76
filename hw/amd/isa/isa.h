/* The RDNA 2 (gfx10.3) instruction set: what each opcode reads and writes, and the conversions
 * between a decoded instruction, machine words and text.
 *
 * The opcodes are the rows of the tables in opcodes/. The build turns them into `enum amd_op`
 * (AMD_ and LLVM's mnemonic in capitals: AMD_V_ADD_F32) and `amd_op_infos`. Nothing here allocates
 * or keeps state. A `wave_size` is 32 or 64. */
#ifndef HW_AMD_ISA_ISA_H
#define HW_AMD_ISA_ISA_H

#include "hw/amd/isa/opcodes.h"
#include "util/macros.h"

#define AMD_MAX_SOURCES 4
#define AMD_MAX_IMAGE_ADDRESSES 13
#define AMD_MAX_INSTR_DWORDS 5
#define AMD_MAX_INSTR_TEXT_B 256

/* ---- Operands ---- */

/* Every operand, destinations too, is named as in the hardware's 9-bit source fields. One that is
 * wider than a dword is named by its first register. */
enum amd_reg {
    AMD_REG_SGPR0 = 0,
    AMD_REG_VCC_LO = 106,
    AMD_REG_VCC_HI = 107,
    AMD_REG_TTMP0 = 108,
    AMD_REG_M0 = 124,
    AMD_REG_NULL = 125, /* reads as zero, drops writes, and stands for "off" in an address */
    AMD_REG_EXEC_LO = 126,
    AMD_REG_EXEC_HI = 127,
    AMD_REG_INT_0 = 128, /* the integers 0 to 64 */
    AMD_REG_INT_64 = 192,
    AMD_REG_INT_MINUS_1 = 193, /* the integers -1 to -16 */
    AMD_REG_INT_MINUS_16 = 208,
    AMD_REG_SHARED_BASE = 235,
    AMD_REG_SHARED_LIMIT = 236,
    AMD_REG_PRIVATE_BASE = 237,
    AMD_REG_PRIVATE_LIMIT = 238,
    AMD_REG_POPS_EXITING_WAVE_ID = 239,
    AMD_REG_FLOAT_HALF = 240,
    AMD_REG_FLOAT_MINUS_HALF = 241,
    AMD_REG_FLOAT_1 = 242,
    AMD_REG_FLOAT_MINUS_1 = 243,
    AMD_REG_FLOAT_2 = 244,
    AMD_REG_FLOAT_MINUS_2 = 245,
    AMD_REG_FLOAT_4 = 246,
    AMD_REG_FLOAT_MINUS_4 = 247,
    AMD_REG_FLOAT_INV_2PI = 248,
    AMD_REG_VCCZ = 251,
    AMD_REG_EXECZ = 252,
    AMD_REG_SCC = 253,
    AMD_REG_LITERAL = 255,
    AMD_REG_VGPR0 = 256,
};

#define AMD_SGPR_COUNT 106
#define AMD_VGPR_COUNT 256

enum amd_type {
    AMD_TYPE_NONE,
    AMD_TYPE_U8, /* the 8-bit types occur only in memory */
    AMD_TYPE_I8,
    AMD_TYPE_U16,
    AMD_TYPE_I16,
    AMD_TYPE_F16,
    AMD_TYPE_U32, /* untyped bits count as unsigned */
    AMD_TYPE_I32,
    AMD_TYPE_F32,
    AMD_TYPE_U16X2,
    AMD_TYPE_I16X2,
    AMD_TYPE_F16X2,
    AMD_TYPE_U64,
    AMD_TYPE_I64,
    AMD_TYPE_F64,
    AMD_TYPE_B96,
    AMD_TYPE_B128,
    AMD_TYPE_B256,
    AMD_TYPE_B512,
    AMD_TYPE_MASK, /* a bit for each lane, in one scalar register (wave32) or two (wave64) */
    AMD_TYPE_COUNT,
};

/* Where a memory instruction keeps its sources. Other instructions number theirs from 0. */
enum amd_memory_source {
    AMD_SRC_ADDRESS = 0, /* VGPRs; in a buffer access the index comes before the offset */
    AMD_SRC_DATA = 1,    /* VGPRs */
    AMD_SRC_DATA1 = 2,   /* DS only: the second data operand */
    AMD_SRC_BASE = 2,    /* SGPRs: a buffer descriptor, a base address or a scratch offset */
    AMD_SRC_SOFFSET = 3, /* SMEM, MUBUF and MTBUF: a scalar offset */
    AMD_SRC_SAMPLER = 3, /* MIMG, whose base is the image's descriptor */
};

/* ---- Opcodes ---- */

enum amd_encoding {
    AMD_ENC_SOP1,
    AMD_ENC_SOP2,
    AMD_ENC_SOPK,
    AMD_ENC_SOPC,
    AMD_ENC_SOPP,
    AMD_ENC_SMEM,
    AMD_ENC_VOP1,
    AMD_ENC_VOP2,
    AMD_ENC_VOPC,
    AMD_ENC_VOP3,
    AMD_ENC_VOP3P,
    AMD_ENC_DS,
    AMD_ENC_MUBUF,
    AMD_ENC_MTBUF,
    AMD_ENC_FLAT,
    AMD_ENC_SCRATCH,
    AMD_ENC_GLOBAL,
    AMD_ENC_MIMG,
    AMD_ENC_EXP,
    AMD_ENC_VINTRP,
    AMD_ENC_COUNT,
};

/* VOP1, VOP2 and VOPC opcodes have further forms. All others, those whose own encoding is VOP3
 * included, have only the base form. */
enum amd_form {
    AMD_FORM_BASE,
    AMD_FORM_VOP3,
    AMD_FORM_SDWA,
    AMD_FORM_DPP16,
    AMD_FORM_DPP8,
    AMD_FORM_COUNT,
};

enum amd_op_flag {
    /* Registers used without an operand. VCC as a carry, condition or result is an operand. */
    AMD_OP_READS_SCC = 1 << 0,
    AMD_OP_WRITES_SCC = 1 << 1,
    AMD_OP_READS_VCC = 1 << 2,
    AMD_OP_READS_EXEC = 1 << 3,
    AMD_OP_WRITES_EXEC = 1 << 4,
    AMD_OP_READS_M0 = 1 << 5,

    AMD_OP_COMMUTATIVE = 1 << 6, /* in the first two sources */
    AMD_OP_READS_DST = 1 << 7,   /* v_fmac, s_addk, v_writelane, loads of half a register... */
    AMD_OP_SCALAR_DST = 1 << 8,  /* `dst` is a scalar register */
    AMD_OP_CARRY_OUT = 1 << 9,   /* also writes the lane mask `carry` */
    AMD_OP_CROSS_LANE = 1 << 10,
    AMD_OP_TRANSCENDENTAL = 1 << 11,
    AMD_OP_ONE_SCALAR = 1 << 12, /* the constant bus carries one value instead of two */

    /* The modifiers allowed in VOP3 and VOP3P; SDWA and DPP16 have some of them. */
    AMD_OP_NEG_ABS = 1 << 13, /* on the sources that amd_modifiable_sources names */
    AMD_OP_CLAMP = 1 << 14,
    AMD_OP_OMOD = 1 << 15,
    AMD_OP_OP_SEL = 1 << 16,
    AMD_OP_MIX = 1 << 17, /* op_sel_hi makes a source f16, and neg_hi means abs */

    AMD_OP_LOAD = 1 << 18,
    AMD_OP_STORE = 1 << 19,
    AMD_OP_ATOMIC = 1 << 20,   /* outside DS, it writes `dst` only with glc */
    AMD_OP_FORMAT = 1 << 21,   /* converts by a buffer format; memory_type is none */
    AMD_OP_D16 = 1 << 22,      /* the data is half a register: the low one... */
    AMD_OP_D16_HIGH = 1 << 23, /* ...or, with this flag as well, the high one */
    AMD_OP_PAIR = 1 << 24, /* DS: two elements, at `offset` and `offset1`, counted in elements */
    AMD_OP_STRIDE_64 = 1 << 25, /* DS: those offsets count 64 elements */

    AMD_OP_BRANCH = 1 << 26,    /* `immediate` is signed, in dwords from the next instruction */
    AMD_OP_JUMP = 1 << 27,      /* ends the program, or continues at an address in registers */
    AMD_OP_IMMEDIATE = 1 << 28, /* uses `immediate` */

    AMD_OP_INTERPOLATES = 1 << 29, /* uses `interpolation` */
};

/* What an image instruction does. The first six add addresses, which come in this order, with the
 * coordinates before the level or the clamp. An opcode with a sampler and none of GRADIENTS, LOD
 * and LOD_ZERO takes its gradients from the lanes of its quad. */
enum amd_image_flag {
    AMD_IMAGE_OFFSET = 1 << 0, /* 6 bits for each axis, at bits 0, 8 and 16 */
    AMD_IMAGE_BIAS = 1 << 1,
    AMD_IMAGE_COMPARE = 1 << 2,
    AMD_IMAGE_GRADIENTS = 1 << 3, /* all of those along x, then along y */
    AMD_IMAGE_LOD = 1 << 4,
    AMD_IMAGE_CLAMP = 1 << 5,

    AMD_IMAGE_LOD_ZERO = 1 << 6,
    AMD_IMAGE_GATHER = 1 << 7,
    AMD_IMAGE_SIZE = 1 << 8, /* image_get_resinfo, which takes no coordinates */
    AMD_IMAGE_QUERY_LOD = 1 << 9,
    AMD_IMAGE_G16 = 1 << 10, /* the gradients of each direction are packed in halves */
};

/* A comparison is the set of relations for which it is true. */
enum amd_relation {
    AMD_LESS = 1 << 0,
    AMD_EQUAL = 1 << 1,
    AMD_GREATER = 1 << 2,
    AMD_UNORDERED = 1 << 3,
    AMD_IS_COMPARISON = 1 << 4, /* set in each, so that the one that is never true is not zero */
};

/* What an atomic does. Its memory_type tells signed from unsigned and integer from float. */
enum amd_atomic {
    AMD_ATOMIC_NONE,
    AMD_ATOMIC_SWAP,
    AMD_ATOMIC_CMPSWAP, /* the data is the new value, then the one to compare with */
    AMD_ATOMIC_CMPST,   /* DS: DATA is the value to compare with, DATA1 the new one */
    AMD_ATOMIC_ADD,
    AMD_ATOMIC_SUB,
    AMD_ATOMIC_RSUB,
    AMD_ATOMIC_CSUB,
    AMD_ATOMIC_MIN,
    AMD_ATOMIC_MAX,
    AMD_ATOMIC_AND,
    AMD_ATOMIC_OR,
    AMD_ATOMIC_XOR,
    AMD_ATOMIC_MSKOR,
    AMD_ATOMIC_INC,
    AMD_ATOMIC_DEC,
};

struct amd_op_info {
    const char *name;
    uint32_t flags;       /* enum amd_op_flag */
    uint16_t hardware_op; /* in the base encoding */
    uint16_t swapped;     /* the same with sources 0 and 1 exchanged, or AMD_OP_NONE */
    uint16_t inverse;     /* the opposite comparison, or AMD_OP_NONE */
    uint16_t image;       /* enum amd_image_flag */
    uint8_t encoding;     /* enum amd_encoding */
    uint8_t forms;        /* a bit for each enum amd_form */
    uint8_t dst_type;     /* enum amd_type */
    uint8_t src_types[AMD_MAX_SOURCES];
    uint8_t source_count; /* one past the last source; a memory opcode may have gaps */
    uint8_t memory_type;  /* of one element in memory */
    uint8_t atomic;       /* enum amd_atomic */
    uint8_t relations;    /* enum amd_relation; zero unless the opcode is a comparison */
};

extern const struct amd_op_info amd_op_infos[AMD_OP_COUNT];

/* ---- Instructions ---- */

enum amd_omod {
    AMD_OMOD_NONE,
    AMD_OMOD_MUL_2,
    AMD_OMOD_MUL_4,
    AMD_OMOD_DIV_2,
};

enum amd_op_sel {
    AMD_OP_SEL_DST = 1 << 3, /* VOP3: write the high half; bits 0 to 2 are for the sources */
    AMD_PERMLANE_FETCH_INACTIVE = 1 << 0,
    AMD_PERMLANE_BOUND_CTRL = 1 << 1,
};

enum amd_sdwa_sel {
    AMD_SDWA_BYTE_0,
    AMD_SDWA_BYTE_1,
    AMD_SDWA_BYTE_2,
    AMD_SDWA_BYTE_3,
    AMD_SDWA_WORD_0,
    AMD_SDWA_WORD_1,
    AMD_SDWA_DWORD,
};

enum amd_sdwa_unused {
    AMD_SDWA_UNUSED_PAD,
    AMD_SDWA_UNUSED_SEXT,
    AMD_SDWA_UNUSED_PRESERVE,
};

/* Add the four 2-bit lanes, the distance (1 to 15) or the lane or mask (0 to 15) to these. */
enum amd_dpp_control {
    AMD_DPP_QUAD_PERM = 0x000,
    AMD_DPP_ROW_SHL = 0x100,
    AMD_DPP_ROW_SHR = 0x110,
    AMD_DPP_ROW_ROR = 0x120,
    AMD_DPP_ROW_MIRROR = 0x140,      /* takes nothing */
    AMD_DPP_ROW_HALF_MIRROR = 0x141, /* takes nothing */
    AMD_DPP_ROW_SHARE = 0x150,
    AMD_DPP_ROW_XMASK = 0x160,
};

struct amd_sdwa {
    uint8_t dst_sel; /* enum amd_sdwa_sel; comparisons have none */
    uint8_t dst_unused;
    uint8_t src_sel[2];
    uint8_t sext; /* a bit for each source */
};

struct amd_dpp {
    uint32_t control; /* DPP16: enum amd_dpp_control. DPP8: eight 3-bit lane numbers. */
    uint8_t row_mask; /* DPP16 only, like the next two */
    uint8_t bank_mask;
    bool bound_ctrl;
    bool fetch_inactive;
};

enum amd_image_dim {
    AMD_DIM_1D,
    AMD_DIM_2D,
    AMD_DIM_3D,
    AMD_DIM_CUBE,
    AMD_DIM_1D_ARRAY,
    AMD_DIM_2D_ARRAY,
    AMD_DIM_2D_MSAA,
    AMD_DIM_2D_MSAA_ARRAY,
    AMD_DIM_COUNT,
};

/* The cache policy of an image instruction is in `memory`. */
struct amd_image {
    uint8_t dmask; /* the channels that it moves; of a gather, the one that it reads */
    uint8_t dim;   /* enum amd_image_dim */
    bool unorm;
    bool tfe; /* one more register follows the result */
    bool a16;
    bool d16;
};

enum amd_export_target {
    AMD_EXPORT_MRT0 = 0,
    AMD_EXPORT_MRTZ = 8,
    AMD_EXPORT_NULL = 9,
    AMD_EXPORT_POS0 = 12,
    AMD_EXPORT_PRIM = 20,
    AMD_EXPORT_PARAM0 = 32,
};

#define AMD_EXPORT_POSITIONS 5
#define AMD_EXPORT_PARAMS 32

/* An export has the sources that `enabled` names. If it is compressed, source 0 holds the halves of
 * bits 0 and 1, and source 1 those of bits 2 and 3. */
struct amd_export {
    uint8_t target; /* enum amd_export_target */
    uint8_t enabled;
    bool compressed;
    bool done;
    bool valid_mask;
};

/* What v_interp_mov_f32 reads. */
enum amd_interpolation_parameter {
    AMD_INTERPOLATION_P10,
    AMD_INTERPOLATION_P20,
    AMD_INTERPOLATION_P0,
};

struct amd_interpolation {
    uint8_t attribute;
    uint8_t channel;
    uint8_t parameter; /* enum amd_interpolation_parameter */
    bool high;         /* the 16-bit opcodes only */
};

struct amd_memory {
    int32_t offset;  /* in bytes, but see AMD_OP_PAIR; ds_swizzle_b32 keeps its pattern here */
    uint8_t offset1; /* AMD_OP_PAIR only */
    uint8_t format;  /* MTBUF only */
    bool glc;
    bool slc;
    bool dlc;
    bool offen; /* MUBUF and MTBUF only, like the next */
    bool idxen;
    bool gds; /* DS only */
};

/* One instruction. Start from zero and fill in what the opcode and the form use.
 *
 * Operands are explicit even where the encoding implies them: outside VOP3 a lane mask is
 * AMD_REG_VCC_LO, and the constant of v_fmamk (source 1) or v_fmaak (source 2) is AMD_REG_LITERAL.
 * v_cmpx has no `dst`. The accumulator of v_fmac is `dst`, not a source. A buffer atomic with glc
 * has `dst` equal to its data. A global or scratch access without a scalar base, a scratch access
 * without a vector address and a scalar load without a scalar offset have AMD_REG_NULL there.
 * Operands that the instruction lacks are ignored, and decode as AMD_REG_NULL. */
struct amd_instr {
    uint16_t op;  /* enum amd_op */
    uint8_t form; /* enum amd_form */

    uint16_t dst;
    uint16_t carry;
    uint16_t src[AMD_MAX_SOURCES];
    uint16_t immediate; /* SOPK and SOPP */
    uint32_t literal;

    /* These five have a bit for each source. In VOP3P `neg` and `op_sel` are for the low half, and
     * a plain packed operation has op_sel_hi set for every source. */
    uint8_t neg;
    uint8_t abs;
    uint8_t op_sel;
    uint8_t op_sel_hi;
    uint8_t neg_hi;
    uint8_t omod; /* enum amd_omod */
    bool clamp;

    struct amd_sdwa sdwa;
    struct amd_dpp dpp;
    struct amd_memory memory;
    struct amd_image image;
    struct amd_export export;
    struct amd_interpolation interpolation;

    /* The VGPRs of an image instruction's address, as many as amd_source_dwords says. They need not
     * be consecutive, and the first is also its source AMD_SRC_ADDRESS. */
    uint16_t addresses[AMD_MAX_IMAGE_ADDRESSES];
};

/* Reads the instruction at the start of `words`. Returns its length in dwords, or 0 with a static
 * text in `reason`: an unknown opcode, reserved bits, illegal operands, or too few words. */
unsigned amd_decode(const uint32_t *words, size_t word_count, unsigned wave_size,
                    struct amd_instr *instr, const char **reason);

/* Returns the number of dwords written, or 0 with a static text in `reason` if the hardware cannot
 * encode the instruction. The form is never changed to make it fit. */
unsigned amd_encode(const struct amd_instr *instr, unsigned wave_size,
                    uint32_t words[AMD_MAX_INSTR_DWORDS], const char **reason);

/* Writes an instruction that amd_decode gave or amd_encode accepts as LLVM does, without a newline.
 * Returns the length. */
size_t amd_print(const struct amd_instr *instr, unsigned wave_size,
                 char text[AMD_MAX_INSTR_TEXT_B]);

/* How many registers an operand of this instruction covers; 0 if it lacks the operand. Unlike the
 * opcode's types, these follow the addressing mode and an atomic's glc. */
unsigned amd_dst_dwords(const struct amd_instr *instr, unsigned wave_size);
unsigned amd_source_dwords(const struct amd_instr *instr, unsigned source, unsigned wave_size);

/* How many coordinates, and how many gradients in one direction, an image instruction takes. */
unsigned amd_image_coordinates(enum amd_image_dim dim);
unsigned amd_image_gradients(enum amd_image_dim dim);

/* A bit for each source that takes neg and abs. */
unsigned amd_modifiable_sources(enum amd_op op);

static inline bool amd_op_has(enum amd_op op, uint32_t flags)
{
    return (amd_op_infos[op].flags & flags) != 0;
}

static inline bool amd_op_has_form(enum amd_op op, enum amd_form form)
{
    return (amd_op_infos[op].forms >> form) & 1;
}

static inline bool amd_is_salu(enum amd_encoding encoding)
{
    return encoding <= AMD_ENC_SOPP;
}

static inline bool amd_is_valu(enum amd_encoding encoding)
{
    return encoding >= AMD_ENC_VOP1 && encoding <= AMD_ENC_VOP3P;
}

/* Whether an encoding goes through the vector caches; DS does not. */
static inline bool amd_is_vmem(enum amd_encoding encoding)
{
    return encoding >= AMD_ENC_MUBUF && encoding <= AMD_ENC_MIMG;
}

/* ---- Types and constants ---- */

/* The size of each type; 0 for a lane mask. */
extern const uint8_t amd_type_sizes_B[AMD_TYPE_COUNT];

static inline unsigned amd_type_dwords(enum amd_type type, unsigned wave_size)
{
    return type == AMD_TYPE_MASK ? wave_size / 32 : (amd_type_sizes_B[type] + 3U) / 4;
}

static inline bool amd_type_is_float(enum amd_type type)
{
    return type == AMD_TYPE_F16 || type == AMD_TYPE_F32 || type == AMD_TYPE_F16X2 ||
           type == AMD_TYPE_F64;
}

static inline bool amd_type_is_signed(enum amd_type type)
{
    return type == AMD_TYPE_I8 || type == AMD_TYPE_I16 || type == AMD_TYPE_I32 ||
           type == AMD_TYPE_I16X2 || type == AMD_TYPE_I64;
}

static inline bool amd_reg_is_vgpr(unsigned reg)
{
    return reg >= AMD_REG_VGPR0;
}

/* SGPRs and the other scalar registers that can be written: VCC, M0, EXEC and so on. */
static inline bool amd_reg_is_scalar(unsigned reg)
{
    return reg < AMD_REG_INT_0;
}

static inline bool amd_reg_is_inline_constant(unsigned reg)
{
    return (reg >= AMD_REG_INT_0 && reg <= AMD_REG_INT_MINUS_16) ||
           (reg >= AMD_REG_FLOAT_HALF && reg <= AMD_REG_FLOAT_INV_2PI);
}

/* The inline constant that gives these bits to a source of this type, or AMD_REG_LITERAL. For a
 * packed type the bits are the whole register, before op_sel. */
enum amd_reg amd_inline_constant(uint64_t bits, enum amd_type type);

/* The bits that a source of this type reads from an inline constant. */
uint64_t amd_inline_constant_bits(enum amd_reg reg, enum amd_type type);

/* The bits that a source of this type reads from a literal: it is the high half of an f64, and is
 * extended to a 64-bit integer as the type's sign says. */
uint64_t amd_literal_bits(uint32_t literal, enum amd_type type);

/* ---- The immediates of s_waitcnt, s_getreg and s_setreg ---- */

/* The largest counts, which wait for nothing. vscnt is the immediate of s_waitcnt_vscnt. */
#define AMD_MAX_VMCNT 63
#define AMD_MAX_EXPCNT 7
#define AMD_MAX_LGKMCNT 63
#define AMD_MAX_VSCNT 63

struct amd_waitcnt {
    uint8_t vmcnt;
    uint8_t expcnt;
    uint8_t lgkmcnt;
};

uint16_t amd_waitcnt_pack(struct amd_waitcnt counts);
struct amd_waitcnt amd_waitcnt_unpack(uint16_t immediate);

/* The immediate of s_sendmsg with which a primitive shader asks for room for its exports. */
#define AMD_MSG_GS_ALLOC_REQ 9

enum amd_hwreg_id {
    AMD_HWREG_MODE = 1,
    AMD_HWREG_STATUS = 2,
    AMD_HWREG_TRAPSTS = 3,
    AMD_HWREG_GPR_ALLOC = 5,
    AMD_HWREG_LDS_ALLOC = 6,
    AMD_HWREG_IB_STS = 7,
    AMD_HWREG_SH_MEM_BASES = 15,
    AMD_HWREG_TBA_LO = 16,
    AMD_HWREG_TBA_HI = 17,
    AMD_HWREG_TMA_LO = 18,
    AMD_HWREG_TMA_HI = 19,
    AMD_HWREG_FLAT_SCR_LO = 20,
    AMD_HWREG_FLAT_SCR_HI = 21,
    AMD_HWREG_HW_ID1 = 23,
    AMD_HWREG_HW_ID2 = 24,
    AMD_HWREG_POPS_PACKER = 25,
    AMD_HWREG_SHADER_CYCLES = 29,
};

/* A range of bits in a hardware register. */
struct amd_hwreg {
    uint8_t id; /* enum amd_hwreg_id */
    uint8_t first_bit;
    uint8_t bit_count; /* 1 to 32 */
};

uint16_t amd_hwreg_pack(struct amd_hwreg field);
struct amd_hwreg amd_hwreg_unpack(uint16_t immediate);

#endif
