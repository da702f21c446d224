#include "backends/helium/kernels/mean.h"

#include "backends/helium/kernels/lanes.h"
#include "kernels/portable/reduce.h"

#if SNUG_HAVE_HELIUM

SNUG_SPECIALIZED int32x4_t finish_helium_sums(snug_type type, const snug_sum_params *sum, int32x4_t totals) {
    totals =
        snug_helium_wrapping_add(snug_helium_rescale(totals, sum->multiplier), vdupq_n_s32(sum->output_zero_point));
    return snug_helium_clamp(totals, snug_stored_min(type), snug_stored_max(type));
}

/* The total of an image of one channel, in every lane. */
SNUG_SPECIALIZED int32x4_t sum_helium_run(snug_type type, int32x4_t totals, const int8_t *from, uint32_t count) {
    int32_t total = 0;
    for (int32_t left = (int32_t)(count * snug_stored_bytes(type)); left > 0; left -= 16, from += 16) {
        int8x16_t bytes = vldrbq_z_s8(from, vctp8q((uint32_t)left));
        total = type == SNUG_INT8 ? vaddvaq_s8(total, bytes) : vaddvaq_s16(total, vreinterpretq_s16_s8(bytes));
    }
    return snug_helium_wrapping_add(totals, vdupq_n_s32(total));
}

SNUG_SPECIALIZED void sum_eight_channels(snug_type type, const snug_sum_params *sum, const snug_pixel_sums *sums,
                                         uint32_t channel) {
    const uint32_t width = snug_stored_bytes(type);
    int32x4_t low = vdupq_n_s32(sum->start), high = low;
    if (sums->resumes) low = vldrwq_s32(sums->carry + channel), high = vldrwq_s32(sums->carry + channel + 4);
    const int8_t *from = sums->input + channel * width;
    uint32_t left = sums->pixels;
    do {
        low = snug_helium_wrapping_add(low, snug_helium_load_lanes(type, from));
        high = snug_helium_wrapping_add(high, snug_helium_load_lanes(type, from + 4 * width));
        from += sums->channels * width;
    } while (--left);
    if (sums->finishes) {
        snug_helium_store_lanes(type, sums->output + channel * width, finish_helium_sums(type, sum, low));
        snug_helium_store_lanes(type, sums->output + (channel + 4) * width, finish_helium_sums(type, sum, high));
    } else {
        vstrwq_s32(sums->carry + channel, low);
        vstrwq_s32(sums->carry + channel + 4, high);
    }
}

SNUG_SPECIALIZED void sum_last_channels(snug_type type, const snug_sum_params *sum, const snug_pixel_sums *sums,
                                        uint32_t channel) {
    const uint32_t width = snug_stored_bytes(type);
    mve_pred16_t lanes = vctp32q(sums->channels - channel);
    int32x4_t totals = sums->resumes ? vldrwq_z_s32(sums->carry + channel, lanes) : vdupq_n_s32(sum->start);
    const int8_t *from = sums->input + channel * width;
    if (sums->channels == 1)
        totals = sum_helium_run(type, totals, from, sums->pixels);
    else
        for (uint32_t left = sums->pixels; left; left--, from += sums->channels * width)
            totals = snug_helium_wrapping_add(totals, snug_helium_load_some_lanes(type, from, lanes));
    if (sums->finishes)
        snug_helium_store_some_lanes(type, sums->output + channel * width, finish_helium_sums(type, sum, totals),
                                     lanes);
    else
        vstrwq_p_s32(sums->carry + channel, totals, lanes);
}

SNUG_SPECIALIZED snug_status sum_helium_pixels(snug_type type, const snug_call *call) {
    const snug_sum_params sum = *(const snug_sum_params *)call->params;
    snug_pixel_sums sums = snug_open_pixel_sums(call, snug_stored_bytes(type));
    const uint32_t pixel_bytes = sums.channels * snug_stored_bytes(type);
    for (; sums.images; sums.images--, sums.input += sums.pixels * pixel_bytes, sums.output += pixel_bytes) {
        uint32_t channel = 0;
        for (; sums.channels - channel >= 8; channel += 8) sum_eight_channels(type, &sum, &sums, channel);
        for (; channel < sums.channels; channel += 4) sum_last_channels(type, &sum, &sums, channel);
    }
    return SNUG_OK;
}

snug_status snug_helium_sum_pixels_s8(const snug_call *call) { return sum_helium_pixels(SNUG_INT8, call); }
snug_status snug_helium_sum_pixels_s16(const snug_call *call) { return sum_helium_pixels(SNUG_INT16, call); }

#endif
