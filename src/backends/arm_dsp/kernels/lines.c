#include "backends/arm_dsp/kernels/lines.h"

#include "backends/arm_dsp/kernels/target.h"
#include "kernels/broadcast.h"

#if SNUG_HAVE_ARM_DSP

snug_status snug_dsp_make_lines(const snug_call *call, const snug_dsp_line_method *method) {
    snug_element_span span;
    snug_dsp_lines lines;
    uint32_t copies[2];
    for (span.done = 0; snug_next_span(call, method->params_bytes, 2, &span);) {
        uint32_t a = !span.steps[0], b = !a;
        method->find_terms(call->params, a, lines.terms);
        lines.out = span.output;
        lines.a = span.inputs[a];
        lines.b = span.steps[b] ? span.inputs[b] : copies;
        lines.count = span.count;
        lines.b_step = (uint32_t)sizeof copies * span.steps[b];
        lines.lines = span.steps[b] || !span.line_bytes[b] ? span.lines : 1;
        lines.a_gap = (int32_t)(span.line_bytes[a] - span.count);
        lines.b_gap = (int32_t)((span.line_bytes[b] - span.count) * span.steps[b]);
        for (uint32_t line = 0;; lines.out += span.count, lines.a += span.line_bytes[a]) {
            copies[0] = copies[1] = *(const uint8_t *)snug_span_line(&span, b, line) * 0x01010101u;
            method->loop(&lines);
            if ((line += lines.lines) == span.lines) break;
        }
    }
    return SNUG_OK;
}
#endif
