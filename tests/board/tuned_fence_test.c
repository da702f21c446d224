/* The fence that the other tests of tuned kernels rely on sees one byte read or written past either end of an operand.
 */
#include "backends/helium/kernels/target.h"
#include "expect.h"
#include "mpu/fence_mpu.h"
#include "tuned.h"

enum { VALUES = 21, CALLS = 24, OPERANDS = 3 };

static uint32_t probed_operand;
static int32_t probed_byte;

static snug_status read_byte(const snug_call *call) {
    (void)((volatile uint8_t *)snug_operand(call, probed_operand))[probed_byte];
    return SNUG_OK;
}

/* A whole word or vector, whose last byte, or else its first, is the one probed. */
static snug_status cover_byte(const snug_call *call) {
    uint8_t *byte = (uint8_t *)snug_operand(call, probed_operand) + probed_byte;
#if SNUG_HAVE_HELIUM
    __asm__ volatile("vldrb.8 q0, [%0]" : : "r"(probed_byte > 0 ? byte - 15 : byte) : "q0", "memory");
#else
    __asm__ volatile("str %0, [%0]" : : "r"(probed_byte > 0 ? byte - 3 : byte) : "memory");
#endif
    return SNUG_OK;
}

static unsigned long count_caught(fence *fence, snug_net *net, snug_kernel *probe, int32_t byte) {
    unsigned long before = count_strays();
    static snug_kernel *kernels[1];
    kernels[0] = probe;
    fence->kernels = kernels;
    probed_byte = byte;
    for (int call = 0; call < CALLS && count_strays() == before; call++) (void)snug_invoke(net);
    return count_strays() - before;
}

int main(void) {
    snug_test_tensor tensor = random_activation(SNUG_INT8, SNUG_SHAPE(VALUES), 1);
    tuned_case test = {.op = &snug_op_maximum, .inputs = {tensor, tensor}, .input_count = 2, .output = tensor};
    snug_build_request request = {.model = tuned.model,
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = snug_native_target()};
    expect_equal("model is written", write_case(&test, false, &request.model_bytes), true);
    fence fence = {0};
    watch_build(&fence, &request);
    snug_built built;
    expect_equal("status of the load", snug_build(&request, tuned.memory, TUNED_MEMORY, &built), SNUG_OK);
    fence_net(&fence, built.net);
    for (probed_operand = 0; probed_operand < OPERANDS; probed_operand++) {
        for (int wide = 0; wide < 2; wide++) {
            snug_kernel *probe = wide ? cover_byte : read_byte;
            expect_equal("strays at the first byte", count_caught(&fence, built.net, probe, 0), 0);
            expect_equal("strays at the last byte", count_caught(&fence, built.net, probe, VALUES - 1), 0);
            expect_equal("strays before", count_caught(&fence, built.net, probe, -1), 1);
            expect_equal("strays after", count_caught(&fence, built.net, probe, VALUES), 1);
        }
    }
    free_fence(&fence);
    return 0;
}
