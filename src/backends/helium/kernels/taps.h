/* The inner loops of depthwise convolution, over blocks of 16 channels. A block is:
 * - if it is spread, a byte for each channel: the input channel that it reads;
 * - 16 int32 biases, with the input's zero point folded in, and so small that no sum overflows;
 * - a vector of weights for each tap, none of them -128, with one of zeros if that makes their number odd;
 * - 16 int32 mantissas, then 16 int8 shifts. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_TAPS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_TAPS_H

#include "backends/helium/kernels/strided_copy.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
/* The address of a tap's input, before it has moved. Padding is a vector of the zero point that does not move. */
typedef struct snug_helium_tap {
    uintptr_t input;
    uint32_t moves; /* 0 or 1 */
} snug_helium_tap;

typedef struct snug_helium_tap_job {
    const snug_helium_tap *taps;
    uint32_t negatives; /* 1 if an output can be below its zero point, else 0 */
    int32_t out_zero;
    uint32_t clamp;     /* 0 for none, or 1 << 16 | max << 8 | min */
    int32_t block_skip; /* from the end of a partial block to the start of the next */
    const void *blocks;
    uint32_t channels;               /* to make for each pixel */
    int32_t input_skip, output_skip; /* from the end of a pixel's whole blocks to the start of the next pixel */
    uint32_t pairs;                  /* the taps after the first, in twos */
} snug_helium_tap_job;

/* `pixels` is at least 1. For the first of them, taps have moved by `moved` bytes, modulo 2^32. */
typedef void snug_helium_sum_taps(int8_t *output, uint32_t pixels, const snug_helium_tap_job *job, uint32_t moved);

snug_helium_sum_taps snug_helium_sum_whole_blocks;
snug_helium_sum_taps snug_helium_sum_partial_blocks; /* for any number of channels */
snug_helium_sum_taps snug_helium_sum_spread_blocks;  /* whose input does not move from one block to the next */

/* Fills a block's weights from `taps` pieces of a model's filter, and leaves their sums in place of its biases. */
void snug_helium_pack_taps(int32_t *biases, const int8_t *filter, uint32_t taps,
                           const snug_helium_strided_copy *strides);
#endif

SNUG_FIELD(snug_helium_tap, input, 0, 4);
SNUG_FIELD(snug_helium_tap, moves, 4, 4);
SNUG_SIZE(snug_helium_tap, 8);

SNUG_FIELD(snug_helium_tap_job, taps, 0, 4);
SNUG_FIELD(snug_helium_tap_job, negatives, 4, 4);
SNUG_FIELD(snug_helium_tap_job, out_zero, 8, 4);
SNUG_FIELD(snug_helium_tap_job, clamp, 12, 4);
SNUG_FIELD(snug_helium_tap_job, block_skip, 16, 4);
SNUG_FIELD(snug_helium_tap_job, blocks, 20, 4);
SNUG_FIELD(snug_helium_tap_job, channels, 24, 4);
SNUG_FIELD(snug_helium_tap_job, input_skip, 28, 4);
SNUG_FIELD(snug_helium_tap_job, output_skip, 32, 4);
SNUG_FIELD(snug_helium_tap_job, pairs, 36, 4);

#endif
