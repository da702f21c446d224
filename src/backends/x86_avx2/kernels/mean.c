#include "backends/x86_avx2/kernels/mean.h"

#include "backends/x86_avx2/kernels/lanes.h"
#if SNUG_HAVE_X86_AVX2

/* The sums over an image of up to eight channels. Lanes past them hold anything. */
SNUG_AVX2_INLINE __m256i sum_avx2_channels(const snug_pixel_sums *sums, size_t channel) {
    const int8_t *from = sums->input + channel;
    size_t left = (size_t)sums->pixels * sums->channels - channel;
    __m256i totals = _mm256_setzero_si256();
    if (sums->channels == 1) {
        int32_t total = 0;
        for (size_t i = 0; i < left; i++) total = snug_wrapping_add(total, from[i]);
        return _mm256_set1_epi32(total);
    }
    for (size_t at = 0; at < left; at += sums->channels) {
        __m128i bytes = left - at >= 8 ? _mm_loadu_si64(from + at) : snug_avx2_load_bytes(from + at, left - at);
        totals = _mm256_add_epi32(totals, _mm256_cvtepi8_epi32(bytes));
    }
    return totals;
}

SNUG_AVX2 snug_status snug_avx2_sum_pixels_s8(const snug_call *call) {
    const snug_sum_params *sum = call->params;
    snug_avx2_multipliers to_output = snug_avx2_same_multipliers(sum->multiplier);
    snug_avx2_limits limits = snug_avx2_make_limits((int16_t)sum->output_zero_point, INT8_MIN, INT8_MAX);
    __m256i start = _mm256_set1_epi32(sum->start);
    for (snug_pixel_sums sums = snug_open_pixel_sums(call, 1); sums.images; sums.images--) {
        for (size_t channel = 0; channel < sums.channels; channel += 8) {
            size_t count = sums.channels - channel < 8 ? sums.channels - channel : 8;
            __m256i totals = _mm256_add_epi32(sums.resumes ? snug_avx2_load_words(sums.carry + channel, count) : start,
                                              sum_avx2_channels(&sums, channel));
            if (sums.finishes) {
                __m256i scaled = snug_avx2_rescale(totals, &to_output);
                snug_avx2_store_bytes(sums.output + channel, snug_avx2_narrow(scaled, scaled, &limits), count);
            } else {
                snug_avx2_store_words(sums.carry + channel, totals, count);
            }
        }
        sums.input += (size_t)sums.pixels * sums.channels;
        sums.output += sums.channels;
    }
    return SNUG_OK;
}

#endif
