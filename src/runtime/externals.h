/* Which of a program's tensors lie in the caller's memory. */
#ifndef SNUG_RUNTIME_EXTERNALS_H
#define SNUG_RUNTIME_EXTERNALS_H

#include "runtime/program.h"

enum { SNUG_EXTERNAL_POSITIONS = 32 };

/* `tensor` counts the inputs, then the outputs. */
static inline bool snug_is_external(const snug_layout *layout, const snug_extras *extras, uint32_t tensor) {
    bool is_input = tensor < layout->input_count;
    uint32_t position = is_input ? tensor : tensor - layout->input_count;
    return position < SNUG_EXTERNAL_POSITIONS &&
           ((is_input ? extras->external_inputs : extras->external_outputs) >> position & 1);
}

static inline uint32_t snug_extra_base_count(const snug_extras *extras) {
    uint32_t count = extras->region_count;
    for (uint32_t i = 0; i < SNUG_EXTERNAL_POSITIONS; i++)
        count += (extras->external_inputs >> i & 1) + (extras->external_outputs >> i & 1);
    return count;
}

#endif
