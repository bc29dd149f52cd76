/* The opcodes of NVIDIA's machine code (SASS), and their modifiers.
 *
 * In the comments d, pd0 and pd1 are dst[NV_DST], dst[NV_DST_P0] and dst[NV_DST_P1]; a, b and c are
 * src[0] to src[2]; p0 and p1 are src[NV_SRC_P0] and src[NV_SRC_P1]. After the semicolon come the
 * members of `struct nv_modifiers` and the flags that the opcode uses. U marks those that also run
 * on the uniform datapath. */
#ifndef HW_NV_ISA_OPCODES_H
#define HW_NV_ISA_OPCODES_H

enum nv_op {
    NV_OP_NONE,

    /* 32-bit floats. Sources take neg and abs. */
    NV_FADD,    /* d = a + b; round, FTZ, SAT */
    NV_FMUL,    /* d = a * b; round, FTZ, FMZ, SAT, function: enum nv_scale */
    NV_FFMA,    /* d = a * b + c; round, FTZ, FMZ, SAT */
    NV_FMNMX,   /* d = p0 ? min(a, b) : max(a, b); FTZ, NAN */
    NV_FSEL,    /* d = p0 ? a : b; FTZ */
    NV_FSET,    /* d = combine(a compare b, p0) ? 1.0 : 0.0; FTZ */
    NV_FSETP,   /* pd0 = combine(a compare b, p0), pd1 = combine(!(a compare b), p0); FTZ */
    NV_FSWZADD, /* a and b added within a quad; lut: 2 bits a lane, round, FTZ, NDV */
    NV_FCHK,    /* pd0 = a / b needs the slow path of a division */
    NV_MUFU,    /* d = function(a): enum nv_mufu; type: F32 or F16 */

    /* 64-bit floats. An immediate is the high half. Sources take neg and abs. */
    NV_DADD,  /* round */
    NV_DMUL,  /* round */
    NV_DFMA,  /* round */
    NV_DSETP, /* as FSETP; a compare of no relation, or of all, stands for MIN and MAX */

    /* Pairs of 16-bit floats. Sources take neg, abs and a swizzle. */
    NV_HADD2,     /* FTZ, SAT, F32: d is the f32 sum of the low lanes */
    NV_HMUL2,     /* FTZ, FMZ, SAT */
    NV_HFMA2,     /* FTZ, FMZ, SAT */
    NV_HFMA2_MMA, /* the same on the tensor unit, without swizzles; sm_90 */
    NV_HMNMX2,    /* as FMNMX; from sm_86 */
    NV_HSET2,     /* a lane of d is all ones where FSET gives 1.0, or with BF is 1.0; FTZ */
    NV_HSETP2,    /* pd0 and pd1 = combine(a compare b, p0) for the two lanes; FTZ, H_AND */

    /* Integers. With X, neg on a source means not, and p0 (and p1) are added as carries. */
    NV_IADD3,     /* U  d = a + b + c, carries to pd0 and pd1; X. a and b cannot both be negated. */
    NV_IMAD,      /* U  d = a * b + c, c may be negated; type: U32 or S32, X */
    NV_IMAD_WIDE, /* U  the same with 64-bit d and c, carry to pd0 */
    NV_IMAD_HI,   /*    the high half of IMAD_WIDE's result */
    NV_VIADD,     /*    d = a + b; sm_90 */
    NV_VIADDMNMX, /*    d = p0 ? min(a + b, c) : max(a + b, c); type; sm_90 */
    NV_LEA,       /* U  d = (a << shift) + b, carry to pd0; X, HI: the high half of c:a << shift,
                   *    SX32: c is a's sign. neg on a applies after the shift. */
    NV_IABS,      /*    d = |a| */
    NV_IMNMX,     /*    d = p0 ? min(a, b) : max(a, b); type: U32 or S32 */
    NV_ISETP,     /* U  as FSETP; type, EX: these are high halves, and p1 is the low ones' result */
    NV_IDP,       /*    d = the dot product of a (type) and b (src_type: U8 or S8), plus c. With a
                   *    16-bit type, of a's halves and b's low or, with HI, high bytes. */

