#include "backends/helium/kernels/mean.h"

#include "backends/helium/kernels/lanes.h"
#include "kernels/portable/reduce.h"

#if SNUG_HAVE_HELIUM

static inline int32x4_t finish_helium_sums(const snug_sum_params *sum, int32x4_t totals) {
    totals = snug_helium_rescale(totals, sum->multiplier);
    return snug_helium_clamp(snug_helium_wrapping_add(totals, vdupq_n_s32(sum->output_zero_point)), INT8_MIN, INT8_MAX);
}

/* The total of an image of one channel, in every lane. */
static inline int32x4_t sum_helium_bytes(int32x4_t totals, const int8_t *from, uint32_t count) {
    int32_t total = 0;
    for (; count > sizeof(int8x16_t); count -= sizeof(int8x16_t), from += sizeof(int8x16_t))
        total = vaddvaq_s8(total, vldrbq_s8(from));
    return snug_helium_wrapping_add(totals, vdupq_n_s32(vaddvaq_s8(total, vldrbq_z_s8(from, vctp8q(count)))));
}

static inline void sum_eight_channels(const snug_sum_params *sum, const snug_pixel_sums *sums, uint32_t channel) {
    int32x4_t low = vdupq_n_s32(sum->start), high = low;
    if (sums->resumes) low = vldrwq_s32(sums->carry + channel), high = vldrwq_s32(sums->carry + channel + 4);
    const int8_t *from = sums->input + channel;
    uint32_t left = sums->pixels;
    do {
        low = snug_helium_wrapping_add(low, vldrbq_s32(from));
        high = snug_helium_wrapping_add(high, vldrbq_s32(from + 4));
        from += sums->channels;
    } while (--left);
    if (sums->finishes) {
        vstrbq_s32(sums->output + channel, finish_helium_sums(sum, low));
        vstrbq_s32(sums->output + channel + 4, finish_helium_sums(sum, high));
    } else {
        vstrwq_s32(sums->carry + channel, low);
        vstrwq_s32(sums->carry + channel + 4, high);
    }
}

static inline void sum_last_channels(const snug_sum_params *sum, const snug_pixel_sums *sums, uint32_t channel) {
    mve_pred16_t lanes = vctp32q(sums->channels - channel);
    int32x4_t totals = sums->resumes ? vldrwq_z_s32(sums->carry + channel, lanes) : vdupq_n_s32(sum->start);
    const int8_t *from = sums->input + channel;
    if (sums->channels == 1)
        totals = sum_helium_bytes(totals, from, sums->pixels);
    else
        for (uint32_t left = sums->pixels; left; left--, from += sums->channels)
            totals = snug_helium_wrapping_add(totals, vldrbq_z_s32(from, lanes));
    if (sums->finishes)
        vstrbq_p_s32(sums->output + channel, finish_helium_sums(sum, totals), lanes);
    else
        vstrwq_p_s32(sums->carry + channel, totals, lanes);
}

snug_status snug_helium_sum_pixels_s8(const snug_call *call) {
    const snug_sum_params sum = *(const snug_sum_params *)call->params;
    snug_pixel_sums sums = snug_open_pixel_sums(call);
    for (; sums.images; sums.images--, sums.input += sums.pixels * sums.channels, sums.output += sums.channels) {
        uint32_t channel = 0;
        for (; sums.channels - channel >= 8; channel += 8) sum_eight_channels(&sum, &sums, channel);
        for (; channel < sums.channels; channel += 4) sum_last_channels(&sum, &sums, channel);
    }
    return SNUG_OK;
}

#endif
