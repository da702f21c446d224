/* Dense layers with plain weights, of any shape and with any multipliers. They need no scratch. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_DENSE_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_DENSE_H

#include "backends/arm_dsp/kernels/dots.h"
#include "backends/arm_dsp/kernels/products.h"

typedef struct snug_dsp_dense_params {
    snug_dsp_shape shape;
    snug_scales scales; /* as snug_layer_scales gives them */
    uint32_t row_values;
} snug_dsp_dense_params;

/* One vector, whose rows it accumulates. Its carry takes the place of scratch, and its bias may be absent. */
snug_kernel snug_arm_dsp_dense_s8;

typedef struct snug_dsp_uniform_params {
    snug_dsp_shape shape;
    snug_dsp_multiplier multiplier;
} snug_dsp_uniform_params;

/* The usual case: one whole vector, a bias, one multiplier, and nothing but whole blocks. */
snug_kernel snug_arm_dsp_dense_uniform_s8;

/* One vector at a time, for the plain convolutions. */
snug_dsp_product snug_dsp_plain_singles;

#endif
