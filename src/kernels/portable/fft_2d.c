#include "kernels/portable/fft_2d.h"

#include "kernels/portable/complex.h"
#include <string.h>

enum { FFT_2D_OUTPUT, FFT_2D_INPUT, FFT_2D_TABLE, FFT_2D_SCRATCH };

static uint32_t fft_bin_count(const snug_fft_2d_params *p) { return p->line.length / 2 + 1; }

/* Transforms the first half of `work`, and returns whichever half then holds the result.
 *
 * Between passes, work[k * runs + r] is bin k of the transform of points r, r + runs, r + 2 runs and so on. A pass
 * merges those transforms by the least prime factor of `runs`. */
static const snug_complex *fft_of_any_length(snug_complex *work, uint32_t length, const snug_complex *turns) {
    snug_complex *from = work, *to = work + length;
    for (uint32_t runs = length, span = 1, radix = 2; runs > 1; span *= radix) {
        while (runs % radix) radix++;
        runs /= radix;
        for (uint32_t bin = 0, at = 0; bin < span * radix; bin++) {
            const snug_complex *parts = from + (size_t)(bin % span) * radix * runs;
            for (uint32_t run = 0; run < runs; run++) {
                snug_complex sum = parts[run];
                for (uint32_t part = 1, turn = 0; part < radix; part++) {
                    turn += bin * runs;
                    if (turn >= length) turn -= length;
                    snug_complex term = snug_complex_product(parts[part * runs + run], turns[turn]);
                    sum = (snug_complex){sum.re + term.re, sum.im + term.im};
                }
                to[at++] = sum;
            }
        }
        snug_complex *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

typedef void fft_line_method(const snug_call *call, const float *samples, snug_complex *bins);

static void fft_quick_line(const snug_call *call, const float *samples, snug_complex *bins) {
    snug_real_fft_frame_f32(call->params, snug_operand(call, FFT_2D_TABLE), samples, &bins->re);
}

static void fft_any_line(const snug_call *call, const float *samples, snug_complex *bins) {
    const snug_fft_2d_params *p = call->params;
    snug_complex *work = snug_operand(call, FFT_2D_SCRATCH);
    for (uint32_t i = 0; i < p->line.length; i++) work[i] = (snug_complex){i < p->line.samples ? samples[i] : 0, 0};
    memcpy(bins, fft_of_any_length(work, p->line.length, snug_operand(call, FFT_2D_TABLE)),
           fft_bin_count(p) * sizeof *bins);
}

static snug_status fft_each_line(const snug_call *call, fft_line_method *transform) {
    const snug_fft_2d_params *p = call->params;
    uint32_t bins = fft_bin_count(p), samples = p->in_height * p->in_width;
    snug_complex *out = snug_first_row(call, FFT_2D_OUTPUT, p->matrices * p->height * bins * (uint32_t)sizeof *out);
    const float *in = snug_first_row(call, FFT_2D_INPUT, p->matrices * samples * (uint32_t)sizeof *in);
    for (uint32_t left = snug_row_count(call) * p->matrices; left; left--, in += samples)
        for (uint32_t y = 0; y < p->height; y++, out += bins) {
            if (y < p->in_height)
                transform(call, in + (size_t)y * p->in_width, out);
            else
                memset(out, 0, bins * sizeof *out);
        }
    return SNUG_OK;
}

snug_status snug_fft_lines_f32(const snug_call *call) { return fft_each_line(call, fft_quick_line); }
snug_status snug_fft_any_lines_f32(const snug_call *call) { return fft_each_line(call, fft_any_line); }

snug_status snug_fft_columns_c64(const snug_call *call) {
    const snug_fft_2d_params *p = call->params;
    uint32_t bins = fft_bin_count(p), points = p->height * bins;
    uint32_t row_bytes = p->matrices * points * (uint32_t)sizeof(snug_complex);
    snug_complex *out = snug_first_row(call, FFT_2D_OUTPUT, row_bytes), *work = snug_operand(call, FFT_2D_SCRATCH);
    const snug_complex *in = snug_first_row(call, FFT_2D_INPUT, row_bytes), *turns = snug_operand(call, FFT_2D_TABLE);
    for (uint32_t left = snug_row_count(call) * p->matrices; left; left--, in += points, out += points)
        for (uint32_t x = 0; x < bins; x++) {
            for (uint32_t y = 0; y < p->height; y++) work[y] = in[y * bins + x];
            const snug_complex *column = fft_of_any_length(work, p->height, turns);
            for (uint32_t y = 0; y < p->height; y++) out[y * bins + x] = column[y];
        }
    return SNUG_OK;
}
