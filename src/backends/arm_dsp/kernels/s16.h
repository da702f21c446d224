/* The inner loops of layers with 16-bit values, which have plain weights and no zero points. They run under the int8
 * kernels' geometry, so their shapes and windows count bytes rather than channels. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_S16_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_S16_H

#include "backends/arm_dsp/kernels/dots.h"
#include "backends/arm_dsp/kernels/pairs.h"
#include "backends/arm_dsp/kernels/taps.h"
#include "kernels/elements.h"

/* Follows a kernel's other parameters. */
struct snug_dsp_s16_params {
    snug_scales scales; /* as snug_layer_scales gives them */
    int16_t min, max;
    uint16_t bias_bytes; /* of one element; 0 without a bias */
    uint8_t wide;        /* sums have 64 bits rather than 32 */
    uint8_t tabled;      /* the scales operand is instead a snug_dsp_lane for each channel */
};

static inline snug_dsp_lane snug_dsp_make_lane(const snug_dsp_s16_params *p, const void *bias, uint32_t channel,
                                               snug_multiplier by) {
    int64_t start = 0;
    if (p->bias_bytes == sizeof(int32_t)) start = ((const int32_t *)bias)[channel];
    if (p->bias_bytes == sizeof(int64_t)) start = snug_join_words(((const snug_words *)bias)[channel]);
    if (!p->wide) return (snug_dsp_lane){(uint64_t)start, by.mantissa, by.shift};
    uint32_t weight = snug_wide_mantissa(by);
    int32_t bits = snug_wide_bits(by);
    int32_t raise = bits >= 16 && bits < 32 ? 32 - bits : 0; /* so that the result lies in the high word */
    return (snug_dsp_lane){((uint64_t)start * weight + (1ull << (bits - 1))) << raise, (int32_t)(weight << raise),
                           bits + raise};
}

snug_dsp_opener snug_dsp_open_s16;

/* Both need four channels. The filters of the second have at most SNUG_DSP_NARROW_PRODUCTS taps. */
snug_dsp_product snug_dsp_s16_vectors;
snug_dsp_tap_loop snug_dsp_s16_taps;

/* snug_dsp_s16_pairs and snug_dsp_s16_lane_taps for a job with a table of lanes, clamped to the layer's range. */
snug_dsp_widening_product snug_dsp_clamped_s16_pairs;
snug_dsp_tap_loop snug_dsp_clamped_s16_taps;

#endif
