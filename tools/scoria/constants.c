#include "tools/scoria/constants.h"

#include "util/half.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

struct given_constant {
    const char *text; /* all of it, for messages */
    uint64_t id;
    const char *value;
};

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* True and false are other names for 1 and 0. */
static const char *as_number(const char *text)
{
    if (!strcasecmp(text, "true"))
        return "1";
    return strcasecmp(text, "false") ? text : "0";
}

void constants_add(struct constants *constants, const char *text)
{
    char *end;
    uint64_t id = strtoull(text, &end, 10);
    const char *equals = skip_spaces(end);
    if (!isdigit((unsigned char)*skip_spaces(text)) || *equals != '=')
        fail(STATUS_BAD_INPUT, "--constant takes ID=VALUE, such as 0=64, not '%s'", text);

    constants->given = check_memory(
        reallocarray(constants->given, constants->count + 1, sizeof(*constants->given)));
    constants->given[constants->count++] =
        (struct given_constant){text, id, as_number(skip_spaces(equals + 1))};
}

static bool has_constant(const struct module *modules, size_t count, uint64_t id)
{
    for (const struct module *module = modules; module < modules + count; module++) {
        for (uint32_t i = 0; i < module->constants.count; i++) {
            if (module->constants.at[i].id == id)
                return true;
        }
    }
    return false;
}

void constants_check_ids(const struct constants *constants, const struct module *modules,
                         size_t count)
{
    for (size_t i = 0; i < constants->count; i++) {
        if (!has_constant(modules, count, constants->given[i].id))
            fail(STATUS_BAD_INPUT, "--constant %s: no module has a constant with that id",
                 constants->given[i].text);
    }
}

static _Noreturn void fail_to_fit(const struct given_constant *given, uint32_t size_B)
{
    fail(STATUS_BAD_INPUT, "--constant %s: the value does not fit in the constant's %u bits",
         given->text, size_B * CHAR_BIT);
}

static uint64_t parse_float(const struct given_constant *given, uint32_t size_B)
{
    char *end;
    errno = 0;
    double value = strtod(given->value, &end);
    if (errno || end == given->value || *skip_spaces(end))
        fail(STATUS_BAD_INPUT, "--constant %s: the value should be a number", given->text);
    if (size_B == sizeof(double))
        return double_to_bits(value);

    bool is_half = size_B < sizeof(float);
    float rounded = is_half ? half_to_float(half_from_double(value)) : (float)value;
    if (isinf(rounded) && !isinf(value))
        fail_to_fit(given, size_B);
    return is_half ? half_from_double(value) : float_to_bits(rounded);
}

/* It may fit as a signed or as an unsigned number. */
static uint64_t parse_integer(const struct given_constant *given, uint32_t size_B)
{
    const char *text = given->value;
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, strcasestr(text, "0x") ? 16 : 10);
    if (end == text || *skip_spaces(end))
        fail(STATUS_BAD_INPUT, "--constant %s: the value should be a whole number, true or false",
             given->text);

    uint64_t largest = low_bits(size_B * CHAR_BIT);
    if (errno || (value > largest && -value > largest / 2 + 1))
        fail_to_fit(given, size_B);
    return value;
}

VkSpecializationInfo *constants_for_module(const struct constants *constants,
                                           struct objects *objects, const struct module *module)
{
    uint32_t most = module->constants.count;
    uint64_t *values = ARENA_NEW(&objects->arena, uint64_t, most);
    VkSpecializationMapEntry *entries = ARENA_NEW(&objects->arena, VkSpecializationMapEntry, most);
    uint32_t count = 0;

    for (uint32_t i = 0; i < most; i++) {
        const struct constant *constant = &module->constants.at[i];
        bool is_given = false;

        for (size_t j = 0; j < constants->count; j++) {
            const struct given_constant *given = &constants->given[j];
            if (given->id != constant->id)
                continue;

            values[count] = constant->is_float ? parse_float(given, constant->size_B)
                                               : parse_integer(given, constant->size_B);
            is_given = true;
        }

        entries[count] =
            (VkSpecializationMapEntry){constant->id, count * sizeof(*values), constant->size_B};
        count += is_given;
    }
    return KEEP(objects, VkSpecializationInfo, count, entries, count * sizeof(*values), values);
}
