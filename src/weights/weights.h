/* What operators with weights share: their types, quantization and bias, and the step of a portable kernel. */
#ifndef SNUG_WEIGHTS_WEIGHTS_H
#define SNUG_WEIGHTS_WEIGHTS_H

#include "kernels/portable/products.h"
#include "weights/encoded.h"
#include "weights/layer.h"

/* Indexes an operator's table of portable kernels, which is zero where it has none. */
typedef enum snug_layer_types {
    SNUG_LAYER_S8,
    SNUG_LAYER_S8_ASYMMETRIC,
    SNUG_LAYER_U8,
    SNUG_LAYER_S16,
    SNUG_LAYER_S16_BY_S16,
    SNUG_LAYER_F32,
    SNUG_LAYER_S8_ENCODED, /* this and the rest expand their filter as they go */
    SNUG_LAYER_S8_ASYMMETRIC_ENCODED,
    SNUG_LAYER_S16_ENCODED,
    SNUG_LAYER_S16_BY_S16_ENCODED,
    SNUG_LAYER_F32_ENCODED,
    SNUG_LAYER_TYPES
} snug_layer_types;

typedef snug_kernel_id snug_layer_kernels[SNUG_LAYER_TYPES];

/* Starts a layer from its node's arguments. The filter is always input 1. */
void snug_read_layer(snug_node *node, uint32_t input_position, uint32_t bias_position, snug_layer *layer);

/* An absent bias takes its type from this option, since an int32 one narrows an int16 layer's sums. */
static inline void snug_read_bias_type(const snug_node *node, uint32_t slot, snug_layer *layer) {
    if (!layer->bias.present && snug_field_u8(&node->source.options, slot, 0) == SNUG_INT32)
        layer->bias.tensor.type = SNUG_INT32;
}

/* A float layer whose filter is given as integers rounds each vector of its input to 8 bits first, as LiteRT does. For
 * such a layer, these emit that step and make its result the layer's input. */
snug_status snug_apply_dynamic_range_to_columns(snug_node *node, snug_layer *layer, uint32_t matrices, uint32_t columns,
                                                bool asymmetric);
static inline snug_status snug_apply_dynamic_range(snug_node *node, snug_layer *layer, uint32_t vectors,
                                                   bool asymmetric) {
    return snug_apply_dynamic_range_to_columns(node, layer, vectors, 1, asymmetric);
}

/* With the layer's four arguments read, validates all but their shapes and resolves all but its geometry. */
snug_status snug_resolve_weights(snug_node *node, const snug_layer_kernels kernels, uint32_t channels,
                                 uint32_t activation, snug_layer *layer);

/* The same for a narrow operator. It refuses all but plain int8 layers, so it links nothing that expands a constant. */
snug_status snug_resolve_int8_weights(snug_node *node, uint32_t channels, uint32_t activation, snug_layer *layer);

/* Fills the parameters of a resolved layer, with its scales as `layer->scales` has them. */
void snug_describe_products(const snug_layer *layer, snug_product_params *params);

/* A portable step, between its preparation and its operands. */
typedef struct snug_layer_step {
    snug_kernel_id kernel;
    snug_ref scales;
    bool expands;
    snug_encoded filter;
} snug_layer_step;

/* Chooses the kernel and makes its tables, so it comes before snug_begin_step. */
snug_status snug_plan_layer_step(snug_node *node, const snug_layer_kernels kernels, const snug_layer *layer,
                                 snug_product_params *params, snug_layer_step *step);

/* The same for a filter that is known not to be encoded. */
snug_status snug_plan_stored_step(snug_node *node, const snug_layer_kernels kernels, const snug_layer *layer,
                                  snug_product_params *params, snug_layer_step *step);

/* Adds the operands that follow the input. An encoded filter is expanded `stretch` weights at a time. */
void snug_use_weights(snug_node *node, const snug_layer *layer, const snug_layer_step *step, uint32_t stretch,
                      uint32_t carried_sums);

#endif