    /* Bits. */
    NV_LOP3, /* U  d = lut(a, b, c), pd0 = (d != 0) | p0, or with PAND & p0 */
    NV_SHF,  /* U  d = the low or HI half of c:a shifted left or RIGHT by b; type, WRAP */
    NV_PRMT, /* U  d = the bytes of c:a that b's nibbles select; function: enum nv_permute */
    NV_SGXT, /* U  d = the low b bits of a, extended as type says; WRAP */
    NV_BMSK, /* U  d = b one-bits, from bit a up; WRAP */
    NV_BREV, /* U  d = a reversed */
    NV_FLO,  /* U  d = the index of a's leading one, or -1; type, SH: 31 - index. neg means not. */
    NV_POPC, /* U  d = the number of a's one-bits. neg means not. */

    /* Conversions of a from src_type to type. A part of a register is picked by a's swizzle. */
    NV_F2F,  /* round, FTZ */
    NV_F2I,  /* round, FTZ, NTZ */
    NV_I2F,  /* round */
    NV_I2FP, /* I2F of 32 bits, with a fixed latency; round: EVEN or ZERO; from sm_86 */
    NV_FRND, /* to a whole number; type and src_type are the same; round, FTZ */
    NV_F2FP, /* d = f16(a) in the high half and f16(b) in the low one; round: EVEN or ZERO; from
                sm_86 */

    /* Moves and predicates. */
    NV_MOV,   /* U  d = a */
    NV_SEL,   /* U  d = p0 ? a : b */
    NV_PLOP3, /* U  pd0 = lut(a, b, c), pd1 = lut1(a, b, c), of predicates; c may be uniform */
    NV_P2R,   /*    d = a with the bits of mask b in byte `function` taken from the predicates */
    NV_R2P,   /*    the predicates in mask b = the bits of a's byte `function` */
    NV_R2UR,  /*    d, a uniform register = a, which is the same in all active threads */
    NV_S2R,   /* U  d = the special register `function` */
    NV_CS2R,  /*    the same with a fixed latency, for clocks and zero; type: U32 or U64 */

    /* Across a warp. */
    NV_SHFL,  /*    d = a from lane b, with clamp and segment mask c, pd0 = in range; function */
    NV_VOTE,  /* U  d = the ballot of p0 (never uniform), pd0 = function(p0): enum nv_vote */
    NV_MATCH, /*    d = the lanes with the same a; function: NV_VOTE_ALL (pd0) or ANY; type */
    NV_REDUX, /*    d, a uniform register = function(a): enum nv_atomic; type; from sm_86 */

    /* Memory. Each access has a type, and all but LDC an address: see `enum nv_source`. */
    NV_LDC,       /* U  d = the constant a, at the further offset b (a GPR; never with U) */
    NV_LDG,       /*    order, scope, evict, WIDE, DESCRIPTOR; where p0 is false, d = 0 */
    NV_STG,       /*    order, scope, evict, WIDE, DESCRIPTOR */
    NV_ATOMG,     /*    function: enum nv_atomic; order, scope, evict, WIDE, DESCRIPTOR */
    NV_ATOMG_CAS, /*    has no base */
    NV_RED,       /*    ATOMG without a result, and without EXCH */
    NV_LDL,       /*    evict */
    NV_STL,       /*    evict */
    NV_LDS,       /*    shift: the address register is scaled by 1 << (0, 2, 3 or 4) */
    NV_STS,       /*    shift */
    NV_ATOMS,     /*    function, shift */
    NV_ATOMS_CAS, /*    has no base; shift, CAST: d = whether it stored, SPIN */
    NV_MEMBAR,    /*    scope, SC */
    NV_CCTL,      /*    function: enum nv_cache_control, on the whole data cache */
    NV_ERRBAR,    /*    waits until earlier accesses can no longer fault */
    NV_CGAERRBAR, /*    the same for a cluster; sm_90 */

    /* Textures. a and b hold the arguments that texture.h lists, and NV_SRC_HANDLE, if it is there,
     * the handle. The channels in `mask` come packed: two in d, the others in NV_DST_UPPER. pd0
     * tells a sparse fault. All take NODEP, and all but TXQ a dimension. */
    NV_TEX,  /* function: enum nv_lod; mode: enum nv_offsets; evict, DC, NDV, SCR */
    NV_TLD,  /* one texel; function: NV_LOD_ZERO or EXPLICIT; mode, evict, MS, SCR */
    NV_TLD4, /* gathers channel `function`; mode, evict, DC, SCR */
    NV_TMML, /* the LOD before (signed) and after clamping, in 16 bits, in 256ths; NDV */
    NV_TXD,  /* with gradients, in one or two dimensions; mode, evict */
    NV_TXQ,  /* function: enum nv_query */

