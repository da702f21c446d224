#include "kernels/portable/look_up.h"

#include "kernels/lut16.h"

static inline void look_up_four(uint8_t *out, const uint8_t *in, const uint8_t *table) {
    uint32_t a = in[0], b = in[1], c = in[2], d = in[3];
    a = table[a], b = table[b], c = table[c], d = table[d];
    out[0] = (uint8_t)a, out[1] = (uint8_t)b, out[2] = (uint8_t)c, out[3] = (uint8_t)d;
}

snug_status snug_look_up_bytes(const snug_call *call) {
    uint32_t row_bytes = ((const snug_map *)call->params)->row_elements;
    uint8_t *out = snug_first_row(call, 0, row_bytes);
    const uint8_t *in = snug_first_row(call, 1, row_bytes), *table = snug_operand(call, 2);
    uint32_t count = snug_row_count(call) * row_bytes;
    /* Loads come in runs and none waits for the one before it, which halves the time on an in-order core. */
    for (const uint8_t *end = in + count / 16 * 16; in != end; in += 16, out += 16) {
        look_up_four(out, in, table);
        look_up_four(out + 4, in + 4, table);
        look_up_four(out + 8, in + 8, table);
        look_up_four(out + 12, in + 12, table);
    }
    for (count %= 16; count; count--) *out++ = table[*in++];
    return SNUG_OK;
}

snug_status snug_look_up_lut16(const snug_call *call) {
    uint32_t row_elements = ((const snug_map *)call->params)->row_elements;
    int16_t *out = snug_first_row(call, 0, 2 * row_elements);
    const int16_t *in = snug_first_row(call, 1, 2 * row_elements), *lut16 = snug_operand(call, 2);
    for (uint32_t left = snug_row_count(call) * row_elements; left; left--) *out++ = snug_lut16_look_up(lut16, *in++);
    return SNUG_OK;
}
