/* Convolutions as products of vectors and filters. Pointwise ones, and dense layers, find their vectors in the input;
 * the others gather them into scratch. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_CONV_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_CONV_H

#include "backends/arm_dsp/kernels/products.h"
#include "kernels/window.h"

/* A plain kernel's parameters are followed by its snug_scales, which is why these are a whole number of words. */
typedef struct snug_dsp_pointwise_params {
    snug_dsp_shape shape;
    uint16_t row_pixels;
    uint16_t widens; /* scratch has room to widen two vectors */
} snug_dsp_pointwise_params;

/* Scratch holds the multipliers if any, a pointer for each row of the filter, and then the vectors. */
typedef struct snug_dsp_conv_params {
    snug_dsp_shape shape;
    snug_window window;
    uint16_t inner_first, inner_end; /* the output columns whose windows reach neither side of the image */
    uint16_t batch;                  /* how many vectors are gathered at a time */
    uint16_t direct;                 /* the inner columns are widened or zipped without being gathered */
    uint32_t vectors_at;             /* how far the vectors lie after the pointers; 0 without room to widen or zip */
} snug_dsp_conv_params;

/* All but the multipliers. Filling and widening work in whole words, which can pass the last vector's end. */
static inline uint32_t snug_dsp_conv_scratch_bytes(const snug_dsp_conv_params *p) {
    uint32_t spare = p->window.in_channels % SNUG_DSP_LANES ? SNUG_DSP_LANES : 0;
    return p->window.filter_height * (uint32_t)sizeof(uint32_t) + p->vectors_at + p->batch * p->shape.depth + spare;
}

/* A convolution of several groups, with plain weights. Its shape has the depth of one group's filters, and the channels
 * of all. Scratch ends with the results of a batch of one group. */
typedef struct snug_dsp_grouped_params {
    snug_dsp_conv_params conv;
    uint16_t group_inputs, group_outputs;
} snug_dsp_grouped_params;

static inline uint32_t snug_dsp_grouped_results_offset(const snug_dsp_conv_params *p) {
    return p->vectors_at + (snug_dsp_groups(p->batch * p->shape.depth) + 1) * SNUG_DSP_LANES;
}

/* A pointwise layer without its filters of zeros, and without the inputs that no filter weighs. */
typedef struct snug_dsp_sparse_params {
    snug_dsp_shape shape; /* of the whole layer */
    snug_dsp_shape kept;
    uint32_t row_pixels;
} snug_dsp_sparse_params;

/* The sparse kernel's operands after its weights. Its scratch holds two vectors, widened, and their results. */
enum {
    SNUG_DSP_CONSTANTS = SNUG_DSP_WEIGHTS + 1, /* an output pixel, right for the filters that were left out */
    SNUG_DSP_KEPT /* uint16_t indices of the kept channels, then of the kept inputs unless all are kept */
};

static inline uint32_t snug_dsp_sparse_results_offset(uint32_t depth) {
    return snug_dsp_vectors_offset(depth) + 2 * snug_dsp_groups(depth) * SNUG_DSP_LANES;
}

snug_kernel snug_arm_dsp_pointwise_packed_s8, snug_arm_dsp_pointwise_plain_s8, snug_arm_dsp_pointwise_sparse_s8;
snug_kernel snug_arm_dsp_conv_packed_s8, snug_arm_dsp_conv_raised_s8, snug_arm_dsp_conv_plain_s8;

snug_kernel snug_arm_dsp_conv_grouped_s8;

/* These have packed weights, and take pairs without widening them. The second zips its direct columns. */
snug_kernel snug_arm_dsp_pointwise_lean_s8, snug_arm_dsp_conv_lean_s8;

/* These have packed weights, and take a signal: an image of one column, with at least four channels. */
snug_kernel snug_arm_dsp_signal_packed_s8, snug_arm_dsp_signal_lean_s8;

/* Pointwise kernels without the code for pairs. */
snug_kernel snug_arm_dsp_vectors_packed_s8, snug_arm_dsp_vectors_raised_s8;

/* See s16.h. The last two widen pairs. */
snug_kernel snug_arm_dsp_vectors_s16, snug_arm_dsp_gathered_s16, snug_arm_dsp_pointwise_s16,
    snug_arm_dsp_conv_pairs_s16;

#endif
