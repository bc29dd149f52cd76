/* Keeps a draw's shapes, sorts them into tiles, and spreads the tiles over threads. */
#include "model/raster/shape.h"

#include "model/kernel/hazards.h"

#include <stdlib.h>

enum {
    FULL_SHAPES = 4096,
    FULL_TILE_VISITS = 1 << 18,
    FULL_ATTRIBUTES_B = 8 << 20,

    /* Waking a thread costs about as much as drawing this. */
    PIXELS_PER_THREAD = 4096,
};

/* A flush without a shader, as its threads share it. */
struct unshaded_flush {
    struct raster *raster;
    uint64_t tile_count;
    atomic_uint_fast64_t next_tile;
    atomic_bool failed; /* Whoever sets it owns `fault`. */
    struct fault *fault;
};

static void leave_allocation(struct arena *arena)
{
    longjmp(CONTAINER_OF(arena, struct raster, attributes)->on_exhaustion, 1);
}

struct raster *raster_create(void)
{
    struct raster *raster = calloc(1, sizeof(*raster));
    if (raster)
        arena_init(&raster->attributes, leave_allocation);
    return raster;
}

void raster_destroy(struct raster *raster)
{
    if (!raster)
        return;

    for (unsigned i = 0; i < POOL_MAX_WORKERS; i++)
        free(raster->workers[i]);
    arena_finish(&raster->attributes);
    free(raster->shapes);
    free(raster);
}

static void forget_shapes(struct raster *raster)
{
    arena_rewind(&raster->attributes, (struct arena_mark){0});
    raster->attributes_B = 0;
    raster->out_of_memory = false;

    raster->shape_count = 0;
    raster->tiles = (struct raster_rectangle){INT32_MAX, INT32_MAX, 0, 0};
    raster->tile_visits = 0;
    raster->area = 0;
}

static bool tests_early(const struct raster_state *state)
{
    const struct raster_shader *shader = &state->shader;

    return shader->early_tests ||
           !(shader->kills || shader->has_side_effects || shader->writes_depth ||
             shader->writes_stencil_reference || shader->writes_sample_mask ||
             state->multisample.alpha_to_coverage);
}

void raster_begin(struct raster *raster, const struct raster_state *state, struct raster_job *job)
{
    raster->state = state;
    raster->job = job;
    raster->tests_early = !job->shade || tests_early(state);
    raster->stipple_counter = 0;
    job->raster = raster;
    forget_shapes(raster);
}

void *raster_allocate(struct raster *raster, size_t size_B)
{
    if (setjmp(raster->on_exhaustion))
        return NULL;

    raster->attributes_B += size_B;
    return arena_alloc(&raster->attributes, size_B);
}

bool raster_is_full(const struct raster *raster)
{
    return raster->shape_count >= FULL_SHAPES || raster->tile_visits >= FULL_TILE_VISITS ||
           raster->attributes_B >= FULL_ATTRIBUTES_B;
}

struct raster_counters raster_counters(const struct raster *raster)
{
    return raster->counters;
}

/* ---- Shapes ---- */

static uint64_t area_of(struct raster_rectangle rectangle)
{
    return (uint64_t)(rectangle.right - rectangle.left) * (rectangle.bottom - rectangle.top);
}

static struct raster_rectangle tiles_of(const struct shape *shape)
{
    return (struct raster_rectangle){
        .left = shape->bounds.left >> TILE_SHIFT,
        .top = shape->bounds.top >> TILE_SHIFT,
        .right = (shape->bounds.right + TILE_SIDE - 1) >> TILE_SHIFT,
        .bottom = (shape->bounds.bottom + TILE_SIDE - 1) >> TILE_SHIFT,
    };
}

static bool make_room_for_shape(struct raster *raster)
{
    if (raster->shape_count < raster->shape_capacity)
        return true;

    size_t capacity = MAX(raster->shape_capacity * 2, 64);
    struct shape *shapes = realloc(raster->shapes, capacity * sizeof(*shapes));
    if (!shapes)
        return false;

    raster->shapes = shapes;
    raster->shape_capacity = capacity;
    return true;
}

