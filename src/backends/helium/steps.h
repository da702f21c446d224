/* What the Helium layers' steps have in common. */
#ifndef SNUG_BACKENDS_HELIUM_STEPS_H
#define SNUG_BACKENDS_HELIUM_STEPS_H

#include "backends/helium/kernels/requant_params.h"
#include "weights/filters.h"

/* The kernels find columns and rows in 32 signed bits. */
bool snug_helium_window_is_modest(const snug_window *window);

/* The layer's window, with its input channels counted in bytes. Those must fit. */
static inline snug_window snug_helium_window_of_bytes(const snug_layer *layer) {
    snug_window window = layer->window;
    window.in_channels = (uint16_t)(window.in_channels * snug_type_bytes(layer->input.tensor.type));
    return window;
}

static inline snug_helium_s16_clamp snug_helium_s16_clamp_of(const snug_layer *layer) {
    return (snug_helium_s16_clamp){(int16_t)layer->clamp.min, (int16_t)layer->clamp.max};
}

/* True for an integer layer whose multipliers and window the kernels can take. */
bool snug_helium_takes(const snug_node *node, const snug_layer *layer);

snug_helium_quant_params snug_helium_quant_params_of(const snug_layer *layer);

/* For a derived or uniform snug_scales. */
snug_helium_scales snug_helium_scales_for_lanes(snug_scales ratio);

/* True if each output pixel is made from the whole input pixel in its own place. */
bool snug_helium_is_pointwise(const snug_layer *layer);

/* The scratch that a step aims to stay within. */
static inline uint32_t snug_helium_scratch_budget(const snug_node *node) { return node->for_speed ? 4096 : 1024; }

/* A direct kernel works out its channels' parameters in every call, which a row of one pixel does not repay. */
static inline uint32_t snug_helium_direct_traits(const snug_layer *layer) {
    return layer->window.out_width == 1 ? SNUG_HAS_DEAR_CALLS : 0;
}

/* The output pixels that a convolution lays out at a time in about this much scratch, when the first takes `first`
 * bytes and each further one `step`. Batches are as equal as they can be, and whole multiples of `together`. */
uint32_t snug_helium_batch_within(uint32_t pixels, uint32_t together, uint32_t bytes, uint32_t first, uint32_t step);

/* The same for im2col columns of `depth` bytes. Replaces `bytes` with the scratch that they take. */
uint32_t snug_helium_columns_within(const snug_layer *layer, uint32_t together, uint32_t depth, uint32_t *bytes);

/* True if a dense layer should take its lone vector by rows. That is slower, so the vector must be well above the size
 * of the sums that are carried instead. */
static inline bool snug_helium_accumulates(const snug_node *node, const snug_layer *layer) {
    enum { LEAST_SAVING = 256 };
    return layer->batches == 1 && layer->rows > 1 && !node->for_speed &&
           layer->input.tensor.bytes > layer->units * sizeof(int32_t) + LEAST_SAVING;
}

/* The output pixels, or dense vectors, in a row; a lone vector counts as one. */
static inline uint32_t snug_helium_row_pixels(const snug_layer *layer) {
    return !layer->units ? layer->window.out_width : layer->batches == 1 ? 1 : layer->batches / layer->rows;
}

/* Begins a step of `rows` rows, with its output and input. */
void snug_helium_begin_rows(snug_node *node, const snug_layer *layer, snug_kernel_id kernel, uint32_t rows);

/* Begins a step with packed filters, and adds the operands that every layer has. It never accumulates. */
void snug_helium_begin(snug_node *node, const snug_layer *layer, snug_kernel_id kernel, snug_ref packed_filters,
                       uint32_t scratch_bytes);

/* The same for a step that reads the model's filters and scales, and its bias unless given another. */
void snug_helium_begin_direct(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                              snug_helium_scales *scales, snug_ref other_bias, uint32_t scratch_bytes);

/* Stores a channel's folded bias and multiplier. An int16 layer must be one that snug_helium_packs_s16 allows. */
void snug_helium_pack_requant(const snug_node *node, const snug_layer *layer, uint32_t channel, int32_t *bias,
                              int32_t *mantissa, int8_t *shift);

/* Emits a packed convolution, in which a depthwise layer with one input channel can stand; false if it is too large to
 * pack.
 */
bool snug_helium_packed_window(snug_node *node, const snug_layer *layer);

#endif
