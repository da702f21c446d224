#include "backends/helium/kernels/im2col.h"

#include "backends/helium/kernels/runs.h"
#include "backends/helium/kernels/strided_copy.h"

#if SNUG_HAVE_HELIUM

/* Copies the same columns of the filter rows that are inside: a row at a time for a run of pixels, and for a lone
 * pixel as many rows as lie end to end. `offset` leads to those columns in an input row. */
static void copy_im2col_columns(const snug_helium_convolution *job, const snug_rows *input, snug_taps rows, int8_t *to,
                                uint32_t offset, uint32_t bytes, uint32_t pixels) {
    const snug_window *window = job->window;
    uint32_t filter_row_bytes = (uint32_t)window->filter_width * job->channels;
    snug_helium_strided_copy strides = {bytes, (uint32_t)window->stride_x * window->in_channels, job->product.depth};
    if (pixels == 1)
        strides = (snug_helium_strided_copy){bytes, input->row_bytes * window->dilation_y, filter_row_bytes};
    for (uint32_t k = 0, taken = 1; k < rows.count; k += taken) {
        uint32_t row = rows.first + k * window->dilation_y;
        if (pixels == 1)
            taken = snug_helium_least(rows.count - k,
                                      (snug_helium_adjoining_rows(input, row) - 1) / window->dilation_y + 1);
        snug_helium_copy_strided(to + (rows.tap + k) * filter_row_bytes, (int8_t *)snug_row(input, row) + offset,
                                 taken * pixels, &strides);
    }
}

/* Adds a run's im2col columns to the `held` ones, as far as they fit, and returns how many. */
static __attribute__((noinline)) uint32_t gather_im2col(const snug_helium_convolution *job, const snug_rows *input,
                                                        uint32_t row, uint32_t x, uint32_t held) {
    const snug_window *window = job->window;
    snug_taps rows = snug_helium_rows_inside(window, row);
    snug_taps columns = snug_helium_columns_inside(window, (int32_t)x);
    uint32_t clear = snug_helium_clear_pixels(window, (int32_t)x);
    uint32_t pixels = clear ? snug_helium_least(clear, job->capacity - held) : 1, channels = window->in_channels;
    int8_t *im2col = job->scratch + held * job->product.depth;
    if (rows.count < window->filter_height || !clear)
        snug_helium_fill(im2col, job->product.quant.in_zero, pixels * job->product.depth);
    uint32_t together = window->dilation_x == 1 && job->channels == channels ? columns.count : 1;
    for (uint32_t k = 0; k < columns.count; k += together)
        copy_im2col_columns(job, input, rows, im2col + (columns.tap + k) * job->channels,
                            (columns.first + k * window->dilation_x) * channels + job->first_channel,
                            together * job->channels, pixels);
    return pixels;
}

static void find_convolution_input(const snug_helium_convolution *job, snug_rows *input) {
    snug_operand_rows(job->call, SNUG_HELIUM_INPUT, (uint32_t)job->window->in_width * job->window->in_channels, input);
}

/* Copies `count` rows of an image, or padding, from the window's top on and `stride` apart, to `to_step` apart. */
static void copy_signal_rows(const snug_helium_convolution *job, const snug_rows *input, snug_window_origin origin,
                             uint32_t stride, uint32_t count, int8_t *to, uint32_t to_step) {
    snug_helium_strided_copy strides = {input->row_bytes, input->row_bytes * stride, to_step};
    uint32_t y = (uint32_t)origin.top, height = job->window->in_height;
    for (uint32_t taken = 1; count; count -= taken, y += taken * stride, to += taken * to_step) {
        taken = 1;
        if (y >= height) {
            snug_helium_fill(to, job->product.quant.in_zero, strides.bytes);
            continue;
        }
        uint32_t row = origin.image_row + y;
        if (count > 1) {
            uint32_t adjoining = snug_helium_least(height - y, snug_helium_adjoining_rows(input, row));
            taken = snug_helium_least(count, (adjoining - 1) / stride + 1);
        }
        snug_helium_copy_strided(to, snug_row(input, row), taken, &strides);
    }
}

