#include "backends/helium/kernels/requantize.h"

#include "backends/helium/kernels/lanes.h"
#include "kernels/elements.h"
#include "kernels/portable/convert.h"

#if SNUG_HAVE_HELIUM

SNUG_SPECIALIZED int32x4_t requantize_lanes(const snug_requantize_params *params, snug_type to, int32x4_t lanes) {
    lanes = snug_helium_rescale(vsubq_n_s32(lanes, params->input_zero_point), params->multiplier);
    return snug_helium_clamp(vaddq_n_s32(lanes, params->output_zero_point), snug_stored_min(to), snug_stored_max(to));
}

SNUG_SPECIALIZED snug_status requantize_bytes(const snug_call *call, snug_type from, snug_type to) {
    const snug_requantize_params params = *(const snug_requantize_params *)call->params;
    int8_t *out = snug_first_row(call, 0, params.map.row_elements);
    const int8_t *in = snug_first_row(call, 1, params.map.row_elements);
    uint32_t count = snug_row_count(call) * params.map.row_elements;
    for (const int8_t *end = in + count / 4 * 4; in != end; in += 4, out += 4) {
        int32x4_t lanes = from == SNUG_INT8 ? vldrbq_s32(in) : vreinterpretq_s32_u32(vldrbq_u32((const uint8_t *)in));
        vstrbq_s32(out, requantize_lanes(&params, to, lanes));
    }
    for (uint32_t i = 0; i < count % 4; i++)
        out[i] = (int8_t)vgetq_lane_s32(requantize_lanes(&params, to, vdupq_n_s32(snug_get_stored(from, in, i))), 0);
    return SNUG_OK;
}

snug_status snug_helium_requantize_s8_to_s8(const snug_call *call) {
    return requantize_bytes(call, SNUG_INT8, SNUG_INT8);
}
snug_status snug_helium_requantize_u8_to_s8(const snug_call *call) {
    return requantize_bytes(call, SNUG_UINT8, SNUG_INT8);
}
snug_status snug_helium_requantize_s8_to_u8(const snug_call *call) {
    return requantize_bytes(call, SNUG_INT8, SNUG_UINT8);
}

#endif
