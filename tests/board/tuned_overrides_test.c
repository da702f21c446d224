/* The tuned operators that have no weights give the portable kernels' bytes, on random shapes. */
#include "tuned_overrides.h"

static void make_real_arithmetic(tuned_case *test, snug_type type) {
    (void)type;
    make_arithmetic(test, SNUG_INT8);
    fill_with_eighths(test);
}

static void make_real_pool(tuned_case *test, snug_type type) {
    (void)type;
    make_pool(test, SNUG_INT8);
    fill_with_eighths(test);
}

static bool agrees_whole(tuned_case *test) { return agrees_fenced(test, false); }
static bool agrees_whole_and_fused(tuned_case *test) { return agrees_whole(test) && agrees_in_every_way(test); }

int main(void) {
    int failures = count_disagreements("pool", make_pool, SNUG_INT8, 150);
    failures += count_disagreements("pool", make_real_pool, SNUG_FLOAT32, 40);
    failures += count_disagreements("arithmetic", make_arithmetic, SNUG_INT8, 300);
    failures += count_disagreements("arithmetic", make_arithmetic, SNUG_INT16, 80);
    failures += count_disagreements("arithmetic", make_real_arithmetic, SNUG_FLOAT32, 40);
    failures += count_failures("arithmetic", make_arithmetic, SNUG_INT8, 100, agrees_whole);
    failures += count_failures("softmax", make_softmax, SNUG_INT8, 40, agrees_whole_and_fused);
    failures += count_failures("mean", make_mean, SNUG_INT8, 80, agrees_whole_and_fused);
    failures += count_failures("movement", make_movement, SNUG_INT8, 80, agrees_whole_and_fused);
    failures += count_disagreements("movement", make_movement, SNUG_INT16, 40);
    failures += count_disagreements("mean", make_mean, SNUG_INT16, 40);
    failures += count_disagreements("resize", make_resize, SNUG_INT8, 30);
    return failures != 0;
}
