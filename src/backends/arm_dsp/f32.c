#include "backends/arm_dsp/f32.h"

#include "backends/arm_dsp/backend.h"
#include "backends/arm_dsp/emit.h"
#include "backends/arm_dsp/kernels/f32.h"
#include "weights/filters.h"

/* A window of more runs than this stays portable, which needs no scratch. */
enum { F32_MOST_RUNS = 128 };

static snug_dsp_f32_params f32_params_of(const snug_layer *layer, uint32_t input_rows) {
    return (snug_dsp_f32_params){snug_dsp_filter_depth(layer), snug_layer_channels(layer), layer->real_clamp.min,
                                 layer->real_clamp.max, layer->input.tensor.count / input_rows};
}

static bool end_f32_step(snug_node *node, const snug_layer *layer, const void *params, uint32_t bytes,
                         uint32_t traits) {
    snug_read(node, &layer->filter);
    snug_read(node, &layer->bias);
    snug_end_step(node, params, bytes, traits);
    return true;
}

/* For any number of whole vectors in a row, or for one vector that is spread over all the rows. */
static bool emit_f32_vectors(snug_node *node, const snug_layer *layer) {
    snug_dsp_f32_params params = f32_params_of(layer, layer->rows);
    bool one = layer->output.tensor.count == params.channels;
    snug_begin_step(node,
                    one ? SNUG_ARM_DSP_KERNEL(snug_arm_dsp_dense_f32) : SNUG_ARM_DSP_KERNEL(snug_arm_dsp_vectors_f32),
                    layer->rows);
    (one ? snug_write : snug_write_rows)(node, &layer->output);
    snug_read_rows(node, &layer->input);
    if (one && layer->rows > 1)
        snug_use_carry(node, (uint64_t)params.channels * sizeof(float));
    else
        snug_use(node, SNUG_ABSENT);
    return end_f32_step(node, layer, &params, sizeof params, 0);
}

static bool emit_f32_windows(snug_node *node, const snug_layer *layer, snug_kernel_id kernel, uint32_t groups,
                             bool whole_lines) {
    const snug_window *w = &layer->window;
    uint32_t runs = (uint32_t)w->filter_height * (whole_lines ? 1 : w->filter_width);
    if (runs > F32_MOST_RUNS) return false;
    snug_dsp_f32_window_params params = {f32_params_of(layer, 1), *w, (uint16_t)groups, whole_lines};
    params.layer.row_values = (uint32_t)w->in_width * w->in_channels;
    snug_begin_step(node, kernel, layer->rows);
    snug_write_rows(node, &layer->output);
    snug_read_reach(node, &layer->input, layer->input_rows, layer->reach);
    snug_use_scratch(node, (uint64_t)runs * SNUG_DSP_F32_RUN_BYTES);
    return end_f32_step(node, layer, &params, sizeof params, SNUG_FINDS_EACH_ROW);
}

bool snug_dsp_f32_conv(snug_node *node, const snug_layer *layer) {
    if (layer->groups == 1 && snug_dsp_is_pointwise(&layer->window)) return emit_f32_vectors(node, layer);
    return emit_f32_windows(node, layer, SNUG_ARM_DSP_KERNEL(snug_arm_dsp_conv_f32), layer->groups,
                            layer->groups == 1 && layer->window.dilation_x == 1);
}

bool snug_dsp_f32_depthwise(snug_node *node, const snug_layer *layer) {
    const snug_window *w = &layer->window;
    return w->in_channels == w->out_channels && w->in_channels >= SNUG_DSP_LANES &&
           emit_f32_windows(node, layer, SNUG_ARM_DSP_KERNEL(snug_arm_dsp_depthwise_f32), 1, false);
}

bool snug_dsp_f32_dense(snug_node *node, const snug_layer *layer) { return emit_f32_vectors(node, layer); }
