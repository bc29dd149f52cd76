/* Prints the CPU time, in nanoseconds, that any driver takes to record a bind of a descriptor set,
 * a push of constants and a draw. The set and the constants differ from one draw to the next. */
#include "tools/demo/cube.h"
#include "util/clock.h"

#include <math.h>
#include <stdio.h>

#define DRAWS 50000
#define ROUNDS 15

static struct scene scene;

static double record_ns(const struct gpu *gpu, VkCommandBuffer commands, const struct cube *cube,
                        const VkDescriptorSet sets[SETS_PER_LAYOUT])
{
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    int64_t start_ns = read_clock_ns(CLOCK_PROCESS_CPUTIME_ID);

    CALL(vkResetCommandPool, gpu->device, gpu->command_pool, 0);
    CALL(vkBeginCommandBuffer, commands, &begin);
    cube_begin_rendering(commands, cube, scene.background);

    for (int i = 0; i < DRAWS; i++) {
        scene.pose.distance = (float)i;
        cube_record_draw(commands, cube, sets[i % SETS_PER_LAYOUT], &scene.pose);
    }

    vkCmdEndRendering(commands);
    CALL(vkEndCommandBuffer, commands);
    return read_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - start_ns;
}

int main(void)
{
    struct gpu gpu = gpu_open();
    struct cube cube = cube_create(&gpu, &scene);

    VkDescriptorSet sets[SETS_PER_LAYOUT];
    for (int i = 0; i < SETS_PER_LAYOUT; i++)
        sets[i] = cube_create_set(&gpu, &cube);

    VkCommandBuffer commands = gpu_begin(&gpu);
    double best_ns = INFINITY;
    for (int round = 0; round < ROUNDS; round++)
        best_ns = fmin(best_ns, record_ns(&gpu, commands, &cube, sets));
    printf("%.1f\n", best_ns / DRAWS);

    cube_destroy(&gpu, &cube);
    gpu_close(&gpu);
    return 0;
}
