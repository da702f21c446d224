/* Tests the operator with the kernel test kit, which needs no model and no test framework. */
#include "running_median.h"

#include <snug/testing.h>
#include <stdio.h>

static _Alignas(16) uint8_t memory[32 * 1024];
static snug_error error;

static snug_test median_of_three(snug_test_tensor *input, snug_test_tensor *output) {
    return (snug_test){.custom = &running_median,
                       .custom_options = "\3",
                       .custom_options_bytes = 1,
                       .inputs = {input, 1},
                       .outputs = {output, 1}};
}

static bool hides_a_first_spike(void) {
    snug_test_tensor input = snug_test_quantized(SNUG_INT8, SNUG_SHAPE(1, 2), SNUG_REALS(9, -9), 0.5f, -20);
    snug_test_tensor output = snug_test_quantized(SNUG_INT8, SNUG_SHAPE(1, 2), SNUG_REALS(0, 0), 0.5f, -20);
    snug_test test = median_of_three(&input, &output);
    return snug_test_passes(&test, memory, sizeof memory, &error);
}

static bool follows_a_sequence(void) {
    static const int8_t readings[][2] = {{5, -1}, {7, -2}, {90, -3}, {6, -4}};
    static const int8_t medians[][2] = {{0, 0}, {5, -1}, {7, -2}, {7, -3}};
    snug_test_tensor input = snug_test_stored(SNUG_INT8, SNUG_SHAPE(1, 2), NULL), output = input;
    snug_test test = median_of_three(&input, &output);
    snug_test_runner *runner;
    if (snug_test_open(&test, memory, sizeof memory, &error, &runner) != SNUG_OK) return false;
    for (size_t frame = 0; frame < 4; frame++) {
        input.stored = readings[frame];
        output.stored = medians[frame];
        if (snug_test_invoke(runner) != SNUG_OK || !snug_test_matches(runner)) return false;
    }
    snug_reservation needs = snug_test_reservation(runner);
    printf("reserve %u persistent, %u scratch and %u temporary bytes\n", (unsigned)needs.persistent_bytes,
           (unsigned)needs.scratch_bytes, (unsigned)needs.temporary_bytes);
    return true;
}

static bool refuses_floats(void) {
    snug_test_tensor tensor = snug_test_float(SNUG_SHAPE(1, 2), NULL);
    snug_test test = median_of_three(&tensor, &tensor);
    return snug_test_is_refused(&test, SNUG_ERROR_KERNEL, "not float32", memory, sizeof memory, &error);
}

int main(void) {
    if (hides_a_first_spike() && follows_a_sequence() && refuses_floats()) return 0;
    puts(error.message);
    return 1;
}
