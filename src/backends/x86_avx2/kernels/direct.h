/* Layers that read their weights where they lie and use no scratch. They make eight output channels at a time. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_DIRECT_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_DIRECT_H

#include "backends/x86_avx2/kernels/coding.h"
#include "kernels/call.h"
#include "kernels/scales.h"
#include "kernels/window.h"

/* The bias may be absent. Only a dense layer has a carry, of 4 bytes a unit. */
enum { SNUG_AVX2_OUTPUT, SNUG_AVX2_INPUT, SNUG_AVX2_FILTER, SNUG_AVX2_BIAS, SNUG_AVX2_SCALES, SNUG_AVX2_CARRY };

typedef struct snug_avx2_direct_params {
    snug_avx2_coding coding;
    snug_scales scales;
} snug_avx2_direct_params;

typedef struct snug_avx2_window_params {
    snug_avx2_direct_params direct;
    snug_window window;
    uint32_t groups;
} snug_avx2_window_params;

/* How a dense layer of one int8 vector multiplies. Unless it widens, the input's zero point is folded into the bias,
 * and any mantissas and shifts of the units follow their biases. */
enum {
    SNUG_AVX2_WIDENED,
    SNUG_AVX2_NARROW,   /* no weight is -128, and the zero point is given as 0 */
    SNUG_AVX512_NARROW, /* the zero point is given as -128 */
};

/* It accumulates if its input's rows are shorter than `depth`. */
typedef struct snug_avx2_dense_params {
    snug_avx2_direct_params direct;
    uint32_t depth, units, row_values;
    uint32_t products;
} snug_avx2_dense_params;

snug_kernel snug_avx2_conv_s8, snug_avx2_conv_f32, snug_avx2_depthwise_s8, snug_avx2_depthwise_f32;
snug_kernel snug_avx2_dense_s8, snug_avx2_dense_f32;

#endif
