/* Vectors times matrices: dense layers and batches of matrix products. The operands are those of products.h. */
#ifndef SNUG_KERNELS_PORTABLE_DENSE_H
#define SNUG_KERNELS_PORTABLE_DENSE_H

#include "kernels/portable/matrices.h"
#include "kernels/portable/products.h"

/* The weights that the scratch of a kernel with an encoded filter must hold, if a vector is that long. */
enum { SNUG_DENSE_STRETCH = 64 };

typedef struct snug_dense_params {
    snug_product_params product;
    uint32_t depth, units; /* the filter is [units, depth] */
    /* The input values in a row: whole vectors, or else part of the only vector, whose sums the carry holds. */
    uint32_t row_values;
} snug_dense_params;

snug_kernel snug_dense_s8, snug_dense_s8_asymmetric, snug_dense_u8, snug_dense_s16, snug_dense_s16_by_s16,
    snug_dense_f32;
snug_kernel snug_dense_s8_encoded, snug_dense_s8_asymmetric_encoded, snug_dense_s16_encoded,
    snug_dense_s16_by_s16_encoded, snug_dense_f32_encoded;

/* For a back end that brings its own arithmetic. */
snug_status snug_dense_with(const snug_call *call, const snug_arithmetic *arithmetic);

typedef struct snug_matmul_params {
    snug_product_params product;
    snug_matrices matrices;
} snug_matmul_params;

snug_kernel snug_matmul_s8, snug_matmul_s16, snug_matmul_s16_by_s16, snug_matmul_f32;
snug_kernel snug_matmul_s8_encoded, snug_matmul_s16_encoded, snug_matmul_s16_by_s16_encoded, snug_matmul_f32_encoded;

#endif
