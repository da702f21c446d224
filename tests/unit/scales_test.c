/* Multipliers derived with integers alone are those that double precision gives. */
#include "kernels/scales.h"

#include "support/kit.h"
#include "support/random.h"
#include "weights/quantization.h"
#include <float.h>
#include <math.h>

static void assert_divides(float a, float b, float c) {
    snug_multiplier actual = snug_ratio_multiplier(a, b, c);
    snug_multiplier expected = snug_make_multiplier((double)a * (double)b / (double)c);
    if (actual.mantissa != expected.mantissa || actual.shift != expected.shift)
        fail_msg("dividing %a * %a by %a gives %d << %d, not %d << %d", (double)a, (double)b, (double)c,
                 actual.mantissa, actual.shift, expected.mantissa, expected.shift);
}

static void assert_derives(float input, float filter, float output) {
    assert_divides(input, filter, output);
    snug_scales ratio = snug_scale_ratio(input, output);
    assert_true(snug_scales_are_derived(&ratio));
    snug_multiplier actual = snug_channel_multiplier(&ratio, &filter, 0);
    snug_multiplier expected = snug_make_multiplier((double)input * (double)filter / (double)output);
    if (actual.mantissa != expected.mantissa || actual.shift != expected.shift)
        fail_msg("%a * %a / %a gives %d << %d, not %d << %d", (double)input, (double)filter, (double)output,
                 actual.mantissa, actual.shift, expected.mantissa, expected.shift);
}

/* Mantissas near the ends of their range, and short ones, are as likely as others. */
static float random_scale(uint64_t *seed) {
    uint32_t fraction = random_bits(seed) & 0x7fffff;
    const uint32_t kinds[] = {fraction, fraction & 0x700000, fraction & 0x40000f, fraction | 0x3ffff0};
    return ldexpf((float)(kinds[random_between(seed, 0, 3)] | 0x800000), random_between(seed, -50, -10));
}

static void matches_doubles_on_random_scales(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        float input = random_scale(&seed), filter = random_scale(&seed);
        assert_derives(input, filter, random_scale(&seed));
    }
}

/* Tries every filter mantissa that leaves the quotient just below a half, where rounding twice differs from once. */
static void matches_doubles_where_they_round_twice(void **state) {
    (void)state;
    const uint32_t input = 0xd12345, outputs[] = {0x800003, 0xbffffd, 0xc00005, 0xfffffd};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        uint32_t output = outputs[i], tried = 0;
        for (int bits = 6; bits <= 8; bits++) {
            uint32_t step = (uint32_t)(((uint64_t)input << bits) % output);
            uint32_t remainder = (uint32_t)(((uint64_t)step << 23) % output);
            for (uint32_t filter = 1u << 23; filter < 1u << 24; filter++) {
                if (output - 2 * remainder <= 8) {
                    assert_derives((float)input, ldexpf((float)filter, -30), (float)output);
                    tried++;
                }
                remainder += remainder < output - step ? step : step - output;
            }
        }
        assert_true(tried > 0);
    }
}

static void saturates_at_extreme_filter_scales(void **state) {
    (void)state;
    const float filters[] = {0, -0.0f, FLT_TRUE_MIN, FLT_MIN, 0x1p-33f, 0x1p-32f, 0x1p29f, 0x1p30f, FLT_MAX};
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        assert_derives(0.5f, filters[i], 0.5f);
        assert_derives(0x1.fffffep60f, filters[i], 0x1p-30f);
        assert_derives(FLT_MIN, filters[i], FLT_MAX);
    }
}

static void divides_abnormal_floats_as_doubles_do(void **state) {
    (void)state;
    const float values[] = {0,    FLT_TRUE_MIN,   0x1.234p-135f, 0x1.fffffcp-127f, FLT_MIN, 0x1p-32f, 0.3f,
                            1.0f, 0x1.fffffep29f, 0x1p30f,       0x1.7p120f,       FLT_MAX, INFINITY};
    const size_t count = sizeof values / sizeof *values;
    for (size_t i = 0; i < count * count * count; i++)
        assert_divides(values[i % count], values[i / count % count], values[i / count / count]);
    assert_divides(NAN, 1, 1);
}

static void leaves_abnormal_ratios_to_a_table(void **state) {
    (void)state;
    assert_int_equal(snug_scale_ratio(0, 1).source, SNUG_SCALES_TABLE);
    assert_int_equal(snug_scale_ratio(1, FLT_TRUE_MIN).source, SNUG_SCALES_TABLE);
    assert_int_equal(snug_scale_ratio(0x1p60f, 0x1p-60f).source, SNUG_SCALES_TABLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_doubles_on_random_scales),   cmocka_unit_test(matches_doubles_where_they_round_twice),
        cmocka_unit_test(saturates_at_extreme_filter_scales), cmocka_unit_test(divides_abnormal_floats_as_doubles_do),
        cmocka_unit_test(leaves_abnormal_ratios_to_a_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
