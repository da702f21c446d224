/* Blockwise quantization: each run of a few weights along the last axis has a scale, kept in another tensor. */
#ifndef SNUG_WEIGHTS_BLOCKS_H
#define SNUG_WEIGHTS_BLOCKS_H

#include "builder/node.h"
#include "kernels/portable/decode.h"

/* Validates the blocks of a quantized constant that has no scales of its own, and describes them in `format`. It leaves
 * `zero_points` alone if there are none. */
snug_status snug_open_block_scales(snug_node *node, const snug_arg *weights, snug_encoding *format, snug_ref *scales,
                                   snug_ref *zero_points);

#endif
