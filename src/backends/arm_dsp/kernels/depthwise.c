#include "backends/arm_dsp/kernels/depthwise.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/s16.h"
#include "backends/arm_dsp/kernels/taps.h"
#include "backends/arm_dsp/kernels/two_pixels.h"

typedef bool tap_lister(const snug_dsp_job *job, const snug_rows *input, uint32_t row, uint32_t column);

typedef enum tap_list_form { PLAIN_TAPS, S16_TAPS, PACKED_TAPS, TWO_PIXEL_TAPS } tap_list_form;

/* Lists the taps of one output pixel or of two, and returns whether any is padding. A packed list has those point at
 * scratch; a plain one leaves them out. */
SNUG_DSP_INLINE bool list_taps(tap_list_form form, const snug_dsp_job *job, const snug_rows *input, uint32_t row,
                               uint32_t column) {
    const snug_dsp_depthwise_params *p = (const void *)job->shape;
    const snug_window *w = &p->window;
    const int8_t *padding = job->scratch + p->padding_at;
    const int8_t **tap = (void *)job->scratch, *weights = job->weights;
    snug_window_origin origin = snug_window_at(w, row);
    uint32_t channels = w->in_channels, step = w->dilation_x * channels;
    uint32_t left = (column * w->stride_x - w->pad_left) * channels, y = (uint32_t)origin.top;
    bool packed = form >= PACKED_TAPS, padded = false;
    for (uint32_t lines = w->filter_height; lines; lines--, y += w->dilation_y) {
        uint32_t limit = y < w->in_height ? input->row_bytes : 0, at = left,
                 count = w->filter_width + (form == TWO_PIXEL_TAPS ? 1u : 0u);
        const int8_t *line = snug_row(input, limit ? origin.image_row + y : 0);
        do {
            if (at < limit) {
                *tap++ = line + at;
                if (!packed) *tap++ = weights;
            } else if (packed) {
                *tap++ = padding;
                padded = true;
            }
            at += step;
            weights += form == S16_TAPS ? channels / 2 : channels;
        } while (--count);
    }
    if (!packed)
        *tap = NULL;
    else if (form == PACKED_TAPS && !(w->filter_height & w->filter_width & 1))
        tap[0] = tap[-1];
    return padded;
}

SNUG_DSP_APART bool list_packed_taps(const snug_dsp_job *job, const snug_rows *input, uint32_t row, uint32_t column) {
    return list_taps(PACKED_TAPS, job, input, row, column);
}

SNUG_DSP_APART bool list_plain_taps(const snug_dsp_job *job, const snug_rows *input, uint32_t row, uint32_t column) {
    return list_taps(PLAIN_TAPS, job, input, row, column);
}

SNUG_DSP_APART bool list_s16_taps(const snug_dsp_job *job, const snug_rows *input, uint32_t row, uint32_t column) {
    return list_taps(S16_TAPS, job, input, row, column);
}

SNUG_DSP_APART bool list_two_pixel_taps(const snug_dsp_job *job, const snug_rows *input, uint32_t row,
                                        uint32_t column) {
    return list_taps(TWO_PIXEL_TAPS, job, input, row, column);
}

/* One list serves all the inner pixels of a row, unless it points at padding, which is only one pixel wide. In a row
 * of odd width, the last two pixels overlap those before them. */
