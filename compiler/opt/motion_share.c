/* Values that neighbouring branches each compute are computed once, before the first of them.
 *
 * The builder shares a value only while it is in scope, and an unrolled loop of guarded stores
 * repeats the same address and descriptor in every guard. Only speculatable values are shared, and
 * only over a short distance, because they hold a register all the way. */
#include "compiler/opt/motion.h"
#include "compiler/opt/passes.h"

#define MAX_DISTANCE 200 /* instructions since the value was last computed */
#define TABLE_SIZE 1024

/* A newer value simply takes the slot, which loses little over so short a distance. */
struct slot {
    ir_value value;
    uint32_t last_seen;
};

static bool holds(const struct ir_construct *construct, uint32_t first, uint32_t second)
{
    return second < construct->end && (first <= construct->middle) == (second <= construct->middle);
}

static bool try_to_share(const struct ir_shader *shader, struct placement *placements,
                         ir_value first, ir_value copy)
{
    uint32_t place = placements[first].place;
    uint32_t needed_at = placements[copy].place;
    if (place > needed_at)
        return false;

    for (uint32_t index = placements[place].construct;;) {
        const struct ir_construct *construct = &shader->constructs.at[index];
        if (holds(construct, place, needed_at))
            break;
        place = construct->begin;
        index = construct->parent;
    }

    const struct ir_instr *instr = ir_at(shader, first);
    for (unsigned i = 0; i < ir_ops[instr->op].source_count; i++) {
        if (placements[instr->src[i]].place > place)
            return false;
    }

    placements[first].place = place;
    return true;
}

bool plan_sharing(struct ir_shader *shader, struct placement *placements)
{
    ir_value *same_as = ARENA_NEW(&shader->compile->arena, ir_value, shader->instrs.count);
    struct slot table[TABLE_SIZE] = {0};
    bool any = false;

    for (uint32_t at = shader->constructs.at[1].begin; at < shader->instrs.count; at++) {
        struct ir_instr *instr = ir_at(shader, at);
        for (unsigned i = 0; i < IR_MAX_SOURCES && any; i++) {
            if (same_as[instr->src[i]])
                instr->src[i] = same_as[instr->src[i]];
        }
        if (!is_speculatable(instr))
            continue;

        struct slot *slot = &table[ir_hash(instr) % TABLE_SIZE];
        if (at - slot->last_seen <= MAX_DISTANCE &&
            ir_is_equal(ir_at(shader, slot->value), instr) &&
            try_to_share(shader, placements, slot->value, at)) {
            same_as[at] = slot->value;
            any = true;
        } else {
            slot->value = at;
        }
        slot->last_seen = at;
    }
    return any;
}
