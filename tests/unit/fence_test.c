/* The fence that other tests rely on does poison the arena, and only while a kernel runs. */
#include "support/fence.h"
#include "support/files.h"
#include "support/kit.h"

#include <sanitizer/asan_interface.h>
#include <stdlib.h>

#pragma weak __asan_address_is_poisoned
#define IS_POISONED(address) __asan_address_is_poisoned(address)

enum { TENSOR_BYTES = 5 * sizeof(float) };

static const uint8_t *bystander;
static int probes;

static snug_status probe(const snug_call *call) {
    for (uint32_t operand = 0; operand < 2; operand++) {
        const uint8_t *data = snug_operand(call, operand);
        assert_false(IS_POISONED(data) || IS_POISONED(data + TENSOR_BYTES - 1));
        assert_true(IS_POISONED(data + TENSOR_BYTES));
    }
    assert_true(IS_POISONED(bystander));
    probes++;
    return SNUG_OK;
}

static void a_kernel_sees_only_its_operands(void **state) {
    (void)state;
    if (!__asan_address_is_poisoned) {
        skip();
        return;
    }
    static _Alignas(16) uint8_t arena[2048];
    snug_test_tensor tensor = snug_test_float(SNUG_SHAPE(5), NULL);
    block model = write_graph(&(snug_draft_subgraph){
        .tensors = SNUG_TENSORS(tensor, tensor, tensor),
        .inputs = SNUG_INDICES(0, 1),
        .outputs = SNUG_INDICES(1, 2),
        .operators =
            SNUG_DRAFT_OPERATORS({.op = &snug_op_neg, .inputs = SNUG_INDICES(0), .outputs = SNUG_INDICES(2)})});
    snug_build_request request = {.model = model.data,
                                  .model_bytes = model.bytes,
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = snug_native_target()};
    fence fence = {0};
    watch_build(&fence, &request);
    snug_built built;
    assert_int_equal(snug_build(&request, arena, sizeof arena, &built), SNUG_OK);
    fence_net(&fence, built.net);
    bystander = snug_input(built.net, 1).data;
    fence.kernels = (snug_kernel *[]){probe};
    assert_int_equal(snug_invoke(built.net), SNUG_OK);
    assert_int_equal(probes, 1);
    for (size_t i = 0; i < sizeof arena; i++) assert_false(IS_POISONED(arena + i));
    free_fence(&fence);
    free(model.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_kernel_sees_only_its_operands)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
