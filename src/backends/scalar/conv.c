/* Chooses the kernels of int8 convolutions and dense layers. */
#include "backends/scalar/kernels/conv.h"

#include "backends/scalar/backend.h"
#include "backends/scalar/kernels/dense.h"
#include "backends/scalar/kernels/products.h"
#include "backends/scalar/packing.h"
#include "weights/panels.h"
#include "weights/shared_table.h"

/* Bytes of scratch for a pair's values, which any plan can afford, and which one for speed can. */
enum { SCALAR_PAIR_BYTES = 384, SCALAR_PAIR_BYTES_FOR_SPEED = 32768 };

/* Fewer channels do not repay the sum of the input that columns need. */
enum { SCALAR_COLUMN_CHANNELS = 12 };

/* More is allowed in proportion to the rows of the input that every plan must hold anyway. */
static bool affords_scalar_pairs(const snug_node *node, const snug_layer *layer, uint32_t bytes) {
    uint64_t held =
        (uint64_t)(layer->input.tensor.count / layer->input_rows) * (layer->units ? 1 : layer->window.filter_height);
    return bytes <= (node->for_speed ? SCALAR_PAIR_BYTES_FOR_SPEED : SCALAR_PAIR_BYTES) ||
           bytes <= (node->compiled ? 2 * held : held);
}

static bool emit_scalar_pairs(snug_node *node, const snug_layer *layer, bool pointwise) {
    snug_scalar_step step;
    if (!snug_scalar_open_step(node, layer, &step)) return false;
    uint32_t padded = snug_scalar_padded(step.shape.depth), pixels = layer->output.tensor.count / step.shape.channels;
    bool interleaved = node->op->code == SNUG_CODE_DEPTHWISE_CONV_2D, unfit = interleaved || padded != step.shape.depth;
    if ((pixels == 1 && pointwise) || !affords_scalar_pairs(node, layer, padded * sizeof(uint32_t)) ||
        (unfit && !step.derived && !snug_scalar_affords_weights(node, (uint64_t)padded * step.shape.channels)) ||
        !snug_scalar_can_pair(node, layer))
        return false;

    step.pointwise = pointwise;
    step.derivation.staged = unfit;
    step.derivation.interleaved = interleaved;
    if (step.derived)
        snug_scalar_choose_panel(&step, sizeof(snug_scalar_channel) + (unfit ? padded : 0));
    else
        snug_scalar_pack_products(node, layer, unfit || snug_repacks_for_free(node), &step);
    step.scratch_bytes += snug_scalar_padded(step.shape.live_depth) * sizeof(uint32_t);
    if (pointwise) {
        snug_scalar_pointwise_params params = {step.shape, pixels / layer->rows};
        snug_scalar_emit_step(node, layer, &step,
                              step.derived ? SNUG_KERNEL(snug_scalar_pointwise_derived_s8)
                                           : SNUG_KERNEL(snug_scalar_pointwise_s8),
                              &params, sizeof params);
        return true;
    }
    snug_scalar_window_params params = {step.shape, layer->window};
    step.scratch_bytes += 2 * sizeof(int32_t) * layer->window.filter_height;
    snug_scalar_emit_step(node, layer, &step,
                          step.derived ? SNUG_KERNEL(snug_scalar_conv_derived_s8) : SNUG_KERNEL(snug_scalar_conv_s8),
                          &params, sizeof params);
    return true;
}

/* A dense layer takes its only vector whole unless that is over twice the size of a carry. */
static bool emit_scalar_vectors(snug_node *node, const snug_layer *layer) {
    uint32_t channels = snug_layer_channels(layer), depth = layer->filter.tensor.count / channels;
    uint32_t rows = layer->batches == 1 && depth / 2 <= channels * sizeof(int32_t) ? 1 : layer->rows;
    uint32_t row_values = layer->input.tensor.count / rows;
    snug_scalar_dense_params params = {.depth = depth,
                                       .channels = channels,
                                       .row_values = row_values,
                                       .row_vectors = row_values / depth,
                                       .input_zero = (int8_t)layer->input.tensor.zero_point,
                                       .output_zero = (int8_t)layer->output.tensor.zero_point,
                                       .min = (int8_t)layer->clamp.min,
                                       .max = (int8_t)layer->clamp.max};
    snug_ref scales = snug_layer_scales(node, layer, &params.scales);
    snug_ref columns = SNUG_ABSENT, biases = SNUG_ABSENT;
    bool packed =
        SNUG_PACKS(node) && channels >= SCALAR_COLUMN_CHANNELS &&
        (!node->shares_filter || snug_affords_own_table(node, layer, layer->bias.present ? 0 : sizeof(int32_t)));
    if (packed) snug_scalar_pack_columns(node, layer, &columns, &biases);
    snug_begin_step(node, packed ? SNUG_KERNEL(snug_scalar_dense_columns_s8) : SNUG_KERNEL(snug_scalar_dense_s8), rows);
    if (params.row_vectors)
        snug_write_rows(node, &layer->output);
    else
        snug_write(node, &layer->output);
    snug_read_rows(node, &layer->input);
    if (params.row_vectors)
        snug_use(node, SNUG_ABSENT);
    else
        snug_use_carry(node, (uint64_t)channels * sizeof(int32_t));
    if (packed) {
        snug_use(node, columns);
        snug_use(node, biases);
    } else {
        snug_read(node, &layer->filter);
        snug_read(node, &layer->bias);
    }
    snug_use(node, scales);
    snug_end_step(node, &params, sizeof params, 0);
    return true;
}

/* Also takes a depthwise layer with one input channel. */
bool snug_scalar_conv(snug_node *node, const snug_layer *layer) {
    if (layer->groups != 1) return false;
    bool pointwise = snug_has_whole_vectors(layer);
    return emit_scalar_pairs(node, layer, pointwise) || (pointwise && emit_scalar_vectors(node, layer));
}

bool snug_scalar_dense(snug_node *node, const snug_layer *layer) {
    return (layer->batches > 1 && emit_scalar_pairs(node, layer, true)) || emit_scalar_vectors(node, layer);
}
