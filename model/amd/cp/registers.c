/* The register file, and the packets that write it.
 *
 * A register must be in the tables of hw/, and so must its fields. */
#include "model/amd/cp/state.h"
#include "model/kernel/buffer.h"
#include "model/kernel/stats.h"

#include <stdio.h>

struct space {
    uint32_t start;
    uint32_t end;
    unsigned first_index; /* In the register file */
};

static const struct space sh_space = {SH_SPACE_START, SH_SPACE_END, 0};
static const struct space context_space = {CONTEXT_SPACE_START, CONTEXT_SPACE_END,
                                           SH_REGISTER_COUNT};
static const struct space uconfig_space = {UCONFIG_SPACE_START, UCONFIG_SPACE_END,
                                           SH_REGISTER_COUNT + CONTEXT_REGISTER_COUNT};
static const struct space *const spaces[] = {&sh_space, &context_space, &uconfig_space};

/* A register's place in the file, or REGISTER_COUNT if it has none. */
static unsigned index_of(uint32_t address)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(spaces); i++) {
        if (address >= spaces[i]->start && address < spaces[i]->end)
            return spaces[i]->first_index + (address - spaces[i]->start) / sizeof(uint32_t);
    }
    return REGISTER_COUNT;
}

static bool is_context_register(uint32_t address)
{
    return address >= CONTEXT_SPACE_START && address < CONTEXT_SPACE_END;
}

static bool ring_has_register(const struct cp *cp, uint32_t address)
{
    if (!amd_register_name(address))
        return false;
    return cp->ring == CP_RING_GFX ||
           (address >= SH_SPACE_COMPUTE_START && !is_context_register(address));
}

/* The bits that the fields of the register at `index` cover; 0 if the ring has no such register. */
static uint32_t known_bits(struct cp *cp, uint32_t address, unsigned index)
{
    if (index == REGISTER_COUNT)
        return 0;

    if (!cp->known_bits[index] && ring_has_register(cp, address))
        cp->known_bits[index] = amd_register_known_bits(address);
    return cp->known_bits[index];
}

bool cp_write_register(struct cp *cp, uint32_t address, uint32_t value)
{
    unsigned index = index_of(address);
    uint32_t known = known_bits(cp, address, index);

    if (!known)
        return fault_set(cp->front.fault, "unknown-register", "it writes 0x%08x to register 0x%05x",
                         value, address);
    if (value & ~known)
        return cp_check_bits(cp, amd_register_name(address), value, known);

    cp->registers[index] = value;
    bitset_add(cp->state.registers_set, index);
    cp->state.index_type_is_stale &= address != VGT_INDEX_TYPE;
    return true;
}

bool cp_is_register_set(const struct cp *cp, uint32_t address)
{
    unsigned index = index_of(address);
    return index < REGISTER_COUNT && bitset_has(cp->state.registers_set, index);
}

static bool has_value(const struct cp *cp, uint32_t address)
{
    return cp_is_register_set(cp, address) ||
           (cp->state.context_is_cleared && is_context_register(address));
}

bool cp_read_register(struct cp *cp, uint32_t address, uint32_t *value)
{
    unsigned index = index_of(address);

    if (!known_bits(cp, address, index))
        return fault_set(cp->front.fault, "unknown-register", "it reads register 0x%05x", address);
    if (!has_value(cp, address))
        return fault_set(cp->front.fault, "unset-state", "the submission has not set %s",
                         amd_register_name(address));

    *value = cp->registers[index];
    return true;
}

uint32_t cp_get(struct cp *cp, uint32_t address)
{
    uint32_t value = 0;

    cp_read_register(cp, address, &value);
    return value;
}

float cp_get_float(struct cp *cp, uint32_t address)
{
    return float_from_bits(cp_get(cp, address));
}

uint64_t cp_get_address(struct cp *cp, uint32_t low_register, uint32_t high_register)
{
    uint32_t low = cp_get(cp, low_register);
    return join_halves(low, cp_get(cp, high_register)) << SURFACE_ADDRESS_SHIFT;
}

/* Drivers leave those unset that a program declares and does not read, so that alone is no fault.
 * As an address, the poison is unmapped. */
