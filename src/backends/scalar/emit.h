/* What the steps of this back end's int8 layers have in common. */
#ifndef SNUG_BACKENDS_SCALAR_EMIT_H
#define SNUG_BACKENDS_SCALAR_EMIT_H

#include "backends/scalar/kernels/channels.h"
#include "weights/filters.h"

/* A step of either form, before it is begun. */
typedef struct snug_scalar_step {
    snug_scalar_shape shape;
    bool pointwise; /* it reads its input row for row */
    bool derived;
    snug_scalar_derivation derivation;
    uint64_t scratch_bytes;
    snug_ref weights; /* SNUG_ABSENT for the model's own */
    snug_ref channels, constants, kept;
} snug_scalar_step;

/* Describes the layer with all its channels live and no tables. False if a snug_scalar_shape or a snug_scalar_channel
 * cannot. */
bool snug_scalar_open_step(const snug_node *node, const snug_layer *layer, snug_scalar_step *step);

/* A loaded model's tables are arena, so it copies only small filters, and only when it is planned for speed. */
bool snug_scalar_affords_weights(const snug_node *node, uint64_t bytes);

/* Gives a derived step panels of `channel_bytes` for each channel. */
void snug_scalar_choose_panel(snug_scalar_step *step, uint32_t channel_bytes);

/* `params` are a snug_scalar_pointwise_params or a snug_scalar_window_params. */
void snug_scalar_emit_step(snug_node *node, const snug_layer *layer, snug_scalar_step *step, snug_kernel_id kernel,
                           const void *params, uint32_t params_bytes);

#endif
