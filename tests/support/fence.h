/* Holds each kernel to the operands and rows that its step declared. On a host AddressSanitizer does the watching
 * (fence_poison.c), and on a Cortex-M4 or M55 the MPU does (board/mpu/fence_mpu.c).
 *
 *     fence fence = {0};
 *     watch_build(&fence, &request);
 *     snug_build(&request, memory, bytes, &built);
 *     fence_net(&fence, built.net);
 *     snug_invoke(built.net);
 *     free_fence(&fence); */
#ifndef SNUG_TESTS_SUPPORT_FENCE_H
#define SNUG_TESTS_SUPPORT_FENCE_H

#include "load/load.h"

typedef struct fence {
    snug_program fenced; /* first, so that a call finds its fence through its net */
    snug_kernel *const *kernels;
    uint32_t calls_left;       /* if not 0, the call that brings it to 0 fails with SNUG_ERROR_OVERRUN instead */
    struct fenced_step *steps; /* in the order of their records */
    size_t step_count;
} fence;

/* Takes the request's `observe_steps` and `user`. */
void watch_build(fence *fence, snug_build_request *request);

/* The net must run the program that was last watched. */
void fence_net(fence *fence, snug_net *net);

void free_fence(fence *fence);

#endif
