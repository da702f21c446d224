/* Random integer LSTMs, compared with the portable kernels behind the fence. */
#ifndef SNUG_TESTS_BOARD_TUNED_LSTM_H
#define SNUG_TESTS_BOARD_TUNED_LSTM_H

#include "tuned.h"

enum {
    LSTM_GATES = 4,
    LSTM_BIASES = 1 + 2 * LSTM_GATES,
    LSTM_HIDDEN = LSTM_BIASES + LSTM_GATES,
    LSTM_CELL,
    LSTM_OUTPUT
};

/* `lowest` allows the weight -128, and `heavy` makes every weight as large as it can be. */
static inline snug_test_tensor random_lstm_weights(int32_t units, int32_t depth, float scale, bool lowest, bool heavy) {
    int8_t *weights = case_bytes((size_t)(units * depth));
    for (int32_t i = 0; i < units * depth; i++)
        if (heavy || (weights[i] == INT8_MIN && !lowest)) weights[i] = -INT8_MAX;
    return snug_test_constant(
        snug_test_scaled(snug_test_stored(SNUG_INT8, SNUG_SHAPE(units, depth), weights), scale, 0));
}

static inline snug_test_tensor random_lstm_biases(int32_t units, bool wide) {
    int32_t *biases = case_bytes((size_t)units * sizeof(int64_t));
    for (int32_t unit = 0; unit < units; unit++) {
        int32_t value = between(-20000, 20000) * (wide ? 256 : 1);
        biases[wide ? 2 * unit : unit] = value;
        if (wide) biases[2 * unit + 1] = value >> 31;
    }
    return snug_test_constant(snug_test_stored(wide ? SNUG_INT64 : SNUG_INT32, SNUG_SHAPE(units), biases));
}

/* Scales range from gates that barely move to ones that saturate, and to multipliers above 1. */
static inline bool write_random_lstm(snug_type type, size_t *bytes) {
    enum { ACTIVATION_SLOT, CLIP_SLOT, TIME_MAJOR_SLOT = 3, TANH = 4 };
    bool wide = type == SNUG_INT16, lowest = one_in(4), deep = one_in(6), heavy = deep && one_in(2);
    int32_t units = between(1, one_in(3) && !deep ? 40 : 9), depth = deep ? between(500, 600) : between(1, 40);
    int32_t outer = between(1, 3), inner = between(1, 3), time_major = one_in(2),
            sequences = time_major ? inner : outer;
    float step = wide ? 0x1p-15f : 0x1p-7f, scale = random_real(&tuned.seed, 1, 2) / (float)(1 << between(5, 11));
    snug_test_tensor tensors[LSTM_OUTPUT + 1] = {random_activation(type, SNUG_SHAPE(outer, inner, depth), step)};
    if (heavy) memset(tuned.values, INT8_MIN, snug_test_bytes(&tensors[0]));
    for (int gate = 0; gate < LSTM_GATES; gate++) {
        tensors[1 + gate] = random_lstm_weights(units, depth, heavy ? 0x1p-17f : scale, lowest, heavy);
        tensors[1 + LSTM_GATES + gate] = random_lstm_weights(units, units, scale * 1.3f, lowest, false);
        tensors[LSTM_BIASES + gate] = random_lstm_biases(units, wide);
    }
    snug_test_tensor hidden = {.type = type, .shape = SNUG_SHAPE(sequences, units), .scale = step * 0.9f};
    if (!wide) hidden.zero_point = one_in(8) ? INT8_MIN : between(-20, 20);
    tensors[LSTM_HIDDEN] = snug_test_variable(hidden);
    tensors[LSTM_CELL] = snug_test_variable(
        (snug_test_tensor){.type = SNUG_INT16, .shape = hidden.shape, .scale = 1.0f / (float)(1 << between(9, 15))});
    tensors[LSTM_OUTPUT] = hidden;
    tensors[LSTM_OUTPUT].shape = SNUG_SHAPE(outer, inner, units);
    snug_draft_subgraph graph = {
        .tensors = {tensors, LSTM_OUTPUT + 1},
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(LSTM_OUTPUT),
        .operators = SNUG_DRAFT_OPERATORS(
            {.op = &snug_op_unidirectional_sequence_lstm,
             .inputs = SNUG_INDICES(0, 1, 2, 3, 4, 5, 6, 7, 8, -1, -1, -1, LSTM_BIASES, LSTM_BIASES + 1,
                                    LSTM_BIASES + 2, LSTM_BIASES + 3, -1, -1, LSTM_HIDDEN, LSTM_CELL),
             .outputs = SNUG_INDICES(LSTM_OUTPUT),
             .options = SNUG_OPTIONS(snug_test_option(ACTIVATION_SLOT, TANH),
                                     snug_test_float_option(CLIP_SLOT, one_in(3) ? 0.7f : 0),
                                     snug_test_option(TIME_MAJOR_SLOT, time_major))})};
    return !snug_write_model(&(snug_draft_model){.subgraphs = &graph, .subgraph_count = 1}, tuned.model, TUNED_MODEL,
                             bytes);
}

static inline bool random_lstm_agrees(snug_type type) {
    size_t bytes;
    snug_tensor output;
    if (!write_random_lstm(type, &bytes) || !run_written_model(bytes, TUNED_REFERENCE, &output)) return false;
    const void *expected = memcpy(case_bytes(output.bytes), output.data, output.bytes);
    for (unsigned mode = 0; mode < TUNED_REFERENCE; mode++) {
        if (!run_written_model(bytes, mode, &output)) return false;
        snug_fail(&tuned.error, SNUG_ERROR_ARGUMENT, "differs in mode %u", mode);
        if (memcmp(expected, output.data, output.bytes) != 0) return false;
    }
    return true;
}

static inline int count_lstm_failures(snug_type type, int count) {
    int failures = 0;
    for (int seed = 0; seed < count; seed++) {
        tuned.seed = (uint64_t)seed;
        tuned.used = 0;
        tuned.inexact = false;
        if (random_lstm_agrees(type)) continue;
        printf("%s LSTM, seed %d: %s\n", snug_type_name(type), seed, tuned.error.message);
        failures++;
    }
    return failures;
}

#endif
