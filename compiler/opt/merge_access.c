/* Plans which loads and stores are made together. No access crosses one that may alias it, a
 * barrier or a branch, and no access changes its address.
 *
 * Accesses are neighbours if they have the same base, and offsets that differ by a constant. Loads
 * move up to the first of their run, stores down to the last. Channels that nothing uses are left
 * out, and so is a store that a later one covers.
 *
 * `x + 4` is 4 bytes after `x` only if the sum does not wrap. That is so if x is aligned to more
 * than 4, or if an access at x is made too and may be trusted to be in bounds. With robust access
 * it may not: x can be -4. A buffer's size is whole words and its bound is checked for each word,
 * so merging moves no byte across that bound. Where the shader checks the bound, only an aligned
 * piece that starts inside the buffer can reach past it, and then not out of the buffer's memory.
 * If that bound must be exact, nothing merges. */
#include "compiler/ir/divergence.h"
#include "compiler/lower/access.h"

#include <stdlib.h>

#define MAX_VECTOR_B 16
#define MAX_SCALAR_B 64
#define MAX_VECTOR_GAP_B 4
#define MAX_SCALAR_GAP_B 12
#define MAX_TRUSTED_ADDEND (1 << 24)

struct candidate {
    /* Neighbours agree in these. */
    uint32_t kind; /* opcode, space and flags */
    uint32_t base; /* a value, or the number of a variable in scratch */
    ir_value offset;
    uint32_t addend;

    /* They may merge if they also agree in this, for then nothing that aliases is between them. */
    uint32_t epoch;

    int32_t trusted_addend; /* a part of the place that is in truth added to the offset */
    int64_t start_B;        /* the bytes that matter */
    int64_t end_B;
    struct access_member member;
};

/* What has happened to one kind of memory. */
struct history {
    uint32_t load_epoch;
    uint32_t store_epoch;
    struct candidate last_store;
};

struct planner {
    const struct ir_shader *shader;
    struct arena *arena;
    const bool *divergent;
    bool merge;

    uint32_t *used_components;
    struct history histories[IR_SPACE_COUNT];
    ARRAY(struct candidate) candidates; /* since the last branch or barrier */
    const struct access_run **runs;
};

static uint32_t *find_used_components(const struct ir_shader *shader)
{
    uint32_t *used = ARENA_NEW(&shader->compile->arena, uint32_t, shader->instrs.count);

    uint32_t descriptor_words = UINT32_MAX;
    if (!shader->compile->target->has_buffer_access)
        descriptor_words = low_bits(IR_DESCRIPTOR_SIZE + compile_may_miss_buffers(shader->compile));

    /* The operands of phis are scalars, whose one component is always used. */
    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *instr = ir_at(shader, at);
        if (instr->op == IR_EXTRACT) {
            used[instr->src[0]] |= 1u << instr->index;
        } else if (ir_is_access(instr)) {
            used[instr->src[IR_DATA]] = UINT32_MAX;
            used[instr->src[IR_BASE]] |= descriptor_words;
        } else if (!ir_has(instr, IR_IS_ARITHMETIC)) {
            for (unsigned i = 0; i < IR_MAX_SOURCES; i++)
                used[instr->src[i]] = UINT32_MAX;
        }
    }
    return used;
}

static bool is_never_written(const struct ir_instr *access)
{
    return access->flags & IR_REORDERABLE || access->space == IR_SPACE_ROOT ||
           access->space == IR_SPACE_DATA;
}

static bool is_trusted(const struct ir_shader *shader, const struct ir_instr *access)
{
    if (access->space == IR_SPACE_BUFFER)
        return !shader->compile->input->robust_buffer_access && !(access->flags & IR_SPECULATABLE);
    return access->space == IR_SPACE_SHARED;
}

/* Moves as much of a constant in the offset into the place as is safe. */
static void split_offset(const struct ir_shader *shader, const struct ir_instr *access,
                         struct candidate *candidate)
{
    const struct ir_instr *sum = ir_at(shader, candidate->offset);
    if (sum->op != IR_IADD || ir_at(shader, sum->src[1])->op != IR_CONST)
        return;

    int32_t constant = (int32_t)ir_at(shader, sum->src[1])->constant;
    candidate->offset = sum->src[0];

    if (is_trusted(shader, access) && llabs(constant) < MAX_TRUSTED_ADDEND) {
        candidate->trusted_addend = constant;
        candidate->member.place_B += constant;
    } else {
        uint32_t align_B = offset_alignment(shader->ranges.at, candidate->offset);
        candidate->addend = (uint32_t)align_down((uint32_t)constant, align_B);
        candidate->member.place_B += (uint32_t)constant % align_B;
    }
}

