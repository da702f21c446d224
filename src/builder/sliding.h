/* Resolves the geometry of a window that slides over NHWC images. */
#ifndef SNUG_BUILDER_SLIDING_H
#define SNUG_BUILDER_SLIDING_H

#include "builder/step.h"
#include "kernels/window.h"

/* One spatial axis as the model gives it. */
typedef struct snug_window_axis {
    int32_t filter, stride, dilation;
    int32_t pad_before, pad_after; /* of a PAD that is folded in */
} snug_window_axis;

typedef struct snug_sliding {
    snug_window_axis y, x;
    uint32_t padding; /* a SNUG_PADDING_ */
    /* The window slides over the output, whose shape is already resolved, and its positions are the input's pixels. */
    bool transposed;
    int32_t out_channels;
} snug_sliding;

/* How a step with a window divides its output and its input. */
typedef struct snug_window_rows {
    uint32_t rows, input_rows;
    snug_reach reach;
    snug_extra_width extra;
} snug_window_rows;

/* Validates the geometry for an input of rank 4, and resolves the output's shape. */
snug_status snug_resolve_window(snug_node *node, const snug_sliding *sliding, const snug_arg *input, snug_arg *output,
                                snug_window *window, snug_window_rows *rows);

#endif
