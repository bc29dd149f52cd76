/* Moving data between VGPRs and memory, for LDS, buffers, global memory and scratch alike.
 *
 * Each kind of instruction works out where its lanes' bytes are, in one piece or in several. */
#ifndef MODEL_AMD_SHADER_LANES_TRANSFER_H
#define MODEL_AMD_SHADER_LANES_TRANSFER_H

#include "model/amd/shader/lanes/lanes.h"
#include "model/shader/access.h"
#include "model/shader/atomic.h"

#define transfer_piece VARIANT(transfer_piece)
#define transfer_addresses VARIANT(transfer_addresses)
#define transfer_access VARIANT(transfer_access)
#define atomic_update_of VARIANT(atomic_update_of)
#define update_atomically VARIANT(update_atomically)

/* The state of one memory instruction. */
struct transfer {
    struct wave *wave;
    const struct step *step;
    uint64_t exec;
    unsigned count; /* The lanes that must be given addresses: 32 or 64. */

    /* For the check of stores across barriers. */
    const uint8_t *stored;
    unsigned stored_B;
};

/* A part of each lane's data, and where it is in the host's memory. */
struct piece {
    unsigned data_reg; /* The VGPR with which the data to store begins. */
    unsigned dst_reg;  /* The same for the result. */
    struct places at;  /* Active lanes that are out of bounds store nothing and load zero. */
};

static inline struct transfer transfer_begin(struct wave *wave, const struct step *step)
{
    uint64_t exec = wave_exec(wave);
    return (struct transfer){wave, step, exec, lanes_to_compute(exec), NULL, 0};
}

static inline const struct step *transfer_end(const struct transfer *transfer)
{
    waits_issue(transfer->wave, transfer->step, transfer->stored, transfer->stored_B);
    return transfer->step + 1;
}

/* Loads, stores or updates a piece, as the instruction says. It may change `hosts`. */
void transfer_piece(struct transfer *transfer, struct piece *piece);

/* The same for `size_B` bytes at each lane's GPU address, from the data's `first_dword` on. */
void transfer_addresses(struct transfer *transfer, const uint64_t *addresses, uint64_t lanes,
                        unsigned first_dword, unsigned size_B, bool is_scratch);

/* What the instruction does to memory, and through which caches. */
enum access transfer_access(const struct transfer *transfer);

/* What an atomic instruction does, but for its data. Gives the host the float mode for it. */
struct atomic_update atomic_update_of(const struct transfer *transfer, unsigned size_B);

/* Does an atomic lane by lane, and puts the old values in two rows. */
void update_atomically(struct transfer *transfer, const struct piece *piece, uint32_t *old_values);

#endif
