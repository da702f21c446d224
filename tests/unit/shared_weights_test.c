/* Weights that several layers share are packed once in a compiled program. tests/board runs the Arm kernels. */
#include "backends/registry.h"
#include "load/load.h"
#include "support/kit.h"
#include "support/random.h"
#include "support/rewritten.h"
#include <stdlib.h>
#include <string.h>

enum { UNITS = 96, SMALL_UNITS = 16, LAYER_BYTES = 16 * UNITS };

typedef enum layer_kind { ONE_VECTOR, FOUR_VECTORS, CONVOLUTION, KIND_COUNT } layer_kind;

/* The convolution's filters are no whole number of words, so that every back end repacks them. */
static snug_test_shape filter_shape(layer_kind kind, int32_t units) {
    return kind == CONVOLUTION ? SNUG_SHAPE(units / 3 + 1, 3, 3, units / 3 + 1) : SNUG_SHAPE(units, units);
}

static int32_t add_symmetric_weights(graph_maker *maker, snug_test_shape shape) {
    int32_t weights = add_weights(maker, shape, count_of(shape) / (size_t)shape.dims[0]);
    int8_t *values = (int8_t *)maker->tensors[weights].stored;
    for (size_t i = 0; i < count_of(shape); i++) values[i] = (int8_t)(values[i] + (values[i] == INT8_MIN));
    return weights;
}

/* The layers take turns with the filters. Each has its own quantization, as each step of an unrolled network does. */
static block unrolled(layer_kind kind, int32_t units, uint32_t layers, uint32_t filters) {
    graph_maker maker = open_maker(layers, layers + 2);
    snug_test_shape filter = filter_shape(kind, units);
    int32_t last = add_activation(&maker, kind == CONVOLUTION ? SNUG_SHAPE(1, 5, 5, filter.dims[0])
                                                              : SNUG_SHAPE(kind == ONE_VECTOR ? 1 : 4, units));
    int32_t weights[] = {add_symmetric_weights(&maker, filter), add_symmetric_weights(&maker, filter)};
    for (uint32_t i = 0; i < layers; i++) {
        last = add_operator(&maker, kind == CONVOLUTION ? &snug_op_conv_2d : &snug_op_fully_connected,
                            SNUG_INDICES(last, weights[i % filters]),
                            kind == CONVOLUTION ? SNUG_OPTIONS(OPTION(1, 1), OPTION(2, 1)) : NO_OPTIONS,
                            shape_of(&maker, last));
        maker.tensors[last].scale += 0.001f * (float)i;
        maker.tensors[last].zero_point += (int32_t)i;
    }
    return close_maker(&maker, SNUG_INDICES(0), SNUG_INDICES(last));
}

typedef struct compiled_model {
    block memory;
    snug_built built;
    const char *kernels[SNUG_MAX_KERNELS];
} compiled_model;

static void compile_for(block model, snug_target target, snug_optimize optimize, compiled_model *compiled) {
    compiled->memory = junk_block(1 << 20);
    snug_build_request request = {.model = model.data,
                                  .model_bytes = model.bytes,
                                  .options = {.optimize = optimize},
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = target,
                                  .compile = true,
                                  .kernel_names = compiled->kernels};
    assert_int_equal(snug_build(&request, compiled->memory.data, compiled->memory.bytes, &compiled->built), SNUG_OK);
}

static void a_device_gets_one_packed_copy_of_each_filter(void **state) {
    (void)state;
    enum { LAYERS = 6 };
    static const snug_backend_id devices[] = {SNUG_PORTABLE, SNUG_SCALAR_CORE, SNUG_ARM_DSP, SNUG_HELIUM};
    for (uint32_t way = 0; way < 4 * KIND_COUNT; way++) {
        layer_kind kind = (layer_kind)(way / 4);
        uint32_t filters = way % 2 + 1, weight_bytes = (uint32_t)count_of(filter_shape(kind, UNITS));
        block model = unrolled(kind, UNITS, LAYERS, filters);
        for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
            compiled_model compiled;
            compile_for(model, (snug_target){devices[i], 4}, way & 2 ? SNUG_OPTIMIZE_SPEED : SNUG_OPTIMIZE_RAM,
                        &compiled);
            uint32_t own_bytes = kind == CONVOLUTION ? LAYER_BYTES / 2 : LAYER_BYTES;
            assert_in_range(compiled.built.table_bytes, filters * weight_bytes,
                            filters * weight_bytes * 9 / 8 + LAYERS * own_bytes);
            if (devices[i] == SNUG_ARM_DSP || devices[i] == SNUG_HELIUM)
                assert_non_null(strstr(compiled.kernels[0], "_shared_"));
            if (devices[i] == SNUG_SCALAR_CORE && kind == ONE_VECTOR)
                assert_string_equal(compiled.kernels[0], "snug_scalar_dense_columns_s8");
            free(compiled.memory.data);
        }
        assert_rewritten_exactly(model, way);
    }
}

