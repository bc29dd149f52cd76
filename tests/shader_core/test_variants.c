/* The host's own lane code against the portable one, on every vector ALU opcode in every form. */
#include "hw/amd/isa/wave_state.h"
#include "tests/harness/check.h"
#include "tests/hw/isa_samples.h"
#include "tests/shader_core/rig.h"
#include "util/half.h"
#include "util/log.h"

#include <math.h>
#include <stdlib.h>

enum {
    ROW_B = 256,
    OPERAND_VGPRS = 8, /* Two for each source, and two for the result. */
    FIRST_OPERAND = 2,
    SLOT_MARK = 0x5107,
};

/* Loads the operands and EXEC, runs what stands in the slot, and stores the result and the masks.
 */
static const char frame[] = "v_lshlrev_b32 v1, 2, v0\n"
                            ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n"
                            "global_load_dword v[2 + \\i], v1, s[2:3] offset:256 * \\i\n"
                            ".endr\n"
                            "s_load_dwordx8 s[20:27], s[2:3]\n"
                            "s_load_dwordx2 s[28:29], s[2:3], 2048\n"
                            "s_waitcnt 0\n"
                            "s_mov_b64 vcc, s[20:21]\n"
                            "s_mov_b64 exec, s[28:29]\n"
                            "s_nop 0x5107\n"
                            "s_nop 0\n"
                            "s_nop 0\n"
                            "s_mov_b64 s[28:29], exec\n"
                            "s_mov_b64 exec, -1\n"
                            "v_cndmask_b32 v2, 0, 1, vcc\n"
                            "v_cndmask_b32 v3, v2, 2, s[28:29]\n"
                            "global_store_dword v1, v8, s[0:1]\n"
                            "global_store_dword v1, v9, s[0:1] offset:256\n"
                            "global_store_dword v1, v2, s[0:1] offset:512\n"
                            "global_store_dword v1, v3, s[0:1] offset:768\n"
                            "s_endpgm\n";

static uint32_t random_half(uint64_t *seed)
{
    static const uint16_t edges[] = {0, 1, 0x3ff, 0x400, 0x3c00, 0x3e00, 0x7bff, 0x7c00, 0x7e00};
    uint64_t bits = check_random(seed);

    return bits >> 32 & 1 ? bits & 0xffff
                          : edges[(bits >> 40) % ARRAY_LENGTH(edges)] | (bits & 0x8000);
}

static uint32_t random_word(uint64_t *seed)
{
    static const uint32_t edges[] = {0, 1, 0x7fffff, 0x800000, 0x3f800000, 0x7f7fffff, 0x7f800000};
    uint64_t bits = check_random(seed);

    if (bits % 4 == 0)
        return edges[(bits >> 40) % ARRAY_LENGTH(edges)] | (bits & 0x80000000);
    return random_half(seed) << 16 | random_half(seed);
}

static void randomise_state(struct rig *rig, uint64_t *seed)
{
    for (unsigned offset = 0; offset < OPERAND_VGPRS * ROW_B; offset += 4) {
        uint32_t word = random_word(seed);
        memcpy(rig->data + offset, &word, sizeof(word));
    }

    uint64_t choices[] = {UINT64_MAX, UINT64_MAX, UINT32_MAX, check_random(seed)};
    memcpy(rig->data + OPERAND_VGPRS * ROW_B, &choices[check_random(seed) % 4], sizeof(uint64_t));

    /* Half of the runs keep the denormals of f16 and f64, as nearly all shaders do. */
    uint32_t mode = check_random(seed) & FIELD_MASK(SQ_WAVE_MODE__FLOAT_MODE);
    if (check_random(seed) % 2)
        mode |= FIELD_MASK(SQ_WAVE_MODE__FP_DENORM_16_64);
    rig_set_field(&rig->dispatch.pgm_rsrc1, COMPUTE_PGM_RSRC1__FLOAT_MODE, mode);
}

/* Moves a sample's operands to the registers of the frame. */
static struct amd_instr in_frame(struct amd_instr instr)
{
    for (unsigned i = 0; i < 3; i++) {
        if (amd_reg_is_vgpr(instr.src[i]))
            instr.src[i] = AMD_REG_VGPR0 + FIRST_OPERAND + 2 * i;
        else if (instr.src[i] < AMD_SGPR_COUNT)
            instr.src[i] = 20 + 2 * i;
    }

