/* Where each opcode keeps its modifiers and operands, listed in the order of nvdisasm's text. */
#include "hw/nv/isa/choices.h"
#include "hw/nv/isa/graphics_choices.h"

/* clang-format off */

/* ---- The vocabulary: each macro is a field, and takes further members after its own. ---- */

#define MODIFIER(member) offsetof(struct nv_modifiers, member)
#define FROM(sm) .first_sm = (sm)
#define UNTIL(sm) .last_sm = (sm)
#define WITH(names) .options = (names)

#define TEXT(words, ...) {NV_FIELD_TEXT, .text = (words), __VA_ARGS__}
#define WORD(words) {NV_FIELD_WORD, .text = (words)}
#define FIXED(low, count, bits, ...) {NV_FIELD_FIXED, low, count, .value = (bits), __VA_ARGS__}
#define SPARE(low, count, bits, ...) {NV_FIELD_SPARE, low, count, .value = (bits), __VA_ARGS__}
#define BIT(flag, low, words, ...) {NV_FIELD_FLAG, low, .value = (flag), .text = words, __VA_ARGS__}
#define MAY(name, low, ...) BIT(NV_##name, low, "." #name, __VA_ARGS__)
#define HAS(name, low) MAY(name, low, WITH(NV_FIELD_REQUIRED))
#define CHOICE(member, low, count, list, ...) \
    {NV_FIELD_CHOICE, low, count, .slot = MODIFIER(member), .choices = (list), __VA_ARGS__}
#define PAIR(member, low, count, list, ...) \
    {NV_FIELD_PAIR_CHOICE, low, count, .slot = MODIFIER(member), .choices = (list), __VA_ARGS__}
#define NUMBER(member, low, count, ...) \
    {NV_FIELD_NUMBER, low, count, .slot = MODIFIER(member), __VA_ARGS__}

