/* The profile of all waves, which goes to the model's statistics. */
#ifndef MODEL_SHADER_PROFILE_H
#define MODEL_SHADER_PROFILE_H

#include "model/shader/code.h"

/* The bits of SCORIA_MODEL_PROFILE. */
enum profile_detail {
    PROFILE_OPCODES = 1 << 0,
    PROFILE_LISTING = 1 << 1,
    PROFILE_STATE = 1 << 2,
};

unsigned profile_read_setting(void);

/* For PROFILE_STATE: keeps the words of the last descriptor of a kind that a shader has read. */
void profile_descriptor(const char *kind, const uint32_t *words, unsigned count);

/* Moves the tallies of the command that has just ended to the model's statistics. Returns its
 * estimate of cycles. */
uint64_t profile_report(const struct code_cache *cache, unsigned details, unsigned waves_per_core);

#endif
