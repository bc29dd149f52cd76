/* Attachments and their clears. Their sizes count samples. */
#include "hw/nv/formats.h"
#include "hw/sample_positions.h"
#include "icd/nv/graphics.h"
#include "icd/nv/image.h"

/* The hardware checks the width even of a target that is switched off. */
#define ABSENT_TARGET_WIDTH 64

#define TARGET_INDEX_BITS 3
#define SAMPLE_POSITION_WORDS 4

/* What colour and zeta targets have in common. */
struct target {
    uint64_t address;
    struct nv_tiling tiling;
    uint32_t width; /* with its padding; in bytes if it is laid out by pitch */
    uint32_t height;
    uint32_t layer_end;
    uint32_t array_pitch;
};

static struct target target_of(const struct image_view *view)
{
    const struct nv_layout *layout = nv_image_layout(view->image);
    const struct nv_level *level = &layout->levels[view->first_level];

    return (struct target){
        .address = view->image->planes[0].address + level->offset_B,
        .tiling = level->tiling,
        .width = level->tiling.pitch_B ? level->tiling.pitch_B
                                       : level->row_B / texel_size_B(layout->shape.format),
        .height = view->extent.height << nv_sample_grids[layout->shape.sample_mode].y_shift,
        .layer_end = view->first_layer + view->layer_count,
        .array_pitch = level->tiling.pitch_B ? 0 : layout->layer_B >> NV_ARRAY_PITCH_SHIFT,
    };
}

static uint32_t *write_color_target(uint32_t *words, unsigned index, const struct image_view *view)
{
    if (!view)
        return NV_SEND(words, 3D, NV_AT(NVC597_SET_COLOR_TARGET_A, index), 0, 0,
                       ABSENT_TARGET_WIDTH, 0, NVC597_SET_COLOR_TARGET_FORMAT__V_DISABLED, 0, 1, 0,
                       0);

    struct target target = target_of(view);
    uint32_t memory =
        FIELD(NVC597_SET_COLOR_TARGET_MEMORY__BLOCK_HEIGHT, target.tiling.height_shift) |
        FIELD(NVC597_SET_COLOR_TARGET_MEMORY__BLOCK_DEPTH, target.tiling.depth_shift);

    if (target.tiling.pitch_B)
        memory = NV_VALUE(NVC597_SET_COLOR_TARGET_MEMORY__LAYOUT, PITCH);
    if (view->image->type == VK_IMAGE_TYPE_3D) {
        memory |= NV_VALUE(NVC597_SET_COLOR_TARGET_MEMORY__THIRD_DIMENSION_CONTROL,
                           THIRD_DIMENSION_DEFINES_DEPTH_SIZE);
        target.layer_end = image_level_extent(view->image, view->first_level).depth;
    }

    return NV_SEND(words, 3D, NV_AT(NVC597_SET_COLOR_TARGET_A, index), NV_HIGH_LOW(target.address),
                   target.width, target.height, nv_color_format_code(view->format->texel), memory,
                   target.layer_end, target.array_pitch, view->first_layer);
}

static uint32_t *write_zeta_target(uint32_t *words, const struct image_view *view)
{
    words = nv_set(words, NVC597_SET_ZT_SELECT, view != NULL);
    if (!view)
        return words;

    struct target target = target_of(view);
    words = NV_SEND(words, 3D, NVC597_SET_ZT_A, NV_HIGH_LOW(target.address),
                    nv_zeta_format_code(nv_image_layout(view->image)->shape.format),
                    FIELD(NVC597_SET_ZT_BLOCK_SIZE__HEIGHT, target.tiling.height_shift),
                    target.array_pitch);
    words = NV_SEND(words, 3D, NVC597_SET_ZT_SIZE_A, target.width, target.height, target.layer_end);
    return nv_set(words, NVC597_SET_ZT_LAYER, view->first_layer);
}

/* The horizontal and the vertical method have the same fields. */
static uint32_t area_word(uint32_t start, uint32_t length)
{
    return FIELD(NVC597_SET_SURFACE_CLIP_HORIZONTAL__X, start) |
           FIELD(NVC597_SET_SURFACE_CLIP_HORIZONTAL__WIDTH, length);
}

