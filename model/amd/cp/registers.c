/* The register file, and the packets that write it.
 *
 * A compute register must be in the table of hw/, and so must its fields. Graphics registers are
 * stored as they come, since nothing reads them. */
#include "model/amd/cp/state.h"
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

static bool is_graphics_register(uint32_t address)
{
    bool is_compute = address >= SH_SPACE_COMPUTE_START && address < SH_SPACE_END;
    return !is_compute && index_of(address) < REGISTER_COUNT;
}

bool cp_write_register(struct cp *cp, uint32_t address, uint32_t value)
{
    const char *name = amd_register_name(address);
    if (!name && !(cp->ring == CP_RING_GFX && is_graphics_register(address)))
        return fault_set(cp->front.fault, "unknown-register", "it writes 0x%08x to register 0x%05x",
                         value, address);
    if (name && !is_graphics_register(address) &&
        !cp_check_bits(cp, name, value, amd_register_known_bits(address)))
        return false;

    unsigned index = index_of(address);
    cp->registers[index] = value;
    bitset_add(cp->state.registers_set, index);
    return true;
}

bool cp_is_register_set(const struct cp *cp, uint32_t address)
{
    unsigned index = index_of(address);
    return index < REGISTER_COUNT && bitset_has(cp->state.registers_set, index);
}

bool cp_read_register(struct cp *cp, uint32_t address, uint32_t *value)
{
    if (cp_is_register_set(cp, address)) {
        *value = cp->registers[index_of(address)];
        return true;
    }

    const char *name = amd_register_name(address);
    if (!name)
        return fault_set(cp->front.fault, "unknown-register", "it reads register 0x%05x", address);
    return fault_set(cp->front.fault, "unset-state", "the submission has not set %s", name);
}

void cp_count_registers(const struct cp *cp)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(spaces); i++) {
        for (uint32_t address = spaces[i]->start; address < spaces[i]->end;
             address += sizeof(uint32_t)) {
            if (!cp_is_register_set(cp, address))
                continue;

            char number[16];
            snprintf(number, sizeof(number), "0x%05x", address);
            const char *name = amd_register_name(address);
            stats_add("register", name ? name : number, 1);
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

bool cp_load_sh_reg_index(struct cp *cp, const struct packet *packet)
{
    uint32_t values[SH_REGISTER_COUNT];
    uint32_t count = packet->body[3];
    if (!count || count > ARRAY_LENGTH(values))
        return fault_set(cp->front.fault, "malformed-packet", "it loads %u registers", count);

    return cp_read_argument(cp, packet, join_words(packet->body), values,
                            count * sizeof(*values)) &&
           write_registers(cp, &sh_space, packet->body[2], values, count);
}
