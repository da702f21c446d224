#include "backends/scalar/kernels/taps.h"

/* The channels whose sums fit in the core's registers together. */
enum { TAP_LANES = SNUG_SCALAR_THUMB1 ? 1 : 4 };

SNUG_SCALAR_INLINE void sum_tap_lanes(uint32_t lanes, const snug_scalar_taps *job, size_t pixel, uint32_t at,
                                      int8_t *output) {
    const int8_t *input = job->input + pixel * job->input_step + at, *weights = job->weights + at;
    const int32_t zero = job->input_zero;
    uint32_t sums[TAP_LANES] = {0};
    for (const snug_scalar_tap *tap = job->taps; tap != job->taps_end; tap++) {
        const int8_t *x = input + tap->value, *w = weights + tap->weight;
#pragma GCC unroll 4
        for (uint32_t lane = 0; lane < lanes; lane++) sums[lane] += (uint32_t)((x[lane] - zero) * w[lane]);
    }
    const snug_scalar_channel *channels = job->channels + at;
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < lanes; lane++)
        output[channels[lane].position] = snug_scalar_finish(sums[lane], channels + lane, &job->limits);
}

void snug_scalar_sum_taps(const snug_scalar_taps *job, int8_t *output, uint32_t pixels) {
    const snug_scalar_taps own = *job; /* a copy, which stores to the output cannot be thought to change */
    for (size_t pixel = 0; pixel < pixels; pixel++, output += own.output_step) {
        uint32_t at = 0;
        for (; TAP_LANES > 1 && at + TAP_LANES <= own.count; at += TAP_LANES)
            sum_tap_lanes(TAP_LANES, &own, pixel, at, output);
        for (; at < own.count; at++) sum_tap_lanes(1, &own, pixel, at, output);
    }
}
