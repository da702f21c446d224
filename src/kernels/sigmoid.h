/* The logistic function and tanh for int16, by interpolation in the table that TFLM's results depend on. */
#ifndef SNUG_KERNELS_SIGMOID_H
#define SNUG_KERNELS_SIGMOID_H

#include <stdint.h>

enum { SNUG_SIGMOID_UNIT = 3 * 4096, SNUG_SIGMOID_ENTRIES = 256 };

/* Entry i is 65536 logistic(i / 24), raised by half of what the chord to the next entry lacks at its middle, and
 * rounded. The last is 65535. */
extern const uint16_t snug_sigmoid_lut16[SNUG_SIGMOID_ENTRIES];

/* Both take any x, in units of 1 / SNUG_SIGMOID_UNIT, and return an int16 with 15 fractional bits. */
int32_t snug_logistic_q15(int32_t x);
int32_t snug_tanh_q15(int32_t x);

#endif
