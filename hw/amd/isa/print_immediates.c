/* The immediates that LLVM's syntax spells out: wait counts, hardware registers, swizzles and
 * buffer formats. Where a spelling would lose bits, the plain number is written, which LLVM reads
 * too. */
#include "hw/amd/isa/internal.h"
#include "hw/amd/isa/swizzle.h"

/* LLVM writes greater numbers in hexadecimal. */
#define LARGEST_DECIMAL 64

static void append_waitcnt(struct instr_text *text, uint16_t immediate)
{
    struct amd_waitcnt counts = amd_waitcnt_unpack(immediate);
    const struct {
        const char *name;
        unsigned count;
        bool waits;
    } counters[] = {
        {"vmcnt", counts.vmcnt, counts.vmcnt != AMD_MAX_VMCNT},
        {"expcnt", counts.expcnt, counts.expcnt != AMD_MAX_EXPCNT},
        {"lgkmcnt", counts.lgkmcnt, counts.lgkmcnt != AMD_MAX_LGKMCNT},
    };

    if (amd_waitcnt_pack(counts) != immediate) {
        instr_append(text, "0x%x", immediate);
        return;
    }

    bool waits = counters[0].waits || counters[1].waits || counters[2].waits;
    const char *separator = "";
    for (unsigned i = 0; i < ARRAY_LENGTH(counters); i++) {
        if (counters[i].waits || !waits) {
            instr_append(text, "%s%s(%u)", separator, counters[i].name, counters[i].count);
            separator = " ";
        }
    }
}

static void append_hwreg(struct instr_text *text, uint16_t immediate)
{
#define NAME(id) [AMD_HWREG_##id] = #id
    static const char *const names[] = {
        NAME(MODE),        NAME(STATUS),        NAME(TRAPSTS),     NAME(GPR_ALLOC), NAME(LDS_ALLOC),
        NAME(IB_STS),      NAME(SH_MEM_BASES),  NAME(TBA_LO),      NAME(TBA_HI),    NAME(TMA_LO),
        NAME(TMA_HI),      NAME(FLAT_SCR_LO),   NAME(FLAT_SCR_HI), NAME(HW_ID1),    NAME(HW_ID2),
        NAME(POPS_PACKER), NAME(SHADER_CYCLES),
    };
#undef NAME
    struct amd_hwreg field = amd_hwreg_unpack(immediate);

    if (field.id < ARRAY_LENGTH(names) && names[field.id])
        instr_append(text, "hwreg(HW_REG_%s", names[field.id]);
    else
        instr_append(text, "hwreg(%u", field.id);

    if (field.first_bit != 0 || field.bit_count != 32)
        instr_append(text, ", %u, %u", field.first_bit, field.bit_count);

    instr_append(text, ")");
}

static bool is_decimal(const struct amd_instr *instr)
{
    if (amd_op_has(instr->op, AMD_OP_BRANCH | AMD_OP_JUMP))
        return true;

    bool always_hexadecimal = amd_op_infos[instr->op].encoding == AMD_ENC_SOPK ||
                              instr->op == AMD_S_CLAUSE || instr->op == AMD_S_INST_PREFETCH ||
                              instr->op == AMD_S_ROUND_MODE || instr->op == AMD_S_WAITCNT_DEPCTR;
    return !always_hexadecimal && instr->immediate <= LARGEST_DECIMAL;
}

void amd_append_immediate(struct instr_text *text, const struct amd_instr *instr)
{
    switch (instr->op) {
    case AMD_S_WAITCNT:
        append_waitcnt(text, instr->immediate);
        break;
    case AMD_S_SENDMSG:
        if (instr->immediate == AMD_MSG_GS_ALLOC_REQ)
            instr_append(text, "sendmsg(MSG_GS_ALLOC_REQ)");
        else
            instr_append(text, "%u", instr->immediate);
        break;
    case AMD_S_GETREG_B32:
    case AMD_S_SETREG_B32:
    case AMD_S_SETREG_IMM32_B32:
        append_hwreg(text, instr->immediate);
        break;
    default:
        instr_append(text, is_decimal(instr) ? "%u" : "0x%x", instr->immediate);
        break;
    }
}

enum {
    SWIZZLE_LANES = FIELD_MAX(DS_SWIZZLE_MASKS__AND) + 1
};

