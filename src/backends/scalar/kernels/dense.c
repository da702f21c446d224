#include "backends/scalar/kernels/dense.h"

#include "backends/scalar/kernels/dots.h"

/* What stays the same throughout a call. */
typedef struct dense_operands {
    const int8_t *weights; /* at the call's first value */
    const uint32_t *start; /* the bias or the carry; NULL for zeros */
    uint32_t *carry;       /* NULL unless the vector ends in a later call */
    const void *scales;
    uint32_t values;
} dense_operands;

SNUG_SCALAR_INLINE int8_t finish_dense_sum(const snug_scalar_dense_params *p, snug_multiplier by, int32_t sum) {
    if (sum < 0 && p->min == p->output_zero && by.shift <= 0) return p->min;
    return (int8_t)snug_clamp(snug_wrapping_add(snug_scalar_rescale(sum, by), p->output_zero), p->min, p->max);
}

/* Takes the products of the channels from `first` on. */
SNUG_SCALAR_APART void store_dense_sums(const snug_scalar_dense_params *p, const dense_operands *operands,
                                        const uint32_t *products, uint32_t first, int8_t *output) {
    const uint32_t end = p->channels - first < SNUG_SCALAR_DOTS ? p->channels : first + SNUG_SCALAR_DOTS;
    for (uint32_t channel = first; channel != end; channel++) {
        uint32_t sum = *products++ + (operands->start ? operands->start[channel] : 0);
        if (operands->carry) {
            operands->carry[channel] = sum;
            continue;
        }
        snug_multiplier by = {(int32_t)p->scales.high, p->scales.exponent};
        if (p->scales.source == SNUG_SCALES_TABLE) by = ((const snug_multiplier *)operands->scales)[channel];
        if (snug_scales_are_derived(&p->scales)) by = snug_channel_multiplier(&p->scales, operands->scales, channel);
        output[channel] = finish_dense_sum(p, by, (int32_t)sum);
    }
}

SNUG_SCALAR_INLINE void multiply_dense_rows(const snug_scalar_dense_params *p, const dense_operands *operands,
                                            const int8_t *input, int8_t *output) {
    snug_scalar_dots dots;
    dots.input_zero = p->input_zero;
    for (uint32_t first = 0; first < p->channels; first += SNUG_SCALAR_DOTS) {
        if (!first || p->channels - first < SNUG_SCALAR_DOTS)
            snug_scalar_aim_dots(&dots, p->channels - first, p->depth);
        snug_scalar_clear_dots(&dots);
        snug_scalar_add_dots(&dots, input, operands->weights + (size_t)first * p->depth, operands->values);
        store_dense_sums(p, operands, dots.sums, first, output);
    }
}

SNUG_SCALAR_INLINE void multiply_dense_columns(const snug_scalar_dense_params *p, const dense_operands *operands,
                                               const int8_t *input, int8_t *output) {
    uint32_t raised = 0;
    for (uint32_t i = 0; i < operands->values; i++) raised += (uint32_t)input[i] << 7;
    snug_scalar_dots dots;
    for (uint32_t first = 0; first < p->channels; first += SNUG_SCALAR_DOTS) {
        snug_scalar_clear_dots(&dots);
        snug_scalar_add_columns(&dots, input, (const void *)(operands->weights + (size_t)first * p->depth),
                                operands->values);
        dots.sums[0] -= (dots.sums[1] << 8) + raised;
        dots.sums[1] -= (dots.sums[2] << 8) + raised;
        dots.sums[2] -= (dots.sums[3] << 8) + raised;
        store_dense_sums(p, operands, dots.sums, first, output);
    }
}

SNUG_SCALAR_INLINE snug_status run_scalar_dense(const snug_call *call, bool columns) {
    const snug_scalar_dense_params *p = call->params;
    dense_operands operands = {snug_operand(call, SNUG_SCALAR_WEIGHTS), snug_operand(call, SNUG_SCALAR_BIAS), NULL,
                               snug_operand(call, SNUG_SCALAR_SCALES), p->depth};
    const int8_t *input = snug_first_row(call, SNUG_SCALAR_INPUT, p->row_values);
    int8_t *output = snug_first_row(call, SNUG_SCALAR_OUTPUT, p->row_vectors * p->channels);
    uint32_t vectors = snug_row_count(call) * p->row_vectors;
    if (!vectors) {
        uint32_t *carry = snug_operand(call, SNUG_SCALAR_SCRATCH);
        operands.weights += (size_t)call->first_row * p->row_values * (columns ? SNUG_SCALAR_DOTS : 1);
        operands.values = snug_row_count(call) * p->row_values;
        if (call->first_row) operands.start = carry;
        if (call->end_row * p->row_values < p->depth) operands.carry = carry;
        vectors = 1;
    }
    for (; vectors; vectors--, input += operands.values, output += p->channels) {
        if (columns)
            multiply_dense_columns(p, &operands, input, output);
        else
            multiply_dense_rows(p, &operands, input, output);
    }
    return SNUG_OK;
}

snug_status snug_scalar_dense_s8(const snug_call *call) { return run_scalar_dense(call, false); }
snug_status snug_scalar_dense_columns_s8(const snug_call *call) { return run_scalar_dense(call, true); }
