#include "tests/hw/nv_samples.h"

#include "hw/nv/isa/layout.h"

#include <stdlib.h>

#define SAMPLES_PER_FORM 24
#define ATTEMPTS 100000

struct sampler {
    unsigned short seed[3];
    unsigned sm;
    const struct nv_instr_layout *layout;
    enum nv_op op;
    bool uniform;
    unsigned opcode; /* with the form */
};

static unsigned below(struct sampler *sampler, unsigned limit)
{
    return (unsigned long)nrand48(sampler->seed) / 8 % limit;
}

/* Bytes of all ones and all zeros make RZ, PT and small numbers common. */
static void randomise(struct sampler *sampler, uint64_t bits[2])
{
    uint8_t bytes[NV_INSTR_SIZE_B];

    for (size_t i = 0; i < sizeof(bytes); i++) {
        const uint8_t kinds[] = {0, 0, UINT8_MAX, 1U << below(sampler, 8)};
        unsigned kind = below(sampler, 8);
        bytes[i] = kind < ARRAY_LENGTH(kinds) ? kinds[kind] : below(sampler, UINT8_MAX + 1);
    }

    memcpy(bits, bytes, sizeof(bytes));
}

static void force(uint64_t bits[2], unsigned low, unsigned width, uint64_t value)
{
    bits[low / 64] &= ~(low_bits(width) << (low % 64));
    bits[low / 64] |= value << (low % 64);
}

static void force_fixed_fields(struct sampler *sampler, uint64_t bits[2])
{
    static const uint8_t specials[] = {NV_SR_LANEID, NV_SR_TID_Y,   NV_SR_CTAID_Z,    NV_SR_LTMASK,
                                       NV_SR_VIRTID, NV_SR_CLOCKLO, NV_SR_CGA_CTA_ID, NV_SR_ZERO};

    force(bits, 0, 12, sampler->opcode);

    for (const struct nv_field *field = sampler->layout->fields; field->kind; field++) {
        if (field->kind == NV_FIELD_FIXED)
            force(bits, field->bit, field->width, field->value);

        if (field->format == NV_FORMAT_SPECIAL)
            force(bits, field->bit, field->width, specials[below(sampler, ARRAY_LENGTH(specials))]);

        if (field->kind == NV_FIELD_TARGET) {
            force(bits, 34, 30, 4 * (uint64_t)below(sampler, 1000));
            force(bits, 64, 18, 0);
        }
    }
}

/* Random bits, less those that the layout does not claim. */
static bool try_sample(struct sampler *sampler, struct nv_instr *instr)
{
    struct codec codec = {.encoding = false};
    uint32_t words[NV_INSTR_DWORDS];
    const char *reason;

    randomise(sampler, codec.bits);
    force_fixed_fields(sampler, codec.bits);
    *instr = (struct nv_instr){.op = sampler->op, .uniform = sampler->uniform};
    nv_run_layout(&codec, sampler->layout, sampler->sm, instr);
    if (codec.error)
        return false;

    codec.bits[0] &= codec.known[0];
    codec.bits[1] &= codec.known[1];
    memcpy(words, codec.bits, sizeof(words));
    return nv_decode(words, sampler->sm, instr, &reason) && instr->op == sampler->op;
}

static bool visit_form(struct sampler *sampler, void (*visit)(const struct nv_instr *, unsigned))
{
    unsigned made = 0;

    for (unsigned attempt = 0; attempt < ATTEMPTS && made < SAMPLES_PER_FORM; attempt++) {
        struct nv_instr instr;

        if (try_sample(sampler, &instr)) {
            visit(&instr, sampler->sm);
            made++;
        }
    }

    return made > 0;
}

static bool visit_variant(struct sampler *sampler, void (*visit)(const struct nv_instr *, unsigned))
{
    const struct nv_instr_layout *layout = sampler->layout;
    unsigned opcode = sampler->uniform ? layout->uniform_opcode : layout->opcode;
    uint64_t forms = sampler->uniform ? layout->uniform_forms : layout->forms;
    bool complete = true;

    if (!opcode || !nv_sm_within(sampler->sm, layout->first_sm, layout->last_sm))
        return true;

    do {
        sampler->opcode = opcode | (forms ? take_lowest_bit(&forms) << NV_FORM_SHIFT : 0);
        complete &= visit_form(sampler, visit);
    } while (forms);

    return complete;
}

enum nv_op nv_visit_samples(unsigned sm, void (*visit)(const struct nv_instr *instr, unsigned sm))
{
    struct sampler sampler = {.seed = {1, 2, sm}, .sm = sm};

    for (sampler.op = NV_OP_NONE + 1; sampler.op < NV_OP_COUNT; sampler.op++) {
        if (sm < nv_op_infos[sampler.op].first_sm)
            continue;

        for (sampler.layout = nv_layouts[sampler.op]; sampler.layout->fields; sampler.layout++) {
            for (unsigned uniform = 0; uniform < 2; uniform++) {
                sampler.uniform = uniform;
                if (!visit_variant(&sampler, visit))
                    return sampler.op;
            }
        }
    }

    return NV_OP_NONE;
}
