/* Linking the stages of a graphics pipeline. */
#ifndef COMPILER_OPT_LINK_H
#define COMPILER_OPT_LINK_H

#include "compiler/ir/ir.h"

/* Makes true what ir/stage.h promises, and completes the pipeline's info and each stage's
 * interfaces. The reader has noted in each stage's `outputs` which words it ever writes. */
void link_stages(struct ir_pipeline *pipeline);

#endif
