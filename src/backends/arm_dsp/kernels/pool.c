#include "backends/arm_dsp/kernels/pool.h"

#include "backends/arm_dsp/kernels/job.h"
#include <float.h>

#if SNUG_HAVE_ARM_DSP

/* One output pixel's window: bytes [first, end) of each line. */
typedef struct dsp_pool_window {
    const int8_t *lines[SNUG_DSP_POOL_HEIGHT];
    uint32_t line_count, first, end;
    const snug_pool_params *params;
} dsp_pool_window;

/* Halves round away from zero. */
static inline int8_t dsp_pool_mean(int32_t sum, int32_t count) {
    int32_t sign = sum >> 31;
    return (int8_t)((sum + ((count / 2) ^ sign) - sign) / count);
}

SNUG_DSP_INLINE void pool_dsp_pixel(bool mean, const dsp_pool_window *window, uint32_t channels, int8_t *out) {
    uint32_t first = window->first, span = window->end - first, last = channels - SNUG_DSP_LANES;
    int32_t count = mean ? snug_max((int32_t)(span / channels * window->line_count), 1) : 0;
    for (uint32_t channel = 0;; channel += SNUG_DSP_LANES) {
        if (channel > last) channel = last;
        uint32_t even = mean ? 0 : 0x80808080u, odd = 0, word;
        for (uint32_t line = 0; line < window->line_count; line++) {
            const int8_t *at = window->lines[line] + first + channel;
            uint32_t offset = 0;
            do {
                memcpy(&word, at + offset, sizeof word);
                if (mean)
                    snug_dsp_add_lanes(&even, &odd, word);
                else
                    __asm__("ssub8 %1, %0, %2\n\tsel %0, %0, %2" : "+r"(even), "=&r"(odd) : "r"(word) : "cc");
            } while ((offset += channels) != span);
        }
        if (mean) {
            out[channel] = dsp_pool_mean((int16_t)even, count);
            out[channel + 1] = dsp_pool_mean((int16_t)odd, count);
            out[channel + 2] = dsp_pool_mean((int32_t)even >> 16, count);
            out[channel + 3] = dsp_pool_mean((int32_t)odd >> 16, count);
        } else {
            memcpy(out + channel, &even, sizeof even);
        }
        if (channel == last) return;
    }
}

SNUG_DSP_APART void pool_dsp_greatest(const dsp_pool_window *window, uint32_t channels, int8_t *out) {
    pool_dsp_pixel(false, window, channels, out);
}

SNUG_DSP_APART void pool_dsp_mean(const dsp_pool_window *window, uint32_t channels, int8_t *out) {
    pool_dsp_pixel(true, window, channels, out);
}

/* Two channels at a time; the last two may overlap those before. As in the portable kernel, NaN is passed over. */
SNUG_DSP_APART void pool_dsp_greatest_reals(const dsp_pool_window *window, uint32_t bytes, int8_t *out) {
    const float max = window->params->max.real, min = snug_clamp_real(-FLT_MAX, window->params->min.real, max);
    for (uint32_t at = 0, last = bytes - 2 * sizeof(float);; at += 2 * sizeof(float)) {
        if (at > last) at = last;
        float even = min, odd = min;
        const int8_t *const *line = window->lines, *const *end = line + window->line_count;
        do {
            const int8_t *from = *line + window->first + at, *stop = *line + window->end;
            do {
                const float *pair = (const void *)from;
                if (pair[0] > even) even = pair[0];
                if (pair[1] > odd) odd = pair[1];
            } while ((from += bytes) < stop);
        } while (++line != end);
        float *pair = (void *)(out + at);
        pair[0] = even > max ? max : even;
        pair[1] = odd > max ? max : odd;
        if (at == last) return;
    }
}

