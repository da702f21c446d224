#include "kernels/broadcast.h"

static const uint32_t *broadcast_axes(const snug_broadcast *layout) { return (const uint32_t *)(layout + 1); }

static uint32_t broadcast_width(const snug_broadcast *layout, uint32_t operand) {
    return layout->widths >> 4 * operand & 15;
}

static bool is_repeated_along(uint32_t axis, uint32_t input) { return axis >> (SNUG_EXTENT_BITS + input) & 1; }

/* The element of an input that goes with an element of the output. */
static uint32_t broadcast_source(const snug_broadcast *layout, uint32_t input, uint32_t position) {
    uint32_t source = 0, stride = 1;
    for (uint32_t i = 0; i < layout->axis_count; i++) {
        uint32_t axis = broadcast_axes(layout)[i], extent = axis & SNUG_EXTENT_MASK;
        if (!is_repeated_along(axis, input)) {
            source += position % extent * stride;
            stride *= extent;
        }
        position /= extent;
    }
    return source + position * stride;
}

/* A line runs along the innermost axis, and a span's lines along the next. */
static void shape_broadcast_span(const snug_broadcast *layout, uint32_t position, snug_element_span *span) {
    uint32_t extent = broadcast_axes(layout)[0] & SNUG_EXTENT_MASK, left = span->count;
    uint32_t next_extent = layout->axis_count > 1 ? broadcast_axes(layout)[1] & SNUG_EXTENT_MASK : SNUG_EXTENT_MASK;
    if (span->count > extent - position % extent) span->count = extent - position % extent;
    if (span->count == extent) span->lines = next_extent - position / extent % next_extent;
    if (span->lines > left / span->count) span->lines = left / span->count;
}

bool snug_next_span(const snug_call *call, uint32_t params_bytes, uint32_t input_count, snug_element_span *span) {
    const snug_broadcast *layout = snug_broadcast_of(call, params_bytes);
    const uint32_t row_elements = layout->row_elements, done = span->done;
    const uint32_t position = call->first_row * row_elements + done;
    span->count = snug_row_count(call) * row_elements - done;
    if (!span->count) return false;
    span->lines = 1;
    if (layout->axis_count) shape_broadcast_span(layout, position, span);
    span->done = done + span->lines * span->count;
    uint32_t width = broadcast_width(layout, 0);
    span->output = (uint8_t *)snug_first_row(call, 0, row_elements * width) + (size_t)done * width;
    for (uint32_t k = 0; k < input_count; k++) {
        uint32_t source_row = row_elements, source = position, step = 1, line_step = 0;
        if (layout->axis_count) {
            const uint32_t *axes = broadcast_axes(layout);
            source_row = broadcast_source(layout, k, row_elements);
            source = broadcast_source(layout, k, position);
            step = !is_repeated_along(axes[0], k);
            if (layout->axis_count == 1 || !is_repeated_along(axes[1], k)) line_step = step ? span->count : 1;
        }
        if (!(layout->by_rows >> k & 1)) source_row = 0;
        width = broadcast_width(layout, 1 + k);
        span->steps[k] = (uint8_t)step;
        span->line_bytes[k] = line_step * width;
        size_t offset = (size_t)(source - source_row * call->first_row) * width;
        span->inputs[k] = (const uint8_t *)snug_first_row(call, 1 + k, source_row * width) + offset;
    }
    return true;
}

snug_status snug_for_spans(const snug_call *call, uint32_t params_bytes, uint32_t input_count, snug_span_kernel *run) {
    snug_element_span span;
    for (span.done = 0; snug_next_span(call, params_bytes, input_count, &span);) {
        size_t line_bytes = (size_t)span.count * broadcast_width(snug_broadcast_of(call, params_bytes), 0);
        for (;;) {
            snug_status status = run(call->params, &span);
            if (status != SNUG_OK) return status;
            if (!--span.lines) break;
            span.output = (uint8_t *)span.output + line_bytes;
            for (uint32_t k = 0; k < input_count; k++) span.inputs[k] = snug_span_line(&span, k, 1);
        }
    }
    return SNUG_OK;
}

snug_status snug_for_lines(const snug_call *call, uint32_t params_bytes, snug_span_kernel *run) {
    snug_element_span span;
    snug_status status = SNUG_OK;
    for (span.done = 0; status == SNUG_OK && snug_next_span(call, params_bytes, 2, &span);)
        status = run(call->params, &span);
    return status;
}
