#include "backends/scalar/kernels/tiles.h"

#include "backends/scalar/kernels/dots.h"
#include "backends/scalar/kernels/rescale.h"
#include "kernels/portable/conv.h"

/* Shorter runs do not repay a call of the inner loop. */
enum { SCALAR_SHORTEST_RUN = 8 };

static void multiply_scalar_tile_s8(snug_tile *tile) {
    if (tile->length < SCALAR_SHORTEST_RUN || tile->lanes < SNUG_SCALAR_DOTS) {
        snug_arithmetic_s8.multiply(tile);
        return;
    }
    snug_scalar_dots dots;
    dots.input_zero = tile->params->input_zero;
    snug_scalar_aim_dots(&dots, SNUG_SCALAR_DOTS, tile->filter_lane_step);
    memcpy(dots.sums, tile->sums.narrow, sizeof dots.sums);
    SNUG_FOR_EACH_TILE_RUN(int8_t, int8_t, snug_scalar_add_dots(&dots, x, w, tile->length);)
    memcpy(tile->sums.narrow, dots.sums, sizeof dots.sums);
}

static void finish_scalar_tile_s8(snug_tile *tile, void *out) {
    const snug_product_params *p = tile->params;
    const uint32_t *bias = tile->bias;
    for (uint32_t lane = 0; lane < tile->lanes; lane++) {
        uint32_t sum = tile->sums.narrow[lane] + (bias ? bias[tile->channel + lane] : 0);
        tile->sums.narrow[lane] = 0;
        int32_t scaled = snug_scalar_rescale((int32_t)sum, tile->multipliers[lane]);
        ((int8_t *)out)[lane] = (int8_t)snug_clamp(snug_wrapping_add(scaled, p->output_zero), p->min, p->max);
    }
}

snug_status snug_scalar_tiled_conv_s8(const snug_call *call) {
    snug_arithmetic arithmetic = snug_arithmetic_s8;
    arithmetic.multiply = multiply_scalar_tile_s8;
    arithmetic.finish = finish_scalar_tile_s8;
    return snug_convolve_with(call, &arithmetic, snug_multiply_lanes_s8);
}
