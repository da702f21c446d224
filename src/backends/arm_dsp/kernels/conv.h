/* Convolutions as products of filters and vectors, which are gathered from windows of the input. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_CONV_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_CONV_H

#include "backends/arm_dsp/kernels/pairs.h"
#include "kernels/window.h"

/* Scratch holds the multipliers if any, a pointer for each row of the filter, and then the vectors. A plain
 * kernel's parameters are followed by its snug_scales. */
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

snug_kernel snug_arm_dsp_conv_packed_s8, snug_arm_dsp_conv_raised_s8, snug_arm_dsp_conv_plain_s8;
snug_kernel snug_arm_dsp_conv_grouped_s8;

/* Packed, without room to widen: it zips its direct columns, and takes the others as lean pairs. */
snug_kernel snug_arm_dsp_conv_lean_s8;

/* See s16.h. The second widens pairs. */
snug_kernel snug_arm_dsp_gathered_s16, snug_arm_dsp_conv_pairs_s16;

/* For shared weights: see job.h. */
snug_kernel snug_arm_dsp_conv_raised_shared_s8, snug_arm_dsp_conv_packed_shared_s8, snug_arm_dsp_conv_lean_shared_s8;

#endif
