/* The loops that layers with arithmetic of their own borrow: see kernels/portable/filter_rows.h. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_SUMS_H
#define SNUG_BACKENDS_SCALAR_KERNELS_SUMS_H

#include "kernels/portable/filter_rows.h"

static inline int32_t snug_scalar_low_nibble(int32_t pair) { return snug_wrapping_shift_left(pair, 28) >> 28; }

snug_row_sums snug_scalar_sum_rows, snug_scalar_sum_nibble_rows;

#endif
