/* The inner loops of depthwise convolution for two pixels side by side, whose windows are one column apart. They
 * share the loading and transposing of all but one column each. Otherwise they are like the packed loops of taps.h. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_TWO_PIXELS_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_TWO_PIXELS_H

#include "backends/arm_dsp/kernels/taps.h"

#ifndef __ASSEMBLER__
/* Filters are a block for each four channels: four biases, the rows, and four multipliers. A row of n weights is n - 1
 * snug_dsp_tap_pairs: weights 0 and 1, then 1 and 2, and so on.
 *
 * The list has the inputs of the job's `tap_pairs` pairs of columns, row by row. `pixels` is even. */
snug_dsp_tap_loop snug_dsp_three_by_three_two_pixels, snug_dsp_five_wide_two_pixels;
#endif

#endif
