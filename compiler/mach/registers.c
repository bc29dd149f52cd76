#include "compiler/mach/registers.h"

/* How many starts one window of 64 registers can judge. */
#define WINDOW_STEP (64 - MACH_MAX_WORDS)

unsigned registers_find(const struct registers *r, const struct mach_temp *shape,
                        const struct register_set *avoid, const struct register_set *avoid_too)
{
    unsigned first = r->program->target->files[shape->file].first;
    unsigned end = first + r->limits[shape->file];

    uint64_t aligned_starts = low_bits(WINDOW_STEP);
    if (shape->alignment > 1)
        aligned_starts &= UINT64_MAX / low_bits(shape->alignment);

    for (unsigned base = first; base < end; base += WINDOW_STEP) {
        uint64_t unused =
            ~(register_set_window(&r->taken, base) | register_set_window(avoid, base) |
              register_set_window(avoid_too, base)) &
            low_bits(end - base);

        uint64_t starts = unused & aligned_starts;
        for (unsigned i = 1; i < shape->footprint; i++)
            starts &= unused >> i;
        if (starts)
            return base + lowest_bit(starts);
    }
    return MACH_NO_REGISTER;
}

void registers_note_move(struct registers *r, uint32_t temp)
{
    for (uint32_t i = 0; i < r->move_count; i++) {
        if (r->moves[i].temp == temp)
            return;
    }
    r->moves[r->move_count++] = (struct register_move){temp, r->reg_of[temp]};
}

static uint32_t list_range(const struct registers *r, unsigned first, unsigned end, uint32_t *temps)
{
    uint32_t count = 0;

    for (unsigned reg = first; reg < end; reg++) {
        if (bitset_has(r->taken.words, reg) && (!count || temps[count - 1] != r->holders[reg]))
            temps[count++] = r->holders[reg];
    }
    return count;
}

uint32_t registers_list(const struct registers *r, unsigned file, uint32_t *temps)
{
    unsigned first = r->program->target->files[file].first;
    return list_range(r, first, first + r->limits[file], temps);
}

/* How to empty one range of registers. */
struct eviction {
    uint32_t temps[MACH_MAX_WORDS];
    uint16_t places[MACH_MAX_WORDS];
    uint32_t count;
    uint32_t words;
};

/* Returns false if the range's temps do not fit elsewhere, or come to `too_many` words. */
static bool plan_eviction(const struct registers *r, unsigned first, unsigned size,
                          const struct register_set *off_limits, uint32_t too_many,
                          struct eviction *plan)
{
    const struct mach_temp *shapes = r->program->temps.at;

    plan->count = list_range(r, first, first + size, plan->temps);
    plan->words = 0;
    for (uint32_t i = 0; i < plan->count; i++)
        plan->words += shapes[plan->temps[i]].footprint;
    if (plan->words >= too_many)
        return false;

    struct register_set promised = {0};
    register_set_add(&promised, first, size);

    for (uint32_t i = 0; i < plan->count; i++) {
        const struct mach_temp *shape = &shapes[plan->temps[i]];
        plan->places[i] = registers_find(r, shape, off_limits, &promised);
        if (plan->places[i] == MACH_NO_REGISTER)
            return false;
        register_set_add(&promised, plan->places[i], shape->footprint);
    }
    return true;
}

unsigned registers_make_room(struct registers *r, const struct mach_temp *shape,
                             const struct register_set *pinned,
                             const struct register_set *off_limits)
{
    unsigned first = r->program->target->files[shape->file].first;
    unsigned end = first + r->limits[shape->file];
    unsigned best_reg = MACH_NO_REGISTER;
    struct eviction best = {.words = UINT32_MAX};

    for (unsigned reg = first; reg + shape->footprint <= end; reg += shape->alignment) {
        struct eviction plan;
        if (!register_set_meets(pinned, reg, shape->footprint) &&
            plan_eviction(r, reg, shape->footprint, off_limits, best.words, &plan)) {
            best = plan;
            best_reg = reg;
        }
    }

    for (uint32_t i = 0; i < best.count; i++) {
        registers_note_move(r, best.temps[i]);
        registers_release(r, best.temps[i]);
        registers_take(r, best.temps[i], best.places[i]);
    }
    return best_reg;
}

/* A footprint is a multiple of its alignment, so going from the largest alignment to the smallest
 * leaves no gaps. */
void registers_pack(struct registers *r, const uint32_t *temps, uint32_t count,
                    enum register_end end)
{
    unsigned packed = 0;

    for (unsigned alignment = MACH_MAX_WORDS; alignment; alignment /= 2) {
        for (uint32_t i = 0; i < count; i++) {
            const struct mach_temp *shape = &r->program->temps.at[temps[i]];
            if (shape->alignment != alignment)
                continue;

            unsigned from_top = r->limits[shape->file] - packed - shape->footprint;
            r->reg_of[temps[i]] = r->program->target->files[shape->file].first +
                                  (end == REGISTERS_FROM_TOP ? from_top : packed);
            packed += shape->footprint;
        }
    }
}
