/* Layers whose filters are encoded, made at run time, or used in parts. Most run by panels. */
#include "weights/panels.h"

#include "backends/arm_dsp/backend.h"
#include "backends/arm_dsp/kernels/panels.h"
#include "backends/arm_dsp/kernels/real_panels.h"
#include "weights/short_filters.h"

#define ARM_DSP_PANEL_KERNEL(layer, walk)                                                          \
    ((layer)->input.tensor.type == SNUG_INT8 ? SNUG_ARM_DSP_KERNEL(snug_arm_dsp_panel_##walk##_s8) \
                                             : SNUG_ARM_DSP_KERNEL(snug_arm_dsp_panel_##walk##_f32))

/* False if the layer cannot run by panels. */
static bool find_arm_dsp_panel_needs(const snug_node *node, const snug_layer *layer, snug_panel_needs *needs) {
    *needs = (snug_panel_needs){.lanes = SNUG_LANES, .least_depth = 1, .reads_halved = true};
    if (layer->input.tensor.type == SNUG_INT8) {
        needs->lanes = SNUG_DSP_PANEL_LANES;
        needs->least_depth = SNUG_DSP_LANES;
        needs->channel_bytes = SNUG_DSP_PANEL_CHANNEL_BYTES;
        needs->plain_weight_bytes = needs->halved_weight_bytes = sizeof(int16_t);
    }
    return snug_panels_take(node, layer);
}

bool snug_arm_dsp_encoded_conv(snug_node *node, const snug_layer *layer) {
    snug_panel_needs needs;
    if (layer->groups != 1) return false;
    if (layer->input.tensor.type != SNUG_FLOAT32 &&
        snug_emit_if_short(node, layer, layer->input.tensor.type == SNUG_INT8 ? snug_arm_dsp_conv : snug_dsp_s16_conv))
        return true;
    if (!find_arm_dsp_panel_needs(node, layer, &needs)) return false;
    if (snug_has_whole_vectors(layer))
        return snug_emit_pointwise_panels(node, layer, ARM_DSP_PANEL_KERNEL(layer, pointwise), &needs);
    return snug_emit_window_panels(node, layer, ARM_DSP_PANEL_KERNEL(layer, conv), &needs);
}

bool snug_arm_dsp_encoded_dense(snug_node *node, const snug_layer *layer) {
    snug_panel_needs needs;
    if (layer->input.tensor.type != SNUG_FLOAT32 && layer->batches > 1 &&
        snug_emit_if_short(node, layer,
                           layer->input.tensor.type == SNUG_INT8 ? snug_arm_dsp_dense : snug_dsp_s16_dense))
        return true;
    bool taken = find_arm_dsp_panel_needs(node, layer, &needs);
    if (layer->batches == 1 && layer->input.tensor.type == SNUG_INT8)
        return snug_emit_vector_panels(node, layer, SNUG_ARM_DSP_KERNEL(snug_arm_dsp_panel_vector_s8), &needs);
    if (!taken) return false;
    if (layer->batches == 1 && snug_has_half_filter(node, layer))
        return snug_emit_vector_panels(node, layer, SNUG_ARM_DSP_KERNEL(snug_arm_dsp_panel_vector_f16), &needs);
    return snug_emit_pointwise_panels(node, layer, ARM_DSP_PANEL_KERNEL(layer, pointwise), &needs);
}

bool snug_arm_dsp_transposed_conv(snug_node *node, const snug_layer *layer) {
    snug_panel_needs needs;
    return find_arm_dsp_panel_needs(node, layer, &needs) &&
           snug_emit_phase_panels(node, layer, ARM_DSP_PANEL_KERNEL(layer, transposed), &needs);
}

bool snug_arm_dsp_matmul(snug_node *node, const snug_matmul_layer *matmul) {
    snug_panel_needs needs;
    return find_arm_dsp_panel_needs(node, &matmul->layer, &needs) &&
           snug_emit_matmul_panels(node, matmul, ARM_DSP_PANEL_KERNEL(&matmul->layer, matmul), &needs);
}
