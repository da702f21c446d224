#include "backends/arm_dsp/kernels/tiles.h"

#include "backends/arm_dsp/kernels/dots.h"

#if SNUG_HAVE_ARM_DSP
#include "kernels/portable/conv.h"
#include "kernels/portable/dense.h"

/* Shorter runs do not repay a call of the inner loop. */
enum { DSP_SHORTEST_RUN = 8 };

static inline bool tile_repays_dots(const snug_tile *tile) { return tile->length >= DSP_SHORTEST_RUN; }

/* A tile of one lane sums the same filter in all four. */
static inline void aim_tile_dots(const snug_tile *tile, snug_dsp_dots *dots) {
    dots->step = tile->lanes > 1 ? tile->filter_lane_step : 0;
    dots->leap = 2 * dots->step;
    dots->input_zero = tile->params->input_zero;
}

static void multiply_dsp_tile_s8(snug_tile *tile) {
    if (!tile_repays_dots(tile)) {
        snug_arithmetic_s8.multiply(tile);
        return;
    }
    snug_dsp_dots dots;
    aim_tile_dots(tile, &dots);
    memcpy(dots.sums, tile->sums.narrow, sizeof dots.sums);
    SNUG_FOR_EACH_TILE_RUN(int8_t, int8_t, snug_dsp_add_dots(&dots, x, w, tile->length);)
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
            count = left < SNUG_DSP_NARROW_PRODUCTS ? left : SNUG_DSP_NARROW_PRODUCTS;
            if ((summed += count) > SNUG_DSP_NARROW_PRODUCTS) {
                widen_tile_sums(tile, dots.sums);
                summed = count;
            }
            snug_dsp_add_dots_s16(&dots, x, w, count);
        }
    })
    widen_tile_sums(tile, dots.sums);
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
    return snug_convolve_with(call, &arithmetic, snug_multiply_lanes_s16);
}

snug_status snug_arm_dsp_dense_s16(const snug_call *call) {
    snug_arithmetic arithmetic = with_tile_multiplier(snug_arithmetic_s16, multiply_dsp_tile_s16);
    return snug_dense_with(call, &arithmetic);
}
#endif
