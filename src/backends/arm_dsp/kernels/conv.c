#include "backends/arm_dsp/kernels/conv.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/im2col.h"
#include "backends/arm_dsp/kernels/loops.h"

/* Where each row of the filter lies for an output row. Those from `first` to `end` are in the image, and the others are
 * NULL. */
typedef struct window_lines {
    const int8_t **all, **first, **end;
} window_lines;

SNUG_DSP_APART void find_window_lines(const snug_call *call, uint32_t row, window_lines *lines) {
    const snug_window *w = &((const snug_dsp_conv_params *)call->params)->window;
    snug_rows input;
    snug_operand_rows(call, SNUG_DSP_INPUT, (uint32_t)w->in_width * w->in_channels, &input);
    snug_window_origin origin = snug_window_at(w, row);
    const int8_t **line = lines->all, **end = line + w->filter_height;
    int32_t y = origin.top;
    for (; line != end && y < 0; y += w->dilation_y) *line++ = NULL;
    lines->first = line;
    for (; line != end && y < w->in_height; y += w->dilation_y)
        *line++ = snug_row(&input, origin.image_row + (uint32_t)y);
    lines->end = line;
    for (const int8_t *volatile *below = line; below != end; below++) *below = NULL; /* not by a call of memset */
}

/* Gathers the vectors of some pixels from column `x` on, at most `room`, and returns how many. A tap is `tap_bytes`
 * from channel `tap_at` on: all of a pixel, unless the layer is grouped. */
SNUG_DSP_INLINE uint32_t gather_taps(const snug_dsp_conv_params *p, const window_lines *lines, uint32_t x,
                                     uint32_t room, int8_t *to, uint32_t tap_at, uint32_t tap_bytes) {
    const snug_window *w = &p->window;
    uint32_t line_count = (uint32_t)(lines->end - lines->first), channels = w->in_channels;
    bool inner = x >= p->inner_first && x < p->inner_end;
    uint32_t count = inner ? (uint32_t)snug_min((int32_t)room, (int32_t)(p->inner_end - x)) : 1;
    if (!inner || line_count < w->filter_height) {
        snug_dsp_fill(to, p->shape.input_zero, count * p->shape.depth);
        if (!line_count) return count;
    }
    snug_dsp_im2col im2col;
    im2col.unit = channels | tap_bytes;
    im2col.lines = lines->first;
    im2col.lines_end = lines->end;
    im2col.offset_step = w->stride_x * channels;
    im2col.line_step = w->filter_width * tap_bytes;
    im2col.skip = p->shape.depth - line_count * im2col.line_step;
    to += (uint32_t)(lines->first - lines->all) * im2col.line_step;
    int32_t left = (int32_t)(x * w->stride_x) - w->pad_left;
    if (w->dilation_x == 1 && tap_bytes == channels) {
        int32_t first = snug_max(left, 0), end = snug_min(left + w->filter_width, w->in_width);
        im2col.offset = (uint32_t)first * channels;
        im2col.bytes = (uint32_t)(end - first) * channels;
        if (first < end) snug_dsp_copy_im2col(to + (uint32_t)(first - left) * channels, &im2col, count);
        return count;
    }
    im2col.bytes = tap_bytes;
    for (const int8_t *end = to + im2col.line_step; to != end; to += im2col.bytes, left += w->dilation_x) {
        im2col.offset = (uint32_t)left * channels + tap_at;
        if ((uint32_t)left < w->in_width) snug_dsp_copy_im2col(to, &im2col, count);
    }
    return count;
}

SNUG_DSP_APART uint32_t gather_vectors(const snug_dsp_conv_params *p, const window_lines *lines, uint32_t x,
                                       uint32_t room, int8_t *to) {
    return gather_taps(p, lines, x, room, to, 0, p->window.in_channels);
}

/* Makes `pairs` pairs of pixels from column `x` on, whose windows reach neither side of the image. */
SNUG_DSP_INLINE void multiply_windows(snug_dsp_loops loops, const snug_dsp_job *job, const window_lines *lines,
                                      uint32_t x, int8_t *output, uint32_t pairs) {
    const snug_window *w = &((const snug_dsp_conv_params *)(const void *)job->shape)->window;
    uint32_t channels = w->in_channels;
    snug_dsp_pieces pieces = {lines->all, (x * w->stride_x - w->pad_left) * channels, w->filter_width * channels,
                              w->stride_x * channels};
    loops.wide_pairs(job, &pieces, output, pairs);
    snug_dsp_clamp(job->shape, output, 2 * pairs * job->shape->channels);
}

