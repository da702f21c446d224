/* The kernels for weights that layers share give the portable kernels' bytes, on random shapes. */
#include "builder/node.h"
#include "tuned_layers.h"

static const snug_operator *plain_operator;

/* Does what the shared_weights rule does, which only a host has. */
static snug_status prepare_as_a_sharer(snug_node *node) {
    node->shares_filter = true;
    return plain_operator->prepare(node);
}

static bool agrees_as_a_sharer(tuned_case *test) {
    snug_operator sharer = *test->op;
    sharer.prepare = prepare_as_a_sharer;
    plain_operator = test->op;
    test->op = tuned.stand_in = &sharer;
    bool agrees = agrees_in_every_way(test);
    test->op = plain_operator;
    tuned.stand_in = NULL;
    return agrees;
}

static void make_signal(tuned_case *test, snug_type type) {
    int32_t length = between(2, 12), inputs = random_channels(), outputs = random_channels();
    int32_t options[] = {PADDING_SAME, 1, 1, between(0, 3), 1, between(1, 2)};
    test->op = &snug_op_conv_2d;
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) add_option(test, options[i]);
    test->inputs[0] = random_activation(type, SNUG_SHAPE(1, length, 1, inputs), 0.03125f);
    add_weights(test, SNUG_SHAPE(outputs, between(2, 5), 1, inputs), 0, SNUG_SHAPE(1, length, 1, outputs));
}

int main(void) {
    int failures = 0;
    for (int wide = 0; wide < 2; wide++) {
        snug_type type = wide ? SNUG_INT16 : SNUG_INT8;
        int count = wide ? 20 : 60;
        failures += count_failures("convolution", make_conv, type, count, agrees_as_a_sharer);
        failures += count_failures("signal", make_signal, type, count / 2, agrees_as_a_sharer);
        failures += count_failures("pointwise", make_pointwise, type, count, agrees_as_a_sharer);
        failures += count_failures("dense", make_dense, type, count, agrees_as_a_sharer);
    }
    return failures != 0;
}
