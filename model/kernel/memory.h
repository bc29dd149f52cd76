/* GPU memory as the commands of one submission see it.
 *
 * Every access goes through a port, which translates the address, checks the mapping's rights and,
 * with checks on, compares the bytes with those of earlier commands (hazards.h). A port belongs to
 * one thread at a time. Host pointers stay valid, and mappings unchanged, until the command ends.
 * Only the low 48 bits of an address count. */
#ifndef MODEL_KERNEL_MEMORY_H
#define MODEL_KERNEL_MEMORY_H

#include "model/kernel/fault.h"

enum {
    MEMORY_MAX_PORTS = 64
};

/* What an access does, and through which caches. */
enum access {
    ACCESS_FETCH,         /* Reads code, through the instruction cache. */
    ACCESS_READ_SCALAR,   /* Through the cache of scalars or constants. */
    ACCESS_READ_VECTOR,   /* Through the caches that are private to a group of shader cores. */
    ACCESS_READ_COHERENT, /* From L2: it skips those caches, or the wave has invalidated them. */
    ACCESS_READ_UNCACHED, /* Round L2. */
    ACCESS_WRITE,         /* To L2. */
    ACCESS_WRITE_UNCACHED,
    ACCESS_REWRITE,    /* An ACCESS_WRITE of the bytes that are there, so it may pass another. */
    ACCESS_ATOMIC,     /* In L2. Atomics need no barrier between them. */
    ACCESS_SCRATCH,    /* Reads or writes a wave's own memory, which no other command sees. */
    ACCESS_READ_COLOR, /* The rasteriser's, to attachments. A write may read too. */
    ACCESS_WRITE_COLOR,
    ACCESS_READ_DEPTH,
    ACCESS_WRITE_DEPTH,
    ACCESS_COUNT,
};

enum memory_result {
    MEMORY_OK,
    MEMORY_SPLIT, /* Some bytes lie in the next mapping: use memory_read or memory_write. */
    MEMORY_FAULT,
};

enum right {
    RIGHT_READ = 1 << 0,
    RIGHT_WRITE = 1 << 1,
    RIGHT_EXECUTE = 1 << 2,
};

#define MEMORY_ADDRESS_MASK ((UINT64_C(1) << 48) - 1)

struct mapping {
    uint64_t address;
    uint64_t size_B;
    uint8_t *host; /* NULL if no access can succeed, for the reason in `absence`. */
    unsigned rights;
    const char *absence;
    uint8_t kind; /* What else a vendor's page tables say of the pages */
};

struct hazards;
struct memory;
struct memory_port;

/* Memory with no mappings. `hazards` is NULL for no checks between commands, and must outlive it.
 */
struct memory *memory_create(struct hazards *hazards);
void memory_destroy(struct memory *memory);

/* The mappings are sorted by address, do not overlap, and must outlive their use. */
void memory_set_mappings(struct memory *memory, const struct mapping *mappings, size_t count);

/* Hands the accesses of all ports to the checks, once all threads of a command have stopped. */
bool memory_end_command(struct memory *memory, struct fault *fault);

/* Likewise, but the command goes on, and its next accesses are those of another enum unit. */
bool memory_change_unit(struct memory *memory, unsigned unit, struct fault *fault);

/* The port of a worker, below MEMORY_MAX_PORTS; NULL if the host is out of memory. Different
 * workers may ask at the same time. */
struct memory_port *memory_port(struct memory *memory, unsigned worker);

/* Makes an access to consecutive bytes, such as those of a whole wave, and says where they are. */
enum memory_result memory_range(struct memory_port *port, enum access access, uint64_t address,
                                uint64_t size_B, uint8_t **host, struct fault *fault);

/* The same for `size_B` bytes at addresses[i], for each bit i of `lanes`. With MEMORY_SPLIT, the
 * lanes whose hosts[i] is NULL are still to do. */
enum memory_result memory_lanes(struct memory_port *port, enum access access,
                                const uint64_t *addresses, uint64_t lanes, unsigned size_B,
                                uint8_t **hosts, struct fault *fault);

/* Makes an access to those of `*size_B` bytes that lie in the first mapping, and says how many they
 * are. NULL means a fault. */
uint8_t *memory_part(struct memory_port *port, enum access access, uint64_t address,
                     uint64_t *size_B, struct fault *fault);

/* These make an access and copy its bytes, over any number of mappings. False means a fault. */
bool memory_read(struct memory_port *port, enum access access, uint64_t address, void *data,
                 uint64_t size_B, struct fault *fault);
bool memory_write(struct memory_port *port, enum access access, uint64_t address, const void *data,
                  uint64_t size_B, struct fault *fault);
bool memory_copy(struct memory_port *port, enum access read, uint64_t from, enum access write,
                 uint64_t to, uint64_t size_B, struct fault *fault);

/* Translates without making an access, to look at code before its length is known. Gives the
 * number of bytes up to the mapping's end, or NULL and a fault. */
uint8_t *memory_peek(struct memory_port *port, enum access access, uint64_t address,
                     uint64_t *available_B, struct fault *fault);

/* The kind of the mapping that holds an address. False means a fault. */
bool memory_page_kind(struct memory_port *port, uint64_t address, unsigned *kind,
                      struct fault *fault);

#endif
