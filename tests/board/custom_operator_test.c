/* The kernel test kit and the context on a 32-bit target, in a small memory. */
#include "expect.h"

#include <snug/testing.h>
#include <string.h>

static snug_status prepare(snug_context *context) {
    size_t bytes = snug_context_input(context, 0).bytes;
    snug_context_release(context, snug_context_temporary(context, 40));
    snug_context_set_data(context, snug_context_persistent(context, bytes));
    snug_context_request_scratch(context, bytes);
    return SNUG_OK;
}

/* Copies its input by way of all its memory, and as many bytes more as its options say. */
static snug_status invoke(snug_context *context) {
    snug_tensor input = snug_context_input(context, 0);
    void *kept = memcpy(snug_context_data(context), input.data, input.bytes);
    void *scratch = memcpy(snug_context_scratch(context, 0), kept, input.bytes);
    uint8_t *output = memcpy(snug_context_output(context, 0).data, scratch, input.bytes);
    memset(output + input.bytes, 0, *(const uint8_t *)snug_context_options(context, NULL));
    return SNUG_OK;
}

static _Alignas(16) uint8_t memory[8 * 1024];
static snug_error error;

static void expect_true(bool held) { expect_equal(error.message, held, true); }

int main(void) {
    snug_test_tensors tensors = SNUG_TENSORS(snug_test_symmetric(SNUG_INT16, SNUG_SHAPE(3), SNUG_REALS(1, -2, 3)));
    snug_test test = {.custom = &(snug_custom_operator){.name = "Copy", .prepare = prepare, .invoke = invoke},
                      .custom_options = "\0",
                      .custom_options_bytes = 1,
                      .inputs = tensors,
                      .outputs = tensors};
    expect_true(snug_test_passes(&test, memory, sizeof memory, &error));
    test.custom_options = "\2";
    expect_true(snug_test_is_refused(&test, SNUG_ERROR_OVERRUN, "byte 6 of output 0", memory, sizeof memory, &error));

    test = (snug_test){.op = &snug_op_add,
                       .options = SNUG_OPTIONS(snug_test_option(0, 1)),
                       .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 3), 1, -2, 3),
                                              snug_test_constant(SNUG_TENSOR(float, SNUG_SCALAR, 1))),
                       .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 3), 2, 0, 4))};
    expect_true(snug_test_passes(&test, memory, sizeof memory, &error));
    return 0;
}