/* `pool` is given the bytes of a pixel. */
static snug_status run_dsp_pool(const snug_call *call, uint32_t value_bytes,
                                void (*pool)(const dsp_pool_window *, uint32_t, int8_t *)) {
    const snug_pool_params *p = call->params;
    const snug_window *w = &p->window;
    uint32_t bytes = w->in_channels * value_bytes, row_bytes = w->out_width * bytes;
    snug_rows input;
    snug_operand_rows(call, SNUG_DSP_INPUT, w->in_width * bytes, &input);
    int8_t *out = snug_first_row(call, SNUG_DSP_OUTPUT, row_bytes);
    dsp_pool_window window;
    window.params = p;
    for (uint32_t row = call->first_row; row < call->end_row; row++) {
        snug_window_origin origin = snug_window_at(w, row);
        snug_taps lines = snug_clip_taps(origin.top, w->in_height, w->filter_height, 1);
        window.line_count = lines.count;
        for (uint32_t i = 0; i < lines.count; i++)
            window.lines[i] = snug_row(&input, origin.image_row + lines.first + i);
        int32_t left = -w->pad_left;
        for (const int8_t *end = out + row_bytes; out != end; out += bytes, left += w->stride_x) {
            window.first = (uint32_t)snug_max(left, 0) * bytes;
            window.end = (uint32_t)snug_min(left + w->filter_width, w->in_width) * bytes;
            pool(&window, bytes, out);
        }
        if (value_bytes == 1) snug_dsp_clamp_to(out - row_bytes, row_bytes, p->min.whole, p->max.whole);
    }
    return SNUG_OK;
}

snug_status snug_arm_dsp_max_pool_s8(const snug_call *call) { return run_dsp_pool(call, 1, pool_dsp_greatest); }
snug_status snug_arm_dsp_max_pool_f32(const snug_call *call) {
    return run_dsp_pool(call, sizeof(float), pool_dsp_greatest_reals);
}
snug_status snug_arm_dsp_average_pool_s8(const snug_call *call) { return run_dsp_pool(call, 1, pool_dsp_mean); }

SNUG_DSP_APART void add_pool_pixels(int32_t *sums, const int8_t *at, uint32_t channels, uint32_t pixels) {
    for (uint32_t count; pixels; pixels -= count) {
        count = pixels < SNUG_DSP_POOL_PIXELS ? pixels : SNUG_DSP_POOL_PIXELS;
        uint32_t even = 0, odd = 0, word;
        for (uint32_t offset = (pixels - count) * channels, end = pixels * channels; offset != end;
             offset += channels) {
            memcpy(&word, at + offset, sizeof word);
            snug_dsp_add_lanes(&even, &odd, word);
        }
        sums[0] += (int16_t)even;
        sums[1] += (int16_t)odd;
        sums[2] += (int32_t)even >> 16;
        sums[3] += (int32_t)odd >> 16;
    }
}

snug_status snug_arm_dsp_global_average_s8(const snug_call *call) {
    const snug_pool_params *p = call->params;
    uint32_t channels = p->window.in_channels, pixels = snug_row_count(call) * p->window.in_width;
    const int8_t *input = snug_first_row(call, SNUG_DSP_INPUT, p->window.in_width * channels);
    int32_t *carry = snug_operand(call, SNUG_DSP_SCRATCH), count = p->window.in_height * p->window.in_width;
    int8_t *output = call->end_row == p->window.in_height ? snug_operand(call, SNUG_DSP_OUTPUT) : NULL;
    for (uint32_t channel = 0; channel < channels; channel += SNUG_DSP_LANES) {
        int32_t uncarried[SNUG_DSP_LANES] = {0}, *sums = carry ? carry + channel : uncarried;
        if (!call->first_row) sums[0] = sums[1] = sums[2] = sums[3] = 0;
        add_pool_pixels(sums, input + channel, channels, pixels);
        for (uint32_t lane = 0; output && lane < SNUG_DSP_LANES; lane++)
            output[channel + lane] = (int8_t)snug_clamp(dsp_pool_mean(sums[lane], count), p->min.whole, p->max.whole);
    }
    return SNUG_OK;
}
#endif
