/* Emits an LSTM for a back end's loops. */
#include "ops/recurrent/lstm.h"

#include "ops/recurrent/recurrent.h"

static SNUG_OWN_FRAME const void *lstm_constant(snug_node *node, uint32_t position) {
    snug_arg constant;
    snug_fetch_input(node, position, &constant);
    return constant.tensor.data;
}

const int8_t *snug_lstm_weights(snug_node *node, uint32_t set) {
    return lstm_constant(node, SNUG_LSTM_WEIGHTS_AT + set);
}
static const uint32_t *lstm_biases(snug_node *node, uint32_t gate) {
    return lstm_constant(node, SNUG_LSTM_BIASES_AT + gate);
}

void snug_begin_lstm(snug_node *node, const snug_lstm_layer *lstm, snug_kernel_id kernel) {
    snug_begin_step(node, kernel, lstm->rows);
    snug_write_rows(node, &lstm->output);
    snug_read_rows(node, &lstm->input);
    snug_update(node, &lstm->hidden);
    snug_update(node, &lstm->cell);
}

bool snug_lstm_affords_tables(snug_node *node, const snug_lstm_layer *lstm) {
    if (lstm->input.tensor.type != SNUG_INT8 || !(node->compiled || node->for_speed)) return false;
    for (uint32_t set = 0; set < SNUG_LSTM_SETS; set++)
        if (!snug_lstm_weights(node, set) || !lstm_biases(node, set % SNUG_GATES)) return false;
    return true;
}

static snug_ref fold_lstm_biases(snug_node *node, const snug_lstm_layer *lstm, uint32_t set) {
    bool of_input = set < SNUG_GATES;
    const int8_t *weights = snug_lstm_weights(node, set);
    const uint32_t *biases = of_input ? lstm_biases(node, set) : NULL;
    uint32_t depth = of_input ? lstm->shape.depth : lstm->shape.units;
    int32_t zero_point = of_input ? lstm->integer.input_zero_point : lstm->integer.hidden_zero_point;
    snug_ref ref = SNUG_ABSENT;
    uint32_t *table = snug_new_table(node, (uint64_t)lstm->shape.units * sizeof *table, &ref);
    for (uint32_t unit = 0; table && unit < lstm->shape.units; unit++) {
        int32_t sum = 0;
        for (uint32_t i = 0; i < depth; i++) sum = snug_wrapping_add(sum, *weights++);
        table[unit] = (biases ? biases[unit] : 0) - (uint32_t)zero_point * (uint32_t)sum;
    }
    return ref;
}

static SNUG_OWN_FRAME void end_lstm_blocks(snug_node *node, const snug_lstm_layer *lstm, bool folds,
                                           const snug_packed_lstm *packed) {
    snug_lstm_block_params params = {lstm->integer, folds, {lstm->shape.depth, lstm->shape.units}};
    if (packed) memcpy(params.unit_bytes, packed->unit_bytes, sizeof params.unit_bytes);
    snug_end_step(node, &params, sizeof params, 0);
}

void snug_emit_lstm_blocks(snug_node *node, const snug_lstm_layer *lstm, snug_kernel_id kernel, bool folds,
                           const snug_packed_lstm *packed) {
    snug_ref folded[SNUG_LSTM_SETS];
    for (uint32_t set = 0; folds && set < SNUG_LSTM_SETS; set++) folded[set] = fold_lstm_biases(node, lstm, set);

    snug_begin_lstm(node, lstm, kernel);
    for (uint32_t set = 0; set < SNUG_LSTM_SETS; set++) {
        if (packed)
            snug_use(node, packed->sets[set]);
        else
            snug_read_inputs(node, SNUG_LSTM_WEIGHTS_AT + set, 1);
    }
    for (uint32_t gate = 0; gate < SNUG_GATES; gate++) {
        if (folds)
            snug_use(node, folded[gate]);
        else
            snug_read_inputs(node, SNUG_LSTM_BIASES_AT + gate, 1);
    }
    for (uint32_t set = SNUG_GATES; folds && set < SNUG_LSTM_SETS; set++) snug_use(node, folded[set]);
    end_lstm_blocks(node, lstm, folds, packed);
}
