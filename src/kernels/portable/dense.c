#include "kernels/portable/dense.h"

#include "kernels/portable/decode.h"
#include <string.h>

/* A vector, or a part of one, and the matrix that multiplies it. The tile's steps lead through both. */
typedef struct vector_product {
    const snug_call *call;
    const snug_arithmetic *arithmetic;
    snug_decoder *decode; /* NULL for a plain filter */
    uint32_t input_at, filter_at, filter_step;
    uint32_t depth, units;
    const uint8_t *earlier_sums; /* or NULL to start from zero */
    uint8_t *later_sums;         /* or NULL to finish */
} vector_product;

static void multiply_stretch(snug_tile *tile, const vector_product *product, uint32_t count, uint32_t filter_step) {
    bool one_run = tile->run_step == 1 && filter_step == 1;
    tile->runs = one_run ? 1 : count;
    tile->length = one_run ? count : 1;
    tile->filter_run_step = filter_step;
    product->arithmetic->multiply(tile);
}

static void sum_vector_tile(snug_tile *tile, const vector_product *product) {
    uint32_t filter_at = product->filter_at + tile->channel * tile->filter_lane_step;
    if (!product->decode) {
        tile->run_at = product->input_at;
        tile->filter_at = filter_at;
        multiply_stretch(tile, product, product->depth, product->filter_step);
        return;
    }
    for (uint32_t done = 0; done < product->depth; done += SNUG_DENSE_STRETCH) {
        uint32_t count = product->depth - done < SNUG_DENSE_STRETCH ? product->depth - done : SNUG_DENSE_STRETCH;
        product->decode(product->call, SNUG_LAYER_ENCODED, filter_at + done * product->filter_step,
                        product->filter_step, count, snug_operand(product->call, SNUG_LAYER_FILTER));
        tile->run_at = product->input_at + done * tile->run_step;
        multiply_stretch(tile, product, count, 1);
    }
}

static void multiply_vector(snug_tile *tile, const vector_product *product, uint8_t *out) {
    const snug_arithmetic *arithmetic = product->arithmetic;
    for (uint32_t unit = 0; unit < product->units; unit += tile->lanes) {
        snug_place_tile(tile, unit, product->decode ? 1 : product->units - unit);
        size_t sums_at = (size_t)unit * arithmetic->sum_bytes, sums_bytes = (size_t)tile->lanes * arithmetic->sum_bytes;
        if (product->earlier_sums) memcpy(&tile->sums, product->earlier_sums + sums_at, sums_bytes);
        sum_vector_tile(tile, product);
        if (product->later_sums) {
            memcpy(product->later_sums + sums_at, &tile->sums, sums_bytes);
            memset(&tile->sums, 0, sizeof tile->sums);
        } else {
            if (arithmetic->find_multipliers) arithmetic->find_multipliers(tile);
            arithmetic->finish(tile, out + (size_t)unit * arithmetic->value_bytes);
        }
    }
}

static snug_status run_dense_rows(const snug_call *call, const snug_arithmetic *arithmetic, snug_decoder *decode) {
    const snug_dense_params *params = call->params;
    vector_product product = {
        call, arithmetic, decode, .filter_step = 1, .depth = params->depth, .units = params->units};
    snug_tile tile;
    snug_start_tile(&tile, call, &params->product);
    tile.input = snug_first_row(call, SNUG_LAYER_INPUT, params->row_values * arithmetic->value_bytes);
    tile.run_step = 1;
    tile.filter_lane_step = params->depth;
    uint32_t values = snug_row_count(call) * params->row_values;

    if (params->row_values < params->depth) {
        uint8_t *carry = snug_operand(call, SNUG_LAYER_CARRY);
        product.filter_at = call->first_row * params->row_values;
        product.depth = values;
        if (call->first_row) product.earlier_sums = carry;
        if (product.filter_at + values < params->depth) product.later_sums = carry;
        multiply_vector(&tile, &product, snug_operand(call, SNUG_LAYER_OUTPUT));
        return SNUG_OK;
    }
    uint32_t vector_bytes = params->units * arithmetic->value_bytes;
    uint8_t *out = snug_first_row(call, SNUG_LAYER_OUTPUT, params->row_values / params->depth * vector_bytes);
    for (; product.input_at < values; product.input_at += params->depth, out += vector_bytes)
        multiply_vector(&tile, &product, out);
    return SNUG_OK;
}

