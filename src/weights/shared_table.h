/* Stores packed weights once, however many layers pack the same ones. Only compiled models do, so call it under
 * SNUG_PACKS. */
#ifndef SNUG_WEIGHTS_SHARED_TABLE_H
#define SNUG_WEIGHTS_SHARED_TABLE_H

#include "weights/layer.h"

/* Whether a packed layer is to share its weights, and so keep its biases and multipliers in a table apart. */
#define SNUG_SHARES(node) (SNUG_PACKS(node) && (node)->shares_filter)

/* For a layer that shares, and whose packed form keeps this many more bytes for each channel than its plain one. False
 * if those of all the sharers would outweigh the weights, as in a long unrolled network, unless speed is the aim. */
bool snug_affords_own_table(const snug_node *node, const snug_layer *layer, uint32_t channel_bytes);

/* A packed table as `count` blocks. Each has the layer's own biases and multipliers on either side of its weights. */
typedef struct snug_packed_blocks {
    uint32_t count, head_bytes, weight_bytes, tail_bytes;
} snug_packed_blocks;

/* Replaces `*table`, which must be the latest table made, with a table of its weights alone. That is an earlier one if
 * the weights are the same. Returns a table of the heads and tails, or SNUG_ABSENT if there are none. A loop that loads
 * a tail early may still do so, since 16 bytes follow the weights in its place. */
snug_ref snug_share_packed_weights(snug_node *node, snug_ref *table, snug_packed_blocks blocks);

/* The same for a table that holds only weights. */
static inline void snug_share_weight_table(snug_node *node, snug_ref *table, uint32_t bytes) {
    snug_share_packed_weights(node, table, (snug_packed_blocks){.count = 1, .weight_bytes = bytes});
}

#endif
