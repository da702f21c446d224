/* The part of the element-wise functions that activations share. */
#ifndef SNUG_OPS_ELEMENTWISE_FUNCTIONS_H
#define SNUG_OPS_ELEMENTWISE_FUNCTIONS_H

#include "kernels/lut16.h"
#include "ops/elementwise/elementwise.h"

/* Emits a kernel of kernels/portable/functions.h: with a snug_curve for a quantized type, otherwise with nothing. */
snug_status snug_emit_function(snug_node *node, snug_unary *unary);

/* Prepares a function whose int16 kernel places entries as it needs them, and is much faster given them all. */
snug_status snug_prepare_with_lut16(snug_node *node, const snug_typed_kernel *kernels, snug_lut16_placer *place,
                                    snug_real_function *function);

/* Defines an operator that needs only snug_emit_function. The arguments after its code are its typed kernels. */
#define SNUG_FUNCTION_OPERATOR(name, CODE, ...)                                       \
    static snug_status prepare_##name(snug_node *node) {                              \
        static const snug_typed_kernel kernels[] = {__VA_ARGS__, SNUG_NO_MORE_TYPES}; \
        snug_unary unary;                                                             \
        SNUG_TRY(snug_open_same_type(node, kernels, &unary));                         \
        return snug_emit_function(node, &unary);                                      \
    }                                                                                 \
    const snug_operator snug_op_##name = {SNUG_TAKES(1, CODE, prepare_##name)}

#endif
