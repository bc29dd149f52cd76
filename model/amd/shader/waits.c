#include "model/amd/shader/waits.h"

#include "model/amd/shader/wave.h"
#include "util/bitset.h"

static const char *const counter_names[QUEUE_COUNT] = {
    [QUEUE_LOADS] = "vmcnt",    [QUEUE_STORES] = "vscnt",   [QUEUE_LDS] = "lgkmcnt",
    [QUEUE_SCALAR] = "lgkmcnt", [QUEUE_EXPORTS] = "expcnt",
};

/* The registers of a result lie in at most two words of a set: this one and the next. */
static uint64_t *first_word(struct waits *waits, const struct step *load)
{
    return &waits->pending.words[load->dst_id / 64];
}

static uint64_t first_bits(const struct step *load)
{
    return ((UINT64_C(1) << load->dst_dwords) - 1) << load->dst_id % 64;
}

static uint64_t second_bits(const struct step *load)
{
    return ((UINT64_C(1) << load->dst_dwords) - 1) >> 1 >> (63 - load->dst_id % 64);
}

static inline void add_pending(struct waits *waits, const struct step *load)
{
    uint64_t *words = first_word(waits, load);

    /* An export holds on to its sources, which need not be next to each other. */
    if (UNLIKELY(load->queue == QUEUE_EXPORTS)) {
        bitset_unite(waits->pending.words, load->touched.words, ARRAY_LENGTH(load->touched.words));
        waits->overlapping = true;
        return;
    }

    waits->overlapping |= (words[0] & first_bits(load)) != 0;
    words[0] |= first_bits(load);
    if (UNLIKELY(second_bits(load))) {
        waits->overlapping |= (words[1] & second_bits(load)) != 0;
        words[1] |= second_bits(load);
    }
}

static void recompute_pending(struct waits *waits)
{
    waits->pending = (struct register_set){0};
    waits->overlapping = false;

    for (unsigned id = QUEUE_NONE + 1; id < QUEUE_COUNT; id++) {
        const struct wait_queue *queue = &waits->queues[id];
        for (uint32_t i = queue->oldest; i != queue->next; i++)
            add_pending(waits, queue->slots[i % WAIT_QUEUE_SLOTS].step);
    }
}

void waits_retire_oldest(struct waits *waits, struct wait_queue *queue, unsigned count)
{
    uint32_t first = queue->oldest;

    queue->oldest += count;
    if (waits->overlapping) {
        recompute_pending(waits);
        return;
    }

    for (unsigned i = 0; i < count; i++) {
        const struct step *load = queue->slots[(first + i) % WAIT_QUEUE_SLOTS].step;
        uint64_t *words = first_word(waits, load);

        words[0] &= ~first_bits(load);
        if (UNLIKELY(second_bits(load)))
            words[1] &= ~second_bits(load);
    }
}

void waits_retire_all(struct waits *waits)
{
    for (unsigned id = QUEUE_NONE + 1; id < QUEUE_COUNT; id++)
        waits_retire(waits, id, 0);
}

static inline void enqueue(struct waits *waits, enum wait_queue_id id, struct outstanding access)
{
    struct wait_queue *queue = &waits->queues[id];

    queue->slots[queue->next++ % WAIT_QUEUE_SLOTS] = access;
    add_pending(waits, access.step);
    waits_retire(waits, id, WAIT_QUEUE_SLOTS - 1);
}

void waits_issue(struct wave *wave, const struct step *step, const uint8_t *stored,
                 unsigned stored_B)
{
    if (!wave->checks)
        return;

    struct outstanding access = {step, wave_exec(wave), stored, stored_B};
    enqueue(&wave->waits, step->queue, access);

    /* A flat address might have been one in LDS, so it counts there too, out of order. */
    if (step_info(step)->encoding == AMD_ENC_FLAT)
        enqueue(&wave->waits, QUEUE_SCALAR, access);
}

static uint64_t lanes_touched(const struct wave *wave, const struct step *step)
{
    if (step->instr.op != AMD_V_READLANE_B32 && step->instr.op != AMD_V_WRITELANE_B32)
        return wave_exec(wave);

    uint64_t lane = scalar_read(wave, &step->scalar.sources[1]);
    return UINT64_C(1) << lane % wave->size;
}

/* Results of one ordered queue arrive in turn, so a later load may overwrite an earlier one's. */
static bool overwrites_in_order(const struct wave *wave, const struct step *step,
                                enum wait_queue_id id, unsigned reg)
{
    if (step->queue != id || id == QUEUE_SCALAR)
        return false;

    struct register_set sources = step_sources(step, wave->size);
    return !bitset_has(sources.words, reg);
}

