#include "backends/scalar/kernels/taps.h"

/* The channels whose sums fit in the core's registers together. */
enum { TAP_LANES = SNUG_SCALAR_REGISTERS / 4 };

SNUG_SCALAR_INLINE void sum_tap_lanes(uint32_t lanes, const snug_scalar_taps *job, const int8_t *input,
                                      const int8_t *weights, uint32_t *to) {
    const int32_t zero = job->input_zero;
    uint32_t sums[TAP_LANES] = {0};
    for (const snug_scalar_tap *tap = job->taps, *end = job->taps_end; tap != end; tap++) {
        const int8_t *x = input + tap->value, *w = weights + tap->weight;
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < lanes; lane++) {
            sums[lane] += (uint32_t)((x[lane] - zero) * w[lane]);
            snug_scalar_settle(sums[lane]);
        }
    }
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < lanes; lane++) to[lane] = sums[lane];
}

/* Makes as many of the `left` channels as suit the registers, and returns how many. */
SNUG_SCALAR_APART uint32_t sum_tap_block(const snug_scalar_taps *job, const int8_t *input, const int8_t *weights,
                                         uint32_t left, uint32_t *sums) {
    if (left >= TAP_LANES) {
        sum_tap_lanes(TAP_LANES, job, input, weights, sums);
        return TAP_LANES;
    }
    if (TAP_LANES > 4 && left >= TAP_LANES / 2) {
        sum_tap_lanes(TAP_LANES / 2, job, input, weights, sums);
        return TAP_LANES / 2;
    }
    sum_tap_lanes(1, job, input, weights, sums);
    return 1;
}

void snug_scalar_sum_taps(const snug_scalar_taps *job, int8_t *output, uint32_t pixels) {
    const snug_scalar_limits limits = job->limits;
    uint32_t sums[TAP_LANES];
    for (size_t pixel = 0; pixel < pixels; pixel++, output += job->output_step) {
        const int8_t *input = job->input + pixel * job->input_step;
        const snug_scalar_channel *channel = job->channels;
        for (uint32_t at = 0, lanes; at < job->count; at += lanes) {
            lanes = sum_tap_block(job, input + at, job->weights + at, job->count - at, sums);
            for (const uint32_t *sum = sums; sum != sums + lanes; sum++, channel++)
                output[channel->position] = snug_scalar_finish(*sum, channel, &limits);
        }
    }
}
