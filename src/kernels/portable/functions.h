/* Mathematical functions of each element; see kernels/map.h. */
#ifndef SNUG_KERNELS_PORTABLE_FUNCTIONS_H
#define SNUG_KERNELS_PORTABLE_FUNCTIONS_H

#include "kernels/lut16.h"
#include "kernels/map.h"

/* The parameters of these are only the snug_map. Integers wrap. */
snug_kernel snug_abs_f32, snug_negate_f32, snug_ceil_f32, snug_floor_f32, snug_round_f32, snug_square_f32;
snug_kernel snug_sin_f32, snug_cos_f32, snug_exp_f32, snug_log_f32, snug_sqrt_f32, snug_rsqrt_f32;
snug_kernel snug_elu_f32, snug_gelu_f32, snug_gelu_tanh_f32, snug_hard_swish_f32, snug_logistic_f32, snug_tanh_f32;
snug_kernel snug_abs_s16, snug_abs_s32, snug_negate_s32, snug_negate_s64, snug_square_s32, snug_logical_not;
snug_kernel snug_sign_f32, snug_sign_s32;

/* These pass a quantized element through the real function: directly for 8 bits, between entries for 16. */
typedef struct snug_curve_params {
    snug_map map;
    snug_curve curve;
} snug_curve_params;

snug_kernel snug_exp_s8, snug_log_s8, snug_sqrt_s8, snug_elu_s8, snug_gelu_s8, snug_gelu_tanh_s8;
snug_kernel snug_gelu_u8, snug_gelu_tanh_u8, snug_logistic_u8, snug_tanh_u8;
snug_kernel snug_logistic_curve_s8, snug_tanh_curve_s8;
snug_kernel snug_exp_s16, snug_log_s16, snug_gelu_s16, snug_gelu_tanh_s16;

/* What the last two pass their entries through. */
snug_real_function snug_gelu_curve, snug_fine_gelu_tanh_curve;

/* The multiplier applies to the inverse root in Q20. Zero gives the type's maximum; less is SNUG_ERROR_DOMAIN. */
enum { SNUG_RSQRT_BITS = 20 };
typedef struct snug_rsqrt_params {
    snug_map map;
    snug_multiplier multiplier;
    int16_t input_zero_point, output_zero_point;
} snug_rsqrt_params;

snug_kernel snug_rsqrt_s8, snug_rsqrt_s16;

#endif
