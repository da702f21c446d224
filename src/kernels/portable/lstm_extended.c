#include "kernels/portable/lstm_extended.h"

#include "kernels/half.h"
#include "kernels/portable/dynamic_range.h"

/* One time step of one sequence. */
typedef struct extended_time_step {
    const snug_call *call;
    const float *input;
    float *hidden, *cell, *output;
} extended_time_step;

static float dot_with_halves(const float *values, const uint16_t *weights, uint32_t count) {
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += values[i] * snug_half_to_float(weights[i]);
    return sum;
}

/* The values times one row of an operand's weights. */
static float weigh_by_row(const snug_call *call, uint32_t operand, uint32_t row, const float *values, uint32_t count) {
    const snug_extended_lstm_params *p = call->params;
    const void *weights = snug_operand(call, operand);
    size_t first = (size_t)row * count;
    if (p->half_weights >> operand & 1) return dot_with_halves(values, (const uint16_t *)weights + first, count);
    if (!p->int8_weights) return snug_dot_f32(values, (const float *)weights + first, count);
    return snug_dot_f32_by_s8(values, (const int8_t *)weights + first, count) * p->weight_scales[operand];
}

static void normalize_gate(float *sums, const float *gains, uint32_t units) {
    float mean = 0, variance = 0;
    for (uint32_t unit = 0; unit < units; unit++) mean += sums[unit] / (float)units;
    for (uint32_t unit = 0; unit < units; unit++) variance += (sums[unit] - mean) * (sums[unit] - mean) / (float)units;
    float inverse_spread = 1 / sqrtf(variance + 1e-8f);
    for (uint32_t unit = 0; unit < units; unit++) sums[unit] = (sums[unit] - mean) * inverse_spread * gains[unit];
}

static void open_gate(const extended_time_step *time_step, uint32_t gate, float *values) {
    const snug_call *call = time_step->call;
    const snug_extended_lstm_params *p = call->params;
    uint32_t peephole = SNUG_LSTM_PEEPHOLES + gate - (gate == SNUG_OUTPUT_GATE);
    bool peeps = gate != SNUG_CELL_GATE && snug_operand(call, peephole);
    for (uint32_t unit = 0; unit < p->shape.units; unit++) {
        values[unit] = weigh_by_row(call, SNUG_LSTM_INPUT_WEIGHTS + gate, unit, time_step->input, p->shape.depth) +
                       weigh_by_row(call, SNUG_LSTM_HIDDEN_WEIGHTS + gate, unit, time_step->hidden, p->width);
        if (peeps) values[unit] += weigh_by_row(call, peephole, unit, time_step->cell + unit, 1);
    }
    const float *gains = snug_operand(call, SNUG_LSTM_NORMS + gate),
                *bias = snug_operand(call, SNUG_LSTM_BIASES + gate);
    if (gains) normalize_gate(values, gains, p->shape.units);
    for (uint32_t unit = 0; unit < p->shape.units; unit++) {
        float sum = values[unit] + bias[unit];
        values[unit] = gate == SNUG_CELL_GATE ? snug_apply_squash(&p->activation, sum) : snug_real_logistic(sum);
    }
}

/* `gate` and `added` are scratch. */
static void update_cells(const extended_time_step *time_step, float *gate, float *added) {
    const snug_extended_lstm_params *p = time_step->call->params;
    bool coupled = !snug_operand(time_step->call, SNUG_LSTM_INPUT_WEIGHTS + SNUG_INPUT_GATE);
    open_gate(time_step, SNUG_CELL_GATE, added);
    if (!coupled) {
        open_gate(time_step, SNUG_INPUT_GATE, gate);
        for (uint32_t unit = 0; unit < p->shape.units; unit++) added[unit] *= gate[unit];
    }
    open_gate(time_step, SNUG_FORGET_GATE, gate);
    for (uint32_t unit = 0; unit < p->shape.units; unit++) {
        float cell = gate[unit] * time_step->cell[unit] + (coupled ? 1 - gate[unit] : 1) * added[unit];
        time_step->cell[unit] = snug_clamp_real(cell, -p->cell_clip, p->cell_clip);
    }
}

/* `shown` is scratch. */
static void show_cells(const extended_time_step *time_step, float *shown) {
    const snug_call *call = time_step->call;
    const snug_extended_lstm_params *p = call->params;
    open_gate(time_step, SNUG_OUTPUT_GATE, shown);
    for (uint32_t unit = 0; unit < p->shape.units; unit++)
        shown[unit] *= snug_apply_squash(&p->activation, time_step->cell[unit]);
    bool projects = snug_operand(call, SNUG_LSTM_PROJECTION);
    if (projects && p->int8_weights) snug_round_vector(shown, shown, p->shape.units, p->asymmetric);
    const float *bias = snug_operand(call, SNUG_LSTM_PROJECTION_BIAS);
    for (uint32_t i = 0; i < p->width; i++) {
        float value = projects ? weigh_by_row(call, SNUG_LSTM_PROJECTION, i, shown, p->shape.units) : shown[i];
        if (projects) value = snug_clamp_real(value + (bias ? bias[i] : 0), -p->projection_clip, p->projection_clip);
        time_step->hidden[i] = time_step->output[i] = value;
    }
}

/* The hidden state is about to be replaced, so it is rounded where it is. */
static void round_slot(extended_time_step *time_step, float *input_copy) {
    const snug_extended_lstm_params *p = time_step->call->params;
    snug_round_vector(time_step->input, input_copy, p->shape.depth, p->asymmetric);
    snug_round_vector(time_step->hidden, time_step->hidden, p->width, p->asymmetric);
    time_step->input = input_copy;
}

snug_status snug_lstm_extended(const snug_call *call) {
    const snug_extended_lstm_params *p = call->params;
    const snug_lstm_shape *shape = &p->shape;
    uint32_t column_bytes = shape->row_vectors * (uint32_t)sizeof(float);
    float *scratch = snug_operand(call, SNUG_LSTM_SCRATCH);
    const float *input = snug_first_row(call, SNUG_LSTM_INPUT, column_bytes * shape->depth);
    extended_time_step time_step = {.call = call,
                                    .output = snug_first_row(call, SNUG_LSTM_OUTPUT, column_bytes * p->width)};
    for (uint32_t vector = call->first_row * shape->row_vectors; vector < call->end_row * shape->row_vectors;
         vector++, input += shape->depth, time_step.output += p->width) {
        size_t sequence = vector / shape->sequence_run % shape->sequences;
        time_step.input = input;
        time_step.hidden = (float *)snug_operand(call, SNUG_LSTM_HIDDEN) + sequence * p->width;
        time_step.cell = (float *)snug_operand(call, SNUG_LSTM_CELL) + sequence * shape->units;
        if (p->int8_weights) round_slot(&time_step, scratch + 2 * (size_t)shape->units);
        update_cells(&time_step, scratch, scratch + shape->units);
        show_cells(&time_step, scratch);
    }
    return SNUG_OK;
}
