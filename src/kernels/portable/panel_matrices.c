#include "kernels/portable/panel_matrices.h"

/* Copies `count` neighbouring columns of a matrix of `depth` rows, each `width` long, so that they lie end to end. */
static void stage_columns(const snug_panel_loops *loops, uint8_t *to, const uint8_t *from, uint32_t count,
                          uint32_t depth, uint32_t width) {
    snug_strides strides = {loops->value_bytes, width * loops->value_bytes, loops->value_bytes};
    for (size_t at = 0; at < (size_t)count * strides.bytes; at += strides.bytes)
        loops->copy(to + at * depth, from + at, depth, &strides);
}

static void multiply_matrix(const snug_panel_loops *loops, snug_panel *panel, const uint8_t *left, const uint8_t *right,
                            uint8_t *output, uint32_t count) {
    const snug_panel_matmul_params *params = (const void *)panel->params;
    const snug_matrices *matrices = &params->matrices;
    for (bool more = snug_place_panel(panel, 0); more; more = snug_next_panel(panel)) {
        size_t first_at = (size_t)panel->first * loops->value_bytes;
        if (matrices->right_transposed) {
            panel->rows.filters = right + first_at * matrices->depth;
        } else {
            uint8_t *staged = panel->work + params->panel.staged_at;
            stage_columns(loops, staged, right + first_at, panel->rows.count, matrices->depth, matrices->units);
            panel->rows.filters = staged;
        }
        snug_prepare_panel(loops, panel);
        if (!matrices->left_transposed) {
            loops->multiply(panel, left, output + first_at, count);
            continue;
        }
        uint8_t *vectors = panel->work + params->panel.vectors_at;
        for (size_t done = 0; done < count; done += params->batch) {
            uint32_t batch = count - done < params->batch ? (uint32_t)(count - done) : params->batch;
            stage_columns(loops, vectors, left + done * loops->value_bytes, batch, matrices->depth, matrices->height);
            loops->multiply(panel, vectors, output + done * panel->output_step + first_at, batch);
        }
    }
}

snug_status snug_matmul_by_panels(const snug_call *call, const snug_panel_loops *loops) {
    const snug_matrices *matrices = &((const snug_panel_matmul_params *)call->params)->matrices;
    snug_panel panel;
    snug_open_panel(call, loops->value_bytes, &panel);
    panel.input_step = matrices->depth * loops->value_bytes;
    const uint8_t *left = matrices->left_by_rows
                              ? snug_first_row(call, SNUG_PANEL_INPUT, matrices->row_vectors * panel.input_step)
                              : snug_operand(call, SNUG_PANEL_INPUT);
    const uint8_t *right = snug_operand(call, SNUG_PANEL_FILTER);
    uint8_t *output = snug_first_row(call, SNUG_PANEL_OUTPUT, matrices->row_vectors * panel.output_step);
    uint32_t first = call->first_row * matrices->row_vectors, vectors = snug_row_count(call) * matrices->row_vectors;
    for (uint32_t done = 0, count, left_at, right_at; done < vectors; done += count) {
        snug_locate_factors(matrices, first + done, &left_at, &right_at);
        if (matrices->left_by_rows) left_at = done * matrices->depth;
        count = matrices->height - (first + done) % matrices->height;
        if (count > vectors - done) count = vectors - done;
        multiply_matrix(loops, &panel, left + (size_t)left_at * loops->value_bytes,
                        right + (size_t)right_at * loops->value_bytes, output + (size_t)done * panel.output_step,
                        count);
    }
    snug_close_panels(loops, &panel, output, vectors * panel.output_step);
    return SNUG_OK;
}