/* Vectors are gathered across the ends of rows, so that a call leaves at most one without a partner. */
SNUG_DSP_INLINE snug_status run_dsp_conv(snug_dsp_loops loops, const snug_call *call) {
    const snug_dsp_conv_params *p = call->params;
    snug_dsp_job job;
    loops.open(call, p + 1, &job);
    window_lines lines;
    lines.all = (void *)job.scratch;
    job.scratch += p->window.filter_height * sizeof *lines.all;
    int8_t *vectors = job.scratch + p->vectors_at;
    int8_t *output = snug_first_row(call, SNUG_DSP_OUTPUT, (uint32_t)p->window.out_width * p->shape.channels);
    uint32_t gathered = 0;
    for (uint32_t row = call->first_row; row < call->end_row; row++) {
        find_window_lines(call, row, &lines);
        bool direct = loops.wide_pairs && p->direct;
        for (uint32_t x = 0, count; x < p->window.out_width; x += count) {
            if (direct && !gathered && x >= p->inner_first && x + 1 < p->inner_end) {
                count = (p->inner_end - x) & ~1u;
                multiply_windows(loops, &job, &lines, x, output, count / 2);
                output += count * p->shape.channels;
                continue;
            }
            uint32_t batch = direct ? (gathered | 1) + 1 : p->batch;
            count = gather_vectors(p, &lines, x, batch - gathered, vectors + gathered * p->shape.depth);
            gathered += count;
            if (gathered < batch && (x + count < p->window.out_width || row + 1 < call->end_row)) continue;
            snug_dsp_multiply_vectors(loops, p->vectors_at, &job, vectors, output, gathered);
            output += gathered * p->shape.channels;
            gathered = 0;
        }
    }
    return SNUG_OK;
}

snug_status snug_arm_dsp_conv_raised_s8(const snug_call *call) {
    return run_dsp_conv(SNUG_DSP_SINGLE_LOOP(snug_dsp_open_packed, snug_dsp_raised_singles), call);
}

snug_status snug_arm_dsp_gathered_s16(const snug_call *call) {
    return run_dsp_conv(SNUG_DSP_SINGLE_LOOP(snug_dsp_open_s16, snug_dsp_s16_vectors), call);
}

snug_status snug_arm_dsp_conv_packed_s8(const snug_call *call) { return run_dsp_conv(SNUG_DSP_PACKED_LOOPS, call); }
snug_status snug_arm_dsp_conv_lean_s8(const snug_call *call) { return run_dsp_conv(SNUG_DSP_ZIPPED_LOOPS, call); }
snug_status snug_arm_dsp_conv_plain_s8(const snug_call *call) { return run_dsp_conv(SNUG_DSP_PLAIN_LOOPS, call); }
snug_status snug_arm_dsp_conv_pairs_s16(const snug_call *call) { return run_dsp_conv(SNUG_DSP_S16_LOOPS, call); }

snug_status snug_arm_dsp_conv_raised_shared_s8(const snug_call *call) {
    return run_dsp_conv(SNUG_DSP_SINGLE_LOOP(snug_dsp_open_shared, snug_dsp_shared_raised_singles), call);
}
snug_status snug_arm_dsp_conv_packed_shared_s8(const snug_call *call) {
    return run_dsp_conv(SNUG_DSP_SHARED_PACKED_LOOPS, call);
}
snug_status snug_arm_dsp_conv_lean_shared_s8(const snug_call *call) {
    return run_dsp_conv(SNUG_DSP_SHARED_ZIPPED_LOOPS, call);
}

/* Makes one group's channels of `count` pixels from column `x` on. The job is the group's own. */
SNUG_DSP_APART void convolve_group(const snug_dsp_grouped_params *p, const snug_dsp_job *job, const window_lines *lines,
                                   uint32_t input_at, uint32_t x, uint32_t count, int8_t *output) {
    int8_t *vectors = job->scratch + p->conv.vectors_at;
    int8_t *results = job->scratch + snug_dsp_grouped_results_offset(&p->conv);
    for (uint32_t done = 0; done < count;)
        done += gather_taps(&p->conv, lines, x + done, count - done, vectors + done * job->shape->depth, input_at,
                            p->group_inputs);
    snug_dsp_multiply_vectors(SNUG_DSP_PLAIN_LOOPS, p->conv.vectors_at, job, vectors, results, count);
    const int8_t *line = results;
    snug_dsp_im2col spread = {.lines = &line,
                              .lines_end = &line + 1,
                              .offset_step = p->group_outputs,
                              .bytes = p->group_outputs,
                              .line_step = p->conv.shape.channels,
                              .unit = p->group_outputs};
    snug_dsp_copy_im2col(output, &spread, count);
}

snug_status snug_arm_dsp_conv_grouped_s8(const snug_call *call) {
    const snug_dsp_grouped_params *p = call->params;
    uint32_t width = p->conv.window.out_width, channels = p->conv.shape.channels;
    snug_dsp_job first;
    snug_dsp_open_plain(call, p + 1, &first);
    snug_dsp_shape shape = p->conv.shape;
    shape.channels = p->group_outputs;
    first.shape = &shape;
    window_lines lines;
    lines.all = (void *)first.scratch;
    first.scratch += p->conv.window.filter_height * sizeof *lines.all;
    int8_t *output = snug_first_row(call, SNUG_DSP_OUTPUT, width * channels);
    for (uint32_t row = call->first_row; row < call->end_row; row++) {
        find_window_lines(call, row, &lines);
        for (uint32_t x = 0, count; x < width; x += count) {
            count = width - x < p->conv.batch ? width - x : p->conv.batch;
            snug_dsp_job job = first;
            for (uint32_t input_at = 0; input_at < p->conv.window.in_channels; input_at += p->group_inputs) {
                convolve_group(p, &job, &lines, input_at, x, count, output);
                job.weights = (const int8_t *)job.weights + shape.channels * shape.depth;
                job.bias += shape.channels;
                job.multipliers += shape.channels;
                output += shape.channels;
            }
            output += (count - 1) * channels;
        }
    }
    return SNUG_OK;
}
#endif
