#include "backends/scalar/kernels/s16.h"

#include "backends/scalar/kernels/dots.h"
#include "kernels/portable/conv.h"
#include "kernels/portable/dense.h"

/* This many products of an int16 value and a weight always fit in 32 bits. */
enum { SCALAR_NARROW_PRODUCTS = 508 };

/* Shorter runs do not repay a call of the inner loop. */
enum { SCALAR_SHORTEST_RUN_S16 = 3 };

static void widen_scalar_dots(snug_tile *tile, snug_scalar_dots *dots) {
    for (uint32_t lane = 0; lane < tile->lanes; lane++)
        tile->sums.wide[lane] += (uint64_t)(int64_t)(int32_t)dots->sums[lane];
    snug_scalar_clear_dots(dots);
}

static void multiply_scalar_tile_s16(snug_tile *tile) {
    if (tile->length < SCALAR_SHORTEST_RUN_S16 || tile->lanes < SNUG_SCALAR_DOTS) {
        snug_arithmetic_s16.multiply(tile);
        return;
    }
    snug_scalar_dots dots;
    snug_scalar_aim_dots(&dots, SNUG_SCALAR_DOTS, tile->filter_lane_step);
    snug_scalar_clear_dots(&dots);
    uint32_t summed = 0;
    SNUG_FOR_EACH_TILE_RUN(int16_t, int8_t, {
        for (uint32_t left = tile->length, count; left; left -= count, x += count, w += count) {
            count = left < SCALAR_NARROW_PRODUCTS ? left : SCALAR_NARROW_PRODUCTS;
            summed += count;
            if (summed > SCALAR_NARROW_PRODUCTS) {
                widen_scalar_dots(tile, &dots);
                summed = count;
            }
            snug_scalar_add_dots_s16(&dots, x, w, count);
        }
    })
    widen_scalar_dots(tile, &dots);
}

static void multiply_scalar_lanes_s16(snug_tile *tile) {
    if (tile->rows * tile->runs > SCALAR_NARROW_PRODUCTS) {
        snug_multiply_lanes_s16(tile);
        return;
    }
    int32_t a = 0, b = 0, c = 0, d = 0;
    SNUG_FOR_EACH_TILE_RUN(int16_t, int8_t, a += x[0] * w[0], b += x[1] * w[1], c += x[2] * w[2], d += x[3] * w[3];)
    tile->sums.wide[0] += (uint64_t)(int64_t)a;
    tile->sums.wide[1] += (uint64_t)(int64_t)b;
    tile->sums.wide[2] += (uint64_t)(int64_t)c;
    tile->sums.wide[3] += (uint64_t)(int64_t)d;
}

snug_status snug_scalar_conv_s16(const snug_call *call) {
    snug_arithmetic arithmetic = snug_arithmetic_s16;
    arithmetic.multiply = multiply_scalar_tile_s16;
    return snug_convolve_with(call, &arithmetic, multiply_scalar_lanes_s16);
}

snug_status snug_scalar_dense_s16(const snug_call *call) {
    snug_arithmetic arithmetic = snug_arithmetic_s16;
    arithmetic.multiply = multiply_scalar_tile_s16;
    return snug_dense_with(call, &arithmetic);
}
