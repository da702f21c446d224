#include "backends/tiny/kernels/look_up.h"

#include "backends/tiny/kernels/target.h"

#if SNUG_HAVE_TINY
snug_status snug_tiny_look_up_pairs(const snug_call *call) {
    uint32_t row_bytes = ((const snug_map *)call->params)->row_elements;
    uint8_t *out = snug_first_row(call, 0, row_bytes);
    const uint8_t *in = snug_first_row(call, 1, row_bytes), *table = snug_operand(call, 2);
    for (uint32_t left = snug_row_count(call) * row_bytes; left; left -= 2, in += 2, out += 2) {
        uint8_t first = table[in[0]], second = table[in[1]];
        out[0] = first;
        out[1] = second;
    }
    return SNUG_OK;
}
#endif
