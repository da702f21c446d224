/* LSTM against its equations in real numbers, and SVDF against values worked out by hand. */
#include "support/kit.h"
#include "support/random.h"

#include <math.h>

enum { SEQUENCES = 2, STEPS = 4, DEPTH = 11, UNITS = 5, GATES = 4, VECTORS = SEQUENCES * STEPS };
enum { WEIGHTS_AT = 1, PEEPHOLES_AT = 9, BIASES_AT = 12, PROJECTION_BIAS_AT = 17, HIDDEN_AT = 18, CELL_AT = 19 };
enum { LSTM_INPUTS = 24, TANH = 4 };

static const float cell_clip = 0.5f;

typedef struct lstm_case {
    bool time_major, rounds;
    float input[VECTORS][DEPTH], output[VECTORS][UNITS];
    float input_weights[GATES][UNITS][DEPTH], hidden_weights[GATES][UNITS][UNITS], biases[GATES][UNITS];
    float hidden[SEQUENCES][UNITS], cell[SEQUENCES][UNITS];
    snug_test_tensor inputs[LSTM_INPUTS], expected;
    snug_test_field options[3];
    snug_test test;
} lstm_case;

static float logistic(float x) { return 1 / (1 + expf(-x)); }

/* A dynamic-range layer sees 255 levels across each vector's largest magnitude. */
static float seen_value(const lstm_case *c, const float *vector, int count, int at) {
    float largest = 0;
    for (int i = 0; i < count; i++) largest = fmaxf(largest, fabsf(vector[i]));
    return c->rounds && largest > 0 ? roundf(vector[at] * (127 / largest)) * largest / 127 : vector[at];
}

/* Sets the expected output to that of one more invoke. */
static void advance_reference(lstm_case *c) {
    for (int v = 0; v < VECTORS; v++) {
        int sequence = c->time_major ? v % SEQUENCES : v / STEPS;
        for (int u = 0; u < UNITS; u++) {
            float sums[GATES], *cell = &c->cell[sequence][u];
            for (int g = 0; g < GATES; g++) {
                sums[g] = c->biases[g][u];
                for (int i = 0; i < DEPTH; i++)
                    sums[g] += c->input_weights[g][u][i] * seen_value(c, c->input[v], DEPTH, i);
                for (int i = 0; i < UNITS; i++)
                    sums[g] += c->hidden_weights[g][u][i] * seen_value(c, c->hidden[sequence], UNITS, i);
            }
            *cell = fmaxf(-cell_clip, fminf(cell_clip, logistic(sums[1]) * *cell + logistic(sums[0]) * tanhf(sums[2])));
            c->output[v][u] = logistic(sums[3]) * tanhf(*cell);
        }
        for (int u = 0; u < UNITS; u++) c->hidden[sequence][u] = c->output[v][u];
    }
}

/* Values in [-0.5, 0.5] that int8 holds exactly at a scale of 1/128. */
static void draw_exact_values(uint64_t *seed, void *values, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof(float); i++)
        ((float *)values)[i] = (float)random_between(seed, -64, 64) / 128;
}

static snug_test_tensor tensor_in(snug_type type, snug_test_shape shape, const void *real, float scale,
                                  int32_t zero_point) {
    return type == SNUG_FLOAT32 ? snug_test_float(shape, real)
                                : snug_test_quantized(type, shape, real, scale, zero_point);
}

