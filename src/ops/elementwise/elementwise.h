/* What operators that work element by element, or vector by vector, have in common. */
#ifndef SNUG_OPS_ELEMENTWISE_ELEMENTWISE_H
#define SNUG_OPS_ELEMENTWISE_ELEMENTWISE_H

#include "builder/step.h"
#include "kernels/map.h"
#include "kernels/vectors.h"
#include "weights/quantization.h"

/* The fields of an operator with a fixed number of inputs and one output. */
#define SNUG_TAKES(inputs, name, function) \
    .prepare = (function), .code = SNUG_CODE_##name, .min_inputs = (inputs), .max_inputs = (inputs), .outputs = 1

/* A row of an operator's table of kernels, which ends with SNUG_NO_MORE_TYPES. */
typedef struct snug_typed_kernel {
    snug_type type;
    snug_kernel_id kernel;
} snug_typed_kernel;

#define SNUG_TYPED(type, function) \
    { SNUG_##type, SNUG_KERNEL_INIT(function) }
#define SNUG_NO_MORE_TYPES            \
    {                                 \
        SNUG_FLOAT32, { .run = NULL } \
    }

/* Finds the kernel for a tensor's type, or refuses the type. */
snug_status snug_kernel_for_type(snug_node *node, const snug_arg *arg, const snug_typed_kernel *table,
                                 snug_kernel_id *kernel);

/* Fails unless the input has a scale. It may be 0, which the converter gives to a tensor that was always 0. */
snug_status snug_require_input_scale(snug_node *node, const snug_arg *input);

/* For an output whose quantization the arithmetic fixes: it has this zero point, and a scale of nearly 1 / `steps`. */
bool snug_has_quantization(const snug_arg *output, int32_t steps, int32_t zero_point);
snug_status snug_require_quantization(snug_node *node, const snug_arg *output, int32_t steps, int32_t zero_point);

/* A node whose output has the shape of its first input. */
typedef struct snug_unary {
    snug_arg input, output;
    snug_kernel_id kernel;
} snug_unary;

/* Resolves the output's shape and, given a table, finds the kernel for the input's type. */
snug_status snug_open_unary(snug_node *node, const snug_typed_kernel *table, snug_unary *unary);

/* As snug_open_unary, for an output of the input's type. */
snug_status snug_open_same_type(snug_node *node, const snug_typed_kernel *table, snug_unary *unary);

/* Fails unless the input and the output have scales. */
snug_status snug_require_unary_scales(snug_node *node, const snug_unary *unary);

/* Begins a step in `rows` rows, with the output and the input as its operands. */
void snug_begin_unary(snug_node *node, const snug_unary *unary, uint32_t rows);

/* True if a look-up table of this size is worth its memory to the node. */
bool snug_wants_table(const snug_node *node, const snug_unary *unary, uint32_t table_bytes);

/* Emits the step that maps each byte through a table of 256, which it copies. */
snug_status snug_emit_look_up(snug_node *node, snug_unary *unary, const uint8_t *table);

/* Emits the step of a kernel that maps each element, or of a table of its results. `map` is filled here, and is the
 * start of the parameters. */
snug_status snug_emit_map(snug_node *node, snug_unary *unary, snug_map *map, uint32_t params_bytes);

/* Emits the step of an operation on vectors. `vectors` is filled here, and is the start of the parameters. */
snug_status snug_emit_vectors(snug_node *node, const snug_unary *unary, snug_vectors *vectors, uint32_t params_bytes);

/* Only begins that step, so that it can be given more operands. The input is not a scalar. */
void snug_begin_vectors(snug_node *node, const snug_unary *unary, snug_vectors *vectors);

/* A node whose inputs are broadcast against each other: two of one type, and perhaps a condition. */
typedef struct snug_binary {
    snug_arg inputs[2], output;
    const snug_arg *condition;
    snug_kernel_id kernel;
} snug_binary;

/* Takes the two inputs from `position` on, and finds the kernel for their type. */
snug_status snug_open_binary(snug_node *node, uint32_t position, const snug_typed_kernel *table, snug_binary *binary);

/* Checks the output's type, resolves its shape and emits the step. The parameters are at most 32 bytes, in whole words.
 */
snug_status snug_emit_binary(snug_node *node, snug_binary *binary, snug_type output_type, const void *params,
                             uint32_t params_bytes);

/* Makes input 0 the one with the larger scale. True if that exchanged them. */
bool snug_put_larger_scale_first(snug_binary *binary);

/* Fails unless both inputs and the output have scales. */
snug_status snug_require_binary_scales(snug_node *node, const snug_binary *binary);

#endif