static void append_swizzle_masks(struct instr_text *text, unsigned pattern)
{
    unsigned and_mask = FIELD_GET(DS_SWIZZLE_MASKS__AND, pattern);
    unsigned or_mask = FIELD_GET(DS_SWIZZLE_MASKS__OR, pattern);
    unsigned xor_mask = FIELD_GET(DS_SWIZZLE_MASKS__XOR, pattern);
    unsigned group = SWIZZLE_LANES - and_mask;

    if ((or_mask & and_mask) || (xor_mask & ~and_mask)) {
        instr_append(text, "%u", pattern);
    } else if (group == 1 && is_power_of_two(xor_mask)) {
        instr_append(text, "swizzle(SWAP,%u)", xor_mask);
    } else if (group == 1 && xor_mask && is_power_of_two(xor_mask + 1)) {
        instr_append(text, "swizzle(REVERSE,%u)", xor_mask + 1);
    } else if (group > 1 && is_power_of_two(group) && !xor_mask) {
        instr_append(text, "swizzle(BROADCAST,%u,%u)", group, or_mask);
    } else {
        instr_append(text, "swizzle(BITMASK_PERM,\"");
        for (unsigned bit = SWIZZLE_LANES / 2; bit; bit /= 2) {
            char kept = xor_mask & bit ? 'i' : 'p';
            char forced = or_mask & bit ? '1' : '0';
            instr_append(text, "%c", and_mask & bit ? kept : forced);
        }
        instr_append(text, "\")");
    }
}

void amd_append_swizzle(struct instr_text *text, unsigned pattern)
{
    if (pattern < DS_SWIZZLE_QUAD_PERM) {
        append_swizzle_masks(text, pattern);
    } else if (pattern - DS_SWIZZLE_QUAD_PERM <= UINT8_MAX) {
        instr_append(text, "swizzle(QUAD_PERM,%u,%u,%u,%u)", pattern % 4, (pattern >> 2) % 4,
                     (pattern >> 4) % 4, (pattern >> 6) % 4);
    } else {
        instr_append(text, "%u", pattern);
    }
}

/* Formats are numbered from 1, layout by layout, each with a run of the numeric kinds. */
void amd_append_buffer_format(struct instr_text *text, unsigned format)
{
    enum kind {
        UNORM,
        SNORM,
        USCALED,
        SSCALED,
        UINT,
        SINT,
        FLOAT,
    };
    static const char *const kinds[] = {"UNORM", "SNORM", "USCALED", "SSCALED",
                                        "UINT",  "SINT",  "FLOAT"};
    static const struct {
        const char *name;
        enum kind first;
        enum kind last;
    } layouts[] = {
        {"8", UNORM, SINT},         {"16", UNORM, FLOAT},         {"8_8", UNORM, SINT},
        {"32", UINT, FLOAT},        {"16_16", UNORM, FLOAT},      {"10_11_11", UNORM, FLOAT},
        {"11_11_10", UNORM, FLOAT}, {"10_10_10_2", UNORM, SINT},  {"2_10_10_10", UNORM, SINT},
        {"8_8_8_8", UNORM, SINT},   {"32_32", UINT, FLOAT},       {"16_16_16_16", UNORM, FLOAT},
        {"32_32_32", UINT, FLOAT},  {"32_32_32_32", UINT, FLOAT},
    };
    unsigned number = 1;

    for (unsigned i = 0; i < ARRAY_LENGTH(layouts); i++) {
        for (unsigned kind = layouts[i].first; kind <= layouts[i].last; kind++) {
            if (number++ == format) {
                instr_append(text, "[BUF_FMT_%s_%s]", layouts[i].name, kinds[kind]);
                return;
            }
        }
    }

    instr_append(text, format ? "%u" : "[BUF_FMT_INVALID]", format);
}

void amd_append_export_target(struct instr_text *text, unsigned target)
{
    if (target >= AMD_EXPORT_PARAM0)
        instr_append(text, " param%u", target - AMD_EXPORT_PARAM0);
    else if (target == AMD_EXPORT_PRIM)
        instr_append(text, " prim");
    else if (target >= AMD_EXPORT_POS0)
        instr_append(text, " pos%u", target - AMD_EXPORT_POS0);
    else if (target >= AMD_EXPORT_MRTZ)
        instr_append(text, target == AMD_EXPORT_MRTZ ? " mrtz" : " null");
    else
        instr_append(text, " mrt%u", target - AMD_EXPORT_MRT0);
}