uint32_t *nv_write_targets(uint32_t *words, const struct rendering *rendering)
{
    /* Alpha to coverage takes the first colour, even if there is no attachment for it. */
    unsigned count = MAX(rendering->formats.color_count, 1);
    uint32_t selection = FIELD(NVC597_SET_CT_SELECT__TARGET_COUNT, count);

    for (unsigned i = 0; i < count; i++) {
        bool is_present = i < rendering->formats.color_count;

        words = write_color_target(words, i, is_present ? rendering->colors[i].view : NULL);
        selection |= FIELD(NVC597_SET_CT_SELECT__TARGET0, i) << TARGET_INDEX_BITS * i;
    }

    words = nv_set(words, NVC597_SET_CT_SELECT, selection);
    words = write_zeta_target(words, rendering->depth.view ? rendering->depth.view
                                                           : rendering->stencil.view);
    return NV_SEND(words, 3D, NVC597_SET_SURFACE_CLIP_HORIZONTAL,
                   area_word(rendering->area.offset.x, rendering->area.extent.width),
                   area_word(rendering->area.offset.y, rendering->area.extent.height));
}

/* The hardware takes the positions of 16 samples, which are those of several pixels in turn. */
uint32_t *nv_write_sample_count(uint32_t *words, uint32_t sample_count)
{
    uint32_t positions[SAMPLE_POSITION_WORDS] = {0};

    for (unsigned i = 0; i < sizeof(positions); i++) {
        struct sample_position position = standard_sample_position(sample_count, i % sample_count);

        positions[i / 4] |= (FIELD(NVC597_SET_ANTI_ALIAS_SAMPLE_POSITIONS__X0, position.x) |
                             FIELD(NVC597_SET_ANTI_ALIAS_SAMPLE_POSITIONS__Y0, position.y))
                            << 8 * (i % 4);
    }

    words = nv_set(words, NVC597_SET_ANTI_ALIAS, nv_sample_mode_of(sample_count));
    return nv_send_words(words, NV_SUBCHANNEL_3D, NVC597_SET_ANTI_ALIAS_SAMPLE_POSITIONS, positions,
                         SAMPLE_POSITION_WORDS);
}

/* ---- Clears ---- */

static uint32_t *clear_layers(uint32_t *words, const struct clear *clear, uint32_t what)
{
    for (uint64_t layers = clear->layer_mask; layers;) {
        uint32_t layer = clear->first_layer + take_lowest_bit(&layers);
        words = nv_set(words, NVC597_CLEAR_SURFACE,
                       what | FIELD(NVC597_CLEAR_SURFACE__RT_ARRAY_INDEX, layer));
    }
    return words;
}

/* The horizontal and the vertical method have the same fields. */
static uint32_t span_word(uint32_t start, uint32_t length)
{
    return FIELD(NVC597_SET_CLEAR_RECT_HORIZONTAL__XMIN, start) |
           FIELD(NVC597_SET_CLEAR_RECT_HORIZONTAL__XMAX, start + length);
}

uint32_t *nv_write_clear(uint32_t *words, const struct clear *clear)
{
    const uint32_t all_channels =
        FLAG(NVC597_CLEAR_SURFACE__R_ENABLE) | FLAG(NVC597_CLEAR_SURFACE__G_ENABLE) |
        FLAG(NVC597_CLEAR_SURFACE__B_ENABLE) | FLAG(NVC597_CLEAR_SURFACE__A_ENABLE);

    words = NV_SEND(words, 3D, NVC597_SET_CLEAR_RECT_HORIZONTAL,
                    span_word(clear->area.offset.x, clear->area.extent.width),
                    span_word(clear->area.offset.y, clear->area.extent.height));

    for (uint64_t targets = clear->color_mask; targets;) {
        unsigned target = take_lowest_bit(&targets);
        const uint32_t *color = clear->colors[target].uint32;

        words = nv_send_words(words, NV_SUBCHANNEL_3D, NVC597_SET_COLOR_CLEAR_VALUE, color, 4);
        words = clear_layers(words, clear,
                             all_channels | FIELD(NVC597_CLEAR_SURFACE__MRT_SELECT, target));
    }
    if (!clear->aspects)
        return words;

    bool has_depth = clear->aspects & VK_IMAGE_ASPECT_DEPTH_BIT;
    bool has_stencil = clear->aspects & VK_IMAGE_ASPECT_STENCIL_BIT;
    words = nv_set(words, NVC597_SET_Z_CLEAR_VALUE, float_to_bits(clear->depth_stencil.depth));
    words = nv_set(words, NVC597_SET_STENCIL_CLEAR_VALUE, clear->depth_stencil.stencil & UINT8_MAX);
    return clear_layers(words, clear,
                        FIELD(NVC597_CLEAR_SURFACE__Z_ENABLE, has_depth) |
                            FIELD(NVC597_CLEAR_SURFACE__STENCIL_ENABLE, has_stencil));
}
