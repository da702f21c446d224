/* The machines that a model can be planned for. */
#ifndef SNUG_LOAD_TARGET_H
#define SNUG_LOAD_TARGET_H

#include "backends/dispatch.h"

/* All that a plan depends on, beside the model and the options. */
typedef struct snug_target {
    snug_backend_id backend;
    uint32_t pointer_bytes;
} snug_target;

static inline snug_target snug_native_target(void) { return (snug_target){snug_native_backend(), sizeof(void *)}; }

#endif
