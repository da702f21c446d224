/* Weights that several layers share are stored once in a compiled program. */
#include "backends/registry.h"
#include "load/load.h"
#include "support/kit.h"
#include "support/rewritten.h"
#include <stdlib.h>

enum { UNITS = 96, WEIGHT_BYTES = UNITS * UNITS };

/* Each layer has its own scale, as each step of an unrolled network does. */
static block layers_of_one_filter(uint32_t layers, int32_t batch) {
    graph_maker maker = open_maker(layers, layers + 1);
    int32_t last = add_activation(&maker, SNUG_SHAPE(batch, UNITS));
    int32_t weights = add_weights(&maker, SNUG_SHAPE(UNITS, UNITS), UNITS);
    for (uint32_t i = 0; i < layers; i++) {
        last = add_operator(&maker, &snug_op_fully_connected, SNUG_INDICES(last, weights), NO_OPTIONS,
                            shape_of(&maker, last));
        maker.tensors[last].scale += 0.001f * (float)i;
    }
    return close_maker(&maker, SNUG_INDICES(0), SNUG_INDICES(last));
}

static uint32_t compiled_bytes(block model, snug_backend_id backend, snug_optimize optimize) {
    block memory = junk_block(1 << 20);
    snug_build_request request = {.model = model.data,
                                  .model_bytes = model.bytes,
                                  .options = {.optimize = optimize},
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = {backend, 4},
                                  .compile = true};
    snug_built built;
    assert_int_equal(snug_build(&request, memory.data, memory.bytes, &built), SNUG_OK);
    free(memory.data);
    return built.table_bytes;
}

static void a_device_gets_one_copy(void **state) {
    (void)state;
    static const snug_backend_id devices[] = {SNUG_PORTABLE, SNUG_ARM_DSP, SNUG_HELIUM};
    for (int32_t batch = 1; batch <= 4; batch += 3) {
        block two = layers_of_one_filter(2, batch), five = layers_of_one_filter(5, batch);
        for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
            assert_in_range(compiled_bytes(two, devices[i], SNUG_OPTIMIZE_RAM), WEIGHT_BYTES, WEIGHT_BYTES * 3 / 2);
            assert_in_range(compiled_bytes(five, devices[i], SNUG_OPTIMIZE_SPEED), WEIGHT_BYTES, 2 * WEIGHT_BYTES - 1);
        }
        assert_rewritten_exactly(two, 1);
        assert_rewritten_exactly(five, 1);
    }
}

static void a_few_layers_keep_their_own_packing_for_speed(void **state) {
    (void)state;
    block model = layers_of_one_filter(2, 4);
    assert_true(compiled_bytes(model, SNUG_HELIUM, SNUG_OPTIMIZE_SPEED) >= 2 * WEIGHT_BYTES);
    free(model.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_device_gets_one_copy),
                                       cmocka_unit_test(a_few_layers_keep_their_own_packing_for_speed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
