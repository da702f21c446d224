/* Lays filters out for backends/helium/kernels/packed.h. */
#ifndef SNUG_BACKENDS_HELIUM_PACKING_H
#define SNUG_BACKENDS_HELIUM_PACKING_H

#include "backends/helium/kernels/packed_layers.h"
#include "weights/layer.h"

/* How a layer's input reaches the product. Strips have their filters ordered by column. */
typedef enum snug_helium_layout {
    SNUG_HELIUM_POINTWISE,
    SNUG_HELIUM_IM2COL,
    SNUG_HELIUM_STRIPS,
    SNUG_HELIUM_LAYOUTS
} snug_helium_layout;

/* The most that a layer's packed filters take, unless they are scattered. */
uint64_t snug_helium_packed_bytes(const snug_node *node, const snug_layer *layer);

/* Returns the table, resolves the parameters, and chooses the kernel. */
snug_ref snug_helium_pack(snug_node *node, const snug_layer *layer, snug_helium_layout layout,
                          snug_helium_packed *packed, snug_kernel_id *kernel);

/* If SNUG_SHARES, this must follow. It leaves only weights in the filters, and returns the layer's own table. */
snug_ref snug_helium_share_filters(snug_node *node, const snug_layer *layer, snug_helium_packed *packed,
                                   snug_ref *filters);

#endif
