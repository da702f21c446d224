/* The tuned SVDF gives the portable kernels' bytes, for every remainder of units and depth. */
#include "../support/random.h"
#include <snug/testing.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST = 9, STEPS = 3 };

static _Alignas(16) uint8_t memory[100000];
static int16_t noise[512];
static const int32_t biases[LARGEST] = {900, -700, 50, 0, -3, 400, -250, 80, 7};
static uint64_t seed = 1;

static snug_test_tensor noisy(snug_type type, snug_test_shape shape, float scale, int32_t zero_point) {
    return snug_test_scaled(snug_test_stored(type, shape, noise + random_between(&seed, 0, 255)), scale, zero_point);
}

static snug_test_tensor noisy_weights(snug_type type, int32_t rows, int32_t columns) {
    return snug_test_constant(noisy(type, SNUG_SHAPE(rows, columns), type == SNUG_INT8 ? 0.005f : 0.00002f, 0));
}

static snug_test_tensor bias_for(int32_t units) {
    return snug_test_constant(snug_test_stored(SNUG_INT32, SNUG_SHAPE(units), biases));
}

static bool back_ends_agree(snug_test *test) {
    static int8_t expected[STEPS * LARGEST];
    snug_error error = {0};
    snug_test_runner *runner;
    test->backend = SNUG_TEST_PORTABLE;
    if (!snug_test_open(test, memory, sizeof memory, &error, &runner) && !snug_test_invoke(runner)) {
        snug_tensor output = snug_output(snug_test_net(runner), 0);
        test->outputs.at[0].stored = memcpy(expected, output.data, output.bytes);
        test->backend = SNUG_TEST_NATIVE;
        if (snug_test_passes(test, memory, sizeof memory, &error)) return true;
    }
    puts(error.message);
    return false;
}

static bool svdf_agrees(int32_t units, int32_t depth, snug_type state_type) {
    return back_ends_agree(
        &(snug_test){.op = &snug_op_svdf,
                     .options = SNUG_OPTIONS(snug_test_option(0, 1)),
                     .inputs = SNUG_TENSORS(noisy(SNUG_INT8, SNUG_SHAPE(2, depth), 0.01f, 77),
                                            noisy_weights(SNUG_INT8, units, depth),
                                            noisy_weights(state_type, units, STEPS), bias_for(units),
                                            snug_test_variable(noisy(state_type, SNUG_SHAPE(2, units * STEPS),
                                                                     state_type == SNUG_INT8 ? 0.02f : 0.0001f, 0))),
                     .outputs = SNUG_TENSORS(noisy(SNUG_INT8, SNUG_SHAPE(2, units), 0.02f, -3))});
}

int main(void) {
    random_bytes(&seed, noise, sizeof noise);
    for (int32_t units = 3; units <= LARGEST; units++) {
        for (int32_t depth = 3; depth <= LARGEST; depth++) {
            if (svdf_agrees(units, depth, SNUG_INT8) && svdf_agrees(units, depth, SNUG_INT16)) continue;
            printf("with %d units and depth %d\n", (int)units, (int)depth);
            return 1;
        }
    }
    return 0;
}
