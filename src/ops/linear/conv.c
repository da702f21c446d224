/* CONV_2D, DEPTHWISE_CONV_2D, TRANSPOSE_CONV, and MediaPipe's form of that. */
#include "kernels/portable/conv.h"

#include "builder/arguments.h"
#include "builder/backend.h"
#include "builder/flex_options.h"
#include "builder/move.h"
#include "builder/sliding.h"
#include "kernels/elements.h"
#include "ops/int8_layers.h"
#include "ops/options.h"
#include "weights/short_filters.h"
#include "weights/weights.h"
#include <snug/operators.h>

static const snug_layer_kernels conv_kernels = {
    [SNUG_LAYER_S8] = SNUG_KERNEL_INIT(snug_conv_s8),
    [SNUG_LAYER_U8] = SNUG_KERNEL_INIT(snug_conv_u8),
    [SNUG_LAYER_S16] = SNUG_KERNEL_INIT(snug_conv_s16),
    [SNUG_LAYER_F32] = SNUG_KERNEL_INIT(snug_conv_f32),
    [SNUG_LAYER_S8_ENCODED] = SNUG_KERNEL_INIT(snug_conv_s8_encoded),
    [SNUG_LAYER_S16_ENCODED] = SNUG_KERNEL_INIT(snug_conv_s16_encoded),
    [SNUG_LAYER_F32_ENCODED] = SNUG_KERNEL_INIT(snug_conv_f32_encoded),
};

SNUG_SPECIALIZED snug_status resolve_conv_groups(snug_node *node, snug_layer *layer) {
    const int32_t *filter = layer->filter.tensor.shape.dims;
    uint32_t inputs = layer->window.in_channels, outputs = layer->window.out_channels, depth = (uint32_t)filter[3];
    if (node->op->variant == SNUG_CONV_DEPTHWISE) {
        SNUG_REQUIRE(node, filter[0] == 1, "a depthwise filter's first dimension must be 1, not %d", (int)filter[0]);
        depth = 1;
    }
    layer->groups = inputs == depth ? 1 : depth ? inputs / depth : 0;
    SNUG_REQUIRE(node, layer->groups && layer->groups * depth == inputs && outputs % layer->groups == 0,
                 "a filter of depth %u cannot take %u channels to %u", (unsigned)depth, (unsigned)inputs,
                 (unsigned)outputs);
    return SNUG_OK;
}

static bool is_offered(const snug_layer *layer) {
    return layer->output.tensor.count && !snug_has_extra_width(layer->extra);
}

SNUG_SPECIALIZED snug_status resolve_conv_window(snug_node *node, const snug_sliding *sliding, snug_layer *layer) {
    snug_window_rows rows;
    SNUG_TRY(snug_resolve_window(node, sliding, &layer->input, &layer->output, &layer->window, &rows));
    layer->rows = rows.rows;
    layer->input_rows = rows.input_rows;
    layer->reach = rows.reach;
    layer->extra = rows.extra;
    return resolve_conv_groups(node, layer);
}

static SNUG_OWN_FRAME snug_status resolve_conv_geometry(snug_node *node, snug_layer *layer) {
    const snug_table *options = &node->source.options;
    uint32_t depthwise = node->op->variant == SNUG_CONV_DEPTHWISE;
    SNUG_TRY(snug_require_rank(node, &layer->input, 4));
    SNUG_TRY(snug_require_rank(node, &layer->filter, 4));
    const int32_t *filter = layer->filter.tensor.shape.dims;
    snug_sliding sliding = {
        .y = {.filter = filter[1], .stride = snug_field_i32(options, CONV_STRIDE_Y, 0), .dilation = 1},
        .x = {.filter = filter[2], .stride = snug_field_i32(options, CONV_STRIDE_X, 0), .dilation = 1},
        .padding = snug_field_u8(options, CONV_PADDING, SNUG_PADDING_SAME),
        .transposed = node->op->variant == SNUG_CONV_TRANSPOSED,
        .out_channels = filter[depthwise ? 3 : 0]};
    if (!sliding.transposed) {
        sliding.y.dilation = snug_field_i32(options, CONV_DILATION_Y + depthwise, 1);
        sliding.x.dilation = snug_field_i32(options, CONV_DILATION_X + depthwise, 1);
        if (layer->input.deferred) snug_unfold_window(node, &layer->input, &sliding);
    }
    return resolve_conv_window(node, &sliding, layer);
}

