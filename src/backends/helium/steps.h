/* What the Helium layers' steps have in common. */
#ifndef SNUG_BACKENDS_HELIUM_STEPS_H
#define SNUG_BACKENDS_HELIUM_STEPS_H

#include "backends/helium/kernels/requant_params.h"
#include "weights/filters.h"

/* True for an integer layer whose multipliers and window the kernels can take. */
bool snug_helium_takes(const snug_node *node, const snug_layer *layer);

snug_helium_quant_params snug_helium_quant_params_of(const snug_layer *layer);

/* For a derived or uniform snug_scales. */
snug_helium_scales snug_helium_scales_for_lanes(snug_scales ratio);

/* True if each output pixel is made from the input pixel in its own place. */
bool snug_helium_is_pointwise(const snug_layer *layer);

/* The scratch that a step aims to stay within. */
static inline uint32_t snug_helium_scratch_budget(const snug_node *node) { return node->for_speed ? 4096 : 1024; }

/* The im2col columns, at least one, that a convolution lays out at a time in this much scratch. */
static inline uint32_t snug_helium_columns_within(const snug_layer *layer, uint32_t bytes, uint32_t patch_bytes) {
    return bytes < patch_bytes ? 1 : snug_helium_least(bytes / patch_bytes, layer->rows * layer->window.out_width);
}

/* The output pixels, or dense vectors, in a row; a lone vector counts as one. */
static inline uint32_t snug_helium_row_pixels(const snug_layer *layer) {
    return !layer->units ? layer->window.out_width : layer->batches == 1 ? 1 : layer->batches / layer->rows;
}

/* Begins a step with packed filters, and adds the operands that every layer has. It never accumulates. */
void snug_helium_begin(snug_node *node, const snug_layer *layer, snug_kernel_id kernel, snug_ref packed_filters,
                       uint32_t scratch_bytes);

/* The same for a step that reads the model's filters and scales, and its bias unless given another. */
void snug_helium_begin_direct(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                              snug_helium_scales *scales, snug_ref other_bias, uint32_t scratch_bytes);

/* Stores a channel's folded bias and multiplier. */
void snug_helium_pack_requant(const snug_node *node, const snug_layer *layer, uint32_t channel, int32_t *bias,
                              int32_t *mantissa, int8_t *shift);

/* Emits a packed convolution, in which a depthwise layer with one input channel can stand; false if it is too large to
 * pack.
 */
bool snug_helium_packed_window(snug_node *node, const snug_layer *layer);

#endif
