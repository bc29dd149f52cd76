/* Short ways to write instructions for the tests. */
#ifndef TESTS_SASS_CORE_ASSEMBLE_H
#define TESTS_SASS_CORE_ASSEMBLE_H

#include "hw/nv/isa/isa.h"
#include "tests/harness/check.h"
#include "tests/sass_core/rig.h"

/* clang-format off */
#define R(number, ...) {.file = NV_FILE_GPR, .reg = (number), __VA_ARGS__}
#define UR(number) {.file = NV_FILE_UGPR, .reg = (number)}
#define P(number) {.file = NV_FILE_PRED, .reg = (number)}
#define NOT_P(number) {.file = NV_FILE_PRED, .reg = (number), .neg = true}
#define B(number) {.file = NV_FILE_BARRIER, .reg = (number)}
#define IMM(bits) {.file = NV_FILE_IMMEDIATE, .value = (bits)}
#define C(bank, at) {.file = NV_FILE_CONSTANT, .reg = (bank), .value = (at)}
/* clang-format on */

#define RZ R(NV_RZ, )
#define NEG .neg = true

/* One line of a program. With no schedule it is safe: it stalls as long as it can, waits for every
 * scoreboard and, if it needs one, sets scoreboard 0. */
struct line {
    struct nv_instr instr;
    unsigned stall; /* If not 0, these four are the schedule. */
    unsigned waits;
    unsigned writes; /* A scoreboard, plus one */
    unsigned reads;
};

#define OP(name, ...) .instr = {.op = NV_##name, __VA_ARGS__}
#define WITH(...) .modifiers = {__VA_ARGS__}
#define SB(number) ((number) + 1)

/* A branch's target, in lines from the branch. */
#define BY(lines) .offset = ((lines)-1) * NV_INSTR_SIZE_B

/* Loads and stores of the dword `index` of the data, plus the byte offset in a register. */
#define AT(index) .offset = SASS_RIG_DATA_ADDRESS + (index)*4
#define LOAD(reg, offset_reg, index) OP(LDG, .dst = {R(reg, )}, .src = {R(offset_reg, )}, AT(index))
#define STORE(reg, offset_reg, index) OP(STG, .src = {R(offset_reg, ), R(reg, )}, AT(index))
#define SET(reg, bits) OP(MOV, .dst = {R(reg, )}, .src = {IMM(bits)})

/* Sets P(predicate) where R0 is below a number. */
#define IF_BELOW(predicate, number)                                         \
    OP(ISETP, .dst[NV_DST_P0] = P(predicate), .src = {R(0, ), IMM(number)}, \
       WITH(.compare = NV_LESS))

/* Writes the lines as the rig's program. Before them R0 becomes the thread's x and R1 four times
 * that, and after them comes EXIT. */
void assemble(struct sass_rig *rig, const struct line *lines, size_t count);

/* Runs the program, which must not fault. */
void run_correct(struct sass_rig *rig);

#endif
