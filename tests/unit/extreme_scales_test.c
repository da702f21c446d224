/* Quantized arithmetic must stay defined for any scales, zero points and values. The sanitizers do most of the
 * checking. */
#include "support/kit.h"
#include "support/shapes.h"

#include <math.h>

enum { VALUES = 64 };

typedef struct tried_operator {
    const snug_operator *op;
    enum { ONE_INPUT, TWO_INPUTS, COMPARES, REDUCES, KEEPS_AXIS } form;
    /* The quantization that an 8-bit output must have, if any: steps in 1, and the zero point above the lowest. */
    int32_t steps, zero_point;
} tried_operator;

static snug_test_tensor extreme_tensor(uint64_t *seed, snug_type type, int16_t *values) {
    int32_t span = type == SNUG_INT16 ? 65535 : 255, lowest = type == SNUG_UINT8 ? 0 : -(span + 1) / 2;
    random_bytes(seed, values, VALUES * sizeof *values);
    values[0] = INT16_MIN;
    values[1] = INT16_MAX;
    int32_t exponent = random_between(seed, 0, 2) ? random_between(seed, -24, 8) : random_between(seed, -148, 126);
    int32_t zero_point = random_between(seed, 0, 2) ? lowest + span * random_between(seed, 0, 1) : 0;
    return snug_test_scaled(snug_test_stored(type, SNUG_SHAPE(4, VALUES / 4), values),
                            ldexpf(random_real(seed, 1, 2), exponent), zero_point);
}

static snug_status run_with_extremes(uint64_t *seed, const tried_operator *tried, snug_type type) {
    static _Alignas(16) uint8_t memory[1 << 16];
    static const int32_t last_axis = 1;
    int16_t values[3][VALUES];
    snug_test_tensor inputs[] = {extreme_tensor(seed, type, values[0]), extreme_tensor(seed, type, values[1])};
    snug_test_tensor output = extreme_tensor(seed, type, values[2]);
    if (tried->steps && type == SNUG_INT16) output = snug_test_scaled(output, 0x1p-15f, 0);
    if (tried->steps && type != SNUG_INT16)
        output = snug_test_scaled(output, 1 / (float)tried->steps, tried->zero_point - (type == SNUG_INT8 ? 128 : 0));
    if (tried->form == COMPARES) output = snug_test_bool(output.shape, NULL);
    if (tried->form == REDUCES) output.shape.rank = 1;
    if (tried->form >= REDUCES) inputs[1] = snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SCALAR, &last_axis));
    if (tried->op == &snug_op_prelu && type == SNUG_INT16) inputs[1] = extreme_tensor(seed, SNUG_INT8, values[1]);
    if (tried->op == &snug_op_add_n) inputs[1] = inputs[0];

    snug_test_field option = snug_test_float_option(0, random_real(seed, -1, 3));
    snug_test test = {.op = tried->op,
                      .options = {&option, tried->op == &snug_op_softmax || tried->op == &snug_op_leaky_relu},
                      .inputs = {inputs, tried->form == ONE_INPUT ? 1 : 2},
                      .outputs = {&output, 1}};
    snug_error error;
    snug_test_runner *runner;
    snug_status status = snug_test_open(&test, memory, sizeof memory, &error, &runner);
    return status == SNUG_OK ? snug_test_invoke(runner) : status;
}

static void each_operator_runs_or_refuses(void **state) {
    (void)state;
    const tried_operator operators[] = {
        {&snug_op_add, TWO_INPUTS, 0, 0},
        {&snug_op_sub, TWO_INPUTS, 0, 0},
        {&snug_op_mul, TWO_INPUTS, 0, 0},
        {&snug_op_div, TWO_INPUTS, 0, 0},
        {&snug_op_prelu, TWO_INPUTS, 0, 0},
        {&snug_op_squared_difference, TWO_INPUTS, 0, 0},
        {&snug_op_add_n, TWO_INPUTS, 0, 0},
        {&snug_op_less, COMPARES, 0, 0},
        {&snug_op_mean, REDUCES, 0, 0},
        {&snug_op_sum, REDUCES, 0, 0},
        {&snug_op_cumsum, KEEPS_AXIS, 0, 0},
        {&snug_op_relu6, ONE_INPUT, 0, 0},
        {&snug_op_leaky_relu, ONE_INPUT, 0, 0},
        {&snug_op_abs, ONE_INPUT, 0, 0},
        {&snug_op_hard_swish, ONE_INPUT, 0, 0},
        {&snug_op_elu, ONE_INPUT, 0, 0},
        {&snug_op_gelu, ONE_INPUT, 0, 0},
        {&snug_op_exp, ONE_INPUT, 0, 0},
        {&snug_op_log, ONE_INPUT, 0, 0},
        {&snug_op_rsqrt, ONE_INPUT, 0, 0},
        {&snug_op_quantize, ONE_INPUT, 0, 0},
        {&snug_op_logistic, ONE_INPUT, 256, 0},
        {&snug_op_tanh, ONE_INPUT, 128, 128},
        {&snug_op_softmax, ONE_INPUT, 256, 0},
        {&snug_op_log_softmax, ONE_INPUT, 16, 255},
        {&snug_op_l2_normalization, ONE_INPUT, 128, 128},
    };
    const snug_type types[] = {SNUG_INT8, SNUG_UINT8, SNUG_INT16};
    uint64_t seed = 1;
    for (size_t k = 0; k < sizeof operators / sizeof *operators; k++) {
        int ran = 0;
        for (int round = 0; round < 150; round++) {
            snug_status status = run_with_extremes(&seed, &operators[k], types[round % 3]);
            assert_true(status == SNUG_OK || status == SNUG_ERROR_UNSUPPORTED || status == SNUG_ERROR_DOMAIN);
            ran += status == SNUG_OK;
        }
        assert_true(ran >= 10);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_operator_runs_or_refuses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
