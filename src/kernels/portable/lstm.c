#include "kernels/portable/lstm.h"

#include "kernels/elements.h"
#include "kernels/portable/squash.h"
#include "kernels/scales.h"
#include <math.h>
#include <string.h>

snug_status snug_advance_lstm(const snug_call *call, uint32_t value_bytes, uint32_t cell_bytes,
                              snug_lstm_advance *advance, const struct snug_lstm_loops *loops) {
    const snug_lstm_shape *shape = call->params;
    uint32_t input_bytes = shape->depth * value_bytes, output_bytes = shape->units * value_bytes;
    uint8_t *output = snug_first_row(call, SNUG_LSTM_OUTPUT, shape->row_vectors * output_bytes);
    const uint8_t *input = snug_first_row(call, SNUG_LSTM_INPUT, shape->row_vectors * input_bytes);
    for (uint32_t vector = call->first_row * shape->row_vectors; vector < call->end_row * shape->row_vectors;
         vector++) {
        size_t sequence = vector / shape->sequence_run % shape->sequences;
        uint8_t *hidden = (uint8_t *)snug_operand(call, SNUG_LSTM_HIDDEN) + sequence * output_bytes;
        uint8_t *cell = (uint8_t *)snug_operand(call, SNUG_LSTM_CELL) + sequence * shape->units * cell_bytes;
        advance(call, &(snug_lstm_time_step){input, hidden, output, cell, loops});
        memcpy(hidden, output, output_bytes);
        input += input_bytes;
        output += output_bytes;
    }
    return SNUG_OK;
}

static float weigh_real_vector(const snug_call *call, uint32_t weights, uint32_t unit, const float *values,
                               uint32_t count) {
    return snug_dot_f32(values, (const float *)snug_operand(call, weights) + (size_t)unit * count, count);
}

static void advance_real_lstm(const snug_call *call, const snug_lstm_time_step *time_step) {
    const snug_real_lstm_params *p = call->params;
    float *cells = time_step->cell, *output = time_step->output;
    for (uint32_t unit = 0; unit < p->shape.units; unit++) {
        float sums[SNUG_GATES];
        for (uint32_t gate = 0; gate < SNUG_GATES; gate++)
            sums[gate] =
                weigh_real_vector(call, SNUG_LSTM_INPUT_WEIGHTS + gate, unit, time_step->input, p->shape.depth) +
                ((const float *)snug_operand(call, SNUG_LSTM_BIASES + gate))[unit] +
                weigh_real_vector(call, SNUG_LSTM_HIDDEN_WEIGHTS + gate, unit, time_step->hidden, p->shape.units);
        float cell = snug_real_logistic(sums[SNUG_FORGET_GATE]) * cells[unit] +
                     snug_real_logistic(sums[SNUG_INPUT_GATE]) * tanhf(sums[SNUG_CELL_GATE]);
        cells[unit] = cell > p->cell_clip ? p->cell_clip : cell < -p->cell_clip ? -p->cell_clip : cell;
        output[unit] = snug_real_logistic(sums[SNUG_OUTPUT_GATE]) * tanhf(cells[unit]);
    }
}

snug_status snug_lstm_f32(const snug_call *call) {
    return snug_advance_lstm(call, sizeof(float), sizeof(float), advance_real_lstm, NULL);
}

/* What a zero point in the weights adds to each of their sums with these values. */
static int64_t weight_offset_sum(snug_type type, const void *values, int32_t zero_point, uint32_t count,
                                 int32_t weight_zero_point) {
    int64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += snug_get_stored(type, values, i) - zero_point;
    return -sum * weight_zero_point;
}

/* Adds one set of weights' part to a gate's inputs for some units, in Q12. Only the input's part has the bias. */
SNUG_SPECIALIZED void weigh_integer_vector(snug_type type, bool asymmetric, const snug_call *call,
                                           const snug_lstm_time_step *time_step, uint32_t set, uint32_t unit,
                                           int16_t (*gates)[SNUG_GATES]) {
    const snug_integer_lstm_params *p = call->params;
    bool of_input = set < SNUG_GATES;
    const void *values = of_input ? time_step->input : time_step->hidden;
    const void *biases = of_input ? snug_operand(call, SNUG_LSTM_BIASES + set) : NULL;
    uint32_t count = of_input ? p->shape.depth : p->shape.units, lanes = snug_dot_lanes(p->shape.units - unit),
             sums[SNUG_DOT_LANES];
    int32_t zero_point = of_input ? p->input_zero_point : p->hidden_zero_point;
    const int8_t *weights = (const int8_t *)snug_operand(call, SNUG_LSTM_INPUT_WEIGHTS + set) + (size_t)unit * count;
    if (type == SNUG_INT8) snug_row_dots_s8(values, zero_point, weights, count, lanes, sums);
    uint64_t offset =
        asymmetric ? (uint64_t)weight_offset_sum(type, values, zero_point, count, p->weight_zero_points[set]) : 0;
    snug_multiplier multiplier = snug_lstm_multiplier(p, set);
    for (uint32_t lane = 0; lane < lanes; lane++, unit++, weights += count) {
        int32_t part;
        if (type == SNUG_INT8) {
            part = snug_rescale(
                (int32_t)(sums[lane] + (uint32_t)offset + (biases ? ((const uint32_t *)biases)[unit] : 0)), multiplier);
        } else {
            uint64_t bias = biases ? (uint64_t)snug_join_words(((const snug_words *)biases)[unit]) : 0;
            part = snug_rescale_wide((int64_t)(snug_dot_s16_by_s8(values, zero_point, weights, count) + offset + bias),
                                     multiplier);
        }
        int16_t *gate = &gates[lane][set % SNUG_GATES];
        *gate = (int16_t)snug_saturate(SNUG_INT16, *gate + snug_saturate(SNUG_INT16, part));
    }
}

