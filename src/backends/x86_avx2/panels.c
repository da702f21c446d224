/* Layers whose filters are encoded, made at run time, or used in parts. A model that is loaded for speed has its
 * encoded filters expanded once, since a host has the memory; the rest run by panels. */
#include "weights/panels.h"
#include "weights/short_filters.h"

#include "backends/x86_avx2/backend.h"
#include "backends/x86_avx2/kernels/panels.h"

static const snug_panel_needs avx2_panel_needs = {.lanes = SNUG_AVX2_PANEL_LANES,
                                                  .least_depth = 1,
                                                  .channel_bytes = SNUG_AVX2_PANEL_CHANNEL_BYTES,
                                                  .plain_weight_bytes = sizeof(int16_t)};

static bool avx2_panels_take(const snug_node *node, const snug_layer *layer) {
    return layer->input.tensor.type == SNUG_INT8 && snug_panels_take(node, layer);
}

static bool emit_avx2_expanded(snug_node *node, const snug_layer *layer, snug_layer_emitter *emit) {
    if (layer->input.tensor.type == SNUG_INT16) return false;
    return (node->for_speed && !node->compiled ? snug_emit_expanded : snug_emit_if_short)(node, layer, emit);
}

static bool emit_avx2_pointwise_panels(snug_node *node, const snug_layer *layer) {
    return snug_emit_pointwise_panels(node, layer, SNUG_X86_AVX2_KERNEL(snug_avx2_panel_pointwise_s8),
                                      &avx2_panel_needs);
}

bool snug_x86_avx2_encoded_conv(snug_node *node, const snug_layer *layer) {
    if (emit_avx2_expanded(node, layer, snug_x86_avx2_conv)) return true;
    if (layer->groups != 1 || !avx2_panels_take(node, layer)) return false;
    if (snug_has_whole_vectors(layer)) return emit_avx2_pointwise_panels(node, layer);
    return snug_emit_window_panels(node, layer, SNUG_X86_AVX2_KERNEL(snug_avx2_panel_conv_s8), &avx2_panel_needs);
}

bool snug_x86_avx2_encoded_dense(snug_node *node, const snug_layer *layer) {
    if (emit_avx2_expanded(node, layer, snug_x86_avx2_dense)) return true;
    return layer->batches > 1 && avx2_panels_take(node, layer) && emit_avx2_pointwise_panels(node, layer);
}

bool snug_x86_avx2_transposed_conv(snug_node *node, const snug_layer *layer) {
    return avx2_panels_take(node, layer) &&
           snug_emit_phase_panels(node, layer, SNUG_X86_AVX2_KERNEL(snug_avx2_panel_transposed_s8), &avx2_panel_needs);
}

bool snug_x86_avx2_matmul(snug_node *node, const snug_matmul_layer *matmul) {
    return matmul->matrices.height > 1 && avx2_panels_take(node, &matmul->layer) &&
           snug_emit_matmul_panels(node, matmul, SNUG_X86_AVX2_KERNEL(snug_avx2_panel_matmul_s8), &avx2_panel_needs);
}
