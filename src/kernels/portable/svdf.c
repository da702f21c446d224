#include "kernels/portable/svdf.h"

#include "kernels/elements.h"
#include <string.h>

/* Ages every filter's memory by one step, which leaves its last element to be filled. */
static void *age_svdf_state(const snug_call *call, uint32_t element_bytes) {
    const snug_svdf_shape *shape = call->params;
    uint8_t *state = snug_operand(call, SNUG_SVDF_STATE);
    size_t count = (size_t)shape->batches * shape->units * shape->rank * shape->memory;
    return memmove(state, state + element_bytes, (count - 1) * element_bytes);
}

SNUG_SPECIALIZED float weigh_by_filter(snug_type weight_type, const float *values, const uint8_t *weights,
                                       uint32_t count, const float *scale) {
    if (weight_type == SNUG_FLOAT32) return snug_dot_f32(values, (const void *)weights, count);
    return snug_dot_f32_by_s8(values, (const void *)weights, count) * *scale;
}

SNUG_SPECIALIZED snug_status run_real_svdf(snug_type weight_type, bool only_clamps, const snug_call *call) {
    const snug_real_svdf_params *p = call->params;
    const snug_svdf_shape *shape = &p->shape;
    size_t weight_bytes = weight_type == SNUG_FLOAT32 ? sizeof(float) : sizeof(int8_t);
    float *output = snug_operand(call, SNUG_SVDF_OUTPUT), *history = age_svdf_state(call, sizeof(float));
    const float *input = snug_operand(call, SNUG_SVDF_INPUT), *bias = snug_operand(call, SNUG_SVDF_BIAS);
    for (uint32_t batch = 0; batch < shape->batches; batch++, input += shape->depth) {
        const uint8_t *feature = snug_operand(call, SNUG_SVDF_FEATURE_WEIGHTS),
                      *time = snug_operand(call, SNUG_SVDF_TIME_WEIGHTS);
        for (uint32_t unit = 0; unit < shape->units; unit++) {
            float sum = bias ? bias[unit] : 0;
            for (uint32_t left = shape->rank; left; left--, feature += shape->depth * weight_bytes,
                          time += shape->memory * weight_bytes, history += shape->memory) {
                history[shape->memory - 1] =
                    weigh_by_filter(weight_type, input, feature, shape->depth, &p->feature_scale);
                sum += weigh_by_filter(weight_type, history, time, shape->memory, &p->time_scale);
            }
            *output++ = only_clamps ? snug_clamp_real(sum, p->activation.min, p->activation.max)
                                    : snug_apply_squash(&p->activation, sum);
        }
    }
    return SNUG_OK;
}

snug_status snug_svdf_f32(const snug_call *call) { return run_real_svdf(SNUG_FLOAT32, true, call); }
snug_status snug_svdf_squashed_f32(const snug_call *call) { return run_real_svdf(SNUG_FLOAT32, false, call); }
snug_status snug_svdf_hybrid(const snug_call *call) { return run_real_svdf(SNUG_INT8, false, call); }

/* Fills the last element of each filter's memory, for one input vector. */
SNUG_SPECIALIZED void remember_svdf_features(snug_type state_type, const snug_call *call, snug_row_dots *dots,
                                             const int8_t *input, void *history) {
    const snug_integer_svdf_params *p = call->params;
    const int8_t *weights = snug_operand(call, SNUG_SVDF_FEATURE_WEIGHTS);
    uint32_t filters = p->shape.units * p->shape.rank, depth = p->shape.depth, sums[SNUG_DOT_LANES];
    for (uint32_t filter = 0; filter < filters; filter++) {
        uint32_t lane = filter % SNUG_DOT_LANES;
        if (!lane)
            dots(input, p->input_zero_point, weights + (size_t)filter * depth, depth, snug_dot_lanes(filters - filter),
                 sums);
        int32_t newest = snug_wrapping_add(snug_rescale((int32_t)sums[lane], p->to_state), p->state_zero_point);
        snug_put_stored(state_type, history, (filter + 1) * p->shape.memory - 1, snug_saturate(state_type, newest));
    }
}

/* A unit's filters lie end to end in the state and in the time weights, so one sum covers them all. */
SNUG_SPECIALIZED snug_status run_integer_svdf(snug_type state_type, const snug_call *call, snug_row_dots *dots) {
    const snug_integer_svdf_params *p = call->params;
    const snug_svdf_shape *shape = &p->shape;
    int8_t *output = snug_operand(call, SNUG_SVDF_OUTPUT),
           *history = age_svdf_state(call, snug_stored_bytes(state_type));
    const int8_t *input = snug_operand(call, SNUG_SVDF_INPUT);
    const uint32_t *bias = snug_operand(call, SNUG_SVDF_BIAS);
    uint32_t length = shape->rank * shape->memory, bytes = length * snug_stored_bytes(state_type);
    for (uint32_t batch = 0; batch < shape->batches; batch++, input += shape->depth) {
        remember_svdf_features(state_type, call, dots, input, history);
        const int8_t *time = snug_operand(call, SNUG_SVDF_TIME_WEIGHTS);
        for (uint32_t unit = 0; unit < shape->units; unit++, time += bytes, history += bytes) {
            uint32_t sum = state_type == SNUG_INT8
                               ? snug_dot_s8(history, p->state_zero_point, time, length)
                               : snug_dot_s16((const void *)history, p->state_zero_point, (const void *)time, length);
            int32_t scaled = snug_rescale((int32_t)(sum + (bias ? bias[unit] : 0)), p->to_output);
            *output++ = (int8_t)snug_saturate(SNUG_INT8, snug_wrapping_add(scaled, p->output_zero_point));
        }
    }
    return SNUG_OK;
}

snug_status snug_svdf_state_s8_with(const snug_call *call, snug_row_dots *dots) {
    return run_integer_svdf(SNUG_INT8, call, dots);
}
snug_status snug_svdf_state_s16_with(const snug_call *call, snug_row_dots *dots) {
    return run_integer_svdf(SNUG_INT16, call, dots);
}

snug_status snug_svdf_state_s8(const snug_call *call) { return snug_svdf_state_s8_with(call, snug_row_dots_s8); }
snug_status snug_svdf_state_s16(const snug_call *call) { return snug_svdf_state_s16_with(call, snug_row_dots_s8); }
