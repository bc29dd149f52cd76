/* Look-ups in the tables of packets and registers. */
#include "hw/amd/pm4/packets.h"
#include "hw/amd/pm4/registers.h"
#include "util/macros.h"

#define NAME_CASE(name, value) \
    case value:                \
        return #name;

#define ARRAY_NAME_CASE(name, address, count, stride_B) NAME_CASE(name, address)

struct array {
    uint32_t first;
    uint32_t count;
    uint32_t stride_B;
};

/* A register that is in no array is one by itself. */
static struct array array_of(uint32_t address)
{
#define ARRAY_ROW(name, address, count, stride_B) {address, count, stride_B},
    static const struct array arrays[] = {AMD_REGISTER_ARRAYS(ARRAY_ROW)};
#undef ARRAY_ROW

    for (unsigned i = 0; i < ARRAY_LENGTH(arrays); i++) {
        uint32_t offset_B = address - arrays[i].first;
        if (offset_B < arrays[i].count * arrays[i].stride_B && offset_B % arrays[i].stride_B == 0)
            return arrays[i];
    }
    return (struct array){address, 1, 0};
}

const char *amd_register_name(uint32_t address)
{
    switch (array_of(address).first) {
        AMD_REGISTERS(NAME_CASE)
        AMD_GRAPHICS_REGISTERS(NAME_CASE)
        AMD_REGISTER_ARRAYS(ARRAY_NAME_CASE)
    default:
        return NULL;
    }
}

bool amd_register_is_first(uint32_t address)
{
    return array_of(address).first == address;
}

const char *pm4_opcode_name(unsigned opcode)
{
    switch (opcode) {
        PM4_OPCODES(NAME_CASE)
    default:
        return NULL;
    }
}

const char *pm4_event_name(unsigned type)
{
    switch (type) {
        PM4_EVENTS(NAME_CASE)
    default:
        return NULL;
    }
}

uint32_t amd_register_known_bits(uint32_t address)
{
#define FIELD_ROW(word, name, shift, width) {word, FIELD_MASK(word##__##name)},
    static const struct {
        uint32_t address;
        uint32_t mask;
    } fields[] = {AMD_REGISTER_FIELDS(FIELD_ROW) AMD_GRAPHICS_FIELDS(FIELD_ROW)};
#undef FIELD_ROW

    uint32_t first = array_of(address).first;
    uint32_t bits = 0;
    for (unsigned i = 0; i < ARRAY_LENGTH(fields); i++)
        bits |= fields[i].address == first ? fields[i].mask : 0;
    return bits ? bits : UINT32_MAX;
}

void amd_clear_state(uint32_t *context)
{
#define VALUE_ROW(name, value) {name, value},
    static const struct {
        uint32_t address;
        uint32_t value;
    } values[] = {AMD_CLEAR_STATE(VALUE_ROW)};
#undef VALUE_ROW

    memset(context, 0, CONTEXT_SPACE_END - CONTEXT_SPACE_START);
    for (unsigned i = 0; i < ARRAY_LENGTH(values); i++) {
        struct array array = array_of(values[i].address);
        uint32_t *first = &context[(array.first - CONTEXT_SPACE_START) / sizeof(uint32_t)];

        for (unsigned element = 0; element < array.count; element++)
            first[element * array.stride_B / sizeof(uint32_t)] = values[i].value;
    }
}

uint32_t pm4_known_bits(enum pm4_word word)
{
#define ADD_FIELD(owner, name, shift, width) \
    | (word == PM4_WORD_##owner ? FIELD_MASK(owner##__##name) : 0)
    return 0 PM4_FIELDS(ADD_FIELD);
#undef ADD_FIELD
}
