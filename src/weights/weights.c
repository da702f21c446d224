#include "weights/weights.h"

#include "kernels/portable/dynamic_range.h"
#include <string.h>

void snug_read_layer(snug_node *node, uint32_t input_position, uint32_t bias_position, snug_layer *layer) {
    memset(layer, 0, sizeof *layer);
    snug_fetch_input(node, input_position, &layer->input);
    snug_fetch_input(node, 1, &layer->filter);
    snug_fetch_input(node, bias_position, &layer->bias);
    snug_fetch_output(node, 0, &layer->output);
}

static bool is_small_signed(snug_type type) { return type == SNUG_INT8 || snug_is_packed_type(type); }

snug_status snug_apply_dynamic_range_to_columns(snug_node *node, snug_layer *layer, uint32_t matrices, uint32_t columns,
                                                bool asymmetric) {
    const snug_arg *input = &layer->input;
    snug_model_tensor *filter = &layer->filter.tensor;
    if (input->tensor.type != SNUG_FLOAT32 || !input->tensor.count) return SNUG_OK;
    if (filter->type == SNUG_UINT8 && !layer->filter.deferred) {
        /* The first dynamic-range converter labelled its symmetric int8 weights as uint8. */
        filter->type = SNUG_INT8;
        filter->zero_point = 0;
    }
    if (!is_small_signed(filter->type)) return SNUG_OK;
    if (!filter->scales.count) asymmetric = true; /* it is quantized in blocks */

    snug_arg rounded = snug_new_temporary(node, SNUG_FLOAT32, &input->tensor.shape);
    rounded.rows = snug_common_rows(input->rows, matrices);
    snug_dynamic_range_params params = {input->tensor.count / rounded.rows, input->tensor.count / matrices, asymmetric,
                                        columns};
    snug_begin_step(
        node, columns > 1 ? SNUG_KERNEL(snug_round_columns_to_dynamic_range) : SNUG_KERNEL(snug_round_to_dynamic_range),
        rounded.rows);
    snug_write_rows(node, &rounded);
    snug_read_rows(node, input);
    layer->input = rounded;
    return snug_end_step(node, &params, columns > 1 ? sizeof params : offsetof(snug_dynamic_range_params, columns),
                         SNUG_IN_PLACE);
}

/* As in TFLM, convolutions and filters with several scales take signed bytes to be symmetric. */
static bool counts_filter_zero(const snug_layer_kernels kernels, const snug_model_tensor *filter) {
    if (!is_small_signed(filter->type)) return true;
    return filter->zero_point && filter->scales.count == 1 && kernels[SNUG_LAYER_S8_ASYMMETRIC].run;
}

/* SNUG_LAYER_TYPES if no kernel could take this filter with this input. */
static snug_layer_types classify_layer(const snug_layer_kernels kernels, const snug_layer *layer) {
    const snug_model_tensor *filter = &layer->filter.tensor;
    bool as_stored = !layer->filter.deferred && !filter->is_sparse;
    bool small_signed = is_small_signed(filter->type);
    bool is_plain_bytes = as_stored && filter->type == SNUG_INT8;
    switch (layer->input.tensor.type) {
    case SNUG_FLOAT32: return as_stored && filter->type == SNUG_FLOAT32 ? SNUG_LAYER_F32 : SNUG_LAYER_F32_ENCODED;
    case SNUG_UINT8: return as_stored && filter->type == SNUG_UINT8 ? SNUG_LAYER_U8 : SNUG_LAYER_TYPES;
    case SNUG_INT8:
        if (!small_signed) return SNUG_LAYER_TYPES;
        if (counts_filter_zero(kernels, filter))
            return is_plain_bytes ? SNUG_LAYER_S8_ASYMMETRIC : SNUG_LAYER_S8_ASYMMETRIC_ENCODED;
        return is_plain_bytes ? SNUG_LAYER_S8 : SNUG_LAYER_S8_ENCODED;
    case SNUG_INT16:
        if (filter->type == SNUG_INT16) return as_stored ? SNUG_LAYER_S16_BY_S16 : SNUG_LAYER_S16_BY_S16_ENCODED;
        if (is_plain_bytes && !counts_filter_zero(kernels, filter)) return SNUG_LAYER_S16;
        return small_signed ? SNUG_LAYER_S16_ENCODED : SNUG_LAYER_TYPES;
    default: return SNUG_LAYER_TYPES;
    }
}

