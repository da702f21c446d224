/* Emits the steps of layers that run by panels (kernels/portable/panel.h), for any back end that has loops for them.
 * Each function returns false, and emits nothing, if the layer does not suit. */
#ifndef SNUG_WEIGHTS_PANELS_H
#define SNUG_WEIGHTS_PANELS_H

#include "kernels/portable/matrices.h"
#include "kernels/portable/panel.h"
#include "weights/layer.h"

/* What a back end's loops need, for the type of the layer at hand. */
typedef struct snug_panel_needs {
    uint8_t lanes;       /* channels that are made together */
    uint8_t least_depth; /* of a filter */
    bool reads_halved;   /* otherwise such filters are decoded */
    /* A channel's work in scratch: so much, and so much for each weight of a depth that is rounded up to 4. */
    uint8_t channel_bytes, plain_weight_bytes, halved_weight_bytes;
    uint32_t own[4]; /* becomes snug_panel_params.own */
} snug_panel_needs;

/* BATCH_MATMUL, as back ends receive it. Of the layer's geometry only `rows` is set. */
typedef struct snug_matmul_layer {
    snug_layer layer;
    snug_matrices matrices;
} snug_matmul_layer;

/* True for an int8 layer whose multipliers need no table and only ever shift right, or for a float layer. */
bool snug_panels_take(const snug_node *node, const snug_layer *layer);

/* True for a filter that is stored in float16, and not sparsely. */
bool snug_has_half_filter(const snug_node *node, const snug_layer *layer);

/* True for a dense layer or a convolution whose input is its vectors already. */
bool snug_has_whole_vectors(const snug_layer *layer);

/* For kernels over snug_pointwise_by_panels, snug_convolve_by_panels and snug_transposed_by_panels. */
bool snug_emit_pointwise_panels(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                                const snug_panel_needs *needs);
bool snug_emit_window_panels(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                             const snug_panel_needs *needs);
bool snug_emit_phase_panels(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                            const snug_panel_needs *needs);

/* For a dense layer of one batch, with a kernel over snug_vector_by_panels or, if it has a half filter, over
 * snug_half_vector_with. Its multipliers may be of any size. Only `reads_halved` and `own` count. */
bool snug_emit_vector_panels(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                             const snug_panel_needs *needs);

/* For a kernel over snug_matmul_by_panels. */
bool snug_emit_matmul_panels(snug_node *node, const snug_matmul_layer *matmul, snug_kernel_id kernel,
                             const snug_panel_needs *needs);

#endif
