/* The inner loop of a quantized sum, with all four of its roundings. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_ADD_LINE_H
#define SNUG_BACKENDS_HELIUM_KERNELS_ADD_LINE_H

#include "kernels/layout.h"

#ifndef __ASSEMBLER__
#include <stdint.h>

/* Shifts are below 0, and so to the right. */
typedef struct snug_helium_addition {
    int32_t widening, min, max, major_offset;
    uint32_t count;
    uint32_t major_step, minor_step; /* the bytes of four elements, or 0 for an input that is four copies of one */
    int32_t minor_offset, minor_mantissa, minor_shift;
    int32_t one;
    int32_t major_weight, output_mantissa, output_shift, output_zero_point;
} snug_helium_addition;

typedef void snug_helium_line_adder(void *out, const void *major, const void *minor, const snug_helium_addition *terms);
snug_helium_line_adder snug_helium_add_line_s8, snug_helium_add_line_s16;
#endif

SNUG_FIELD(snug_helium_addition, widening, 0, 4);
SNUG_FIELD(snug_helium_addition, min, 4, 4);
SNUG_FIELD(snug_helium_addition, max, 8, 4);
SNUG_FIELD(snug_helium_addition, major_offset, 12, 4);
SNUG_FIELD(snug_helium_addition, count, 16, 4);
SNUG_FIELD(snug_helium_addition, major_step, 20, 4);
SNUG_FIELD(snug_helium_addition, minor_step, 24, 4);
SNUG_FIELD(snug_helium_addition, minor_offset, 28, 4);
SNUG_FIELD(snug_helium_addition, minor_mantissa, 32, 4);
SNUG_FIELD(snug_helium_addition, minor_shift, 36, 4);
SNUG_FIELD(snug_helium_addition, one, 40, 4);
SNUG_FIELD(snug_helium_addition, major_weight, 44, 4);
SNUG_FIELD(snug_helium_addition, output_mantissa, 48, 4);
SNUG_FIELD(snug_helium_addition, output_shift, 52, 4);
SNUG_FIELD(snug_helium_addition, output_zero_point, 56, 4);

#endif