static block output_on(block model, snug_backend_id backend) {
    compiled_model compiled;
    compile_for(model, (snug_target){backend, sizeof(void *)}, SNUG_OPTIMIZE_RAM, &compiled);
    block arena = junk_block(compiled.built.program->layout->arena_bytes);
    snug_net *net;
    uint64_t seed = 1;
    assert_int_equal(snug_start(compiled.built.program, arena.data, arena.bytes, &net), SNUG_OK);
    random_bytes(&seed, snug_input(net, 0).data, snug_input(net, 0).bytes);
    assert_int_equal(snug_invoke(net), SNUG_OK);
    block output = junk_block(snug_output(net, 0).bytes);
    memcpy(output.data, snug_output(net, 0).data, output.bytes);
    free(arena.data);
    free(compiled.memory.data);
    return output;
}

static void the_scalar_kernels_give_the_portable_bytes(void **state) {
    (void)state;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        block model = unrolled((layer_kind)kind, UNITS, 5, 2);
        block expected = output_on(model, SNUG_PORTABLE), output = output_on(model, SNUG_SCALAR_CORE);
        assert_memory_equal(output.data, expected.data, expected.bytes);
        free(output.data);
        free(expected.data);
        free(model.data);
    }
}

static void a_long_network_is_packed_only_for_speed(void **state) {
    (void)state;
    enum { LAYERS = 40 };
    static const struct {
        snug_backend_id backend;
        const char *plain, *packed;
    } devices[] = {{SNUG_SCALAR_CORE, "snug_scalar_dense_s8", "snug_scalar_dense_columns_s8"},
                   {SNUG_ARM_DSP, "snug_arm_dsp_dense_uniform_s8", "snug_arm_dsp_vectors_packed_shared_s8"},
                   {SNUG_HELIUM, "snug_helium_direct_dense_s8", "snug_helium_shared_packed_pointwise_s8"}};
    block model = unrolled(ONE_VECTOR, UNITS, LAYERS, 1);
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
        compiled_model small, quick;
        compile_for(model, (snug_target){devices[i].backend, 4}, SNUG_OPTIMIZE_RAM, &small);
        compile_for(model, (snug_target){devices[i].backend, 4}, SNUG_OPTIMIZE_SPEED, &quick);
        assert_string_equal(small.kernels[0], devices[i].plain);
        assert_string_equal(quick.kernels[0], devices[i].packed);
        assert_true(small.built.table_bytes + UNITS * UNITS < quick.built.table_bytes);
        free(quick.memory.data);
        free(small.memory.data);
    }
    free(model.data);
}

static void small_filters_stay_with_their_layers(void **state) {
    (void)state;
    block model = unrolled(ONE_VECTOR, SMALL_UNITS, 2, 1);
    compiled_model compiled;
    compile_for(model, (snug_target){SNUG_ARM_DSP, 4}, SNUG_OPTIMIZE_RAM, &compiled);
    assert_string_equal(compiled.kernels[0], "snug_arm_dsp_vectors_packed_s8");
    free(compiled.memory.data);
    free(model.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_device_gets_one_packed_copy_of_each_filter),
                                       cmocka_unit_test(the_scalar_kernels_give_the_portable_bytes),
                                       cmocka_unit_test(a_long_network_is_packed_only_for_speed),
                                       cmocka_unit_test(small_filters_stay_with_their_layers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
