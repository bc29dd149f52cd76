/* An NVIDIA stream with all the state that a draw needs: one triangle that covers a small target,
 * and hands the first word of constant bank 0 from the vertex shader to every pixel. */
#ifndef TESTS_MODEL_NV_DRAW_SCENE_H
#define TESTS_MODEL_NV_DRAW_SCENE_H

#include "hw/nv/page_kinds.h"
#include "hw/nv/sph.h"
#include "tests/model/nv_scene.h"
#include "tests/sass_core/assemble.h"

enum {
    TARGET_SIDE = 16, /* Its pixels are one word each. */
};

struct draw_scene {
    struct nv_scene nv;
    struct gpu_buffer target;
    struct gpu_buffer programs;
    unsigned program_count;
    struct gpu_buffer pools; /* A texture header for the target, as number 0 */

    /* By slot. They may be changed until the stream is submitted. */
    struct nv_sph *headers[NV_PIPELINE_SLOTS];
    struct nv_sph first_headers[NV_PIPELINE_SLOTS]; /* Until the slot has a program */
};

#define PUSH_3D(scene, method, ...) PUSH(&(scene)->nv, 3D, method, __VA_ARGS__)

#define LOAD_ATTRIBUTE(reg, address, vertex, ...) \
    OP(ALD, .dst = {R(reg, )}, .src[NV_SRC_VERTEX] = vertex, .offset = (address), WITH(__VA_ARGS__))
#define STORE_ATTRIBUTE(reg, address, vertex, ...)                                           \
    OP(AST, .src[NV_SRC_DATA] = R(reg, ), .src[NV_SRC_VERTEX] = vertex, .offset = (address), \
       WITH(.mode = NV_OUTPUTS, __VA_ARGS__))
#define READ_FLAT(reg, address) \
    OP(IPA, .dst = {R(reg, )}, .offset = (address), WITH(.function = NV_INTERPOLATE_CONSTANT))

/* Sets all state, but for the method `omitted` if that is not 0. Bank 0 is the words a, b and c. */
void draw_scene_begin(struct draw_scene *scene, const char *chip, uint32_t omitted);

/* Gives a slot these lines and an EXIT, under the header that it has, and switches it on. A line
 * with a stall waits for no scoreboard. */
#define SET_PROGRAM(scene, type, ...)                                                   \
    draw_scene_set_program(scene, NV_SHADER_##type, (const struct line[]){__VA_ARGS__}, \
                           ARRAY_LENGTH(((const struct line[]){__VA_ARGS__})))
void draw_scene_set_program(struct draw_scene *scene, enum nv_shader_type type,
                            const struct line *lines, size_t count);

/* Makes a buffer colour target 0. */
void draw_scene_set_target(struct draw_scene *scene, uint64_t address);

/* Adds a target of 16-bit depth, in pages of a kind. */
void draw_scene_add_zeta(struct draw_scene *scene, enum nv_page_kind kind);

void draw_scene_draw(struct draw_scene *scene);

/* Copies a pixel of a target to the word c. */
void draw_scene_read_pixel(struct draw_scene *scene, uint64_t target, unsigned x, unsigned y);

#endif
