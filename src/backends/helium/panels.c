/* Layers whose filters are encoded, made at run time, or used in parts. Most run by panels. */
#include "weights/panels.h"

#include "backends/helium/backend.h"
#include "backends/helium/kernels/panels.h"
#include "backends/helium/kernels/real_panels.h"
#include "backends/helium/steps.h"
#include "weights/short_filters.h"

#define HELIUM_PANEL_KERNEL(layer, walk)                                                         \
    ((layer)->input.tensor.type == SNUG_INT8 ? SNUG_HELIUM_KERNEL(snug_helium_panel_##walk##_s8) \
                                             : SNUG_HELIUM_KERNEL(snug_helium_panel_##walk##_f32))

/* False if the layer cannot run by panels. */
static bool find_helium_panel_needs(const snug_node *node, const snug_layer *layer, snug_panel_needs *needs) {
    *needs = (snug_panel_needs){.lanes = SNUG_HELIUM_GROUP, .least_depth = 1, .reads_halved = true};
    if (layer->input.tensor.type == SNUG_INT8) {
        snug_helium_scales scales = snug_helium_scales_for_lanes(layer->scales);
        _Static_assert(sizeof scales <= sizeof needs->own, "the scales must fit");
        memcpy(needs->own, &scales, sizeof scales);
        needs->channel_bytes = SNUG_HELIUM_PANEL_CHANNEL_BYTES;
        needs->halved_weight_bytes = sizeof(int8_t);
    }
    return snug_panels_take(node, layer);
}

bool snug_helium_encoded_conv(snug_node *node, const snug_layer *layer) {
    snug_panel_needs needs;
    if (layer->groups != 1) return false;
    snug_layer_emitter *plain =
        snug_emitter_by_type(layer, snug_helium_conv, snug_helium_conv_int16, snug_helium_f32_product);
    if (snug_emit_if_short(node, layer, plain)) return true;
    if (!find_helium_panel_needs(node, layer, &needs)) return false;
    if (snug_has_whole_vectors(layer))
        return snug_emit_pointwise_panels(node, layer, HELIUM_PANEL_KERNEL(layer, pointwise), &needs);
    return snug_emit_window_panels(node, layer, HELIUM_PANEL_KERNEL(layer, conv), &needs);
}

bool snug_helium_encoded_dense(snug_node *node, const snug_layer *layer) {
    snug_panel_needs needs;
    snug_layer_emitter *plain =
        snug_emitter_by_type(layer, snug_helium_dense, snug_helium_dense_int16, snug_helium_f32_product);
    if (layer->batches > 1 && snug_emit_if_short(node, layer, plain)) return true;
    bool taken = find_helium_panel_needs(node, layer, &needs);
    if (layer->batches == 1 && layer->input.tensor.type == SNUG_INT8)
        return snug_emit_vector_panels(node, layer,
                                       taken ? SNUG_HELIUM_KERNEL(snug_helium_panel_vector_s8)
                                             : SNUG_HELIUM_KERNEL(snug_helium_panel_growing_vector_s8),
                                       &needs);
    if (!taken) return false;
    if (layer->batches == 1 && snug_has_half_filter(node, layer))
        return snug_emit_vector_panels(node, layer, SNUG_HELIUM_KERNEL(snug_helium_panel_vector_f16), &needs);
    return snug_emit_pointwise_panels(node, layer, HELIUM_PANEL_KERNEL(layer, pointwise), &needs);
}

bool snug_helium_transposed_conv(snug_node *node, const snug_layer *layer) {
    snug_panel_needs needs;
    return find_helium_panel_needs(node, layer, &needs) &&
           snug_emit_phase_panels(node, layer, HELIUM_PANEL_KERNEL(layer, transposed), &needs);
}

bool snug_helium_matmul(snug_node *node, const snug_matmul_layer *matmul) {
    snug_panel_needs needs;
    return find_helium_panel_needs(node, &matmul->layer, &needs) &&
           snug_emit_matmul_panels(node, matmul, HELIUM_PANEL_KERNEL(&matmul->layer, matmul), &needs);
}