void keep_shape(struct raster *raster, struct shape *shape)
{
    static const struct raster_rectangle screen = {0, 0, RASTER_MAX_SIZE, RASTER_MAX_SIZE};
    struct raster_rectangle scissor = raster->state->viewports[shape->source.viewport].scissor;

    shape->bounds = raster_intersection(shape->bounds, raster_intersection(scissor, screen));
    if (shape->bounds.left >= shape->bounds.right || shape->bounds.top >= shape->bounds.bottom)
        return;

    if (!make_room_for_shape(raster)) {
        raster->out_of_memory = true;
        return;
    }
    raster->shapes[raster->shape_count++] = *shape;

    struct raster_rectangle tiles = tiles_of(shape);
    raster->tiles.left = MIN(raster->tiles.left, tiles.left);
    raster->tiles.top = MIN(raster->tiles.top, tiles.top);
    raster->tiles.right = MAX(raster->tiles.right, tiles.right);
    raster->tiles.bottom = MAX(raster->tiles.bottom, tiles.bottom);
    raster->tile_visits += area_of(tiles);
    raster->area += area_of(shape->bounds);
}

/* Counts each tile's shapes in `bin_ends`, or with `fills` appends them at those places. */
static void visit_bins(struct raster *raster, bool fills)
{
    size_t row_length = raster->tiles.right - raster->tiles.left;

    for (uint32_t i = 0; i < raster->shape_count; i++) {
        struct raster_rectangle tiles = tiles_of(&raster->shapes[i]);

        for (int32_t y = tiles.top; y < tiles.bottom; y++) {
            uint32_t *row = &raster->bin_ends[(y - raster->tiles.top) * row_length];

            for (int32_t x = tiles.left; x < tiles.right; x++) {
                uint32_t place = row[x - raster->tiles.left]++;
                if (fills)
                    raster->binned[place] = i;
            }
        }
    }
}

/* A counting sort, which keeps the shapes of a tile in order. */
static bool sort_into_bins(struct raster *raster)
{
    size_t tile_count = area_of(raster->tiles);
    if (raster->tile_visits > UINT32_MAX)
        return false;

    raster->bin_ends = raster_allocate(raster, tile_count * sizeof(*raster->bin_ends));
    raster->binned = raster_allocate(raster, raster->tile_visits * sizeof(*raster->binned));
    if (!raster->bin_ends || !raster->binned)
        return false;

    memset(raster->bin_ends, 0, tile_count * sizeof(*raster->bin_ends));
    visit_bins(raster, false);

    uint32_t start = 0;
    for (size_t i = 0; i < tile_count; i++) {
        uint32_t count = raster->bin_ends[i];
        raster->bin_ends[i] = start;
        start += count;
    }

    visit_bins(raster, true);
    return true;
}

/* ---- Threads ---- */

static bool out_of_memory(struct fault *fault)
{
    return fault_set(fault, "out-of-memory", "the host has no memory for the rasteriser");
}

/* NULL, and a fault, if the host is out of memory. */
static struct tile_worker *prepare_worker(struct raster *raster, unsigned index,
                                          struct fault *fault)
{
    if (!raster->workers[index])
        raster->workers[index] = allocate_aligned(sizeof(struct tile_worker));

    struct tile_worker *worker = raster->workers[index];
    struct memory_port *port = memory_port(raster->job->grid.memory, index);
    if (!worker || !port) {
        out_of_memory(fault);
        return NULL;
    }

    worker->raster = raster;
    worker->worker = NULL;
    worker->port = port;
    worker->fault = fault;
    worker->traced = false;
    return worker;
}

