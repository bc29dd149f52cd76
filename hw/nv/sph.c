#include "hw/nv/sph.h"

#include "hw/field.h"

/* The first bits of the maps. Each has a bit for each word, but a pixel shader's has two for each
 * generic word and none for the colours of the back face. */
enum {
    IMAP_BIT = 160,
    OMAP_BIT = 400,
    PIXEL_IMAP_GENERIC_BIT = 192,
    PIXEL_IMAP_CLIP_DISTANCE_BIT = 464,
};

static enum nv_sph_field field_at(unsigned bit, unsigned width)
{
    return bit | width << 16;
}

/* No field crosses from one word to the next. */
static unsigned word_of(enum nv_sph_field field)
{
    return (uint16_t)field / 32;
}

static unsigned field_in_word(enum nv_sph_field field)
{
    return (uint16_t)field % 32 | field >> 16 << 8;
}

void nv_sph_set(struct nv_sph *sph, enum nv_sph_field field, uint32_t value)
{
    uint32_t *word = &sph->words[word_of(field)];
    *word = (*word & ~FIELD_MASK(field_in_word(field))) | FIELD(field_in_word(field), value);
}

uint32_t nv_sph_get(const struct nv_sph *sph, enum nv_sph_field field)
{
    return FIELD_GET(field_in_word(field), sph->words[word_of(field)]);
}

struct nv_sph nv_sph_create(enum nv_shader_type type)
{
    struct nv_sph sph = {0};
    nv_sph_set(&sph, NV_SPH_SPH_TYPE, type == NV_SHADER_PIXEL ? NV_SPH_TYPE_PS : NV_SPH_TYPE_VTG);
    nv_sph_set(&sph, NV_SPH_VERSION, NV_SPH_CURRENT_VERSION);
    nv_sph_set(&sph, NV_SPH_SHADER_TYPE, type);
    nv_sph_set(&sph, NV_SPH_SASS_VERSION, NV_SPH_CURRENT_SASS_VERSION);
    if (type != NV_SHADER_PIXEL)
        nv_sph_set(&sph, NV_SPH_STORE_REQ_START, UINT8_MAX);
    return sph;
}

static bool has_mode(const struct nv_sph *sph, unsigned address)
{
    return nv_sph_get(sph, NV_SPH_SPH_TYPE) == NV_SPH_TYPE_PS && address >= NV_ATTRIBUTE_GENERIC &&
           address < NV_ATTRIBUTE_GENERIC_END;
}

static enum nv_sph_field input_field(const struct nv_sph *sph, unsigned address)
{
    if (has_mode(sph, address))
        return field_at(PIXEL_IMAP_GENERIC_BIT + (address - NV_ATTRIBUTE_GENERIC) / 4 * 2, 2);
    if (nv_sph_get(sph, NV_SPH_SPH_TYPE) == NV_SPH_TYPE_PS && address >= NV_ATTRIBUTE_GENERIC_END)
        return field_at(PIXEL_IMAP_CLIP_DISTANCE_BIT + address / 4 - NV_ATTRIBUTE_CLIP_DISTANCE / 4,
                        1);
    return field_at(IMAP_BIT + address / 4, 1);
}

void nv_sph_set_input(struct nv_sph *sph, unsigned address, enum nv_pixel_imap mode)
{
    nv_sph_set(sph, input_field(sph, address),
               has_mode(sph, address) ? mode : mode != NV_IMAP_UNUSED);
}

enum nv_pixel_imap nv_sph_input(const struct nv_sph *sph, unsigned address)
{
    return nv_sph_get(sph, input_field(sph, address));
}

void nv_sph_set_output(struct nv_sph *sph, unsigned address)
{
    nv_sph_set(sph, field_at(OMAP_BIT + address / 4, 1), 1);
}

bool nv_sph_has_output(const struct nv_sph *sph, unsigned address)
{
    return nv_sph_get(sph, field_at(OMAP_BIT + address / 4, 1));
}
