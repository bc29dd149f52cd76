/* The least of an NVIDIA driver that the model's tests need. */
#ifndef TESTS_MODEL_NV_SCENE_H
#define TESTS_MODEL_NV_SCENE_H

#include "hw/nv/chips.h"
#include "hw/nv/classes/compute.h"
#include "hw/nv/classes/copy.h"
#include "hw/nv/classes/graphics.h"
#include "hw/nv/classes/host.h"
#include "hw/nv/classes/shared.h"
#include "hw/nv/isa/isa.h"
#include "hw/nv/nouveau.h"
#include "hw/nv/qmd.h"
#include "tests/model/gpu.h"

/* Each copies a word: by a load, or from the start of constant bank 1. */
enum nv_shader {
    NV_COPY_GLOBAL,
    NV_COPY_CONSTANT,
};

#define NOUVEAU(scene, name, argument) \
    gpu_ioctl(&(scene)->gpu, NOUVEAU_IOCTL(name, *(argument)), argument)

/* A channel, a stream with all the state that a dispatch needs, and two pages of data. */
struct nv_scene {
    const struct nv_chip *chip;
    const struct nv_qmd_layout *layout;
    struct gpu gpu;
    struct stream stream;
    struct gpu_buffer code;
    struct gpu_buffer launches; /* QMDs and their constants */
    unsigned launch_count;
    struct gpu_buffer data;

    /* Three words of `data`, by address, each aligned as a constant bank. The first holds SEED. */
    uint64_t a;
    uint64_t b;
    uint64_t c;
};

void nv_scene_begin(struct nv_scene *scene, const char *chip);
struct gpu_buffer nv_buffer(struct nv_scene *scene, uint64_t size_B);
struct gpu_buffer nv_buffer_of_kind(struct nv_scene *scene, uint64_t size_B, uint8_t kind);
uint32_t *nv_word(const struct nv_scene *scene, uint64_t address);

/* It stalls for as long as it can, and if it `waits`, does so for all earlier results. */
void nv_write_instr(const struct nv_scene *scene, struct nv_instr instr, bool waits,
                    uint32_t *words);

/* Gives 0 or errno. The scene's own objects are named by their classes. */
int nv_new_object(struct nv_scene *scene, uint64_t name, int32_t class);

#define PUSH_WITH(scene, operation, subchannel, method, ...)                                     \
    stream_emit(                                                                                 \
        &(scene)->stream,                                                                        \
        WORDS(NV_HEADER(operation, NV_SUBCHANNEL_##subchannel, method, WORD_COUNT(__VA_ARGS__)), \
              __VA_ARGS__),                                                                      \
        WORD_COUNT(__VA_ARGS__) + 1)
#define PUSH(scene, ...) PUSH_WITH(scene, INC_METHOD, __VA_ARGS__)
#define UPPER_LOWER(address) (uint32_t)((uint64_t)(address) >> 32), (uint32_t)(address)

#define ONE_WORD NV_VALUE(NVC5C0_SET_REPORT_SEMAPHORE_D__STRUCTURE_SIZE, ONE_WORD)
#define TRANSFER(type) NV_VALUE(NVC5B5_LAUNCH_DMA__DATA_TRANSFER_TYPE, type)

/* Launches one thread, and gives its QMD, which may be changed until the stream is submitted. */
uint32_t *nv_dispatch(struct nv_scene *scene, enum nv_shader shader, uint64_t from, uint64_t to);

/* `launch` is added to the flags for a plain copy of bytes. */
void nv_copy(struct nv_scene *scene, uint64_t from, uint64_t to, uint32_t size_B, uint32_t launch);

/* Submits the stream; gives 0 or errno. */
int nv_submit(struct nv_scene *scene, struct sync_points sync);

/* Submits the stream, waits and empties it; gives what the model printed. */
const char *nv_run(struct nv_scene *scene);

/* The same for a stream that must not fault. */
void nv_run_correct(struct nv_scene *scene);

#endif
