/* This is compiled twice: for the tool in the build folder, and for the one that is installed. */
#include "tools/scoria/tool.h"

const struct places places = {DRIVER_MANIFEST, LAYER_MANIFESTS, MODEL_PRELOAD};
