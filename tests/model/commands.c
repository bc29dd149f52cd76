#include "tests/model/commands.h"

#define V_MOV_V0_0 0x7e000280
#define WAIT_VMCNT_0 0xbf8c3f70
#define STORE_DWORD_V1 0xdc708000, 0x00020100 /* global_store_dword v0, v1, s[2:3] */
#define V_MOV_V1_S4 0x7e020204
#define S_ENDPGM 0xbf810000
#define S_CODE_END 0xbf9f0000

/* As llvm-mc encodes them. s[0:1] is the source, s[2:3] the destination, s4 the workgroup's x. */
static const uint32_t shaders[SHADER_COUNT][SHADER_STRIDE_B / sizeof(uint32_t)] = {
    [COPY_VECTOR] = {V_MOV_V0_0, 0xdc308000, 0x01000000, /* global_load_dword v1, v0, s[0:1] */
                     WAIT_VMCNT_0, STORE_DWORD_V1, S_ENDPGM, S_CODE_END},
    [COPY_COHERENT] = {V_MOV_V0_0, 0xdc319000,
                       0x01000000, /* global_load_dword v1, v0, s[0:1] glc dlc */
                       WAIT_VMCNT_0, STORE_DWORD_V1, S_ENDPGM, S_CODE_END},
    [COPY_SCALAR] = {V_MOV_V0_0, 0xf4000100, 0xfa000000, /* s_load_dword s4, s[0:1], null */
                     0xbf8cc07f,                         /* s_waitcnt lgkmcnt(0) */
                     V_MOV_V1_S4, STORE_DWORD_V1, S_ENDPGM, S_CODE_END},
    [COPY_BYTE] = {V_MOV_V0_0, 0xdc208000, 0x01000000,   /* global_load_ubyte v1, v0, s[0:1] */
                   WAIT_VMCNT_0, 0xdc608000, 0x00020100, /* global_store_byte v0, v1, s[2:3] */
                   S_ENDPGM, S_CODE_END},
    [COUNT_THREADS] = {V_MOV_V0_0, V_MOV_V1_S4, 0x4a020281, /* v_add_nc_u32 v1, 1, v1 */
                       0xdcc88000, 0x00020100,              /* global_atomic_add v0, v1, s[2:3] */
                       S_ENDPGM, S_CODE_END},
    [SPIN] = {0xbf82ffff, /* s_branch to itself */
              S_ENDPGM, S_CODE_END},
};

void scene_begin(struct scene *scene, uint32_t ip_type, uint32_t gcr_cntl)
{
    scene->gpu = gpu_open("navi21");
    scene->stream = stream_begin(&scene->gpu, ip_type);
    scene->code = gpu_buffer(&scene->gpu, PAGE_B);
    scene->data = gpu_buffer(&scene->gpu, 2 * PAGE_B);
    memcpy(scene->code.words, shaders, sizeof(shaders));

    scene->a = scene->data.address;
    scene->b = scene->a + sizeof(uint32_t);
    scene->c = scene->b + sizeof(uint32_t);
    *scene_word(scene, scene->a) = SEED;

    struct stream *stream = &scene->stream;
    invalidate(scene, gcr_cntl);
    SET_SH(stream, COMPUTE_START_X, 0, 0, 0);
    SET_SH(stream, COMPUTE_NUM_THREAD_X, 1, 1, 1);
    SET_SH(stream, COMPUTE_RESOURCE_LIMITS, 0);
    SET_SH(stream, COMPUTE_STATIC_THREAD_MGMT_SE0, UINT32_MAX, UINT32_MAX);
    SET_SH(stream, COMPUTE_STATIC_THREAD_MGMT_SE2, UINT32_MAX, UINT32_MAX);
    SET_SH(stream, COMPUTE_PGM_RSRC1, FLAG(COMPUTE_PGM_RSRC1__MEM_ORDERED),
           FIELD(COMPUTE_PGM_RSRC2__USER_SGPR, 4) | FLAG(COMPUTE_PGM_RSRC2__TGID_X_EN));
    SET_SH(stream, COMPUTE_PGM_RSRC3, 0);
}

uint32_t *scene_word(const struct scene *scene, uint64_t address)
{
    return &scene->data.words[(address - scene->data.address) / sizeof(uint32_t)];
}

void bind_shader(struct scene *scene, enum shader shader, uint64_t from, uint64_t to)
{
    uint64_t program = scene->code.address + shader * SHADER_STRIDE_B;
    SET_SH(&scene->stream, COMPUTE_PGM_LO, ADDRESS(program >> COMPUTE_PGM_ADDRESS_SHIFT));
    SET_SH(&scene->stream, COMPUTE_USER_DATA_0, ADDRESS(from), ADDRESS(to));
}

void dispatch(struct scene *scene, enum shader shader, uint64_t from, uint64_t to)
{
    bind_shader(scene, shader, from, to);
    EMIT_COMPUTE(&scene->stream, DISPATCH_DIRECT, 1, 1, 1, INITIATOR);
}

void wait_for_shaders(struct scene *scene)
{
    EMIT(&scene->stream, EVENT_WRITE, EVENT(CS_PARTIAL_FLUSH, EVENT_INDEX_PARTIAL_FLUSH));
}

void invalidate(struct scene *scene, uint32_t gcr_cntl)
{
    EMIT(&scene->stream, ACQUIRE_MEM, 0, CP_COHER_SIZE_ALL, CP_COHER_SIZE_HI_ALL, 0, 0, 0,
         gcr_cntl);
}

void barrier(struct scene *scene)
{
    wait_for_shaders(scene);
    invalidate(scene, GCR_SHADER_DATA);
}

void release(struct scene *scene, enum pm4_event type, uint32_t caches, uint64_t address)
{
    uint32_t event = FIELD(RELEASE_MEM__EVENT_TYPE, type) |
                     FIELD(RELEASE_MEM__EVENT_INDEX, EVENT_INDEX_END_OF_PIPE);
    EMIT(&scene->stream, RELEASE_MEM, event | caches,
         FIELD(RELEASE_MEM_SEL__DATA_SEL, RELEASE_MEM_DATA_32_BIT), ADDRESS(address), 1, 0, 0);
}

void dma(struct scene *scene, uint32_t control, uint64_t from, uint64_t to, uint32_t command)
{
    EMIT(&scene->stream, DMA_DATA, control, ADDRESS(from), ADDRESS(to), command);
}

void scene_run(struct scene *scene)
{
    const char *report = stream_run(&scene->stream);
    if (*report || gpu_is_lost(&scene->gpu))
        FAIL("a correct stream faults: %s", report);
}
