/* Where a layer's per-channel multipliers come from. A table of them costs 8 bytes a channel, which in a loaded model
 * can outweigh the activations, so a kernel can instead derive each from the filter's float scale in the model. */
#ifndef SNUG_KERNELS_SCALES_H
#define SNUG_KERNELS_SCALES_H

#include "base/assertion.h"
#include "kernels/fixed.h"
#include <stdbool.h>
#include <string.h>

/* Values of `snug_scales.source`. Any greater one means that the multipliers are derived: the operand holds the
 * filter's scales, and the struct holds the input's scale over the output's. */
enum {
    SNUG_SCALES_TABLE,   /* the operand holds a snug_multiplier for each channel */
    SNUG_SCALES_UNIFORM, /* every channel's multiplier is {high, exponent}, and the operand is absent */
};

typedef struct snug_scales {
    uint32_t low, high; /* a mantissa in [2^62, 2^63) */
    int16_t exponent;
    union {
        uint16_t source;
        /* When derived: how far below a half, in units of 2^-32, a multiplier's mantissa still rounds up. */
        uint16_t nudge;
    };
} snug_scales;

static inline bool snug_scales_are_derived(const snug_scales *scales) { return scales->source > SNUG_SCALES_UNIFORM; }

/* Leaves SNUG_SCALES_TABLE if either scale is not a positive normal number, or their ratio is absurd. */
snug_scales snug_scale_ratio(float input_scale, float output_scale);

static inline snug_scales snug_uniform_scales(snug_multiplier multiplier) {
    return (snug_scales){0, (uint32_t)multiplier.mantissa, (int16_t)multiplier.shift, {SNUG_SCALES_UNIFORM}};
}

/* For every finite filter scale that is not negative, exactly the multiplier that
 * `(double)input_scale * filter_scale / output_scale` rounds to. */
static inline snug_multiplier snug_derive_multiplier(const snug_scales *ratio, const float *filter_scale) {
    SNUG_ASSERT(snug_scales_are_derived(ratio));
    uint32_t bits;
    memcpy(&bits, __builtin_assume_aligned(filter_scale, sizeof bits), sizeof bits); /* or Thumb-1 calls memcpy */
    uint32_t fraction = bits << 8 | 0x80000000u;
    int32_t shift = (int32_t)(bits >> 23 & 0xff) + ratio->exponent;
    uint64_t product = (uint64_t)ratio->high * fraction + ((uint64_t)ratio->low * fraction >> 32);
    if (!(product >> 62)) {
        product <<= 1;
        shift--;
    }
    uint32_t mantissa = (uint32_t)((product + (0x80000000u | ratio->nudge)) >> 32);
    if (mantissa >> 31) {
        mantissa >>= 1;
        shift++;
    }
    if (shift < -31 || shift > 30) return shift < 0 ? (snug_multiplier){0, 0} : (snug_multiplier){INT32_MAX, 30};
    return (snug_multiplier){(int32_t)mantissa, shift};
}

/* A channel's multiplier, from the parameters and the operand that snug_layer_scales gave. */
snug_multiplier snug_channel_multiplier(const snug_scales *scales, const void *operand, uint32_t channel);

/* A 64-bit sum is multiplied by the mantissa rounded to 16 bits, as TFLM rounds it, and shifted right. */
static inline uint32_t snug_wide_mantissa(snug_multiplier by) {
    return by.mantissa < 0x7fff0000 ? ((uint32_t)by.mantissa + 0x8000) >> 16 : 0x7fff;
}
static inline int32_t snug_wide_bits(snug_multiplier by) { return snug_max(15 - by.shift, 1); }

/* Overflow wraps. */
static inline int32_t snug_rescale_wide(int64_t x, snug_multiplier by) {
    int32_t bits = snug_wide_bits(by);
    return (int32_t)((int64_t)((uint64_t)x * snug_wide_mantissa(by) + (1ull << (bits - 1))) >> bits);
}

#endif
