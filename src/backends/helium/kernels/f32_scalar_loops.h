/* The loops of f32_loops.h, for a build whose vectors hold only integers. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_F32_SCALAR_LOOPS_H
#define SNUG_BACKENDS_HELIUM_KERNELS_F32_SCALAR_LOOPS_H

#include "backends/helium/kernels/f32_loops.h"
#include "kernels/fixed.h"

#if SNUG_HAVE_HELIUM && !defined(SNUG_HELIUM_FLOATS)
static inline float add_scalar_products(float sum, const snug_helium_f32_job *job, uint32_t channel,
                                        const float *input) {
    const float *filter = job->filters + channel * (job->filter_step / sizeof(float));
    for (uint32_t i = 0; i < job->depth; i++) sum += input[i] * filter[i];
    return sum;
}

static inline void snug_helium_multiply_f32(const void *input, void *output, uint32_t pixels,
                                            const snug_helium_f32_job *job) {
    const float *from = input;
    for (float *to = output; pixels; pixels--) {
        for (uint32_t channel = 0; channel < job->channels; channel++) {
            float sum = add_scalar_products(job->biases ? job->biases[channel] : 0, job, channel, from);
            to[channel] = snug_clamp_real(sum, job->min, job->max);
        }
        from += job->input_step / sizeof(float);
        to += job->output_step / sizeof(float);
    }
}

static inline void snug_helium_accumulate_f32(float *sums, const snug_helium_f32_job *job, const float *input) {
    for (uint32_t channel = 0; channel < job->channels; channel++)
        sums[channel] = add_scalar_products(sums[channel], job, channel, input);
}

static inline void snug_helium_multiply_add_f32(float *sums, const float *values, const float *weights,
                                                uint32_t count) {
    for (uint32_t i = 0; i < count; i++) sums[i] += values[i] * weights[i];
}

static inline void snug_helium_scale_add_f32(float *sums, const float *value, const float *weights, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) sums[i] += *value * weights[i];
}

static inline void snug_helium_clamp_f32(float *to, const float *from, uint32_t count, const float *limits) {
    for (uint32_t i = 0; i < count; i++) to[i] = snug_clamp_real(from[i], limits[0], limits[1]);
}
#endif

#endif
