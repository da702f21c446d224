/* The meaning of a PAD or a PADV2, apart from its step. */
#ifndef SNUG_OPS_MOVEMENT_PAD_H
#define SNUG_OPS_MOVEMENT_PAD_H

#include "builder/node.h"

typedef struct snug_border {
    int32_t before, after;
} snug_border;

typedef struct snug_pad_node {
    snug_arg input, output;
    snug_border borders[SNUG_MAX_RANK];
    bool by_default; /* the borders hold the zero point if the tensor has 8 bits, and otherwise zeros */
} snug_pad_node;

/* Validates the node and resolves its output's shape. */
snug_status snug_open_pad(snug_node *node, snug_pad_node *pad);

/* True if the borders stand for 0 to a reader that takes them as part of `image`. */
static inline bool snug_pads_with_real_zeros(const snug_pad_node *pad, const snug_model_tensor *image) {
    return pad->by_default &&
           image->zero_point == (snug_type_bytes(image->type) == 1 ? pad->output.tensor.zero_point : 0);
}

#endif
