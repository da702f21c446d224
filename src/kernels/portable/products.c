#include "kernels/portable/products.h"

#include "kernels/elements.h"
#include "kernels/half.h"

void snug_start_tile(snug_tile *tile, const snug_call *call, const snug_product_params *params) {
    *tile = (snug_tile){.sums.wide = {0}, .params = params, .rows = 1, .runs = 1, .length = 1, .ring = UINT32_MAX};
    tile->filter = snug_operand(call, SNUG_LAYER_FILTER);
    tile->bias = snug_operand(call, SNUG_LAYER_BIAS);
    tile->scales = snug_operand(call, SNUG_LAYER_SCALES);
}

/* Runs `statement` for each run with the lanes' sums in `a` to `d`. */
#define SUM_TILE_RUNS(Value, Weight, Sum, member, statement)                                                    \
    Sum a = tile->sums.member[0], b = tile->sums.member[1], c = tile->sums.member[2], d = tile->sums.member[3]; \
    SNUG_FOR_EACH_TILE_RUN(Value, Weight, statement)                                                            \
    tile->sums.member[0] = a, tile->sums.member[1] = b, tile->sums.member[2] = c, tile->sums.member[3] = d

/* `product(value, weight)` gives a Sum, and may use `input_zero` and `filter_zero`. */
#define TILE_ZERO_POINTS                                                                          \
    const int32_t input_zero = tile->params->input_zero, filter_zero = tile->params->filter_zero; \
    (void)input_zero, (void)filter_zero

#define DEFINE_TILE_MULTIPLIER(name, Value, Weight, Sum, member, product)                                          \
    static void name(snug_tile *tile) {                                                                            \
        TILE_ZERO_POINTS;                                                                                          \
        const size_t length = tile->length, lane = tile->filter_lane_step;                                         \
        if (tile->lanes == 1) {                                                                                    \
            Sum sum = tile->sums.member[0];                                                                        \
            SNUG_FOR_EACH_TILE_RUN(Value, Weight, for (size_t i = 0; i < length; i++) sum += product(x[i], w[i]);) \
            tile->sums.member[0] = sum;                                                                            \
            return;                                                                                                \
        }                                                                                                          \
        SUM_TILE_RUNS(                                                                                             \
            Value, Weight, Sum, member, for (size_t i = 0; i < length; i++) {                                      \
                a += product(x[i], w[i]);                                                                          \
                b += product(x[i], w[lane + i]);                                                                   \
                c += product(x[i], w[2 * lane + i]);                                                               \
                d += product(x[i], w[3 * lane + i]);                                                               \
            });                                                                                                    \
    }

#define DEFINE_LANE_MULTIPLIER(name, Value, Weight, Sum, member, product) \
    void name(snug_tile *tile) {                                          \
        TILE_ZERO_POINTS;                                                 \
        SUM_TILE_RUNS(Value, Weight, Sum, member, {                       \
            a += product(x[0], w[0]);                                     \
            b += product(x[1], w[1]);                                     \
            c += product(x[2], w[2]);                                     \
            d += product(x[3], w[3]);                                     \
        });                                                               \
    }

#define SYMMETRIC_PRODUCT(value, weight) (uint32_t)((int16_t)((value)-input_zero) * (weight))
#define ASYMMETRIC_PRODUCT(value, weight) (uint32_t)((int16_t)((value)-input_zero) * (int16_t)((weight)-filter_zero))
#define WIDE_PRODUCT(value, weight) (uint64_t)(int64_t)(((value)-input_zero) * (weight))
#define WIDEST_PRODUCT(value, weight) (uint64_t)((int64_t)((value)-input_zero) * ((weight)-filter_zero))
#define REAL_PRODUCT(value, weight) ((value) * (weight))

DEFINE_TILE_MULTIPLIER(multiply_tile_s8, int8_t, int8_t, uint32_t, narrow, SYMMETRIC_PRODUCT)
DEFINE_TILE_MULTIPLIER(multiply_tile_s8_asymmetric, int8_t, int8_t, uint32_t, narrow, ASYMMETRIC_PRODUCT)
DEFINE_TILE_MULTIPLIER(multiply_tile_u8, uint8_t, uint8_t, uint32_t, narrow, ASYMMETRIC_PRODUCT)
DEFINE_TILE_MULTIPLIER(multiply_tile_s16, int16_t, int8_t, uint64_t, wide, WIDE_PRODUCT)
DEFINE_TILE_MULTIPLIER(multiply_tile_s16_asymmetric, int16_t, int8_t, uint64_t, wide, WIDEST_PRODUCT)
DEFINE_TILE_MULTIPLIER(multiply_tile_s16_by_s16, int16_t, int16_t, uint64_t, wide, WIDEST_PRODUCT)
DEFINE_TILE_MULTIPLIER(multiply_tile_f32, float, float, float, real, REAL_PRODUCT)

