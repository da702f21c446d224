/* The smallest back end: it overrides one kernel. docs/porting.md says how to add it to src/backends/. */
#ifndef SNUG_BACKENDS_TINY_BACKEND_H
#define SNUG_BACKENDS_TINY_BACKEND_H

#include "backends/tiny/kernels/look_up.h"
#include "backends/tiny/kernels/target.h"
#include "builder/backend.h"

static const snug_backend snug_tiny_backend = {
    .name = "tiny",
    .targets = "tiny",
    .pointer_bytes = sizeof(void *),
    .built = SNUG_HAVE_TINY,

    .look_up_bytes = {SNUG_KERNEL_INIT_IF(SNUG_HAVE_TINY, snug_tiny_look_up_pairs), snug_tiny_has_even_rows},
};

#endif
