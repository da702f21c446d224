#include "kernels/portable/lstm_blocks.h"

#include "kernels/elements.h"

static int16_t saturated_gate_sum(int16_t gate, int32_t part) {
    return (int16_t)snug_saturate(SNUG_INT16, gate + snug_saturate(SNUG_INT16, part));
}

void snug_add_to_gate(int16_t *gate, const int32_t *sums, snug_multiplier by, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) gate[i] = saturated_gate_sum(gate[i], snug_rescale(sums[i], by));
}

void snug_update_lstm_cells(const snug_integer_lstm_params *params, int16_t (*gates)[SNUG_LSTM_BLOCK], int16_t *cells,
                            uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const int16_t inputs[SNUG_GATES] = {gates[0][i], gates[1][i], gates[2][i], gates[3][i]};
        gates[0][i] = (int16_t)snug_saturate(SNUG_INT16, snug_update_lstm_cell(params, inputs, cells + i));
    }
}

void snug_weigh_lstm_s16(int16_t *gate, const snug_lstm_set *set, snug_row_sums_s16 *sum) {
    const int16_t *values = set->values;
    for (uint32_t row = 0, depth = set->rows.depth; row < set->rows.count; row += SNUG_LANES) {
        const int8_t *filters = (const int8_t *)set->rows.filters + (size_t)row * depth;
        uint32_t lanes = snug_dot_lanes(set->rows.count - row);
        uint64_t wide[SNUG_LANES] = {0};
        for (uint32_t at = 0; lanes == SNUG_LANES && at < depth; at += SNUG_NARROW_DEPTH) {
            uint32_t length = depth - at < SNUG_NARROW_DEPTH ? depth - at : SNUG_NARROW_DEPTH;
            int32_t sums[SNUG_LANES] = {0};
            sum(sums, &(snug_filter_rows){filters + at, depth, length, lanes}, values + at);
            for (uint32_t lane = 0; lane < SNUG_LANES; lane++) wide[lane] += (uint64_t)(int64_t)sums[lane];
        }
        for (size_t lane = 0; lane < lanes; lane++, gate++) {
            if (lanes < SNUG_LANES) wide[lane] = snug_dot_s16_by_s8(values, 0, filters + lane * depth, depth);
            if (set->biases) wide[lane] += (uint64_t)snug_join_words(((const snug_words *)set->biases)[row + lane]);
            *gate = saturated_gate_sum(*gate, snug_rescale_wide((int64_t)wide[lane], set->multiplier));
        }
    }
}

/* Adds the four sets from `which` on, whose biases are the operands from `biases` on unless that is 0. */
static void weigh_lstm_gates(const snug_call *call, const snug_lstm_loops *loops, snug_lstm_set *set, uint32_t which,
                             uint32_t biases, uint32_t first, size_t biases_at, int16_t (*gates)[SNUG_LSTM_BLOCK]) {
    const snug_lstm_block_params *params = call->params;
    size_t filters_at = (size_t)first * set->rows.step;
    set->biases = NULL;
    for (uint32_t gate = 0; gate < SNUG_GATES; gate++) {
        set->rows.filters = (const int8_t *)snug_operand(call, SNUG_LSTM_INPUT_WEIGHTS + which + gate) + filters_at;
        if (biases) set->biases = (const uint8_t *)snug_operand(call, biases + gate) + biases_at;
        set->multiplier = snug_lstm_multiplier(&params->lstm, which + gate);
        loops->weigh(gates[gate], set);
    }
}

SNUG_SPECIALIZED void advance_lstm_blocks(snug_type type, const snug_call *call, const snug_lstm_time_step *time_step) {
    const snug_lstm_block_params *params = call->params;
    const snug_integer_lstm_params *lstm = &params->lstm;
    for (uint32_t first = 0; first < lstm->shape.units; first += SNUG_LSTM_BLOCK) {
        int16_t gates[SNUG_GATES][SNUG_LSTM_BLOCK] = {0};
        snug_lstm_set set;
        set.rows.count = lstm->shape.units - first < SNUG_LSTM_BLOCK ? lstm->shape.units - first : SNUG_LSTM_BLOCK;
        for (uint32_t hidden = 0; hidden < 2; hidden++) {
            set.rows.step = params->unit_bytes[hidden];
            set.rows.depth = hidden ? lstm->shape.units : lstm->shape.depth;
            set.values = hidden ? time_step->hidden : time_step->input;
            set.zero_point = params->folded ? 0 : hidden ? lstm->hidden_zero_point : lstm->input_zero_point;
            uint32_t biases = !hidden ? SNUG_LSTM_BIASES : params->folded ? SNUG_LSTM_HIDDEN_BIASES : 0;
            weigh_lstm_gates(call, time_step->loops, &set, hidden * SNUG_GATES, biases, first,
                             first * (type == SNUG_INT8 ? sizeof(int32_t) : sizeof(int64_t)), gates);
        }
        time_step->loops->update(lstm, gates, (int16_t *)time_step->cell + first, set.rows.count);
        void *output = time_step->output;
        for (uint32_t i = 0, count = set.rows.count; i < count; i++)
            snug_put_stored(type, output, first + i, snug_saturate(type, gates[0][i]));
    }
}

static void advance_lstm_blocks_s8(const snug_call *call, const snug_lstm_time_step *time_step) {
    advance_lstm_blocks(SNUG_INT8, call, time_step);
}
static void advance_lstm_blocks_s16(const snug_call *call, const snug_lstm_time_step *time_step) {
    advance_lstm_blocks(SNUG_INT16, call, time_step);
}

snug_status snug_lstm_s8_by_blocks(const snug_call *call, const snug_lstm_loops *loops) {
    return snug_advance_lstm(call, sizeof(int8_t), sizeof(int16_t), advance_lstm_blocks_s8, loops);
}
snug_status snug_lstm_s16_by_blocks(const snug_call *call, const snug_lstm_loops *loops) {
    return snug_advance_lstm(call, sizeof(int16_t), sizeof(int16_t), advance_lstm_blocks_s16, loops);
}
