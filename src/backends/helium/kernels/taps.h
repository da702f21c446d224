/* The inner loops of depthwise convolution, over blocks of 16 channels. Where the channels are more than 16 and no
 * multiple of it, the last block overlaps the one before. A block is:
 * - if it is spread, a byte for each channel: the input channel that it reads;
 * - 16 int32 biases, with the input's zero point folded in, and so small that no sum overflows;
 * - a vector of weights for each tap, none of them -128, with one of zeros if that makes their number odd;
 * - 16 int32 mantissas, then 16 int8 shifts.
 * Biases, mantissas and shifts are dealt into four hands: channels 0, 4, 8 and 12 first, then 1, 5, 9 and 13.
 *
 * Outputs saturate to int8. A narrower clamp is the caller's to apply. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_TAPS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_TAPS_H

#include "backends/helium/kernels/product.h"
#include "backends/helium/kernels/strided_copy.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
/* The address of a tap's input, before it has moved. Padding holds the zero point, and does not move. */
typedef struct snug_helium_tap {
    uintptr_t input;
    uint32_t moves; /* 0 or 1 */
} snug_helium_tap;

typedef struct snug_helium_tap_job {
    const snug_helium_tap *taps; /* followed by room for one more, which is read and not used */
    uint32_t pairs;              /* the taps after the first, in twos */
    int32_t out_zero;
    uint32_t negatives; /* 1 if an output can be below its zero point, else 0 */
    const void *blocks;
    uint32_t channels;               /* to make for each pixel */
    int32_t input_skip, output_skip; /* from the end of a pixel's last block to the start of the next pixel */
    const snug_helium_s16_clamp *s16_clamp;
} snug_helium_tap_job;

/* `pixels` is at least 1. For the first of them, taps have moved by `moved` bytes, modulo 2^32. */
typedef void snug_helium_sum_taps(int8_t *output, uint32_t pixels, const snug_helium_tap_job *job, uint32_t moved);

snug_helium_sum_taps snug_helium_sum_whole_blocks;  /* for 16 channels or more */
snug_helium_sum_taps snug_helium_sum_partial_block; /* for fewer */
snug_helium_sum_taps snug_helium_sum_spread_blocks; /* whose input does not move from one block to the next */

/* An output row of a 3x3 filter, over 16 channels or more. Columns and steps are in bytes. */
typedef struct snug_helium_3x3_job {
    snug_helium_tap rows[3]; /* at column 0 */
    uint32_t negatives;
    int32_t out_zero;
    const void *blocks;
    const int8_t *padding; /* as long as the channels that are made */
    uint32_t input_step, output_step;
    int32_t input_skip, output_skip;
    int32_t clear_column; /* where a run starts that meets no padding at all; INT32_MIN if none does */
    uint32_t clear_pixels;
    uint32_t tap_step, row_bytes;
    uintptr_t last_stop; /* the end of the block that the last overlaps, or else one byte before the end of the last */
    uint32_t overlap;
} snug_helium_3x3_job;

/* The first pixel's first tap is at `column`. Makes pixels until the next one's output would be at `end`. */
void snug_helium_sum_3x3_row(int8_t *output, uintptr_t end, const snug_helium_3x3_job *job, int32_t column);

/* Fills a block's weights from `taps` pieces of a model's filter, and leaves their sums in place of its biases, in the
 * order of the channels. */
void snug_helium_pack_taps(int32_t *biases, const int8_t *filter, uint32_t taps,
                           const snug_helium_strided_copy *strides);

/* Deals a block's biases, mantissas and shifts, which were in the order of the channels. */
void snug_helium_deal_requant(int32_t *biases, int32_t *mantissas);
#endif

SNUG_FIELD(snug_helium_tap, input, 0, 4);
SNUG_FIELD(snug_helium_tap, moves, 4, 4);
SNUG_SIZE(snug_helium_tap, 8);

SNUG_FIELD(snug_helium_tap_job, taps, 0, 4);
SNUG_FIELD(snug_helium_tap_job, pairs, 4, 4);
SNUG_FIELD(snug_helium_tap_job, out_zero, 8, 4);
SNUG_FIELD(snug_helium_tap_job, negatives, 12, 4);
SNUG_FIELD(snug_helium_tap_job, blocks, 16, 4);
SNUG_FIELD(snug_helium_tap_job, channels, 20, 4);
SNUG_FIELD(snug_helium_tap_job, input_skip, 24, 4);
SNUG_FIELD(snug_helium_tap_job, output_skip, 28, 4);
SNUG_FIELD(snug_helium_tap_job, s16_clamp, 32, 4);

SNUG_FIELD(snug_helium_3x3_job, rows, 0, 24);
SNUG_FIELD(snug_helium_3x3_job, negatives, 24, 4);
SNUG_FIELD(snug_helium_3x3_job, out_zero, 28, 4);
SNUG_FIELD(snug_helium_3x3_job, blocks, 32, 4);
SNUG_FIELD(snug_helium_3x3_job, padding, 36, 4);
SNUG_FIELD(snug_helium_3x3_job, input_step, 40, 4);
SNUG_FIELD(snug_helium_3x3_job, output_step, 44, 4);
SNUG_FIELD(snug_helium_3x3_job, input_skip, 48, 4);
SNUG_FIELD(snug_helium_3x3_job, output_skip, 52, 4);
SNUG_FIELD(snug_helium_3x3_job, clear_column, 56, 4);
SNUG_FIELD(snug_helium_3x3_job, clear_pixels, 60, 4);
SNUG_FIELD(snug_helium_3x3_job, tap_step, 64, 4);
SNUG_FIELD(snug_helium_3x3_job, row_bytes, 68, 4);
SNUG_FIELD(snug_helium_3x3_job, last_stop, 72, 4);
SNUG_FIELD(snug_helium_3x3_job, overlap, 76, 4);
SNUG_SIZE(snug_helium_3x3_job, 80);

#endif
