#include "tests/model/nv_scene.h"

#include <nouveau/nvif/ioctl.h>
#include <sys/mman.h>

enum {
    SHADER_STRIDE_B = 1024,
    LAUNCH_STRIDE_B = 2 * NV_QMD_ALIGNMENT_B,
    ROOT_OFFSET_B = NV_QMD_MAX_WORDS * sizeof(uint32_t),
};

#define WINDOWS (UINT64_C(1) << 40)
#define GPR(number) nv_register(NV_FILE_GPR, number)

struct gpu_buffer nv_buffer_of_kind(struct nv_scene *scene, uint64_t size_B, uint8_t kind)
{
    struct gpu *gpu = &scene->gpu;
    struct drm_nouveau_gem_new create = {
        .info = {.domain = NOUVEAU_GEM_DOMAIN_GART, .size = size_B}};
    CHECK_EQUAL(NOUVEAU(scene, GEM_NEW, &create), 0);

    struct gpu_buffer buffer = {
        .handle = create.info.handle,
        .address = gpu->next_address,
        .words = gpu->calls->mmap(NULL, size_B, PROT_READ | PROT_WRITE, MAP_SHARED, gpu->fd,
                                  (off_t)create.info.map_handle),
    };
    CHECK(buffer.words != MAP_FAILED);
    gpu->next_address += 2 * size_B;

    struct drm_nouveau_vm_bind_op map = {
        .flags = kind, .handle = buffer.handle, .addr = buffer.address, .range = size_B};
    struct drm_nouveau_vm_bind bind = {.op_count = 1, .op_ptr = (uintptr_t)&map};
    CHECK_EQUAL(NOUVEAU(scene, VM_BIND, &bind), 0);
    return buffer;
}

struct gpu_buffer nv_buffer(struct nv_scene *scene, uint64_t size_B)
{
    return nv_buffer_of_kind(scene, size_B, 0);
}

int nv_new_object(struct nv_scene *scene, uint64_t name, int32_t class)
{
    struct nvif_ioctl_v0 call = {
        .type = NVIF_IOCTL_V0_NEW, .route = NVIF_ROUTE_CHANNEL, .token = scene->gpu.context};
    struct nvif_ioctl_new_v0 object = {.object = name, .oclass = class};

    uint8_t request[sizeof(call) + sizeof(object)];
    memcpy(request, &call, sizeof(call));
    memcpy(request + sizeof(call), &object, sizeof(object));
    return NOUVEAU(scene, NVIF, &request);
}

void nv_write_instr(const struct nv_scene *scene, struct nv_instr instr, bool waits,
                    uint32_t *words)
{
    instr.schedule = (struct nv_schedule){
        .stall = NV_MAX_STALL,
        .write_scoreboard = instr.dst[NV_DST].file ? 0 : NV_NO_SCOREBOARD,
        .read_scoreboard = NV_NO_SCOREBOARD,
        .wait_mask = waits,
    };

    const char *reason;
    if (!nv_encode(&instr, scene->chip->sm, words, &reason))
        FAIL("%s: %s", nv_op_infos[instr.op].name, reason);
}

static void write_shader(struct nv_scene *scene, enum nv_shader shader)
{
    struct nv_modifiers wide = {.flags = NV_WIDE};
    struct nv_instr load = {.op = NV_LDG, .dst = {GPR(4)}, .src = {GPR(0)}, .modifiers = wide};
    struct nv_instr move = {.op = NV_LDC, .dst = {GPR(4)}, .src = {nv_constant(1, 0)}};
    struct nv_instr program[] = {
        {.op = NV_LDC, .dst = {GPR(0)}, .src = {nv_constant(0, 0)}, .modifiers.type = NV_TYPE_U64},
        {.op = NV_LDC, .dst = {GPR(2)}, .src = {nv_constant(0, 8)}, .modifiers.type = NV_TYPE_U64},
        shader == NV_COPY_GLOBAL ? load : move,
        {.op = NV_STG, .src = {GPR(2), GPR(4)}, .modifiers = wide},
        {.op = NV_EXIT},
        {.op = NV_BRA, .offset = -NV_INSTR_DWORDS * (int)sizeof(uint32_t)},
    };

    uint32_t *words = scene->code.words + shader * SHADER_STRIDE_B / sizeof(uint32_t);
    for (unsigned i = 0; i < ARRAY_LENGTH(program); i++)
        nv_write_instr(scene, program[i], true, words + i * NV_INSTR_DWORDS);
}

