#include "backends/scalar/kernels/products.h"

#if !SNUG_HAVE_ARMV6M
/* The filters whose sums fit in the core's registers together. */
#if defined(__arm__) || defined(__XTENSA__) || defined(__riscv_32e) || defined(__i386__)
enum { PAIR_FILTERS = 2 };
#else
enum { PAIR_FILTERS = 4 };
#endif

/* `joined` is the sum of the words as they are, and `second` that of their upper shares. */
typedef struct pair_sums {
    uint32_t joined, second;
} pair_sums;

/* The empty statement stops GCC from moving every load to the top of the loop, where they outnumber the registers. */
SNUG_SCALAR_INLINE void add_pair_products(pair_sums *sums, uint32_t even, uint32_t odd, const int8_t *weights) {
    uint32_t both = snug_scalar_times(even, weights[0]) + snug_scalar_times(odd, weights[1]);
    sums->joined += both;
    sums->second += (uint32_t)((int32_t)(both + 0x8000) >> 16);
    __asm__ volatile("" : "+r"(sums->joined), "+r"(sums->second));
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
    pair_sums a = {0, 0}, b = a, c = a, d = a;
    do {
#pragma GCC unroll 2
        for (size_t i = 0; i < 4; i += 2) {
            uint32_t even = x[i], odd = x[i + 1];
            add_pair_products(&a, even, odd, w + i);
            if (filters > 1) add_pair_products(&b, even, odd, w + depth + i);
            if (filters > 2) add_pair_products(&c, even, odd, w + 2 * depth + i);
            if (filters > 2) add_pair_products(&d, even, odd, w + 3 * depth + i);
        }
        w += 4;
    } while ((x += 4) != end);
    const snug_scalar_limits limits = job->limits;
    const snug_scalar_channel *channels = job->channels + at;
    finish_pair(a, channels, &limits, first, second);
    if (filters > 1) finish_pair(b, channels + 1, &limits, first, second);
    if (filters > 2) finish_pair(c, channels + 2, &limits, first, second);
    if (filters > 2) finish_pair(d, channels + 3, &limits, first, second);
}

void snug_scalar_multiply_pair(const snug_scalar_products *job, int8_t *first, int8_t *second) {
    uint32_t at = 0;
    for (; at + PAIR_FILTERS <= job->count; at += PAIR_FILTERS) multiply_pair_by(PAIR_FILTERS, job, at, first, second);
    for (; at < job->count; at++) multiply_pair_by(1, job, at, first, second);
}

/* An odd last filter is its own partner. */
void snug_scalar_multiply_single(const snug_scalar_products *job, int8_t *output) {
    const snug_scalar_limits limits = job->limits;
    const size_t depth = job->depth;
    for (uint32_t at = 0; at < job->count; at += 2) {
        uint32_t partner = at + 1 < job->count, a = 0, b = 0;
        const int8_t *v = job->weights + at * depth, *w = v + partner * depth;
        for (const uint32_t *x = job->values, *end = x + depth; x != end; x += 4, v += 4, w += 4) {
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; i++) a += snug_scalar_times(x[i], v[i]), b += snug_scalar_times(x[i], w[i]);
        }
        const snug_scalar_channel *channel = job->channels + at;
        output[channel->position] = snug_scalar_finish(a, channel, &limits);
        output[channel[partner].position] = snug_scalar_finish(b, channel + partner, &limits);
    }
}
#endif
