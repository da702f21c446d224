#include "kernels/portable/range.h"

#include <string.h>

snug_status snug_range_f32(const snug_call *call) {
    const snug_real_range_params *p = call->params;
    float *output = snug_operand(call, 0);
    for (uint32_t i = 0; i < p->count; i++) output[i] = i ? output[i - 1] + p->step : p->start;
    return SNUG_OK;
}

snug_status snug_range_of_integers(const snug_call *call) {
    const snug_integer_range_params *p = call->params;
    uint8_t *output = snug_operand(call, 0);
    uint64_t value = (uint64_t)snug_join_words(p->start);
    for (uint32_t i = 0; i < p->count; i++, output += p->element_bytes) {
        memcpy(output, &value, p->element_bytes); /* the low bytes come first */
        value += (uint64_t)snug_join_words(p->step);
    }
    return SNUG_OK;
}
