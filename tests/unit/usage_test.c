/* What a loaded model takes of its arena, and the record of it. */
#include "support/files.h"
#include "support/kit.h"

#include <snug/arena.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1000, BYTES = COUNT * sizeof(float) };
static _Alignas(16) uint8_t arena[64 * 1024];

/* output = (input + weights) * variable - input */
static block make_model(float weight) {
    static float weights[COUNT];
    for (size_t i = 0; i < COUNT; i++) weights[i] = weight;
    snug_test_tensor activation = snug_test_float(SNUG_SHAPE(COUNT), NULL);
    return write_graph(&(snug_draft_subgraph){
        .tensors = SNUG_TENSORS(activation, snug_test_constant(snug_test_float(SNUG_SHAPE(COUNT), weights)), activation,
                                snug_test_variable(snug_test_float(SNUG_SHAPE(1), NULL)), activation, activation),
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(5),
        .operators =
            SNUG_DRAFT_OPERATORS({.op = &snug_op_add, .inputs = SNUG_INDICES(0, 1), .outputs = SNUG_INDICES(2)},
                                 {.op = &snug_op_mul, .inputs = SNUG_INDICES(2, 3), .outputs = SNUG_INDICES(4)},
                                 {.op = &snug_op_sub, .inputs = SNUG_INDICES(4, 0), .outputs = SNUG_INDICES(5)})});
}

static snug_net *load(block model, snug_options options, void *memory, size_t bytes) {
    snug_net *net;
    assert_int_equal(snug_load(model.data, model.bytes, &options, memory, bytes, &net), SNUG_OK);
    return net;
}

static void assert_negates(snug_net *net) {
    float *input = snug_input(net, 0).data;
    for (size_t i = 0; i < COUNT; i++) input[i] = (float)i;
    assert_int_equal(snug_invoke(net), SNUG_OK);
    for (size_t i = 0; i < COUNT; i++) assert_true(((float *)snug_output(net, 0).data)[i] == -(float)i);
}

static void categories_add_up_to_head_and_tail(void **state) {
    (void)state;
    block model = make_model(1);
    snug_usage usage;
    snug_net *net = load(model, (snug_options){.usage = &usage}, arena, sizeof arena);
    size_t head = 0, tail = 0;
    for (size_t i = 0; i < SNUG_CATEGORY_COUNT; i++) {
        *(i < SNUG_CATEGORY_RUNTIME ? &head : &tail) += usage.categories[i].used_bytes;
        if (i >= SNUG_CATEGORY_RUNTIME)
            assert_true(usage.categories[i].requested_bytes <= usage.categories[i].used_bytes);
    }
    assert_int_equal(head, usage.head_bytes);
    assert_int_equal(tail, usage.tail_bytes);
    assert_true(usage.peak_bytes >= head + tail);
    assert_int_equal(usage.peak_bytes, snug_arena_bytes(net));

    assert_true(usage.categories[SNUG_CATEGORY_STEPS].count >= 3);
    assert_true(usage.categories[SNUG_CATEGORY_TENSORS].used_bytes > 0);
    assert_int_equal(usage.categories[SNUG_CATEGORY_VARIABLES].requested_bytes, 4);
    assert_int_equal(usage.categories[SNUG_CATEGORY_VARIABLES].used_bytes, 16);
    assert_int_equal(usage.categories[SNUG_CATEGORY_VARIABLES].count, 1);
    assert_true(usage.tail_bytes < BYTES); /* the weights stay in the model */
    free(model.data);
}

static void recording_costs_no_arena(void **state) {
    (void)state;
    block model = make_model(1);
    size_t bytes = snug_arena_bytes(load(model, (snug_options){0}, arena, sizeof arena));
    snug_usage usage;
    assert_negates(load(model, (snug_options){.usage = &usage}, arena, bytes));
    assert_int_equal(usage.peak_bytes, bytes);
    free(model.data);
}

static void tensors_share_memory_unless_they_are_kept(void **state) {
    (void)state;
    block model = make_model(2);
    snug_usage usage;
    load(model, (snug_options){.usage = &usage, .optimize = SNUG_OPTIMIZE_SPEED}, arena, sizeof arena);
    assert_int_equal(usage.head_bytes, 2 * BYTES);

    snug_net *net = load(model, (snug_options){.usage = &usage, .keep_tensors = true}, arena, sizeof arena);
    assert_int_equal(usage.head_bytes, 4 * BYTES);
    assert_negates(net);
    size_t position = 0;
    while (position < snug_tensor_count(net) && snug_tensor_at(net, position).index != 2) position++;
    assert_true(((float *)snug_tensor_at(net, position).data)[COUNT - 1] == COUNT + 1);
    assert_true(((float *)snug_input(net, 0).data)[COUNT - 1] == COUNT - 1);
    free(model.data);
}

static void a_misaligned_arena_gives_up_its_first_bytes(void **state) {
    (void)state;
    block model = make_model(1);
    size_t bytes = snug_arena_bytes(load(model, (snug_options){0}, arena, sizeof arena));
    for (size_t skew = 1; skew < 16; skew++) {
        block memory = junk_block(bytes + 16);
        snug_error error;
        snug_net *net;
        assert_int_equal(
            snug_load(model.data, model.bytes, &(snug_options){.error = &error}, memory.data + skew, bytes, &net),
            SNUG_ERROR_ARENA);
        assert_int_equal(error.needed_bytes, bytes + 16 - skew);
        net = load(model, (snug_options){0}, memory.data + skew, error.needed_bytes);
        assert_int_equal((uintptr_t)snug_input(net, 0).data % 16, 0);
        assert_negates(net);
        free(memory.data);
    }
    free(model.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(categories_add_up_to_head_and_tail),
        cmocka_unit_test(recording_costs_no_arena),
        cmocka_unit_test(tensors_share_memory_unless_they_are_kept),
        cmocka_unit_test(a_misaligned_arena_gives_up_its_first_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
