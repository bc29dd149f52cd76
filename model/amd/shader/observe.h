/* Aids for people who work on a compiler: a profile of all waves, and a trace of one. */
#ifndef MODEL_AMD_SHADER_OBSERVE_H
#define MODEL_AMD_SHADER_OBSERVE_H

#include "model/amd/shader/program.h"

/* The wave that SCORIA_MODEL_TRACE names. Each number counts from 0. */
struct trace_request {
    bool wanted;
    uint64_t dispatch; /* Among those of its queue */
    uint64_t group;
    uint64_t wave;
};

struct trace_request trace_read_setting(void);

/* Logs a step that the wave has just executed, with what it wrote. */
void trace_step(struct wave *wave, const struct step *step);

/* The bits of SCORIA_MODEL_PROFILE. */
enum profile_detail {
    PROFILE_OPCODES = 1 << 0,
    PROFILE_LISTING = 1 << 1,
};

unsigned profile_read_setting(void);

/* This thread's counters for the steps of the wave's program. */
uint64_t *profile_counts(struct wave *wave);

/* Moves the counts of the command that has just ended to the model's statistics. */
void profile_report(const struct program_cache *cache, unsigned details);

#endif
