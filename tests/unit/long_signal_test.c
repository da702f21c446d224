/* Windows over signals whose length does not fit in 16 bits, laid along either axis. */
#include "support/kit.h"
#include "support/random.h"

enum { LONG = 66001, HALF = (LONG + 1) / 2 };

static int8_t samples[LONG], expected[LONG];

static snug_test_tensor signal_of(bool upright, int32_t length, const int8_t *values) {
    snug_test_shape shape = upright ? SNUG_SHAPE(1, length, 1, 1) : SNUG_SHAPE(1, 1, length, 1);
    return snug_test_scaled(snug_test_stored(SNUG_INT8, shape, values), 1, 0);
}

static int32_t sample_at(int32_t at) { return at >= 0 && at < LONG ? samples[at] : 0; }

static int draw_samples(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < LONG; i++) samples[i] = (int8_t)random_between(&seed, -20, 20);
    return 0;
}

static void convolutions_reach_the_end(void **state) {
    (void)state;
    static const int8_t taps[] = {1, -2, 3};
    for (int32_t i = 0; i < LONG; i++) expected[i] = (int8_t)(sample_at(i - 1) - 2 * samples[i] + 3 * sample_at(i + 1));
    for (int upright = 0; upright < 2; upright++)
        assert_passes(&(snug_test){
            .op = upright ? &snug_op_conv_2d : &snug_op_depthwise_conv_2d,
            .options = SNUG_OPTIONS(snug_test_option(1, 1), snug_test_option(2, 1)),
            .inputs = SNUG_TENSORS(signal_of(upright, LONG, samples), snug_test_constant(signal_of(upright, 3, taps))),
            .outputs = SNUG_TENSORS(signal_of(upright, LONG, expected))});
}

static void a_transposed_convolution_lengthens_past_the_mark(void **state) {
    (void)state;
    static const int8_t taps[] = {2, -1};
    for (int32_t i = 0; i < LONG; i++) expected[i] = (int8_t)(taps[i % 2] * samples[i / 2]);
    assert_passes(&(snug_test){
        .op = &snug_op_transpose_conv,
        .options = SNUG_OPTIONS(snug_test_option(1, 2), snug_test_option(2, 1)),
        .inputs = SNUG_TENSORS(snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SHAPE(4), 1, 1, LONG, 1)),
                               snug_test_constant(signal_of(false, 2, taps)), signal_of(false, HALF, samples)),
        .outputs = SNUG_TENSORS(signal_of(false, LONG, expected))});
}

static void a_pool_shortens_below_it(void **state) {
    (void)state;
    for (int32_t i = 0; i < LONG; i++)
        if (i % 2 == 0 || samples[i] > expected[i / 2]) expected[i / 2] = samples[i];
    for (int upright = 0; upright < 2; upright++)
        assert_passes(
            &(snug_test){.op = &snug_op_max_pool_2d,
                         .options = SNUG_OPTIONS(snug_test_option(1, 2), snug_test_option(2, 2),
                                                 snug_test_option(3, 2 - upright), snug_test_option(4, 1 + upright)),
                         .inputs = SNUG_TENSORS(signal_of(upright, LONG, samples)),
                         .outputs = SNUG_TENSORS(signal_of(upright, HALF, expected))});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(convolutions_reach_the_end),
                                       cmocka_unit_test(a_transposed_convolution_lengthens_past_the_mark),
                                       cmocka_unit_test(a_pool_shortens_below_it)};
    return cmocka_run_group_tests(tests, draw_samples, NULL);
}