static bool run_tile(struct tile_worker *worker, uint64_t number)
{
    const struct raster *raster = worker->raster;
    uint32_t start = number ? raster->bin_ends[number - 1] : 0;
    uint32_t end = raster->bin_ends[number];
    if (start == end)
        return true;

    const atomic_bool *cancel = raster->job->grid.cancel;
    if (cancel && atomic_load_explicit(cancel, memory_order_relaxed))
        return fault_set(worker->fault, "cancelled", "the device was closed while it drew");

    uint32_t row_length = raster->tiles.right - raster->tiles.left;
    int32_t x = (raster->tiles.left + (int32_t)(number % row_length)) * TILE_SIDE;
    int32_t y = (raster->tiles.top + (int32_t)(number / row_length)) * TILE_SIDE;
    if (draw_tile(worker, x, y, &raster->binned[start], end - start))
        return true;

    fault_add_place(worker->fault, "in the tile at pixel (%d, %d)", x, y);
    return false;
}

static bool run_shaded_tile(const struct grid *grid, struct worker *runners_worker, uint64_t number,
                            uint64_t traced_wave)
{
    const struct raster_job *job = CONTAINER_OF(grid, const struct raster_job, grid);
    struct tile_worker *worker =
        prepare_worker(job->raster, runners_worker->index, &runners_worker->fault);
    if (!worker)
        return false;

    worker->worker = runners_worker;
    worker->traced = traced_wave != UINT64_MAX;
    return run_tile(worker, number);
}

static void run_unshaded_tiles(void *argument, unsigned index)
{
    struct unshaded_flush *flush = argument;
    struct fault fault;

    fault.check = NULL;
    struct tile_worker *worker = prepare_worker(flush->raster, index, &fault);
    while (!fault.check && !atomic_load_explicit(&flush->failed, memory_order_relaxed)) {
        uint64_t number = atomic_fetch_add_explicit(&flush->next_tile, 1, memory_order_relaxed);
        if (number >= flush->tile_count)
            return;
        run_tile(worker, number);
    }

    if (fault.check && !atomic_exchange(&flush->failed, true))
        *flush->fault = fault;
}

static bool run_tiles(struct raster *raster, struct fault *fault)
{
    struct raster_job *job = raster->job;
    uint64_t tile_count = area_of(raster->tiles);
    unsigned allowed_workers = job->grid.max_workers;
    uint64_t useful_workers = MIN(tile_count, 1 + raster->area / PIXELS_PER_THREAD);
    unsigned workers = MIN(allowed_workers, useful_workers);

    if (!job->shade) {
        struct unshaded_flush flush = {.raster = raster, .tile_count = tile_count, .fault = fault};
        pool_run(job->runner->pool, workers, run_unshaded_tiles, &flush);
        return !flush.failed;
    }

    job->grid.group_count = tile_count;
    job->grid.run_group = run_shaded_tile;
    job->grid.max_workers = workers;
    bool ran = runner_run(job->runner, &job->grid, fault);
    job->grid.max_workers = allowed_workers;
    return ran;
}

static void collect_counters(struct raster *raster)
{
    for (unsigned i = 0; i < POOL_MAX_WORKERS; i++) {
        struct tile_worker *worker = raster->workers[i];
        if (!worker)
            continue;

        raster->counters.fragment_invocations += worker->fragment_invocations;
        raster->counters.samples_passed += worker->samples_passed;
        worker->fragment_invocations = 0;
        worker->samples_passed = 0;
    }
}

static bool draw_shapes(struct raster *raster, struct fault *fault)
{
    struct memory *memory = raster->job->grid.memory;

    if (raster->out_of_memory)
        return out_of_memory(fault);
    if (raster->shape_count == 0)
        return true;
    if (!sort_into_bins(raster))
        return out_of_memory(fault);

    bool drawn = memory_change_unit(memory, UNIT_FRAGMENT, fault) && run_tiles(raster, fault) &&
                 memory_change_unit(memory, UNIT_GEOMETRY, fault);
    collect_counters(raster);
    return drawn;
}

bool raster_flush(struct raster *raster, struct fault *fault)
{
    bool drawn = draw_shapes(raster, fault);
    forget_shapes(raster);
    return drawn;
}