static struct candidate describe(const struct planner *p, uint32_t at)
{
    const struct ir_instr *access = ir_at(p->shader, at);
    const struct ir_instr *data = access_data(p->shader, access);

    uint32_t components = (uint32_t)low_bits(data->components);
    if (access->op == IR_LOAD && p->merge && !(access->flags & IR_VOLATILE) &&
        p->used_components[at] & components)
        components &= p->used_components[at];

    struct candidate candidate = {
        .kind = (uint32_t)(access->op == IR_STORE) << 24 | access->space << 16 | access->flags,
        .base = access->space == IR_SPACE_SCRATCH ? access->variable : access->src[IR_BASE],
        .offset = access->src[IR_OFFSET],
        .member = {at, components, access->offset_B},
    };
    if (p->merge)
        split_offset(p->shader, access, &candidate);

    unsigned component_B = data->bits / 8;
    candidate.start_B = candidate.member.place_B + lowest_bit(components) * component_B;
    candidate.end_B = candidate.member.place_B + (highest_bit(components) + 1) * component_B;
    return candidate;
}

#define COMPARE_FIELD(a, b, field) \
    if ((a)->field != (b)->field)  \
    return (a)->field < (b)->field ? -1 : 1

static int compare_neighbourhoods(const struct candidate *a, const struct candidate *b)
{
    COMPARE_FIELD(a, b, offset);
    COMPARE_FIELD(a, b, base);
    COMPARE_FIELD(a, b, kind);
    COMPARE_FIELD(a, b, addend);
    return 0;
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;

    int order = compare_neighbourhoods(a, b);
    if (order)
        return order;

    COMPARE_FIELD(a, b, epoch);
    COMPARE_FIELD(a, b, start_B);
    COMPARE_FIELD(a, b, member.at);
    return 0;
}

static struct history *history_of(struct planner *p, const struct ir_instr *access)
{
    return &p->histories[access->space == IR_SPACE_BUFFER ? IR_SPACE_GLOBAL : access->space];
}

static void add_candidate(struct planner *p, uint32_t at)
{
    const struct ir_instr *access = ir_at(p->shader, at);
    struct history *history = history_of(p, access);
    struct candidate candidate = describe(p, at);

    if (access->op == IR_STORE) {
        if (compare_neighbourhoods(&candidate, &history->last_store))
            history->store_epoch = at;
        candidate.epoch = history->store_epoch;
        history->last_store = candidate;
        history->load_epoch = at;
    } else if (!is_never_written(access)) {
        candidate.epoch = history->load_epoch;
        history->store_epoch = at;
    }

    bool is_checked_alone =
        has_exact_bound(p->shader, access) && !p->shader->compile->target->has_buffer_access;
    if (!p->merge || access->flags & (IR_COHERENT | IR_VOLATILE) || is_checked_alone ||
        access->src[IR_GUARD])
        candidate.epoch = ~at;
    *ARRAY_ADD(p->arena, &p->candidates) = candidate;
}

static bool is_scalar_load(const struct planner *p, uint32_t at)
{
    const struct ir_instr *access = ir_at(p->shader, at);
    return p->shader->compile->target->has_scalar_loads && access->op == IR_LOAD &&
           is_never_written(access) && !p->divergent[at];
}

/* What the offset's range and the accesses' own claims say of the neighbourhood's alignment. */
static void find_alignment(const struct ir_shader *shader, const struct candidate *candidates,
                           uint32_t count, struct access_run *run)
{
    enum ir_space space = ir_at(shader, candidates->member.at)->space;
    uint32_t base_align_B = space == IR_SPACE_GLOBAL ? 1 : MAX_VECTOR_B;
    if (space == IR_SPACE_BUFFER)
        base_align_B = shader->compile->target->buffer_align_B;

    uint32_t offset_align_B = offset_alignment(shader->ranges.at, run->offset);

    run->align_B = MIN(base_align_B, offset_align_B);
    run->aligned_at_B = -(int64_t)run->addend;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t align_B = ir_at(shader, candidates[i].member.at)->align_B;
        if (align_B > run->align_B) {
            run->align_B = align_B;
            run->aligned_at_B = candidates[i].member.place_B;
        }
    }
}

static void add_run(struct planner *p, const struct access_run *common,
                    const struct candidate *candidates, uint32_t count)
{
    bool is_store = ir_at(p->shader, candidates->member.at)->op == IR_STORE;
    struct access_member *members = ARENA_RAW(p->arena, struct access_member, count);
    struct access_run *run = ARENA_RAW(p->arena, struct access_run, 1);

    *run = *common;
    run->members = members;
    run->member_count = count;
    run->made_at = candidates->member.at;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = candidates[i].member.at;
        members[i] = candidates[i].member;
        run->made_at = is_store ? MAX(run->made_at, at) : MIN(run->made_at, at);
        p->runs[at] = run;
    }
}

