/* Tessellation, geometry stages, helper lanes, and private memory in graphics stages. */
#include "tests/vulkan/canvas.h"

static void draw_with(struct gpu *gpu, struct drawing *drawing, struct box box, const char *sketch)
{
    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);

    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, drawing);
    canvas_draw_box(commands, drawing, box);
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, sketch);
}

GPU_TEST(control_stage_hands_values_between_invocations)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    canvas_add_tessellation(&drawing);
    draw_with(gpu, &drawing, (struct box){2, 1, 6, 2, BLUE, 0},
              "........ .bbb.... .bbb.... ........");
}

GPU_TEST(geometry_stage_runs_each_invocation)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.shaders[4] = "shaders/doubled.geom";
    draw_with(gpu, &drawing, (struct box){1, 0, 2, 3, RED, 0},
              ".rr..gg. .rr..gg. .rr..gg. ........");
}

GPU_TEST(geometry_stage_follows_tessellation)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    canvas_add_tessellation(&drawing);
    drawing.shaders[4] = "shaders/doubled.geom";
    draw_with(gpu, &drawing, (struct box){2, 1, 6, 2, RED, 0},
              "........ .rrr.ggg .rrr.ggg ........");
}

GPU_TEST(demoted_and_uncovered_lanes_serve_derivatives)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.shaders[1] = "shaders/helpers.frag";
    draw_with(gpu, &drawing, (struct box){2, 1, 5, 2, RED, 0},
              "........ ..g.g.g. ..g.g.g. ........");
}

GPU_TEST(helper_lanes_keep_the_inputs_that_spill)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.shaders[1] = "shaders/pressure.frag";
    draw_with(gpu, &drawing, (struct box){1, 1, 4, 2, RED, 0},
              "........ .gggg... .gggg... ........");
}

GPU_TEST(vertices_and_fragments_have_private_memory)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.shaders[0] = "shaders/private.vert";
    drawing.shaders[1] = "shaders/private.frag";
    draw_with(gpu, &drawing, WHOLE_BOX(RED), "yrryrryr yrryrryr yrryrryr yrryrryr");
}
