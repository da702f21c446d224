/* Lays filters out for backends/helium/kernels/packed.h. */
#ifndef SNUG_BACKENDS_HELIUM_PACKING_H
#define SNUG_BACKENDS_HELIUM_PACKING_H

#include "backends/helium/kernels/packed_layers.h"
#include "weights/layer.h"

/* The most that a layer's packed filters take, unless they are scattered. */
uint64_t snug_helium_packed_bytes(const snug_node *node, const snug_layer *layer);

/* Returns the table, and resolves the parameters. `by_column` orders each filter for strips rather than im2col columns.
 */
snug_ref snug_helium_pack(snug_node *node, const snug_layer *layer, bool by_column, snug_helium_packed *packed);

#endif
