/* The vector instructions. The files of this folder are compiled twice: see model/shader/lanes.h.
 */
#ifndef MODEL_AMD_SHADER_LANES_LANES_H
#define MODEL_AMD_SHADER_LANES_LANES_H

#include "model/amd/shader/wave.h"
#include "model/shader/host.h"

#define valu_prepare VARIANT(valu_prepare)
#define cross_lane_prepare VARIANT(cross_lane_prepare)
#define interpolation_prepare VARIANT(interpolation_prepare)
#define lds_prepare VARIANT(lds_prepare)
#define buffer_prepare VARIANT(buffer_prepare)
#define image_prepare VARIANT(image_prepare)
#define global_prepare VARIANT(global_prepare)

/* The families of vector instructions; see step.h. */
void valu_prepare(struct step *step, unsigned wave_size);
void cross_lane_prepare(struct step *step, unsigned wave_size);
void interpolation_prepare(struct step *step);
void lds_prepare(struct step *step);
void buffer_prepare(struct step *step);
void image_prepare(struct step *step);
void global_prepare(struct step *step);

/* How many lanes have to be computed: half a wave64 may be switched off. */
static inline unsigned lanes_to_compute(uint64_t mask)
{
    return mask >> 32 ? 64 : 32;
}

ALWAYS_INLINE void use_float_unit(struct wave *wave, enum float_unit unit)
{
    uint8_t mode = wave->host_modes[unit];

    if (UNLIKELY(mode != wave->host_modes[FLOAT_UNIT_NONE])) {
        wave->host_modes[FLOAT_UNIT_NONE] = mode;
        host_set_mode(mode);
    }
}

#endif
