#include "kernels/arm_dsp/tiles.h"

#include "kernels/arm_dsp/dots.h"

#if SNUG_HAVE_ARM_DSP
#include "kernels/portable/conv.h"
#include "kernels/portable/dense.h"

/* Shorter runs do not repay a call of the inner loop. This many 16-bit products always fit in 32 bits. */
enum { DSP_SHORTEST_RUN = 8, DSP_NARROW_PRODUCTS = 256 };

static inline bool tile_repays_dots(const snug_tile *tile) { return tile->length >= DSP_SHORTEST_RUN; }

/* A tile of one lane sums the same filter in all four. */
static inline void aim_tile_dots(const snug_tile *tile, snug_dsp_dots *dots) {
    dots->step = tile->lanes > 1 ? tile->filter_lane_step : 0;
    dots->leap = 2 * dots->step;
    dots->input_zero = tile->params->input_zero;
}

static inline void add_one_dot(snug_dsp_dots *dots, int32_t value, const int8_t *weights) {
    for (uint32_t lane = 0; lane < SNUG_DSP_LANES; lane++)
        dots->sums[lane] = snug_wrapping_add(dots->sums[lane], value * weights[lane * dots->step]);
}

static void multiply_dsp_tile_s8(snug_tile *tile) {
    if (!tile_repays_dots(tile)) {
        snug_arithmetic_s8.multiply(tile);
        return;
    }
    snug_dsp_dots dots;
    aim_tile_dots(tile, &dots);
    memcpy(dots.sums, tile->sums.narrow, sizeof dots.sums);
    const uint32_t length = tile->length;
    SNUG_FOR_EACH_TILE_RUN(int8_t, int8_t, {
        snug_dsp_add_group_dots(&dots, x, w, length / SNUG_DSP_LANES);
        for (uint32_t i = length - length % SNUG_DSP_LANES; i < length; i++)
            add_one_dot(&dots, x[i] - dots.input_zero, w + i);
    })
    memcpy(tile->sums.narrow, dots.sums, tile->lanes * sizeof *dots.sums);
}

static inline void widen_tile_sums(snug_tile *tile, int32_t *sums) {
    for (uint32_t lane = 0; lane < tile->lanes; lane++) tile->sums.wide[lane] += (uint64_t)(int64_t)sums[lane];
    sums[0] = sums[1] = sums[2] = sums[3] = 0;
}

static void multiply_dsp_tile_s16(snug_tile *tile) {
    if (!tile_repays_dots(tile)) {
        snug_arithmetic_s16.multiply(tile);
        return;
    }
    snug_dsp_dots dots = {.sums = {0}};
    aim_tile_dots(tile, &dots);
    uint32_t summed = 0;
    SNUG_FOR_EACH_TILE_RUN(int16_t, int8_t, {
        for (uint32_t left = tile->length, count; left; left -= count, x += count, w += count) {
            count = left < DSP_NARROW_PRODUCTS ? left : DSP_NARROW_PRODUCTS;
            if ((summed += count) > DSP_NARROW_PRODUCTS) {
                widen_tile_sums(tile, dots.sums);
                summed = count;
            }
            if (count >= SNUG_DSP_LANES) snug_dsp_add_group_dots_s16(&dots, x, w, count / SNUG_DSP_LANES);
            for (uint32_t i = count - count % SNUG_DSP_LANES; i < count; i++) add_one_dot(&dots, x[i], w + i);
        }
    })
    widen_tile_sums(tile, dots.sums);
}

static void multiply_dsp_lanes_s16(snug_tile *tile) {
    if (tile->rows * tile->runs > DSP_NARROW_PRODUCTS) {
        snug_multiply_lanes_s16(tile);
        return;
    }
    int32_t a = 0, b = 0, c = 0, d = 0;
    SNUG_FOR_EACH_TILE_RUN(int16_t, int8_t, {
        uint32_t low, high, weights, even;
        memcpy(&low, x, sizeof low);
        memcpy(&high, x + 2, sizeof high);
        memcpy(&weights, w, sizeof weights);
        __asm__("sxtb16 %[even], %[w]\n\tsxtb16 %[w], %[w], ror #8\n\t"
                "smlabb %[a], %[low], %[even], %[a]\n\tsmlatb %[b], %[low], %[w], %[b]\n\t"
                "smlabt %[c], %[high], %[even], %[c]\n\tsmlatt %[d], %[high], %[w], %[d]"
                : [a] "+&r"(a), [b] "+&r"(b), [c] "+&r"(c), [d] "+&r"(d), [w] "+&r"(weights), [even] "=&r"(even)
                : [low] "r"(low), [high] "r"(high)
                : "cc");
    })
    widen_tile_sums(tile, (int32_t[]){a, b, c, d});
}

static inline snug_arithmetic with_tile_multiplier(snug_arithmetic arithmetic, snug_tile_multiplier *multiply) {
    arithmetic.multiply = multiply;
    return arithmetic;
}

snug_status snug_arm_dsp_conv_s8(const snug_call *call) {
    snug_arithmetic arithmetic = with_tile_multiplier(snug_arithmetic_s8, multiply_dsp_tile_s8);
    return snug_convolve_with(call, &arithmetic, snug_multiply_lanes_s8);
}

snug_status snug_arm_dsp_conv_s16(const snug_call *call) {
    snug_arithmetic arithmetic = with_tile_multiplier(snug_arithmetic_s16, multiply_dsp_tile_s16);
    return snug_convolve_with(call, &arithmetic, multiply_dsp_lanes_s16);
}

snug_status snug_arm_dsp_dense_s16(const snug_call *call) {
    snug_arithmetic arithmetic = with_tile_multiplier(snug_arithmetic_s16, multiply_dsp_tile_s16);
    return snug_dense_with(call, &arithmetic);
}
#endif
