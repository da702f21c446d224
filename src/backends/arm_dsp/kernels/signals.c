#include "backends/arm_dsp/kernels/signals.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/loops.h"

/* The last word overlaps the one before it. */
static inline void copy_sample(int8_t *to, const int8_t *from, uint32_t channels) {
    uint32_t first, second;
    memcpy(to + channels - sizeof first, from + channels - sizeof first, sizeof first);
    if (channels & sizeof first) {
        memcpy(to, from, sizeof first);
        to += sizeof first, from += sizeof first;
    }
    for (uint32_t left = channels / 8; left; left--)
        __asm__ volatile("ldr %[first], [%[from]], #4\n\tldr %[second], [%[from]], #4\n\t"
                         "str %[first], [%[to]], #4\n\tstr %[second], [%[to]], #4"
                         : [first] "=&r"(first), [second] "=&r"(second), [from] "+&r"(from), [to] "+&r"(to)
                         :
                         : "memory");
}

SNUG_DSP_APART void gather_samples(const snug_dsp_conv_params *p, const snug_rows *input, uint32_t row, int8_t *to) {
    const snug_window *w = &p->window;
    snug_window_origin origin = snug_window_at(w, row);
    uint32_t y = (uint32_t)origin.top, channels = w->in_channels;
    for (const int8_t *end = to + w->filter_height * channels; to != end; to += channels, y += w->dilation_y) {
        if (y < w->in_height)
            copy_sample(to, snug_row(input, origin.image_row + y), channels);
        else
            snug_dsp_fill(to, p->shape.input_zero, channels);
    }
}

SNUG_DSP_INLINE snug_status run_dsp_signal(snug_dsp_loops loops, const snug_call *call) {
    const snug_dsp_conv_params *p = call->params;
    snug_dsp_job job;
    loops.open(call, p + 1, &job);
    snug_rows input;
    snug_operand_rows(call, SNUG_DSP_INPUT, p->window.in_channels, &input);
    int8_t *vectors = job.scratch + p->vectors_at, *output = snug_first_row(call, SNUG_DSP_OUTPUT, p->shape.channels);
    for (uint32_t row = call->first_row, count; row < call->end_row; output += count * p->shape.channels) {
        for (count = 0; count < p->batch && row < call->end_row; count++)
            gather_samples(p, &input, row++, vectors + count * p->shape.depth);
        snug_dsp_multiply_vectors(loops, true, &job, vectors, output, count);
    }
    return SNUG_OK;
}

snug_status snug_arm_dsp_signal_packed_s8(const snug_call *call) { return run_dsp_signal(SNUG_DSP_PACKED_LOOPS, call); }
snug_status snug_arm_dsp_signal_lean_s8(const snug_call *call) { return run_dsp_signal(SNUG_DSP_LEAN_LOOPS, call); }

snug_status snug_arm_dsp_signal_packed_shared_s8(const snug_call *call) {
    return run_dsp_signal(SNUG_DSP_SHARED_PACKED_LOOPS, call);
}
snug_status snug_arm_dsp_signal_lean_shared_s8(const snug_call *call) {
    return run_dsp_signal(SNUG_DSP_SHARED_LEAN_LOOPS, call);
}
#endif
