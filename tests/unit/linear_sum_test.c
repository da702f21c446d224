/* A formula that is fitted to an int8 sum gives the sum's own result for every pair of inputs. */
#include "ops/elementwise/fit_sum.h"
#include "support/kit.h"
#include "support/random.h"
#include "weights/quantization.h"

static snug_add_params describe_sum(double minor_scale, double output_scale, uint64_t *seed) {
    snug_multiplier to_common = snug_make_multiplier(minor_scale / 2);
    snug_multiplier to_output = snug_make_multiplier(2 / output_scale / (1 << SNUG_ADD_HEADROOM_8));
    snug_add_params add = {.minor_mantissa = to_common.mantissa,
                           .output_mantissa = to_output.mantissa,
                           .minor_shift = (uint8_t)-to_common.shift,
                           .output_shift = (uint8_t)-to_output.shift,
                           .signs = {1, 1},
                           .output_zero_point = (int16_t)random_between(seed, INT8_MIN, INT8_MAX),
                           .min = INT8_MIN,
                           .max = INT8_MAX};
    for (int k = 0; k < 2; k++) add.zero_points[k] = (int16_t)random_between(seed, INT8_MIN, INT8_MAX);
    if (random_between(seed, 0, 2) == 0) add.signs[random_between(seed, 0, 1)] = -1;
    if (random_between(seed, 0, 2) == 0) add.min = add.output_zero_point;
    return add;
}

/* Fails if it fits a wrong formula. */
static bool fits(const snug_add_params *add) {
    snug_linear_sum_params linear;
    if (!snug_fit_linear_sum(add, &linear)) return false;
    int wrong = 0;
    for (int32_t pair = 0; pair <= UINT16_MAX; pair++) {
        int8_t a = (int8_t)(pair >> 8), b = (int8_t)pair, expected;
        snug_add_span_s8(add, &(snug_element_span){&expected, {&a, &b}, 1, .lines = 1});
        int32_t result = (a * linear.weights[0] + b * linear.weights[1] + linear.offset) >> linear.shift;
        wrong += snug_clamp(result, linear.min, linear.max) != expected;
    }
    assert_int_equal(wrong, 0);
    return true;
}

static void most_sums_fit(void **state) {
    (void)state;
    enum { CASES = 60 };
    uint64_t seed = 1;
    int fitted = 0;
    for (int i = 0; i < CASES; i++) {
        double minor_scale = random_real(&seed, 0.05f, 1), output_scale = random_real(&seed, 0.4f, 2);
        snug_add_params add = describe_sum(minor_scale, output_scale, &seed);
        fitted += fits(&add);
    }
    assert_in_range(fitted, CASES * 9 / 10, CASES);
}

static void halves_round_away_from_zero(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 4; i++) {
        snug_add_params add = describe_sum(1, 2, &seed);
        assert_true(fits(&add));
    }
}

static void extreme_scales_fit_exactly_or_not_at_all(void **state) {
    (void)state;
    uint64_t seed = 3;
    int fitted = 0;
    for (int bits = -17; bits <= 10; bits++) {
        snug_add_params add =
            describe_sum(1.0 / (1 << random_between(&seed, 0, 20)), 1.5 * (1 << (bits + 17)) / (1 << 17), &seed);
        fitted += fits(&add);
    }
    assert_in_range(fitted, 1, 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(most_sums_fit), cmocka_unit_test(halves_round_away_from_zero),
                                       cmocka_unit_test(extreme_scales_fit_exactly_or_not_at_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
