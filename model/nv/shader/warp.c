#include "model/nv/shader/warp.h"

#include "util/log.h"

#include <inttypes.h>
#include <stdlib.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* ---- Faults ---- */

void warp_abort(struct warp *warp)
{
    struct block *block = warp->block;

    worker_add_step(&block->worker, &block->program->code, warp->step->index);
    fault_add_place(&block->worker.fault, "warp %u of %u, with the threads 0x%x active",
                    warp->index, block->warp_count, warp->active);
    longjmp(block->worker.on_fault, 1);
}

void warp_fault(struct warp *warp, const char *check, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    worker_set_fault(&warp->block->worker, check, format, arguments);
    va_end(arguments);
    warp_abort(warp);
}

/* ---- State ---- */

static void poison_registers(struct warp *warp)
{
    const struct sass_program *program = warp->block->program;
    size_t row_B = sizeof(warp->rows[0]);

    fill_with_poison(warp_row(warp, ROW_GPR), program->register_count * row_B);
    fill_with_poison(warp_row(warp, ROW_UGPR), program->ugpr_count * row_B);

    /* Predicates that nobody set differ from each other, and barriers hold no thread. */
    for (unsigned i = 0; i <= NV_PT; i++) {
        memset(warp_row(warp, ROW_PRED + i), POISON >> i & 1 ? 0xff : 0, row_B);
        memset(warp_row(warp, ROW_UPRED + i), POISON >> i & 1 ? 0 : 0xff, row_B);
    }
    memset(warp_row(warp, ROW_BARRIER), 0, program->barrier_count * row_B);
}

static bool reserve_local_memory(struct warp *warp, size_t size_B)
{
    if (size_B <= warp->local_capacity_B)
        return true;

    free(warp->local_memory);
    warp->local_memory = allocate_aligned(size_B);
    warp->local_capacity_B = warp->local_memory ? size_B : 0;
    return warp->local_memory;
}

static struct warp *create_warp(struct block *block, unsigned index)
{
    struct warp *warp = allocate_aligned(sizeof(*warp));
    if (!warp)
        return NULL;

    warp->block = block;
    warp->index = index;
    memset(warp_row(warp, ROW_TRUE), 0xff, sizeof(warp->rows[0]));
    return warp;
}

bool block_reset(struct block *block, unsigned threads)
{
    const struct sass_dispatch *dispatch = block->dispatch;
    size_t local_B = (size_t)dispatch->local_size_B * MAX_LANES;
    bool checks = block->worker.checks;

    block->warp_count = divide_round_up(threads, MAX_LANES);
    for (unsigned i = 0; i < block->warp_count; i++) {
        if (!block->warps[i])
            block->warps[i] = create_warp(block, i);

        struct warp *warp = block->warps[i];
        if (!warp || !reserve_local_memory(warp, local_B))
            return fault_set(&block->worker.fault, "out-of-memory",
                             "the host has no memory for a warp");

        warp->step = block->program->steps;
        warp->live = low_bits(MIN(threads - i * MAX_LANES, MAX_LANES));
        warp->active = warp->live;
        warp->helpers = 0;
        warp->parked_count = 0;
        warp->invalidated_l1 = false;

        if (checks)
            poison_registers(warp);
        if (checks && local_B)
            fill_with_poison(warp->local_memory, local_B);
        if (block->worker.profiled)
            memset(&warp->clock, 0, sizeof(warp->clock));
    }

    if (checks)
        fill_with_poison(block->shared, dispatch->shared_size_B);
    return true;
}

void block_free(struct worker *worker)
{
    struct block *block = block_of(worker);

    for (unsigned i = 0; i < SASS_CONSTANT_BANKS; i++)
        free(block->banks[i]);

    for (unsigned i = 0; i < MAX_BLOCK_WARPS; i++) {
        if (block->warps[i])
            free(block->warps[i]->local_memory);
        free(block->warps[i]);
    }
}

uint32_t warp_true_lanes(const struct warp *warp, unsigned row)
{
    const uint32_t *values = warp->rows[row];
    uint32_t lanes = 0;

#ifdef __SSE2__
    /* Packing saturates, and so keeps the signs. */
    for (unsigned first = 0; first < MAX_LANES; first += 16) {
        const __m128i *at = (const __m128i *)&values[first];
        __m128i bytes =
            _mm_packs_epi16(_mm_packs_epi32(at[0], at[1]), _mm_packs_epi32(at[2], at[3]));
        lanes |= (uint32_t)_mm_movemask_epi8(bytes) << first;
    }
#else
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        lanes |= values[lane] >> 31 << lane;
#endif
    return lanes;
}

