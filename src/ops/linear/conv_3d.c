/* CONV_3D, which the converter writes only in float32. */
#include "kernels/portable/conv_3d.h"

#include "builder/move.h"
#include "kernels/window.h"
#include "weights/weights.h"
#include <snug/operators.h>

/* The strides and the dilations are each for depth, width and height, in that order. */
enum { CONV_3D_PADDING, CONV_3D_STRIDES, CONV_3D_ACTIVATION = 4, CONV_3D_DILATIONS };

/* `axis` counts from the depth. */
static snug_status resolve_volume_axis(snug_node *node, const snug_layer *layer, uint32_t axis,
                                       snug_volume_axis *resolved) {
    static const uint8_t slots[] = {0, 2, 1};
    const snug_table *options = &node->source.options;
    int32_t size = layer->input.tensor.shape.dims[1 + axis], filter = layer->filter.tensor.shape.dims[axis];
    int32_t stride = snug_field_i32(options, CONV_3D_STRIDES + slots[axis], 0);
    int32_t dilation = filter == 1 ? 1 : snug_field_i32(options, CONV_3D_DILATIONS + slots[axis], 1);
    uint32_t padding = snug_field_u8(options, CONV_3D_PADDING, SNUG_PADDING_SAME);
    SNUG_REQUIRE(node, padding <= SNUG_PADDING_VALID, "padding %u is neither SAME nor VALID", (unsigned)padding);
    SNUG_REQUIRE(node, filter > 0 && stride > 0 && dilation > 0,
                 "the filter size, stride and dilation of axis %u must be positive, and are %d, %d and %d",
                 (unsigned)axis + 1, (int)filter, (int)stride, (int)dilation);
    if (size > UINT16_MAX || stride > UINT16_MAX || (int64_t)(filter - 1) * dilation >= UINT16_MAX)
        return snug_refuse(node, SNUG_ERROR_LIMIT, "the size, stride or window of axis %u passes the limit of %d",
                           (unsigned)axis + 1, UINT16_MAX);
    int32_t span = (filter - 1) * dilation + 1;
    int32_t positions = snug_max(size + stride - (padding == SNUG_PADDING_SAME ? 1 : span), 0) / stride;
    int32_t pad = snug_max((positions - 1) * stride + span - size, 0) / 2;
    *resolved = (snug_volume_axis){(uint16_t)size,   (uint16_t)positions, (uint16_t)filter,
                                   (uint16_t)stride, (uint16_t)dilation,  (uint16_t)pad};
    return SNUG_OK;
}

static SNUG_OWN_FRAME snug_status resolve_conv_3d(snug_node *node, snug_layer *layer, snug_conv_3d_params *params) {
    const int32_t *in = layer->input.tensor.shape.dims, *filter = layer->filter.tensor.shape.dims;
    if (layer->input.tensor.type != SNUG_FLOAT32) return snug_refuse_type(node, &layer->input);
    SNUG_TRY(snug_require_type(node, &layer->filter, SNUG_FLOAT32));
    SNUG_TRY(snug_require_type(node, &layer->output, SNUG_FLOAT32));
    SNUG_TRY(snug_require_rank(node, &layer->input, 5));
    SNUG_TRY(snug_require_rank(node, &layer->filter, 5));
    SNUG_REQUIRE(node, in[4] && filter[3] == in[4], "a filter of depth %d cannot take %d channels", (int)filter[3],
                 (int)in[4]);
    if (layer->bias.present) {
        SNUG_TRY(snug_require_type(node, &layer->bias, SNUG_FLOAT32));
        SNUG_REQUIRE(node, layer->bias.tensor.count == (uint32_t)filter[4],
                     "the bias has %u values for %d output channels", (unsigned)layer->bias.tensor.count,
                     (int)filter[4]);
    }
    if (filter[3] > UINT16_MAX || filter[4] > UINT16_MAX)
        return snug_refuse(node, SNUG_ERROR_LIMIT, "it has more channels than the limit of %d", UINT16_MAX);
    SNUG_TRY(resolve_volume_axis(node, layer, 0, &params->z));
    SNUG_TRY(resolve_volume_axis(node, layer, 1, &params->y));
    SNUG_TRY(resolve_volume_axis(node, layer, 2, &params->x));
    uint32_t activation = snug_field_u8(&node->source.options, CONV_3D_ACTIVATION, SNUG_ACTIVATION_NONE);
    SNUG_TRY(snug_real_activation(node, activation, &layer->real_clamp));
    params->in_channels = (uint16_t)filter[3];
    params->out_channels = (uint16_t)filter[4];
    params->min = layer->real_clamp.min;
    params->max = layer->real_clamp.max;
    return snug_resolve_shape(node, &layer->output,
                              &(snug_shape){5, {in[0], params->z.out, params->y.out, params->x.out, filter[4]}});
}

