#include "kernels/portable/linear_sum.h"

#include "kernels/fixed.h"

static snug_status linear_sum_span(const void *params, const snug_element_span *span) {
    const snug_linear_sum_params sum = *(const snug_linear_sum_params *)params;
    const int8_t *a = span->inputs[0], *b = span->inputs[1];
    uint32_t a_step = span->steps[0], b_step = span->steps[1];
    for (int8_t *out = span->output, *end = out + span->count; out != end; a += a_step, b += b_step)
        *out++ =
            (int8_t)snug_clamp((*a * sum.weights[0] + *b * sum.weights[1] + sum.offset) >> sum.shift, sum.min, sum.max);
    return SNUG_OK;
}

snug_status snug_linear_sum_s8(const snug_call *call) {
    return snug_for_spans(call, sizeof(snug_linear_sum_params), 2, linear_sum_span);
}
