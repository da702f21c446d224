/* The borders that an operator adds, apart from its step. */
#ifndef SNUG_OPS_MOVEMENT_BORDERS_H
#define SNUG_OPS_MOVEMENT_BORDERS_H

#include "builder/node.h"

typedef struct snug_border {
    int32_t before, after;
} snug_border;

snug_status snug_read_borders(snug_node *node, uint32_t position, int32_t axes, snug_border *borders);

/* Reads a border for each axis from input 1, and gives output 0 the shape that they lead to. */
snug_status snug_resolve_padded_output(snug_node *node, const snug_arg *input, snug_border *borders, snug_arg *output);

/* As in TFLM, only 8-bit tensors are padded with their zero point, and others with zeros. */
uint8_t snug_padding_byte(const snug_arg *output);

/* A PAD or a PADV2. */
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
