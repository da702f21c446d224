/* Pointwise convolutions and dense layers, as products of filters and the vectors that lie in the input. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_POINTWISE_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_POINTWISE_H

#include "backends/arm_dsp/kernels/pairs.h"

/* A plain kernel's parameters are followed by its snug_scales, which is why these are a whole number of words. */
typedef struct snug_dsp_pointwise_params {
    snug_dsp_shape shape;
    uint16_t row_pixels;
    uint16_t widens; /* scratch has room to widen two vectors */
} snug_dsp_pointwise_params;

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
snug_kernel snug_arm_dsp_pointwise_lean_s8; /* packed, with no scratch */
snug_kernel snug_arm_dsp_pointwise_s16;     /* see s16.h */

/* These have no code for pairs. */
snug_kernel snug_arm_dsp_vectors_packed_s8, snug_arm_dsp_vectors_raised_s8, snug_arm_dsp_vectors_s16;

/* For shared weights: see job.h. */
snug_kernel snug_arm_dsp_vectors_packed_shared_s8, snug_arm_dsp_vectors_raised_shared_s8,
    snug_arm_dsp_pointwise_packed_shared_s8, snug_arm_dsp_pointwise_lean_shared_s8;

#endif
