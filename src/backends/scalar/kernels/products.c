#include "backends/scalar/kernels/products.h"

#if !SNUG_HAVE_ARMV6M
/* The filters whose sums fit in the core's registers together. */
enum { PAIR_FILTERS = SNUG_SCALAR_REGISTERS / 8 };

/* Added to each two products, this keeps the first pixel's share from borrowing. */
enum { PAIR_LIFT = 0x8000 };

/* `joined` is the sum of the lifted words, and `second` that of their upper shares. */
typedef struct pair_sums {
    uint32_t joined, second;
} pair_sums;

SNUG_SCALAR_INLINE void add_pair_products(pair_sums *sums, uint32_t even, uint32_t odd, const int8_t *weights) {
    uint32_t both = PAIR_LIFT + snug_scalar_times(even, weights[0]) + snug_scalar_times(odd, weights[1]);
    sums->joined += both;
    sums->second += (uint32_t)((int32_t)both >> 16);
    snug_scalar_settle(sums->joined);
    snug_scalar_settle(sums->second);
}

SNUG_SCALAR_INLINE void add_pair_stretch(uint32_t filters, size_t length, pair_sums *sums, const uint32_t *x,
                                         const int8_t *w, size_t depth) {
#pragma GCC unroll 4
    for (size_t i = 0; i < length; i += 2) {
        uint32_t even = x[i], odd = x[i + 1];
#pragma GCC unroll 4
        for (size_t filter = 0; filter < filters; filter++)
            add_pair_products(&sums[filter], even, odd, w + filter * depth + i);
    }
}

SNUG_SCALAR_INLINE void finish_pair(pair_sums sums, const snug_scalar_channel *channel,
                                    const snug_scalar_limits *limits, int8_t *first, int8_t *second) {
    const snug_scalar_channel own = *channel;
    first[own.position] = snug_scalar_finish(sums.joined - (sums.second << 16), &own, limits);
    second[own.position] = snug_scalar_finish(sums.second, &own, limits);
}

SNUG_SCALAR_INLINE void multiply_pair_by(uint32_t filters, const snug_scalar_products *job, uint32_t at, int8_t *first,
                                         int8_t *second) {
    const size_t depth = job->depth;
    const int8_t *w = job->weights + at * depth;
    const uint32_t *x = job->values, *end = x + depth;
    pair_sums sums[PAIR_FILTERS];
#pragma GCC unroll 4
    for (size_t filter = 0; filter < filters; filter++) sums[filter] = (pair_sums){0 - job->depth / 2 * PAIR_LIFT, 0};
    /* Where the filters need many pointers, moving them half as often is worth the code. */
    for (; filters > 2 && x != end - depth % 8; x += 8, w += 8) add_pair_stretch(filters, 8, sums, x, w, depth);
    for (; x != end; x += 4, w += 4) add_pair_stretch(filters, 4, sums, x, w, depth);
    const snug_scalar_limits limits = job->limits;
    const snug_scalar_channel *channels = job->channels + at;
#pragma GCC unroll 4
    for (size_t filter = 0; filter < filters; filter++)
        finish_pair(sums[filter], channels + filter, &limits, first, second);
}

void snug_scalar_multiply_pair(const snug_scalar_products *job, int8_t *first, int8_t *second) {
    uint32_t at = 0;
    for (; at + PAIR_FILTERS <= job->count; at += PAIR_FILTERS) multiply_pair_by(PAIR_FILTERS, job, at, first, second);
    for (; at < job->count; at++) multiply_pair_by(1, job, at, first, second);
}

SNUG_SCALAR_INLINE void multiply_single_by(uint32_t filters, const snug_scalar_products *job, uint32_t at,
                                           int8_t *output) {
    const size_t depth = job->depth;
    const int8_t *w = job->weights + at * depth;
    const uint32_t *x = job->values, *end = x + depth;
    uint32_t sums[PAIR_FILTERS] = {0};
    do {
#pragma GCC unroll 4
        for (size_t filter = 0; filter < filters; filter++) {
            const int8_t *own = w + filter * depth;
            sums[filter] += snug_scalar_times(x[0], own[0]) + snug_scalar_times(x[1], own[1]) +
                            snug_scalar_times(x[2], own[2]) + snug_scalar_times(x[3], own[3]);
            snug_scalar_settle(sums[filter]);
        }
        w += 4;
    } while ((x += 4) != end);
    const snug_scalar_limits limits = job->limits;
    const snug_scalar_channel *channels = job->channels + at;
#pragma GCC unroll 4
    for (size_t filter = 0; filter < filters; filter++)
        output[channels[filter].position] = snug_scalar_finish(sums[filter], channels + filter, &limits);
}

void snug_scalar_multiply_single(const snug_scalar_products *job, int8_t *output) {
    uint32_t at = 0;
    for (; at + PAIR_FILTERS <= job->count; at += PAIR_FILTERS) multiply_single_by(PAIR_FILTERS, job, at, output);
    for (; at < job->count; at++) multiply_single_by(1, job, at, output);
}
#endif