static uint32_t conv_activation(const snug_node *node) {
    uint32_t depthwise = node->op->variant == SNUG_CONV_DEPTHWISE;
    return snug_field_u8(&node->source.options, CONV_ACTIVATION + depthwise, SNUG_ACTIVATION_NONE);
}

SNUG_SPECIALIZED snug_status resolve_conv_weights(snug_node *node, snug_layer *layer) {
    bool asymmetric =
        node->op->variant != SNUG_CONV_ORDINARY || layer->groups > 1 || layer->filter.tensor.scales.count > 1;
    SNUG_TRY(snug_apply_dynamic_range(node, layer, (uint32_t)layer->input.tensor.shape.dims[0], asymmetric));
    SNUG_TRY(snug_resolve_weights(node, conv_kernels, layer->window.out_channels, conv_activation(node), layer));
    if (!is_offered(layer)) layer->plain = false;
    return SNUG_OK;
}

/* Validates a layer whose four arguments have been read. */
static snug_status resolve_conv(snug_node *node, snug_layer *layer) {
    SNUG_TRY(resolve_conv_geometry(node, layer));
    return resolve_conv_weights(node, layer);
}

static snug_conv_params portable_conv_params(const snug_node *node, const snug_layer *layer) {
    return (snug_conv_params){.window = layer->window,
                              .group_inputs = (uint16_t)(layer->window.in_channels / layer->groups),
                              .group_outputs = (uint16_t)(layer->window.out_channels / layer->groups),
                              .form = node->op->variant,
                              .extra = layer->extra};
}

static snug_status emit_conv_step(snug_node *node, const snug_layer *layer, const snug_conv_params *params,
                                  snug_layer_step *step) {
    if (step->kernel.run == snug_conv_s8) snug_override_conv_s8(node, params, &step->kernel);
    snug_begin_step(node, step->kernel, layer->rows);
    snug_write_rows(node, &layer->output);
    if (layer->input.tensor.count)
        snug_read_reach(node, &layer->input, layer->input_rows, layer->reach);
    else
        snug_read(node, &layer->input);
    snug_use_weights(node, layer, step, layer->filter.tensor.count / layer->window.out_channels, 0);
    return snug_end_step(node, params, sizeof *params, SNUG_FINDS_EACH_ROW);
}

static SNUG_OWN_FRAME snug_status emit_portable_conv(snug_node *node, const snug_layer *layer) {
    if (!layer->output.tensor.count) return snug_empty_output(node, &layer->output);
    snug_conv_params params = portable_conv_params(node, layer);
    snug_layer_step step;
    SNUG_TRY(snug_plan_layer_step(node, conv_kernels, layer, &params.product, &step));
    if (layer->plain && step.kernel.run == snug_conv_s16) snug_override_conv_s16(node, &params, &step.kernel);
    return emit_conv_step(node, layer, &params, &step);
}

static const snug_layer_kernels int8_conv_kernels = {[SNUG_LAYER_S8] = SNUG_KERNEL_INIT(snug_conv_s8)};

static SNUG_OWN_FRAME snug_status emit_portable_int8_conv(snug_node *node, const snug_layer *layer) {
    snug_conv_params params = portable_conv_params(node, layer);
    snug_layer_step step;
    SNUG_TRY(snug_plan_stored_step(node, int8_conv_kernels, layer, &params.product, &step));
    return emit_conv_step(node, layer, &params, &step);
}

snug_status snug_open_int8_convolution(snug_node *node, snug_layer *layer) {
    snug_read_layer(node, 0, 2, layer);
    SNUG_TRY(resolve_conv_geometry(node, layer));
    return snug_resolve_int8_weights(node, layer->window.out_channels, conv_activation(node), layer);
}

