/* Helper lanes that read buffers. NVIDIA's hardware skips their loads unless it is told not to. */
#include "tests/vulkan/canvas.h"

/* The box starts in the last lane of a quad, so that the first lanes of its wave are helpers. */
static void draw_from_words(struct gpu *gpu, const char *shader, const char *sketch)
{
    const uint32_t words[] = {1, 2, 3, 4};
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                  VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    struct drawing drawing;
    canvas_describe(gpu, gpu_plain_set_layout(gpu, &binding, 1), &drawing);
    drawing.shaders[1] = shader;

    struct buffer buffer = gpu_buffer_with(gpu, words, sizeof(words));
    VkDescriptorSet set = gpu_set(gpu, drawing.set_layout, 0);
    gpu_write_buffer(gpu, set, 0, 0, binding.descriptorType,
                     (VkDescriptorBufferInfo){buffer.handle, 0, VK_WHOLE_SIZE});

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, drawing.info.layout, 0, 1,
                            &set, 0, NULL);
    canvas_draw_box(commands, &drawing, (struct box){1, 1, 4, 2, RED, 0});
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, sketch);
}

GPU_TEST(helper_lanes_see_uniform_words)
{
    draw_from_words(gpu, "shaders/slopes.frag", "........ .gggg... .gggg... ........");
}

GPU_TEST(helper_lanes_see_words_of_their_own)
{
    draw_from_words(gpu, "shaders/steps.frag", "........ .gggg... .gggg... ........");
}

GPU_TEST(helper_lanes_do_not_keep_a_loop_going)
{
    draw_from_words(gpu, "shaders/chase.frag", "........ .gg.g... .gg.g... ........");
}