DEFINE_LANE_MULTIPLIER(snug_multiply_lanes_s8, int8_t, int8_t, uint32_t, narrow, SYMMETRIC_PRODUCT)
DEFINE_LANE_MULTIPLIER(snug_multiply_lanes_u8, uint8_t, uint8_t, uint32_t, narrow, ASYMMETRIC_PRODUCT)
DEFINE_LANE_MULTIPLIER(snug_multiply_lanes_s16, int16_t, int8_t, uint64_t, wide, WIDE_PRODUCT)
DEFINE_LANE_MULTIPLIER(snug_multiply_lanes_f32, float, float, float, real, REAL_PRODUCT)

static void find_tile_multipliers(snug_tile *tile) {
    for (uint32_t lane = 0; lane < tile->lanes; lane++)
        tile->multipliers[lane] = snug_channel_multiplier(&tile->params->scales, tile->scales, tile->channel + lane);
}

static void finish_tile_8(snug_tile *tile, void *out) {
    const int32_t zero = tile->params->output_zero, min = tile->params->min, max = tile->params->max;
    const uint32_t *bias = tile->bias ? (const uint32_t *)tile->bias + tile->channel : NULL;
    for (uint32_t lane = 0, lanes = tile->lanes; lane < lanes; lane++) {
        uint32_t sum = tile->sums.narrow[lane] + (bias ? bias[lane] : 0);
        tile->sums.narrow[lane] = 0;
        int32_t scaled = snug_rescale((int32_t)sum, tile->multipliers[lane]);
        ((uint8_t *)out)[lane] = (uint8_t)snug_clamp(snug_wrapping_add(scaled, zero), min, max);
    }
}

static int64_t wide_tile_bias(const snug_tile *tile, size_t channel) {
    switch (tile->params->bias_bytes) {
    case sizeof(int16_t): return ((const int16_t *)tile->bias)[channel];
    case sizeof(int32_t): return ((const int32_t *)tile->bias)[channel];
    case sizeof(int64_t): return snug_join_words(((const snug_words *)tile->bias)[channel]);
    default: return 0;
    }
}

static void finish_tile_16(snug_tile *tile, void *out) {
    const snug_product_params *params = tile->params;
    for (uint32_t lane = 0; lane < tile->lanes; lane++) {
        uint64_t sum = tile->sums.wide[lane] + (uint64_t)wide_tile_bias(tile, tile->channel + lane);
        tile->sums.wide[lane] = 0;
        int32_t scaled = params->wide ? snug_rescale_wide((int64_t)sum, tile->multipliers[lane])
                                      : snug_rescale((int32_t)sum, tile->multipliers[lane]);
        ((int16_t *)out)[lane] =
            (int16_t)snug_clamp(snug_wrapping_add(scaled, params->output_zero), params->min, params->max);
    }
}

static void finish_tile_f32(snug_tile *tile, void *out) {
    const snug_product_params *params = tile->params;
    for (uint32_t lane = 0; lane < tile->lanes; lane++) {
        float sum = tile->sums.real[lane];
        tile->sums.real[lane] = 0;
        if (params->bias_bytes == sizeof(float))
            sum += ((const float *)tile->bias)[tile->channel + lane];
        else if (params->bias_bytes)
            sum += snug_half_to_float(((const uint16_t *)tile->bias)[tile->channel + lane]);
        ((float *)out)[lane] = snug_clamp_real(sum, params->real_min, params->real_max);
    }
}

const snug_arithmetic snug_arithmetic_s8 = {multiply_tile_s8, find_tile_multipliers, finish_tile_8, 1, 4};
const snug_arithmetic snug_arithmetic_s8_asymmetric = {multiply_tile_s8_asymmetric, find_tile_multipliers,
                                                       finish_tile_8, 1, 4};
const snug_arithmetic snug_arithmetic_u8 = {multiply_tile_u8, find_tile_multipliers, finish_tile_8, 1, 4};
const snug_arithmetic snug_arithmetic_s16 = {multiply_tile_s16, find_tile_multipliers, finish_tile_16, 2, 8};
const snug_arithmetic snug_arithmetic_s16_asymmetric = {multiply_tile_s16_asymmetric, find_tile_multipliers,
                                                        finish_tile_16, 2, 8};
const snug_arithmetic snug_arithmetic_s16_by_s16 = {multiply_tile_s16_by_s16, find_tile_multipliers, finish_tile_16, 2,
                                                    8};
const snug_arithmetic snug_arithmetic_f32 = {multiply_tile_f32, NULL, finish_tile_f32, 4, 4};