    if (instr.dst != AMD_REG_NULL)
        instr.dst = amd_reg_is_vgpr(instr.dst) ? AMD_REG_VGPR0 + FIRST_OPERAND + 6 : AMD_REG_VCC_LO;
    if (instr.carry != AMD_REG_NULL)
        instr.carry = AMD_REG_VCC_LO;
    return instr;
}

static bool both_nan_16(uint16_t a, uint16_t b)
{
    return isnan(half_to_float(a)) && isnan(half_to_float(b));
}

/* Which NaN comes out is the host's choice. */
static bool is_same_result(enum amd_type type, const uint32_t *a, const uint32_t *b)
{
    uint64_t a_64 = (uint64_t)a[ROW_B / 4] << 32 | a[0];
    uint64_t b_64 = (uint64_t)b[ROW_B / 4] << 32 | b[0];

    if (a_64 == b_64)
        return true;
    if (type == AMD_TYPE_F64)
        return isnan(double_from_bits(a_64)) && isnan(double_from_bits(b_64));
    if (type == AMD_TYPE_F32)
        return isnan(float_from_bits(*a)) && isnan(float_from_bits(*b));

    return amd_type_is_float(type) && ((uint16_t)(*a ^ *b) == 0 || both_nan_16(*a, *b)) &&
           ((*a ^ *b) >> 16 == 0 || both_nan_16(*a >> 16, *b >> 16));
}

static bool agree(const struct amd_instr *instr, const struct rig *native,
                  const struct rig *portable)
{
    enum amd_type type = amd_op_infos[instr->op].dst_type;

    for (unsigned lane = 0; lane < 64; lane++) {
        const uint32_t *a = &native->output[lane];
        const uint32_t *b = &portable->output[lane];
        if (is_same_result(type, a, b) && is_same_result(AMD_TYPE_U64, a + 128, b + 128))
            continue;

        char text[AMD_MAX_INSTR_TEXT_B];
        uint32_t source;
        amd_print(instr, 64, text);
        memcpy(&source, native->data + lane * 4, sizeof(source));
        log_line("%s, with RSRC1 %x and v2 %x, gives %x here and %x portably", text,
                 native->dispatch.pgm_rsrc1, source, *a, *b);
        return false;
    }
    return true;
}

/* A part of a float's bits would show which NaN it was. */
static bool is_comparable(const struct amd_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    bool cuts_result = instr->form == AMD_FORM_SDWA && amd_type_is_float(info->dst_type) &&
                       instr->sdwa.dst_sel != AMD_SDWA_DWORD;

    return amd_is_valu(info->encoding) && !cuts_result;
}

static uint32_t *find_slot(struct rig *rig)
{
    uint32_t *words = (uint32_t *)rig->code;

    while ((uint16_t)*words != SLOT_MARK)
        words++;
    return words;
}

TEST(both_builds_of_the_lane_code_agree)
{
    struct rig *native = rig_create((struct runner_options){.checks = true}, 64);
    struct rig *portable = rig_create((struct runner_options){true, true, 0}, 64);
    size_t code_B = rig_assemble(native, frame);
    uint32_t *slot = find_slot(native);
    uint32_t nop = slot[1];

    size_t count;
    struct isa_sample *samples = isa_make_samples(64, &count);
    uint64_t seed = 1;
    size_t compared = 0;
    size_t different = 0;

    for (size_t i = 0; i < count; i++) {
        struct amd_instr instr = in_frame(samples[i].instr);
        const char *reason;
        slot[1] = slot[2] = nop;
        if (!is_comparable(&instr) || !amd_encode(&instr, 64, slot, &reason))
            continue;

        randomise_state(native, &seed);
        memcpy(portable->code, native->code, code_B);
        memcpy(portable->data, native->data, RIG_DATA_B);
        portable->dispatch = native->dispatch;

        const char *fault = rig_run(native);
        CHECK(strcmp(fault, rig_run(portable)) == 0);
        compared += !*fault;
        different += !*fault && !agree(&instr, native, portable);
    }

    CHECK_EQUAL(different, 0);
    CHECK(compared > 2000);
    free(samples);
    rig_destroy(native);
    rig_destroy(portable);
}
