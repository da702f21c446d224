#include "backends/arm_dsp/kernels/sums.h"

#include "backends/arm_dsp/kernels/dots.h"
#include "backends/arm_dsp/kernels/halves.h"
#include "backends/arm_dsp/kernels/nibbles.h"

#if SNUG_HAVE_ARM_DSP

void snug_dsp_sum_plain(int32_t *sums, const snug_filter_rows *rows, const int8_t *values, int32_t zero_point) {
    const int8_t *filter = rows->filters;
    snug_dsp_dots dots = {.step = rows->step, .leap = 2 * rows->step, .input_zero = zero_point};
    uint32_t left = rows->count;
    for (; left >= SNUG_DSP_LANES; left -= SNUG_DSP_LANES, sums += SNUG_DSP_LANES, filter += 2 * dots.leap) {
        dots.sums[0] = sums[0], dots.sums[1] = sums[1], dots.sums[2] = sums[2], dots.sums[3] = sums[3];
        snug_dsp_add_dots(&dots, values, filter, rows->depth);
        sums[0] = dots.sums[0], sums[1] = dots.sums[1], sums[2] = dots.sums[2], sums[3] = dots.sums[3];
    }
    for (; left; left--, sums++, filter += rows->step) {
        int32_t sum = 0;
        for (uint32_t i = 0; i < rows->depth; i++) sum = snug_wrapping_add(sum, (values[i] - zero_point) * filter[i]);
        *sums = snug_wrapping_add(*sums, sum);
    }
}

/* A nibble at the top of a halfword has its sign, and 4096 times its value. A sum has room for this many of those. */
enum { NIBBLE_RUN = 256 };

void snug_dsp_sum_nibbles(int32_t *sums, const snug_filter_rows *rows, const int8_t *values, int32_t zero_point) {
    snug_dsp_nibble_run run = {.offsets = snug_dsp_offsets(zero_point)};
    for (uint32_t row = 0; row < rows->count; row += 2) {
        run.step = row + 1 < rows->count ? rows->step : 0;
        for (uint32_t at = 0; at < rows->depth; at += NIBBLE_RUN) {
            run.filter = (const uint8_t *)rows->filters + row * rows->step + at / 2;
            run.values = values + at;
            run.end = values + snug_min((int32_t)(at + NIBBLE_RUN), (int32_t)rows->depth);
            snug_dsp_add_nibble_run(sums + row, &run);
        }
    }
}
#endif
