/* The inner loop of int16 depthwise convolution, over the blocks of taps.h. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_S16_TAPS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_S16_TAPS_H

#include "backends/helium/kernels/taps.h"

/* For 16 channels or more of int16, rescaled as by snug_rescale_wide and then clamped. The job counts their bytes. A
 * block's hands are the even and the odd channels of its first half, then those of its second. */
snug_helium_sum_taps snug_helium_sum_s16_blocks;

#endif