/* ---- Fragments ---- */

void warp_park(struct warp *warp, struct fragment fragment)
{
    warp->active &= ~fragment.lanes;

    /* Threads that wait for the same thing at the same place go on together. */
    for (unsigned i = 0; fragment.state != FRAGMENT_READY && i < warp->parked_count; i++) {
        struct fragment *other = &warp->parked[i];
        if (other->state == fragment.state && other->step == fragment.step &&
            (fragment.state == FRAGMENT_AT_BARRIER || other->awaited & fragment.lanes)) {
            other->lanes |= fragment.lanes;
            return;
        }
    }
    warp->parked[warp->parked_count++] = fragment;
}

/* A BSYNC waits only for arrivals at its own barrier, and a WARPSYNC for those at any WARPSYNC. */
static bool is_same_meeting(const struct fragment *a, const struct fragment *b)
{
    return a->state == FRAGMENT_CONVERGING && b->state == FRAGMENT_CONVERGING &&
           a->step->instr.op == b->step->instr.op &&
           (a->step->instr.op == NV_BSYNC ? a->step->sources[0] == b->step->sources[0]
                                          : a->awaited == b->awaited);
}

static void make_ready(struct fragment *fragment)
{
    fragment->state = FRAGMENT_READY;
    fragment->step++;
}

void warp_release_converged(struct warp *warp)
{
    uint64_t released = 0;

    for (unsigned i = 0; i < warp->parked_count; i++) {
        const struct fragment *fragment = &warp->parked[i];
        if (fragment->state != FRAGMENT_CONVERGING)
            continue;

        uint32_t missing = fragment->awaited & warp->live;
        for (unsigned j = 0; j < warp->parked_count; j++) {
            if (is_same_meeting(fragment, &warp->parked[j]))
                missing &= ~warp->parked[j].lanes;
        }
        released |= (uint64_t)(missing == 0) << i;
    }

    while (released)
        make_ready(&warp->parked[take_lowest_bit(&released)]);
}

static void activate(struct warp *warp, unsigned index)
{
    struct fragment *fragment = &warp->parked[index];

    warp->active = fragment->lanes;
    warp->step = fragment->step;
    memmove(fragment, fragment + 1, (--warp->parked_count - index) * sizeof(*fragment));
}

/* The youngest fragment goes first, as from a stack. Returns false if none is ready. */
static bool activate_next(struct warp *warp)
{
    for (unsigned i = warp->parked_count; !warp->active && i > 0; i--) {
        if (warp->parked[i - 1].state == FRAGMENT_READY)
            activate(warp, i - 1);
    }
    return warp->active;
}

/* Gives the oldest ready fragment a turn, in case the active one is spinning on it. */
static void rotate_fragments(struct warp *warp)
{
    for (unsigned i = 0; i < warp->parked_count; i++) {
        if (warp->parked[i].state == FRAGMENT_READY) {
            warp_park(warp, (struct fragment){.step = warp->step, .lanes = warp->active});
            activate(warp, i);
            return;
        }
    }
}

/* ---- Running ---- */

static void trace_step(struct warp *warp, const struct sass_step *step, uint32_t lanes)
{
    char text[MAX_STEP_TEXT_B];

    sass_code_format.print(&warp->block->program->code, step->index, text);
    log_line("%5x  %-60s threads %x", step->index * NV_INSTR_SIZE_B, text, lanes);

    for (unsigned i = 0; lanes && i < NV_MAX_DSTS; i++) {
        struct nv_operand dst = step->instr.dst[i];
        if (sass_register_row(dst) == ROW_COUNT)
            continue;

        if (i != NV_DST) {
            uint32_t mask = warp_true_lanes(warp, step->dsts[i]);
            trace_row(nv_file_names[dst.file], dst.reg, &mask, 1);
        }
        for (unsigned word = 0; i == NV_DST && word < step->dst_dwords; word++)
            trace_row(nv_file_names[dst.file], dst.reg + word, warp_row(warp, step->dsts[i] + word),
                      step->writes_uniform ? 1 : MAX_LANES);
    }
}

/* Inlined twice, so that the usual loop holds nothing of the observers. Returns the instructions
 * that it executed. */
