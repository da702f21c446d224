/* Sums that `snug compile` turns into one linear formula give the portable kernel's bytes. Only a host looks for the
 * formula, so this test has its own build of the operator. */
#include "tuned_overrides.h"

static void make_sum(tuned_case *test, snug_type type) {
    do {
        *test = (tuned_case){0};
        tuned.used = 0;
        make_arithmetic(test, type);
    } while (test->op != &snug_op_add && test->op != &snug_op_sub);
}

static bool agrees_whole_or_fused(tuned_case *test) { return agrees_fenced(test, one_in(3)); }

int main(void) { return count_failures("sum", make_sum, SNUG_INT8, 100, agrees_whole_or_fused) != 0; }