static void make_lstm_case(lstm_case *c, snug_type type, snug_type weight_type, bool time_major) {
    uint64_t seed = 7;
    *c = (lstm_case){.time_major = time_major, .rounds = type == SNUG_FLOAT32 && weight_type == SNUG_INT8};
    draw_exact_values(&seed, c->input, sizeof c->input);
    draw_exact_values(&seed, c->input_weights, sizeof c->input_weights);
    draw_exact_values(&seed, c->hidden_weights, sizeof c->hidden_weights);
    draw_exact_values(&seed, c->biases, sizeof c->biases);
    advance_reference(c);

    int32_t outer = time_major ? STEPS : SEQUENCES, inner = VECTORS / outer, zero_point = type == SNUG_INT8 ? -9 : 0;
    float scale = type == SNUG_INT8 ? 0x1p-7f : 0x1p-14f;
    snug_type bias_type = type == SNUG_INT8 ? SNUG_INT32 : type == SNUG_INT16 ? SNUG_INT64 : type;
    for (int i = 0; i < LSTM_INPUTS; i++) c->inputs[i] = snug_test_omitted();
    c->inputs[0] = tensor_in(type, SNUG_SHAPE(outer, inner, DEPTH), c->input, scale, zero_point);
    for (int g = 0; g < GATES; g++) {
        c->inputs[WEIGHTS_AT + g] =
            snug_test_constant(tensor_in(weight_type, SNUG_SHAPE(UNITS, DEPTH), c->input_weights[g], 0x1p-7f, 0));
        c->inputs[WEIGHTS_AT + GATES + g] =
            snug_test_constant(tensor_in(weight_type, SNUG_SHAPE(UNITS, UNITS), c->hidden_weights[g], 0x1p-7f, 0));
        c->inputs[BIASES_AT + g] =
            snug_test_constant(tensor_in(bias_type, SNUG_SHAPE(UNITS), c->biases[g], scale * 0x1p-7f, 0));
    }
    c->inputs[HIDDEN_AT] = snug_test_variable(tensor_in(type, SNUG_SHAPE(SEQUENCES, UNITS), NULL, scale, zero_point));
    c->inputs[CELL_AT] =
        snug_test_variable(tensor_in(type == SNUG_FLOAT32 ? type : SNUG_INT16, SNUG_SHAPE(SEQUENCES, UNITS), NULL,
                                     time_major ? 0x1p-11f : 0x1p-15f, 0));
    c->expected = tensor_in(type, SNUG_SHAPE(outer, inner, UNITS), c->output, scale, zero_point);
    c->expected.tolerance = type == SNUG_INT8 ? 1 : type == SNUG_INT16 ? 16 : 0;
    c->options[0] = snug_test_option(0, TANH);
    c->options[1] = snug_test_float_option(1, cell_clip);
    c->options[2] = snug_test_option(3, time_major);
    c->test = (snug_test){.op = &snug_op_unidirectional_sequence_lstm,
                          .options = {c->options, 3},
                          .inputs = {c->inputs, LSTM_INPUTS},
                          .outputs = {&c->expected, 1}};
}

/* One unit of rank 2 that remembers two steps. For an input (a, b) after (c, d) it gives 1 + (c + 2a) + (3d - b). */
static void assert_svdf_remembers(snug_type type, snug_type state_type, int32_t state_zero_point) {
    float input[] = {1, 2}, output[] = {1};
    snug_test test = {.op = &snug_op_svdf,
                      .options = SNUG_OPTIONS(snug_test_option(0, 2)),
                      .inputs = SNUG_TENSORS(
                          tensor_in(type, SNUG_SHAPE(1, 2), input, 0.5f, 3),
                          snug_test_constant(tensor_in(type, SNUG_SHAPE(2, 2), SNUG_REALS(1, 0, 0, 1), 0.25f, 0)),
                          snug_test_constant(tensor_in(state_type, SNUG_SHAPE(2, 2), SNUG_REALS(1, 2, 3, -1), 0.5f, 0)),
                          snug_test_constant(tensor_in(type == SNUG_INT8 ? SNUG_INT32 : type, SNUG_SHAPE(1),
                                                       SNUG_REALS(1), 0.125f, 0)),
                          snug_test_variable(tensor_in(state_type, SNUG_SHAPE(1, 4), NULL, 0.25f, state_zero_point))),
                      .outputs = SNUG_TENSORS(tensor_in(type, SNUG_SHAPE(1, 1), output, 0.5f, -4))};
    assert_passes(&test);
    snug_test_runner *runner = assert_opens(&test);
    assert_invoke_matches(runner);
    input[0] = 4;
    input[1] = -3;
    output[0] = 19;
    assert_invoke_matches(runner);
    test.options.at[0] = snug_test_option(0, 0);
    assert_refused(&test, SNUG_ERROR_MALFORMED, "rank 0");
}

static void lstm_follows_its_equations_and_keeps_its_state(void **state) {
    (void)state;
    static const snug_type types[][2] = {
        {SNUG_FLOAT32, SNUG_FLOAT32}, {SNUG_FLOAT32, SNUG_INT8}, {SNUG_INT8, SNUG_INT8}, {SNUG_INT16, SNUG_INT8}};
    for (size_t i = 0; i < 2 * sizeof types / sizeof *types; i++) {
        lstm_case c;
        make_lstm_case(&c, types[i / 2][0], types[i / 2][1], i % 2);
        assert_passes(&c.test);
        snug_test_runner *runner = assert_opens(&c.test);
        assert_invoke_matches(runner);
        advance_reference(&c);
        assert_invoke_matches(runner);
    }
}