/* Drops the stores that the next one in order of place covers, and that are also earlier. Returns
 * how many are left, and whether those overlap, in which case they must keep their order. */
static uint32_t drop_dead_stores(struct candidate *stores, uint32_t count, bool *overlap)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct candidate *next = i + 1 < count ? &stores[i + 1] : NULL;
        if (next && next->start_B == stores[i].start_B && next->end_B >= stores[i].end_B)
            continue;

        *overlap |= kept && stores[kept - 1].end_B > stores[i].start_B;
        stores[kept++] = stores[i];
    }
    return kept;
}

static void plan_epoch(struct planner *p, const struct access_run *common,
                       struct candidate *candidates, uint32_t count)
{
    int64_t max_B = common->is_scalar ? MAX_SCALAR_B : MAX_VECTOR_B;
    int64_t max_gap_B = common->is_scalar ? MAX_SCALAR_GAP_B : MAX_VECTOR_GAP_B;
    bool keep_apart = false;

    if (ir_at(p->shader, candidates->member.at)->op == IR_STORE) {
        count = drop_dead_stores(candidates, count, &keep_apart);
        max_gap_B = 0;
    }

    for (uint32_t first = 0, next; first < count; first = next) {
        int64_t end_B = candidates[first].end_B;
        for (next = first + 1; next < count && !keep_apart; next++) {
            if (candidates[next].start_B > end_B + max_gap_B ||
                candidates[next].end_B > candidates[first].start_B + max_B)
                break;
            end_B = MAX(end_B, candidates[next].end_B);
        }
        add_run(p, common, candidates + first, next - first);
    }
}

static void plan_neighbourhood(struct planner *p, struct candidate *candidates, uint32_t count)
{
    /* The access with the least addend is in bounds, so nothing wraps from its offset on. */
    int32_t anchor = INT32_MAX;
    for (uint32_t i = 0; i < count; i++)
        anchor = MIN(anchor, candidates[i].trusted_addend);
    for (uint32_t i = 0; i < count; i++)
        candidates[i].member.place_B -= anchor;

    struct access_run common = {
        .offset = candidates->offset,
        .addend = candidates->addend + (uint32_t)anchor,
        .is_scalar = is_scalar_load(p, candidates->member.at),
    };
    find_alignment(p->shader, candidates, count, &common);

    for (uint32_t first = 0, next; first < count; first = next) {
        next = first + 1;
        while (next < count && candidates[next].epoch == candidates[first].epoch)
            next++;
        plan_epoch(p, &common, candidates + first, next - first);
    }
}

static void plan_candidates(struct planner *p)
{
    struct candidate *candidates = p->candidates.at;
    uint32_t count = p->candidates.count;
    if (count > 1)
        qsort(candidates, count, sizeof(*candidates), compare_candidates);

    for (uint32_t first = 0, next; first < count; first = next) {
        next = first + 1;
        while (next < count && !compare_neighbourhoods(&candidates[first], &candidates[next]))
            next++;
        plan_neighbourhood(p, candidates + first, next - first);
    }
    p->candidates.count = 0;
}

/* It is used whole, and is too long to be put together from parts. */
static bool is_image_descriptor(const struct planner *p, uint32_t at)
{
    return ir_at(p->shader, at)->components > IR_MAX_SOURCES &&
           p->used_components[at] == UINT32_MAX;
}

const struct access_run **plan_access_runs(const struct ir_shader *shader)
{
    struct planner p = {
        .shader = shader,
        .arena = &shader->compile->arena,
        .divergent = ir_analyse_divergence(shader),
        .merge = !compile_has_debug(shader->compile, COMPILER_NO_POSTPROCESS),
        .used_components = find_used_components(shader),
    };
    p.runs = ARENA_NEW(p.arena, const struct access_run *, shader->instrs.count);

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *instr = ir_at(shader, at);
        if (is_image_descriptor(&p, at))
            continue;
        if (instr->op == IR_LOAD || instr->op == IR_STORE)
            add_candidate(&p, at);
        else if (!(instr->flags & IR_REORDERABLE) &&
                 ir_has(instr, IR_IS_CONTROL | IR_READS_MEMORY | IR_WRITES_MEMORY | IR_HAS_EFFECT))
            plan_candidates(&p);
    }
    plan_candidates(&p);
    return p.runs;
}
