/* nouveau's ioctls. */
#include "tests/model/nv_scene.h"

#include <errno.h>
#include <nouveau/nvif/ioctl.h>
#include <stdatomic.h>

static struct nv_scene scene;

TEST(an_asynchronous_bind_signals_after_its_waits)
{
    nv_scene_begin(&scene, "ga104");
    uint32_t timeline = gpu_syncobj(&scene.gpu);
    PUSH(&scene, COPY, NVC56F_SEMAPHOREA, UPPER_LOWER(scene.b), 1,
         NV_VALUE(NVC56F_SEMAPHORED__OPERATION, ACQ_GEQ));
    CHECK_EQUAL(nv_submit(&scene, (struct sync_points){.signal = {timeline, 0, 1}}), 0);

    struct drm_nouveau_sync syncs[] = {
        {DRM_NOUVEAU_SYNC_TIMELINE_SYNCOBJ, timeline, 1},
        {DRM_NOUVEAU_SYNC_SYNCOBJ, gpu_syncobj(&scene.gpu), 0},
    };
    struct drm_nouveau_vm_bind bind = {
        .flags = DRM_NOUVEAU_VM_BIND_RUN_ASYNC,
        .wait_count = 1,
        .sig_count = 1,
        .wait_ptr = (uintptr_t)&syncs[0],
        .sig_ptr = (uintptr_t)&syncs[1],
    };
    CHECK_EQUAL(NOUVEAU(&scene, VM_BIND, &bind), 0);
    CHECK_EQUAL(gpu_wait(&scene.gpu, syncs[1].handle, 0, 0, 0), ETIME);

    atomic_store((_Atomic uint32_t *)nv_word(&scene, scene.b), 2);
    CHECK_EQUAL(gpu_wait(&scene.gpu, syncs[1].handle, 0, 0, FOR_EVER), 0);
}

TEST(a_mapping_outlasts_its_handle)
{
    nv_scene_begin(&scene, "ga104");
    CHECK_EQUAL(
        GPU_IOCTL(&scene.gpu, GEM_CLOSE, &(struct drm_gem_close){.handle = scene.data.handle}), 0);
    nv_copy(&scene, scene.a, scene.c, 4, TRANSFER(PIPELINED));

    nv_run_correct(&scene);
    CHECK_EQUAL(*nv_word(&scene, scene.c), SEED);
}

static int bind(uint32_t handle, uint64_t address, uint64_t size_B)
{
    struct drm_nouveau_vm_bind_op map = {.handle = handle, .addr = address, .range = size_B};
    struct drm_nouveau_vm_bind request = {.op_count = 1, .op_ptr = (uintptr_t)&map};
    return NOUVEAU(&scene, VM_BIND, &request);
}

TEST(bad_calls_are_refused)
{
    nv_scene_begin(&scene, "ga104");
    uint32_t handle = scene.data.handle;
    CHECK_REFUSED(bind(handle, PAGE_B + 4, PAGE_B), EINVAL, "whole pages");
    CHECK_REFUSED(bind(handle, UINT64_C(1) << 40, PAGE_B), EINVAL, "outside the program's");
    CHECK_REFUSED(bind(handle, UINT64_C(1) << 47, PAGE_B), EINVAL, "outside the program's");
    CHECK_REFUSED(bind(handle, PAGE_B, 3 * PAGE_B), EINVAL, "not inside");
    CHECK_REFUSED(bind(99, PAGE_B, PAGE_B), ENOENT, "no buffer 99");

    struct drm_nouveau_vm_init init = {0};
    CHECK_REFUSED(NOUVEAU(&scene, VM_INIT, &init), ENOSYS, "must come once");

    uint64_t name = scene.chip->class_3d;
    struct nvif_ioctl_v0 delete = {.type = NVIF_IOCTL_V0_DEL, .route = 1, .object = name};
    CHECK_REFUSED(NOUVEAU(&scene, NVIF, &delete), EINVAL, "unknown route");
    CHECK_REFUSED(nv_new_object(&scene, name, scene.chip->class_copy), EEXIST, "same name");
    delete.route = 0;
    CHECK_EQUAL(NOUVEAU(&scene, NVIF, &delete), 0);
    CHECK_EQUAL(nv_new_object(&scene, name, scene.chip->class_copy), 0);

    struct sync_points never = {.wait.handle = gpu_syncobj(&scene.gpu)};
    CHECK_REFUSED(nv_submit(&scene, never), EINVAL, "nothing was submitted");

    struct drm_nouveau_channel_free channel = {(int)scene.gpu.context};
    CHECK_EQUAL(NOUVEAU(&scene, CHANNEL_FREE, &channel), 0);
    CHECK_REFUSED(nv_submit(&scene, (struct sync_points){0}), ENOENT, "no channel");
}
