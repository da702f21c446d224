/* The scalar back end's C kernels give the portable kernels' bytes and stay inside their operands. A 64-bit host never
 * chooses them by itself. */
#define TUNED_ROOM 16
#define TUNED_TARGET ((snug_target){SNUG_SCALAR_CORE, sizeof(void *)})
#include "backends/scalar/kernels/channels.h"
#include "board/tuned_extremes.h"
#include "board/tuned_overrides.h"
#include "board/tuned_panels.h"
#include "support/kit.h"

static void assert_agrees(const char *name, case_maker *make, int count) {
    assert_int_equal(count_failures(name, make, SNUG_INT8, count, agrees_written), 0);
    assert_int_equal(count_failures(name, make, SNUG_INT16, count / 3, agrees_written), 0);
}

static void layers_agree(void **state) {
    (void)state;
    assert_agrees("convolution", make_conv, 90);
    assert_agrees("pointwise", make_pointwise, 90);
    assert_agrees("depthwise", make_depthwise, 90);
    assert_agrees("dense", make_dense, 90);
}

static void panels_agree(void **state) {
    (void)state;
    assert_int_equal(count_panel_failures(16), 0);
}

static void overrides_agree(void **state) {
    (void)state;
    assert_agrees("pool", make_pool, 90);
    assert_agrees("arithmetic", make_arithmetic, 90);
}

static void extreme_layers_agree(void **state) {
    (void)state;
    assert_int_equal(count_extreme_failures(TUNED_SCALE * 60), 0);
}

static int32_t random_edge(uint64_t *seed) {
    static const int32_t edges[] = {0, -1, 0xffff, -0x10000, 0x7fff8000, INT32_MAX, INT32_MIN, INT32_MIN + 0xffff};
    uint32_t bits = random_bits(seed);
    return bits % 4 ? (int32_t)random_bits(seed) >> bits / 4 % 32 : edges[bits / 4 % 8];
}

static void rescaling_is_exact_for_any_sum(void **state) {
    (void)state;
    uint64_t seed = 0;
    for (int trial = 0; trial < 200000; trial++) {
        int32_t sum = random_edge(&seed);
        snug_multiplier by = {(random_edge(&seed) & INT32_MAX) | 1 << 30, -random_between(&seed, 1, 31)};
        assert_int_equal(snug_multiply_q31_by_halves(sum, by.mantissa), snug_multiply_q31(sum, by.mantissa));
        assert_int_equal(snug_scalar_rescale(sum, by), snug_rescale(sum, by));

        int32_t zero = random_between(&seed, INT8_MIN, INT8_MAX);
        snug_scalar_limits limits = {zero, trial % 2 ? zero : INT8_MIN, INT8_MAX};
        snug_scalar_channel channel = snug_scalar_make_channel(0, by, 0);
        assert_int_equal(snug_scalar_finish((uint32_t)sum, &channel, &limits),
                         snug_clamp(snug_rescale(sum, by) + zero, limits.min, limits.max));
    }
}

static void a_64_bit_host_does_not_choose_them(void **state) {
    (void)state;
    assert_int_equal(snug_native_target().backend == SNUG_SCALAR_CORE, sizeof(void *) == 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(layers_agree),
                                       cmocka_unit_test(panels_agree),
                                       cmocka_unit_test(overrides_agree),
                                       cmocka_unit_test(extreme_layers_agree),
                                       cmocka_unit_test(rescaling_is_exact_for_any_sum),
                                       cmocka_unit_test(a_64_bit_host_does_not_choose_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