static __attribute__((noinline)) void gather_signal(const snug_helium_convolution *job, const snug_rows *input,
                                                    uint32_t row, uint32_t pixels) {
    const snug_window *window = job->window;
    snug_window_origin origin = snug_window_at(window, row);
    uint32_t depth = job->product.depth, row_bytes = input->row_bytes;
    if (job->product.input_step < depth) {
        copy_signal_rows(job, input, origin, 1, (pixels - 1) * window->stride_y + window->filter_height, job->scratch,
                         row_bytes);
        return;
    }
    for (uint32_t at = 0; at < depth; at += row_bytes, origin.top += window->dilation_y)
        copy_signal_rows(job, input, origin, window->stride_y, pixels, job->scratch + at, depth);
}

static void convolve_signal(snug_helium_convolution *job, const snug_rows *input) {
    uint32_t height = job->window->out_height;
    job->product.input_step = snug_helium_column_step(job->window, job->product.depth);
    int8_t *output = job->output;
    for (uint32_t row = job->call->first_row, pixels; row < job->call->end_row; row += pixels) {
        pixels = snug_helium_least(snug_helium_least(job->capacity, job->call->end_row - row), height - row % height);
        gather_signal(job, input, row, pixels);
        job->multiply(job->scratch, output, pixels, &job->product);
        output += pixels * job->product.output_step;
    }
}

void snug_helium_convolve_im2col(snug_helium_convolution *job) {
    snug_rows input;
    find_convolution_input(job, &input);
    if (snug_helium_is_signal(job->window) && job->channels == job->window->in_channels) {
        convolve_signal(job, &input);
        return;
    }
    job->product.input_step = job->product.depth;
    int8_t *output = job->output;
    for (uint32_t row = job->call->first_row, x = 0, held = 0; row < job->call->end_row;) {
        uint32_t pixels = gather_im2col(job, &input, row, x, held);
        held += pixels;
        x += pixels;
        if (x == job->window->out_width) x = 0, row++;
        if (held < job->capacity && row < job->call->end_row) continue;
        job->multiply(job->scratch, output, held, &job->product);
        output += held * job->product.output_step;
        held = 0;
    }
}

static __attribute__((noinline)) void gather_strip(const snug_helium_convolution *job, const snug_rows *input,
                                                   const snug_helium_scatter *scatter, uint32_t row, int32_t left,
                                                   int32_t width) {
    const snug_window *window = job->window;
    snug_taps rows = snug_helium_rows_inside(window, row), columns = snug_clip_taps(left, window->in_width, width, 1);
    uint32_t channels = window->in_channels, column_bytes = window->filter_height * channels;
    uint32_t before = columns.tap * column_bytes, end = before + columns.count * column_bytes;
    uint32_t bytes = (uint32_t)width * column_bytes;
    if (before || rows.count < window->filter_height)
        snug_helium_fill(job->scratch, job->product.quant.in_zero, rows.count < window->filter_height ? end : before);
    if (end < bytes) snug_helium_fill(job->scratch + end, job->product.quant.in_zero, bytes - end);
    if (!columns.count) return;

    snug_helium_strided_copy strides = {channels, channels, column_bytes};
    if (scatter->columns)
        strides = (snug_helium_strided_copy){columns.count * channels, scatter->columns * channels,
                                             scatter->columns * column_bytes};
    int8_t *to = job->scratch + before + rows.tap * channels;
    for (; rows.count; rows.count--, rows.first += window->dilation_y, to += channels) {
        const int8_t *from = (int8_t *)snug_row(input, rows.first) + columns.first * channels;
        if (scatter->columns)
            snug_helium_scatter_strided(to, from, scatter->offsets, &strides);
        else
            snug_helium_copy_strided(to, from, columns.count, &strides);
    }
}

void snug_helium_convolve_strips(snug_helium_convolution *job, const snug_helium_scatter *scatter) {
    const snug_window *window = job->window;
    snug_rows input;
    find_convolution_input(job, &input);
    job->product.input_step = (uint32_t)window->stride_x * window->filter_height * window->in_channels;
    for (uint32_t row = job->call->first_row; row < job->call->end_row; row++) {
        for (int32_t x = 0, pixels; x < window->out_width; x += pixels) {
            pixels = snug_min((int32_t)job->capacity, window->out_width - x);
            gather_strip(job, &input, scatter, row, x * window->stride_x - window->pad_left,
                         (pixels - 1) * window->stride_x + window->filter_width);
            job->multiply(job->scratch, job->output, (uint32_t)pixels, &job->product);
            job->output += (uint32_t)pixels * job->product.output_step;
        }
    }
}

#endif
