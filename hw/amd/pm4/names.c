/* Look-ups in the tables of packets and registers. */
#include "hw/amd/pm4/packets.h"
#include "hw/amd/pm4/registers.h"
#include "util/macros.h"

#define NAME_CASE(name, value) \
    case value:                \
        return #name;

const char *amd_register_name(uint32_t address)
{
    switch (address) {
        AMD_REGISTERS(NAME_CASE)
    default:
        return NULL;
    }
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
#define ADD_FIELD(word, name, shift, width) | (address == word ? FIELD_MASK(word##__##name) : 0)
    uint32_t bits = 0 AMD_REGISTER_FIELDS(ADD_FIELD);
#undef ADD_FIELD
    return bits ? bits : UINT32_MAX;
}

uint32_t pm4_known_bits(enum pm4_word word)
{
#define ADD_FIELD(owner, name, shift, width) \
    | (word == PM4_WORD_##owner ? FIELD_MASK(owner##__##name) : 0)
    return 0 PM4_FIELDS(ADD_FIELD);
#undef ADD_FIELD
}