static void lstm_converts_its_state_to_the_outputs_quantization(void **state) {
    (void)state;
    for (int wide = 0; wide < 2; wide++) {
        lstm_case c;
        make_lstm_case(&c, wide ? SNUG_INT16 : SNUG_INT8, SNUG_INT8, false);
        c.expected = snug_test_scaled(c.expected, c.expected.scale * 1.7f, wide ? 0 : 20);
        assert_passes(&c.test);
        snug_test_runner *runner = assert_opens(&c.test);
        assert_invoke_matches(runner);
        advance_reference(&c);
        assert_invoke_matches(runner);
    }
}

static void lstm_refuses_scales_that_its_arithmetic_cannot_follow(void **state) {
    (void)state;
    lstm_case c;
    make_lstm_case(&c, SNUG_INT8, SNUG_INT8, false);
    c.inputs[CELL_AT].zero_point = 1;
    assert_refused(&c.test, SNUG_ERROR_UNSUPPORTED, "zero point of 0");
    c.inputs[CELL_AT] = snug_test_scaled(c.inputs[CELL_AT], 0x1.4p-12f, 0);
    assert_refused(&c.test, SNUG_ERROR_UNSUPPORTED, "power of two");
}

/* Peepholes of zeros change nothing, but need the kernel that takes every form. */
static void extended_lstm_agrees_with_the_plain_one(void **state) {
    (void)state;
    for (int hybrid = 0; hybrid < 2; hybrid++) {
        lstm_case c;
        snug_type weight_type = hybrid ? SNUG_INT8 : SNUG_FLOAT32;
        make_lstm_case(&c, SNUG_FLOAT32, weight_type, hybrid);
        c.inputs[PEEPHOLES_AT] = snug_test_constant(tensor_in(weight_type, SNUG_SHAPE(UNITS), NULL, 1, 0));
        assert_passes(&c.test);
    }
}

static void lstm_refuses_other_forms(void **state) {
    (void)state;
    lstm_case c;
    make_lstm_case(&c, SNUG_FLOAT32, SNUG_FLOAT32, false);
    c.inputs[CELL_AT].kind = SNUG_TEST_ACTIVATION;
    assert_refused(&c.test, SNUG_ERROR_MALFORMED, "variable");
    c.inputs[WEIGHTS_AT + GATES] = c.inputs[WEIGHTS_AT];
    assert_refused(&c.test, SNUG_ERROR_MALFORMED, "expected 5 by 5");
    make_lstm_case(&c, SNUG_INT8, SNUG_INT8, false);
    c.inputs[PEEPHOLES_AT] = c.inputs[BIASES_AT];
    assert_refused(&c.test, SNUG_ERROR_UNSUPPORTED, "peepholes");
    c.options[0] = snug_test_option(0, 0);
    assert_refused(&c.test, SNUG_ERROR_UNSUPPORTED, "other than tanh");
}

static void lstm_checks_the_tensors_of_its_extensions(void **state) {
    (void)state;
    lstm_case c;
    for (int position = PEEPHOLES_AT; position < LSTM_INPUTS; position++) {
        make_lstm_case(&c, SNUG_FLOAT32, SNUG_FLOAT32, false);
        if (c.inputs[position].kind != SNUG_TEST_OMITTED) continue;
        c.inputs[position] = snug_test_constant(snug_test_float(SNUG_SHAPE(UNITS, 2), NULL));
        assert_refused(&c.test, SNUG_ERROR_MALFORMED, "has 10 elements");
    }
    make_lstm_case(&c, SNUG_FLOAT32, SNUG_FLOAT32, false);
    c.inputs[PROJECTION_BIAS_AT] = c.inputs[BIASES_AT];
    assert_refused(&c.test, SNUG_ERROR_UNSUPPORTED, "input 16 is omitted");
}

static void svdf_remembers_earlier_inputs(void **state) {
    (void)state;
    assert_svdf_remembers(SNUG_FLOAT32, SNUG_FLOAT32, 0);
    assert_svdf_remembers(SNUG_INT8, SNUG_INT16, 0);
    assert_svdf_remembers(SNUG_INT8, SNUG_INT8, -20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lstm_follows_its_equations_and_keeps_its_state),
        cmocka_unit_test(lstm_converts_its_state_to_the_outputs_quantization),
        cmocka_unit_test(lstm_refuses_scales_that_its_arithmetic_cannot_follow),
        cmocka_unit_test(extended_lstm_agrees_with_the_plain_one),
        cmocka_unit_test(lstm_refuses_other_forms),
        cmocka_unit_test(lstm_checks_the_tensors_of_its_extensions),
        cmocka_unit_test(svdf_remembers_earlier_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
