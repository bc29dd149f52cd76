/* The layouts of image instructions, exports and interpolation. They are part of codec.c. */
#ifndef HW_AMD_ISA_GRAPHICS_LAYOUTS_H
#define HW_AMD_ISA_GRAPHICS_LAYOUTS_H

#include "hw/amd/isa/fields.h"
#include "hw/amd/isa/internal.h"

/* The addresses after the first may be listed in further dwords, a byte for each. */
#define MIMG_DWORDS 2
#define MIMG_LIST_SHIFT 1
#define MIMG_LIST_MASK 3U

static inline unsigned address_list_dwords(unsigned address_count)
{
    return divide_round_up(address_count - 1, 4);
}

/* The length of the list is left to the two functions below. */
static inline void image_layout(struct codec *codec, struct amd_instr *instr)
{
    field(codec, 2, 1, 0);
    FIELD(codec, 5, 3, instr->image.dim);
    FLAG(codec, 7, instr->memory.dlc);
    FIELD(codec, 11, 8, instr->image.dmask);
    FLAG(codec, 12, instr->image.unorm);
    FLAG(codec, 13, instr->memory.glc);
    FLAG(codec, 16, instr->image.tfe);
    FLAG(codec, 25, instr->memory.slc);

    vgpr(codec, 39, 32, &instr->src[AMD_SRC_ADDRESS]);
    buffer_data(codec, instr);
    sgpr_group(codec, 52, 48, &instr->src[AMD_SRC_BASE], 4);
    sgpr_group(codec, 57, 53, &instr->src[AMD_SRC_SAMPLER], 4);
    FLAG(codec, 62, instr->image.a16);
    FLAG(codec, 63, instr->image.d16);
}

/* `list` follows the instruction's first two dwords. Returns its length in dwords. */
static inline unsigned write_address_list(const struct amd_instr *instr, unsigned count,
                                          uint32_t *list)
{
    if (!amd_has_scattered_address(instr, count))
        return 0;

    unsigned dwords = address_list_dwords(count);
    memset(list, 0, dwords * sizeof(*list));
    for (unsigned i = 0; i + 1 < count; i++)
        list[i / 4] |= (uint32_t)(uint8_t)instr->addresses[i + 1] << 8 * (i % 4);

    list[-MIMG_DWORDS] |= dwords << MIMG_LIST_SHIFT;
    return dwords;
}

/* Returns the length of the whole instruction, or 0 with a reason. */
static inline unsigned read_address_list(const uint32_t *words, size_t word_count, unsigned count,
                                         struct amd_instr *instr, const char **reason)
{
    unsigned dwords = (words[0] >> MIMG_LIST_SHIFT) & MIMG_LIST_MASK;
    unsigned first = instr->src[AMD_SRC_ADDRESS];
    const char *error = NULL;

    if (MIMG_DWORDS + dwords > word_count)
        error = "the code ends inside an instruction";
    else if (dwords && dwords < address_list_dwords(count))
        error = "an image instruction lists too few addresses";
    else if (!dwords && first + count > AMD_REG_VGPR0 + AMD_VGPR_COUNT)
        error = "an operand runs past the end of its registers";
    if (error) {
        *reason = error;
        return 0;
    }

    instr->addresses[0] = first;
    for (unsigned i = 0; i + 1 < count; i++) {
        unsigned listed = dwords ? (uint8_t)(words[MIMG_DWORDS + i / 4] >> 8 * (i % 4)) : 0;
        instr->addresses[i + 1] = dwords ? AMD_REG_VGPR0 + listed : first + i + 1;
    }
    return MIMG_DWORDS + dwords;
}

static inline bool is_export_target(unsigned target)
{
    return target <= AMD_EXPORT_NULL || target == AMD_EXPORT_PRIM || target >= AMD_EXPORT_PARAM0 ||
           (target >= AMD_EXPORT_POS0 && target < AMD_EXPORT_POS0 + AMD_EXPORT_POSITIONS);
}

static inline void export_layout(struct codec *codec, struct amd_instr *instr)
{
    FIELD(codec, 3, 0, instr->export.enabled);
    FIELD(codec, 9, 4, instr->export.target);
    FLAG(codec, 10, instr->export.compressed);
    FLAG(codec, 11, instr->export.done);
    FLAG(codec, 12, instr->export.valid_mask);
    for (unsigned i = 0; i < AMD_MAX_SOURCES; i++)
        vgpr(codec, 39 + 8 * i, 32 + 8 * i, &instr->src[i]);

    if (!is_export_target(instr->export.target))
        refuse(codec, "a reserved export target");
}

static inline void interpolation_layout(struct codec *codec, struct amd_instr *instr)
{
    if (instr->op == AMD_V_INTERP_MOV_F32)
        FIELD(codec, 7, 0, instr->interpolation.parameter);
    else
        vgpr(codec, 7, 0, &instr->src[0]);

    FIELD(codec, 9, 8, instr->interpolation.channel);
    FIELD(codec, 15, 10, instr->interpolation.attribute);
    vgpr(codec, 25, 18, &instr->dst);

    if (instr->interpolation.parameter > AMD_INTERPOLATION_P0)
        refuse(codec, "a reserved interpolation parameter");
}

/* In VOP3 the attribute takes the place of source 0. */
static inline void long_attribute(struct codec *codec, struct amd_instr *instr)
{
    FIELD(codec, 37, 32, instr->interpolation.attribute);
    FIELD(codec, 39, 38, instr->interpolation.channel);
    FLAG(codec, 40, instr->interpolation.high);
}

#endif
