/* The chips that have a model. */
#ifndef MODEL_DEVICES_H
#define MODEL_DEVICES_H

#include "hw/system_calls.h"
#include "model/kernel/drm.h"

/* The device that SCORIA_DEVICE names, or the first one if it is unset; NULL if it is unknown.
 * It also says whether the chip is to be shown through NVIDIA's own kernel driver instead. */
struct drm_device *model_chosen_device(bool *uses_nvrm);

/* See model_start_function. */
EXPORTED const struct system_calls *scoria_model_start(const char *chip, const char **node);

#endif
