/* The arithmetic that convolutions, dense layers and matrix products share. Each of those walks its own geometry,
 * whatever the type, and hands a tile of output channels to the snug_arithmetic of its type. */
#ifndef SNUG_KERNELS_PORTABLE_PRODUCTS_H
#define SNUG_KERNELS_PORTABLE_PRODUCTS_H

#include "kernels/call.h"
#include "kernels/scales.h"

/* A layer's operands. Only a dense layer has a carry. With an encoded filter, the filter operand is instead scratch
 * to expand it into, and the operands of decode.h follow; otherwise the list may stop early. */
enum {
    SNUG_LAYER_OUTPUT,
    SNUG_LAYER_INPUT,
    SNUG_LAYER_FILTER,
    SNUG_LAYER_BIAS,
    SNUG_LAYER_SCALES,
    SNUG_LAYER_CARRY,
    SNUG_LAYER_ENCODED,
};

typedef struct snug_product_params {
    union {
        struct {
            snug_scales scales;
            int16_t input_zero, filter_zero, output_zero;
            int16_t min, max;
        };
        struct {
            float real_min, real_max;
        };
    };
    uint8_t bias_bytes; /* of one element; 0 without a bias */
    uint8_t wide;       /* 16-bit values are summed in 64 bits rather than 32 */
} snug_product_params;

enum { SNUG_LANES = 4 };

/* One or SNUG_LANES consecutive output channels of one pixel or vector. */
typedef struct snug_tile {
    /* Sums are unsigned so that they wrap. */
    union {
        uint32_t narrow[SNUG_LANES];
        uint64_t wide[SNUG_LANES];
        float real[SNUG_LANES];
    } sums;
    const snug_product_params *params;
    uint32_t lanes;

    /* What is multiplied: `rows` rows, each of `runs` runs, each of `length` consecutive elements. Positions and steps
     * count elements. A filter's steps may be negative, modulo 2^32. An input row's position wraps at `ring`. */
    const void *input, *filter;
    uint32_t rows, runs, length;
    uint32_t row_at, row_step, ring, run_at, run_step;
    uint32_t filter_at, filter_row_step, filter_run_step, filter_lane_step;

    const void *bias, *scales;
    uint32_t channel;
    snug_multiplier multipliers[SNUG_LANES];
} snug_tile;

static inline uint32_t snug_next_tile_row(const snug_tile *tile, uint32_t row_at) {
    row_at += tile->row_step;
    return row_at >= tile->ring ? row_at - tile->ring : row_at;
}

/* Runs a statement for each run of the tile, with `x` and `w` at the run's first value and weight. */
#define SNUG_FOR_EACH_TILE_RUN(Value, Weight, ...)                                            \
    for (uint32_t rows = tile->rows, row_at = tile->row_at, taps_at = tile->filter_at; rows;  \
         rows--, row_at = snug_next_tile_row(tile, row_at), taps_at += tile->filter_row_step) \
        for (uint32_t runs = tile->runs, x_at = row_at + tile->run_at, w_at = taps_at; runs;  \
             runs--, x_at += tile->run_step, w_at += tile->filter_run_step) {                 \
            const Value *x = (const Value *)tile->input + x_at;                               \
            const Weight *w = (const Weight *)tile->filter + w_at;                            \
            __VA_ARGS__                                                                       \
        }

/* Adds the tile's products to its sums. */
typedef void snug_tile_multiplier(snug_tile *tile);

typedef struct snug_arithmetic {
    snug_tile_multiplier *multiply;
    void (*find_multipliers)(snug_tile *tile);  /* once for the tile's channels; NULL for floats */
    void (*finish)(snug_tile *tile, void *out); /* writes the outputs, and zeroes the sums */
    uint8_t value_bytes, sum_bytes;
} snug_arithmetic;

/* Named for the values, and for the weights unless those are of the values' type or, for s8 and s16, symmetric int8. */
extern const snug_arithmetic snug_arithmetic_s8, snug_arithmetic_s8_asymmetric, snug_arithmetic_u8;
extern const snug_arithmetic snug_arithmetic_s16, snug_arithmetic_s16_asymmetric, snug_arithmetic_s16_by_s16,
    snug_arithmetic_f32;

/* For a full tile of a depthwise layer, where each lane has its own input and weight, next to the last lane's. */
snug_tile_multiplier snug_multiply_lanes_s8, snug_multiply_lanes_u8, snug_multiply_lanes_s16, snug_multiply_lanes_f32;

/* Finds the call's filter, bias and scales, and leaves zero sums over one run of a whole input. */
void snug_start_tile(snug_tile *tile, const snug_call *call, const snug_product_params *params);

/* Moves to the tile that starts at `channel`, when `available` channels from there on could share one. */
static inline void snug_place_tile(snug_tile *tile, uint32_t channel, uint32_t available) {
    tile->channel = channel;
    tile->lanes = available < SNUG_LANES ? 1 : SNUG_LANES;
}

#endif