static snug_status prepare_int8_convolution(snug_node *node, snug_layer_emitter *offer) {
    snug_layer layer;
    SNUG_TRY(snug_open_int8_convolution(node, &layer));
    if (!layer.output.tensor.count) return snug_empty_output(node, &layer.output);
    if (is_offered(&layer) && offer(node, &layer)) return snug_node_status(node);
    return emit_portable_int8_conv(node, &layer);
}

static snug_status prepare_conv_2d_int8(snug_node *node) {
    return prepare_int8_convolution(node, snug_offer_conv_int8);
}

static snug_status prepare_depthwise_conv_2d_int8(snug_node *node) {
    return prepare_int8_convolution(node, snug_offer_depthwise_int8);
}

static snug_status prepare_conv_2d(snug_node *node) {
    snug_layer layer;
    snug_read_layer(node, 0, 2, &layer);
    snug_read_bias_type(node, CONV_BIAS_TYPE, &layer);
    SNUG_TRY(resolve_conv(node, &layer));
    bool taken =
        is_offered(&layer) && (layer.plain ? SNUG_OFFER_BY_TYPE(&layer, conv) : snug_offer_encoded_conv)(node, &layer);
    return taken ? snug_node_status(node) : emit_portable_conv(node, &layer);
}

static snug_status prepare_depthwise_conv_2d(snug_node *node) {
    snug_layer layer;
    snug_read_layer(node, 0, 2, &layer);
    SNUG_TRY(resolve_conv(node, &layer));
    snug_layer_emitter *offer = SNUG_OFFER_BY_TYPE(&layer, depthwise);
    bool taken = is_offered(&layer) && node->backend != SNUG_PORTABLE &&
                 (layer.plain ? offer(node, &layer) : snug_emit_expanded_depthwise(node, &layer, offer));
    return taken ? snug_node_status(node) : emit_portable_conv(node, &layer);
}

static SNUG_OWN_FRAME void expand_transposed_input(snug_node *node, snug_arg *input) {
    *input = snug_expand_deferred(node, input);
}

static SNUG_OWN_FRAME bool has_constant_output_shape(snug_node *node) {
    return snug_node_input(node, 0).tensor.data != NULL;
}

static snug_status resolve_transposed_ends(snug_node *node, snug_layer *layer) {
    if (layer->input.deferred) expand_transposed_input(node, &layer->input);
    /* As in TFLM, a shape that is only known at run time is taken to be the declared one. */
    if (has_constant_output_shape(node)) {
        snug_shape shape;
        SNUG_TRY(snug_read_shape(node, 0, &shape));
        SNUG_TRY(snug_resolve_shape(node, &layer->output, &shape));
    }
    return snug_require_rank(node, &layer->output, 4);
}

SNUG_SPECIALIZED snug_status emit_transposed_conv(snug_node *node, const snug_layer *layer) {
    bool taken = layer->plain && layer->groups == 1 && snug_offer_transposed_conv(node, layer);
    return taken ? snug_node_status(node) : emit_portable_conv(node, layer);
}

static snug_status prepare_transpose_conv(snug_node *node) {
    snug_layer layer;
    snug_read_layer(node, 2, 3, &layer);
    SNUG_TRY(resolve_transposed_ends(node, &layer));
    SNUG_TRY(resolve_conv(node, &layer));
    return emit_transposed_conv(node, &layer);
}

/* MediaPipe's options are a C struct of int32s, in which the padding counts from 1. */
enum { MEDIAPIPE_PADDING, MEDIAPIPE_STRIDE_X, MEDIAPIPE_STRIDE_Y, MEDIAPIPE_OPTIONS };

/* Several extents give the input's when they are convolved. The declared one stands if it is among them. */
static int32_t mediapipe_extent(int32_t in, int32_t declared, const snug_window_axis *axis, uint32_t padding) {
    int64_t last = (int64_t)(in - 1) * axis->stride, least = last + (padding == SNUG_PADDING_SAME ? 1 : axis->filter);
    if (declared >= least && declared < least + axis->stride) return declared;
    int32_t beyond = padding == SNUG_PADDING_SAME ? snug_min(axis->filter, (in - 1) % axis->stride + 1) : axis->filter;
    return snug_extent(last + beyond);
}