    /* Surfaces. a holds the coordinates, the layer last; b the data; NV_SRC_HANDLE is a GPR. What
     * is out of bounds is dropped or reads as zero. All take dimension, order, scope and evict. */
    NV_SULD,   /* the first 1, 2 or 4 channels, as `mask` says; with no mask, raw bits of `type` */
    NV_SUST,   /* the same */
    NV_SUATOM, /* function: enum nv_atomic; type */
    NV_SUATOM_CAS, /* b is the value to compare with, then the new one; type */
    NV_SURED,      /* SUATOM without a result, and without EXCH */

    /* Attributes, at byte `offset` of the vertex NV_SRC_VERTEX, or with RZ of the thread's own.
     * mode: enum nv_attributes. a is added for a patch, and with PHYS is a result of AL2P. */
    NV_ALD,    /* type: U32, U64, B96 or B128 */
    NV_AST,    /* stores b; the mode is always one of outputs */
    NV_AL2P,   /* d = where the attribute at a + offset is kept */
    NV_ISBERD, /* d = what is at a + offset (sm_86 on) in the buffer `function`: enum nv_isbe */
    NV_OUT,    /* d = the vertex to write after a, in stream b; function: enum nv_output */

    /* Fragments. */
    NV_IPA,    /* d = the attribute at `offset`; function: enum nv_interpolation; mode: enum
                * nv_location; a: for NV_AT_OFFSET, x and y as halves, in 4096ths of a pixel */
    NV_LDTRAM, /* d = the pair AB, or if `function` is 1 the word C, of an attribute's plane */
    NV_PIXLD,  /* d = function: enum nv_pixel */
    NV_KILL,   /* the threads go on as helpers; p0 is a further condition */

    /* Control. A target is `offset` bytes from the next instruction. p0 is a further condition. */
    NV_BRA,  /* function: enum nv_branch; a: a uniform predicate, or for DIV and CONV a mask */
    NV_CALL, /* a branch; the caller keeps the return address in registers */
    NV_RET,  /* to the target plus the 64-bit a */
    NV_EXIT,
    NV_BSSY,     /* barrier d = the active threads; the target is where they reconverge */
    NV_BSYNC,    /* waits for the threads of barrier a */
    NV_BREAK,    /* takes the active threads out of barrier a */
    NV_BMOV,     /* d = a, one a barrier and the other a GPR; CLEAR: barrier a is emptied */
    NV_WARPSYNC, /* waits for the threads in mask a. sm_90 has a GPR, or no a for all. */
    NV_BAR,      /* waits for the workgroup at barrier `function`; DEFER_BLOCKING */
    NV_DEPBAR, /* waits until scoreboard `function` counts at most `shift`, and for those in lut */
    NV_ENDCOLLECTIVE, /* ends what WARPSYNC with COLLECTIVE began; sm_90 */
    NV_YIELD,
    NV_NOP,

    NV_OP_COUNT,
};

enum nv_flag {
    NV_FTZ = 1 << 0, /* denormals are flushed */
    NV_FMZ = 1 << 1, /* that, and zero times anything is zero */
    NV_SAT = 1 << 2,
    NV_NAN = 1 << 3, /* a NaN source gives NaN; from sm_86 */
    NV_NTZ = 1 << 4, /* NaN converts to zero */
    NV_NDV = 1 << 5,
    NV_F32 = 1 << 6,
    NV_BF = 1 << 7,
    NV_H_AND = 1 << 8, /* pd0 is for both lanes, and pd1 its opposite */
    NV_X = 1 << 9,
    NV_EX = 1 << 10,
    NV_HI = 1 << 11,
    NV_SX32 = 1 << 12,
    NV_RIGHT = 1 << 13,
    NV_WRAP = 1 << 14, /* the count is taken modulo the width, not clamped */
    NV_SH = 1 << 15,
    NV_PAND = 1 << 16,
    NV_WIDE = 1 << 17,       /* the address register is a pair; otherwise an unsigned 32 bits */
    NV_DESCRIPTOR = 1 << 18, /* the base is a cache policy, and is not added; from sm_86 */
    NV_CAST = 1 << 19,
    NV_SPIN = 1 << 20,
    NV_SC = 1 << 21, /* sequentially consistent */
    NV_CLEAR = 1 << 22,
    NV_DEFER_BLOCKING = 1 << 23,
    NV_COLLECTIVE = 1 << 24, /* WARPSYNC: the threads run as one up to the target; sm_90 */
    NV_U = 1 << 25,          /* LDS: a hint that threads share addresses; sm_75 */
    NV_SCR = 1 << 26,        /* up to four arguments are shared evenly between a and b */
    NV_DC = 1 << 27,         /* compares with a reference */
    NV_MS = 1 << 28,         /* takes a sample's index */
    NV_NODEP = 1 << 29,      /* helper lanes need no result */
    NV_PHYS = 1 << 30,
};

