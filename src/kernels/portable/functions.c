#include "kernels/portable/functions.h"

#include "kernels/elementary.h"
#include "kernels/portable/squash.h"
#include "kernels/transcendental.h"
#include <math.h>

static float real_hard_swish(float x) { return x <= -3 ? 0 : x >= 3 ? x : x * (x + 3) / 6; }
static inline float real_gelu(float x, snug_real_function *erfc_of) { return 0.5f * x * erfc_of(x * -0.70710678f); }

static inline float real_gelu_by_tanh(float x, snug_real_function *tanh_of) {
    const float root_two_over_pi = 0.79788456f;
    return 0.5f * x * (1 + tanh_of(root_two_over_pi * (x + 0.044715f * x * x * x)));
}

/* Quantized kernels take no such function from the C library, so that their results are the same on every target. */
float snug_gelu_curve(float x) { return real_gelu(x, snug_erfc); }
static float gelu_by_tanh_curve(float x) { return real_gelu_by_tanh(x, snug_tanh); }
static float logistic_curve(float x) { return 1 / (1 + snug_rounded_exp(-x)); }
static float elu_curve(float x) { return x < 0 ? snug_rounded_exp(x) - 1 : x; } /* as in TFLM, without expm1 */

/* Near 1 and -1, where 16 bits can tell, this is rounded better than snug_tanh. */
static float fine_tanh(float x) {
    float magnitude = fabsf(x);
    if (magnitude <= 1) return snug_tanh(x);
    magnitude = 1 - 2 / (snug_rounded_exp(2 * magnitude) + 1);
    return x < 0 ? -magnitude : magnitude;
}
float snug_fine_gelu_tanh_curve(float x) { return real_gelu_by_tanh(x, fine_tanh); }

#define REAL_KERNEL(name, expression) SNUG_MAP_KERNEL(name, snug_map, float, float, *out = (expression))

REAL_KERNEL(snug_abs_f32, fabsf(x));
REAL_KERNEL(snug_negate_f32, -x);
REAL_KERNEL(snug_ceil_f32, ceilf(x));
REAL_KERNEL(snug_floor_f32, floorf(x));
REAL_KERNEL(snug_round_f32, rintf(x));
REAL_KERNEL(snug_square_f32, (x * x));
REAL_KERNEL(snug_sign_f32, (float)((x > 0) - (x < 0)));
REAL_KERNEL(snug_sin_f32, sinf(x));
REAL_KERNEL(snug_cos_f32, cosf(x));
REAL_KERNEL(snug_exp_f32, expf(x));
REAL_KERNEL(snug_log_f32, logf(x));
REAL_KERNEL(snug_sqrt_f32, sqrtf(x));
REAL_KERNEL(snug_rsqrt_f32, 1 / sqrtf(x));
REAL_KERNEL(snug_elu_f32, x < 0 ? expm1f(x) : x);
REAL_KERNEL(snug_gelu_f32, real_gelu(x, erfcf));
REAL_KERNEL(snug_gelu_tanh_f32, real_gelu_by_tanh(x, tanhf));
REAL_KERNEL(snug_hard_swish_f32, real_hard_swish(x));
REAL_KERNEL(snug_logistic_f32, snug_real_logistic(x));
REAL_KERNEL(snug_tanh_f32, tanhf(x));

SNUG_MAP_KERNEL(snug_abs_s16, snug_map, int16_t, uint16_t, *out = (uint16_t)(x < 0 ? -x : x));
SNUG_MAP_KERNEL(snug_abs_s32, snug_map, uint32_t, uint32_t, *out = x >> 31 ? 0 - x : x);
SNUG_MAP_KERNEL(snug_negate_s32, snug_map, uint32_t, uint32_t, *out = 0 - x);
SNUG_MAP_KERNEL(snug_negate_s64, snug_map, snug_words, snug_words,
                *out = snug_split_words(0 - (uint64_t)snug_join_words(x)));
SNUG_MAP_KERNEL(snug_square_s32, snug_map, uint32_t, uint32_t, *out = x * x);
SNUG_MAP_KERNEL(snug_sign_s32, snug_map, int32_t, int32_t, *out = (x > 0) - (x < 0));
SNUG_MAP_KERNEL(snug_logical_not, snug_map, uint8_t, uint8_t, *out = !x);

