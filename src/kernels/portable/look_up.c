#include "kernels/portable/look_up.h"

#include "kernels/lut16.h"

snug_status snug_look_up_bytes(const snug_call *call) {
    uint32_t row_bytes = ((const snug_map *)call->params)->row_elements;
    uint8_t *out = snug_first_row(call, 0, row_bytes);
    const uint8_t *in = snug_first_row(call, 1, row_bytes), *table = snug_operand(call, 2);
    for (uint32_t left = snug_row_count(call) * row_bytes; left; left--) *out++ = table[*in++];
    return SNUG_OK;
}

snug_status snug_look_up_lut16(const snug_call *call) {
    uint32_t row_elements = ((const snug_map *)call->params)->row_elements;
    int16_t *out = snug_first_row(call, 0, 2 * row_elements);
    const int16_t *in = snug_first_row(call, 1, 2 * row_elements), *lut16 = snug_operand(call, 2);
    for (uint32_t left = snug_row_count(call) * row_elements; left; left--) *out++ = snug_lut16_look_up(lut16, *in++);
    return SNUG_OK;
}
