/* How the host has to compute to give a GPU's result. */
#ifndef MODEL_SHADER_FLOAT_MODE_H
#define MODEL_SHADER_FLOAT_MODE_H

/* One way of rounding, with flags. */
enum host_float_mode {
    HOST_ROUNDS_TO_EVEN,
    HOST_ROUNDS_UP,
    HOST_ROUNDS_DOWN,
    HOST_ROUNDS_TO_ZERO,
    HOST_ROUNDING_MASK = 3,

    HOST_FLUSHES_INPUT = 1 << 2,
    HOST_FLUSHES_OUTPUT = 1 << 3,
    HOST_MODE_UNKNOWN = 1 << 4,
};

#endif
