/* The trace of one wave, for people who work on a compiler. */
#ifndef MODEL_SHADER_TRACE_H
#define MODEL_SHADER_TRACE_H

#include "util/macros.h"

/* The wave that SCORIA_MODEL_TRACE names. Each number counts from 0. */
struct trace_request {
    bool wanted;
    uint64_t dispatch; /* Among those of its queue */
    uint64_t group;
    uint64_t wave;
};

struct trace_request trace_read_setting(void);

/* Logs what an instruction wrote to a register, in up to 64 lanes. */
void trace_row(const char *file, unsigned number, const uint32_t *row, unsigned lanes);

#endif
