#include "backends/scalar/kernels/depthwise.h"

#include "backends/scalar/kernels/taps.h"

/* Lists the taps of the window that starts at column `left`, and returns every bit that any line's distance has. */
SNUG_SCALAR_APART uint32_t list_window_taps(const snug_window *w, const int32_t *lines, int32_t left,
                                            snug_scalar_taps *job) {
    snug_scalar_tap *tap = job->taps;
    uint32_t bits = 0, weight = 0;
    for (const int32_t *end = lines + w->filter_height; lines != end; lines++) {
        int32_t x = left;
        for (uint32_t taps = w->filter_width; taps; taps--, x += w->dilation_x, weight += w->out_channels)
            if (*lines != SNUG_SCALAR_NO_LINE && (uint32_t)x < w->in_width)
                *tap++ = (snug_scalar_tap){(uint32_t)*lines + (uint32_t)x * w->in_channels, weight};
        bits |= (uint32_t)*lines;
    }
    job->taps_end = tap;
    return bits;
}

/* Makes the job's channels, whose inputs start at channel `first`. The windows that reach neither side share a list. */
static void sweep_depthwise(const snug_call *call, snug_scalar_taps *job, uint32_t first) {
    const snug_window *w = &((const snug_scalar_window_params *)call->params)->window;
    int32_t *lines = (int32_t *)job->taps - w->filter_height;
    int8_t *output = snug_first_row(call, SNUG_SCALAR_OUTPUT, (uint32_t)w->out_width * w->out_channels);
    const int32_t last_inner = w->in_width - 1 - (w->filter_width - 1) * w->dilation_x;
    for (uint32_t row = call->first_row; row < call->end_row; row++) {
        job->input = snug_scalar_find_lines(call, row, lines) + first;
        for (int32_t x = 0, pixels; x < w->out_width; x += pixels, output += (size_t)pixels * w->out_channels) {
            int32_t left = x * w->stride_x - w->pad_left;
            pixels = 1;
            if (left >= 0 && left < last_inner)
                pixels = snug_min((int32_t)((uint32_t)(last_inner - left) / w->stride_x) + 1, w->out_width - x);
            uintptr_t bits = list_window_taps(w, lines, left, job) | (uintptr_t)job->input | (uintptr_t)job->weights |
                             w->in_channels;
#if SNUG_HAVE_ARMV6M
            if (bits % 4 == 0 && job->taps != job->taps_end) {
                snug_scalar_sum_aligned_taps(job, output, (uint32_t)pixels);
                continue;
            }
#endif
            (void)bits;
            snug_scalar_sum_taps(job, output, (uint32_t)pixels);
        }
    }
}

/* `skipped` bytes of scratch are a derived kernel's panel. */
SNUG_SCALAR_APART void open_taps(const snug_call *call, size_t skipped, snug_scalar_taps *job) {
    const snug_scalar_window_params *p = call->params;
    uint8_t *scratch = snug_operand(call, SNUG_SCALAR_SCRATCH);
    job->limits = snug_scalar_limits_of(&p->shape);
    job->input_zero = p->shape.input_zero;
    job->weights = snug_operand(call, SNUG_SCALAR_WEIGHTS);
    job->taps = (void *)(scratch + skipped + p->window.filter_height * sizeof(int32_t));
    job->input_step = (uint32_t)p->window.stride_x * p->window.in_channels;
    job->output_step = p->window.out_channels;
}

snug_status snug_scalar_depthwise_s8(const snug_call *call) {
    const snug_window *w = &((const snug_scalar_window_params *)call->params)->window;
    snug_scalar_taps job;
    open_taps(call, 0, &job);
    job.channels = snug_operand(call, SNUG_SCALAR_CHANNELS);
    job.count = w->in_channels;
    for (uint32_t done = 0; done < w->out_channels; done += job.count) {
        sweep_depthwise(call, &job, 0);
        job.channels += job.count;
        job.weights += job.count;
    }
    return SNUG_OK;
}

snug_status snug_scalar_depthwise_derived_s8(const snug_call *call) {
    const snug_scalar_window_params *p = call->params;
    const snug_scalar_derivation *derivation = (const void *)(p + 1);
    snug_scalar_channel *panel = snug_operand(call, SNUG_SCALAR_SCRATCH);
    snug_scalar_taps job;
    open_taps(call, derivation->panel_channels * sizeof *panel, &job);
    job.channels = panel;
    for (uint32_t first = 0; first < p->shape.channels; first += job.count) {
        job.count = snug_scalar_derive_channels(call, derivation, first, panel);
        sweep_depthwise(call, &job, first);
        job.weights += job.count;
    }
    return SNUG_OK;
}