/* Untyped loads and stores of 32 and 64 bits have U32 and U64. */
enum nv_type {
    NV_TYPE_U32,
    NV_TYPE_S32,
    NV_TYPE_U8,
    NV_TYPE_S8,
    NV_TYPE_U16,
    NV_TYPE_S16,
    NV_TYPE_U64,
    NV_TYPE_S64,
    NV_TYPE_B96,
    NV_TYPE_B128,
    NV_TYPE_F16,
    NV_TYPE_F16X2,
    NV_TYPE_F32,
    NV_TYPE_F64,
    NV_TYPE_COUNT,
};

enum nv_round {
    NV_ROUND_EVEN,
    NV_ROUND_DOWN,
    NV_ROUND_UP,
    NV_ROUND_ZERO,
};

/* A comparison is the set of relations for which it is true. Integers are never unordered. */
enum nv_relation {
    NV_LESS = 1 << 0,
    NV_EQUAL = 1 << 1,
    NV_GREATER = 1 << 2,
    NV_UNORDERED = 1 << 3,
};

enum nv_combine {
    NV_COMBINE_AND,
    NV_COMBINE_OR,
    NV_COMBINE_XOR,
};

/* A truth table is an expression of these. */
enum nv_lut {
    NV_LUT_A = 0xf0,
    NV_LUT_B = 0xcc,
    NV_LUT_C = 0xaa,
};

enum nv_scale {
    NV_SCALE_NONE,
    NV_SCALE_MUL_2,
    NV_SCALE_MUL_4,
    NV_SCALE_MUL_8,
    NV_SCALE_DIV_2,
    NV_SCALE_DIV_4,
    NV_SCALE_DIV_8,
};

/* The sine and the cosine take turns, not radians. The 64H ones work on a double's high half. */
enum nv_mufu {
    NV_MUFU_COS,
    NV_MUFU_SIN,
    NV_MUFU_EX2,
    NV_MUFU_LG2,
    NV_MUFU_RCP,
    NV_MUFU_RSQ,
    NV_MUFU_RCP64H,
    NV_MUFU_RSQ64H,
    NV_MUFU_SQRT,
    NV_MUFU_TANH,
};

enum nv_permute {
    NV_PERMUTE_INDEX,
    NV_PERMUTE_F4E,
    NV_PERMUTE_B4E,
    NV_PERMUTE_RC8,
    NV_PERMUTE_ECL,
    NV_PERMUTE_ECR,
    NV_PERMUTE_RC16,
};

enum nv_shuffle {
    NV_SHUFFLE_IDX,
    NV_SHUFFLE_UP,
    NV_SHUFFLE_DOWN,
    NV_SHUFFLE_BFLY,
};

enum nv_vote {
    NV_VOTE_ALL,
    NV_VOTE_ANY,
    NV_VOTE_EQ,
};

enum nv_atomic {
    NV_ATOMIC_ADD,
    NV_ATOMIC_MIN,
    NV_ATOMIC_MAX,
    NV_ATOMIC_INC,
    NV_ATOMIC_DEC,
    NV_ATOMIC_AND,
    NV_ATOMIC_OR,
    NV_ATOMIC_XOR,
    NV_ATOMIC_EXCH,
};

/* Only strong and MMIO accesses have a scope; atomics are strong. */
enum nv_order {
    NV_ORDER_WEAK,
    NV_ORDER_CONSTANT,
    NV_ORDER_STRONG,
    NV_ORDER_MMIO,
};

enum nv_scope {
    NV_SCOPE_CTA,
    NV_SCOPE_SM,
    NV_SCOPE_GPU,
    NV_SCOPE_SYS,
};

enum nv_evict {
    NV_EVICT_NORMAL,
    NV_EVICT_FIRST,
    NV_EVICT_LAST,
    NV_EVICT_LAST_USE,
    NV_EVICT_UNCHANGED,
    NV_EVICT_NO_ALLOCATE,
};

enum nv_cache_control {
    NV_CCTL_IVALL, /* invalidate */
    NV_CCTL_IVALLP,
    NV_CCTL_WBALL, /* write back */
    NV_CCTL_WBALLP,
};