void cp_get_user_data(struct cp *cp, uint32_t first, unsigned count, uint32_t *values)
{
    for (unsigned i = 0; i < count; i++) {
        uint32_t address = first + i * sizeof(uint32_t);
        values[i] = cp_is_register_set(cp, address) ? cp_get(cp, address) : BUFFER_POISON;
    }
}

bool cp_expect(struct cp *cp, uint32_t address, uint32_t expected)
{
    uint32_t value = 0;
    if (!cp_read_register(cp, address, &value))
        return false;

    return value == expected ||
           fault_set(cp->front.fault, "unknown-value", "%s is 0x%x, where the model needs 0x%x",
                     amd_register_name(address), value, expected);
}

void cp_count_registers(const struct cp *cp)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(spaces); i++) {
        for (uint32_t address = spaces[i]->start; address < spaces[i]->end;
             address += sizeof(uint32_t)) {
            if (cp_is_register_set(cp, address))
                stats_add("register", amd_register_name(address), 1);
        }
    }
}

static bool is_recorded(const struct cp *cp, uint32_t address)
{
    const char *name = amd_register_name(address);

    /* What is in the user data is each compiler's own affair. */
    return name && !strstr(name, "USER_DATA") && !strstr(name, "COMPUTE") &&
           amd_register_is_first(address) && has_value(cp, address);
}

void cp_record_registers(const struct cp *cp, uint32_t vertex_count)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(spaces); i++) {
        for (uint32_t address = spaces[i]->start; address < spaces[i]->end;
             address += sizeof(uint32_t)) {
            if (!is_recorded(cp, address))
                continue;

            char name[96];
            snprintf(name, sizeof(name), "%u.%s", vertex_count, amd_register_name(address));
            stats_set("state", name, cp->registers[index_of(address)]);
        }
    }
}

static bool write_registers(struct cp *cp, const struct space *space, uint32_t selector,
                            const uint32_t *values, unsigned count)
{
    if (!cp_check_bits(cp, "the register's offset", selector, pm4_known_bits(PM4_WORD_SET_REG)))
        return false;

    uint32_t address = space->start + FIELD_GET(SET_REG__REG_OFFSET, selector) * sizeof(uint32_t);
    if (address + count * sizeof(uint32_t) > space->end)
        return fault_set(cp->front.fault, "unknown-register",
                         "%u registers from 0x%05x leave the packet's space", count, address);

    for (unsigned i = 0; i < count; i++) {
        if (!cp_write_register(cp, address + i * sizeof(uint32_t), values[i]))
            return false;
    }
    return true;
}

bool cp_set_sh_reg(struct cp *cp, const struct packet *packet)
{
    return write_registers(cp, &sh_space, packet->body[0], &packet->body[1],
                           packet->body_words - 1);
}

bool cp_set_context_reg(struct cp *cp, const struct packet *packet)
{
    return write_registers(cp, &context_space, packet->body[0], &packet->body[1],
                           packet->body_words - 1);
}

bool cp_set_uconfig_reg(struct cp *cp, const struct packet *packet)
{
    return write_registers(cp, &uconfig_space, packet->body[0], &packet->body[1],
                           packet->body_words - 1);
}

bool cp_clear_state(struct cp *cp, const struct packet *packet)
{
    for (unsigned i = 0; i < CONTEXT_REGISTER_COUNT; i++)
        bitset_remove(cp->state.registers_set, context_space.first_index + i);

    amd_clear_state(&cp->registers[context_space.first_index]);
    cp->state.context_is_cleared = true;
    return cp_check_value(cp, "CLEAR_STATE", packet->body[0], VALUE_BIT(0));
}

static bool load_registers(struct cp *cp, const struct packet *packet, const struct space *space)
{
    uint32_t values[SH_REGISTER_COUNT];
    uint32_t count = packet->body[3];
    if (!count || count > ARRAY_LENGTH(values))
        return fault_set(cp->front.fault, "malformed-packet", "it loads %u registers", count);

    return cp_read_argument(cp, packet, join_words(packet->body), values,
                            count * sizeof(*values)) &&
           write_registers(cp, space, packet->body[2], values, count);
}

bool cp_load_sh_reg_index(struct cp *cp, const struct packet *packet)
{
    return load_registers(cp, packet, &sh_space);
}

bool cp_load_context_reg_index(struct cp *cp, const struct packet *packet)
{
    return load_registers(cp, packet, &context_space);
}
