/* Running a submission: each method is checked, stored, and handed to its engine. */
#include "model/kernel/stats.h"
#include "model/nv/channel/state.h"

#include <inttypes.h>
#include <stdlib.h>

/* No cache lies between the first level and L2, and nothing goes round L2. */
static const char *const cache_names[CACHE_COUNT] = {
    [CACHE_CODE] = "the instruction cache",    [CACHE_SCALAR] = "the constant cache",
    [CACHE_VECTOR] = "the data cache",         [CACHE_COLOR] = "the colour block's cache",
    [CACHE_DEPTH] = "the depth block's cache",
};

uint16_t channel_class(const struct nv_chip *chip, unsigned subchannel)
{
    const uint16_t classes[NV_SUBCHANNEL_COUNT] = {
        [NV_SUBCHANNEL_3D] = chip->class_3d,
        [NV_SUBCHANNEL_COMPUTE] = chip->class_compute,
        [NV_SUBCHANNEL_INLINE] = KEPLER_INLINE_TO_MEMORY_B,
        [NV_SUBCHANNEL_2D] = FERMI_TWOD_A,
        [NV_SUBCHANNEL_COPY] = chip->class_copy,
    };
    return classes[subchannel];
}

/* State */

/* The host's methods, the global condition and the macro engine's scratch words are the same from
 * every subchannel. */
static struct engine *engine_of(struct channel *channel, enum nv_subchannel subchannel,
                                uint32_t address)
{
    bool is_common = address < NV_HOST_METHODS_END || address >= NVC5C0_SET_MME_SHADOW_SCRATCH ||
                     (address >= NVC5C0_SET_GLOBAL_RENDER_ENABLE_A &&
                      address <= NVC5C0_SET_GLOBAL_RENDER_ENABLE_C);
    return &channel->engines[is_common ? NV_SUBCHANNEL_3D : subchannel];
}

uint32_t channel_value(struct channel *channel, enum nv_subchannel subchannel, uint32_t address)
{
    return engine_of(channel, subchannel, address)->values[address / sizeof(uint32_t)];
}

bool channel_has(struct channel *channel, enum nv_subchannel subchannel, uint32_t address)
{
    return bitset_has(engine_of(channel, subchannel, address)->set, address / sizeof(uint32_t));
}

bool channel_read(struct channel *channel, enum nv_subchannel subchannel, uint32_t address,
                  uint32_t *value)
{
    *value = channel_value(channel, subchannel, address);
    if (channel_has(channel, subchannel, address))
        return true;

    const struct nv_method *row = nv_find_method(subchannel, address);
    if (row->count > 1)
        return fault_set(channel->front.fault, "unset-state", "the channel has not set %s(%u)",
                         row->name, (address - row->address) / row->stride_B);
    return fault_set(channel->front.fault, "unset-state", "the channel has not set %s", row->name);
}

bool channel_read_pair(struct channel *channel, enum nv_subchannel subchannel, uint32_t address,
                       uint64_t *value)
{
    uint32_t words[2];
    if (!channel_read(channel, subchannel, address, &words[1]) ||
        !channel_read(channel, subchannel, address + sizeof(uint32_t), &words[0]))
        return false;

    *value = join_words(words);
    return true;
}

void channel_wait_for_idle(struct channel *channel)
{
    front_end_wait_for(&channel->front, UNIT_SHADER);
    front_end_wait_for(&channel->front, UNIT_FRAGMENT);
    front_end_wait_for(&channel->front, UNIT_COPY);
    front_end_invalidate(&channel->front, TARGET_CACHES);
}

/* Methods */

/* A class is a generation and, in its low byte, an engine. Where a shared method names a compute
 * class as its first, the 3D class has always had it. */
static bool has_method(enum nv_subchannel subchannel, unsigned class, const struct nv_method *row)
{
    if (subchannel == NV_SUBCHANNEL_3D && (uint8_t)row->first_class != (uint8_t) class)
        return true;
    return class >= row->first_class;
}

static bool check_method(struct channel *channel, struct method method,
                         const struct nv_method_rules *rules)
{
    const struct nv_method *row = rules->method;
    struct fault *fault = channel->front.fault;
    unsigned class = channel_class(channel->chip, method.subchannel);

    /* The copy engine needs no SET_OBJECT, and nouveau gives it to every channel. */
    if (method.address >= NV_HOST_METHODS_END && method.subchannel == NV_SUBCHANNEL_COPY &&
        channel->state.is_from_ring && !(channel->state.objects >> NV_SUBCHANNEL_COPY & 1))
        return fault_set(fault, "unset-state", "the channel has no object of class %04x", class);
    if (method.address >= NV_HOST_METHODS_END && method.subchannel != NV_SUBCHANNEL_COPY &&
        !(channel->bound >> method.subchannel & 1))
        return fault_set(fault, "unset-state", "subchannel %u has had no SET_OBJECT",
                         method.subchannel);

    if (!row || !has_method(method.subchannel, class, row))
        return fault_set(fault, "unknown-method", "class %04x has no such method in the model",
                         class);

    const char *field = nv_unknown_field(rules, method.value);
    if (field)
        return fault_set(fault, "unknown-value", "0x%08x has %s%s", method.value,
                         *field ? "a value that is not modelled in " : "bits outside every field",
                         field);
    return true;
}

