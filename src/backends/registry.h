/* The list of back ends. No other file outside their own folders names one. */
#ifndef SNUG_BACKENDS_REGISTRY_H
#define SNUG_BACKENDS_REGISTRY_H

#include "backends/arm_dsp/backend.h"
#include "backends/helium/backend.h"
#include "backends/scalar/backend.h"
#include "backends/x86_avx2/backend.h"

/* ROW(id, descriptor, the later row that is offered what this one leaves, ...). A build runs the first that it can. */
#define SNUG_BACKENDS(ROW, ...)                                           \
    ROW(SNUG_HELIUM, snug_helium_backend, SNUG_ARM_DSP, __VA_ARGS__)      \
    ROW(SNUG_ARM_DSP, snug_arm_dsp_backend, SNUG_PORTABLE, __VA_ARGS__)   \
    ROW(SNUG_X86_AVX2, snug_x86_avx2_backend, SNUG_PORTABLE, __VA_ARGS__) \
    ROW(SNUG_SCALAR_CORE, snug_scalar_backend, SNUG_PORTABLE, __VA_ARGS__)

/* An id is copied field by field: a copy of the whole struct would be made from the descriptor in memory. */
#ifdef SNUG_ALL_TARGETS
#define SNUG_COPY_OF_KERNEL(kernel_id) ((snug_kernel_id){(kernel_id).run, (kernel_id).name})
#else
#define SNUG_COPY_OF_KERNEL(kernel_id) ((snug_kernel_id){(kernel_id).run})
#endif

#define SNUG_BACKEND_ID(id, ...) id,
enum { SNUG_BEFORE_BACKENDS = SNUG_PORTABLE, SNUG_BACKENDS(SNUG_BACKEND_ID, 0) SNUG_BACKEND_COUNT };

#endif
