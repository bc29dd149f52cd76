/* Look-ups in the tables of methods. */
#include "hw/nv/classes/compute.h"
#include "hw/nv/classes/copy.h"
#include "hw/nv/classes/graphics.h"
#include "hw/nv/classes/host.h"
#include "hw/nv/classes/shared.h"
#include "util/macros.h"

/* A field, or one of its values. */
struct field_row {
    uint16_t method;
    uint16_t field;
    uint32_t value;
    const char *name;
};

/* Each array ends with a row of zeros. */
struct table {
    const struct nv_method *methods;
    const struct field_row *fields;
    const struct field_row *values;
};

#define METHOD_ROW(name, address, count, first_class) {#name, address, count, first_class},
#define FIELD_ROW(method, name, shift, width) {method, method##__##name, 0, #name},
#define VALUE_ROW(method, field, name, value) {method, method##__##field, value, #name},

#define TABLE(engine)                                                       \
    {                                                                       \
        (const struct nv_method[]){NV_##engine##_METHODS(METHOD_ROW){0}},   \
            (const struct field_row[]){NV_##engine##_FIELDS(FIELD_ROW){0}}, \
            (const struct field_row[]){NV_##engine##_VALUES(VALUE_ROW){0}}, \
    }

static const struct table host = TABLE(HOST);
static const struct table shared = TABLE(SHARED);
static const struct table compute = TABLE(COMPUTE);
static const struct table graphics = TABLE(GRAPHICS);
static const struct table copy = TABLE(COPY);

static const struct table *const tables[NV_SUBCHANNEL_COUNT][3] = {
    [NV_SUBCHANNEL_3D] = {&host, &graphics, &shared},
    [NV_SUBCHANNEL_COMPUTE] = {&host, &compute, &shared},
    [NV_SUBCHANNEL_INLINE] = {&host},
    [NV_SUBCHANNEL_2D] = {&host},
    [NV_SUBCHANNEL_COPY] = {&host, &copy},
};

static const struct nv_method *find(enum nv_subchannel subchannel, uint32_t address,
                                    const struct table **table)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(*tables) && tables[subchannel][i]; i++) {
        *table = tables[subchannel][i];
        for (const struct nv_method *method = (*table)->methods; method->name; method++) {
            if (address - method->address < method->count * sizeof(uint32_t))
                return method;
        }
    }
    return NULL;
}

const struct nv_method *nv_find_method(enum nv_subchannel subchannel, uint32_t address)
{
    const struct table *table;
    return find(subchannel, address, &table);
}

/* A field with no named values takes any. */
static bool is_known_value(const struct table *table, const struct field_row *field, uint32_t word)
{
    bool has_values = false;
    for (const struct field_row *row = table->values; row->name; row++) {
        if (row->method != field->method || row->field != field->field)
            continue;
        if (row->value == FIELD_GET(field->field, word))
            return true;
        has_values = true;
    }
    return !has_values;
}

const char *nv_unknown_field(enum nv_subchannel subchannel, uint32_t address, uint32_t word)
{
    const struct table *table;
    if (!find(subchannel, address, &table))
        return NULL;

    uint32_t known_bits = 0;
    for (const struct field_row *field = table->fields; field->name; field++) {
        if (field->method != address)
            continue;
        if (!is_known_value(table, field, word))
            return field->name;
        known_bits |= FIELD_MASK(field->field);
    }
    return known_bits && word & ~known_bits ? "" : NULL;
}
