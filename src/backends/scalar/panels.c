/* int8 layers whose filters are encoded, made at run time, or used in parts. Most run by panels. */
#include "weights/panels.h"

#include "backends/scalar/backend.h"
#include "backends/scalar/kernels/dots.h"
#include "backends/scalar/kernels/panels.h"
#include "weights/short_filters.h"

static const snug_panel_needs scalar_panel_needs = {.lanes = SNUG_SCALAR_DOTS,
                                                    .least_depth = 1,
                                                    .reads_halved = true,
                                                    .channel_bytes = sizeof(snug_scalar_channel),
                                                    .halved_weight_bytes = 1};

static bool scalar_panels_take(const snug_node *node, const snug_layer *layer) {
    int32_t zero = layer->output.tensor.zero_point;
    return layer->input.tensor.type == SNUG_INT8 && layer->clamp.min <= zero && zero <= layer->clamp.max &&
           snug_panels_take(node, layer);
}

bool snug_scalar_encoded_conv(snug_node *node, const snug_layer *layer) {
    if (layer->groups != 1 || !scalar_panels_take(node, layer)) return false;
    if (snug_emit_if_short(node, layer, snug_scalar_conv)) return true;
    if (snug_has_whole_vectors(layer))
        return snug_emit_pointwise_panels(node, layer, SNUG_KERNEL(snug_scalar_panel_pointwise_s8),
                                          &scalar_panel_needs);
    return snug_emit_window_panels(node, layer, SNUG_KERNEL(snug_scalar_panel_conv_s8), &scalar_panel_needs);
}

bool snug_scalar_encoded_dense(snug_node *node, const snug_layer *layer) {
    if (!scalar_panels_take(node, layer)) return false;
    if (layer->batches == 1)
        return snug_emit_vector_panels(node, layer, SNUG_KERNEL(snug_scalar_panel_vector_s8), &scalar_panel_needs);
    return snug_emit_if_short(node, layer, snug_scalar_dense) ||
           snug_emit_pointwise_panels(node, layer, SNUG_KERNEL(snug_scalar_panel_pointwise_s8), &scalar_panel_needs);
}

bool snug_scalar_transposed_conv(snug_node *node, const snug_layer *layer) {
    return scalar_panels_take(node, layer) &&
           snug_emit_phase_panels(node, layer, SNUG_KERNEL(snug_scalar_panel_transposed_s8), &scalar_panel_needs);
}

bool snug_scalar_matmul(snug_node *node, const snug_matmul_layer *matmul) {
    return scalar_panels_take(node, &matmul->layer) &&
           snug_emit_matmul_panels(node, matmul, SNUG_KERNEL(snug_scalar_panel_matmul_s8), &scalar_panel_needs);
}
