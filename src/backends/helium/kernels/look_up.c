#include "backends/helium/kernels/look_up.h"

#include "backends/helium/kernels/lanes.h"
#include "kernels/map.h"

#if SNUG_HAVE_HELIUM

snug_status snug_helium_look_up_bytes(const snug_call *call) {
    uint32_t row_bytes = ((const snug_map *)call->params)->row_elements;
    uint8_t *out = snug_first_row(call, 0, row_bytes);
    const uint8_t *in = snug_first_row(call, 1, row_bytes), *table = snug_operand(call, 2);
    uint32_t count = snug_row_count(call) * row_bytes;
    for (const uint8_t *end = in + count / 32 * 32; in != end; in += 32, out += 32) {
        uint8x16_t low = vldrbq_u8(in), high = vldrbq_u8(in + 16);
        low = vldrbq_gather_offset_u8(table, low);
        high = vldrbq_gather_offset_u8(table, high);
        vstrbq_u8(out, low);
        vstrbq_u8(out + 16, high);
    }
    for (int32_t left = (int32_t)(count % 32); left > 0; left -= 16, in += 16, out += 16) {
        mve_pred16_t lanes = vctp8q((uint32_t)left);
        vstrbq_p_u8(out, vldrbq_gather_offset_u8(table, vldrbq_z_u8(in, lanes)), lanes);
    }
    return SNUG_OK;
}

#endif
