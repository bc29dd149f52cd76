/* A scene uses some of a new device's abilities, and checks the results. It is played again and
 * again while the driver's calls fail, and CHECK_VK repeats each command that reports an error. */
#ifndef TESTS_VULKAN_FAULTS_SCENES_H
#define TESTS_VULKAN_FAULTS_SCENES_H

#include "tests/vulkan/canvas.h"
#include "tests/vulkan/faults/judge.h"
#include "tests/vulkan/syncs.h"

struct scene {
    const char *name;
    void (*play)(struct gpu *gpu, const void *argument);
    const void *argument;

    bool needs_files;
    bool is_for_one_shortage; /* the other kinds of fault would show nothing new */
    bool uses_disk_cache;     /* which starts empty */
    bool may_lose_device;     /* it has a point after which a submit cannot be taken back */
};

void add_scene(struct scene scene);

#define SCENE(title, ...)                                                             \
    static void play_##title(struct gpu *gpu, const void *argument);                  \
    TEST_LIST(add_##title)                                                            \
    {                                                                                 \
        add_scene((struct scene){.name = #title, .play = play_##title, __VA_ARGS__}); \
    }                                                                                 \
    static void play_##title(struct gpu *gpu, MAYBE_UNUSED const void *argument)

/* These end a buffer, the second after a barrier. If that reports a fault, they free the buffer,
 * and the caller has to record another. */
bool has_recording_failed(struct gpu *gpu, VkCommandBuffer commands);
bool must_record_again(struct gpu *gpu, VkCommandBuffer commands);

/* Submits a buffer and waits. False if the device is lost. */
bool run_commands(struct gpu *gpu, VkCommandBuffer commands);

/* As canvas_picture, of one layer, with commands of its own that are submitted. */
struct picture make_picture(struct gpu *gpu, VkFormat format, VkSampleCountFlagBits samples);

#define CHECK_SUBMIT(queue, ...) \
    CHECK_VK_AS("vkQueueSubmit2", submit_batch(queue, (struct batch){__VA_ARGS__}))

#endif
