/* SVDF: each filter weighs the input, remembers its last few results, and weighs those; a unit adds up `rank` filters.
 * It runs in one row, and needs no scratch. */
#ifndef SNUG_KERNELS_PORTABLE_SVDF_H
#define SNUG_KERNELS_PORTABLE_SVDF_H

#include "kernels/call.h"
#include "kernels/fixed.h"
#include "kernels/portable/dot.h"
#include "kernels/portable/squash.h"

/* Operands. The bias may be absent. */
enum {
    SNUG_SVDF_OUTPUT,
    SNUG_SVDF_INPUT,
    SNUG_SVDF_FEATURE_WEIGHTS,
    SNUG_SVDF_TIME_WEIGHTS,
    SNUG_SVDF_BIAS,
    SNUG_SVDF_STATE
};

/* The state is [batches, units, rank, memory], and not empty. */
typedef struct snug_svdf_shape {
    uint32_t batches, depth, units, rank, memory;
} snug_svdf_shape;

typedef struct snug_real_svdf_params {
    snug_svdf_shape shape;
    snug_squash activation;
    float feature_scale, time_scale;
} snug_real_svdf_params;

/* This one only clamps, and its parameters end with the clamp. */
snug_kernel snug_svdf_f32;

/* These take any activation. Both sets of weights are float for the first, and int8 for the second. */
snug_kernel snug_svdf_squashed_f32, snug_svdf_hybrid;

typedef struct snug_integer_svdf_params {
    snug_svdf_shape shape;
    snug_multiplier to_state, to_output;
    int16_t state_zero_point;
    int8_t input_zero_point, output_zero_point;
} snug_integer_svdf_params;

/* Named for the type of the state and the time weights. The bias is int32, and all else is int8.
 * A result that the state cannot hold saturates; TFLM builds that add the zero point last wrap it round. */
snug_kernel snug_svdf_state_s8, snug_svdf_state_s16;

/* The same over a back end's own sums. */
snug_status snug_svdf_state_s8_with(const snug_call *call, snug_row_dots *dots);
snug_status snug_svdf_state_s16_with(const snug_call *call, snug_row_dots *dots);

#endif
