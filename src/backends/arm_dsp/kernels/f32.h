/* Float layers, which read their inputs and weights where they lie. Each sum is taken in the portable kernels' order,
 * with no fused multiply-add, so the results are the same to the last bit. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_F32_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_F32_H

#include "backends/arm_dsp/kernels/job.h"
#include "kernels/window.h"

/* The operands are job.h's, up to the bias, which may be absent. */
typedef struct snug_dsp_f32_params {
    uint32_t depth, channels; /* the values in a filter, and the filters */
    float min, max;
    uint32_t row_values; /* in a row of the input */
} snug_dsp_f32_params;

/* Whole vectors, row for row. */
snug_kernel snug_arm_dsp_vectors_f32;

/* One vector, whose rows it accumulates. Its carry takes the place of scratch. */
snug_kernel snug_arm_dsp_dense_f32;

typedef struct snug_dsp_f32_window_params {
    snug_dsp_f32_params layer;
    snug_window window;
    uint16_t groups;
    uint16_t whole_lines; /* the taps in a row of the window make one run; otherwise each makes its own */
} snug_dsp_f32_window_params;

/* Scratch lists the runs of a window, at this many bytes each. */
enum { SNUG_DSP_F32_RUN_BYTES = 16 };

snug_kernel snug_arm_dsp_conv_f32;
snug_kernel snug_arm_dsp_depthwise_f32; /* of at least four channels, with no depth multiplier */

#endif