/* `lowest` is the lowest value of the input's and the output's type. */
static snug_status map_bytes_through(const snug_call *call, snug_real_function *function, int32_t lowest) {
    const snug_curve_params *params = call->params;
    uint8_t *out = snug_first_row(call, 0, params->map.row_elements);
    const uint8_t *in = snug_first_row(call, 1, params->map.row_elements);
    float gain = 1 / params->curve.output_scale;
    int32_t zero = params->curve.output_zero_point;
    for (uint32_t left = snug_row_count(call) * params->map.row_elements; left; left--) {
        int32_t x = (uint8_t)(*in++ - lowest) + lowest - params->curve.input_zero_point;
        float y = function(params->curve.input_scale * (float)x) * gain;
        *out++ = (uint8_t)(snug_round_within(y, lowest - zero, lowest + UINT8_MAX - zero) + zero);
    }
    return SNUG_OK;
}

snug_status snug_exp_s8(const snug_call *call) { return map_bytes_through(call, snug_rounded_exp, INT8_MIN); }
snug_status snug_log_s8(const snug_call *call) { return map_bytes_through(call, snug_rounded_log, INT8_MIN); }
snug_status snug_sqrt_s8(const snug_call *call) { return map_bytes_through(call, sqrtf, INT8_MIN); }
snug_status snug_elu_s8(const snug_call *call) { return map_bytes_through(call, elu_curve, INT8_MIN); }
snug_status snug_gelu_s8(const snug_call *call) { return map_bytes_through(call, snug_gelu_curve, INT8_MIN); }
snug_status snug_gelu_tanh_s8(const snug_call *call) { return map_bytes_through(call, gelu_by_tanh_curve, INT8_MIN); }
snug_status snug_logistic_curve_s8(const snug_call *call) { return map_bytes_through(call, logistic_curve, INT8_MIN); }
snug_status snug_tanh_curve_s8(const snug_call *call) { return map_bytes_through(call, snug_tanh, INT8_MIN); }
snug_status snug_gelu_u8(const snug_call *call) { return map_bytes_through(call, snug_gelu_curve, 0); }
snug_status snug_gelu_tanh_u8(const snug_call *call) { return map_bytes_through(call, gelu_by_tanh_curve, 0); }
snug_status snug_logistic_u8(const snug_call *call) { return map_bytes_through(call, logistic_curve, 0); }
snug_status snug_tanh_u8(const snug_call *call) { return map_bytes_through(call, snug_tanh, 0); }

/* Places only the two entries that x lies between, for a program that has no room for them all. */
static int16_t follow_curve(snug_lut16_placer *place, const snug_curve *curve, snug_real_function *function,
                            int32_t x) {
    uint32_t entry = snug_lut16_index(x);
    return snug_lut16_interpolate(place(curve, function, entry), place(curve, function, entry + 1), x);
}

SNUG_MAP_KERNEL(snug_exp_s16, snug_curve_params, int16_t, int16_t,
                *out = follow_curve(snug_lut16_entry, &params->curve, snug_rounded_exp, x));
SNUG_MAP_KERNEL(snug_log_s16, snug_curve_params, int16_t, int16_t,
                *out = follow_curve(snug_lut16_entry, &params->curve, snug_rounded_log, x));
SNUG_MAP_KERNEL(snug_gelu_s16, snug_curve_params, int16_t, int16_t,
                *out = follow_curve(snug_unfused_lut16_entry, &params->curve, snug_gelu_curve, x));
SNUG_MAP_KERNEL(snug_gelu_tanh_s16, snug_curve_params, int16_t, int16_t,
                *out = follow_curve(snug_unfused_lut16_entry, &params->curve, snug_fine_gelu_tanh_curve, x));

static int32_t rsqrt_stored(const snug_rsqrt_params *params, int32_t x) {
    if (x == 0) return INT32_MAX;
    snug_multiplier root = snug_inverse_root(x);
    root.shift += SNUG_RSQRT_BITS;
    return snug_wrapping_add(snug_rescale(snug_rescale(1, root), params->multiplier), params->output_zero_point);
}

#define RSQRT_KERNEL(name, Stored, type)                                                        \
    SNUG_MAP_KERNEL(name, snug_rsqrt_params, Stored, Stored, {                                  \
        if (x < params->input_zero_point) return SNUG_ERROR_DOMAIN;                             \
        *out = (Stored)snug_saturate(type, rsqrt_stored(params, x - params->input_zero_point)); \
    })

RSQRT_KERNEL(snug_rsqrt_s8, int8_t, SNUG_INT8);
RSQRT_KERNEL(snug_rsqrt_s16, int16_t, SNUG_INT16);
