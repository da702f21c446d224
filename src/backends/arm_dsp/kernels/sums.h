/* One vector's products with rows of filters, as sums. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_SUMS_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_SUMS_H

#include "kernels/portable/filter_rows.h"

snug_row_sums snug_dsp_sum_plain, snug_dsp_sum_nibbles;

#endif
