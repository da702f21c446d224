#include "builder/sliding.h"

#include "builder/bindings.h"

void snug_unfold_window(snug_node *node, snug_arg *input, snug_sliding *sliding) {
    snug_folded_window folded;
    snug_read_note(node, input, &folded, sizeof folded);
    float scale = input->tensor.scale;
    int32_t zero_point = input->tensor.zero_point, channels = input->tensor.shape.dims[3];
    snug_fetch_arg(node, node->builder->depth, folded.inside, input);
    input->tensor.scale = scale;
    input->tensor.zero_point = zero_point;
    input->tensor.shape = (snug_shape){4, {folded.images, folded.axes[0].extent, folded.axes[1].extent, channels}};
    for (uint32_t i = 0; i < 2; i++) {
        snug_window_axis *axis = i ? &sliding->x : &sliding->y;
        axis->pad_before = folded.axes[i].before;
        axis->pad_after = folded.axes[i].after;
        if (folded.dilations[i]) axis->dilation = folded.dilations[i];
    }
}

typedef struct resolved_axis {
    uint32_t in, out;
    uint16_t filter, stride, dilation, pad;
} resolved_axis;

static snug_status require_window_within(snug_node *node, const char *axis, const char *what, int64_t value,
                                         uint32_t limit) {
    if (value <= limit) return SNUG_OK;
    return snug_refuse(node, SNUG_ERROR_LIMIT, "the %s %s is %u, and the limit is %u", axis, what,
                       (unsigned)(value < UINT32_MAX ? value : UINT32_MAX), (unsigned)limit);
}

static snug_status require_window_extent(snug_node *node, const char *axis, const char *what, int64_t value) {
    return require_window_within(node, axis, what, value, UINT16_MAX);
}

/* `size` is that of the image that the window slides over. */
static snug_status resolve_window_axis(snug_node *node, const char *name, const snug_window_axis *axis,
                                       uint32_t padding, int32_t size, resolved_axis *resolved) {
    SNUG_REQUIRE(node, axis->filter > 0 && axis->stride > 0 && axis->dilation > 0,
                 "the %s filter size, stride and dilation must be positive, and are %d, %d and %d", name,
                 (int)axis->filter, (int)axis->stride, (int)axis->dilation);
    int32_t dilation = axis->filter == 1 ? 1 : axis->dilation, stride = axis->stride;
    int32_t padded = size + axis->pad_before + axis->pad_after;
    SNUG_TRY(require_window_within(node, name, "image size", padded, SNUG_MAX_WIDTH));
    SNUG_TRY(require_window_extent(node, name, "stride", stride));
    SNUG_TRY(require_window_extent(node, name, "window size", (int64_t)(axis->filter - 1) * dilation + 1));

    int32_t span = (axis->filter - 1) * dilation + 1;
    int32_t positions = (padding == SNUG_PADDING_SAME ? padded - 1 + stride : padded - span + stride) / stride;
    if (positions < 0) positions = 0;
    int32_t overhang = (positions - 1) * stride + span - padded;
    int32_t pad = (overhang > 0 ? overhang / 2 : 0) + axis->pad_before;
    SNUG_TRY(require_window_extent(node, name, "padding", pad));
    *resolved = (resolved_axis){(uint32_t)size,   (uint32_t)positions, (uint16_t)axis->filter,
                                (uint16_t)stride, (uint16_t)dilation,  (uint16_t)pad};
    return SNUG_OK;
}

static void store_rows_read(snug_taps taps, const snug_window *window, uint32_t out_row, int32_t *first, int32_t *end) {
    *first = *end = (int32_t)(snug_window_at(window, out_row).image_row + taps.first);
    if (taps.count) *end += (int32_t)((taps.count - 1) * window->dilation_y + 1);
}

static void window_rows_read(const void *context, uint32_t row, int32_t *first, int32_t *end) {
    const snug_window *window = context;
    snug_taps taps =
        snug_clip_taps(snug_window_at(window, row).top, window->in_height, window->filter_height, window->dilation_y);
    store_rows_read(taps, window, row, first, end);
}

static void transposed_rows_read(const void *context, uint32_t row, int32_t *first, int32_t *end) {
    const snug_window *window = context;
    snug_taps taps = snug_gather_taps(row % window->out_height + window->pad_top, window->in_height,
                                      window->filter_height, window->stride_y);
    store_rows_read(taps, window, row, first, end);
}

