/* Snug's own elementary functions are as near to the true values as they promise. */
#include "kernels/elementary.h"

#include "support/kit.h"
#include <math.h>
#include <string.h>

#define PI 3.14159265358979323846

/* Floats of every sign and magnitude, with NaNs among them. */
enum { SAMPLES = 1 << 17 };
static float sample(uint32_t index) {
    uint32_t bits = index * 32771;
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static void assert_near(const char *name, double x, double actual, double expected, double tolerance) {
    if (actual != expected && !(isnan(actual) && isnan(expected)) && !(fabs(actual - expected) <= tolerance))
        fail_msg("%s(%a) gives %a, not %a", name, x, actual, expected);
}

static void assert_functions_at(float x) {
    assert_near("exp", x, snug_rounded_exp(x), (float)exp((double)x), FLT_TRUE_MIN);
    assert_near("log", x, snug_rounded_log(x), (float)log((double)x), 0);
    assert_near("tanh", x, snug_tanh(x), tanh((double)x), 0x1p-22);
    assert_near("erfc", x, snug_erfc(x), erfc((double)x), 0x1p-22);
}

static void floats_are_rounded_as_promised(void **state) {
    (void)state;
    const float edges[] = {0, 1, FLT_TRUE_MIN, FLT_MIN, 88.72f, 88.73f, 104, FLT_MAX, INFINITY};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++) {
        assert_functions_at(edges[i]);
        assert_functions_at(-edges[i]);
    }
    for (uint32_t i = 0; i < SAMPLES; i++) assert_functions_at(sample(i));
}

static void roots_have_45_bits(void **state) {
    (void)state;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        float x = fabsf(sample(i));
        uint32_t n = i % 3 ? 1 + i % 7 : 1 + i;
        if (x > 0 && isfinite(x)) assert_near("root", x, snug_nth_root(x, n) / pow(x, 1.0 / n), 1, 0x1p-45);
    }
}

/* At a twelfth of a turn and its multiples, the last bit decides how an FFT's integer twiddle factor rounds. */
static void sines_and_cosines_break_ties_rightly(void **state) {
    (void)state;
    for (uint32_t points = 6; points <= 600; points += 6)
        for (uint32_t k = 0; k <= points; k++) {
            double angle = 2 * PI * k / points;
            const double actual[] = {snug_cosine(angle), snug_sine(angle)};
            const double expected[] = {(double)cosl(angle), (double)sinl(angle)};
            for (int i = 0; i < 2; i++) {
                assert_near("sine or cosine", angle, actual[i], expected[i], 0x1p-53);
                assert_near("twiddle", angle, floor(0.5 + INT32_MAX * actual[i]), floor(0.5 + INT32_MAX * expected[i]),
                            0);
            }
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_rounded_as_promised),
        cmocka_unit_test(roots_have_45_bits),
        cmocka_unit_test(sines_and_cosines_break_ties_rightly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
