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

/* One spatial axis of a snug_folded_window. */
typedef struct snug_folded_axis {
    int32_t extent; /* without the borders */
    uint16_t before, after;
} snug_folded_axis;

enum { SNUG_MAX_FOLDED_BORDER = 0x3fff };

/* The note of a deferred image, which is the bytes of a tensor that does exist with borders of padding around them. */
typedef struct snug_folded_window {
    snug_folded_axis axes[2]; /* height, then width */
    int32_t images;
    int32_t inside;        /* that tensor */
    uint16_t dilations[2]; /* 0, or one that replaces the window's own */
} snug_folded_window;

/* Replaces a deferred input of rank 4 by the tensor inside it, and adds its borders to the geometry. */
void snug_unfold_window(snug_node *node, snug_arg *input, snug_sliding *sliding);

/* Validates the geometry for an input of rank 4, and resolves the output's shape. */
snug_status snug_resolve_window(snug_node *node, const snug_sliding *sliding, const snug_arg *input, snug_arg *output,
                                snug_window *window, snug_window_rows *rows);

#endif
