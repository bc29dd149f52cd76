/* What the models refuse in the descriptors of images and samplers. */
#include "hw/amd/layout.h"
#include "hw/nv/classes/method.h"
#include "hw/nv/texture_header.h"
#include "model/amd/shader/image_descriptors.h"
#include "model/nv/texture_header.h"
#include "tests/harness/check.h"

static const struct {
    unsigned word;
    uint32_t flipped;
    const char *complaint;
} amd_mistakes[] = {
    {1, FIELD(SQ_IMG_RSRC_WORD1__FORMAT, 0x100), "unknown FORMAT"},
    {2, FLAG(SQ_IMG_RSRC_WORD2__RESOURCE_LEVEL), "of something else"},
    {3, 2, "reserved swizzle"},
    {3, FIELD(SQ_IMG_RSRC_WORD3__SW_MODE, 4), "SW_MODE"},
    {3, FIELD(SQ_IMG_RSRC_WORD3__BASE_LEVEL, 1), "no level"},
    {6, FLAG(SQ_IMG_RSRC_WORD6__COMPRESSION_EN), "compression"},
};

TEST(wrong_amd_descriptors_are_faults)
{
    const uint32_t right[SQ_IMG_RSRC_WORDS] = {
        [1] = FIELD(SQ_IMG_RSRC_WORD1__FORMAT, 1),
        [2] = FLAG(SQ_IMG_RSRC_WORD2__RESOURCE_LEVEL),
        [3] = FIELD(SQ_IMG_RSRC_WORD3__TYPE, SQ_RSRC_IMG_2D) |
              FIELD(SQ_IMG_RSRC_WORD3__SW_MODE, SW_64KB_R_X),
    };

    for (size_t i = 0; i < ARRAY_LENGTH(amd_mistakes); i++) {
        struct fault fault = {0};
        uint32_t words[SQ_IMG_RSRC_WORDS];

        memcpy(words, right, sizeof(words));
        words[amd_mistakes[i].word] ^= amd_mistakes[i].flipped;
        CHECK(amd_decode_image(right, &fault) && !amd_decode_image(words, &fault));
        CHECK_CONTAINS(fault.text, amd_mistakes[i].complaint);
    }

    struct fault fault = {0};
    const struct texture_port port = {.fault = &fault};
    const struct amd_texture *texture = amd_decode_image(right, &fault);
    struct sampler sampler;
    uint32_t words[SQ_IMG_SAMP_WORDS] = {
        [0] = FIELD(SQ_IMG_SAMP_WORD0__CLAMP_X, SQ_TEX_CLAMP_BORDER),
        [3] = FIELD(SQ_IMG_SAMP_WORD3__BORDER_COLOR_TYPE, SQ_TEX_BORDER_COLOR_REGISTER),
    };

    CHECK(!amd_decode_sampler(&port, words, texture, 0, &sampler));
    CHECK_CONTAINS(fault.check, "unset-state");

    fault.check = NULL;
    words[0]++;
    CHECK(!amd_decode_sampler(&port, words, texture, 0, &sampler));
    CHECK_CONTAINS(fault.text, "unknown clamp");
}

TEST(a_null_image_of_amd_has_no_reserved_border_swizzle)
{
    struct fault fault = {0};
    const uint32_t words[SQ_IMG_RSRC_WORDS] = {[3] = FIELD_MASK(SQ_IMG_RSRC_WORD3__BC_SWIZZLE)};
    const struct amd_texture *texture = amd_decode_image(words, &fault);

    CHECK(texture && texture->border_swizzle < TEX_BC_SWIZZLE_COUNT);
}

static void check_refused(struct nv_texture_header header, const char *complaint)
{
    struct fault fault = {0};
    uint32_t words[TEXHEAD_WORDS];

    nv_write_texture_header(&header, false, words);
    CHECK(!nv_decode_texture(words, TURING_A, &fault));
    CHECK_CONTAINS(fault.text, complaint);
}

#define CHECK_REFUSED_WITH(member, value, complaint) \
    do {                                             \
        struct nv_texture_header wrong = right;      \
        wrong.member = value;                        \
        check_refused(wrong, complaint);             \
    } while (false)

TEST(wrong_nvidia_descriptors_are_faults)
{
    const struct nv_texture_header right = {
        .type = TEXHEAD_TWO_D,
        .shape =
            {.format = TEXEL_FORMAT(32, UINT), .width = 1, .height = 1, .depth = 1, .levels = 1},
    };

    CHECK_REFUSED_WITH(shape.format.type, TEXEL_UNORM, "unknown components or types");
    CHECK_REFUSED_WITH(type, TEXHEAD_CUBEMAP_ARRAY + 1, "unknown TEXTURE_TYPE");
    CHECK_REFUSED_WITH(last_level, 1, "levels that it lacks");
    CHECK_REFUSED_WITH(shape.tiling.pitch_B, 128, "pitch layout");
    CHECK_REFUSED_WITH(shape.tiling.height_shift, NV_MAX_BLOCK_SHIFT + 1, "shape of blocks");
    CHECK_REFUSED_WITH(address, NV_GOB_B / 2, "does not suit blocks");

    static const struct nv_texture texture;
    const uint32_t words[TEXSAMP_WORDS] = {FIELD_MASK(TEXSAMP0__ADDRESS_U)};
    struct fault fault = {0};
    struct sampler sampler;

    CHECK(!nv_decode_sampler(words, &texture, &sampler, &fault));
    CHECK_CONTAINS(fault.text, "unknown address mode");
}
