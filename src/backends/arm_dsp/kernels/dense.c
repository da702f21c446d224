#include "backends/arm_dsp/kernels/dense.h"

#if SNUG_HAVE_ARM_DSP

static inline int32_t add_group_products(int32_t sum, uint32_t values, uint32_t weights, uint32_t offsets) {
    uint32_t even_values, even_weights;
    __asm__("sxtab16 %[x], %[offsets], %[values]\n\tsxtab16 %[values], %[offsets], %[values], ror #8\n\t"
            "sxtb16 %[w], %[weights]\n\tsxtb16 %[weights], %[weights], ror #8\n\t"
            "smlad %[sum], %[x], %[w], %[sum]\n\tsmlad %[sum], %[values], %[weights], %[sum]"
            : [sum] "+&r"(sum), [values] "+&r"(values), [weights] "+&r"(weights), [x] "=&r"(even_values),
              [w] "=&r"(even_weights)
            : [offsets] "r"(offsets)
            : "cc");
    return sum;
}

/* A lone filter, which the loop for four would multiply four times over. */
SNUG_DSP_APART void add_lone_dot(snug_dsp_dots *dots, const int8_t *input, const int8_t *weights, uint32_t count) {
    int32_t sum = dots->sums[0], zero = dots->input_zero;
    uint32_t offsets = (uint16_t)-zero * 0x00010001u;
    const int8_t *end = input + count;
    for (uint32_t odd = count % SNUG_DSP_LANES; odd; odd--)
        sum = snug_wrapping_add(sum, (*input++ - zero) * *weights++);
    for (uint32_t values, word; input != end; input += sizeof values, weights += sizeof word) {
        memcpy(&values, input, sizeof values);
        memcpy(&word, weights, sizeof word);
        sum = add_group_products(sum, values, word, offsets);
    }
    dots->sums[0] = sum;
}

/* Adds the products of `count` values with `rows` filters, from one to four, that are `depth` bytes apart. With two or
 * three, the spare lanes repeat a filter. */
SNUG_DSP_INLINE void add_filter_dots(snug_dsp_dots *dots, const int8_t *input, const int8_t *weights, uint32_t count,
                                     uint32_t depth, uint32_t rows) {
    if (rows == 1) {
        add_lone_dot(dots, input, weights, count);
        return;
    }
    dots->step = depth;
    dots->leap = rows >= SNUG_DSP_LANES ? 2 * depth : rows == 3 ? depth : 0;
    snug_dsp_add_dots(dots, input, weights, count);
    if (rows == 3) dots->sums[2] = dots->sums[3];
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

SNUG_DSP_APART void multiply_plain_channels(const snug_dsp_job *job, const int8_t *input, int8_t *output,
                                            uint32_t channel) {
    uint32_t depth = job->shape->depth;
    snug_dsp_dots dots;
    dots.input_zero = job->shape->input_zero;
    while (channel < job->shape->channels) {
        uint32_t rows = filters_in_block(job->shape->channels - channel);
        start_dots(&dots, job->bias + channel, rows);
        add_filter_dots(&dots, input, (const int8_t *)job->weights + channel * depth, depth, depth, rows);
        for (uint32_t row = 0; row < rows; row++, channel++)
            output[channel] =
                snug_dsp_apply_multiplier(dots.sums[row], job->multipliers[channel], job->shape->output_zero);
    }
}

void snug_dsp_plain_singles(const snug_dsp_job *job, const int8_t *input, int8_t *output, uint32_t count) {
    const snug_dsp_shape *shape = job->shape;
    uint32_t blocked = snug_dsp_has_blocks(shape) ? (uint32_t)(shape->channels - shape->channels % SNUG_DSP_LANES) : 0;
    for (; count; count--, input += shape->depth, output += shape->channels) {
        if (blocked) snug_dsp_plain_blocks(job, input, output, sizeof(snug_dsp_multiplier));
        if (blocked < shape->channels) multiply_plain_channels(job, input, output, blocked);
    }
}

snug_status snug_arm_dsp_dense_uniform_s8(const snug_call *call) {
    const snug_dsp_uniform_params *p = call->params;
    snug_dsp_job job = {.shape = &p->shape,
                        .weights = snug_operand(call, SNUG_DSP_WEIGHTS),
                        .bias = snug_operand(call, SNUG_DSP_BIAS),
                        .multipliers = &p->multiplier};
    int8_t *output = snug_operand(call, SNUG_DSP_OUTPUT);
    snug_dsp_plain_blocks(&job, snug_operand(call, SNUG_DSP_INPUT), output, 0);
    snug_dsp_clamp(&p->shape, output, p->shape.channels);
    return SNUG_OK;
}

SNUG_DSP_APART void store_dense_block(const snug_call *call, const int32_t *sums, uint32_t unit) {
    const snug_dsp_dense_params *p = call->params;
    uint32_t end = unit + filters_in_block(p->shape.channels - unit);
    if (call->end_row * p->row_values < p->shape.depth) {
        for (int32_t *carry = snug_operand(call, SNUG_DSP_SCRATCH); unit < end; unit++) carry[unit] = *sums++;
        return;
    }
    const void *scales = snug_operand(call, SNUG_DSP_SCALES);
    for (int8_t *output = snug_operand(call, SNUG_DSP_OUTPUT); unit < end; unit++) {
        int32_t scaled = snug_rescale(*sums++, snug_channel_multiplier(&p->scales, scales, unit));
        output[unit] = (int8_t)snug_clamp(snug_wrapping_add(scaled, p->shape.output_zero), p->shape.min, p->shape.max);
    }
}

SNUG_DSP_APART void sum_dense_block(const snug_call *call, snug_dsp_dots *dots, const int8_t *input, uint32_t unit) {
    static const int32_t no_bias[SNUG_DSP_LANES];
    const snug_dsp_dense_params *p = call->params;
    const int32_t *start = snug_operand(call, call->first_row ? SNUG_DSP_SCRATCH : SNUG_DSP_BIAS);
    uint32_t rows = filters_in_block(p->shape.channels - unit),
             at = unit * p->shape.depth + call->first_row * p->row_values;
    start_dots(dots, start ? start + unit : no_bias, rows);
    add_filter_dots(dots, input, (const int8_t *)snug_operand(call, SNUG_DSP_WEIGHTS) + at,
                    snug_row_count(call) * p->row_values, p->shape.depth, rows);
}

/* A block's two halves are functions of their own, so that their frames do not add up. */
snug_status snug_arm_dsp_dense_s8(const snug_call *call) {
    const snug_dsp_dense_params *p = call->params;
    const int8_t *input = snug_first_row(call, SNUG_DSP_INPUT, p->row_values);
    snug_dsp_dots dots;
    dots.input_zero = p->shape.input_zero;
    for (uint32_t unit = 0; unit < p->shape.channels; unit += SNUG_DSP_LANES) {
        sum_dense_block(call, &dots, input, unit);
        store_dense_block(call, dots.sums, unit);
    }
    return SNUG_OK;
}
#endif
