/* Follows the time axis from the window through the steps, in bytes, so that reshapes need no attention. */
#include "hops/hops.h"

/* How far a step's output shifts when this input does; 0 unless it is by whole periods. */
static uint32_t shift_of_output(const snug_hop_tensor *output, const snug_graph_step *step,
                                const snug_hop_tensor *input, snug_span span) {
    uint32_t gives = output->bytes, takes = input->bytes; /* the two advance in this proportion */
    uint64_t shift = input->shift;
    if (output->kind == SNUG_HOP_COPY) {
        gives = output->period;
        takes = output->copy_stride;
    } else if (output->kind != SNUG_HOP_ELEMENTS) {
        uint32_t row_bytes = input->bytes / span.rows;
        if (input->shift % row_bytes || input->shift / row_bytes * span.divisor % span.stride) return 0;
        shift = input->shift / row_bytes * span.divisor;
        gives = output->bytes / step->rows;
        takes = span.stride;
    }
    if (!takes || shift * gives % takes) return 0;
    shift = shift * gives / takes;
    return shift < output->bytes && (uint32_t)shift % output->period == 0 ? (uint32_t)shift : 0;
}

/* The first row of a step whose reach starts at or after an input row. */
static uint32_t first_row_from(snug_span span, int32_t input_row) {
    int32_t scaled = input_row * span.divisor - span.start;
    return scaled > 0 ? ((uint32_t)scaled + span.stride - 1) / span.stride : 0;
}

/* Narrows `rows` to those that reach only an input's steady bytes. */
static void narrow_to_steady(snug_hop_range *rows, const snug_hop_tensor *input, snug_span span) {
    uint32_t row_bytes = input->bytes / span.rows;
    uint32_t first = first_row_from(span, (int32_t)((input->steady.first + row_bytes - 1) / row_bytes));
    uint32_t end = first_row_from(span, (int32_t)(input->steady.end / row_bytes) - span.extent + 1);
    if (first > rows->first) rows->first = first;
    if (end < rows->end) rows->end = end;
}

static void follow_step(const snug_hops *hops, const snug_graph_step *step, snug_hop_tensor *output) {
    snug_hop_range rows = {0, step->rows};
    uint32_t shift = 0;
    SNUG_EACH_USE (use, &hops->graph, step) {
        if (use->writes) continue;
        const snug_hop_tensor *input = snug_hop_tensor_of(hops, use->value);
        snug_span span = snug_span_of(&hops->graph, use);
        if (!input) return;
        if (input->kind == SNUG_HOP_CONSTANT && output->kind == SNUG_HOP_LAYER && !span.rows) continue;
        if (!input->shift || !span.rows || !span.stride) return;
        uint32_t own = shift_of_output(output, step, input, span);
        output->is_misaligned = !own;
        if (!own || (shift && own != shift)) return;
        shift = own;
        narrow_to_steady(&rows, input, span);
    }
    uint32_t row_bytes = output->bytes / step->rows;
    if (!shift || snug_range_size(rows) * row_bytes <= shift) return;
    output->shift = shift;
    output->steady = (snug_hop_range){rows.first * row_bytes, rows.end * row_bytes};
}

void snug_follow_time(const snug_hops *hops, uint32_t shift) {
    hops->tensors->shift = shift;
    hops->tensors->steady = (snug_hop_range){0, hops->tensors->bytes};
    for (uint32_t i = 0; i < hops->step_count; i++) {
        snug_hop_tensor *output = &hops->tensors[1 + i];
        output->shift = 0;
        output->is_misaligned = false;
        if (output->kind > SNUG_HOP_CONSTANT) follow_step(hops, &hops->graph.steps[i], output);
    }
}
