/* Conversions to and from IEEE 754 binary16, with denormals. */
#ifndef UTIL_HALF_H
#define UTIL_HALF_H

#include <stdint.h>

float half_to_float(uint16_t half);

/* Rounds once, to the nearest value, with ties to even. */
uint16_t half_from_double(double value);

uint16_t half_from_double_toward_zero(double value);

#endif
