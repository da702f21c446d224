/* RANGE, whose three scalars must be constants because they decide its length. */
#include "kernels/portable/range.h"
#include "builder/move.h"
#include "ops/elementwise/elementwise.h"

#include <math.h>

enum { RANGE_START, RANGE_LIMIT, RANGE_STEP, RANGE_INPUTS };

static snug_status emit_range(snug_node *node, snug_kernel_id kernel, uint32_t count, const void *params,
                              uint32_t params_bytes) {
    snug_arg start = snug_node_input(node, RANGE_START), output;
    SNUG_TRY(snug_moved_output(node, 0, &start, &(snug_shape){1, {(int32_t)count}}, &output));
    snug_begin_step(node, kernel, 1);
    snug_write(node, &output);
    return snug_end_step(node, params, params_bytes, 0);
}

static snug_status refuse_endless_range(snug_node *node) {
    return snug_refuse(node, SNUG_ERROR_MALFORMED, "its step does not lead from its start to its limit");
}

static snug_status emit_real_range(snug_node *node, const void *const *scalars) {
    float start = *(const float *)scalars[RANGE_START], step = *(const float *)scalars[RANGE_STEP];
    if (step == 0) return refuse_endless_range(node);
    float steps = (*(const float *)scalars[RANGE_LIMIT] - start) / step;
    if (!(steps >= 0)) return refuse_endless_range(node);
    snug_real_range_params params = {steps < (float)SNUG_MAX_BYTES ? (uint32_t)ceilf(steps) : INT32_MAX, start, step};
    return emit_range(node, SNUG_KERNEL(snug_range_f32), params.count, &params, sizeof params);
}

static snug_status emit_integer_range(snug_node *node, const void *const *scalars, uint32_t bytes) {
    int64_t values[RANGE_INPUTS];
    for (uint32_t i = 0; i < RANGE_INPUTS; i++)
        values[i] =
            bytes == sizeof(int32_t) ? *(const int32_t *)scalars[i] : snug_join_words(*(const snug_words *)scalars[i]);
    bool falls = values[RANGE_STEP] < 0;
    int64_t low = values[falls ? RANGE_LIMIT : RANGE_START], high = values[falls ? RANGE_START : RANGE_LIMIT];
    if (!values[RANGE_STEP] || low > high) return refuse_endless_range(node);
    uint64_t step = (uint64_t)values[RANGE_STEP], length = (uint64_t)high - (uint64_t)low;
    uint64_t count = length ? (length - 1) / (falls ? 0 - step : step) + 1 : 0;
    snug_integer_range_params params = {count < INT32_MAX ? (uint32_t)count : INT32_MAX, bytes,
                                        snug_split_words((uint64_t)values[RANGE_START]), snug_split_words(step)};
    return emit_range(node, SNUG_KERNEL(snug_range_of_integers), params.count, &params, sizeof params);
}

static snug_status prepare_range(snug_node *node) {
    snug_type type = snug_node_input(node, RANGE_START).tensor.type;
    const void *scalars[RANGE_INPUTS];
    for (uint32_t i = 0; i < RANGE_INPUTS; i++) {
        snug_arg scalar = snug_node_input(node, i);
        if (type != SNUG_FLOAT32 && type != SNUG_INT32 && type != SNUG_INT64) return snug_refuse_type(node, &scalar);
        SNUG_TRY(snug_require_scalar(node, &scalar, type));
        SNUG_TRY(snug_require_constant(node, &scalar));
        scalars[i] = scalar.tensor.data;
    }
    return type == SNUG_FLOAT32 ? emit_real_range(node, scalars)
                                : emit_integer_range(node, scalars, snug_type_bytes(type));
}

const snug_operator snug_op_range = {SNUG_TAKES(RANGE_INPUTS, RANGE, prepare_range)};
