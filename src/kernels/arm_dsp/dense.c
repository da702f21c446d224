#include "kernels/arm_dsp/dense.h"

#if SNUG_HAVE_ARM_DSP

/* Adds the products of `count` values with `rows` filters, from one to four, that are `depth` bytes apart. With fewer
 * than four, the spare lanes repeat a filter. */
static inline __attribute__((always_inline)) void add_filter_dots(snug_dsp_dots *dots, const int8_t *input,
                                                                  const int8_t *weights, uint32_t count, uint32_t depth,
                                                                  uint32_t rows) {
    dots->step = rows > 1 ? depth : 0;
    dots->leap = rows >= SNUG_DSP_LANES ? 2 * depth : rows == 3 ? depth : 0;
    if (count >= SNUG_DSP_LANES) snug_dsp_add_group_dots(dots, input, weights, count / SNUG_DSP_LANES);
    if (rows == 3) dots->sums[2] = dots->sums[3];
    for (uint32_t at = count - count % SNUG_DSP_LANES; at < count; at++)
        for (uint32_t row = 0; row < rows; row++)
            dots->sums[row] =
                snug_wrapping_add(dots->sums[row], (input[at] - dots->input_zero) * weights[row * depth + at]);
}

static inline uint32_t filters_in_block(uint32_t left) { return left < SNUG_DSP_LANES ? left : SNUG_DSP_LANES; }

static inline void start_dots(snug_dsp_dots *dots, const int32_t *sums, uint32_t rows) {
    if (rows == SNUG_DSP_LANES) {
        dots->sums[0] = sums[0];
        dots->sums[1] = sums[1];
        dots->sums[2] = sums[2];
        dots->sums[3] = sums[3];
    } else {
        dots->sums[0] = sums[0];
        dots->sums[1] = sums[rows / 2];
        dots->sums[2] = dots->sums[3] = sums[rows - 1];
    }
}

void snug_dsp_plain_singles(const snug_dsp_job *job, const int8_t *input, int8_t *output, uint32_t count) {
    uint32_t depth = job->shape->depth, channels = job->shape->channels;
    snug_dsp_dots dots;
    dots.input_zero = job->shape->input_zero;
    for (; count; count--, input += depth) {
        for (uint32_t channel = 0; channel < channels; channel += SNUG_DSP_LANES) {
            uint32_t rows = filters_in_block(channels - channel);
            start_dots(&dots, job->bias + channel, rows);
            add_filter_dots(&dots, input, (const int8_t *)job->weights + channel * depth, depth, depth, rows);
            const snug_dsp_factor *factors = job->factors + channel;
            int32_t zero = job->shape->output_zero;
            for (uint32_t row = 0; row < rows; row++)
                *output++ = snug_dsp_apply_factor(dots.sums[row], factors[row], zero);
        }
    }
}

/* Kept apart so that its frame and the inner loop's do not add up. */
static __attribute__((noinline)) void store_dense_block(const snug_call *call, const int32_t *sums, int8_t *output,
                                                        uint32_t unit) {
    const snug_dsp_dense_params *p = call->params;
    const void *scales = p->scales.nudge == SNUG_SCALES_UNIFORM ? NULL : snug_operand(call, SNUG_DSP_SCALES);
    snug_multiplier by = snug_channel_multiplier(&p->scales, scales, unit);
    for (uint32_t end = unit + filters_in_block(p->shape.channels - unit);;) {
        int32_t value = snug_wrapping_add(snug_rescale(*sums++, by), p->shape.output_zero);
        output[unit] = (int8_t)snug_clamp(value, p->shape.min, p->shape.max);
        if (++unit == end) return;
        if (scales) by = snug_channel_multiplier(&p->scales, scales, unit);
    }
}

snug_status snug_arm_dsp_dense_s8(const snug_call *call) {
    static const int32_t no_bias[SNUG_DSP_LANES];
    const snug_dsp_dense_params *p = call->params;
    uint32_t depth = p->shape.depth, count = snug_row_count(call) * p->row_values;
    const int8_t *input = snug_first_row(call, SNUG_DSP_INPUT, p->row_values);
    const int8_t *weights = (const int8_t *)snug_operand(call, SNUG_DSP_WEIGHTS) + call->first_row * p->row_values;
    const int32_t *start = snug_operand(call, call->first_row ? SNUG_DSP_SCRATCH : SNUG_DSP_BIAS);
    bool last = call->end_row * p->row_values == depth;
    void *results = snug_operand(call, last ? SNUG_DSP_OUTPUT : SNUG_DSP_SCRATCH);
    snug_dsp_dots dots;
    dots.input_zero = p->shape.input_zero;
    for (uint32_t unit = 0; unit < p->shape.channels; unit += SNUG_DSP_LANES) {
        uint32_t rows = filters_in_block(p->shape.channels - unit);
        start_dots(&dots, start ? start + unit : no_bias, rows);
        add_filter_dots(&dots, input, weights + unit * depth, count, depth, rows);
        if (last)
            store_dense_block(call, dots.sums, results, unit);
        else
            memcpy((int32_t *)results + unit, dots.sums, rows * sizeof(int32_t));
    }
    return SNUG_OK;
}
#endif
