#include "kernels/scales.h"

enum { FLOAT_FRACTION_BITS = 23, FLOAT_EXPONENT_BIAS = 127, FLOAT_LAST_NORMAL_EXPONENT = 254 };

/* Below this power of two, a zero or denormal filter scale gives a zero multiplier although it is read as normal. */
enum { RATIO_EXPONENT_LIMIT = 90 };

static bool split_normal_float(float value, uint32_t *mantissa, int32_t *exponent) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    *mantissa = (bits & ((1u << FLOAT_FRACTION_BITS) - 1)) | 1u << FLOAT_FRACTION_BITS;
    *exponent = (int32_t)(bits >> FLOAT_FRACTION_BITS);
    return *exponent > 0 && *exponent <= FLOAT_LAST_NORMAL_EXPONENT;
}

/* A multiplier's exact mantissa is a whole number of 1 / divisor, so it lies below a half by d / (2 * divisor) for a
 * whole d. Rounding to a double first lifts it to the half when that is at most 2^-23, which is when
 * d <= divisor >> 22. A threshold midway to the next d is far from both, beside the error of a 64-bit product. */
static uint16_t double_rounding_nudge(uint32_t divisor) {
    return (uint16_t)(((2 * (divisor >> 22) + 1) << 22) / (divisor >> 8));
}

snug_scales snug_scale_ratio(float input_scale, float output_scale) {
    uint32_t remainder, divisor;
    int32_t input_exponent, output_exponent;
    if (!split_normal_float(input_scale, &remainder, &input_exponent) ||
        !split_normal_float(output_scale, &divisor, &output_exponent) ||
        input_exponent - output_exponent > RATIO_EXPONENT_LIMIT)
        return (snug_scales){.source = SNUG_SCALES_TABLE};

    int32_t exponent = input_exponent - output_exponent - FLOAT_EXPONENT_BIAS + 2;
    if (remainder < divisor) {
        remainder <<= 1;
        exponent--;
    }
    /* Long division a byte at a time, so that 32 bits hold every remainder. */
    uint64_t quotient = 0;
    remainder <<= 6;
    for (int byte = 0; byte < 8; byte++) {
        quotient = quotient << 8 | remainder / divisor;
        remainder = remainder % divisor << 8;
    }
    return (snug_scales){.low = (uint32_t)quotient,
                         .high = (uint32_t)(quotient >> 32),
                         .exponent = (int16_t)exponent,
                         .nudge = double_rounding_nudge(divisor)};
}

snug_multiplier snug_channel_multiplier(const snug_scales *scales, const void *operand, uint32_t channel) {
    if (snug_scales_are_derived(scales)) return snug_derive_multiplier(scales, (const float *)operand + channel);
    if (scales->source == SNUG_SCALES_TABLE) return ((const snug_multiplier *)operand)[channel];
    return (snug_multiplier){(int32_t)scales->high, scales->exponent};
}