SNUG_DSP_INLINE snug_status run_dsp_depthwise(const snug_call *call, snug_dsp_opener *open, tap_lister *list,
                                              snug_dsp_tap_loop *loop) {
    const snug_dsp_depthwise_params *p = call->params;
    const uint32_t together = list == list_two_pixel_taps ? 2 : 1;
    snug_dsp_job job;
    open(call, p + 1, &job);
    if (p->padding_at) snug_dsp_fill(job.scratch + p->padding_at, p->shape.input_zero, p->shape.depth);
    snug_rows input;
    snug_operand_rows(call, SNUG_DSP_INPUT, (uint32_t)p->window.in_width * p->shape.depth, &input);
    int8_t *output = snug_first_row(call, SNUG_DSP_OUTPUT, (uint32_t)p->window.out_width * p->shape.channels);
    for (uint32_t row = call->first_row; row < call->end_row; row++) {
        for (uint32_t x = 0, count; x < p->window.out_width; x += count) {
            if (together > 1 && x + 1 == p->window.out_width) x--, output -= p->shape.channels;
            bool padded = list(&job, &input, row, x);
            count = !padded && x >= p->inner_first && x + together <= p->inner_end
                        ? (p->inner_end - x) / together * together
                        : together;
            loop(&job, output, count, (uint32_t)p->window.stride_x * p->shape.depth);
            snug_dsp_clamp(&p->shape, output, count * p->shape.channels);
            output += count * p->shape.channels;
        }
    }
    return SNUG_OK;
}

static void open_counted_taps(const snug_call *call, const void *tail, snug_dsp_job *job) {
    const snug_dsp_depthwise_params *p = call->params;
    snug_dsp_open_packed(call, tail, job);
    job->tap_pairs = (uint32_t)p->window.filter_height * p->window.filter_width / 2;
}

static void open_two_pixel_taps(const snug_call *call, const void *tail, snug_dsp_job *job) {
    const snug_dsp_depthwise_params *p = call->params;
    snug_dsp_open_packed(call, tail, job);
    job->tap_pairs = p->window.filter_height * (p->window.filter_width + 1u) / 2;
}

static void run_multiplier_passes(const snug_dsp_job *job, int8_t *output, uint32_t pixels, uint32_t pixel_step) {
    const snug_dsp_depthwise_params *p = (const void *)job->shape;
    snug_dsp_job pass = *job;
    for (uint32_t made = 0; made < p->shape.channels; made += p->shape.depth) {
        snug_dsp_spaced_taps(&pass, output++, pixels, pixel_step);
        pass.weights = (const int8_t *)pass.weights + p->pass_bytes;
    }
}

snug_status snug_arm_dsp_depthwise_packed_s8(const snug_call *call) {
    return run_dsp_depthwise(call, open_counted_taps, list_packed_taps, snug_dsp_packed_taps);
}

snug_status snug_arm_dsp_depthwise_three_s8(const snug_call *call) {
    return run_dsp_depthwise(call, snug_dsp_open_packed, list_packed_taps, snug_dsp_packed_three_taps);
}

snug_status snug_arm_dsp_depthwise_nine_s8(const snug_call *call) {
    return run_dsp_depthwise(call, snug_dsp_open_packed, list_packed_taps, snug_dsp_packed_nine_taps);
}

snug_status snug_arm_dsp_depthwise_two_pixels_3x3_s8(const snug_call *call) {
    return run_dsp_depthwise(call, open_two_pixel_taps, list_two_pixel_taps, snug_dsp_three_by_three_two_pixels);
}

snug_status snug_arm_dsp_depthwise_two_pixels_nx5_s8(const snug_call *call) {
    return run_dsp_depthwise(call, open_two_pixel_taps, list_two_pixel_taps, snug_dsp_five_wide_two_pixels);
}

snug_status snug_arm_dsp_depthwise_multiplied_s8(const snug_call *call) {
    return run_dsp_depthwise(call, open_counted_taps, list_packed_taps, run_multiplier_passes);
}

snug_status snug_arm_dsp_depthwise_plain_s8(const snug_call *call) {
    return run_dsp_depthwise(call, snug_dsp_open_plain, list_plain_taps, snug_dsp_plain_taps);
}

snug_status snug_arm_dsp_depthwise_s16(const snug_call *call) {
    return run_dsp_depthwise(call, snug_dsp_open_s16, list_s16_taps, snug_dsp_s16_taps);
}

snug_status snug_arm_dsp_depthwise_tabled_s16(const snug_call *call) {
    return run_dsp_depthwise(call, snug_dsp_open_s16, list_s16_taps, snug_dsp_clamped_s16_taps);
}
#endif