static snug_reach window_reach(const snug_window *window, bool transposed, uint32_t rows) {
    uint32_t stride = window->stride_y, filter = window->filter_height;
    if (!rows || !window->in_height) return SNUG_ROW_FOR_ROW;
    if (rows > window->out_height)
        return snug_fit_reach(window->in_height, window->out_height, rows,
                              transposed ? transposed_rows_read : window_rows_read, window);
    if (transposed)
        return (snug_reach){1, stride, window->pad_top + (int32_t)stride - (int32_t)filter,
                            (filter + stride - 1) / stride};
    return (snug_reach){stride, 1, -(int32_t)window->pad_top, (filter - 1) * window->dilation_y + 1};
}

static snug_status resolve_window_axes(snug_node *node, const snug_sliding *sliding, const snug_arg *input,
                                       snug_arg *output, resolved_axis *y, resolved_axis *x) {
    const int32_t *in = input->tensor.shape.dims, *image = sliding->transposed ? output->tensor.shape.dims : in;
    SNUG_REQUIRE(node, sliding->padding <= SNUG_PADDING_VALID, "padding %u is neither SAME nor VALID",
                 (unsigned)sliding->padding);
    SNUG_TRY(require_window_extent(node, "input's", "channel count", in[3]));
    SNUG_TRY(require_window_extent(node, "output's", "channel count", sliding->out_channels));
    SNUG_TRY(resolve_window_axis(node, "vertical", &sliding->y, sliding->padding, image[1], y));
    SNUG_TRY(resolve_window_axis(node, "horizontal", &sliding->x, sliding->padding, image[2], x));
    if (sliding->transposed) {
        SNUG_TRY(
            require_window_within(node, "input's", "height or width", in[1] > in[2] ? in[1] : in[2], SNUG_MAX_WIDTH));
        y->out = y->in, y->in = (uint32_t)in[1];
        x->out = x->in, x->in = (uint32_t)in[2];
    }
    return snug_resolve_shape(node, output,
                              &(snug_shape){4, {in[0], (int32_t)y->out, (int32_t)x->out, sliding->out_channels}});
}

static bool is_single_position(const resolved_axis *axis) {
    return axis->in == 1 && axis->out == 1 && axis->filter == 1 && axis->pad == 0;
}

static uint64_t axis_rows(const resolved_axis *axis, uint32_t batches) {
    return (uint64_t)(batches ? batches : 1) * (axis->in > axis->out ? axis->in : axis->out);
}

snug_status snug_resolve_window(snug_node *node, const snug_sliding *sliding, const snug_arg *input, snug_arg *output,
                                snug_window *window, snug_window_rows *rows) {
    resolved_axis y = {0}, x = {0};
    SNUG_TRY(resolve_window_axes(node, sliding, input, output, &y, &x));
    uint32_t batches = (uint32_t)input->tensor.shape.dims[0];
    /* A signal's samples are rows, unless they are too many. */
    if (is_single_position(&y) || is_single_position(&x)) {
        resolved_axis samples = is_single_position(&y) ? x : y;
        x = y = (resolved_axis){1, 1, 1, 1, 1, 0};
        *(axis_rows(&samples, batches) <= SNUG_MAX_ROWS ? &y : &x) = samples;
    }
    SNUG_TRY(require_window_extent(node, "batch's", "row count", (int64_t)axis_rows(&y, batches)));
    *window = (snug_window){(uint16_t)y.in,
                            (uint16_t)x.in,
                            (uint16_t)input->tensor.shape.dims[3],
                            (uint16_t)y.out,
                            (uint16_t)x.out,
                            (uint16_t)sliding->out_channels,
                            y.filter,
                            x.filter,
                            y.stride,
                            x.stride,
                            y.dilation,
                            x.dilation,
                            y.pad,
                            x.pad};
    rows->extra = (snug_extra_width){(uint8_t)(x.in >> 16), (uint8_t)(x.out >> 16)};
    rows->rows = batches * y.out;
    rows->input_rows = batches * y.in;
    rows->reach = window_reach(window, sliding->transposed, rows->rows);
    return SNUG_OK;
}
