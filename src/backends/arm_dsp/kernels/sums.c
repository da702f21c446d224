#include "backends/arm_dsp/kernels/sums.h"

#include "backends/arm_dsp/kernels/dots.h"
#include "backends/arm_dsp/kernels/halves.h"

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
enum { NIBBLE_RUN = 256, NIBBLE_SCALE_BITS = 12 };

/* The two bytes of weights at the bottom of `word`, times four values. */
static inline int32_t add_nibble_products(int32_t sum, uint32_t word, uint32_t even, uint32_t odd, uint32_t tops) {
    word = snug_dsp_spread_bytes(word);
    return snug_dsp_add_products(snug_dsp_add_products(sum, word << 12 & tops, even), word << 8 & tops, odd);
}

SNUG_DSP_APART void sum_nibble_run(int32_t *sums, const uint8_t *first, uint32_t step, const int8_t *values,
                                   const int8_t *end, uint32_t offsets) {
    uint32_t tops = 0xf000f000;
    __asm__("" : "+r"(tops)); /* in a register, it can mask a shifted operand */
    int32_t a = 0, b = 0;
    for (; values != end; values += SNUG_NIBBLE_GROUP, first += SNUG_NIBBLE_GROUP / 2) {
        uint32_t one = snug_dsp_word_at(first), other = snug_dsp_word_at(first + step), word = snug_dsp_word_at(values);
        uint32_t even = snug_dsp_even_bytes(offsets, word), odd = snug_dsp_odd_bytes(offsets, word);
        a = add_nibble_products(a, one, even, odd, tops);
        b = add_nibble_products(b, other, even, odd, tops);
        word = snug_dsp_word_at(values + 4);
        even = snug_dsp_even_bytes(offsets, word), odd = snug_dsp_odd_bytes(offsets, word);
        a = add_nibble_products(a, one >> 16, even, odd, tops);
        b = add_nibble_products(b, other >> 16, even, odd, tops);
    }
    sums[0] = snug_wrapping_add(sums[0], a >> NIBBLE_SCALE_BITS);
    sums[1] = snug_wrapping_add(sums[1], b >> NIBBLE_SCALE_BITS);
}

void snug_dsp_sum_nibbles(int32_t *sums, const snug_filter_rows *rows, const int8_t *values, int32_t zero_point) {
    for (uint32_t row = 0; row < rows->count; row += 2) {
        const uint8_t *filter = (const uint8_t *)rows->filters + row * rows->step;
        for (uint32_t at = 0; at < rows->depth; at += NIBBLE_RUN)
            sum_nibble_run(sums + row, filter + at / 2, row + 1 < rows->count ? rows->step : 0, values + at,
                           values + snug_min((int32_t)(at + NIBBLE_RUN), (int32_t)rows->depth),
                           snug_dsp_offsets(zero_point));
    }
}
#endif