void nv_scene_begin(struct nv_scene *scene, const char *chip)
{
    *scene = (struct nv_scene){.chip = nv_chip_by_name(chip), .gpu = gpu_open_node(chip)};
    scene->layout = nv_qmd_layout(scene->chip->qmd_major_version, scene->chip->qmd_minor_version);

    struct drm_nouveau_vm_init init = {WINDOWS, WINDOWS};
    struct drm_nouveau_channel_alloc channel = {0};
    CHECK_EQUAL(NOUVEAU(scene, VM_INIT, &init), 0);
    CHECK_EQUAL(NOUVEAU(scene, CHANNEL_ALLOC, &channel), 0);
    scene->gpu.context = channel.channel;
    CHECK_EQUAL(nv_new_object(scene, scene->chip->class_compute, scene->chip->class_compute), 0);
    CHECK_EQUAL(nv_new_object(scene, scene->chip->class_3d, scene->chip->class_3d), 0);

    scene->stream.ib = nv_buffer(scene, STREAM_SIZE_B);
    scene->code = nv_buffer(scene, PAGE_B);
    scene->launches = nv_buffer(scene, PAGE_B);
    scene->data = nv_buffer(scene, 2 * PAGE_B);
    write_shader(scene, NV_COPY_GLOBAL);
    write_shader(scene, NV_COPY_CONSTANT);

    scene->a = scene->data.address;
    scene->b = scene->a + NV_CONSTANT_BUFFER_ALIGNMENT_B;
    scene->c = scene->b + NV_CONSTANT_BUFFER_ALIGNMENT_B;
    *nv_word(scene, scene->a) = SEED;

    PUSH(scene, 3D, NVC56F_SET_OBJECT, scene->chip->class_3d);
    PUSH(scene, COMPUTE, NVC56F_SET_OBJECT, scene->chip->class_compute);
    PUSH(scene, COMPUTE, NVC5C0_SET_SHADER_SHARED_MEMORY_WINDOW_A, UPPER_LOWER(WINDOWS));
    PUSH(scene, COMPUTE, NVC5C0_SET_SHADER_LOCAL_MEMORY_WINDOW_A,
         UPPER_LOWER(WINDOWS + WINDOWS / 2));
    PUSH(scene, COMPUTE, NVC5C0_INVALIDATE_SKED_CACHES, 0);
}

uint32_t *nv_word(const struct nv_scene *scene, uint64_t address)
{
    return &scene->data.words[(address - scene->data.address) / sizeof(uint32_t)];
}

static void set_bank(const struct nv_scene *scene, uint32_t *qmd, unsigned bank, uint64_t address)
{
    nv_qmd_set(scene->layout, qmd, NV_QMD_CONSTANT_BUFFER_VALID, bank, true);
    nv_qmd_set(scene->layout, qmd, NV_QMD_CONSTANT_BUFFER_ADDR, bank, address);
    nv_qmd_set(scene->layout, qmd, NV_QMD_CONSTANT_BUFFER_SIZE, bank, NV_CONSTANT_BUFFER_GRANULE_B);
}

