/* Activation functions that are piecewise linear, or that work in fixed point; see kernels/map.h. */
#ifndef SNUG_KERNELS_PORTABLE_ACTIVATION_H
#define SNUG_KERNELS_PORTABLE_ACTIVATION_H

#include "kernels/map.h"

typedef struct snug_clamp_params {
    snug_map map;
    float min, max;
} snug_clamp_params;

snug_kernel snug_clamp_f32;

typedef struct snug_leak_params {
    snug_map map;
    float slope;
} snug_leak_params;

snug_kernel snug_leaky_relu_f32;

/* A slope on each side of zero, then a clamp: every quantized ReLU, leaky or not, and the absolute value. */
typedef struct snug_slopes_params {
    snug_map map;
    snug_multiplier positive, negative;
    int16_t input_zero_point, output_zero_point;
    int16_t min, max;
} snug_slopes_params;

snug_kernel snug_slopes_s8, snug_slopes_u8, snug_slopes_s16;

/* The logistic function gives 256ths from -128, and tanh 128ths from 0. */
typedef struct snug_sigmoid_8_params {
    snug_map map;
    snug_multiplier to_q27;
    int32_t zero_point;
} snug_sigmoid_8_params;

snug_kernel snug_logistic_s8, snug_tanh_s8;

/* The input times factor / 2^shift is in the units of kernels/sigmoid.h. The output is in Q15. */
typedef struct snug_sigmoid_16_params {
    snug_map map;
    int16_t factor;
    int16_t shift; /* in [0, 31] */
} snug_sigmoid_16_params;

snug_kernel snug_logistic_s16, snug_tanh_s16;

/* The multipliers have 16-bit mantissas and apply to the input widened by SNUG_SWISH_HEADROOM bits. One gives the
 * output's scale, with a shift that is not positive; the other takes 3 to 1 in Q15. */
enum { SNUG_SWISH_HEADROOM = 7 };
typedef struct snug_swish_params {
    snug_map map;
    int16_t output_mantissa, gate_mantissa;
    int16_t output_shift, gate_shift;
    int16_t input_zero_point, output_zero_point;
} snug_swish_params;

snug_kernel snug_hard_swish_s8, snug_hard_swish_u8;

#endif
