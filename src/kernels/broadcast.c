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

snug_status snug_for_spans(const snug_call *call, uint32_t params_bytes, uint32_t input_count, snug_span_kernel *run) {
    const snug_broadcast *layout = (const void *)((const uint8_t *)call->params + params_bytes);
    uint32_t position = call->first_row * layout->row_elements, end = call->end_row * layout->row_elements;
    uint32_t inner_axis = layout->axis_count ? broadcast_axes(layout)[0] : SNUG_EXTENT_MASK;
    snug_element_span span;
    span.output = snug_first_row(call, 0, layout->row_elements * broadcast_width(layout, 0));

    /* Each input's address at the call's first row, and the element that is there. */
    const uint8_t *starts[SNUG_MAX_SPAN_INPUTS];
    uint32_t origins[SNUG_MAX_SPAN_INPUTS];
    for (uint32_t k = 0; k < input_count; k++) {
        uint32_t row_elements = layout->by_rows >> k & 1 ? broadcast_source(layout, k, layout->row_elements) : 0;
        starts[k] = snug_first_row(call, 1 + k, row_elements * broadcast_width(layout, 1 + k));
        origins[k] = row_elements * call->first_row;
        span.steps[k] = !is_repeated_along(inner_axis, k);
    }

    for (uint32_t extent = inner_axis & SNUG_EXTENT_MASK; position < end; position += span.count) {
        span.count = extent - position % extent;
        if (span.count > end - position) span.count = end - position;
        for (uint32_t k = 0; k < input_count; k++) {
            uint32_t offset = (broadcast_source(layout, k, position) - origins[k]) * broadcast_width(layout, 1 + k);
            span.inputs[k] = starts[k] + offset;
        }
        snug_status status = run(call->params, &span);
        if (status != SNUG_OK) return status;
        uint32_t written = span.count * broadcast_width(layout, 0);
        span.output = (uint8_t *)span.output + written;
    }
    return SNUG_OK;
}
