/* Addition, subtraction, multiplication and division over broadcast inputs; see kernels/broadcast.h. */
#ifndef SNUG_KERNELS_PORTABLE_ARITHMETIC_H
#define SNUG_KERNELS_PORTABLE_ARITHMETIC_H

#include "kernels/broadcast.h"
#include "kernels/fixed.h"

typedef struct snug_float_limits {
    float min, max;
} snug_float_limits;

typedef struct snug_int_limits {
    int32_t min, max;
} snug_int_limits;

snug_kernel snug_add_f32, snug_subtract_f32, snug_multiply_f32, snug_divide_f32; /* snug_float_limits */
snug_kernel snug_add_s32, snug_subtract_s32, snug_multiply_s32, snug_divide_s32; /* snug_int_limits; they wrap */
snug_kernel snug_add_s64, snug_subtract_s64, snug_multiply_s64;                  /* no parameters; they wrap */

/* The bits by which inputs are widened before they are brought to a common scale. */
enum { SNUG_ADD_HEADROOM_8 = 20, SNUG_ADD_HEADROOM_16 = 15, SNUG_ADD_MAX_SHIFT_8 = 29 };

/* A quantized sum or difference. Input 0 has the larger scale and the common scale is twice that, so input 0 is only
 * halved, which is exact. Input 1 and the result are multiplied by mantissa / 2^(31 + shift), as in snug_rescale. */
typedef struct snug_add_params {
    int32_t minor_mantissa, output_mantissa;
    uint8_t minor_shift, output_shift; /* for 8-bit types, at most SNUG_ADD_MAX_SHIFT_8 */
    int8_t signs[2];                   /* 1, or -1 for the input that is subtracted, after it has been scaled */
    int16_t zero_points[2], output_zero_point;
    int16_t min, max;
    int16_t unused;
} snug_add_params;

snug_kernel snug_add_s8, snug_add_u8, snug_add_s16;
snug_span_kernel snug_add_span_s8;

/* For an output much finer than its inputs, as that of x - x is. `output_shift` is to the left, and saturates. */
snug_kernel snug_add_magnified_s8, snug_add_magnified_u8, snug_add_magnified_s16;

/* A quantized product or quotient. */
typedef struct snug_multiply_params {
    snug_multiplier multiplier;
    int16_t zero_points[2], output_zero_point;
    int16_t min, max;
    int16_t unused;
} snug_multiply_params;

snug_kernel snug_multiply_s8, snug_multiply_u8, snug_multiply_s16;
snug_kernel snug_divide_s8, snug_divide_u8, snug_divide_s16;
snug_span_kernel snug_multiply_span_s8;

#endif
