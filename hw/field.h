/* Bit fields of registers, packets, methods and descriptors.
 *
 * A field is a constant named WORD__FIELD that holds its position and its width:
 *
 *     uint32_t rsrc2 = FIELD(COMPUTE_PGM_RSRC2__USER_SGPR, 4) | FLAG(COMPUTE_PGM_RSRC2__TGID_X_EN);
 *     unsigned user_sgprs = FIELD_GET(COMPUTE_PGM_RSRC2__USER_SGPR, rsrc2);
 *
 * All of these are constant expressions if their arguments are. */
#ifndef HW_FIELD_H
#define HW_FIELD_H

#include <stdint.h>

/* Turns a row of a table of fields into an enumerator. */
#define FIELD_ENUMERATOR(word, name, shift, width) word##__##name = (shift) | (width) << 8,

#define FIELD_SHIFT(field) ((unsigned)(field)&0xff)
#define FIELD_WIDTH(field) ((unsigned)(field) >> 8)
#define FIELD_MAX(field) (UINT32_MAX >> (32 - FIELD_WIDTH(field)))
#define FIELD_MASK(field) (FIELD_MAX(field) << FIELD_SHIFT(field))

/* The value in its place in the word. Bits that do not fit are dropped. */
#define FIELD(field, value) (((uint32_t)(value)&FIELD_MAX(field)) << FIELD_SHIFT(field))
#define FLAG(field) FIELD(field, 1)

#define FIELD_GET(field, word) ((uint32_t)(word) >> FIELD_SHIFT(field) & FIELD_MAX(field))

#endif