uint32_t *nv_dispatch(struct nv_scene *scene, enum nv_shader shader, uint64_t from, uint64_t to)
{
    const struct nv_qmd_layout *layout = scene->layout;
    unsigned offset = scene->launch_count++ * LAUNCH_STRIDE_B;
    uint64_t address = scene->launches.address + offset;
    uint32_t *qmd = scene->launches.words + offset / sizeof(uint32_t);

    nv_qmd_init(layout, qmd);
    nv_qmd_set(layout, qmd, NV_QMD_PROGRAM_ADDRESS, 0,
               scene->code.address + shader * SHADER_STRIDE_B);
    nv_qmd_set(layout, qmd, NV_QMD_REGISTER_COUNT, 0, 16);
    for (unsigned i = 0; i < 3; i++) {
        nv_qmd_set(layout, qmd, NV_QMD_CTA_RASTER_WIDTH + i, 0, 1);
        nv_qmd_set(layout, qmd, NV_QMD_CTA_THREAD_DIMENSION0 + i, 0, 1);
        nv_qmd_set(layout, qmd, NV_QMD_MIN_SM_CONFIG_SHARED_MEM_SIZE + i, 0, NV_QMD_SM_CONFIG(32));
    }

    memcpy(qmd + NV_QMD_MAX_WORDS, (uint64_t[]){from, to}, 2 * sizeof(uint64_t));
    set_bank(scene, qmd, 0, address + ROOT_OFFSET_B);
    if (shader == NV_COPY_CONSTANT)
        set_bank(scene, qmd, 1, from);

    PUSH(scene, COMPUTE, NVC5C0_SEND_PCAS_A, address >> NV_QMD_ADDRESS_SHIFT);
    PUSH(scene, COMPUTE, NVC5C0_SEND_SIGNALING_PCAS_B,
         NV_VALUE(NVC5C0_SEND_SIGNALING_PCAS_B__SCHEDULE, TRUE));
    return qmd;
}

void nv_copy(struct nv_scene *scene, uint64_t from, uint64_t to, uint32_t size_B, uint32_t launch)
{
    PUSH(scene, COPY, NVC5B5_OFFSET_IN_UPPER, UPPER_LOWER(from), UPPER_LOWER(to));
    PUSH(scene, COPY, NVC5B5_LINE_LENGTH_IN, size_B);
    PUSH(scene, COPY, NVC5B5_LAUNCH_DMA,
         launch | NV_VALUE(NVC5B5_LAUNCH_DMA__SRC_MEMORY_LAYOUT, PITCH) |
             NV_VALUE(NVC5B5_LAUNCH_DMA__DST_MEMORY_LAYOUT, PITCH));
}

int nv_submit(struct nv_scene *scene, struct sync_points sync)
{
    struct drm_nouveau_sync wait = {DRM_NOUVEAU_SYNC_TIMELINE_SYNCOBJ, sync.wait.handle,
                                    sync.wait.point};
    struct drm_nouveau_sync signal = {DRM_NOUVEAU_SYNC_TIMELINE_SYNCOBJ, sync.signal.handle,
                                      sync.signal.point};

    /* Two pushes, so that a header is often parted from its words. */
    uint64_t address = scene->stream.ib.address;
    uint32_t size_B = scene->stream.length * sizeof(uint32_t);
    uint32_t first_B = size_B ? size_B - sizeof(uint32_t) : 0;
    struct drm_nouveau_exec_push pushes[] = {{address, first_B, 0},
                                             {address + first_B, size_B - first_B, 0}};

    struct drm_nouveau_exec exec = {
        .channel = scene->gpu.context,
        .push_count = ARRAY_LENGTH(pushes),
        .wait_count = wait.handle != 0,
        .sig_count = signal.handle != 0,
        .wait_ptr = (uintptr_t)&wait,
        .sig_ptr = (uintptr_t)&signal,
        .push_ptr = (uintptr_t)pushes,
    };
    return NOUVEAU(scene, EXEC, &exec);
}

const char *nv_run(struct nv_scene *scene)
{
    uint32_t done = gpu_syncobj(&scene->gpu);

    check_begin_capture();
    CHECK_EQUAL(nv_submit(scene, (struct sync_points){.signal.handle = done}), 0);
    CHECK_EQUAL(gpu_wait(&scene->gpu, done, 0, 0, FOR_EVER), 0);
    scene->stream.length = 0;
    return check_end_capture();
}

void nv_run_correct(struct nv_scene *scene)
{
    const char *report = nv_run(scene);
    if (*report)
        FAIL("a correct stream faults: %s", report);
}
