#include "backends/helium/kernels/mean.h"

#include "backends/helium/kernels/lanes.h"
#include "kernels/portable/reduce.h"

#if SNUG_HAVE_HELIUM

snug_status snug_helium_sum_pixels_s8(const snug_call *call) {
    enum { OUTPUT, INPUT, CARRY };
    const snug_sum_params *sum = call->params;
    const snug_reduction *layout = (const void *)(sum + 1);
    int8_t *output = snug_operand(call, OUTPUT);
    const int8_t *input = snug_first_row(call, INPUT, layout->input_row);
    int32_t *carry = layout->rows ? snug_operand(call, CARRY) : NULL;
    uint32_t channels = layout->inner, pixels = layout->input_row / channels * snug_row_count(call);
    for (uint32_t channel = 0; channel < channels; channel += 4) {
        mve_pred16_t lanes = vctp32q(channels - channel);
        int32x4_t totals = call->first_row ? vldrwq_z_s32(carry + channel, lanes) : vdupq_n_s32(sum->start);
        const int8_t *from = input + channel;
        for (uint32_t left = pixels; left; left--, from += channels)
            totals = snug_helium_wrapping_add(totals, vldrbq_z_s32(from, lanes));
        if (call->end_row < layout->rows) {
            vstrwq_p_s32(carry + channel, totals, lanes);
            continue;
        }
        totals = vaddq_n_s32(snug_helium_rescale(totals, sum->multiplier), sum->output_zero_point);
        vstrbq_p_s32(output + channel, snug_helium_clamp(totals, INT8_MIN, INT8_MAX), lanes);
    }
    return SNUG_OK;
}

#endif
