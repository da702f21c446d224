/* Lays out the tables of backends/scalar/kernels/conv.h and dense.h. */
#ifndef SNUG_BACKENDS_SCALAR_PACKING_H
#define SNUG_BACKENDS_SCALAR_PACKING_H

#include "backends/scalar/emit.h"

/* False if some filter has the two weights of -128 that products.h forbids. */
bool snug_scalar_can_pair(const snug_node *node, const snug_layer *layer);

/* Makes a tabled step's channels, and with `copies_weights` its weights. Where the copy takes the place of the model's,
 * it leaves out the filters whose outputs are constant, and for a pointwise step the inputs that no other weighs. */
void snug_scalar_pack_products(snug_node *node, const snug_layer *layer, bool copies_weights, snug_scalar_step *step);

/* Makes the weights and biases of snug_scalar_dense_columns_s8. */
void snug_scalar_pack_columns(snug_node *node, const snug_layer *layer, snug_ref *columns, snug_ref *biases);

#endif
