#include "backends/arm_dsp/kernels/sum.h"

#include "backends/arm_dsp/kernels/job.h"
#include "kernels/portable/reduce.h"

#if SNUG_HAVE_ARM_DSP

/* Adds four channels of every pixel to their totals. Two channels share a register, for as long as 16 bits hold them.
 */
SNUG_DSP_INLINE void add_dsp_channels(int32_t *totals, const int8_t *at, uint32_t channels, uint32_t pixels) {
    enum { MOST_PIXELS = 256 };
    do {
        uint32_t count = pixels < MOST_PIXELS ? pixels : MOST_PIXELS, even = 0, odd = 0, word, next;
        pixels -= count;
        if (count % 2) {
            memcpy(&word, at, sizeof word);
            snug_dsp_add_lanes(&even, &odd, word);
            at += channels;
        }
        for (count /= 2; count; count--, at += 2 * channels) {
            memcpy(&word, at, sizeof word);
            memcpy(&next, at + channels, sizeof next);
            snug_dsp_add_lanes(&even, &odd, word);
            snug_dsp_add_lanes(&even, &odd, next);
        }
        totals[0] = snug_wrapping_add(totals[0], (int16_t)even);
        totals[1] = snug_wrapping_add(totals[1], (int16_t)odd);
        totals[2] = snug_wrapping_add(totals[2], (int32_t)even >> 16);
        totals[3] = snug_wrapping_add(totals[3], (int32_t)odd >> 16);
    } while (pixels);
}

static int32_t add_dsp_channel(int32_t total, const int8_t *at, uint32_t channels, uint32_t pixels) {
    for (uint32_t word; channels == 1 && pixels >= sizeof word; pixels -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        __asm__("usada8 %0, %1, %2, %0" : "+r"(total) : "r"(word ^ 0x80808080u), "r"(0));
        total = snug_wrapping_add(total, 4 * INT8_MIN);
    }
    for (; pixels; pixels--, at += channels) total = snug_wrapping_add(total, *at);
    return total;
}

/* Adds the call's pixels to totals that are kept in memory. */
static void add_dsp_pixels(int32_t *totals, uint32_t count, const int8_t *at, const snug_pixel_sums *sums) {
    const uint32_t channels = sums->channels, pixels = sums->pixels;
    for (; count >= SNUG_DSP_LANES; count -= SNUG_DSP_LANES, totals += SNUG_DSP_LANES, at += SNUG_DSP_LANES)
        add_dsp_channels(totals, at, channels, pixels);
    for (; count; count--, totals++) *totals = add_dsp_channel(*totals, at++, channels, pixels);
}

SNUG_DSP_APART void finish_dsp_sums(int8_t *out, const int32_t *totals, uint32_t count, const snug_sum_params *sum) {
    const snug_dsp_multiplier multiplier = snug_dsp_make_multiplier(sum->multiplier);
    const int32_t zero = sum->output_zero_point;
    const int8_t *end = out + count;
    if (sum->multiplier.shift < 0) {
        /* A mean's mantissa may be under a half, and doubled it is then the multiplier itself and not its excess. */
        const int32_t whole = multiplier.excess >> 31;
        do {
            int32_t total = *totals++;
            __asm__("smmlar %0, %0, %1, %2" : "+r"(total) : "r"(multiplier.excess), "r"(total & whole));
            __asm__("add %0, %0, %0, asr #31\n\tsmmlsr %0, %0, %1, %2\n\tssat %0, #8, %0"
                    : "+&r"(total)
                    : "r"(multiplier.power), "r"(zero)
                    : "cc");
            *out++ = (int8_t)total;
        } while (out != end);
    }
    while (out != end)
        *out++ =
            (int8_t)snug_clamp(snug_wrapping_add(snug_rescale(*totals++, sum->multiplier), zero), INT8_MIN, INT8_MAX);
}

snug_status snug_arm_dsp_sum_pixels_s8(const snug_call *call) {
    enum { UNCARRIED = 16 };
    const snug_sum_params *sum = call->params;
    snug_pixel_sums sums = snug_open_pixel_sums(call, 1);
    int32_t uncarried[UNCARRIED];
    for (; sums.images; sums.images--, sums.input += sums.pixels * sums.channels, sums.output += sums.channels) {
        for (uint32_t channel = 0, count; channel < sums.channels; channel += count) {
            count = sums.channels - channel;
            if (!sums.carry && count > UNCARRIED) count = UNCARRIED;
            int32_t *totals = sums.carry ? sums.carry : uncarried;
            for (uint32_t i = 0; !sums.resumes && i < count; i++) totals[i] = sum->start;
            add_dsp_pixels(totals, count, sums.input + channel, &sums);
            if (sums.finishes) finish_dsp_sums(sums.output + channel, totals, count, sum);
        }
    }
    return SNUG_OK;
}
#endif