#define DST(index, file, low, ...) \
    {NV_FIELD_DST, low, .slot = (index), .value = NV_FILE_##file, __VA_ARGS__}
#define SRC(index, file, low, ...) \
    {NV_FIELD_SOURCE, low, .slot = (index), .value = NV_FILE_##file, __VA_ARGS__}
#define SHORT_IMMEDIATE(index, low, count) {NV_FIELD_SHORT_IMMEDIATE, low, count, .slot = (index)}
#define CONSTANT(file, index_bit) {NV_FIELD_CONSTANT, index_bit, .value = NV_FILE_##file}

#define D DST(NV_DST, GPR, 16, )
#define PD0(...) DST(NV_DST_P0, PRED, 81, __VA_ARGS__)
#define PD1(...) DST(NV_DST_P1, PRED, 84, __VA_ARGS__)
#define P0(...) SRC(NV_SRC_P0, PRED, 87, __VA_ARGS__)
#define OPTIONAL WITH(NV_FIELD_OPTIONAL)
#define FALSE WITH(NV_FIELD_FALSE)

/* The slots of arithmetic, with what they hold. */
#define A(...) {NV_FIELD_A, .slot = 0, __VA_ARGS__}
#define B(...) {NV_FIELD_B, .slot = 1, __VA_ARGS__}
#define C(...) {NV_FIELD_C, .slot = 2, __VA_ARGS__}
#define B_OR_C(...) {NV_FIELD_B_OR_C, .slot = 1, __VA_ARGS__}
#define ONLY(...) {NV_FIELD_B, .slot = 0, __VA_ARGS__}

#define FLOAT(name) .format = NV_FORMAT_##name, WITH(NV_FIELD_NEG | NV_FIELD_ABS)
#define F32 FLOAT(F32)
#define F64 FLOAT(F64)
#define HALVES FLOAT(F16X2)
#define BITS .format = NV_FORMAT_UNSIGNED
#define INVERTIBLE BITS, WITH(NV_FIELD_NEG | NV_FIELD_NOT)
#define INT .format = NV_FORMAT_SIGNED
#define TERM INT, WITH(NV_FIELD_NEG)
#define X_TERM INT, WITH(NV_FIELD_NEG | NV_FIELD_NOT)

/* Groups of fields that many opcodes share. */
#define FTZ MAY(FTZ, 80, )
#define FMZ MAY(FMZ, 76, )
#define SAT MAY(SAT, 77, )
#define ROUND CHOICE(round, 78, 2, rounding, )
#define SIGN CHOICE(type, 73, 1, signs, )
#define COMPARE CHOICE(compare, 76, 4, float_relations, )
#define COMBINE(low) CHOICE(combine, low, 2, combinations, )
#define NO_C SPARE(64, 8, 0, )
#define ZERO_C SPARE(64, 8, NV_RZ, )
#define NO_CARRY(low) SPARE(low, 4, 0xf, )
#define NO_PD0 FIXED(81, 3, NV_PT, )
#define NARROW {NV_FIELD_WIDTH, .value = false}
#define WIDE {NV_FIELD_WIDTH, .value = true}

#define LAYOUTS(...) ((const struct nv_instr_layout[]){__VA_ARGS__, {0}})
#define FIELDS(...) .fields = ((const struct nv_field[]){__VA_ARGS__, {0}})

#define FORM(name) (1 << NV_FORM_##name)
#define FORMS_B (FORM(REGISTERS) | NV_FORMS_B)
#define FORMS_C (FORM(REGISTERS) | NV_FORMS_C)
#define FORMS_ANY (FORMS_B | FORMS_C)
#define ALU(number, which) .opcode = (number), .forms = (which)
#define UALU(number) \
    .uniform_opcode = (number), .uniform_forms = FORM(REGISTERS) | FORM(B_IMMEDIATE)
#define UALU_ANY(number) UALU(number) | FORM(C_IMMEDIATE)
#define OPCODE(number) .opcode = (number)
#define UNIFORM(number) .uniform_opcode = (number)

/* ---- Rows that recur with small differences ---- */

#define IMAD_WIDE(number, ...) \
    {ALU(number, FORMS_ANY & ~FORM(C_IMMEDIATE)), __VA_ARGS__ \
     FIELDS(SIGN, NO_CARRY(87), D, PD0(OPTIONAL), A(INT), B(INT), C(TERM))}, \
    {ALU(number, FORMS_ANY & ~FORM(C_IMMEDIATE)), __VA_ARGS__ \
     FIELDS(SIGN, HAS(X, 74), D, PD0(OPTIONAL), A(INT), B(INT), C(X_TERM), P0(FALSE))}

#define LEA_TERM(names) BITS, WITH(names)
#define LEA_START(names) D, PD0(OPTIONAL), A(LEA_TERM(names)), B(LEA_TERM(names))
#define LEA_SUM NO_CARRY(87), LEA_START(NV_FIELD_NEG)
#define LEA_X_SUM LEA_START(NV_FIELD_NEG | NV_FIELD_NOT)
#define LEA_SHIFT NUMBER(shift, 75, 5, )
#define LEA ALU(0x011, FORMS_B), UALU(0x091)

#define ISETP_TEST CHOICE(compare, 76, 3, integer_relations, ), SIGN, COMBINE(74)

#define F2F FTZ, CHOICE(type, 75, 2, named_floats, ), CHOICE(src_type, 84, 2, named_floats, ), \
    ROUND, D, ONLY(FLOAT(SRC_TYPE))
#define F2I FTZ, CHOICE(type, 75, 2, integers, .extra_bit = 72), \
    CHOICE(src_type, 84, 2, floats, ), \
    CHOICE(round, 78, 2, whole_rounding, ), MAY(NTZ, 77, ), D, ONLY(FLOAT(SRC_TYPE))
#define I2F CHOICE(type, 75, 2, floats, ), CHOICE(src_type, 84, 2, integers, .extra_bit = 74), \
    ROUND, D, ONLY(.format = NV_FORMAT_SRC_TYPE)
#define FRND FTZ, PAIR(type, 75, 2, equal_floats, .extra_bit = 84, .value = 2), \
    CHOICE(round, 78, 2, whole_rounding, ), D, ONLY(FLOAT(SRC_TYPE))

#define PLOP3(c_file, ...) TEXT(".LUT", ), PD0(), PD1(), SRC(0, PRED, 87, ), SRC(1, PRED, 77, ), \
    SRC(2, c_file, 68, __VA_ARGS__), NUMBER(lut, 64, 3, .extra_bit = 72, .value = 5), \
    NUMBER(lut1, 16, 8, )
#define SHFL CHOICE(function, 58, 2, shuffles, ), PD0(), D, SRC(0, GPR, 24, )
#define SPECIAL NUMBER(function, 72, 8, .format = NV_FORMAT_SPECIAL)
#define MATCH(which) CHOICE(function, 79, 1, which, ), CHOICE(type, 73, 1, match_types, )

/* ---- Memory ---- */

#define ADDRESS {NV_FIELD_ADDRESS, .slot = NV_SRC_ADDRESS}
#define DATA SRC(NV_SRC_DATA, GPR, 32, )
#define DATA1 SRC(NV_SRC_DATA1, GPR, 64, )
#define NO_DATA1 SPARE(64, 8, NV_RZ, UNTIL(75))
#define BASE(low) {NV_FIELD_BASE, .bit = (low)}, FIXED(91, 1, 1, )
#define SIZE CHOICE(type, 73, 3, memory_types, )
#define CONSTANT_SIZE CHOICE(type, 73, 3, constant_types, )
#define EVICT CHOICE(evict, 84, 3, evictions, )
#define STRIDE CHOICE(shift, 78, 2, strides, )
#define ORDER(sm75_list, list) CHOICE(order, 79, 2, sm75_list, UNTIL(75)), \
    CHOICE(scope, 77, 2, scopes, UNTIL(75)), PAIR(order, 77, 4, list, FROM(86))

/* With a base, .E is about the base, and another bit gives the address register's width. */
#define WITHOUT_BASE BIT(NV_WIDE, 72, ".E", )
#define WITH_BASE(low, wide_bit, descriptor_bit) TEXT(".E", ), FIXED(72, 1, 1, ), BASE(low), \
    BIT(NV_WIDE, wide_bit, "", ), BIT(NV_DESCRIPTOR, descriptor_bit, "", FROM(86))

#define LDG EVICT, SIZE, ORDER(sm75_load_orders, load_orders), NO_PD0, D, ADDRESS, \
    SRC(NV_SRC_P0, PRED, 64, WITH(NV_FIELD_OPTIONAL | NV_FIELD_REVERSED))
#define STG EVICT, SIZE, ORDER(sm75_store_orders, store_orders), ADDRESS, DATA

#define INTEGER_ATOMIC(count) CHOICE(function, 87, count, atomics, ), EVICT, \
    CHOICE(type, 73, 3, atomic_types, UNTIL(89)), \
    CHOICE(type, 73, 3, sm90_integer_atomic_types, FROM(90))
#define FLOAT_ATOMIC CHOICE(function, 87, 3, only_add, ), EVICT, \
    CHOICE(type, 73, 4, sm90_float_atomic_types, )
#define ATOMIC_ORDER ORDER(sm75_atomic_orders, store_orders)
#define ATOMG ATOMIC_ORDER, NO_PD0, WORD("PT"), D, ADDRESS, DATA
#define RED ATOMIC_ORDER, SPARE(16, 8, 0, ), ADDRESS, DATA
#define ATOMS_TYPE CHOICE(type, 73, 2, shared_atomic_types, )
#define ATOMS CHOICE(function, 87, 4, atomics, ), ATOMS_TYPE, STRIDE, D, ADDRESS, DATA

/* ---- Textures and surfaces ---- */

/* A layout for each place of the handle: among the arguments, in a bank, in uniform registers.
 * `row` takes what stands after the mnemonic for it, then its operands. */
#define NOTHING TEXT("", )
#define TEXTURE(bindless, banked, row) LAYOUTS( \
    {OPCODE(bindless), FIELDS(FIXED(59, 1, 1, ), row(TEXT(".B", ), NOTHING))}, \
    {OPCODE(banked), FIELDS(row(NOTHING, {.kind = NV_FIELD_HANDLE}))}, \
    {OPCODE((banked) | 0x400), \
     FIELDS(FIXED(91, 1, 1, ), \
            row(NOTHING, SRC(NV_SRC_HANDLE, UGPR, 40, WITH(NV_FIELD_REQUIRED)), WORD("0x0")))})

#define SCR MAY(SCR, 60, )
#define NODEP MAY(NODEP, 90, )
#define OFFSETS(count) CHOICE(mode, 76, count, offset_modes, )
#define TEXELS DST(NV_DST_UPPER, GPR, 64, ), D, SRC(0, GPR, 24, )
#define LOOKUP(list, ...) TEXELS, SRC(1, GPR, 32, OPTIONAL), __VA_ARGS__, \
    CHOICE(dimension, 61, 3, list, ), NUMBER(mask, 72, 4, .format = NV_FORMAT_CHANNELS)

#define TEX(suffix, ...) SCR, suffix, CHOICE(function, 87, 3, lods, ), OFFSETS(1), MAY(DC, 78, ), \
    EVICT, MAY(NDV, 77, ), NODEP, PD0(OPTIONAL), LOOKUP(dimensions, __VA_ARGS__)
#define TLD(suffix, ...) SCR, suffix, CHOICE(function, 87, 3, fetch_lods, ), OFFSETS(1), EVICT, \
    MAY(MS, 78, ), NODEP, PD0(OPTIONAL), LOOKUP(fetch_dimensions, __VA_ARGS__)
#define TLD4(suffix, ...) SCR, CHOICE(function, 87, 2, gathered_channels, ), suffix, OFFSETS(2), \
    MAY(DC, 78, ), EVICT, NODEP, PD0(OPTIONAL), LOOKUP(gather_dimensions, __VA_ARGS__)
#define TMML(suffix, ...) suffix, TEXT(".LOD", ), MAY(NDV, 77, ), NODEP, \
    LOOKUP(dimensions, __VA_ARGS__)
#define TXD(suffix, ...) suffix, OFFSETS(1), EVICT, NODEP, PD0(OPTIONAL), \
    LOOKUP(gradient_dimensions, __VA_ARGS__)
#define TXQ(suffix, ...) suffix, NODEP, TEXELS, CHOICE(function, 62, 2, queries, ), __VA_ARGS__, \
    NUMBER(mask, 72, 4, )

#define SURFACE(kind) TEXT(kind, ), CHOICE(dimension, 61, 3, surface_dimensions, )
#define FORMATTED(orders) SURFACE(".P"), EVICT, ORDER(sm75_store_orders, orders), \
    CHOICE(mask, 72, 4, surface_channels, ), TEXT(".IGN", )
#define RAW(orders) SURFACE(".D"), EVICT, SIZE, ORDER(sm75_store_orders, orders), TEXT(".IGN", )
#define COORDINATES {NV_FIELD_COORDINATES, 24, .slot = NV_SRC_ADDRESS, .value = NV_FILE_GPR}
#define SURFACE_HANDLE SRC(NV_SRC_HANDLE, GPR, 64, )
#define SURFACE_ATOMIC(count) SURFACE(".D"), CHOICE(function, 87, count, atomics, ), EVICT, \
    CHOICE(type, 73, 3, surface_atomic_types, ), ATOMIC_ORDER, TEXT(".IGN", )

/* ---- Attributes ---- */

#define ATTRIBUTE {NV_FIELD_ATTRIBUTE, 40, 10, .extra_bit = 24}
#define ATTRIBUTE_SIZE MAY(PHYS, 77, ), CHOICE(type, 74, 2, attribute_types, )
#define CUT CHOICE(function, 78, 2, only_cut, ), D, SRC(0, GPR, 24, ), WORD("RZ")
#define INTERPOLANT {NV_FIELD_ATTRIBUTE, 64, 8, .value = 2}
#define IPA(locations) CHOICE(function, 78, 2, interpolations, ), \
    CHOICE(mode, 76, 2, locations, ), NO_PD0, D, INTERPOLANT

/* ---- Control ---- */

#define CONDITION P0(OPTIONAL)
#define TARGET {NV_FIELD_TARGET, .width = 48}

const struct nv_instr_layout *const nv_layouts[NV_OP_COUNT] = {
    [NV_FADD] = LAYOUTS({ALU(0x021, FORMS_C),
        FIELDS(FTZ, ROUND, SAT, NO_C, D, A(F32), B_OR_C(F32))}),
    [NV_FMUL] = LAYOUTS({ALU(0x020, FORMS_B),
        FIELDS(FTZ, FMZ, CHOICE(function, 84, 3, scales, ), ROUND, SAT, NO_C, D, A(F32), B(F32))}),
    [NV_FFMA] = LAYOUTS({ALU(0x023, FORMS_ANY),
        FIELDS(FTZ, FMZ, ROUND, SAT, D, A(F32), B(F32), C(F32))}),
    [NV_FMNMX] = LAYOUTS({ALU(0x009, FORMS_B),
        FIELDS(FTZ, BIT(NV_NAN, 81, ".NAN", FROM(86)), NO_C, D, A(F32), B(F32), P0())}),
    [NV_FSEL] = LAYOUTS({ALU(0x008, FORMS_B), FIELDS(FTZ, D, A(F32), B(F32), P0())}),
    [NV_FSET] = LAYOUTS({ALU(0x00a, FORMS_B),
        FIELDS(TEXT(".BF", ), COMPARE, FTZ, COMBINE(74), D, A(F32), B(F32), P0())}),
    [NV_FSETP] = LAYOUTS({ALU(0x00b, FORMS_B),
        FIELDS(COMPARE, FTZ, COMBINE(74), PD0(), PD1(), A(F32), B(F32), P0())}),
    [NV_FSWZADD] = LAYOUTS({OPCODE(0x822),
        FIELDS(FTZ, ROUND, MAY(NDV, 77, ), D, SRC(0, GPR, 24, ), SRC(1, GPR, 64, ),
               NUMBER(lut, 32, 8, .format = NV_FORMAT_QUAD_OPERATIONS))}),
    [NV_FCHK] = LAYOUTS({ALU(0x102, FORMS_B), FIELDS(PD0(), A(F32), B(F32))}),
    [NV_MUFU] = LAYOUTS({ALU(0x108, FORMS_B),
        FIELDS(CHOICE(function, 74, 4, mufu_functions, ),
               CHOICE(type, 73, 1, mufu_types, UNTIL(89)),
               CHOICE(type, 72, 1, mufu_types, FROM(90)), D, ONLY(FLOAT(TYPE)))}),

    [NV_DADD] = LAYOUTS({ALU(0x029, FORMS_C),
        FIELDS(ROUND, D, A(F64), {NV_FIELD_C, .slot = 1, F64})}),
    [NV_DMUL] = LAYOUTS({ALU(0x028, FORMS_B), FIELDS(ROUND, D, A(F64), B(F64))}),
    [NV_DFMA] = LAYOUTS({ALU(0x02b, FORMS_ANY), FIELDS(ROUND, D, A(F64), B(F64), C(F64))}),
    [NV_DSETP] = LAYOUTS({ALU(0x02a, FORMS_C),
        FIELDS(CHOICE(compare, 76, 4, double_relations, ), COMBINE(74), PD0(), PD1(), A(F64),
               B_OR_C(F64), P0())}),

    [NV_HADD2] = LAYOUTS(
        {ALU(0x030, FORMS_C), FIELDS(FTZ, SAT, D, A(HALVES), B_OR_C(HALVES))},
        {ALU(0x030, FORMS_C),
         FIELDS(BIT(NV_F32, 78, ".F32", WITH(NV_FIELD_REQUIRED)), FTZ, SAT, D,
                A(.format = NV_FORMAT_F16X2, WITH(NV_FIELD_NEG)), B_OR_C(HALVES))}),
    [NV_HMUL2] = LAYOUTS({ALU(0x032, FORMS_B), FIELDS(FTZ, FMZ, SAT, D, A(HALVES), B(HALVES))}),
    [NV_HFMA2] = LAYOUTS({ALU(0x031, FORMS_ANY),
        FIELDS(FTZ, FMZ, SAT, D, A(HALVES), B(HALVES), C(HALVES))}),
    [NV_HFMA2_MMA] = LAYOUTS({ALU(0x035, FORMS_ANY),
        FIELDS(FTZ, FMZ, SAT, D, A(FLOAT(F16X2_PLAIN)), B(FLOAT(F16X2_PLAIN)),
               C(FLOAT(F16X2_PLAIN)))}),
    [NV_HMNMX2] = LAYOUTS({ALU(0x040, FORMS_B),
        FIELDS(FTZ, BIT(NV_NAN, 81, ".NAN", ), D, A(HALVES), B(HALVES), P0())}),
    [NV_HSET2] = LAYOUTS({ALU(0x033, FORMS_C),
        FIELDS(MAY(BF, 71, ), COMPARE, FTZ, COMBINE(69), D, A(HALVES), B_OR_C(HALVES), P0())}),
    [NV_HSETP2] = LAYOUTS({ALU(0x034, FORMS_C),
        FIELDS(COMPARE, MAY(H_AND, 71, ), FTZ, COMBINE(69), PD0(), PD1(), A(HALVES), B_OR_C(HALVES),
               P0())}),

    [NV_IADD3] = LAYOUTS(
        {ALU(0x010, FORMS_B), UALU(0x090),
         FIELDS(NO_CARRY(87), NO_CARRY(77), D, PD0(OPTIONAL), PD1(OPTIONAL), A(TERM), B(TERM),
                C(TERM))},
        {ALU(0x010, FORMS_B), UALU(0x090),
         FIELDS(HAS(X, 74), D, PD0(OPTIONAL), PD1(OPTIONAL), A(X_TERM), B(X_TERM), C(X_TERM),
                P0(FALSE), SRC(NV_SRC_P1, PRED, 77, FALSE))}),
    [NV_IMAD] = LAYOUTS(
        {ALU(0x024, FORMS_ANY), UALU_ANY(0x0a4),
         FIELDS({.kind = NV_FIELD_IMAD_ALIAS}, SIGN, NO_PD0, NO_CARRY(87), D, A(INT), B(INT),
                C(TERM))},
        {ALU(0x024, FORMS_ANY), UALU_ANY(0x0a4),
         FIELDS(SIGN, HAS(X, 74), NO_PD0, D, A(INT), B(INT), C(X_TERM), P0(FALSE))}),
    [NV_IMAD_WIDE] = LAYOUTS(IMAD_WIDE(0x025, UALU(0x0a5), )),
    [NV_IMAD_HI] = LAYOUTS(IMAD_WIDE(0x027, )),
    [NV_VIADD] = LAYOUTS({ALU(0x036, FORMS_B), FIELDS(D, A(BITS), B(BITS, WITH(NV_FIELD_NEG)))}),
    [NV_VIADDMNMX] = LAYOUTS({ALU(0x046, FORMS_ANY),
        FIELDS(CHOICE(type, 72, 1, signs, ), D, A(BITS), B(BITS, WITH(NV_FIELD_NEG)), C(BITS),
               P0())}),
    [NV_LEA] = LAYOUTS(
        {LEA, FIELDS(ZERO_C, LEA_SUM, LEA_SHIFT)},
        {LEA, FIELDS(HAS(HI, 80), LEA_SUM, C(BITS), LEA_SHIFT)},
        {LEA, FIELDS(HAS(HI, 80), HAS(X, 74), LEA_X_SUM, C(BITS), LEA_SHIFT, P0(FALSE))},
        {LEA, FIELDS(HAS(HI, 80), HAS(SX32, 73), ZERO_C, LEA_SUM, LEA_SHIFT)},
        {LEA,
         FIELDS(HAS(HI, 80), HAS(X, 74), HAS(SX32, 73), ZERO_C, LEA_X_SUM, LEA_SHIFT, P0(FALSE))},
        {LEA, FIELDS(HAS(X, 74), ZERO_C, LEA_X_SUM, LEA_SHIFT, P0(FALSE))}),
    [NV_IABS] = LAYOUTS({ALU(0x013, FORMS_B), FIELDS(D, ONLY(INT))}),
    [NV_IMNMX] = LAYOUTS(
        {ALU(0x048, FORMS_B), FROM(90), .name = "VIMNMX",
         FIELDS(CHOICE(type, 72, 1, signs, ), NO_PD0, FIXED(84, 3, NV_PT, ), D, A(INT), B(INT),
                P0())},
        {ALU(0x017, FORMS_B), FIELDS(SIGN, D, A(INT), B(INT), P0())}),
    [NV_ISETP] = LAYOUTS(
        {ALU(0x00c, FORMS_B), UALU(0x08c),
         FIELDS(ISETP_TEST, SPARE(68, 4, NV_PT, ), PD0(), PD1(), A(INT), B(INT), P0())},
        {ALU(0x00c, FORMS_B),
         FIELDS(ISETP_TEST, HAS(EX, 72), PD0(), PD1(), A(INT), B(INT), P0(),
                SRC(NV_SRC_P1, PRED, 68, OPTIONAL, UNTIL(75)), SRC(NV_SRC_P1, PRED, 68, FROM(86)))},
        {UALU(0x08c),
         FIELDS(ISETP_TEST, HAS(EX, 72), PD0(), PD1(), A(INT), B(INT), P0(),
                SRC(NV_SRC_P1, PRED, 68, ))}),
    [NV_IDP] = LAYOUTS(
        {ALU(0x026, FORMS_B & ~FORM(B_IMMEDIATE)),
         FIELDS(CHOICE(type, 73, 1, dot_types, ), CHOICE(src_type, 74, 1, byte_types, ), D, A(BITS),
                B(BITS), C(TERM))},
        {ALU(0x026, FORMS_B & ~FORM(B_IMMEDIATE)),
         FIELDS(FIXED(76, 1, 1, ), BIT(NV_HI, 77, ".2A.HI", .text_if_clear = ".2A.LO"),
                CHOICE(type, 73, 1, dot_half_types, ), CHOICE(src_type, 74, 1, byte_types, ), D,
                A(BITS), B(BITS), C(TERM))}),

    [NV_LOP3] = LAYOUTS({ALU(0x012, FORMS_B), UALU(0x092),
        FIELDS(TEXT(".LUT", ), MAY(PAND, 80, ), PD0(OPTIONAL), D, A(BITS), B(BITS), C(BITS),
               NUMBER(lut, 72, 8, ), P0(FALSE))}),
    [NV_SHF] = LAYOUTS({ALU(0x019, FORMS_ANY), UALU_ANY(0x099),
        FIELDS(BIT(NV_RIGHT, 76, ".R", .text_if_clear = ".L"), BIT(NV_WRAP, 75, ".W", ),
               CHOICE(type, 73, 2, shift_types, ), MAY(HI, 80, ), D, A(BITS), B(BITS), C(BITS))}),
    [NV_PRMT] = LAYOUTS(
        {ALU(0x016, FORMS_ANY),
         FIELDS(CHOICE(function, 72, 3, permutes, ), D, A(BITS), B(BITS), C(BITS))},
        {UALU(0x096), FIELDS(D, A(BITS), B(BITS), C(BITS))}),
    [NV_SGXT] = LAYOUTS({ALU(0x01a, FORMS_B), UALU(0x09a),
        FIELDS(BIT(NV_WRAP, 75, ".W", ), SIGN, D, A(BITS), B(BITS))}),
    [NV_BMSK] = LAYOUTS({ALU(0x01b, FORMS_B), UALU(0x09b),
        FIELDS(BIT(NV_WRAP, 75, ".W", ), D, A(BITS), B(BITS))}),
    [NV_BREV] = LAYOUTS({ALU(0x101, FORMS_B), UALU(0x0be), FIELDS(D, ONLY(BITS))}),
    [NV_FLO] = LAYOUTS({ALU(0x100, FORMS_B), UALU(0x0bd),
        FIELDS(SIGN, MAY(SH, 74, ), NO_PD0, D, ONLY(INVERTIBLE))}),
    [NV_POPC] = LAYOUTS({ALU(0x109, FORMS_B), UALU(0x0bf), FIELDS(D, ONLY(INVERTIBLE))}),

    [NV_F2F] = LAYOUTS(
        {ALU(0x104, FORMS_B), FIELDS(F2F, NARROW)},
        {ALU(0x110, FORMS_B), FIELDS(F2F, WIDE)}),
    [NV_F2I] = LAYOUTS(
        {ALU(0x105, FORMS_B), FIELDS(F2I, NARROW)},
        {ALU(0x111, FORMS_B), FIELDS(F2I, WIDE)}),
    [NV_I2F] = LAYOUTS(
        {ALU(0x106, FORMS_B), FIELDS(I2F, NARROW)},
        {ALU(0x112, FORMS_B), FIELDS(I2F, WIDE)}),
    [NV_FRND] = LAYOUTS(
        {ALU(0x107, FORMS_B), FIELDS(FRND, NARROW)},
        {ALU(0x113, FORMS_B), FIELDS(FRND, WIDE)}),
    [NV_I2FP] = LAYOUTS({ALU(0x045, FORMS_B),
        FIELDS(CHOICE(type, 75, 2, only_f32, ), CHOICE(src_type, 74, 1, named_signs, ),
               FIXED(84, 2, 2, ), CHOICE(round, 78, 2, even_or_zero, ), D,
               ONLY(.format = NV_FORMAT_SRC_TYPE))}),
    [NV_F2FP] = LAYOUTS({ALU(0x03e, FORMS_B),
        FIELDS(TEXT(".F16.F32", FROM(89)), TEXT(".PACK_AB", ), CHOICE(round, 79, 2, even_or_zero, ),
               ZERO_C, D, A(.format = NV_FORMAT_F32), B(.format = NV_FORMAT_F32))}),

    [NV_MOV] = LAYOUTS(
        {ALU(0x002, FORMS_B), FIELDS(FIXED(72, 4, 0xf, ), D, ONLY(BITS))},
        {UNIFORM(0xc82), FIELDS(FIXED(91, 1, 1, ), D, SRC(0, UGPR, 32, ))},
        {UNIFORM(0x882), FIELDS(D, SHORT_IMMEDIATE(0, 32, 32))}),
    [NV_SEL] = LAYOUTS({ALU(0x007, FORMS_B), UALU(0x087), FIELDS(D, A(BITS), B(BITS), P0())}),
    [NV_PLOP3] = LAYOUTS(
        {OPCODE(0x81c), FIELDS(FIXED(67, 1, 1, ), PLOP3(UPRED, WITH(NV_FIELD_REQUIRED)))},
        {OPCODE(0x81c), UNIFORM(0x89c), FIELDS(PLOP3(PRED, ))}),
    [NV_P2R] = LAYOUTS({ALU(0x003, FORMS_B),
        FIELDS(CHOICE(function, 76, 2, bytes, ), D, WORD("PR"), A(BITS), B(INT, UNTIL(89)),
               B(BITS, FROM(90)))}),
    [NV_R2P] = LAYOUTS({ALU(0x004, FORMS_B),
        FIELDS(WORD("PR"), A(BITS), CHOICE(function, 76, 2, bytes, ), B(BITS))}),
    [NV_R2UR] = LAYOUTS(
        {OPCODE(0x3c2), UNTIL(89), FIELDS(NO_PD0, DST(NV_DST, UGPR, 16, ), SRC(0, GPR, 24, ))},
        {OPCODE(0x2ca), FROM(90), FIELDS(NO_PD0, DST(NV_DST, UGPR, 16, ), SRC(0, GPR, 24, ))}),
    [NV_S2R] = LAYOUTS(
        {OPCODE(0x919), FIELDS(D, SPECIAL)},
        {UNIFORM(0x9c3), .name = "S2UR", FIELDS(D, SPECIAL)}),
    [NV_CS2R] = LAYOUTS({OPCODE(0x805), FIELDS(CHOICE(type, 80, 1, clock_types, ), D, SPECIAL)}),

    [NV_SHFL] = LAYOUTS(
        {OPCODE(0xf89), FIELDS(SHFL, SHORT_IMMEDIATE(1, 53, 5), SHORT_IMMEDIATE(2, 40, 13))},
        {OPCODE(0x589), FIELDS(SHFL, SRC(1, GPR, 32, ), SHORT_IMMEDIATE(2, 40, 13))},
        {OPCODE(0x989), FIELDS(SHFL, SHORT_IMMEDIATE(1, 53, 5), SRC(2, GPR, 64, ))},
        {OPCODE(0x389), FIELDS(SHFL, SRC(1, GPR, 32, ), SRC(2, GPR, 64, ))}),
    [NV_VOTE] = LAYOUTS(
        {OPCODE(0x806),
         FIELDS(CHOICE(function, 72, 2, votes, ), DST(NV_DST, GPR, 16, OPTIONAL), PD0(), P0())},
        {UNIFORM(0x886), .name = "VOTEU",
         FIELDS(CHOICE(function, 72, 2, votes, ), DST(NV_DST, GPR, 16, OPTIONAL), PD0(),
                P0(WITH(NV_FIELD_PER_THREAD)))}),
    [NV_MATCH] = LAYOUTS(
        {OPCODE(0x3a1), FIELDS(MATCH(match_all), PD0(), D, SRC(0, GPR, 24, ))},
        {OPCODE(0x3a1), FIELDS(MATCH(match_any), NO_PD0, D, SRC(0, GPR, 24, ))}),
    [NV_REDUX] = LAYOUTS({OPCODE(0x3c4),
        FIELDS(CHOICE(function, 78, 3, reductions, ), CHOICE(type, 73, 1, redux_signs, ),
               DST(NV_DST, UGPR, 16, ), SRC(0, GPR, 24, ))}),

    [NV_LDC] = LAYOUTS(
        {OPCODE(0xb82), FIELDS(CONSTANT_SIZE, D, CONSTANT(CONSTANT, 24))},
        {OPCODE(0x582), FIELDS(CONSTANT_SIZE, D, CONSTANT(BINDLESS, 64))},
        {UNIFORM(0xab9), FIELDS(CONSTANT_SIZE, D, CONSTANT(CONSTANT, 0))},
        {UNIFORM(0xab9), FIELDS(CONSTANT_SIZE, D, CONSTANT(BINDLESS, 0))}),
    [NV_LDG] = LAYOUTS(
        {OPCODE(0x981), FIELDS(WITH_BASE(32, 90, 76), LDG)},
        {OPCODE(0x381), FIELDS(WITHOUT_BASE, LDG)}),
    [NV_STG] = LAYOUTS(
        {OPCODE(0x986), FIELDS(WITH_BASE(64, 90, 76), STG)},
        {OPCODE(0x386), FIELDS(WITHOUT_BASE, STG)}),
    [NV_ATOMG] = LAYOUTS(
        {OPCODE(0x9a8), FIELDS(WITH_BASE(64, 70, 71), INTEGER_ATOMIC(4), ATOMG)},
        {OPCODE(0x3a8), FIELDS(WITHOUT_BASE, NO_DATA1, INTEGER_ATOMIC(4), ATOMG)},
        {OPCODE(0x9a3), FROM(90), FIELDS(WITH_BASE(64, 70, 71), FLOAT_ATOMIC, ATOMG)},
        {OPCODE(0x3a3), FROM(90), FIELDS(WITHOUT_BASE, FLOAT_ATOMIC, ATOMG)}),
    [NV_ATOMG_CAS] = LAYOUTS({OPCODE(0x3a9), .name = "ATOMG",
        FIELDS(WITHOUT_BASE, TEXT(".CAS", ), EVICT, ATOMS_TYPE, ATOMG, DATA1)}),
    [NV_RED] = LAYOUTS(
        {OPCODE(0x98e), FIELDS(TEXT("G", FROM(90)), WITH_BASE(64, 90, 71), INTEGER_ATOMIC(3), RED)},
        {OPCODE(0x98e), FIELDS(TEXT("G", FROM(90)), WITHOUT_BASE, INTEGER_ATOMIC(3), RED)},
        {OPCODE(0x9a6), FROM(90), .name = "REDG", FIELDS(WITH_BASE(64, 90, 71), FLOAT_ATOMIC, RED)},
        {OPCODE(0x9a6), FROM(90), .name = "REDG", FIELDS(WITHOUT_BASE, FLOAT_ATOMIC, RED)}),
    [NV_LDL] = LAYOUTS(
        {OPCODE(0x983), FIELDS(BASE(32), EVICT, SIZE, D, ADDRESS)},
        {OPCODE(0x983), FIELDS(EVICT, SIZE, D, ADDRESS)}),
    [NV_STL] = LAYOUTS(
        {OPCODE(0x987), FIELDS(BASE(64), EVICT, SIZE, ADDRESS, DATA)},
        {OPCODE(0x387), FIELDS(EVICT, SIZE, ADDRESS, DATA)}),
    [NV_LDS] = LAYOUTS(
        {OPCODE(0x984), FIELDS(BASE(32), MAY(U, 76, UNTIL(75)), SIZE, STRIDE, D, ADDRESS)},
        {OPCODE(0x984), FIELDS(MAY(U, 76, UNTIL(75)), SIZE, STRIDE, D, ADDRESS)}),
    [NV_STS] = LAYOUTS(
        {OPCODE(0x988), FIELDS(BASE(64), SIZE, STRIDE, ADDRESS, DATA)},
        {OPCODE(0x388), FIELDS(SIZE, STRIDE, ADDRESS, DATA)}),
    [NV_ATOMS] = LAYOUTS({OPCODE(0x98c), FIELDS(BASE(64), ATOMS)}, {OPCODE(0x38c),
        FIELDS(NO_DATA1, ATOMS)}),
    [NV_ATOMS_CAS] = LAYOUTS(
        {OPCODE(0x38d), FIELDS(ATOMS_TYPE, STRIDE, D, ADDRESS, DATA, DATA1)},
        {OPCODE(0x38d), .name = "ATOMS",
         FIELDS(HAS(CAST, 87), MAY(SPIN, 88, ), ATOMS_TYPE, STRIDE, D, ADDRESS, DATA, DATA1)}),
    [NV_MEMBAR] = LAYOUTS({OPCODE(0x992),
        FIELDS(MAY(SC, 79, .text_if_clear = ".ALL", WITH(NV_FIELD_REVERSED)),
               CHOICE(scope, 76, 2, scopes, ))}),
    [NV_CCTL] = LAYOUTS({OPCODE(0x98f),
        FIELDS(CHOICE(function, 87, 4, cache_controls, ), SPARE(24, 8, NV_RZ, ))}),
    [NV_ERRBAR] = LAYOUTS({OPCODE(0x9ab), FIELDS({0})}),
    [NV_CGAERRBAR] = LAYOUTS({OPCODE(0x5ab), FIELDS({0})}),

    [NV_TEX] = TEXTURE(0x361, 0xb60, TEX),
    [NV_TLD] = TEXTURE(0x367, 0xb66, TLD),
    [NV_TLD4] = TEXTURE(0x364, 0xb63, TLD4),
    [NV_TMML] = TEXTURE(0x36a, 0xb69, TMML),
    [NV_TXD] = TEXTURE(0x36d, 0xb6c, TXD),
    [NV_TXQ] = TEXTURE(0x370, 0xb6f, TXQ),

    [NV_SULD] = LAYOUTS(
        {OPCODE(0x998),
         FIELDS(FORMATTED(load_orders), PD0(OPTIONAL), D, COORDINATES, SURFACE_HANDLE)},
        {OPCODE(0x99a), FIELDS(RAW(load_orders), PD0(OPTIONAL), D, COORDINATES, SURFACE_HANDLE)}),
    [NV_SUST] = LAYOUTS(
        {OPCODE(0x99c), FIELDS(FORMATTED(store_orders), COORDINATES, DATA, SURFACE_HANDLE)},
        {OPCODE(0x99e), FIELDS(RAW(store_orders), COORDINATES, DATA, SURFACE_HANDLE)}),
    [NV_SUATOM] = LAYOUTS({OPCODE(0x394),
        FIELDS(SURFACE_ATOMIC(4), PD0(OPTIONAL), D, COORDINATES, DATA, SURFACE_HANDLE)}),
    [NV_SUATOM_CAS] = LAYOUTS({OPCODE(0x396), .name = "SUATOM",
        FIELDS(SURFACE(".D"), TEXT(".CAS", ), EVICT,
               CHOICE(type, 73, 3, surface_swap_types, UNTIL(75)),
               CHOICE(type, 73, 3, ampere_surface_swap_types, FROM(86), UNTIL(89)),
               CHOICE(type, 73, 3, surface_swap_types, FROM(90)), ATOMIC_ORDER, TEXT(".IGN", ),
               PD0(OPTIONAL), D, COORDINATES, DATA, SURFACE_HANDLE)}),
    [NV_SURED] = LAYOUTS({OPCODE(0x3a0),
        FIELDS(SURFACE_ATOMIC(3), SPARE(16, 8, 0, ), SPARE(81, 3, 0, ), COORDINATES, DATA,
               SURFACE_HANDLE)}),

    [NV_ALD] = LAYOUTS({OPCODE(0x321),
        FIELDS(CHOICE(mode, 79, 1, loaded_attributes, .extra_bit = 76), ATTRIBUTE_SIZE, D,
               ATTRIBUTE, SRC(NV_SRC_VERTEX, GPR, 32, OPTIONAL))}),
    [NV_AST] = LAYOUTS({OPCODE(0x322),
        FIELDS(CHOICE(mode, 76, 1, stored_attributes, ), ATTRIBUTE_SIZE, ATTRIBUTE, DATA,
               SRC(NV_SRC_VERTEX, GPR, 64, OPTIONAL))}),
    [NV_AL2P] = LAYOUTS({OPCODE(0x920),
        FIELDS(CHOICE(mode, 79, 1, loaded_attributes, ), D, SRC(0, GPR, 24, OPTIONAL),
               {NV_FIELD_OFFSET, .bit = 40, .width = 10})}),
    [NV_ISBERD] = LAYOUTS({OPCODE(0x923),
        FIELDS(CHOICE(function, 76, 2, isbe_buffers, ), CHOICE(type, 74, 2, isbe_types, ), D,
               {NV_FIELD_COORDINATES, 24, .slot = NV_SRC_ADDRESS, .value = NV_FILE_GPR, UNTIL(75)},
               {NV_FIELD_PLACE, 40, 16, FROM(86)})}),
    [NV_OUT] = LAYOUTS(
        {ALU(0x124, FORM(REGISTERS) | FORM(B_IMMEDIATE)),
         FIELDS(CHOICE(function, 78, 2, outputs, ), D, A(BITS), B(INT))},
        {OPCODE(0x324), FIELDS(CUT, SPARE(32, 8, NV_RZ, ))},
        {OPCODE(0x924), FIELDS(CUT, SPARE(32, 32, 0, ))},
        {OPCODE(0x324),
         FIELDS(TEXT(".FINAL", ), FIXED(16, 8, NV_RZ, ), FIXED(32, 8, NV_RZ, ),
                SRC(0, GPR, 24, ))}),

    [NV_IPA] = LAYOUTS(
        {OPCODE(0x326), FIELDS(IPA(fixed_locations), SPARE(32, 8, NV_RZ, ))},
        {OPCODE(0x326), FIELDS(IPA(offset_location), SRC(0, GPR, 32, ))}),
    [NV_LDTRAM] = LAYOUTS({OPCODE(0x3ad),
        FIELDS(CHOICE(function, 72, 1, plane_parts, ), FIXED(24, 6, NV_URZ, ), FIXED(91, 1, 1, ), D,
               {NV_FIELD_ATTRIBUTE, 64, 8, .value = 2, .text = "URZ"})}),
    [NV_PIXLD] = LAYOUTS({OPCODE(0x925),
        FIELDS(CHOICE(function, 78, 3, pixel_values, ), NO_PD0, D)}),
    [NV_KILL] = LAYOUTS({OPCODE(0x95b), FIELDS(CONDITION)}),

    [NV_BRA] = LAYOUTS(
        {OPCODE(0x547), FROM(86),
         FIELDS(CHOICE(function, 32, 2, uniform_branches, ), FIXED(91, 1, 1, ), CONDITION,
                SRC(0, UPRED, 24, WITH(NV_FIELD_REQUIRED)), TARGET)},
        {OPCODE(0x947), FROM(86),
         FIELDS(CHOICE(function, 32, 2, mask_branches, ), FIXED(91, 1, 1, ), CONDITION,
                SRC(0, UGPR, 24, WITH(NV_FIELD_REQUIRED | NV_FIELD_NEG | NV_FIELD_NOT)), TARGET)},
        {OPCODE(0x947), FIELDS(CHOICE(function, 32, 2, branches, ), CONDITION, TARGET)}),
    [NV_CALL] = LAYOUTS({OPCODE(0x944),
        FIELDS(TEXT(".REL.NOINC", ), FIXED(86, 1, 1, ), CONDITION, TARGET)}),
    [NV_RET] = LAYOUTS({OPCODE(0x950),
        FIELDS(TEXT(".REL.NODEC", ), FIXED(86, 1, 1, ), CONDITION, SRC(0, GPR, 24, ), TARGET)}),
    [NV_EXIT] = LAYOUTS({OPCODE(0x94d), FIELDS(CONDITION)}),
    [NV_BSSY] = LAYOUTS({OPCODE(0x945),
        FIELDS(CONDITION, DST(NV_DST, BARRIER, 16, ), {NV_FIELD_TARGET, .width = 30})}),
    [NV_BSYNC] = LAYOUTS({OPCODE(0x941), FIELDS(CONDITION, SRC(0, BARRIER, 16, ))}),
    [NV_BREAK] = LAYOUTS({OPCODE(0x942), FIELDS(CONDITION, SRC(0, BARRIER, 16, ))}),
    [NV_BMOV] = LAYOUTS(
        {OPCODE(0x355), FIELDS(TEXT(".32", ), MAY(CLEAR, 84, ), D, SRC(0, BARRIER, 24, ))},
        {OPCODE(0x356), FIELDS(TEXT(".32", ), DST(NV_DST, BARRIER, 24, ), SRC(0, GPR, 32, ))}),
    [NV_WARPSYNC] = LAYOUTS(
        {ALU(0x148, FORMS_B), UNTIL(89), FIELDS(CONDITION, ONLY(BITS))},
        {OPCODE(0x348), FROM(90), FIELDS(CONDITION, SRC(0, GPR, 24, WITH(NV_FIELD_REQUIRED)))},
        {OPCODE(0x348), FROM(90),
         FIELDS(HAS(COLLECTIVE, 86), CONDITION, SRC(0, GPR, 24, WITH(NV_FIELD_REQUIRED)), TARGET)},
        {OPCODE(0x948), FROM(90), FIELDS(TEXT(".ALL", ), CONDITION)}),
    [NV_BAR] = LAYOUTS({OPCODE(0xb1d),
        FIELDS(TEXT(".SYNC", ), MAY(DEFER_BLOCKING, 80, ), NUMBER(function, 54, 4, ))}),
    [NV_DEPBAR] = LAYOUTS({OPCODE(0x91a),
        FIELDS(TEXT(".LE", ), FIXED(47, 1, 1, ),
               NUMBER(function, 44, 3, .format = NV_FORMAT_SCOREBOARD),
               NUMBER(shift, 38, 6, ), NUMBER(lut, 32, 6, .format = NV_FORMAT_SCOREBOARD_SET))}),
    [NV_ENDCOLLECTIVE] = LAYOUTS({OPCODE(0x91b), FIELDS(CONDITION)}),
    [NV_YIELD] = LAYOUTS({OPCODE(0x946), FIELDS(CONDITION)}),
    [NV_NOP] = LAYOUTS({OPCODE(0x918), FIELDS({0})}),
};