static bool run_method(struct channel *channel, struct method method)
{
    if (method.address < NV_HOST_METHODS_END)
        return host_execute(channel, method);

    /* The channel waits whenever it turns to another engine. */
    if (method.subchannel != channel->last_subchannel) {
        host_wait_for_idle(channel);
        channel->last_subchannel = method.subchannel;
    }

    if (method.subchannel == NV_SUBCHANNEL_COPY)
        return copy_execute(channel, method);

    bool is_compute = method.subchannel == NV_SUBCHANNEL_COMPUTE;
    return shared_execute(channel, method) && macro_execute(channel, method) &&
           (is_compute ? compute_execute(channel, method) : graphics_execute(channel, method));
}

bool channel_execute(struct channel *channel, struct method method)
{
    struct engine *engine = engine_of(channel, method.subchannel, method.address);
    unsigned index = method.address / sizeof(uint32_t);

    struct nv_method_rules *rules = &channel->engines[method.subchannel].rules[index];
    if (!rules->method)
        *rules = nv_find_rules(method.subchannel, method.address);
    const struct nv_method *row = rules->method;

    if (check_method(channel, method, rules)) {
        engine->values[index] = method.value;
        bitset_add(engine->set, index);
        bitset_add(engine->used, index);
        if (run_method(channel, method))
            return true;
    }

    fault_add_place(channel->front.fault, "in method 0x%04x%s%s of subchannel %u", method.address,
                    row ? ", " : "", row ? row->name : "", method.subchannel);
    return false;
}

/* Submissions */

static void count_methods(struct channel *channel, enum nv_subchannel subchannel)
{
    const uint64_t *used = channel->engines[subchannel].used;
    for (size_t i = 0; (i = bitset_next(used, i, METHOD_COUNT)) < METHOD_COUNT; i++) {
        const struct nv_method *row = nv_find_method(subchannel, i * sizeof(uint32_t));
        stats_add("method", row->name, 1);
    }
}

static void count_submission(struct channel *channel)
{
    stats_add(NULL, "submissions", 1);
    stats_add(NULL, "dispatches", channel->state.dispatch_count);
    stats_add(NULL, "draws", channel->state.draw_count);

    for (unsigned subchannel = 0; subchannel < NV_SUBCHANNEL_COUNT; subchannel++) {
        count_methods(channel, subchannel);
        memset(channel->engines[subchannel].used, 0, sizeof(channel->engines[subchannel].used));
    }
}

/* Runs methods to the end of the pushes, or of a submission that the ring holds. */
static void run_methods(struct channel *channel)
{
    struct parser *parser = &channel->state.parser;
    const struct push *engine_push = NULL; /* The last with a method for an engine */

    struct method method;
    while (channel_next_method(channel, &method)) {
        if (method.address >= NV_HOST_METHODS_END)
            engine_push = parser->push;

        channel->state.is_idle = false;
        if (!channel_execute(channel, method))
            return;

        if (channel->state.is_from_ring && channel->state.is_idle && parser->push != engine_push &&
            !parser->words_left && parser->position == parser->push->size_words) {
            parser->push++;
            return;
        }
    }
}

static bool run_submission(struct channel *channel, const struct channel_submission *submission,
                           const struct push *first, struct fault *fault)
{
    channel->state = (struct submission_state){
        .parser = {.push = first, .end = submission->pushes + submission->push_count},
        .objects = submission->objects,
        .is_from_ring = submission->is_from_ring,
    };
    channel->front.waits_for_ever = submission->is_from_ring;
    front_end_begin_submission(&channel->front, cache_names, submission->mappings,
                               submission->mapping_count, fault);

    /* NVK invalidates none of the shaders' caches for what the host wrote before a submission. */
    front_end_invalidate(&channel->front, low_bits(CACHE_COUNT));

    run_methods(channel);

    if (channel->state.transfer.lines_left)
        fault_set(fault, "malformed-packet", "the submission ends before all of its inline data");
    if (fault->check)
        fault_add_place(fault, "at the word at 0x%" PRIx64, channel->state.parser.address);

    if (stats_enabled())
        count_submission(channel);
    return front_end_end_submission(&channel->front) && !fault->check;
}

bool channel_run(struct channel *channel, const struct channel_submission *submission,
                 struct fault *fault)
{
    const struct parser *parser = &channel->state.parser;
    bool succeeded = run_submission(channel, submission, submission->pushes, fault);
    while (succeeded && parser->push < parser->end)
        succeeded = run_submission(channel, submission, parser->push, fault);
    return succeeded;
}

struct channel *channel_create(const struct nv_chip *chip, bool checks, const atomic_bool *cancel)
{
    struct channel *channel = calloc(1, sizeof(*channel));
    if (!channel)
        return NULL;

    struct sass_core_options options = {
        .sm = chip->sm,
        .sm_count = chip->tpc_count * NV_SMS_PER_TPC,
        .warps_per_sm = chip->warps_per_sm,
        .graphics_class = chip->class_3d,
        .runner = {.checks = checks},
    };
    channel->chip = chip;
    channel->core = sass_core_create(&options);
    channel->graphics = graphics_create();
    if (!channel->core || !channel->graphics || !front_end_init(&channel->front, checks, cancel)) {
        channel_destroy(channel);
        return NULL;
    }
    return channel;
}

void channel_destroy(struct channel *channel)
{
    if (channel->core)
        sass_core_destroy(channel->core);
    graphics_destroy(channel->graphics);
    front_end_destroy(&channel->front);
    free(channel);
}
