/* The geometry of a batch of matrix products. */
#ifndef SNUG_KERNELS_PORTABLE_MATRICES_H
#define SNUG_KERNELS_PORTABLE_MATRICES_H

#include <stdint.h>

enum { SNUG_MATMUL_BATCH_AXES = 3 };

/* The left matrices are the input and the right ones the filter. Steps count elements, and are 0 along an axis that
 * is broadcast. */
typedef struct snug_matrices {
    uint32_t height, depth, units; /* of one product: [height, depth] times [depth, units] */
    uint32_t row_vectors;
    struct {
        uint32_t extent, left_step, right_step;
    } batch[SNUG_MATMUL_BATCH_AXES]; /* innermost first */
    uint8_t left_transposed, right_transposed;
    uint16_t left_by_rows; /* it is read row for row rather than whole */
} snug_matrices;

/* Finds the first elements of the left vector and of the right matrix that make one vector of the output. */
static inline void snug_locate_factors(const snug_matrices *matrices, uint32_t vector, uint32_t *left_at,
                                       uint32_t *right_at) {
    *left_at = vector % matrices->height * (matrices->left_transposed ? 1 : matrices->depth);
    *right_at = 0;
    uint32_t matrix = vector / matrices->height;
    for (uint32_t axis = 0; matrix; matrix /= matrices->batch[axis++].extent) {
        *left_at += matrix % matrices->batch[axis].extent * matrices->batch[axis].left_step;
        *right_at += matrix % matrices->batch[axis].extent * matrices->batch[axis].right_step;
    }
}

#endif
