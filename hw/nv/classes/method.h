/* Push buffers, the command streams of Turing to Hopper, under NVIDIA's names.
 *
 * A header sends the words after it to methods of the object that is bound to a subchannel. The
 * other headers of this folder have these tables for each engine, or part of one:
 *
 *   METHODS  X(name, address in bytes, number of consecutive methods, first class that has it or 0)
 *   ARRAYS   X(name, address of the first, number of methods, bytes from one to the next)
 *   FIELDS   X(method, field, lowest bit, width); the constant is method__field, see hw/field.h
 *   VALUES   X(method, field, name, value); the constant is method__field_name
 *
 * A method's prefix is Turing's class, whichever class has it. The tables hold what is modelled. */
#ifndef HW_NV_CLASSES_METHOD_H
#define HW_NV_CLASSES_METHOD_H

#include "hw/field.h"

#include <stdbool.h>

enum nv_class {
    FERMI_TWOD_A = 0x902d,
    KEPLER_INLINE_TO_MEMORY_B = 0xa140,

    TURING_A = 0xc597,
    AMPERE_B = 0xc797,
    ADA_A = 0xc997,
    HOPPER_A = 0xcb97,

    TURING_COMPUTE_A = 0xc5c0,
    AMPERE_COMPUTE_A = 0xc6c0,
    AMPERE_COMPUTE_B = 0xc7c0,
    ADA_COMPUTE_A = 0xc9c0,
    HOPPER_COMPUTE_A = 0xcbc0,

    TURING_DMA_COPY_A = 0xc5b5,
    AMPERE_DMA_COPY_B = 0xc7b5,
    HOPPER_DMA_COPY_A = 0xc8b5,
};

/* Each subchannel belongs to one kind of class. */
enum nv_subchannel {
    NV_SUBCHANNEL_3D = 0,
    NV_SUBCHANNEL_COMPUTE = 1,
    NV_SUBCHANNEL_INLINE = 2,
    NV_SUBCHANNEL_2D = 3,
    NV_SUBCHANNEL_COPY = 4,
    NV_SUBCHANNEL_COUNT,
};

/* A header. Its address counts words, and IMMD_DATA_METHOD has its value in place of the count. */
#define NV_HEADER_FIELDS(X)             \
    X(NV_DMA, METHOD_ADDRESS, 0, 12)    \
    X(NV_DMA, METHOD_SUBCHANNEL, 13, 3) \
    X(NV_DMA, METHOD_COUNT, 16, 13)     \
    X(NV_DMA, SEC_OP, 29, 3)

enum {
    NV_HEADER_FIELDS(FIELD_ENUMERATOR)
};

enum {
    NV_DMA__SEC_OP_INC_METHOD = 1,     /* Each word goes to the next method. */
    NV_DMA__SEC_OP_NON_INC_METHOD = 3, /* All go to the same. */
    NV_DMA__SEC_OP_IMMD_DATA_METHOD = 4,
    NV_DMA__SEC_OP_ONE_INC = 5, /* All but the first go to the second. */
};

enum {
    NV_HOST_METHODS_END = 0x100,
    NV_METHODS_END = 0x4000,
};

/* As in NV_HEADER(INC_METHOD, NV_SUBCHANNEL_COPY, NVC5B5_OFFSET_IN_UPPER, 4). */
#define NV_HEADER(operation, subchannel, method, count)                                       \
    (FIELD(NV_DMA__SEC_OP, NV_DMA__SEC_OP_##operation) | FIELD(NV_DMA__METHOD_COUNT, count) | \
     FIELD(NV_DMA__METHOD_SUBCHANNEL, subchannel) | FIELD(NV_DMA__METHOD_ADDRESS, (method) / 4))

/* A field with a named value: NV_VALUE(NVC5B5_LAUNCH_DMA__SRC_MEMORY_LAYOUT, PITCH). */
#define NV_VALUE(field, name) FIELD(field, field##_##name)
#define NV_VALUE_IS(field, name, word) (FIELD_GET(field, word) == field##_##name)

/* An element of an array of methods: NV_AT(NVC597_SET_COLOR_TARGET_A, 2). */
#define NV_AT(method, index) ((method) + (index)*method##__STRIDE_B)

#define NV_ARRAY_ENUMERATOR(name, address, count, stride_B) \
    name = (address), name##__STRIDE_B = (stride_B),
#define NV_METHOD_ENUMERATOR(name, address, count, first_class) name = (address),
#define NV_VALUE_ENUMERATOR(method, field, name, value) method##__##field##_##name = (value),

struct nv_method {
    const char *name;
    uint16_t address;
    uint16_t count;
    uint16_t stride_B;
    uint16_t first_class;
};

struct nv_field_row;

/* What the tables say of a method. Finding it takes long, so it is worth keeping. */
struct nv_method_rules {
    const struct nv_method *method; /* NULL if no table of the subchannel has it */
    const struct nv_field_row *fields;
    const struct nv_field_row *values;
};

struct nv_method_rules nv_find_rules(enum nv_subchannel subchannel, uint32_t address);

static inline const struct nv_method *nv_find_method(enum nv_subchannel subchannel,
                                                     uint32_t address)
{
    return nv_find_rules(subchannel, address).method;
}

/* NULL if the tables know all of a word. Otherwise the name of a field whose value they lack, or ""
 * for bits outside every field. */
const char *nv_unknown_field(const struct nv_method_rules *rules, uint32_t word);

#endif
