/* The evaluator's loads, stores and atomics. */
#include "compiler/ir/evaluator.h"
#include "compiler/ir/fold.h"
#include "compiler/ir/text_names.h"

#include <inttypes.h>

/* The memory that an access may touch, and the access's place in it. */
struct place {
    uint8_t *bytes;
    uint64_t size_B;
    uint64_t offset_B;
    uint64_t address;    /* what the access's alignment speaks of */
    bool beyond_is_void; /* outside, a load gives zero and a store is dropped, with no fault */
};

void evaluator_buffer(const struct evaluator *e, const struct subgroup *subgroup, unsigned lane)
{
    const struct ir_instr *instr = ir_at(e->shader, subgroup->at);
    uint64_t element = *evaluator_value(e, subgroup, lane, instr->src[0]);
    uint64_t *descriptor = evaluator_value(e, subgroup, lane, subgroup->at);
    memset(descriptor, 0, instr->components * sizeof(*descriptor));

    for (uint32_t i = 0; i < e->launch->region_count; i++) {
        const struct ir_region *region = &e->launch->regions[i];
        if (region->is_bound && region->set == instr->set && region->binding == instr->binding &&
            region->element == element) {
            descriptor[0] = (uint32_t)region->address;
            descriptor[1] = (uint16_t)(region->address >> 32);
            descriptor[2] = region->size_B;
        }
    }
}

static struct place place_at_address(const struct evaluator *e, uint64_t address)
{
    for (uint32_t i = 0; i < e->launch->region_count; i++) {
        const struct ir_region *region = &e->launch->regions[i];
        if (address - region->address < region->size_B)
            return (struct place){region->bytes, region->size_B, address - region->address, address,
                                  false};
    }
    return (struct place){.address = address};
}

static struct place place_in_buffer(const struct evaluator *e, const uint64_t *descriptor,
                                    uint64_t offset_B)
{
    uint64_t start = (uint64_t)sign_extend(descriptor[1] << 32 | descriptor[0], 48);
    struct place place = place_at_address(e, start);
    place.size_B = MIN(place.size_B, place.offset_B + descriptor[2]);
    place.offset_B += offset_B;
    place.address += offset_B;
    place.beyond_is_void = true;
    return place;
}

static struct place find_place(const struct evaluator *e, const struct subgroup *subgroup,
                               unsigned lane, const struct ir_instr *access)
{
    const struct ir_shader *shader = e->shader;
    const uint64_t *base = evaluator_value(e, subgroup, lane, access->src[IR_BASE]);
    uint64_t offset_B =
        *evaluator_value(e, subgroup, lane, access->src[IR_OFFSET]) + access->offset_B;
    struct place place = {.offset_B = offset_B, .address = offset_B};
    place.beyond_is_void = access->op == IR_LOAD;

    switch (access->space) {
    case IR_SPACE_BUFFER:
        return place_in_buffer(e, base, offset_B);
    case IR_SPACE_GLOBAL:
        return place_at_address(e, *base + offset_B);
    case IR_SPACE_SHARED:
        place.bytes = e->shared;
        place.size_B = shader->shared_B;
        break;
    case IR_SPACE_PRIVATE:
        place.bytes = subgroup->own[lane] + e->variable_offset_B[access->variable];
        place.size_B = shader->variables.at[access->variable].size_B;
        place.beyond_is_void = true;
        break;
    case IR_SPACE_SCRATCH:
        place.bytes = subgroup->own[lane];
        place.size_B = shader->scratch_B;
        place.beyond_is_void = false;
        break;
    case IR_SPACE_ROOT:
        place.bytes = (uint8_t *)e->launch->root;
        place.size_B = e->launch->root_B;
        break;
    default:
        place.bytes = shader->data.at;
        place.size_B = shader->data.count;
        break;
    }
    return place;
}

_Noreturn static void fail(const struct evaluator *e, const struct subgroup *subgroup,
                           const struct place *place, const char *problem)
{
    const struct ir_instr *access = ir_at(e->shader, subgroup->at);
    compile_fail(e->shader->compile, "the %s %s %%%u at %#" PRIx64 " %s",
                 ir_space_names[access->space], ir_ops[access->op].name, subgroup->at,
                 place->address, problem);
}

static uint64_t atomic_result(const struct evaluator *e, const struct ir_instr *atomic,
                              uint64_t old, uint64_t data, uint64_t compare)
{
    if (atomic->atomic == IR_ATOMIC_SWAP)
        return data;
    if (atomic->atomic == IR_ATOMIC_COMPARE_SWAP)
        return old == compare ? data : old;

    struct ir_instr step = {.op = ir_atomic_opcode(atomic->atomic), .bits = atomic->bits};
    return ir_fold(e->shader, &step, step.bits, (uint64_t[3]){old, data});
}

void evaluator_access(const struct evaluator *e, const struct subgroup *subgroup, unsigned lane)
{
    const struct ir_instr *access = ir_at(e->shader, subgroup->at);
    const struct ir_instr *type = access->bits ? access : ir_at(e->shader, access->src[IR_DATA]);
    const uint64_t *data = evaluator_value(e, subgroup, lane, access->src[IR_DATA]);
    uint64_t compare = *evaluator_value(e, subgroup, lane, access->src[IR_COMPARE]);
    uint64_t *result = evaluator_value(e, subgroup, lane, subgroup->at);

    if (access->op != IR_ATOMIC && access->src[IR_GUARD] && !compare) {
        memset(result, 0, access->components * sizeof(*result));
        return;
    }

    struct place place = find_place(e, subgroup, lane, access);
    if (place.address % access->align_B)
        fail(e, subgroup, &place, "is less aligned than it claims");

    size_t component_B = type->bits / 8;
    for (unsigned i = 0; i < type->components; i++, place.offset_B += component_B) {
        bool is_inside =
            place.offset_B < place.size_B && place.size_B - place.offset_B >= component_B;
        if (!is_inside && !place.beyond_is_void)
            fail(e, subgroup, &place, "is outside all memory");

        uint64_t old = 0;
        if (is_inside)
            memcpy(&old, place.bytes + place.offset_B, component_B);
        if (access->op != IR_STORE)
            result[i] = old;

        if (is_inside && access->op != IR_LOAD) {
            uint64_t stored =
                access->op == IR_STORE ? data[i] : atomic_result(e, access, old, *data, compare);
            memcpy(place.bytes + place.offset_B, &stored, component_B);
        }
    }
}