enum nv_branch {
    NV_BRANCH_PLAIN,
    NV_BRANCH_UNIFORM,   /* taken only if all active threads would take it */
    NV_BRANCH_DIVERGED,  /* taken if the threads of the mask are not all active */
    NV_BRANCH_CONVERGED, /* taken if they are */
};

enum nv_dimension {
    NV_DIMENSION_1D,
    NV_DIMENSION_2D,
    NV_DIMENSION_3D,
    NV_DIMENSION_CUBE,   /* only of textures, as the array of them is */
    NV_DIMENSION_BUFFER, /* only of surfaces; TLD reads one as 1D */
    NV_DIMENSION_1D_ARRAY,
    NV_DIMENSION_2D_ARRAY,
    NV_DIMENSION_CUBE_ARRAY,
};

enum nv_lod {
    NV_LOD_AUTO,
    NV_LOD_ZERO,
    NV_LOD_BIAS,
    NV_LOD_EXPLICIT,
    NV_LOD_CLAMP,
    NV_LOD_BIAS_CLAMP,
};

enum nv_offsets {
    NV_OFFSETS_NONE,
    NV_OFFSETS_SHARED,
    NV_OFFSETS_EACH, /* TLD4: a pair for each of the four texels */
};

enum nv_query {
    NV_QUERY_DIMENSION,       /* width, height, depth or layers, and levels */
    NV_QUERY_TEXTURE_TYPE,    /* the third channel is the number of samples */
    NV_QUERY_SAMPLE_POSITION, /* x and y as halves, from the centre, in 4096ths of a pixel */
};

enum nv_attributes {
    NV_INPUTS,
    NV_OUTPUTS,
    NV_PATCH_INPUTS,
    NV_PATCH_OUTPUTS,
};

enum nv_isbe {
    NV_ISBE_MAP, /* from a primitive's vertices to what ALD takes as a vertex */
    NV_ISBE_PATCH,
    NV_ISBE_PRIMITIVE,
    NV_ISBE_ATTRIBUTE,
};

enum nv_output {
    NV_OUTPUT_FINAL, /* before the shader exits; it has neither d nor b */
    NV_OUTPUT_EMIT,
    NV_OUTPUT_CUT, /* has no b */
    NV_OUTPUT_EMIT_THEN_CUT,
};

enum nv_interpolation {
    NV_INTERPOLATE_PASS, /* linearly in the window; the program header says if it is over w */
    NV_INTERPOLATE_CONSTANT,
    NV_INTERPOLATE_STATE,
};

enum nv_location {
    NV_AT_CENTER,
    NV_AT_CENTROID,
    NV_AT_OFFSET,
};

enum nv_pixel {
    NV_PIXEL_SAMPLE_COUNT,
    NV_PIXEL_COVERAGE,
    NV_PIXEL_CENTROID_OFFSET,
    NV_PIXEL_SAMPLE_INDEX,
    NV_PIXEL_INNER_COVERAGE,
};

enum nv_special {
    NV_SR_LANEID = 0x00,
    NV_SR_VIRTCFG = 0x02,
    NV_SR_VIRTID = 0x03,
    NV_SR_PRIM_TYPE = 0x10, /* its second byte is the number of a patch's vertices */
    NV_SR_INVOCATION_ID = 0x11,
    NV_SR_THREAD_KILL = 0x13,     /* not zero in a helper lane */
    NV_SR_INVOCATION_INFO = 0x1d, /* bytes 0 and 2, multiplied: a primitive's place in the map */
    NV_SR_TID = 0x20,             /* x, y and z together */
    NV_SR_TID_X = 0x21,
    NV_SR_TID_Y = 0x22,
    NV_SR_TID_Z = 0x23,
    NV_SR_CTAID_X = 0x25,
    NV_SR_CTAID_Y = 0x26,
    NV_SR_CTAID_Z = 0x27,
    NV_SR_EQMASK = 0x38,
    NV_SR_LTMASK = 0x39,
    NV_SR_LEMASK = 0x3a,
    NV_SR_GTMASK = 0x3b,
    NV_SR_GEMASK = 0x3c,
    NV_SR_VIRTUALSMID = 0x43,
    NV_SR_CLOCKLO = 0x50,
    NV_SR_CLOCKHI = 0x51,
    NV_SR_GLOBALTIMERLO = 0x52,
    NV_SR_GLOBALTIMERHI = 0x53,
    NV_SR_CGA_CTA_ID = 0x88, /* sm_90 */
    NV_SR_ZERO = 0xff,
};

#endif
