/* The geometry of a window sliding over NHWC images, shared by convolution and pooling. */
#ifndef SNUG_KERNELS_WINDOW_H
#define SNUG_KERNELS_WINDOW_H

#include <stdint.h>

/* Rows are numbered through the whole batch. A signal laid out along W arrives here turned on its side, with a width
 * of 1, so that its samples are rows. Padding may be wider than the filter, since PAD is folded in. */
typedef struct snug_window {
    uint16_t in_height, in_width, in_channels;
    uint16_t out_height, out_width, out_channels;
    uint16_t filter_height, filter_width;
    uint16_t stride_y, stride_x;
    uint16_t dilation_y, dilation_x;
    uint16_t pad_top, pad_left;
} snug_window;

/* Where an output row's window lies. Filter row k reads input row `image_row + top + k * dilation_y`, provided that
 * `top + k * dilation_y` is in [0, in_height). */
typedef struct snug_window_origin {
    uint32_t image_row;
    int32_t top;
} snug_window_origin;

static inline snug_window_origin snug_window_at(const snug_window *window, uint32_t out_row) {
    uint32_t image = out_row < window->out_height ? 0 : out_row / window->out_height;
    uint32_t y = out_row - image * window->out_height;
    return (snug_window_origin){image * window->in_height, (int32_t)(y * window->stride_y) - window->pad_top};
}

#endif