/* Kernels read a half-precision bias where it lies. Any other encoding is expanded by a step of its own. */
static SNUG_OWN_FRAME void resolve_deferred_bias(snug_node *node, snug_arg *bias) {
    snug_node producer = snug_producer(node, bias);
    snug_arg stored;
    snug_fetch_input(&producer, 0, &stored);
    bool is_half = stored.tensor.type == SNUG_FLOAT16 && !stored.deferred && !stored.tensor.is_sparse;
    *bias = is_half ? stored : snug_expand_deferred(node, bias);
}

static snug_status resolve_bias(snug_node *node, uint32_t channels, snug_layer *layer) {
    snug_arg *bias = &layer->bias;
    if (bias->present && !bias->tensor.count) *bias = (snug_arg){.present = false};
    if (!bias->present) return SNUG_OK;
    SNUG_SUPPORT(node, !bias->tensor.is_sparse, "its bias, tensor %d, is sparse", (int)bias->index);
    SNUG_REQUIRE(node, bias->tensor.count == channels, "the bias has %u values for %u output channels",
                 (unsigned)bias->tensor.count, (unsigned)channels);
    snug_type type = bias->tensor.type;
    bool taken = type == SNUG_INT32;
    if (layer->input.tensor.type == SNUG_FLOAT32) taken = type == SNUG_FLOAT32 || type == SNUG_FLOAT16;
    if (layer->input.tensor.type == SNUG_INT16) taken = taken || type == SNUG_INT64 || type == SNUG_INT16;
    return taken ? SNUG_OK : snug_refuse_type(node, bias);
}

static snug_status resolve_layer_scales(snug_node *node, uint32_t channels, snug_layer *layer) {
    const snug_model_tensor *input = &layer->input.tensor, *filter = &layer->filter.tensor,
                            *output = &layer->output.tensor;
    SNUG_TRY(snug_require_scale(node, &layer->output));
    SNUG_REQUIRE(node, filter->scales.count == 1 || filter->scales.count == channels,
                 "the filter has %u scales for %u output channels", (unsigned)filter->scales.count, (unsigned)channels);
    SNUG_TRY(snug_require_bias_scale(node, &layer->bias, input->scale, filter->scales));
    if (filter->scales.count != 1) {
        layer->scales = snug_scale_ratio(input->scale, output->scale);
        return SNUG_OK;
    }
    /* TFLM and LiteRT multiply the scales in single precision, except for their int8 and int16 convolutions. */
    bool single = input->type == SNUG_UINT8 || node->op->code == SNUG_CODE_FULLY_CONNECTED ||
                  node->op->code == SNUG_CODE_BATCH_MATMUL;
    layer->scales = snug_uniform_scales(snug_ratio_multiplier(single ? input->scale * filter->scale : input->scale,
                                                              single ? 1 : filter->scale, output->scale));
    return SNUG_OK;
}

static bool layer_is_expandable(const snug_layer *layer, snug_layer_types types) {
    const snug_model_tensor *bias = &layer->bias.tensor;
    if (!(layer->filter.deferred || layer->filter.tensor.data) || !layer->filter.tensor.count) return false;
    if (!layer->input.tensor.count || (layer->bias.present && (!bias->data || bias->type == SNUG_INT16))) return false;
    if (types == SNUG_LAYER_S16_ENCODED)
        return !layer->input.tensor.zero_point && !layer->output.tensor.zero_point && !layer->filter_zero;
    return types == SNUG_LAYER_S8_ENCODED || types == SNUG_LAYER_F32_ENCODED;
}

static bool layer_is_plain(const snug_layer *layer, snug_layer_types types) {
    const snug_model_tensor *bias = &layer->bias.tensor;
    if (!layer->filter.tensor.data || !layer->filter.tensor.count || !layer->input.tensor.count) return false;
    if (layer->bias.present && (!bias->data || snug_type_bytes(bias->type) < sizeof(int32_t))) return false;
    if (types == SNUG_LAYER_S16) return !layer->input.tensor.zero_point && !layer->output.tensor.zero_point;
    return types == SNUG_LAYER_S8 || types == SNUG_LAYER_F32;
}

