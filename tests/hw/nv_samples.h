/* Seeded random NVIDIA instructions, in every layout and form of every opcode. */
#ifndef TESTS_HW_NV_SAMPLES_H
#define TESTS_HW_NV_SAMPLES_H

#include "hw/nv/isa/isa.h"

/* Calls `visit` with each sample, as nv_decode gives it. Returns an opcode that has a layout or
 * form for which none could be made, or NV_OP_NONE. */
enum nv_op nv_visit_samples(unsigned sm, void (*visit)(const struct nv_instr *instr, unsigned sm));

#endif
