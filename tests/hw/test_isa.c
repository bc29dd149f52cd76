/* What the encoder and the decoder refuse, and the facts that llvm-mc cannot check. */
#include "hw/amd/isa/isa.h"
#include "tests/harness/check.h"

#define V(number) (AMD_REG_VGPR0 + (number))

static const struct {
    const char *reason;
    struct amd_instr instr;
} unencodable[] = {
    {"unknown opcode", {.op = AMD_OP_NONE}},
    {"form", {.op = AMD_V_FMAC_F32, .form = AMD_FORM_SDWA}},
    {"constant bus", {.op = AMD_V_FMA_F32, .dst = V(0), .src = {1, 2, 3}}},
    {"constant bus", {.op = AMD_V_FMA_F32, .dst = V(0), .src = {1, 2, AMD_REG_LITERAL}}},
    {"constant bus", {.op = AMD_V_DIV_FMAS_F32, .dst = V(0), .src = {1, 2, V(0)}}},
    {"constant bus", {.op = AMD_V_LSHLREV_B64, .dst = V(0), .src = {1, 2}}},
    {"must be a VGPR", {.op = AMD_V_ADD_F32, .dst = V(0), .src = {V(1), 2}}},
    {"must be scalar", {.op = AMD_S_MOV_B32, .src = {V(1)}}},
    {"must be VCC", {.op = AMD_V_CMP_EQ_U32, .dst = 4, .src = {V(1), V(2)}}},
    {"must be a literal", {.op = AMD_V_FMAAK_F32, .dst = V(0), .src = {V(1), V(2), V(3)}}},
    {"not aligned", {.op = AMD_S_MOV_B64, .dst = 1}},
    {"not aligned", {.op = AMD_S_LOAD_DWORDX4, .dst = 2}},
    {"past the end", {.op = AMD_S_LOAD_DWORDX8, .dst = 104}},
    {"past the end", {.op = AMD_V_CVT_F64_U32, .dst = V(255)}},
    {"not a register", {.op = AMD_S_MOV_B32, .dst = AMD_REG_INT_0}},
    {"wrong register file", {.op = AMD_V_READLANE_B32, .src = {V(0), V(1)}}},
    {"be a literal", {.op = AMD_BUFFER_LOAD_DWORD, .dst = V(0), .src = {[3] = AMD_REG_LITERAL}}},
    {"does not fit", {.op = AMD_BUFFER_LOAD_DWORD, .dst = V(0), .memory.offset = 4096}},
    {"does not fit", {.op = AMD_DS_READ2_B32, .dst = V(0), .src = {V(0)}, .memory.offset = 256}},
    {"does not fit", {.op = AMD_DS_READ_B32, .dst = V(0), .src = {V(0)}, .memory.offset = -4}},
    {"does not fit",
     {.op = AMD_GLOBAL_LOAD_DWORD, .dst = V(0), .src = {V(0)}, .memory.offset = 2048}},
    {"negative", {.op = AMD_S_BUFFER_LOAD_DWORD, .memory.offset = -4}},
    {"not both", {.op = AMD_SCRATCH_LOAD_DWORD, .dst = V(0), .src = {V(0)}}},
    {"its data registers",
     {.op = AMD_BUFFER_ATOMIC_ADD, .dst = V(0), .src = {0, V(1)}, .memory.glc = true}},
    {"no neg", {.op = AMD_V_ADD_F32, .dst = V(0), .src = {V(1), V(2)}, .neg = 1}},
    {"no neg", {.op = AMD_V_ADD3_U32, .dst = V(0), .src = {V(1), V(2), V(3)}, .neg = 1}},
    {"no clamp", {.op = AMD_V_MOV_B32, .form = AMD_FORM_VOP3, .dst = V(0), .clamp = true}},
    {"DPP control",
     {.op = AMD_V_MOV_B32,
      .form = AMD_FORM_DPP16,
      .dst = V(0),
      .src = {V(0)},
      .dpp.control = AMD_DPP_ROW_SHL}},
};

TEST(the_encoder_says_why_it_refuses)
{
    for (size_t i = 0; i < ARRAY_LENGTH(unencodable); i++) {
        uint32_t words[AMD_MAX_INSTR_DWORDS];
        const char *reason = NULL;

        if (amd_encode(&unencodable[i].instr, 64, words, &reason))
            FAIL("row %zu is encoded", i);
        CHECK_CONTAINS(reason, unencodable[i].reason);
    }
}