ALWAYS_INLINE unsigned run_fragment(struct warp *warp, unsigned budget, struct step_tally *tallies,
                                    bool observed)
{
    const struct step_cost *costs = warp->block->program->code.costs;
    const struct sass_step *step = warp->step;
    unsigned instructions = 0;

    for (; step && instructions < budget; instructions++) {
        const struct sass_step *current = step;
        uint32_t passing = UINT32_MAX;
        if (current->guard_row != ROW_TRUE)
            passing = warp_true_lanes(warp, current->guard_row);

        uint32_t lanes = warp->active & (passing ^ current->guard_flip);
        warp->step = current;
        step = lanes ? current->run(warp, current, lanes) : current + 1;

        if (observed && tallies)
            clock_advance(&warp->clock, &costs[current->index], lanes ? STEP_RAN : STEP_SKIPPED,
                          &tallies[current->index]);
        if (observed && warp->traced)
            trace_step(warp, current, lanes);
    }

    if (step)
        warp->step = step;
    return instructions;
}

static void run_slice(struct warp *warp)
{
    struct worker *worker = &warp->block->worker;
    struct step_tally *tallies =
        worker->profiled ? worker_tallies(worker, &warp->block->program->code) : NULL;
    if (worker->profiled && !tallies)
        warp_abort(warp);

    unsigned budget = SLICE_INSTRUCTIONS;
    warp->host_mode = HOST_MODE_UNKNOWN;
    warp->yields = false;
    while (budget && !warp->yields && activate_next(warp)) {
        budget -= tallies || warp->traced ? run_fragment(warp, budget, tallies, true)
                                          : run_fragment(warp, budget, NULL, false);
    }

    worker->instructions += SLICE_INSTRUCTIONS - budget;
    if (activate_next(warp))
        rotate_fragments(warp);
}

static const struct fragment *first_fragment(const struct block *block, enum fragment_state state,
                                             struct warp **owner)
{
    for (unsigned i = 0; i < block->warp_count; i++) {
        *owner = block->warps[i];
        for (unsigned j = 0; j < (*owner)->parked_count; j++) {
            if ((*owner)->parked[j].state == state)
                return &(*owner)->parked[j];
        }
    }
    return NULL;
}

static _Noreturn void report_stuck(struct warp *warp, const struct fragment *fragment,
                                   const char *check, const char *awaited)
{
    warp->step = fragment->step;
    warp->active = fragment->lanes;
    warp_fault(warp, check, "these threads wait for %s, which wait somewhere else", awaited);
}

/* No warp leaves a barrier before the last has reached it. */
static void synchronise_clocks(struct block *block)
{
    uint64_t latest = 0;

    for (unsigned i = 0; i < block->warp_count; i++)
        latest = MAX(latest, block->warps[i]->clock.next);
    for (unsigned i = 0; i < block->warp_count; i++)
        block->warps[i]->clock.next = latest;
}

/* Called when no thread can run. Those that have exited take no part. Returns false if all have. */
static bool release_barrier(struct block *block)
{
    struct warp *warp;
    const struct fragment *converging = first_fragment(block, FRAGMENT_CONVERGING, &warp);
    if (converging)
        report_stuck(warp, converging, "stuck-reconvergence", "others of their warp");

    const struct fragment *first = first_fragment(block, FRAGMENT_AT_BARRIER, &warp);
    if (!first)
        return false;

    if (block->worker.profiled)
        synchronise_clocks(block);

    unsigned barrier = first->step->instr.modifiers.function;
    for (unsigned i = 0; i < block->warp_count; i++) {
        warp = block->warps[i];
        for (unsigned j = 0; j < warp->parked_count; j++) {
            if (warp->parked[j].step->instr.modifiers.function != barrier)
                report_stuck(warp, &warp->parked[j], "stuck-barrier", "others of their workgroup");
            make_ready(&warp->parked[j]);
        }
    }
    return true;
}

/* Gives each warp a turn. Returns whether one can still run. */
static bool run_round(struct block *block, uint64_t first_instruction)
{
    struct warp *running = NULL;

    for (unsigned i = 0; i < block->warp_count; i++) {
        struct warp *warp = block->warps[i];
        if (activate_next(warp))
            run_slice(warp);
        if (warp->active)
            running = warp;
    }

    struct warp *waiting;
    bool others_wait = first_fragment(block, FRAGMENT_AT_BARRIER, &waiting);
    if ((running || others_wait) &&
        !worker_may_continue(&block->worker, first_instruction, running && others_wait))
        warp_abort(running ? running : waiting);
    return running;
}

/* Not inlined, which keeps its variables clear of longjmp. */
__attribute__((noinline)) static void run_warps(struct block *block)
{
    uint64_t first_instruction = block->worker.instructions;

    while (run_round(block, first_instruction) || release_barrier(block))
        continue;
}

bool block_run(struct block *block)
{
    if (setjmp(block->worker.on_fault))
        return false;

    run_warps(block);
    return true;
}
