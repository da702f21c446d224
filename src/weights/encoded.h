/* Constants that a model stores in less room than their values take. They stay that way, and are expanded as used. */
#ifndef SNUG_WEIGHTS_ENCODED_H
#define SNUG_WEIGHTS_ENCODED_H

#include "builder/node.h"

/* The operands that kernels/portable/decode.h reads. */
typedef struct snug_encoded {
    snug_arg stored;
    snug_ref format, indexed_values, scales, segments, indices;
} snug_encoded;

/* Replaces a deferred input by its producer's input, if the producer is an operator with this code. */
void snug_look_through(const snug_node *node, uint32_t code, snug_arg *arg);

/* Validates an input, which may be deferred, and readies its expansion to `type`: its own, int8 from a packed one, or
 * float32 from anything that DEQUANTIZE takes. Call it before snug_begin_step. */
snug_status snug_open_encoded(snug_node *node, const snug_arg *input, snug_type type, snug_encoded *encoded);

/* Adds its operands to the current step. */
void snug_use_encoded(snug_node *node, const snug_encoded *encoded);

/* Expands `count` values from `first` on at once. The input is deferred, or has its data. */
snug_status snug_decode_now(snug_node *node, const snug_arg *input, snug_type type, uint32_t first, uint32_t count,
                            void *values);

/* Emits a step that writes all of an encoded input's values to `output`. */
snug_status snug_emit_expansion(snug_node *node, const snug_arg *input, const snug_arg *output);

/* For a consumer that needs a deferred DENSIFY's or DEQUANTIZE's values after all: emits a step that writes them to a
 * temporary, and returns that. It has the type, shape and quantization of `deferred`. */
snug_arg snug_expand_deferred(snug_node *node, const snug_arg *deferred);

#endif
