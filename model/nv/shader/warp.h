/* Warps, and the workgroups in which they run.
 *
 * Each thread has its own program counter. Threads that are at one place together are a fragment;
 * one fragment of a warp is active, and the others are parked. Fragments join only where an
 * instruction says so, never by luck. A group and its warps belong to one host thread. */
#ifndef MODEL_NV_SHADER_WARP_H
#define MODEL_NV_SHADER_WARP_H

#include "hw/nv/qmd.h"
#include "model/nv/shader/stage.h"
#include "model/nv/shader/step.h"
#include "model/shader/bits.h"
#include "model/shader/float_mode.h"
#include "model/shader/runner.h"

enum {
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_WARPS = MAX_BLOCK_THREADS / MAX_LANES,
    MAX_SHARED_B = 228 * 1024,
    MAX_BANK_DWORDS = NV_CONSTANT_BUFFER_MAX_B / sizeof(uint32_t),
    QUAD_LANES = 4,

    /* Sets of enum nv_shader_type */
    STAGES_OF_PATCHES = 1 << NV_SHADER_TESSELLATION_INIT | 1 << NV_SHADER_TESSELLATION,
    STAGES_OF_VERTICES = 1 << NV_SHADER_VERTEX | STAGES_OF_PATCHES | 1 << NV_SHADER_GEOMETRY,
};

struct sass_core {
    struct runner runner;
    struct sass_core_options options;
};

enum fragment_state {
    FRAGMENT_READY,
    FRAGMENT_CONVERGING, /* At BSYNC or WARPSYNC */
    FRAGMENT_AT_BARRIER,
};

struct fragment {
    const struct sass_step *step; /* The next if it is ready, else the one at which it waits. */
    uint32_t lanes;
    uint32_t awaited; /* While it is converging */
    enum fragment_state state;
};

struct warp {
    _Alignas(64) uint32_t rows[ROW_COUNT][MAX_LANES];

    const struct sass_step *step;
    uint32_t active;  /* 0 if all threads are parked. */
    uint32_t live;    /* Those that have not exited. */
    uint32_t helpers; /* Those of a pixel shader that write no memory and no pixel. */
    uint8_t host_mode;
    bool yields; /* The active threads want others to have a turn. */
    bool traced;
    bool invalidated_l1;

    struct block *block;
    unsigned index; /* In the block */

    uint8_t *local_memory; /* Each thread's bytes, one thread after another. */
    size_t local_capacity_B;

    unsigned parked_count;
    struct fragment parked[MAX_LANES];

    struct wave_clock clock; /* Only for a profile */
};

/* The dwords of a constant bank that this worker has read during the dispatch. */
struct bank_copy {
    uint64_t present[MAX_BANK_DWORDS / 64];
    uint32_t dwords[MAX_BANK_DWORDS];
};

enum known_weights {
    KNOWS_PLACES = 1 << 0,
    KNOWS_LINEAR = 1 << 1,
    KNOWS_OVER_W = 1 << 2,
};

/* What the rasteriser has said so far of one place in each lane's pixel. */
struct weights {
    unsigned known;
    struct raster_places places;
    float linear[2][RASTER_MAX_LANES];
    float over_w[2][RASTER_MAX_LANES];
    float inverse_w[RASTER_MAX_LANES];
};

struct pixels {
    const struct sass_pixel_job *job;
    struct raster_wave *wave;
    struct weights weights[NV_AT_OFFSET + 1]; /* By enum nv_location */
};

/* A workgroup, or one warp of a draw. */
struct block {
    struct worker worker;
    const struct sass_core_options *options;
    const struct sass_dispatch *dispatch;
    struct sass_program *program;

    uint64_t number; /* In the grid */
    uint32_t id[3];
    unsigned warp_count;
    struct warp *warps[MAX_BLOCK_WARPS];

    const struct sass_stage *stage; /* NULL for compute, which has none of the next four. */
    struct sass_thread *threads;
    unsigned thread_count;
    unsigned primitive_size;
    struct pixels pixels;

    uint32_t copied_banks; /* A bit for each copy that is this dispatch's */
    struct bank_copy *banks[SASS_CONSTANT_BANKS];
    _Alignas(64) uint8_t shared[MAX_SHARED_B];
};

static inline struct block *block_of(struct worker *worker)
{
    return CONTAINER_OF(worker, struct block, worker);
}

/* Readies a block for the warps of a grid. */
void block_begin(struct block *block, const struct sass_core *core,
                 const struct sass_dispatch *dispatch, const struct grid *grid);

/* Gives a block its warps, at the start of the program. False means a fault. */
bool block_reset(struct block *block, unsigned threads);

/* Runs the warps until all threads have exited. False means a fault, in the worker. */
bool block_run(struct block *block);

void block_free(struct worker *worker);

/* Ends the run of the warp's block with a fault at the current step. */
_Noreturn void warp_fault(struct warp *warp, const char *check, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The same for a fault that is already in the worker. */
_Noreturn void warp_abort(struct warp *warp);

/* Takes a fragment's threads out of the active ones. */
void warp_park(struct warp *warp, struct fragment fragment);

/* Lets the fragments go on for which everyone has arrived or exited. */
void warp_release_converged(struct warp *warp);

/* Faults unless the warp belongs to one of a set of stages. */
void warp_need_stage(struct warp *warp, unsigned types);

/* Takes from threads of a draw what they leave as they exit. */
void warp_leave_stage(struct warp *warp, uint32_t lanes);

/* Fills a bank's copy on the first read of a dword. */
uint32_t warp_fetch_constant(struct warp *warp, unsigned bank, uint32_t offset_B);

/* The dword of a constant bank that holds a byte; zero past the bank's end. */
static inline uint32_t warp_read_constant(struct warp *warp, unsigned bank, uint32_t offset_B)
{
    uint32_t dword = offset_B / 4;

    if (LIKELY(bank < SASS_CONSTANT_BANKS && warp->block->copied_banks >> bank & 1 &&
               dword < MAX_BANK_DWORDS)) {
        const struct bank_copy *copy = warp->block->banks[bank];
        if (LIKELY(copy->present[dword / 64] >> dword % 64 & 1))
            return copy->dwords[dword];
    }
    return warp_fetch_constant(warp, bank, offset_B);
}

/* The same through the address and size in a pair of uniform registers. */
uint32_t warp_read_bindless(struct warp *warp, unsigned uniform_register, uint32_t offset_B);

static inline uint32_t *warp_row(struct warp *warp, unsigned row)
{
    return &warp->rows[0][0] + (size_t)row * MAX_LANES;
}

/* The lanes in which a predicate's row is true. */
uint32_t warp_true_lanes(const struct warp *warp, unsigned row);

#endif
