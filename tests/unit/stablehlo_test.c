/* STABLEHLO_PAD and STABLEHLO_COMPOSITE. */
#include "support/files.h"
#include "support/kit.h"
#include "support/random.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_ELEMENTS = 4096, BEFORE = 0, AFTER, BETWEEN };

static snug_test_field amounts_option(uint32_t slot, const int64_t *amounts, int32_t rank) {
    return (snug_test_field){slot, 0, amounts, (uint32_t)rank, sizeof *amounts};
}

static int32_t count_of(const snug_test_shape *shape) {
    int32_t count = 1;
    for (int32_t axis = 0; axis < shape->rank; axis++) count *= shape->dims[axis];
    return count;
}

/* Puts each element where it belongs, which is the opposite way round from the kernel. */
static void scatter_padded(const snug_test_shape *from, const snug_test_shape *to, int64_t amounts[][SNUG_MAX_RANK],
                           const float *input, float *output) {
    for (int32_t i = 0; i < count_of(from); i++) {
        int64_t at = 0, stride = 1;
        bool is_kept = true;
        for (int32_t axis = from->rank, rest = i; axis--; rest /= from->dims[axis]) {
            int64_t index = amounts[BEFORE][axis] + rest % from->dims[axis] * (amounts[BETWEEN][axis] + 1);
            is_kept = is_kept && index >= 0 && index < to->dims[axis];
            at += index * stride;
            stride *= to->dims[axis];
        }
        if (is_kept) output[at] = input[i];
    }
}

static void random_pads_put_each_element_in_its_place(void **state) {
    (void)state;
    static const snug_type types[] = {SNUG_FLOAT32, SNUG_INT8, SNUG_INT16, SNUG_INT64};
    static float input[MOST_ELEMENTS], expected[MOST_ELEMENTS];
    uint64_t seed = 18;
    for (int32_t passed = 0; passed < 200;) {
        int32_t rank = random_between(&seed, 0, 6);
        snug_test_shape from = {.rank = rank}, to = from;
        int64_t amounts[3][SNUG_MAX_RANK] = {{0}};
        bool is_valid = true;
        for (int32_t axis = 0; axis < rank; axis++) {
            int32_t inside = from.dims[axis] = random_between(&seed, passed % 16 != 0, rank > 3 ? 3 : 6);
            for (int32_t kind = BEFORE; kind <= BETWEEN; kind++)
                if (random_bits(&seed) % 2) amounts[kind][axis] = random_between(&seed, kind == BETWEEN ? 0 : -2, 2);
            to.dims[axis] = (int32_t)(amounts[BEFORE][axis] + amounts[AFTER][axis] + inside +
                                      (inside ? inside - 1 : 0) * amounts[BETWEEN][axis]);
            is_valid = is_valid && to.dims[axis] >= (passed % 8 != 0);
        }
        if (!is_valid || count_of(&to) > MOST_ELEMENTS) continue;
        for (int32_t i = 0; i < MOST_ELEMENTS; i++) {
            input[i] = (float)(i % 127);
            expected[i] = -3;
        }
        scatter_padded(&from, &to, amounts, input, expected);
        snug_type type = types[passed++ % 4];
        float scale = type == SNUG_FLOAT32 ? 0 : 1;
        assert_passes(
            &(snug_test){.op = &snug_op_stablehlo_pad,
                         .options = SNUG_OPTIONS(amounts_option(BEFORE, amounts[BEFORE], rank),
                                                 amounts_option(AFTER, amounts[AFTER], rank),
                                                 amounts_option(BETWEEN, amounts[BETWEEN], rank)),
                         .inputs = SNUG_TENSORS(snug_test_quantized(type, from, input, scale, 0),
                                                snug_test_quantized(type, SNUG_SCALAR, SNUG_REALS(-3), scale, 0)),
                         .outputs = SNUG_TENSORS(snug_test_quantized(type, to, expected, scale, 0))});
    }
}

static void expect_pad_refusal(int64_t before, int64_t between, int32_t listed, snug_status status, const char *text) {
    assert_refused(
        &((snug_test){
            .op = &snug_op_stablehlo_pad,
            .options = SNUG_OPTIONS(amounts_option(BEFORE, &before, listed), amounts_option(AFTER, &(int64_t){0}, 1),
                                    amounts_option(BETWEEN, &between, 1)),
            .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(3), 1, 2, 3), SNUG_TENSOR(float, SNUG_SCALAR, 0)),
            .outputs = SNUG_TENSORS({.type = SNUG_FLOAT32})}),
        status, text);
}

