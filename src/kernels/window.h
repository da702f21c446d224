/* The geometry of a window sliding over NHWC images, shared by convolution and pooling. */
#ifndef SNUG_KERNELS_WINDOW_H
#define SNUG_KERNELS_WINDOW_H

#include <stdbool.h>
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

/* The high bits of `in_width` and `out_width`, for a signal that is too long to turn. Only portable kernels take any.
 */
typedef struct snug_extra_width {
    uint8_t in, out;
} snug_extra_width;

enum { SNUG_MAX_WIDTH = (1 << 24) - 1 };

static inline uint32_t snug_full_width(uint16_t width, uint8_t extra) { return (uint32_t)extra << 16 | width; }
static inline bool snug_has_extra_width(snug_extra_width extra) { return extra.in || extra.out; }

/* Where an output row's window lies. Filter row k reads input row `image_row + top + k * dilation_y`, provided that
 * `top + k * dilation_y` is in [0, in_height). */
typedef struct snug_window_origin {
    uint32_t image_row;
    int32_t top;
} snug_window_origin;

static inline snug_window_origin snug_window_at(const snug_window *window, uint32_t out_row) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): an image with no rows has none to ask about */
    uint32_t image = out_row < window->out_height ? 0 : out_row / window->out_height;
    uint32_t y = out_row - image * window->out_height;
    return (snug_window_origin){image * window->in_height, (int32_t)(y * window->stride_y) - window->pad_top};
}

/* The taps along one axis that fall inside the image: `count` of them, the first being filter position `tap`, which
 * reads input position `first`. All three are 0 when none does. */
typedef struct snug_taps {
    uint32_t first, tap, count;
} snug_taps;

/* For a filter whose first tap lies at `start`, on an axis of `size` positions. */
static inline snug_taps snug_clip_taps(int32_t start, int32_t size, int32_t filter, int32_t dilation) {
    int32_t tap = 0, end = filter;
    if (start < 0) tap = dilation == 1 ? -start : (dilation - 1 - start) / dilation;
    if (start + (filter - 1) * dilation >= size)
        end = dilation == 1 ? size - start : (size - start + dilation - 1) / dilation;
    if (end <= tap) return (snug_taps){0, 0, 0};
    return (snug_taps){(uint32_t)(start + tap * dilation), (uint32_t)tap, (uint32_t)(end - tap)};
}

/* For an output of a transposed convolution, at `position` counting the padding. The input positions are consecutive,
 * and each one's tap is `stride` lower than the last. */
static inline snug_taps snug_gather_taps(uint32_t position, uint32_t size, uint32_t filter, uint32_t stride) {
    uint32_t first = position < filter ? 0 : (position - filter) / stride + 1;
    uint32_t end = position / stride + 1;
    if (end > size) end = size;
    if (end <= first) return (snug_taps){0, 0, 0};
    return (snug_taps){first, position - first * stride, end - first};
}

#endif
