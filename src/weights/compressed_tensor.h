/* One compressed constant: where its bytes are, whether they are sound, and the step that expands it. */
#ifndef SNUG_WEIGHTS_COMPRESSED_TENSOR_H
#define SNUG_WEIGHTS_COMPRESSED_TENSOR_H

#include "builder/node.h"
#include "kernels/portable/palette.h"
#include "kernels/portable/streams.h"
#include "model/compression.h"

/* Numbered as TFLM_DECODE's header numbers them. */
enum { SNUG_COMPRESSION_PALETTE, SNUG_COMPRESSION_HUFFMAN, SNUG_COMPRESSION_PRUNED };

typedef struct snug_compressed_tensor {
    snug_arg tensor; /* describes the expanded values */
    uint32_t kind;
    snug_vector stream, values; /* bytes in the model */
    union {
        snug_palette palette;
        snug_huffman_params huffman;
        snug_pruned_params pruned;
    };
} snug_compressed_tensor;

/* Each checks types, widths and lengths, in constant time. */
snug_status snug_describe_listed(snug_node *node, const snug_compression_entry *entry,
                                 snug_compressed_tensor *compressed);
snug_status snug_describe_pair(snug_node *decode, uint32_t pair, snug_compressed_tensor *compressed);

/* Checks every element, which must be done once before any is used. */
snug_status snug_check_compressed(snug_node *node, const snug_compressed_tensor *compressed);

/* `output` comes with its memory, and has elements. */
snug_status snug_emit_unpacking(snug_node *node, const snug_compressed_tensor *compressed, const snug_arg *output);

#endif
