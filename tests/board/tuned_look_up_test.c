/* The tuned look-up gives the portable kernel's bytes, for rows of any length. */
#include "tuned.h"

static void make_curve(tuned_case *test, snug_type type) {
    snug_test_shape shape = SNUG_SHAPE(between(1, 5), between(1, 100));
    test->op = &snug_op_hard_swish;
    test->inputs[0] = random_activation(type, shape, 0.0625f);
    test->input_count = 1;
    test->output = random_activation(type, shape, 0.03125f);
}

int main(void) { return count_disagreements("look-up", make_curve, SNUG_INT8, 100) != 0; }