static _Noreturn void report_register(struct wave *wave, const struct step *load, unsigned reg,
                                      enum wait_queue_id id, unsigned younger)
{
    char text[AMD_MAX_INSTR_TEXT_B];
    amd_print(&load->instr, wave->size, text);

    bool is_vgpr = reg >= FIRST_VGPR_ID;
    wave_fault(wave, "missing-wait", "%c%u is used before s_waitcnt %s(%u), which `%s` needs",
               is_vgpr ? 'v' : 's', is_vgpr ? reg - FIRST_VGPR_ID : reg, counter_names[id],
               id == QUEUE_SCALAR ? 0 : younger, text);
}

static void check_queue(struct wave *wave, const struct step *step, enum wait_queue_id id)
{
    const struct wait_queue *queue = &wave->waits.queues[id];
    uint64_t lanes = lanes_touched(wave, step);

    for (uint32_t i = queue->next; i != queue->oldest; i--) {
        const struct outstanding *access = &queue->slots[(i - 1) % WAIT_QUEUE_SLOTS];
        const struct step *load = access->step;
        if (load->dst_id >= FIRST_VGPR_ID && !(access->lanes & lanes))
            continue;

        for (unsigned reg = load->dst_id; reg < load->dst_id + load->dst_dwords; reg++) {
            if (bitset_has(step->touched.words, reg) && !overwrites_in_order(wave, step, id, reg))
                report_register(wave, load, reg, id, queue->next - i);
        }
    }
}

static void check_exports(struct wave *wave, const struct step *step)
{
    const struct wait_queue *queue = &wave->waits.queues[QUEUE_EXPORTS];

    for (uint32_t i = queue->next; i != queue->oldest; i--) {
        const struct outstanding *export = &queue->slots[(i - 1) % WAIT_QUEUE_SLOTS];
        if (queue->next - i >= AMD_MAX_EXPCNT)
            break;

        for (unsigned reg = step->dst_id; reg < step->dst_id + step->dst_dwords; reg++) {
            if (bitset_has(export->step->touched.words, reg) &&
                export->lanes & lanes_touched(wave, step))
                report_register(wave, export->step, reg, QUEUE_EXPORTS, queue->next - i);
        }
    }
}

void waits_check_registers(struct wave *wave, const struct step *step)
{
    check_exports(wave, step);
    check_queue(wave, step, QUEUE_LOADS);
    check_queue(wave, step, QUEUE_LDS);
    check_queue(wave, step, QUEUE_SCALAR);
}

/* ---- Stores across a barrier ---- */

static void sample_stores(struct wave *wave, enum wait_queue_id id)
{
    struct unwaited_stores *sample = &wave->group->entering_barrier;
    const struct wait_queue *queue = &wave->waits.queues[id];

    /* The youngest store is the one that a wait with too high a count misses. */
    for (uint32_t i = queue->next; i != queue->oldest; i--) {
        const struct outstanding *access = &queue->slots[(i - 1) % WAIT_QUEUE_SLOTS];
        if (!access->stored || sample->count == UNWAITED_STORE_SLOTS)
            continue;

        sample->stores[sample->count] = *access;
        sample->waves[sample->count++] = wave;
        sample->queues |= 1U << id;
        return;
    }
}

void waits_enter_barrier(struct wave *wave)
{
    /* Within one compute unit, the accesses of all waves happen in the order of their issue. */
    if (!wave->group->spans_two_units)
        return;

    sample_stores(wave, QUEUE_LDS);
    sample_stores(wave, QUEUE_STORES);
}

static bool overlaps(const struct outstanding *store, uint8_t *const *hosts, uint64_t lanes,
                     unsigned size_B)
{
    uintptr_t stored = (uintptr_t)store->stored;

    while (lanes) {
        uintptr_t loaded = (uintptr_t)hosts[take_lowest_bit(&lanes)];
        if (loaded < stored + store->stored_B && stored < loaded + size_B)
            return true;
    }
    return false;
}

void waits_check_load(struct wave *wave, enum wait_queue_id store_queue, uint8_t *const *hosts,
                      uint64_t lanes, unsigned size_B)
{
    const struct unwaited_stores *sample = &wave->group->before_barrier;
    if (!(sample->queues >> store_queue & 1))
        return;

    for (unsigned i = 0; i < sample->count; i++) {
        const struct outstanding *store = &sample->stores[i];
        if (sample->waves[i] == wave || !overlaps(store, hosts, lanes, size_B))
            continue;

        char text[AMD_MAX_INSTR_TEXT_B];
        amd_print(&store->step->instr, wave->size, text);
        wave_fault(wave, "missing-store-wait",
                   "this reads what wave %u wrote with `%s`, without a wait on %s before s_barrier",
                   sample->waves[i]->index, text, counter_names[store_queue]);
    }
}