TEST(the_decoder_says_why_it_refuses)
{
    static const struct {
        const char *reason;
        uint32_t words[2];
    } undecodable[] = {
        {"unknown encoding", {0xffffffff, 0}},
        {"unknown opcode", {0xbe80ff00, 0}},
        {"reserved or unsupported bits", {0xd8d90000, 0}}, /* ds_read_b32 with bit 16 */
        {"reserved operand", {0xbe8003d1, 0}},             /* s_mov_b32 from operand 209 */
        {"ends inside", {0xd5030000, 0x000202ff}},         /* v_add_f32_e64 without its literal */
    };

    for (size_t i = 0; i < ARRAY_LENGTH(undecodable); i++) {
        struct amd_instr instr;
        const char *reason = NULL;

        CHECK_EQUAL(amd_decode(undecodable[i].words, 2, 64, &instr, &reason), 0);
        CHECK_CONTAINS(reason, undecodable[i].reason);
    }
}

TEST(whatever_decodes_can_be_printed)
{
    uint64_t seed = 1;
    unsigned decoded = 0;

    for (unsigned i = 0; i < 200000; i++) {
        uint32_t words[] = {check_random(&seed), check_random(&seed), check_random(&seed)};
        char text[AMD_MAX_INSTR_TEXT_B];
        struct amd_instr instr;
        const char *reason;

        if (amd_decode(words, ARRAY_LENGTH(words), 32, &instr, &reason)) {
            CHECK(amd_print(&instr, 32, text) < sizeof(text) - 1);
            CHECK_CONTAINS(text, amd_op_infos[instr.op].name);
            decoded++;
        }
    }

    CHECK(decoded > 10000);
}

TEST(a_comparison_with_dpp_decodes_though_llvm_has_none)
{
    const uint32_t words[] = {0x7d8404fa, 0xff011101};
    char text[AMD_MAX_INSTR_TEXT_B];
    struct amd_instr instr;
    const char *reason;

    CHECK_EQUAL(amd_decode(words, 2, 64, &instr, &reason), 2);
    amd_print(&instr, 64, text);
    CHECK_CONTAINS(text, "v_cmp_eq_u32_dpp vcc, v1, v2 row_shr:1");
}

TEST(inline_constants_follow_the_type)
{
    CHECK_EQUAL(amd_inline_constant(64, AMD_TYPE_U32), AMD_REG_INT_64);
    CHECK_EQUAL(amd_inline_constant(65, AMD_TYPE_U32), AMD_REG_LITERAL);
    CHECK_EQUAL(amd_inline_constant(0xfff0, AMD_TYPE_I16), AMD_REG_INT_MINUS_16);
    CHECK_EQUAL(amd_inline_constant(0xffef, AMD_TYPE_I16), AMD_REG_LITERAL);
    CHECK_EQUAL(amd_inline_constant(UINT32_MAX, AMD_TYPE_U64), AMD_REG_LITERAL);
    CHECK_EQUAL(amd_inline_constant(float_to_bits(-4), AMD_TYPE_U32), AMD_REG_FLOAT_MINUS_4);
    CHECK_EQUAL(amd_inline_constant(double_to_bits(0.5), AMD_TYPE_F64), AMD_REG_FLOAT_HALF);
    CHECK_EQUAL(amd_inline_constant(0x3c00, AMD_TYPE_F16), AMD_REG_FLOAT_1);
    CHECK_EQUAL(amd_inline_constant(0x3c00, AMD_TYPE_U16), AMD_REG_LITERAL);

    static const enum amd_type types[] = {AMD_TYPE_F16, AMD_TYPE_F32, AMD_TYPE_F64};
    for (unsigned reg = 0; reg < AMD_REG_VGPR0; reg++) {
        for (size_t i = 0; i < ARRAY_LENGTH(types) && amd_reg_is_inline_constant(reg); i++)
            CHECK_EQUAL(amd_inline_constant(amd_inline_constant_bits(reg, types[i]), types[i]),
                        reg);
    }
}

TEST(related_opcodes_lead_back)
{
    CHECK_EQUAL(amd_op_infos[AMD_V_CMP_LT_F32].swapped, AMD_V_CMP_GT_F32);
    CHECK_EQUAL(amd_op_infos[AMD_V_CMP_LT_F32].inverse, AMD_V_CMP_NLT_F32);
    CHECK_EQUAL(amd_op_infos[AMD_S_CMP_LE_I32].inverse, AMD_S_CMP_GT_I32);
    CHECK_EQUAL(amd_op_infos[AMD_V_SUB_F32].swapped, AMD_V_SUBREV_F32);

    for (unsigned op = 0; op < AMD_OP_COUNT; op++) {
        const struct amd_op_info *info = &amd_op_infos[op];

        CHECK(!info->swapped || amd_op_infos[info->swapped].swapped == op);
        CHECK(!info->inverse || amd_op_infos[info->inverse].inverse == op);
    }
}