static void impossible_pads_are_refused(void **state) {
    (void)state;
    expect_pad_refusal(-4, 0, 1, SNUG_ERROR_MALFORMED, "loses more elements than it has");
    expect_pad_refusal(0, -1, 1, SNUG_ERROR_MALFORMED, "interior padding of -1");
    expect_pad_refusal(0, 0, 0, SNUG_ERROR_MALFORMED, "it pads 0 axes");
    expect_pad_refusal(INT64_MIN, 0, 1, SNUG_ERROR_LIMIT, "passes the limit");
    expect_pad_refusal(0, 1 << 27, 1, SNUG_ERROR_LIMIT, "passes the limit");
}

#define CALL(subgraph) .op = &snug_op_stablehlo_composite, .options = SNUG_OPTIONS(snug_test_option(1, subgraph))

/* Subgraph 2 gives (a * b, a). Subgraph 1 gives a * b + a through `inner`. The model applies that twice, to tensors
 * of different ranks. */
static block write_composites(int32_t inner) {
    snug_test_tensor open = {.type = SNUG_FLOAT32};
    snug_draft_subgraph graphs[] = {
        {.tensors = SNUG_TENSORS(
             {.type = SNUG_FLOAT32, .shape = SNUG_SHAPE(2)}, snug_test_constant(SNUG_TENSOR(float, SNUG_SCALAR, 3)),
             snug_test_constant(SNUG_TENSOR(float, SNUG_SHAPE(1, 1, 2, 1, 1), 10, 100)), open, open),
         .inputs = SNUG_INDICES(0),
         .outputs = SNUG_INDICES(4),
         .operators = SNUG_DRAFT_OPERATORS({CALL(1), .inputs = SNUG_INDICES(0, 1), .outputs = SNUG_INDICES(3)},
                                           {CALL(1), .inputs = SNUG_INDICES(2, 3), .outputs = SNUG_INDICES(4)})},
        {.tensors = SNUG_TENSORS(open, open, open, open, open),
         .inputs = SNUG_INDICES(0, 1),
         .outputs = SNUG_INDICES(4),
         .operators =
             SNUG_DRAFT_OPERATORS({CALL(inner), .inputs = SNUG_INDICES(0, 1), .outputs = SNUG_INDICES(2, 3)},
                                  {.op = &snug_op_add, .inputs = SNUG_INDICES(2, 3), .outputs = SNUG_INDICES(4)})},
        {.tensors = SNUG_TENSORS(open, open, open),
         .inputs = SNUG_INDICES(0, 1),
         .outputs = SNUG_INDICES(2, 0),
         .operators =
             SNUG_DRAFT_OPERATORS({.op = &snug_op_mul, .inputs = SNUG_INDICES(0, 1), .outputs = SNUG_INDICES(2)})}};
    return write_model(&(snug_draft_model){.subgraphs = graphs, .subgraph_count = 3});
}

static void composites_nest_and_repeat(void **state) {
    (void)state;
    block model = write_composites(2), arena = junk_block(4096);
    snug_net *net;
    assert_int_equal(snug_load(model.data, model.bytes, NULL, arena.data, arena.bytes, &net), SNUG_OK);
    memcpy(snug_input(net, 0).data, SNUG_REALS(1, 2), 2 * sizeof(float));
    assert_int_equal(snug_invoke(net), SNUG_OK);
    assert_int_equal(snug_output(net, 0).rank, 5);
    assert_int_equal(snug_output(net, 0).bytes, 4 * sizeof(float));
    assert_memory_equal(snug_output(net, 0).data, SNUG_REALS(50, 90, 500, 900), 4 * sizeof(float));
    free(model.data);
    free(arena.data);
}

static void composites_that_call_the_wrong_subgraph_are_refused(void **state) {
    (void)state;
    static const char *const messages[] = {"subgraph 0 calls itself", "subgraph 1 calls itself", NULL,
                                           "it calls subgraph 3 of 3"};
    for (int32_t inner = 0; inner < 4; inner++) {
        if (!messages[inner]) continue;
        block model = write_composites(inner), arena = junk_block(4096);
        snug_error error;
        snug_net *net;
        assert_int_equal(
            snug_load(model.data, model.bytes, &(snug_options){.error = &error}, arena.data, arena.bytes, &net),
            SNUG_ERROR_MALFORMED);
        assert_contains(error.message, messages[inner]);
        free(model.data);
        free(arena.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_pads_put_each_element_in_its_place),
                                       cmocka_unit_test(impossible_pads_are_refused),
                                       cmocka_unit_test(composites_nest_and_repeat),
                                       cmocka_unit_test(composites_that_call_the_wrong_subgraph_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