static snug_status run_matmul_rows(const snug_call *call, const snug_arithmetic *arithmetic, snug_decoder *decode) {
    const snug_matmul_params *whole = call->params;
    const snug_matrices *params = &whole->matrices;
    vector_product product = {call,
                              arithmetic,
                              decode,
                              .filter_step = params->right_transposed ? 1 : params->units,
                              .depth = params->depth,
                              .units = params->units};
    snug_tile tile;
    snug_start_tile(&tile, call, &whole->product);
    tile.input = params->left_by_rows ? snug_first_row(call, SNUG_LAYER_INPUT,
                                                       params->row_vectors * params->depth * arithmetic->value_bytes)
                                      : snug_operand(call, SNUG_LAYER_INPUT);
    tile.rows = params->depth != 0;
    tile.run_step = params->left_transposed ? params->height : 1;
    tile.filter_lane_step = params->right_transposed ? params->depth : 1;

    uint32_t vector_bytes = params->units * arithmetic->value_bytes, first = call->first_row * params->row_vectors;
    uint8_t *out = snug_first_row(call, SNUG_LAYER_OUTPUT, params->row_vectors * vector_bytes);
    for (uint32_t vector = first; vector < call->end_row * params->row_vectors; vector++, out += vector_bytes) {
        snug_locate_factors(params, vector, &product.input_at, &product.filter_at);
        if (params->left_by_rows) product.input_at -= first * params->depth;
        multiply_vector(&tile, &product, out);
    }
    return SNUG_OK;
}

snug_status snug_dense_with(const snug_call *call, const snug_arithmetic *arithmetic) {
    return run_dense_rows(call, arithmetic, NULL);
}

snug_status snug_dense_s8(const snug_call *call) { return run_dense_rows(call, &snug_arithmetic_s8, NULL); }
snug_status snug_dense_s8_asymmetric(const snug_call *call) {
    return run_dense_rows(call, &snug_arithmetic_s8_asymmetric, NULL);
}
snug_status snug_dense_u8(const snug_call *call) { return run_dense_rows(call, &snug_arithmetic_u8, NULL); }
snug_status snug_dense_s16(const snug_call *call) { return run_dense_rows(call, &snug_arithmetic_s16, NULL); }
snug_status snug_dense_s16_by_s16(const snug_call *call) {
    return run_dense_rows(call, &snug_arithmetic_s16_by_s16, NULL);
}
snug_status snug_dense_f32(const snug_call *call) { return run_dense_rows(call, &snug_arithmetic_f32, NULL); }
snug_status snug_dense_s8_encoded(const snug_call *call) {
    return run_dense_rows(call, &snug_arithmetic_s8, snug_decode);
}
snug_status snug_dense_s16_encoded(const snug_call *call) {
    return run_dense_rows(call, &snug_arithmetic_s16_asymmetric, snug_decode);
}
snug_status snug_dense_s8_asymmetric_encoded(const snug_call *call) {
    return run_dense_rows(call, &snug_arithmetic_s8_asymmetric, snug_decode);
}
snug_status snug_dense_s16_by_s16_encoded(const snug_call *call) {
    return run_dense_rows(call, &snug_arithmetic_s16_by_s16, snug_decode);
}
snug_status snug_dense_f32_encoded(const snug_call *call) {
    return run_dense_rows(call, &snug_arithmetic_f32, snug_decode);
}

snug_status snug_matmul_s8(const snug_call *call) {
    return run_matmul_rows(call, &snug_arithmetic_s8_asymmetric, NULL);
}
snug_status snug_matmul_s16(const snug_call *call) { return run_matmul_rows(call, &snug_arithmetic_s16, NULL); }
snug_status snug_matmul_s16_by_s16(const snug_call *call) {
    return run_matmul_rows(call, &snug_arithmetic_s16_by_s16, NULL);
}
snug_status snug_matmul_f32(const snug_call *call) { return run_matmul_rows(call, &snug_arithmetic_f32, NULL); }
snug_status snug_matmul_s8_encoded(const snug_call *call) {
    return run_matmul_rows(call, &snug_arithmetic_s8_asymmetric, snug_decode);
}
snug_status snug_matmul_s16_encoded(const snug_call *call) {
    return run_matmul_rows(call, &snug_arithmetic_s16_asymmetric, snug_decode);
}
snug_status snug_matmul_s16_by_s16_encoded(const snug_call *call) {
    return run_matmul_rows(call, &snug_arithmetic_s16_by_s16, snug_decode);
}
snug_status snug_matmul_f32_encoded(const snug_call *call) {
    return run_matmul_rows(call, &snug_arithmetic_f32, snug_decode);
}
