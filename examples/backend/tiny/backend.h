/* The smallest back end: it overrides one kernel. docs/porting.md says how to add it to src/backends/. */
#ifndef SNUG_BACKENDS_TINY_BACKEND_H
#define SNUG_BACKENDS_TINY_BACKEND_H

#include "backends/tiny/kernels/requantize.h"
#include "backends/tiny/kernels/target.h"
#include "builder/backend.h"

static const snug_backend snug_tiny_backend = {
    .name = "tiny",
    .targets = "tiny",
    .pointer_bytes = sizeof(void *),
    .built = SNUG_HAVE_TINY,

    .requantize_u8_to_s8 = {SNUG_KERNEL_INIT_IF(SNUG_HAVE_TINY, snug_tiny_shift_bytes), snug_tiny_keeps_scale},
};

#endif
