/* Look-ups in the tables of methods. */
#include "hw/nv/classes/compute.h"
#include "hw/nv/classes/copy.h"
#include "hw/nv/classes/graphics.h"
#include "hw/nv/classes/host.h"
#include "hw/nv/classes/shared.h"
#include "util/macros.h"

/* A field, or one of its values. Those of a method follow one another. */
struct nv_field_row {
    uint16_t method;
    uint16_t field;
    uint32_t value;
    const char *name;
};

/* Each array ends with a row of zeros. */
struct table {
    const struct nv_method *methods;
    const struct nv_field_row *fields;
    const struct nv_field_row *values;
};

#define METHOD_ROW(name, address, count, first_class) \
    {#name, address, count, sizeof(uint32_t), first_class},
#define ARRAY_ROW(name, address, count, stride_B) {#name, address, count, stride_B, 0},
#define FIELD_ROW(method, name, shift, width) {method, method##__##name, 0, #name},
#define VALUE_ROW(method, field, name, value) {method, method##__##field, value, #name},
#define NO_ARRAYS(X)

#define TABLE(engine, ARRAYS)                                                               \
    {                                                                                       \
        (const struct nv_method[]){NV_##engine##_METHODS(METHOD_ROW) ARRAYS(ARRAY_ROW){0}}, \
            (const struct nv_field_row[]){NV_##engine##_FIELDS(FIELD_ROW){0}},              \
            (const struct nv_field_row[]){NV_##engine##_VALUES(VALUE_ROW){0}},              \
    }

static const struct table host = TABLE(HOST, NO_ARRAYS);
static const struct table shared = TABLE(SHARED, NO_ARRAYS);
static const struct table compute = TABLE(COMPUTE, NO_ARRAYS);
static const struct table copy = TABLE(COPY, NO_ARRAYS);
static const struct table graphics = TABLE(GRAPHICS, NO_ARRAYS);
static const struct table vertices = TABLE(VERTEX, NV_VERTEX_ARRAYS);
static const struct table pipeline = TABLE(PIPELINE, NV_PIPELINE_ARRAYS);
static const struct table rasterizer = TABLE(RASTERIZER, NV_RASTERIZER_ARRAYS);
static const struct table targets = TABLE(TARGET, NV_TARGET_ARRAYS);
static const struct table hints = TABLE(HINT, NV_HINT_ARRAYS);

static const struct table *const tables[NV_SUBCHANNEL_COUNT][8] = {
    [NV_SUBCHANNEL_3D] = {&host, &shared, &graphics, &vertices, &pipeline, &rasterizer, &targets,
                          &hints},
    [NV_SUBCHANNEL_COMPUTE] = {&host, &compute, &shared},
    [NV_SUBCHANNEL_INLINE] = {&host},
    [NV_SUBCHANNEL_2D] = {&host},
    [NV_SUBCHANNEL_COPY] = {&host, &copy},
};

static const struct nv_field_row *first_row(const struct nv_field_row *row, uint32_t method)
{
    while (row->name && row->method != method)
        row++;
    return row;
}

struct nv_method_rules nv_find_rules(enum nv_subchannel subchannel, uint32_t address)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(*tables) && tables[subchannel][i]; i++) {
        const struct table *table = tables[subchannel][i];
        for (const struct nv_method *row = table->methods; row->name; row++) {
            uint32_t offset = address - row->address;
            if (offset < (uint32_t)row->count * row->stride_B && offset % row->stride_B == 0)
                return (struct nv_method_rules){row, first_row(table->fields, row->address),
                                                first_row(table->values, row->address)};
        }
    }
    return (struct nv_method_rules){0};
}

/* A field with no named values takes any. */
static bool is_known_value(const struct nv_field_row *values, const struct nv_field_row *field,
                           uint32_t word)
{
    bool has_values = false;
    for (const struct nv_field_row *row = values; row->name && row->method == field->method;
         row++) {
        if (row->field != field->field)
            continue;
        if (row->value == FIELD_GET(field->field, word))
            return true;
        has_values = true;
    }
    return !has_values;
}

const char *nv_unknown_field(const struct nv_method_rules *rules, uint32_t word)
{
    uint32_t known_bits = 0;
    for (const struct nv_field_row *field = rules->fields;
         field->name && field->method == rules->method->address; field++) {
        if (!is_known_value(rules->values, field, word))
            return field->name;
        known_bits |= FIELD_MASK(field->field);
    }
    return known_bits && word & ~known_bits ? "" : NULL;
}
