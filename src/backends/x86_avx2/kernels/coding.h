/* What operators need to know of how the AVX2 kernels store values. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_CODING_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_CODING_H

#include "kernels/fixed.h"
#include <stdbool.h>

/* How a layer's values are stored. Float layers use only the real limits. */
typedef struct snug_avx2_coding {
    int16_t input_zero_point, output_zero_point;
    int16_t min, max;
    float real_min, real_max;
} snug_avx2_coding;

/* False for the few multipliers whose results can wrap as a zero point is added. These kernels would saturate. */
static inline bool snug_avx2_can_rescale(snug_multiplier by) { return by.shift < 0 || by.mantissa < INT32_MAX - 256; }

#endif