snug_status snug_resolve_weights(snug_node *node, const snug_layer_kernels kernels, uint32_t channels,
                                 uint32_t activation, snug_layer *layer) {
    if (layer->bias.deferred && layer->bias.tensor.count) resolve_deferred_bias(node, &layer->bias);
    snug_type type = layer->input.tensor.type;
    if (type != SNUG_FLOAT32 && type != SNUG_INT8 && type != SNUG_UINT8 && type != SNUG_INT16)
        return snug_refuse_type(node, &layer->input);
    snug_layer_types types = classify_layer(kernels, layer);
    if (types == SNUG_LAYER_TYPES || !kernels[types].run) return snug_refuse_type(node, &layer->filter);
    SNUG_TRY(snug_require_type(node, &layer->output, type));
    SNUG_TRY(resolve_bias(node, channels, layer));
    if (type != SNUG_FLOAT32 && counts_filter_zero(kernels, &layer->filter.tensor))
        layer->filter_zero = (int16_t)layer->filter.tensor.zero_point;
    layer->plain = layer_is_plain(layer, types);
    layer->expandable = layer_is_expandable(layer, types);
    if (type == SNUG_FLOAT32) return snug_real_activation(node, activation, &layer->real_clamp);

    layer->wide = type == SNUG_INT16 && layer->bias.tensor.type != SNUG_INT32;
    SNUG_TRY(resolve_layer_scales(node, channels, layer));
    return snug_quantized_activation(node, activation, &layer->output, &layer->clamp);
}

snug_status snug_resolve_int8_weights(snug_node *node, uint32_t channels, uint32_t activation, snug_layer *layer) {
    const snug_model_tensor *filter = &layer->filter.tensor;
    if (layer->input.tensor.type != SNUG_INT8) return snug_refuse_type(node, &layer->input);
    if (filter->type != SNUG_INT8 || filter->is_sparse || filter->zero_point)
        return snug_refuse_type(node, &layer->filter);
    SNUG_TRY(snug_require_type(node, &layer->output, SNUG_INT8));
    SNUG_TRY(resolve_bias(node, channels, layer));
    layer->plain = layer_is_plain(layer, SNUG_LAYER_S8);
    if (!layer->plain) return snug_refuse_form(node);
    SNUG_TRY(resolve_layer_scales(node, channels, layer));
    return snug_quantized_activation(node, activation, &layer->output, &layer->clamp);
}

static snug_type expanded_weight_type(const snug_layer *layer) {
    if (layer->input.tensor.type == SNUG_FLOAT32) return SNUG_FLOAT32;
    return layer->filter.tensor.type == SNUG_INT16 ? SNUG_INT16 : SNUG_INT8;
}

void snug_describe_products(const snug_layer *layer, snug_product_params *params) {
    memset(params, 0, sizeof *params);
    params->bias_bytes = layer->bias.present ? (uint8_t)snug_type_bytes(layer->bias.tensor.type) : 0;
    params->wide = layer->wide;
    if (layer->input.tensor.type == SNUG_FLOAT32) {
        params->real_min = layer->real_clamp.min;
        params->real_max = layer->real_clamp.max;
        return;
    }
    params->scales = layer->scales;
    params->input_zero = (int16_t)layer->input.tensor.zero_point;
    params->filter_zero = layer->filter_zero;
    params->output_zero = (int16_t)layer->output.tensor.zero_point;
    params->min = (int16_t)layer->clamp.min;
    params->max = (int16_t)layer->clamp.max;
}

snug_status snug_plan_stored_step(snug_node *node, const snug_layer_kernels kernels, const snug_layer *layer,
                                  snug_product_params *params, snug_layer_step *step) {
    snug_layer_types types = classify_layer(kernels, layer);
    step->kernel = kernels[types];
    step->expands = types >= SNUG_LAYER_S8_ENCODED;
    snug_describe_products(layer, params);
    step->scales =
        layer->input.tensor.type == SNUG_FLOAT32 ? SNUG_ABSENT : snug_layer_scales(node, layer, &params->scales);
    return snug_node_status(node);
}

snug_status snug_plan_layer_step(snug_node *node, const snug_layer_kernels kernels, const snug_layer *layer,
                                 snug_product_params *params, snug_layer_step *step) {
    SNUG_TRY(snug_plan_stored_step(node, kernels, layer, params, step));
    return step->expands ? snug_open_encoded(node, &layer->filter, expanded_weight_type(layer), &step->filter)
                         : SNUG_OK;
}

void snug_use_weights(snug_node *node, const snug_layer *layer, const snug_layer_step *step, uint32_t stretch,
                      uint32_t carried_sums) {
    snug_type type = layer->input.tensor.type;
    if (step->expands)
        snug_use_scratch(node, (uint64_t)stretch * snug_type_bytes(expanded_weight_type(layer)));
    else
        snug_read(node, &layer->filter);
    snug_read(node, &layer->bias);
    snug_use(node, step->scales);
    if (carried_sums)
        snug_use_carry(node, (uint64_t)carried_sums * (type == SNUG_INT16 ? sizeof(int64_t) : sizeof(int32_t)));
    else if (step->expands)
        snug_use(node, SNUG_ABSENT);
    if (step->expands) snug_use_encoded(node, &step->filter);
}
