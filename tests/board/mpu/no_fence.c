/* The fence of support/fence.h on a board with no MPU, where calls go unwatched. */
#include "support/fence_calls.h"

snug_status call_behind_fence(snug_kernel *kernel, const snug_call *call, const snug_step *step,
                              const fenced_operand *operands) {
    (void)step, (void)operands;
    return kernel(call);
}
