/* The fixture of the tests that draw: small images, pipelines that draw boxes into them, and a
 * check of the result against a sketch.
 *
 * Every image stays in VK_IMAGE_LAYOUT_GENERAL. */
#ifndef TESTS_VULKAN_CANVAS_H
#define TESTS_VULKAN_CANVAS_H

#include "tests/vulkan/resources.h"

#define CANVAS_WIDTH 8
#define CANVAS_HEIGHT 4
#define CANVAS_TEXELS (CANVAS_WIDTH * CANVAS_HEIGHT)
#define CANVAS_AREA ((VkRect2D){{0, 0}, {CANVAS_WIDTH, CANVAS_HEIGHT}})
#define CANVAS_FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define CANVAS_DEPTH_FORMAT VK_FORMAT_D32_SFLOAT_S8_UINT

/* Texels of CANVAS_FORMAT. In a sketch they are '.', 'r', 'g', 'b', 'y' and 'w'. */
#define BLACK 0xff000000u
#define RED 0xff0000ffu
#define GREEN 0xff00ff00u
#define BLUE 0xffff0000u
#define YELLOW (RED | GREEN)
#define WHITE (RED | GREEN | BLUE)

struct picture {
    VkImage image;
    VkImageView view; /* an array if there are several layers */
    uint32_t layer_count;
};

/* For every usage that the format is sure to have. The commands give it its layout. */
struct picture canvas_picture(struct gpu *gpu, VkCommandBuffer commands, VkFormat format,
                              VkSampleCountFlagBits samples, uint32_t layer_count);

/* One of CANVAS_FORMAT, with one sample and one layer. */
struct picture canvas_plain_picture(struct gpu *gpu, VkCommandBuffer commands);

/* These record a barrier and a copy of a colour picture's layers, one after another. */
void canvas_copy(VkCommandBuffer commands, const struct picture *picture, struct buffer texels);
struct buffer canvas_read(struct gpu *gpu, VkCommandBuffer commands, const struct picture *picture);

/* Compares the first texels with a sketch of them, row by row. Spaces do not count. */
#define CHECK_SKETCH(buffer, sketch) canvas_check(__FILE__, __LINE__, (buffer).words, sketch)
void canvas_check(const char *file, int line, const uint32_t *texels, const char *sketch);

/* Reads a picture, finishes the commands and checks the result. */
#define FINISH_AND_CHECK(gpu, commands, picture, sketch)                 \
    do {                                                                 \
        struct buffer read_texels = canvas_read(gpu, commands, picture); \
        gpu_finish(gpu, commands);                                       \
        CHECK_SKETCH(read_texels, sketch);                               \
    } while (false)

/* A pipeline's state, which a test changes between canvas_describe and canvas_pipeline. */
struct drawing {
    const char *shaders[5]; /* as "shaders/box.vert"; the extension gives the stage */
    VkPipelineVertexInputStateCreateInfo vertices;
    VkPipelineInputAssemblyStateCreateInfo assembly;
    VkPipelineTessellationStateCreateInfo tessellation;
    VkPipelineViewportStateCreateInfo viewports;
    VkPipelineRasterizationStateCreateInfo rasterization;
    VkPipelineMultisampleStateCreateInfo multisampling;
    VkPipelineDepthStencilStateCreateInfo depth;
    VkPipelineColorBlendAttachmentState blend;
    VkPipelineColorBlendStateCreateInfo blending;
    VkPipelineDynamicStateCreateInfo dynamic;
    VkPipelineRenderingCreateInfo rendering;
    VkGraphicsPipelineCreateInfo info;
    VkPipelineCache cache;
    VkDescriptorSetLayout set_layout;
};

/* Boxes of one colour, as triangles, on one whole plain picture. The layout has push constants for
 * all graphics stages and, if a set's layout is given, that set. */
void canvas_describe(struct gpu *gpu, VkDescriptorSetLayout set, struct drawing *drawing);
VkPipeline canvas_pipeline(struct gpu *gpu, const struct drawing *drawing);

/* These change a description: to have a picture of CANVAS_DEPTH_FORMAT too, and to tessellate,
 * which squeezes the canvas into its left half. */
void canvas_add_depth(struct drawing *drawing);
void canvas_add_tessellation(struct drawing *drawing);

/* In pixels. */
struct vertex {
    float x;
    float y;
    uint32_t color;
};

/* Changes a description to draw such vertices, from the first vertex buffer, in place of boxes. */
void canvas_add_vertices(struct drawing *drawing);

/* Makes the pipeline and binds it. */
void canvas_bind(struct gpu *gpu, VkCommandBuffer commands, const struct drawing *drawing);

/* Binds a new set, with the picture as its first descriptor. */
void canvas_bind_picture(struct gpu *gpu, VkCommandBuffer commands, const struct drawing *drawing,
                         VkDescriptorType type, const struct picture *picture);

/* One that is cleared to this texel. */
VkRenderingAttachmentInfo canvas_attachment(const struct picture *picture, uint32_t texel);

/* Of the whole canvas. */
VkRenderingInfo canvas_rendering(const VkRenderingAttachmentInfo *color);

/* Begins rendering, with the colours cleared to black. `depth` may be NULL; it is cleared to 1, and
 * its stencil to 0. */
void canvas_begin(VkCommandBuffer commands, const struct picture *color,
                  const struct picture *depth);

/* Makes a pass and a framebuffer of the whole canvas. Each attachment has a view and a clear value.
 */
VkRenderPassBeginInfo canvas_pass(struct gpu *gpu, const VkRenderPassCreateInfo *info,
                                  const VkImageView *views, const VkClearValue *clears);

/* The push constants of box.vert, in pixels. A box has six vertices, and faces the front. Each
 * instance lies to the right of the one before, and each draw of an indirect command below it. */
struct box {
    float x;
    float y;
    float width;
    float height;
    uint32_t color;
    float depth;
};

#define BOX_VERTICES 6
#define WHOLE_BOX(color) ((struct box){0, 0, CANVAS_WIDTH, CANVAS_HEIGHT, color, 0})

void canvas_set_box(VkCommandBuffer commands, const struct drawing *drawing, struct box box);
void canvas_draw_box(VkCommandBuffer commands, const struct drawing *drawing, struct box box);

#endif
