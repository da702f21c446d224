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

SNUG_SCALAR_APART int8_t finish_dense_sum(const snug_scalar_dense_params *p, const void *scales, uint32_t channel,
                                          uint32_t sum) {
    int32_t scaled = snug_scalar_rescale((int32_t)sum, snug_channel_multiplier(&p->scales, scales, channel));
    return (int8_t)snug_clamp(snug_wrapping_add(scaled, p->output_zero), p->min, p->max);
}

SNUG_SCALAR_INLINE void multiply_dense_vector(const snug_scalar_dense_params *p, const dense_operands *operands,
                                              const int8_t *input, int8_t *output) {
    snug_scalar_dots dots = {.input_zero = p->input_zero};
    for (uint32_t first = 0, count = 0; first < p->channels; first += count) {
        if (!first || p->channels - first < SNUG_SCALAR_DOTS) {
            count = p->channels - first < SNUG_SCALAR_DOTS ? p->channels - first : SNUG_SCALAR_DOTS;
            snug_scalar_aim_dots(&dots, count, p->depth);
        }
        for (uint32_t i = 0; i < count; i++) dots.sums[i] = operands->start ? operands->start[first + i] : 0;
        snug_scalar_add_dots(&dots, input, operands->weights + (size_t)first * p->depth, operands->values);
        for (uint32_t i = 0; i < count; i++) {
            if (operands->carry)
                operands->carry[first + i] = dots.sums[i];
            else
                output[first + i] = finish_dense_sum(p, operands->scales, first + i, dots.sums[i]);
        }
    }
}

snug_status snug_scalar_dense_s8(const snug_call *call) {
    const snug_scalar_dense_params *p = call->params;
    dense_operands operands = {snug_operand(call, SNUG_SCALAR_WEIGHTS), snug_operand(call, SNUG_SCALAR_BIAS), NULL,
                               snug_operand(call, SNUG_SCALAR_SCALES), p->depth};
    const int8_t *input = snug_first_row(call, SNUG_SCALAR_INPUT, p->row_values);
    int8_t *output = snug_first_row(call, SNUG_SCALAR_OUTPUT, p->row_vectors * p->channels);
    uint32_t vectors = snug_row_count(call) * p->row_vectors;
    if (!vectors) {
        uint32_t *carry = snug_operand(call, SNUG_SCALAR_SCRATCH);
        operands.weights += (size_t)call->first_row * p->row_values;
        operands.values = snug_row_count(call) * p->row_values;
        if (call->first_row) operands.start = carry;
        if (call->end_row * p->row_values < p->depth) operands.carry = carry;
        vectors = 1;
    }
    for (; vectors; vectors--, input += operands.values, output += p->channels)
        multiply_dense_vector(p, &operands, input, output);
    return SNUG_OK;
}
