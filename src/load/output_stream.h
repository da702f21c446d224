/* What the loader knows of a streamed output. The options name its code, so only those who use it link it. */
#ifndef SNUG_LOAD_OUTPUT_STREAM_H
#define SNUG_LOAD_OUTPUT_STREAM_H

#include "builder/node.h"
#include "runtime/program.h"

struct snug_output_stream {
    /* Comes when the caller's tensors are recorded. Emits the step that takes output 0, and lets go of its memory. */
    snug_status (*drain)(snug_node *main, const snug_layout *layout);
};

#endif
