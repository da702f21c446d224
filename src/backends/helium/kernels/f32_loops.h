/* The inner loops of float layers. Every count is at least 1. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_F32_LOOPS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_F32_LOOPS_H

#include "backends/helium/kernels/product.h"
#include "kernels/layout.h"

#ifndef __ASSEMBLER__
enum { SNUG_HELIUM_F32_TILE = 4 }; /* pixels that share each load of weights */

/* Steps are in bytes. */
typedef struct snug_helium_f32_job {
    const float *filters;
    uint32_t filter_step;
    uint32_t depth, channels;
    uint32_t input_step, output_step;
    float min, max;
    const float *biases; /* or NULL */
} snug_helium_f32_job;

#ifdef SNUG_HELIUM_FLOATS
/* Makes and clamps the channels of each pixel. Each sum is taken in order, however many pixels there are. */
void snug_helium_multiply_f32(const void *input, void *output, uint32_t pixels, const snug_helium_f32_job *job);

/* Adds each filter's product with one vector to its sum. It reads only the job's first four fields. */
void snug_helium_accumulate_f32(float *sums, const snug_helium_f32_job *job, const float *input);

/* Adds to each sum the product of its own value and weight. */
void snug_helium_multiply_add_f32(float *sums, const float *values, const float *weights, uint32_t count);

/* The same, with one value for all. */
void snug_helium_scale_add_f32(float *sums, const float *value, const float *weights, uint32_t count);

/* `limits` are the least and the greatest value. NaN passes through. */
void snug_helium_clamp_f32(float *to, const float *from, uint32_t count, const float *limits);
#endif
#endif

SNUG_FIELD(snug_helium_f32_job, filters, 0, 4);
SNUG_FIELD(snug_helium_f32_job, filter_step, 4, 4);
SNUG_FIELD(snug_helium_f32_job, depth, 8, 4);
SNUG_FIELD(snug_helium_f32_job, channels, 12, 4);
SNUG_FIELD(snug_helium_f32_job, input_step, 16, 4);
SNUG_FIELD(snug_helium_f32_job, output_step, 20, 4);
SNUG_FIELD(snug_helium_f32_job, min, 24, 4);
SNUG_FIELD(snug_helium_f32_job, max, 28, 4);
SNUG_FIELD(snug_helium_f32_job, biases, 32, 4);

#endif