static SNUG_OWN_FRAME snug_status resolve_mediapipe_geometry(snug_node *node, snug_layer *layer) {
    snug_vector options = node->source.custom_options;
    SNUG_REQUIRE(node, options.count >= MEDIAPIPE_OPTIONS * sizeof(int32_t), "it has %u bytes of options; expected 12",
                 (unsigned)options.count);
    for (uint32_t at = MEDIAPIPE_OPTIONS * sizeof(int32_t); at < options.count; at++)
        SNUG_SUPPORT(node, !((const uint8_t *)options.data)[at], "it sets an option other than padding and strides");
    if (layer->input.tensor.type != SNUG_FLOAT32) return snug_refuse_type(node, &layer->input);
    SNUG_TRY(snug_require_rank(node, &layer->input, 4));
    SNUG_TRY(snug_require_rank(node, &layer->filter, 4));
    const int32_t *in = layer->input.tensor.shape.dims, *filter = layer->filter.tensor.shape.dims;
    snug_sliding sliding = {
        .y = {.filter = filter[1], .stride = snug_int_at(options, MEDIAPIPE_STRIDE_Y), .dilation = 1},
        .x = {.filter = filter[2], .stride = snug_int_at(options, MEDIAPIPE_STRIDE_X), .dilation = 1},
        .padding = (uint32_t)snug_int_at(options, MEDIAPIPE_PADDING) - 1,
        .transposed = true,
        .out_channels = filter[0]};
    SNUG_REQUIRE(node, sliding.y.stride > 0 && sliding.x.stride > 0, "its strides are %d and %d, and must be positive",
                 (int)sliding.y.stride, (int)sliding.x.stride);
    SNUG_REQUIRE(node, layer->input.tensor.count, "its input is empty");
    const int32_t *declared = layer->output.tensor.shape.dims;
    SNUG_TRY(snug_resolve_shape(
        node, &layer->output,
        &(snug_shape){4,
                      {in[0], mediapipe_extent(in[1], declared[1], &sliding.y, sliding.padding),
                       mediapipe_extent(in[2], declared[2], &sliding.x, sliding.padding), filter[0]}}));
    return resolve_conv_window(node, &sliding, layer);
}

static snug_status prepare_transpose_conv_bias(snug_node *node) {
    snug_layer layer;
    snug_read_layer(node, 0, 2, &layer);
    SNUG_TRY(resolve_mediapipe_geometry(node, &layer));
    SNUG_TRY(resolve_conv_weights(node, &layer));
    return emit_transposed_conv(node, &layer);
}

const snug_operator snug_op_conv_2d = {SNUG_CONV_FIELDS(prepare_conv_2d, CONV_2D, ORDINARY)};
const snug_operator snug_op_conv_2d_int8 = {SNUG_CONV_FIELDS(prepare_conv_2d_int8, CONV_2D, ORDINARY),
                                            .is_narrow = true};
const snug_operator snug_op_depthwise_conv_2d = {
    SNUG_CONV_FIELDS(prepare_depthwise_conv_2d, DEPTHWISE_CONV_2D, DEPTHWISE)};
const snug_operator snug_op_depthwise_conv_2d_int8 = {
    SNUG_CONV_FIELDS(prepare_depthwise_conv_2d_int8, DEPTHWISE_CONV_2D, DEPTHWISE), .is_narrow = true};

const snug_operator snug_op_transpose_conv = {.prepare = prepare_transpose_conv,
                                              .code = SNUG_CODE_TRANSPOSE_CONV,
                                              .options = SNUG_OPTIONS_TRANSPOSE_CONV,
                                              .min_inputs = 3,
                                              .max_inputs = 4,
                                              .outputs = 1,
                                              .absorbs = SNUG_ABSORBS_ENCODING,
                                              .variant = SNUG_CONV_TRANSPOSED};

const snug_operator snug_op_transpose_conv_bias = {
    SNUG_BY_NAME("Convolution2DTransposeBias", prepare_transpose_conv_bias, 3, 1), .absorbs = SNUG_ABSORBS_ENCODING,
    .variant = SNUG_CONV_TRANSPOSED};
