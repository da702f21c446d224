#include "kernels/portable/activation.h"

#include "kernels/sigmoid.h"
#include "kernels/transcendental.h"

SNUG_MAP_KERNEL(snug_clamp_f32, snug_clamp_params, float, float, *out = snug_clamp_real(x, params->min, params->max));
SNUG_MAP_KERNEL(snug_leaky_relu_f32, snug_leak_params, float, float, *out = x > 0 ? x : x * params->slope);

static inline int32_t follow_slopes(const snug_slopes_params *params, int32_t stored) {
    int32_t x = stored - params->input_zero_point;
    int32_t scaled = snug_rescale(x, x < 0 ? params->negative : params->positive);
    return snug_clamp(snug_wrapping_add(scaled, params->output_zero_point), params->min, params->max);
}

SNUG_MAP_KERNEL(snug_slopes_s8, snug_slopes_params, int8_t, int8_t, *out = (int8_t)follow_slopes(params, x));
SNUG_MAP_KERNEL(snug_slopes_u8, snug_slopes_params, uint8_t, uint8_t, *out = (uint8_t)follow_slopes(params, x));
SNUG_MAP_KERNEL(snug_slopes_s16, snug_slopes_params, int16_t, int16_t, *out = (int16_t)follow_slopes(params, x));

/* e^-|x| in Q31, for an x that is read as having `fraction_bits`; 0 where x might not fit in Q27. */
static int32_t sigmoid_tail(const snug_sigmoid_8_params *params, int32_t x, int32_t fraction_bits) {
    int32_t radius = (15 << 27) >> snug_max(params->to_q27.shift, 0);
    if (x <= -radius || x >= radius) return 0;
    int32_t scaled = snug_rescale(x, params->to_q27);
    return snug_exp_negative((uint32_t)(scaled < 0 ? -scaled : scaled), fraction_bits);
}

static inline int8_t logistic_byte(const snug_sigmoid_8_params *params, int32_t x) {
    int32_t upper = snug_one_over_one_plus(sigmoid_tail(params, x, 27));
    return (int8_t)snug_min(snug_round_shift(x < 0 ? INT32_MAX - upper : upper, 31 - 8) + INT8_MIN, INT8_MAX);
}

/* tanh |x| is 2 / (1 + e^-2|x|) - 1. */
static inline int8_t tanh_byte(const snug_sigmoid_8_params *params, int32_t x) {
    int32_t upper = snug_round_shift(snug_two_over_one_plus(sigmoid_tail(params, x, 26)) - (1 << 29), 29 - 7);
    return (int8_t)snug_saturate(SNUG_INT8, x < 0 ? -upper : upper);
}

SNUG_MAP_KERNEL(snug_logistic_s8, snug_sigmoid_8_params, int8_t, int8_t,
                *out = logistic_byte(params, x - params->zero_point));
SNUG_MAP_KERNEL(snug_tanh_s8, snug_sigmoid_8_params, int8_t, int8_t, *out = tanh_byte(params, x - params->zero_point));

static inline int32_t to_sigmoid_units(const snug_sigmoid_16_params *params, int32_t x) {
    return (x * params->factor + (int32_t)(1u << params->shift >> 1)) >> params->shift;
}

SNUG_MAP_KERNEL(snug_logistic_s16, snug_sigmoid_16_params, int16_t, int16_t,
                *out = (int16_t)snug_logistic_q15(to_sigmoid_units(params, x)));
SNUG_MAP_KERNEL(snug_tanh_s16, snug_sigmoid_16_params, int16_t, int16_t,
                *out = (int16_t)snug_tanh_q15(to_sigmoid_units(params, x)));

static inline int32_t swish_multiply(int32_t a, int32_t b) { return (a * b + (1 << 14)) >> 15; }
static inline int32_t swish_shift_left(int32_t x, int32_t bits) {
    return snug_saturate(SNUG_INT16, x * (1 << snug_min(bits, 15)));
}

/* x / 3 within [-1, 1], in Q15. The last doubling follows the product, so that only it can saturate to any effect. */
static inline int32_t swish_gate(const snug_swish_params *params, int32_t x) {
    if (params->gate_shift <= 0) return snug_round_shift(swish_multiply(x, params->gate_mantissa), -params->gate_shift);
    return swish_shift_left(swish_multiply(swish_shift_left(x, params->gate_shift - 1), params->gate_mantissa), 1);
}

static int32_t hard_swish_stored(const snug_swish_params *params, int32_t stored) {
    int32_t x = (stored - params->input_zero_point) * (1 << SNUG_SWISH_HEADROOM);
    int32_t opening = (swish_gate(params, x) + (1 << 15)) >> 1;
    int32_t gated = opening * swish_multiply(x, params->output_mantissa) / (1 << 15);
    return snug_round_shift(gated, -params->output_shift) + params->output_zero_point;
}

SNUG_MAP_KERNEL(snug_hard_swish_s8, snug_swish_params, int8_t, int8_t,
                *out = (int8_t)snug_saturate(SNUG_INT8, hard_swish_stored(params, x)));
SNUG_MAP_KERNEL(snug_hard_swish_u8, snug_swish_params, uint8_t, uint8_t,
                *out = (uint8_t)snug_saturate(SNUG_UINT8, hard_swish_stored(params, x)));
