/* The inner loops of depthwise convolution, which follow a list of taps in the job's scratch, four channels at a time.
 * When the channels are no multiple of four, the last block overlaps the one before it. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_TAPS_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_TAPS_H

#include "backends/arm_dsp/kernels/job.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
/* Packed filters are a block for each four channels: a head with the first tap, the other taps in pairs, and four
 * multipliers. A filter with an even number of taps gets one more, of zeros. */
typedef struct snug_dsp_tap_head {
    int32_t bias[SNUG_DSP_LANES];
    int16_t weights[SNUG_DSP_LANES];
} snug_dsp_tap_head;

typedef struct snug_dsp_tap_pair {
    int16_t weights[SNUG_DSP_LANES][2];
} snug_dsp_tap_pair;

/* Makes `pixels` pixels, at least one, whose taps each lie `pixel_step` bytes after the last one's. The input has at
 * least four channels. */
typedef void snug_dsp_tap_loop(const snug_dsp_job *job, int8_t *output, uint32_t pixels, uint32_t pixel_step);

/* The list has each tap's input: the first, and then the job's `tap_pairs` pairs. */
snug_dsp_tap_loop snug_dsp_packed_taps;

/* The same for a depth multiplier: it makes every so-manyth channel. */
snug_dsp_tap_loop snug_dsp_spaced_taps;

/* The same for one pair and for four. */
snug_dsp_tap_loop snug_dsp_packed_three_taps, snug_dsp_packed_nine_taps;

/* The list has the input and the weights of each tap that lies inside the image, then NULL and a word of anything.
 * There is no multiplier. */
snug_dsp_tap_loop snug_dsp_plain_taps;

/* The same for 16-bit values, on the terms of snug_dsp_s16_pairs. */
snug_dsp_tap_loop snug_dsp_s16_lane_taps;
#endif

SNUG_FIELD(snug_dsp_tap_head, bias, 0, 16);
SNUG_FIELD(snug_dsp_tap_head, weights, 16, 8);
SNUG_SIZE(snug_dsp_tap_head, 24);

SNUG_FIELD(snug_dsp_tap_pair, weights, 0, 16);
SNUG_SIZE(snug_dsp_tap_pair, 16);

#endif