static void planes_read(const void *context, uint32_t row, int32_t *first, int32_t *end) {
    const snug_volume_axis *z = context;
    snug_taps taps = snug_clip_taps((int32_t)(row % z->out * z->stride) - z->pad, z->in, z->filter, z->dilation);
    *first = *end = (int32_t)(row / z->out * z->in + taps.first);
    if (taps.count) *end += (int32_t)((taps.count - 1) * z->dilation + 1);
}

static SNUG_OWN_FRAME snug_status emit_conv_3d(snug_node *node, const snug_layer *layer,
                                               const snug_conv_3d_params *params) {
    const snug_volume_axis *z = &params->z;
    uint32_t volumes = (uint32_t)layer->input.tensor.shape.dims[0], rows = volumes * z->out;
    bool expands = layer->filter.deferred || layer->filter.tensor.is_sparse;
    snug_encoded filter;
    if (expands) SNUG_TRY(snug_open_encoded(node, &layer->filter, SNUG_FLOAT32, &filter));
    snug_begin_step(node, expands ? SNUG_KERNEL(snug_conv_3d_f32_encoded) : SNUG_KERNEL(snug_conv_3d_f32), rows);
    SNUG_TRY(snug_node_status(node));
    snug_write_rows(node, &layer->output);
    snug_read_reach(node, &layer->input, volumes * z->in,
                    volumes > 1 ? snug_fit_reach(z->in, z->out, rows, planes_read, z)
                                : (snug_reach){z->stride, 1, -z->pad, (z->filter - 1u) * z->dilation + 1});
    snug_read(node, &layer->bias);
    if (expands) {
        snug_use_scratch(node, sizeof(float) * SNUG_LANES * params->in_channels);
        snug_use_encoded(node, &filter);
    } else {
        snug_read(node, &layer->filter);
    }
    return snug_end_step(node, params, sizeof *params, SNUG_FINDS_EACH_ROW);
}

static SNUG_OWN_FRAME void expand_conv_3d_bias(snug_node *node, snug_arg *bias) {
    *bias = snug_expand_deferred(node, bias);
}

static snug_status prepare_conv_3d(snug_node *node) {
    snug_layer layer;
    snug_conv_3d_params params = {0};
    snug_read_layer(node, 0, 2, &layer);
    SNUG_TRY(resolve_conv_3d(node, &layer, &params));
    if (!layer.output.tensor.count) return snug_empty_output(node, &layer.output);
    if (layer.bias.deferred) expand_conv_3d_bias(node, &layer.bias);
    return emit_conv_3d(node, &layer, &params);
}

const snug_operator snug_op_conv_3d = {.prepare = prepare_conv_3d,
                                       .code = SNUG_CODE_CONV_3D,
                                       .options = SNUG_OPTIONS_CONV_3D,
                                       .min_inputs = 2,
                                       .max_inputs = 3,
                                       .outputs = 1,
                                       .absorbs = SNUG_ABSORBS_ENCODING};
