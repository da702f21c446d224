/* The inner loops of a depthwise convolution. They follow a list of the taps that lie inside the image, so one loop
 * serves every size, dilation and padding. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_TAPS_H
#define SNUG_BACKENDS_SCALAR_KERNELS_TAPS_H

#include "backends/scalar/kernels/channels.h"

#ifndef __ASSEMBLER__
/* Distances from a job's `input` and `weights`. */
typedef struct snug_scalar_tap {
    uint32_t value, weight;
} snug_scalar_tap;

typedef struct snug_scalar_taps {
    snug_scalar_limits limits;
    int32_t input_zero;
    const int8_t *input, *weights; /* at the first of `count` consecutive channels */
    const snug_scalar_channel *channels;
    uint32_t count;
    snug_scalar_tap *taps, *taps_end;
    uint32_t input_step, output_step; /* from one pixel to the next */
} snug_scalar_taps;

/* Makes at least one pixel. */
typedef void snug_scalar_tap_loop(const snug_scalar_taps *job, int8_t *output, uint32_t pixels);
snug_scalar_tap_loop snug_scalar_sum_taps;

/* Only with SNUG_HAVE_ARMV6M. It needs a tap, and every address, distance and step in the input and the weights to be a
 * multiple of 4, as the count must be. */
snug_scalar_tap_loop snug_scalar_sum_aligned_taps;
#endif

SNUG_FIELD(snug_scalar_tap, value, 0, 4);
SNUG_FIELD(snug_scalar_tap, weight, 4, 4);
SNUG_SIZE(snug_scalar_tap, 8);

SNUG_FIELD(snug_scalar_taps, limits, 0, 12);
SNUG_FIELD(snug_scalar_taps, input_zero, 12, 4);
SNUG_FIELD(snug_scalar_taps, input, 16, 4);
SNUG_FIELD(snug_scalar_taps, weights, 20, 4);
SNUG_FIELD(snug_scalar_taps, channels, 24, 4);
SNUG_FIELD(snug_scalar_taps, count, 28, 4);
SNUG_FIELD(snug_scalar_taps, taps, 32, 4);
SNUG_FIELD(snug_scalar_taps, taps_end, 36, 4);
SNUG_FIELD(snug_scalar_taps, input_step, 40, 4);
SNUG_FIELD(snug_scalar_taps, output_step, 44, 4);
SNUG_SIZE(snug_scalar_taps, 48);

#endif