static int32_t integer_gate(int32_t q12) { return snug_logistic_q15(q12 * SNUG_GATE_STEPS_PER_Q12); }

int32_t snug_update_lstm_cell(const snug_integer_lstm_params *p, const int16_t *sums, int16_t *cell) {
    int32_t kept = snug_rescale(integer_gate(sums[SNUG_FORGET_GATE]) * *cell, snug_lstm_multiplier(p, SNUG_LSTM_KEPT));
    int32_t added = snug_rescale(integer_gate(sums[SNUG_INPUT_GATE]) *
                                     snug_tanh_q15(sums[SNUG_CELL_GATE] * SNUG_GATE_STEPS_PER_Q12),
                                 snug_lstm_multiplier(p, SNUG_LSTM_ADDED));
    *cell = (int16_t)snug_clamp(snug_saturate(SNUG_INT16, kept) + snug_saturate(SNUG_INT16, added), p->cell_min,
                                p->cell_max);
    int32_t steps = *cell * SNUG_GATE_STEPS_PER_Q12, right = -p->cell_shift;
    steps = right > 0 ? (steps + ((int32_t)1 << (right - 1))) >> right : snug_wrapping_shift_left(steps, -right);
    int32_t shown = snug_rescale(snug_tanh_q15(steps) * integer_gate(sums[SNUG_OUTPUT_GATE]),
                                 snug_lstm_multiplier(p, SNUG_LSTM_SHOWN));
    return snug_wrapping_add(shown, p->hidden_zero_point);
}

SNUG_SPECIALIZED void advance_integer_lstm(snug_type type, bool asymmetric, const snug_call *call,
                                           const snug_lstm_time_step *time_step) {
    const snug_integer_lstm_params *p = call->params;
    for (uint32_t unit = 0; unit < p->shape.units;) {
        int16_t gates[SNUG_DOT_LANES][SNUG_GATES] = {0};
        for (uint32_t set = 0; set < 2 * SNUG_GATES; set++)
            weigh_integer_vector(type, asymmetric, call, time_step, set, unit, gates);
        for (uint32_t lane = 0; lane < SNUG_DOT_LANES && unit < p->shape.units; lane++, unit++) {
            int32_t hidden = snug_update_lstm_cell(p, gates[lane], (int16_t *)time_step->cell + unit);
            snug_put_stored(type, time_step->output, unit, snug_saturate(type, hidden));
        }
    }
}

static void advance_lstm_s8(const snug_call *call, const snug_lstm_time_step *time_step) {
    advance_integer_lstm(SNUG_INT8, false, call, time_step);
}
static void advance_lstm_s16(const snug_call *call, const snug_lstm_time_step *time_step) {
    advance_integer_lstm(SNUG_INT16, false, call, time_step);
}
static void advance_lstm_asymmetric_s8(const snug_call *call, const snug_lstm_time_step *time_step) {
    advance_integer_lstm(SNUG_INT8, true, call, time_step);
}
static void advance_lstm_asymmetric_s16(const snug_call *call, const snug_lstm_time_step *time_step) {
    advance_integer_lstm(SNUG_INT16, true, call, time_step);
}

snug_status snug_lstm_s8(const snug_call *call) {
    return snug_advance_lstm(call, sizeof(int8_t), sizeof(int16_t), advance_lstm_s8, NULL);
}
snug_status snug_lstm_s16(const snug_call *call) {
    return snug_advance_lstm(call, sizeof(int16_t), sizeof(int16_t), advance_lstm_s16, NULL);
}
snug_status snug_lstm_asymmetric_s8(const snug_call *call) {
    return snug_advance_lstm(call, sizeof(int8_t), sizeof(int16_t), advance_lstm_asymmetric_s8, NULL);
}
snug_status snug_lstm_asymmetric_s16(const snug_call *call) {
    return snug_advance_lstm(call, sizeof(int16_t), sizeof(int16_t), advance_lstm_asymmetric_s16, NULL);
}
